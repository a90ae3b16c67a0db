//! Changes to folders that must survive a power cut. Every function here blocks.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind::NotFound};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bail};

/// How the name of a write's own folder starts.
pub const STAGING: &str = "_tailgate-";

/// A file system commits its journal once for all the syncs that wait together.
const SYNCS_AT_ONCE: usize = 16;

pub fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::io(format!("write {}", path.display()), cause)
}

/// Where a write keeps its files until they are whole. Every engine skips a name that starts with `_`.
pub fn staging_folder(table_folder: &Path, write: &str) -> PathBuf {
    table_folder.join(format!("{STAGING}{write}"))
}

/// Puts files, or the entries of folders, on disk.
pub fn sync(paths: &[PathBuf]) -> Result<()> {
    let each = |paths: &[PathBuf]| {
        paths
            .iter()
            .try_for_each(|path| File::open(path).and_then(|it| it.sync_all()).map_err(|cause| unwritable(path, cause)))
    };
    if paths.len() < 4 {
        return each(paths);
    }
    std::thread::scope(|scope| {
        let lots = paths.chunks(paths.len().div_ceil(SYNCS_AT_ONCE));
        let threads = Vec::from_iter(lots.map(|lot| scope.spawn(move || each(lot))));
        threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|panic| Err(Error::from_panic(&*panic))))
    })
}

/// Makes a folder and those above it. Returns the folders whose entries changed.
pub fn create_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let missing = folder.ancestors().take_while(|ancestor| !ancestor.exists());
    let changed = missing.filter_map(|made| made.parent().map(Path::to_owned)).collect();
    fs::create_dir_all(folder).map_err(|cause| unwritable(folder, cause))?;
    Ok(changed)
}

/// Moves each file to its place, which must be a real path. Returns the folders to sync.
pub fn place(moves: &[(PathBuf, PathBuf)]) -> Result<Vec<PathBuf>> {
    let mut changed = BTreeSet::new();
    for (from, to) in moves {
        let folder = to.parent().unwrap_or(to);
        if !changed.contains(folder) {
            let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(folder);
            if fs::canonicalize(existing).map_err(|cause| unwritable(existing, cause))? != existing {
                bail!(
                    NotAllowed,
                    "{} is reached through a link, and Tailgate writes through none.",
                    existing.display()
                );
            }
            changed.extend(create_folder(folder)?.into_iter().chain([folder.to_owned()]));
        }
        fs::rename(from, to).map_err(|cause| unwritable(to, cause))?;
    }
    Ok(changed.into_iter().collect())
}

/// Deletes files and folders, and the partition folders below `root` that this leaves empty. It follows no link.
///
/// One that cannot be deleted is the error, and does not spare the others.
pub fn delete(paths: &[PathBuf], root: &Path) -> Result<()> {
    let (mut changed, mut outcome) = (BTreeSet::new(), Ok(()));
    for path in paths {
        let removed = fs::symlink_metadata(path)
            .and_then(|it| if it.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) });
        if let Err(cause) = unless_missing(removed) {
            outcome = Err(Error::io(format!("delete {}", path.display()), cause));
        }
        changed.extend(path.parent().map(Path::to_owned));
    }
    let mut remaining = BTreeSet::new();
    while let Some(folder) = changed.pop_last() {
        let is_partition = folder.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'='));
        if is_partition && !root.starts_with(&folder) && fs::remove_dir(&folder).is_ok() {
            changed.extend(folder.parent().map(Path::to_owned));
        } else if folder.exists() {
            remaining.insert(folder);
        }
    }
    outcome.and(sync(&Vec::from_iter(remaining)))
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|cause| if cause.kind() == NotFound { Ok(None) } else { Err(cause) })
}

/// The files under a folder that are `wanted`. A folder that is missing is an error: its disk may come back.
pub fn find(root: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let (mut folders, mut found) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let unreadable = |cause| Error::io(format!("read {}", folder.display()), cause);
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.push(entry.path());
            } else if wanted(&entry.path()) {
                found.push(entry.path());
            }
        }
    }
    Ok(found)
}

/// What tells a file from a later one of the same name.
pub fn stamp(file: &Path) -> Option<String> {
    fs::symlink_metadata(file).ok().map(|it| format!("{} {}.{:09}", it.len(), it.mtime(), it.mtime_nsec()))
}

pub fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).map_or_else(|cause| cause.kind() == NotFound, |mut entries| entries.next().is_none())
}

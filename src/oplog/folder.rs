//! Where the logs live: `<log folder>/<session id>/<operation id>`.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::error;
use uuid::Uuid;

use super::Leftover;
use crate::ids::{OperationId, SessionId};
use crate::paths::create_private_folder;

pub struct LogFolder {
    path: PathBuf,
    /// Each gateway that uses the folder holds a shared lock on it, so that none takes another's logs.
    _lock: Option<File>,
}

impl LogFolder {
    /// Also gives what a killed gateway left. A folder that cannot be used costs the logs, not the server.
    pub fn open(path: PathBuf) -> (Self, Vec<Leftover>) {
        let claimed = claim(&path).inspect_err(|cause| error!("cannot use the log folder {}: {cause}", path.display()));
        let (lock, leftovers) = claimed.ok().unzip();
        (Self { _lock: lock, path }, leftovers.unwrap_or_default())
    }

    pub fn session(&self, id: SessionId) -> Arc<SessionFolder> {
        Arc::new(SessionFolder { path: self.path.join(id.to_string()) })
    }
}

fn claim(path: &Path) -> io::Result<(File, Vec<Leftover>)> {
    create_private_folder(path)?;
    let (lock, mut leftovers) = (File::open(path)?, Vec::new());
    if lock.try_lock().is_ok() {
        for session in entries_named_by_id(path) {
            leftovers.extend(entries_named_by_id(&session).map(Leftover));
            // It stays if it holds anything.
            fs::remove_dir(session).ok();
        }
    }
    lock.lock_shared()?;
    Ok((lock, leftovers))
}

fn entries_named_by_id(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| Uuid::try_parse_ascii(entry.file_name().as_encoded_bytes()).is_ok())
        .map(|entry| entry.path())
}

/// Made with its first log, and removed when its session and all its logs have let go.
pub struct SessionFolder {
    path: PathBuf,
}

impl SessionFolder {
    pub(super) fn file_path(&self, id: OperationId) -> PathBuf {
        self.path.join(id.to_string())
    }

    pub(super) fn create_file(&self, path: &Path) -> io::Result<File> {
        let create = || OpenOptions::new().read(true).append(true).create_new(true).mode(0o600).open(path);
        create().or_else(|_| create_private_folder(&self.path).and_then(|()| create()))
    }
}

impl Drop for SessionFolder {
    fn drop(&mut self) {
        // A session that logged nothing has no folder.
        fs::remove_dir(&self.path).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leftovers_are_found_unless_another_gateway_uses_the_folder() {
        let root = tempfile::tempdir().unwrap();
        let leftover = root.path().join(Uuid::new_v4().to_string()).join(Uuid::new_v4().to_string());
        let foreign = root.path().join("notes").join(Uuid::new_v4().to_string());
        let first = LogFolder::open(root.path().into());
        for file in [&leftover, &foreign] {
            fs::create_dir(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        assert!(LogFolder::open(root.path().into()).1.is_empty());

        drop(first);
        LogFolder::open(root.path().into()).1.into_iter().for_each(Leftover::remove);
        assert!(!leftover.parent().unwrap().exists());
        assert!(foreign.exists());
    }
}

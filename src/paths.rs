//! Which files SQL may reach: those in the warehouse, the data folders and the writable folders, after resolving links.
//!
//! Invariant: a refusal reads the same whether or not the path exists.

use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use url::Url;

use crate::error::{Error, ErrorKind, Result, bail};

/// Every path held here is real: absolute, and free of links.
#[derive(Debug)]
pub struct Paths {
    home: PathBuf,
    warehouse: PathBuf,
    data_folders: Vec<PathBuf>,
    writable_folders: Vec<PathBuf>,
    secrets: Vec<PathBuf>,
}

impl Paths {
    /// Creates the warehouse in `home`. `secret_files` may name folders, and need not exist yet.
    pub fn new(home: &Path, data_folders: &[PathBuf], secret_files: &[PathBuf]) -> Result<Self> {
        let home = real_folder("home", home)?;
        let warehouse = home.join("warehouse");
        fs::create_dir_all(&warehouse).map_err(|cause| Error::io(format!("create {}", warehouse.display()), cause))?;
        let warehouse = real_folder("warehouse", &warehouse)?;

        let mut real_data_folders = Vec::new();
        for folder in data_folders {
            let folder = real_folder("data", folder)?;
            if !real_data_folders.contains(&folder) {
                real_data_folders.push(folder);
            }
        }
        let secrets = secret_files.iter().map(|secret| {
            std::path::absolute(secret)
                .and_then(|secret| follow_links(&secret))
                .map_err(|cause| Error::io(format!("resolve {}", secret.display()), cause))
        });
        let (data_folders, writable_folders) = (real_data_folders, Vec::new());
        Ok(Self { home, warehouse, data_folders, writable_folders, secrets: secrets.collect::<Result<_>>()? })
    }

    /// Lets SQL read and write in these folders too.
    pub fn with_writable(self, folders: &[PathBuf]) -> Result<Self> {
        let writable_folders = folders.iter().map(|folder| real_folder("writable", folder)).collect::<Result<_>>()?;
        Ok(Self { writable_folders, ..self })
    }

    pub fn warehouse(&self) -> &Path {
        &self.warehouse
    }

    pub fn data_folders(&self) -> &[PathBuf] {
        &self.data_folders
    }

    /// Whether SQL may reach a path that is known to be real. Makes no system call.
    pub fn allows(&self, real: &Path) -> bool {
        self.is_in(self.data_folders.iter().chain(&self.writable_folders), real)
    }

    /// Whether a real path lies in or holds the warehouse or a writable folder. Makes no system call.
    pub fn overlaps_writable(&self, real: &Path) -> bool {
        self.writable_folders.iter().chain([&self.warehouse]).any(|it| real.starts_with(it) || it.starts_with(real))
    }

    fn is_in<'a>(&self, mut folders: impl Iterator<Item = &'a PathBuf>, real: &Path) -> bool {
        // Home stays closed under a folder that holds it; a folder inside home opens only itself.
        let opens = |folder: &PathBuf| {
            real.starts_with(folder) && !(self.home.starts_with(folder) && real.starts_with(&self.home))
        };
        (real.starts_with(&self.warehouse) || folders.any(opens))
            && !self.secrets.iter().any(|secret| real.starts_with(secret))
    }

    /// The real path behind an absolute one that need not exist, if SQL may reach it.
    pub fn real(&self, path: &Path) -> Result<PathBuf> {
        follow_links(path).ok().filter(|real| self.allows(real)).map_or_else(|| self.resolve(path), Ok)
    }

    /// The real path behind an absolute one that need not exist, if SQL may write in it.
    pub fn writable(&self, path: &Path) -> Result<PathBuf> {
        // A data folder stays read-only under a writable folder, though one inside it can be named as writable.
        let is_read_only = |real: &PathBuf| {
            let opened =
                |data: &PathBuf| self.writable_folders.iter().any(|it| it.starts_with(data) && real.starts_with(it));
            !real.starts_with(&self.warehouse)
                && self
                    .data_folders
                    .iter()
                    .any(|data| (data.starts_with(real) || real.starts_with(data)) && !opened(data))
        };
        match follow_links(path)
            .ok()
            .filter(|real| self.is_in(self.writable_folders.iter(), real) && !is_read_only(real))
        {
            Some(real) => Ok(real),
            None => bail!(
                NotAllowed,
                "SQL may not write in {}. It writes only in the warehouse and the folders named with --writable.",
                path.display()
            ),
        }
    }

    /// The real path behind an absolute one, if SQL may reach it and it exists.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        match fs::canonicalize(path) {
            Ok(real) if self.allows(&real) => Ok(real),
            Err(cause) if follow_links(path).is_ok_and(|real| self.allows(&real)) => Err(unreadable(path, cause)),
            _ => bail!(
                NotAllowed,
                "SQL may not read {}. It reaches only the warehouse and the folders named with --data or --writable, \
                 and follows no link out of them.",
                path.display()
            ),
        }
    }
}

/// The absolute path that a `LOCATION` means: a `file:` URL, or a plain path taken from `base`.
///
/// `..` is removed from the text, as Hadoop does, so that it cannot probe for folders along the way.
pub fn parse_location(location: &str, base: &Path) -> Result<PathBuf> {
    let path = match Url::parse(location) {
        Ok(url) if url.scheme() != "file" => {
            bail!(Unsupported, "{}: locations are not supported. Use a local path or a file: URL.", url.scheme())
        }
        Ok(url) => match url.to_file_path() {
            Ok(path) if url.query().is_none() && url.fragment().is_none() => path,
            _ => bail!(InvalidValue, "{location} is not the URL of a local file. Write it as a plain path."),
        },
        Err(_) if location.is_empty() => bail!(InvalidValue, "The location is empty. Name a file or a folder."),
        Err(_) => base.join(location),
    };
    let mut normalized = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(component);
        }
    }
    Ok(normalized)
}

/// The error for a failed system call on a path that SQL may reach.
pub fn unreadable(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => ErrorKind::PathNotFound.error(format!("Path does not exist: {}.", path.display())),
        _ => Error::io(format!("read {}", path.display()), cause),
    }
}

/// Makes the folder and its missing parents, for their owner alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

fn real_folder(role: &str, folder: &Path) -> Result<PathBuf> {
    fs::read_dir(folder)
        .and_then(|_| fs::canonicalize(folder))
        .map_err(|cause| Error::io(format!("open the {role} folder {}", folder.display()), cause))
}

/// Resolves the part of `path` that exists and keeps the rest. Fails on a link that leads nowhere.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()).unwrap_or(path);
    let mut real = fs::canonicalize(existing)?;
    real.extend(path.components().skip(existing.components().count()));
    Ok(real)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    /// A scratch folder with the given files in it, and its real path.
    fn scratch(files: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for file in files {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "x").unwrap();
        }
        (folder, root)
    }

    #[test]
    fn home_and_secrets_stay_closed_under_a_data_folder() {
        let (_folder, root) = scratch(&["a.csv", "home/catalog.db", "home/warehouse/t", "home/in/b.csv", "conf.toml"]);
        let data_folders = [root.clone(), root.join("home"), root.join("home/in")];
        let paths =
            Paths::new(&root.join("home"), &data_folders, &[root.join("conf.toml"), root.join("logs")]).unwrap();
        for open in ["a.csv", "home/warehouse/t", "home/in/b.csv"] {
            assert_eq!(paths.resolve(&root.join(open)), Ok(root.join(open)));
        }
        for closed in ["home", "home/catalog.db", "conf.toml", "logs/later"] {
            assert_eq!(paths.resolve(&root.join(closed)).unwrap_err().kind(), ErrorKind::NotAllowed, "{closed}");
        }
        assert_eq!(paths.resolve(&root.join("missing/c.csv")).unwrap_err().kind(), ErrorKind::PathNotFound);
    }

    #[test]
    fn a_refusal_does_not_tell_whether_the_path_exists() {
        let (_folder, root) = scratch(&["home/x", "data/a.csv", "data2/b.csv"]);
        symlink(root.join("data"), root.join("named")).unwrap();
        symlink(root.join("data2"), root.join("data/out")).unwrap();
        symlink(root.join("nowhere"), root.join("data/dangling")).unwrap();
        let paths = Paths::new(&root.join("home"), &[root.join("named")], &[]).unwrap();
        assert_eq!(paths.resolve(&root.join("named/a.csv")), Ok(root.join("data/a.csv")));

        let refusal = |path: &str| paths.resolve(&root.join(path)).unwrap_err().to_string().replace(path, "_");
        assert!(refusal("data2/b.csv").starts_with("[INSUFFICIENT_PRIVILEGE]"));
        for path in ["data2/none.csv", "data/out/b.csv", "data/out/none.csv", "data/dangling"] {
            assert_eq!(refusal(path), refusal("data2/b.csv"));
        }
    }

    #[test]
    fn a_missing_data_folder_is_named() {
        let (_folder, root) = scratch(&[]);
        let error = Paths::new(&root, &[root.join("absent")], &[]).unwrap_err();
        assert!(error.message().starts_with(&format!("cannot open the data folder {}/absent: ", root.display())));
    }

    #[test]
    fn locations_are_paths_or_file_urls() {
        let parse = |location| parse_location(location, Path::new("/base"));
        for location in ["/a b/c", "file:/a b/c", "file:///a%20b/c/", "/a b/x/../c", "../a b/./c"] {
            assert_eq!(parse(location), Ok("/a b/c".into()));
        }
        assert!(parse("s3a://bucket/key").unwrap_err().message().starts_with("s3a: locations are not supported"));
        for location in ["file://host/a", "file:///a#b", ""] {
            assert_eq!(parse(location).unwrap_err().kind(), ErrorKind::InvalidValue);
        }
    }
}

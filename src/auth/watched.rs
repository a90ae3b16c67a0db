//! A small file that is read again when it has changed.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::error::{Error, ErrorKind, Result};

/// The inode, the size, and the time of the last change.
type Stamp = (u64, u64, i64, i64);
type Parse<T> = Box<dyn Fn(&[u8]) -> Result<T, String> + Send + Sync>;

pub(super) struct Watched<T> {
    path: PathBuf,
    parse: Parse<T>,
    last: Mutex<Option<(Stamp, Arc<T>)>>,
}

impl<T> Watched<T> {
    pub fn open(path: &Path, parse: impl Fn(&[u8]) -> Result<T, String> + Send + Sync + 'static) -> Result<Self> {
        let file = Self { path: path.to_owned(), parse: Box::new(parse), last: Mutex::new(None) };
        file.current().map(|_| file)
    }

    /// Fails while the file is gone or broken: what it held before may be just what was meant to stop working.
    pub fn current(&self) -> Result<Arc<T>> {
        let unreadable = |cause| Error::io(format!("read {}", self.path.display()), cause);
        let status = fs::metadata(&self.path).map_err(unreadable)?;
        let (stamp, mut last) = ((status.ino(), status.len(), status.ctime(), status.ctime_nsec()), self.last.lock());
        if let Some((_, contents)) = last.as_ref().filter(|(known, _)| *known == stamp) {
            return Ok(Arc::clone(contents));
        }
        let contents = (self.parse)(&fs::read(&self.path).map_err(unreadable)?)
            .map_err(|fault| ErrorKind::InvalidSetting.error(format!("{}: {fault}", self.path.display())))?;
        Ok(Arc::clone(&last.insert((stamp, Arc::new(contents))).1))
    }
}

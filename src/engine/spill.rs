//! Spill files, within a cap. Each is removed when its last holder lets go, and after a crash at the next start.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use datafusion::error::Result as DataFusionResult;
use datafusion::execution::spill_file::{SpillFile, SpillWriter, TempFileFactory};
use futures::Stream;
use futures::stream::try_unfold;
use tempfile::TempPath;

use crate::error::{Error, Result, bail};
use crate::memory;
use crate::paths::create_private_folder;
use crate::settings::Bytes;

const PREFIX: &str = "tailgate-spill-";
const READ_BYTES: usize = 128 << 10;

pub(super) struct SpillFolder {
    path: PathBuf,
    limit: Bytes,
    used: AtomicUsize,
}

impl SpillFolder {
    /// Clears the files of a server that was killed, and nothing else that the folder may hold.
    pub fn open(path: &Path, limit: Bytes) -> Result<Self> {
        let clear = || {
            create_private_folder(path)?;
            let entries = fs::read_dir(path)?.flatten();
            let mut leftovers = entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
            leftovers.try_for_each(|entry| fs::remove_file(entry.path()))
        };
        clear().map_err(|cause| Error::io(format!("use the folder {}", path.display()), cause))?;
        Ok(Self { path: path.to_owned(), limit, used: AtomicUsize::new(0) })
    }
}

/// One job's part of the folder.
#[derive(Clone)]
pub(super) struct SpillSpace {
    folder: Arc<SpillFolder>,
    used: Arc<AtomicUsize>,
}

impl SpillSpace {
    pub fn new(folder: Arc<SpillFolder>) -> Self {
        Self { folder, used: Arc::default() }
    }
}

impl TempFileFactory for SpillSpace {
    fn create_temp_file(&self, _: &str) -> DataFusionResult<Arc<dyn SpillFile>> {
        let file = tempfile::Builder::new().prefix(PREFIX).tempfile_in(&self.folder.path).map_err(unwritable)?;
        let stored = Stored { path: file.into_temp_path(), bytes: AtomicUsize::new(0), space: self.clone() };
        Ok(Arc::new(Spilled(Arc::new(stored))))
    }
}

fn unwritable(cause: io::Error) -> Error {
    Error::io("write a spill file", cause)
}

/// It is open only while it is written or read, so that a thousand runs take no descriptors.
struct Stored {
    path: TempPath,
    bytes: AtomicUsize,
    space: SpillSpace,
}

impl Stored {
    /// One job may take three quarters, so that one which runs away leaves others room.
    fn grow(&self, more: usize) -> Result<()> {
        let SpillSpace { folder, used } = &self.space;
        let [_, own, all] = [&self.bytes, used, &folder.used].map(|count| count.fetch_add(more, Relaxed) + more);
        let limit = folder.limit;
        if own > limit.0 / 4 * 3 {
            bail!(
                OutOfSpillSpace,
                "The statement needs more than three quarters of the {limit} of disk space for spilling \
                 (tailgate.spill.limit). Make it sort, group or join less, or raise the limit."
            );
        }
        if all > limit.0 {
            bail!(
                OutOfSpillSpace,
                "The running statements have used up the {limit} of disk space for spilling (tailgate.spill.limit). \
                 Run this one again later, or raise the limit."
            );
        }
        Ok(())
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        for count in [&self.space.used, &self.space.folder.used] {
            count.fetch_sub(*self.bytes.get_mut(), Relaxed);
        }
    }
}

struct Spilled(Arc<Stored>);

impl SpillFile for Spilled {
    fn size(&self) -> Option<u64> {
        Some(self.0.bytes.load(Relaxed) as u64)
    }

    fn read_stream(&self) -> DataFusionResult<Pin<Box<dyn Stream<Item = DataFusionResult<bytes::Bytes>> + Send>>> {
        let unreadable = |cause| Error::io("read a spill file", cause);
        let file = File::open(&self.0.path).map_err(unreadable)?;
        Ok(Box::pin(try_unfold((file, Arc::clone(&self.0)), move |(file, stored)| async move {
            let mut piece = Vec::with_capacity(READ_BYTES);
            (&file).take(READ_BYTES as u64).read_to_end(&mut piece).map_err(unreadable)?;
            Ok((!piece.is_empty()).then(|| (piece.into(), (file, stored))))
        })))
    }

    fn open_writer(&self) -> DataFusionResult<Box<dyn SpillWriter>> {
        let file = File::options().append(true).open(&self.0.path).map_err(unwritable)?;
        Ok(Box::new(Writer { file, stored: Arc::clone(&self.0) }))
    }
}

struct Writer {
    file: File,
    stored: Arc<Stored>,
}

impl Write for Writer {
    /// A spill passes no probe, so this is where it hears of a cancel.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let admitted = memory::check_stop().and_then(|()| self.stored.grow(bytes.len()));
        admitted.and_then(|()| self.file.write_all(bytes).map_err(unwritable)).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl SpillWriter for Writer {
    fn finish(&mut self) -> DataFusionResult<()> {
        Ok(())
    }
}

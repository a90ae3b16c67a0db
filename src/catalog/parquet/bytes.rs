//! Gives both Parquet readers a file's bytes and its cached footer.
//!
//! What the page cache holds is copied in place. Only a read that would wait for the disk goes to another thread.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bytes::Bytes;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::ParquetFileReaderFactory;
use datafusion::error::Result as DataFusionResult;
use datafusion::object_store::ObjectMeta;
use datafusion::parquet::arrow::arrow_reader::ArrowReaderOptions;
use datafusion::parquet::arrow::async_reader::AsyncFileReader;
use datafusion::parquet::errors::{ParquetError, Result as ParquetResult};
use datafusion::parquet::file::metadata::ParquetMetaData;
use datafusion::physical_plan::metrics::{Count, ExecutionPlanMetricsSet, MetricBuilder};
use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};

use super::Footers;
use crate::catalog::blocking;
use crate::catalog::listing::{bad_file, local_path};
use crate::error::{Error, Result};
use crate::paths::unreadable;

#[derive(Debug)]
pub struct Readers(pub Arc<Footers>);

impl ParquetFileReaderFactory for Readers {
    fn create_reader(
        &self,
        task: usize,
        file: PartitionedFile,
        _: Option<usize>,
        metrics: &ExecutionPlanMetricsSet,
    ) -> DataFusionResult<Box<dyn AsyncFileReader + Send>> {
        let bytes_scanned = MetricBuilder::new(metrics).counter("bytes_scanned", task);
        Ok(Box::new(Reader { footers: Arc::clone(&self.0), object: file.object_meta, opened: None, bytes_scanned }))
    }
}

struct Reader {
    footers: Arc<Footers>,
    object: ObjectMeta,
    /// A file whose rows are all ruled out is never opened.
    opened: Option<Arc<File>>,
    bytes_scanned: Count,
}

impl Reader {
    async fn read(&mut self, range: Range<u64>) -> Result<Bytes> {
        if range.start > range.end || range.end > self.object.size {
            return Err(bad_file(&self.object, "its footer points past its end. Replace or remove it."));
        }
        let path = local_path(&self.object);
        let file = match self.opened.take() {
            Some(file) => file,
            None => Arc::new(File::open(&path).map_err(|cause| unreadable(&path, cause))?),
        };
        self.opened = Some(Arc::clone(&file));
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.bytes_scanned.add(bytes.len());
        let cached = read_cached(&file, &mut bytes, range.start);
        if cached == bytes.len() {
            return Ok(bytes.into());
        }
        blocking::run(move || {
            let read = file.read_exact_at(&mut bytes[cached..], range.start + cached as u64);
            read.map(|()| bytes.into()).map_err(|cause| unreadable(&path, cause))
        })
        .await
    }
}

/// How many bytes could be read without waiting.
#[cfg(target_os = "linux")]
fn read_cached(file: &File, bytes: &mut [u8], offset: u64) -> usize {
    use rustix::io::{ReadWriteFlags, preadv2};
    preadv2(file, &mut [std::io::IoSliceMut::new(bytes)], offset, ReadWriteFlags::NOWAIT).unwrap_or(0)
}

#[cfg(not(target_os = "linux"))]
fn read_cached(_: &File, _: &mut [u8], _: u64) -> usize {
    0
}

impl AsyncFileReader for Reader {
    fn get_bytes(&mut self, range: Range<u64>) -> BoxFuture<'_, ParquetResult<Bytes>> {
        self.read(range).map_err(external).boxed()
    }

    fn get_metadata<'a>(
        &'a mut self,
        _: Option<&'a ArrowReaderOptions>,
    ) -> BoxFuture<'a, ParquetResult<Arc<ParquetMetaData>>> {
        if let Some(footer) = self.footers.cached_footer(&self.object) {
            return std::future::ready(Ok(footer)).boxed();
        }
        let (footers, object) = (Arc::clone(&self.footers), self.object.clone());
        blocking::run(move || footers.footer(&object)).map_err(external).boxed()
    }
}

fn external(error: Error) -> ParquetError {
    ParquetError::External(Box::new(error))
}

//! Text files as a DataFusion file source.
//!
//! Each batch is decoded by a blocking task of its own, so a scan holds no thread while it waits, and stops when dropped.

use std::sync::Arc;

use datafusion::arrow::array::{RecordBatch, RecordBatchOptions};
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::Statistics;
use datafusion::common::stats::Precision;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::{FileOpenFuture, FileOpener, FileScanConfig, FileSource};
use datafusion::datasource::projection::{ProjectionOpener, SplitProjection};
use datafusion::datasource::table_schema::TableSchema;
use datafusion::error::Result as DataFusionResult;
use datafusion::object_store::{ObjectMeta, ObjectStore};
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_plan::apply_expression_roots;
use datafusion::physical_plan::metrics::{Count, ExecutionPlanMetricsSet, MetricBuilder};
use futures::{FutureExt, StreamExt, TryStreamExt, stream};

use super::input::Input;
use super::{Decoder, TextReader};
use crate::catalog::blocking;
use crate::error::Result;
use crate::values::TimeZone;

/// Ends a batch of long records early.
const MAX_BATCH_BYTES: u64 = 8 << 20;

#[derive(Clone)]
pub struct TextSource {
    reader: Arc<TextReader>,
    schema: TableSchema,
    zone: TimeZone,
    projection: SplitProjection,
    batch_size: usize,
    metrics: ExecutionPlanMetricsSet,
}

impl TextSource {
    pub fn new(reader: Arc<TextReader>, schema: TableSchema, zone: TimeZone) -> Self {
        let projection = SplitProjection::unprojected(&schema);
        Self { reader, schema, zone, projection, batch_size: 8192, metrics: ExecutionPlanMetricsSet::new() }
    }

    /// A guess from the files' sizes, good enough to put the smaller table on a join's build side.
    pub fn estimate_statistics(&self, files: &[PartitionedFile]) -> Statistics {
        const BYTES_PER_VALUE: usize = 8;
        let bytes: usize = files.iter().map(|file| file.object_meta.size as usize).sum();
        let columns = self.schema.file_schema().fields().len().max(1);
        let mut statistics = Statistics::new_unknown(self.schema.table_schema())
            .with_num_rows(Precision::Inexact(bytes.div_ceil(columns * BYTES_PER_VALUE)))
            .with_total_byte_size(Precision::Inexact(bytes));
        for column in &mut statistics.column_statistics {
            column.byte_size = Precision::Inexact(bytes / columns);
        }
        statistics
    }
}

impl FileSource for TextSource {
    fn create_file_opener(
        &self,
        _: Arc<dyn ObjectStore>,
        _: &FileScanConfig,
        partition: usize,
    ) -> DataFusionResult<Arc<dyn FileOpener>> {
        let opener = TextOpener {
            source: Arc::new(self.clone()),
            schema: Arc::new(self.schema.file_schema().project(&self.projection.file_indices)?),
            bytes_scanned: MetricBuilder::new(&self.metrics).counter("bytes_scanned", partition),
        };
        ProjectionOpener::try_new(self.projection.clone(), Arc::new(opener), self.schema.file_schema())
    }

    fn table_schema(&self) -> &TableSchema {
        &self.schema
    }

    fn with_batch_size(&self, batch_size: usize) -> Arc<dyn FileSource> {
        Arc::new(Self { batch_size, ..self.clone() })
    }

    fn projection(&self) -> Option<&ProjectionExprs> {
        Some(&self.projection.source)
    }

    fn try_pushdown_projection(&self, projection: &ProjectionExprs) -> DataFusionResult<Option<Arc<dyn FileSource>>> {
        let projection =
            SplitProjection::new(self.schema.file_schema(), &self.projection.source.try_merge(projection)?);
        Ok(Some(Arc::new(Self { projection, ..self.clone() })))
    }

    fn metrics(&self) -> &ExecutionPlanMetricsSet {
        &self.metrics
    }

    fn file_type(&self) -> &str {
        self.reader.format().name()
    }

    /// Records may span lines, so the middle of a file does not show where one starts.
    fn supports_repartitioning(&self) -> bool {
        false
    }

    fn apply_expressions(
        &self,
        visit: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> DataFusionResult<TreeNodeRecursion>,
    ) -> DataFusionResult<TreeNodeRecursion> {
        apply_expression_roots(self.projection.source.iter(), visit)
    }
}

#[derive(Clone)]
struct TextOpener {
    source: Arc<TextSource>,
    /// The columns to decode.
    schema: SchemaRef,
    bytes_scanned: Count,
}

/// How far the reading of one file has come.
enum Progress {
    Unopened(ObjectMeta),
    Open(Box<dyn Decoder>),
    Ended,
}

impl TextOpener {
    fn next_batch(&self, progress: Progress) -> Result<Option<(RecordBatch, Progress)>> {
        let TextSource { reader, schema, zone, projection, batch_size, .. } = &*self.source;
        let (bytes_before, mut decoder) = match progress {
            Progress::Unopened(file) => (
                0,
                reader.decoder(Input::open(&file)?, schema.file_schema().fields(), &projection.file_indices, *zone)?,
            ),
            Progress::Open(decoder) => (decoder.input().bytes_read(), decoder),
            Progress::Ended => return Ok(None),
        };
        let (mut rows, mut has_more) = (0, true);
        while has_more && rows < *batch_size && decoder.input().bytes_read() - bytes_before < MAX_BATCH_BYTES {
            has_more = decoder.decode_record()?;
            rows += usize::from(has_more);
        }
        self.bytes_scanned.add((decoder.input().bytes_read() - bytes_before) as usize);
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        let batch = RecordBatch::try_new_with_options(self.schema.clone(), decoder.finish()?, &options)?;
        Ok((has_more || rows > 0).then(|| (batch, if has_more { Progress::Open(decoder) } else { Progress::Ended })))
    }
}

impl FileOpener for TextOpener {
    fn open(&self, file: PartitionedFile) -> DataFusionResult<FileOpenFuture> {
        let opener = self.clone();
        let batches = stream::try_unfold(Progress::Unopened(file.object_meta), move |progress| {
            let opener = opener.clone();
            async move {
                match progress {
                    Progress::Ended => Ok(None),
                    progress => blocking::run(move || opener.next_batch(progress)).await,
                }
            }
        });
        Ok(std::future::ready(Ok(batches.err_into().boxed())).boxed())
    }
}

//! A scan of flat Parquet columns that applies its conditions before it decodes the rest.
//!
//! A condition on one column is tried once for each entry of the column's dictionary, and of the other columns only
//! the rows that pass are decoded. The `parquet` crate reads and decompresses the pages, and DataFusion prunes them.
//! Nested columns and rarer encodings stay with DataFusion's own reader.
//!
//! Invariant: it gives the rows that DataFusion's reader and a filter would, in the same order.

mod column;
mod conditions;
mod file;
mod group;
mod page;
mod picks;
mod plain;
mod pruning;
mod runs;

use std::error::Error as _;
use std::fmt;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, RecordBatch, RecordBatchOptions};
use datafusion::arrow::datatypes::{Schema, SchemaRef};
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::{
    FileOpenFuture, FileOpener, FileScanConfig, FileSource, ParquetFileReaderFactory, ParquetSource,
};
use datafusion::datasource::table_schema::TableSchema;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::async_try_stream;
use datafusion::object_store::ObjectStore;
use datafusion::parquet::arrow::parquet_column;
use datafusion::parquet::basic::Encoding;
use datafusion::parquet::errors::ParquetError;
use datafusion::parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::utils::collect_columns;
use datafusion::physical_plan::metrics::ExecutionPlanMetricsSet;
use datafusion::physical_plan::{DisplayFormatType, apply_expression_roots};
use futures::{FutureExt, StreamExt};

use self::plain::Layout;
use super::types::find_column;
use crate::catalog::listing::bad_file;
use crate::error::Error;

/// The metric of the rows that the conditions were tried on.
pub const ROWS_EXAMINED: &str = "rows_examined";

/// Those whose footers list every encoding that their pages use.
const TRUSTED_WRITERS: [&str; 6] = ["parquet-mr", "parquet-cpp", "parquet-rs", "DuckDB", "Polars", "impala"];

/// Which of a table's columns this scan can read from one file. Planning attaches it to the file.
#[derive(Clone, Debug)]
pub struct FlatColumns(Arc<[bool]>);

impl FlatColumns {
    pub fn of(footer: &ParquetMetaData, stored: &Schema, table: &Schema) -> Self {
        let (leaves, writer) = (footer.file_metadata().schema_descr(), footer.file_metadata().created_by());
        let is_trusted = TRUSTED_WRITERS.iter().any(|name| writer.is_some_and(|writer| writer.starts_with(name)));
        let is_flat = |name: &str| {
            let Some((_, field)) = find_column(stored, name) else { return true };
            parquet_column(leaves, stored, field.name()).is_some_and(|(leaf, _)| {
                is_trusted
                    && Layout::of(&leaves.column(leaf), field.data_type()).is_some()
                    && footer.row_groups().iter().all(|group| is_readable(group.column(leaf)))
            })
        };
        Self(table.fields().iter().map(|field| is_flat(field.name())).collect())
    }
}

fn is_readable(chunk: &ColumnChunkMetaData) -> bool {
    use Encoding::{PLAIN, PLAIN_DICTIONARY, RLE, RLE_DICTIONARY};
    let has_runs = chunk.column_descr().max_def_level() == 0 || chunk.encodings_mask().is_set(RLE);
    #[expect(deprecated, reason = "writers still list it, for levels that a flat column does not have")]
    let is_known =
        |it| matches!(it, PLAIN | PLAIN_DICTIONARY | RLE_DICTIONARY | RLE) || (it == Encoding::BIT_PACKED && has_runs);
    // Only DataFusion's reader asks a Bloom filter. A dictionary tells as much.
    let needs_bloom_filter = chunk.bloom_filter_offset().is_some() && chunk.dictionary_page_offset().is_none();
    chunk.encodings().all(is_known) && !needs_bloom_filter && chunk.num_values() <= i32::MAX.into()
}

#[derive(Clone)]
pub struct FlatSource {
    schema: TableSchema,
    readers: Arc<dyn ParquetFileReaderFactory>,
    /// Its expressions are over the table's columns.
    projection: ProjectionExprs,
    conditions: Vec<Arc<dyn PhysicalExpr>>,
    /// How many of those come first, cannot fail, and may be tried in any order.
    safe_conditions: usize,
    /// What statistics are held against.
    pruning: Option<Arc<dyn PhysicalExpr>>,
    output: SchemaRef,
    batch_rows: usize,
    metrics: ExecutionPlanMetricsSet,
}

impl FlatSource {
    /// The source that gives `projection` of the rows of `scan` which meet the conditions, if it can read all they need.
    pub fn replacing(
        scan: &FileScanConfig,
        projection: ProjectionExprs,
        safe: Vec<Arc<dyn PhysicalExpr>>,
        risky: Vec<Arc<dyn PhysicalExpr>>,
    ) -> Option<Self> {
        let (safe_conditions, conditions) = (safe.len(), [safe, risky].concat());
        let parquet = scan.file_source().downcast_ref::<ParquetSource>()?;
        let tested = conditions.iter().flat_map(collect_columns).map(|column| column.index());
        let read = Vec::from_iter(tested.chain(projection.column_indices()));
        // A partition's keys come after the columns of its files.
        let suits = |flat: &FlatColumns| read.iter().all(|&column| flat.0.get(column) != Some(&false));
        let mut files = scan.file_groups.iter().flat_map(|group| group.iter());
        files.all(|file| file.extension().is_some_and(suits)).then_some(Self {
            output: Arc::new(projection.project_schema(parquet.table_schema().table_schema()).ok()?),
            schema: parquet.table_schema().clone(),
            readers: Arc::clone(parquet.parquet_file_reader_factory()?),
            pruning: parquet.filter(),
            projection,
            conditions,
            safe_conditions,
            batch_rows: 0,
            metrics: ExecutionPlanMetricsSet::new(),
        })
    }

    pub fn conditions(&self) -> &[Arc<dyn PhysicalExpr>] {
        &self.conditions
    }
}

fn batch_of(schema: &SchemaRef, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    Ok(RecordBatch::try_new_with_options(Arc::clone(schema), columns, &options)?)
}

fn damaged() -> ParquetError {
    ParquetError::General("a page does not hold what the footer says".into())
}

impl FileSource for FlatSource {
    fn create_file_opener(
        &self,
        _: Arc<dyn ObjectStore>,
        _: &FileScanConfig,
        task: usize,
    ) -> Result<Arc<dyn FileOpener>> {
        Ok(Arc::new(Opener { source: Arc::new(self.clone()), task }))
    }

    fn table_schema(&self) -> &TableSchema {
        &self.schema
    }

    fn with_batch_size(&self, batch_rows: usize) -> Arc<dyn FileSource> {
        Arc::new(Self { batch_rows, ..self.clone() })
    }

    fn filter(&self) -> Option<Arc<dyn PhysicalExpr>> {
        self.pruning.clone()
    }

    fn projection(&self) -> Option<&ProjectionExprs> {
        Some(&self.projection)
    }

    fn metrics(&self) -> &ExecutionPlanMetricsSet {
        &self.metrics
    }

    fn file_type(&self) -> &str {
        "parquet"
    }

    fn fmt_extra(&self, _: DisplayFormatType, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, ", conditions=[{}]", Vec::from_iter(self.conditions.iter().map(ToString::to_string)).join(", "))
    }

    fn apply_expressions(
        &self,
        visit: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        apply_expression_roots(self.conditions.iter().chain(self.projection.iter().map(|it| &it.expr)), visit)
    }
}

struct Opener {
    source: Arc<FlatSource>,
    task: usize,
}

impl FileOpener for Opener {
    fn open(&self, file: PartitionedFile) -> Result<FileOpenFuture> {
        let (source, task, object) = (Arc::clone(&self.source), self.task, file.object_meta.clone());
        let batches = async_try_stream(move |mut batches| async move {
            file::read(&source, task, file, &mut batches).await.map_err(|error| match error {
                DataFusionError::ParquetError(cause) if cause.source().is_none_or(|it| !it.is::<Error>()) => {
                    bad_file(&object, format!("{cause}. If it is damaged, replace or remove it.")).into()
                }
                other => other,
            })
        });
        Ok(std::future::ready(Ok(batches.boxed())).boxed())
    }
}

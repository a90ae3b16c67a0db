//! Parquet tables. Plans are made with DataFusion's reader, which this module gives Spark's types, names without case,
//! and statistics. Where it can, `flat` then takes its place.

mod adapter;
mod bytes;
mod conversion;
mod flat;
mod footers;
mod nans;
mod spark;
mod types;
mod writer;

use std::sync::Arc;

use datafusion::arrow::datatypes::Fields;
use datafusion::catalog::Session;
use datafusion::common::stats::Precision;
use datafusion::common::{ColumnStatistics, ScalarValue, Statistics};
use datafusion::config::TableParquetOptions;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource};
use datafusion::datasource::table_schema::TableSchema;
use datafusion::execution::object_store::ObjectStoreUrl;
pub use flat::{FlatSource, ROWS_EXAMINED};
pub use footers::Footers;
pub use writer::ParquetWriter;

use super::columns;
use super::definition::Column;
use super::listing::{DataFile, bad_file};
use crate::error::Result;

/// Footers are read this many at a time. Between two lots, a scan can be canceled or find its LIMIT met.
const FOOTERS_AT_A_TIME: usize = 64;

#[derive(Clone, Debug)]
pub struct ParquetReader {
    pub footers: Arc<Footers>,
    /// Whether columns come from every file or, as by default in Spark, from the first.
    pub merge_schema: bool,
}

impl ParquetReader {
    /// The columns, and a note for each that was left out. Blocks.
    pub fn infer(&self, files: &[DataFile]) -> Result<(Vec<Column>, Vec<String>)> {
        let (mut merged, mut notes) = (None::<Fields>, Vec::new());
        for file in files.iter().take(if self.merge_schema { files.len() } else { 1 }) {
            let mut fields = Vec::new();
            let footer = self.footers.footer(&file.object)?;
            for field in footers::decoded_schema(&file.object, &footer)?.fields() {
                match types::spark_type(field.data_type()) {
                    Some(data_type) => fields.push(columns::field(field.name(), data_type)),
                    None => notes.push(format!(
                        "Left out the column {}: Spark has no type for {}.",
                        field.name(),
                        field.data_type()
                    )),
                }
            }
            let fields = spark::with_intervals(&footer, fields.into());
            merged = Some(match merged {
                None => fields,
                Some(merged) => types::merge(&merged, &fields).map_err(|problem| bad_file(&file.object, problem))?,
            });
        }
        notes.sort();
        notes.dedup();
        let fields = merged.unwrap_or_default();
        Ok((fields.iter().map(|field| columns::column(field.name(), field.data_type().clone())).collect(), notes))
    }

    pub async fn scan(
        &self,
        session: &dyn Session,
        schema: &TableSchema,
        files: Vec<PartitionedFile>,
        limit: Option<usize>,
    ) -> Result<FileScanConfigBuilder> {
        let files = self.with_summaries(schema, files, limit).await?;
        let statistics = files.iter().filter_map(|file| file.statistics.as_deref());
        let statistics = Statistics::try_merge_iter(statistics, schema.table_schema())?;

        let url = ObjectStoreUrl::local_filesystem();
        let options =
            TableParquetOptions { global: session.config_options().execution.parquet.clone(), ..Default::default() };
        let source = ParquetSource::new(schema.clone())
            .with_table_parquet_options(options)
            .with_parquet_file_reader_factory(Arc::new(bytes::Readers(self.footers.clone())));
        Ok(FileScanConfigBuilder::new(url, Arc::new(source))
            .with_file_groups(FileGroup::new(files).split_files(session.config().target_partitions()))
            .with_statistics(statistics)
            .with_expr_adapter(Some(Arc::new(adapter::CaseBlindAdapterFactory))))
    }

    /// The files that have rows, as far as `limit` needs them, each with its statistics and the types to decode it to.
    async fn with_summaries(
        &self,
        schema: &TableSchema,
        mut files: Vec<PartitionedFile>,
        limit: Option<usize>,
    ) -> Result<Vec<PartitionedFile>> {
        let mut total_rows = 0;
        for lot in files.chunks_mut(FOOTERS_AT_A_TIME) {
            let summaries = self.footers.summaries(lot, schema.file_schema()).await?;
            for (file, summary) in lot.iter_mut().zip(summaries) {
                if summary.rows > 0 && limit.is_none_or(|limit| total_rows < limit) {
                    total_rows += summary.rows;
                    let mut statistics = summary.statistics;
                    for value in &file.partition_values {
                        Arc::make_mut(&mut statistics).column_statistics.push(constant(value, summary.rows));
                    }
                    file.statistics = Some(statistics);
                    file.extensions.insert(summary.flat_columns);
                    file.arrow_schema = Some(summary.decoded_schema);
                }
            }
            if limit.is_some_and(|limit| total_rows >= limit) {
                break;
            }
        }
        files.retain(|file| file.statistics.is_some());
        Ok(files)
    }
}

/// The statistics of a column that holds one value throughout.
fn constant(value: &ScalarValue, rows: usize) -> ColumnStatistics {
    let bound = if value.is_null() { Precision::Absent } else { Precision::Exact(value.clone()) };
    ColumnStatistics::new_unknown()
        .with_null_count(Precision::Exact(if value.is_null() { rows } else { 0 }))
        .with_min_value(bound.clone())
        .with_max_value(bound)
        .with_byte_size(Precision::Inexact(rows * value.data_type().primitive_width().unwrap_or(16)))
}

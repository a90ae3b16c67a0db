//! Parquet footers and what planning needs from them, in bounded caches.
//!
//! Invariant: an entry is used only while its file's size and modification time are unchanged.

use std::fmt;
use std::fs::File;
use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Schema, SchemaRef};
use datafusion::common::stats::Precision;
use datafusion::common::{ColumnStatistics, ScalarValue, Statistics};
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::parquet::metadata::DFParquetMetadata;
use datafusion::execution::cache::default_cache::DefaultCache;
use datafusion::execution::cache::{Cache, CacheValue};
use datafusion::object_store::ObjectMeta;
use datafusion::object_store::path::Path as ObjectPath;
use datafusion::parquet::arrow::parquet_column;
use datafusion::parquet::errors::ParquetError;
use datafusion::parquet::file::metadata::{FileMetaData, PageIndexPolicy, ParquetMetaData, ParquetMetaDataReader};
use tokio::task::coop::consume_budget;

use super::flat::FlatColumns;
use super::{spark, types};
use crate::catalog::blocking;
use crate::catalog::listing::{bad_file, local_path};
use crate::error::{Error, Result};
use crate::paths::unreadable;
use crate::values::types::same_name;

const FOOTER_CACHE_BYTES: usize = 128 << 20;
const SUMMARY_CACHE_BYTES: usize = 128 << 20;

pub struct Footers {
    footers: DefaultCache<ObjectPath, Footer>,
    summaries: DefaultCache<ObjectPath, Summary>,
}

#[derive(Clone)]
struct Footer {
    file: ObjectMeta,
    parsed: Arc<ParquetMetaData>,
    bytes: usize,
}

/// One file, as seen by a table with certain columns.
#[derive(Clone)]
pub struct Summary {
    file: ObjectMeta,
    table_schema: SchemaRef,
    pub decoded_schema: SchemaRef,
    pub flat_columns: FlatColumns,
    pub rows: usize,
    /// For the table's columns, in its order and of its types.
    pub statistics: Arc<Statistics>,
}

impl Footers {
    pub fn new() -> Self {
        Self { footers: DefaultCache::new(FOOTER_CACHE_BYTES), summaries: DefaultCache::new(SUMMARY_CACHE_BYTES) }
    }

    /// A summary for each file. Leaves this thread only if one of them is not cached.
    pub async fn summaries(
        self: &Arc<Self>,
        files: &[PartitionedFile],
        table_schema: &SchemaRef,
    ) -> Result<Vec<Summary>> {
        let mut cached = Vec::with_capacity(files.len());
        for file in files {
            consume_budget().await;
            cached.extend(self.cached_summary(&file.object_meta, table_schema));
        }
        if cached.len() == files.len() {
            return Ok(cached);
        }
        let files: Vec<_> = files.iter().map(|file| file.object_meta.clone()).collect();
        let (footers, schema) = (self.clone(), table_schema.clone());
        blocking::run(move || files.iter().map(|file| footers.summary(file, &schema)).collect()).await
    }

    fn cached_summary(&self, file: &ObjectMeta, table_schema: &SchemaRef) -> Option<Summary> {
        self.summaries
            .get(&file.location)
            .filter(|summary| summary.file == *file && summary.table_schema == *table_schema)
    }

    fn summary(&self, file: &ObjectMeta, table_schema: &SchemaRef) -> Result<Summary> {
        if let Some(summary) = self.cached_summary(file, table_schema) {
            return Ok(summary);
        }
        let footer = self.footer(file)?;
        let decoded_schema = Arc::new(decoded_schema(file, &footer)?);
        check_columns(&decoded_schema, table_schema).map_err(|problem| bad_file(file, problem))?;
        let statistics = statistics(&without_embedded_schema(&footer), &decoded_schema, table_schema)?;
        spark::check_calendar(&footer, table_schema, &statistics).map_err(|problem| bad_file(file, problem))?;
        let summary = Summary {
            file: file.clone(),
            table_schema: table_schema.clone(),
            flat_columns: FlatColumns::of(&footer, &decoded_schema, table_schema),
            decoded_schema,
            rows: statistics.num_rows.get_value().copied().unwrap_or(0),
            statistics: Arc::new(statistics),
        };
        self.summaries.put(&file.location, summary.clone());
        Ok(summary)
    }

    pub fn cached_footer(&self, file: &ObjectMeta) -> Option<Arc<ParquetMetaData>> {
        self.footers.get(&file.location).filter(|footer| footer.file == *file).map(|footer| footer.parsed)
    }

    /// Blocks.
    pub fn footer(&self, file: &ObjectMeta) -> Result<Arc<ParquetMetaData>> {
        if let Some(footer) = self.cached_footer(file) {
            return Ok(footer);
        }
        let path = local_path(file);
        let opened = File::open(&path).map_err(|cause| unreadable(&path, cause))?;
        let reader = ParquetMetaDataReader::new().with_page_index_policy(PageIndexPolicy::Optional);
        let footer = Arc::new(reader.parse_and_finish(&opened).map_err(|cause| not_parquet(file, cause))?);
        self.footers
            .put(&file.location, Footer { file: file.clone(), parsed: footer.clone(), bytes: footer.memory_size() });
        Ok(footer)
    }
}

impl fmt::Debug for Footers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Footers").finish_non_exhaustive()
    }
}

impl CacheValue for Footer {
    fn size(&self) -> usize {
        self.bytes
    }
}

impl CacheValue for Summary {
    fn size(&self) -> usize {
        self.decoded_schema.fields().size() + size_of_val(&self.statistics.column_statistics[..]) + size_of::<Self>()
    }
}

pub fn decoded_schema(file: &ObjectMeta, footer: &ParquetMetaData) -> Result<Schema> {
    types::decoded_schema(footer.file_metadata().schema_descr()).map_err(|cause| not_parquet(file, cause))
}

fn not_parquet(file: &ObjectMeta, cause: ParquetError) -> Error {
    bad_file(file, format!("it is not a whole Parquet file ({cause}). Replace or remove it."))
}

/// Left to itself, DataFusion would cast whatever it finds, and so read 1.5 as 1.
fn check_columns(decoded: &Schema, table: &Schema) -> Result<(), String> {
    for wanted in table.fields() {
        let mut matches = decoded.fields().iter().filter(|field| same_name(field.name(), wanted.name()));
        let Some(found) = matches.next() else { continue };
        if let Some(other) = matches.next() {
            return Err(format!("its columns {} and {} differ only in case. Rename one.", found.name(), other.name()));
        }
        let found_type = types::spark_type(found.data_type()).unwrap_or_else(|| found.data_type().clone());
        if !types::widens(&found_type, wanted.data_type()) {
            return Err(types::conflict(found.name(), &found_type, wanted.data_type()));
        }
    }
    Ok(())
}

/// DataFusion would otherwise give statistics the embedded schema's types, which are not the decoded ones.
fn without_embedded_schema(footer: &ParquetMetaData) -> ParquetMetaData {
    let file = footer.file_metadata();
    let (schema, orders) = (file.schema_descr_ptr(), file.column_orders().cloned());
    ParquetMetaData::new(
        FileMetaData::new(file.version(), file.num_rows(), None, None, schema, orders),
        footer.row_groups().to_vec(),
    )
}

fn statistics(footer: &ParquetMetaData, decoded: &SchemaRef, table: &Schema) -> Result<Statistics> {
    let mut statistics = DFParquetMetadata::statistics_from_parquet_metadata(footer, decoded)?;
    let for_table = table.fields().iter().map(|wanted| match types::find_column(decoded, wanted.name()) {
        Some((index, _)) => {
            let mut column = statistics.column_statistics[index].clone();
            column.min_value = bound_as(&column.min_value, wanted.data_type());
            // Parquet's bounds leave out NaN, which is Spark's greatest value.
            column.max_value = match wanted.data_type().is_floating() {
                true => Precision::Absent,
                false => bound_as(&column.max_value, wanted.data_type()),
            };
            if column.distinct_count == Precision::Absent {
                column.distinct_count =
                    few_strings(footer, decoded, index).map_or(Precision::Absent, Precision::Inexact);
            }
            column
        }
        None => ColumnStatistics::new_unknown().with_null_count(statistics.num_rows),
    });
    statistics.column_statistics = for_table.collect();
    statistics.calculate_total_byte_size(table);
    Ok(statistics)
}

/// Roughly how many strings a column has, if they are few: its first dictionary's size over that of an entry.
fn few_strings(footer: &ParquetMetaData, decoded: &Schema, column: usize) -> Option<usize> {
    const PAGE_HEADER_BYTES: i64 = 16;
    const MOST_COMPRESSION: i64 = 4;
    let field = Some(decoded.field(column)).filter(|field| field.data_type().is_string())?;
    let (leaf, _) = parquet_column(footer.file_metadata().schema_descr(), decoded, field.name())?;
    let chunk = footer.row_groups().first()?.column(leaf);
    let stored =
        chunk.data_page_offset().checked_sub(chunk.dictionary_page_offset()?)?.checked_sub(PAGE_HEADER_BYTES)?;
    // Codes hardly compress, so what the chunk has saved, its dictionary has.
    let saved = chunk.uncompressed_size().saturating_sub(chunk.compressed_size());
    let bytes = stored.saturating_add(saved).min(stored.saturating_mul(MOST_COMPRESSION));
    let bounds = chunk.statistics()?;
    let entry = (bounds.min_bytes_opt()?.len() + bounds.max_bytes_opt()?.len()) / 2 + size_of::<u32>();
    Some((usize::try_from(bytes).ok()? / entry).max(1)).filter(|&strings| strings <= chunk.num_values() as usize / 10)
}

fn bound_as(bound: &Precision<ScalarValue>, data_type: &DataType) -> Precision<ScalarValue> {
    // Text is not ordered as the numbers and times that it spells.
    let keeps_order = |value: &ScalarValue| !data_type.is_string() || value.data_type().is_string();
    match bound.cast_to(data_type) {
        Ok(cast) if bound.get_value().is_some_and(|value| !value.is_null() && keeps_order(value)) => {
            if data_type.is_floating() { cast.to_inexact() } else { cast }
        }
        _ => Precision::Absent,
    }
}

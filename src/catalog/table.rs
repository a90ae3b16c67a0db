//! A table as DataFusion sees it: a schema, and a plain file scan over one listing.

use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::datatypes::{Schema, SchemaRef};
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::stats::Precision;
use datafusion::common::{Statistics, project_schema};
use datafusion::datasource::TableType;
use datafusion::datasource::source::DataSourceExec;
use datafusion::datasource::table_schema::TableSchema;
use datafusion::error::Result as DataFusionResult;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::empty::EmptyExec;

use super::definition::TableDefinition;
use super::listing::Listing;
use super::reader::Reader;
use super::{columns, partitions};
use crate::error::Result;
use crate::values::TimeZone;

#[derive(Debug)]
pub struct Table {
    definition: TableDefinition,
    schema: TableSchema,
    reader: Reader,
    /// A failure waits for a scan, so that a table whose files are gone can still be described.
    listing: Result<Listing>,
    notes: Vec<String>,
}

impl Table {
    pub(super) fn new(
        definition: TableDefinition,
        reader: Reader,
        listing: Result<Listing>,
        mut notes: Vec<String>,
    ) -> Self {
        let in_files = definition.columns.len().saturating_sub(definition.partition_columns.len());
        let (file_columns, partition_columns) = definition.columns.split_at(in_files);
        let schema = TableSchema::builder(Arc::new(Schema::new(columns::to_fields(file_columns))))
            .with_table_partition_cols(columns::to_fields(partition_columns))
            .build();
        notes.extend(listing.iter().filter_map(Listing::note));
        Self { definition, schema, reader, listing, notes }
    }

    /// With its columns filled in.
    pub fn definition(&self) -> &TableDefinition {
        &self.definition
    }

    /// What the user should be told about how the files were read, a sentence or two each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn listing(&self) -> Option<&Listing> {
        self.listing.as_ref().ok()
    }
}

#[async_trait]
impl TableProvider for Table {
    fn schema(&self) -> SchemaRef {
        self.schema.table_schema().clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    /// Only the size of the files, which the listing has at hand.
    fn statistics(&self) -> Option<Statistics> {
        let bytes = self.listing()?.files.iter().map(|file| file.object.size as usize).sum();
        Some(Statistics::new_unknown(&self.schema()).with_total_byte_size(Precision::Inexact(bytes)))
    }

    /// Other filters reach the Parquet reader later, when the physical optimizer pushes them down.
    fn supports_filters_pushdown(&self, filters: &[&Expr]) -> DataFusionResult<Vec<TableProviderFilterPushDown>> {
        let support = |filter: &&Expr| match partitions::can_decide(filter, self.schema.table_partition_cols()) {
            true => TableProviderFilterPushDown::Exact,
            false => TableProviderFilterPushDown::Unsupported,
        };
        Ok(filters.iter().map(support).collect())
    }

    async fn scan(
        &self,
        session: &dyn Session,
        projection: Option<&Vec<usize>>,
        filters: &[Expr],
        limit: Option<usize>,
    ) -> DataFusionResult<Arc<dyn ExecutionPlan>> {
        let listing = self.listing.as_ref().map_err(Clone::clone)?;
        let zone = session.config_options().execution.time_zone.as_deref().map_or(Ok(TimeZone::UTC), str::parse)?;
        let files = partitions::select(session, &listing.files, self.schema.table_partition_cols(), filters, zone)?;
        let scan = match &self.reader {
            Reader::Parquet(reader) => reader.scan(session, &self.schema, files, limit).await?,
            Reader::Text(reader) => reader.scan(session, &self.schema, files, zone),
        };
        let scan = scan.with_projection_indices(projection.cloned())?.with_limit(limit).build();
        if scan.file_groups.is_empty() {
            return Ok(Arc::new(EmptyExec::new(project_schema(&self.schema(), projection)?)));
        }
        Ok(DataSourceExec::from_data_source(scan))
    }
}

//! A table as DataFusion sees it: a schema, and a plain file scan over the files that one snapshot sees.

use std::collections::HashSet;
use std::path::Path;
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
use tracing::warn;

use super::definition::{Kind, TableDefinition};
use super::guard::Guard;
use super::ledger::Pin;
use super::listing::{Folder, Listing, Walk, folder_of};
use super::reader::Reader;
use super::{columns, options, partitions};
use crate::error::Result;
use crate::settings::Right;
use crate::values::TimeZone;

#[derive(Debug)]
pub struct Table {
    described: Arc<Described>,
    files: Files,
    /// A failure waits for a scan, so that a table whose files are gone can still be in a view's definition.
    pin: Result<Pin>,
}

/// What is known of a table before a statement reads it.
#[derive(Debug)]
pub(super) struct Described {
    pub definition: TableDefinition,
    schema: TableSchema,
    reader: Reader,
    notes: Vec<String>,
}

#[derive(Debug)]
pub(super) enum Files {
    Listed(Result<Arc<Listing>>),
    /// Listed by each scan, which enters only the partitions that it needs.
    Unlisted(Guard),
}

impl Described {
    pub fn new(definition: TableDefinition, reader: Reader, notes: Vec<String>) -> Arc<Self> {
        let schema = TableSchema::builder(Arc::new(Schema::new(columns::to_fields(definition.file_columns()))))
            .with_table_partition_cols(columns::to_fields(definition.key_columns()))
            .build();
        Arc::new(Self { definition, schema, reader, notes })
    }
}

impl Table {
    pub(super) fn new(described: Arc<Described>, files: Files, pin: Result<Pin>) -> Arc<Self> {
        Arc::new(Self { described, files, pin })
    }

    /// With its columns filled in.
    pub fn definition(&self) -> &TableDefinition {
        &self.described.definition
    }

    /// What the user should be told about how the files were read, a sentence or two each.
    pub fn notes(&self) -> Vec<String> {
        self.described.notes.iter().cloned().chain(self.listing().and_then(Listing::note)).collect()
    }

    fn listing(&self) -> Option<&Listing> {
        if let Files::Listed(Ok(listing)) = &self.files { Some(listing) } else { None }
    }
}

/// The location is checked at each use, since links and the server's folders can change.
pub(super) async fn list(table: &TableDefinition, guard: &Guard, walk: Walk<'_>) -> Result<Listing> {
    let root = walk.paths.resolve(Path::new(&table.location))?;
    if table.kind == Kind::External {
        guard.check_location(Right::Read, &root).await?;
    }
    let dropped = HashSet::<_>::from_iter(&table.dropped_partitions);
    let choose = |folders: &mut Vec<Folder>| {
        folders.retain(|(_, partition)| dropped.is_empty() || !dropped.contains(&folder_of(partition)));
        (walk.choose)(folders);
    };
    let is_recursive = options::flag(table, "recursiveFileLookup")?.unwrap_or(false);
    let listing = Walk { is_recursive, choose: &choose, ..walk }.list(&root).await?;
    guard.check_links(&listing).await.map(|()| listing)
}

#[async_trait]
impl TableProvider for Table {
    fn schema(&self) -> SchemaRef {
        self.described.schema.table_schema().clone()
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
        let support =
            |filter: &&Expr| match partitions::can_decide(filter, self.described.schema.table_partition_cols()) {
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
        let (Described { definition, schema, reader, .. }, pin) =
            (&*self.described, self.pin.as_ref().map_err(Clone::clone)?);
        let zone = session.config_options().execution.time_zone.as_deref().map_or(Ok(TimeZone::UTC), str::parse)?;
        let keys = schema.table_partition_cols();
        let listing = match &self.files {
            Files::Listed(listing) => listing.clone()?,
            Files::Unlisted(guard) => {
                let choose = |folders: &mut Vec<Folder>| partitions::prune(session, folders, keys, filters, zone);
                let walk = Walk { choose: &choose, ..Walk::new(&guard.paths, &pin.snapshot) };
                let listing = list(definition, guard, walk).await?;
                listing.note().inspect(|note| warn!("{note}"));
                Arc::new(listing)
            }
        };
        listing.check_format(definition.format)?;
        let files = partitions::select(session, &listing.files, keys, filters, zone)?;
        let scan = match reader {
            Reader::Parquet(reader) => reader.scan(session, schema, files, limit).await?,
            Reader::Text(reader) => reader.scan(session, schema, files, zone),
        };
        let scan = scan.with_projection_indices(projection.cloned())?.with_limit(limit).build();
        if scan.file_groups.is_empty() {
            return Ok(Arc::new(EmptyExec::new(project_schema(&self.schema(), projection)?)));
        }
        Ok(DataSourceExec::from_data_source(scan))
    }
}

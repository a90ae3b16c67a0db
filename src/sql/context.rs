//! What a query is planned against, and what comes out.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::catalog::TableProvider;
use datafusion::logical_expr::LogicalPlan;
use tracing::warn;

use crate::catalog::{Catalog, Format, Table, TableName};
use crate::error::Result;
use crate::values::TimeZone;

#[async_trait]
pub trait Tables: Sync {
    /// The provider's schema has only the types of [`crate::values::types`].
    async fn table(&self, name: &TableName) -> Result<Arc<dyn TableProvider>>;

    /// The table that a file or a folder holds.
    async fn files(&self, format: Format, location: &str) -> Result<Arc<dyn TableProvider>>;

    async fn names(&self, database: &str) -> Result<Vec<String>>;
}

#[async_trait]
impl Tables for Catalog {
    async fn table(&self, name: &TableName) -> Result<Arc<dyn TableProvider>> {
        self.table(name).await.map(with_notes_logged)
    }

    async fn files(&self, format: Format, location: &str) -> Result<Arc<dyn TableProvider>> {
        self.files(format, location).await.map(with_notes_logged)
    }

    async fn names(&self, database: &str) -> Result<Vec<String>> {
        self.table_names(database).await
    }
}

fn with_notes_logged(table: Arc<Table>) -> Arc<dyn TableProvider> {
    table.notes().iter().for_each(|note| warn!("{note}"));
    table
}

pub struct Context<'a> {
    pub tables: &'a dyn Tables,
    /// By name, in lower case.
    pub temporary_views: &'a BTreeMap<String, Arc<View>>,
    pub database: &'a str,
    pub user: &'a str,
    pub time_zone: TimeZone,
    pub ansi: bool,
}

/// A stored query, resolved afresh on each use.
#[derive(Clone, Debug)]
pub struct View {
    pub text: String,
    /// As in Spark, it keeps the database and the settings that were current when it was made.
    pub database: String,
    pub time_zone: TimeZone,
    pub ansi: bool,
    /// Empty keeps the query's own labels.
    pub column_names: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub plan: LogicalPlan,
    /// Spark's name for each of the plan's columns. Two may be the same.
    pub labels: Vec<String>,
}

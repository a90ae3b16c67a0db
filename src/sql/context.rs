//! What a query is planned against, and what comes out.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::catalog::TableProvider;
use datafusion::logical_expr::LogicalPlan;

use crate::catalog::TableName;
use crate::error::Result;
use crate::values::TimeZone;

#[async_trait]
pub trait Tables: Sync {
    /// The provider's schema has only the types of [`crate::values::types`].
    async fn table(&self, name: &TableName) -> Result<Arc<dyn TableProvider>>;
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

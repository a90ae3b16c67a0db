//! What a query is planned against, and what comes out.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::catalog::TableProvider;
use datafusion::logical_expr::LogicalPlan;
use tracing::warn;

use super::typed::{Detail, Rules, Typed};
use crate::catalog::{Catalog, Column, Format, Found, Table, TableDefinition, TableName};
use crate::error::Result;
use crate::values::TimeZone;

#[derive(Clone)]
pub enum Source {
    /// Its schema has only the types of [`crate::values::types`].
    Table(Arc<dyn TableProvider>),
    View(Arc<TableDefinition>),
}

#[async_trait]
pub trait Tables: Sync {
    async fn find(&self, name: &TableName) -> Result<Source>;

    /// The table that a file or a folder holds.
    async fn files(&self, format: Format, location: &str) -> Result<Source>;

    async fn names(&self, database: &str) -> Result<Vec<String>>;
}

#[async_trait]
impl Tables for Catalog {
    async fn find(&self, name: &TableName) -> Result<Source> {
        Ok(match self.find(name).await? {
            Found::Table(table) => with_notes_logged(table),
            Found::View(view) => Source::View(view),
        })
    }

    async fn files(&self, format: Format, location: &str) -> Result<Source> {
        self.files(format, location).await.map(with_notes_logged)
    }

    async fn names(&self, database: &str) -> Result<Vec<String>> {
        Ok(self.summaries(database).await?.into_iter().map(|summary| summary.name).collect())
    }
}

fn with_notes_logged(table: Arc<Table>) -> Source {
    table.notes().iter().for_each(|note| warn!("{note}"));
    Source::Table(table)
}

/// By name, in lower case. Their names have no database.
pub type TemporaryViews = BTreeMap<String, Arc<TableDefinition>>;

pub struct Context<'a> {
    pub tables: &'a dyn Tables,
    pub temporary_views: &'a TemporaryViews,
    pub database: &'a str,
    pub user: &'a str,
    pub time_zone: TimeZone,
    pub ansi: bool,
}

impl Context<'_> {
    pub(super) fn rules(&self) -> Rules {
        Rules { zone: self.time_zone, ansi: self.ansi }
    }
}

#[derive(Clone, Debug)]
pub struct Query {
    pub plan: LogicalPlan,
    /// Spark's name for each of the plan's columns. Two may be the same.
    pub labels: Vec<String>,
    pub(super) values: Vec<Typed>,
}

impl Query {
    pub fn columns(&self) -> Vec<Column> {
        let column = |(label, value): (&String, &Typed)| {
            let length = if let Detail::Length(length) = value.detail { Some(length) } else { None };
            Column { length, ..Column::new(label, value.data_type.clone()) }
        };
        self.labels.iter().zip(&self.values).map(column).collect()
    }
}

//! Loads every table and view that a statement may read, so that resolving never waits.

use std::collections::HashMap;
use std::sync::Arc;

use datafusion::catalog::TableProvider;

use crate::catalog::{Format, TableName};
use crate::error::Result;
use crate::sql::CATALOG;
use crate::sql::context::{Context, View};
use crate::sql::syntax::Cursor;
use crate::sql::syntax::tree::{Name, Parsed};

/// A failure is kept until the name is used, because the name may turn out to be a WITH query's.
#[derive(Default)]
pub struct Sources {
    pub tables: HashMap<Source, Result<Arc<dyn TableProvider>>>,
    pub views: HashMap<String, (View, Result<Parsed>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// Only a name without a database can be a temporary view's or a WITH query's.
    Table { name: TableName, is_bare: bool },
    /// ``parquet.`/a/path` ``
    Files(Format, String),
}

impl Source {
    pub fn new(parts: &[Name], database: &str) -> Option<Self> {
        let name = match parts {
            [table] => TableName::new(database, &table.text),
            [format, path] if is_path(path) => {
                return Some(Self::Files(Format::from_name(&format.text)?, path.text.clone()));
            }
            [database, table] => TableName::new(&database.text, &table.text),
            [catalog, database, table] if catalog.text.eq_ignore_ascii_case(CATALOG) => {
                TableName::new(&database.text, &table.text)
            }
            _ => return None,
        };
        Some(Self::Table { name, is_bare: parts.len() == 1 })
    }
}

pub fn is_path(name: &Name) -> bool {
    name.text.contains('/')
}

pub fn names_in(parsed: &Parsed, database: &str) -> Vec<Source> {
    parsed.sources.iter().filter_map(|parts| Source::new(parts, database)).collect()
}

impl Sources {
    /// Returns the names that the view reads.
    pub fn add_view(&mut self, name: &str, view: &View) -> Vec<Source> {
        let parsed = Cursor::new(&view.text).and_then(|mut cursor| cursor.whole_query());
        let names = parsed.as_ref().map(|parsed| names_in(parsed, &view.database)).unwrap_or_default();
        self.views.insert(name.to_owned(), (view.clone(), parsed));
        names
    }

    pub async fn load(&mut self, mut pending: Vec<Source>, context: &Context<'_>) {
        while let Some(source) = pending.pop() {
            let table = match &source {
                _ if self.tables.contains_key(&source) => continue,
                Source::Table { name, is_bare: true } if self.views.contains_key(&name.table) => continue,
                Source::Table { name, is_bare } => {
                    match context.temporary_views.get(&name.table).filter(|_| *is_bare) {
                        Some(view) => {
                            pending.extend(self.add_view(&name.table, view));
                            continue;
                        }
                        None => match self.tables.get(&Source::Table { name: name.clone(), is_bare: !is_bare }) {
                            // However it is spelled, a table is one listing of its files.
                            Some(loaded) => loaded.clone(),
                            None => context.tables.table(name).await,
                        },
                    }
                }
                Source::Files(format, location) => context.tables.files(*format, location).await,
            };
            self.tables.insert(source, table);
        }
    }
}

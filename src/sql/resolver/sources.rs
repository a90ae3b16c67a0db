//! Loads every table and view that a statement may read, so that resolving never waits.

use std::collections::HashMap;

use crate::catalog::{Format, Kind, TableDefinition, TableName};
use crate::error::Result;
use crate::sql::CATALOG;
use crate::sql::context::{Context, Source, TemporaryViews};
use crate::sql::syntax::Cursor;
use crate::sql::syntax::tree::{Name, Parsed};

/// A failure is kept until the name is used, because the name may turn out to be a WITH query's.
#[derive(Default)]
pub struct Sources {
    pub found: HashMap<Key, Result<Source>>,
    /// Of the views.
    pub queries: HashMap<TableName, Result<Parsed>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    /// A temporary view's has no database.
    Named(TableName),
    /// ``parquet.`/a/path` ``
    Files(Format, String),
}

/// What decides the meaning of a name without a database.
#[derive(Clone, Copy)]
pub struct Namespace<'a> {
    pub database: &'a str,
    /// A lasting view sees none.
    pub temporary_views: Option<&'a TemporaryViews>,
}

impl<'a> Namespace<'a> {
    pub fn of(context: &Context<'a>) -> Self {
        Self { database: context.database, temporary_views: Some(context.temporary_views) }
    }

    pub fn inside(self, view: &'a TableDefinition) -> Self {
        let Kind::View(query) = &view.kind else { return self };
        Self {
            database: &query.database,
            temporary_views: self.temporary_views.filter(|_| view.name.database.is_empty()),
        }
    }

    pub fn key(self, parts: &[Name]) -> Option<Key> {
        Some(Key::Named(match parts {
            [view] if self.temporary_views.is_some_and(|views| views.contains_key(&view.text.to_lowercase())) => {
                TableName::new("", &view.text)
            }
            [table] => TableName::new(self.database, &table.text),
            [format, path] if is_path(path) => {
                return Some(Key::Files(Format::from_name(&format.text)?, path.text.clone()));
            }
            [database, table] if !database.text.is_empty() => TableName::new(&database.text, &table.text),
            [catalog, rest @ ..] if rest.len() == 2 && catalog.text.eq_ignore_ascii_case(CATALOG) => {
                return self.key(rest);
            }
            _ => return None,
        }))
    }

    pub fn keys(self, parsed: &Parsed) -> Vec<Key> {
        parsed.sources.iter().filter_map(|parts| self.key(parts)).collect()
    }
}

pub fn is_path(name: &Name) -> bool {
    name.text.contains('/')
}

impl Sources {
    /// Returns what else it reads.
    pub fn add(&mut self, key: Key, source: Result<Source>, context: &Context<'_>) -> Vec<Key> {
        let mut read = Vec::new();
        if let Ok(Source::View(view)) = &source
            && let Kind::View(query) = &view.kind
        {
            let parsed = Cursor::new(&query.text).and_then(|mut cursor| cursor.whole_query());
            read.extend(parsed.iter().flat_map(|parsed| Namespace::of(context).inside(view).keys(parsed)));
            self.queries.insert(view.name.clone(), parsed);
        }
        self.found.insert(key, source);
        read
    }

    pub async fn load(&mut self, mut pending: Vec<Key>, context: &Context<'_>) {
        while let Some(key) = pending.pop() {
            let source = match &key {
                _ if self.found.contains_key(&key) => continue,
                Key::Named(name) if name.database.is_empty() => {
                    Ok(Source::View(context.temporary_views[&name.table].clone()))
                }
                Key::Named(name) => context.tables.find(name).await,
                Key::Files(format, location) => context.tables.files(*format, location).await,
            };
            pending.extend(self.add(key, source, context));
        }
    }
}

//! Loads every table and view that a statement may read, so that resolving never waits.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::sync::Arc;

use datafusion::catalog::TableProvider;
use sqlparser::ast::{self, Ident, ObjectName, TableFactor, Visit, Visitor};

use crate::catalog::TableName;
use crate::error::Result;
use crate::sql::CATALOG;
use crate::sql::context::{Context, View};
use crate::sql::{lexer, syntax};

/// A failure is kept until the name is used, because the name may turn out to be a WITH query's.
#[derive(Default)]
pub struct Sources {
    pub tables: HashMap<TableName, Result<Arc<dyn TableProvider>>>,
    pub views: HashMap<String, (View, Result<Box<ast::Query>>)>,
}

pub struct SourceName {
    pub table: TableName,
    /// Only a name without a database can be a temporary view's or a WITH query's.
    pub is_bare: bool,
}

impl SourceName {
    pub fn new(name: &ObjectName, database: &str) -> Option<Self> {
        let table = match parts(name)[..] {
            [table] => TableName::new(database, &table.value),
            [database, table] => TableName::new(&database.value, &table.value),
            [catalog, database, table] if catalog.value.eq_ignore_ascii_case(CATALOG) => {
                TableName::new(&database.value, &table.value)
            }
            _ => return None,
        };
        Some(Self { table, is_bare: name.0.len() == 1 })
    }
}

pub fn parts(name: &ObjectName) -> Vec<&Ident> {
    name.0.iter().filter_map(|part| part.as_ident()).collect()
}

/// The name as it was written, without backticks.
pub fn spelling<'i>(parts: impl IntoIterator<Item = &'i Ident>) -> String {
    parts.into_iter().map(|part| part.value.as_str()).collect::<Vec<_>>().join(".")
}

pub fn names_in(syntax: &impl Visit, database: &str) -> Vec<SourceName> {
    struct Collector<'a>(Vec<SourceName>, &'a str);

    impl Visitor for Collector<'_> {
        type Break = ();

        fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
            if let TableFactor::Table { name, args: None, .. } = factor {
                self.0.extend(SourceName::new(name, self.1));
            }
            ControlFlow::Continue(())
        }
    }

    let mut collector = Collector(Vec::new(), database);
    let _never_breaks = syntax.visit(&mut collector);
    collector.0
}

impl Sources {
    /// Returns the names that the view reads.
    pub fn add_view(&mut self, name: &str, view: &View) -> Vec<SourceName> {
        let query = lexer::tokenize(&view.text).and_then(syntax::parse_query);
        let names = query.as_ref().map(|query| names_in(query, &view.database)).unwrap_or_default();
        self.views.insert(name.to_owned(), (view.clone(), query));
        names
    }

    pub async fn load(&mut self, mut names: Vec<SourceName>, context: &Context<'_>) {
        while let Some(SourceName { table: name, is_bare }) = names.pop() {
            if is_bare && self.views.contains_key(&name.table) {
                continue;
            }
            if let Some(view) = context.temporary_views.get(&name.table).filter(|_| is_bare) {
                names.extend(self.add_view(&name.table, view));
            } else if let Entry::Vacant(entry) = self.tables.entry(name) {
                let table = context.tables.table(entry.key()).await;
                entry.insert(table);
            }
        }
    }
}

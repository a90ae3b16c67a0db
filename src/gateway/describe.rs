//! What there is to say about a table or a view, and the answers to `DESCRIBE`.

use std::collections::BTreeMap;

use datafusion::arrow::array::RecordBatch;
use tracing::warn;

use super::answer::{self, Cell, cell};
use super::commands::Reader;
use crate::catalog::{Column, TableDefinition};
use crate::error::{ErrorKind, Result};
use crate::settings::mask_value;
use crate::sql::command::{Describe, Name};
use crate::sql::{self, CATALOG, Query};
use crate::values::types::type_name;

const COLUMNS: &str = "col_name, data_type, comment";
const FACTS: &str = "info_name, info_value";

/// A table or a temporary view.
#[derive(Default)]
pub(super) struct Relation {
    pub columns: Vec<Column>,
    partition_columns: Vec<String>,
    /// In Spark's words, which dbt and Hue look for.
    pub details: Vec<(&'static str, String)>,
}

impl Reader<'_> {
    pub async fn relation(&self, name: &Name) -> Result<Relation> {
        if let Some(view) = self.temporary_view(name) {
            let columns = columns_of(sql::plan_view(&name.name, view, &self.sql_context()).await?);
            let details = vec![("Table", name.name.clone()), ("Type", "VIEW".into())];
            return Ok(Relation { columns, details, ..Relation::default() });
        }
        let table = self.catalog().table(&self.table_name(name)).await.map_err(|error| name.as_sent(error))?;
        let TableDefinition { columns, partition_columns, .. } = table.definition().clone();
        Ok(Relation { columns, partition_columns, details: details(table.definition()) })
    }

    /// For listings, where one broken file must not hide all the other tables. It is listed with no columns.
    pub async fn readable(&self, names: Vec<Name>) -> Vec<(Name, Relation)> {
        let mut relations = Vec::with_capacity(names.len());
        for name in names {
            let relation = self.relation(&name).await.inspect_err(|error| warn!("Cannot read {name}: {error}"));
            relations.push((name, relation.unwrap_or_default()));
        }
        relations
    }

    pub async fn describe(&self, what: Describe) -> Result<RecordBatch> {
        Ok(match what {
            Describe::Query(query) => answer::table(COLUMNS, columns_of(query).iter().map(column_row)),
            Describe::Table { name, extended } => {
                let relation = self.relation(&name).await?;
                answer::table(COLUMNS, table_rows(&relation, extended && self.temporary_view(&name).is_none()))
            }
            Describe::Column { table, column } => {
                let found =
                    self.relation(&table).await?.columns.into_iter().find(|it| it.name.eq_ignore_ascii_case(&column));
                let found =
                    found.ok_or_else(|| ErrorKind::ColumnNotFound.error(format!("{table} has no column {column}.")))?;
                let values = column_row(&found).into_iter().map(|value| value.or(cell("NULL")));
                answer::table(FACTS, COLUMNS.split(", ").zip(values).map(|(name, value)| vec![cell(name), value]))
            }
            Describe::Database { name, extended } => {
                let database = self.catalog().database(&name).await?;
                let facts = [
                    ("Catalog Name", CATALOG.into()),
                    ("Namespace Name", database.name.clone()),
                    ("Comment", database.comment.unwrap_or_default()),
                    ("Location", format!("file:{}", self.catalog().database_location(&database.name).display())),
                    ("Owner", database.owner),
                ];
                let properties = extended.then(|| ("Properties", listed(&database.properties).unwrap_or_default()));
                answer::table(
                    FACTS,
                    facts.into_iter().chain(properties).map(|(name, value)| vec![cell(name), cell(value)]),
                )
            }
            Describe::Function(name) => {
                let function = sql::functions().iter().find(|function| function.name.eq_ignore_ascii_case(&name));
                let missing =
                    || ErrorKind::FunctionNotFound.error(format!("There is no function {name}. See SHOW FUNCTIONS."));
                let function = function.ok_or_else(missing)?;
                answer::column(
                    "function_desc",
                    [format!("Function: {}", function.name), format!("Usage: {}", function.description)],
                )
            }
        })
    }
}

fn columns_of(query: Query) -> Vec<Column> {
    let columns = query.labels.into_iter().zip(query.plan.schema().fields());
    columns.map(|(name, field)| Column { name, data_type: field.data_type().clone(), comment: None }).collect()
}

fn column_row(column: &Column) -> Vec<Cell> {
    vec![cell(&column.name), cell(type_name(&column.data_type)), column.comment.clone()]
}

fn table_rows(relation: &Relation, extended: bool) -> Vec<Vec<Cell>> {
    let text = |first: &str, second: &str, third: &str| vec![cell(first), cell(second), cell(third)];
    let mut rows: Vec<_> = relation.columns.iter().map(column_row).collect();
    if !relation.partition_columns.is_empty() {
        rows.extend([text("# Partition Information", "", ""), text("# col_name", "data_type", "comment")]);
        rows.extend(
            relation.columns[relation.columns.len() - relation.partition_columns.len()..].iter().map(column_row),
        );
    }
    if extended {
        rows.extend([text("", "", ""), text("# Detailed Table Information", "", "")]);
        rows.extend(relation.details.iter().map(|(name, value)| text(name, value, "")));
    }
    rows
}

fn details(table: &TableDefinition) -> Vec<(&'static str, String)> {
    let details = [
        ("Catalog", cell(CATALOG)),
        ("Database", cell(&table.name.database)),
        ("Table", cell(&table.name.table)),
        ("Owner", cell(&table.owner).filter(|owner| !owner.is_empty())),
        ("Type", cell("EXTERNAL")),
        ("Provider", cell(table.format.name())),
        ("Comment", table.comment.clone()),
        ("Table Properties", listed(&table.properties)),
        ("Location", cell(&table.location)),
        ("Storage Properties", listed(&table.options)),
    ];
    details.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// `[a=1, b=2]`, or `None` if there are none.
fn listed(properties: &BTreeMap<String, String>) -> Option<String> {
    let pairs: Vec<_> = properties.iter().map(|(key, value)| format!("{key}={}", mask_value(key, value))).collect();
    (!pairs.is_empty()).then(|| format!("[{}]", pairs.join(", ")))
}

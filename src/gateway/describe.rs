//! What there is to say about a table or a view, and the answers to `DESCRIBE`.

use std::collections::{BTreeMap, HashMap};

use datafusion::arrow::array::RecordBatch;
use tracing::warn;

use super::Pattern;
use super::answer::{self, Cell, cell};
use super::commands::Reader;
use crate::catalog::{Column, Format, Kind, Partition, TableDefinition, TableName, folder_of};
use crate::error::{ErrorKind, Result, bail};
use crate::settings::mask_value;
use crate::sql::command::{Describe, Name};
use crate::sql::{self, CATALOG, PartitionClause};
use crate::values::types::same_name;

const COLUMNS: &str = "col_name, data_type, comment";
/// Up to this many definitions are looked up singly, and more by reading all of the database's.
const ONE_BY_ONE: usize = 50;
const FACTS: &str = "info_name, info_value";

impl Reader<'_> {
    pub async fn definition(&self, name: &Name) -> Result<TableDefinition> {
        match self.temporary_view(name) {
            Some(view) => Ok(view.clone()),
            None => self.catalog().definition(&self.table_name(name)).await.map_err(|error| name.as_sent(error)),
        }
    }

    /// The tables and views of a database. One in a data folder that cannot be read comes with no columns.
    pub async fn definitions(&self, database: &str, pattern: &Pattern) -> Result<Vec<TableDefinition>> {
        let all_stored = async {
            let tables = self.catalog().stored_definitions(database).await?;
            Ok(tables.into_iter().map(|table| (table.name.table.clone(), table)).collect())
        };
        let found = self.look_up(database, pattern, all_stored, |table| table).await?;
        Ok(found.into_iter().map(|(_, table)| table).collect())
    }

    /// The columns of [`Self::definitions`], for less work.
    pub async fn columns(&self, database: &str, pattern: &Pattern) -> Result<Vec<(TableName, Vec<Column>)>> {
        self.look_up(database, pattern, self.catalog().stored_columns(database), |table| table.columns).await
    }

    /// `all_stored` gives the same `part` of every stored definition, and is awaited only if many are wanted.
    async fn look_up<T>(
        &self,
        database: &str,
        pattern: &Pattern,
        all_stored: impl Future<Output = Result<HashMap<String, T>>>,
        part: fn(TableDefinition) -> T,
    ) -> Result<Vec<(TableName, T)>> {
        let wanted = self.tables(database, pattern).await?;
        let mut stored = if wanted.len() > ONE_BY_ONE { all_stored.await? } else { HashMap::new() };
        let mut parts = Vec::with_capacity(wanted.len());
        for name in wanted.into_iter().map(|summary| TableName::new(database, &summary.name)) {
            let found = match stored.remove(&name.table) {
                Some(found) => found,
                None => part(match self.catalog().definition(&name).await {
                    Ok(definition) => definition,
                    // Dropped since it was listed.
                    Err(error) if error.kind() == ErrorKind::TableNotFound => continue,
                    Err(error) => {
                        warn!("Cannot read {name}: {error}");
                        TableDefinition::new(name.clone(), Format::Parquet, String::new())
                    }
                }),
            };
            parts.push((name, found));
        }
        Ok(parts)
    }

    /// The partitions that have the values of `clause`.
    pub async fn partitions(&self, table: &TableDefinition, clause: &PartitionClause) -> Result<Vec<Partition>> {
        if table.partition_columns.is_empty() {
            bail!(InvalidStatement, "The {} {} has no partition columns.", table.noun(), table.name.table);
        }
        let wanted = sql::partition(table, clause, &self.sql_context())?;
        self.catalog().partitions(table, &[wanted], self.context.settings.options().time_zone).await
    }

    pub async fn describe(&self, what: Describe) -> Result<RecordBatch> {
        Ok(match what {
            Describe::Query(query) => answer::table(COLUMNS, query.columns().iter().map(column_row)),
            Describe::Table { name, extended, partition } => {
                let mut table = self.definition(&name).await?;
                if !partition.is_empty() {
                    let [found] = &self.partitions(&table, &partition).await?[..] else {
                        bail!(InvalidStatement, "The PARTITION clause does not name one partition of {name}.");
                    };
                    table.location = format!("{}/{}", table.location, folder_of(found));
                }
                answer::table(COLUMNS, table_rows(&table, extended && self.temporary_view(&name).is_none()))
            }
            Describe::Column { table, column } => {
                let found = self.definition(&table).await?.columns.into_iter().find(|it| same_name(&it.name, &column));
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

fn column_row(column: &Column) -> Vec<Cell> {
    vec![cell(&column.name), cell(column.type_name()), column.comment.clone()]
}

fn table_rows(table: &TableDefinition, extended: bool) -> Vec<Vec<Cell>> {
    let text = |first: &str, second: &str, third: &str| vec![cell(first), cell(second), cell(third)];
    let mut rows: Vec<_> = table.columns.iter().map(column_row).collect();
    if !table.partition_columns.is_empty() {
        rows.extend([text("# Partition Information", "", ""), text("# col_name", "data_type", "comment")]);
        rows.extend(table.key_columns().iter().map(column_row));
    }
    if extended {
        rows.extend([text("", "", ""), text("# Detailed Table Information", "", "")]);
        rows.extend(details(table).map(|(name, value)| text(name, &value, "")));
    }
    rows
}

/// In Spark's words, which dbt and Hue look for.
pub(super) fn details(table: &TableDefinition) -> impl Iterator<Item = (&'static str, String)> {
    let (kind, text) = match &table.kind {
        Kind::Managed => ("MANAGED", None),
        Kind::External => ("EXTERNAL", None),
        Kind::View(view) => ("VIEW", cell(&view.text)),
    };
    let of_files = |fact: String| Some(fact).filter(|_| !table.is_view());
    let given = |fact: &str| cell(fact).filter(|fact| !fact.is_empty());
    let details = [
        ("Catalog", given(&table.name.database).and(cell(CATALOG))),
        ("Database", given(&table.name.database)),
        ("Table", cell(&table.name.table)),
        ("Owner", given(&table.owner)),
        ("Type", cell(kind)),
        ("Provider", of_files(if table.is_hive { "hive" } else { table.format.name() }.into())),
        ("Comment", table.comment.clone()),
        ("View Text", text),
        ("Table Properties", listed(&table.properties)),
        ("Location", of_files(format!("file:{}", table.location))),
        ("Storage Properties", listed(&table.options)),
    ];
    details.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

/// `[a=1, b=2]`, or `None` if there are none.
fn listed(properties: &BTreeMap<String, String>) -> Option<String> {
    let pairs: Vec<_> = properties.iter().map(|(key, value)| format!("{key}={}", mask_value(key, value))).collect();
    (!pairs.is_empty()).then(|| format!("[{}]", pairs.join(", ")))
}

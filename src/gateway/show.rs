//! The answers to `SHOW`.

use datafusion::arrow::array::RecordBatch;

use super::answer::{self, Cell, cell};
use super::commands::{Reader, setting_rows};
use super::create_statement::create_statement;
use super::describe::details;
use super::{Operation, Pattern, State};
use crate::catalog::{Summary, TableDefinition, TableName, folder_of};
use crate::error::{Result, bail};
use crate::progress::phrases;
use crate::sql::command::{Listing, Show};
use crate::sql::{self, CATALOG};
use crate::values::types::type_name;

/// How much of a statement `SHOW PROCESSLIST` shows. Its log has all of it.
const STATEMENT_CHARACTERS: usize = 1000;

impl Reader<'_> {
    pub async fn show(&self, what: Show) -> Result<RecordBatch> {
        Ok(match what {
            Show::Catalogs => answer::column("catalog", [CATALOG]),
            Show::CurrentDatabase => {
                answer::table("catalog, namespace", [vec![cell(CATALOG), cell(&self.context.database)]])
            }
            Show::Databases(pattern) => answer::column("namespace", self.databases(&Pattern::show(pattern)?).await?),
            // One column where Spark has three, since PyHive takes the first for the name.
            Show::Tables(listing) => answer::column("tableName", self.list(listing).await?.map(|it| it.name)),
            Show::Views(listing) => {
                answer::column("viewName", self.list(listing).await?.filter(|it| it.is_view).map(|it| it.name))
            }
            Show::TablesExtended(Listing { database, pattern }) => {
                let (database, pattern) =
                    (database.as_ref().unwrap_or(&self.context.database), Pattern::show(pattern)?);
                let tables = self.definitions(database, &pattern).await?;
                let rows = tables.iter().chain(self.temporary_views(&pattern)).map(|table| {
                    let TableName { database, table: name } = &table.name;
                    vec![cell(database), cell(name), cell(database.is_empty()), cell(information(table))]
                });
                answer::table("namespace, tableName, isTemporary:boolean, information", rows)
            }
            Show::Columns(name) => {
                answer::column("col_name", self.definition(&name).await?.columns.into_iter().map(|it| it.name))
            }
            Show::Partitions(name, clause) => {
                let partitions = self.partitions(&self.definition(&name).await?, &clause).await?;
                answer::column("partition", partitions.iter().map(|partition| folder_of(partition)))
            }
            Show::Properties { name, key } => {
                let TableDefinition { name, mut properties, .. } = self.definition(&name).await?;
                if let Some(key) = key {
                    let missing = || format!("Table {CATALOG}.{name} does not have property: {key}");
                    properties = [(key.clone(), properties.remove(&key).unwrap_or_else(missing))].into();
                }
                setting_rows(properties.iter().map(|(key, value)| (key.as_str(), value.as_str())))
            }
            Show::CreateTable(name) if self.temporary_view(&name).is_some() => {
                bail!(InvalidStatement, "{name} is a temporary view, and SHOW CREATE TABLE is for what lasts.")
            }
            Show::CreateTable(name) => {
                answer::column("createtab_stmt", [create_statement(&self.definition(&name).await?)])
            }
            Show::Functions(pattern) => {
                let pattern = Pattern::show(pattern)?;
                answer::column(
                    "function",
                    sql::functions().iter().map(|it| it.name).filter(|name| pattern.matches(name)),
                )
            }
            Show::ProcessList => {
                let mut running: Vec<_> = self.gateway.unended().collect();
                running.retain(|operation| self.session.identity().oversees(operation.session().user()));
                running.sort_by_key(|operation| operation.handle().id);
                let header = "id, user, state, percent:int, elapsed_seconds:double, remaining_seconds:double, tasks, \
                              progress, statement";
                answer::table(header, running.iter().map(|operation| process(operation)))
            }
        })
    }

    pub async fn databases(&self, pattern: &Pattern) -> Result<Vec<String>> {
        let names = self.catalog().databases().await?.into_iter().map(|database| database.name);
        Ok(names.filter(|name| pattern.matches(name)).collect())
    }

    pub async fn tables(&self, database: &str, pattern: &Pattern) -> Result<Vec<Summary>> {
        let mut summaries = self.catalog().summaries(database).await?;
        summaries.retain(|summary| pattern.matches(&summary.name));
        Ok(summaries)
    }

    /// Their names have no database.
    pub fn temporary_views(&self, pattern: &Pattern) -> impl Iterator<Item = &TableDefinition> {
        self.context.temporary_views.values().map(AsRef::as_ref).filter(|view| pattern.matches(&view.name.table))
    }

    async fn list(&self, Listing { database, pattern }: Listing) -> Result<impl Iterator<Item = Summary>> {
        let pattern = Pattern::show(pattern)?;
        let mut summaries = self.tables(database.as_ref().unwrap_or(&self.context.database), &pattern).await?;
        summaries.extend(self.temporary_views(&pattern).map(Summary::of));
        Ok(summaries.into_iter())
    }
}

/// The text that dbt searches for a relation's type, owner and columns.
fn information(table: &TableDefinition) -> String {
    // On one line each, or a comment or a view's text could pass for a type or a column.
    let details = details(table).map(|(name, value)| format!("{name}: {}\n", value.replace(['\n', '\r'], " ")));
    let columns = table.columns.iter().map(|column| {
        let name = match type_name(&column.data_type).as_str() {
            "tinyint" => "byte".into(),
            "smallint" => "short".into(),
            "int" => "integer".into(),
            "bigint" => "long".into(),
            other => other.split('<').next().unwrap_or(other).to_owned(),
        };
        format!(" |-- {}: {name} (nullable = true)\n", column.name)
    });
    details.chain(["Schema: root\n".into()]).chain(columns).collect()
}

fn process(operation: &Operation) -> Vec<Cell> {
    let state = match operation.state() {
        State::Planning => "PLANNING",
        State::Queued => "QUEUED",
        State::Running => "RUNNING",
        State::Streaming { .. } => "STREAMING",
        State::Ended { .. } => "ENDED",
    };
    let snapshot = operation.progress();
    let seconds = |duration: std::time::Duration| format!("{:.1}", duration.as_secs_f64());
    vec![
        cell(operation.handle().id),
        cell(operation.session().user()),
        cell(state),
        cell(snapshot.percent()),
        cell(seconds(operation.elapsed())),
        snapshot.remaining.map(seconds),
        cell(snapshot.tasks()),
        cell(phrases::reading(&snapshot)),
        cell(one_line(operation.statement().sql())),
    ]
}

/// Another user's text, made safe for this user's terminal.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars).take(STATEMENT_CHARACTERS).collect()
}

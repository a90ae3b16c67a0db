//! The answers to `SHOW`.

use datafusion::arrow::array::RecordBatch;

use super::answer::{self, Cell, cell};
use super::commands::Reader;
use super::describe::Relation;
use super::{Operation, Pattern, State};
use crate::error::Result;
use crate::progress::phrases;
use crate::sql::command::{Listing, Name, Show};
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
            Show::Tables(listing) => {
                answer::column("tableName", self.list(listing).await?.into_iter().map(|it| it.name))
            }
            Show::Views(listing) => {
                let views = self.list(listing).await?.into_iter().filter(|it| it.database.is_none());
                answer::column("viewName", views.map(|it| it.name))
            }
            Show::TablesExtended(listing) => {
                let rows = self.readable(self.list(listing).await?).await.into_iter().map(|(name, relation)| {
                    let (is_temporary, database) = (name.database.is_none(), name.database.unwrap_or_default());
                    vec![cell(database), cell(name.name), cell(is_temporary), cell(information(&relation))]
                });
                answer::table("namespace, tableName, isTemporary:boolean, information", rows)
            }
            Show::Columns(name) => {
                answer::column("col_name", self.relation(&name).await?.columns.into_iter().map(|it| it.name))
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
                running.sort_by_key(|operation| operation.started_at());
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

    pub async fn tables(&self, database: &str, pattern: &Pattern) -> Result<impl Iterator<Item = Name>> {
        let names = self.catalog().table_names(database).await?.into_iter().filter(|name| pattern.matches(name));
        Ok(names.map(move |name| Name { database: Some(database.to_lowercase()), name }))
    }

    /// Their names have no database.
    pub fn temporary_views(&self, pattern: &Pattern) -> impl Iterator<Item = Name> {
        let names = self.context.temporary_views.keys().filter(|name| pattern.matches(name));
        names.map(|name| Name { database: None, name: name.clone() })
    }

    async fn list(&self, listing: Listing) -> Result<Vec<Name>> {
        let (database, pattern) =
            (listing.database.as_ref().unwrap_or(&self.context.database), Pattern::show(listing.pattern)?);
        Ok(self.tables(database, &pattern).await?.chain(self.temporary_views(&pattern)).collect())
    }
}

/// The text that dbt searches for a relation's type, owner and columns.
fn information(relation: &Relation) -> String {
    let details = relation.details.iter().map(|(name, value)| format!("{name}: {value}\n"));
    let columns = relation.columns.iter().map(|column| {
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
        cell(one_line(operation.text())),
    ]
}

/// Another user's text, made safe for this user's terminal.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars).take(STATEMENT_CHARACTERS).collect()
}

//! Carries out the statements that are not queries. Only a write waits in the queue and starts a job.

use std::collections::btree_map::Entry;
use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::logical_expr::LogicalPlan;

use super::answer::{self, cell};
use super::execution::{Prepared, Purpose};
use super::session::Context;
use super::{Gateway, Session};
use crate::catalog::{Catalog, IfExists, TableDefinition, TableName};
use crate::engine::Plan;
use crate::error::{Result, bail};
use crate::settings::{Settings, mask_value};
use crate::sql;
use crate::sql::command::{Command, Explain, Name};

/// The gateway as one statement of one session sees it.
pub(super) struct Reader<'a> {
    pub gateway: &'a Gateway,
    pub session: &'a Session,
    pub context: &'a Context,
}

impl Gateway {
    pub(super) fn reader<'a>(&'a self, session: &'a Session, context: &'a Context) -> Reader<'a> {
        Reader { gateway: self, session, context }
    }
}

impl Reader<'_> {
    pub fn catalog(&self) -> &Catalog {
        self.session.catalog()
    }

    pub fn sql_context(&self) -> sql::Context<'_> {
        let options = self.context.settings.options();
        sql::Context {
            tables: self.catalog(),
            temporary_views: &self.context.temporary_views,
            database: &self.context.database,
            user: self.session.user(),
            time_zone: options.time_zone,
            ansi: options.ansi,
        }
    }

    pub async fn plan(&self, logical: LogicalPlan) -> Result<Box<Plan>> {
        self.gateway.parts.engine.plan(logical, self.context.settings.options().time_zone).await.map(Box::new)
    }

    pub fn table_name(&self, name: &Name) -> TableName {
        name.in_database(&self.context.database)
    }

    /// A temporary view hides a table of its name, unless the name has a database.
    pub fn temporary_view(&self, name: &Name) -> Option<&TableDefinition> {
        self.context.temporary_views.get(&name.name.to_lowercase()).filter(|_| name.database.is_none()).map(Arc::as_ref)
    }

    pub async fn run(&self, command: Command) -> Result<Prepared> {
        let done = |()| None;
        Ok(Prepared::Done(match command {
            Command::Use(database) => {
                let database = self.catalog().database(&database).await?.name;
                self.session.change(|context| context.database = database);
                None
            }
            Command::Nothing(None) => None,
            Command::Nothing(Some(name)) => self.definition(&name).await.map(|_| None)?,
            Command::Set { key, value } => {
                self.session.change(|context| context.settings.set(&key, &value))?;
                Some(setting_rows([(key.as_str(), value.as_str())]))
            }
            Command::ShowSetting(key) => {
                Some(setting_rows([(key.as_str(), self.setting(&key).unwrap_or("<undefined>"))]))
            }
            Command::ShowSettings => Some(setting_rows(self.context.settings.given())),
            Command::ShowAllSettings => Some(self.all_settings()),
            Command::Reset(key) => {
                let first = self.session.first_settings();
                match key {
                    Some(key) => self.session.change(|context| context.settings.reset(&key, first))?,
                    None => self.session.change(|context| context.settings = first.clone()),
                }
                Some(setting_rows([]))
            }
            Command::Show(what) => Some(self.show(what).await?),
            Command::Describe(what) => Some(self.describe(what).await?),
            Command::Explain(mode, query) => {
                let plan = self.plan(query.plan).await?;
                let logical = match mode {
                    Explain::Analyze => return Ok(Prepared::Run(plan, Purpose::Analyze)),
                    Explain::Extended => format!("== Optimized Logical Plan ==\n{}\n\n", plan.logical_text()),
                    Explain::Physical => String::new(),
                };
                Some(answer::plan(format!("{logical}== Physical Plan ==\n{}", plan.physical_text())))
            }
            Command::Kill(id) => done(self.kill(&id)?),
            Command::CreateTemporaryView(view, if_exists) => done(self.create_temporary_view(*view, if_exists)?),
            Command::Change(change) => return Ok(Prepared::Change(change, Box::new(self.context.clone()))),
            Command::CreateTableAs(table, if_exists, rows) => {
                return self.create_table_as(*table, if_exists, &rows).await;
            }
            Command::Insert(insert) => return self.insert(*insert).await,
        }))
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.context.settings.get(key).or_else(|| self.gateway.settings().server_value(key))
    }

    fn all_settings(&self) -> RecordBatch {
        let rows = Settings::definitions()
            .map(|it| vec![cell(it.key), self.setting(it.key).and_then(cell), cell(it.description())]);
        answer::table("key, value, meaning", rows)
    }

    fn kill(&self, id: &str) -> Result<()> {
        let operation = id.parse().ok().and_then(|id| self.gateway.find_operation(self.session.identity(), id).ok());
        let Some(operation) = operation.filter(|operation| !operation.state().has_ended()) else {
            bail!(InvalidValue, "No running statement has the id '{id}'. SHOW PROCESSLIST lists them.");
        };
        operation.cancel(&format!("KILL QUERY from {}", self.session.user()));
        Ok(())
    }

    pub fn create_temporary_view(&self, view: TableDefinition, if_exists: IfExists) -> Result<()> {
        self.session.change(|context| match context.temporary_views.entry(view.name.table.clone()) {
            Entry::Occupied(known) if if_exists != IfExists::Replace => {
                bail!(TableExists, "The temporary view {} exists. Use CREATE OR REPLACE TEMPORARY VIEW.", known.key())
            }
            entry => {
                entry.insert_entry(Arc::new(view));
                Ok(())
            }
        })
    }
}

pub(super) fn setting_rows<'a>(settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> RecordBatch {
    answer::table("key, value", settings.into_iter().map(|(key, value)| vec![cell(key), cell(mask_value(key, value))]))
}

//! Statements that write a query's rows: planned and run like any query, and then committed.

use std::sync::Arc;

use tracing::info;

use super::commands::Reader;
use super::execution::{Prepared, Purpose};
use super::{Gateway, Operation};
use crate::catalog::{IfExists, Replace, Request, TableDefinition, Write, Written};
use crate::engine::Plan;
use crate::error::Result;
use crate::progress::phrases;
use crate::settings::OverwriteMode;
use crate::sql;
use crate::sql::command::{Insert, Rows};

impl Reader<'_> {
    pub async fn create_table_as(
        &self,
        definition: TableDefinition,
        if_exists: IfExists,
        rows: &Rows,
    ) -> Result<Prepared> {
        let Some(mut request) = self.request_for_new(definition.clone(), if_exists).await? else {
            return Ok(Prepared::Done(None));
        };
        let (definition, _) = request.new.insert((definition, if_exists));
        let plan = rows.plan_new(definition, &self.sql_context()).await?;
        Ok(Prepared::Run(self.plan(plan).await?, Purpose::Write(request.into())))
    }

    pub async fn insert(&self, insert: Insert) -> Result<Prepared> {
        let (target, context, options) =
            (self.target(&insert.table).await?, self.sql_context(), self.context.settings.options());
        let (table, zone) = (&target.definition, options.time_zone);
        let fixed = sql::partition(table, &insert.partition, &context)?;
        let is_all_fixed = fixed.len() == table.partition_columns.len();
        let partitions = Vec::from_iter((is_all_fixed && !fixed.is_empty()).then(|| fixed.clone()));
        if insert.if_not_exists && !self.catalog().partitions(table, &partitions, zone).await?.is_empty() {
            return Ok(Prepared::Done(None));
        }
        let mode = table.options.get("partitionoverwritemode").map(|mode| mode.eq_ignore_ascii_case("dynamic"));
        let replace = match table.is_hive || mode.unwrap_or(options.overwrite_mode == OverwriteMode::Dynamic) {
            _ if !insert.overwrites => Replace::Nothing,
            true if !is_all_fixed => Replace::Written,
            _ => Replace::Matching(vec![fixed.clone()]),
        };
        let plan = self.plan(insert.plan(table, &fixed, &context).await?).await?;
        let request = Request { new: None, old: Some(target), replace, partitions, has_query: true, zone };
        Ok(Prepared::Run(plan, Purpose::Write(request.into())))
    }
}

impl Gateway {
    /// By the time it fails, its files are gone. After a cancel they go shortly.
    pub(super) async fn write(&self, operation: &Operation, plan: Plan, request: Request) -> Result<()> {
        let catalog = operation.session().catalog().clone();
        let write = Arc::new(self.parts.threads.aside(async move { catalog.begin(request).await }).await?);
        let (settled, name) = (write.settled(), write.table().name.clone());
        let outcome = self.fill_and_commit(operation, plan, write).await;
        settled.await;
        let Written { rows, files, bytes } = outcome?;
        info!(
            "Committed {} to {name}, in {} of {}",
            phrases::count(rows, "row"),
            phrases::count(files, "file"),
            phrases::size(bytes)
        );
        operation.set_rows_written(rows);
        Ok(())
    }

    async fn fill_and_commit(&self, operation: &Operation, plan: Plan, write: Arc<Write>) -> Result<Written> {
        let job = self.launch(operation, plan.writing(write.clone()))?;
        let start_over = |plan: Plan| write.start_over().map(|()| plan.writing(write.clone()));
        let (job, _) = self.drain_job(operation, job, start_over).await?;
        // It may hold files that the commit replaces.
        drop(job);
        operation.stop_interruptions()?;
        let catalog = operation.session().catalog().clone();
        self.parts.threads.aside(async move { catalog.commit(&write).await }).await
    }
}

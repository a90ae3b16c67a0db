//! One statement's way: registered, planned, admitted, run into its buffer, and ended.

use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{Schema, SchemaRef};
use futures::FutureExt;
use tokio::sync::SemaphorePermit;
use tokio::task::block_in_place;
use tracing::{Instrument, info};

use super::operation::Order;
use super::session::Context;
use super::{CatalogCall, Gateway, Handle, Operation, Session, State, Submission, answer};
use crate::catalog::{Column, Request};
use crate::engine::{Job, Plan};
use crate::error::{Error, ErrorKind, Result};
use crate::ids::SessionId;
use crate::progress::events::JobId;
use crate::progress::phrases;
use crate::sql::command::Change;
use crate::sql::{self, Statement};
use crate::values::types::Length;

/// Planning never yields, so a longer statement hands its thread's other work to a new thread meanwhile.
const QUICK_TO_PLAN_BYTES: usize = 2048;

/// How long the call that submits a statement lasts. A failure until then is that call's error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// So the handle can say whether there are rows, and a missing table fails at once.
    UntilPlanned,
    /// As long, but a statement that fails still gets its handle.
    ForHandle,
    UntilFinished,
}

/// What is left to do once a statement is understood.
pub(super) enum Prepared {
    /// Nothing: it was a command, and these are its rows if it has any.
    Done(Option<RecordBatch>),
    Query(Box<Plan>, Vec<Column>),
    /// Run the query, and answer with the figures of its stages.
    Analyze(Box<Plan>),
    /// Change the catalog, as the statement saw its session.
    Change(Box<Change>, Box<Context>),
    Write(Box<Plan>, Box<Request>),
}

impl Gateway {
    /// If this future is dropped, or fails, the operation is closed: nobody has its handle.
    pub async fn execute(
        self: &Arc<Self>,
        session: Handle<SessionId>,
        submission: Submission,
        wait: Wait,
    ) -> Result<Arc<Operation>> {
        let session = self.session(session)?;
        let mut context = session.context();
        for (key, value) in &submission.overlay {
            Arc::make_mut(&mut context).settings.set(key, value)?;
        }
        let (own_timeout, is_awaited) = (submission.timeout, wait == Wait::UntilFinished);
        let order = Order { text: &submission.text, context: &context, own_timeout, is_awaited };
        let (operation, gateway) = (Operation::new(self, &session, order), Arc::clone(self));
        let prepare = async move {
            let mut prepare = pin!(gateway.prepare(&session, &context, &submission.text));
            if submission.text.len() <= QUICK_TO_PLAN_BYTES {
                return prepare.await;
            }
            poll_fn(|context| block_in_place(|| prepare.poll_unpin(context))).await
        };
        self.submit(operation, prepare, wait).await
    }

    /// The operation has finished when this returns, because JDBC and Hue fetch without polling.
    pub async fn call_catalog(
        self: &Arc<Self>,
        session: Handle<SessionId>,
        call: CatalogCall,
    ) -> Result<Arc<Operation>> {
        let session = self.session(session)?;
        let (gateway, context) = (Arc::clone(self), session.context());
        let order = Order { text: &call.to_string(), context: &context, own_timeout: None, is_awaited: true };
        let operation = Operation::new(self, &session, order);
        let prepare = async move { Ok(Prepared::Done(Some(gateway.reader(&session, &context).answer(call).await?))) };
        self.submit(operation, prepare, Wait::UntilFinished).await
    }

    async fn prepare(&self, session: &Session, context: &Context, text: &str) -> Result<Prepared> {
        let text = context.settings.substitute(text, self.settings().server.max_message_size)?;
        let reader = self.reader(session, context);
        match sql::plan(&text, &reader.sql_context()).await? {
            Statement::Command(command) => reader.run(command).await,
            Statement::Query(query) => {
                let columns = query.columns();
                Ok(Prepared::Query(reader.plan(query.plan).await?, columns))
            }
        }
    }

    pub(super) async fn submit(
        self: &Arc<Self>,
        operation: Operation,
        prepare: impl Future<Output = Result<Prepared>> + Send + 'static,
        wait: Wait,
    ) -> Result<Arc<Operation>> {
        let operation = Arc::new(operation);
        let mut unclaimed = Unclaimed { gateway: self, operation: Some(&operation) };
        // Registered first, so that a shutdown or a closing session either sees it or is seen by it.
        self.operations.insert(operation.handle().id, Arc::clone(&operation));
        let accepted = operation.session().adopt(operation.handle().id).and_then(|()| self.refuse_if_draining());
        accepted.inspect_err(|error| operation.end(Err(error.clone())))?;

        let task = Arc::clone(self).drive(Arc::clone(&operation), prepare).instrument(operation.span().clone());
        self.parts.query_runtime.spawn(task);
        if let Some(limit) = operation.own_timeout().or(operation.options().query_timeout.0) {
            // On this runtime, whose threads no query can keep busy.
            tokio::spawn(time_out(Arc::clone(&operation), limit));
        }
        match wait {
            Wait::UntilPlanned | Wait::ForHandle => operation.wait_until(|it| !matches!(it, State::Planning)).await,
            Wait::UntilFinished => operation.wait_until(|state| !state.is_working()).await,
        }
        if let State::Ended { outcome: Err(error), .. } = operation.state()
            && (wait == Wait::UntilFinished || (wait == Wait::UntilPlanned && !operation.is_planned()))
        {
            return Err(error);
        }
        unclaimed.operation = None;
        Ok(Arc::clone(&operation))
    }

    /// The operation's own task. Ending the operation from outside drops the work, which stops the plan.
    async fn drive(self: Arc<Self>, operation: Arc<Operation>, prepare: impl Future<Output = Result<Prepared>>) {
        let work = AssertUnwindSafe(async { self.complete(&operation, prepare.await?).await }).catch_unwind();
        match operation.ended().run_until_cancelled(work).await {
            // The job goes only after the end is published, since freeing its memory can take a while.
            Some(Ok(Ok(_job))) => operation.end(Ok(())),
            Some(Ok(Err(error))) => operation.end(Err(error)),
            Some(Err(panic)) => operation.end(Err(Error::from_panic(&*panic))),
            None => {}
        }
    }

    async fn complete(&self, operation: &Operation, prepared: Prepared) -> Result<Option<Job>> {
        match prepared {
            Prepared::Done(rows) => {
                operation.set_columns(rows.as_ref().map(RecordBatch::schema));
                rows.map_or(Ok(()), |rows| operation.results().push(rows))?;
                Ok(None)
            }
            Prepared::Change(change, context) => {
                operation.stop_interruptions()?;
                self.reader(operation.session(), &context).change(*change).await?;
                operation.set_columns(None);
                Ok(None)
            }
            Prepared::Write(plan, request) => {
                operation.set_columns(None);
                self.write(operation, *plan, *request).await.map(|()| None)
            }
            Prepared::Query(plan, columns) => {
                operation.set_columns(Some(labelled(&plan.schema(), columns)));
                let (job, slot) = self.start(operation, *plan).await?;
                self.stream(operation, job, slot).await.map(Some)
            }
            Prepared::Analyze(plan) => {
                operation.set_columns(Some(answer::plan(String::new()).schema()));
                let (mut job, _slot) = self.start(operation, *plan).await?;
                let mut rows = 0;
                while let Some(batch) = job.next().await? {
                    rows += batch.num_rows() as u64;
                }
                let report = phrases::report(&operation.progress(), rows, operation.elapsed());
                operation.results().push(answer::plan(report))?;
                Ok(Some(job))
            }
        }
    }

    async fn start(&self, operation: &Operation, plan: Plan) -> Result<(Job, SemaphorePermit<'_>)> {
        let slot = self.enter(operation).await;
        Ok((self.launch(operation, plan)?, slot))
    }

    pub(super) fn launch(&self, operation: &Operation, plan: Plan) -> Result<Job> {
        operation.statement().start_job(plan.physical_text());
        self.parts.engine.start(plan, JobId { statement: operation.handle().id, number: 1 }, operation.ended())
    }

    /// Waits for the statement's turn to run.
    pub(super) async fn enter(&self, operation: &Operation) -> SemaphorePermit<'_> {
        let planning = phrases::duration(operation.elapsed());
        let slot = if let Ok(slot) = self.admission.try_acquire() {
            info!("Planned in {planning}, with no wait in the queue");
            slot
        } else {
            let (queued, limit) = (Instant::now(), self.settings().server.max_running_statements);
            info!("Planned in {planning}, and queued: tailgate.statement.max.running is {limit}");
            operation.advance(State::Queued);
            let slot = self.admit().await;
            info!("Left the queue after {}", phrases::duration(queued.elapsed()));
            slot
        };
        operation.advance(State::Running);
        slot
    }

    async fn admit(&self) -> SemaphorePermit<'_> {
        self.admission.acquire().await.expect("admission is never closed")
    }

    async fn stream<'a>(&'a self, operation: &Operation, mut job: Job, mut slot: SemaphorePermit<'a>) -> Result<Job> {
        let results = operation.results();
        while let Some(batch) = job.next().await? {
            if results.is_full() {
                if operation.state().is_working() {
                    info!(
                        "The result has filled its buffer: rows are ready, and the query goes on as they are fetched"
                    );
                    results.overflow();
                    operation.advance(State::Streaming { since: SystemTime::now() });
                }
                // A reader who has gone for lunch must not hold up other statements.
                drop(slot);
                results.wait_for_room().await;
                slot = self.admit().await;
            }
            results.push(batch)?;
        }
        Ok(job)
    }
}

async fn time_out(operation: Arc<Operation>, limit: Duration) {
    if tokio::time::timeout(limit, operation.ended().cancelled()).await.is_err() {
        let message = format!("The statement ran into its timeout of {}.", humantime::format_duration(limit));
        operation.interrupt(ErrorKind::TimedOut.error(message));
    }
}

/// Labels are applied by position, so two may be the same.
fn labelled(schema: &Schema, columns: Vec<Column>) -> SchemaRef {
    let fields = schema.fields().iter().zip(columns).map(|(field, column)| {
        let length = column.length.map(|length| (Length::KEY.to_owned(), length.to_string()));
        field.as_ref().clone().with_name(column.name).with_metadata(length.into_iter().collect())
    });
    Arc::new(Schema::new(fields.collect::<Vec<_>>()))
}

/// Closes an operation whose handle never reached the client.
struct Unclaimed<'a> {
    gateway: &'a Gateway,
    operation: Option<&'a Operation>,
}

impl Drop for Unclaimed<'_> {
    fn drop(&mut self) {
        if let Some(operation) = self.operation {
            self.gateway.remove_operation(operation, "its client going away");
        }
    }
}

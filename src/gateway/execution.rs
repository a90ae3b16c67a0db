//! One statement's way: registered, planned, admitted, run into its buffer, and ended.

use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{Schema, SchemaRef};
use futures::FutureExt;
use futures::future::BoxFuture;
use tracing::{Instrument, info};

use super::admission::skip_queue;
use super::operation::Order;
use super::queue::Ticket;
use super::session::Context;
use super::threads::start_here;
use super::{CatalogCall, Gateway, Handle, Operation, Session, State, Submission, Threads, answer};
use crate::catalog::{Column, Request};
use crate::engine::{Job, Plan};
use crate::error::{Error, ErrorKind, Result};
use crate::ids::SessionId;
use crate::memory::Account;
use crate::progress::phrases;
use crate::settings::{RESULT_FORMAT, ResultFormat};
use crate::sql::command::Change;
use crate::sql::{self, Statement};
use crate::values::types::Length;

/// How long a query with a full buffer keeps its slot, so that one whose rows are being fetched does not queue again.
const PATIENCE_WITH_A_READER: Duration = Duration::from_millis(500);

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
    /// Change the catalog, as the statement saw its session.
    Change(Box<Change>, Box<Context>),
    /// Wait in the queue, and run the plan.
    Run(Box<Plan>, Purpose),
}

/// What becomes of a plan's rows.
pub(super) enum Purpose {
    Query(Vec<Column>),
    /// They are counted, and the answer is the figures of the stages.
    Analyze,
    Write(Box<Request>),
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
        let overlaid =
            submission.overlay.iter().try_for_each(|(key, it)| Arc::make_mut(&mut context).settings.set(key, it));
        let (own_timeout, is_awaited) = (submission.timeout, wait == Wait::UntilFinished);
        let order = Order { text: &submission.text, context: &context, own_timeout, is_awaited };
        let (operation, gateway) = (Operation::new(self, &session, order), Arc::clone(self));
        let prepare = async move {
            overlaid?;
            gateway.prepare(&session, &context, &submission.text).await
        };
        self.submit(operation, prepare.boxed(), wait).await
    }

    /// The operation has finished when this returns, because JDBC and Hue fetch without polling.
    pub async fn call_catalog(
        self: &Arc<Self>,
        session: Handle<SessionId>,
        call: CatalogCall,
    ) -> Result<Arc<Operation>> {
        let session = self.session(session)?;
        let (gateway, mut context) = (Arc::clone(self), session.context());
        // No client reads these rows as Arrow's.
        if context.settings.options().result_format != ResultFormat::Thrift {
            Arc::make_mut(&mut context).settings.set(RESULT_FORMAT, "thrift")?;
        }
        let order = Order { text: &call.to_string(), context: &context, own_timeout: None, is_awaited: true };
        let operation = Operation::new(self, &session, order);
        let prepare = async move { Ok(Prepared::Done(Some(gateway.reader(&session, &context).answer(call).await?))) };
        self.submit(operation, prepare.boxed(), Wait::UntilFinished).await
    }

    async fn prepare(&self, session: &Session, context: &Context, text: &str) -> Result<Prepared> {
        let text = context.settings.substitute(text, self.settings().server.max_message_size)?;
        let reader = self.reader(session, context);
        match sql::plan(&text, &reader.sql_context()).await? {
            Statement::Command(command) => reader.run(command).await,
            Statement::Query(query) => {
                let columns = query.columns();
                Ok(Prepared::Run(reader.plan(query.plan).await?, Purpose::Query(columns)))
            }
        }
    }

    /// `prepare` is boxed because it is large, and every idle connection would keep room for it.
    pub(super) async fn submit(
        self: &Arc<Self>,
        operation: Operation,
        prepare: BoxFuture<'static, Result<Prepared>>,
        wait: Wait,
    ) -> Result<Arc<Operation>> {
        let operation = Arc::new(operation);
        let mut unclaimed = Unclaimed { gateway: self, operation: Some(&operation) };
        // Registered first, so that a shutdown or a closing session either sees it or is seen by it.
        self.operations.insert(operation.handle().id, Arc::clone(&operation));
        let adopted = operation.session().adopt(operation.handle().id, self.settings().server.max_session_operations);
        let accepted = adopted.and_then(|()| self.refuse_if_draining());
        accepted.inspect_err(|error| operation.end(Err(error.clone())))?;

        if let Some(limit) = operation.own_timeout().or(operation.options().query_timeout.0) {
            // On this runtime, whose threads no query can keep busy.
            tokio::spawn(time_out(Arc::clone(&operation), limit));
        }
        let thread = self.planning.enter(operation.session().user(), operation.ended());
        if let Some(thread) = operation.ended().run_until_cancelled(thread).await {
            let (gateway, operation) = (Arc::clone(self), Arc::clone(&operation));
            self.parts.threads.planning.spawn_blocking(move || {
                gateway.drive(operation, prepare);
                drop(thread);
            });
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

    /// Takes the statement as far as it can go on its planning thread, and hands on the rest.
    fn drive(self: &Arc<Self>, operation: Arc<Operation>, prepare: impl Future<Output = Result<Prepared>>) {
        let Threads { planning, query } = &self.parts.threads;
        let Ok(account) = self.open_account(&operation).map_err(|error| operation.end(Err(error))) else { return };
        let accepted =
            planning.block_on(attempt(&operation, &account, async { self.accept(&operation, prepare.await?).await }));
        let Some(accepted) = accepted else { return };
        let Some((plan, purpose, mut ticket)) = accepted else { return self.finish(&operation) };
        let gateway = Arc::clone(self);
        if ticket.has_slot() {
            operation.span().in_scope(|| skip_queue(&operation));
            return start_here(query, gateway.run(operation, account, plan, purpose, ticket));
        }
        let query = query.clone();
        start_here(planning, async move {
            if attempt(&operation, &account, gateway.wait_for_turn(&operation, &mut ticket).map(Ok)).await.is_some() {
                query.spawn(gateway.run(operation, account, plan, purpose, ticket));
            }
        });
    }

    fn open_account(&self, operation: &Arc<Operation>) -> Result<Arc<Account>> {
        let evicted = Arc::downgrade(operation);
        let evict = move |reason| evicted.upgrade().map_or((), |operation| operation.interrupt(reason));
        Account::open(self.parts.engine.budget(), operation.ended().clone(), evict)
    }

    /// Completes a command, or takes a plan into the queue.
    async fn accept(&self, operation: &Operation, prepared: Prepared) -> Result<Option<(Box<Plan>, Purpose, Ticket)>> {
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
            Prepared::Run(plan, purpose) => {
                let ticket = self.join_queue(operation)?;
                operation.set_columns(match &purpose {
                    Purpose::Query(columns) => Some(labelled(&plan.schema(), columns)),
                    Purpose::Analyze => Some(answer::plan(String::new()).schema()),
                    Purpose::Write(_) => None,
                });
                Ok(Some((plan, purpose, ticket)))
            }
        }
    }

    async fn run(
        self: Arc<Self>,
        operation: Arc<Operation>,
        account: Arc<Account>,
        plan: Box<Plan>,
        purpose: Purpose,
        slot: Ticket,
    ) {
        // The job goes only after the end is published, since freeing its memory can take a while.
        if let Some(_job) = attempt(&operation, &account, self.complete(&operation, *plan, purpose, slot)).await {
            self.finish(&operation);
        }
    }

    fn finish(&self, operation: &Operation) {
        self.limit_results(operation);
        operation.end(Ok(()));
    }

    async fn complete(&self, operation: &Operation, plan: Plan, purpose: Purpose, slot: Ticket) -> Result<Option<Job>> {
        match purpose {
            Purpose::Write(request) => Box::pin(self.write(operation, plan, *request)).await.map(|()| None),
            Purpose::Query(_) => self.stream(operation, self.launch(operation, plan)?, slot).await.map(Some),
            Purpose::Analyze => {
                let (job, rows) = self.drain_job(operation, self.launch(operation, plan)?, Ok).await?;
                let report = phrases::report(&operation.progress(), rows, operation.elapsed());
                operation.results().push(answer::plan(report))?;
                Ok(Some(job))
            }
        }
    }

    async fn stream(&self, operation: &Operation, mut job: Job, mut slot: Ticket) -> Result<Job> {
        let results = operation.results();
        loop {
            let batch = match job.next().await {
                Ok(Some(batch)) => batch,
                Ok(None) => return Ok(job),
                Err(error) => {
                    job = self.launch(operation, self.plan_retry(operation, job, error).await?)?;
                    continue;
                }
            };
            if results.is_full() {
                if operation.state().is_working() {
                    info!(
                        "The result has filled its buffer: rows are ready, and the query goes on as they are fetched"
                    );
                    results.overflow();
                    self.limit_results(operation);
                    operation.advance(State::Streaming { since: SystemTime::now() });
                }
                // A reader who has gone for lunch must not hold up other statements.
                if tokio::time::timeout(PATIENCE_WITH_A_READER, results.wait_for_room()).await.is_err() {
                    drop(slot);
                    results.wait_for_room().await;
                    slot = self.resume(operation).await;
                }
            }
            results.push(batch)?;
        }
    }
}

/// Does a part of the operation's work. `None` if the operation has ended: by the work's failure, or from outside,
/// which drops the work and so stops the plan.
async fn attempt<T>(operation: &Operation, account: &Arc<Account>, work: impl Future<Output = Result<T>>) -> Option<T> {
    let mut work = pin!(work);
    // A statement that waits may be a long one, and a crash must find its log so far.
    let work = pin!(poll_fn(|context| {
        let polled = work.as_mut().poll(context);
        if polled.is_pending() {
            operation.statement().log().write_through();
        }
        polled
    }));
    let work = operation.ended().run_until_cancelled(AssertUnwindSafe(account.charge(work)).catch_unwind());
    let outcome = work.instrument(operation.span().clone()).await?;
    outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))).map_err(|error| operation.end(Err(error))).ok()
}

async fn time_out(operation: Arc<Operation>, limit: Duration) {
    if tokio::time::timeout(limit, operation.ended().cancelled()).await.is_err() {
        let message = format!("The statement ran into its timeout of {}.", humantime::format_duration(limit));
        operation.interrupt(ErrorKind::TimedOut.error(message));
    }
}

/// Labels are applied by position, so two may be the same.
fn labelled(schema: &Schema, columns: &[Column]) -> SchemaRef {
    let fields = schema.fields().iter().zip(columns).map(|(field, column)| {
        let length = column.length.map(|length| (Length::KEY.to_owned(), length.to_string()));
        field.as_ref().clone().with_name(&column.name).with_metadata(length.into_iter().collect())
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

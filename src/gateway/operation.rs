//! An operation: one statement's life, from its submission until its handle is closed.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tracing::{Span, error, info, warn};

use super::results::{Orientation, ResultBuffer};
use super::session::Context;
use super::{Client, Gateway, Handle, Session};
use crate::error::{Error, ErrorKind, Result};
use crate::history::{Beginning, LiveStatement, Phase, Recorder};
use crate::ids::OperationId;
use crate::oplog::LogPosition;
use crate::progress::{Snapshot, phrases};
use crate::settings::SessionOptions;

/// States follow in this order, and any may be skipped.
#[derive(Clone, Debug)]
pub enum State {
    Planning,
    Queued,
    Running,
    /// The result outgrew its buffer. Rows can be fetched, and the query goes on as they are.
    Streaming {
        since: SystemTime,
    },
    /// Execution has stopped. A cancel or a timeout is an error of that kind.
    Ended {
        at: SystemTime,
        outcome: Result<()>,
    },
}

impl State {
    /// Whether a client has yet to wait for rows or for the outcome.
    pub fn is_working(&self) -> bool {
        matches!(self, Self::Planning | Self::Queued | Self::Running)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Ended { .. })
    }
}

/// What an operation was asked to do.
pub(super) struct Order<'a> {
    pub text: &'a str,
    pub context: &'a Context,
    /// The one that came with the request, which overrides the session's.
    pub own_timeout: Option<Duration>,
    /// Whether the call that submitted it lasts until it has finished.
    pub is_awaited: bool,
}

pub struct Operation {
    handle: Handle<OperationId>,
    session: Arc<Session>,
    options: SessionOptions,
    own_timeout: Option<Duration>,
    is_awaited: bool,
    /// Its text, log and progress, which the monitor and the archive share.
    statement: Arc<LiveStatement>,
    recorder: Arc<Recorder>,
    /// Set once it is planned: the result's columns, if it has a result.
    columns: OnceLock<Option<SchemaRef>>,
    state: watch::Sender<State>,
    results: ResultBuffer,
    log_position: Mutex<LogPosition>,
    log_fetches: AtomicU64,
    row_fetches: AtomicU64,
    final_frame_claimed: AtomicBool,
    /// Set, with the state locked, once it is too late to cancel.
    is_committing: AtomicBool,
    rows_written: OnceLock<u64>,
    /// Cancelled when it ends, for whatever reason.
    ended: CancellationToken,
    last_active: Mutex<Instant>,
}

impl Operation {
    pub(super) fn new(gateway: &Gateway, session: &Arc<Session>, order: Order<'_>) -> Self {
        let Order { text, context, own_timeout, is_awaited } = order;
        let statement = gateway.parts.recorder.begin(&Beginning {
            sql: text,
            user: session.user(),
            session: session.handle().id,
            client: session.client().name(),
            database: &context.database,
            settings: &context.settings,
            log_folder: session.log_folder(),
        });
        Self {
            handle: Handle::new(statement.id()),
            session: Arc::clone(session),
            options: context.settings.options().clone(),
            own_timeout,
            is_awaited,
            statement,
            recorder: Arc::clone(&gateway.parts.recorder),
            columns: OnceLock::new(),
            state: watch::Sender::new(State::Planning),
            results: ResultBuffer::new(gateway.settings().server.result_buffer_size, &gateway.result_memory),
            log_position: Mutex::default(),
            log_fetches: AtomicU64::new(0),
            row_fetches: AtomicU64::new(0),
            final_frame_claimed: AtomicBool::new(false),
            is_committing: AtomicBool::new(false),
            rows_written: OnceLock::new(),
            ended: CancellationToken::new(),
            last_active: Mutex::new(Instant::now()),
        }
    }

    pub fn handle(&self) -> Handle<OperationId> {
        self.handle
    }

    pub fn client(&self) -> Client {
        self.session.client()
    }

    pub fn options(&self) -> &SessionOptions {
        &self.options
    }

    pub fn own_timeout(&self) -> Option<Duration> {
        self.own_timeout
    }

    pub fn is_awaited(&self) -> bool {
        self.is_awaited
    }

    pub fn statement(&self) -> &LiveStatement {
        &self.statement
    }

    /// How often its log and its rows have been fetched.
    pub fn fetches(&self) -> (u64, u64) {
        (self.log_fetches.load(Ordering::Relaxed), self.row_fetches.load(Ordering::Relaxed))
    }

    pub fn state(&self) -> State {
        self.state.borrow().clone()
    }

    pub fn progress(&self) -> Snapshot {
        self.statement.progress().snapshot()
    }

    fn has_rows(&self) -> bool {
        matches!(self.columns.get(), Some(Some(_)))
    }

    /// PyHive, which waits for each statement, fails a fetch without one, so it gets Spark's empty result.
    /// JDBC and impyla poll, and need to hear that there is none for update counts and `executemany`.
    pub fn has_result_set(&self) -> bool {
        self.has_rows() || self.is_awaited
    }

    /// A statement without rows has Spark's one column `Result`, because clients crash on none.
    pub fn columns(&self) -> SchemaRef {
        let none = || Arc::new(Schema::new(vec![Field::new("Result", DataType::Utf8, true)]));
        self.columns.get().cloned().flatten().unwrap_or_else(none)
    }

    /// dbt opens a statement with a comment such as `/* {"app": "dbt", ...} */`, unless it loads a seed or the project
    /// has a comment of its own.
    pub fn is_from_dbt(&self) -> bool {
        let comment = self.statement.sql().trim_start().strip_prefix("/*").and_then(|rest| rest.split_once("*/"));
        self.client().opened_as_dbt
            || comment
                .is_some_and(|(comment, _)| comment.contains(r#""app": "dbt""#) || comment.contains(r#""app":"dbt""#))
    }

    /// True for the first caller only, who is to draw the finished bar.
    pub fn claim_final_frame(&self) -> bool {
        !self.final_frame_claimed.swap(true, Ordering::Relaxed)
    }

    /// Returns the state once the client need wait no more, or the percentage has gained a point
    /// (if `or_progress`), or `at_most` has passed.
    pub async fn wait_for_news(&self, at_most: Duration, or_progress: bool) -> State {
        if self.state.borrow().is_working() {
            tokio::select! {
                biased;
                () = self.wait_until(|state| !state.is_working()) => {}
                () = self.statement.progress().next_point(), if or_progress => {}
                () = tokio::time::sleep(at_most) => {}
            }
        }
        self.state()
    }

    /// Waits for rows, and shows up to `max_rows` of them to `deliver`, which returns how many it took.
    /// It is shown none only at the end of a whole result.
    pub async fn fetch_rows(
        &self,
        orientation: Orientation,
        max_rows: usize,
        deliver: impl FnOnce(&[RecordBatch]) -> Result<usize>,
    ) -> Result<()> {
        self.row_fetches.fetch_add(1, Ordering::Relaxed);
        self.wait_until(|state| !state.is_working()).await;
        let fetched = self.results.fetch(orientation, max_rows, deliver).await;
        self.touch();
        fetched
    }

    /// The lines that this operation's client has not read yet. It never waits for more.
    pub fn fetch_log(&self, orientation: Orientation, max_lines: usize) -> Vec<String> {
        self.log_fetches.fetch_add(1, Ordering::Relaxed);
        let mut position = self.log_position.lock();
        if orientation == Orientation::First {
            *position = LogPosition::default();
        }
        self.statement.log().read(&mut position, max_lines)
    }

    /// `by` completes "canceled by ...". It does nothing to an operation that has ended or is committing.
    pub fn cancel(&self, by: &str) {
        if !self.ended.is_cancelled() {
            self.interrupt(ErrorKind::Canceled.error(format!("The statement was canceled by {by}.")));
        }
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub(super) fn span(&self) -> &Span {
        self.statement.span()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.statement.elapsed()
    }

    pub(super) fn ended(&self) -> &CancellationToken {
        &self.ended
    }

    pub(super) fn results(&self) -> &ResultBuffer {
        &self.results
    }

    pub(super) fn is_planned(&self) -> bool {
        self.columns.get().is_some()
    }

    pub(super) fn set_columns(&self, columns: Option<SchemaRef>) {
        self.columns.get_or_init(|| columns);
    }

    pub(super) async fn wait_until(&self, is_reached: impl FnMut(&State) -> bool) {
        self.state.subscribe().wait_for(is_reached).await.expect("the operation holds the sender");
    }

    /// Moves on to a state short of the end, unless the operation has ended meanwhile.
    pub(super) fn advance(&self, next: State) {
        self.state.send_if_modified(|state| {
            // Whoever waits does so for the end of planning or for rows, and need not be woken between the two.
            let is_news = matches!(state, State::Planning) || !next.is_working();
            if state.has_ended() {
                return false;
            }
            self.statement.enter(match next {
                State::Planning => Phase::Planning,
                State::Queued => Phase::Queued,
                State::Streaming { .. } => Phase::Streaming,
                State::Running | State::Ended { .. } => Phase::Running,
            });
            *state = next;
            is_news
        });
    }

    /// From now on only its own task ends it, so that what is reported as canceled has changed nothing.
    pub(super) fn stop_interruptions(&self) -> Result<()> {
        let mut outcome = Ok(());
        self.state.send_if_modified(|state| {
            match state {
                State::Ended { outcome: first, .. } => outcome = first.clone(),
                _ => self.is_committing.store(true, Ordering::Relaxed),
            }
            false
        });
        outcome
    }

    pub(super) fn set_rows_written(&self, rows: u64) {
        self.rows_written.get_or_init(|| rows);
    }

    /// Of a write that has committed.
    pub fn rows_written(&self) -> Option<u64> {
        self.rows_written.get().copied()
    }

    pub(super) fn interrupt(&self, reason: Error) {
        self.end_unless(Err(reason), || self.is_committing.load(Ordering::Relaxed));
    }

    pub(super) fn end(&self, outcome: Result<()>) {
        self.end_unless(outcome, || false);
    }

    /// The one way to end. The first caller wins, which settles a cancel that races with completion.
    /// The log has its last line before anybody can see the new state.
    fn end_unless(&self, outcome: Result<()>, is_too_late: impl FnOnce() -> bool) {
        let has_ended = self.state.send_if_modified(|state| {
            if state.has_ended() || is_too_late() {
                return false;
            }
            self.statement.progress().stop();
            self.statement.log().claim_last_word();
            self.span().in_scope(|| self.log_outcome(outcome.as_ref().err()));
            let rows = self.rows_written().or((outcome.is_ok() && self.has_rows()).then(|| self.results.rows()));
            self.recorder.end(&self.statement, rows, outcome.as_ref().err());
            self.results.end(outcome.clone());
            *state = State::Ended { at: SystemTime::now(), outcome };
            true
        });
        if has_ended {
            self.ended.cancel();
        }
        self.touch();
    }

    fn log_outcome(&self, error: Option<&Error>) {
        let elapsed = phrases::duration(self.elapsed());
        match error {
            Some(error) if error.kind() == ErrorKind::Internal => {
                error!("Statement {} failed after {elapsed}: {error}", self.handle.id);
            }
            Some(error) if error.kind() == ErrorKind::Canceled => info!("Stopped after {elapsed}: {}", error.message()),
            Some(error) => warn!("Failed after {elapsed}: {error}"),
            None => {
                let snapshot = self.progress();
                let mut figures = Vec::from_iter(self.has_rows().then(|| phrases::count(self.results.rows(), "row")));
                if !snapshot.stages.is_empty() {
                    figures.extend(phrases::totals(&snapshot));
                }
                info!("Finished in {elapsed}{}{}", if figures.is_empty() { "" } else { ": " }, figures.join(", "));
            }
        }
    }

    pub fn touch(&self) {
        *self.last_active.lock() = Instant::now();
        self.session.touch();
    }

    /// When it last had a request or did work. `None` while it works, or a fetch waits for its next rows.
    pub(super) fn idle_since(&self) -> Option<Instant> {
        let is_working = self.state.borrow().is_working();
        (!is_working && !self.results.is_being_read()).then(|| *self.last_active.lock())
    }
}

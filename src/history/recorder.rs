//! Holds each statement from its arrival until it is in the archive, and has the thread that puts it there.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tracing::{error, info, warn};

use super::{Archive, Beginning, LiveStatement, StatementState};
use crate::error::{Error, Result};
use crate::ids::OperationId;
use crate::progress::{JobListener, phrases};

/// Statements that end within this time go in one write, and cost one wake-up of the thread.
const GATHERING: Duration = Duration::from_millis(50);
const RETRY: Duration = Duration::from_secs(1);
/// How much may wait for an archive that cannot be written, and for one that is slow or hangs. Past it, records are lost.
const MOST_BYTES_IN_TROUBLE: usize = 64 << 20;
const MOST_BYTES_WAITING: usize = 512 << 20;
const MOST_BYTES_AT_ONCE: usize = 4 << 20;

pub struct Recorder {
    /// The gateway's host and port.
    gateway: String,
    /// Where its monitor is.
    url: String,
    folder: PathBuf,
    listener: Arc<JobListener>,
    recent: Mutex<BTreeMap<OperationId, Arc<LiveStatement>>>,
    queue: Mutex<Queue>,
    news: Condvar,
    thread: Mutex<Option<JoinHandle<()>>>,
    ended: Family<[(&'static str, &'static str); 1], Counter>,
    seconds: Histogram,
    lost: Counter,
}

/// The statements that have ended and are not in the archive yet, with their sizes.
#[derive(Default)]
struct Queue {
    statements: VecDeque<(Arc<LiveStatement>, usize)>,
    bytes: usize,
    /// Why the last write failed.
    problem: Option<String>,
    is_stopping: bool,
}

impl Recorder {
    /// It runs until [`Self::stop`].
    pub fn start(archive: Archive, listener: Arc<JobListener>, gateway: String, url: String) -> Result<Arc<Self>> {
        let recorder = Arc::new(Self {
            gateway,
            url,
            folder: archive.folder().to_owned(),
            listener,
            recent: Mutex::default(),
            queue: Mutex::default(),
            news: Condvar::new(),
            thread: Mutex::default(),
            ended: Family::default(),
            seconds: Histogram::new(exponential_buckets(0.001, 4.0, 12)),
            lost: Counter::default(),
        });
        let (shared, thread) = (Arc::clone(&recorder), std::thread::Builder::new().name("tailgate-archive".into()));
        let thread = thread.spawn(move || shared.run(archive)).map_err(|cause| Error::io("start a thread", cause))?;
        *recorder.thread.lock() = Some(thread);
        Ok(recorder)
    }

    pub fn gateway(&self) -> &str {
        &self.gateway
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn begin(&self, beginning: &Beginning<'_>) -> Arc<LiveStatement> {
        let statement = Arc::new(LiveStatement::new(beginning, &self.gateway, &self.listener));
        let id = statement.id();
        statement.log().gather();
        statement.span().in_scope(|| {
            info!("Statement {id} from {}:\n{}", beginning.user, statement.sql().trim());
            // Superset makes a link of what follows these words.
            info!("Tracking URL = {}/statements/{id}", self.url);
        });
        self.recent.lock().insert(id, Arc::clone(&statement));
        statement
    }

    /// Each statement ends once. `rows` are those that it gave or wrote.
    pub fn end(&self, statement: &Arc<LiveStatement>, rows: Option<u64>, error: Option<&Error>) {
        let (state, millis) = statement.end(rows, error);
        self.ended.get_or_create(&[("state", state.name())]).inc();
        self.seconds.observe(millis / 1e3);

        let (size, mut queue) = (statement.size(), self.queue.lock());
        if queue.bytes > if queue.problem.is_some() { MOST_BYTES_IN_TROUBLE } else { MOST_BYTES_WAITING } {
            drop(queue);
            self.lost.inc();
            return drop(self.recent.lock().remove(&statement.id()));
        }
        queue.statements.push_back((Arc::clone(statement), size));
        queue.bytes += size;
        if queue.statements.len() == 1 {
            self.news.notify_one();
        }
    }

    pub(super) fn find(&self, id: OperationId) -> Option<Arc<LiveStatement>> {
        self.recent.lock().get(&id).cloned()
    }

    /// Newest first.
    pub fn recent(&self) -> Vec<Arc<LiveStatement>> {
        self.recent.lock().values().rev().cloned().collect()
    }

    /// Why the archive cannot be written, if it cannot.
    pub fn problem(&self) -> Option<String> {
        self.queue.lock().problem.clone()
    }

    pub fn register(&self, metrics: &mut Registry) {
        for state in StatementState::ALL.into_iter().filter(|state| state.has_ended()) {
            // A series that appears with its first increase has no rate for it.
            self.ended.get_or_create(&[("state", state.name())]).inc_by(0);
        }
        metrics.register("statements", "Statements that have ended", self.ended.clone());
        metrics.register("statement_duration_seconds", "From a statement's arrival to its end", self.seconds.clone());
        metrics.register("archive_lost_statements", "Records that could not be archived", self.lost.clone());
    }

    /// Returns once every statement that has ended is in the archive, or left for the next start to put there.
    pub fn stop(&self) {
        self.queue.lock().is_stopping = true;
        self.news.notify_one();
        if let Some(thread) = self.thread.lock().take() {
            thread.join().expect("the archive's thread does not panic");
        }
        let unwritten = std::mem::take(&mut self.queue.lock().statements);
        if !unwritten.is_empty() {
            warn!(
                "the logs of {} stay, for the next start to archive",
                phrases::count(unwritten.len() as u64, "statement")
            );
            // Dropping a statement removes its log.
            std::mem::forget(unwritten);
        }
    }

    fn run(&self, mut archive: Archive) {
        loop {
            let mut queue = self.queue.lock();
            if queue.statements.is_empty() && !queue.is_stopping {
                self.news.wait_for(&mut queue, archive.tidying_period());
            }
            if !queue.is_stopping {
                let pause = if queue.problem.is_some() { RETRY } else { GATHERING };
                self.news.wait_for(&mut queue, pause);
            }
            let is_last = queue.is_stopping;
            drop(queue);
            archive.tidy_if_due();
            while self.write_some(&mut archive) {}
            if is_last {
                return archive.close();
            }
        }
    }

    /// Returns whether there is more to write at once.
    fn write_some(&self, archive: &mut Archive) -> bool {
        let (batch, is_all) = self.queue.lock().first_batch();
        if batch.is_empty() {
            return false;
        }
        let problem = archive.append(batch.iter().map(|statement| statement.record())).err().map(|it| it.to_string());
        let mut queue = self.queue.lock();
        match (&queue.problem, &problem) {
            (None, Some(problem)) => error!("{problem}; ended statements wait in memory meanwhile"),
            (Some(_), None) => info!("the archive can be written again"),
            _ => {}
        }
        queue.problem = problem;
        if queue.problem.is_some() {
            return false;
        }
        queue.bytes -= queue.statements.drain(..batch.len()).map(|(_, size)| size).sum::<usize>();
        drop(queue);
        // `batch` outlives the lock, because the last holder of a statement removes its log file.
        let mut recent = self.recent.lock();
        batch.iter().for_each(|statement| drop(recent.remove(&statement.id())));
        drop(recent);
        !is_all
    }
}

impl Queue {
    /// And whether that is all of them.
    fn first_batch(&self) -> (Vec<Arc<LiveStatement>>, bool) {
        let mut bytes = 0;
        let batch = self.statements.iter().map_while(|(statement, size)| {
            let fits = bytes < MOST_BYTES_AT_ONCE;
            bytes += size;
            fits.then(|| Arc::clone(statement))
        });
        let batch = Vec::from_iter(batch);
        let is_all = batch.len() == self.statements.len();
        (batch, is_all)
    }
}

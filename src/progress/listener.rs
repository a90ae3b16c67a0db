//! Hands each job's events to its statement, by id.

use std::sync::Arc;

use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::watch;
use tracing::Span;

use super::events::{JobEvent, JobEvents, JobId};
use super::job::Job;
use super::{JobReport, Snapshot};
use crate::ids::OperationId;

#[derive(Default)]
pub struct JobListener {
    statements: DashMap<OperationId, Arc<Statement>>,
}

struct Statement {
    /// The lines about its jobs are logged inside this, whichever thread posts the event.
    span: Span,
    jobs: Mutex<Jobs>,
    percent: watch::Sender<u8>,
}

#[derive(Default)]
struct Jobs {
    all: Vec<Job>,
    /// The highest of any job.
    fraction: f64,
}

impl JobListener {
    /// Follows the jobs of a statement until [`StatementProgress::stop`].
    pub fn follow(self: &Arc<Self>, id: OperationId, span: Span) -> StatementProgress {
        let statement = Arc::new(Statement { span, jobs: Mutex::default(), percent: watch::Sender::new(0) });
        self.statements.insert(id, Arc::clone(&statement));
        StatementProgress { id, listener: Arc::clone(self), statement }
    }
}

impl JobEvents for JobListener {
    fn post(&self, id: JobId, event: JobEvent) {
        // The tasks of a statement that has ended may take a moment to notice.
        let Some(statement) = self.statements.get(&id.statement).map(|entry| Arc::clone(&entry)) else { return };
        let _in_span = statement.span.enter();
        let mut jobs = statement.jobs.lock();
        match (event, jobs.all.last_mut()) {
            (JobEvent::Started(plan), _) => {
                let job = Job::start(id.number, plan, jobs.fraction);
                jobs.all.push(job);
            }
            (event, Some(job)) if job.number() == id.number => job.apply(&event),
            _ => return,
        }
        jobs.fraction = jobs.all.iter().map(|job| job.snapshot().fraction).fold(jobs.fraction, f64::max);
        // The last point comes with the statement's end, and is no reason to wake its client just before that.
        let percent = (jobs.fraction * 100.0) as u8;
        statement.percent.send_if_modified(|shown| std::mem::replace(shown, percent) != percent && percent < 100);
    }
}

pub struct StatementProgress {
    id: OperationId,
    listener: Arc<JobListener>,
    statement: Arc<Statement>,
}

impl StatementProgress {
    pub fn snapshot(&self) -> Snapshot {
        let jobs = self.statement.jobs.lock();
        let latest = jobs.all.last().map(|job| job.snapshot().clone()).unwrap_or_default();
        Snapshot { fraction: jobs.fraction, ..latest }
    }

    pub fn jobs(&self) -> Vec<JobReport> {
        self.statement.jobs.lock().all.iter().map(Job::report).collect()
    }

    /// Returns when the percentage next gains a point.
    pub async fn next_point(&self) {
        self.statement.percent.subscribe().changed().await.expect("the statement holds the sender");
    }

    /// Logs the end of a job that is still running, and ignores all later events.
    pub fn stop(&self) {
        self.listener.statements.remove(&self.id);
        if let Some(job) = self.statement.jobs.lock().all.last_mut() {
            self.statement.span.in_scope(|| job.stop());
        }
    }
}

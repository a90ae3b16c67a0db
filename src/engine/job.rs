//! One executed plan: its stream of batches, and its events.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use datafusion::arrow::array::RecordBatch;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::ExecutionPlanProperties;
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use futures::TryStreamExt;
use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::meter::Meter;
use super::planning::{MergeJoins, conditions};
use super::pool::JobPool;
use super::retry::Remedy;
use super::sampler::Sampler;
use super::scan::{Scan, TableNames};
use super::shape::{Node, attach_probes};
use super::{Origin, Plan, Retry, guess, scan};
use crate::error::{Error, ErrorKind, Result};
use crate::progress::events::{JobEvent, JobEvents, JobId, OperatorKind, Sample};

/// A job that ends sooner is never sampled, and pays nothing for estimates.
const FIRST_SAMPLE: Duration = Duration::from_millis(30);
const SAMPLE_PERIOD: Duration = Duration::from_millis(50);
const LONGEST_SAMPLE_PERIOD: Duration = Duration::from_millis(500);
/// A scan of thousands of files has many metrics to read. Sampling then slows down, to take this share of one core.
const SAMPLING_SHARE: f64 = 0.01;

pub(super) struct Launch {
    pub id: JobId,
    pub events: Arc<dyn JobEvents>,
    pub tables: TableNames,
    pub cores: usize,
    pub batch_rows: usize,
    /// The bytes of the largest batch that has gone into a sort or an aggregate.
    pub largest_batch: Arc<AtomicUsize>,
    pub pool: Arc<JobPool>,
    pub stop: CancellationToken,
}

pub struct Job {
    stream: SendableRecordBatchStream,
    watched: Arc<Watched>,
    _stop: DropGuard,
    largest_batch: Arc<AtomicUsize>,
    origin: Box<Origin>,
}

impl Job {
    pub(super) fn start(
        launch: Launch,
        Plan { origin, physical: mut plan }: Plan,
        context: Arc<TaskContext>,
        sampler: &Sampler,
    ) -> Result<Self> {
        if plan.output_partitioning().partition_count() != 1 {
            plan = Arc::new(CoalescePartitionsExec::new(plan));
        }
        let probed = attach_probes(&plan, &launch)?;
        let Launch { id, events, pool, stop, largest_batch, .. } = launch;
        events.post(id, JobEvent::Started(probed.plan));
        let sampling = Mutex::new(Sampling { due: FIRST_SAMPLE, scans: Vec::new() });
        let watched = Arc::new(Watched { id, events, pool, nodes: probed.nodes, started: Instant::now(), sampling });
        sampler.watch(&watched);
        let stream = probed.root.execute(0, context).inspect_err(|_| watched.end(false))?;
        Ok(Self { stream, watched, _stop: stop.drop_guard(), largest_batch, origin })
    }

    /// The next batch. `None` and an error both end the job, and its last event is posted before they return.
    pub async fn next(&mut self) -> Result<Option<RecordBatch>> {
        let next = self.stream.try_next().await;
        if !matches!(next, Ok(Some(_))) {
            self.watched.end(next.is_ok());
        }
        Ok(next?)
    }

    /// Stops a job that failed with `error`. `None` unless another may do better.
    pub fn into_retry(self, error: &Error) -> Option<Retry> {
        let Watched { pool, nodes, .. } = &*self.watched;
        if error.kind() != ErrorKind::OutOfMemory {
            return None;
        }
        let joins = nodes.last().filter(|_| pool.blames_joins()).and_then(|root| MergeJoins::next_for(&root.planned));
        let (rows, largest) = (self.origin.state.config().batch_size(), self.largest_batch.load(Relaxed));
        let remedy = joins.map(Remedy::Joins).or(Remedy::for_batches(rows, largest, pool.budget()))?;
        Some(Retry { tasks_gone: pool.dropped(), failed: self.origin, remedy })
    }
}

/// The part of a job that the sampler shares.
pub(super) struct Watched {
    id: JobId,
    events: Arc<dyn JobEvents>,
    pool: Arc<JobPool>,
    nodes: Vec<Node>,
    started: Instant,
    sampling: Mutex<Sampling>,
}

struct Sampling {
    /// The job's age at its next sample.
    due: Duration,
    /// One for each node, from the first sample on.
    scans: Vec<Option<Scan>>,
}

impl Watched {
    pub fn sample_if_due(&self) {
        let mut sampling = self.sampling.lock();
        if self.started.elapsed() < sampling.due {
            return;
        }
        if sampling.scans.is_empty() {
            sampling.scans = self.nodes.iter().map(|node| Scan::of(&node.running)).collect();
            self.events.post(self.id, JobEvent::Guessed(guess::guess(&self.nodes)));
        }
        let sample = self.sample(&mut sampling.scans);
        let (taken_at, cost) = (sample.elapsed, self.started.elapsed() - sample.elapsed);
        sampling.due = taken_at + cost.div_f64(SAMPLING_SHARE).clamp(SAMPLE_PERIOD, LONGEST_SAMPLE_PERIOD);
        self.events.post(self.id, JobEvent::Sampled(sample));
    }

    fn end(&self, succeeded: bool) {
        self.events.post(self.id, JobEvent::Ended { succeeded, last: self.sample(&mut []) });
    }

    fn sample(&self, scans: &mut [Option<Scan>]) -> Sample {
        let elapsed = self.started.elapsed();
        let may_have_spilled = self.pool.has_refused();
        let operators = self.nodes.iter().enumerate().map(|(index, node)| {
            let mut figures = Meter::total(&node.meters);
            if matches!(node.kind, OperatorKind::Scan(_)) {
                let metrics = node.running.metrics().unwrap_or_default();
                figures.read_bytes = scan::bytes_read(&metrics);
                if !conditions(&node.running).is_empty() {
                    figures.rows = scan::rows_examined(&metrics);
                }
                if let Some(Some(scan)) = scans.get_mut(index) {
                    figures.expected_rows = scan.expected_rows(&metrics, &figures);
                }
            } else if node.kind == OperatorKind::Filter && node.running.children().is_empty() {
                figures.busy_micros = 0;
            } else if may_have_spilled {
                figures.spilled_bytes = node.running.metrics().and_then(|it| it.spilled_bytes()).unwrap_or(0) as u64;
            }
            figures
        });
        Sample { elapsed, operators: operators.collect(), peak_memory: self.pool.peak() as u64 }
    }
}

//! The node that is put over every operator of a physical plan, to meter it and report its tasks.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::{RecordBatchStream, SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{DisplayAs, DisplayFormatType, ExecutionPlan, PhysicalExpr, PlanProperties};
use futures::{Stream, StreamExt, TryStreamExt, stream};

use super::inlet::Inlet;
use super::meter::Meter;
use crate::memory;
use crate::progress::events::{JobEvent, JobEvents, JobId, TaskEnd};
use crate::values::{compact, copied, slices};

/// How long a stream may keep its thread. Between slices, a cancel takes effect and other statements run.
const SLICE_NANOS: i64 = 10_000_000;

/// Where the last operator of a stage reports its tasks.
#[derive(Clone)]
pub(super) struct StageReporter {
    pub events: Arc<dyn JobEvents>,
    pub job: JobId,
    pub stage: usize,
}

#[derive(Clone)]
pub(super) struct Probe {
    pub inner: Arc<dyn ExecutionPlan>,
    /// One for each partition.
    pub meters: Arc<[Arc<Meter>]>,
    pub reporter: Option<StageReporter>,
    /// Whether its batches' strings are copied out of the buffers that they point into.
    pub compacts: bool,
    /// The usual rows of a batch, if it may give a far larger one: a join gives all that is left of its first side at once.
    pub splits: Option<usize>,
    /// Whether it starts only when it is first read. An operator that spawns its inputs' tasks would otherwise start
    /// their scans before the joins above have keys to sieve them with.
    pub waits: bool,
    /// That of the operator which reads its batches.
    pub inlet: Option<Inlet>,
}

impl fmt::Debug for Probe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

impl DisplayAs for Probe {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl ExecutionPlan for Probe {
    fn name(&self) -> &str {
        "Probe"
    }

    fn downcast_delegate(&self) -> Option<&dyn ExecutionPlan> {
        Some(self.inner.as_ref())
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.inner.properties()
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.inner]
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(Arc::new(Self { inner: children.swap_remove(0), ..Self::clone(&self) }))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let meter = Arc::clone(&self.meters[partition]);
        let _entered = meter.enter();
        let mut inner: SendableRecordBatchStream = if self.waits {
            let plan = Arc::clone(&self.inner);
            let started = stream::once(async move { plan.execute(partition, context) });
            Box::pin(RecordBatchStreamAdapter::new(self.schema(), started.try_flatten()))
        } else {
            self.inner.execute(partition, context)?
        };
        if self.compacts {
            inner = Box::pin(RecordBatchStreamAdapter::new(inner.schema(), inner.map(|batch| Ok(compact(batch?)?))));
        }
        if let Some(rows) = self.splits {
            let pieces = inner.map_ok(move |batch| stream::iter(in_pieces(batch, rows))).try_flatten();
            inner = Box::pin(RecordBatchStreamAdapter::new(self.schema(), pieces));
        }
        Ok(Box::pin(ProbeStream {
            inner,
            inlet: self.inlet.clone(),
            meter,
            reporter: self.reporter.clone(),
            life: Life::New,
            rows_handed_on: 0,
            slice_start: None,
        }))
    }
}

/// Copies, since each slice would be charged for the whole.
fn in_pieces(batch: RecordBatch, rows: usize) -> impl Iterator<Item = Result<RecordBatch>> {
    let is_large = batch.num_rows() > 2 * rows;
    let pieces = slices(batch, if is_large { rows } else { 2 * rows });
    pieces.map(move |piece| Ok(if is_large { copied(&piece)? } else { piece }))
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    New,
    Running,
    Ended,
}

struct ProbeStream {
    inner: SendableRecordBatchStream,
    inlet: Option<Inlet>,
    meter: Arc<Meter>,
    reporter: Option<StageReporter>,
    life: Life,
    /// The rows of the last batch. They count once its reader is back for more, and so has worked through them.
    rows_handed_on: usize,
    /// Since when the stream has been ready at every poll.
    slice_start: Option<i64>,
}

impl ProbeStream {
    fn report(&self, event: impl FnOnce(usize) -> JobEvent) {
        if let Some(reporter) = &self.reporter {
            reporter.events.post(reporter.job, event(reporter.stage));
        }
    }

    fn pass(&self, batch: RecordBatch) -> Result<RecordBatch> {
        memory::check()?;
        Ok(match &self.inlet {
            Some(inlet) => inlet.admit(batch)?,
            None => batch,
        })
    }

    fn end(&mut self, end: TaskEnd) {
        self.meter.add_rows(std::mem::take(&mut self.rows_handed_on));
        self.meter.end();
        if std::mem::replace(&mut self.life, Life::Ended) == Life::Running {
            self.report(|stage| JobEvent::TaskEnded { stage, end });
        }
    }
}

impl Stream for ProbeStream {
    type Item = Result<RecordBatch>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.life == Life::New {
            self.life = Life::Running;
            self.report(|stage| JobEvent::TaskStarted { stage });
        }
        if let rows @ 1.. = std::mem::take(&mut self.rows_handed_on) {
            self.meter.add_rows(rows);
        }
        let entered = self.meter.enter();
        let poll = if entered.at - *self.slice_start.get_or_insert(entered.at) > SLICE_NANOS {
            context.waker().wake_by_ref();
            Poll::Pending
        } else {
            self.inner.poll_next_unpin(context).map(|next| next.map(|batch| self.pass(batch?)))
        };
        drop(entered);
        match &poll {
            Poll::Pending => self.slice_start = None,
            Poll::Ready(Some(Ok(batch))) => self.rows_handed_on = batch.num_rows(),
            Poll::Ready(Some(Err(_))) => self.end(TaskEnd::Failed),
            Poll::Ready(None) => {
                Meter::current().inspect(|reader| reader.end_input());
                self.end(TaskEnd::Done);
            }
        }
        poll
    }
}

impl RecordBatchStream for ProbeStream {
    fn schema(&self) -> SchemaRef {
        self.inner.schema()
    }
}

impl Drop for ProbeStream {
    fn drop(&mut self) {
        self.end(if std::thread::panicking() { TaskEnd::Failed } else { TaskEnd::CutShort });
    }
}

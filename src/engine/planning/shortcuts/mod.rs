//! Faster ways to do what an operator of DataFusion's does, for the inputs that are usual.
//!
//! A shortcut may give up at any point. The operator that it stands in for then takes the rest of the input, so a
//! shortcut needs no spilling of its own, and no answer depends on the statistics that chose it.

mod dense;
mod windows;

use std::fmt;
use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::{SendableRecordBatchStream, TaskContext, TryEmitter, async_try_stream};
use datafusion::physical_plan::metrics::MetricsSet;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::{PartitionStream, StreamingTableExec};
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, PhysicalExpr, PlanProperties, replace_children_if_necessary,
};
use futures::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;

use self::dense::Dense;
use self::windows::Windows;
use super::estimate::Estimate;
use super::{Plan, with_children};
use crate::values::slices;

pub(super) fn may_have_one(node: &Plan) -> bool {
    node.downcast_ref().is_some_and(dense::suits) || Windows::for_plan(node).is_some()
}

pub(super) fn take(plan: &Plan) -> Result<Plan> {
    Ok(visit(plan)?.0)
}

fn visit(node: &Plan) -> Result<(Plan, Estimate)> {
    let (children, inputs): (Vec<_>, Vec<_>) = node.children().into_iter().map(visit).collect::<Result<_>>()?;
    let planned = replace_children_if_necessary(Arc::clone(node), children)?;
    let estimate = Estimate::of(&planned, &inputs)?;
    let dense = inputs.first().and_then(|input| Dense::for_plan(&planned, input.rows, &estimate));
    let plan = match dense.map(Shortcut::Dense).or_else(|| Windows::for_plan(&planned).map(Shortcut::Windows)) {
        Some(shortcut) => Arc::new(StandIn { planned, shortcut, successors: Arc::default() }),
        None => planned,
    };
    Ok((plan, estimate))
}

#[derive(Clone, Debug)]
enum Shortcut {
    Dense(Dense),
    Windows(Windows),
}

/// One task of an operator, as a shortcut sees it.
struct Task {
    input: SendableRecordBatchStream,
    output: TryEmitter<RecordBatch, DataFusionError>,
    schema: SchemaRef,
    context: Arc<TaskContext>,
}

/// `None` if the shortcut has read all of its input. Otherwise what is to come before the rest of it.
type Leftovers = Option<Vec<RecordBatch>>;

impl Task {
    fn pieces(&self, whole: RecordBatch) -> impl Iterator<Item = RecordBatch> + use<> {
        slices(whole, self.context.session_config().batch_size())
    }

    async fn give(&mut self, whole: RecordBatch) {
        for piece in self.pieces(whole) {
            self.output.emit(piece).await;
        }
    }
}

#[derive(Clone, Debug)]
struct StandIn {
    planned: Plan,
    shortcut: Shortcut,
    /// The operators that have taken over, whose metrics say what was spilled.
    successors: Arc<Mutex<Vec<Plan>>>,
}

impl StandIn {
    async fn run(self, mut task: Task) -> Result<()> {
        let leftovers = match &self.shortcut {
            Shortcut::Dense(dense) => dense.run(&mut task).await?,
            Shortcut::Windows(windows) => windows.run(&mut task).await?,
        };
        let (Some(leftovers), schema) = (leftovers, task.input.schema()) else { return Ok(()) };
        let rest =
            RecordBatchStreamAdapter::new(Arc::clone(&schema), stream::iter(leftovers).map(Ok).chain(task.input));
        let source = Arc::new(Once { schema: Arc::clone(&schema), stream: Mutex::new(Some(Box::pin(rest))) });
        let order = self.planned.children()[0].properties().output_ordering().cloned();
        let rest = Arc::new(StreamingTableExec::try_new(schema, vec![source], None, order, false, None)?);
        let successor = with_children(&self.planned, vec![rest])?;
        let mut batches = successor.execute(0, task.context)?;
        self.successors.lock().push(successor);
        while let Some(batch) = batches.try_next().await? {
            task.output.emit(batch).await;
        }
        Ok(())
    }
}

/// A stream as the source of a plan that runs once.
struct Once {
    schema: SchemaRef,
    stream: Mutex<Option<SendableRecordBatchStream>>,
}

impl fmt::Debug for Once {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Once")
    }
}

impl PartitionStream for Once {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, _: Arc<TaskContext>) -> SendableRecordBatchStream {
        self.stream.lock().take().expect("it runs once")
    }
}

impl DisplayAs for StandIn {
    fn fmt_as(&self, style: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.planned.fmt_as(style, f)?;
        match &self.shortcut {
            Shortcut::Dense(dense) => write!(f, ", slots={}", dense.range),
            Shortcut::Windows(_) => write!(f, ", by_partition=true"),
        }
    }
}

impl ExecutionPlan for StandIn {
    fn name(&self) -> &str {
        self.planned.name()
    }

    fn downcast_delegate(&self) -> Option<&dyn ExecutionPlan> {
        Some(self.planned.as_ref())
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.planned.properties()
    }

    fn children(&self) -> Vec<&Plan> {
        self.planned.children()
    }

    fn metrics(&self) -> Option<MetricsSet> {
        Some(self.successors.lock().iter().filter_map(|it| it.metrics()).flatten().collect())
    }

    fn apply_expressions(
        &self,
        visit: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        self.planned.apply_expressions(visit)
    }

    fn with_new_children(self: Arc<Self>, children: Vec<Plan>) -> Result<Plan> {
        Ok(Arc::new(Self { planned: with_children(&self.planned, children)?, ..Self::clone(&self) }))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let input = self.planned.children()[0].execute(partition, Arc::clone(&context))?;
        let (stand_in, schema) = (self.clone(), self.schema());
        let batches = async_try_stream(move |output| stand_in.run(Task { input, output, schema, context }));
        Ok(Box::pin(RecordBatchStreamAdapter::new(self.schema(), batches)))
    }
}

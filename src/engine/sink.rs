//! The operator that writes a plan's rows to a table's files, in as many tasks as the plan has.

use std::fmt;
use std::sync::Arc;

use datafusion::arrow::array::{RecordBatch, RecordBatchOptions};
use datafusion::arrow::datatypes::Schema;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::{EquivalenceProperties, PhysicalExpr};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, ExecutionPlanProperties, Partitioning, PlanProperties,
};
use futures::TryStreamExt;
use futures::stream::try_unfold;

use crate::catalog::{TaskWriter, Write};

/// Its batches have no columns, and as many rows as have just reached a file, so that progress follows the writing.
pub(super) struct Sink {
    input: Arc<dyn ExecutionPlan>,
    write: Arc<Write>,
    properties: Arc<PlanProperties>,
}

impl Sink {
    pub fn new(input: Arc<dyn ExecutionPlan>, write: Arc<Write>) -> Self {
        let tasks = Partitioning::UnknownPartitioning(input.output_partitioning().partition_count());
        let no_columns = EquivalenceProperties::new(Arc::new(Schema::empty()));
        let properties =
            Arc::new(PlanProperties::new(no_columns, tasks, input.pipeline_behavior(), input.boundedness()));
        Self { input, write, properties }
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sink: {}", self.write.table().name)
    }
}

impl DisplayAs for Sink {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl ExecutionPlan for Sink {
    fn name(&self) -> &'static str {
        "Sink"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        &self.properties
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.input]
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(Arc::new(Self::new(children.remove(0), self.write.clone())))
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        // The context is held to the end, because a retry takes its release to mean that no task writes any more.
        let input = self.input.execute(partition, Arc::clone(&context))?;
        let start = (Some(input), TaskWriter::new(self.write.clone()), self.schema(), context);
        let counts = try_unfold(start, |(mut input, mut writer, schema, context)| async move {
            let batch = match &mut input {
                Some(rows) => rows.try_next().await?,
                None => None,
            };
            input.take_if(|_| batch.is_none());
            let rows = match batch {
                Some(batch) => Some(writer.push(&batch)?),
                None => writer.finish_one()?,
            };
            let Some(rows) = rows else { return Ok(None) };
            let count = RecordBatch::try_new_with_options(
                schema.clone(),
                Vec::new(),
                &RecordBatchOptions::new().with_row_count(Some(rows)),
            )?;
            Ok(Some((count, (input, writer, schema, context))))
        });
        Ok(Box::pin(RecordBatchStreamAdapter::new(self.schema(), counts)))
    }
}

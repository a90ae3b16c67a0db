//! The table behind `range()`: its rows are made as they are read.

use std::fmt;
use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use datafusion::arrow::array::{ArrayRef, Int64Array, RecordBatch, RecordBatchOptions};
use datafusion::arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::stats::Precision;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{Result, Statistics};
use datafusion::datasource::source::{DataSource, DataSourceExec};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::logical_expr::{Expr, TableType};
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::{EquivalenceProperties, PhysicalExpr};
use datafusion::physical_plan::coop::cooperative;
use datafusion::physical_plan::execution_plan::SchedulingType;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{DisplayFormatType, ExecutionPlan, Partitioning};

use crate::error::bail;

/// A shorter range is not worth splitting, and in one partition it comes out in order.
const ROWS_PER_PARTITION: usize = 1 << 20;

static SCHEMA: LazyLock<SchemaRef> =
    LazyLock::new(|| Arc::new(Schema::new(vec![Field::new("id", DataType::Int64, false)])));

#[derive(Clone, Copy, Debug)]
pub struct Range {
    start: i64,
    step: i64,
    rows: usize,
}

impl Range {
    pub fn new(start: i64, end: i64, step: i64) -> crate::error::Result<Self> {
        if step == 0 {
            bail!(InvalidValue, "The step of range() cannot be 0.");
        }
        let distance = if (end > start) == (step > 0) { end.abs_diff(start) } else { 0 };
        Ok(Self { start, step, rows: distance.div_ceil(step.unsigned_abs()) as usize })
    }

    fn values(self, rows: std::ops::Range<usize>) -> ArrayRef {
        let value = |row: usize| self.start.wrapping_add(self.step.wrapping_mul(row as i64));
        Arc::new(Int64Array::from_iter_values(rows.map(value)))
    }
}

#[async_trait]
impl TableProvider for Range {
    fn schema(&self) -> SchemaRef {
        SCHEMA.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Temporary
    }

    fn statistics(&self) -> Option<Statistics> {
        let bytes = self.rows.saturating_mul(size_of::<i64>());
        Some(Statistics::new_unknown(&SCHEMA).with_total_byte_size(Precision::Exact(bytes)))
    }

    async fn scan(
        &self,
        session: &dyn Session,
        projection: Option<&Vec<usize>>,
        _filters: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let range = Self { rows: self.rows.min(limit.unwrap_or(usize::MAX)), ..*self };
        let partitions = (range.rows / ROWS_PER_PARTITION).clamp(1, session.config().target_partitions());
        let schema = datafusion::common::project_schema(&SCHEMA, projection)?;
        Ok(DataSourceExec::from_data_source(RangeSource { range, partitions, schema }))
    }
}

#[derive(Debug)]
struct RangeSource {
    range: Range,
    partitions: usize,
    /// Without columns when only the rows are counted.
    schema: SchemaRef,
}

impl RangeSource {
    fn rows_of(&self, partition: usize) -> std::ops::Range<usize> {
        let boundary =
            |partition: usize| (self.range.rows as u128 * partition as u128 / self.partitions as u128) as usize;
        boundary(partition)..boundary(partition + 1)
    }
}

impl DataSource for RangeSource {
    fn open(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let (range, schema, rows) = (self.range, self.schema.clone(), self.rows_of(partition));
        let batch_size = context.session_config().batch_size();
        let batches = rows.clone().step_by(batch_size).map(move |first| {
            let count = batch_size.min(rows.end - first);
            let columns = schema.fields().iter().map(|_| range.values(first..first + count)).collect();
            let options = RecordBatchOptions::new().with_row_count(Some(count));
            Ok(RecordBatch::try_new_with_options(schema.clone(), columns, &options)?)
        });
        Ok(Box::pin(cooperative(RecordBatchStreamAdapter::new(self.schema.clone(), futures::stream::iter(batches)))))
    }

    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter) -> fmt::Result {
        let Range { start, step, rows } = self.range;
        write!(f, "range: start={start}, step={step}, rows={rows}, partitions={}", self.partitions)
    }

    fn output_partitioning(&self) -> Partitioning {
        Partitioning::UnknownPartitioning(self.partitions)
    }

    fn eq_properties(&self) -> EquivalenceProperties {
        EquivalenceProperties::new(self.schema.clone())
    }

    fn scheduling_type(&self) -> SchedulingType {
        SchedulingType::Cooperative
    }

    fn partition_statistics(&self, partition: Option<usize>) -> Result<Arc<Statistics>> {
        let rows = partition.map_or(self.range.rows, |partition| self.rows_of(partition).len());
        let bytes = rows.saturating_mul(size_of::<i64>() * self.schema.fields().len());
        let statistics = Statistics::new_unknown(&self.schema).with_num_rows(Precision::Exact(rows));
        Ok(Arc::new(statistics.with_total_byte_size(Precision::Inexact(bytes))))
    }

    fn with_fetch(&self, _: Option<usize>) -> Option<Arc<dyn DataSource>> {
        None
    }

    fn fetch(&self) -> Option<usize> {
        None
    }

    fn try_swapping_with_projection(&self, _: &ProjectionExprs) -> Result<Option<Arc<dyn DataSource>>> {
        Ok(None)
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }
}

//! Lets a cancel reach a join that tries pair after pair without reading or giving a row.
//!
//! Such a join stays inside one poll, where neither a probe nor an abort can reach it. But it
//! evaluates its filter for every batch of pairs, so the filter is where we ask, and where we count
//! how far it has come.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{FieldRef, Schema};
use datafusion::common::JoinType;
use datafusion::error::Result;
use datafusion::physical_expr::expressions::lit;
use datafusion::physical_plan::joins::utils::JoinFilter;
use datafusion::physical_plan::joins::{HashJoinExec, NestedLoopJoinExec, NestedLoopJoinExecBuilder};
use datafusion::physical_plan::{ColumnarValue, ExecutionPlan, PhysicalExpr};
use tokio_util::sync::CancellationToken;

use super::meter::Meter;
use crate::error::bail;

pub(super) fn make_interruptible(
    node: Arc<dyn ExecutionPlan>,
    stop: &CancellationToken,
) -> Result<Arc<dyn ExecutionPlan>> {
    let wrap = |filter: &JoinFilter| {
        let expression = Interruptible { inner: Arc::clone(filter.expression()), stop: stop.clone() };
        Some(JoinFilter::new(Arc::new(expression), filter.column_indices().to_vec(), Arc::clone(filter.schema())))
    };
    if let Some(join) = node.downcast_ref::<NestedLoopJoinExec>()
        && let Some(filter) = join.filter()
    {
        return Ok(Arc::new(NestedLoopJoinExecBuilder::from(join).with_filter(wrap(filter)).build()?));
    }
    if let Some(join) = node.downcast_ref::<HashJoinExec>() {
        // A semi or anti join on a key with few values walks every pair too, so it gets a filter that keeps all.
        let gives_pairs =
            matches!(join.join_type(), JoinType::Inner | JoinType::Left | JoinType::Right | JoinType::Full);
        let keep_all =
            (!gives_pairs && !join.null_aware).then(|| JoinFilter::new(lit(true), Vec::new(), Schema::empty().into()));
        if let Some(filter) = join.filter().or(keep_all.as_ref()) {
            return join.builder().with_filter(wrap(filter)).build_exec();
        }
    }
    Ok(node)
}

#[derive(Debug)]
struct Interruptible {
    inner: Arc<dyn PhysicalExpr>,
    stop: CancellationToken,
}

impl PhysicalExpr for Interruptible {
    fn evaluate(&self, batch: &RecordBatch) -> Result<ColumnarValue> {
        if self.stop.is_cancelled() {
            bail!(Canceled, "The job was stopped.");
        }
        Meter::current().inspect(|meter| meter.add_pairs(batch.num_rows()));
        self.inner.evaluate(batch)
    }

    fn return_field(&self, schema: &Schema) -> Result<FieldRef> {
        self.inner.return_field(schema)
    }

    fn children(&self) -> Vec<&Arc<dyn PhysicalExpr>> {
        vec![&self.inner]
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn PhysicalExpr>>) -> Result<Arc<dyn PhysicalExpr>> {
        Ok(Arc::new(Self { inner: children.swap_remove(0), stop: self.stop.clone() }))
    }

    fn fmt_sql(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt_sql(f)
    }
}

impl fmt::Display for Interruptible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

impl PartialEq for Interruptible {
    fn eq(&self, other: &Self) -> bool {
        self.inner.eq(&other.inner)
    }
}

impl Eq for Interruptible {}

impl Hash for Interruptible {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

//! Lets a cancel reach a join that tries pair after pair without reading or giving a row.
//!
//! Such a join stays inside one poll, where neither a probe nor an abort can reach it. But it
//! evaluates its filter for every batch of pairs, so the filter is where we ask, and where we count
//! how far it has come. It is also the last place to ask for the memory of the rows that the pairs will make.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use datafusion::arrow::array::{AsArray, RecordBatch};
use datafusion::arrow::datatypes::{FieldRef, Schema};
use datafusion::common::{JoinType, ScalarValue};
use datafusion::error::Result;
use datafusion::physical_expr::expressions::lit;
use datafusion::physical_plan::joins::utils::JoinFilter;
use datafusion::physical_plan::joins::{
    HashJoinExec, NestedLoopJoinExec, NestedLoopJoinExecBuilder, SortMergeJoinExec,
};
use datafusion::physical_plan::{ColumnarValue, ExecutionPlan, PhysicalExpr};
use tokio_util::sync::CancellationToken;

use super::inlet::{Inlet, RowSize};
use super::meter::Meter;
use crate::error::bail;
use crate::memory;

pub(super) fn make_interruptible(
    node: Arc<dyn ExecutionPlan>,
    inlets: Vec<Inlet>,
    stop: &CancellationToken,
) -> Result<Arc<dyn ExecutionPlan>> {
    let sizes = inlets.into_iter().filter_map(|inlet| if let Inlet::Joins(size) = inlet { Some(size) } else { None });
    let sides = Vec::from_iter(sizes);
    let gives_pairs =
        |join_type| matches!(join_type, JoinType::Inner | JoinType::Left | JoinType::Right | JoinType::Full);
    let keep_all = || JoinFilter::new(lit(true), Vec::new(), Schema::empty().into());
    let wrap = |filter: &JoinFilter, join_type| {
        let copied = if gives_pairs(join_type) { sides.clone() } else { Vec::new() };
        let expression = Interruptible { inner: Arc::clone(filter.expression()), stop: stop.clone(), copied };
        Some(JoinFilter::new(Arc::new(expression), filter.column_indices().to_vec(), Arc::clone(filter.schema())))
    };
    if let Some(join) = node.downcast_ref::<NestedLoopJoinExec>()
        && let Some(filter) = join.filter()
    {
        return Ok(Arc::new(
            NestedLoopJoinExecBuilder::from(join).with_filter(wrap(filter, *join.join_type())).build()?,
        ));
    }
    if let Some(join) = node.downcast_ref::<HashJoinExec>() {
        // A semi or anti join on a key with few values walks every pair too, so it gets a filter that keeps all.
        let keep_all = (!gives_pairs(join.join_type) || !sides.is_empty()).then(keep_all);
        if let Some(filter) = join.filter().or(keep_all.as_ref()) {
            return join.builder().with_filter(wrap(filter, join.join_type)).build_exec();
        }
    }
    if let Some(join) = node.downcast_ref::<SortMergeJoinExec>()
        && let Some(filter) = &join.filter
    {
        let (left, right, on) = (join.left.clone(), join.right.clone(), join.on.clone());
        let (filter, order) = (wrap(filter, join.join_type), join.sort_options.clone());
        return Ok(Arc::new(SortMergeJoinExec::try_new(
            left,
            right,
            on,
            filter,
            join.join_type,
            order,
            join.null_equality,
        )?));
    }
    Ok(node)
}

#[derive(Debug)]
struct Interruptible {
    inner: Arc<dyn PhysicalExpr>,
    stop: CancellationToken,
    /// The sides whose rows are copied for each pair that is kept, if they may be large.
    copied: Vec<Arc<RowSize>>,
}

impl PhysicalExpr for Interruptible {
    fn evaluate(&self, batch: &RecordBatch) -> Result<ColumnarValue> {
        if self.stop.is_cancelled() {
            bail!(Canceled, "The job was stopped.");
        }
        Meter::current().inspect(|meter| meter.add_pairs(batch.num_rows()));
        let verdicts = self.inner.evaluate(batch)?;
        if !self.copied.is_empty() {
            let kept = match &verdicts {
                ColumnarValue::Array(each) => each.as_boolean_opt().map_or(0, |each| each.true_count()),
                ColumnarValue::Scalar(all) => usize::from(*all == ScalarValue::from(true)) * batch.num_rows(),
            };
            memory::expect(self.copied.iter().map(|side| side.of_copies(kept)).fold(0, usize::saturating_add))?;
        }
        memory::check()?;
        Ok(verdicts)
    }

    fn return_field(&self, schema: &Schema) -> Result<FieldRef> {
        self.inner.return_field(schema)
    }

    fn children(&self) -> Vec<&Arc<dyn PhysicalExpr>> {
        vec![&self.inner]
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn PhysicalExpr>>) -> Result<Arc<dyn PhysicalExpr>> {
        Ok(Arc::new(Self { inner: children.swap_remove(0), stop: self.stop.clone(), copied: self.copied.clone() }))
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

//! Where Tailgate's choice of a physical plan differs from DataFusion's.

use std::sync::Arc;

use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode, TreeNodeRecursion};
use datafusion::datasource::source_as_provider;
use datafusion::error::Result;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::limit::LocalLimitExec;
use datafusion::physical_plan::sorts::sort::SortExec;

/// Up to this much input, handing work between threads costs more than it gains.
const SMALL_INPUT_BYTES: usize = 1 << 20;
/// A heap of more rows than this is slower than sorting everything, and unlike a sort it cannot spill.
const MOST_TOP_ROWS: usize = 200_000;

/// Whether the query reads little, and pairs no row with every other.
pub(super) fn is_small(plan: &LogicalPlan) -> Result<bool> {
    let mut bytes = 0_usize;
    plan.apply_with_subqueries(|node| {
        let more = match node {
            LogicalPlan::TableScan(scan) => {
                let statistics = source_as_provider(&scan.source)?.statistics();
                statistics.and_then(|it| it.total_byte_size.get_value().copied()).unwrap_or(usize::MAX)
            }
            LogicalPlan::Join(join) if join.on.is_empty() => usize::MAX,
            _ => 0,
        };
        bytes = bytes.saturating_add(more);
        Ok(TreeNodeRecursion::Continue)
    })?;
    Ok(bytes <= SMALL_INPUT_BYTES)
}

pub(super) fn sort_under_large_limits(plan: Arc<dyn ExecutionPlan>) -> Result<Arc<dyn ExecutionPlan>> {
    let rewrite = |node: Arc<dyn ExecutionPlan>| match (node.downcast_ref::<SortExec>(), node.fetch()) {
        (Some(sort), Some(rows)) if rows > MOST_TOP_ROWS => {
            Ok(Transformed::yes(Arc::new(LocalLimitExec::new(Arc::new(sort.with_fetch(None)), rows)) as _))
        }
        _ => Ok(Transformed::no(node)),
    };
    plan.transform_up(rewrite).data()
}

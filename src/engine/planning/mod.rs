//! From a logical plan to the physical plan that runs: DataFusion's optimisers, with Tailgate's rules among them.
//!
//! `joins` orders the joins by `estimate`, and `shortcuts` stand in for some operators. Last of all, `sideways` lets each join sieve the scans below it.

mod barrier;
mod constants;
mod estimate;
mod inner_joins;
mod join_order;
mod joins;
mod keys;
mod merge_joins;
mod repairs;
mod rules;
mod scans;
mod shortcuts;
mod sideways;
mod sieve;

use std::sync::Arc;

use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::datasource::source_as_provider;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_expr::{PhysicalExpr, ScalarFunctionExpr};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::execution_plan::{ChildrenPropertiesMode, ReplaceChildrenOptions};
use datafusion::physical_plan::joins::{CrossJoinExec, HashJoinExec, NestedLoopJoinExec};
use datafusion::physical_planner::PhysicalPlanner;

pub(super) use self::estimate::row_bytes;
pub use self::merge_joins::MergeJoins;
pub(super) use self::rules::state_builder;
pub(super) use self::scans::{conditions, files, is_sieved_by, share_kept};
use crate::memory;

type Plan = Arc<dyn ExecutionPlan>;
type Expression = Arc<dyn PhysicalExpr>;

/// Up to this much input, handing work between threads costs more than it gains.
const SMALL_INPUT_BYTES: usize = 1 << 20;

/// Also sets the number of tasks in `state`.
pub(super) fn optimize(logical: LogicalPlan, state: &mut SessionState) -> Result<LogicalPlan> {
    let analyzed = state.analyzer().execute_and_check(logical, state.config_options(), |_, _| ())?;
    let logical = constants::guard_large(memory::folding(|| state.optimizer().optimize(analyzed, state, |_, _| ()))?)?;
    if is_small(&logical)? {
        state.config_mut().options_mut().execution.target_partitions = 1;
    }
    Ok(logical)
}

pub(super) async fn physical(logical: &LogicalPlan, state: &SessionState) -> Result<Plan> {
    let plan = barrier::planner().create_physical_plan(logical, state).await?;
    let mut plan = repairs::thin_tested_sides(repairs::sort_under_large_limits(plan)?)?;
    if has_node(&plan, shortcuts::may_have_one) {
        plan = shortcuts::take(&plan)?;
    }
    sideways::narrow(&plan, Vec::new())
}

/// Whether the query reads little, and pairs no row with every other.
fn is_small(plan: &LogicalPlan) -> Result<bool> {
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

fn has_node(plan: &Plan, is_sought: impl Fn(&Plan) -> bool) -> bool {
    plan.exists(|node| Ok(is_sought(node))).expect("the search has no errors")
}

fn is_join(node: &Plan) -> bool {
    node.is::<HashJoinExec>() || node.is::<NestedLoopJoinExec>() || node.is::<CrossJoinExec>()
}

/// The children have the order and the partitioning of the old ones.
fn with_children(node: &Plan, children: Vec<Plan>) -> Result<Plan> {
    if node.children().into_iter().zip(&children).all(|(old, new)| Arc::ptr_eq(old, new)) {
        return Ok(Arc::clone(node));
    }
    Arc::clone(node).replace_children(children, ReplaceChildrenOptions::new(ChildrenPropertiesMode::Keep))
}

/// Whether trying the expression on more rows, or sooner, could fail a statement that would have succeeded.
///
/// The resolver makes a function of every cast and operator that can fail.
fn may_fail(expression: &Expression) -> bool {
    expression.exists(|part| Ok(part.is::<ScalarFunctionExpr>())).expect("the search has no errors")
}

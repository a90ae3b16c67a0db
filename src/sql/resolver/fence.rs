//! Keeps conditions above the aggregates that they test.

use std::sync::Arc;

use datafusion::common::Result as DataFusionResult;
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::logical_expr::{Limit, LogicalPlan, lit};

use super::correlation::is_correlated;
use crate::error::Result;

/// The optimiser moves a condition that reads no column below an aggregate over all rows, which then gives its row
/// though the condition fails. No condition passes a limit, so each such aggregate that one could reach gets one.
pub fn fence_aggregates(plan: LogicalPlan) -> Result<LogicalPlan> {
    Ok(fenced(plan, false)?.data)
}

fn fenced(plan: LogicalPlan, is_under_condition: bool) -> DataFusionResult<Transformed<LogicalPlan>> {
    let has_condition = is_under_condition || matches!(plan, LogicalPlan::Filter(_) | LogicalPlan::Join(_));
    let needs_fence = is_under_condition
        && matches!(&plan, LogicalPlan::Aggregate(aggregate) if aggregate.group_expr.is_empty())
        && !is_correlated(&plan);
    plan.map_subqueries(|subquery| fenced(subquery, false))?
        .transform_sibling(|plan| plan.map_children(|input| fenced(input, has_condition)))?
        .transform_parent(|plan| {
            Ok(match needs_fence {
                true => {
                    let fence = Limit { skip: None, fetch: Some(lit(1_i64).into()), input: Arc::new(plan) };
                    Transformed::yes(LogicalPlan::Limit(fence))
                }
                false => Transformed::no(plan),
            })
        })
}

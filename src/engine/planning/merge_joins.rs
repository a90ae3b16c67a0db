//! Replaces hash joins, which must fit in memory, by merge joins over sorts, which spill.

use std::sync::Arc;

use datafusion::arrow::compute::SortOptions;
use datafusion::common::JoinSide;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode, TreeNodeRecursion};
use datafusion::config::ConfigOptions;
use datafusion::error::Result;
use datafusion::execution::{SessionState, SessionStateBuilder};
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::joins::utils::JoinFilter;
use datafusion::physical_plan::joins::{HashJoinExec, PartitionMode, SortMergeJoinExec};

use super::joins::Joins;

/// Which hash joins to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MergeJoins {
    /// Those that are not expected to be small. To join a short list, it is not worth sorting a large table.
    Large,
    All,
}

impl MergeJoins {
    /// The least that would change this plan.
    pub fn next_for(plan: &Arc<dyn ExecutionPlan>) -> Option<Self> {
        let mut needed = Vec::new();
        let visit = |node: &Arc<dyn ExecutionPlan>| {
            needed.extend(node.downcast_ref().and_then(Self::needed_for));
            Ok(TreeNodeRecursion::Continue)
        };
        plan.apply(visit).expect("the visit has no errors");
        needed.into_iter().min()
    }

    fn needed_for(join: &HashJoinExec) -> Option<Self> {
        match join.partition_mode() {
            // A merge join does not know what NULL means to NOT IN.
            _ if join.null_aware => None,
            PartitionMode::CollectLeft => Some(Self::All),
            PartitionMode::Partitioned | PartitionMode::Auto => Some(Self::Large),
        }
    }

    /// The rule runs once the joins' sizes are judged, and before sorts and exchanges are added.
    pub fn added_to(self, state: SessionState) -> SessionState {
        let mut rules = state.physical_optimizers().to_vec();
        let selection = rules.iter().position(|rule| rule.name() == Joins.name());
        rules.insert(selection.expect("a rule arranges the joins") + 1, Arc::new(self));
        SessionStateBuilder::new_from_existing(state).with_physical_optimizer_rules(rules).build()
    }
}

impl PhysicalOptimizerRule for MergeJoins {
    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, _: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        let rewrite = |node: Arc<dyn ExecutionPlan>| match node.downcast_ref::<HashJoinExec>() {
            Some(join) if Self::needed_for(join).is_some_and(|needed| needed <= *self) => {
                Ok(Transformed::yes(Arc::new(merge_join(join)?) as _))
            }
            _ => Ok(Transformed::no(node)),
        };
        plan.transform_up(rewrite).data()
    }

    fn name(&self) -> &str {
        "merge_joins"
    }

    fn schema_check(&self) -> bool {
        true
    }
}

fn merge_join(join: &HashJoinExec) -> Result<SortMergeJoinExec> {
    let (left, right, order) = (join.left().clone(), join.right().clone(), vec![SortOptions::default(); join.on.len()]);
    let filter = join.filter().map(left_side_first).transpose()?;
    SortMergeJoinExec::try_new(left, right, join.on.clone(), filter, join.join_type, order, join.null_equality)
}

/// A merge join takes a filter's columns to be in this order, and in a join whose sides were swapped they are not.
fn left_side_first(filter: &JoinFilter) -> Result<JoinFilter> {
    let columns = filter.column_indices();
    let mut order = Vec::from_iter(0..columns.len());
    order.sort_by_key(|&at| columns[at].side != JoinSide::Left);
    let moved = |node: Arc<dyn PhysicalExpr>| {
        let Some(column) = node.downcast_ref::<Column>() else { return Ok(Transformed::no(node)) };
        let at = order.iter().position(|&old| old == column.index()).expect("the order has every column");
        Ok(Transformed::yes(Arc::new(Column::new(column.name(), at)) as _))
    };
    let expression = Arc::clone(filter.expression()).transform_up(moved).data()?;
    let schema = Arc::new(filter.schema().project(&order)?);
    Ok(JoinFilter::new(expression, order.iter().map(|&at| columns[at].clone()).collect(), schema))
}

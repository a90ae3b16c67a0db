//! Orders a plan's joins, and chooses for each the side to hold in memory, and whether its tasks share that side.
//!
//! It takes the place of DataFusion's rule, which keeps the written order and has no estimate for a join's result.

use std::sync::Arc;

use datafusion::config::ConfigOptions;
use datafusion::error::Result;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::joins::{CrossJoinExec, HashJoinExec, NestedLoopJoinExec, PartitionMode};
use datafusion::physical_plan::replace_children_if_necessary;

use super::Plan;
use super::estimate::{Estimate, row_bytes};
use super::inner_joins::{Run, ends_run};
use super::{has_node, is_join};
use crate::memory;

/// Entering a row in a hash table costs as much as holding this many more bytes of it.
const ENTRY_BYTES: f64 = 96.0;
/// One task builds a table that all share. Up to this many rows, that never takes long enough to matter.
const QUICKLY_BUILT_ROWS: f64 = 250_000.0;
const MOST_SHARED_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub(super) struct Joins;

impl PhysicalOptimizerRule for Joins {
    fn optimize(&self, plan: Plan, options: &ConfigOptions) -> Result<Plan> {
        if !has_node(&plan, is_join) {
            return Ok(plan);
        }
        Ok(Arranger { tasks: options.execution.target_partitions }.arrange(&plan)?.plan)
    }

    fn name(&self) -> &str {
        "joins"
    }

    fn schema_check(&self) -> bool {
        true
    }
}

pub(super) struct Arranger {
    tasks: usize,
}

pub(super) struct Arranged {
    pub plan: Plan,
    pub estimate: Estimate,
}

impl Arranger {
    pub fn arrange(&self, node: &Plan) -> Result<Arranged> {
        memory::check()?;
        if ends_run(node) {
            return Run::reorder(node, self);
        }
        let inputs = node.children().into_iter().map(|child| self.arrange(child).map(|it| (it.plan, it.estimate)));
        let (children, inputs): (Vec<_>, Vec<_>) = inputs.collect::<Result<_>>()?;
        let node = replace_children_if_necessary(Arc::clone(node), children)?;
        let estimate = Estimate::of(&node, &inputs)?;
        let is_left_larger = || bytes(node.children()[0], &inputs[0]) > bytes(node.children()[1], &inputs[1]);
        let plan = if let Some(join) = node.downcast_ref::<HashJoinExec>() {
            self.choose_sides(join, [&inputs[0], &inputs[1]])?
        } else if let Some(join) = node.downcast_ref::<CrossJoinExec>().filter(|_| is_left_larger()) {
            join.swap_inputs()?
        } else if let Some(join) = node.downcast_ref::<NestedLoopJoinExec>().filter(|_| is_left_larger())
            && join.join_type().supports_swap()
        {
            join.swap_inputs()?
        } else {
            node
        };
        Ok(Arranged { plan, estimate })
    }

    pub fn choose_sides(&self, join: &HashJoinExec, inputs: [&Estimate; 2]) -> Result<Plan> {
        let sizes = [bytes(join.left(), inputs[0]), bytes(join.right(), inputs[1])];
        let held = usize::from(sizes[0] > sizes[1] && join.join_type().supports_swap() && !join.null_aware);
        // Otherwise both sides are dealt out by key, which copies every row of the larger.
        let is_worth_sharing = inputs[held].rows <= QUICKLY_BUILT_ROWS.max(inputs[1 - held].rows / self.tasks as f64)
            && sizes[held] <= memory::buffer_size(MOST_SHARED_BYTES) as f64;
        let is_shared = is_worth_sharing || self.tasks == 1 || join.null_aware;
        let mode = if is_shared { PartitionMode::CollectLeft } else { PartitionMode::Partitioned };
        if held == 1 { join.swap_inputs(mode) } else { join.builder().with_partition_mode(mode).build_exec() }
    }
}

fn bytes(side: &Plan, estimate: &Estimate) -> f64 {
    estimate.rows * (row_bytes(&side.schema()) + ENTRY_BYTES)
}

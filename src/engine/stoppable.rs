//! DataFusion's optimisers, made to stop between two steps once their statement has ended or outgrown its memory.
//!
//! Planning computes without yielding, so dropping its future stops nothing.

use std::sync::Arc;

use datafusion::common::tree_node::Transformed;
use datafusion::config::ConfigOptions;
use datafusion::error::Result;
use datafusion::execution::SessionStateBuilder;
use datafusion::logical_expr::LogicalPlan;
use datafusion::optimizer::{ApplyOrder, Optimizer, OptimizerConfig, OptimizerRule};
use datafusion::physical_optimizer::optimizer::PhysicalOptimizer;
use datafusion::physical_optimizer::{PhysicalOptimizerContext, PhysicalOptimizerRule};
use datafusion::physical_plan::ExecutionPlan;

use crate::memory;

/// A builder with the usual rules.
pub(super) fn state_builder() -> SessionStateBuilder {
    let logical = Optimizer::new().rules.into_iter().map(|rule| Arc::new(Stoppable(rule)) as _);
    let physical = PhysicalOptimizer::new().rules.into_iter().map(|rule| Arc::new(Stoppable(rule)) as _);
    SessionStateBuilder::new().with_optimizer_rules(logical.collect()).with_physical_optimizer_rules(physical.collect())
}

#[derive(Debug)]
struct Stoppable<Rule: ?Sized>(Arc<Rule>);

impl OptimizerRule for Stoppable<dyn OptimizerRule + Send + Sync> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn apply_order(&self) -> Option<ApplyOrder> {
        self.0.apply_order()
    }

    fn rewrite(&self, plan: LogicalPlan, config: &dyn OptimizerConfig) -> Result<Transformed<LogicalPlan>> {
        memory::check()?;
        self.0.rewrite(plan, config)
    }
}

impl PhysicalOptimizerRule for Stoppable<dyn PhysicalOptimizerRule + Send + Sync> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn schema_check(&self) -> bool {
        self.0.schema_check()
    }

    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, config: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        memory::check()?;
        self.0.optimize(plan, config)
    }

    fn optimize_with_context(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        context: &dyn PhysicalOptimizerContext,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        memory::check()?;
        self.0.optimize_with_context(plan, context)
    }
}

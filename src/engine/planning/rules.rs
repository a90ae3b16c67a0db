//! The optimisers' rules, made to stop between two steps once their statement has ended or outgrown its memory.
//!
//! Planning computes without yielding, so dropping its future stops nothing.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::common::tree_node::Transformed;
use datafusion::config::ConfigOptions;
use datafusion::error::Result;
use datafusion::execution::SessionStateBuilder;
use datafusion::logical_expr::LogicalPlan;
use datafusion::optimizer::{ApplyOrder, Optimizer, OptimizerConfig, OptimizerRule};
use datafusion::physical_optimizer::filter_pushdown::FilterPushdown;
use datafusion::physical_optimizer::join_selection::JoinSelection;
use datafusion::physical_optimizer::optimizer::PhysicalOptimizer;
use datafusion::physical_optimizer::{PhysicalOptimizerContext, PhysicalOptimizerRule};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::aggregates::AggregateExec;
use datafusion::physical_plan::sorts::sort::SortExec;

use super::has_node;
use super::joins::Joins;
use crate::memory;

pub(in crate::engine) fn state_builder() -> SessionStateBuilder {
    let logical = Optimizer::new().rules.into_iter().map(|rule| Arc::new(Stoppable(rule)) as _);
    let physical = PhysicalOptimizer::new().rules.into_iter().map(|rule| Arc::new(Stoppable(ours_for(rule))) as _);
    SessionStateBuilder::new().with_optimizer_rules(logical.collect()).with_physical_optimizer_rules(physical.collect())
}

type PhysicalRule = Arc<dyn PhysicalOptimizerRule + Send + Sync>;

fn ours_for(rule: PhysicalRule) -> PhysicalRule {
    match rule.name() {
        name if name == JoinSelection::new().name() => Arc::new(Joins),
        name if name == FilterPushdown::new_post_optimization().name() => Arc::new(Steering(rule)),
        _ => rule,
    }
}

/// DataFusion's rule that lets a top-N, MIN or MAX narrow its scans as it runs.
#[derive(Debug)]
struct Steering(PhysicalRule);

impl PhysicalOptimizerRule for Steering {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn schema_check(&self) -> bool {
        self.0.schema_check()
    }

    fn optimize(&self, plan: Arc<dyn ExecutionPlan>, config: &ConfigOptions) -> Result<Arc<dyn ExecutionPlan>> {
        let grouping =
            |node: &Arc<dyn ExecutionPlan>| node.downcast_ref::<AggregateExec>().map(|it| !it.group_expr().is_empty());
        let steers = |node: &Arc<dyn ExecutionPlan>| {
            grouping(node) == Some(false) || (node.is::<SortExec>() && node.fetch().is_some())
        };
        // It follows columns by name, and would narrow the wrong one of two.
        let repeats_a_name = |node: &Arc<dyn ExecutionPlan>| {
            let (schema, mut names) = (node.schema(), HashSet::new());
            !schema.fields().iter().all(|field| names.insert(field.name()))
        };
        // Groups are complete only when their scans have ended.
        let is_useful = has_node(&plan, steers) && !has_node(&plan, |node| grouping(node) == Some(true));
        if is_useful && !has_node(&plan, repeats_a_name) { self.0.optimize(plan, config) } else { Ok(plan) }
    }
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

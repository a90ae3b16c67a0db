//! Reads a physical plan as operators and stages, and puts a probe over each operator.

use std::sync::Arc;

use datafusion::common::JoinType;
use datafusion::error::Result;
use datafusion::physical_plan::aggregates::{AggregateExec, AggregateMode};
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use datafusion::physical_plan::execution_plan::{ChildrenPropertiesMode, ReplaceChildrenOptions};
use datafusion::physical_plan::filter::FilterExec;
use datafusion::physical_plan::joins::{CrossJoinExec, HashJoinExec, NestedLoopJoinExec, SortMergeJoinExec};
use datafusion::physical_plan::limit::GlobalLimitExec;
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::recursive_query::RecursiveQueryExec;
use datafusion::physical_plan::repartition::RepartitionExec;
use datafusion::physical_plan::scalar_subquery::ScalarSubqueryExec;
use datafusion::physical_plan::sorts::sort::SortExec;
use datafusion::physical_plan::sorts::sort_preserving_merge::SortPreservingMergeExec;
use datafusion::physical_plan::unnest::UnnestExec;
use datafusion::physical_plan::windows::{BoundedWindowAggExec, WindowAggExec};
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties, Partitioning};

use super::inlet::Inlet;
use super::interrupt::make_interruptible;
use super::job::Launch;
use super::meter::Meter;
use super::planning::{conditions, is_sieved_by};
use super::probe::{Probe, StageReporter};
use super::scan;
use super::sink::Sink;
use crate::progress::events::{JobPlan, JoinKeeps, Operator, OperatorKind, Stage};

/// One operator, as the sampler reads it.
pub(super) struct Node {
    pub kind: OperatorKind,
    /// As it was planned, with no probes below it.
    pub planned: Arc<dyn ExecutionPlan>,
    /// The copy that runs, and so has the metrics.
    pub running: Arc<dyn ExecutionPlan>,
    pub meters: Arc<[Arc<Meter>]>,
}

pub(super) struct Probed {
    pub root: Arc<dyn ExecutionPlan>,
    pub plan: JobPlan,
    /// In the order of `plan.operators`.
    pub nodes: Vec<Node>,
}

pub(super) fn attach_probes(root: &Arc<dyn ExecutionPlan>, launch: &Launch) -> Result<Probed> {
    let plan = JobPlan { stages: Vec::new(), operators: Vec::new(), cores: launch.cores };
    let mut walk = Walk { launch, plan, nodes: Vec::new(), open: Vec::new() };
    let root = walk.visit(root, kind(root), true, Some(Inlet::Delivers))?;
    Ok(Probed { root, plan: walk.plan, nodes: walk.nodes })
}

struct Walk<'a> {
    launch: &'a Launch,
    plan: JobPlan,
    nodes: Vec<Node>,
    /// The operators whose stage has not reached its last operator yet.
    open: Vec<usize>,
}

impl Walk<'_> {
    fn visit(
        &mut self,
        node: &Arc<dyn ExecutionPlan>,
        kind: OperatorKind,
        ends_stage: bool,
        inlet: Option<Inlet>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let first_member = self.open.len();
        // A recursive query rebuilds its children for each round, which would count their tasks again and again.
        let children = if kind == OperatorKind::Unbounded { Vec::new() } else { node.children() };
        let (mut inputs, mut probes, inlets) = (Vec::new(), Vec::new(), Inlet::all_of(node, self.launch));
        for (position, child) in children.into_iter().enumerate() {
            let child_kind = self::kind(child);
            let is_edge = is_stage_edge(kind, position, child_kind);
            probes.push(self.visit(child, child_kind, is_edge, inlets.get(position).cloned())?);
            inputs.push(self.nodes.len() - 1);
        }
        let mut running = Arc::clone(node);
        if !probes.is_empty() {
            running = running.replace_children(probes, ReplaceChildrenOptions::new(ChildrenPropertiesMode::Keep))?;
            running = make_interruptible(running, inlets, &self.launch.stop)?;
        }

        let tasks = node.output_partitioning().partition_count();
        let meters: Arc<[Arc<Meter>]> = (0..tasks).map(|_| Arc::default()).collect();
        let skipped = node.downcast_ref::<GlobalLimitExec>().map_or(0, GlobalLimitExec::skip);
        let limit = node.fetch().filter(|_| skipped == 0);
        let conditions = conditions(node);
        let sieves = Vec::from_iter(
            (0..self.nodes.len())
                .filter(|&at| !conditions.is_empty() && is_sieved_by(&conditions, &self.nodes[at].planned)),
        );
        let mut add = |kind, inputs, limit| {
            let sieves = if kind == OperatorKind::Filter { sieves.clone() } else { Vec::new() };
            self.open.push(self.nodes.len());
            self.plan.operators.push(Operator { kind, stage: 0, inputs, tasks, limit, sieves });
            let (planned, running, meters) = (Arc::clone(node), Arc::clone(&running), Arc::clone(&meters));
            self.nodes.push(Node { kind, planned, running, meters });
            self.nodes.len() - 1
        };
        if conditions.is_empty() || kind == OperatorKind::Filter {
            add(kind, inputs, limit);
        } else {
            // It counts as two: a scan with the rows that it examines and all the time, and a filter with those it gives.
            let scan = add(kind, inputs, None);
            add(OperatorKind::Filter, vec![scan], limit);
        }
        let reporter = ends_stage.then(|| self.close_stage(first_member));
        // Each sorted batch points into all of the sort's input, and its reader would be charged that for each.
        let compacts = kind == OperatorKind::Sort;
        let is_outer = matches!(kind, OperatorKind::Join { keeps, .. } if keeps != JoinKeeps::Pairs);
        let splits = is_outer.then_some(self.launch.batch_rows);
        let waits = node.is::<CoalescePartitionsExec>() || kind == OperatorKind::Merge;
        Ok(Arc::new(Probe { inner: running, meters, reporter, compacts, splits, waits, inlet }))
    }

    fn close_stage(&mut self, first_member: usize) -> StageReporter {
        let stage = self.plan.stages.len();
        let members = self.open.split_off(first_member);
        for &member in &members {
            self.plan.operators[member].stage = stage;
        }
        let named = members.iter().map(|&member| &self.nodes[member]).min_by_key(|node| title(node.kind).0);
        let named = named.expect("a stage holds its last operator");
        let name = match named.kind {
            OperatorKind::Scan(_) => self.launch.tables.describe(&named.planned),
            other => title(other).1.to_owned(),
        };
        self.plan.stages.push(Stage { name, last_operator: self.nodes.len() - 1 });
        StageReporter { events: Arc::clone(&self.launch.events), job: self.launch.id, stage }
    }
}

/// A stage is named after its operator of lowest rank.
fn title(kind: OperatorKind) -> (u8, &'static str) {
    match kind {
        OperatorKind::Unbounded => (0, "recursion"),
        OperatorKind::Scan(_) => (1, "scan"),
        OperatorKind::Write => (2, "write"),
        OperatorKind::Window { .. } => (2, "window"),
        OperatorKind::Join { .. } => (3, "join"),
        OperatorKind::Aggregate { .. } => (4, "aggregate"),
        OperatorKind::Sort => (5, "sort"),
        OperatorKind::Filter => (6, "filter"),
        OperatorKind::Merge => (7, "merge"),
        OperatorKind::Project => (8, "project"),
        OperatorKind::Exchange { .. } | OperatorKind::Pass | OperatorKind::AfterSubqueries => (9, "collect"),
    }
}

fn is_stage_edge(parent: OperatorKind, position: usize, child: OperatorKind) -> bool {
    let is_exchange = |kind| matches!(kind, OperatorKind::Exchange { .. } | OperatorKind::Merge);
    // An aggregate does nearly all its work as its input arrives, so it belongs to that input's stage.
    let breaks = parent.needs_whole(position) && !matches!(parent, OperatorKind::Aggregate { .. });
    // Over an exchange, a breaker would leave a stage with nothing in it.
    is_exchange(parent) || (breaks && !is_exchange(child))
}

fn kind(node: &Arc<dyn ExecutionPlan>) -> OperatorKind {
    let join = |by_key, join_type: JoinType| OperatorKind::Join { by_key, keeps: keeps(join_type) };
    if let Some(exchange) = node.downcast_ref::<RepartitionExec>() {
        OperatorKind::Exchange { by_key: matches!(exchange.partitioning(), Partitioning::Hash(..)) }
    } else if let Some(aggregate) = node.downcast_ref::<AggregateExec>() {
        OperatorKind::Aggregate { partial: *aggregate.mode() == AggregateMode::Partial }
    } else if let Some(hash) = node.downcast_ref::<HashJoinExec>() {
        join(true, *hash.join_type())
    } else if let Some(merge) = node.downcast_ref::<SortMergeJoinExec>() {
        join(true, merge.join_type())
    } else if let Some(nested) = node.downcast_ref::<NestedLoopJoinExec>() {
        join(false, *nested.join_type())
    } else if node.is::<CrossJoinExec>() {
        join(false, JoinType::Inner)
    } else if node.is::<ProjectionExec>() || node.is::<UnnestExec>() {
        OperatorKind::Project
    } else if node.is::<Sink>() {
        OperatorKind::Write
    } else if node.is::<FilterExec>() {
        OperatorKind::Filter
    } else if node.is::<CoalescePartitionsExec>() {
        OperatorKind::Exchange { by_key: false }
    } else if node.is::<SortPreservingMergeExec>() {
        OperatorKind::Merge
    } else if node.is::<SortExec>() {
        OperatorKind::Sort
    } else if node.is::<BoundedWindowAggExec>() || node.is::<WindowAggExec>() {
        OperatorKind::Window { streams: node.is::<BoundedWindowAggExec>() }
    } else if node.is::<ScalarSubqueryExec>() {
        OperatorKind::AfterSubqueries
    } else if node.is::<RecursiveQueryExec>() {
        OperatorKind::Unbounded
    } else if node.children().is_empty() {
        OperatorKind::Scan(scan::source(node))
    } else {
        OperatorKind::Pass
    }
}

fn keeps(join_type: JoinType) -> JoinKeeps {
    match join_type {
        JoinType::Inner => JoinKeeps::Pairs,
        JoinType::Left | JoinType::LeftMark => JoinKeeps::PairsAndAllOf(0),
        JoinType::Right | JoinType::RightMark | JoinType::Full => JoinKeeps::PairsAndAllOf(1),
        JoinType::LeftSemi => JoinKeeps::MatchedOf(0),
        JoinType::RightSemi => JoinKeeps::MatchedOf(1),
        JoinType::LeftAnti => JoinKeeps::UnmatchedOf(0),
        JoinType::RightAnti => JoinKeeps::UnmatchedOf(1),
    }
}

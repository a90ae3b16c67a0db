//! What can be said of each operator from the plan and its statistics alone.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::common::{ColumnStatistics, Statistics};
use datafusion::physical_expr::ScalarFunctionExpr;
use datafusion::physical_expr::expressions::{Column, LikeExpr, Literal};
use datafusion::physical_plan::aggregates::AggregateExec;
use datafusion::physical_plan::statistics::{StatisticsArgs, StatisticsContext};
use datafusion::physical_plan::{ExecutionPlan, PhysicalExpr};

use super::planning::{conditions, row_bytes, share_kept};
use super::scan;
use super::shape::Node;
use crate::progress::events::{Guess, OperatorKind};

const UNKNOWN_KEY_VALUES: f64 = 10.0;

pub(super) fn guess(nodes: &[Node]) -> Vec<Guess> {
    let context = StatisticsContext::new();
    let statistics = |plan: &Arc<dyn ExecutionPlan>| context.compute(plan.as_ref(), &StatisticsArgs::new()).ok();
    let rows = |plan| statistics(plan)?.num_rows.get_value().map(|&rows| rows as f64);
    let guesses = nodes.iter().map(|Node { kind, planned, .. }| {
        let mut guess = Guess { row_bytes: row_bytes(&planned.schema()), steps: steps(planned), ..Guess::default() };
        match kind {
            OperatorKind::Scan(_) => {
                (guess.rows, guess.file_bytes) = (rows(planned), scan::file_bytes(planned));
                (guess.row_bytes, guess.stored_bytes) = scan::read_row_bytes(planned).unwrap_or((guess.row_bytes, 0.0));
            }
            OperatorKind::Filter => {
                let all = planned.children().first().and_then(|input| rows(input));
                guess.selectivity =
                    rows(planned).zip(all).map(|(kept, all)| kept / all.max(1.0)).or(share_kept(planned));
            }
            _ => {}
        }
        if let Some(aggregate) = planned.downcast_ref::<AggregateExec>() {
            guess.rows = statistics(aggregate.input()).and_then(|input| most_groups(aggregate, &input));
            guess.steps += (aggregate.aggr_expr().len() + aggregate.group_expr().expr().len()) as f64;
        }
        guess
    });
    guesses.collect()
}

fn steps(plan: &Arc<dyn ExecutionPlan>) -> f64 {
    let (mut steps, is_scan) = (1.0, plan.children().is_empty());
    let mut count = |expression: &Arc<dyn PhysicalExpr>| {
        steps += if expression.is::<Column>() || expression.is::<Literal>() {
            0.0
        } else if expression.is::<LikeExpr>() {
            20.0
        } else if expression.is::<ScalarFunctionExpr>() {
            3.0
        } else {
            0.5
        };
        Ok(TreeNodeRecursion::Continue)
    };
    if is_scan {
        conditions(plan)
            .into_iter()
            .try_for_each(|root| root.apply(&mut count).map(drop))
            .expect("counting does not fail");
    } else {
        plan.apply_expressions(&mut |root| root.apply(&mut count)).expect("counting does not fail");
    }
    steps
}

/// The product of the keys' numbers of values, unless none of those is known.
fn most_groups(aggregate: &AggregateExec, input: &Statistics) -> Option<f64> {
    let keys = aggregate.group_expr().expr().iter().map(|(key, _)| key.downcast_ref::<Column>());
    let values: Vec<_> = keys.map(|key| most_values(input.column_statistics.get(key?.index())?)).collect();
    let is_known = values.is_empty() || values.iter().any(Option::is_some);
    is_known.then(|| values.iter().map(|values| values.unwrap_or(UNKNOWN_KEY_VALUES)).product())
}

fn most_values(column: &ColumnStatistics) -> Option<f64> {
    let range = || {
        let (least, most) = (column.min_value.get_value()?, column.max_value.get_value()?);
        let is_discrete = least.data_type().is_integer() || least.data_type() == DataType::Date32;
        most.distance(least).filter(|_| is_discrete).map(|distance| distance.saturating_add(1))
    };
    column.distinct_count.get_value().copied().or_else(range).map(|values| values as f64)
}

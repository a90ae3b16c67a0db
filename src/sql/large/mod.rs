//! Keeps what DataFusion's optimiser sees of a generated statement small.
//!
//! Its time grows with the square or the cube of an expression's size, and it writes computed columns out in the
//! expressions that read them, which can double their size at each step. So `packing` makes a large expression one
//! call, and a [`Barrier`] goes over a column that would be large once written out.
//!
//! Invariant: no answer changes, and a plan of the size that people write by hand is left as it is.

mod barrier;
mod packing;

use std::cell::Cell;
use std::collections::HashMap;

use datafusion::arrow::compute::SortOptions;
use datafusion::common::Result as DataFusionResult;
use datafusion::common::tree_node::{Transformed, TreeNodeRecursion};
use datafusion::logical_expr::utils::merge_schema;
use datafusion::logical_expr::{Expr, ExprSchemable, LogicalPlan, Projection, Sort};

pub use self::barrier::Barrier;
use super::limits;
use super::typed::key::ordering;
use super::typed::{Typed, weigh};
use crate::error::Result;
use crate::memory;

/// The most terms that the optimiser may write in place of a column.
const MOST_INLINED_TERMS: usize = 200;
/// The time to order a run of joins grows with the cube of its length.
const MOST_JOINS_IN_A_RUN: usize = 48;
/// A top-N makes a filter that has a term for each pair of its keys.
const MOST_SORT_KEYS: usize = 32;

/// DataFusion cannot lift a subquery's conditions on the outer row through a barrier, so such a plan gets none.
pub fn tame(plan: LogicalPlan, is_correlated: fn(&LogicalPlan) -> bool) -> Result<LogicalPlan> {
    let (depth, mut sizes) = (Cell::new(0), InlinedSizes::default());
    let enter = |node| {
        depth.set(depth.get() + 1);
        limits::PLAN_DEPTH.check(depth.get())?;
        Ok(Transformed::no(node))
    };
    let leave = |node| {
        depth.set(depth.get() - 1);
        memory::check()?;
        let node = match node {
            LogicalPlan::Sort(sort) if sort.expr.len() > MOST_SORT_KEYS => with_one_key(sort)?,
            other => other,
        };
        let node = packed(node)?;
        Ok(Transformed::yes(match &node {
            LogicalPlan::Projection(projection) => {
                let large = sizes.add(projection)?;
                if large.is_empty() || is_correlated(&node) {
                    node
                } else {
                    large.iter().for_each(|name| _ = sizes.0.remove(name));
                    Barrier::over(node, large)
                }
            }
            _ if ends_long_run_of_joins(&node) && !is_correlated(&node) => Barrier::over(node, Vec::new()),
            _ => node,
        }))
    };
    Ok(plan.transform_down_up_with_subqueries(enter, leave)?.data)
}

/// How many terms each computed column has once the columns that it reads are written out in it.
#[derive(Default)]
struct InlinedSizes(HashMap<String, usize>);

impl InlinedSizes {
    /// Returns the names of those that are too large.
    fn add(&mut self, projection: &Projection) -> Result<Vec<String>> {
        let mut large = Vec::new();
        for expr in &projection.expr {
            let Expr::Alias(alias) = expr else { continue };
            let written_out = |node: &Expr| node.try_as_col().and_then(|column| self.0.get(&column.name).copied());
            let size = weigh(&alias.expr, |node| written_out(node).unwrap_or(1));
            limits::COPIES.check(size)?;
            // The branches of a union give their columns the same names.
            let largest = self.0.entry(alias.name.clone()).or_default();
            *largest = size.max(*largest);
            large.extend((size > MOST_INLINED_TERMS).then(|| alias.name.clone()));
        }
        Ok(large)
    }
}

fn packed(node: LogicalPlan) -> DataFusionResult<LogicalPlan> {
    use LogicalPlan::{Aggregate, Filter, Join, Projection, Sort, Window};
    let search = |expr: &Expr| match packing::may_be_large(expr) {
        true => Ok(TreeNodeRecursion::Stop),
        false => Ok(TreeNodeRecursion::Continue),
    };
    if !matches!(node, Projection(_) | Filter(_) | Join(_) | Aggregate(_) | Window(_) | Sort(_))
        || node.apply_expressions(search)? == TreeNodeRecursion::Continue
    {
        return Ok(node);
    }
    let schema = merge_schema(&node.inputs());
    Ok(node.map_expressions(|expr| packing::pack_large_parts(expr, &schema))?.data)
}

fn with_one_key(sort: Sort) -> DataFusionResult<LogicalPlan> {
    let keys = sort.expr.into_iter().map(|key| {
        let data_type = key.expr.get_type(sort.input.schema())?;
        Ok((Typed::new(key.expr, data_type), SortOptions { descending: !key.asc, nulls_first: key.nulls_first }))
    });
    let key = ordering(keys.collect::<DataFusionResult<Vec<_>>>()?).expr.sort(true, true);
    Ok(LogicalPlan::Sort(Sort { expr: vec![key], ..sort }))
}

/// Joins without conditions of their own are not parted, since their order must be free to follow the WHERE clause.
fn ends_long_run_of_joins(node: &LogicalPlan) -> bool {
    let mut run = std::iter::successors(Some(node), |node| match node {
        LogicalPlan::Join(join) if join.filter.is_some() => Some(&*join.left),
        _ => None,
    });
    run.nth(MOST_JOINS_IN_A_RUN).is_some()
}

//! GROUP BY, and the aggregation that it leads to.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::functions_aggregate::count::count;
use datafusion::logical_expr::{Aggregate, Expr, GroupingSet, LogicalPlan, LogicalPlanBuilder, lit};
use sqlparser::ast::{self, GroupByExpr, GroupByWithModifier};

use super::scope::{Column, Scope, find};
use super::select::by_position;
use super::subquery::{is_correlated, subquery_of};
use super::{Resolver, projection, reference, refuse};
use crate::error::{Result, bail};
use crate::sql::limits;
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::{Typed, contains};

/// Each set lists positions in [`Grouping::keys`].
type Sets = Vec<Vec<usize>>;

#[derive(Default)]
pub struct Grouping {
    keys: Vec<Typed>,
    /// `None` for a plain GROUP BY.
    sets: Option<Sets>,
}

impl Grouping {
    pub fn has_key(&self, expr: &Expr) -> bool {
        self.keys.iter().any(|key| key.expr == *expr)
    }

    fn add_key(&mut self, key: Typed) -> Result<usize> {
        require_ordered(&key.data_type, "grouped")?;
        let known = self.keys.iter().position(|known| known.expr == key.expr);
        self.keys.extend(known.is_none().then_some(key));
        Ok(known.unwrap_or(self.keys.len() - 1))
    }
}

fn rollup(items: &[Vec<usize>]) -> Result<Sets> {
    limits::GROUPING_SETS.check(items.len())?;
    Ok((0..=items.len()).rev().map(|length| items[..length].concat()).collect())
}

fn cube(items: &[Vec<usize>]) -> Result<Sets> {
    items.iter().try_fold(vec![Vec::new()], |sets, item| product(&sets, &[item.clone(), Vec::new()]))
}

fn product(left: &[Vec<usize>], right: &[Vec<usize>]) -> Result<Sets> {
    limits::GROUPING_SETS.check(left.len() * right.len())?;
    Ok(left.iter().flat_map(|left| right.iter().map(move |right| [&left[..], right].concat())).collect())
}

impl Resolver<'_> {
    pub(super) fn grouping(
        &self,
        group_by: &GroupByExpr,
        outputs: &[Column],
        scope: &Scope,
    ) -> Result<Option<Grouping>> {
        let calls = scope.aggregates.into_iter().chain(scope.windows);
        let computed: Vec<Expr> =
            calls.flat_map(|calls| Vec::from_iter(calls.borrow().iter().map(|(_, name)| reference(name)))).collect();
        let is_computed = |value: &Typed| contains(&value.expr, |node| computed.contains(node));
        let mut grouping = Grouping::default();
        let (items, modifiers) = match group_by {
            GroupByExpr::Expressions(items, _) if items.is_empty() => return Ok(None),
            GroupByExpr::Expressions(items, modifiers) => (items, modifiers),
            GroupByExpr::All(modifiers) => {
                refuse([(!modifiers.is_empty(), "GROUP BY ALL with ROLLUP or CUBE")])?;
                for output in outputs.iter().filter(|output| !is_computed(&output.value)) {
                    grouping.add_key(output.value.clone())?;
                }
                return Ok(Some(grouping));
            }
        };
        let scope = Scope { clause: "GROUP BY", aliases: outputs, aggregates: None, windows: None, ..*scope };
        let mut keys = |exprs: &[ast::Expr]| -> Result<Vec<usize>> {
            let position = |expr| match self.grouping_key(expr, outputs, &scope)? {
                key if is_computed(&key) => {
                    bail!(InvalidStatement, "GROUP BY cannot use an aggregate or a window function.")
                }
                key => grouping.add_key(key),
            };
            exprs.iter().map(position).collect()
        };
        let (mut sets, mut plain) = (vec![Vec::new()], Vec::new());
        for item in items {
            let mut lists = |lists: &[Vec<ast::Expr>]| lists.iter().map(|list| keys(list)).collect::<Result<Sets>>();
            let own = match item {
                ast::Expr::Rollup(items) => rollup(&lists(items)?)?,
                ast::Expr::Cube(items) => cube(&lists(items)?)?,
                ast::Expr::GroupingSets(items) => lists(items)?,
                _ => {
                    plain.push(keys(match item {
                        ast::Expr::Tuple(list) => list,
                        key => std::slice::from_ref(key),
                    })?);
                    plain[plain.len() - 1..].to_vec()
                }
            };
            sets = product(&sets, &own)?;
        }
        let is_plain = plain.len() == items.len();
        let sets = match &modifiers[..] {
            [] => (!is_plain).then_some(sets),
            [GroupByWithModifier::Rollup] if is_plain => Some(rollup(&plain)?),
            [GroupByWithModifier::Cube] if is_plain => Some(cube(&plain)?),
            [GroupByWithModifier::GroupingSets(ast::Expr::GroupingSets(lists))] if is_plain => {
                let listed = lists.iter().map(|list| keys(list)).collect::<Result<Sets>>()?;
                let [listed_keys, named_keys] = [&listed, &plain].map(|sets| HashSet::<_>::from_iter(sets.concat()));
                refuse([(listed_keys != named_keys, "GROUPING SETS over other keys than those before it")])?;
                Some(listed)
            }
            _ => bail!(Unsupported, "This form of GROUP BY is not supported."),
        };
        refuse([(sets.is_some() && grouping.keys.is_empty(), "A grouping set without any key")])?;
        Ok(Some(Grouping { sets, ..grouping }))
    }

    fn grouping_key(&self, expr: &ast::Expr, outputs: &[Column], scope: &Scope) -> Result<Typed> {
        let output = match expr {
            ast::Expr::Identifier(name) if find(scope.columns, &[name])?.is_none() => {
                find(outputs, &[name])?.map(|(output, _)| output)
            }
            _ => by_position(expr, outputs, scope.clause)?,
        };
        output.map_or_else(|| self.expression(expr, scope), |output| Ok(output.value.clone()))
    }

    /// Aggregates `input`, and rewrites the expressions `above` the aggregation to read its keys.
    pub(super) fn aggregate<'e>(
        &self,
        mut input: LogicalPlan,
        Grouping { keys, sets }: Grouping,
        mut calls: Vec<(Expr, String)>,
        above: impl Iterator<Item = &'e mut Expr>,
        input_columns: &[Column],
    ) -> Result<LogicalPlan> {
        let originals: Vec<Expr> = keys.iter().map(|key| key.expr.clone()).collect();
        let mut key_columns = originals.clone();
        if originals.iter().any(|key| key.try_as_col().is_none()) {
            let extended = self.extend(input, keys.into_iter().map(|key| Column::new("key", key)).collect())?;
            (input, key_columns) = (extended.plan, extended.columns.into_iter().map(|key| key.value.expr).collect());
        }
        let replacements: Vec<_> = originals.into_iter().zip(key_columns.iter().cloned()).collect();
        for expr in above {
            substitute(expr, &replacements)?;
            require_grouped(expr, &key_columns, input_columns)?;
        }
        for (call, _) in &mut calls {
            if let Expr::AggregateFunction(call) = call
                && call.func.name() == "grouping"
            {
                let arguments = &mut call.params.args;
                arguments.iter_mut().try_for_each(|argument| substitute(argument, &replacements))?;
                if arguments.is_empty() {
                    arguments.clone_from(&key_columns);
                }
                if sets.is_none() || arguments.len() > 31 || !arguments.iter().all(|key| key_columns.contains(key)) {
                    bail!(InvalidStatement, "grouping() needs keys of a ROLLUP, a CUBE or GROUPING SETS.");
                }
            }
        }
        // For a set without keys DataFusion gives a row even when there is no input, and Spark does not.
        let row_count = sets.iter().flatten().any(Vec::is_empty).then(|| self.unique_name("rows"));
        calls.extend(row_count.iter().map(|name| (count(lit(true)), name.clone())));
        let group_exprs = match sets {
            Some(sets) => {
                let columns_of = |set: Vec<usize>| {
                    key_columns
                        .iter()
                        .enumerate()
                        .filter(|(at, _)| set.contains(at))
                        .map(|(_, key)| key.clone())
                        .collect()
                };
                vec![Expr::GroupingSet(GroupingSet::GroupingSets(sets.into_iter().map(columns_of).collect()))]
            }
            None => key_columns,
        };
        if group_exprs.is_empty() && calls.is_empty() {
            return Ok(LogicalPlanBuilder::empty(true).build()?);
        }
        let plan = aggregate_node(input, group_exprs, calls)?;
        row_count.iter().try_fold(plan, |plan, name| self.filter(plan, reference(name).gt(lit(0_i64))))
    }
}

/// The optimiser makes `count(DISTINCT x)` a second grouping, which is much faster, but only if no call
/// has an alias. Calls on plain columns have distinct names without one, so those are renamed afterwards.
fn aggregate_node(input: LogicalPlan, keys: Vec<Expr>, calls: Vec<(Expr, String)>) -> Result<LogicalPlan> {
    let is_distinct = |call: &Expr| matches!(call, Expr::AggregateFunction(call) if call.params.distinct);
    let is_plain = |call: &Expr| {
        matches!(call, Expr::AggregateFunction(call)
            if call.params.filter.is_none() && call.params.args.iter().all(|value| value.try_as_col().is_some()))
    };
    if !calls.iter().any(|(call, _)| is_distinct(call))
        || !calls.iter().all(|(call, _)| is_plain(call))
        || !keys.iter().all(|key| key.try_as_col().is_some())
        || is_correlated(&input)
    {
        let calls = calls.into_iter().map(|(call, name)| call.alias(name)).collect();
        return Ok(LogicalPlan::Aggregate(Aggregate::try_new(Arc::new(input), keys, calls)?));
    }
    let renamed = calls.iter().map(|(call, name)| reference(&call.schema_name().to_string()).alias(name));
    let outputs = keys.iter().cloned().chain(renamed).collect();
    let calls = calls.into_iter().map(|(call, _)| call).collect();
    projection(LogicalPlan::Aggregate(Aggregate::try_new(Arc::new(input), keys, calls)?), outputs)
}

/// Replaces the largest parts of `expr` that are listed. A constant is replaced only as a whole.
fn substitute(expr: &mut Expr, replacements: &[(Expr, Expr)]) -> Result<()> {
    let is_constant = expr.as_literal().is_some();
    let replace = |node: Expr| {
        let is_candidate = is_constant || node.as_literal().is_none();
        Ok(match replacements.iter().find(|(from, _)| is_candidate && *from == node) {
            Some((_, to)) => Transformed::new(to.clone(), true, TreeNodeRecursion::Jump),
            None => Transformed::no(node),
        })
    };
    *expr = std::mem::take(expr).transform_down(replace)?.data;
    Ok(())
}

fn require_grouped(expr: &Expr, keys: &[Expr], input_columns: &[Column]) -> Result<()> {
    let mut read = expr.column_refs();
    expr.apply(|node| {
        if let Some(subquery) = subquery_of(node) {
            read.extend(subquery.outer_ref_columns.iter().filter_map(|outer| match outer {
                Expr::OuterReferenceColumn(_, column) => Some(column),
                _ => None,
            }));
        }
        Ok(TreeNodeRecursion::Continue)
    })?;
    keys.iter().filter_map(Expr::try_as_col).for_each(|key| _ = read.remove(key));
    match input_columns.iter().find(|column| column.value.expr.try_as_col().is_some_and(|own| read.contains(own))) {
        Some(Column { name, .. }) => {
            bail!(MissingAggregation, "The column {name} is neither in GROUP BY nor inside an aggregate function.")
        }
        None => Ok(()),
    }
}

//! GROUP BY, and the aggregation that it leads to.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::arrow::compute::SortOptions;
use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::functions_aggregate::count::count;
use datafusion::logical_expr::{Aggregate, Expr, ExprSchemable, GroupingSet, LogicalPlan, SortExpr, lit};

use super::correlation::is_correlated;
use super::scope::{Column, Scope, find};
use super::select::{by_position, is_all};
use super::subquery::Site;
use super::{Resolver, one_row, projection, reference, refuse};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::limits;
use crate::sql::syntax::tree::{self, Form, GroupBy};
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::key::{holds_nested_floats, input_order, normalized, ordering};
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
    pub fn by(keys: impl IntoIterator<Item = Typed>) -> Result<Self> {
        let mut grouping = Self::default();
        keys.into_iter().try_for_each(|key| grouping.add_key(key).map(drop))?;
        Ok(grouping)
    }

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

/// `keys` gives the positions of a list of keys.
fn expand(sets: &tree::Sets, keys: &mut impl FnMut(&[tree::Expr]) -> Result<Vec<usize>>) -> Result<Sets> {
    let mut lists = |lists: &[Vec<tree::Expr>]| lists.iter().map(|list| keys(list)).collect::<Result<Sets>>();
    match sets {
        tree::Sets::Rollup(items) => rollup(&lists(items)?),
        tree::Sets::Cube(items) => cube(&lists(items)?),
        tree::Sets::One(list) => Ok(vec![keys(list)?]),
        tree::Sets::Several(several) => several.iter().try_fold(Sets::new(), |mut all, sets| {
            all.extend(expand(sets, keys)?);
            limits::GROUPING_SETS.check(all.len()).map(|()| all)
        }),
    }
}

impl Resolver<'_> {
    pub(super) fn grouping(&self, group_by: &GroupBy, outputs: &[Column], scope: &Scope) -> Result<Grouping> {
        let calls = scope.aggregates.into_iter().chain(scope.windows);
        let computed: Vec<Expr> =
            calls.flat_map(|calls| Vec::from_iter(calls.borrow().iter().map(|(_, name)| reference(name)))).collect();
        let is_computed = |value: &Typed| contains(&value.expr, |node| computed.contains(node));
        let scope = Scope { clause: "GROUP BY", aliases: outputs, aggregates: None, windows: None, ..*scope };
        let mut grouping = Grouping::default();
        let mut keys = |list: &[tree::Expr]| -> Result<Vec<usize>> {
            let position = |syntax: &tree::Expr| {
                let position = match self.grouping_key(syntax, outputs, &scope) {
                    Ok(key) if is_computed(&key) => {
                        Err(ErrorKind::InvalidStatement.error("GROUP BY cannot use an aggregate or a window function."))
                    }
                    key => key.and_then(|key| grouping.add_key(key)),
                };
                position.map_err(|error| error.at(syntax.place))
            };
            list.iter().map(position).collect()
        };
        let sets = match group_by {
            GroupBy::Keys(list) if list.len() == 1 && is_all(&list[0], scope.columns)? => {
                let keys = outputs.iter().map(|output| output.value.clone());
                return Grouping::by(keys.filter(|key| !is_computed(key)));
            }
            GroupBy::Keys(list) => keys(list).map(|_| None)?,
            GroupBy::Sets(factors) => Some(
                factors
                    .iter()
                    .try_fold(vec![Vec::new()], |sets, factor| product(&sets, &expand(factor, &mut keys)?))?,
            ),
            GroupBy::KeysAndSets(list, sets) => {
                let (named, sets) = (HashSet::<_>::from_iter(keys(list)?), expand(sets, &mut keys)?);
                refuse([(
                    named != HashSet::from_iter(sets.concat()),
                    "GROUPING SETS over other keys than those before it",
                )])?;
                Some(sets)
            }
        };
        refuse([(sets.is_some() && grouping.keys.is_empty(), "A grouping set without any key")])?;
        Ok(Grouping { sets, ..grouping })
    }

    fn grouping_key(&self, syntax: &tree::Expr, outputs: &[Column], scope: &Scope) -> Result<Typed> {
        let output = match &syntax.form {
            Form::Name(name) if name.len() == 1 && find(scope.columns, name)?.is_none() => {
                find(outputs, name)?.map(|(output, _)| output)
            }
            _ => by_position(syntax, outputs, scope.clause)?,
        };
        output.map_or_else(|| self.expression(syntax, scope), |output| Ok(output.value.clone()))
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
        follow_order(&mut calls, &input)?;
        input = self.attach(input, calls.iter_mut().map(|(call, _)| call), Site::Other)?;
        let originals: Vec<Expr> = keys.iter().map(|key| key.expr.clone()).collect();
        let mut key_columns = originals.clone();
        let keys = Vec::from_iter(
            keys.into_iter().map(|key| if holds_nested_floats(&key.data_type) { normalized(key) } else { key }),
        );
        if keys.iter().any(|key| key.expr.try_as_col().is_none()) {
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
                if arguments.len() > 1 && *arguments != key_columns {
                    bail!(InvalidStatement, "The arguments of grouping_id must be all the keys, in their order.");
                }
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
                // A total that no set asks for must not overflow.
                let has_finest = sets.iter().any(|set| (0..key_columns.len()).all(|key| set.contains(&key)));
                if has_finest && !is_correlated(&input) {
                    (input, calls) = self.finest_groups(input, &key_columns, calls)?;
                }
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
            return Ok(one_row()?.plan);
        }
        let plan = aggregate_node(input, group_exprs, calls)?;
        row_count.iter().try_fold(plan, |plan, name| self.filter(plan, reference(name).gt(lit(0_i64))))
    }
}

/// The order in which a plan's rows come, if a subquery's ORDER BY gave them one.
pub fn order_of(plan: &LogicalPlan) -> Vec<SortExpr> {
    let mut order = match plan {
        LogicalPlan::Sort(sort) => return sort.expr.clone(),
        LogicalPlan::Filter(_) | LogicalPlan::Limit(_) | LogicalPlan::Projection(_) => order_of(plan.inputs()[0]),
        _ => Vec::new(),
    };
    let is_kept = |key: &&SortExpr| key.expr.column_refs().iter().all(|column| plan.schema().has_column(column));
    order.truncate(order.iter().take_while(is_kept).count());
    order
}

/// Spark's users sort a subquery to collect its values in order. DataFusion would drop that sort as idle.
fn follow_order(calls: &mut [(Expr, String)], input: &LogicalPlan) -> Result<()> {
    let order = order_of(input);
    let key = |key: &SortExpr| {
        let value = Typed::new(key.expr.clone(), key.expr.get_type(input.schema())?);
        Ok((value, SortOptions { descending: !key.asc, nulls_first: key.nulls_first }))
    };
    for (call, _) in calls.iter_mut().filter(|_| !order.is_empty()) {
        let Expr::AggregateFunction(call) = call else { continue };
        if !call.params.distinct && matches!(call.func.name(), "array_agg" | "first_value" | "last_value") {
            call.params.order_by.clone_from(&order);
        } else if let Some(last) = call.params.args.last_mut().filter(|last| **last == input_order().expr) {
            *last = ordering(order.iter().map(key).collect::<Result<Vec<_>>>()?).expr;
        }
    }
    Ok(())
}

/// The optimiser makes `count(DISTINCT x)` a second grouping, which is much faster, but only if no call
/// has an alias. Calls on plain columns have distinct names without one, so those are renamed afterwards.
fn aggregate_node(input: LogicalPlan, keys: Vec<Expr>, calls: Vec<(Expr, String)>) -> Result<LogicalPlan> {
    let is_distinct = |call: &Expr| matches!(call, Expr::AggregateFunction(call) if call.params.distinct);
    let is_plain = |call: &Expr| {
        matches!(call, Expr::AggregateFunction(call)
            if call.params.filter.is_none() && call.params.order_by.is_empty() && call.params.args.iter().all(|value| value.try_as_col().is_some()))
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
        if let Expr::InSubquery(test) = node {
            read.extend(test.subquery.outer_ref_columns.iter().filter_map(|outer| match outer {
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

//! Scalar, EXISTS and IN subqueries.
//!
//! DataFusion turns these into joins. It does so correctly only for some shapes, so the others
//! are rewritten into those shapes or refused.

use std::sync::Arc;

use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, Field, Int64Type};
use datafusion::common::Spans;
use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::functions_aggregate::count::count;
use datafusion::functions_aggregate::first_last::first_value_udaf;
use datafusion::logical_expr::expr::{Exists, InSubquery};
use datafusion::logical_expr::utils::split_conjunction;
use datafusion::logical_expr::{Aggregate, Expr, JoinType, LogicalPlan, LogicalPlanBuilder, Operator, Subquery, lit};
use sqlparser::ast::{self, BinaryOperator};

use super::expression::terms;
use super::scope::{Column, Environment, Relation, Scope};
use super::{Resolver, reference, refuse};
use crate::error::{Result, bail};
use crate::sql::typed::logic::{balance, connect};
use crate::sql::typed::{Typed, contains};

pub fn subquery_of(expr: &Expr) -> Option<&Subquery> {
    match expr {
        Expr::ScalarSubquery(subquery)
        | Expr::Exists(Exists { subquery, .. })
        | Expr::InSubquery(InSubquery { subquery, .. }) => Some(subquery),
        _ => None,
    }
}

impl Resolver<'_> {
    /// The condition of WHERE or HAVING, where IN as one term of the AND can be a plain semi-join.
    pub(super) fn filter_condition(&self, condition: &ast::Expr, scope: &Scope) -> Result<Expr> {
        let terms = terms(condition, &BinaryOperator::And).into_iter().map(|term| {
            let ast::Expr::InSubquery { expr, subquery, negated } = term else { return self.condition(term, scope) };
            let (mut values, rows) = self.in_operands(expr, subquery, scope)?;
            let is_plain = !is_correlated(&rows.plan) || !negated && !is_one_row(&rows.plan);
            if is_plain && values.len() == 1 && values[0].expr.any_column_refs() {
                let subquery = self.seal(rows.plan, false)?;
                return Ok(Expr::InSubquery(InSubquery::new(values.remove(0).expr.into(), subquery, *negated)));
            }
            let test = self.is_in(values, rows, &Scope { is_negated: *negated, ..*scope })?;
            Ok(if *negated { !test } else { test })
        });
        Ok(connect(Operator::And, terms.collect::<Result<_>>()?))
    }

    fn subquery(&self, query: &ast::Query, scope: &Scope) -> Result<Relation> {
        self.subquery_depth.during(|| self.query(query, Environment { outer: Some(scope), ..scope.environment }))
    }

    pub(super) fn scalar_subquery(&self, query: &ast::Query, scope: &Scope) -> Result<Typed> {
        let rows = self.subquery(query, scope)?;
        if rows.columns.len() != 1 {
            bail!(InvalidStatement, "A subquery used as a value must have one column, not {}.", rows.columns.len());
        }
        refuse([(scope.clause == "ORDER BY" && is_correlated(&rows.plan), "A correlated subquery in ORDER BY")])?;
        self.scalar(rows)
    }

    fn scalar(&self, mut rows: Relation) -> Result<Typed> {
        if !is_one_row(&rows.plan) {
            let (value, names) = (rows.columns.remove(0).value, [self.unique_name("rows"), self.unique_name("first")]);
            let calls =
                vec![count(lit(1_i64)).alias(&names[0]), first_value_udaf().call(vec![value.expr]).alias(&names[1])];
            let [row_count, first] = names.map(|name| reference(&name));
            let arguments = [Typed::new(row_count, DataType::Int64), Typed::new(first, value.data_type.clone())];
            let only = Typed::kernel("only_row", value.data_type, arguments, |batch| {
                if (0..batch.rows).any(|row| batch.values::<Int64Type>(0).at(row) > 1) {
                    bail!(TooManyRows, "A subquery used as a value gave more than one row.");
                }
                Ok(cast(&batch.column(1)?, batch.output)?)
            });
            rows = self.project(aggregate_all(rows.plan, calls)?, vec![Column::new("value", only)])?;
        } else if rows.plan.schema().fields().len() > 1 {
            rows = self.project(rows.plan, rows.columns)?;
        }
        let value = rows.columns.remove(0).value;
        Ok(Typed { expr: Expr::ScalarSubquery(self.seal(rows.plan, true)?), ..value })
    }

    pub(super) fn exists(&self, query: &ast::Query, scope: &Scope) -> Result<Typed> {
        let plan = match self.subquery(query, scope)?.plan {
            LogicalPlan::Limit(limit) if limit.skip.is_none() && limit.fetch.as_deref() != Some(&lit(0_i64)) => {
                Arc::unwrap_or_clone(limit.input)
            }
            plan => plan,
        };
        Ok(Typed::boolean(self.has_rows(plan, scope)?))
    }

    /// Only in a filter can DataFusion join on EXISTS. Elsewhere the rows are counted.
    fn has_rows(&self, mut plan: LogicalPlan, scope: &Scope) -> Result<Expr> {
        if !is_correlated(&plan) {
            plan = LogicalPlanBuilder::new(plan).limit(0, Some(1))?.build()?;
        } else if matches!(scope.clause, "WHERE" | "HAVING") {
            return Ok(Expr::Exists(Exists::new(self.seal(plan, false)?, false)));
        }
        let counted = aggregate_all(plan, vec![count(lit(1_i64)).alias(self.unique_name("rows"))])?;
        Ok(Expr::ScalarSubquery(self.seal(counted, true)?).gt(lit(0_i64)))
    }

    pub(super) fn in_subquery(&self, value: &ast::Expr, query: &ast::Query, scope: &Scope) -> Result<Typed> {
        let (values, rows) = self.in_operands(value, query, scope)?;
        self.is_in(values, rows, scope).map(Typed::boolean)
    }

    /// The values and the subquery's columns, in the types in which they are compared.
    fn in_operands(&self, value: &ast::Expr, query: &ast::Query, scope: &Scope) -> Result<(Vec<Typed>, Relation)> {
        let Relation { plan, mut columns } = self.subquery(query, scope)?;
        let items = match value {
            ast::Expr::Tuple(items) if columns.len() > 1 => items,
            single => std::slice::from_ref(single),
        };
        if items.len() != columns.len() {
            bail!(InvalidStatement, "IN compares {} values with a subquery of {} columns.", items.len(), columns.len());
        }
        let mut values = Vec::new();
        for (item, column) in items.iter().zip(&mut columns) {
            let (mut pair, _) =
                self.rules.get().unify(vec![self.expression(item, scope)?, column.value.clone()], "IN")?;
            let value;
            (value, column.value) = self.rules.get().comparable(pair.remove(0), pair.remove(0))?;
            values.push(value);
        }
        Ok((values, self.project(plan, columns)?))
    }

    fn has_match(&self, values: Vec<Typed>, rows: Relation, scope: &Scope) -> Result<Expr> {
        let pairs = rows.columns.into_iter().zip(values);
        let equal = pairs.map(|(column, value)| Ok(column.value.expr.eq(seen_from_inside(value.expr, scope)?)));
        self.has_rows(self.filter(rows.plan, balance(Operator::And, equal.collect::<Result<_>>()?))?, scope)
    }

    /// As in Spark, the result is never NULL: where a NULL might have matched, neither IN nor NOT IN holds.
    fn is_in(&self, mut values: Vec<Typed>, rows: Relation, scope: &Scope) -> Result<Expr> {
        if values.len() == 1 && is_one_row(&rows.plan) && !has_having(&rows.plan) {
            let is_equal = values.remove(0).expr.eq(self.scalar(rows)?.expr);
            return Ok(if scope.is_negated { is_equal.is_not_false() } else { is_equal.is_true() });
        }
        if !scope.is_negated {
            return self.has_match(values, rows, scope);
        }
        refuse([(values.len() > 1, "NOT IN on several columns")])?;
        // The subquery is planned three times, and so is each one inside it.
        rows.plan.apply_with_subqueries(|_| Ok(self.relations.add(1).map(|()| TreeNodeRecursion::Continue)?))?;
        let nulls = self.filter(rows.plan.clone(), rows.columns[0].value.expr.clone().is_null())?;
        let value_is_null = values[0].repeat()?.expr.is_null().and(self.has_rows(rows.plan.clone(), scope)?);
        Ok(self.has_match(values, rows, scope)?.or(value_is_null).or(self.has_rows(nulls, scope)?))
    }

    fn seal(&self, plan: LogicalPlan, is_scalar: bool) -> Result<Subquery> {
        let outer_ref_columns = plan.all_out_ref_exprs();
        if !outer_ref_columns.is_empty() {
            self.joins.add(1)?;
            check_correlation(&plan, is_scalar, false)?;
        }
        Ok(Subquery { subquery: Arc::new(plan), outer_ref_columns, spans: Spans::new() })
    }
}

fn aggregate_all(input: LogicalPlan, calls: Vec<Expr>) -> Result<LogicalPlan> {
    Ok(LogicalPlan::Aggregate(Aggregate::try_new(Arc::new(input), Vec::new(), calls)?))
}

/// An expression of the outer query, as a subquery refers to it.
fn seen_from_inside(expr: Expr, scope: &Scope) -> Result<Expr> {
    let is_foreign = |node: &Expr| match node {
        Expr::Column(_) => !scope.columns.iter().any(|column| column.value.expr == *node),
        _ => matches!(node, Expr::OuterReferenceColumn(..)) || subquery_of(node).is_some(),
    };
    refuse([(contains(&expr, is_foreign), "IN with a subquery, on an aggregate or on another query's value,")])?;
    let outer = expr.transform_up(|node| {
        Ok(match (scope.columns.iter().find(|column| column.value.expr == node), node) {
            (Some(known), Expr::Column(column)) => {
                let field = Field::new(&column.name, known.value.data_type.clone(), true);
                Transformed::yes(Expr::OuterReferenceColumn(field.into(), column))
            }
            (_, node) => Transformed::no(node),
        })
    });
    Ok(outer?.data)
}

pub fn is_correlated(plan: &LogicalPlan) -> bool {
    plan.contains_outer_reference() || plan.inputs().into_iter().any(is_correlated)
}

/// Whether the plan is an aggregate over all its rows, which gives one row before any HAVING.
fn is_one_row(plan: &LogicalPlan) -> bool {
    match plan {
        LogicalPlan::Aggregate(aggregate) => aggregate.group_expr.is_empty(),
        LogicalPlan::Projection(_) | LogicalPlan::Filter(_) => is_one_row(plan.inputs()[0]),
        _ => false,
    }
}

fn has_having(plan: &LogicalPlan) -> bool {
    match plan {
        LogicalPlan::Projection(projection) => has_having(&projection.input),
        other => matches!(other, LogicalPlan::Filter(_)),
    }
}

/// A condition on the outer row is lifted to the top of the subquery, which must not change its meaning.
fn check_correlation(plan: &LogicalPlan, at_scalar_top: bool, under_aggregate: bool) -> Result<()> {
    if !is_correlated(plan) {
        return Ok(());
    }
    let is_inner = |expr: &Expr| match expr {
        Expr::Cast(cast) => cast.expr.try_as_col().is_some(),
        _ => expr.try_as_col().is_some(),
    };
    let is_liftable = |term: &&Expr| match term {
        _ if !term.contains_outer() => true,
        _ if contains(term, |node| subquery_of(node).is_some()) => false,
        _ if !under_aggregate => true,
        Expr::BinaryExpr(key) if key.op == Operator::Eq => {
            is_inner(&key.left) && !key.right.any_column_refs() || is_inner(&key.right) && !key.left.any_column_refs()
        }
        _ => false,
    };
    let why = match plan {
        LogicalPlan::Filter(filter) if !split_conjunction(&filter.predicate).iter().all(is_liftable) => {
            "other than as `column = outer value` under an aggregate, or beside another subquery"
        }
        LogicalPlan::Filter(filter) if at_scalar_top && filter.predicate.contains_outer() => "in HAVING",
        LogicalPlan::Filter(filter) => return check_correlation(&filter.input, at_scalar_top, under_aggregate),
        _ if plan.contains_outer_reference() => "outside its WHERE clause",
        LogicalPlan::Projection(projection) => {
            return check_correlation(&projection.input, at_scalar_top, under_aggregate);
        }
        LogicalPlan::Aggregate(aggregate) => match aggregate.group_expr[..] {
            [] if !at_scalar_top => "under an aggregate without GROUP BY",
            [Expr::GroupingSet(_)] => "under grouping sets",
            _ => return check_correlation(&aggregate.input, false, true),
        },
        LogicalPlan::Distinct(_) => return check_correlation(plan.inputs()[0], false, true),
        LogicalPlan::Join(join) => match join.join_type {
            JoinType::Inner => {
                return plan.inputs().into_iter().try_for_each(|side| check_correlation(side, false, under_aggregate));
            }
            JoinType::Left | JoinType::LeftSemi | JoinType::LeftAnti if !is_correlated(&join.right) => {
                return check_correlation(&join.left, false, under_aggregate);
            }
            _ => "under an outer join",
        },
        _ => "under LIMIT, ORDER BY, a window or a set operation",
    };
    bail!(Unsupported, "A subquery that reads a column of the outer query {why} is not supported.")
}

//! Scalar, EXISTS and IN subqueries.
//!
//! One that reads the outer row becomes a join, and so must wait for the plan that gives that row. Until
//! then it is a [`Pending`] call on the values that it reads. DataFusion then makes the join for the
//! shapes that it gets right, and [`super::correlation`] for the rest.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, Int64Type};
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::common::{Result as DataFusionResult, Spans, internal_err};
use datafusion::functions_aggregate::count::count;
use datafusion::functions_aggregate::first_last::first_value_udaf;
use datafusion::logical_expr::expr::{Exists, InSubquery, ScalarFunction};
use datafusion::logical_expr::{
    Aggregate, ColumnarValue, Expr, ExprSchemable, LogicalPlan, LogicalPlanBuilder, Operator, ScalarFunctionArgs,
    ScalarUDF, ScalarUDFImpl, Signature, Subquery, Volatility, lit,
};

use super::correlation::{is_correlated, is_plainly_correlated, outer_columns};
use super::scope::{Column, Environment, Relation, Scope, seen_from_inside};
use super::{Resolver, reference};
use crate::error::{Result, bail};
use crate::sql::syntax::tree::{self, Form, Literal, Query};
use crate::sql::typed::logic::{balance, connect};
use crate::sql::typed::{Typed, contains, expressions};

/// Where an expression is evaluated. Only in a filter can DataFusion join on EXISTS.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Filter,
    Other,
}

/// Its arguments are the values before IN, and then the outer columns that the plan reads.
#[derive(Debug)]
struct Pending {
    name: String,
    plan: LogicalPlan,
    test: Test,
    output: DataType,
    signature: Signature,
}

#[derive(Debug)]
enum Test {
    /// The plan has one column, and at most one row.
    Scalar,
    Exists,
    /// With the subquery's columns. Under NOT, a NULL counts as a match.
    In {
        columns: Vec<Expr>,
        is_negated: bool,
    },
}

impl PartialEq for Pending {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Pending {}

impl Hash for Pending {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ScalarUDFImpl for Pending {
    fn name(&self) -> &str {
        &self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, _: &[DataType]) -> DataFusionResult<DataType> {
        Ok(self.output.clone())
    }

    fn invoke_with_args(&self, _: ScalarFunctionArgs) -> DataFusionResult<ColumnarValue> {
        internal_err!("A subquery was not joined to its query.")
    }
}

fn as_pending(expr: &Expr) -> Option<(&Pending, &[Expr])> {
    let Expr::ScalarFunction(ScalarFunction { func, args }) = expr else { return None };
    Some((func.inner().downcast_ref()?, args))
}

pub fn is_pending(expr: &Expr) -> bool {
    as_pending(expr).is_some()
}

pub fn is_correlated_scalar(expr: &Expr) -> bool {
    as_pending(expr).is_some_and(|(pending, _)| matches!(pending.test, Test::Scalar))
}

pub fn has_subquery(expr: &Expr) -> bool {
    contains(expr, |node| {
        matches!(node, Expr::ScalarSubquery(_) | Expr::Exists(_) | Expr::InSubquery(_)) || is_pending(node)
    })
}

/// A plan that subqueries are being joined to.
struct Host {
    /// Without those joins, so that each is not made again for the next.
    first: LogicalPlan,
    plan: LogicalPlan,
    site: Site,
}

impl Resolver<'_> {
    /// The condition of WHERE or HAVING, where IN as one term of the AND can be a plain semi-join.
    pub(super) fn filter_condition(&self, condition: &tree::Expr, scope: &Scope) -> Result<Expr> {
        let terms = match &condition.form {
            Form::Chain("AND", terms) => terms,
            Form::Literal(Literal::Null) if scope.clause == "WHERE" => {
                return self.typed_condition(condition, scope.clause, scope);
            }
            _ => std::slice::from_ref(condition),
        };
        let terms = terms.iter().map(|term| {
            let (test, is_negated) = if let Form::Not(test) = &term.form { (&**test, true) } else { (term, false) };
            let Form::InQuery(value, query) = &test.form else { return self.condition(term, scope) };
            let (mut values, rows) = self.in_operands(value, query, scope).map_err(|error| error.at(test.place))?;
            let is_plain = !is_correlated(&rows.plan) || !is_negated && is_plainly_correlated(&rows.plan, false);
            if let ([Typed { expr, .. }], true) = (&values[..], is_plain)
                && expr.any_column_refs()
                && !(expr.contains_outer() || expr.is_volatile() || has_subquery(expr))
            {
                let subquery = self.seal(rows.plan)?;
                return Ok(Expr::InSubquery(InSubquery::new(values.remove(0).expr.into(), subquery, is_negated)));
            }
            let test = self.is_in(values, rows, is_negated).expr;
            Ok(if is_negated { !test } else { test })
        });
        // A subquery must not be repeated as a guard of later terms.
        let (joined, plain) =
            terms.collect::<Result<Vec<_>>>()?.into_iter().partition::<Vec<_>, _>(|it| contains(it, is_pending));
        let plain = (!plain.is_empty()).then(|| connect(Operator::And, plain)).transpose()?;
        Ok(balance(Operator::And, plain.into_iter().chain(joined).collect()))
    }

    pub(super) fn subquery(&self, query: &Query, scope: &Scope) -> Result<Relation> {
        self.subquery_depth.during(|| self.query(query, Environment { outer: Some(scope), ..scope.environment }))
    }

    fn pending(&self, plan: LogicalPlan, test: Test, values: Vec<Typed>, output: DataType) -> Typed {
        let arguments = expressions(values.into_iter().chain(outer_columns(&plan)).collect());
        let (name, signature) = (self.unique_name("subquery"), Signature::variadic_any(Volatility::Immutable));
        let pending = Pending { name, plan, test, output: output.clone(), signature };
        Typed::new(ScalarUDF::new_from_impl(pending).call(arguments), output)
    }

    pub(super) fn scalar_subquery(&self, query: &Query, scope: &Scope) -> Result<Typed> {
        let rows = self.subquery(query, scope)?;
        if rows.columns.len() != 1 {
            bail!(InvalidStatement, "A subquery used as a value must have one column, not {}.", rows.columns.len());
        }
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
            rows = self.project(
                aggregate_all(rows.plan, calls)?,
                vec![Column::new("value", only.with_detail(value.detail))],
            )?;
        } else if rows.plan.schema().fields().len() > 1 {
            rows = self.project(rows.plan, rows.columns)?;
        }
        let value = rows.columns.remove(0).value;
        let expr = match is_correlated(&rows.plan) {
            true => self.pending(rows.plan, Test::Scalar, Vec::new(), value.data_type.clone()).expr,
            false => self.nullable_value(rows.plan)?,
        };
        Ok(Typed { expr, ..value })
    }

    pub(super) fn exists(&self, query: &Query, scope: &Scope) -> Result<Typed> {
        let plan = match self.subquery(query, scope)?.plan {
            LogicalPlan::Limit(limit) if limit.skip.is_none() && limit.fetch.as_deref() != Some(&lit(0_i64)) => {
                Arc::unwrap_or_clone(limit.input)
            }
            plan => plan,
        };
        match is_correlated(&plan) {
            true => Ok(self.pending(plan, Test::Exists, Vec::new(), DataType::Boolean)),
            false => self.has_any_row(plan).map(Typed::boolean),
        }
    }

    fn counted(&self, plan: LogicalPlan) -> Result<LogicalPlan> {
        aggregate_all(plan, vec![count(lit(1_i64)).alias(self.unique_name("rows"))])
    }

    fn has_any_row(&self, uncorrelated: LogicalPlan) -> Result<Expr> {
        let first = LogicalPlanBuilder::new(uncorrelated).limit(0, Some(1))?.build()?;
        Ok(Expr::ScalarSubquery(self.seal(self.counted(first)?)?).gt(lit(0_i64)))
    }

    pub(super) fn in_subquery(&self, value: &tree::Expr, query: &Query, scope: &Scope) -> Result<Typed> {
        let (values, rows) = self.in_operands(value, query, scope)?;
        Ok(self.is_in(values, rows, scope.is_negated))
    }

    /// The values and the subquery's columns, in the types in which they are compared.
    fn in_operands(&self, value: &tree::Expr, query: &Query, scope: &Scope) -> Result<(Vec<Typed>, Relation)> {
        let Relation { plan, mut columns } = self.subquery(query, scope)?;
        let items = match &value.form {
            Form::Row(items) => items.iter().map(|item| &item.value).collect(),
            _ => vec![value],
        };
        if items.len() != columns.len() {
            bail!(InvalidStatement, "IN compares {} values with a subquery of {} columns.", items.len(), columns.len());
        }
        let (rules, mut values) = (self.rules.get(), Vec::new());
        for (item, column) in items.into_iter().zip(&mut columns) {
            let (mut pair, _) = rules.unify(vec![self.expression(item, scope)?, column.value.clone()], "IN")?;
            let value;
            (value, column.value) = rules.comparable(pair.remove(0), pair.remove(0))?;
            values.push(value);
        }
        Ok((values, self.project(plan, columns)?))
    }

    /// As in Spark, the result is never NULL: where a NULL might have matched, neither IN nor NOT IN holds.
    fn is_in(&self, values: Vec<Typed>, rows: Relation, is_negated: bool) -> Typed {
        let columns = rows.columns.into_iter().map(|column| column.value.expr).collect();
        self.pending(rows.plan, Test::In { columns, is_negated }, values, DataType::Boolean)
    }

    fn seal(&self, plan: LogicalPlan) -> Result<Subquery> {
        let outer_ref_columns = plan.all_out_ref_exprs();
        self.joins.add(usize::from(!outer_ref_columns.is_empty()))?;
        Ok(Subquery { subquery: Arc::new(plan), outer_ref_columns, spans: Spans::new() })
    }

    /// Replaces the pending subqueries in `exprs`, and returns the plan to evaluate them on.
    pub(super) fn attach<'e>(
        &self,
        input: LogicalPlan,
        exprs: impl IntoIterator<Item = &'e mut Expr>,
        site: Site,
    ) -> Result<LogicalPlan> {
        let mut exprs = exprs.into_iter().filter(|expr| contains(expr, is_pending)).peekable();
        if exprs.peek().is_none() {
            return Ok(input);
        }
        let (mut host, mut done) = (Host { first: input.clone(), plan: input, site }, Vec::<(Expr, Expr)>::new());
        for expr in exprs {
            let replace = |node: Expr| {
                let Some((pending, arguments)) = as_pending(&node) else { return Ok(Transformed::no(node)) };
                if let Some((_, known)) = done.iter().find(|(same, _)| *same == node) {
                    return Ok(Transformed::yes(known.clone()));
                }
                let value = match &pending.test {
                    Test::Scalar => self.value_of(pending.plan.clone(), &mut host)?,
                    Test::Exists => self.has_rows(pending.plan.clone(), &mut host)?,
                    Test::In { columns, is_negated } => {
                        self.has_match(&pending.plan, columns, arguments, *is_negated, &mut host)?
                    }
                };
                done.push((node, value.clone()));
                Ok(Transformed::yes(value))
            };
            *expr = std::mem::take(expr).transform_up(replace)?.data;
        }
        Ok(host.plan)
    }

    /// DataFusion takes a subquery to be never NULL if its column is, though it may have no row.
    fn nullable_value(&self, plan: LogicalPlan) -> Result<Expr> {
        let field = Arc::clone(plan.schema().field(0));
        let value = Typed::new(Expr::ScalarSubquery(self.seal(plan)?), field.data_type().clone());
        Ok(match field.is_nullable() {
            true => value.expr,
            false => Typed::kernel("nullable", field.data_type().clone(), [value], |batch| batch.column(0)).expr,
        })
    }

    fn value_of(&self, plan: LogicalPlan, host: &mut Host) -> Result<Expr> {
        if !is_plainly_correlated(&plan, true) {
            let value = Expr::Column(plan.schema().columns().remove(0));
            host.plan = self.join_dependent(std::mem::take(&mut host.plan), &host.first, plan)?;
            return Ok(value);
        }
        let value = self.nullable_value(plan)?;
        if host.site == Site::Filter {
            return Ok(value);
        }
        let name = self.unique_name("value");
        host.plan = self.with_columns(std::mem::take(&mut host.plan), vec![(value, name.clone())])?;
        Ok(reference(&name))
    }

    fn has_rows(&self, plan: LogicalPlan, host: &mut Host) -> Result<Expr> {
        if !is_correlated(&plan) {
            return self.has_any_row(plan);
        }
        if host.site == Site::Filter && is_plainly_correlated(&plan, false) {
            return Ok(Expr::Exists(Exists::new(self.seal(plan)?, false)));
        }
        Ok(self.value_of(self.counted(plan)?, host)?.gt(lit(0_i64)))
    }

    fn has_match(
        &self,
        plan: &LogicalPlan,
        columns: &[Expr],
        arguments: &[Expr],
        is_negated: bool,
        host: &mut Host,
    ) -> Result<Expr> {
        let typed = |expr: &Expr| Ok(Typed::new(expr.clone(), expr.get_type(host.plan.schema())?));
        let mut values = arguments[..columns.len()].iter().map(typed).collect::<Result<Vec<_>>>()?;
        host.plan = self.computed_once(std::mem::take(&mut host.plan), &mut values)?;
        let equalities = columns.iter().zip(&values).map(|(column, value)| match &value.expr {
            Expr::Column(outer) => column.clone().eq(seen_from_inside(outer, &value.data_type)),
            constant => column.clone().eq(constant.clone()),
        });
        let mut has_row_where = |condition: Expr| self.has_rows(self.filter(self.copy(plan)?, condition)?, host);
        match (columns, is_negated) {
            (_, false) => has_row_where(balance(Operator::And, equalities.collect())),
            // Three joins on keys, where the general form below would try every pair of rows.
            ([column], true) => {
                let is_equal = has_row_where(balance(Operator::And, equalities.collect()))?;
                let value_is_null = values[0].expr.clone().is_null().and(has_row_where(lit(true))?);
                Ok(is_equal.or(value_is_null).or(has_row_where(column.clone().is_null())?))
            }
            (_, true) => has_row_where(balance(Operator::And, equalities.map(Expr::is_not_false).collect())),
        }
    }
}

fn aggregate_all(input: LogicalPlan, calls: Vec<Expr>) -> Result<LogicalPlan> {
    Ok(LogicalPlan::Aggregate(Aggregate::try_new(Arc::new(input), Vec::new(), calls)?))
}

/// Whether the plan is an aggregate over all its rows, which gives one row before any HAVING.
fn is_one_row(plan: &LogicalPlan) -> bool {
    match plan {
        LogicalPlan::Aggregate(aggregate) => aggregate.group_expr.is_empty(),
        LogicalPlan::Projection(_) | LogicalPlan::Filter(_) => is_one_row(plan.inputs()[0]),
        _ => false,
    }
}

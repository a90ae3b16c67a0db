//! Turns a plan that reads the outer row into one that can be joined to the outer rows.
//!
//! The plan is computed for every distinct combination of the outer values that it reads, which is called
//! its domain. The domain enters at the leaves and is carried up through each node, as in Neumann and
//! Kemper's "Unnesting Arbitrary Queries".

use std::sync::Arc;

use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::logical_expr::utils::split_conjunction;
use datafusion::logical_expr::{
    Aggregate, Distinct, Expr, FetchType, Join, JoinType, Limit, LogicalPlan, Operator, SkipType, Sort, Union, Unnest,
    Window, lit,
};

use super::grouping::order_of;
use super::subquery::has_subquery;
use super::{Resolver, projection, reference, refuse};
use crate::error::{Result, bail};
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::key::{is_same, normalized};
use crate::sql::typed::logic::balance;
use crate::sql::typed::{Typed, expressions};

pub fn is_correlated(plan: &LogicalPlan) -> bool {
    plan.contains_outer_reference() || plan.inputs().into_iter().any(is_correlated)
}

/// The columns of the outer query that the plan reads.
pub fn outer_columns(plan: &LogicalPlan) -> Vec<Typed> {
    let columns = plan.all_out_ref_exprs().into_iter().filter_map(|outer| match outer {
        Expr::OuterReferenceColumn(field, column) => Some(Typed::new(Expr::Column(column), field.data_type().clone())),
        _ => None,
    });
    columns.collect()
}

/// Whether DataFusion can lift each condition on the outer row to the top of the subquery, without changing its meaning.
pub fn is_plainly_correlated(plan: &LogicalPlan, is_scalar: bool) -> bool {
    can_lift(plan, is_scalar, false)
}

fn can_lift(plan: &LogicalPlan, at_scalar_top: bool, under_aggregate: bool) -> bool {
    let is_inner = |expr: &Expr| expr.try_as_col().is_some();
    let is_liftable = |term: &&Expr| match term {
        _ if !term.contains_outer() => true,
        _ if has_subquery(term) || term.is_volatile() => false,
        _ if !under_aggregate => true,
        Expr::BinaryExpr(key) if key.op == Operator::Eq => {
            is_inner(&key.left) && !key.right.any_column_refs() || is_inner(&key.right) && !key.left.any_column_refs()
        }
        _ => false,
    };
    match plan {
        _ if !is_correlated(plan) => true,
        LogicalPlan::Filter(filter) => {
            !at_scalar_top
                && split_conjunction(&filter.predicate).iter().all(is_liftable)
                && can_lift(&filter.input, false, under_aggregate)
        }
        _ if plan.contains_outer_reference() => false,
        LogicalPlan::Projection(projection) => can_lift(&projection.input, at_scalar_top, under_aggregate),
        LogicalPlan::Aggregate(aggregate) => match aggregate.group_expr[..] {
            [] => at_scalar_top && can_lift(&aggregate.input, false, true),
            [Expr::GroupingSet(_)] => false,
            _ => can_lift(&aggregate.input, false, true),
        },
        _ => false,
    }
}

/// A plan that no longer reads the outer row, and its columns that hold the domain.
type Flat = (LogicalPlan, Vec<Expr>);

struct Domain<'d> {
    resolver: &'d Resolver<'d>,
    source: LogicalPlan,
    outer: Vec<Typed>,
}

/// The outer rows are computed again for the domain, and a LIMIT without an order may then keep others.
fn without_unordered_limit(plan: &LogicalPlan) -> Result<LogicalPlan> {
    Ok(match plan {
        LogicalPlan::Limit(limit) if !matches!(*limit.input, LogicalPlan::Sort(_)) => {
            without_unordered_limit(&limit.input)?
        }
        LogicalPlan::Projection(_) | LogicalPlan::Filter(_) | LogicalPlan::Sort(_) => {
            plan.with_new_exprs(plan.expressions(), vec![without_unordered_limit(plan.inputs()[0])?])?
        }
        _ => plan.clone(),
    })
}

impl Resolver<'_> {
    /// Each row of `outer` with the rows that `plan` gives for it, or with NULLs. `source` has those rows, or more.
    pub(super) fn join_dependent(
        &self,
        outer: LogicalPlan,
        source: &LogicalPlan,
        plan: LogicalPlan,
    ) -> Result<LogicalPlan> {
        let (flat, is_own) = self.flattened(plan, &outer, source)?;
        self.join_plans(outer, flat, JoinType::Left, Some(is_own))
    }

    /// `plan` for all the outer rows at once, and the condition that pairs an outer row with its own rows.
    pub(super) fn flattened(
        &self,
        plan: LogicalPlan,
        outer: &LogicalPlan,
        source: &LogicalPlan,
    ) -> Result<(LogicalPlan, Expr)> {
        let columns = outer_columns(&plan);
        columns.iter().try_for_each(|column| require_ordered(&column.data_type, "read by this form of subquery"))?;
        let own = expressions(columns.clone());
        let has_all = own.iter().filter_map(Expr::try_as_col).all(|column| source.schema().has_column(column));
        let source = without_unordered_limit(if has_all { source } else { outer })?;
        let is_random = source.exists(|node| Ok(node.expressions().iter().any(Expr::is_volatile)))?;
        refuse([(is_random, "This form of correlated subquery, on rows with random values,")])?;
        let domain = Domain { resolver: self, source, outer: columns };
        let (flat, keys) = domain.flatten(plan)?;
        Ok((flat, domain.all_same(&own, &keys)))
    }

    /// A plan that is used twice is planned twice, and so is each one inside it.
    pub(super) fn copy(&self, plan: &LogicalPlan) -> Result<LogicalPlan> {
        plan.apply_with_subqueries(|_| Ok(self.relations.add(1).map(|()| TreeNodeRecursion::Continue)?))?;
        Ok(plan.clone())
    }
}

impl Domain<'_> {
    fn fresh_names(&self) -> Vec<String> {
        self.outer.iter().map(|_| self.resolver.unique_name("outer")).collect()
    }

    fn all_same(&self, left: &[Expr], right: &[Expr]) -> Expr {
        let pairs = self.outer.iter().zip(left.iter().zip(right)).map(|(column, (left, right))| {
            let typed = |expr: &Expr| Typed::new(expr.clone(), column.data_type.clone());
            is_same(typed(left), typed(right)).expr
        });
        balance(Operator::And, pairs.collect())
    }

    fn values(&self) -> Result<Flat> {
        let names = self.fresh_names();
        let renamed =
            self.outer.iter().zip(&names).map(|(column, name)| normalized(column.clone()).expr.alias(name)).collect();
        let values = projection(self.resolver.copy(&self.source)?, renamed)?;
        Ok((LogicalPlan::Distinct(Distinct::All(Arc::new(values))), names.iter().map(|name| reference(name)).collect()))
    }

    /// Makes the expression read the domain in place of the outer row.
    fn bind(&self, expr: Expr, keys: &[Expr]) -> Result<Expr> {
        let replace = |node: Expr| {
            let Expr::OuterReferenceColumn(_, column) = &node else { return Ok(Transformed::no(node)) };
            let at = self.outer.iter().position(|outer| outer.expr.try_as_col() == Some(column));
            Ok(at.map_or(Transformed::no(node), |at| Transformed::yes(keys[at].clone())))
        };
        Ok(expr.transform_up(replace)?.data)
    }

    fn input(&self, input: Arc<LogicalPlan>) -> Result<Flat> {
        self.flatten(Arc::unwrap_or_clone(input))
    }

    fn flatten(&self, plan: LogicalPlan) -> Result<Flat> {
        if !is_correlated(&plan) {
            let (domain, keys) = self.values()?;
            return Ok((self.resolver.join_plans(domain, plan, JoinType::Inner, None)?, keys));
        }
        match plan {
            LogicalPlan::Filter(filter) => {
                let (input, keys) = self.input(filter.input)?;
                Ok((self.resolver.filter(input, self.bind(filter.predicate, &keys)?)?, keys))
            }
            LogicalPlan::Projection(node) => {
                let (input, keys) = self.input(node.input)?;
                let exprs =
                    node.expr.into_iter().map(|expr| self.bind(expr, &keys)).chain(keys.iter().cloned().map(Ok));
                Ok((projection(input, exprs.collect::<Result<_>>()?)?, keys))
            }
            LogicalPlan::Sort(sort) => {
                let (input, keys) = self.input(sort.input)?;
                Ok((LogicalPlan::Sort(Sort { input: Arc::new(input), ..sort }), keys))
            }
            LogicalPlan::Distinct(Distinct::All(input)) => {
                let (input, keys) = self.input(input)?;
                Ok((LogicalPlan::Distinct(Distinct::All(Arc::new(input))), keys))
            }
            LogicalPlan::Unnest(unnest) => {
                let (input, keys) = self.input(unnest.input)?;
                Ok((LogicalPlan::Unnest(Unnest::try_new(Arc::new(input), unnest.exec_columns, unnest.options)?), keys))
            }
            LogicalPlan::Window(mut window) => {
                let (input, keys) = self.input(window.input)?;
                for call in &mut window.window_expr {
                    if let Expr::WindowFunction(call) = unaliased(call) {
                        call.params.partition_by.extend(keys.iter().cloned());
                    }
                }
                Ok((LogicalPlan::Window(Window::try_new(window.window_expr, Arc::new(input))?), keys))
            }
            LogicalPlan::Aggregate(aggregate) => self.aggregate(aggregate),
            LogicalPlan::Limit(limit) => self.limit(limit),
            LogicalPlan::Union(union) => self.union(union),
            LogicalPlan::Join(join) => self.join(join),
            _ => bail!(Unsupported, "A recursive query that reads a column of the outer query is not supported."),
        }
    }

    fn aggregate(&self, Aggregate { input, mut group_expr, mut aggr_expr, .. }: Aggregate) -> Result<Flat> {
        let (mut input, mut keys) = self.input(input)?;
        // Without GROUP BY, an outer row that matches nothing still has a result: that of no rows.
        if group_expr.is_empty() {
            let (marker, (domain, own_keys)) = (self.resolver.unique_name("matched"), self.values()?);
            let marked = self.resolver.with_columns(input, vec![(lit(true), marker.clone())])?;
            input = self.resolver.join_plans(domain, marked, JoinType::Left, Some(self.all_same(&own_keys, &keys)))?;
            keys = own_keys;
            for call in &mut aggr_expr {
                if let Expr::AggregateFunction(call) = unaliased(call) {
                    let own = call.params.filter.take().map(|filter| *filter);
                    call.params.filter = Some(own.into_iter().fold(reference(&marker).is_not_null(), Expr::and).into());
                }
            }
        }
        refuse([(
            matches!(group_expr[..], [Expr::GroupingSet(_)]),
            "A column of the outer query under grouping sets",
        )])?;
        group_expr.extend(keys.clone());
        Ok((LogicalPlan::Aggregate(Aggregate::try_new(Arc::new(input), group_expr, aggr_expr)?), keys))
    }

    fn limit(&self, limit: Limit) -> Result<Flat> {
        let (SkipType::Literal(skip), FetchType::Literal(fetch)) = (limit.get_skip_type()?, limit.get_fetch_type()?)
        else {
            bail!(Internal, "A limit must be a constant.");
        };
        let order = order_of(&limit.input);
        let (input, keys) = self.input(limit.input)?;
        let (numbered, number) = self.resolver.numbered(input, keys.clone(), order)?;
        let last = fetch.map_or(u64::MAX, |fetch| (skip + fetch) as u64);
        Ok((self.resolver.filter(numbered, number.between(lit(skip as u64 + 1), lit(last)))?, keys))
    }

    fn union(&self, union: Union) -> Result<Flat> {
        let names = self.fresh_names();
        let branches = union.inputs.into_iter().map(|branch| {
            let own = branch.schema().columns().into_iter().map(Expr::Column);
            let (branch, keys) = self.input(branch)?;
            projection(branch, own.chain(keys.into_iter().zip(&names).map(|(key, name)| key.alias(name))).collect())
                .map(Arc::new)
        });
        let union = LogicalPlan::Union(Union::try_new(branches.collect::<Result<_>>()?)?);
        Ok((union, names.iter().map(|name| reference(name)).collect()))
    }

    /// A side needs the domain if it reads the outer row, or if the join keeps its unmatched rows.
    fn join(&self, Join { left, right, join_type, filter, .. }: Join) -> Result<Flat> {
        refuse([(join_type == JoinType::Full, "A column of the outer query in or under a full join")])?;
        let right_has_it = is_correlated(&right) || join_type == JoinType::Right;
        let left_has_it =
            is_correlated(&left) || !right_has_it || !matches!(join_type, JoinType::Inner | JoinType::Right);
        let side = |plan, has_it| if has_it { self.input(plan) } else { Ok((Arc::unwrap_or_clone(plan), Vec::new())) };
        let ((left, left_keys), (right, right_keys)) = (side(left, left_has_it)?, side(right, right_has_it)?);
        let pairing = (left_has_it && right_has_it).then(|| self.all_same(&left_keys, &right_keys));
        let keys = if left_has_it && join_type != JoinType::Right { left_keys } else { right_keys };
        let filter = filter.map(|filter| self.bind(filter, &keys)).transpose()?;
        Ok((
            self.resolver.join_plans(left, right, join_type, pairing.into_iter().chain(filter).reduce(Expr::and))?,
            keys,
        ))
    }
}

fn unaliased(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Alias(alias) => &mut alias.expr,
        bare => bare,
    }
}

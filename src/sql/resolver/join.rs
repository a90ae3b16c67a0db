//! Joins. DataFusion's optimiser finds the keys in their conditions.

use std::sync::Arc;

use datafusion::common::NullEquality;
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::logical_expr::{self, Expr, JoinType, LogicalPlan, Operator};

use super::correlation::is_correlated;
use super::generator::is_generator;
use super::scope::{Column, Environment, Relation, Scope, find};
use super::subquery::{Site, has_subquery, is_correlated_scalar, is_pending};
use super::table::renamed;
use super::{Resolver, refuse};
use crate::error::{Place, Result, bail};
use crate::sql::syntax::tree::{Body, Join, JoinKind, Name, On, Query, Select, Table};
use crate::sql::typed::contains;
use crate::sql::typed::key::with_null_safe_keys;
use crate::sql::typed::logic::balance;
use crate::values::types::same_name;

impl Resolver<'_> {
    pub(super) fn join(&self, left: Relation, join: &Join, environment: Environment) -> Result<Relation> {
        let join_type = match join.kind {
            JoinKind::Inner => JoinType::Inner,
            JoinKind::Left => JoinType::Left,
            JoinKind::Right => JoinType::Right,
            JoinKind::Full => JoinType::Full,
            JoinKind::Semi => JoinType::LeftSemi,
            JoinKind::Anti => JoinType::LeftAnti,
        };
        if join.is_lateral {
            return self.lateral_join(left, join, join_type, environment);
        }
        let right = self.table(&join.right, environment)?;
        let optional_side = if join_type == JoinType::Right { &left } else { &right };
        let is_refused = join_type != JoinType::Inner && is_correlated(&optional_side.plan);
        refuse([(is_refused, "A column of the outer query on the optional side of a join")])?;
        match &join.on {
            On::Using(keys) => self.join_using(left, right, join_type, keys, environment),
            On::Natural => {
                let is_shared = |own: &&Column| {
                    !own.is_hidden
                        && right.columns.iter().any(|other| !other.is_hidden && same_name(&own.name, &other.name))
                };
                let name = |column: &Column| Name { text: column.name.clone(), place: Place::START };
                let keys: Vec<_> = left.columns.iter().filter(is_shared).map(name).collect();
                self.join_using(left, right, join_type, &keys, environment)
            }
            on => self.join_on(left, right, join_type, (on, None), environment),
        }
    }

    fn on_condition(&self, on: &On, columns: &[Column], environment: Environment) -> Result<Option<Expr>> {
        let On::Condition(condition) = on else { return Ok(None) };
        self.typed_condition(condition, "ON", &Scope::new(environment, "ON", columns)).map(Some)
    }

    /// The rows must also pass `pairing`.
    fn join_on(
        &self,
        mut left: Relation,
        mut right: Relation,
        join_type: JoinType,
        (on, pairing): (&On, Option<Expr>),
        environment: Environment,
    ) -> Result<Relation> {
        let (left_width, mut columns) = (left.columns.len(), left.columns);
        columns.extend(right.columns);
        let mut condition = pairing.into_iter().chain(self.on_condition(on, &columns, environment)?).reduce(Expr::and);
        if !keeps_right(join_type) {
            columns.truncate(left_width);
        }
        if let Some(on) = condition.take_if(|on| has_subquery(on)) {
            refuse([(contains(&on, is_correlated_scalar), "A correlated scalar subquery in ON")])?;
            if join_type == JoinType::Inner {
                return Ok(Relation {
                    plan: self.filter(self.join_plans(left.plan, right.plan, join_type, None)?, on)?,
                    columns,
                });
            }
            let to_its_side = |mut node: Expr| {
                if !is_pending(&node) {
                    return Ok(Transformed::no(node));
                }
                let has_all =
                    |side: &&mut LogicalPlan| node.column_refs().iter().all(|it| side.schema().has_column(it));
                let Some(side) = [&mut left.plan, &mut right.plan].into_iter().find(has_all) else {
                    bail!(
                        Unsupported,
                        "A subquery that reads both sides of an outer, semi or anti join is not supported."
                    );
                };
                *side = self.attach(std::mem::take(side), [&mut node], Site::Other)?;
                Ok(Transformed::yes(node))
            };
            condition = Some(on.transform_up(to_its_side)?.data);
        }
        Ok(Relation { plan: self.join_plans(left.plan, right.plan, join_type, condition)?, columns })
    }

    /// The right side reads each row of the left.
    fn lateral_join(
        &self,
        left: Relation,
        join: &Join,
        join_type: JoinType,
        environment: Environment,
    ) -> Result<Relation> {
        refuse([
            (!matches!(join_type, JoinType::Inner | JoinType::Left), "LATERAL in a right, full, semi or anti join"),
            (matches!(join.on, On::Using(_) | On::Natural), "LATERAL with USING or NATURAL"),
        ])?;
        let (table, alias) = match &join.right {
            Table::Aliased(table, alias) => (&**table, Some(alias)),
            table => (table, None),
        };
        let scope = Scope::new(environment, "LATERAL", &left.columns);
        // What needs only the row itself is computed beside it, with no join.
        let beside = match table {
            // Spark drops the rows that generate nothing here, though the join should keep them.
            Table::Function(_) if join_type == JoinType::Left && matches!(join.on, On::Nothing) => {
                bail!(
                    Unsupported,
                    "LEFT JOIN LATERAL of a function needs an ON. Or use a function such as explode_outer."
                )
            }
            _ if join_type == JoinType::Left && !matches!(join.on, On::Nothing) => None,
            Table::Function(call) if is_generator(call) => {
                Some(self.generated(left.plan.clone(), call, false, &scope)?)
            }
            Table::Subquery(query) => bare_list(query)
                .map(|select| self.listed_beside(left.plan.clone(), select, &scope))
                .transpose()?
                .flatten(),
            Table::Function(_) => None,
            _ => bail!(InvalidStatement, "LATERAL needs a subquery or a function that gives rows."),
        };
        if let Some(relation) = beside {
            let Relation { plan, columns } = alias.into_iter().try_fold(relation, renamed)?;
            let columns = [left.columns, columns].concat();
            let condition = self.on_condition(&join.on, &columns, environment)?;
            return Ok(Relation {
                plan: condition.into_iter().try_fold(plan, |plan, it| self.filter(plan, it))?,
                columns,
            });
        }
        let mut right = self.table(&join.right, Environment { outer: Some(&scope), ..environment })?;
        let mut pairing = None;
        if is_correlated(&right.plan) {
            let (plan, is_own) = self.flattened(right.plan, &left.plan, &left.plan)?;
            (right.plan, pairing) = (plan, Some(is_own));
        }
        self.join_on(left, right, join_type, (&join.on, pairing), environment)
    }

    /// `None` if an item is not a plain value.
    fn listed_beside(&self, input: LogicalPlan, select: &Select, scope: &Scope) -> Result<Option<Relation>> {
        let mut columns = Vec::new();
        for item in &select.items {
            let (Ok(value), [] | [_]) = (self.expression(&item.value, scope), &item.aliases[..]) else {
                return Ok(None);
            };
            columns.push(Column::new(
                item.aliases.first().map_or_else(|| item.value.label(), |it| it.text.clone()),
                value,
            ));
        }
        self.extend(input, columns).map(Some)
    }

    fn join_using(
        &self,
        mut left: Relation,
        mut right: Relation,
        join_type: JoinType,
        keys: &[Name],
        environment: Environment,
    ) -> Result<Relation> {
        let (mut conditions, mut merged, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for key in keys.chunks(1) {
            let take = |side: &mut Relation| -> Result<Column> {
                let Some((found, _)) = find(&side.columns, key)? else {
                    return Err(Scope::new(environment, "USING", &side.columns).not_found(key));
                };
                let at = side.columns.iter().take_while(|column| !std::ptr::eq(*column, found)).count();
                Ok(side.columns.remove(at))
            };
            let (left, right) = (take(&mut left)?, take(&mut right)?);
            conditions.push(self.rules.get().compare(left.value.clone(), Operator::Eq, right.value.clone())?.expr);
            let (shown, others) = match join_type {
                JoinType::Full => {
                    let either = self.rules.get().coalesce(vec![left.value.clone(), right.value.clone()], "USING")?;
                    (Column::new(&left.name, either), vec![left, right])
                }
                JoinType::Right => (right, vec![left]),
                _ => (left, Vec::from_iter(keeps_right(join_type).then_some(right))),
            };
            merged.push(shown);
            hidden.extend(others.into_iter().map(|column| Column { is_hidden: true, ..column }));
        }
        let condition = (!conditions.is_empty()).then(|| balance(Operator::And, conditions));
        let plan = self.join_plans(left.plan, right.plan, join_type, condition)?;
        let mut relation = match join_type {
            JoinType::Full => self.extend(plan, merged)?,
            _ => Relation { plan, columns: merged },
        };
        relation.columns.extend(hidden.into_iter().chain(left.columns));
        relation.columns.extend(right.columns.into_iter().filter(|_| keeps_right(join_type)));
        Ok(relation)
    }

    pub(super) fn join_plans(
        &self,
        left: LogicalPlan,
        right: LogicalPlan,
        join_type: JoinType,
        condition: Option<Expr>,
    ) -> Result<LogicalPlan> {
        self.joins.add(1)?;
        self.expressions.add(left.schema().fields().len() + right.schema().fields().len())?;
        let condition = condition
            .map(with_null_safe_keys)
            .or_else(|| (join_type != JoinType::Inner).then(|| logical_expr::lit(true)));
        let (left, right, on) = (Arc::new(left), Arc::new(right), logical_expr::JoinConstraint::On);
        let nulls = NullEquality::NullEqualsNothing;
        Ok(LogicalPlan::Join(logical_expr::Join::try_new(
            left,
            right,
            Vec::new(),
            condition,
            join_type,
            on,
            nulls,
            false,
        )?))
    }
}

fn keeps_right(join_type: JoinType) -> bool {
    !matches!(join_type, JoinType::LeftSemi | JoinType::LeftAnti)
}

/// The SELECT of a query that is nothing but its select list.
fn bare_list(query: &Query) -> Option<&Select> {
    let Query { body: Body::Select(select), limit: None, offset: None, .. } = query else { return None };
    let is_bare =
        matches!(**select, Select { from: None, selection: None, group_by: None, having: None, qualify: None, .. });
    (is_bare && query.with.is_empty()).then_some(select)
}

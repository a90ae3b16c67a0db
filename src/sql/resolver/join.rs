//! The FROM clause as a whole. DataFusion's optimiser finds the join keys in the conditions.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::common::NullEquality;
use datafusion::logical_expr::{self, Expr, JoinType, LogicalPlan, LogicalPlanBuilder, Operator};
use sqlparser::ast::{self, Ident, JoinConstraint, JoinOperator, TableWithJoins};

use super::scope::{Column, Environment, Relation, Scope, find};
use super::sources::parts;
use super::{Resolver, excerpt, refuse};
use crate::error::{Result, bail};
use crate::sql::typed::logic::balance;
use crate::values::types::same_name;

impl Resolver<'_> {
    /// As in Spark, a comma binds no more loosely than JOIN: an ON sees every table to its left.
    pub(super) fn from(&self, from: &[TableWithJoins], environment: Environment) -> Result<Relation> {
        let mut so_far = None;
        for TableWithJoins { relation, joins } in from {
            let mut left = self.table_factor(relation, environment)?;
            if let Some(earlier) = so_far {
                left = self.join(earlier, left, JoinType::Inner, &JoinConstraint::None, environment)?;
            }
            for join in joins {
                let (join_type, constraint) = kind_of(join)?;
                left = self.join(
                    left,
                    self.table_factor(&join.relation, environment)?,
                    join_type,
                    constraint,
                    environment,
                )?;
            }
            so_far = Some(left);
        }
        match so_far {
            Some(relation) => Ok(relation),
            None => Ok(Relation { plan: LogicalPlanBuilder::empty(true).build()?, columns: Vec::new() }),
        }
    }

    fn join(
        &self,
        left: Relation,
        right: Relation,
        join_type: JoinType,
        constraint: &JoinConstraint,
        environment: Environment,
    ) -> Result<Relation> {
        let on = match constraint {
            JoinConstraint::On(condition) => Some(condition),
            JoinConstraint::None => None,
            JoinConstraint::Using(names) => {
                refuse([(names.iter().any(|name| name.0.len() > 1), "A qualified name in USING")])?;
                let keys = names.iter().flat_map(parts).cloned().collect();
                return self.join_using(left, right, join_type, keys, environment);
            }
            JoinConstraint::Natural => {
                let is_shared = |own: &&Column| {
                    !own.is_hidden
                        && right.columns.iter().any(|other| !other.is_hidden && same_name(&own.name, &other.name))
                };
                let keys = left.columns.iter().filter(is_shared).map(|column| Ident::new(&column.name)).collect();
                return self.join_using(left, right, join_type, keys, environment);
            }
        };
        let (left_width, mut columns) = (left.columns.len(), left.columns);
        columns.extend(right.columns);
        let condition = match on.map(|on| self.expression(on, &Scope::new(environment, "ON", &columns))).transpose()? {
            Some(on) if on.data_type != DataType::Boolean => {
                bail!(TypeMismatch, "ON needs a boolean, not {}.", on.type_name())
            }
            on => on.map(|on| on.expr),
        };
        if !keeps_right(join_type) {
            columns.truncate(left_width);
        }
        Ok(Relation { plan: self.join_plans(left.plan, right.plan, join_type, condition)?, columns })
    }

    fn join_using(
        &self,
        mut left: Relation,
        mut right: Relation,
        join_type: JoinType,
        keys: Vec<Ident>,
        environment: Environment,
    ) -> Result<Relation> {
        let (mut conditions, mut merged, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for key in &keys {
            let take = |side: &mut Relation| -> Result<Column> {
                let Some((found, _)) = find(&side.columns, &[key])? else {
                    return Err(Scope::new(environment, "USING", &side.columns).not_found(&[key]));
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
        let condition = condition.or_else(|| (join_type != JoinType::Inner).then(|| logical_expr::lit(true)));
        condition.iter().try_for_each(|condition| self.check_inlined_size(condition))?;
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

fn kind_of(join: &ast::Join) -> Result<(JoinType, &JoinConstraint)> {
    let ast::Join { relation: _, global, join_operator } = join;
    refuse([(*global, "GLOBAL JOIN")])?;
    Ok(match join_operator {
        JoinOperator::Join(on) | JoinOperator::Inner(on) | JoinOperator::CrossJoin(on) => (JoinType::Inner, on),
        JoinOperator::Left(on) | JoinOperator::LeftOuter(on) => (JoinType::Left, on),
        JoinOperator::Right(on) | JoinOperator::RightOuter(on) => (JoinType::Right, on),
        JoinOperator::FullOuter(on) => (JoinType::Full, on),
        JoinOperator::Semi(on) | JoinOperator::LeftSemi(on) => (JoinType::LeftSemi, on),
        JoinOperator::Anti(on) | JoinOperator::LeftAnti(on) => (JoinType::LeftAnti, on),
        _ => bail!(Unsupported, "{} is not supported.", excerpt(join).trim()),
    })
}

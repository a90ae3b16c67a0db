//! UNION, INTERSECT and EXCEPT.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::{Distinct, Expr, JoinType, LogicalPlan, Operator, Union, binary_expr};

use super::scope::{Column, Environment, Relation};
use super::{Resolver, projection, reference};
use crate::error::{Result, bail};
use crate::sql::syntax::tree::{Body, SetOperator, SetStep};
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::key::{holds_nested_floats, normalized};
use crate::sql::typed::logic::balance;
use crate::sql::typed::{Detail, Typed};

/// A union that more branches may join, so that a long chain is one node.
struct OpenUnion {
    branches: Vec<Arc<LogicalPlan>>,
    columns: Vec<Column>,
    is_distinct: bool,
}

impl OpenUnion {
    fn close(self) -> Result<Relation> {
        let relation = Relation { plan: LogicalPlan::Union(Union::try_new(self.branches)?), columns: self.columns };
        if self.is_distinct { distinct(relation) } else { Ok(relation) }
    }
}

/// The plan must have no columns but the relation's.
pub fn distinct(Relation { mut plan, columns }: Relation) -> Result<Relation> {
    columns.iter().try_for_each(|column| require_ordered(&column.value.data_type, "made distinct"))?;
    if plan.schema().fields().iter().any(|field| holds_nested_floats(field.data_type())) {
        let own = plan.schema().iter().map(|(qualifier, field)| {
            let column = Typed::new(Expr::Column((qualifier, field).into()), field.data_type().clone());
            normalized(column).expr.alias_qualified(qualifier.cloned(), field.name())
        });
        let exprs = own.collect();
        plan = projection(plan, exprs)?;
    }
    Ok(Relation { plan: LogicalPlan::Distinct(Distinct::All(Arc::new(plan))), columns })
}

impl Resolver<'_> {
    pub(super) fn set_operations(&self, first: &Body, steps: &[SetStep], environment: Environment) -> Result<Relation> {
        let mut so_far = self.body(first, environment)?;
        let mut steps = steps.iter().map(|step| self.body(&step.operand, environment).map(|operand| (step, operand)));
        let mut next = steps.next().transpose()?;
        while let Some((&SetStep { operator, is_distinct, place, .. }, right)) = next {
            let mut columns = self.fresh_columns(&so_far.columns);
            let types = self.set_types(&columns, &right.columns, operator.word()).map_err(|error| error.at(place))?;
            for ((column, wider), other) in columns.iter_mut().zip(&types).zip(&right.columns) {
                column.value.detail = Detail::common([&column.value, &other.value]);
                (column.value.data_type, column.qualifier) = (wider.clone(), None);
            }
            let left = self.conform(so_far, &columns)?;
            next = steps.next().transpose()?;
            if operator != SetOperator::Union {
                so_far = self.compare_sets(Relation { plan: left, columns }, right, operator, is_distinct)?;
                continue;
            }
            let branches = vec![Arc::new(left), Arc::new(self.conform(right, &columns)?)];
            let mut union = OpenUnion { branches, columns, is_distinct };
            while let Some((step, branch)) = next.take_if(|(step, branch)| {
                let mut pairs = union.columns.iter().zip(&branch.columns);
                step.operator == SetOperator::Union
                    && (step.is_distinct || !union.is_distinct)
                    && self.set_types(&union.columns, &branch.columns, "UNION").is_ok_and(|wider| wider == types)
                    && pairs.all(|(own, other)| Detail::common([&own.value, &other.value]) == own.value.detail)
            }) {
                union.branches.push(Arc::new(self.conform(branch, &union.columns)?));
                union.is_distinct = step.is_distinct;
                next = steps.next().transpose()?;
            }
            self.joins.add(usize::from(next.is_some()))?;
            so_far = union.close()?;
        }
        Ok(so_far)
    }

    pub(super) fn set_types(&self, left: &[Column], right: &[Column], what: &str) -> Result<Vec<DataType>> {
        if left.len() != right.len() {
            bail!(InvalidStatement, "The sides of {what} have {} and {} columns.", left.len(), right.len());
        }
        let pairs = left.iter().zip(right);
        pairs
            .map(|(left, right)| self.rules.get().common_type([&left.value.data_type, &right.value.data_type], what))
            .collect()
    }

    /// Columns with the same names and types, which no plan has yet.
    pub(super) fn fresh_columns(&self, columns: &[Column]) -> Vec<Column> {
        let fresh = |column: &Column| {
            let expr = reference(&self.unique_name(&column.name));
            Column { value: Typed { expr, ..column.value.clone() }.computed(), ..column.clone() }
        };
        columns.iter().map(fresh).collect()
    }

    /// A plan with exactly the `wanted` columns, filled by position.
    pub(super) fn conform(&self, relation: Relation, wanted: &[Column]) -> Result<LogicalPlan> {
        let exprs = relation.columns.into_iter().zip(wanted).map(|(column, wanted)| {
            let value = self.rules.get().cast(column.value, &wanted.value.data_type)?;
            Ok(value.expr.alias(wanted.value.expr.to_string()))
        });
        projection(relation.plan, exprs.collect::<Result<_>>()?)
    }

    /// With ALL, equal rows are numbered on each side, so that each copy matches at most one other.
    fn compare_sets(
        &self,
        left: Relation,
        right: Relation,
        operator: SetOperator,
        is_distinct: bool,
    ) -> Result<Relation> {
        left.columns.iter().try_for_each(|column| require_ordered(&column.value.data_type, "compared"))?;
        let columns = self.fresh_columns(&left.columns);
        let right = Relation { plan: self.conform(right, &columns)?, columns };
        // Before the join, which visits every pair of equal rows although it needs only one.
        let left = if is_distinct { distinct(left)? } else { left };
        let keyed = |plan: LogicalPlan, columns: &[Column]| -> Result<_> {
            let mut keys: Vec<Expr> = columns.iter().map(|column| normalized(column.value.clone()).expr).collect();
            if is_distinct {
                return Ok((plan, keys));
            }
            let (plan, copy) = self.numbered(plan, keys.clone(), Vec::new())?;
            keys.push(copy);
            Ok((plan, keys))
        };
        let (left_plan, left_keys) = keyed(left.plan, &left.columns)?;
        let (right_plan, right_keys) = keyed(right.plan, &right.columns)?;
        let equal = left_keys.into_iter().zip(right_keys).map(|(a, b)| binary_expr(a, Operator::IsNotDistinctFrom, b));
        let join_type = if operator == SetOperator::Intersect { JoinType::LeftSemi } else { JoinType::LeftAnti };
        let plan = self.join_plans(left_plan, right_plan, join_type, Some(balance(Operator::And, equal.collect())))?;
        Ok(Relation { plan, columns: left.columns })
    }
}

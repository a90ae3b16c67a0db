//! How many rows an operator will give, from the footers' statistics. Only the speed of a plan depends on it.

use std::collections::HashMap;
use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Schema};
use datafusion::common::{JoinType, ScalarValue, Statistics};
use datafusion::error::Result;
use datafusion::logical_expr::Operator;
use datafusion::physical_expr::expressions::{
    BinaryExpr, CastExpr, Column, InListExpr, IsNotNullExpr, IsNullExpr, LikeExpr, Literal, NotExpr,
};
use datafusion::physical_expr::split_conjunction;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::aggregates::AggregateExec;
use datafusion::physical_plan::filter::FilterExec;
use datafusion::physical_plan::joins::{CrossJoinExec, HashJoinExec, NestedLoopJoinExec};
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::statistics::{StatisticsArgs, StatisticsContext};
use datafusion::physical_plan::union::UnionExec;

use super::Expression;

const UNKNOWN_ROWS: f64 = 1000.0;
/// The share of rows that a search for one value keeps, and that of any other condition, where nothing says better.
const MATCHING_SHARE: f64 = 0.1;
const PASSING_SHARE: f64 = 0.33;
/// That of the pairs which a join's further condition keeps.
pub(super) const PAIRING_SHARE: f64 = 0.5;
const VARIABLE_BYTES: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Estimate {
    pub rows: f64,
    pub columns: Vec<Spread>,
}

/// A column as it is in its table, before any condition.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    table_rows: f64,
    values: Option<f64>,
    bounds: Option<[f64; 2]>,
}

impl Spread {
    fn unknown(table_rows: f64) -> Self {
        Self { table_rows, values: None, bounds: None }
    }

    /// Of two columns that a join has made equal.
    pub fn joined(self, other: Self) -> Self {
        let values = |it: &Self| it.values.unwrap_or(it.table_rows);
        let fewer = if values(&other) < values(&self) { other } else { self };
        Self { table_rows: self.table_rows.max(other.table_rows), values: Some(values(&fewer)), ..fewer }
    }

    pub fn bounds(self) -> Option<[f64; 2]> {
        self.bounds
    }

    fn range(self) -> Option<f64> {
        self.bounds.map(|[least, most]| most - least + 1.0)
    }
}

impl Estimate {
    /// Given those of the operator's inputs.
    pub fn of(node: &Arc<dyn ExecutionPlan>, inputs: &[Self]) -> Result<Self> {
        let mut estimate = match inputs {
            [] => Self::of_scan(&*StatisticsContext::new().compute(node.as_ref(), &StatisticsArgs::new())?),
            [input] => input.through(node),
            _ if node.is::<UnionExec>() => {
                let total = |part: &dyn Fn(&Self) -> f64| inputs.iter().map(part).sum();
                let columns = inputs[0].columns.iter().enumerate();
                let joined = |(at, &first): (usize, &Spread)| Spread {
                    table_rows: total(&|it| it.columns[at].table_rows),
                    ..first
                };
                Self { rows: total(&|it| it.rows), columns: columns.map(joined).collect() }
            }
            [left, right, ..] => Self::of_join(node, left, right).unwrap_or_else(|| left.clone()),
        };
        estimate.rows = estimate.rows.min(node.fetch().map_or(f64::MAX, |rows| rows as f64)).max(1.0);
        estimate.columns.resize(node.schema().fields().len(), Spread::unknown(estimate.rows));
        Ok(estimate)
    }

    pub fn of_scan(statistics: &Statistics) -> Self {
        let rows = statistics.num_rows.get_value().map_or(UNKNOWN_ROWS, |&rows| rows.max(1) as f64);
        let columns = statistics.column_statistics.iter().map(|column| {
            let [least, most] = [&column.min_value, &column.max_value].map(|bound| number(bound.get_value()?));
            let spread = Spread { bounds: least.zip(most).map(Into::into), ..Spread::unknown(rows) };
            let counted = column.distinct_count.get_value().map(|&values| values as f64);
            Spread { values: counted.or(spread.range()).map(|values| values.clamp(1.0, rows)), ..spread }
        });
        Self { rows, columns: columns.collect() }
    }

    fn through(&self, node: &Arc<dyn ExecutionPlan>) -> Self {
        if let Some(filter) = node.downcast_ref::<FilterExec>() {
            let rows = self.rows * self.share(filter.predicate());
            return Self { rows, ..self.clone() }.projected(filter.projection().as_deref());
        }
        if let Some(projection) = node.downcast_ref::<ProjectionExec>() {
            return Self {
                rows: self.rows,
                columns: projection.expr().iter().map(|it| self.spread(&it.expr)).collect(),
            };
        }
        let Some(aggregate) = node.downcast_ref::<AggregateExec>() else { return self.clone() };
        let keys = Vec::from_iter(aggregate.group_expr().expr().iter().map(|(key, _)| self.spread(key)));
        let most: f64 = keys.iter().map(|key| key.values.unwrap_or(key.table_rows * MATCHING_SHARE).max(1.0)).product();
        let columns = keys.into_iter().map(|key| Spread { table_rows: key.table_rows.min(most), ..key });
        Self { rows: self.rows.min(most), columns: columns.collect() }
    }

    fn of_join(node: &Arc<dyn ExecutionPlan>, left: &Self, right: &Self) -> Option<Self> {
        let all = left.rows * right.rows;
        let (pairs, join_type, projection) = if let Some(join) = node.downcast_ref::<HashJoinExec>() {
            let keys = join.on().iter().map(|(one, other)| [left.spread(one), right.spread(other)]);
            let share = join.filter().map_or(1.0, |_| PAIRING_SHARE);
            (pairs([left.rows, right.rows], keys) * share, *join.join_type(), join.projection.as_deref())
        } else if let Some(join) = node.downcast_ref::<NestedLoopJoinExec>() {
            (all * PASSING_SHARE, *join.join_type(), join.projection().as_deref())
        } else {
            (node.is::<CrossJoinExec>().then_some(all)?, JoinType::Inner, None)
        };
        let both = |rows| Self { rows, columns: [&left.columns[..], &right.columns[..]].concat() };
        let matched = |side: &Self| Self { rows: side.rows.min(pairs), ..side.clone() };
        let unmatched = |side: &Self| Self { rows: (side.rows - pairs).max(side.rows * PASSING_SHARE), ..side.clone() };
        let joined = match join_type {
            JoinType::Inner => both(pairs),
            JoinType::Left => both(pairs.max(left.rows)),
            JoinType::Right => both(pairs.max(right.rows)),
            JoinType::Full => both(pairs.max(left.rows).max(right.rows)),
            JoinType::LeftSemi => matched(left),
            JoinType::RightSemi => matched(right),
            JoinType::LeftAnti => unmatched(left),
            JoinType::RightAnti => unmatched(right),
            JoinType::LeftMark => left.clone(),
            JoinType::RightMark => right.clone(),
        };
        Some(joined.projected(projection))
    }

    fn projected(self, columns: Option<&[usize]>) -> Self {
        let Some(columns) = columns else { return self };
        Self { columns: columns.iter().map(|&at| self.at(at)).collect(), ..self }
    }

    fn at(&self, column: usize) -> Spread {
        self.columns.get(column).copied().unwrap_or(Spread::unknown(self.rows))
    }

    fn spread(&self, expression: &Expression) -> Spread {
        column_of(expression).map_or(Spread::unknown(self.rows), |column| self.at(column))
    }

    /// The share of the rows that meet the condition. Bounds on one column make one range.
    pub fn share(&self, condition: &Expression) -> f64 {
        let (mut share, mut ranges) = (1.0, HashMap::<usize, [f64; 2]>::new());
        for term in split_conjunction(condition) {
            match self.range_kept(term) {
                Some((column, [from, to])) => {
                    let range = ranges.entry(column).or_insert([0.0, 1.0]);
                    *range = [range[0].max(from), range[1].min(to)];
                }
                None => share *= self.share_of_term(term),
            }
        }
        // Sorted, since a product depends on its order, and a plan must not.
        let mut widths = Vec::from_iter(ranges.values().map(|[from, to]| (to - from).max(1e-4)));
        widths.sort_by(f64::total_cmp);
        share * widths.iter().product::<f64>()
    }

    /// For a comparison with a constant: the column, and the part of its range from 0 to 1 that passes.
    fn range_kept(&self, term: &Expression) -> Option<(usize, [f64; 2])> {
        let comparison = term.downcast_ref::<BinaryExpr>()?;
        let column = comparison.left().downcast_ref::<Column>()?.index();
        let (bound, spread) = (number(comparison.right().downcast_ref::<Literal>()?.value())?, self.at(column));
        let (least, range) = (spread.bounds?[0], spread.range()?);
        let [before, through] = [bound, bound + 1.0].map(|bound| (bound - least) / range);
        match comparison.op() {
            Operator::Lt => Some((column, [0.0, before])),
            Operator::LtEq => Some((column, [0.0, through])),
            Operator::Gt => Some((column, [through, 1.0])),
            Operator::GtEq => Some((column, [before, 1.0])),
            _ => None,
        }
    }

    fn share_of_term(&self, term: &Expression) -> f64 {
        let one_value = |of: &Expression| self.spread(of).values.map_or(MATCHING_SHARE, f64::recip);
        let unless = |is_negated: bool, share: f64| if is_negated { (1.0 - share).max(MATCHING_SHARE) } else { share };
        if let Some(binary) = term.downcast_ref::<BinaryExpr>() {
            match binary.op() {
                Operator::Or => (self.share(binary.left()) + self.share(binary.right())).min(1.0),
                Operator::Eq | Operator::NotEq => unless(*binary.op() == Operator::NotEq, one_value(binary.left())),
                _ => PASSING_SHARE,
            }
        } else if let Some(list) = term.downcast_ref::<InListExpr>() {
            unless(list.negated(), (list.len() as f64 * one_value(list.expr())).min(1.0))
        } else if let Some(like) = term.downcast_ref::<LikeExpr>() {
            unless(like.negated(), MATCHING_SHARE)
        } else if let Some(not) = term.downcast_ref::<NotExpr>() {
            unless(true, self.share(not.arg()))
        } else if term.is::<IsNullExpr>() || term.is::<IsNotNullExpr>() {
            unless(term.is::<IsNotNullExpr>(), MATCHING_SHARE)
        } else {
            PASSING_SHARE
        }
    }
}

/// The pairs with equal keys, of two inputs with so many rows. A key's smaller table is taken to hold all its values.
pub(super) fn pairs(rows: [f64; 2], keys: impl Iterator<Item = [Spread; 2]>) -> f64 {
    let (mut combinations, mut most_values, mut tables) = (1.0, 1.0_f64, [1.0_f64; 2]);
    for sides in keys {
        let smaller = usize::from(sides[1].table_rows < sides[0].table_rows);
        let (key, other) = (sides[smaller], sides[1 - smaller]);
        let values = match (key.values.unwrap_or(key.table_rows), other.values) {
            // A calendar has more days than the facts, and people ask about those that have facts.
            (all, Some(used)) if used < all && rows[smaller] <= used => used,
            (all, _) => all * other.range().zip(key.range()).map_or(1.0, |(other, own)| (other / own).max(1.0)),
        };
        (combinations, most_values) = (combinations * values, most_values.max(values));
        tables = [0, 1].map(|side| tables[side].max(sides[side].table_rows));
    }
    // The parts of a compound key are not independent: there are no more keys than rows that hold them.
    (rows[0] * rows[1] / combinations.min(tables[0].min(tables[1]).max(most_values))).max(1.0)
}

/// The position of a column, or of one that is cast without a chance of failure.
pub(super) fn column_of(expression: &Expression) -> Option<usize> {
    let inner = expression.downcast_ref::<CastExpr>().map_or(expression, CastExpr::expr);
    inner.downcast_ref::<Column>().map(Column::index)
}

/// What a row takes in memory.
pub(in crate::engine) fn row_bytes(schema: &Schema) -> f64 {
    let width = |data_type: &DataType| match data_type {
        DataType::Boolean | DataType::Null => 1,
        other => other.primitive_width().unwrap_or(VARIABLE_BYTES),
    };
    schema.fields().iter().map(|field| width(field.data_type())).sum::<usize>() as f64
}

/// A value that is counted in whole steps, as that count.
fn number(value: &ScalarValue) -> Option<f64> {
    match *value {
        ScalarValue::Int8(it) => it.map(f64::from),
        ScalarValue::Int16(it) => it.map(f64::from),
        ScalarValue::Int32(it) | ScalarValue::Date32(it) => it.map(f64::from),
        ScalarValue::Int64(it) | ScalarValue::TimestampMicrosecond(it, _) => it.map(|it| it as f64),
        ScalarValue::Decimal128(it, ..) => it.map(|it| it as f64),
        _ => None,
    }
}

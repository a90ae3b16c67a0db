//! Comparisons and predicates.
//!
//! These stay DataFusion's own expressions, so that its optimiser can prune files and find join keys.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::arrow::compute::{and_kleene, kernels::cmp};
use datafusion::arrow::datatypes::DataType::{self, Boolean, Float64, Int8, List, Null, Struct};
use datafusion::common::{ScalarValue, TableReference};
use datafusion::logical_expr::{BinaryExpr, Expr, Like, Operator, binary_expr, cast, lit};

use super::cast::is_native;
use super::choice::{lazy_boolean_case, rejects_values};
use super::coercion::{any_pair, as_decimal, is_decimal, is_interval, mixes_text, require_ordered};
use super::key::is_same;
use super::length::aligned;
use super::{Rules, Typed, contains, expressions, lists, weigh};
use crate::error::{Result, bail};
use crate::sql::kernels::pattern;
use crate::sql::kernels::text::{characters, like};
use crate::sql::limits;
use crate::values::types::{STRING, array_of, struct_of};

/// How many earlier terms of an AND or an OR are searched for those that protect a later one.
pub(super) const PROTECTING_TERMS: usize = 16;
/// A larger term is not repeated to protect another.
const LARGEST_GUARD: usize = 1_000;

impl Rules {
    pub(super) fn comparison_type(self, left: &Typed, right: &Typed) -> Result<DataType> {
        let beside = |value: &Typed, other: &Typed| match (&value.data_type, &other.data_type) {
            (integer, other) if integer.is_integer() && is_decimal(other) => as_decimal(value),
            (text, other) if text.is_string() && !self.ansi && *other != Null => {
                if is_decimal(other) {
                    Float64
                } else {
                    other.clone()
                }
            }
            (own, other) if is_decimal(own) && other.is_string() => Float64,
            (own, _) => own.clone(),
        };
        let has_other_digits = |one: &DataType, other: &DataType| {
            is_decimal(one) && one != other && !(other.is_integer() && is_native(other, one))
        };
        let (left_type, right_type) = (&left.data_type, &right.data_type);
        if [left_type, right_type].into_iter().any(|side| side.is_nested() || is_interval(side))
            && mixes_text(left_type, right_type)
            || left_type.is_nested() && any_pair(left_type, right_type, has_other_digits)
        {
            bail!(TypeMismatch, "A comparison cannot mix {} and {}.", left.type_name(), right.type_name());
        }
        let common = match left.data_type == right.data_type {
            true if left.data_type == Null => Boolean,
            true => left.data_type.clone(),
            false => self.meeting_type(&[beside(left, right), beside(right, left)], "A comparison")?,
        };
        require_ordered(&common, "compared")?;
        Ok(common)
    }

    /// Structs with other names for their fields can be compared only if their types need no cast.
    fn meeting_type(self, types: &[DataType], what: &str) -> Result<DataType> {
        let first = by_position(&types[0]);
        if types.iter().all(|other| by_position(other) == first) {
            Ok(types[0].clone())
        } else {
            self.common_type(types, what)
        }
    }

    /// Both sides, in the type in which they are compared.
    pub fn comparable(self, left: Typed, right: Typed) -> Result<(Typed, Typed)> {
        let common = self.comparison_type(&left, &right)?;
        let (left, right) = (self.cast(left, &common)?, self.cast(right, &common)?);
        // DataFusion takes a float's two zeros to be equal only outside nested values.
        Ok(if common.is_nested() { (left.with_one_zero()?, right.with_one_zero()?) } else { (left, right) })
    }

    pub fn compare(self, left: Typed, operator: Operator, right: Typed) -> Result<Typed> {
        let mut operands = [left, right];
        aligned(&mut operands);
        let [left, right] = operands;
        let is_order = matches!(operator, Operator::Lt | Operator::LtEq | Operator::Gt | Operator::GtEq);
        let (left, right) = match (&left.data_type.clone(), &right.data_type.clone()) {
            (Boolean, number) | (number, Boolean) if number.is_numeric() && !self.ansi && !is_order => {
                (self.cast(left, number)?, self.cast(right, number)?)
            }
            _ => self.comparable(left, right)?,
        };
        Ok(match operator {
            Operator::IsNotDistinctFrom => is_same(left, right),
            // The planner would take `upper(a)` for another name of `a`, and lose track of an order by `a`.
            Operator::Eq if is_function_of(&left.expr, &right.expr) || is_function_of(&right.expr, &left.expr) => {
                Typed::boolean(opaque(left.expr.eq(right.expr)))
            }
            _ => Typed::boolean(binary_expr(left.expr, operator, right.expr)),
        })
    }

    pub fn between(self, value: Typed, low: Typed, high: Typed) -> Result<Typed> {
        if value.expr.is_volatile() {
            let (operands, _) = self.unify_alike(vec![value, low, high], "BETWEEN")?;
            return Ok(Typed::kernel("between", Boolean, operands, |batch| {
                let (value, low, high) = (batch.column(0)?, batch.column(1)?, batch.column(2)?);
                Ok(Arc::new(and_kleene(&cmp::gt_eq(&value, &low)?, &cmp::lt_eq(&value, &high)?)?))
            }));
        }
        let above = self.compare(value.repeat()?, Operator::GtEq, low)?;
        Ok(Typed::boolean(above.expr.and(self.compare(value, Operator::LtEq, high)?.expr)))
    }

    pub fn in_list(self, value: Typed, mut list: Vec<Typed>) -> Result<Typed> {
        list.insert(0, value);
        aligned(&mut list);
        let common = self.meeting_type(&Vec::from_iter(list.iter().map(|item| item.data_type.clone())), "IN")?;
        require_ordered(&common, "compared")?;
        let mut list: Vec<_> = list.into_iter().map(|item| self.cast(item, &common)).collect::<Result<_>>()?;
        if common.is_nested() {
            let value = list.remove(0);
            let tests = list.into_iter().map(|item| Ok(self.compare(value.repeat()?, Operator::Eq, item)?.expr));
            return Ok(Typed::boolean(balance(Operator::Or, tests.collect::<Result<_>>()?)));
        }
        let mut list = expressions(list.into_iter().map(Typed::with_one_zero).collect::<Result<_>>()?);
        // The optimiser merges lists as if they were sets, which is wrong for a NULL in one, and for items that vary.
        let (value, length) = (list.remove(0), list.len());
        list.retain(|item| !item.as_literal().is_some_and(ScalarValue::is_null));
        let (unknown, kept) = (lit(ScalarValue::Boolean(None)), list.len());
        let varies = |node: &Expr| {
            matches!(node, Expr::Column(_) | Expr::OuterReferenceColumn(..) | Expr::ScalarSubquery(_))
                || node.is_volatile_node()
        };
        let test = match list.iter().any(|item| contains(item, varies)) {
            true => opaque(value.in_list(list, false)),
            false => value.in_list(list, false),
        };
        Ok(Typed::boolean(match kept {
            0 => unknown,
            _ if kept < length => test.or(unknown),
            _ => test,
        }))
    }

    pub fn condition(self, value: Typed, what: &str) -> Result<Expr> {
        if !matches!(value.data_type, Boolean | Null) {
            bail!(TypeMismatch, "{what} needs a boolean, not {}.", value.type_name());
        }
        Ok(self.cast(value, &Boolean)?.expr)
    }

    pub fn like(self, text: Typed, pattern: Typed, escape: char, ignore_case: bool) -> Result<Typed> {
        // Spark compares lower cases, which is not the folding that DataFusion's ILIKE does.
        let folded = |text| if ignore_case { Typed::kernel("lower", STRING, [text], characters::lower) } else { text };
        let (text, pattern) =
            (folded(self.coerce(text, &STRING, "LIKE")?), folded(self.coerce(pattern, &STRING, "LIKE")?));
        let pattern = Typed::kernel("like_pattern", STRING, [pattern, Typed::string(escape)], |batch| {
            let (patterns, escapes) = (batch.strings(0), batch.strings(1));
            batch.texts(|row, out| with_backslash_escapes(patterns.at(row), escapes.at(row), out))
        });
        if pattern.expr.any_column_refs() {
            return Ok(Typed::kernel("like", Boolean, [text, pattern], like::like));
        }
        Ok(Typed::boolean(Expr::Like(Like::new(false, text.expr.into(), pattern.expr.into(), None, false))))
    }

    pub fn rlike(self, text: Typed, pattern: Typed) -> Result<Typed> {
        let operands = [self.coerce(text, &STRING, "RLIKE")?, self.coerce(pattern, &STRING, "RLIKE")?];
        Ok(Typed::kernel("rlike", Boolean, operands, pattern::is_match))
    }
}

/// The same test, in a form that the optimiser draws no conclusions from.
fn opaque(test: Expr) -> Expr {
    cast(cast(test, Int8), Boolean)
}

fn is_function_of(value: &Expr, column: &Expr) -> bool {
    column.try_as_col().is_some() && value != column && contains(value, |node| node == column)
}

/// The type without the names of its structs' fields.
fn by_position(data_type: &DataType) -> DataType {
    match data_type {
        Struct(fields) => {
            struct_of(fields.iter().enumerate().map(|(at, field)| (at.to_string(), by_position(field.data_type()))))
        }
        List(element) => array_of(by_position(element.data_type())),
        other => other.clone(),
    }
}

fn with_backslash_escapes(pattern: &str, escape: &str, out: &mut String) -> Result<()> {
    let mut rest = pattern.chars();
    while let Some(mut character) = rest.next() {
        let is_escaped = escape.starts_with(character);
        if is_escaped {
            match rest.next() {
                Some(next) if next == character || next == '%' || next == '_' => character = next,
                _ => bail!(InvalidValue, "In the pattern '{pattern}', {escape} must come before %, _ or itself."),
            }
        }
        if character == '\\' || is_escaped && matches!(character, '%' | '_') {
            out.push('\\');
        }
        out.push(character);
    }
    Ok(())
}

/// Joins the terms of an AND or an OR.
///
/// Spark stops at the first term that decides a row, and queries rely on it: `y <> 0 AND x / y > 1`.
/// DataFusion does not, so a term that may fail repeats the earlier terms on its own tables as a guard.
pub fn connect(operator: Operator, terms: Vec<Expr>) -> Result<Expr> {
    let (mut terms, decided) = (lists::gather(operator, terms), lit(operator == Operator::Or));
    for index in (1..terms.len()).rev() {
        let Some(tables) = Some(&terms[index]).filter(|term| rejects_values(term)).and_then(tables_of) else {
            continue;
        };
        if tables.len() > 1
            && matches!(&terms[index], Expr::BinaryExpr(key) if key.op == Operator::Eq && is_join_key(key))
        {
            continue;
        }
        let earlier = terms[index.saturating_sub(PROTECTING_TERMS)..index].iter();
        let guards = earlier
            .filter(|term| weigh(term, |_| 1) <= LARGEST_GUARD)
            .filter(|term| tables_of(term).is_some_and(|used| used.is_subset(&tables)));
        let conditions: Vec<_> =
            guards.map(|guard| binary_expr(guard.clone(), Operator::IsNotDistinctFrom, decided.clone())).collect();
        limits::count_copy(conditions.iter().map(|condition| weigh(condition, |_| 1)).sum())?;
        if !conditions.is_empty() {
            let results =
                conditions.iter().map(|_| decided.clone()).chain([std::mem::take(&mut terms[index])]).collect();
            terms[index] = lazy_boolean_case(conditions, results);
        }
    }
    keep_lists_apart(operator, &mut terms);
    Ok(balance(operator, terms))
}

/// The optimiser makes a constant of `x IN (1) AND x IN (2)`, and of its negation, though `x` may be NULL.
fn keep_lists_apart(operator: Operator, terms: &mut [Expr]) {
    let mut tested = HashSet::new();
    for term in terms {
        let may_merge = match (operator, &*term) {
            (Operator::Or, Expr::InList(list)) => list.negated,
            (Operator::And, Expr::BinaryExpr(either)) => either.op == Operator::Or,
            _ => operator == Operator::And,
        };
        if may_merge && listed_value(term).is_some_and(|value| !tested.insert(value.to_string())) {
            *term = opaque(std::mem::take(term));
        }
    }
}

/// The `x` of `x IN (1, 2)`, or of `x = 1 OR x = 2`, which the optimiser turns into that.
fn listed_value(test: &Expr) -> Option<&Expr> {
    match test {
        Expr::InList(list) => Some(&list.expr),
        Expr::BinaryExpr(BinaryExpr { left, op: Operator::Eq, right: _ }) => Some(left),
        Expr::BinaryExpr(BinaryExpr { left, op: Operator::Or, right }) => {
            listed_value(left).filter(|value| listed_value(right) == Some(value))
        }
        _ => None,
    }
}

pub fn is_join_key(equality: &BinaryExpr) -> bool {
    equality.left.any_column_refs() && equality.right.any_column_refs()
}

/// The tables that a term reads, unless it is one that cannot be moved or repeated.
fn tables_of(term: &Expr) -> Option<HashSet<Option<TableReference>>> {
    let is_fixed = |node: &Expr| {
        matches!(node, Expr::ScalarSubquery(_) | Expr::InSubquery(_) | Expr::Exists(_) | Expr::OuterReferenceColumn(..))
            || node.is_volatile_node()
    };
    (!contains(term, is_fixed)).then(|| term.column_refs().iter().map(|c| c.relation.clone()).collect())
}

/// A tree of logarithmic depth over at least one term.
pub fn balance(operator: Operator, mut terms: Vec<Expr>) -> Expr {
    if terms.len() == 1 {
        return terms.remove(0);
    }
    let right = terms.split_off(terms.len().div_ceil(2));
    binary_expr(balance(operator, terms), operator, balance(operator, right))
}

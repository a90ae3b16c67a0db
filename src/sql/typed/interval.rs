//! Interval literals.

use datafusion::common::ScalarValue;

use super::{Detail, Typed};
use crate::error::{ErrorKind, Result};
use crate::sql::kernels::calendar::{DAY, HOUR, MINUTE, SECOND};
use crate::sql::kernels::parse;

/// An interval's fields, from the largest to the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

/// The largest and the smallest field of an interval's type, as in `DAY TO MINUTE`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fields {
    pub first: Unit,
    pub last: Unit,
}

/// Each unit's name, the field it counts as, and its length in months or in microseconds.
const UNITS: [(&str, Unit, i64); 9] = [
    ("year", Unit::Year, 12),
    ("month", Unit::Month, 1),
    ("day", Unit::Day, DAY),
    ("hour", Unit::Hour, HOUR),
    ("minute", Unit::Minute, MINUTE),
    ("second", Unit::Second, SECOND),
    ("week", Unit::Day, 7 * DAY),
    ("millisecond", Unit::Second, 1000),
    ("microsecond", Unit::Second, 1),
];

/// Reads `1 day -2 hours` or `1 02:03 day to minute`.
pub fn literal(text: &str) -> Result<Typed> {
    let lower = text.to_ascii_lowercase();
    let words: Vec<&str> = lower.trim_start().trim_start_matches("interval ").split_whitespace().collect();
    let total = match words[..] {
        [ref value @ .., from, "to", to] => range(&value.join(" "), from, to),
        _ => sum(&words),
    };
    let value = total.and_then(|(total, smallest)| {
        let value = match smallest {
            Unit::Year | Unit::Month => ScalarValue::IntervalYearMonth(Some(total.try_into().ok()?)),
            _ => ScalarValue::DurationMicrosecond(Some(total.try_into().ok()?)),
        };
        Some(Typed::constant(value).with_detail(Detail::IntervalTo(smallest)))
    });
    value.ok_or_else(|| ErrorKind::Syntax.error(format!("INTERVAL {text} is not a valid interval.")))
}

fn position(name: &str) -> Option<usize> {
    UNITS.iter().position(|(known, ..)| *known == name.strip_suffix('s').unwrap_or(name))
}

fn amount(number: &str, length: i64) -> Option<i128> {
    if length == SECOND {
        parse::decimal(number, 6)
    } else {
        Some(i128::from(parse::integer(number)?) * i128::from(length))
    }
}

fn sum(words: &[&str]) -> Option<(i128, Unit)> {
    let mut total: Option<(i128, Unit)> = None;
    for pair in words.chunks(2) {
        let (_, unit, length) = UNITS[position(pair.get(1)?)?];
        let (so_far, smallest) = total.unwrap_or((0, unit));
        if (unit <= Unit::Month) != (smallest <= Unit::Month) {
            return None;
        }
        total = Some((so_far.checked_add(amount(pair[0], length)?)?, smallest.max(unit)));
    }
    total
}

fn range(value: &str, from: &str, to: &str) -> Option<(i128, Unit)> {
    let units = UNITS[..6].get(position(from)?..=position(to)?)?;
    let (first, last) = (units.first()?.1, units.last()?.1);
    let unsigned = value.trim_start_matches(['-', '+']);
    let separators: &[char] = if first == Unit::Year { &['-'] } else { &[' ', ':'] };
    let numbers: Vec<&str> = unsigned.split(separators).collect();
    if numbers.len() != units.len() || first == last || (first <= Unit::Month) != (last <= Unit::Month) {
        return None;
    }
    let (mut total, mut bound) = (0_i128, i128::from(i64::MAX));
    for (number, &(_, _, length)) in numbers.into_iter().zip(units) {
        total += amount(number, length).filter(|amount| (0..bound).contains(amount))?;
        bound = length.into();
    }
    let is_negative = value[..value.len() - unsigned.len()].matches('-').count() % 2 == 1;
    Some((if is_negative { -total } else { total }, last))
}

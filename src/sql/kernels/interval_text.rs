//! An interval's fields, and the forms of text that depend on them.

use std::fmt::{self, Write};

use crate::values::calendar::{DAY, HOUR, MINUTE, SECOND};
use crate::values::parse::{split_sign, trim};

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

const UNITS: [Unit; 6] = [Unit::Year, Unit::Month, Unit::Day, Unit::Hour, Unit::Minute, Unit::Second];

impl Unit {
    /// In the singular or the plural, in any case.
    pub fn named(name: &str) -> Option<Self> {
        UNITS.into_iter().find(|unit| is_named(name, unit.name()))
    }

    pub fn name(self) -> &'static str {
        ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"][self as usize]
    }

    /// In months for a year and a month, and otherwise in microseconds.
    pub fn length(self) -> i64 {
        [12, 1, DAY, HOUR, MINUTE, SECOND][self as usize]
    }

    pub fn counts_months(self) -> bool {
        self <= Self::Month
    }

    /// What stands between the field before and this one.
    fn separator(self) -> char {
        match self {
            Self::Month => '-',
            Self::Hour => ' ',
            _ => ':',
        }
    }
}

fn is_named(word: &str, singular: &str) -> bool {
    word.strip_suffix(['s', 'S']).unwrap_or(word).eq_ignore_ascii_case(singular)
}

/// The largest and the smallest field of an interval's type, as in `DAY TO MINUTE`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fields {
    pub first: Unit,
    pub last: Unit,
}

impl Fields {
    pub const YEAR_TO_MONTH: Self = Self { first: Unit::Year, last: Unit::Month };
    pub const DAY_TO_SECOND: Self = Self { first: Unit::Day, last: Unit::Second };

    pub fn only(unit: Unit) -> Self {
        Self { first: unit, last: unit }
    }

    /// Reads `DAY` or `DAY TO MINUTE`.
    pub fn named(text: &str) -> Option<Self> {
        let mut words = text.split_ascii_whitespace();
        let first = Unit::named(words.next()?)?;
        let Some(to) = words.next() else { return Some(Self::only(first)) };
        let last = Unit::named(words.next()?)?;
        let is_range = first < last && first.counts_months() == last.counts_months();
        (is_range && to.eq_ignore_ascii_case("to") && words.next().is_none()).then_some(Self { first, last })
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    fn units(self) -> impl Iterator<Item = Unit> {
        UNITS.into_iter().filter(move |unit| (self.first..=self.last).contains(unit))
    }

    /// The months or microseconds of `-1 02:03`, which has a number for each field.
    pub fn read(self, text: &str) -> Option<i128> {
        let (is_negative, mut rest) = split_sign(text);
        let (mut total, mut bound) = (0, i128::MAX);
        for unit in self.units() {
            if unit != self.first {
                rest = rest.strip_prefix(unit.separator())?;
            }
            let number;
            (number, rest) = rest.split_at(rest.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count());
            let whole_digits = number.find('.').unwrap_or(number.len());
            let is_too_long = unit != self.first && unit != Unit::Month && whole_digits > 2;
            if whole_digits == 0 || is_too_long || number.ends_with('.') {
                return None;
            }
            total += amount(number, unit.length()).filter(|amount| *amount < bound)?;
            bound = unit.length().into();
        }
        rest.is_empty().then_some(if is_negative { -total } else { total })
    }

    /// As [`Self::read`], or the whole of a literal with these fields.
    pub fn read_cast(self, text: &str) -> Option<i128> {
        let Some(literal) = after_keyword(trim(text)) else { return self.read(trim(text)) };
        let (is_negative, quoted) = split_sign(literal);
        let (value, fields) = quoted.strip_prefix('\'')?.split_once("' ")?;
        let total = self.read(value).filter(|_| Self::named(fields) == Some(self))?;
        Some(if is_negative { -total } else { total })
    }

    /// `INTERVAL '-1 02:03' DAY TO MINUTE`.
    pub fn write(self, out: &mut String, total: i64) -> fmt::Result {
        out.push_str(if total < 0 { "INTERVAL '-" } else { "INTERVAL '" });
        let mut rest = total.unsigned_abs();
        for unit in self.units() {
            let (count, length) = (rest / unit.length() as u64, unit.length() as u64);
            out.extend((unit != self.first).then(|| unit.separator()));
            out.extend((unit >= Unit::Hour && count < 10).then_some('0'));
            out.push_str(itoa::Buffer::new().format(count));
            rest %= length;
        }
        if self.last == Unit::Second && rest > 0 {
            write!(out, ".{rest:06}")?;
            out.truncate(out.trim_end_matches('0').len());
        }
        write!(out, "' {self}")
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.first.name())?;
        if self.first == self.last { Ok(()) } else { write!(f, " TO {}", self.last.name()) }
    }
}

fn after_keyword(text: &str) -> Option<&str> {
    let (keyword, rest) = text.split_once(char::is_whitespace)?;
    keyword.eq_ignore_ascii_case("interval").then(|| rest.trim_start())
}

/// An unsigned number of units of this length. Only seconds have a fraction, which is cut at microseconds.
fn amount(number: &str, length: i64) -> Option<i128> {
    let (whole, fraction) = if length == SECOND { number.split_once('.') } else { None }.unwrap_or((number, ""));
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_digits || fraction.len() > 9 || whole.len() + fraction.len() == 0 {
        return None;
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    let micros = fraction.bytes().chain([b'0'; 6]).take(6).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
    Some(i128::from(whole) * i128::from(length) + micros)
}

/// What `1 year -2 days 3.5 seconds` adds up to.
pub struct Sum {
    pub months: i32,
    pub days: i32,
    pub micros: i64,
    pub fields: Fields,
}

pub fn read_sum(text: &str) -> Option<Sum> {
    const OTHER_UNITS: [(&str, Unit, i64); 3] =
        [("week", Unit::Day, 7 * DAY), ("millisecond", Unit::Second, 1000), ("microsecond", Unit::Second, 1)];
    let mut words = after_keyword(trim(text)).unwrap_or(text).split_ascii_whitespace();
    let (mut months, mut days, mut micros, mut fields) = (0_i128, 0_i128, 0_i128, None::<Fields>);
    while let Some(word) = words.next() {
        let (is_negative, number) = split_sign(word);
        let (number, name) = (if number.is_empty() { words.next()? } else { number }, words.next()?);
        let (unit, length) = Unit::named(name).map(|unit| (unit, unit.length())).or_else(|| {
            OTHER_UNITS.iter().find(|(known, ..)| is_named(name, known)).map(|&(_, unit, length)| (unit, length))
        })?;
        let amount = amount(number, length)? * if is_negative { -1 } else { 1 };
        match unit {
            Unit::Year | Unit::Month => months += amount,
            Unit::Day => days += amount / i128::from(DAY),
            _ => micros = micros.checked_add(amount)?,
        }
        fields = Some(fields.map_or(Fields::only(unit), |fields| fields.union(Fields::only(unit))));
    }
    let (months, days, micros) = (months.try_into().ok()?, days.try_into().ok()?, micros.try_into().ok()?);
    Some(Sum { months, days, micros, fields: fields? })
}

//! Java's date patterns, such as `yyyy-MM-dd HH:mm`, with the letters that Spark allows.

mod read;
mod write;
mod zone_names;

pub use self::write::Moment;
use crate::error::{ErrorKind, Result, bail};

#[rustfmt::skip]
const MONTHS: &[&str] = &[
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];
pub const SHORT_MONTHS: &[&str] = &["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
pub const WEEKDAYS: &[&str] = &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub const SHORT_WEEKDAYS: &[&str] = &["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const QUARTERS: &[&str] = &["1st quarter", "2nd quarter", "3rd quarter", "4th quarter"];

/// Of optional sections, which are read and written by recursion.
const MAX_DEPTH: usize = 100;
/// The most digits that a number without a fixed width has.
const ANY_WIDTH: usize = 19;
/// The modified Julian day of 1970-01-01.
const JULIAN_EPOCH: i64 = 40_587;

#[derive(Debug, PartialEq)]
pub struct DatePattern(Vec<Item>);

#[derive(Debug, PartialEq)]
enum Item {
    Literal(String),
    Number(Number),
    /// The last two digits, read as a year from 2000 to 2099.
    ShortYear(Field),
    /// Of a second, with that many digits. Fewer are read too.
    Fraction(usize),
    /// The names of the field's values, from 1.
    Name(Field, &'static [&'static str]),
    Offset(Offset),
    /// `GMT+8` or, in full, `GMT+08:00`.
    GmtOffset {
        is_full: bool,
    },
    ZoneId,
    ZoneName {
        is_full: bool,
    },
    Optional(Vec<Item>),
}

/// Those from `Hour` on belong to the time of day.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Field {
    Era,
    Year,
    YearOfEra,
    Quarter,
    Month,
    Day,
    DayOfYear,
    JulianDay,
    Weekday,
    /// In a week that starts on the first of the month.
    AlignedWeekday,
    Hour,
    HourFromOne,
    HalfOfDay,
    HourOfHalf,
    HourOfHalfFromOne,
    Minute,
    Second,
    Nanosecond,
    Offset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Number {
    field: Field,
    fewest: usize,
    most: usize,
    sign: Sign,
    /// The digits to leave for the numbers of fixed width that follow at once, as in `yyyyMMdd`.
    reserved: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sign {
    Never,
    IfNegative,
    /// Also a plus, if there are more digits than letters.
    IfLong,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Offset {
    /// What stands for UTC.
    zero: &'static str,
    separator: &'static str,
    needs_minutes: bool,
    allows_seconds: bool,
}

impl DatePattern {
    pub fn for_writing(text: &str) -> Result<Self> {
        Self::new(text, "")
    }

    pub fn for_reading(text: &str) -> Result<Self> {
        Self::new(text, "EFQq")
    }

    fn new(text: &str, refused_letters: &str) -> Result<Self> {
        let invalid = |why: &str| ErrorKind::InvalidPattern.error(format!("The date pattern '{text:.100}' {why}."));
        let has_era = text.split('\'').step_by(2).any(|unquoted| unquoted.contains('G'));
        let (mut items, mut enclosing, mut rest) = (Vec::new(), Vec::new(), text);
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                'a'..='z' | 'A'..='Z' => {
                    length = rest.len() - rest.trim_start_matches(first).len();
                    let run = &rest[..length];
                    if refused_letters.contains(first) {
                        return Err(invalid(&format!("has {run:.9}, which can be written but not read")));
                    }
                    let item = letters(first, length, has_era).ok_or_else(|| match first {
                        'Y' | 'w' | 'W' | 'u' | 'e' | 'c' => {
                            invalid(&format!("has {run:.9}, which counts by weeks. Use y for the year, or extract"))
                        }
                        'v' => invalid(&format!("has {run:.9}, which is not supported. Use VV or z for the zone")),
                        _ => invalid(&format!("has {run:.9}, which has no meaning. Put plain text in single quotes")),
                    })?;
                    reserve_digits(&mut items, &item);
                    items.push(item);
                }
                '\'' => {
                    length = quoted_length(rest).ok_or_else(|| invalid("has a quote that is not closed"))?;
                    items.push(Item::Literal(if length == 2 {
                        "'".into()
                    } else {
                        rest[1..length - 1].replace("''", "'")
                    }));
                }
                '[' => {
                    enclosing.push(std::mem::take(&mut items));
                    if enclosing.len() > MAX_DEPTH {
                        bail!(LimitExceeded, "The date pattern has more than {MAX_DEPTH} levels of optional sections.");
                    }
                }
                ']' => items = close(items, enclosing.pop().ok_or_else(|| invalid("has a ] without a ["))?),
                '{' | '}' | '#' => return Err(invalid(&format!("has {first}, which needs single quotes"))),
                _ => items.push(Item::Literal(first.into())),
            }
            rest = &rest[length..];
        }
        Ok(Self(enclosing.into_iter().rfold(items, close)))
    }
}

fn close(section: Vec<Item>, mut enclosing: Vec<Item>) -> Vec<Item> {
    enclosing.push(Item::Optional(section));
    enclosing
}

/// With both quotes. Inside them, two quotes stand for one.
fn quoted_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('\'') {
        end += text[end + 1..].find('\'')? + 2;
    }
    Some(end)
}

impl Item {
    fn fixed_width(&self) -> Option<usize> {
        match self {
            Self::Number(number) if number.fewest == number.most => Some(number.most),
            Self::ShortYear(_) => Some(2),
            Self::Fraction(1) => Some(1),
            _ => None,
        }
    }
}

/// Only the last number of varying width leaves digits for others, and only up to the next such number.
fn reserve_digits(items: &mut [Item], next: &Item) {
    // Beyond this many, the digits cannot be a date whatever is reserved.
    const LOOKBACK: usize = 64;
    let varying = items.iter_mut().rev().take(LOOKBACK).find(|item| item.fixed_width().is_none());
    match (varying, next.fixed_width()) {
        (Some(Item::Number(number)), Some(width)) => number.reserved += width,
        (Some(Item::Number(number)), None) if matches!(next, Item::Number(_)) => number.reserved = 0,
        _ => {}
    }
}

fn letters(letter: char, count: usize, has_era: bool) -> Option<Item> {
    let number = |field, most, sign| Item::Number(Number { field, fewest: count, most, sign, reserved: 0 });
    let plain = |field| match count {
        1 => number(field, ANY_WIDTH, Sign::IfNegative),
        _ => number(field, count, Sign::Never),
    };
    let offset = |zero, count: usize| {
        let separator = if matches!(count, 3 | 5) { ":" } else { "" };
        Item::Offset(Offset { zero, separator, needs_minutes: count > 1, allows_seconds: count > 3 })
    };
    let year = if has_era { Field::YearOfEra } else { Field::Year };
    Some(match (letter, count) {
        ('G', 1..=3) => Item::Name(Field::Era, &["BC", "AD"]),
        ('G', 4) => Item::Name(Field::Era, &["Before Christ", "Anno Domini"]),
        ('y', 2) => Item::ShortYear(year),
        ('y', 1 | 3) => number(year, ANY_WIDTH, Sign::IfNegative),
        ('y', 4..=6) => number(year, ANY_WIDTH, Sign::IfLong),
        ('Q' | 'q', 1..=2) => plain(Field::Quarter),
        ('Q' | 'q', 3) => Item::Name(Field::Quarter, &["Q1", "Q2", "Q3", "Q4"]),
        ('Q' | 'q', 4) => Item::Name(Field::Quarter, QUARTERS),
        ('M' | 'L', 1..=2) => plain(Field::Month),
        ('M' | 'L', 3) => Item::Name(Field::Month, SHORT_MONTHS),
        ('M' | 'L', 4) => Item::Name(Field::Month, MONTHS),
        ('d', 1..=2) => plain(Field::Day),
        ('D', 1 | 3) => plain(Field::DayOfYear),
        ('D', 2) => number(Field::DayOfYear, 3, Sign::Never),
        ('g', ..=ANY_WIDTH) => number(Field::JulianDay, ANY_WIDTH, Sign::IfNegative),
        ('E', 1..=3) => Item::Name(Field::Weekday, SHORT_WEEKDAYS),
        ('E', 4) => Item::Name(Field::Weekday, WEEKDAYS),
        ('F', 1) => plain(Field::AlignedWeekday),
        ('a', 1) => Item::Name(Field::HalfOfDay, &["AM", "PM"]),
        ('H', 1..=2) => plain(Field::Hour),
        ('k', 1..=2) => plain(Field::HourFromOne),
        ('K', 1..=2) => plain(Field::HourOfHalf),
        ('h', 1..=2) => plain(Field::HourOfHalfFromOne),
        ('m', 1..=2) => plain(Field::Minute),
        ('s', 1..=2) => plain(Field::Second),
        ('S', 1..=9) => Item::Fraction(count),
        ('V', 2) => Item::ZoneId,
        ('z', 1..=4) => Item::ZoneName { is_full: count == 4 },
        ('O', 1 | 4) | ('Z', 4) => Item::GmtOffset { is_full: count == 4 },
        ('X', 1..=5) | ('Z', 5) => offset("Z", count),
        ('Z', 1..=3) => offset("+0000", 2),
        ('x', 1) => offset("+00", count),
        ('x', 2 | 4) => offset("+0000", count),
        ('x', 3 | 5) => offset("+00:00", count),
        _ => return None,
    })
}

//! How one column writes its numbers and dates, and what kind of value a piece of text is under that spelling.

use std::borrow::Cow;
use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;

use super::dates::Moment;
use super::numbers;
use crate::values::date_pattern::DatePattern;
use crate::values::types;

/// What spreadsheets, R, Python and databases write for a missing value.
const NULL_MARKERS: [&str; 6] = ["NA", "N/A", "#N/A", "NULL", "None", "\\N"];

#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// Plain numbers, and dates in ISO 8601 unless an option gave a pattern.
    Spark(Arc<Patterns>),
    /// `1,234.5` and `12/31/2024`.
    PointMonthFirst,
    /// `1.234,5` and `31/12/2024`. No column holds both numbers and dates, so two pairings cover the four cases.
    CommaDayFirst,
    /// Either of the two, for a column that has not shown which. A value on which they differ does not fit.
    Undecided,
}

#[derive(Debug, Default, PartialEq)]
pub struct Patterns {
    pub date: Option<DatePattern>,
    pub timestamp: Option<DatePattern>,
    pub timestamp_ntz: Option<DatePattern>,
}

impl Default for Spelling {
    fn default() -> Self {
        Self::Spark(Arc::default())
    }
}

impl Spelling {
    /// Whether the text stands for NULL, in a column that is not text.
    pub fn is_null(&self, text: &str) -> bool {
        !matches!(self, Self::Spark(_)) && NULL_MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text))
    }

    pub fn number<'a>(&self, text: &'a str) -> Option<Cow<'a, str>> {
        match self {
            Self::Spark(_) => Some(text.into()),
            Self::PointMonthFirst => numbers::normalize(text, '.'),
            Self::CommaDayFirst => numbers::normalize(text, ','),
            Self::Undecided if !text.contains(['.', ',']) => numbers::normalize(text, '.'),
            Self::Undecided => unless_they_differ(numbers::normalize(text, '.'), numbers::normalize(text, ',')),
        }
    }

    /// `data_type` is the date or timestamp type that is wanted.
    pub fn moment(&self, text: &str, data_type: &DataType) -> Option<Moment> {
        let patterns = match self {
            Self::Spark(patterns) => patterns,
            Self::PointMonthFirst => return Moment::parse_everyday(text, false),
            Self::CommaDayFirst => return Moment::parse_everyday(text, true),
            Self::Undecided => {
                let either =
                    || unless_they_differ(Moment::parse_everyday(text, false), Moment::parse_everyday(text, true));
                return Moment::parse_iso(text).or_else(either);
            }
        };
        let pattern = match data_type {
            DataType::Timestamp(_, Some(_)) => &patterns.timestamp,
            DataType::Timestamp(_, None) => &patterns.timestamp_ntz,
            _ => &patterns.date,
        };
        match pattern {
            Some(pattern) => Moment::parse_with(text, pattern, *data_type != DataType::Date32),
            None => Moment::parse_iso(text),
        }
    }

    pub fn kind_of(&self, text: &str) -> Kind {
        if self.is_null(text) {
            Kind::Null
        } else if let Some(kind) =
            self.number(text).filter(|_| !numbers::is_code(text)).and_then(|plain| Kind::of_number(&plain))
        {
            kind
        } else if parse_boolean(text).is_some() {
            Kind::Boolean
        } else if self.moment(text, &DataType::Date32).and_then(Moment::date).is_some() {
            Kind::Date
        } else if self.moment(text, &types::timestamp()).is_some() {
            Kind::Timestamp
        } else {
            Kind::Text
        }
    }
}

fn unless_they_differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => one.or(other),
    }
}

pub fn parse_boolean(text: &str) -> Option<bool> {
    text.eq_ignore_ascii_case("true").then_some(true).or_else(|| text.eq_ignore_ascii_case("false").then_some(false))
}

/// The narrowest type that holds some values. Among numbers, and among dates, a later kind holds the earlier ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Null,
    Boolean,
    Int,
    BigInt,
    /// A whole number of that many digits.
    Decimal(u8),
    Double,
    Date,
    Timestamp,
    Text,
}

impl Kind {
    pub fn of_number(plain: &str) -> Option<Self> {
        Some(match plain.parse::<i128>() {
            Ok(whole) if i32::try_from(whole).is_ok() => Self::Int,
            Ok(whole) if i64::try_from(whole).is_ok() => Self::BigInt,
            Ok(whole) if whole.unsigned_abs().ilog10() < 38 => {
                Self::Decimal((whole.unsigned_abs().ilog10() as u8 + 1).max(20))
            }
            _ => plain.parse::<f64>().ok().map(|_| Self::Double)?,
        })
    }

    pub fn is_number(self) -> bool {
        (Self::Int..=Self::Double).contains(&self)
    }

    pub fn merge(self, other: Self) -> Self {
        let (narrow, wide) = (self.min(other), self.max(other));
        let holds =
            narrow == wide || narrow == Self::Null || narrow == Self::Date || narrow.is_number() && wide.is_number();
        if holds { wide } else { Self::Text }
    }

    pub fn data_type(self) -> DataType {
        match self {
            Self::Boolean => DataType::Boolean,
            Self::Int => DataType::Int32,
            Self::BigInt => DataType::Int64,
            Self::Decimal(digits) => DataType::Decimal128(digits, 0),
            Self::Double => DataType::Float64,
            Self::Date => DataType::Date32,
            Self::Timestamp => types::timestamp(),
            Self::Null | Self::Text => types::STRING,
        }
    }
}

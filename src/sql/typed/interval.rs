//! Interval literals, and the fields that an interval's type has.

use datafusion::arrow::datatypes::DataType;
use datafusion::common::ScalarValue;

use super::{Detail, Typed};
use crate::error::{ErrorKind, Result};
use crate::sql::kernels::interval_text::read_sum;
pub use crate::sql::kernels::interval_text::{Fields, Unit};
use crate::values::calendar::DAY;
use crate::values::types::YEAR_MONTH_INTERVAL;

/// Reads `1 day -2 hours` or `1 02:03 day to minute`.
pub fn literal(text: &str) -> Result<Typed> {
    let value = range(text).or_else(|| sum(text)).and_then(|(total, fields)| constant(total, fields));
    value.ok_or_else(|| ErrorKind::Syntax.error(format!("INTERVAL {text} is not a valid interval.")))
}

/// `total` is in months or in microseconds.
pub fn constant(total: i128, fields: Fields) -> Option<Typed> {
    let value = match fields.last.counts_months() {
        true => ScalarValue::IntervalYearMonth(Some(total.try_into().ok()?)),
        false => ScalarValue::DurationMicrosecond(Some(total.try_into().ok()?)),
    };
    Some(Typed::constant(value).with_detail(Detail::Interval(fields)))
}

fn sum(text: &str) -> Option<(i128, Fields)> {
    let sum = read_sum(text).filter(|sum| sum.fields.first.counts_months() == sum.fields.last.counts_months())?;
    Some((i128::from(sum.months) + i128::from(sum.days) * i128::from(DAY) + i128::from(sum.micros), sum.fields))
}

fn range(text: &str) -> Option<(i128, Fields)> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (value, names) = words.split_at(words.len().checked_sub(3)?);
    let (value, fields) = (value.join(" "), Fields::named(&names.join(" "))?);
    // A sign may stand before the quotes as well as inside them.
    let unsigned = value.trim_start_matches(['-', '+', ' ']);
    let is_negative = value[..value.len() - unsigned.len()].matches('-').count() % 2 == 1;
    Some((fields.read(unsigned)? * if is_negative { -1 } else { 1 }, fields))
}

/// All the fields of a year-month or a day-time interval.
pub fn all_fields(data_type: &DataType) -> Fields {
    if *data_type == YEAR_MONTH_INTERVAL { Fields::YEAR_TO_MONTH } else { Fields::DAY_TO_SECOND }
}

impl Typed {
    /// An interval's fields. `what` is the thing that depends on them.
    pub fn fields(&self, what: &str) -> Result<Fields> {
        match self.detail {
            Detail::Interval(fields) => Ok(fields),
            _ => Err(ErrorKind::Unsupported.error(format!(
                "{what} depends on the fields of an interval, which are not known here. Cast it first, as to INTERVAL {}.",
                all_fields(&self.data_type)
            ))),
        }
    }
}

//! Intervals.
//!
//! A year-month interval is a count of months and a day-time interval one of microseconds, and both
//! arrive here as bigints. A calendar interval has months, days and a time, each with its own sign.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{Int64Type, IntervalMonthDayNano, IntervalMonthDayNanoType};

use super::Batch;
use super::interval_text::{Fields, read_sum};
use crate::error::{ErrorKind, Result};

/// Arrow counts the time in nanoseconds, so it holds less of it than Spark does.
pub fn calendar(months: i32, days: i32, micros: i64) -> Result<IntervalMonthDayNano> {
    let why = "A calendar interval with more than 292 years of hours, minutes and seconds is not supported.";
    let nanos = micros.checked_mul(1000).ok_or_else(|| ErrorKind::Unsupported.error(why))?;
    Ok(IntervalMonthDayNano::new(months, days, nanos))
}

fn fields(batch: &Batch) -> Result<Fields> {
    Fields::named(batch.strings(1).at(0)).ok_or_else(|| ErrorKind::Internal.error("An interval has no fields."))
}

pub fn write(batch: &Batch) -> Result<ArrayRef> {
    let (totals, fields) = (batch.values::<Int64Type>(0), fields(batch)?);
    batch.texts(|row, out| {
        fields.write(out, totals.at(row)).expect("a String takes every write");
        Ok(())
    })
}

pub fn read(batch: &Batch) -> Result<ArrayRef> {
    let (texts, fields) = (batch.strings(0), fields(batch)?);
    batch.try_primitives::<Int64Type>(|row| match fields.read_cast(texts.at(row)).map(i64::try_from) {
        Some(Ok(total)) => Ok(Some(total)),
        _ => batch.reject(|| {
            let value: String = texts.at(row).chars().take(100).collect();
            let why = format!("The value '{value}' cannot be cast to INTERVAL {fields}. try_cast gives NULL instead.");
            ErrorKind::InvalidCast.error(why)
        }),
    })
}

/// Text that is no interval is NULL, even in ANSI mode.
pub fn read_calendar(batch: &Batch) -> Result<ArrayRef> {
    let texts = batch.strings(0);
    batch.try_primitives::<IntervalMonthDayNanoType>(|row| {
        read_sum(texts.at(row)).map(|sum| calendar(sum.months, sum.days, sum.micros)).transpose()
    })
}

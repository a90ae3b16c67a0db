//! Intervals.
//!
//! A year-month interval is a count of months and a day-time interval one of microseconds, and both
//! arrive here as bigints. A calendar interval has months, days and a time, each with its own sign.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{
    ArrowPrimitiveType, DurationMicrosecondType, Float64Type, Int32Type, Int64Type, IntervalMonthDayNano,
    IntervalMonthDayNanoType, IntervalYearMonthType,
};

use super::Batch;
use super::arithmetic::{division_failure, overflow};
use super::interval_text::{Fields, read_sum};
use crate::error::{ErrorKind, Result};
use crate::values::calendar::{DAY, out_of_range};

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

pub fn round(batch: &Batch) -> Result<ArrayRef> {
    let numbers = batch.values::<Float64Type>(0);
    batch.primitives::<Float64Type>(|row| Ok(numbers.at(row).round()))
}

fn part<T: ArrowPrimitiveType>(
    batch: &Batch,
    part: impl Fn(IntervalMonthDayNano) -> Result<T::Native>,
) -> Result<ArrayRef> {
    let intervals = batch.values::<IntervalMonthDayNanoType>(0);
    batch.primitives::<T>(|row| part(intervals.at(row)))
}

pub fn months(batch: &Batch) -> Result<ArrayRef> {
    part::<IntervalYearMonthType>(batch, |interval| Ok(interval.months))
}

pub fn days(batch: &Batch) -> Result<ArrayRef> {
    part::<DurationMicrosecondType>(batch, |interval| DAY.checked_mul(interval.days.into()).ok_or_else(out_of_range))
}

pub fn only_days(batch: &Batch) -> Result<ArrayRef> {
    let why = "Hours, minutes and seconds cannot be added to a date. Cast it to TIMESTAMP.";
    let intervals = batch.values::<IntervalMonthDayNanoType>(0);
    batch.try_primitives::<Int32Type>(|row| match intervals.at(row) {
        IntervalMonthDayNano { days, nanoseconds: 0, .. } => Ok(Some(days)),
        _ => batch.reject(|| ErrorKind::InvalidValue.error(why)),
    })
}

pub fn micros(batch: &Batch) -> Result<ArrayRef> {
    part::<Int64Type>(batch, |interval| Ok(interval.nanoseconds / 1000))
}

pub fn add(batch: &Batch) -> Result<ArrayRef> {
    batch.zip::<IntervalMonthDayNanoType, IntervalMonthDayNanoType>(|a, b| a.checked_add(b), |_| overflow(batch.output))
}

pub fn subtract(batch: &Batch) -> Result<ArrayRef> {
    batch.zip::<IntervalMonthDayNanoType, IntervalMonthDayNanoType>(|a, b| a.checked_sub(b), |_| overflow(batch.output))
}

pub fn multiply(batch: &Batch) -> Result<ArrayRef> {
    scale(batch, |part, factor| Some(part * factor))
}

pub fn divide(batch: &Batch) -> Result<ArrayRef> {
    scale(batch, |part, divisor| (divisor != 0.0).then(|| part / divisor))
}

/// The fraction of a month is dropped, and that of a day becomes time.
fn scale(batch: &Batch, operation: impl Fn(f64, f64) -> Option<f64>) -> Result<ArrayRef> {
    let (intervals, numbers) = (batch.values::<IntervalMonthDayNanoType>(0), batch.values::<Float64Type>(1));
    batch.try_primitives::<IntervalMonthDayNanoType>(|row| {
        let IntervalMonthDayNano { months, days, nanoseconds } = intervals.at(row);
        let parts = [months.into(), days.into(), (nanoseconds / 1000) as f64];
        let [Some(months), Some(days), Some(micros)] = parts.map(|part| operation(part, numbers.at(row))) else {
            return batch.reject(|| division_failure(0, batch.output));
        };
        match (i32::try_from(months as i64), i32::try_from(days as i64)) {
            (Ok(months), Ok(whole_days)) => {
                calendar(months, whole_days, (micros + DAY as f64 * days.fract() + 0.5).floor() as i64).map(Some)
            }
            _ => Err(overflow(batch.output)),
        }
    })
}

//! Adding to dates and timestamps.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::Int32;
use datafusion::arrow::datatypes::{
    Date32Type, DurationMicrosecondType, Int32Type, IntervalYearMonthType, TimestampMicrosecondType,
};

use super::{Batch, relabel};
use crate::error::Result;
use crate::values::calendar::{DAY, change_local, instant_months_later, months_later, out_of_range};

/// Spark lets a count of days wrap around, in ANSI mode too.
fn count_days(batch: &Batch, operation: impl Fn(i32, i32) -> i32) -> Result<ArrayRef> {
    let arguments = batch.arguments.iter().map(|argument| relabel(argument, &Int32)).collect::<Result<_>>()?;
    let integers = Batch { arguments, output: &Int32, ..*batch };
    let counts =
        integers.zip::<Int32Type, Int32Type>(|left, right| Some(operation(left, right)), |_| out_of_range())?;
    relabel(&counts, batch.output)
}

pub fn add_days(batch: &Batch) -> Result<ArrayRef> {
    count_days(batch, i32::wrapping_add)
}

/// Takes days from a date, or one date from another.
pub fn subtract_days(batch: &Batch) -> Result<ArrayRef> {
    count_days(batch, i32::wrapping_sub)
}

pub fn add_months(batch: &Batch) -> Result<ArrayRef> {
    let (dates, months) = (batch.values::<Date32Type>(0), batch.values::<IntervalYearMonthType>(1));
    batch.primitives::<Date32Type>(|row| months_later(dates.at(row), months.at(row)))
}

pub fn timestamp_add_months(batch: &Batch) -> Result<ArrayRef> {
    let (times, months) = (batch.values::<TimestampMicrosecondType>(0), batch.values::<IntervalYearMonthType>(1));
    let zone = batch.zone(2)?;
    batch.primitives::<TimestampMicrosecondType>(|row| instant_months_later(times.at(row), months.at(row), zone))
}

/// Whole days move the calendar and the rest moves the instant, so they differ when the clocks change.
pub fn timestamp_add(batch: &Batch) -> Result<ArrayRef> {
    let (times, spans) = (batch.values::<TimestampMicrosecondType>(0), batch.values::<DurationMicrosecondType>(1));
    let zone = batch.zone(2)?;
    batch.primitives::<TimestampMicrosecondType>(|row| {
        let rest = spans.at(row) % DAY;
        let add_days = |local: i64| local.checked_add(spans.at(row) - rest).ok_or_else(out_of_range);
        change_local(times.at(row), zone, add_days)?.checked_add(rest).ok_or_else(out_of_range)
    })
}

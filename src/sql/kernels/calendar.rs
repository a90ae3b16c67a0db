//! Dates, local times and instants.
//!
//! A date is days since 1970. A local time and an instant are both microseconds since 1970: on a
//! zone's clocks, and in UTC.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::Int32;
use datafusion::arrow::datatypes::{
    Date32Type, DurationMicrosecondType, Int32Type, IntervalYearMonthType, TimestampMicrosecondType,
};

use super::{Batch, relabel};
use crate::error::{Error, ErrorKind, Result};
use crate::values::TimeZone;
use crate::values::civil::CivilDate;

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

pub fn out_of_range() -> Error {
    ErrorKind::Overflow.error("The date or timestamp is out of range.")
}

/// A count of days or months, in the width that dates and intervals have.
pub fn narrow(count: i64) -> Result<i32> {
    count.try_into().map_err(|_| out_of_range())
}

pub fn day_of(local: i64) -> i32 {
    local.div_euclid(DAY) as i32
}

pub fn midnight(days: i32) -> Result<i64> {
    i64::from(days).checked_mul(DAY).ok_or_else(out_of_range)
}

pub fn to_local(instant: i64, zone: TimeZone) -> Result<i64> {
    instant.checked_add(zone.offset_at(instant)).ok_or_else(out_of_range)
}

/// A time that the clocks skip or repeat is read with the offset from before the change, as in Java.
pub fn to_instant(local: i64, zone: TimeZone) -> Result<i64> {
    local.checked_sub(zone.offset_at_local(local)).ok_or_else(out_of_range)
}

/// Changes an instant's local time. In an hour that the clocks repeat, it keeps its offset if it can.
pub fn change_local(instant: i64, zone: TimeZone, change: impl FnOnce(i64) -> Result<i64>) -> Result<i64> {
    let before = to_local(instant, zone)?;
    let after = change(before)?;
    let with_same_offset = after.checked_sub(before - instant).ok_or_else(out_of_range)?;
    if to_local(with_same_offset, zone)? == after { Ok(with_same_offset) } else { to_instant(after, zone) }
}

pub fn months_later(start: i32, months: i32) -> Result<i32> {
    narrow(CivilDate::from_days(start).plus_months(months).days())
}

pub fn instant_months_later(start: i64, months: i32, zone: TimeZone) -> Result<i64> {
    change_local(start, zone, |local| {
        midnight(months_later(day_of(local), months)?)?.checked_add(local.rem_euclid(DAY)).ok_or_else(out_of_range)
    })
}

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

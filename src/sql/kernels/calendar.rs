//! Dates, local times and instants.
//!
//! A date is days since 1970. A local time and an instant are both microseconds since 1970: on a
//! zone's clocks, and in UTC.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, Offset, TimeDelta, TimeZone as _};
use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{
    Date32Type, DurationMicrosecondType, Int32Type, IntervalYearMonthType, TimestampMicrosecondType,
};

use super::Batch;
use crate::error::{Error, ErrorKind, Result};
use crate::values::TimeZone;

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

const DAYS_BEFORE_EPOCH: i32 = 719_163;

pub fn out_of_range() -> Error {
    ErrorKind::Overflow.error("The date or timestamp is out of range.")
}

pub fn date(days: i32) -> Result<NaiveDate> {
    days.checked_add(DAYS_BEFORE_EPOCH).and_then(NaiveDate::from_num_days_from_ce_opt).ok_or_else(out_of_range)
}

pub fn days(date: NaiveDate) -> i32 {
    date.num_days_from_ce() - DAYS_BEFORE_EPOCH
}

pub fn day_of(local: i64) -> i32 {
    local.div_euclid(DAY) as i32
}

pub fn midnight(days: i32) -> Result<i64> {
    i64::from(days).checked_mul(DAY).ok_or_else(out_of_range)
}

fn date_time(micros: i64) -> Result<NaiveDateTime> {
    DateTime::from_timestamp_micros(micros).map(|time| time.naive_utc()).ok_or_else(out_of_range)
}

fn micros(offset: impl Offset) -> i64 {
    i64::from(offset.fix().local_minus_utc()) * SECOND
}

pub fn to_local(instant: i64, zone: TimeZone) -> Result<i64> {
    Ok(instant + micros(zone.offset_from_utc_datetime(&date_time(instant)?)))
}

/// A time that the clocks skip or repeat is read with the offset from before the change, as in Java.
pub fn to_instant(local: i64, zone: TimeZone) -> Result<i64> {
    let time = date_time(local)?;
    let offset = zone
        .offset_from_local_datetime(&time)
        .earliest()
        .unwrap_or_else(|| zone.offset_from_utc_datetime(&time.checked_sub_signed(TimeDelta::days(1)).unwrap_or(time)));
    Ok(local - micros(offset))
}

/// Changes an instant's local time. In an hour that the clocks repeat, it keeps its offset if it can.
pub fn change_local(instant: i64, zone: TimeZone, change: impl FnOnce(i64) -> Result<i64>) -> Result<i64> {
    let before = to_local(instant, zone)?;
    let after = change(before)?;
    let with_same_offset = after.checked_sub(before - instant).ok_or_else(out_of_range)?;
    if to_local(with_same_offset, zone)? == after { Ok(with_same_offset) } else { to_instant(after, zone) }
}

pub fn months_later(start: i32, months: i32) -> Result<i32> {
    let (start, count) = (date(start)?, Months::new(months.unsigned_abs()));
    let end = if months < 0 { start.checked_sub_months(count) } else { start.checked_add_months(count) };
    end.map(days).ok_or_else(out_of_range)
}

pub fn add_days(batch: &Batch) -> Result<ArrayRef> {
    let (dates, days) = (batch.values::<Date32Type>(0), batch.values::<Int32Type>(1));
    batch.primitives::<Date32Type>(|row| dates.at(row).checked_add(days.at(row)).ok_or_else(out_of_range))
}

pub fn add_months(batch: &Batch) -> Result<ArrayRef> {
    let (dates, months) = (batch.values::<Date32Type>(0), batch.values::<IntervalYearMonthType>(1));
    batch.primitives::<Date32Type>(|row| months_later(dates.at(row), months.at(row)))
}

pub fn timestamp_add_months(batch: &Batch) -> Result<ArrayRef> {
    let (times, months) = (batch.values::<TimestampMicrosecondType>(0), batch.values::<IntervalYearMonthType>(1));
    let zone = batch.zone(2)?;
    batch.primitives::<TimestampMicrosecondType>(|row| {
        change_local(times.at(row), zone, |local| {
            Ok(midnight(months_later(day_of(local), months.at(row))?)? + local.rem_euclid(DAY))
        })
    })
}

/// Whole days move the calendar and the rest moves the instant, so they differ when the clocks change.
pub fn timestamp_add(batch: &Batch) -> Result<ArrayRef> {
    let (times, spans) = (batch.values::<TimestampMicrosecondType>(0), batch.values::<DurationMicrosecondType>(1));
    let zone = batch.zone(2)?;
    batch.primitives::<TimestampMicrosecondType>(|row| {
        let rest = spans.at(row) % DAY;
        let add_days = |local: i64| local.checked_add(spans.at(row) - rest).ok_or_else(out_of_range);
        Ok(change_local(times.at(row), zone, add_days)? + rest)
    })
}

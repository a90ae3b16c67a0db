//! Dates, local times and instants.
//!
//! A date is days since 1970. A local time and an instant are both microseconds since 1970: on a
//! zone's clocks, and in UTC.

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

//! Truncating, adding and counting in units of time, from microseconds to years.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};

use super::{Batch, Latest};
use crate::error::{ErrorKind, Result, bail};
use crate::values::calendar::{self, DAY, HOUR, MINUTE, SECOND, day_of, out_of_range, to_local};
use crate::values::civil::{CivilDate, weekday};
use crate::values::date_pattern::WEEKDAYS;

#[derive(Clone, Copy)]
enum Unit {
    Micros(i64),
    Days(i64),
    Months(u32),
}

impl Unit {
    /// `aliases` pairs further names with the usual ones.
    fn find(name: &str, aliases: &[(&str, &str)]) -> Option<Self> {
        const UNITS: [(&str, Unit); 10] = [
            ("microsecond", Unit::Micros(1)),
            ("millisecond", Unit::Micros(1000)),
            ("second", Unit::Micros(SECOND)),
            ("minute", Unit::Micros(MINUTE)),
            ("hour", Unit::Micros(HOUR)),
            ("day", Unit::Days(1)),
            ("week", Unit::Days(7)),
            ("month", Unit::Months(1)),
            ("quarter", Unit::Months(3)),
            ("year", Unit::Months(12)),
        ];
        let name = aliases.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |(_, usual)| usual);
        UNITS.iter().find(|(usual, _)| usual.eq_ignore_ascii_case(name)).map(|&(_, unit)| unit)
    }

    fn to_truncate(name: &str) -> Result<Option<Self>> {
        Ok(Self::find(name, &[("dd", "day"), ("mm", "month"), ("mon", "month"), ("yy", "year"), ("yyyy", "year")]))
    }

    /// The constant first argument.
    fn to_count(batch: &Batch, aliases: &[(&str, &str)]) -> Result<Self> {
        let name = batch.strings(0).at(0);
        match Self::find(name, aliases) {
            Some(unit) => Ok(unit),
            None => bail!(InvalidValue, "{name} is not a unit of time, such as YEAR, WEEK or MILLISECOND."),
        }
    }

    /// `None` for a unit shorter than a week.
    fn first_day(self, days: i32) -> Result<Option<i32>> {
        let first = match self {
            Self::Days(7) => i64::from(days) - i64::from(weekday(days)),
            Self::Months(length) => {
                let date = CivilDate::from_days(days);
                date.first_of(date.month - (date.month - 1) % length).days()
            }
            _ => return Ok(None),
        };
        calendar::narrow(first).map(Some)
    }
}

/// Arguments: the date and the unit.
pub fn truncate_dates(batch: &Batch) -> Result<ArrayRef> {
    let (dates, names, mut units) = (batch.values::<Date32Type>(0), batch.strings(1), Latest::new(Unit::to_truncate));
    batch.try_primitives::<Date32Type>(|row| {
        units.get(names.at(row))?.map_or(Ok(None), |unit| unit.first_day(dates.at(row)))
    })
}

/// Arguments: the unit, the instant and the time zone.
pub fn truncate_timestamps(batch: &Batch) -> Result<ArrayRef> {
    let (names, times, zone) = (batch.strings(0), batch.values::<TimestampMicrosecondType>(1), batch.zone(2)?);
    let mut units = Latest::new(Unit::to_truncate);
    batch.try_primitives::<TimestampMicrosecondType>(|row| {
        let length = match *units.get(names.at(row))? {
            None => return Ok(None),
            Some(Unit::Micros(length)) => length,
            Some(Unit::Days(1)) => DAY,
            Some(unit) => {
                let day = unit.first_day(day_of(to_local(times.at(row), zone)?))?;
                return day.map(|day| calendar::to_instant(calendar::midnight(day)?, zone)).transpose();
            }
        };
        let floor = |local: i64| local.checked_sub(local.rem_euclid(length)).ok_or_else(out_of_range);
        calendar::change_local(times.at(row), zone, floor).map(Some)
    })
}

/// Arguments: the unit, the count, the timestamp and its time zone.
pub fn add(batch: &Batch) -> Result<ArrayRef> {
    let (unit, counts) = (Unit::to_count(batch, &[("dayofyear", "day")])?, batch.values::<Int64Type>(1));
    let (times, zone) = (batch.values::<TimestampMicrosecondType>(2), batch.zone(3)?);
    batch.primitives::<TimestampMicrosecondType>(|row| {
        let times_count = |length: i64| length.checked_mul(counts.at(row)).ok_or_else(out_of_range);
        let later = |start: i64, length| start.checked_add(times_count(length)?).ok_or_else(out_of_range);
        match unit {
            Unit::Micros(length) => later(times.at(row), length),
            Unit::Days(length) => calendar::change_local(times.at(row), zone, |local| later(local, length * DAY)),
            Unit::Months(length) => {
                calendar::instant_months_later(times.at(row), calendar::narrow(times_count(length.into())?)?, zone)
            }
        }
    })
}

/// Whole units between two local times. Arguments: the unit, the start, the end and the time zone.
pub fn difference(batch: &Batch) -> Result<ArrayRef> {
    let (unit, zone) = (Unit::to_count(batch, &[])?, batch.zone(3)?);
    let [starts, ends] = [1, 2].map(|index| batch.values::<TimestampMicrosecondType>(index));
    batch.primitives::<Int64Type>(|row| {
        let (start, end) = (to_local(starts.at(row), zone)?, to_local(ends.at(row), zone)?);
        let span = || end.checked_sub(start).ok_or_else(out_of_range);
        Ok(match unit {
            Unit::Micros(length) => span()? / length,
            Unit::Days(length) => span()? / (length * DAY),
            Unit::Months(length) => {
                let position = |days: i64| {
                    let date = CivilDate::from_days(days);
                    date.months() * 32 + i64::from(date.day)
                };
                let first = i64::from(day_of(start));
                (position(first + span()? / DAY) - position(first)) / 32 / i64::from(length)
            }
        })
    })
}

/// Arguments: the end, the start, whether to round, and the time zone.
pub fn months_between(batch: &Batch) -> Result<ArrayRef> {
    let [ends, starts] = [0, 1].map(|index| batch.values::<TimestampMicrosecondType>(index));
    let (rounds, zone) = (batch.flags(2), batch.zone(3)?);
    let split = |instant: i64| -> Result<(CivilDate, i64)> {
        let days = day_of(to_local(instant, zone)?);
        let date = CivilDate::from_days(days);
        let since_midnight = instant - calendar::to_instant(calendar::midnight(days)?, zone)?;
        Ok((date, (i64::from(date.day) * DAY + since_midnight) / SECOND))
    };
    batch.primitives::<Float64Type>(|row| {
        let ((end, end_second), (start, start_second)) = (split(ends.at(row))?, split(starts.at(row))?);
        let whole = (end.months() - start.months()) as f64;
        if end.day == start.day || end.day == end.days_in_month() && start.day == start.days_in_month() {
            return Ok(whole);
        }
        let months = whole + (end_second - start_second) as f64 / (31 * DAY / SECOND) as f64;
        Ok(if rounds.at(row) { (months * 1e8 + 0.5).floor() / 1e8 } else { months })
    })
}

pub fn last_day(batch: &Batch) -> Result<ArrayRef> {
    let dates = batch.values::<Date32Type>(0);
    batch.primitives::<Date32Type>(|row| {
        let date = CivilDate::from_days(dates.at(row));
        calendar::narrow(i64::from(dates.at(row)) + i64::from(date.days_in_month() - date.day))
    })
}

pub fn next_day(batch: &Batch) -> Result<ArrayRef> {
    let (dates, names) = (batch.values::<Date32Type>(0), batch.strings(1));
    let mut weekdays = Latest::new(|name: &str| {
        Ok(WEEKDAYS
            .iter()
            .position(|full| [&full[..2], &full[..3], full].iter().any(|it| it.eq_ignore_ascii_case(name))))
    });
    batch.try_primitives::<Date32Type>(|row| match *weekdays.get(names.at(row))? {
        Some(wanted) => {
            let ahead = (wanted as i32 - weekday(dates.at(row)) - 1).rem_euclid(7) + 1;
            dates.at(row).checked_add(ahead).ok_or_else(out_of_range).map(Some)
        }
        None => batch.reject(|| {
            ErrorKind::InvalidValue.error(format!("next_day needs a day of the week, not '{:.100}'.", names.at(row)))
        }),
    })
}

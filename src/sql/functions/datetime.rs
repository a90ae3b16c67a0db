//! Functions of dates and timestamps.

use chrono::{Datelike, NaiveDate};
use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{Date32, Decimal128, Int8, Int16, Int32, Int64, Null, Timestamp};
use datafusion::arrow::datatypes::{
    Date32Type, Decimal128Type, Int32Type, IntervalMonthDayNano, IntervalMonthDayNanoType, TimestampMicrosecondType,
};
use datafusion::common::ScalarValue;

use super::conditional::cast;
use super::{Call, Function, scalar};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::calendar::{self, DAY, HOUR, MINUTE, SECOND, out_of_range};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::{Arithmetic, add_days, reinterpret};
use crate::values::types::{self, CALENDAR_INTERVAL, STRING, TIMESTAMP_NTZ, YEAR_MONTH_INTERVAL};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("current_date() - The date at the start of the statement.", 0..=0,
        |call| call.rules.cast(now(&call), &Date32)),
    scalar("current_timestamp() - The instant at the start of the statement.", 0..=0, |call| Ok(now(&call))),
    scalar("now() - The same as `current_timestamp`.", 0..=0, |call| Ok(now(&call))),
    scalar("year(date) - The year.", 1..=1, |call| part(call, "year")),
    scalar("quarter(date) - The quarter, from 1.", 1..=1, |call| part(call, "quarter")),
    scalar("month(date) - The month, from 1.", 1..=1, |call| part(call, "month")),
    scalar("weekofyear(date) - The ISO week.", 1..=1, |call| part(call, "week")),
    scalar("day(date) - The day of the month.", 1..=1, |call| part(call, "day")),
    scalar("dayofmonth(date) - The same as `day`.", 1..=1, |call| part(call, "day")),
    scalar("dayofweek(date) - The day of the week, from 1 for Sunday.", 1..=1, |call| part(call, "dow")),
    scalar("dayofyear(date) - The day of the year, from 1.", 1..=1, |call| part(call, "doy")),
    scalar("hour(timestamp) - The hour.", 1..=1, |call| part(call, "hour")),
    scalar("minute(timestamp) - The minute.", 1..=1, |call| part(call, "minute")),
    scalar("second(timestamp) - The whole second.", 1..=1, |call| call.rules.cast(part(call, "second")?, &Int32)),
    scalar("extract(field FROM timestamp) - A field such as YEAR, WEEK, DOW or SECOND.", 2..=2, extract),
    scalar("date_part(field, timestamp) - As `extract`, with the field as a string.", 2..=2, extract),
    scalar("date_add(date, days) - The date that many days later.", 2..=2, |mut call| {
        Ok(add_days(call.next_as(&Date32)?, days(&mut call)?))
    }),
    scalar("date_sub(date, days) - The date that many days earlier.", 2..=2, |mut call| {
        Ok(add_days(call.next_as(&Date32)?, call.rules.negate(days(&mut call)?)?))
    }),
    scalar("datediff(end, start) - The number of days from the start to the end.", 2..=2, days_between),
    scalar("date_diff(end, start) - The same as `datediff`.", 2..=2, days_between),
    scalar("add_months(date, months) - The date that many months later.", 2..=2, |mut call| {
        let (date, months) = (call.next_as(&Date32)?, reinterpret(call.next_as(&Int32)?, YEAR_MONTH_INTERVAL));
        call.rules.arithmetic(Arithmetic::Add, date, months)
    }),
    scalar("last_day(date) - The last day of the date's month.", 1..=1,
        |call| call.kernel(&[Date32], Date32, last_day)),
    scalar("trunc(date, unit) - The first day of the date's year, quarter, month or week.", 2..=2,
        |call| call.kernel(&[Date32, STRING], Date32, truncate_dates)),
    scalar("date_trunc(unit, timestamp) - The start of the timestamp's year, day, hour or other unit.", 2..=2, |call| {
        let (zone, instant) = (call.rules.zone_argument(), types::timestamp());
        call.or_default(2, zone).kernel(&[STRING, instant.clone(), STRING], instant, truncate_timestamps)
    }),
    scalar("make_date(year, month, day) - The date with those fields.", 3..=3,
        |call| call.kernel(&[Int32], Date32, make_date)),
    scalar("make_interval([years, months, weeks, days, hours, minutes, seconds]) - A calendar interval.",
        0..=7, |call| {
        let call = (0..7).fold(call, |call, position| call.or_default(position, Typed::constant(0)));
        call.kernel(&[Int32, Int32, Int32, Int32, Int32, Int32, Decimal128(18, 6)], CALENDAR_INTERVAL, make_interval)
    }),
    scalar("to_date(value) - The value cast to DATE.", 1..=1, |call| cast(call, Date32)),
    scalar("to_timestamp(value) - The value cast to TIMESTAMP.", 1..=1, |call| cast(call, types::timestamp())),
    scalar("unix_timestamp([timestamp]) - The seconds since 1970 of a date or a timestamp, by default now.",
        0..=1, |call| {
        let now = now(&call);
        unix_seconds(call.or_default(0, now))
    }),
    scalar("to_unix_timestamp(timestamp) - The same as `unix_timestamp`.", 1..=1, unix_seconds),
    scalar("timestamp_seconds(seconds) - The instant that many whole seconds after 1970.", 1..=1, |mut call| {
        if !call.arguments[0].data_type.is_integer() {
            return call.mismatch(&call.arguments[0]);
        }
        let micros = Arithmetic::Multiply.apply(call.next_as(&Int64)?, Typed::constant(SECOND), Int64);
        Ok(reinterpret(micros, types::timestamp()))
    }),
];

fn now(call: &Call) -> Typed {
    Typed::constant(ScalarValue::TimestampMicrosecond(Some(call.session.now), Some("UTC".into())))
}

fn days(call: &mut Call) -> Result<Typed> {
    match &call.arguments[0].data_type {
        days if matches!(days, Int8 | Int16 | Int32 | Null) || days.is_string() => call.next_as(&Int32),
        _ => call.mismatch(&call.arguments[0]),
    }
}

fn days_between(mut call: Call) -> Result<Typed> {
    let (end, start) = (call.next_as(&Date32)?, call.next_as(&Date32)?);
    Ok(Arithmetic::Subtract.apply(reinterpret(end, Int32), reinterpret(start, Int32), Int32))
}

/// A string would be read with a date pattern, which is stricter than a cast.
fn unix_seconds(mut call: Call) -> Result<Typed> {
    if call.arguments[0].data_type.is_string() {
        bail!(Unsupported, "{} is not supported on strings. Cast the string to TIMESTAMP.", call.name);
    }
    call.rules.cast(call.next_as(&types::timestamp())?, &Int64)
}

fn extract(mut call: Call) -> Result<Typed> {
    match call.next().as_text() {
        Some(field) => part(call, &field.to_ascii_lowercase()),
        None => bail!(TypeMismatch, "The field of {} must be a constant string.", call.name),
    }
}

fn part(mut call: Call, field: &str) -> Result<Typed> {
    macro_rules! of_date {
        ($name:literal, $part:expr) => {
            Call { name: $name, ..call }.kernel(&[Date32], Int32, |batch| date_parts(batch, $part))
        };
    }
    macro_rules! of_clock {
        ($name:literal, $output:expr, $arrow_type:ty, $part:expr) => {{
            // A string may name its zone, so it is read as an instant first.
            let is_local = matches!(call.arguments[0].data_type, Timestamp(_, None));
            let time = if is_local { call.next() } else { call.next_as(&types::timestamp())? };
            Ok(Typed::kernel($name, $output, [call.rules.cast(time, &TIMESTAMP_NTZ)?], |batch| {
                let (times, part): (_, fn(i64) -> i64) = (batch.values::<TimestampMicrosecondType>(0), $part);
                batch.primitives::<$arrow_type>(|row| Ok((part(times.at(row).rem_euclid(DAY)) as i32).into()))
            }))
        }};
    }
    match field {
        "year" | "y" | "years" | "yr" | "yrs" => of_date!("year", |date| date.year()),
        "yearofweek" => of_date!("yearofweek", |date| date.iso_week().year()),
        "quarter" | "qtr" => of_date!("quarter", |date| date.quarter() as i32),
        "month" | "mon" | "mons" | "months" => of_date!("month", |date| date.month() as i32),
        "week" | "w" | "weeks" => of_date!("weekofyear", |date| date.iso_week().week() as i32),
        "day" | "d" | "days" => of_date!("day", |date| date.day() as i32),
        "dayofweek" | "dow" => of_date!("dayofweek", |date| date.weekday().number_from_sunday() as i32),
        "dayofweek_iso" | "dow_iso" => of_date!("dayofweek_iso", |date| date.weekday().number_from_monday() as i32),
        "doy" => of_date!("dayofyear", |date| date.ordinal() as i32),
        "hour" | "h" | "hours" | "hr" | "hrs" => of_clock!("hour", Int32, Int32Type, |time| time / HOUR),
        "minute" | "m" | "min" | "mins" | "minutes" => {
            of_clock!("minute", Int32, Int32Type, |time| time % HOUR / MINUTE)
        }
        "second" | "s" | "sec" | "seconds" | "secs" => {
            of_clock!("second", Decimal128(8, 6), Decimal128Type, |time| time % MINUTE)
        }
        _ => bail!(InvalidValue, "A date or a timestamp has no field {field}."),
    }
}

fn date_parts(batch: &Batch, part: impl Fn(NaiveDate) -> i32) -> Result<ArrayRef> {
    let dates = batch.values::<Date32Type>(0);
    batch.primitives::<Int32Type>(|row| Ok(part(calendar::date(dates.at(row))?)))
}

fn last_day(batch: &Batch) -> Result<ArrayRef> {
    let dates = batch.values::<Date32Type>(0);
    batch.primitives::<Date32Type>(|row| {
        let date = calendar::date(dates.at(row))?;
        Ok(dates.at(row) + i32::from(date.num_days_in_month()) - date.day() as i32)
    })
}

fn is_one_of(unit: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(unit))
}

/// `None` for a unit that is unknown, or shorter than a week.
fn first_day(days: i32, unit: &str) -> Result<Option<i32>> {
    let date = calendar::date(days)?;
    let first_of = |month| NaiveDate::from_ymd_opt(date.year(), month, 1).map(calendar::days);
    Ok(match unit {
        _ if is_one_of(unit, &["month", "mon", "mm"]) => first_of(date.month()),
        _ if is_one_of(unit, &["year", "yyyy", "yy"]) => first_of(1),
        _ if is_one_of(unit, &["quarter"]) => first_of(date.quarter() * 3 - 2),
        _ if is_one_of(unit, &["week"]) => Some(days - date.weekday().num_days_from_monday() as i32),
        _ => None,
    })
}

fn truncate_dates(batch: &Batch) -> Result<ArrayRef> {
    let (dates, units) = (batch.values::<Date32Type>(0), batch.strings(1));
    batch.try_primitives::<Date32Type>(|row| first_day(dates.at(row), units.at(row)))
}

fn truncate_timestamps(batch: &Batch) -> Result<ArrayRef> {
    const LENGTHS: [(&str, i64); 7] = [
        ("day", DAY),
        ("dd", DAY),
        ("hour", HOUR),
        ("minute", MINUTE),
        ("second", SECOND),
        ("millisecond", 1000),
        ("microsecond", 1),
    ];
    let (units, times, zone) = (batch.strings(0), batch.values::<TimestampMicrosecondType>(1), batch.zone(2)?);
    batch.try_primitives::<TimestampMicrosecondType>(|row| {
        if let Some((_, length)) = LENGTHS.iter().find(|(name, _)| name.eq_ignore_ascii_case(units.at(row))) {
            return calendar::change_local(times.at(row), zone, |local| Ok(local - local.rem_euclid(*length)))
                .map(Some);
        }
        let day = first_day(calendar::day_of(calendar::to_local(times.at(row), zone)?), units.at(row))?;
        day.map(|day| calendar::to_instant(calendar::midnight(day)?, zone)).transpose()
    })
}

fn make_date(batch: &Batch) -> Result<ArrayRef> {
    let fields = [0, 1, 2].map(|index| batch.values::<Int32Type>(index));
    batch.primitives::<Date32Type>(|row| {
        let [year, month, day] = fields.each_ref().map(|field| field.at(row));
        let date = NaiveDate::from_ymd_opt(year, month as u32, day as u32).map(calendar::days);
        date.ok_or_else(|| ErrorKind::InvalidValue.error(format!("There is no date {year}-{month}-{day}.")))
    })
}

fn make_interval(batch: &Batch) -> Result<ArrayRef> {
    let (fields, seconds) =
        ([0, 1, 2, 3, 4, 5].map(|index| batch.values::<Int32Type>(index)), batch.values::<Decimal128Type>(6));
    batch.primitives::<IntervalMonthDayNanoType>(|row| {
        let [years, months, weeks, days, hours, minutes] = fields.each_ref().map(|field| i128::from(field.at(row)));
        let micros = (hours * 60 + minutes) * i128::from(MINUTE) + seconds.at(row);
        match ((years * 12 + months).try_into(), (weeks * 7 + days).try_into(), (micros * 1000).try_into()) {
            (Ok(months), Ok(days), Ok(nanos)) => Ok(IntervalMonthDayNano::new(months, days, nanos)),
            _ => Err(out_of_range()),
        }
    })
}

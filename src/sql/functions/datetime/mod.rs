//! Functions of dates and timestamps.

mod construction;
mod fields;
mod text;

use datafusion::arrow::datatypes::DataType::{self, Boolean, Date32, Float64, Int8, Int16, Int32, Int64};
use datafusion::common::ScalarValue;

use self::construction::{from_epoch, from_seconds, make_date, make_timestamp, shift_zone, to_epoch};
use self::fields::{extract, field, name_of};
use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Run, date_arithmetic, date_text, time_units};
use crate::sql::typed::arithmetic::{add_days, reinterpret};
use crate::sql::typed::{Rules, Typed};
use crate::values::calendar::SECOND;
use crate::values::civil::{CivilDate, weekday};
use crate::values::date_pattern::{SHORT_MONTHS, SHORT_WEEKDAYS};
use crate::values::types::{STRING, TIMESTAMP_NTZ, YEAR_MONTH_INTERVAL, timestamp};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("current_date() - The date at the start of the statement.", 0..=0, today),
    scalar("curdate() - The same as `current_date`.", 0..=0, today),
    scalar("current_timestamp() - The instant at the start of the statement.", 0..=0, |call| Ok(now(&call))),
    scalar("now() - The same as `current_timestamp`.", 0..=0, |call| Ok(now(&call))),
    scalar("localtimestamp() - The local time at the start of the statement.", 0..=0,
        |call| call.rules.cast(now(&call), &TIMESTAMP_NTZ)),

    scalar("year(date) - The year.", 1..=1, |call| field(call, "year")),
    scalar("quarter(date) - The quarter, from 1.", 1..=1, |call| field(call, "quarter")),
    scalar("month(date) - The month, from 1.", 1..=1, |call| field(call, "month")),
    scalar("monthname(date) - The first three letters of the month's name.", 1..=1, |call| {
        call.kernel(&[Date32], STRING,
            |batch| name_of(batch, |days| SHORT_MONTHS[CivilDate::from_days(days).month as usize - 1]))
    }),
    scalar("weekofyear(date) - The ISO week.", 1..=1, |call| field(call, "week")),
    scalar("day(date) - The day of the month.", 1..=1, |call| field(call, "day")),
    scalar("dayofmonth(date) - The same as `day`.", 1..=1, |call| field(call, "day")),
    scalar("dayofweek(date) - The day of the week, from 1 for Sunday.", 1..=1, |call| field(call, "dow")),
    scalar("weekday(date) - The day of the week, from 0 for Monday.", 1..=1,
        |call| call.kernel(&[Date32], Int32, |batch| fields::of_date(batch, weekday))),
    scalar("dayname(date) - The first three letters of the weekday's name.", 1..=1,
        |call| call.kernel(&[Date32], STRING, |batch| name_of(batch, |days| SHORT_WEEKDAYS[weekday(days) as usize]))),
    scalar("dayofyear(date) - The day of the year, from 1.", 1..=1, |call| field(call, "doy")),
    scalar("hour(timestamp) - The hour.", 1..=1, |call| field(call, "hour")),
    scalar("minute(timestamp) - The minute.", 1..=1, |call| field(call, "minute")),
    scalar("second(timestamp) - The whole second.", 1..=1, fields::whole_second),
    scalar("extract(field FROM value) - A field such as YEAR, WEEK, DOW or SECOND of a time or an interval.",
        2..=2, extract),
    scalar("date_part(field, value) - As `extract`, with the field as a string.", 2..=2, extract),
    scalar("datepart(field, value) - The same as `date_part`.", 2..=2, extract),

    scalar("date_add(date, days) - The date that many days later, or with three arguments `timestampadd`.", 2..=3, add),
    scalar("dateadd(date, days) - The same as `date_add`.", 2..=3, add),
    scalar("date_sub(date, days) - The date that many days earlier.", 2..=2, |mut call| {
        Ok(Typed::kernel(call.name, Date32, [call.next_as(&Date32)?, days(&mut call)?], date_arithmetic::subtract_days))
    }),
    scalar("add_months(date, months) - The date that many months later.", 2..=2, |mut call| {
        let (date, months) = (call.next_as(&Date32)?, reinterpret(call.next_as(&Int32)?, YEAR_MONTH_INTERVAL));
        Ok(Typed::kernel(call.name, Date32, [date, months], date_arithmetic::add_months))
    }),
    scalar("timestampadd(unit, count, timestamp) - The timestamp that many units, such as HOUR or MONTH, later.",
        3..=3, add),
    scalar("datediff(end, start) - The days from the start to the end, or with three arguments `timestampdiff`.",
        2..=3, difference),
    scalar("date_diff(end, start) - The same as `datediff`.", 2..=3, difference),
    scalar("timestampdiff(unit, start, end) - The whole units from the start to the end.", 3..=3, difference),
    scalar("timediff(unit, start, end) - The same as `timestampdiff`.", 3..=3, difference),
    scalar("months_between(end, start[, round]) - The months between them, where a part of a month is of 31 days.",
        2..=3, |call| {
        let call = call.or_default(2, Typed::constant(true));
        zoned(call, &[timestamp(), timestamp(), Boolean], Float64, time_units::months_between)
    }),
    scalar("last_day(date) - The last day of the date's month.", 1..=1,
        |call| call.kernel(&[Date32], Date32, time_units::last_day)),
    scalar("next_day(date, weekday) - The first later date that is such a weekday, as in 'Mon'.", 2..=2,
        |call| call.fallible(&[Date32, STRING], Date32, time_units::next_day)),
    scalar("trunc(date, unit) - The first day of the date's year, quarter, month or week.", 2..=2,
        |call| call.kernel(&[Date32, STRING], Date32, time_units::truncate_dates)),
    scalar("date_trunc(unit, timestamp) - The start of the timestamp's year, day, hour or other unit.", 2..=2,
        |call| zoned(call, &[STRING, timestamp()], timestamp(), time_units::truncate_timestamps)),

    scalar("date_format(timestamp, pattern) - The timestamp as text, by a pattern such as 'yyyy-MM-dd HH:mm'.", 2..=2,
        |call| zoned(call, &[timestamp(), STRING], STRING, date_text::format)),
    scalar("to_date(value[, pattern]) - The value as a DATE, read by the pattern or else cast.", 1..=2,
        |call| text::convert(call, Date32)),
    scalar("try_to_date(value[, pattern]) - As `to_date`, but NULL for text that is no date.", 1..=2,
        |call| text::convert(call, Date32)),
    scalar("to_timestamp(value[, pattern]) - The value as a TIMESTAMP, read by the pattern or else cast.", 1..=2,
        |call| text::convert(call, timestamp())),
    scalar("try_to_timestamp(value[, pattern]) - As `to_timestamp`, but NULL for text that is no timestamp.", 1..=2,
        |call| text::convert(call, timestamp())),
    scalar("to_timestamp_ltz(value[, pattern]) - The same as `to_timestamp`.", 1..=2,
        |call| text::convert(call, timestamp())),
    scalar("to_timestamp_ntz(value[, pattern]) - As `to_timestamp`, for TIMESTAMP_NTZ.", 1..=2,
        |call| text::convert(call, TIMESTAMP_NTZ)),
    scalar("unix_timestamp([value[, pattern]]) - The seconds since 1970 of a time or its text, by default of now.",
        0..=2, |call| {
        let now = now(&call);
        text::unix_timestamp(call.or_default(0, now))
    }),
    scalar("to_unix_timestamp(value[, pattern]) - The same as `unix_timestamp`.", 1..=2, text::unix_timestamp),
    scalar("from_unixtime(seconds[, pattern]) - The instant that many seconds after 1970, as text.", 1..=2,
        text::from_unixtime),

    scalar("unix_date(date) - The days since 1970.", 1..=1, |mut call| {
        call.require(0, |given| *given == Date32)?;
        Ok(reinterpret(call.next_as(&Date32)?, Int32))
    }),
    scalar("date_from_unix_date(days) - The date that many days after 1970.", 1..=1,
        |mut call| Ok(reinterpret(call.next_as(&Int32)?, Date32))),
    scalar("unix_seconds(timestamp) - The seconds since 1970.", 1..=1, to_epoch::<SECOND>),
    scalar("unix_millis(timestamp) - The milliseconds since 1970.", 1..=1, to_epoch::<1000>),
    scalar("unix_micros(timestamp) - The microseconds since 1970.", 1..=1, to_epoch::<1>),
    scalar("timestamp_seconds(seconds) - The instant that many seconds after 1970.", 1..=1, from_seconds),
    scalar("timestamp_millis(milliseconds) - The instant that many milliseconds after 1970.", 1..=1,
        from_epoch::<1000>),
    scalar("timestamp_micros(microseconds) - The instant that many microseconds after 1970.", 1..=1, from_epoch::<1>),

    scalar("make_date(year, month, day) - The date with those fields.", 3..=3,
        |call| call.fallible(&[Int32], Date32, make_date)),
    scalar("make_timestamp(year, month, day, hour, minute, second[, zone]) - The instant with those fields.", 1..=7,
        |call| make_timestamp(call, timestamp())),
    scalar("try_make_timestamp(year, month, day, hour, minute, second[, zone]) - The same, or NULL if there is none.",
        1..=7, |call| make_timestamp(call, timestamp())),
    scalar("make_timestamp_ltz(year, month, day, hour, minute, second[, zone]) - The same as `make_timestamp`.", 6..=7,
        |call| make_timestamp(call, timestamp())),
    scalar("try_make_timestamp_ltz(year, month, day, hour, minute, second[, zone]) - The same as `try_make_timestamp`.",
        6..=7, |call| make_timestamp(call, timestamp())),
    scalar("make_timestamp_ntz(year, month, day, hour, minute, second) - The local time with those fields.", 6..=6,
        |call| make_timestamp(call, TIMESTAMP_NTZ)),
    scalar("try_make_timestamp_ntz(year, month, day, hour, minute, second) - The same, or NULL if there is none.",
        6..=6, |call| make_timestamp(call, TIMESTAMP_NTZ)),

    scalar("from_utc_timestamp(timestamp, zone) - The timestamp moved on by the zone's offset from UTC.", 2..=2,
        |mut call| shift_zone(call.next_as(&timestamp())?, Typed::string("UTC"), call.next_as(&STRING)?)),
    scalar("to_utc_timestamp(timestamp, zone) - The timestamp moved back by the zone's offset from UTC.", 2..=2,
        |mut call| shift_zone(call.next_as(&timestamp())?, call.next_as(&STRING)?, Typed::string("UTC"))),
    scalar("convert_timezone([from, ]to, timestamp) - What the clocks of one zone show at a local time of another.",
        2..=3, |mut call| {
        let from = if call.arguments.len() == 3 { call.next_as(&STRING)? } else { call.rules.zone_argument() };
        let to = call.next_as(&STRING)?;
        shift_zone(call.next_as(&TIMESTAMP_NTZ)?, from, to)
    }),
];

fn now(call: &Call) -> Typed {
    Typed::constant(ScalarValue::TimestampMicrosecond(Some(call.session.now), Some("UTC".into())))
}

fn today(call: Call) -> Result<Typed> {
    call.rules.cast(now(&call), &Date32)
}

/// A kernel whose last argument is the session's time zone.
fn zoned(mut call: Call, types: &[DataType], output: DataType, run: Run) -> Result<Typed> {
    let mut arguments = call.rest_as(types)?;
    arguments.push(call.rules.zone_argument());
    Ok(Typed::kernel(call.name, output, arguments, run))
}

/// Without ANSI mode, a string must be a constant, and still must be a whole number.
fn days(call: &mut Call) -> Result<Typed> {
    let may_be_text = call.rules.ansi || call.arguments[0].as_constant().is_some();
    call.require(0, |given| matches!(given, Int8 | Int16 | Int32) || given.is_string() && may_be_text)?;
    Rules { ansi: true, ..call.rules }.cast(call.next(), &Int32)
}

fn require_unit(call: &Call) -> Result<()> {
    if call.arguments[0].as_text().is_none() {
        bail!(TypeMismatch, "With three arguments, {} needs a unit such as DAY as the first.", call.name);
    }
    Ok(())
}

fn add(mut call: Call) -> Result<Typed> {
    if call.arguments.len() == 2 {
        return Ok(add_days(call.next_as(&Date32)?, days(&mut call)?));
    }
    require_unit(&call)?;
    if call.arguments[2].data_type == TIMESTAMP_NTZ {
        let types = [STRING, Int64, TIMESTAMP_NTZ, STRING];
        return call.or_default(3, Typed::string("UTC")).kernel(&types, TIMESTAMP_NTZ, time_units::add);
    }
    zoned(call, &[STRING, Int64, timestamp()], timestamp(), time_units::add)
}

fn difference(call: Call) -> Result<Typed> {
    if call.arguments.len() == 2 {
        return call.kernel(&[Date32], Int32, date_arithmetic::subtract_days);
    }
    require_unit(&call)?;
    zoned(call, &[STRING, timestamp()], Int64, time_units::difference)
}

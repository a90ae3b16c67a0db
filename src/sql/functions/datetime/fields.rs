//! The fields of a date or a time, such as its year or its hour.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, StringViewArray};
use datafusion::arrow::datatypes::DataType::{self, Date32, Decimal128, Duration, Int32, Interval};
use datafusion::arrow::datatypes::{
    ArrowPrimitiveType, Date32Type, Decimal128Type, Int32Type, TimestampMicrosecondType,
};
use datafusion::common::ScalarValue;

use crate::error::{Result, bail};
use crate::sql::functions::{Call, interval};
use crate::sql::kernels::{Batch, Run};
use crate::sql::typed::Typed;
use crate::values::calendar::{DAY, HOUR, MINUTE, SECOND};
use crate::values::civil::{CivilDate, weekday};
use crate::values::types::{TIMESTAMP_NTZ, timestamp};

pub fn extract(mut call: Call) -> Result<Typed> {
    let name = call.next();
    match name.as_text() {
        Some(name) if matches!(call.arguments[0].data_type, Interval(_) | Duration(_)) => interval::field(call, name),
        Some(name) => field(call, &name.to_ascii_lowercase()),
        None if name.as_constant().is_some_and(ScalarValue::is_null) => Ok(Typed::constant(ScalarValue::Float64(None))),
        None => bail!(TypeMismatch, "The field of {} must be a constant string.", call.name),
    }
}

pub fn field(mut call: Call, name: &str) -> Result<Typed> {
    let (name, run): (_, Run) = match name {
        "year" | "y" | "years" | "yr" | "yrs" => ("year", |batch| of_civil(batch, |date| date.year)),
        "quarter" | "qtr" => ("quarter", |batch| of_civil(batch, |date| date.quarter().into())),
        "month" | "mon" | "mons" | "months" => ("month", |batch| of_civil(batch, |date| date.month.into())),
        "day" | "d" | "days" => ("day", |batch| of_civil(batch, |date| date.day.into())),
        "doy" => ("dayofyear", |batch| of_civil(batch, CivilDate::day_of_year)),
        "yearofweek" => ("yearofweek", |batch| of_date(batch, |days| thursday(days).year as i32)),
        "week" | "w" | "weeks" => {
            ("weekofyear", |batch| of_date(batch, |days| (thursday(days).day_of_year() as i32 + 6) / 7))
        }
        "dayofweek" | "dow" => ("dayofweek", |batch| of_date(batch, |days| (weekday(days) + 1) % 7 + 1)),
        "dayofweek_iso" | "dow_iso" => ("dayofweek_iso", |batch| of_date(batch, |days| weekday(days) + 1)),
        "hour" | "h" | "hours" | "hr" | "hrs" => {
            return clock(call, "hour", Int32, |batch| of_clock::<Int32Type>(batch, DAY, HOUR));
        }
        "minute" | "m" | "min" | "mins" | "minutes" => {
            return clock(call, "minute", Int32, |batch| of_clock::<Int32Type>(batch, HOUR, MINUTE));
        }
        "second" | "s" | "sec" | "seconds" | "secs" => {
            return clock(call, "second", Decimal128(8, 6), |batch| of_clock::<Decimal128Type>(batch, MINUTE, 1));
        }
        _ => bail!(InvalidValue, "A date or a timestamp has no field {name}."),
    };
    Ok(Typed::kernel(name, Int32, [call.next_as(&Date32)?], run))
}

pub fn whole_second(call: Call) -> Result<Typed> {
    clock(call, "second", Int32, |batch| of_clock::<Int32Type>(batch, MINUTE, SECOND))
}

/// An ISO week belongs to the year of its Thursday.
fn thursday(days: i32) -> CivilDate {
    CivilDate::from_days(i64::from(days) + i64::from(3 - weekday(days)))
}

fn clock(mut call: Call, name: &'static str, output: DataType, run: Run) -> Result<Typed> {
    // A string may name its zone, so it is read as an instant first.
    let time = if call.arguments[0].data_type == TIMESTAMP_NTZ { call.next() } else { call.next_as(&timestamp())? };
    Ok(Typed::kernel(name, output, [call.rules.cast(time, &TIMESTAMP_NTZ)?], run))
}

/// The whole `unit`s since the start of the `period`.
#[inline]
fn of_clock<T: ArrowPrimitiveType<Native: From<i32>>>(batch: &Batch, period: i64, unit: i64) -> Result<ArrayRef> {
    let times = batch.arguments[0].as_primitive::<TimestampMicrosecondType>();
    let counts = times.unary::<_, T>(|time| ((time.rem_euclid(period) / unit) as i32).into());
    Ok(Arc::new(counts.with_data_type(batch.output.clone())))
}

pub fn of_date(batch: &Batch, field: impl Fn(i32) -> i32) -> Result<ArrayRef> {
    Ok(Arc::new(batch.arguments[0].as_primitive::<Date32Type>().unary::<_, Int32Type>(field)))
}

fn of_civil(batch: &Batch, field: impl Fn(CivilDate) -> i64) -> Result<ArrayRef> {
    of_date(batch, |days| field(CivilDate::from_days(days)) as i32)
}

pub fn name_of(batch: &Batch, name: impl Fn(i32) -> &'static str) -> Result<ArrayRef> {
    let dates = batch.arguments[0].as_primitive::<Date32Type>();
    Ok(Arc::new(StringViewArray::from_iter(dates.iter().map(|days| days.map(&name)))))
}

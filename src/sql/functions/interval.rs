//! Functions that make intervals and take them apart.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{self, Decimal128, Int8, Int32, Int64};
use datafusion::arrow::datatypes::{
    Decimal128Type, DurationMicrosecondType, Int8Type, Int32Type, Int64Type, IntervalMonthDayNanoType,
    IntervalYearMonthType,
};

use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::arithmetic::overflow;
use crate::sql::kernels::{Batch, Run, interval};
use crate::sql::typed::arithmetic::ticks;
use crate::sql::typed::interval::{Unit, all_fields};
use crate::sql::typed::{Detail, Typed};
use crate::values::calendar::{DAY, HOUR, MINUTE};
use crate::values::types::{CALENDAR_INTERVAL, DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL};

const SECONDS: DataType = Decimal128(18, 6);

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("make_interval([years, months, weeks, days, hours, minutes, seconds]) - A calendar interval.",
        0..=7, make_calendar),
    scalar("try_make_interval(years[, months, weeks, days, hours, minutes, seconds]) - The same, or NULL on overflow.",
        1..=7, make_calendar),
    scalar("make_ym_interval([years, months]) - An INTERVAL YEAR TO MONTH.", 0..=2,
        |call| make(call, &[Int32, Int32], YEAR_MONTH_INTERVAL, year_months)),
    scalar("make_dt_interval([days, hours, minutes, seconds]) - An INTERVAL DAY TO SECOND.", 0..=4,
        |call| make(call, &[Int32, Int32, Int32, SECONDS], DAY_TIME_INTERVAL, day_times)),
];

fn with_zeros(call: Call, count: usize) -> Call {
    (0..count).fold(call, |call, position| call.or_default(position, Typed::constant(0)))
}

fn make(call: Call, types: &[DataType], output: DataType, run: Run) -> Result<Typed> {
    let detail = Detail::Interval(all_fields(&output));
    Ok(with_zeros(call, types.len()).kernel(types, output, run)?.with_detail(detail))
}

fn year_months(batch: &Batch) -> Result<ArrayRef> {
    let months = |years: i32, months| years.checked_mul(12)?.checked_add(months);
    batch.zip::<Int32Type, IntervalYearMonthType>(months, |_| overflow(batch.output))
}

fn micros(hours: i32, minutes: i32, micros: i128) -> i128 {
    i128::from(i64::from(hours) * 60 + i64::from(minutes)) * i128::from(MINUTE) + micros
}

fn day_times(batch: &Batch) -> Result<ArrayRef> {
    let [days, hours, minutes] = [0, 1, 2].map(|index| batch.values::<Int32Type>(index));
    let seconds = batch.values::<Decimal128Type>(3);
    batch.primitives::<DurationMicrosecondType>(|row| {
        let time = micros(hours.at(row), minutes.at(row), seconds.at(row));
        (i128::from(days.at(row)) * i128::from(DAY) + time).try_into().map_err(|_| overflow(batch.output))
    })
}

fn make_calendar(call: Call) -> Result<Typed> {
    with_zeros(call, 7).fallible(&[Int32, Int32, Int32, Int32, Int32, Int32, SECONDS], CALENDAR_INTERVAL, |batch| {
        let fields = [0, 1, 2, 3, 4, 5].map(|index| batch.values::<Int32Type>(index));
        let seconds = batch.values::<Decimal128Type>(6);
        batch.try_primitives::<IntervalMonthDayNanoType>(|row| {
            let [years, months, weeks, days, hours, minutes] = fields.each_ref().map(|field| field.at(row));
            let total = |large: i32, ratio, small| large.checked_mul(ratio)?.checked_add(small);
            match (total(years, 12, months), total(weeks, 7, days), micros(hours, minutes, seconds.at(row)).try_into())
            {
                (Some(months), Some(days), Ok(micros)) => interval::calendar(months, days, micros).map(Some),
                _ => batch.reject(|| overflow(batch.output)),
            }
        })
    })
}

/// `extract(field FROM interval)`, where the interval is the call's only remaining argument.
pub fn field(mut call: Call, field: &str) -> Result<Typed> {
    let value = call.next();
    let unit = match field.to_ascii_lowercase().as_str() {
        "y" | "yr" | "yrs" => Some(Unit::Year),
        "mon" | "mons" => Some(Unit::Month),
        "d" => Some(Unit::Day),
        "h" | "hr" | "hrs" => Some(Unit::Hour),
        "m" | "min" | "mins" => Some(Unit::Minute),
        "s" | "sec" | "secs" => Some(Unit::Second),
        other => Unit::named(other),
    };
    let is_calendar = value.data_type == CALENDAR_INTERVAL;
    let fields = value.fields(call.name).unwrap_or(all_fields(&value.data_type));
    let Some(unit) = unit.filter(|unit| is_calendar || (fields.first..=fields.last).contains(unit)) else {
        bail!(InvalidValue, "A value of the type {} has no field {field}.", value.type_name());
    };
    macro_rules! part {
        ($name:literal, $total:expr, $output:expr, $arrow_type:ty, $part:expr) => {
            Typed::kernel($name, $output, [$total], |batch| {
                let totals = batch.values::<Int64Type>(0);
                batch.primitives::<$arrow_type>(|row| Ok($part(totals.at(row)) as _))
            })
        };
    }
    let total = match unit {
        _ if !is_calendar => ticks(value),
        Unit::Day => return Ok(Typed::kernel("calendar_days", Int32, [value], calendar_days)),
        Unit::Year | Unit::Month => ticks(Typed::kernel("months_of", YEAR_MONTH_INTERVAL, [value], interval::months)),
        _ => Typed::kernel("micros_of", Int64, [value], interval::micros),
    };
    Ok(match unit {
        Unit::Year => part!("interval_years", total, Int32, Int32Type, |months| months / 12),
        Unit::Month => part!("interval_months", total, Int8, Int8Type, |months| months % 12),
        Unit::Day => part!("interval_days", total, Int32, Int32Type, |micros| micros / DAY),
        Unit::Hour => part!("interval_hours", total, Int8, Int8Type, |micros| micros % DAY / HOUR),
        Unit::Minute => part!("interval_minutes", total, Int8, Int8Type, |micros| micros % HOUR / MINUTE),
        Unit::Second => part!("interval_seconds", total, Decimal128(8, 6), Decimal128Type, |micros| micros % MINUTE),
    })
}

fn calendar_days(batch: &Batch) -> Result<ArrayRef> {
    let intervals = batch.values::<IntervalMonthDayNanoType>(0);
    batch.primitives::<Int32Type>(|row| {
        let interval = intervals.at(row);
        interval.days.checked_add((interval.nanoseconds / 1000 / DAY) as i32).ok_or_else(|| overflow(batch.output))
    })
}

//! Dates and times from numbers and back, and from one time zone to another.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{self, Date32, Decimal128, Float64, Int32, Int64, Timestamp};
use datafusion::arrow::datatypes::{
    Date32Type, Decimal128Type, Float64Type, Int32Type, Int64Type, TimestampMicrosecondType,
};

use crate::error::{ErrorKind, Result, bail};
use crate::sql::functions::Call;
use crate::sql::kernels::decimal::{digits, power_of_ten};
use crate::sql::kernels::{Batch, Latest};
use crate::sql::typed::Typed;
use crate::values::TimeZone;
use crate::values::calendar::{self, DAY, HOUR, MINUTE, SECOND, out_of_range};
use crate::values::civil::CivilDate;
use crate::values::types::{STRING, TIMESTAMP_NTZ, timestamp};

/// `UNIT` is in microseconds.
pub fn to_epoch<const UNIT: i64>(call: Call) -> Result<Typed> {
    call.require(0, |given| matches!(given, Timestamp(..)))?;
    let given = if call.arguments[0].data_type == TIMESTAMP_NTZ { TIMESTAMP_NTZ } else { timestamp() };
    call.kernel(&[given], Int64, |batch| {
        let times = batch.values::<TimestampMicrosecondType>(0);
        batch.primitives::<Int64Type>(|row| Ok(times.at(row).div_euclid(UNIT)))
    })
}

pub fn from_epoch<const UNIT: i64>(call: Call) -> Result<Typed> {
    call.require(0, DataType::is_integer)?;
    call.kernel(&[Int64], timestamp(), |batch| {
        let counts = batch.values::<Int64Type>(0);
        batch.primitives::<TimestampMicrosecondType>(|row| counts.at(row).checked_mul(UNIT).ok_or_else(out_of_range))
    })
}

pub fn from_seconds(mut call: Call) -> Result<Typed> {
    match &call.arguments[0].data_type {
        Decimal128(..) => Ok(Typed::kernel("decimal_seconds", timestamp(), [call.next()], decimal_seconds)),
        given if given.is_floating() => {
            Ok(Typed::kernel("double_seconds", timestamp(), [call.next_as(&Float64)?], |batch| {
                let seconds = batch.values::<Float64Type>(0);
                batch.try_primitives::<TimestampMicrosecondType>(|row| {
                    Ok(seconds.at(row).is_finite().then(|| (seconds.at(row) * 1e6) as i64))
                })
            }))
        }
        _ => from_epoch::<SECOND>(call),
    }
}

fn decimal_seconds(batch: &Batch) -> Result<ArrayRef> {
    let (seconds, scale) = (batch.values::<Decimal128Type>(0), digits(batch.arguments[0].data_type()).1);
    let (factor, divisor) = (power_of_ten((6 - scale).max(0)), power_of_ten((scale - 6).max(0)));
    batch.primitives::<TimestampMicrosecondType>(|row| {
        if divisor > 1 && seconds.at(row) % divisor != 0 {
            bail!(InvalidValue, "timestamp_seconds takes no more than 6 digits after the point. Round the number.");
        }
        let micros = if divisor > 1 { Some(seconds.at(row) / divisor) } else { seconds.at(row).checked_mul(factor) };
        micros.and_then(|micros| micros.try_into().ok()).ok_or_else(out_of_range)
    })
}

pub fn make_date(batch: &Batch) -> Result<ArrayRef> {
    let fields = [0, 1, 2].map(|index| batch.values::<Int32Type>(index));
    batch.try_primitives::<Date32Type>(|row| {
        let [year, month, day] = fields.each_ref().map(|field| i64::from(field.at(row)));
        match CivilDate::new(year, month, day) {
            Some(date) => calendar::narrow(date.days()).map(Some),
            None => batch.reject(|| ErrorKind::InvalidValue.error(format!("There is no date {year}-{month}-{day}."))),
        }
    })
}

pub fn make_timestamp(mut call: Call, output: DataType) -> Result<Typed> {
    match call.arguments.len() {
        1 => {
            call.require(0, |given| *given == Date32)?;
            call.next_as(&output)
        }
        2..6 => bail!(WrongArguments, "{} needs a date alone, or the six fields from year to second.", call.name),
        _ => {
            let zone = if output == TIMESTAMP_NTZ { Typed::string("UTC") } else { call.rules.zone_argument() };
            let types = [Int32, Int32, Int32, Int32, Int32, Decimal128(16, 6), STRING];
            call.or_default(6, zone).fallible(&types, output, from_fields)
        }
    }
}

fn from_fields(batch: &Batch) -> Result<ArrayRef> {
    let fields = [0, 1, 2, 3, 4].map(|index| batch.values::<Int32Type>(index));
    let (seconds, names) = (batch.values::<Decimal128Type>(5), batch.strings(6));
    let mut zones = Latest::new(str::parse::<TimeZone>);
    batch.try_primitives::<TimestampMicrosecondType>(|row| {
        let [year, month, day, hour, minute] = fields.each_ref().map(|field| i64::from(field.at(row)));
        let (micros, zone) = (seconds.at(row) as i64, *zones.get(names.at(row))?);
        // A second of exactly 60 is the start of the next minute.
        let is_time = (0..24).contains(&hour) && (0..60).contains(&minute) && (0..=MINUTE).contains(&micros);
        let Some(date) = CivilDate::new(year, month, day).filter(|_| is_time) else {
            let second = micros as f64 / 1e6;
            let why = || format!("There is no time {year}-{month}-{day} {hour}:{minute}:{second}.");
            return batch.reject(|| ErrorKind::InvalidValue.error(why()));
        };
        let local =
            date.days().checked_mul(DAY).and_then(|day| day.checked_add(hour * HOUR + minute * MINUTE + micros));
        calendar::to_instant(local.ok_or_else(out_of_range)?, zone).map(Some)
    })
}

/// Takes the timestamp's microseconds as a local time of one zone, and gives those of the other.
pub fn shift_zone(time: Typed, from: Typed, to: Typed) -> Result<Typed> {
    Ok(Typed::kernel("shift_zone", time.data_type.clone(), [time, from, to], |batch| {
        let (times, from, to) = (batch.values::<TimestampMicrosecondType>(0), batch.strings(1), batch.strings(2));
        let [mut sources, mut targets] = [(); 2].map(|()| Latest::new(str::parse::<TimeZone>));
        batch.primitives::<TimestampMicrosecondType>(|row| {
            let instant = calendar::to_instant(times.at(row), *sources.get(from.at(row))?)?;
            calendar::to_local(instant, *targets.get(to.at(row))?)
        })
    }))
}

//! The functions that read and write dates and times by a pattern.

use datafusion::arrow::datatypes::DataType::{self, Date32, Int64, Timestamp};
use datafusion::arrow::datatypes::{Int64Type, TimestampMicrosecondType};

use super::zoned;
use crate::error::Result;
use crate::sql::functions::Call;
use crate::sql::kernels::{Kernel, date_text};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::reinterpret;
use crate::sql::typed::coercion::is_time;
use crate::values::calendar::SECOND;
use crate::values::types::{STRING, timestamp};

const DEFAULT_PATTERN: &str = "yyyy-MM-dd HH:mm:ss";

/// `to_date`, `to_timestamp` and their kin.
pub fn convert(mut call: Call, to: DataType) -> Result<Typed> {
    let (rules, given) = (call.rules, &call.arguments[0].data_type);
    if !(is_time(given) || given.is_numeric() && to == timestamp()) {
        let text = call.next_as(&STRING)?;
        call.arguments.insert(0, text);
    }
    match call.arguments.len() {
        1 if call.name.starts_with("try_") => rules.try_cast(call.next(), &to),
        1 => rules.cast(call.next(), &to),
        _ if to == Date32 => rules.cast(read(call, timestamp())?, &to),
        _ => read(call, to),
    }
}

/// The pattern applies only to text. Any other time keeps its count of microseconds, whatever type it becomes.
fn read(mut call: Call, to: DataType) -> Result<Typed> {
    call.require(0, |given| given.is_string() || is_time(given))?;
    match call.arguments[0].data_type {
        Date32 => Ok(reinterpret(call.next_as(&timestamp())?, to)),
        Timestamp(..) => Ok(reinterpret(call.next(), to)),
        _ => {
            let is_lenient = !call.rules.ansi || call.name.starts_with("try_");
            let kernel = Kernel::new("parse_timestamp", to, date_text::parse).lenient_if(is_lenient);
            Ok(Typed::apply(kernel, [call.next_as(&STRING)?, call.next_as(&STRING)?, call.rules.zone_argument()]))
        }
    }
}

/// Unlike a cast, this rounds toward 1970.
pub fn unix_timestamp(call: Call) -> Result<Typed> {
    let call = call.or_default(1, Typed::string(DEFAULT_PATTERN));
    call.require(1, DataType::is_string)?;
    Ok(Typed::kernel("unix_timestamp", Int64, [read(call, timestamp())?], |batch| {
        let instants = batch.values::<TimestampMicrosecondType>(0);
        batch.primitives::<Int64Type>(|row| Ok(instants.at(row) / SECOND))
    }))
}

pub fn from_unixtime(call: Call) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::string(DEFAULT_PATTERN));
    let instant = Typed::kernel("wrapping_seconds", timestamp(), [call.next_as(&Int64)?], |batch| {
        let seconds = batch.values::<Int64Type>(0);
        batch.primitives::<TimestampMicrosecondType>(|row| Ok(seconds.at(row).wrapping_mul(SECOND)))
    });
    call.arguments.insert(0, instant);
    zoned(call, &[timestamp(), STRING], STRING, date_text::format)
}

//! Values without parts, as Hive's parsers take them. Timestamps are in UTC, whatever the session's zone.

use std::str::FromStr;

use datafusion::arrow::array::StringViewBuilder;
use datafusion::arrow::datatypes::{
    DataType, Date32Type, Decimal128Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type,
    TimestampMicrosecondType,
};

use crate::catalog::text::cells::{self, CellBuilder, binaries, primitives};
use crate::catalog::text::spelling::{Spelling, parse_boolean};
use crate::error::Result;
use crate::values::calendar::{DAY, HOUR, MINUTE, SECOND};
use crate::values::civil::CivilDate;
use crate::values::{TimeZone, parse};

pub fn builder(name: &str, data_type: &DataType, escape: Option<u8>) -> Result<Box<dyn CellBuilder>> {
    Ok(match (data_type, escape) {
        (DataType::Utf8View, Some(escape)) => escaped_strings(escape.into()),
        (DataType::Binary, _) => binaries(binary),
        (DataType::Int8, _) => primitives::<Int8Type>(data_type, integer),
        (DataType::Int16, _) => primitives::<Int16Type>(data_type, integer),
        (DataType::Int32, _) => primitives::<Int32Type>(data_type, integer),
        (DataType::Int64, _) => primitives::<Int64Type>(data_type, integer),
        (DataType::Float32, _) => primitives::<Float32Type>(data_type, float),
        (DataType::Float64, _) => primitives::<Float64Type>(data_type, float),
        (&DataType::Decimal128(precision, scale), _) => primitives::<Decimal128Type>(data_type, move |text| {
            cells::decimal(unpadded(text)?, precision, scale).map(Some)
        }),
        (DataType::Date32, _) => primitives::<Date32Type>(data_type, |text| date(text).map(|days| Some(days as i32))),
        (DataType::Timestamp(..), _) => {
            primitives::<TimestampMicrosecondType>(data_type, |text| timestamp(parse::trim(text)).map(Some))
        }
        (DataType::Boolean, _) => cells::booleans(|text| parse_boolean(text).map(Some)),
        _ => cells::column_builder(name, data_type, &Spelling::default(), TimeZone::UTC)?,
    })
}

fn unpadded(text: &str) -> Option<&str> {
    (parse::trim(text).len() == text.len()).then_some(text)
}

/// A fraction is dropped.
fn integer<N: TryFrom<i64>>(text: &str) -> Option<Option<N>> {
    let whole = text.parse().ok().or_else(|| parse::truncated_integer(unpadded(text)?))?;
    whole.try_into().ok().map(Some)
}

/// Java has one spelling for each of the values that are not numbers.
fn float<F: FromStr>(text: &str) -> Option<Option<F>> {
    let unsigned = parse::split_sign(parse::trim(text)).1;
    let is_java = !unsigned.starts_with(char::is_alphabetic) || matches!(unsigned, "NaN" | "Infinity");
    parse::float(text).filter(|_| is_java).map(Some)
}

/// A day past the end of its month runs on into the next.
fn date(text: &str) -> Option<i64> {
    let (year, rest) = text.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let (month, day) = rest.split_once('-').filter(|(month, day)| month.len() <= 2 && day.len() <= 2)?;
    let day = day.parse::<i64>().ok().filter(|day| (1..=31).contains(day))?;
    Some(CivilDate::new(year.parse().ok()?, month.parse().ok()?, 1)?.days() + day - 1)
}

/// Hours, minutes and seconds run on likewise.
fn timestamp(text: &str) -> Option<i64> {
    let (day, time) = text.split_once(' ')?;
    let (clock, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let (mut parts, mut micros) = (clock.splitn(3, ':'), date(day)? * DAY);
    for unit in [HOUR, MINUTE, SECOND] {
        micros += i64::from(parts.next()?.parse::<u16>().ok()?) * unit;
    }
    let nanos =
        i64::from(fraction.parse::<u32>().ok()?) * 10_i64.pow(9_u32.checked_sub(fraction.len().try_into().ok()?)?);
    Some(micros + nanos / 1000)
}

/// Base64 in either alphabet, read loosely. Text that gives no bytes that way stands for itself.
fn binary(text: &str, out: &mut Vec<u8>) -> bool {
    let digit = |byte: u8| match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' | b'-' => Some(62),
        b'/' | b'_' => Some(63),
        _ => None,
    };
    if text.bytes().all(|byte| digit(byte).is_some() || matches!(byte, b'=' | b' ' | b'\t')) {
        let (mut pending, mut bits) = (0_u16, 0);
        for digit in text.bytes().take_while(|&byte| byte != b'=').filter_map(digit) {
            (pending, bits) = (pending << 6 | u16::from(digit), bits + 6);
            if bits >= 8 {
                bits -= 8;
                out.push((pending >> bits) as u8);
            }
        }
    }
    if out.is_empty() {
        out.extend_from_slice(text.as_bytes());
    }
    true
}

fn escaped_strings(escape: char) -> Box<dyn CellBuilder> {
    let mut plain = String::new();
    cells::parsed(StringViewBuilder::new(), StringViewBuilder::append_null, move |values, mut text| {
        plain.clear();
        while let Some((before, after)) = text.split_once(escape) {
            let mut rest = after.chars();
            plain.push_str(before);
            plain.push(match rest.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                other => other.unwrap_or(escape),
            });
            text = rest.as_str();
        }
        plain.push_str(text);
        values.append_value(&plain);
        true
    })
}

//! The types and values of literals.

use datafusion::arrow::datatypes::DataType;
use datafusion::common::ScalarValue;

use super::{Detail, Rules, Typed, interval};
use crate::error::{ErrorKind, Result, bail};
use crate::values::{parse, types};

/// A number as the lexer left it, with its sign and its suffix.
pub fn number(text: &str) -> Result<Typed> {
    let digits = text.trim_end_matches(|last: char| last.is_ascii_alphabetic());
    let value = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "Y" => digits.parse::<i8>().ok().map(ScalarValue::from),
        "S" => digits.parse::<i16>().ok().map(ScalarValue::from),
        "L" => digits.parse::<i64>().ok().map(ScalarValue::from),
        "F" => digits.parse::<f32>().ok().filter(|value| value.is_finite()).map(ScalarValue::from),
        "BD" => decimal(digits),
        "" if !digits.contains(['e', 'E']) => (digits.parse::<i32>().ok().map(ScalarValue::from))
            .or_else(|| digits.parse::<i64>().ok().map(ScalarValue::from))
            .or_else(|| decimal(digits)),
        _ => digits.parse::<f64>().ok().filter(|value| value.is_finite()).map(ScalarValue::from),
    };
    let Some(value) = value else { bail!(Syntax, "The number {text} is outside the range of its type.") };
    let detail = if value.data_type().is_integer() { Detail::IntegerLiteral } else { Detail::None };
    Ok(Typed::constant(value).with_detail(detail))
}

fn decimal(digits: &str) -> Option<ScalarValue> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let scale = i32::try_from(places).ok()?.checked_sub(exponent.parse().ok()?)?.max(0);
    let unscaled = parse::decimal(digits, scale)?;
    let precision = digit_count(unscaled).max(scale);
    (precision <= 38).then_some(ScalarValue::Decimal128(Some(unscaled), precision as u8, scale as i8))
}

pub fn digit_count(value: i128) -> i32 {
    value.unsigned_abs().checked_ilog10().map_or(1, |log| log as i32 + 1)
}

pub fn binary(hex: &str) -> Result<Typed> {
    let padding = (hex.len() % 2 == 1).then_some(Some(0));
    let nibbles: Option<Vec<u32>> = padding.into_iter().chain(hex.chars().map(|digit| digit.to_digit(16))).collect();
    let nibbles = nibbles.ok_or_else(|| ErrorKind::Syntax.error(format!("X'{hex}' is not hexadecimal.")))?;
    Ok(Typed::constant(ScalarValue::Binary(Some(
        nibbles.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect(),
    ))))
}

/// `DATE '2024-01-31'` and its like.
pub fn typed(rules: Rules, type_name: &str, text: &str) -> Result<Typed> {
    let data_type = match type_name.to_ascii_lowercase().as_str() {
        "interval" => return interval::literal(text),
        "date" => DataType::Date32,
        "timestamp" | "timestamp_ltz" => types::timestamp(),
        "timestamp_ntz" => types::TIMESTAMP_NTZ,
        _ => bail!(Unsupported, "Literals of the type {type_name} are not supported."),
    };
    let value = Rules { ansi: true, ..rules }.cast(Typed::string(text), &data_type)?;
    if value.as_constant().is_none() {
        bail!(Syntax, "'{text}' is not a valid {type_name} literal.");
    }
    Ok(value)
}

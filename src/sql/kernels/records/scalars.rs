//! Decimals, as JSON and CSV spell them.

use std::borrow::Cow;

use datafusion::arrow::datatypes::DataType;

use crate::sql::kernels::decimal::{digits, fitting};
use crate::values::parse;

/// The unscaled value. Commas may group its digits, and no space may surround it.
pub fn decimal(text: &str, to: &DataType) -> Option<i128> {
    let plain = if text.contains(',') { text.replace(',', "").into() } else { Cow::from(text) };
    fitting(to)(parse::decimal(&plain, digits(to).1)).filter(|_| parse::trim(text).len() == text.len())
}

/// The precision and the scale that Java gives a number as it is written.
pub fn decimal_digits(text: &str) -> Option<(i64, i64)> {
    let unsigned = parse::split_sign(text).1;
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.bytes().chain(fraction.bytes());
    if whole.len() + fraction.len() == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let precision = digits.skip_while(|&digit| digit == b'0').count().max(1);
    Some((precision as i64, fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?)))
}

//! Decimal arithmetic into Spark's result types, rounding half away from zero.
//!
//! Each operation works in 128 bits while it can, and in 256 where the exact result needs them.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{ArrowNativeTypeOp, DataType, Decimal128Type, Int64Type, i256};

use super::Batch;
use super::arithmetic::{division_failure, overflow};
use crate::error::Result;

/// Precision and scale. An integer type has those of the decimal that holds all its values.
pub fn digits(data_type: &DataType) -> (i32, i32) {
    match *data_type {
        DataType::Decimal128(precision, scale) => (precision.into(), scale.into()),
        DataType::Int8 => (3, 0),
        DataType::Int16 => (5, 0),
        DataType::Int32 => (10, 0),
        _ => (20, 0),
    }
}

pub fn power_of_ten(exponent: i32) -> i128 {
    10_i128.pow(exponent as u32)
}

fn wide_power_of_ten(exponent: i32) -> Option<i256> {
    i256::from(10).checked_pow(exponent as u32)
}

pub fn divide_half_up<N: ArrowNativeTypeOp>(dividend: N, divisor: N) -> Option<N> {
    let magnitude = |value: N| if value.is_lt(N::ZERO) { value.neg_wrapping() } else { value };
    let quotient = dividend.div_checked(divisor).ok()?;
    let rest = magnitude(dividend.sub_wrapping(quotient.mul_wrapping(divisor)));
    Some(match rest.is_lt(magnitude(divisor).sub_wrapping(rest)) {
        true => quotient,
        false if dividend.is_lt(N::ZERO) == divisor.is_lt(N::ZERO) => quotient.add_wrapping(N::ONE),
        false => quotient.sub_wrapping(N::ONE),
    })
}

/// Moves an unscaled value by `places` to a larger or a smaller scale.
pub fn rescale(value: i128, places: i32) -> Option<i128> {
    match places {
        0 => Some(value),
        1.. => value.checked_mul(10_i128.checked_pow(places as u32)?),
        _ => 10_i128.checked_pow(places.unsigned_abs()).map_or(Some(0), |unit| divide_half_up(value, unit)),
    }
}

/// Returns a filter that passes the unscaled values which fit the type.
pub fn fitting(data_type: &DataType) -> impl Fn(Option<i128>) -> Option<i128> + use<> {
    let bound = power_of_ten(digits(data_type).0).unsigned_abs();
    move |value| value.filter(|value| value.unsigned_abs() < bound)
}

/// The scales of both arguments and of the result.
fn scales(batch: &Batch) -> [i32; 3] {
    [batch.arguments[0].data_type(), batch.arguments[1].data_type(), batch.output].map(|data_type| digits(data_type).1)
}

fn apply(batch: &Batch, operation: impl Fn(i128, i128) -> Option<i128>) -> Result<ArrayRef> {
    let fit = fitting(batch.output);
    batch.zip::<Decimal128Type, Decimal128Type>(|a, b| fit(operation(a, b)), |b| division_failure(b, batch.output))
}

/// Brings both arguments to the larger of their scales.
fn aligner(batch: &Batch) -> impl Fn(i128, i128) -> (i256, i256) + use<> {
    let [left, right, _] = scales(batch);
    let [left, right] = [left, right].map(|scale| i256::from_i128(power_of_ten(left.max(right) - scale)));
    move |a, b| (i256::from_i128(a).wrapping_mul(left), i256::from_i128(b).wrapping_mul(right))
}

fn add_signed<const SIGN: i128>(batch: &Batch) -> Result<ArrayRef> {
    let ([left, right, result], fit) = (scales(batch), fitting(batch.output));
    let failure = |_| overflow(batch.output);
    if left == result && right == result {
        return batch.zip::<Decimal128Type, Decimal128Type>(|a, b| fit(a.checked_add(b.wrapping_mul(SIGN))), failure);
    }
    let (align, unit) = (aligner(batch), i256::from_i128(power_of_ten(left.max(right) - result)));
    let sum = |a, b: i128| {
        let (a, b) = align(a, b.wrapping_mul(SIGN));
        fit(divide_half_up(a.wrapping_add(b), unit)?.to_i128())
    };
    batch.zip::<Decimal128Type, Decimal128Type>(sum, failure)
}

pub fn add(batch: &Batch) -> Result<ArrayRef> {
    add_signed::<1>(batch)
}

pub fn subtract(batch: &Batch) -> Result<ArrayRef> {
    add_signed::<-1>(batch)
}

/// Most values fit 64 bits, and their product is one instruction that cannot overflow.
fn product(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

pub fn multiply(batch: &Batch) -> Result<ArrayRef> {
    let ([left, right, result], fit) = (scales(batch), fitting(batch.output));
    let (dropped, failure) = (left + right - result, |_| overflow(batch.output));
    if dropped == 0 {
        return batch.zip::<Decimal128Type, Decimal128Type>(|a, b| fit(product(a, b)), failure);
    }
    let unit = wide_power_of_ten(dropped);
    let rounded = |a, b| match product(a, b) {
        Some(exact) => rescale(exact, -dropped),
        None => divide_half_up(i256::from_i128(a).wrapping_mul(i256::from_i128(b)), unit?)?.to_i128(),
    };
    batch.zip::<Decimal128Type, Decimal128Type>(|a, b| fit(rounded(a, b)), failure)
}

pub fn divide(batch: &Batch) -> Result<ArrayRef> {
    let [left, right, result] = scales(batch);
    let wide_factor = wide_power_of_ten(result - left + right);
    let factor = wide_factor.and_then(i256::to_i128);
    apply(batch, |a, b| match factor.and_then(|factor| product(a, factor)) {
        Some(dividend) => divide_half_up(dividend, b),
        None => divide_half_up(i256::from_i128(a).checked_mul(wide_factor?)?, i256::from_i128(b))?.to_i128(),
    })
}

pub fn remainder(batch: &Batch) -> Result<ArrayRef> {
    let align = aligner(batch);
    apply(batch, |a, b| {
        let (a, b) = align(a, b);
        a.checked_rem(b)?.to_i128()
    })
}

pub fn integral_divide(batch: &Batch) -> Result<ArrayRef> {
    let align = aligner(batch);
    let quotient = |a, b| {
        let (a, b) = align(a, b);
        a.checked_div(b)?.to_i128()?.try_into().ok()
    };
    batch.zip::<Decimal128Type, Int64Type>(quotient, |b| division_failure(b, batch.output))
}

/// The nearest float. Dividing gives it only while both operands are exact.
pub fn to_double(unscaled: i128, scale: i32) -> f64 {
    if unscaled.unsigned_abs() < 1 << f64::MANTISSA_DIGITS && (0..=22).contains(&scale) {
        return unscaled as i64 as f64 / power_of_ten(scale) as f64;
    }
    format!("{unscaled}e{}", -scale).parse().expect("digits with an exponent are a float")
}

/// The same values, checked against the result's precision.
pub fn fit(batch: &Batch) -> Result<ArrayRef> {
    let (values, fit) = (batch.values::<Decimal128Type>(0), fitting(batch.output));
    batch.primitives::<Decimal128Type>(|row| fit(Some(values.at(row))).ok_or_else(|| overflow(batch.output)))
}

/// Rewrites a decimal's plain text as Java's `toString` would: below a millionth, with an exponent.
pub fn scientific_text(batch: &Batch) -> Result<ArrayRef> {
    let texts = batch.strings(0);
    batch.texts(|row, out| {
        let text = texts.at(row);
        match text.split_once("0.000000") {
            Some((sign @ ("" | "-"), rest)) if !rest.is_empty() => {
                let zeros = rest.find(|digit| digit != '0').unwrap_or(rest.len() - 1);
                let (first, others) = rest[zeros..].split_at(1);
                *out = format!("{sign}{first}{}{others}E-{}", if others.is_empty() { "" } else { "." }, zeros + 7);
            }
            _ => out.push_str(text),
        }
        Ok(())
    })
}

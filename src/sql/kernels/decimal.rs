//! Decimal arithmetic into Spark's result types, rounding half away from zero.
//!
//! Each operation works in 128 bits while it can, and in 256 where the exact result needs them.

use std::io::Write;
use std::str::FromStr;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{ArrowNativeTypeOp, DataType, Decimal128Type, Int64Type, i256};

use super::Batch;
use super::arithmetic::{division_failure, overflow};
use crate::error::Result;
use crate::values::float;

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

const POWERS_OF_TEN: [i128; 39] = {
    let (mut powers, mut exponent) = ([1; 39], 1);
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

pub fn power_of_ten(exponent: i32) -> i128 {
    POWERS_OF_TEN[exponent as usize]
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
    match POWERS_OF_TEN.get(places.unsigned_abs() as usize) {
        _ if places == 0 || value == 0 => Some(value),
        unit if places > 0 => product(value, *unit?),
        unit => unit.map_or(Some(0), |unit| divide_half_up(value, *unit)),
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

/// An operation on both arguments at the larger of their scales. `wide` is tried where `narrow` has no answer.
fn aligned<N, W>(batch: &Batch, narrow: N, wide: W) -> impl Fn(i128, i128) -> Option<i128> + use<N, W>
where
    N: Fn(i128, i128) -> Option<i128>,
    W: Fn(i256, i256) -> Option<i256>,
{
    let [left, right, _] = scales(batch);
    let [left, right] = [left, right].map(|scale| power_of_ten(left.max(right) - scale));
    let widen = |value, factor| i256::from_i128(value).wrapping_mul(i256::from_i128(factor));
    move |a, b| {
        let result = product(a, left).zip(product(b, right)).and_then(|(a, b)| narrow(a, b));
        result.or_else(|| wide(widen(a, left), widen(b, right))?.to_i128())
    }
}

fn add_signed<const SIGN: i128>(batch: &Batch) -> Result<ArrayRef> {
    let ([left, right, result], fit) = (scales(batch), fitting(batch.output));
    let failure = |_| overflow(batch.output);
    if left == result && right == result {
        return batch.zip::<Decimal128Type, Decimal128Type>(|a, b| fit(a.checked_add(b.wrapping_mul(SIGN))), failure);
    }
    let dropped = left.max(right) - result;
    let wide = |a: i256, b| divide_half_up(a.wrapping_add(b), i256::from_i128(power_of_ten(dropped)));
    let sum = aligned(batch, |a, b| rescale(a.checked_add(b)?, -dropped), wide);
    batch.zip::<Decimal128Type, Decimal128Type>(|a, b| fit(sum(a, b.wrapping_mul(SIGN))), failure)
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
    apply(batch, aligned(batch, i128::checked_rem, i256::checked_rem))
}

pub fn positive_remainder(batch: &Batch) -> Result<ArrayRef> {
    fn rest<N: ArrowNativeTypeOp>(a: N, b: N) -> Option<N> {
        let rest = (!b.is_zero()).then(|| a.mod_wrapping(b))?;
        Some(if rest.is_lt(N::ZERO) && N::ZERO.is_lt(b) { rest.add_wrapping(b) } else { rest })
    }
    apply(batch, aligned(batch, rest, rest))
}

/// Spark keeps the quotient's low 64 bits, even in ANSI mode.
pub fn integral_divide(batch: &Batch) -> Result<ArrayRef> {
    let (quotient, fit) = (aligned(batch, i128::checked_div, i256::checked_div), fitting(&DataType::Decimal128(38, 0)));
    let low_bits = |a, b| Some(fit(quotient(a, b))? as i64);
    batch.zip::<Decimal128Type, Int64Type>(low_bits, |b| division_failure(b, batch.output))
}

/// Spark keeps only 34 digits when it changes a sign, and rounds half to even.
fn negated(value: i128) -> i128 {
    let dropped = POWERS_OF_TEN[34..].iter().take_while(|&&bound| value.unsigned_abs() >= bound as u128).count();
    if dropped == 0 {
        return value.wrapping_neg();
    }
    let unit = POWERS_OF_TEN[dropped];
    let (kept, rest) = (value.div_euclid(unit), value.rem_euclid(unit));
    (kept + i128::from(rest * 2 + (kept & 1) > unit)).wrapping_mul(-unit)
}

/// Reads the second of two arguments.
pub fn negate(batch: &Batch) -> Result<ArrayRef> {
    let fit = fitting(batch.output);
    batch.zip::<Decimal128Type, Decimal128Type>(|_, b| fit(Some(negated(b))), |_| overflow(batch.output))
}

/// Reads the first of two arguments.
pub(super) fn abs(batch: &Batch) -> Result<ArrayRef> {
    let fit = fitting(batch.output);
    let abs = |a, _| fit(Some(if a < 0 { negated(a) } else { a }));
    batch.zip::<Decimal128Type, Decimal128Type>(abs, |_| overflow(batch.output))
}

/// The nearest double. Dividing gives it only while both operands are exact.
pub fn to_double(unscaled: i128, scale: i32) -> f64 {
    if unscaled.unsigned_abs() < 1 << f64::MANTISSA_DIGITS && (0..=22).contains(&scale) {
        return unscaled as i64 as f64 / power_of_ten(scale) as f64;
    }
    through_text(unscaled, scale)
}

pub fn to_float(unscaled: i128, scale: i32) -> f32 {
    if unscaled.unsigned_abs() < 1 << f32::MANTISSA_DIGITS && (0..=10).contains(&scale) {
        return unscaled as i32 as f32 / power_of_ten(scale) as i64 as f32;
    }
    through_text(unscaled, scale)
}

fn through_text<F: FromStr>(unscaled: i128, scale: i32) -> F {
    let mut text = std::io::Cursor::new([0; 64]);
    write!(text, "{}e{}", itoa::Buffer::new().format(unscaled), -scale).expect("the buffer holds both numbers");
    let text = str::from_utf8(&text.get_ref()[..text.position() as usize]).ok();
    text.and_then(|text| text.parse().ok()).expect("digits with an exponent are a float")
}

/// The unscaled value at `scale`, if that is far from a half, where a double's text rounds as the double does.
#[inline]
pub fn plainly_rounded(value: f64, scale: i32) -> Option<i64> {
    let scaled = value * (0..=18).contains(&scale).then(|| power_of_ten(scale) as i64 as f64)?;
    let whole = (scaled + 0.5_f64.copysign(scaled)) as i64;
    (scaled.abs() < 1e13 && (scaled - whole as f64).abs() < 0.49).then_some(whole)
}

/// A finite double's decimal text at `scale`, which is how Spark rounds one.
pub fn double_as_decimal(value: f64, scale: i32) -> Option<i128> {
    if let Some(unscaled) = plainly_rounded(value, scale) {
        return Some(unscaled.into());
    }
    let (digits, exponent) = value.is_finite().then(|| float::digits(value))?;
    rescale(i128::from(digits) * if value < 0.0 { -1 } else { 1 }, exponent + scale)
}

//! Functions of numbers.
//!
//! Where Spark uses Java's `StrictMath` this uses `libm`: both come from fdlibm, and agree in the last bit.

use std::f64::consts::{E, LN_2, PI};
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray};
use datafusion::arrow::datatypes::DataType::{Float64, Int32, Int64, Null};
use datafusion::arrow::datatypes::{Float64Type, Int32Type, Int64Type};

use super::{Call, Function, scalar};
use crate::error::Result;
use crate::sql::kernels::Batch;
use crate::sql::kernels::arithmetic::{one_nan, overflow};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::Arithmetic::{
    Add, Divide, IntegralDivide, Multiply, PositiveRemainder, Remainder, Subtract,
};
use crate::sql::typed::arithmetic::ticks;
use crate::sql::typed::coercion::is_interval;

/// A function of one double. With `above`, it is NULL at and below that bound.
macro_rules! of_double {
    ($description:literal, $function:expr) => {
        scalar($description, 1..=1, |call| call.kernel(&[Float64], Float64, |batch| doubles(batch, $function)))
    };
    ($description:literal, $function:expr, above $bound:literal) => {
        scalar($description, 1..=1, |call| call.kernel(&[Float64], Float64, |batch| above(batch, $bound, $function)))
    };
}

macro_rules! of_doubles {
    ($description:literal, $function:expr) => {
        scalar($description, 2..=2, |call| {
            call.kernel(&[Float64], Float64, |batch| {
                batch.zip::<Float64Type, Float64Type>(|a, b| Some(one_nan($function(a, b))), |_| overflow(batch.output))
            })
        })
    };
}

macro_rules! operator {
    ($description:literal, $rule:ident, $operation:expr) => {
        scalar($description, 2..=2, |mut call| call.rules.$rule($operation, call.next(), call.next()))
    };
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("abs(number) - The absolute value of a number or an interval.", 1..=1,
        |mut call| call.rules.abs(call.next())),
    scalar("negative(number) - The same as `-number`.", 1..=1, |mut call| call.rules.negate(call.next())),
    scalar("positive(number) - The same as `+number`.", 1..=1, |mut call| call.rules.signed(call.next(), call.name)),
    scalar("sign(number) - -1.0, 0.0 or 1.0, for a number or an interval.", 1..=1, sign),
    scalar("signum(number) - The same as `sign`.", 1..=1, sign),
    operator!("div(a, b) - The whole part of the quotient. `a DIV b` is the same.", arithmetic, IntegralDivide),
    operator!("mod(a, b) - The remainder, with the sign of `a`. `a % b` is the same.", arithmetic, Remainder),
    operator!("pmod(a, b) - The remainder, made positive if `b` is.", arithmetic, PositiveRemainder),
    operator!("try_add(a, b) - `a + b`, or NULL on overflow.", try_arithmetic, Add),
    operator!("try_subtract(a, b) - `a - b`, or NULL on overflow.", try_arithmetic, Subtract),
    operator!("try_multiply(a, b) - `a * b`, or NULL on overflow.", try_arithmetic, Multiply),
    operator!("try_divide(a, b) - `a / b`, or NULL on overflow or if `b` is zero.", try_arithmetic, Divide),
    operator!("try_mod(a, b) - `a % b`, or NULL if `b` is zero.", try_arithmetic, Remainder),
    of_doubles!("pow(base, exponent) - The base raised to the exponent.", power),
    of_doubles!("power(base, exponent) - The same as `pow`.", power),
    of_doubles!("hypot(a, b) - The square root of the sum of the squares.", libm::hypot),
    of_double!("rint(number) - The nearest whole double, with halves to the even neighbour.", f64::round_ties_even),
    of_double!("sqrt(number) - The square root.", f64::sqrt),
    of_double!("cbrt(number) - The cube root.", libm::cbrt),
    of_double!("exp(number) - e raised to the number.", libm::exp),
    of_double!("expm1(number) - `exp(number) - 1`, accurate near zero.", libm::expm1),
    of_double!("ln(number) - The natural logarithm, or NULL unless the number is positive.", libm::log, above 0.0),
    of_double!("log10(number) - The logarithm to base 10.", f64::log10, above 0.0),
    of_double!("log2(number) - The logarithm to base 2.", |x| libm::log(x) / LN_2, above 0.0),
    of_double!("log1p(number) - `ln(1 + number)`, accurate near zero.", libm::log1p, above -1.0),
    scalar("log([base, ]number) - The logarithm, by default the natural one.", 1..=2,
        |call| call.kernel(&[Float64], Float64, logarithms)),
    of_double!("sin(radians) - The sine.", f64::sin),
    of_double!("cos(radians) - The cosine.", f64::cos),
    of_double!("tan(radians) - The tangent.", f64::tan),
    of_double!("cot(radians) - The cotangent.", |x| 1.0 / x.tan()),
    of_double!("sec(radians) - The secant.", |x| 1.0 / x.cos()),
    of_double!("csc(radians) - The cosecant.", |x| 1.0 / x.sin()),
    of_double!("asin(number) - The inverse sine.", libm::asin),
    of_double!("acos(number) - The inverse cosine.", libm::acos),
    of_double!("atan(number) - The inverse tangent.", libm::atan),
    of_doubles!("atan2(y, x) - The angle of the point (x, y).", |y, x| libm::atan2(y + 0.0, x + 0.0)),
    of_double!("sinh(number) - The hyperbolic sine.", sinh),
    of_double!("cosh(number) - The hyperbolic cosine.", cosh),
    of_double!("tanh(number) - The hyperbolic tangent.", libm::tanh),
    of_double!("asinh(number) - The inverse hyperbolic sine.", libm::asinh),
    of_double!("acosh(number) - The inverse hyperbolic cosine.", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    of_double!("atanh(number) - The inverse hyperbolic tangent.", |x| 0.5 * (libm::log1p(x) - libm::log1p(-x))),
    of_double!("degrees(radians) - The angle in degrees.", f64::to_degrees),
    of_double!("radians(degrees) - The angle in radians.", f64::to_radians),
    scalar("pi() - The number pi.", 0..=0, |_| Ok(Typed::constant(PI))),
    scalar("e() - Euler's number.", 0..=0, |_| Ok(Typed::constant(E))),
    scalar("factorial(integer) - The factorial, or NULL outside 0 to 20.", 1..=1,
        |call| call.kernel(&[Int32], Int64, factorials)),
    scalar("width_bucket(value, from, to, count) - Which of that many equal buckets holds the value, from 1.", 4..=4,
        width_bucket),
];

fn doubles(batch: &Batch, function: impl Fn(f64) -> f64) -> Result<ArrayRef> {
    Ok(Arc::new(batch.arguments[0].as_primitive::<Float64Type>().unary::<_, Float64Type>(|x| one_nan(function(x)))))
}

fn above(batch: &Batch, bound: f64, function: impl Fn(f64) -> f64) -> Result<ArrayRef> {
    let value = |x: f64| if x <= bound { None } else { Some(one_nan(function(x))) };
    Ok(Arc::new(batch.arguments[0].as_primitive::<Float64Type>().unary_opt::<_, Float64Type>(value)))
}

fn logarithms(batch: &Batch) -> Result<ArrayRef> {
    if batch.arguments.len() == 1 {
        return above(batch, 0.0, libm::log);
    }
    let (bases, numbers) = (batch.values::<Float64Type>(0), batch.values::<Float64Type>(1));
    batch.try_primitives::<Float64Type>(|row| {
        let (base, number) = (bases.at(row), numbers.at(row));
        Ok(if base <= 0.0 || number <= 0.0 { None } else { Some(one_nan(libm::log(number) / libm::log(base))) })
    })
}

/// Java's formula for large arguments, which `libm` has changed.
fn sinh(x: f64) -> f64 {
    if (22.0..709.0).contains(&x.abs()) { 0.5_f64.copysign(x) * libm::exp(x.abs()) } else { libm::sinh(x) }
}

fn cosh(x: f64) -> f64 {
    if !(LN_2 / 2.0..709.0).contains(&x.abs()) {
        return libm::cosh(x);
    }
    let grown = libm::exp(x.abs());
    0.5 * grown + 0.5 / grown
}

fn power(base: f64, exponent: f64) -> f64 {
    // C gives 1 here, and Java NaN.
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

fn interval_as_number(value: Typed) -> Typed {
    if is_interval(&value.data_type) { ticks(value) } else { value }
}

fn sign(mut call: Call) -> Result<Typed> {
    call.arguments = vec![interval_as_number(call.next())];
    call.kernel(&[Float64], Float64, |batch| doubles(batch, |x| if x == 0.0 { x } else { x.signum() }))
}

fn factorials(batch: &Batch) -> Result<ArrayRef> {
    let (numbers, known) =
        (batch.values::<Int32Type>(0), std::array::from_fn::<i64, 21, _>(|n| (1..=n as i64).product()));
    batch.try_primitives::<Int64Type>(|row| Ok(known.get(numbers.at(row) as usize).copied()))
}

fn width_bucket(mut call: Call) -> Result<Typed> {
    if let Some(interval) = call.arguments[..3].iter().find(|value| is_interval(&value.data_type)) {
        let is_alike = |value: &&Typed| value.data_type == interval.data_type || value.data_type == Null;
        if let Some(other) = call.arguments[..3].iter().find(|value| !is_alike(value)) {
            return call.mismatch(other);
        }
        let count = call.arguments.split_off(3);
        call.arguments = call.arguments.into_iter().map(interval_as_number).chain(count).collect();
    }
    call.kernel(&[Float64, Float64, Float64, Int64], Int64, |batch| {
        let (numbers, counts) =
            ([0, 1, 2].map(|index| batch.values::<Float64Type>(index)), batch.values::<Int64Type>(3));
        batch.try_primitives::<Int64Type>(|row| Ok(bucket(numbers.each_ref().map(|n| n.at(row)), counts.at(row))))
    })
}

fn bucket([value, from, to]: [f64; 3], count: i64) -> Option<i64> {
    let [value, from, to] = if from > to { [-value, -from, -to] } else { [value, from, to] };
    let is_valid =
        (1..i64::MAX).contains(&count) && !value.is_nan() && from.is_finite() && to.is_finite() && from != to;
    is_valid.then(|| match value {
        _ if value < from => 0,
        _ if value >= to => count + 1,
        _ => ((count as f64 * (value - from) / (to - from)) as i64).wrapping_add(1),
    })
}

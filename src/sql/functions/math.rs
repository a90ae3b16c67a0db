//! Functions of numbers.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{Decimal128, Float64, Int32, Int64};
use datafusion::arrow::datatypes::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use datafusion::functions::math;
use datafusion::logical_expr::Operator;

use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::arithmetic::{one_nan, overflow};
use crate::sql::kernels::decimal::{self, digits, fitting, power_of_ten, rescale};
use crate::sql::kernels::{Batch, parse};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::Arithmetic;
use crate::sql::typed::coercion::is_decimal;

/// A function from one double to another.
macro_rules! of_double {
    ($description:literal, $function:expr) => {
        scalar($description, 1..=1, |call| call.kernel(&[Float64], Float64, |batch| doubles(batch, $function)))
    };
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("abs(number) - The absolute value.", 1..=1, abs),
    scalar("round(number[, places]) - The number rounded, with halves away from zero.", 1..=2, round),
    scalar("floor(number) - The largest integer that is not greater.", 1..=1, floor_or_ceil::<false>),
    scalar("ceil(number) - The smallest integer that is not less.", 1..=1, floor_or_ceil::<true>),
    scalar("ceiling(number) - The same as `ceil`.", 1..=1, floor_or_ceil::<true>),
    scalar("mod(a, b) - The remainder, with the sign of `a`. `a % b` is the same.", 2..=2,
        |mut call| call.rules.arithmetic(Arithmetic::Remainder, call.next(), call.next())),
    scalar("pmod(a, b) - The remainder, made positive.", 2..=2, positive_remainder),
    scalar("try_divide(a, b) - `a / b`, or NULL if `b` is zero.", 2..=2, try_divide),
    scalar("pow(base, exponent) - The base raised to the exponent.", 2..=2, power),
    scalar("power(base, exponent) - The same as `pow`.", 2..=2, power),
    of_double!("sign(number) - -1.0, 0.0 or 1.0.", |x| Some(if x == 0.0 { x } else { x.signum() })),
    of_double!("sqrt(number) - The square root.", |x| Some(x.sqrt())),
    of_double!("cbrt(number) - The cube root.", |x| Some(x.cbrt())),
    of_double!("exp(number) - e raised to the number.", |x| Some(x.exp())),
    of_double!("ln(number) - The natural logarithm, or NULL unless the number is positive.", ln),
    of_double!("log10(number) - The logarithm to base 10.", |x| ln(x).map(|_| x.log10())),
    of_double!("log2(number) - The logarithm to base 2.", |x| Some(ln(x)? / std::f64::consts::LN_2)),
    scalar("log([base, ]number) - The logarithm, by default the natural one.", 1..=2, logarithm),
    of_double!("sin(radians) - The sine.", |x| Some(x.sin())),
    of_double!("cos(radians) - The cosine.", |x| Some(x.cos())),
    of_double!("tan(radians) - The tangent.", |x| Some(x.tan())),
    of_double!("asin(number) - The inverse sine.", |x| Some(x.asin())),
    of_double!("acos(number) - The inverse cosine.", |x| Some(x.acos())),
    of_double!("atan(number) - The inverse tangent.", |x| Some(x.atan())),
    of_double!("degrees(radians) - The angle in degrees.", |x| Some(x.to_degrees())),
    of_double!("radians(degrees) - The angle in radians.", |x| Some(x.to_radians())),
    scalar("pi() - The number pi.", 0..=0, |_| Ok(Typed::constant(std::f64::consts::PI))),
    scalar("rand() - A random number from 0 up to 1.", 0..=0, |call| call.library(&[], Float64, math::random())),
    scalar("random() - The same as `rand`.", 0..=0, |call| call.library(&[], Float64, math::random())),
];

fn doubles(batch: &Batch, function: impl Fn(f64) -> Option<f64>) -> Result<ArrayRef> {
    let numbers = batch.values::<Float64Type>(0);
    batch.try_primitives::<Float64Type>(|row| Ok(function(numbers.at(row)).map(one_nan)))
}

fn ln(number: f64) -> Option<f64> {
    (number > 0.0 || number.is_nan()).then(|| number.ln())
}

fn logarithm(call: Call) -> Result<Typed> {
    call.kernel(&[Float64], Float64, |batch| {
        if batch.arguments.len() == 1 {
            return doubles(batch, ln);
        }
        let (bases, numbers) = (batch.values::<Float64Type>(0), batch.values::<Float64Type>(1));
        batch.try_primitives::<Float64Type>(|row| {
            Ok(ln(numbers.at(row)).zip(ln(bases.at(row))).map(|(n, b)| one_nan(n / b)))
        })
    })
}

fn power(call: Call) -> Result<Typed> {
    call.kernel(&[Float64], Float64, |batch| {
        let (bases, exponents) = (batch.values::<Float64Type>(0), batch.values::<Float64Type>(1));
        batch.primitives::<Float64Type>(|row| {
            let (base, exponent) = (bases.at(row), exponents.at(row));
            // C gives 1 here, and Java NaN.
            Ok(if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { one_nan(base.powf(exponent)) })
        })
    })
}

fn abs(mut call: Call) -> Result<Typed> {
    let value = call.rules.number(call.next(), call.name)?;
    Ok(Typed::library(math::abs(), value.data_type.clone(), [value]))
}

fn positive_remainder(mut call: Call) -> Result<Typed> {
    let (rules, dividend, divisor) = (call.rules, call.next(), call.next());
    let remainder = rules.arithmetic(Arithmetic::Remainder, dividend, divisor.repeat()?)?;
    let is_negative = rules.compare(remainder.repeat()?, Operator::Lt, Typed::constant(0_i8))?;
    let raised = rules.arithmetic(Arithmetic::Add, remainder.repeat()?, divisor.repeat()?)?;
    let wrapped = rules.cast(rules.arithmetic(Arithmetic::Remainder, raised, divisor)?, &remainder.data_type)?;
    rules.case(vec![is_negative.expr], vec![wrapped, remainder], call.name)
}

fn try_divide(mut call: Call) -> Result<Typed> {
    let (rules, dividend, divisor) = (call.rules, call.next(), call.next());
    let is_zero = rules.compare(rules.number(divisor.repeat()?, call.name)?, Operator::Eq, Typed::constant(0_i8))?;
    rules.case(
        vec![is_zero.expr],
        vec![Typed::null(), rules.arithmetic(Arithmetic::Divide, dividend, divisor)?],
        call.name,
    )
}

fn floor_or_ceil<const UP: bool>(mut call: Call) -> Result<Typed> {
    let value = call.rules.number(call.next(), call.name)?;
    match value.data_type {
        Decimal128(_, 0) => Ok(value),
        Decimal128(precision, scale) => {
            Ok(Typed::kernel(call.name, Decimal128(precision - scale as u8 + 1, 0), [value], |batch| {
                let numbers = batch.values::<Decimal128Type>(0);
                let unit = power_of_ten(digits(batch.arguments[0].data_type()).1);
                let sign = if UP { -1 } else { 1 };
                batch.primitives::<Decimal128Type>(|row| Ok(sign * (sign * numbers.at(row)).div_euclid(unit)))
            }))
        }
        _ if value.data_type.is_integer() => call.rules.cast(value, &Int64),
        _ => Ok(Typed::kernel(call.name, Int64, [call.rules.cast(value, &Float64)?], |batch| {
            let (numbers, whole) = (batch.values::<Float64Type>(0), if UP { f64::ceil } else { f64::floor });
            batch.primitives::<Int64Type>(|row| Ok(whole(numbers.at(row)) as i64))
        })),
    }
}

fn round(call: Call) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::constant(0));
    let (rules, value) = (call.rules, call.rules.number(call.next(), call.name)?);
    let Some(places @ -38..=38) = call.next_as(&Int32)?.as_integer().map(|places| places as i32) else {
        bail!(Unsupported, "round needs a constant number of places from -38 to 38.");
    };
    let data_type = value.data_type.clone();
    if data_type.is_floating() {
        let arguments = [rules.cast(value, &Float64)?, Typed::constant(places)];
        return rules.cast(Typed::kernel("round_double", Float64, arguments, round_doubles), &data_type);
    }
    let (precision, scale) = digits(&data_type);
    let kept = scale.min(places).max(0);
    let output = Decimal128(((precision - scale + 1).max(1 - places) + kept).min(38) as u8, kept as i8);
    let arguments = [rules.cast(value, &Decimal128(precision as u8, scale as i8))?, Typed::constant(places.min(scale))];
    let rounded = Typed::kernel("round", output, arguments, round_decimals);
    if is_decimal(&data_type) { Ok(rounded) } else { rules.cast(rounded, &data_type) }
}

fn round_doubles(batch: &Batch) -> Result<ArrayRef> {
    let places = batch.values::<Int32Type>(1).at(0);
    // A number with more than 38 digits at this scale has no digits there to round.
    doubles(batch, |x| {
        Some(parse::double_as_decimal(x, places).map_or(x, |unscaled| decimal::to_double(unscaled, places)))
    })
}

fn round_decimals(batch: &Batch) -> Result<ArrayRef> {
    let (numbers, places) = (batch.values::<Decimal128Type>(0), batch.values::<Int32Type>(1).at(0));
    let (scale, fit) = (digits(batch.arguments[0].data_type()).1, fitting(batch.output));
    batch.primitives::<Decimal128Type>(|row| {
        let rounded = rescale(numbers.at(row), places - scale).and_then(|rounded| rescale(rounded, (-places).max(0)));
        fit(rounded).ok_or_else(|| overflow(batch.output))
    })
}

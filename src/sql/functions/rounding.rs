//! Functions that round numbers.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{Decimal128, Float32, Float64, Int32, Int64};
use datafusion::arrow::datatypes::{Decimal128Type, Float64Type, Int32Type, Int64Type};

use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::arithmetic::overflow;
use crate::sql::kernels::decimal::{self, digits, fitting, power_of_ten, rescale};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::is_decimal;
use crate::values::float;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("round(number[, places]) - The number rounded, with halves away from zero.", 1..=2,
        |call| nearest(call, Rounding::HalfUp)),
    scalar("bround(number[, places]) - The number rounded, with halves to the even neighbour.", 1..=2,
        |call| nearest(call, Rounding::HalfEven)),
    scalar("floor(number[, places]) - The number rounded down.", 1..=2, |call| directed(call, Rounding::Floor)),
    scalar("ceil(number[, places]) - The number rounded up.", 1..=2, |call| directed(call, Rounding::Ceiling)),
    scalar("ceiling(number[, places]) - The same as `ceil`.", 1..=2, |call| directed(call, Rounding::Ceiling)),
];

/// No double has a digit this far from the point.
const MOST_PLACES: i64 = 400;

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
}

impl Rounding {
    /// A kernel's arguments: the value, the places to keep, and the way to round.
    fn arguments(self, value: Typed, places: i32) -> [Typed; 3] {
        [value, Typed::constant(places), Typed::constant(self as i32)]
    }

    fn of(batch: &Batch) -> (i32, Self) {
        let [places, position] = [1, 2].map(|index| batch.values::<Int32Type>(index).at(0));
        (places, [Self::HalfUp, Self::HalfEven, Self::Floor, Self::Ceiling][position as usize])
    }

    fn drop_digits(self, value: i128, count: i32) -> i128 {
        let (value, unit) = if count > 38 { (value.signum(), 10) } else { (value, power_of_ten(count)) };
        let kept = value / unit;
        let rest = (value - kept * unit).abs();
        let is_away_from_zero = match self {
            Self::HalfUp => rest >= unit - rest,
            Self::HalfEven => rest > unit - rest || rest == unit - rest && kept & 1 == 1,
            Self::Floor => rest > 0 && value < 0,
            Self::Ceiling => rest > 0 && value > 0,
        };
        kept + if is_away_from_zero { value.signum() } else { 0 }
    }
}

fn nearest(call: Call, rounding: Rounding) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::constant(0));
    let (rules, value, places) = (call.rules, call.rules.number(call.next(), call.name)?, call.next_as(&Int32)?);
    if places.as_constant().is_none() {
        bail!(TypeMismatch, "The places of {} must be a constant.", call.name);
    }
    let data_type = value.data_type.clone();
    let (value, places) = match places.as_integer() {
        Some(places) => (value, places.clamp(-MOST_PLACES, MOST_PLACES) as i32),
        None => (rules.cast(Typed::null(), &data_type)?, 0),
    };
    let rounded = match data_type {
        Decimal128(..) => return Ok(round_decimal(value, places, rounding)),
        Float32 | Float64 => {
            Typed::kernel("round", Float64, rounding.arguments(rules.cast(value, &Float64)?, places), round_doubles)
        }
        _ if places >= 0 => value,
        _ => round_decimal(rules.cast(value, &Decimal128(20, 0))?, places, rounding),
    };
    rules.cast(rounded, &data_type)
}

fn directed(mut call: Call, rounding: Rounding) -> Result<Typed> {
    let (rules, value) = (call.rules, call.next());
    if let Some(places) = call.arguments.first() {
        let Some(places) = places.as_integer().filter(|_| places.data_type == Int32) else {
            bail!(TypeMismatch, "The places of {} must be a constant INT.", call.name);
        };
        let (precision, scale) = match &value.data_type {
            Float32 => (14, 7),
            Float64 => (30, 15),
            exact if exact.is_integer() || is_decimal(exact) => digits(exact),
            _ => (38, 18),
        };
        let value = rules.coerce(value, &Decimal128(precision as u8, scale as i8), call.name)?;
        return Ok(round_decimal(value, places.clamp(-MOST_PLACES, MOST_PLACES) as i32, rounding));
    }
    let value = rules.number(value, call.name)?;
    match value.data_type {
        Decimal128(_, 0) => Ok(value),
        Decimal128(..) => Ok(round_decimal(value, 0, rounding)),
        _ if value.data_type.is_integer() => rules.cast(value, &Int64),
        _ => {
            let arguments = rounding.arguments(rules.cast(value, &Float64)?, 0);
            Ok(match rules.ansi {
                true => Typed::kernel("round", Int64, arguments, whole_doubles::<false>),
                false => Typed::kernel("saturating_round", Int64, arguments, whole_doubles::<true>),
            })
        }
    }
}

fn whole_doubles<const SATURATES: bool>(batch: &Batch) -> Result<ArrayRef> {
    let (numbers, is_floor) = (batch.values::<Float64Type>(0), Rounding::of(batch).1 == Rounding::Floor);
    batch.primitives::<Int64Type>(|row| {
        let (number, whole) = (numbers.at(row), numbers.at(row) as i64);
        if !SATURATES && (number < i64::MIN as f64 || number >= i64::MAX as f64) {
            return Err(overflow(batch.output));
        }
        Ok(match is_floor {
            true => whole.saturating_sub((whole as f64 > number).into()),
            false => whole.saturating_add(((whole as f64) < number).into()),
        })
    })
}

fn round_decimal(value: Typed, places: i32, rounding: Rounding) -> Typed {
    let (precision, scale) = digits(&value.data_type);
    let kept = scale.min(places).max(0);
    let output = Decimal128(((precision - scale + 1).max(1 - places) + kept).min(38) as u8, kept as i8);
    Typed::kernel("round", output, rounding.arguments(value, places.min(scale)), |batch| {
        let (numbers, (places, rounding)) = (batch.values::<Decimal128Type>(0), Rounding::of(batch));
        let (scale, fit) = (digits(batch.arguments[0].data_type()).1, fitting(batch.output));
        batch.primitives::<Decimal128Type>(|row| {
            let rounded = rescale(rounding.drop_digits(numbers.at(row), scale - places), (-places).max(0));
            fit(rounded).ok_or_else(|| overflow(batch.output))
        })
    })
}

/// What is rounded is the double's decimal text, so 2.675 gives 2.68 though the double is a little less.
fn round_doubles(batch: &Batch) -> Result<ArrayRef> {
    let (numbers, (places, rounding)) = (batch.values::<Float64Type>(0), Rounding::of(batch));
    batch.primitives::<Float64Type>(|row| {
        let number = numbers.at(row);
        if let Some(unscaled) = decimal::plainly_rounded(number, places) {
            return Ok(unscaled as f64 / power_of_ten(places) as i64 as f64);
        }
        Ok(match number.is_finite().then(|| float::digits(number)) {
            Some((digits, exponent)) if exponent + places < 0 => {
                let digits = i128::from(digits) * number.signum() as i128;
                decimal::to_double(rounding.drop_digits(digits, -exponent - places), places)
            }
            _ => number + 0.0,
        })
    })
}

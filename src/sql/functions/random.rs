//! Functions that give each row a new value.

use datafusion::arrow::datatypes::DataType::{Float32, Float64, Int32, Int64, Null};
use datafusion::logical_expr::ScalarUDF;
use uuid::Uuid;

use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::decimal::digits;
use crate::sql::kernels::random::{Draw, Random, Stream};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::Arithmetic;
use crate::sql::typed::coercion::is_decimal;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("rand([seed]) - A random number from 0 up to 1.", 0..=1, |call| draw(&call, Stream::Uniform)),
    scalar("random([seed]) - The same as `rand`.", 0..=1, |call| draw(&call, Stream::Uniform)),
    scalar("randn([seed]) - A random number from the standard normal distribution.", 0..=1,
        |call| draw(&call, Stream::Normal)),
    scalar("uniform(low, high[, seed]) - A random number between two constants, of their type.", 2..=3, uniform),
    scalar("randstr(length[, seed]) - A random string of digits and ASCII letters.", 1..=2, |mut call| {
        let length = call.next_as(&Int32)?;
        let Some(Ok(length)) = length.as_constant().map(|_| length.as_integer().unwrap_or(0).try_into()) else {
            bail!(TypeMismatch, "The length of randstr must be a constant that is not negative.");
        };
        draw(&call, |random| Stream::Strings { random, length })
    }),
    scalar("monotonically_increasing_id() - A number that no other row has, counting from 0.", 0..=0,
        |call| draw(&call, |_| Stream::Counter { next: 0 })),
    scalar("spark_partition_id() - Always 0: a query's rows count as one partition.", 0..=0, |_| Ok(Typed::constant(0))),
];

/// The call's remaining argument, if it has one, is the seed.
fn draw(call: &Call, stream: impl FnOnce(Random) -> Stream) -> Result<Typed> {
    let seed = match call.arguments.first() {
        None => Uuid::new_v4().as_u128() as i64,
        Some(seed) if seed.as_constant().is_some() && matches!(seed.data_type, Int32 | Int64 | Null) => {
            seed.as_integer().unwrap_or(0)
        }
        Some(_) => bail!(TypeMismatch, "The seed of {} must be a constant INT or BIGINT.", call.name),
    };
    let draw = Draw::new(call.name, stream(Random::new(seed)));
    let output = draw.output.clone();
    Ok(Typed::new(ScalarUDF::new_from_impl(draw).call(Vec::new()), output))
}

fn uniform(mut call: Call) -> Result<Typed> {
    let (rules, low, high) = (call.rules, call.next(), call.next());
    let is_number = |bound: &Typed| bound.data_type.is_numeric() || bound.data_type == Null;
    if ![&low, &high].into_iter().all(|bound| bound.as_constant().is_some() && is_number(bound)) {
        bail!(TypeMismatch, "The bounds of uniform must be constant numbers.");
    }
    let [(low_digits, low_scale), (high_digits, high_scale)] = [&low, &high].map(|bound| digits(&bound.data_type));
    let output = match (&low.data_type, &high.data_type) {
        (Float64 | Null, _) | (_, Float64 | Null) => Float64,
        (Float32, _) | (_, Float32) => Float32,
        (low, high) if is_decimal(low) != is_decimal(high) => if is_decimal(low) { low } else { high }.clone(),
        (low, _) if low_scale >= high_scale && low_digits - low_scale >= high_digits - high_scale => low.clone(),
        (_, high) => high.clone(),
    };
    let (low, high) = (rules.cast(low, &Float64)?, rules.cast(high, &Float64)?);
    let width = Arithmetic::Subtract.apply(high, low.clone(), Float64);
    let offset = Arithmetic::Multiply.apply(width, draw(&call, Stream::Uniform)?, Float64);
    rules.cast(Arithmetic::Add.apply(low, offset, Float64), &output)
}

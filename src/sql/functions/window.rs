//! Functions that exist only over a window.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType::{self, Float64, Int32};
use datafusion::functions_window::{cume_dist, lead_lag, ntile, rank, row_number};
use datafusion::logical_expr::{AggregateUDF, WindowUDF, cast};

use super::{Build, Call, Function, Kind};
use crate::error::{Result, bail};
use crate::sql::kernels::frame_value::{FrameValue, Position};
use crate::sql::typed::{Detail, Typed};

const fn window(description: &'static str, arity: std::ops::RangeInclusive<usize>, build: Build) -> Function {
    Function::new(description, arity, Kind::Window(build))
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    window("row_number() - The row's position in its partition, from 1.", 0..=0,
        |call| ranking(call, row_number::row_number_udwf(), Int32)),
    window("rank() - The row's rank, with gaps after ties.", 0..=0, |call| ranking(call, rank::rank_udwf(), Int32)),
    window("dense_rank() - The row's rank, without gaps.", 0..=0, |call| ranking(call, rank::dense_rank_udwf(), Int32)),
    window("percent_rank() - The row's rank, scaled from 0 to 1.", 0..=0,
        |call| ranking(call, rank::percent_rank_udwf(), Float64)),
    window("cume_dist() - The share of the partition that sorts no later than the row.", 0..=0,
        |call| ranking(call, cume_dist::cume_dist_udwf(), Float64)),
    window("ntile([n]) - Which of `n` equal buckets the row falls in, from 1.", 0..=1, |call| {
        let mut call = call.or_default(0, Typed::constant(1));
        call.arguments = vec![Typed::constant(positive(call.name, constant_int(&mut call)?)?)];
        ranking(call, ntile::ntile_udwf(), Int32)
    }),
    window("lag(value[, offset[, default]]) - The value `offset` rows earlier.", 1..=3, |call| neighbour(call, -1))
        .ignoring_nulls(),
    window("lead(value[, offset[, default]]) - The value `offset` rows later.", 1..=3, |call| neighbour(call, 1))
        .ignoring_nulls(),
    window("nth_value(value, n) - The value in the frame's row `n`, from 1.", 2..=2, |mut call| {
        let (value, position) = (call.next(), positive(call.name, call.next_as(&Int32)?.as_integer().unwrap_or(0))?);
        frame_value(&call, value, Position::At(position as usize - 1))
    }).ignoring_nulls(),
];

/// DataFusion counts in unsigned bigints.
fn ranking(mut call: Call, function: Arc<WindowUDF>, output: DataType) -> Result<Typed> {
    let arguments = std::mem::take(&mut call.arguments);
    Ok(Typed::new(cast(call.over_rows(function, arguments, output.clone())?.expr, output.clone()), output))
}

fn constant_int(call: &mut Call) -> Result<i64> {
    let value = call.next();
    match value.as_integer() {
        Some(integer) if value.data_type == Int32 => Ok(integer),
        _ => bail!(TypeMismatch, "{} needs a constant of the type int as its count.", call.name),
    }
}

fn positive(name: &str, count: i64) -> Result<i64> {
    if count < 1 {
        bail!(InvalidValue, "{name} needs a constant count of at least 1.");
    }
    Ok(count)
}

pub fn frame_value(call: &Call, value: Typed, position: Position) -> Result<Typed> {
    let (output, detail) = (value.data_type.clone(), value.detail);
    let function = Arc::new(AggregateUDF::from(FrameValue::new(position)));
    Ok(call.over_rows(function, vec![value], output)?.with_detail(detail))
}

/// `direction` is 1 if a positive offset looks ahead, and -1 if it looks back.
fn neighbour(call: Call, direction: i64) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::constant(1)).or_default(2, Typed::null());
    let (value, ahead) = (call.next(), constant_int(&mut call)? * direction);
    let [own, other] = [&value, &call.arguments[0]].map(|value| value.detail);
    if matches!((own, other), (Detail::Interval(own), Detail::Interval(other)) if own != other) {
        bail!(TypeMismatch, "The default of {} must be an interval with the fields of its value.", call.name);
    }
    let (default, output, detail) = (call.next_as(&value.data_type)?, value.data_type.clone(), value.detail);
    let call = Call { ignores_nulls: call.ignores_nulls && ahead != 0, ..call };
    let shifted = |value: Typed, default: Typed| {
        let function = if ahead > 0 { lead_lag::lead_udwf() } else { lead_lag::lag_udwf() };
        let output = value.data_type.clone();
        call.over_rows(function, vec![value, Typed::constant(ahead.abs()), default], output)
    };
    if default.as_constant().is_some() {
        return Ok(shifted(value, default)?.with_detail(detail));
    }
    // DataFusion takes only a constant as the default.
    let found = shifted(value, call.rules.cast(Typed::null(), &output)?)?;
    let exists = match call.ignores_nulls {
        true => found.expr.clone().is_not_null(),
        false => shifted(Typed::constant(true), Typed::constant(false))?.expr,
    };
    Ok(call.rules.case(vec![exists], vec![found, default], call.name)?.with_detail(detail))
}

//! Functions that exist only over a window.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType::{self, Float64, Int32, Int64};
use datafusion::functions_window::{cume_dist, lead_lag, nth_value, ntile, rank, row_number};
use datafusion::logical_expr::{WindowUDF, cast};

use super::{Build, Call, Function, Kind};
use crate::error::{Result, bail};
use crate::sql::typed::Typed;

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
    window("ntile(n) - Which of `n` equal buckets the row falls in, from 1.", 1..=1, |mut call| {
        call.arguments = vec![constant_count(&mut call, 1)?];
        ranking(call, ntile::ntile_udwf(), Int32)
    }),
    window("lag(value[, offset[, default]]) - The value `offset` rows earlier.", 1..=3,
        |call| neighbour(call, lead_lag::lag_udwf())).ignoring_nulls(),
    window("lead(value[, offset[, default]]) - The value `offset` rows later.", 1..=3,
        |call| neighbour(call, lead_lag::lead_udwf())).ignoring_nulls(),
    window("nth_value(value, n) - The value in the frame's row `n`, from 1.", 2..=2, |mut call| {
        let (value, position) = (call.next(), constant_count(&mut call, 1)?);
        let output = value.data_type.clone();
        call.over_rows(nth_value::nth_value_udwf(), vec![value, position], output)
    }).ignoring_nulls(),
];

/// DataFusion counts in unsigned bigints.
fn ranking(mut call: Call, function: Arc<WindowUDF>, output: DataType) -> Result<Typed> {
    let arguments = std::mem::take(&mut call.arguments);
    Ok(Typed::new(cast(call.over_rows(function, arguments, output.clone())?.expr, output.clone()), output))
}

fn constant_count(call: &mut Call, least: i64) -> Result<Typed> {
    match call.next_as(&Int32)?.as_integer() {
        Some(count) if count >= least => Ok(Typed::constant(count)),
        _ => bail!(InvalidValue, "{} needs a constant count of at least {least}.", call.name),
    }
}

fn neighbour(call: Call, function: Arc<WindowUDF>) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::constant(1)).or_default(2, Typed::null());
    let (value, least) = (call.next(), i64::from(call.ignores_nulls));
    let (offset, default) = (constant_count(&mut call, least)?, call.next_as(&value.data_type)?);
    if default.as_constant().is_none() {
        bail!(Unsupported, "The default of {} must be a constant.", call.name);
    }
    let output = value.data_type.clone();
    call.over_rows(function, vec![value, call.rules.cast(offset, &Int64)?, default], output)
}

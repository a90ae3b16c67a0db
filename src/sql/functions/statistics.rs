//! Aggregates that describe how values are distributed.

use datafusion::arrow::array::{Array, AsArray};
use datafusion::arrow::datatypes::DataType::{Float64, Int64, List};
use datafusion::arrow::datatypes::Float64Type;
use datafusion::common::ScalarValue;

use super::aggregate::{aggregate, average, count, where_present};
use super::{Call, Function};
use crate::error::{Result, bail};
use crate::sql::kernels::fold::Fold;
use crate::sql::kernels::fold::cardinality::Cardinality;
use crate::sql::kernels::fold::moments::{Relation, Spread};
use crate::sql::kernels::fold::percentile::{Percentile, Wanted};
use crate::sql::kernels::fold::summary::ApproximatePercentile;
use crate::sql::kernels::hash;
use crate::sql::typed::arithmetic::ticks;
use crate::sql::typed::coercion::{is_interval, is_time};
use crate::sql::typed::interval::all_fields;
use crate::sql::typed::key::normalized;
use crate::sql::typed::{Detail, Typed};
use crate::values::types::array_of;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    aggregate("stddev(number) - The standard deviation of a sample.", 1..=1,
        |call| of_doubles(call, Spread::SampleDeviation)),
    aggregate("std(number) - The same as `stddev`.", 1..=1, |call| of_doubles(call, Spread::SampleDeviation)),
    aggregate("stddev_samp(number) - The same as `stddev`.", 1..=1, |call| of_doubles(call, Spread::SampleDeviation)),
    aggregate("stddev_pop(number) - The standard deviation of a population.", 1..=1,
        |call| of_doubles(call, Spread::Deviation)),
    aggregate("variance(number) - The variance of a sample.", 1..=1, |call| of_doubles(call, Spread::SampleVariance)),
    aggregate("var_samp(number) - The same as `variance`.", 1..=1, |call| of_doubles(call, Spread::SampleVariance)),
    aggregate("var_pop(number) - The variance of a population.", 1..=1, |call| of_doubles(call, Spread::Variance)),
    aggregate("skewness(number) - How lopsided the values are.", 1..=1, |call| of_doubles(call, Spread::Skewness)),
    aggregate("kurtosis(number) - How heavy the tails are, with 0 for a normal distribution.", 1..=1,
        |call| of_doubles(call, Spread::Kurtosis)),
    aggregate("covar_samp(x, y) - The covariance of a sample.", 2..=2,
        |call| of_doubles(call, Relation::SampleCovariance)),
    aggregate("covar_pop(x, y) - The covariance of a population.", 2..=2, |call| of_doubles(call, Relation::Covariance)),
    aggregate("corr(x, y) - Pearson's coefficient of correlation.", 2..=2,
        |call| of_doubles(call, Relation::Correlation)),
    aggregate("regr_count(y, x) - The number of pairs without a NULL, which are those that `regr_` functions use.", 2..=2,
        |call| count(numbers(call)?)),
    aggregate("regr_avgx(y, x) - The mean of `x`.", 2..=2, |call| average(paired_first(swapped(call))?)),
    aggregate("regr_avgy(y, x) - The mean of `y`.", 2..=2, |call| average(paired_first(call)?)),
    aggregate("regr_sxx(y, x) - The sum of the squared distances of `x` from its mean.", 2..=2,
        |call| of_doubles(paired_first(swapped(call))?, Spread::SumOfSquares)),
    aggregate("regr_syy(y, x) - The sum of the squared distances of `y` from its mean.", 2..=2,
        |call| of_doubles(paired_first(call)?, Spread::SumOfSquares)),
    aggregate("regr_sxy(y, x) - The sum of the products of their distances from their means.", 2..=2,
        |call| of_doubles(call, Relation::SumOfProducts)),
    aggregate("regr_slope(y, x) - The slope of the line of least squares.", 2..=2,
        |call| of_doubles(swapped(call), Relation::Slope)),
    aggregate("regr_intercept(y, x) - Where that line meets the y axis.", 2..=2,
        |call| of_doubles(swapped(call), Relation::Intercept)),
    aggregate("regr_r2(y, x) - The share of the variance of `y` which that line explains.", 2..=2,
        |call| of_doubles(call, Relation::Determination)),
    aggregate("median(value) - The middle number or interval, or the mean of the middle two.", 1..=1, |call| {
        call.require_whole_partition()?;
        percentile(call.or_default(1, Typed::constant(0.5)), Exact::default())
    }),
    aggregate("percentile(value, fraction[, frequency]) - The percentile, interpolated, or an array for an array of fractions.",
        2..=3, |call| percentile(call, Exact::default())),
    aggregate("percentile_cont(fraction) - As `percentile`, of the key of `WITHIN GROUP`.", 1..=1,
        |call| within_group(call, Exact::default())).ordered(),
    aggregate("percentile_disc(fraction) - The first key of `WITHIN GROUP` that reaches that share of the rows.", 1..=1,
        |call| within_group(call, Exact { is_discrete: true, descends: false })).ordered(),
    aggregate("percentile_approx(value, fraction[, accuracy]) - A value whose rank is within 1 / `accuracy` of the fraction.",
        2..=3, approximate_percentile),
    aggregate("approx_percentile(value, fraction[, accuracy]) - The same as `percentile_approx`.", 2..=3,
        approximate_percentile),
    aggregate("approx_count_distinct(value[, deviation]) - An estimate of the number of distinct values.", 1..=2,
        approximate_count),
];

fn of_doubles(mut call: Call, fold: impl Fold) -> Result<Typed> {
    let arguments = call.rest_as(&[Float64])?;
    call.fold(fold, arguments)
}

fn swapped(mut call: Call) -> Call {
    call.arguments.reverse();
    call
}

fn numbers(mut call: Call) -> Result<Call> {
    let arguments = call.arguments.drain(..).map(|value| call.rules.number(value, call.name)).collect::<Result<_>>()?;
    Ok(Call { arguments, ..call })
}

/// Leaves only the first of two numbers, which becomes NULL where the second is.
fn paired_first(call: Call) -> Result<Call> {
    let mut call = numbers(call)?;
    let first = call.next();
    Ok(Call { arguments: vec![where_present(&call, &call.arguments, first)?], ..call })
}

/// Takes a value and its fractions. Dates, timestamps and intervals are read as counts of their units.
fn ranked(call: &mut Call) -> Result<(Typed, Wanted)> {
    let (value, fractions) = (call.next(), call.next());
    let (value, data_type) = match value.data_type.clone() {
        counted if is_time(&counted) || is_interval(&counted) => (ticks(value), counted),
        _ => (value, Float64),
    };
    let is_array = matches!(&fractions.data_type, List(element) if !element.data_type().is_string());
    let fractions = match is_array {
        true => call.rules.cast(fractions, &array_of(Float64))?,
        false => call.rules.coerce(fractions, &Float64, call.name)?,
    };
    let fractions = match fractions.as_constant() {
        Some(ScalarValue::Float64(fraction)) => vec![*fraction],
        Some(ScalarValue::List(array)) if array.is_valid(0) => {
            array.value(0).as_primitive::<Float64Type>().iter().collect()
        }
        _ => vec![None],
    };
    let fractions = fractions.into_iter().map(|fraction| fraction.filter(|fraction| (0.0..=1.0).contains(fraction)));
    let Some(fractions) = fractions.collect() else {
        bail!(InvalidValue, "The fractions of {} must be constants from 0 to 1.", call.name);
    };
    Ok((call.rules.coerce(value, &Float64, call.name)?, Wanted { fractions, is_array, data_type }))
}

#[derive(Default)]
struct Exact {
    is_discrete: bool,
    descends: bool,
}

fn within_group(mut call: Call, exact: Exact) -> Result<Typed> {
    call.require_whole_partition()?;
    let (value, descends) = call.only_order()?;
    call.arguments.insert(0, value);
    percentile(call, Exact { descends, ..exact })
}

fn percentile(mut call: Call, Exact { is_discrete, descends }: Exact) -> Result<Typed> {
    let is_weight = |weight: &&Typed| weight.data_type.is_integer() || weight.data_type.is_null();
    let wrong_value = call.arguments.first().filter(|value| is_time(&value.data_type));
    if let Some(wrong) = wrong_value.or(call.arguments.get(2).filter(|weight| !is_weight(weight))) {
        return call.mismatch(wrong);
    }
    let (value, wanted) = ranked(&mut call)?;
    let (weights, interpolates) = (call.rest_as(&[Int64])?, !is_discrete);
    let fold = Percentile { wanted, interpolates, descends, is_weighted: !weights.is_empty() };
    let result = call.fold(fold, [vec![value], weights].concat())?;
    let detail =
        if is_interval(&result.data_type) { Detail::Interval(all_fields(&result.data_type)) } else { Detail::None };
    Ok(result.with_detail(detail))
}

fn approximate_percentile(call: Call) -> Result<Typed> {
    let mut call = call.or_default(2, Typed::constant(10_000));
    let Typed { data_type, detail, .. } = call.arguments[0].clone();
    let (value, mut wanted) = ranked(&mut call)?;
    let Some(accuracy) = call.next().as_integer().filter(|accuracy| (1..=i32::MAX.into()).contains(accuracy)) else {
        bail!(InvalidValue, "The accuracy of {} must be a constant int above 0.", call.name);
    };
    if data_type.is_integer() {
        wanted.data_type = data_type.clone();
    }
    let output = wanted.shaped(if data_type.is_numeric() { &data_type } else { &wanted.data_type });
    let detail = if wanted.is_array { Detail::None } else { detail };
    let result = call.fold(ApproximatePercentile { wanted, error: 1.0 / accuracy as f64 }, vec![value])?;
    Ok(call.rules.cast(result, &output)?.with_detail(detail))
}

fn approximate_count(call: Call) -> Result<Typed> {
    let mut call = Call { is_distinct: false, ..call.or_default(1, Typed::constant(0.05)) };
    let value = call.next();
    let bits = match call.next_as(&Float64)?.as_constant() {
        Some(&ScalarValue::Float64(Some(deviation))) => (2.0 * (1.106 / deviation).ln() / 2_f64.ln()).ceil(),
        _ => 0.0,
    };
    if !(4.0..=22.0).contains(&bits) {
        bail!(InvalidValue, "The deviation of approx_count_distinct must be a constant from 0.0006 to 0.39.");
    }
    let hash = Typed::kernel("xxhash64", Int64, [normalized(value.clone())], hash::xxhash64);
    call.fold(Cardinality { bits: bits as u32 }, vec![where_present(&call, &[value], hash)?])
}

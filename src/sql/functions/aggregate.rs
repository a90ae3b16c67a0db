//! Aggregate functions. Each is also a window function.

use std::sync::{Arc, LazyLock};

use datafusion::arrow::datatypes::DataType::{self, Boolean, Decimal128, Float64, Int8, Int32, Int64};
use datafusion::common::ScalarValue;
use datafusion::functions_aggregate::{
    array_agg, average, bit_and_or_xor as bits, bool_and_or, count, covariance, first_last, grouping, min_max, stddev,
    sum, variance,
};
use datafusion::functions_window::nth_value;
use datafusion::logical_expr::{AggregateUDF, Operator, WindowUDF, cast};

use super::{Build, Call, Function, Kind, MANY};
use crate::error::{Result, bail};
use crate::sql::kernels::decimal::{self, digits};
use crate::sql::kernels::sort_key;
use crate::sql::kernels::sum::{CheckedSum, sliding_sum};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::Arithmetic;
use crate::sql::typed::coercion::{is_decimal, require_ordered};
use crate::sql::typed::logic::balance;
use crate::sql::typed::nested::structure;
use crate::values::types::array_of;

const fn aggregate(description: &'static str, arity: std::ops::RangeInclusive<usize>, build: Build) -> Function {
    Function::new(description, arity, Kind::Aggregate(build))
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    aggregate("count(* | value, ...) - The number of rows, or of those in which no value is NULL.", 1..=MANY, count),
    aggregate("count_if(condition) - The number of rows in which the condition is true.", 1..=1, |mut call| {
        let condition = call.next_as(&Boolean)?.expr;
        count_of(&call, call.rules.case(vec![condition], vec![Typed::constant(true), Typed::null()], call.name)?)
    }),
    aggregate("sum(number) - The total. Overflow is an error.", 1..=1, sum),
    aggregate("avg(number) - The mean.", 1..=1, average),
    aggregate("mean(number) - The same as `avg`.", 1..=1, average),
    aggregate("min(value) - The smallest value.", 1..=1, |call| extreme(call, min_max::min_udaf())),
    aggregate("max(value) - The largest value.", 1..=1, |call| extreme(call, min_max::max_udaf())),
    aggregate("first(value[, ignore_nulls]) - The first value.", 1..=2, first).ignoring_nulls(),
    aggregate("first_value(value[, ignore_nulls]) - The same as `first`.", 1..=2, first).ignoring_nulls(),
    aggregate("any_value(value[, ignore_nulls]) - One of the values.", 1..=2, first).ignoring_nulls(),
    aggregate("last(value[, ignore_nulls]) - The last value.", 1..=2, last).ignoring_nulls(),
    aggregate("last_value(value[, ignore_nulls]) - The same as `last`.", 1..=2, last).ignoring_nulls(),
    aggregate("bool_and(condition) - Whether every value is true.", 1..=1,
        |call| of_type(call, Boolean, bool_and_or::bool_and_udaf())),
    aggregate("bool_or(condition) - Whether any value is true.", 1..=1,
        |call| of_type(call, Boolean, bool_and_or::bool_or_udaf())),
    aggregate("bit_and(integer) - The bits set in every value.", 1..=1, |call| bitwise(call, bits::bit_and_udaf())),
    aggregate("bit_or(integer) - The bits set in any value.", 1..=1, |call| bitwise(call, bits::bit_or_udaf())),
    aggregate("bit_xor(integer) - The bits set in an odd number of values.", 1..=1,
        |call| bitwise(call, bits::bit_xor_udaf())),
    aggregate("stddev(number) - The standard deviation of a sample.", 1..=1,
        |call| statistic(call, stddev::stddev_udaf())),
    aggregate("stddev_samp(number) - The same as `stddev`.", 1..=1, |call| statistic(call, stddev::stddev_udaf())),
    aggregate("stddev_pop(number) - The standard deviation of a population.", 1..=1,
        |call| statistic(call, stddev::stddev_pop_udaf())),
    aggregate("variance(number) - The variance of a sample.", 1..=1,
        |call| statistic(call, variance::var_samp_udaf())),
    aggregate("var_samp(number) - The same as `variance`.", 1..=1,
        |call| statistic(call, variance::var_samp_udaf())),
    aggregate("var_pop(number) - The variance of a population.", 1..=1,
        |call| statistic(call, variance::var_pop_udaf())),
    aggregate("covar_samp(x, y) - The covariance of a sample.", 2..=2,
        |call| statistic(call, covariance::covar_samp_udaf())),
    aggregate("covar_pop(x, y) - The covariance of a population.", 2..=2,
        |call| statistic(call, covariance::covar_pop_udaf())),
    aggregate("collect_list(value) - An array of the values that are not NULL.", 1..=1, collect),
    aggregate("array_agg(value) - The same as `collect_list`.", 1..=1, collect),
    aggregate("collect_set(value) - An array of the distinct values that are not NULL, in any order.", 1..=1, |call| {
        require_ordered(&call.arguments[0].data_type, "made distinct")?;
        collect(Call { is_distinct: true, ..call })
    }),
    aggregate("grouping(key) - 1 in the rows of a grouping set that lacks the key, and otherwise 0.", 1..=1,
        |call| grouping(call, Int8)),
    aggregate("grouping_id() - The `grouping` of every key, as the bits of one number.", 0..=0,
        |call| grouping(call, Int64)),
];

fn of_type(mut call: Call, data_type: DataType, function: Arc<AggregateUDF>) -> Result<Typed> {
    let arguments = call.rest_as(std::slice::from_ref(&data_type))?;
    call.over_rows(function, arguments, data_type)
}

/// DataFusion takes a row out of a frame by subtracting it, which loses digits and keeps a NaN for good.
fn statistic(call: Call, function: Arc<AggregateUDF>) -> Result<Typed> {
    if call.is_sliding {
        bail!(Unsupported, "{} is supported only in frames that start at UNBOUNDED PRECEDING.", call.name);
    }
    of_type(call, Float64, function)
}

fn bitwise(call: Call, function: Arc<AggregateUDF>) -> Result<Typed> {
    let data_type = call.arguments[0].data_type.clone();
    if data_type.is_integer() { of_type(call, data_type, function) } else { call.mismatch(&call.arguments[0]) }
}

fn count_of(call: &Call, value: Typed) -> Result<Typed> {
    call.over_rows(count::count_udaf(), vec![value], Int64)
}

fn count(mut call: Call) -> Result<Typed> {
    let mut values = std::mem::take(&mut call.arguments);
    if values.len() == 1 {
        return count_of(&call, values.remove(0));
    }
    let present = values.iter().map(|value| Ok(value.repeat()?.expr.is_not_null())).collect::<Result<_>>()?;
    let row = structure((0..values.len()).map(|at| at.to_string()).collect(), values)?;
    count_of(&call, call.rules.case(vec![balance(Operator::And, present)], vec![row, Typed::null()], call.name)?)
}

/// The total of bigints or decimals, the latter with 38 digits.
fn exact_total(call: &Call, value: Typed) -> Result<Typed> {
    static CHECKED_SUM: LazyLock<Arc<AggregateUDF>> = LazyLock::new(|| Arc::new(CheckedSum::default().into()));
    let scale = digits(&value.data_type).1 as i8;
    let output = if is_decimal(&value.data_type) { Decimal128(38, scale) } else { Int64 };
    if !call.is_distinct {
        return call.over_rows(CHECKED_SUM.clone(), vec![value], output);
    }
    // DataFusion's sum can leave out repeats, and in 256 bits it cannot overflow.
    let wide = DataType::Decimal256(66, scale);
    let total =
        call.over_rows(sum::sum_udaf(), vec![Typed::new(cast(value.expr, wide.clone()), wide)], output.clone())?;
    Ok(Typed::new(cast(total.expr, output.clone()), output))
}

fn sum(mut call: Call) -> Result<Typed> {
    let value = call.rules.number(call.next(), call.name)?;
    match value.data_type {
        Decimal128(precision, scale) => {
            let output = Decimal128((precision + 10).min(38), scale);
            Ok(Typed::kernel("fit", output, [exact_total(&call, value)?], decimal::fit))
        }
        _ if value.data_type.is_integer() => exact_total(&call, call.rules.cast(value, &Int64)?),
        _ if call.is_sliding => floating_total(&call, value, sliding_sum()),
        _ => floating_total(&call, value, sum::sum_udaf()),
    }
}

/// Adding infinities can give a NaN with its sign set, which multiplying by one makes Spark's NaN.
fn floating_total(call: &Call, value: Typed, function: Arc<AggregateUDF>) -> Result<Typed> {
    let total = call.over_rows(function, vec![call.rules.cast(value, &Float64)?], Float64)?;
    Ok(Arithmetic::Multiply.apply(total, Typed::constant(1.0), Float64))
}

fn average(mut call: Call) -> Result<Typed> {
    let value = call.rules.number(call.next(), call.name)?;
    if call.is_sliding && !is_decimal(&value.data_type) {
        let count = count_of(&call, value.repeat()?)?;
        return call.rules.arithmetic(Arithmetic::Divide, floating_total(&call, value, sliding_sum())?, count);
    }
    let Decimal128(precision, scale) = value.data_type else {
        return floating_total(&call, value, average::avg_udaf());
    };
    let count = call.rules.cast(count_of(&call, value.repeat()?)?, &Decimal128(20, 0))?;
    Ok(Arithmetic::Divide.apply(
        exact_total(&call, value)?,
        count,
        Decimal128((precision + 4).min(38), (scale + 4).min(38)),
    ))
}

fn extreme(mut call: Call, function: Arc<AggregateUDF>) -> Result<Typed> {
    let value = call.next();
    require_ordered(&value.data_type, "compared")?;
    let (data_type, detail) = (value.data_type.clone(), value.detail);
    let call = Call { is_distinct: false, ..call };
    let key_type = match data_type {
        _ if data_type.is_floating() => Int64,
        _ if data_type.is_nested() => DataType::Binary,
        _ => return Ok(call.over_rows(function, vec![value], data_type)?.with_detail(detail)),
    };
    let key = Typed::kernel("sort_key", key_type.clone(), [value], sort_key::encode);
    Ok(Typed::kernel("from_sort_key", data_type, [call.over_rows(function, vec![key], key_type)?], sort_key::decode))
}

fn first(call: Call) -> Result<Typed> {
    one_value(call, first_last::first_value_udaf(), nth_value::first_value_udwf())
}

fn last(call: Call) -> Result<Typed> {
    one_value(call, first_last::last_value_udaf(), nth_value::last_value_udwf())
}

fn one_value(mut call: Call, grouped: Arc<AggregateUDF>, windowed: Arc<WindowUDF>) -> Result<Typed> {
    match call.arguments.get(1).map(Typed::as_constant) {
        Some(Some(ScalarValue::Boolean(Some(ignores_nulls)))) => call.ignores_nulls |= ignores_nulls,
        Some(_) => bail!(TypeMismatch, "The second argument of {} must be TRUE or FALSE.", call.name),
        None => {}
    }
    let value = call.next();
    let output = value.data_type.clone();
    if call.is_windowed {
        call.over_rows(windowed, vec![value], output)
    } else {
        call.over_rows(grouped, vec![value], output)
    }
}

fn collect(mut call: Call) -> Result<Typed> {
    if call.is_windowed && call.is_distinct {
        bail!(Unsupported, "{} is not supported as a window function.", call.name);
    }
    let (value, call) = (call.next(), Call { ignores_nulls: true, ..call });
    let empty = Typed::constant(ScalarValue::List(ScalarValue::new_list_nullable(&[], &value.data_type)));
    let output = array_of(value.data_type.clone());
    call.rules.coalesce(vec![call.over_rows(array_agg::array_agg_udaf(), vec![value], output)?, empty], call.name)
}

fn grouping(mut call: Call, output: DataType) -> Result<Typed> {
    if call.is_windowed {
        bail!(InvalidStatement, "{} is not a window function.", call.name);
    }
    let keys = std::mem::take(&mut call.arguments);
    call.rules.cast(call.over_rows(grouping::grouping_udaf(), keys, Int32)?, &output)
}

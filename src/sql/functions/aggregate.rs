//! Aggregates that count, add up or combine values. Each aggregate is also a window function.

use std::sync::{Arc, LazyLock};

use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::DataType::{self, Boolean, Decimal128, Float64, Int8, Int32, Int64};
use datafusion::functions_aggregate::{average, bool_and_or, count, grouping, min_max, sum};
use datafusion::logical_expr::{AggregateUDF, Operator, cast};

use super::{Build, Call, Function, Kind, MANY, OverRows};
use crate::error::{Result, bail};
use crate::sql::kernels::Kernel;
use crate::sql::kernels::decimal::{self, digits};
use crate::sql::kernels::fold::bits::Bits;
use crate::sql::kernels::fold::distinct_count::distinct_count;
use crate::sql::kernels::fold::tally::Distinct;
use crate::sql::kernels::fold::{self, Fold};
use crate::sql::kernels::sliding_sum::sliding_sum;
use crate::sql::kernels::sum::{CheckedSum, narrow};
use crate::sql::typed::arithmetic::{Arithmetic, ticks};
use crate::sql::typed::coercion::{is_decimal, is_interval};
use crate::sql::typed::key::{key_of, normalized, ordering};
use crate::sql::typed::logic::balance;
use crate::sql::typed::{Typed, expressions};

pub const fn aggregate(description: &'static str, arity: std::ops::RangeInclusive<usize>, build: Build) -> Function {
    Function::new(description, arity, Kind::Aggregate(build))
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    aggregate("count(* | value, ...) - The number of rows, or of those in which no value is NULL.", 1..=MANY, count),
    aggregate("count_if(condition) - The number of rows in which the condition is true.", 1..=1, |mut call| {
        let condition = call.next_as(&Boolean)?.expr;
        count_of(&call, call.rules.case(vec![condition], vec![Typed::constant(true), Typed::null()], call.name)?)
    }),
    aggregate("sum(value) - The total of numbers or intervals.", 1..=1, sum),
    aggregate("try_sum(value) - As `sum`, but NULL on overflow.", 1..=1, sum),
    aggregate("avg(value) - The mean of numbers or intervals.", 1..=1, average),
    aggregate("mean(value) - The same as `avg`.", 1..=1, average),
    aggregate("try_avg(value) - As `avg`, but NULL on overflow.", 1..=1, average),
    aggregate("bool_and(condition) - Whether every value is true.", 1..=1, every),
    aggregate("every(condition) - The same as `bool_and`.", 1..=1, every),
    aggregate("bool_or(condition) - Whether any value is true.", 1..=1, any),
    aggregate("any(condition) - The same as `bool_or`.", 1..=1, any),
    aggregate("some(condition) - The same as `bool_or`.", 1..=1, any),
    aggregate("bit_and(integer) - The bits set in every value.", 1..=1, |call| bitwise(call, Bits::And)),
    aggregate("bit_or(integer) - The bits set in any value.", 1..=1, |call| bitwise(call, Bits::Or)),
    aggregate("bit_xor(integer) - The bits set in an odd number of values.", 1..=1, |call| bitwise(call, Bits::Xor)),
    aggregate("grouping(key) - 1 in the rows of a grouping set that lacks the key, and otherwise 0.", 1..=1,
        |call| grouping(call, Int8)),
    aggregate("grouping_id([key, ...]) - The `grouping` of every key, as the bits of one number.", 0..=MANY,
        |call| grouping(call, Int64)),
];

impl Call<'_> {
    /// The result of `fold` over the rows, or with DISTINCT over the distinct ones.
    pub(super) fn fold(&self, fold: impl Fold, mut arguments: Vec<Typed>) -> Result<Typed> {
        let output = fold.output();
        let function = if self.is_distinct {
            arguments = arguments.into_iter().map(normalized).collect();
            fold::function(Distinct::new(fold, arguments.iter().map(|argument| argument.data_type.clone()))?)
        } else {
            fold::function(fold)
        };
        let arguments = expressions(arguments);
        let call = OverRows { function: function.into(), arguments, is_distinct: false, ignores_nulls: false };
        Ok(Typed::new((self.set_aside)(call)?, output))
    }
}

fn every(call: Call) -> Result<Typed> {
    logical(call, bool_and_or::bool_and_udaf(), min_max::min_udaf())
}

fn any(call: Call) -> Result<Typed> {
    logical(call, bool_and_or::bool_or_udaf(), min_max::max_udaf())
}

/// DataFusion's own cannot take a row out of a frame.
fn logical(mut call: Call, function: Arc<AggregateUDF>, sliding: Arc<AggregateUDF>) -> Result<Typed> {
    let (condition, call) = (call.next_as(&Boolean)?, Call { is_distinct: false, ..call });
    call.over_rows(if call.is_sliding { sliding } else { function }, vec![condition], Boolean)
}

fn bitwise(mut call: Call, bits: Bits) -> Result<Typed> {
    let value = call.next();
    let output = match &value.data_type {
        DataType::Null => Int32,
        integer if integer.is_integer() => integer.clone(),
        _ => return call.mismatch(&value),
    };
    call.rules.cast(call.fold(bits, vec![call.rules.cast(value, &Int64)?])?, &output)
}

fn count_of(call: &Call, value: Typed) -> Result<Typed> {
    // DataFusion's set of bytes is many times faster than its set of nested values.
    let value = if call.is_distinct && value.data_type.is_nested() { key_of(value) } else { value };
    let keeps_sets = call.is_distinct && !call.is_windowed && !value.data_type.is_null();
    call.over_rows(if keeps_sets { distinct_count() } else { count::count_udaf() }, vec![value], Int64)
}

/// `value` in the rows where none of `needed` is NULL, and NULL in the others.
pub fn where_present(call: &Call, needed: &[Typed], value: Typed) -> Result<Typed> {
    let present = needed.iter().map(|value| Ok(value.repeat()?.expr.is_not_null())).collect::<Result<_>>()?;
    call.rules.case(vec![balance(Operator::And, present)], vec![value, Typed::null()], call.name)
}

pub fn count(mut call: Call) -> Result<Typed> {
    let mut values = std::mem::take(&mut call.arguments);
    let row = match values.len() {
        1 => return count_of(&call, values.remove(0)),
        _ if call.is_distinct => {
            ordering(values.iter().map(|value| (normalized(value.clone()), SortOptions::default())))
        }
        _ => Typed::constant(true),
    };
    count_of(&call, where_present(&call, &values, row)?)
}

/// Whether an overflow of a number gives NULL, or for the integers of a plain `sum` wraps around.
fn is_lenient(call: &Call) -> bool {
    !call.rules.ansi || call.name.starts_with("try_")
}

/// The total of bigints or decimals: a bigint, or a decimal that may have more digits than its type says.
fn exact_total(call: &Call, value: Typed) -> Result<Typed> {
    static CHECKED_SUM: LazyLock<Arc<AggregateUDF>> = LazyLock::new(|| Arc::new(CheckedSum::default().into()));
    let (precision, scale) = digits(&value.data_type);
    // With ten digits to spare, 128 bits hold the total of any input.
    if call.is_distinct || is_lenient(call) && precision > 28 {
        // DataFusion's sum can leave out repeats, and in 256 bits it cannot overflow.
        let [wide, total] = [66, 76].map(|precision| DataType::Decimal256(precision, scale as i8));
        return call.over_rows(sum::sum_udaf(), vec![Typed::new(cast(value.expr, wide.clone()), wide)], total);
    }
    let output = if is_decimal(&value.data_type) { Decimal128(38, scale as i8) } else { Int64 };
    call.over_rows(CHECKED_SUM.clone(), vec![value], output)
}

fn narrowed(total: Typed, output: DataType, is_lenient: bool) -> Typed {
    match total.data_type {
        Int64 => total,
        _ => Typed::apply(Kernel::new("total", output, narrow).lenient_if(is_lenient), [total]),
    }
}

/// The total of integers, which fails on overflow in both modes unless the function's name starts with `try_`.
fn whole_total(call: &Call, value: Typed, output: DataType) -> Result<Typed> {
    let is_lenient = call.name.starts_with("try_");
    let term_type = if is_lenient || output != Int64 { Decimal128(20, 0) } else { Int64 };
    Ok(narrowed(exact_total(call, call.rules.cast(value, &term_type)?)?, output, is_lenient))
}

fn interval_total(call: &Call, value: Typed) -> Result<Typed> {
    let (output, detail) = (value.data_type.clone(), value.detail);
    Ok(whole_total(call, ticks(value), output)?.with_detail(detail))
}

/// A term of a total or a mean. A timestamp counts as its seconds since 1970.
fn term(call: &Call, value: Typed) -> Result<Typed> {
    match value.data_type {
        DataType::Timestamp(_, Some(_)) => call.rules.cast(value, &Float64),
        _ => call.rules.number(value, call.name),
    }
}

fn sum(mut call: Call) -> Result<Typed> {
    let value = call.next();
    if is_interval(&value.data_type) {
        return interval_total(&call, value);
    }
    let value = term(&call, value)?;
    match value.data_type {
        Decimal128(precision, scale) => {
            Ok(narrowed(exact_total(&call, value)?, Decimal128((precision + 10).min(38), scale), is_lenient(&call)))
        }
        _ if value.data_type.is_floating() => {
            floating_total(&call, value, if call.is_sliding { sliding_sum() } else { sum::sum_udaf() })
        }
        _ if call.rules.ansi || call.name == "try_sum" => whole_total(&call, value, Int64),
        _ => call.over_rows(sum::sum_udaf(), vec![call.rules.cast(value, &Int64)?], Int64),
    }
}

/// Adding infinities can give a NaN with its sign set.
fn floating_total(call: &Call, value: Typed, function: Arc<AggregateUDF>) -> Result<Typed> {
    Ok(normalized(call.over_rows(function, vec![call.rules.cast(value, &Float64)?], Float64)?))
}

pub fn average(mut call: Call) -> Result<Typed> {
    let value = call.next();
    if is_interval(&value.data_type) {
        let count = count_of(&call, ticks(value.repeat()?))?;
        return call.rules.arithmetic(Arithmetic::Divide, interval_total(&call, value)?, count);
    }
    let value = term(&call, value)?;
    let Decimal128(precision, scale) = value.data_type else {
        if !call.is_sliding {
            return floating_total(&call, value, average::avg_udaf());
        }
        let count = count_of(&call, value.repeat()?)?;
        return call.rules.arithmetic(Arithmetic::Divide, floating_total(&call, value, sliding_sum())?, count);
    };
    let count = call.rules.cast(count_of(&call, value.repeat()?)?, &Decimal128(20, 0))?;
    let total = match exact_total(&call, value)? {
        total if is_decimal(&total.data_type) => total,
        wide => narrowed(wide, Decimal128(38, scale), is_lenient(&call)),
    };
    let mean = Kernel::new("mean", Decimal128((precision + 4).min(38), (scale + 4).min(38)), decimal::divide);
    Ok(Typed::apply(mean.lenient_if(is_lenient(&call)), [total, count]))
}

fn grouping(mut call: Call, output: DataType) -> Result<Typed> {
    if call.is_windowed {
        bail!(InvalidStatement, "{} is not a window function.", call.name);
    }
    let keys = std::mem::take(&mut call.arguments);
    call.rules.cast(call.over_rows(grouping::grouping_udaf(), keys, Int32)?, &output)
}

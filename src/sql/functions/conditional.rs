//! Functions that choose between values, convert them or fail.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType::{self, Boolean, Float64, Null};
use datafusion::arrow::datatypes::Float64Type;
use datafusion::functions::core;
use datafusion::logical_expr::ScalarUDF;

use super::{Call, Function, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::Kernel;
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::{is_interval, require_ordered};
use crate::values::types::{self, STRING};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("if(condition, a, b) - `a` if the condition is true, and otherwise `b`.", 3..=3, |mut call| {
        let condition = call.rules.condition(call.next(), call.name)?;
        call.rules.case(vec![condition], call.arguments, call.name)
    }),
    scalar("coalesce(value, ...) - The first value that is not NULL.", 1..=MANY, coalesce),
    scalar("nvl(a, b) - `a`, or `b` if `a` is NULL.", 2..=2, coalesce),
    scalar("ifnull(a, b) - The same as `nvl`.", 2..=2, coalesce),
    scalar("nvl2(value, a, b) - `a` if the value is not NULL, and otherwise `b`.", 3..=3, |mut call| {
        let is_present = call.next().expr.is_not_null();
        call.rules.case(vec![is_present], call.arguments, call.name)
    }),
    scalar("nullif(a, b) - NULL if `a` equals `b`, and otherwise `a`.", 2..=2,
        |mut call| call.rules.null_if(call.next(), call.next())),
    scalar("isnull(value) - Whether the value is NULL.", 1..=1,
        |mut call| Ok(Typed::boolean(call.next().expr.is_null()))),
    scalar("isnotnull(value) - Whether the value is not NULL.", 1..=1,
        |mut call| Ok(Typed::boolean(call.next().expr.is_not_null()))),
    scalar("isnan(number) - Whether the number is NaN.", 1..=1, is_nan),
    scalar("greatest(a, b, ...) - The largest value that is not NULL.", 2..=MANY,
        |call| extreme(call, core::greatest())),
    scalar("least(a, b, ...) - The smallest value that is not NULL.", 2..=MANY, |call| extreme(call, core::least())),
    scalar("raise_error(message) - Fails the statement with the message.", 1..=1,
        |mut call| Ok(failure(call.next_as(&STRING)?))),
    scalar("assert_true(condition[, message]) - NULL if the condition is true, and otherwise fails.", 1..=2, |call| {
        let mut call = call.or_default(1, Typed::string("The condition of assert_true is not true."));
        let (condition, message) = (call.next_as(&Boolean)?, call.next_as(&STRING)?);
        call.rules.case(vec![condition.expr], vec![Typed::null(), failure(message)], call.name)
    }),
    scalar("typeof(value) - The name of the value's type.", 1..=1, |mut call| match call.next() {
        value if is_interval(&value.data_type) => call.mismatch(&value),
        value => Ok(Typed::string(value.type_name())),
    }),
    scalar("boolean(value) - The value cast to BOOLEAN.", 1..=1, |call| cast(call, Boolean)),
    scalar("tinyint(value) - The value cast to TINYINT.", 1..=1, |call| cast(call, DataType::Int8)),
    scalar("smallint(value) - The value cast to SMALLINT.", 1..=1, |call| cast(call, DataType::Int16)),
    scalar("int(value) - The value cast to INT.", 1..=1, |call| cast(call, DataType::Int32)),
    scalar("bigint(value) - The value cast to BIGINT.", 1..=1, |call| cast(call, DataType::Int64)),
    scalar("float(value) - The value cast to FLOAT.", 1..=1, |call| cast(call, DataType::Float32)),
    scalar("double(value) - The value cast to DOUBLE.", 1..=1, |call| cast(call, Float64)),
    scalar("string(value) - The value cast to STRING.", 1..=1, |call| cast(call, STRING)),
    scalar("date(value) - The value cast to DATE.", 1..=1, |call| cast(call, DataType::Date32)),
    scalar("timestamp(value) - The value cast to TIMESTAMP.", 1..=1, |call| cast(call, types::timestamp())),
];

pub fn cast(mut call: Call, to: DataType) -> Result<Typed> {
    call.rules.cast(call.next(), &to)
}

fn coalesce(call: Call) -> Result<Typed> {
    call.rules.coalesce(call.arguments, call.name)
}

fn is_nan(call: Call) -> Result<Typed> {
    let unknown_for_null = call.kernel(&[Float64], Boolean, |batch| {
        let numbers = batch.values::<Float64Type>(0);
        batch.booleans(|row| Ok(Some(numbers.at(row).is_nan())))
    })?;
    Ok(Typed::boolean(unknown_for_null.expr.is_true()))
}

fn extreme(call: Call, function: Arc<ScalarUDF>) -> Result<Typed> {
    let (values, data_type) = call.rules.unify_alike(call.arguments, call.name)?;
    require_ordered(&data_type, "compared")?;
    Ok(if data_type == Null { Typed::null() } else { Typed::library(function, data_type, values) })
}

fn failure(message: Typed) -> Typed {
    let kernel = Kernel::new("raise_error", Null, |batch| bail!(InvalidValue, "{}", batch.strings(0).at(0)));
    Typed::apply(kernel.rejecting_values(), [message])
}

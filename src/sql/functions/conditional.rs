//! Functions that choose between values, convert them or fail.

use datafusion::arrow::datatypes::DataType::{self, Boolean, Float32, Float64, Null};
use datafusion::arrow::datatypes::Float64Type;
use datafusion::logical_expr::Operator;

use super::{Call, Function, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Kernel, Run, choice};
use crate::sql::typed::coercion::{is_interval, is_or_holds, require_ordered};
use crate::sql::typed::{Detail, Typed};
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
    scalar("nullifzero(value) - NULL if the value is zero, and otherwise the value.", 1..=1,
        |mut call| call.rules.null_if(call.next(), Typed::constant(0).with_detail(Detail::IntegerLiteral))),
    scalar("zeroifnull(value) - The value, or zero if it is NULL.", 1..=1,
        |call| coalesce(call.or_default(1, Typed::constant(0)))),
    scalar("nanvl(a, b) - `a`, or `b` if `a` is NaN.", 2..=2, unless_nan),
    scalar("equal_null(a, b) - Whether the values are equal or both NULL. `a <=> b` is the same.", 2..=2,
        |mut call| call.rules.compare(call.next(), Operator::IsNotDistinctFrom, call.next())),
    scalar("isnull(value) - Whether the value is NULL.", 1..=1,
        |mut call| Ok(Typed::boolean(call.next().expr.is_null()))),
    scalar("isnotnull(value) - Whether the value is not NULL.", 1..=1,
        |mut call| Ok(Typed::boolean(call.next().expr.is_not_null()))),
    scalar("isnan(number) - Whether the number is NaN.", 1..=1, |mut call| Ok(is_nan(call.next_as(&Float64)?))),
    scalar("greatest(a, b, ...) - The largest value that is not NULL.", 2..=MANY,
        |call| extreme(call, choice::extreme::<true>)),
    scalar("least(a, b, ...) - The smallest value that is not NULL.", 2..=MANY, 
        |call| extreme(call, choice::extreme::<false>)),
    scalar("raise_error(message) - Fails the statement with the message.", 1..=1,
        |mut call| Ok(failure(call.next_as(&STRING)?))),
    scalar("assert_true(condition[, message]) - NULL if the condition is true, and otherwise fails.", 1..=2, |call| {
        let mut call = call.or_default(1, Typed::string("The condition of assert_true is not true."));
        let (condition, message) = (call.next_as(&Boolean)?, call.next_as(&STRING)?);
        call.rules.case(vec![condition.expr], vec![Typed::null(), failure(message)], call.name)
    }),
    scalar("typeof(value) - The name of the value's type.", 1..=1, |mut call| match call.next() {
        value if value.detail == Detail::None && is_or_holds(&value.data_type, is_interval) => {
            bail!(Unsupported, "typeof depends on the fields of an interval, which are not known here.")
        }
        value => Ok(Typed::string(value.type_name())),
    }),
    scalar("boolean(value) - The value cast to BOOLEAN.", 1..=1, |call| cast(call, Boolean)),
    scalar("tinyint(value) - The value cast to TINYINT.", 1..=1, |call| cast(call, DataType::Int8)),
    scalar("smallint(value) - The value cast to SMALLINT.", 1..=1, |call| cast(call, DataType::Int16)),
    scalar("int(value) - The value cast to INT.", 1..=1, |call| cast(call, DataType::Int32)),
    scalar("bigint(value) - The value cast to BIGINT.", 1..=1, |call| cast(call, DataType::Int64)),
    scalar("float(value) - The value cast to FLOAT.", 1..=1, |call| cast(call, DataType::Float32)),
    scalar("double(value) - The value cast to DOUBLE.", 1..=1, |call| cast(call, Float64)),
    scalar("decimal(value) - The value cast to DECIMAL(10,0).", 1..=1, |call| cast(call, DataType::Decimal128(10, 0))),
    scalar("binary(value) - The value cast to BINARY.", 1..=1, |call| cast(call, DataType::Binary)),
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

fn is_nan(double: Typed) -> Typed {
    let unknown_for_null = Typed::kernel("isnan", Boolean, [double], |batch| {
        let numbers = batch.values::<Float64Type>(0);
        batch.booleans(|row| Ok(Some(numbers.at(row).is_nan())))
    });
    Typed::boolean(unknown_for_null.expr.is_true())
}

fn unless_nan(mut call: Call) -> Result<Typed> {
    let are_floats = call.arguments[0].data_type == Float32 && matches!(call.arguments[1].data_type, Float32 | Null);
    let data_type = if are_floats { Float32 } else { Float64 };
    let (value, other) = (call.next_as(&data_type)?, call.next_as(&data_type)?);
    call.rules.case(vec![is_nan(call.rules.cast(value.repeat()?, &Float64)?).expr], vec![other, value], call.name)
}

fn extreme(call: Call, run: Run) -> Result<Typed> {
    let (values, data_type) = call.rules.unify_alike(call.arguments, call.name)?;
    require_ordered(&data_type, "compared")?;
    let detail = Detail::common(&values);
    Ok(if data_type == Null {
        Typed::null()
    } else {
        Typed::kernel(call.name, data_type, values, run).with_detail(detail)
    })
}

fn failure(message: Typed) -> Typed {
    let kernel = Kernel::new("raise_error", Null, |batch| bail!(Raised, "{}", batch.strings(0).at(0)));
    Typed::apply(kernel.rejecting_values(), [message])
}

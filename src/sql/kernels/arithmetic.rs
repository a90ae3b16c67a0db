//! Arithmetic that rejects an overflow and a zero divisor, and the kind that wraps as integers do without ANSI mode.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{
    ArrowNativeTypeOp, DataType, DurationMicrosecondType, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type,
    Int64Type, IntervalYearMonthType,
};

use super::{Batch, decimal};
use crate::error::{Error, ErrorKind, Result};
use crate::values::types::type_name;

pub fn overflow(data_type: &DataType) -> Error {
    ErrorKind::Overflow.error(format!("The result is too large for {}.", type_name(data_type)))
}

/// Why a division failed.
pub fn division_failure(divisor: impl ArrowNativeTypeOp, output: &DataType) -> Error {
    if !divisor.is_zero() {
        return overflow(output);
    }
    ErrorKind::DivideByZero.error("Division by zero. try_divide gives NULL instead.")
}

/// Processors produce NaNs with either sign, and Arrow orders and groups floats by their bits.
/// Spark has one NaN, above every other value.
pub fn one_nan(value: f64) -> f64 {
    // Not the constant NaN: the optimiser takes one NaN for another, and would drop the test after `sqrt`.
    if value.is_nan() { value.abs() } else { value }
}

/// Gives a closure the types of its arguments.
fn of_doubles<F: Fn(f64, f64) -> Option<f64>>(operation: F) -> F {
    operation
}

macro_rules! by_integer_type {
    ($batch:ident, $failure:expr, $operation:expr) => {
        match $batch.output {
            DataType::Int8 => $batch.zip::<Int8Type, Int8Type>($operation, $failure),
            DataType::Int16 => $batch.zip::<Int16Type, Int16Type>($operation, $failure),
            DataType::Int32 => $batch.zip::<Int32Type, Int32Type>($operation, $failure),
            _ => $batch.zip::<Int64Type, Int64Type>($operation, $failure),
        }
    };
}

/// Expands one operation for each type. Intervals are integers, of months or of microseconds.
macro_rules! by_type {
    ($batch:ident, $failure:expr, integer: $integer:expr, float: $float:expr, decimal: $decimal:expr) => {{
        let float = of_doubles($float);
        match $batch.output {
            DataType::Interval(_) => $batch.zip::<IntervalYearMonthType, IntervalYearMonthType>($integer, $failure),
            DataType::Duration(_) => $batch.zip::<DurationMicrosecondType, DurationMicrosecondType>($integer, $failure),
            // A double has over twice a float's digits, so rounding twice gives the float's own result.
            DataType::Float32 => $batch.zip::<Float32Type, Float32Type>(
                |a, b| float(a.into(), b.into()).map(|result| one_nan(result) as f32),
                $failure,
            ),
            DataType::Float64 => $batch.zip::<Float64Type, Float64Type>(|a, b| float(a, b).map(one_nan), $failure),
            DataType::Decimal128(..) => $decimal($batch),
            _ => by_integer_type!($batch, $failure, $integer),
        }
    }};
}

pub fn add(batch: &Batch) -> Result<ArrayRef> {
    by_type!(batch, |_| overflow(batch.output),
        integer: |a, b| a.checked_add(b), float: |a, b| Some(a + b), decimal: decimal::add)
}

pub fn subtract(batch: &Batch) -> Result<ArrayRef> {
    by_type!(batch, |_| overflow(batch.output),
        integer: |a, b| a.checked_sub(b), float: |a, b| Some(a - b), decimal: decimal::subtract)
}

pub fn multiply(batch: &Batch) -> Result<ArrayRef> {
    by_type!(batch, |_| overflow(batch.output),
        integer: |a, b| a.checked_mul(b), float: |a, b| Some(a * b), decimal: decimal::multiply)
}

/// Truncates for integers, which is what `DIV` needs.
pub fn divide(batch: &Batch) -> Result<ArrayRef> {
    by_type!(batch, |divisor| division_failure(divisor, batch.output),
        integer: |a, b| a.checked_div(b), float: |a, b| (b != 0.0).then(|| a / b), decimal: decimal::divide)
}

pub fn remainder(batch: &Batch) -> Result<ArrayRef> {
    by_type!(batch, |divisor| division_failure(divisor, batch.output),
        integer: |a, b| (b != 0).then(|| a.wrapping_rem(b)),
        float: |a, b| (b != 0.0).then(|| a % b),
        decimal: decimal::remainder)
}

/// The sum wraps as Java's does, which adds the narrow types as ints.
pub fn positive_remainder(batch: &Batch) -> Result<ArrayRef> {
    by_type!(batch, |divisor| division_failure(divisor, batch.output),
        integer: |a, b| (b != 0).then(|| match a.wrapping_rem(b) {
            rest if rest >= 0 || b < 0 && size_of_val(&b) < 4 => rest,
            rest => rest.wrapping_add(b).wrapping_rem(b),
        }),
        float: |a, b| (b != 0.0).then(|| a % b).map(|rest| match batch.output {
            DataType::Float32 if rest < 0.0 => f64::from((rest + b) as f32) % b,
            _ if rest < 0.0 => (rest + b) % b,
            _ => rest,
        }),
        decimal: decimal::positive_remainder)
}

/// Lets an operation on one argument use the loops for two.
fn doubled<'a>(batch: &Batch<'a>) -> Batch<'a> {
    Batch { arguments: vec![batch.arguments[0].clone(); 2], ..*batch }
}

pub fn abs(batch: &Batch) -> Result<ArrayRef> {
    let batch = &doubled(batch);
    by_type!(batch, |_| overflow(batch.output),
        integer: |a, _| a.checked_abs(), float: |a, _| Some(a.abs()), decimal: decimal::abs)
}

pub fn wrapping_abs(batch: &Batch) -> Result<ArrayRef> {
    let batch = doubled(batch);
    by_integer_type!(batch, |_| overflow(batch.output), |a, _| Some(a.wrapping_abs()))
}

pub fn wrapping_add(batch: &Batch) -> Result<ArrayRef> {
    by_integer_type!(batch, |_| overflow(batch.output), |a, b| Some(a.wrapping_add(b)))
}

pub fn wrapping_subtract(batch: &Batch) -> Result<ArrayRef> {
    by_integer_type!(batch, |_| overflow(batch.output), |a, b| Some(a.wrapping_sub(b)))
}

pub fn wrapping_multiply(batch: &Batch) -> Result<ArrayRef> {
    by_integer_type!(batch, |_| overflow(batch.output), |a, b| Some(a.wrapping_mul(b)))
}

pub fn wrapping_divide(batch: &Batch) -> Result<ArrayRef> {
    batch.zip::<Int64Type, Int64Type>(|a, b| (b != 0).then(|| a.wrapping_div(b)), |b| division_failure(b, batch.output))
}

pub fn xor(batch: &Batch) -> Result<ArrayRef> {
    by_integer_type!(batch, |_| overflow(batch.output), |a, b| Some(a ^ b))
}

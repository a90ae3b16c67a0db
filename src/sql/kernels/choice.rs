//! Kernels that compare values and choose among them, reading each argument once.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanArray, PrimitiveArray, downcast_primitive_array};
use datafusion::arrow::buffer::{BooleanBuffer, NullBuffer};
use datafusion::arrow::compute::{cast, kernels::zip::zip, nullif};
use datafusion::arrow::datatypes::ArrowPrimitiveType;
use datafusion::logical_expr::Operator;
use datafusion::physical_expr_common::datum::apply_cmp;

use super::Batch;
use super::sort_key::normalize;
use crate::error::Result;

fn present(array: &dyn Array) -> BooleanBuffer {
    array.logical_nulls().map_or_else(|| BooleanBuffer::new_set(array.len()), NullBuffer::into_inner)
}

/// `first` in the rows that `mask` has, and `second` in the others.
fn choose(mask: &BooleanBuffer, first: &ArrayRef, second: &ArrayRef) -> Result<ArrayRef> {
    fn primitives<T: ArrowPrimitiveType>(
        mask: &BooleanBuffer,
        first: &PrimitiveArray<T>,
        second: &PrimitiveArray<T>,
    ) -> ArrayRef {
        let pairs = first.values().iter().zip(second.values()).zip(mask);
        let values = pairs.map(|((first, second), is_first)| if is_first { *first } else { *second });
        let nulls = NullBuffer::new(&(mask & &present(first)) | &(&!mask & &present(second)));
        Arc::new(PrimitiveArray::<T>::new(values.collect(), Some(nulls)).with_data_type(first.data_type().clone()))
    }
    Ok(downcast_primitive_array!(
        (first, second) => primitives(mask, first, second),
        _ => zip(&BooleanArray::new(mask.clone(), None), first, second)?
    ))
}

pub fn coalesce(batch: &Batch) -> Result<ArrayRef> {
    (1..batch.arguments.len()).try_fold(batch.column(0)?, |so_far, index| match so_far.logical_null_count() {
        0 => Ok(so_far),
        _ => choose(&present(&so_far), &so_far, &batch.column(index)?),
    })
}

fn compare(left: &ArrayRef, operator: Operator, right: &ArrayRef) -> Result<BooleanArray> {
    let operand = |array: &ArrayRef| -> Result<_> {
        Ok(if array.data_type().is_nested() { normalize(array)? } else { array.clone() }.into())
    };
    Ok(apply_cmp(operator, &operand(left)?, &operand(right)?)?.into_array(left.len())?.as_boolean().clone())
}

pub fn is_same(batch: &Batch) -> Result<ArrayRef> {
    let (left, right) = (batch.column(0)?, batch.column(1)?);
    Ok(Arc::new(compare(&left, Operator::IsNotDistinctFrom, &cast(&right, left.data_type())?)?))
}

/// The second argument has the type in which the two are compared.
pub fn null_if(batch: &Batch) -> Result<ArrayRef> {
    let (values, unwanted) = (batch.column(0)?, batch.column(1)?);
    Ok(nullif(&values, &compare(&cast(&values, unwanted.data_type())?, Operator::Eq, &unwanted)?)?)
}

/// Of equal values the first is kept.
pub fn extreme<const GREATEST: bool>(batch: &Batch) -> Result<ArrayRef> {
    (1..batch.arguments.len()).try_fold(batch.column(0)?, |so_far, index| {
        let next = batch.column(index)?;
        let is_better = compare(&next, if GREATEST { Operator::Gt } else { Operator::Lt }, &so_far)?;
        choose(&(&present(&next) & &(is_better.values() | &!&present(&so_far))), &next, &so_far)
    })
}

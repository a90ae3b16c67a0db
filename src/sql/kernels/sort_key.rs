//! Values as keys that sort as Spark sorts the values.
//!
//! DataFusion's `min` and `max` misplace infinities, NaN, and NULLs inside nested values, so they are
//! given keys instead: a bigint for a float, and bytes for a nested value.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, BinaryArray, UInt32Array};
use datafusion::arrow::compute::{cast, take};
use datafusion::arrow::datatypes::{DataType, Float64Type, Int64Type};
use datafusion::arrow::row::{RowConverter, SortField};

use super::Batch;
use super::arithmetic::one_nan;
use crate::error::Result;

/// A negative float's bits count the wrong way. This is its own inverse.
fn flip_negative(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

fn converter(data_type: &DataType) -> Result<RowConverter> {
    Ok(RowConverter::new(vec![SortField::new(data_type.clone())])?)
}

pub fn encode(batch: &Batch) -> Result<ArrayRef> {
    let values = &batch.arguments[0];
    if values.data_type().is_floating() {
        let key = |value: f64| flip_negative(one_nan(value).to_bits() as i64);
        return Ok(Arc::new(
            cast(values, &DataType::Float64)?.as_primitive::<Float64Type>().unary::<_, Int64Type>(key),
        ));
    }
    let rows = converter(values.data_type())?.convert_columns(&batch.arguments)?;
    Ok(Arc::new(batch.each(|row| Ok(Some(rows.row(row).data()))).collect::<Result<BinaryArray>>()?))
}

pub fn decode(batch: &Batch) -> Result<ArrayRef> {
    if let Some(keys) = batch.arguments[0].as_primitive_opt::<Int64Type>() {
        return Ok(cast(&keys.unary::<_, Float64Type>(|key| f64::from_bits(flip_negative(key) as u64)), batch.output)?);
    }
    let (keys, converter) = (batch.arguments[0].as_binary::<i32>(), converter(batch.output)?);
    let parser = converter.parser();
    let present = converter.convert_rows(keys.iter().flatten().map(|key| parser.parse(key)))?;
    let mut positions = 0..;
    let positions: UInt32Array = keys.iter().map(|key| key.and_then(|_| positions.next())).collect();
    Ok(take(&present[0], &positions, None)?)
}

//! Spark's order and equality of values, and values as keys that have them.
//!
//! Arrow compares floats by their bits, where Spark has one zero and one NaN. DataFusion's `min` and
//! `max` also misplace infinities, and NULLs inside nested values. A key is a bigint for a float, or
//! bytes for a value of any type, and the value can be had back from it.

use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, BinaryArray, DynComparator, UInt32Array, make_array, make_comparator,
};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::{SortOptions, cast, take};
use datafusion::arrow::datatypes::{DataType, Float32Type, Float64Type, Int64Type};
use datafusion::arrow::row::{RowConverter, SortField};

use super::Batch;
use super::arithmetic::one_nan;
use super::nested::{Lists, list};
use crate::error::{Result, bail};
use crate::memory;
use crate::values::size::written_size;

pub fn holds_floats(data_type: &DataType) -> bool {
    match data_type {
        DataType::List(part) | DataType::Map(part, _) => holds_floats(part.data_type()),
        DataType::Struct(fields) => fields.iter().any(|field| holds_floats(field.data_type())),
        other => other.is_floating(),
    }
}

/// The same values with one zero and one NaN, at any depth.
pub fn normalize(values: &ArrayRef) -> Result<ArrayRef> {
    let normal = |value: f64| one_nan(value + 0.0);
    Ok(match values.data_type() {
        DataType::Float64 => Arc::new(values.as_primitive::<Float64Type>().unary::<_, Float64Type>(normal)),
        DataType::Float32 => {
            Arc::new(values.as_primitive::<Float32Type>().unary::<_, Float32Type>(|value| normal(value.into()) as f32))
        }
        nested if holds_floats(nested) => {
            let data = values.to_data();
            let parts = data.child_data().iter().map(|part| Ok(normalize(&make_array(part.clone()))?.to_data()));
            let parts = parts.collect::<Result<_>>()?;
            make_array(data.into_builder().child_data(parts).build()?)
        }
        _ => values.clone(),
    })
}

/// Compares a position in `left` with one in `right`. NULL is the smallest value, and equals itself.
pub fn comparator(left: &ArrayRef, right: &ArrayRef) -> Result<DynComparator> {
    Ok(make_comparator(&normalize(left)?, &normalize(right)?, SortOptions::default())?)
}

/// A negative float's bits count the wrong way. This is its own inverse.
fn flip_negative(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

fn converter(data_type: &DataType) -> Result<RowConverter> {
    Ok(RowConverter::new(vec![SortField::new(data_type.clone())])?)
}

/// A key of the output's type, or NULL for NULL.
pub fn encode(batch: &Batch) -> Result<ArrayRef> {
    let values = &batch.arguments[0];
    if *batch.output == DataType::Int64 {
        let key = |value: f64| flip_negative(one_nan(value).to_bits() as i64);
        return Ok(Arc::new(
            cast(values, &DataType::Float64)?.as_primitive::<Float64Type>().unary::<_, Int64Type>(key),
        ));
    }
    memory::expect(written_size(values))?;
    let rows = converter(values.data_type())?.convert_columns(&batch.arguments)?;
    let (offsets, bytes, _) = rows.try_into_binary()?.into_parts();
    Ok(Arc::new(BinaryArray::try_new(offsets, bytes, batch.nulls())?))
}

/// One key, never NULL, for several values. After each come two constants: whether it descends, and
/// whether its NULLs come first.
pub fn encode_all(batch: &Batch) -> Result<ArrayRef> {
    let (mut fields, mut columns) = (Vec::new(), Vec::new());
    for at in (0..batch.arguments.len()).step_by(3) {
        let [descending, nulls_first] = [at + 1, at + 2].map(|flag| batch.arguments[flag].as_boolean().value(0));
        let options = SortOptions { descending, nulls_first };
        fields.push(SortField::new_with_options(batch.arguments[at].data_type().clone(), options));
        columns.push(batch.column(at)?);
    }
    Ok(Arc::new(RowConverter::new(fields)?.convert_columns(&columns)?.try_into_binary()?))
}

/// The values of keys, or of arrays of keys.
pub fn decode(batch: &Batch) -> Result<ArrayRef> {
    let keys = &batch.arguments[0];
    if let Some(keys) = keys.as_primitive_opt::<Int64Type>() {
        return Ok(cast(&keys.unary::<_, Float64Type>(|key| f64::from_bits(flip_negative(key) as u64)), batch.output)?);
    }
    if keys.as_list_opt::<i32>().is_some() {
        let DataType::List(element) = batch.output else { bail!(Internal, "Arrays of keys must give arrays.") };
        let arrays = Lists::of(keys);
        let offsets = OffsetBuffer::from_lengths((0..batch.rows).map(|row| arrays.span(row).len()));
        return list(decode(&Batch::of(&arrays.elements, element.data_type()))?, offsets, batch.nulls());
    }
    let (keys, converter) = (cast(keys, &DataType::LargeBinary)?, converter(batch.output)?);
    let (keys, parser) = (keys.as_binary::<i64>(), converter.parser());
    let mut present = converter.convert_rows(keys.iter().flatten().map(|key| parser.parse(key)))?;
    if keys.null_count() == 0 {
        return Ok(present.remove(0));
    }
    let mut positions = 0..;
    let positions: UInt32Array = keys.iter().map(|key| key.and_then(|_| positions.next())).collect();
    Ok(take(&present[0], &positions, None)?)
}

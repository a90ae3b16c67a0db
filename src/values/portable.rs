//! Arrays as they may leave the server in Arrow's own format.
//!
//! Invariant: no byte travels that is not part of a value. What lies under a NULL may be what the query hid.

use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, BinaryArray, BooleanArray, ListArray, MapArray, PrimitiveArray, StringArray, StructArray,
    UInt32Array, downcast_primitive_array,
};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::{cast, is_null, nullif, take};
use datafusion::arrow::datatypes::{ArrowPrimitiveType, DataType, FieldRef, TimeUnit};
use datafusion::arrow::record_batch::RecordBatch;

use super::size::written_size;
use super::{TextColumn, TimeZone};
use crate::error::{Result, bail};

/// The type that [`portable`] makes of it: strings have offsets, since many readers know no views, and an instant is
/// labelled with the zone that it is shown in.
pub fn portable_type(data_type: &DataType, zone: TimeZone) -> DataType {
    let inner =
        |field: &FieldRef| Arc::new(field.as_ref().clone().with_data_type(portable_type(field.data_type(), zone)));
    match data_type {
        DataType::Utf8View | DataType::LargeUtf8 => DataType::Utf8,
        DataType::BinaryView | DataType::LargeBinary => DataType::Binary,
        DataType::Timestamp(_, Some(_)) => DataType::Timestamp(TimeUnit::Microsecond, Some(zone.arrow_name().into())),
        DataType::List(element) => DataType::List(inner(element)),
        DataType::Map(entries, is_sorted) => DataType::Map(inner(entries), *is_sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(inner).collect()),
        other => other.clone(),
    }
}

/// `data_type` is [`portable_type`]'s, or one that the values can be cast to.
pub fn portable(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    Ok(match data_type {
        DataType::List(element) => {
            let array = without_hidden_elements(array)?;
            let list = array.as_list::<i32>();
            let (offsets, values) = rebased(list.offsets(), list.values());
            let values = portable(&values, element.data_type())?;
            Arc::new(ListArray::try_new(Arc::clone(element), offsets, values, list.nulls().cloned())?)
        }
        DataType::Map(entries, is_sorted) => {
            let array = without_hidden_elements(array)?;
            let map = array.as_map();
            let (offsets, pairs) = rebased(map.offsets(), map.entries());
            let pairs = portable(&pairs, entries.data_type())?.as_struct().clone();
            Arc::new(MapArray::try_new(Arc::clone(entries), offsets, pairs, map.nulls().cloned(), *is_sorted)?)
        }
        DataType::Struct(fields) => {
            let is_absent = is_null(array)?;
            let field = |(column, field): (&ArrayRef, &FieldRef)| match field.data_type() {
                DataType::Null => Ok(Arc::clone(column)),
                data_type => portable(&nullif(column, &is_absent)?, data_type),
            };
            let columns = array.as_struct().columns().iter().zip(fields).map(field).collect::<Result<_>>()?;
            Arc::new(StructArray::try_new_with_length(fields.clone(), columns, array.nulls().cloned(), array.len())?)
        }
        _ => blanked(cast(array, data_type)?),
    })
}

/// Each value as a Thrift client would get it, up to the one that takes the text past `most_bytes`.
pub fn as_text(array: &ArrayRef, zone: TimeZone, most_bytes: usize) -> Result<ArrayRef> {
    let (column, mut bytes, mut lengths) = (TextColumn::new(array, zone)?, Vec::new(), Vec::new());
    while lengths.len() < array.len() && bytes.len() <= most_bytes {
        let (row, start) = (lengths.len(), bytes.len());
        if !column.is_null(row) {
            column.write(&mut bytes, row);
        }
        lengths.push(bytes.len() - start);
    }
    if bytes.len() > i32::MAX as usize {
        bail!(LimitExceeded, "The text of one value passed 2 GiB.");
    }
    let nulls = array.logical_nulls().map(|nulls| nulls.slice(0, lengths.len()));
    Ok(Arc::new(StringArray::try_new(OffsetBuffer::from_lengths(lengths), bytes.into(), nulls)?))
}

/// As many of the first rows as take about `bytes` once written out, and at least one.
pub fn rows_within(batch: &RecordBatch, bytes: usize) -> RecordBatch {
    let mut part = batch.clone();
    while part.num_rows() > 1 && part.columns().iter().map(|column| written_size(column)).sum::<usize>() > bytes {
        part = part.slice(0, part.num_rows() / 2);
    }
    part
}

fn blanked(array: ArrayRef) -> ArrayRef {
    fn zeroed<T: ArrowPrimitiveType>(values: &PrimitiveArray<T>) -> ArrayRef {
        Arc::new(PrimitiveArray::<T>::from_iter(values).with_data_type(values.data_type().clone()))
    }
    let values = array.as_ref();
    match values.data_type() {
        // The spare bits of its last byte could be those of rows beyond a limit.
        DataType::Boolean => Arc::new(BooleanArray::from_iter(values.as_boolean())),
        _ if values.null_count() == 0 => array,
        DataType::Utf8 => Arc::new(StringArray::from_iter(values.as_string::<i32>())),
        DataType::Binary => Arc::new(BinaryArray::from_iter(values.as_binary::<i32>())),
        _ => downcast_primitive_array!(values => zeroed(values), _ => array),
    }
}

/// A NULL list or map may still span elements.
fn without_hidden_elements(array: &ArrayRef) -> Result<ArrayRef> {
    let Some(nulls) = array.nulls() else { return Ok(Arc::clone(array)) };
    Ok(take(array, &UInt32Array::new((0..array.len() as u32).collect(), Some(nulls.clone())), None)?)
}

/// Only the elements that the offsets span.
fn rebased(offsets: &OffsetBuffer<i32>, elements: &dyn Array) -> (OffsetBuffer<i32>, ArrayRef) {
    let (first, last) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
    (OffsetBuffer::from_lengths(offsets.lengths()), elements.slice(first, last - first))
}

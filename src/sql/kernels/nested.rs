//! Building arrays, maps and structs, and reaching into them.

use std::ops::Range;
use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, ListArray, MapArray, StructArray, UInt32Array, make_comparator, new_empty_array,
};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::{SortOptions, interleave, is_null, nullif, take};
use datafusion::arrow::datatypes::{DataType, Field, Int32Type};

use super::Batch;
use crate::error::{Result, bail};

/// Where a row's elements lie. A constant argument has one row, which stands for all.
pub fn span(offsets: &OffsetBuffer<i32>, row: usize) -> Range<usize> {
    let row = row.min(offsets.len() - 2);
    offsets[row] as usize..offsets[row + 1] as usize
}

/// Row by row, the values of the arguments from `first` on, taking every `step`th.
fn gather(batch: &Batch, first: usize, step: usize) -> Result<ArrayRef> {
    let sources: Vec<&dyn Array> = batch.arguments.iter().skip(first).step_by(step).map(AsRef::as_ref).collect();
    let cells = (0..batch.rows)
        .flat_map(|row| sources.iter().enumerate().map(move |(index, source)| (index, row.min(source.len() - 1))));
    Ok(if sources.is_empty() {
        new_empty_array(&DataType::Null)
    } else {
        interleave(&sources, &Vec::from_iter(cells))?
    })
}

fn list(elements: ArrayRef, offsets: OffsetBuffer<i32>, nulls_of: Option<&dyn Array>) -> Result<ArrayRef> {
    let field = Arc::new(Field::new_list_field(elements.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(field, offsets, elements, nulls_of.and_then(Array::logical_nulls))?))
}

pub fn array(batch: &Batch) -> Result<ArrayRef> {
    list(gather(batch, 0, 1)?, OffsetBuffer::from_repeated_length(batch.arguments.len(), batch.rows), None)
}

pub fn map(batch: &Batch) -> Result<ArrayRef> {
    let (keys, size) = (gather(batch, 0, 2)?, batch.arguments.len() / 2);
    if keys.logical_null_count() > 0 {
        bail!(InvalidValue, "A map cannot have NULL as a key.");
    }
    let compare = make_comparator(&keys, &keys, SortOptions::default())?;
    if (0..keys.len()).any(|key| (key - key % size..key).any(|earlier| compare(earlier, key).is_eq())) {
        bail!(InvalidValue, "A map cannot have the same key twice.");
    }
    let DataType::Map(entry, _) = batch.output else { bail!(Internal, "map() must give a map.") };
    let DataType::Struct(pair) = entry.data_type() else { bail!(Internal, "A map's entries must be structs.") };
    let entries = StructArray::try_new(pair.clone(), vec![keys, gather(batch, 1, 2)?], None)?;
    let offsets = OffsetBuffer::from_repeated_length(size, batch.rows);
    Ok(Arc::new(MapArray::try_new(entry.clone(), offsets, entries, None, false)?))
}

pub fn structure(batch: &Batch) -> Result<ArrayRef> {
    let DataType::Struct(fields) = batch.output else { bail!(Internal, "struct() must give a struct.") };
    let columns = (0..fields.len()).map(|index| batch.column(index)).collect::<Result<_>>()?;
    Ok(Arc::new(StructArray::try_new(fields.clone(), columns, None)?))
}

/// One field, by position, of a struct or of each struct in an array.
pub fn field(batch: &Batch) -> Result<ArrayRef> {
    let position = batch.values::<Int32Type>(1).at(0) as usize;
    let field_of = |structs: &ArrayRef| nullif(structs.as_struct().column(position), &is_null(structs)?);
    match batch.arguments[0].as_list_opt::<i32>() {
        Some(arrays) => list(field_of(arrays.values())?, arrays.offsets().clone(), Some(arrays)),
        None => Ok(field_of(&batch.arguments[0])?),
    }
}

pub fn map_keys(batch: &Batch) -> Result<ArrayRef> {
    let maps = batch.arguments[0].as_map();
    list(maps.keys().clone(), maps.offsets().clone(), Some(maps))
}

pub fn map_values(batch: &Batch) -> Result<ArrayRef> {
    let maps = batch.arguments[0].as_map();
    list(maps.values().clone(), maps.offsets().clone(), Some(maps))
}

pub fn size(batch: &Batch) -> Result<ArrayRef> {
    let collections = &batch.arguments[0];
    let offsets = collections.as_map_opt().map_or_else(|| collections.as_list::<i32>().offsets(), MapArray::offsets);
    batch.primitives::<Int32Type>(|row| Ok(span(offsets, row).len() as i32))
}

fn pick(batch: &Batch, values: &ArrayRef, index: impl Fn(usize) -> Result<Option<usize>>) -> Result<ArrayRef> {
    let indices = batch.each(|row| Ok(index(row)?.map(|index| index as u32))).collect::<Result<UInt32Array>>()?;
    Ok(take(values, &indices, None)?)
}

/// Counting from 1, a negative index counts from the end. Unless `STRICT`, a missing element is NULL.
pub fn element<const FIRST: i64, const STRICT: bool>(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, indices) = (batch.arguments[0].as_list::<i32>(), batch.values::<Int32Type>(1));
    pick(batch, arrays.values(), |row| {
        let (mut elements, index) = (span(arrays.offsets(), row), i64::from(indices.at(row)));
        let length = elements.len();
        let offset = match index {
            0 if FIRST == 1 => bail!(InvalidValue, "The index 0 is invalid here: the first element is 1."),
            ..0 if FIRST == 1 => length as i64 + index,
            _ => index - FIRST,
        };
        match usize::try_from(offset).ok().and_then(|offset| elements.nth(offset)) {
            None if STRICT => bail!(InvalidValue, "The index {index} is outside an array of {length} elements."),
            found => Ok(found),
        }
    })
}

/// Returns a search for each row's second argument in a range of `values`.
fn finder(batch: &Batch, values: &ArrayRef) -> Result<impl Fn(Range<usize>, usize) -> Option<usize> + use<>> {
    let compare = make_comparator(values, &batch.arguments[1], SortOptions::default())?;
    let last = batch.arguments[1].len() - 1;
    Ok(move |mut range: Range<usize>, row: usize| range.find(|&index| compare(index, row.min(last)).is_eq()))
}

pub fn map_value(batch: &Batch) -> Result<ArrayRef> {
    let maps = batch.arguments[0].as_map();
    let find = finder(batch, maps.keys())?;
    pick(batch, maps.values(), |row| Ok(find(span(maps.offsets(), row), row)))
}

pub fn array_contains(batch: &Batch) -> Result<ArrayRef> {
    let arrays = batch.arguments[0].as_list::<i32>();
    let find = finder(batch, arrays.values())?;
    batch.booleans(|row| {
        let mut elements = span(arrays.offsets(), row);
        let is_found = find(elements.clone(), row).is_some();
        Ok((is_found || !elements.any(|index| arrays.values().is_null(index))).then_some(is_found))
    })
}

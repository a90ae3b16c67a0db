//! Building arrays, maps and structs, and reaching into them.

use std::ops::Range;
use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, ListArray, MapArray, NullBufferBuilder, StructArray, UInt32Array, new_empty_array,
};
use datafusion::arrow::buffer::{NullBuffer, OffsetBuffer};
use datafusion::arrow::compute::{self, interleave, is_null, nullif};
use datafusion::arrow::datatypes::{DataType, Field, Int32Type};

use super::Batch;
use super::members::Members;
use super::sort_key::normalize;
use crate::error::{ErrorKind, Result, bail};
use crate::memory;
use crate::sql::limits;
use crate::values::TextColumn;
use crate::values::size::{copied_size, is_unbounded};
use crate::values::types::map_of;

/// Where a row's elements lie. A constant argument has one row, which stands for all.
pub fn span(offsets: &OffsetBuffer<i32>, row: usize) -> Range<usize> {
    let row = row.min(offsets.len() - 2);
    offsets[row] as usize..offsets[row + 1] as usize
}

/// An argument's arrays, or its maps as arrays of entries.
pub struct Lists<'a> {
    /// Only those of this batch, which may be a slice of a much larger one.
    pub elements: ArrayRef,
    offsets: &'a OffsetBuffer<i32>,
}

impl<'a> Lists<'a> {
    pub fn of(argument: &'a dyn Array) -> Self {
        let (elements, offsets): (&dyn Array, _) = match argument.as_map_opt() {
            Some(maps) => (maps.entries(), maps.offsets()),
            None => (argument.as_list::<i32>().values(), argument.as_list::<i32>().offsets()),
        };
        let (first, end) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
        Self { elements: elements.slice(first, end - first), offsets }
    }

    /// Where a row lies in `elements`.
    pub fn span(&self, row: usize) -> Range<usize> {
        let (Range { start, end }, first) = (span(self.offsets, row), self.offsets[0] as usize);
        start - first..end - first
    }
}

/// Returns a test of whether a value is NULL. Unlike `is_null`, it is also right for an array of the type void.
pub fn null_test(values: &dyn Array) -> impl Fn(usize) -> bool + use<> {
    let nulls = values.logical_nulls();
    move |index| nulls.as_ref().is_some_and(|nulls| nulls.is_null(index))
}

/// The elements of new arrays, as positions among existing values.
pub struct Picks {
    positions: Vec<u32>,
    nulls: NullBufferBuilder,
}

impl Picks {
    pub fn push(&mut self, position: usize) {
        self.positions.push(position as u32);
        self.nulls.append_non_null();
    }

    pub fn extend(&mut self, positions: impl Iterator<Item = usize>) {
        let before = self.positions.len();
        self.positions.extend(positions.map(|position| position as u32));
        self.nulls.append_n_non_nulls(self.positions.len() - before);
    }

    pub fn push_nulls(&mut self, count: usize) -> Result<()> {
        if count > 0 {
            limits::ELEMENTS.check(self.positions.len() + count)?;
            self.positions.resize(self.positions.len() + count, 0);
            self.nulls.append_n_nulls(count);
        }
        Ok(())
    }
}

/// Arrow's `take`, for positions that may repeat a large value more often than there is memory for.
pub fn take(values: &dyn Array, positions: &UInt32Array) -> Result<ArrayRef> {
    if is_unbounded(values.data_type()) {
        let rows = positions.iter().flatten().map(|row| row as usize);
        memory::expect(rows.map(|row| copied_size(values, row..row + 1)).sum())?;
    }
    Ok(compute::take(values, positions, None)?)
}

/// An array for each row that is not among `nulls`, of the `values` that `pick` chooses for it.
pub fn pick_lists(
    rows: usize,
    nulls: Option<NullBuffer>,
    values: &dyn Array,
    mut pick: impl FnMut(usize, &mut Picks) -> Result<()>,
) -> Result<ArrayRef> {
    let mut picks = Picks { positions: Vec::with_capacity(values.len()), nulls: NullBufferBuilder::new(0) };
    let mut offsets = Vec::with_capacity(rows + 1);
    offsets.push(0);
    for row in 0..rows {
        if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
            pick(row, &mut picks)?;
            limits::ELEMENTS.check(picks.positions.len())?;
        }
        offsets.push(picks.positions.len() as i32);
    }
    let positions = UInt32Array::new(picks.positions.into(), picks.nulls.finish());
    list(take(values, &positions)?, OffsetBuffer::new(offsets.into()), nulls)
}

/// For each row, the one of `values` that `position` chooses.
pub fn pick_values(
    batch: &Batch,
    values: &dyn Array,
    mut position: impl FnMut(usize) -> Result<Option<usize>>,
) -> Result<ArrayRef> {
    let positions = batch.each(|row| Ok(position(row)?.map(|position| position as u32)));
    take(values, &positions.collect::<Result<UInt32Array>>()?)
}

pub fn list(elements: ArrayRef, offsets: OffsetBuffer<i32>, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    let field = Arc::new(Field::new_list_field(elements.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(field, offsets, elements, nulls)?))
}

/// Fails on a key that is NULL or that its map has twice. The entries of a NULL row are not looked at.
pub fn maps(
    keys: ArrayRef,
    values: ArrayRef,
    offsets: OffsetBuffer<i32>,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    let (keys, rows) = (normalize(&keys)?, offsets.len() - 1);
    let (is_null, mut members) = (null_test(&keys), Members::new(&keys, &keys)?);
    for row in (0..rows).filter(|&row| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))) {
        for key in span(&offsets, row) {
            if is_null(key) {
                bail!(InvalidValue, "A map cannot have NULL as a key.");
            }
            if members.find(span(&offsets, row), key) != Some(key) {
                let mut text = Vec::new();
                TextColumn::new(&keys, "+00:00".parse()?)?.write(&mut text, key);
                bail!(DuplicateKey, "A map cannot have the key {} twice.", String::from_utf8_lossy(&text));
            }
        }
    }
    if keys.logical_null_count() == 0 {
        return unchecked_maps(keys, values, offsets, nulls);
    }
    // Arrow allows no NULL key even where no row reads it.
    let [keys, values] = [keys, values].map(|side| {
        pick_lists(rows, nulls.clone(), &side, |row, picks| {
            picks.extend(span(&offsets, row));
            Ok(())
        })
    });
    let (_, offsets, keys, nulls) = keys?.as_list::<i32>().clone().into_parts();
    unchecked_maps(keys, values?.as_list::<i32>().values().clone(), offsets, nulls)
}

fn unchecked_maps(
    keys: ArrayRef,
    values: ArrayRef,
    offsets: OffsetBuffer<i32>,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    if let DataType::Map(entry, _) = map_of(keys.data_type().clone(), values.data_type().clone())
        && let DataType::Struct(pair) = entry.data_type()
    {
        let entries = StructArray::try_new(pair.clone(), vec![keys, values], None)?;
        return Ok(Arc::new(MapArray::try_new(entry, offsets, entries, nulls, false)?));
    }
    bail!(Internal, "A map's entries must be structs.")
}

/// Row by row, the values of the arguments from `first` on, taking every `step`th.
fn gather(batch: &Batch, first: usize, step: usize) -> Result<ArrayRef> {
    let sources: Vec<&dyn Array> = batch.arguments.iter().skip(first).step_by(step).map(AsRef::as_ref).collect();
    if sources.is_empty() {
        return Ok(new_empty_array(&DataType::Null));
    }
    limits::ELEMENTS.check(batch.rows * sources.len())?;
    let (lasts, mut cells) = (Vec::from_iter(sources.iter().map(|source| source.len() - 1)), Vec::new());
    cells.reserve(batch.rows * sources.len());
    for row in 0..batch.rows {
        cells.extend(lasts.iter().map(|&last| row.min(last)).enumerate());
    }
    Ok(interleave(&sources, &cells)?)
}

pub fn array(batch: &Batch) -> Result<ArrayRef> {
    list(gather(batch, 0, 1)?, OffsetBuffer::from_repeated_length(batch.arguments.len(), batch.rows), None)
}

pub fn map(batch: &Batch) -> Result<ArrayRef> {
    let (keys, values) = (gather(batch, 0, 2)?, gather(batch, 1, 2)?);
    maps(keys, values, OffsetBuffer::from_repeated_length(batch.arguments.len() / 2, batch.rows), None)
}

/// Structs of the type `data_type`, which may have no fields.
pub fn structs(data_type: &DataType, columns: Vec<ArrayRef>, rows: usize) -> Result<ArrayRef> {
    let DataType::Struct(fields) = data_type else { bail!(Internal, "Only a struct has fields.") };
    Ok(Arc::new(StructArray::try_new_with_length(fields.clone(), columns, None, rows)?))
}

pub fn structure(batch: &Batch) -> Result<ArrayRef> {
    let columns = (0..batch.arguments.len()).map(|index| batch.column(index)).collect::<Result<_>>()?;
    structs(batch.output, columns, batch.rows)
}

/// One field, by position, of a struct or of each struct in an array.
pub fn field(batch: &Batch) -> Result<ArrayRef> {
    let position = batch.values::<Int32Type>(1).at(0) as usize;
    let field_of = |structs: &ArrayRef| match structs.as_struct().column(position) {
        column if structs.null_count() == 0 || column.data_type().is_null() => Ok(column.clone()),
        column => nullif(column, &is_null(structs)?),
    };
    match batch.arguments[0].as_list_opt::<i32>() {
        Some(arrays) => list(field_of(arrays.values())?, arrays.offsets().clone(), arrays.nulls().cloned()),
        None => Ok(field_of(&batch.arguments[0])?),
    }
}

pub fn size(batch: &Batch) -> Result<ArrayRef> {
    let collections = Lists::of(&batch.arguments[0]);
    batch.primitives::<Int32Type>(|row| Ok(collections.span(row).len() as i32))
}

/// Counts from `FIRST`. Counting from 1, a negative index counts from the end.
pub fn element<const FIRST: i64>(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, indices) = (Lists::of(&batch.arguments[0]), batch.values::<Int32Type>(1));
    pick_values(batch, &arrays.elements, |row| {
        let (mut elements, index) = (arrays.span(row), i64::from(indices.at(row)));
        let length = elements.len();
        let offset = match index {
            0 if FIRST == 1 => bail!(InvalidValue, "The index 0 is invalid here: the first element is 1."),
            ..0 if FIRST == 1 => length as i64 + index,
            _ => index - FIRST,
        };
        match usize::try_from(offset).ok().and_then(|offset| elements.nth(offset)) {
            None => batch.reject(|| {
                let lenient = if FIRST == 1 { "try_element_at" } else { "get" };
                let fact = format!("The index {index} is outside an array of {length} elements.");
                ErrorKind::InvalidIndex.error(format!("{fact} {lenient} gives NULL instead."))
            }),
            found => Ok(found),
        }
    })
}

//! Maps to and from arrays, and looking keys up.

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::datatypes::DataType;

use super::members::finder;
use super::nested::{Lists, list, maps, pick_lists, pick_values, structs};
use super::{Batch, array};
use crate::error::{Result, bail};

/// The keys for 0, and the values for 1.
pub fn side<const SIDE: usize>(batch: &Batch) -> Result<ArrayRef> {
    let maps = batch.arguments[0].as_map();
    list(maps.entries().column(SIDE).clone(), maps.offsets().clone(), maps.nulls().cloned())
}

pub fn entries(batch: &Batch) -> Result<ArrayRef> {
    let DataType::List(entry) = batch.output else { bail!(Internal, "map_entries must give an array.") };
    let maps = batch.arguments[0].as_map();
    let entries = structs(entry.data_type(), maps.entries().columns().to_vec(), maps.entries().len())?;
    list(entries, maps.offsets().clone(), maps.nulls().cloned())
}

pub fn value(batch: &Batch) -> Result<ArrayRef> {
    let maps = Lists::of(&batch.arguments[0]);
    let entries = maps.elements.as_struct();
    let mut find = finder(batch, entries.column(0))?;
    pick_values(batch, entries.column(1), |row| Ok(find(maps.span(row), row)))
}

pub fn contains_key(batch: &Batch) -> Result<ArrayRef> {
    let maps = Lists::of(&batch.arguments[0]);
    let mut find = finder(batch, maps.elements.as_struct().column(0))?;
    batch.booleans(|row| Ok(Some(find(maps.span(row), row).is_some())))
}

/// The same arrays, with only the elements of the rows that are not among `nulls`.
fn tidy(batch: &Batch, arrays: &Lists, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    pick_lists(batch.rows, nulls, &arrays.elements, |row, picks| {
        picks.extend(arrays.span(row));
        Ok(())
    })
}

fn from_pairs(arrays: &ArrayRef) -> Result<ArrayRef> {
    let (_, offsets, pairs, nulls) = arrays.as_list::<i32>().clone().into_parts();
    maps(pairs.as_struct().column(0).clone(), pairs.as_struct().column(1).clone(), offsets, nulls)
}

pub fn concat(batch: &Batch) -> Result<ArrayRef> {
    from_pairs(&array::concat(batch)?)
}

pub fn from_entries(batch: &Batch) -> Result<ArrayRef> {
    let arrays = Lists::of(&batch.arguments[0]);
    from_pairs(&tidy(batch, &arrays, array::nulls_or_holding_null(batch, &arrays))?)
}

pub fn from_arrays(batch: &Batch) -> Result<ArrayRef> {
    let [keys, values] = [0, 1].map(|index| tidy(batch, &Lists::of(&batch.arguments[index]), batch.nulls()));
    let (_, offsets, keys, nulls) = keys?.as_list::<i32>().clone().into_parts();
    let (_, value_offsets, values, _) = values?.as_list::<i32>().clone().into_parts();
    if let Some((keys, values)) = offsets.lengths().zip(value_offsets.lengths()).find(|(keys, values)| keys != values) {
        bail!(InvalidValue, "map_from_arrays cannot pair {keys} keys with {values} values.");
    }
    maps(keys, values, offsets, nulls)
}

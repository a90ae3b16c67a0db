//! Results that are a part of their input.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::Int32Type;

use super::Unit;
use super::search::{finders, nth_backward, nth_forward};
use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::append;

pub fn substring(batch: &Batch) -> Result<ArrayRef> {
    let (positions, lengths) = (batch.values::<Int32Type>(1), batch.values::<Int32Type>(2));
    let part = |unit: Unit, bytes: &[u8], row| unit.part(bytes, positions.at(row).into(), lengths.at(row).into());
    if Unit::of(batch.output) == Unit::Character {
        return batch.slices(|row, text| Ok(Some(&text[part(Unit::Character, text.as_bytes(), row)])));
    }
    let values = batch.bytes(0);
    batch.written(|row, out| append(out, &values.at(row)[part(Unit::Byte, values.at(row), row)]))
}

pub fn right(batch: &Batch) -> Result<ArrayRef> {
    let lengths = batch.values::<Int32Type>(1);
    batch.slices(|row, text| {
        let length = i64::from(lengths.at(row).max(0));
        Ok(Some(&text[Unit::Character.part(text.as_bytes(), -length, length)]))
    })
}

pub fn trim<const START: bool, const END: bool>(batch: &Batch) -> Result<ArrayRef> {
    let sets = batch.strings(1);
    batch.slices(|row, text| {
        let set = sets.at(row);
        if let &[only] = set.as_bytes() {
            let start = if START { text.bytes().take_while(|&byte| byte == only).count() } else { 0 };
            let cut = if END { text[start..].bytes().rev().take_while(|&byte| byte == only).count() } else { 0 };
            return Ok(Some(&text[start..text.len() - cut]));
        }
        let is_listed = |character: char| set.chars().any(|listed| listed == character);
        let text = if START { text.trim_start_matches(is_listed) } else { text };
        Ok(Some(if END { text.trim_end_matches(is_listed) } else { text }))
    })
}

pub fn substring_index(batch: &Batch) -> Result<ArrayRef> {
    let (mut delimiters, counts) = (finders(batch, 1), batch.values::<Int32Type>(2));
    batch.slices(|row, text| {
        let (delimiter, count) = (delimiters.at(row)?, counts.at(row));
        Ok(Some(match count {
            _ if count == 0 || delimiter.needle().is_empty() => "",
            1.. => nth_forward(text, delimiter, 0, count.unsigned_abs()).map_or(text, |at| &text[..at]),
            _ => nth_backward(text, delimiter.needle(), text.len(), count.unsigned_abs())
                .map_or(text, |at| &text[at + delimiter.needle().len()..]),
        }))
    })
}

pub fn split_part(batch: &Batch) -> Result<ArrayRef> {
    let (mut delimiters, numbers) = (finders(batch, 1), batch.values::<Int32Type>(2));
    batch.slices(|row, text| {
        let delimiter = delimiters.at(row)?;
        let width = delimiter.needle().len();
        let next_cut = |from: usize| Some(from + delimiter.find(&text.as_bytes()[from..]).filter(|_| width > 0)?);
        let starts = || std::iter::successors(Some(0), |&start| Some(next_cut(start)? + width));
        let index = match numbers.at(row) {
            0 => bail!(InvalidValue, "split_part has no part 0: the first is 1, and the last is -1."),
            number @ 1.. => Some(number as usize - 1),
            number => starts().count().checked_sub(number.unsigned_abs() as usize),
        };
        let start = index.and_then(|index| starts().nth(index));
        Ok(Some(start.map_or("", |start| &text[start..next_cut(start).unwrap_or(text.len())])))
    })
}

//! Finding one text in another.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, Int32Array};
use datafusion::arrow::datatypes::Int32Type;
use memchr::memmem::{self, Finder};

use super::Unit::Character;
use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::Prepared;

pub(super) fn finders<'a>(
    batch: &'a Batch,
    index: usize,
) -> Prepared<'a, Finder<'a>, impl FnMut(usize) -> Result<Finder<'a>>> {
    let needles = batch.strings(index);
    batch.prepared(&[index], move |row| Ok(Finder::new(needles.at(row))))
}

/// Where the `count`th occurrence at or after `from` starts. Occurrences may overlap.
pub(super) fn nth_forward(text: &str, needle: &Finder, from: usize, count: u32) -> Option<usize> {
    (0..count).try_fold(from, |from, _| Some(from + needle.find(text.as_bytes().get(from..)?)? + 1))?.checked_sub(1)
}

/// As [`nth_forward`], towards the start, among the occurrences that start before `end`.
pub(super) fn nth_backward(text: &str, needle: &[u8], end: usize, count: u32) -> Option<usize> {
    (0..count).try_fold(end, |end, _| memmem::rfind(&text.as_bytes()[..text.len().min(end + needle.len() - 1)], needle))
}

fn position(text: &str, needle: &Finder, start: i32, occurrence: u32) -> i32 {
    let (bytes, start) = (text.as_bytes(), i64::from(start));
    let found = match start {
        _ if needle.needle().is_empty() => Some(0),
        0 => None,
        1.. => nth_forward(text, needle, Character.offset(bytes, start - 1), occurrence),
        _ => {
            let end = Character.offset(bytes, Character.count(bytes) as i64 + start + 1);
            nth_backward(text, needle.needle(), end, occurrence)
        }
    };
    found.map_or(0, |at| Character.count(&bytes[..at]) as i32 + 1)
}

pub fn instr(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut needles) = (batch.strings(0), finders(batch, 1));
    let (starts, occurrences) = (batch.values::<Int32Type>(2), batch.values::<Int32Type>(3));
    batch.primitives::<Int32Type>(|row| match occurrences.at(row) {
        occurrence @ 1.. => Ok(position(texts.at(row), needles.at(row)?, starts.at(row), occurrence as u32)),
        other => bail!(InvalidValue, "instr needs an occurrence of 1 or more, not {other}."),
    })
}

/// A NULL start gives 0, whatever the texts are.
pub fn locate(batch: &Batch) -> Result<ArrayRef> {
    let (mut needles, texts, starts) = (finders(batch, 0), batch.strings(1), batch.values::<Int32Type>(2));
    let positions = batch.primitives::<Int32Type>(|row| match starts.at(row) {
        start @ 1.. => Ok(position(texts.at(row), needles.at(row)?, start, 1)),
        _ => Ok(0),
    })?;
    if batch.arguments[2].null_count() == 0 {
        return Ok(positions);
    }
    let (positions, starts) = (positions.as_primitive::<Int32Type>().iter().enumerate(), batch.column(2)?);
    Ok(Arc::new(Int32Array::from_iter(positions.map(|(row, at)| if starts.is_null(row) { Some(0) } else { at }))))
}

pub fn find_in_set(batch: &Batch) -> Result<ArrayRef> {
    let (items, lists) = (batch.bytes(0), batch.bytes(1));
    batch.primitives::<Int32Type>(|row| {
        let wanted = items.at(row);
        Ok(lists.at(row).split(|&byte| byte == b',').position(|item| item == wanted).map_or(0, |at| at as i32 + 1))
    })
}

pub fn test_bytes(batch: &Batch, test: impl Fn(&[u8], &[u8]) -> bool) -> Result<ArrayRef> {
    let (values, needles) = (batch.bytes(0), batch.bytes(1));
    batch.booleans(|row| Ok(Some(test(values.at(row), needles.at(row)))))
}

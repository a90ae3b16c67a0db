//! Results that are put together from their input.

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::datatypes::{Int32Type, Int64Type};

use super::Unit;
use super::search::finders;
use crate::error::{ErrorKind, Result};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::{append, push_character};
use crate::sql::kernels::nested::span;
use crate::sql::limits;

pub fn concat(batch: &Batch) -> Result<ArrayRef> {
    let parts: Vec<_> = (0..batch.arguments.len()).map(|index| batch.bytes(index)).collect();
    batch.written(|row, out| parts.iter().try_for_each(|part| append(out, part.at(row))))
}

pub fn concat_ws(batch: &Batch) -> Result<ArrayRef> {
    let separators = batch.bytes(0);
    let parts = Vec::from_iter(batch.arguments[1..].iter().map(|part| match part.as_list_opt::<i32>() {
        Some(arrays) => (arrays.values().as_string_view(), Some(arrays)),
        None => (part.as_string_view(), None),
    }));
    batch.first_only().written(|row, out| {
        let (separator, mut is_first) = (separators.at(row), true);
        for (texts, arrays) in &parts {
            let indices = match arrays {
                Some(arrays) if arrays.is_null(row.min(arrays.len() - 1)) => continue,
                Some(arrays) => span(arrays.offsets(), row),
                None => row.min(texts.len() - 1)..texts.len().min(row + 1),
            };
            for index in indices.filter(|&index| texts.is_valid(index)) {
                if !std::mem::take(&mut is_first) {
                    out.extend_from_slice(separator);
                }
                append(out, texts.value(index).as_bytes())?;
            }
        }
        Ok(())
    })
}

fn append_repeated(out: &mut Vec<u8>, bytes: &[u8], count: usize) -> Result<()> {
    let (start, length) = (out.len(), bytes.len() * count);
    limits::VALUE_BYTES.check(start + length)?;
    match *bytes {
        [byte] => out.resize(start + length, byte),
        _ if length == 0 => {}
        _ => (0..count).for_each(|_| out.extend_from_slice(bytes)),
    }
    Ok(())
}

pub fn repeat(batch: &Batch) -> Result<ArrayRef> {
    let (texts, counts) = (batch.bytes(0), batch.values::<Int32Type>(1));
    batch.written(|row, out| append_repeated(out, texts.at(row), counts.at(row).max(0) as usize))
}

pub fn pad<const LEFT: bool>(batch: &Batch) -> Result<ArrayRef> {
    let (values, lengths, paddings) = (batch.bytes(0), batch.values::<Int32Type>(1), batch.bytes(2));
    let unit = Unit::of(batch.output);
    batch.written(|row, out| {
        let (value, length, padding) = (values.at(row), lengths.at(row).max(0), paddings.at(row));
        let kept = &value[..unit.offset(value, length.into())];
        let (missing, period) = (length as usize - unit.count(kept), unit.count(padding));
        if !LEFT {
            out.extend_from_slice(kept);
        }
        match period {
            0 => {}
            1 => append_repeated(out, padding, missing)?,
            _ => {
                append_repeated(out, padding, missing / period)?;
                out.extend_from_slice(&padding[..unit.offset(padding, (missing % period) as i64)]);
            }
        }
        if LEFT {
            out.extend_from_slice(kept);
        }
        Ok(())
    })
}

pub fn overlay(batch: &Batch) -> Result<ArrayRef> {
    let (values, replacements, unit) = (batch.bytes(0), batch.bytes(1), Unit::of(batch.output));
    let (positions, lengths) = (batch.values::<Int32Type>(2), batch.values::<Int32Type>(3));
    batch.written(|row, out| {
        let (value, replacement, position) = (values.at(row), replacements.at(row), i64::from(positions.at(row)));
        let length = if lengths.at(row) < 0 { unit.count(replacement) as i64 } else { lengths.at(row).into() };
        out.extend_from_slice(&value[..unit.offset(value, position - 1)]);
        out.extend_from_slice(replacement);
        append(out, &value[unit.part(value, position + length, i32::MAX.into())])
    })
}

pub fn replace(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut searches, replacements) = (batch.bytes(0), finders(batch, 1), batch.bytes(2));
    batch.written(|row, out| {
        let (mut rest, search) = (texts.at(row), searches.at(row)?);
        while let Some(at) = search.find(rest).filter(|_| !search.needle().is_empty()) {
            out.extend_from_slice(&rest[..at]);
            append(out, replacements.at(row))?;
            rest = &rest[at + search.needle().len()..];
        }
        append(out, rest)
    })
}

pub fn reverse(batch: &Batch) -> Result<ArrayRef> {
    let (values, unit) = (batch.bytes(0), Unit::of(batch.output));
    batch.written(|row, out| {
        match values.at(row) {
            bytes if unit == Unit::Byte || bytes.is_ascii() => out.extend(bytes.iter().rev()),
            _ => batch.strings(0).at(row).chars().rev().for_each(|character| push_character(out, character)),
        }
        Ok(())
    })
}

pub fn quote(batch: &Batch) -> Result<ArrayRef> {
    let texts = batch.bytes(0);
    batch.written(|row, out| {
        for (index, part) in texts.at(row).split(|&byte| byte == b'\'').enumerate() {
            out.extend_from_slice(if index == 0 { b"'" } else { b"\\'" });
            out.extend_from_slice(part);
        }
        append(out, b"'")
    })
}

pub fn character(batch: &Batch) -> Result<ArrayRef> {
    let codes = batch.values::<Int64Type>(0);
    batch.written(|row, out| {
        if codes.at(row) >= 0 {
            push_character(out, char::from(codes.at(row) as u8));
        }
        Ok(())
    })
}

/// The first argument, if it picks one of as many values as the second says.
pub fn elt_index(batch: &Batch) -> Result<ArrayRef> {
    let (indices, count) = (batch.values::<Int32Type>(0), batch.values::<Int32Type>(1).at(0));
    batch.try_primitives::<Int32Type>(|row| match indices.at(row) {
        index if (1..=count).contains(&index) => Ok(Some(index)),
        index => batch
            .reject(|| ErrorKind::InvalidIndex.error(format!("elt needs an index from 1 to {count}, not {index}."))),
    })
}

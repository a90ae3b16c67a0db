//! Reading and writing strings and binary values, for the kernels that treat the two alike.

use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, BinaryArray, ListArray, NullBufferBuilder, StringArray, StringViewArray,
    StringViewBuilder,
};
use datafusion::arrow::buffer::{NullBuffer, OffsetBuffer};
use datafusion::arrow::datatypes::{DataType, Field};

use super::{Argument, Batch};
use crate::error::Result;
use crate::sql::limits;
use crate::values::types::STRING;

/// A string this short lies in its view, not in a buffer.
const INLINE_BYTES: usize = 12;

pub enum Bytes<'a> {
    Text(Argument<&'a StringViewArray>),
    Binary(Argument<&'a BinaryArray>),
}

impl<'a> Bytes<'a> {
    #[inline]
    pub fn at(&self, row: usize) -> &'a [u8] {
        match self {
            Self::Text(texts) => texts.at(row).as_bytes(),
            Self::Binary(values) => values.at(row),
        }
    }
}

impl<'a> Batch<'a> {
    pub fn bytes(&self, index: usize) -> Bytes<'_> {
        match self.arguments[index].data_type() {
            DataType::Binary => Bytes::Binary(Argument(self.arguments[index].as_binary())),
            _ => Bytes::Text(self.strings(index)),
        }
    }

    /// The input of a kernel whose result is NULL only where its first argument is.
    pub fn first_only(&self) -> Batch<'a> {
        Batch { arguments: self.arguments[..1].to_vec(), ..*self }
    }

    /// Strings or binary values, as the output's type says. `write` appends to the rows before its own.
    pub fn written(&self, mut write: impl FnMut(usize, &mut Vec<u8>) -> Result<()>) -> Result<ArrayRef> {
        self.try_written(|row, out| write(row, out).map(Some))
    }

    /// As [`Self::written`], where `None` makes the row NULL.
    pub fn try_written(&self, mut write: impl FnMut(usize, &mut Vec<u8>) -> Result<Option<()>>) -> Result<ArrayRef> {
        let mut bytes = Vec::with_capacity(self.rows * INLINE_BYTES);
        let (offsets, nulls) = self.spans(|row| {
            let start = bytes.len();
            let end = write(row, &mut bytes)?.map(|()| bytes.len());
            bytes.truncate(end.unwrap_or(start));
            limits::VALUE_BYTES.check(bytes.len())?;
            Ok(end)
        })?;
        Ok(match self.output {
            DataType::Binary => Arc::new(BinaryArray::try_new(offsets, bytes.into(), nulls)?),
            _ => Arc::new(StringViewArray::from(&StringArray::try_new(offsets, bytes.into(), nulls)?)),
        })
    }

    /// The offsets and the NULLs of values that lie end to end. `end` says where a row's value ends.
    pub fn spans(
        &self,
        end: impl FnMut(usize) -> Result<Option<usize>>,
    ) -> Result<(OffsetBuffer<i32>, Option<NullBuffer>)> {
        let (mut offsets, mut nulls) = (Vec::with_capacity(self.rows + 1), NullBufferBuilder::new(self.rows));
        let mut last = 0;
        offsets.push(last);
        for end in self.each(end) {
            let end = end?;
            nulls.append(end.is_some());
            last = end.map_or(last, |end| end as i32);
            offsets.push(last);
        }
        Ok((OffsetBuffer::new(offsets.into()), nulls.finish()))
    }

    /// A part of each row's first argument.
    pub fn slices<'b>(&'b self, mut part: impl FnMut(usize, &'b str) -> Result<Option<&'b str>>) -> Result<ArrayRef> {
        let (texts, mut slices) = (self.strings(0), Slices::new(self));
        for found in self.each(|row| Ok(part(row, texts.at(row))?.map(|part| (row, part)))) {
            match found? {
                Some((row, part)) => slices.push(row, part)?,
                None => slices.push_null(),
            }
        }
        Ok(slices.finish())
    }

    /// An array of parts of each row's first argument.
    pub fn slice_arrays<'b>(
        &'b self,
        mut push_parts: impl FnMut(usize, &'b str, &mut Slices<'b>) -> Result<()>,
    ) -> Result<ArrayRef> {
        let (texts, mut slices) = (self.strings(0), Slices::new(self));
        let (offsets, nulls) =
            self.spans(|row| push_parts(row, texts.at(row), &mut slices).map(|()| Some(slices.count())))?;
        let field = Arc::new(Field::new_list_field(STRING, true));
        Ok(Arc::new(ListArray::try_new(field, offsets, slices.finish(), nulls)?))
    }

    /// Something made from the string arguments at `indices`, and made again only when they change.
    pub fn prepared<T, F: FnMut(usize) -> Result<T>>(&self, indices: &[usize], make: F) -> Prepared<'_, T, F> {
        let sources = indices.iter().map(|&index| self.arguments[index].as_string_view());
        Prepared { varying: sources.filter(|source| source.len() > 1).collect(), last: None, make }
    }
}

pub struct Prepared<'a, T, F> {
    varying: Vec<&'a StringViewArray>,
    last: Option<(usize, T)>,
    make: F,
}

impl<T, F: FnMut(usize) -> Result<T>> Prepared<'_, T, F> {
    #[inline]
    pub fn at(&mut self, row: usize) -> Result<&T> {
        let is_like = |other: usize| self.varying.iter().all(|source| source.value(other) == source.value(row));
        if self.last.as_ref().is_some_and(|(made_for, _)| !is_like(*made_for)) {
            self.last = None;
        }
        Ok(match &mut self.last {
            Some((_, value)) => value,
            unmade => &unmade.insert((row, (self.make)(row)?)).1,
        })
    }
}

/// Collects parts of a kernel's first argument, which share its buffers.
pub struct Slices<'a> {
    source: &'a StringViewArray,
    parts: StringViewBuilder,
    count: usize,
    /// Parts that are all short need no buffer, and should not keep one in memory.
    has_buffers: bool,
}

impl<'a> Slices<'a> {
    pub fn new(batch: &'a Batch) -> Self {
        let parts = StringViewBuilder::with_capacity(batch.rows);
        Self { source: batch.arguments[0].as_string_view(), parts, count: 0, has_buffers: false }
    }

    /// `part` is empty, or lies within the text of `row`.
    #[inline]
    pub fn push(&mut self, row: usize, part: &str) -> Result<()> {
        self.count += 1;
        limits::VALUE_BYTES.check(self.count * size_of::<u128>())?;
        if part.len() <= INLINE_BYTES {
            self.parts.append_value(part);
            return Ok(());
        }
        if !std::mem::replace(&mut self.has_buffers, true) {
            for buffer in self.source.data_buffers() {
                self.parts.append_block(buffer.clone());
            }
        }
        let block = (self.source.views()[row.min(self.source.len() - 1)] >> 64) as u32;
        let offset = part.as_ptr().addr() - self.source.data_buffers()[block as usize].as_ptr().addr();
        Ok(self.parts.try_append_view(block, offset as u32, part.len() as u32)?)
    }

    pub fn push_null(&mut self) {
        self.count += 1;
        self.parts.append_null();
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn finish(mut self) -> ArrayRef {
        Arc::new(self.parts.finish())
    }
}

/// For a kernel that may write many times what it reads.
#[inline]
pub fn append(out: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
    limits::VALUE_BYTES.check(out.len() + bytes.len())?;
    out.extend_from_slice(bytes);
    Ok(())
}

#[inline]
pub fn push_character(out: &mut Vec<u8>, character: char) {
    match character.is_ascii() {
        true => out.push(character as u8),
        false => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

/// As much of a value as an error message should hold.
pub fn shown(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}

//! A column under construction. Unlike Arrow's builders it can take values back, as when a record turns out bad.

use std::ops::Range;

use datafusion::arrow::array::{ArrayData, ArrayRef, BooleanArray, make_array, new_null_array};
use datafusion::arrow::buffer::{BooleanBuffer, Buffer, NullBuffer};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, ToByteSlice};

use crate::error::Result;
use crate::sql::limits;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// That many bytes for each value.
    Fixed(usize),
    Bytes,
    List,
    Struct,
}

pub struct Column {
    pub data_type: DataType,
    layout: Layout,
    is_valid: Vec<bool>,
    pub bytes: Vec<u8>,
    /// Where each value starts among the bytes or the elements, and where the last one ends.
    offsets: Vec<usize>,
    /// A struct's fields, an array's elements, or a map's entries.
    pub parts: Vec<Column>,
}

impl Column {
    pub fn new(data_type: &DataType) -> Self {
        let (layout, parts) = match data_type {
            DataType::Struct(fields) => (Layout::Struct, fields.iter().map(|it| Self::new(it.data_type())).collect()),
            DataType::List(part) | DataType::Map(part, _) => (Layout::List, vec![Self::new(part.data_type())]),
            DataType::Boolean | DataType::Null => (Layout::Fixed(1), Vec::new()),
            other => (other.primitive_width().map_or(Layout::Bytes, Layout::Fixed), Vec::new()),
        };
        Self { data_type: data_type.clone(), layout, is_valid: Vec::new(), bytes: Vec::new(), offsets: vec![0], parts }
    }

    pub fn len(&self) -> usize {
        self.is_valid.len()
    }

    /// Ends a value whose bytes or parts have been appended. Fields that got none are NULL.
    pub fn close(&mut self) {
        self.close_as(true);
    }

    pub fn push_null(&mut self) {
        self.close_as(false);
    }

    fn close_as(&mut self, is_valid: bool) {
        self.is_valid.push(is_valid);
        let rows = self.len();
        match self.layout {
            Layout::Fixed(width) => self.bytes.resize(rows * width, 0),
            Layout::Bytes => self.offsets.push(self.bytes.len()),
            Layout::List => self.offsets.push(self.parts[0].len()),
            Layout::Struct => self.parts.iter_mut().filter(|field| field.len() < rows).for_each(Self::push_null),
        }
    }

    /// `value` has the width of the column's type.
    pub fn push(&mut self, value: impl ToByteSlice) {
        self.bytes.extend_from_slice(value.to_byte_slice());
        self.close();
    }

    pub fn push_text(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
        self.close();
    }

    /// Also drops what was appended for a value that is not closed.
    pub fn truncate(&mut self, rows: usize) {
        self.is_valid.truncate(rows);
        self.offsets.truncate(rows + 1);
        match self.layout {
            Layout::Fixed(width) => self.bytes.truncate(rows * width),
            Layout::Bytes => self.bytes.truncate(self.offsets[rows]),
            Layout::List => self.parts[0].truncate(self.offsets[rows]),
            Layout::Struct => self.parts.iter_mut().for_each(|field| field.truncate(rows)),
        }
    }

    /// If a second value was appended for the row, it replaces the first.
    pub fn keep_latest(&mut self, row: usize) {
        if self.len() > row + 1 {
            self.remove(row..row + 1);
        }
    }

    fn remove(&mut self, rows: Range<usize>) {
        self.is_valid.drain(rows.clone());
        match self.layout {
            Layout::Fixed(width) => drop(self.bytes.drain(rows.start * width..rows.end * width)),
            Layout::Struct => self.parts.iter_mut().for_each(|field| field.remove(rows.clone())),
            Layout::Bytes | Layout::List => {
                let inner = self.offsets[rows.start]..self.offsets[rows.end];
                self.offsets.drain(rows.clone());
                self.offsets[rows.start..].iter_mut().for_each(|offset| *offset -= inner.len());
                match self.parts.first_mut() {
                    Some(elements) => elements.remove(inner),
                    None => drop(self.bytes.drain(inner)),
                }
            }
        }
    }

    pub fn finish(self) -> Result<ArrayRef> {
        let (rows, nulls) = (self.len(), NullBuffer::from(&self.is_valid[..]));
        let nulls = (nulls.null_count() > 0).then_some(nulls);
        let stored_type = match self.data_type {
            DataType::Null => return Ok(new_null_array(&DataType::Null, rows)),
            DataType::Boolean => {
                let values = BooleanBuffer::collect_bool(rows, |row| self.bytes[row] != 0);
                return Ok(std::sync::Arc::new(BooleanArray::new(values, nulls)));
            }
            DataType::Utf8View => DataType::Utf8,
            ref other => other.clone(),
        };
        limits::VALUE_BYTES.check(self.offsets[self.offsets.len() - 1])?;
        let offsets = || Buffer::from_iter(self.offsets.iter().map(|&offset| offset as i32));
        let buffers = match self.layout {
            Layout::Fixed(_) => vec![Buffer::from_slice_ref(&self.bytes)],
            Layout::Bytes => vec![offsets(), Buffer::from_vec(self.bytes)],
            Layout::List => vec![offsets()],
            Layout::Struct => Vec::new(),
        };
        let parts = self.parts.into_iter().map(|part| Ok(part.finish()?.to_data())).collect::<Result<_>>()?;
        let data = ArrayData::builder(stored_type).len(rows).nulls(nulls).buffers(buffers).child_data(parts);
        Ok(cast(&make_array(data.align_buffers(true).build()?), &self.data_type)?)
    }
}

//! Cuts lines into values.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::Fields;

use super::{Options, scalars};
use crate::catalog::text::Decoder;
use crate::catalog::text::input::Input;
use crate::catalog::text::nested::{Builder, Shape};
use crate::error::Result;

/// Builds the columns of `fields` at the positions in `projection`, as one struct.
pub fn builder(options: &Options, fields: &Fields, projection: &[usize]) -> Result<Builder> {
    options.separators_of(fields)?;
    let projected = projection.iter().map(|&index| fields[index].clone()).collect();
    Builder::rows(&projected, &|name, data_type| scalars::builder(name, data_type, options.escape))
}

pub struct HiveDecoder {
    input: Input,
    options: Arc<Options>,
    rows: Builder,
    /// For each cell up to the last that is wanted, its column in `rows`.
    columns: Vec<Option<usize>>,
}

impl HiveDecoder {
    pub fn new(mut input: Input, options: &Arc<Options>, fields: &Fields, projection: &[usize]) -> Result<Self> {
        for _ in 0..options.header_lines {
            let Some((_, length)) = next_line(&mut input)? else { break };
            input.consume(length);
        }
        let cells = projection.iter().max().map_or(0, |last| last + 1);
        let columns = (0..cells).map(|cell| projection.iter().position(|&index| index == cell)).collect();
        Ok(Self { input, options: options.clone(), rows: builder(options, fields, projection)?, columns })
    }
}

impl Decoder for HiveDecoder {
    fn decode_record(&mut self) -> Result<bool> {
        let Some((end, length)) = next_line(&mut self.input)? else { return Ok(false) };
        let Shape::Struct { children, .. } = &mut self.rows.shape else { unreachable!("rows are structs") };
        let mut cells = self.options.split(&self.input.text()[..end], 0);
        for column in &self.columns {
            let cell = cells.next();
            if let Some(column) = *column {
                self.options.append(&mut children[column], cell, 1);
            }
        }
        drop(cells);
        self.rows.validity.append_non_null();
        self.input.consume(length);
        Ok(true)
    }

    fn finish(&mut self) -> Result<Vec<ArrayRef>> {
        self.rows.finish_columns()
    }

    fn input(&self) -> &Input {
        &self.input
    }
}

/// The length of the line that the text starts with, without and with its ending.
fn next_line(input: &mut Input) -> Result<Option<(usize, usize)>> {
    loop {
        let text = input.text().as_bytes();
        let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
        match text[end..] {
            [] | [b'\r'] if !input.at_end() => input.read_more()?,
            [] => return Ok((end > 0).then_some((end, end))),
            [b'\r', b'\n', ..] => return Ok(Some((end, end + 2))),
            _ => return Ok(Some((end, end + 1))),
        }
    }
}

impl Options {
    /// `level` is that of the separator between the value's parts.
    fn append(&self, builder: &mut Builder, text: Option<&str>, level: usize) {
        let Some(text) = text.filter(|text| *text != self.null) else { return builder.append_null() };
        let items = || self.split(text, level).filter(|_| !text.is_empty());
        match &mut builder.shape {
            Shape::Scalar(scalars) => {
                if !scalars.append(text) {
                    return builder.append_null();
                }
            }
            Shape::Struct { children, .. } => {
                let mut parts = self.split(text, level);
                children.iter_mut().for_each(|child| self.append(child, parts.next(), level + 1));
            }
            Shape::List { lengths, elements, .. } => {
                let before = elements.validity.len();
                items().for_each(|item| self.append(elements, Some(item), level + 1));
                lengths.push(elements.validity.len() - before);
            }
            Shape::Map { lengths, keys, values, .. } => {
                let (before, mut seen) = (values.validity.len(), HashSet::new());
                for entry in items() {
                    let (key, value) = self.split_once(entry, level + 1);
                    if key != self.null && seen.insert(key) && keys.append(key) {
                        self.append(values, value, level + 2);
                    }
                }
                lengths.push(values.validity.len() - before);
            }
        }
        builder.validity.append_non_null();
    }

    fn split<'t>(&self, text: &'t str, level: usize) -> impl Iterator<Item = &'t str> {
        let mut rest = Some(text);
        std::iter::from_fn(move || {
            let part;
            (part, rest) = self.split_once(rest?, level);
            Some(part)
        })
    }

    /// At the first separator that is not escaped.
    fn split_once<'t>(&self, text: &'t str, level: usize) -> (&'t str, Option<&'t str>) {
        let (bytes, separator, mut at) = (text.as_bytes(), self.separators[level], 0);
        while let Some(&byte) = bytes.get(at) {
            if byte == separator {
                return (&text[..at], Some(&text[at + 1..]));
            }
            at += 1 + usize::from(Some(byte) == self.escape);
        }
        (text, None)
    }
}

//! `to_csv`.

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::datatypes::DataType;

use crate::error::Result;
use crate::sql::kernels::Batch;
use crate::sql::kernels::nested::span;
use crate::sql::kernels::records;
use crate::values::records::csv::Dialect;
use crate::values::records::{Options, Write, scalar_writer};

pub fn to_csv(batch: &Batch) -> Result<ArrayRef> {
    let options = records::options(batch);
    let (dialect, quotes_all) = (Dialect::new(&options, true)?, options.flag("quoteAll", false)?);
    let fields = batch.arguments[0].as_struct().columns().iter().map(|column| Part::new(column, &options));
    let (fields, empty, mut cell) = (fields.collect::<Result<Vec<_>>>()?, options.get("emptyValue"), Vec::new());
    batch.try_written(|row, out| {
        let start = out.len();
        for (position, field) in fields.iter().enumerate() {
            if position > 0 {
                out.extend_from_slice(dialect.separator.as_bytes());
            }
            if field.is_null(row) {
                dialect.write_cell(out, dialect.null.as_bytes(), quotes_all);
                continue;
            }
            cell.clear();
            (field.write)(&mut cell, row)?;
            match (dialect.trim(&cell), empty) {
                ([], None) => out.extend_from_slice(b"\"\""),
                ([], Some(empty)) => dialect.write_cell(out, empty.as_bytes(), quotes_all),
                // A line that starts with # would be read as a comment.
                (text, _) => {
                    let ends_line =
                        text.len() < cell.len() && cell.trim_ascii_start().iter().any(|it| b"\n\r".contains(it));
                    dialect.write_cell(out, text, quotes_all || ends_line || position == 0 && cell[0] == b'#');
                }
            }
        }
        Ok((out.len() > start).then_some(()))
    })
}

/// A field, or a part of one. Nested values look like `[1, 2]`, `{k -> 1}` and `{1, z}`.
struct Part<'a> {
    nulls: Option<NullBuffer>,
    null: Option<&'a str>,
    write: Write<'a>,
}

impl<'a> Part<'a> {
    fn new(array: &'a dyn Array, options: &Options<'a>) -> Result<Self> {
        let write: Write = match array.data_type() {
            DataType::List(_) => {
                let list = array.as_list::<i32>();
                let element = Self::new(list.values(), options)?;
                Box::new(move |out, row| {
                    enclose(out, *b"[]", span(list.offsets(), row), |out, at, is_first| {
                        element.write(out, at, is_first)
                    })
                })
            }
            DataType::Map(..) => {
                let map = array.as_map();
                let (key, value) = (Self::new(map.keys(), options)?, Self::new(map.values(), options)?);
                Box::new(move |out, row| {
                    enclose(out, *b"{}", span(map.offsets(), row), |out, at, is_first| {
                        key.write(out, at, is_first)?;
                        out.extend_from_slice(b" ->");
                        value.write(out, at, false)
                    })
                })
            }
            DataType::Struct(_) => {
                let fields = array.as_struct().columns().iter().map(|column| Self::new(column, options));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                Box::new(move |out, row| {
                    enclose(out, *b"{}", 0..fields.len(), |out, field, is_first| {
                        fields[field].write(out, row, is_first)
                    })
                })
            }
            DataType::Binary => Box::new(|out, row| {
                out.extend_from_slice(String::from_utf8_lossy(array.as_binary::<i32>().value(row)).as_bytes());
                Ok(())
            }),
            _ => scalar_writer("to_csv", array, options)?,
        };
        Ok(Self { nulls: array.logical_nulls(), null: options.get("nullValue"), write })
    }

    fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    fn write(&self, out: &mut Vec<u8>, row: usize, is_first: bool) -> Result<()> {
        if !self.is_null(row) {
            out.extend((!is_first).then_some(b' '));
            return (self.write)(out, row);
        }
        if let Some(null) = self.null {
            out.push(b' ');
            out.extend_from_slice(null.as_bytes());
        }
        Ok(())
    }
}

fn enclose(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: std::ops::Range<usize>,
    write: impl Fn(&mut Vec<u8>, usize, bool) -> Result<()>,
) -> Result<()> {
    out.push(open);
    for item in items.clone() {
        out.extend((item > items.start).then_some(b','));
        write(out, item, item == items.start)?;
    }
    out.push(close);
    Ok(())
}

//! The text that a cast to STRING gives.

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::datatypes::{DataType, Decimal128Type};

use super::Batch;
use super::cast::Mode;
use super::nested::span;
use crate::error::{ErrorKind, Result};
use crate::values::text::{write_enclosed, write_scientific_decimal};
use crate::values::types::STRING;
use crate::values::{TextColumn, TimeZone};

pub fn write(array: &ArrayRef, zone: TimeZone, mode: Mode) -> Result<ArrayRef> {
    let (write, mut bytes) = (text_writer(array, zone, mode)?, Vec::new());
    let not_text = |_| ErrorKind::Unsupported.error("A cast to STRING of bytes that are not UTF-8 is not supported.");
    Batch::of(array, &STRING).texts(|row, text| {
        bytes.clear();
        write(&mut bytes, row);
        text.push_str(str::from_utf8(&bytes).map_err(not_text)?);
        Ok(())
    })
}

type Write<'a> = Box<dyn Fn(&mut Vec<u8>, usize) + 'a>;

/// A cast writes nested values as `[1, null]`, `{k -> 1}` and `{1, z}`, not as JSON.
fn text_writer<'a>(array: &'a dyn Array, zone: TimeZone, mode: Mode) -> Result<Write<'a>> {
    let write: Write = match array.data_type() {
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            let element = text_writer(list.values(), zone, mode)?;
            Box::new(move |out, row| write_enclosed(out, *b"[]", b", ", span(list.offsets(), row), &element))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let (key, value) = (text_writer(map.keys(), zone, mode)?, text_writer(map.values(), zone, mode)?);
            Box::new(move |out, row| {
                write_enclosed(out, *b"{}", b", ", span(map.offsets(), row), |out, entry| {
                    key(out, entry);
                    out.extend_from_slice(b" -> ");
                    value(out, entry);
                });
            })
        }
        DataType::Struct(_) => {
            let fields = array.as_struct().columns().iter().map(|column| text_writer(column, zone, mode));
            let fields = fields.collect::<Result<Vec<_>>>()?;
            Box::new(move |out, row| {
                write_enclosed(out, *b"{}", b", ", 0..fields.len(), |out, field| fields[field](out, row))
            })
        }
        &DataType::Decimal128(_, scale) if mode == Mode::Legacy => {
            let values = array.as_primitive::<Decimal128Type>().values();
            Box::new(move |out, row| write_scientific_decimal(out, values[row], scale as u8))
        }
        _ => {
            let column = TextColumn::new(array, zone)?;
            Box::new(move |out, row| column.write(out, row))
        }
    };
    let nulls = array.logical_nulls();
    Ok(Box::new(move |out, row| match &nulls {
        Some(nulls) if nulls.is_null(row) => out.extend_from_slice(b"null"),
        _ => write(out, row),
    }))
}

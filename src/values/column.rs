//! A whole column as text: the type is looked at once, not for each value.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use datafusion::arrow::array::{Array, ArrayAccessor, AsArray};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::datatypes::{self as arrow, ArrowPrimitiveType, DataType, IntervalUnit, TimeUnit};

use super::TimeZone;
use super::text::{self, write_enclosed, write_float, write_integer};
use crate::error::{Result, bail};

type Write<'a> = Box<dyn Fn(&mut Vec<u8>, usize) + 'a>;

/// Writes the values of one array. Arrays, maps and structs come out as valid JSON.
pub struct TextColumn<'a> {
    data_type: &'a DataType,
    nulls: Option<NullBuffer>,
    write: Write<'a>,
}

impl<'a> TextColumn<'a> {
    pub fn new(array: &'a dyn Array, zone: TimeZone) -> Result<Self> {
        Ok(Self { data_type: array.data_type(), nulls: array.logical_nulls(), write: writer(array, zone)? })
    }

    pub fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    /// Appends a value that is not NULL. Binary values are appended as they are.
    pub fn write(&self, out: &mut Vec<u8>, row: usize) {
        (self.write)(out, row);
    }

    pub fn write_json(&self, out: &mut Vec<u8>, row: usize) {
        if self.is_null(row) {
            return out.extend_from_slice(b"null");
        }
        let start = out.len();
        self.write(out, row);
        let is_bare = match self.data_type {
            // JSON has no word for NaN or infinity, so those are strings.
            DataType::Float32 | DataType::Float64 => out.last().is_some_and(u8::is_ascii_digit),
            other => other.is_numeric() || other.is_nested() || *other == DataType::Boolean,
        };
        if !is_bare {
            self.quote(out, start);
        }
    }

    /// Appends a value that is not NULL as a JSON string. Bytes that are not UTF-8 are replaced.
    pub fn write_json_text(&self, out: &mut Vec<u8>, row: usize) {
        let start = out.len();
        out.push(b'"');
        self.write(out, row);
        if out[start + 1..].iter().all(|&byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
            return out.push(b'"');
        }
        let value = out.split_off(start);
        write_json_string(out, &String::from_utf8_lossy(&value[1..]));
    }

    fn write_json_key(&self, out: &mut Vec<u8>, row: usize) {
        let start = out.len();
        self.write(out, row);
        self.quote(out, start);
    }

    /// Turns what was written since `start` into a JSON string.
    fn quote(&self, out: &mut Vec<u8>, start: usize) {
        let value = out.split_off(start);
        match self.data_type {
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView => {
                write_json_string(out, &BASE64_STANDARD.encode(value));
            }
            _ => write_json_string(out, &String::from_utf8_lossy(&value)),
        }
    }
}

fn write_json_string(out: &mut Vec<u8>, value: &str) {
    serde_json::to_writer(out, value).expect("a Vec takes every write");
}

fn writer<'a>(array: &'a dyn Array, zone: TimeZone) -> Result<Write<'a>> {
    Ok(match array.data_type() {
        DataType::Null => Box::new(|_, _| ()),
        DataType::Boolean => {
            let array = array.as_boolean();
            Box::new(|out, row| out.extend_from_slice(if array.value(row) { b"true" } else { b"false" }))
        }
        DataType::Int8 => primitive::<arrow::Int8Type>(array, write_integer),
        DataType::Int16 => primitive::<arrow::Int16Type>(array, write_integer),
        DataType::Int32 => primitive::<arrow::Int32Type>(array, write_integer),
        DataType::Int64 => primitive::<arrow::Int64Type>(array, write_integer),
        DataType::Float32 => primitive::<arrow::Float32Type>(array, write_float),
        DataType::Float64 => primitive::<arrow::Float64Type>(array, write_float),
        &DataType::Decimal128(_, scale @ 0..) => {
            primitive::<arrow::Decimal128Type>(array, move |out, value| text::write_decimal(out, value, scale as u8))
        }
        DataType::Date32 => primitive::<arrow::Date32Type>(array, text::write_date),
        DataType::Timestamp(TimeUnit::Microsecond, label) => {
            let zone = label.is_some().then_some(zone);
            primitive::<arrow::TimestampMicrosecondType>(array, move |out, value| {
                text::write_timestamp(out, value, zone.as_ref());
            })
        }
        DataType::Interval(IntervalUnit::YearMonth) => {
            primitive::<arrow::IntervalYearMonthType>(array, text::write_year_month_interval)
        }
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            primitive::<arrow::IntervalMonthDayNanoType>(array, text::write_calendar_interval)
        }
        DataType::Duration(TimeUnit::Microsecond) => {
            primitive::<arrow::DurationMicrosecondType>(array, text::write_day_time_interval)
        }
        DataType::Utf8 => bytes(array.as_string::<i32>()),
        DataType::LargeUtf8 => bytes(array.as_string::<i64>()),
        DataType::Utf8View => bytes(array.as_string_view()),
        DataType::Binary => bytes(array.as_binary::<i32>()),
        DataType::LargeBinary => bytes(array.as_binary::<i64>()),
        DataType::BinaryView => bytes(array.as_binary_view()),
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            let elements = TextColumn::new(list.values(), zone)?;
            Box::new(move |out, row| {
                write_enclosed(out, *b"[]", b",", span(list.value_offsets(), row), |out, at| {
                    elements.write_json(out, at)
                });
            })
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let (keys, values) = (TextColumn::new(map.keys(), zone)?, TextColumn::new(map.values(), zone)?);
            Box::new(move |out, row| {
                // Spark shows a map's entries in the order of their text, in which a string key is quoted and not escaped.
                let mut entries = Vec::from_iter(span(map.value_offsets(), row));
                entries.sort_by_cached_key(|&at| {
                    let mut key = Vec::new();
                    keys.write(&mut key, at);
                    key.push(if keys.data_type.is_string() { b'"' } else { b':' });
                    key
                });
                write_enclosed(out, *b"{}", b",", 0..entries.len(), |out, at| {
                    keys.write_json_key(out, entries[at]);
                    out.push(b':');
                    values.write_json(out, entries[at]);
                });
            })
        }
        DataType::Struct(fields) => {
            let columns = array.as_struct().columns().iter().map(|column| TextColumn::new(column, zone));
            let columns = columns.collect::<Result<Vec<_>>>()?;
            Box::new(move |out, row| {
                write_enclosed(out, *b"{}", b",", 0..fields.len(), |out, at| {
                    write_json_string(out, fields[at].name());
                    out.push(b':');
                    columns[at].write_json(out, row);
                });
            })
        }
        other => bail!(Unsupported, "Values of the type {other} cannot be shown, because Spark has no such type."),
    })
}

fn primitive<'a, T: ArrowPrimitiveType>(
    array: &'a dyn Array,
    write: impl Fn(&mut Vec<u8>, T::Native) + 'a,
) -> Write<'a> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |out, row| write(out, values[row]))
}

fn bytes<'a>(array: impl ArrayAccessor<Item: AsRef<[u8]>> + 'a) -> Write<'a> {
    Box::new(move |out, row| out.extend_from_slice(array.value(row).as_ref()))
}

pub(super) fn span(offsets: &[i32], row: usize) -> Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

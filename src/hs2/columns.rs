//! Result values, from Arrow's buffers straight into Thrift's binary protocol.
//!
//! This is the one part of a reply that the generated bindings do not write, because they would
//! allocate for every value.

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanBufferBuilder};
use datafusion::arrow::datatypes::{self as arrow, ArrowPrimitiveType, DataType};

use super::type_codes::{BOOL, BYTE, DOUBLE, I16, I32, I64, LIST, STOP, STRING, STRUCT};
use crate::error::Result;
use crate::values::{TextColumn, TimeZone};

const STRING_VARIANT: u8 = 7;
const BINARY_VARIANT: u8 = 8;

fn begin_field(out: &mut Vec<u8>, kind: u8, id: u8) {
    out.extend_from_slice(&[kind, 0, id]);
}

pub(super) fn begin_list(out: &mut Vec<u8>, id: u8, element: u8, length: usize) {
    out.extend_from_slice(&[LIST, 0, id, element]);
    out.extend_from_slice(&(length as u32).to_be_bytes());
}

/// The field of the `TColumn` union that carries a type, and the Thrift type of its values.
fn variant(data_type: &DataType) -> (u8, u8) {
    match data_type {
        DataType::Boolean => (1, BOOL),
        DataType::Int8 => (2, BYTE),
        DataType::Int16 => (3, I16),
        DataType::Int32 => (4, I32),
        DataType::Int64 => (5, I64),
        DataType::Float32 | DataType::Float64 => (6, DOUBLE),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => (BINARY_VARIANT, STRING),
        _ => (STRING_VARIANT, STRING),
    }
}

/// Appends a `TColumn` that holds `parts` one after another, and returns their number of rows. If `out`
/// grows past `limit`, it gives up and returns how many rows came before that: strings can share their
/// bytes in memory, so a small batch can be gigabytes on the wire.
pub(super) fn write_column(
    out: &mut Vec<u8>,
    data_type: &DataType,
    parts: &[&ArrayRef],
    zone: TimeZone,
    limit: usize,
) -> Result<usize> {
    let rows = parts.iter().map(|part| part.len()).sum();
    let (field, element) = variant(data_type);
    begin_field(out, STRUCT, field);
    begin_list(out, 1, element, rows);
    let mut nulls = BooleanBufferBuilder::new(rows);
    for part in parts {
        let written = write_values(out, part, zone, limit)?;
        if written < part.len() {
            return Ok(nulls.len() + written);
        }
        match part.logical_nulls() {
            // Arrow sets a bit for a present value, and HiveServer2 sets it for NULL.
            Some(validity) => nulls.append_buffer(&!validity.inner()),
            None => nulls.append_n(part.len(), false),
        }
    }
    begin_field(out, STRING, 2);
    write_sized(out, |out| out.extend_from_slice(&nulls.as_slice()[..rows.div_ceil(8)]));
    if let (Some(last), used @ 1..) = (out.last_mut(), rows % 8) {
        // A set bit past the last row crashes PyHive.
        *last &= (1 << used) - 1;
    }
    out.extend_from_slice(&[STOP, STOP]);
    Ok(rows)
}

/// A `TColumnValue`, for the row sets of protocols before V6. They have no variant for binary values.
pub(super) fn write_cell(out: &mut Vec<u8>, column: &ArrayRef, row: usize, zone: TimeZone) -> Result<()> {
    let (field, element) = variant(column.data_type());
    begin_field(out, STRUCT, field.min(STRING_VARIANT));
    let cell = column.slice(row, 1);
    if cell.logical_null_count() == 0 {
        begin_field(out, element, 1);
        let start = out.len();
        write_values(out, &cell, zone, usize::MAX)?;
        if field == BINARY_VARIANT {
            // A string must be valid UTF-8. As in Hive, bytes that are not get replaced.
            let bytes = out.split_off(start);
            write_sized(out, |out| out.extend_from_slice(String::from_utf8_lossy(&bytes[4..]).as_bytes()));
        }
    }
    out.extend_from_slice(&[STOP, STOP]);
    Ok(())
}

/// Each value in turn, with a placeholder for each NULL. Returns how many there were before `out` passed `limit`.
fn write_values(out: &mut Vec<u8>, array: &ArrayRef, zone: TimeZone, limit: usize) -> Result<usize> {
    match array.data_type() {
        DataType::Boolean => out.extend(array.as_boolean().values().iter().map(u8::from)),
        DataType::Int8 => write_fixed::<arrow::Int8Type, 1>(out, array, i8::to_be_bytes),
        DataType::Int16 => write_fixed::<arrow::Int16Type, 2>(out, array, i16::to_be_bytes),
        DataType::Int32 => write_fixed::<arrow::Int32Type, 4>(out, array, i32::to_be_bytes),
        DataType::Int64 => write_fixed::<arrow::Int64Type, 8>(out, array, i64::to_be_bytes),
        DataType::Float32 => write_fixed::<arrow::Float32Type, 8>(out, array, |value| widen(value).to_be_bytes()),
        DataType::Float64 => write_fixed::<arrow::Float64Type, 8>(out, array, f64::to_be_bytes),
        _ => {
            let column = TextColumn::new(array, zone)?;
            for row in 0..array.len() {
                write_sized(out, |out| {
                    if !column.is_null(row) {
                        column.write(out, row);
                    }
                });
                if out.len() > limit {
                    return Ok(row);
                }
            }
        }
    }
    Ok(array.len())
}

fn write_fixed<T: ArrowPrimitiveType, const N: usize>(
    out: &mut Vec<u8>,
    array: &ArrayRef,
    bytes: impl Fn(T::Native) -> [u8; N],
) {
    let start = out.len();
    out.resize(start + array.len() * N, 0);
    for (slot, value) in out[start..].as_chunks_mut().0.iter_mut().zip(array.as_primitive::<T>().values()) {
        *slot = bytes(*value);
    }
    // What lies under a NULL may be a value that the query hid, so it must not travel.
    for row in array.nulls().iter().flat_map(|validity| (!validity.inner()).set_indices().collect::<Vec<_>>()) {
        out[start + row * N..][..N].fill(0);
    }
}

/// A length, and then the bytes that `write` appends.
fn write_sized(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend_from_slice(&[0; 4]);
    write(out);
    let length = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&length.to_be_bytes());
}

/// The double that prints as this float does. A plain cast would show 1.1 as 1.100000023841858.
fn widen(value: f32) -> f64 {
    ryu::Buffer::new().format(value).parse().expect("a float's text is a double's")
}

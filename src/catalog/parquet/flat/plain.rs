//! Values in Parquet's plain encoding, which is that of dictionaries too.

use std::sync::Arc;

use bytes::Bytes;
use datafusion::arrow::array::{
    Array, ArrayData, ArrayRef, BinaryArray, BooleanArray, StringArray, StringViewArray, UInt32Array, make_array,
};
use datafusion::arrow::buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer};
use datafusion::arrow::compute::take;
use datafusion::arrow::datatypes::{DataType, TimeUnit};
use datafusion::parquet::basic::Type as Physical;
use datafusion::parquet::data_type::Int96;
use datafusion::parquet::errors::Result;
use datafusion::parquet::schema::types::ColumnDescriptor;

use super::damaged;
use super::picks::Picks;

type Pick = fn(&[u8], &Picks) -> Buffer;

/// How a column's values are stored, and what they become.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// Of so many bytes each. Only those that are picked are decoded.
    Fixed(usize, Pick),
    Bits,
    /// Each follows its length.
    Sized,
}

/// The layout of values that `convert` makes of so many bytes.
macro_rules! fixed {
    ($bytes:expr, $convert:expr) => {
        Layout::Fixed($bytes, |bytes, picks| Buffer::from_vec(picks.take(bytes.as_chunks::<$bytes>().0, $convert)))
    };
}

macro_rules! big_endian {
    ($length:expr, $($bytes:literal)*) => {
        match $length {
            $($bytes => fixed!($bytes, from_big_endian),)*
            _ => return None,
        }
    };
}

impl Layout {
    /// `None` for a pair of types that is left to DataFusion's reader.
    pub fn of(column: &ColumnDescriptor, decoded: &DataType) -> Option<Self> {
        use DataType::*;
        Some(match (column.physical_type(), decoded) {
            (Physical::BOOLEAN, Boolean) => Self::Bits,
            (Physical::BYTE_ARRAY, Utf8View | Binary) => Self::Sized,
            (Physical::INT32, Int8) => fixed!(4, |it| i32::from_le_bytes(it) as i8),
            (Physical::INT32, Int16) => fixed!(4, |it| i32::from_le_bytes(it) as i16),
            (Physical::INT32, Int32 | Date32) | (Physical::FLOAT, Float32) => fixed!(4, i32::from_le_bytes),
            (Physical::INT64, Int64 | Timestamp(..)) | (Physical::DOUBLE, Float64) => fixed!(8, i64::from_le_bytes),
            (Physical::INT32, Decimal128(..)) => fixed!(4, |it| i128::from(i32::from_le_bytes(it))),
            (Physical::INT64, Decimal128(..)) => fixed!(8, |it| i128::from(i64::from_le_bytes(it))),
            (Physical::INT96, Timestamp(TimeUnit::Microsecond, _)) => fixed!(12, micros),
            (Physical::FIXED_LEN_BYTE_ARRAY, Decimal128(..)) => {
                big_endian!(column.type_length(), 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
            }
            _ => return None,
        })
    }
}

fn from_big_endian<const BYTES: usize>(value: [u8; BYTES]) -> i128 {
    let mut wide = [0; 16];
    wide[..BYTES].copy_from_slice(&value);
    i128::from_be_bytes(wide) >> (128 - 8 * BYTES)
}

fn micros(value: [u8; 12]) -> i64 {
    let (mut stamp, words) = (Int96::new(), value.as_chunks().0);
    stamp.set_data(u32::from_le_bytes(words[0]), u32::from_le_bytes(words[1]), u32::from_le_bytes(words[2]));
    stamp.to_micros()
}

pub(super) enum Values {
    Stored { bytes: Bytes, count: usize, pick: Pick, data_type: DataType },
    Decoded(ArrayRef),
}

impl Values {
    pub fn new(bytes: Bytes, count: usize, layout: Layout, data_type: &DataType) -> Result<Self> {
        let least_bytes = match layout {
            Layout::Fixed(width, _) => count * width,
            Layout::Bits => count.div_ceil(8),
            Layout::Sized => count * size_of::<u32>(),
        };
        if bytes.len() < least_bytes {
            return Err(damaged());
        }
        Ok(match layout {
            Layout::Fixed(_, pick) => Self::Stored { bytes, count, pick, data_type: data_type.clone() },
            Layout::Bits => Self::flags(BooleanBuffer::new(bytes.into(), 0, count)),
            Layout::Sized if *data_type == DataType::Binary => {
                Self::Decoded(Arc::new(sized(&bytes, count).ok_or_else(damaged)?))
            }
            Layout::Sized => {
                let strings = StringArray::try_from_binary(sized(&bytes, count).ok_or_else(damaged)?)?;
                Self::Decoded(Arc::new(StringViewArray::from(&strings)))
            }
        })
    }

    pub fn flags(flags: BooleanBuffer) -> Self {
        Self::Decoded(Arc::new(BooleanArray::new(flags, None)))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Stored { count, .. } => *count,
            Self::Decoded(values) => values.len(),
        }
    }

    /// Where `nulls` has a NULL, the pick is any value's.
    pub fn pick(&self, picks: Picks, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
        Ok(match (self, picks) {
            (Self::Stored { bytes, pick, data_type, .. }, picks) => {
                let array = ArrayData::builder(data_type.clone()).len(picks.len()).nulls(nulls);
                make_array(array.add_buffer(pick(bytes, &picks)).build()?)
            }
            (Self::Decoded(values), Picks::Span(span)) if nulls.is_none() => {
                values.slice(span.start as usize, span.len())
            }
            (Self::Decoded(values), Picks::Span(span)) => take(values, &UInt32Array::new(span.collect(), nulls), None)?,
            (Self::Decoded(values), Picks::Listed(list)) => {
                take(values, &UInt32Array::new(list.into_owned().into(), nulls), None)?
            }
        })
    }
}

/// Side by side without their lengths, strings are checked for UTF-8 all at once.
fn sized(mut bytes: &[u8], count: usize) -> Option<BinaryArray> {
    let (mut values, mut offsets) = (Vec::with_capacity(bytes.len()), Vec::with_capacity(count + 1));
    offsets.push(0);
    for _ in 0..count {
        let (length, rest) = bytes.split_first_chunk()?;
        let (value, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        values.extend_from_slice(value);
        offsets.push(i32::try_from(values.len()).ok()?);
        bytes = rest;
    }
    Some(BinaryArray::new(OffsetBuffer::new(offsets.into()), values.into(), None))
}

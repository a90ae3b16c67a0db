//! Digests of bytes, and Spark's two hashes of any values.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayAccessor, ArrayRef, AsArray, Int32Array, Int64Array};
use datafusion::arrow::datatypes::{self as arrow, ArrowPrimitiveType, DataType, Int32Type, Int64Type, IntervalUnit};
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};
use twox_hash::XxHash64;

use super::Batch;
use super::encoding::{LOWER_HEX, write_hex};
use super::nested::span;
use crate::error::{Result, bail};
use crate::values::types::type_name;

const SEED: u64 = 42;

fn write_digest<D: Digest>(bytes: &[u8], out: &mut Vec<u8>) {
    write_hex(out, &D::digest(bytes), LOWER_HEX);
}

pub fn digest<D: Digest>(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.bytes(0);
    batch.written(|row, out| {
        write_digest::<D>(values.at(row), out);
        Ok(())
    })
}

pub fn sha2(batch: &Batch) -> Result<ArrayRef> {
    let (values, lengths) = (batch.bytes(0), batch.values::<Int32Type>(1));
    batch.try_written(|row, out| {
        match lengths.at(row) {
            224 => write_digest::<Sha224>(values.at(row), out),
            0 | 256 => write_digest::<Sha256>(values.at(row), out),
            384 => write_digest::<Sha384>(values.at(row), out),
            512 => write_digest::<Sha512>(values.at(row), out),
            _ => return Ok(None),
        }
        Ok(Some(()))
    })
}

pub fn crc32(batch: &Batch) -> Result<ArrayRef> {
    let (values, empty) = (batch.bytes(0), crc32fast::Hasher::new());
    batch.primitives::<Int64Type>(|row| {
        let mut hasher = empty.clone();
        hasher.update(values.at(row));
        Ok(hasher.finalize().into())
    })
}

pub(super) trait Algorithm: 'static {
    fn hash(bytes: &[u8], seed: u64) -> u64;
}

pub(super) struct Murmur3;

impl Algorithm for Murmur3 {
    /// Unlike the standard's, Spark's takes each byte after the last word as a signed word of its own.
    #[inline]
    fn hash(bytes: &[u8], seed: u64) -> u64 {
        let mix = |hash: u32, word: u32| {
            let word = word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
            (hash ^ word).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
        };
        let (words, rest) = bytes.as_chunks();
        let hash = words.iter().fold(seed as u32, |hash, &word| mix(hash, u32::from_le_bytes(word)));
        let hash = rest.iter().fold(hash, |hash, &byte| mix(hash, byte as i8 as u32)) ^ bytes.len() as u32;
        let hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
        let hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
        (hash ^ hash >> 16).into()
    }
}

impl Algorithm for XxHash64 {
    #[inline]
    fn hash(bytes: &[u8], seed: u64) -> u64 {
        Self::oneshot(seed, bytes)
    }
}

/// Takes an index into an array and the hash so far.
type Mixer<'a> = Box<dyn Fn(usize, u64) -> u64 + 'a>;

/// A NULL leaves the hash as it is.
fn unless_null<'a>(array: &dyn Array, mix: impl Fn(usize, u64) -> u64 + 'a) -> Mixer<'a> {
    match array.nulls().cloned() {
        Some(nulls) => Box::new(move |index, seed| if nulls.is_null(index) { seed } else { mix(index, seed) }),
        None => Box::new(mix),
    }
}

fn of_bytes<'a, A: Algorithm, V: AsRef<[u8]>>(array: impl ArrayAccessor<Item = V> + Copy + 'a) -> Mixer<'a> {
    unless_null(&array, move |index, seed| A::hash(array.value(index).as_ref(), seed))
}

fn of_values<'a, T: ArrowPrimitiveType>(array: &'a ArrayRef, mix: impl Fn(T::Native, u64) -> u64 + 'a) -> Mixer<'a> {
    let values = array.as_primitive::<T>().values();
    unless_null(array, move |index, seed| mix(values[index], seed))
}

fn mixer<A: Algorithm>(array: &ArrayRef) -> Result<Mixer<'_>> {
    let int = |value: i32, seed| A::hash(&value.to_le_bytes(), seed);
    let long = |value: i64, seed| A::hash(&value.to_le_bytes(), seed);
    Ok(match array.data_type() {
        DataType::Null => Box::new(|_, seed| seed),
        DataType::Boolean => {
            let values = array.as_boolean();
            unless_null(array, move |index, seed| int(values.value(index).into(), seed))
        }
        DataType::Int8 => of_values::<arrow::Int8Type>(array, move |value, seed| int(value.into(), seed)),
        DataType::Int16 => of_values::<arrow::Int16Type>(array, move |value, seed| int(value.into(), seed)),
        DataType::Int32 => of_values::<Int32Type>(array, int),
        DataType::Date32 => of_values::<arrow::Date32Type>(array, int),
        DataType::Interval(IntervalUnit::YearMonth) => of_values::<arrow::IntervalYearMonthType>(array, int),
        DataType::Int64 => of_values::<Int64Type>(array, long),
        DataType::Timestamp(..) => of_values::<arrow::TimestampMicrosecondType>(array, long),
        DataType::Duration(_) => of_values::<arrow::DurationMicrosecondType>(array, long),
        // Adding zero leaves only the positive one of the two zeros.
        DataType::Float32 => of_values::<arrow::Float32Type>(array, move |value, seed| {
            int(if value.is_nan() { 0x7fc0 << 16 } else { (value + 0.0).to_bits() as i32 }, seed)
        }),
        DataType::Float64 => of_values::<arrow::Float64Type>(array, move |value, seed| {
            long(if value.is_nan() { 0x7ff8 << 48 } else { (value + 0.0).to_bits() as i64 }, seed)
        }),
        DataType::Decimal128(..=18, _) => {
            of_values::<arrow::Decimal128Type>(array, move |value, seed| long(value as i64, seed))
        }
        // The fewest bytes that keep the sign, as Java's `BigInteger` gives them.
        DataType::Decimal128(..) => of_values::<arrow::Decimal128Type>(array, |value, seed| {
            A::hash(&value.to_be_bytes()[((value ^ value >> 127).leading_zeros() as usize - 1) / 8..], seed)
        }),
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            of_values::<arrow::IntervalMonthDayNanoType>(array, move |value, seed| {
                int(value.months, int(value.days, long(value.nanoseconds / 1000, seed)))
            })
        }
        DataType::Utf8View => of_bytes::<A, _>(array.as_string_view()),
        DataType::Utf8 => of_bytes::<A, _>(array.as_string::<i32>()),
        DataType::Binary => of_bytes::<A, _>(array.as_binary::<i32>()),
        DataType::List(_) => {
            let arrays = array.as_list::<i32>();
            let element = mixer::<A>(arrays.values())?;
            unless_null(array, move |index, seed| {
                span(arrays.offsets(), index).fold(seed, |seed, at| element(at, seed))
            })
        }
        DataType::Struct(_) => {
            let fields = array.as_struct().columns().iter().map(mixer::<A>).collect::<Result<Vec<_>>>()?;
            unless_null(array, move |index, seed| fields.iter().fold(seed, |seed, field| field(index, seed)))
        }
        other => bail!(Unsupported, "A value of the type {} cannot be hashed.", type_name(other)),
    })
}

fn hashes<A: Algorithm>(batch: &Batch) -> Result<impl Iterator<Item = u64>> {
    let mut hashes = vec![SEED; batch.rows];
    for argument in &batch.arguments {
        let (mix, last) = (mixer::<A>(argument)?, argument.len() - 1);
        hashes.iter_mut().enumerate().for_each(|(row, hash)| *hash = mix(row.min(last), *hash));
    }
    Ok(hashes.into_iter())
}

pub fn murmur3(batch: &Batch) -> Result<ArrayRef> {
    Ok(Arc::new(Int32Array::from_iter_values(hashes::<Murmur3>(batch)?.map(|hash| hash as i32))))
}

pub fn xxhash64(batch: &Batch) -> Result<ArrayRef> {
    Ok(Arc::new(Int64Array::from_iter_values(hashes::<XxHash64>(batch)?.map(|hash| hash as i64))))
}

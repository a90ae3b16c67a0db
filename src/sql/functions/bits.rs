//! Functions of an integer's bits and digits.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{Boolean, Int8, Int32, Int64, Null};
use datafusion::arrow::datatypes::{Int8Type, Int32Type, Int64Type};

use super::{Call, Function, scalar};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::arithmetic::overflow;
use crate::sql::typed::Typed;
use crate::values::types::STRING;

/// A bigint is shifted as one, and any other number as an int. The distance wraps around the width.
macro_rules! shift {
    ($description:literal, $of_int:expr, $of_bigint:expr) => {
        scalar($description, 2..=2, |mut call| {
            if call.arguments[0].data_type != Int64 {
                return call.kernel(&[Int32], Int32, |batch| {
                    batch.zip::<Int32Type, Int32Type>(|a, b| Some($of_int(a, b as u32)), |_| overflow(batch.output))
                });
            }
            let (value, distance) = (call.next(), call.next_as(&Int32)?);
            Ok(Typed::kernel(call.name, Int64, [value, call.rules.cast(distance, &Int64)?], |batch| {
                batch.zip::<Int64Type, Int64Type>(|a, b| Some($of_bigint(a, b as u32)), |_| overflow(batch.output))
            }))
        })
    };
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    shift!("shiftleft(integer, bits) - The integer shifted left. `a << b` is the same.",
        i32::wrapping_shl, i64::wrapping_shl),
    shift!("shiftright(integer, bits) - The integer shifted right, keeping its sign. `a >> b` is the same.",
        i32::wrapping_shr, i64::wrapping_shr),
    shift!("shiftrightunsigned(integer, bits) - The integer shifted right, filled with zeros. `a >>> b` is the same.",
        |a, b| (a as u32).wrapping_shr(b) as i32, |a, b| (a as u64).wrapping_shr(b) as i64),
    scalar("bit_count(integer) - The number of bits that are set, as a BIGINT has them.", 1..=1, bit_count),
    scalar("bit_get(integer, position) - The bit at the position, from 0 for the lowest.", 2..=2, bit_get),
    scalar("getbit(integer, position) - The same as `bit_get`.", 2..=2, bit_get),
    scalar("bin(integer) - The binary digits of a BIGINT.", 1..=1, |call| call.kernel(&[Int64], STRING, |batch| {
        let numbers = batch.values::<Int64Type>(0);
        batch.texts(|row, out| {
            write_digits(out, numbers.at(row) as u64, 2);
            Ok(())
        })
    })),
    scalar("conv(digits, from, to) - The number in another base, unsigned unless `to` is negative.", 3..=3,
        |call| call.fallible(&[STRING, Int32], STRING, convert_base)),
];

fn bit_count(mut call: Call) -> Result<Typed> {
    let value = call.next();
    if !value.data_type.is_integer() && !matches!(value.data_type, Boolean | Null) {
        return call.mismatch(&value);
    }
    Ok(Typed::kernel(call.name, Int32, [call.rules.cast(value, &Int64)?], |batch| {
        let numbers = batch.values::<Int64Type>(0);
        batch.primitives::<Int32Type>(|row| Ok(numbers.at(row).count_ones() as i32))
    }))
}

fn bit_get(call: Call) -> Result<Typed> {
    let data_type = &call.arguments[0].data_type;
    if !data_type.is_integer() && *data_type != Null {
        return call.mismatch(&call.arguments[0]);
    }
    let width = Typed::constant(8 * data_type.primitive_width().unwrap_or(4) as i32);
    call.or_default(2, width).kernel(&[Int64, Int32], Int8, |batch| {
        let (numbers, positions) = (batch.values::<Int64Type>(0), batch.values::<Int32Type>(1));
        let width = batch.values::<Int32Type>(2).at(0);
        batch.primitives::<Int8Type>(|row| match positions.at(row) {
            position if (0..width).contains(&position) => Ok((numbers.at(row) >> position & 1) as i8),
            position => bail!(InvalidValue, "bit_get needs a position from 0 to {}, not {position}.", width - 1),
        })
    })
}

#[inline]
fn write_digits(out: &mut String, mut value: u64, base: u64) {
    let (mut digits, mut start) = ([0; 64], 64);
    while value > 0 || start == 64 {
        start -= 1;
        digits[start] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(value % base) as usize];
        value /= base;
    }
    out.push_str(str::from_utf8(&digits[start..]).expect("digits are ASCII"));
}

/// Reading stops at the first character that is not a digit.
fn convert_base(batch: &Batch) -> Result<ArrayRef> {
    let (texts, sources, targets) = (batch.strings(0), batch.values::<Int32Type>(1), batch.values::<Int32Type>(2));
    batch.try_texts(|row, out| {
        let (text, from, to) = (texts.at(row).trim_matches(' '), sources.at(row) as u32, targets.at(row));
        if text.is_empty() || !(2..=36).contains(&from) || !(2..=36).contains(&to.unsigned_abs()) {
            return Ok(None);
        }
        let (has_minus, unsigned) = (text.starts_with('-'), text.strip_prefix('-').unwrap_or(text));
        let mut digits = unsigned.bytes().map_while(|digit| char::from(digit).to_digit(from));
        let value = digits.try_fold(0_u64, |sum, digit| sum.checked_mul(from.into())?.checked_add(digit.into()));
        if value.is_none() {
            batch.reject::<()>(|| ErrorKind::Overflow.error("conv cannot read a number of more than 64 bits."))?;
        }
        let value = value.unwrap_or(u64::MAX) as i64;
        let magnitude = match to {
            ..0 => value.unsigned_abs(),
            _ if has_minus && value < 0 => u64::MAX,
            _ if has_minus => -value as u64,
            _ => value as u64,
        };
        out.extend((to < 0 && (has_minus || value < 0)).then_some('-'));
        write_digits(out, magnitude, to.unsigned_abs().into());
        Ok(Some(()))
    })
}

//! `format_string`, whose formats are those of Java's `Formatter`.

use std::io::Write;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, BooleanArray, Float32Array, Float64Array, Int64Array, StringViewArray,
};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType;

use super::digits::Digits;
use super::specifier::{Format, Specifier};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::sql::kernels::bytes::{append, push_character};
use crate::sql::kernels::text::characters::push_upper;
use crate::sql::kernels::{Batch, relabel};
use crate::sql::limits;
use crate::values::text::{write_float, write_integer};

#[derive(Clone, Copy)]
enum Value<'a> {
    Null,
    Boolean(bool),
    Integer { value: i64, bits: u32 },
    Float(f32),
    Double(f64),
    Text(&'a str),
}

enum Column {
    Nulls,
    Booleans(BooleanArray),
    Integers(Int64Array, u32),
    Floats(Float32Array),
    Doubles(Float64Array),
    Texts(StringViewArray),
}

impl Column {
    /// Spark hands Java a date, a timestamp or an interval as the integer that it is stored as.
    fn new(array: &ArrayRef) -> Result<Self> {
        Ok(match array.data_type() {
            DataType::Null => Self::Nulls,
            DataType::Boolean => Self::Booleans(array.as_boolean().clone()),
            DataType::Float32 => Self::Floats(array.as_primitive().clone()),
            DataType::Float64 => Self::Doubles(array.as_primitive().clone()),
            DataType::Utf8View => Self::Texts(array.as_string_view().clone()),
            other => {
                let bits = other.primitive_width().unwrap_or_default() as u32 * 8;
                let stored = match bits {
                    32 => &relabel(array, &DataType::Int32)?,
                    64 => &relabel(array, &DataType::Int64)?,
                    _ => array,
                };
                Self::Integers(cast(stored, &DataType::Int64)?.as_primitive().clone(), bits)
            }
        })
    }

    fn at(&self, row: usize) -> Value<'_> {
        fn read<'a>(array: &impl Array, row: usize, value: impl FnOnce(usize) -> Value<'a>) -> Value<'a> {
            Some(row.min(array.len() - 1)).filter(|&row| array.is_valid(row)).map_or(Value::Null, value)
        }
        match self {
            Self::Nulls => Value::Null,
            Self::Booleans(all) => read(all, row, |row| Value::Boolean(all.value(row))),
            Self::Integers(all, bits) => read(all, row, |row| Value::Integer { value: all.value(row), bits: *bits }),
            Self::Floats(all) => read(all, row, |row| Value::Float(all.value(row))),
            Self::Doubles(all) => read(all, row, |row| Value::Double(all.value(row))),
            Self::Texts(all) => read(all, row, |row| Value::Text(all.value(row))),
        }
    }
}

impl Specifier<'_> {
    fn write(&self, value: Value, digits: &mut Digits, out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        match (self.conversion, value) {
            ('%', _) => out.push(b'%'),
            ('n', _) => out.push(b'\n'),
            ('b', Value::Null) | ('b' | 's', Value::Boolean(false)) => self.write_text("false", out),
            ('b', _) | ('s', Value::Boolean(true)) => self.write_text("true", out),
            (_, Value::Null) => self.write_text("null", out),
            ('s', Value::Text(text)) => self.write_text(text, out),
            ('s', Value::Integer { value, .. }) => write_integer(out, value),
            ('s', Value::Float(value)) => write_float(out, value),
            ('s', Value::Double(value)) => write_float(out, value),
            ('c', Value::Integer { value, bits: ..=32 }) => match u32::try_from(value).ok().and_then(char::from_u32) {
                Some(character) if self.is_upper => push_upper(character.encode_utf8(&mut [0; 4]), out),
                Some(character) => push_character(out, character),
                None => bail!(InvalidValue, "format_string cannot write {value} as a character."),
            },
            ('d', Value::Integer { value, .. }) => self.write_signed(value < 0, true, out, |out| {
                digits.set_decimal(value.into(), 0);
                digits.write_whole(out, 1, self.group());
            }),
            ('o' | 'x', Value::Integer { value, bits }) if !"+ (".chars().any(|flag| self.has(flag)) => {
                self.write_unsigned(value as u64 & (u64::MAX >> (64 - bits)), out);
            }
            ('e' | 'f' | 'g', Value::Float(value)) => self.write_double(value.into(), digits, out),
            ('e' | 'f' | 'g', Value::Double(value)) => self.write_double(value, digits, out),
            _ => return Err(self.mismatch()),
        }
        if let ('s', Some(most), false) = (self.conversion, self.precision, matches!(value, Value::Text(_))) {
            out.truncate(start + most as usize);
        }
        if self.is_upper {
            out[start..].make_ascii_uppercase();
        }
        self.pad(out, start, if self.has('-') { out.len() } else { start }, b' ');
        limits::VALUE_BYTES.check(out.len())
    }

    fn mismatch(&self) -> Error {
        let wanted = match self.conversion {
            'c' => "an int",
            'd' => "an integer",
            'o' | 'x' => "an integer, and no flag for a sign",
            _ => "a float or a double. Cast a decimal or an integer to double",
        };
        ErrorKind::TypeMismatch.error(format!("In format_string, {} needs {wanted}.", self.source))
    }

    fn group(&self) -> i32 {
        if self.has(',') { 3 } else { 0 }
    }

    /// Fills, at `at`, what was written since `start` to the width, which counts UTF-16 units.
    fn pad(&self, out: &mut Vec<u8>, start: usize, at: usize, filler: u8) {
        if self.width > 0 {
            let units = out[start..].iter().map(|&byte| usize::from(byte as i8 >= -0x40) + usize::from(byte >= 0xf0));
            let missing = self.width.saturating_sub(units.sum());
            out.resize(out.len() + missing, filler);
            out[at..].rotate_right(missing);
        }
    }

    fn write_text(&self, mut text: &str, out: &mut Vec<u8>) {
        let (mut units, mut is_halved) = (0, false);
        if let Some(most) = self.precision {
            let is_over = |character: char| {
                (is_halved, units) = (units < most, units + character.len_utf16() as i32);
                units > most
            };
            let end = text.find(is_over);
            (text, is_halved) = (&text[..end.unwrap_or(text.len())], is_halved && end.is_some());
        }
        if self.is_upper {
            push_upper(text, out)
        } else {
            out.extend_from_slice(text.as_bytes())
        }
        // Half of a surrogate pair has no UTF-8.
        out.extend(is_halved.then_some(b'?'));
    }

    fn write_signed(
        &self,
        is_negative: bool,
        takes_zeros: bool,
        out: &mut Vec<u8>,
        magnitude: impl FnOnce(&mut Vec<u8>),
    ) {
        let (start, is_enclosed) = (out.len(), is_negative && self.has('('));
        match is_negative {
            true => out.push(if is_enclosed { b'(' } else { b'-' }),
            false => out.extend([b'+', b' '].into_iter().find(|&sign| self.has(sign.into()))),
        }
        let after_sign = out.len();
        magnitude(out);
        out.extend(is_enclosed.then_some(b')'));
        if takes_zeros && self.has('0') {
            self.pad(out, start, after_sign, b'0');
        }
    }

    fn write_unsigned(&self, value: u64, out: &mut Vec<u8>) {
        let (start, is_octal) = (out.len(), self.conversion == 'o');
        if self.has('#') {
            out.extend_from_slice(if is_octal { b"0" } else { b"0x" });
        }
        let after_prefix = out.len();
        if is_octal { write!(out, "{value:o}") } else { write!(out, "{value:x}") }.expect("a Vec takes every write");
        if self.has('0') {
            self.pad(out, start, after_prefix, b'0');
        }
    }

    fn write_double(&self, value: f64, digits: &mut Digits, out: &mut Vec<u8>) {
        if value.is_nan() {
            return out.extend_from_slice(b"NaN");
        }
        self.write_signed(value.is_sign_negative(), value.is_finite(), out, |out| {
            if value.is_infinite() {
                return out.extend_from_slice(b"Infinity");
            }
            digits.set_double(value);
            let precision = self.precision.unwrap_or(6);
            let kept = match self.conversion {
                'f' => digits.point + precision,
                'e' => precision + 1,
                _ => precision.max(1),
            };
            digits.round(kept, |_| true);
            let exponent = if digits.count() == 0 { 0 } else { digits.point - 1 };
            let (is_plain, places) = match self.conversion {
                'f' => (true, precision),
                'g' if (-4..kept).contains(&exponent) => (true, kept - 1 - exponent),
                _ => (false, kept - 1),
            };
            digits.point = if is_plain { digits.point } else { 1 };
            digits.write_whole(out, 1, self.group());
            out.extend((places > 0 || self.has('#')).then_some(b'.'));
            digits.write_run(out, digits.point, places);
            if !is_plain {
                write!(out, "e{exponent:+03}").expect("a Vec takes every write");
            }
        });
    }
}

pub fn format_string(batch: &Batch) -> Result<ArrayRef> {
    let columns = batch.arguments[1..].iter().map(Column::new).collect::<Result<Vec<_>>>()?;
    let mut formats = batch.prepared(&[0], |row| Format::read(batch.strings(0).at(row), columns.len()));
    let mut digits = Digits::default();
    batch.first_only().written(|row, out| {
        let Format(parts, end) = formats.at(row)?;
        for (before, specifier) in parts {
            out.extend_from_slice(before.as_bytes());
            specifier.write(
                specifier.argument.map_or(Value::Null, |index| columns[index].at(row)),
                &mut digits,
                out,
            )?;
        }
        append(out, end.as_bytes())
    })
}

//! Casts, for the pairs of types where Arrow's cast is not Spark's.

use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, AsArray, BinaryArray, BooleanBufferBuilder, ListArray, MapArray, PrimitiveArray, StructArray,
    UInt32Array, new_null_array,
};
use datafusion::arrow::buffer::{NullBuffer, OffsetBuffer};
use datafusion::arrow::compute::{cast as arrow_cast, is_null, nullif, take};
use datafusion::arrow::datatypes::DataType::{
    self, Boolean, Date32, Decimal128, Float32, Float64, Int8, Int16, Int32, Int64, Interval, List, Map, Null, Struct,
    Timestamp, Utf8View,
};
use datafusion::arrow::datatypes::{
    ArrowPrimitiveType, Date32Type, Decimal128Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type,
    Int64Type, TimestampMicrosecondType,
};

use super::decimal::{self, digits, double_as_decimal, fitting, power_of_ten, rescale};
use super::nested::span;
use super::{Batch, cast_text, interval, relabel};
use crate::error::{Error, ErrorKind, Result};
use crate::values::calendar::{self, SECOND};
use crate::values::types::{STRING, type_name};
use crate::values::{TextColumn, TimeZone, parse};

/// What a cast or an operator does with a value that has no answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It fails.
    Ansi,
    /// It gives NULL.
    Try,
    /// Integers wrap as Java's do, and the rest give NULL.
    Legacy,
}

impl Mode {
    /// The mode for intervals, which fail even without ANSI mode.
    pub fn without_wrapping(self) -> Self {
        if self == Self::Legacy { Self::Ansi } else { self }
    }
}

pub fn cast(batch: &Batch) -> Result<ArrayRef> {
    Cast { zone: batch.zone(1)?, mode: Mode::Ansi }.array(&batch.arguments[0], batch.output)
}

pub fn try_cast(batch: &Batch) -> Result<ArrayRef> {
    Cast { zone: batch.zone(1)?, mode: Mode::Try }.array(&batch.arguments[0], batch.output)
}

pub fn legacy_cast(batch: &Batch) -> Result<ArrayRef> {
    Cast { zone: batch.zone(1)?, mode: Mode::Legacy }.array(&batch.arguments[0], batch.output)
}

#[derive(Clone, Copy)]
struct Cast {
    zone: TimeZone,
    mode: Mode,
}

impl Cast {
    fn array(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let (from, nulls) = (array.data_type(), array.nulls().cloned());
        Ok(match (from, to) {
            _ if from == to => array.clone(),
            (Null, _) => new_null_array(to, array.len()),
            (List(_), List(element)) => {
                let (offsets, elements) = visible(array, array.as_list().offsets(), array.as_list::<i32>().values())?;
                let elements = self.array(&elements, element.data_type())?;
                Arc::new(ListArray::try_new(element.clone(), offsets, elements, nulls)?)
            }
            (Map(..), Map(entry, _)) => {
                let entries: ArrayRef = Arc::new(array.as_map().entries().clone());
                let (offsets, entries) = visible(array, array.as_map().offsets(), &entries)?;
                let entries = self.array(&entries, entry.data_type())?.as_struct().clone();
                Arc::new(MapArray::try_new(entry.clone(), offsets, entries, nulls, false)?)
            }
            (Struct(_), Struct(fields)) => {
                let (columns, hidden) = (array.as_struct().columns().iter().zip(fields), is_null(array)?);
                let columns = columns.map(|(column, field)| self.array(&nullif(column, &hidden)?, field.data_type()));
                Arc::new(StructArray::try_new(fields.clone(), columns.collect::<Result<_>>()?, nulls)?)
            }
            _ if from.is_integer() && to.is_binary() => arrow_cast(&big_endian(array)?, to)?,
            _ if to.is_binary() || from.is_string() && to.is_string() => arrow_cast(array, to)?,
            _ if from.is_string() && *from != STRING => self.array(&arrow_cast(array, &STRING)?, to)?,
            (Utf8View, _) => self.read_text(array, to)?,
            _ if to.is_string() => arrow_cast(&cast_text::write(array, self.zone, self.mode)?, to)?,
            (Date32 | Timestamp(..), Date32 | Timestamp(..)) => self.change_time(array, to)?,
            (Date32, _) => new_null_array(to, array.len()),
            (Timestamp(..), Boolean) => arrow_cast(&relabel(array, &Int64)?, to)?,
            (Boolean, Timestamp(..)) => relabel(&arrow_cast(array, &Int64)?, to)?,
            (Timestamp(..), _) => self.seconds(array, to)?,
            (Float32, _) => self.array(&arrow_cast(array, &Float64)?, to)?,
            (Float64, _) => self.convert_double(array, to)?,
            (Decimal128(..), _) => self.convert_decimal(array, to)?,
            (_, Boolean | Float32 | Float64) => arrow_cast(array, to)?,
            _ => self.convert_integer(&arrow_cast(array, &Int64)?, to)?,
        })
    }

    fn failure(self, array: &ArrayRef, row: usize, to: &DataType) -> Error {
        let mut text = Vec::new();
        TextColumn::new(array, self.zone).into_iter().for_each(|column| column.write(&mut text, row));
        let value: String = String::from_utf8_lossy(&text).chars().take(100).collect();
        let kind = if array.data_type().is_string() { ErrorKind::InvalidCast } else { ErrorKind::Overflow };
        kind.error(format!("The value '{value}' cannot be cast to {}. try_cast gives NULL instead.", type_name(to)))
    }

    /// `value` is called for NULL slots too, which keeps the loop simple.
    fn convert<T: ArrowPrimitiveType>(
        self,
        array: &ArrayRef,
        to: &DataType,
        value: impl Fn(usize) -> Option<T::Native>,
    ) -> Result<ArrayRef> {
        let mut converted = BooleanBufferBuilder::new(array.len());
        converted.append_n(array.len(), true);
        let values = (0..array.len()).map(|row| {
            value(row).unwrap_or_else(|| {
                converted.set_bit(row, false);
                T::Native::default()
            })
        });
        let (values, converted) = (values.collect::<Vec<_>>(), NullBuffer::new(converted.finish()));
        let nulls = NullBuffer::union(array.nulls(), Some(&converted)).filter(|nulls| nulls.null_count() > 0);
        if self.mode == Mode::Ansi
            && nulls.as_ref().is_some_and(|nulls| nulls.null_count() > array.null_count())
            && let Some(row) = (0..array.len()).find(|&row| converted.is_null(row) && array.is_valid(row))
        {
            return Err(self.failure(array, row, to));
        }
        Ok(Arc::new(PrimitiveArray::<T>::new(values.into(), nulls).with_data_type(to.clone())))
    }

    fn integers(self, array: &ArrayRef, to: &DataType, value: impl Fn(usize) -> Option<i64>) -> Result<ArrayRef> {
        match to {
            Int8 => self.convert::<Int8Type>(array, to, |row| value(row)?.try_into().ok()),
            Int16 => self.convert::<Int16Type>(array, to, |row| value(row)?.try_into().ok()),
            Int32 => self.convert::<Int32Type>(array, to, |row| value(row)?.try_into().ok()),
            _ => self.convert::<Int64Type>(array, to, value),
        }
    }

    /// The low bits of each value.
    fn wrapped(self, array: &ArrayRef, to: &DataType, value: impl Fn(usize) -> i64) -> Result<ArrayRef> {
        let unused_bits = 64 - 8 * to.primitive_width().unwrap_or(8);
        self.integers(array, to, |row| Some(value(row) << unused_bits >> unused_bits))
    }

    /// `value` is given the row and the scale.
    fn decimals(self, array: &ArrayRef, to: &DataType, value: impl Fn(usize, i32) -> Option<i128>) -> Result<ArrayRef> {
        let (fit, scale) = (fitting(to), digits(to).1);
        self.convert::<Decimal128Type>(array, to, |row| fit(value(row, scale)))
    }

    fn timestamps(self, array: &ArrayRef, to: &DataType, value: impl Fn(usize) -> Option<i64>) -> Result<ArrayRef> {
        self.convert::<TimestampMicrosecondType>(array, to, value)
    }

    fn read_text(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let texts = array.as_string_view();
        let text = |row| texts.value(row);
        match to {
            Boolean => Batch::of(array, to).booleans(|row| match parse::boolean(text(row)) {
                None if self.mode == Mode::Ansi => Err(self.failure(array, row, to)),
                value => Ok(value),
            }),
            Float32 => self.convert::<Float32Type>(array, to, |row| parse::float(text(row))),
            Float64 => self.convert::<Float64Type>(array, to, |row| parse::float(text(row))),
            Decimal128(..) => self.decimals(array, to, |row, scale| parse::decimal(text(row), scale)),
            Date32 => self.convert::<Date32Type>(array, to, |row| parse::date(text(row))),
            Timestamp(_, None) => self.timestamps(array, to, |row| Some(parse::timestamp(text(row), |_| None)?.0)),
            Timestamp(..) => self.timestamps(array, to, |row| parse::instant(text(row), self.zone)),
            Interval(_) => interval::read_calendar(&Batch::of(array, to)),
            _ if self.mode == Mode::Legacy => self.integers(array, to, |row| parse::truncated_integer(text(row))),
            _ => self.integers(array, to, |row| parse::integer(text(row))),
        }
    }

    fn change_time(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        match array.data_type() {
            Date32 => {
                let days = array.as_primitive::<Date32Type>().values();
                self.place_local_times(array, to, |row| calendar::midnight(days[row]).ok())
            }
            from => {
                let micros = array.as_primitive::<TimestampMicrosecondType>().values();
                match from {
                    Timestamp(_, None) => self.place_local_times(array, to, |row| Some(micros[row])),
                    _ => self.place_local_times(array, to, |row| calendar::to_local(micros[row], self.zone).ok()),
                }
            }
        }
    }

    fn place_local_times(
        self,
        array: &ArrayRef,
        to: &DataType,
        local: impl Fn(usize) -> Option<i64>,
    ) -> Result<ArrayRef> {
        // A time beyond the calendar that we have is not one that Spark would make NULL.
        let strict = Self { mode: Mode::Ansi, ..self };
        match to {
            Date32 => strict.convert::<Date32Type>(array, to, |row| local(row).map(calendar::day_of)),
            Timestamp(_, None) => strict.timestamps(array, to, local),
            _ => strict.timestamps(array, to, |row| calendar::to_instant(local(row)?, self.zone).ok()),
        }
    }

    fn seconds(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let micros = array.as_primitive::<TimestampMicrosecondType>().values();
        if to.is_integer() {
            return self.integers(array, to, |row| Some(micros[row].div_euclid(SECOND)));
        }
        self.array(&self.convert::<Float64Type>(array, &Float64, |row| Some(micros[row] as f64 / 1e6))?, to)
    }

    fn convert_integer(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let values = array.as_primitive::<Int64Type>().values();
        match to {
            Decimal128(..) => self.decimals(array, to, |row, scale| rescale(values[row].into(), scale)),
            Timestamp(..) => self.timestamps(array, to, |row| Some(values[row].saturating_mul(SECOND))),
            _ if self.mode == Mode::Legacy => self.wrapped(array, to, |row| values[row]),
            _ => self.integers(array, to, |row| Some(values[row])),
        }
    }

    fn convert_double(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let doubles = array.as_primitive::<Float64Type>();
        let (values, is_legacy) = (doubles.values(), self.mode == Mode::Legacy);
        let truncate = |value: f64| (i64::MIN as f64..=i64::MAX as f64).contains(&value).then_some(value as i64);
        match to {
            Boolean | Float32 => Ok(arrow_cast(array, to)?),
            Decimal128(..) => {
                let finite = doubles.unary_opt::<_, Float64Type>(|value| value.is_finite().then_some(value));
                let finite: ArrayRef = Arc::new(finite);
                self.decimals(&finite, to, |row, scale| double_as_decimal(values[row], scale))
            }
            Timestamp(..) if is_legacy => {
                self.timestamps(array, to, |row| values[row].is_finite().then(|| (values[row] * 1e6) as i64))
            }
            Timestamp(..) => self.timestamps(array, to, |row| truncate(values[row] * 1e6)),
            // Java saturates to a long or an int, and then wraps to the narrower types.
            Int64 if is_legacy => self.wrapped(array, to, |row| values[row] as i64),
            _ if is_legacy => self.wrapped(array, to, |row| (values[row] as i32).into()),
            _ => self.integers(array, to, |row| truncate(values[row])),
        }
    }

    fn convert_decimal(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let (values, scale) = (array.as_primitive::<Decimal128Type>().values(), digits(array.data_type()).1);
        let truncate = |row: usize, places: i32| values[row] / power_of_ten((scale - places).max(0));
        match to {
            Boolean => Batch::of(array, to).booleans(|row| Ok(Some(values[row] != 0))),
            Float32 => self.convert::<Float32Type>(array, to, |row| Some(decimal::to_float(values[row], scale))),
            Float64 => self.convert::<Float64Type>(array, to, |row| Some(decimal::to_double(values[row], scale))),
            Decimal128(..) => self.decimals(array, to, |row, wanted| rescale(values[row], wanted - scale)),
            // This wraps in every mode.
            Timestamp(..) => self.timestamps(array, to, |row| {
                Some(truncate(row, 6).wrapping_mul(power_of_ten((6 - scale).max(0))) as i64)
            }),
            _ if self.mode == Mode::Legacy => self.wrapped(array, to, |row| truncate(row, 0) as i64),
            _ => self.integers(array, to, |row| truncate(row, 0).try_into().ok()),
        }
    }
}

fn big_endian(integers: &ArrayRef) -> Result<BinaryArray> {
    let (wide, unused) = (arrow_cast(integers, &Int64)?, 8 - integers.data_type().primitive_width().unwrap_or(8));
    let bytes: Vec<_> = wide.as_primitive::<Int64Type>().iter().map(|value| value.map(i64::to_be_bytes)).collect();
    Ok(bytes.iter().map(|bytes| bytes.as_ref().map(|bytes| &bytes[unused..])).collect())
}

/// The elements of the rows that are not NULL. Others may lie in a slice, and must not fail a cast.
fn visible(rows: &ArrayRef, offsets: &OffsetBuffer<i32>, elements: &ArrayRef) -> Result<(OffsetBuffer<i32>, ArrayRef)> {
    let spans = (0..rows.len()).map(|row| if rows.is_valid(row) { span(offsets, row) } else { 0..0 });
    if spans.clone().map(|span| span.len()).sum::<usize>() == elements.len() {
        return Ok((offsets.clone(), elements.clone()));
    }
    let positions = UInt32Array::from_iter_values(spans.clone().flatten().map(|position| position as u32));
    Ok((OffsetBuffer::from_lengths(spans.map(|span| span.len())), take(elements, &positions, None)?))
}

//! `CAST` and `TRY_CAST` for the pairs of types where Arrow's cast is not Spark's.

use std::sync::Arc;

use chrono::Utc;
use datafusion::arrow::array::{Array, ArrayRef, AsArray, ListArray, MapArray, StructArray, new_null_array};
use datafusion::arrow::compute::cast as arrow_cast;
use datafusion::arrow::datatypes::{
    ArrowPrimitiveType, DataType, Date32Type, Decimal128Type, Float32Type, Float64Type, Int64Type,
    TimestampMicrosecondType,
};

use super::calendar::{self, SECOND};
use super::decimal::{self, digits, fitting, power_of_ten, rescale};
use super::nested::span;
use super::{Batch, parse};
use crate::error::{ErrorKind, Result};
use crate::values::text::write_enclosed;
use crate::values::types::{STRING, type_name};
use crate::values::{TextColumn, TimeZone};

pub fn cast(batch: &Batch) -> Result<ArrayRef> {
    Cast { zone: batch.zone(1)?, is_try: false }.array(&batch.arguments[0], batch.output)
}

pub fn try_cast(batch: &Batch) -> Result<ArrayRef> {
    Cast { zone: batch.zone(1)?, is_try: true }.array(&batch.arguments[0], batch.output)
}

#[derive(Clone, Copy)]
struct Cast {
    zone: TimeZone,
    is_try: bool,
}

impl Cast {
    fn array(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        use DataType::{Boolean, Date32, Decimal128, Float32, Float64, List, Map, Null, Struct, Timestamp, Utf8View};
        let (from, nulls) = (array.data_type(), array.nulls().cloned());
        Ok(match (from, to) {
            _ if from == to => array.clone(),
            (Null, _) => new_null_array(to, array.len()),
            (List(_), List(element)) => {
                let list = array.as_list::<i32>();
                let elements = self.array(list.values(), element.data_type())?;
                Arc::new(ListArray::try_new(element.clone(), list.offsets().clone(), elements, nulls)?)
            }
            (Map(..), Map(entry, _)) => {
                let entries: ArrayRef = Arc::new(array.as_map().entries().clone());
                let entries = self.array(&entries, entry.data_type())?.as_struct().clone();
                Arc::new(MapArray::try_new(entry.clone(), array.as_map().offsets().clone(), entries, nulls, false)?)
            }
            (Struct(_), Struct(fields)) => {
                let columns = array.as_struct().columns().iter().zip(fields);
                let columns = columns.map(|(column, field)| self.array(column, field.data_type()));
                Arc::new(StructArray::try_new(fields.clone(), columns.collect::<Result<_>>()?, nulls)?)
            }
            _ if from.is_binary() || to.is_binary() => arrow_cast(array, to)?,
            _ if from.is_string() && *from != STRING => self.array(&arrow_cast(array, &STRING)?, to)?,
            (Utf8View, _) => self.read_text(array, to)?,
            (_, Utf8View) => self.write_text(array)?,
            (Date32 | Timestamp(..), Date32 | Timestamp(..)) => self.change_time(array, to)?,
            (Timestamp(..), _) => self.seconds(array, to)?,
            (Float32, _) => self.array(&arrow_cast(array, &Float64)?, to)?,
            (Float64, _) => self.convert_double(array, to)?,
            (Decimal128(..), _) => self.convert_decimal(array, to)?,
            (_, Boolean | Float32 | Float64) => arrow_cast(array, to)?,
            _ => self.convert_integer(&arrow_cast(array, &DataType::Int64)?, to)?,
        })
    }

    /// What a row that cannot be converted becomes.
    fn reject<V>(self, array: &ArrayRef, row: usize, to: &DataType) -> Result<Option<V>> {
        if self.is_try {
            return Ok(None);
        }
        let mut text = Vec::new();
        TextColumn::new(array, self.zone)?.write(&mut text, row);
        let value: String = String::from_utf8_lossy(&text).chars().take(100).collect();
        let kind = if array.data_type().is_string() { ErrorKind::InvalidCast } else { ErrorKind::Overflow };
        Err(kind
            .error(format!("The value '{value}' cannot be cast to {}. try_cast gives NULL instead.", type_name(to))))
    }

    fn convert<T: ArrowPrimitiveType>(
        self,
        array: &ArrayRef,
        to: &DataType,
        value: impl Fn(usize) -> Option<T::Native>,
    ) -> Result<ArrayRef> {
        let converted = |row| value(row).map_or_else(|| self.reject(array, row, to), |value| Ok(Some(value)));
        Batch::of(array, to).try_primitives::<T>(converted)
    }

    fn integers(self, array: &ArrayRef, to: &DataType, value: impl Fn(usize) -> Option<i64>) -> Result<ArrayRef> {
        let unused_bits = 64 - 8 * to.primitive_width().unwrap_or(8);
        let range = i64::MIN >> unused_bits..=i64::MAX >> unused_bits;
        let wide = Batch::of(array, &DataType::Int64).try_primitives::<Int64Type>(|row| match value(row) {
            Some(value) if range.contains(&value) => Ok(Some(value)),
            _ => self.reject(array, row, to),
        })?;
        Ok(arrow_cast(&wide, to)?)
    }

    /// `value` is given the row and the scale.
    fn decimals(self, array: &ArrayRef, to: &DataType, value: impl Fn(usize, i32) -> Option<i128>) -> Result<ArrayRef> {
        let fit = fitting(to);
        self.convert::<Decimal128Type>(array, to, |row| fit(value(row, digits(to).1)))
    }

    fn read_text(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let texts = array.as_string_view();
        let text = |row| texts.value(row);
        match to {
            DataType::Boolean => Batch::of(array, to).booleans(|row| {
                parse::boolean(text(row)).map_or_else(|| self.reject(array, row, to), |value| Ok(Some(value)))
            }),
            DataType::Float32 => self.convert::<Float32Type>(array, to, |row| parse::float(text(row))),
            DataType::Float64 => self.convert::<Float64Type>(array, to, |row| parse::float(text(row))),
            DataType::Decimal128(..) => self.decimals(array, to, |row, scale| parse::decimal(text(row), scale)),
            DataType::Date32 => self.convert::<Date32Type>(array, to, |row| parse::date(text(row))),
            DataType::Timestamp(_, None) => self
                .convert::<TimestampMicrosecondType>(array, to, |row| Some(parse::timestamp(text(row), |_| None)?.0)),
            DataType::Timestamp(..) => self.convert::<TimestampMicrosecondType>(array, to, |row| {
                let today = |zone: Option<TimeZone>| {
                    Some(calendar::days(Utc::now().with_timezone(&zone.unwrap_or(self.zone)).date_naive()))
                };
                let (local, zone) = parse::timestamp(text(row), today)?;
                calendar::to_instant(local, zone.unwrap_or(self.zone)).ok()
            }),
            _ => self.integers(array, to, |row| parse::integer(text(row))),
        }
    }

    fn write_text(self, array: &ArrayRef) -> Result<ArrayRef> {
        let (write, mut bytes) = (text_writer(array, self.zone)?, Vec::new());
        Batch::of(array, &STRING).texts(|row, text| {
            bytes.clear();
            write(&mut bytes, row);
            text.push_str(&String::from_utf8_lossy(&bytes));
            Ok(())
        })
    }

    fn change_time(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let batch = Batch::of(array, to);
        let local = |row| match array.data_type() {
            DataType::Date32 => calendar::midnight(batch.values::<Date32Type>(0).at(row)),
            DataType::Timestamp(_, None) => Ok(batch.values::<TimestampMicrosecondType>(0).at(row)),
            _ => calendar::to_local(batch.values::<TimestampMicrosecondType>(0).at(row), self.zone),
        };
        match to {
            DataType::Date32 => batch.primitives::<Date32Type>(|row| local(row).map(calendar::day_of)),
            DataType::Timestamp(_, None) => batch.primitives::<TimestampMicrosecondType>(local),
            _ => batch.primitives::<TimestampMicrosecondType>(|row| calendar::to_instant(local(row)?, self.zone)),
        }
    }

    fn seconds(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let micros = array.as_primitive::<TimestampMicrosecondType>().values();
        if to.is_integer() {
            return self.integers(array, to, |row| Some(micros[row].div_euclid(SECOND)));
        }
        let seconds = self.convert::<Float64Type>(array, &DataType::Float64, |row| Some(micros[row] as f64 / 1e6))?;
        self.array(&seconds, to)
    }

    fn convert_integer(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let values = array.as_primitive::<Int64Type>().values();
        match to {
            DataType::Decimal128(..) => self.decimals(array, to, |row, scale| rescale(values[row].into(), scale)),
            DataType::Timestamp(..) => {
                self.convert::<TimestampMicrosecondType>(array, to, |row| Some(values[row].saturating_mul(SECOND)))
            }
            _ => self.integers(array, to, |row| Some(values[row])),
        }
    }

    fn convert_double(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let doubles = array.as_primitive::<Float64Type>();
        let values = doubles.values();
        let truncate = |value: f64| (i64::MIN as f64..=i64::MAX as f64).contains(&value).then_some(value as i64);
        match to {
            DataType::Boolean => Batch::of(array, to).booleans(|row| Ok(Some(values[row] != 0.0))),
            DataType::Float32 => Ok(arrow_cast(array, to)?),
            DataType::Decimal128(..) => {
                let finite = doubles.unary_opt::<_, Float64Type>(|value| value.is_finite().then_some(value));
                let finite: ArrayRef = Arc::new(finite);
                self.decimals(&finite, to, |row, scale| parse::double_as_decimal(values[row], scale))
            }
            DataType::Timestamp(..) => {
                self.convert::<TimestampMicrosecondType>(array, to, |row| truncate(values[row] * 1e6))
            }
            _ => self.integers(array, to, |row| truncate(values[row])),
        }
    }

    fn convert_decimal(self, array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
        let (values, scale) = (array.as_primitive::<Decimal128Type>().values(), digits(array.data_type()).1);
        let truncate = |row: usize, places: i32| {
            let value = values[row] / power_of_ten((scale - places).max(0));
            i64::try_from(rescale(value, (places - scale).max(0))?).ok()
        };
        match to {
            DataType::Boolean => Batch::of(array, to).booleans(|row| Ok(Some(values[row] != 0))),
            DataType::Float32 => {
                self.convert::<Float32Type>(array, to, |row| format!("{}e-{scale}", values[row]).parse().ok())
            }
            DataType::Float64 => {
                self.convert::<Float64Type>(array, to, |row| Some(decimal::to_double(values[row], scale)))
            }
            DataType::Decimal128(..) => self.decimals(array, to, |row, wanted| rescale(values[row], wanted - scale)),
            DataType::Timestamp(..) => self.convert::<TimestampMicrosecondType>(array, to, |row| truncate(row, 6)),
            _ => self.integers(array, to, |row| truncate(row, 0)),
        }
    }
}

type Write<'a> = Box<dyn Fn(&mut Vec<u8>, usize) + 'a>;

/// A cast writes nested values as `[1, null]`, `{k -> 1}` and `{1, z}`, not as JSON.
fn text_writer<'a>(array: &'a dyn Array, zone: TimeZone) -> Result<Write<'a>> {
    let write: Write = match array.data_type() {
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            let element = text_writer(list.values(), zone)?;
            Box::new(move |out, row| write_enclosed(out, *b"[]", b", ", span(list.offsets(), row), &element))
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let (key, value) = (text_writer(map.keys(), zone)?, text_writer(map.values(), zone)?);
            Box::new(move |out, row| {
                write_enclosed(out, *b"{}", b", ", span(map.offsets(), row), |out, entry| {
                    key(out, entry);
                    out.extend_from_slice(b" -> ");
                    value(out, entry);
                });
            })
        }
        DataType::Struct(_) => {
            let fields = array.as_struct().columns().iter().map(|column| text_writer(column, zone));
            let fields = fields.collect::<Result<Vec<_>>>()?;
            Box::new(move |out, row| {
                write_enclosed(out, *b"{}", b", ", 0..fields.len(), |out, field| fields[field](out, row))
            })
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

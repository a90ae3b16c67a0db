//! Builds a typed column from pieces of text: CSV cells, JSON scalars and partition values.

use std::str::FromStr;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, BinaryBuilder, BooleanBuilder, PrimitiveBuilder, StringViewBuilder};
use datafusion::arrow::compute::kernels::cast_utils::parse_decimal;
use datafusion::arrow::datatypes::{
    ArrowPrimitiveType, DataType, Date32Type, Decimal128Type, Decimal256Type, DecimalType, Float32Type, Float64Type,
    Int8Type, Int16Type, Int32Type, Int64Type, TimestampMicrosecondType, i256,
};

use super::spelling::{Spelling, parse_boolean};
use crate::error::{ErrorKind, Result};
use crate::values::TimeZone;
use crate::values::types::type_name;

pub trait CellBuilder: Send {
    /// Returns false, and appends nothing, if the text is not a value of the column's type.
    fn append(&mut self, text: &str) -> bool;
    fn append_null(&mut self);
    /// The values appended since the last call.
    fn finish(&mut self) -> ArrayRef;
}

/// Fails for a type that text cannot spell. `zone` applies to timestamps that name none.
pub fn column_builder(
    name: &str,
    data_type: &DataType,
    spelling: &Spelling,
    zone: TimeZone,
) -> Result<Box<dyn CellBuilder>> {
    builder(data_type, spelling, zone).ok_or_else(|| {
        ErrorKind::Unsupported.error(format!("The column {name} cannot be read from text as {}.", type_name(data_type)))
    })
}

pub fn builder(data_type: &DataType, spelling: &Spelling, zone: TimeZone) -> Option<Box<dyn CellBuilder>> {
    let wanted = data_type.clone();
    let moment = move |spelling: &Spelling, text: &str| spelling.moment(text, &wanted);
    Some(match *data_type {
        DataType::Utf8View | DataType::Utf8 => Box::new(StringViewBuilder::new()),
        DataType::Binary => Box::new(BinaryBuilder::new()),
        DataType::Boolean => Box::new(Booleans(BooleanBuilder::new(), spelling.clone())),
        DataType::Int8 => primitives::<Int8Type>(data_type, spelling, number),
        DataType::Int16 => primitives::<Int16Type>(data_type, spelling, number),
        DataType::Int32 => primitives::<Int32Type>(data_type, spelling, number),
        DataType::Int64 => primitives::<Int64Type>(data_type, spelling, number),
        DataType::Float32 => primitives::<Float32Type>(data_type, spelling, number),
        DataType::Float64 => primitives::<Float64Type>(data_type, spelling, number),
        DataType::Decimal128(precision, scale) => {
            primitives::<Decimal128Type>(data_type, spelling, move |spelling, text| {
                decimal(&spelling.number(text)?, precision, scale)
            })
        }
        DataType::Date32 => primitives::<Date32Type>(data_type, spelling, move |spelling, text| {
            moment(spelling, text).filter(|moment| moment.time.is_none()).map(|moment| moment.date.to_epoch_days())
        }),
        DataType::Timestamp(_, Some(_)) => {
            primitives::<TimestampMicrosecondType>(data_type, spelling, move |spelling, text| {
                Some(moment(spelling, text)?.instant(zone))
            })
        }
        DataType::Timestamp(_, None) => {
            primitives::<TimestampMicrosecondType>(data_type, spelling, move |spelling, text| {
                Some(moment(spelling, text)?.local().and_utc().timestamp_micros())
            })
        }
        _ => return None,
    })
}

/// The sentence for a value that a column's type does not hold.
pub fn misfit(name: &str, data_type: &DataType, value: &str) -> String {
    format!("the column {name} is {}, and {} is not.", type_name(data_type), excerpt(value))
}

pub fn misfit_in_file(name: &str, data_type: &DataType, value: &str) -> String {
    misfit(name, data_type, value)
        + " Mend the value, or create the table with that column declared as STRING, \
           or with the option mode 'PERMISSIVE' to read such values as NULL."
}

/// The start of a value, quoted and escaped for a message.
pub fn excerpt(value: &str) -> String {
    let start = &value[..value.floor_char_boundary(60)];
    format!("{start:?}{}", if start.len() < value.len() { "..." } else { "" })
}

fn number<N: FromStr>(spelling: &Spelling, text: &str) -> Option<N> {
    spelling.number(text)?.parse().ok()
}

/// Arrow's parser truncates and Spark rounds half up, so one more digit is read.
fn decimal(plain: &str, precision: u8, scale: i8) -> Option<i128> {
    let tenths = parse_decimal::<Decimal256Type>(plain, Decimal256Type::MAX_PRECISION, scale + 1).ok()?;
    let rounded = ((tenths + tenths.signum() * i256::from(5)) / i256::from(10)).to_i128()?;
    Decimal128Type::is_valid_decimal_precision(rounded, precision).then_some(rounded)
}

fn primitives<T: ArrowPrimitiveType>(
    data_type: &DataType,
    spelling: &Spelling,
    parse: impl Fn(&Spelling, &str) -> Option<T::Native> + Send + 'static,
) -> Box<dyn CellBuilder> {
    Box::new(Primitives {
        values: PrimitiveBuilder::<T>::new().with_data_type(data_type.clone()),
        spelling: spelling.clone(),
        parse,
    })
}

struct Primitives<T: ArrowPrimitiveType, F> {
    values: PrimitiveBuilder<T>,
    spelling: Spelling,
    parse: F,
}

impl<T: ArrowPrimitiveType, F: Fn(&Spelling, &str) -> Option<T::Native> + Send> CellBuilder for Primitives<T, F> {
    fn append(&mut self, text: &str) -> bool {
        let value = (self.parse)(&self.spelling, text.trim_ascii());
        let fits = value.is_some() || self.spelling.is_null(text.trim_ascii());
        if fits {
            self.values.append_option(value);
        }
        fits
    }

    fn append_null(&mut self) {
        self.values.append_null();
    }

    fn finish(&mut self) -> ArrayRef {
        Arc::new(self.values.finish())
    }
}

struct Booleans(BooleanBuilder, Spelling);

impl CellBuilder for Booleans {
    fn append(&mut self, text: &str) -> bool {
        let value = parse_boolean(text.trim_ascii());
        let fits = value.is_some() || self.1.is_null(text.trim_ascii());
        if fits {
            self.0.append_option(value);
        }
        fits
    }

    fn append_null(&mut self) {
        self.0.append_null();
    }

    fn finish(&mut self) -> ArrayRef {
        Arc::new(self.0.finish())
    }
}

macro_rules! takes_any_text {
    ($($builder:ty),*) => {$(
        impl CellBuilder for $builder {
            fn append(&mut self, text: &str) -> bool {
                self.append_value(text);
                true
            }

            fn append_null(&mut self) {
                <$builder>::append_null(self);
            }

            fn finish(&mut self) -> ArrayRef {
                Arc::new(<$builder>::finish(self))
            }
        }
    )*};
}
takes_any_text!(StringViewBuilder, BinaryBuilder);

//! Builds a typed column from pieces of text: CSV cells, JSON scalars and partition values.

use std::str::FromStr;

use datafusion::arrow::array::{
    ArrayBuilder, ArrayRef, BinaryBuilder, BooleanBuilder, PrimitiveBuilder, StringViewBuilder,
};
use datafusion::arrow::datatypes::{
    ArrowPrimitiveType, DataType, Date32Type, Decimal128Type, DecimalType, Float32Type, Float64Type, Int8Type,
    Int16Type, Int32Type, Int64Type, TimestampMicrosecondType,
};

use super::spelling::{Spelling, parse_boolean};
use crate::error::{ErrorKind, Result};
use crate::values::types::type_name;
use crate::values::{TimeZone, parse};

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
        ErrorKind::Unsupported
            .error(format!("The column {name} is {}, which this format cannot hold.", type_name(data_type)))
    })
}

pub fn builder(data_type: &DataType, spelling: &Spelling, zone: TimeZone) -> Option<Box<dyn CellBuilder>> {
    let wanted = data_type.clone();
    let moment = move |spelling: &Spelling, text: &str| spelling.moment(text, &wanted);
    Some(match *data_type {
        DataType::Utf8View | DataType::Utf8 => {
            parsed(StringViewBuilder::new(), StringViewBuilder::append_null, |values, text| {
                values.append_value(text);
                true
            })
        }
        DataType::Binary => binaries(|text, out| {
            out.extend_from_slice(text.as_bytes());
            true
        }),
        DataType::Boolean => booleans(spelled(spelling, |_, text| parse_boolean(text))),
        DataType::Int8 => primitives::<Int8Type>(data_type, spelled(spelling, number)),
        DataType::Int16 => primitives::<Int16Type>(data_type, spelled(spelling, number)),
        DataType::Int32 => primitives::<Int32Type>(data_type, spelled(spelling, number)),
        DataType::Int64 => primitives::<Int64Type>(data_type, spelled(spelling, number)),
        DataType::Float32 => primitives::<Float32Type>(data_type, spelled(spelling, float)),
        DataType::Float64 => primitives::<Float64Type>(data_type, spelled(spelling, float)),
        DataType::Decimal128(precision, scale) => {
            let read = move |spelling: &Spelling, text: &str| decimal(&spelling.number(text)?, precision, scale);
            primitives::<Decimal128Type>(data_type, spelled(spelling, read))
        }
        DataType::Date32 => {
            let read = move |spelling: &Spelling, text: &str| moment(spelling, text)?.date();
            primitives::<Date32Type>(data_type, spelled(spelling, read))
        }
        DataType::Timestamp(_, ref label) => {
            let is_local = label.is_none();
            let read = move |spelling: &Spelling, text: &str| {
                moment(spelling, text)
                    .and_then(|moment| if is_local { Some(moment.local) } else { moment.instant(zone) })
            };
            primitives::<TimestampMicrosecondType>(data_type, spelled(spelling, read))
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

/// Rust would read `-NaN` as a NaN that sorts first.
fn float<F: FromStr>(spelling: &Spelling, text: &str) -> Option<F> {
    number(spelling, text.strip_prefix('-').filter(|rest| rest.eq_ignore_ascii_case("nan")).unwrap_or(text))
}

pub fn decimal(plain: &str, precision: u8, scale: i8) -> Option<i128> {
    parse::decimal(plain, scale.into()).filter(|&value| Decimal128Type::is_valid_decimal_precision(value, precision))
}

/// Here and below, a parser gives `None` for text that does not fit, and `Some(None)` for text that stands for NULL.
fn spelled<T, F: Fn(&Spelling, &str) -> Option<T> + Send + 'static>(
    spelling: &Spelling,
    read: F,
) -> impl Fn(&str) -> Option<Option<T>> + Send + use<T, F> {
    let spelling = spelling.clone();
    move |text: &str| {
        let value = read(&spelling, text.trim_ascii());
        (value.is_some() || spelling.is_null(text.trim_ascii())).then_some(value)
    }
}

pub fn primitives<T: ArrowPrimitiveType>(
    data_type: &DataType,
    parse: impl Fn(&str) -> Option<Option<T::Native>> + Send + 'static,
) -> Box<dyn CellBuilder> {
    let values = PrimitiveBuilder::<T>::new().with_data_type(data_type.clone());
    parsed(values, PrimitiveBuilder::append_null, move |values, text| {
        parse(text).map(|value| values.append_option(value)).is_some()
    })
}

pub fn booleans(parse: impl Fn(&str) -> Option<Option<bool>> + Send + 'static) -> Box<dyn CellBuilder> {
    parsed(BooleanBuilder::new(), BooleanBuilder::append_null, move |values, text| {
        parse(text).map(|value| values.append_option(value)).is_some()
    })
}

/// `decode` fills an empty buffer, and says whether the text fits.
pub fn binaries(decode: fn(&str, &mut Vec<u8>) -> bool) -> Box<dyn CellBuilder> {
    let mut bytes = Vec::new();
    parsed(BinaryBuilder::new(), BinaryBuilder::append_null, move |values, text| {
        bytes.clear();
        decode(text, &mut bytes).then(|| values.append_value(&bytes)).is_some()
    })
}

/// A column made of one of Arrow's builders, and the two ways to add to it.
pub fn parsed<B: ArrayBuilder>(
    values: B,
    append_null: fn(&mut B),
    append: impl FnMut(&mut B, &str) -> bool + Send + 'static,
) -> Box<dyn CellBuilder> {
    Box::new(Parsed { values, append_null, append })
}

struct Parsed<B, F> {
    values: B,
    append_null: fn(&mut B),
    append: F,
}

impl<B: ArrayBuilder, F: FnMut(&mut B, &str) -> bool + Send> CellBuilder for Parsed<B, F> {
    fn append(&mut self, text: &str) -> bool {
        (self.append)(&mut self.values, text)
    }

    fn append_null(&mut self) {
        (self.append_null)(&mut self.values);
    }

    fn finish(&mut self) -> ArrayRef {
        self.values.finish()
    }
}

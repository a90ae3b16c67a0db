//! A fetched page of rows as Arrow's arrays, whether the server sent those or Thrift's columns.

use std::collections::HashMap;
use std::sync::Arc;

use datafusion::arrow::array::{
    ArrayRef, BinaryArray, BooleanArray, Float64Array, Int8Array, Int16Array, Int32Array, Int64Array, RecordBatch,
    StringArray,
};
use datafusion::arrow::buffer::Buffer;
use datafusion::arrow::datatypes::{DataType, Field, Schema, SchemaRef, TimeUnit};
use datafusion::arrow::ipc::reader::read_record_batch;
use datafusion::arrow::ipc::root_as_message;

use crate::error::{ErrorKind, Result};
use crate::hs2::arrow_set::{FORMAT_HINT, TEXT_TIMESTAMPS_HINT};
use crate::hs2::schema::ZONE_QUALIFIER;
use crate::hs2::wire::{TColumn, TColumnDesc, TPrimitiveTypeEntry, TTypeEntry, TTypeId, TTypeQualifierValue};
use crate::values::types::{DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL};
use crate::values::{TextColumn, TimeZone};

/// What a statement's pages hold.
pub struct Shape {
    pub columns: Vec<Column>,
    /// If they come in Arrow's format.
    arrow: Option<SchemaRef>,
}

pub struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Boolean,
    /// Its text is JSON.
    Nested,
    Binary,
    Text,
}

impl Shape {
    pub(super) fn new(columns: Vec<TColumnDesc>, hints: &[String]) -> Self {
        let says = |hint: &str, value: &str| hints.contains(&format!("{hint}={value}"));
        let has_text_timestamps = says(TEXT_TIMESTAMPS_HINT, "true");
        let field = |column: &TColumnDesc| {
            let data_type = primitive(column).and_then(|entry| arrow_type(entry, has_text_timestamps));
            Field::new("", data_type.unwrap_or(DataType::Utf8), true)
        };
        let arrow =
            says(FORMAT_HINT, "arrow").then(|| Arc::new(Schema::new(Vec::from_iter(columns.iter().map(field)))));
        let column = |column: TColumnDesc| Column { kind: kind(&column), name: column.column_name };
        Self { columns: columns.into_iter().map(column).collect(), arrow }
    }

    pub(super) fn page(&self, mut columns: Vec<TColumn>) -> Result<Page> {
        let arrays = match (&self.arrow, &mut columns[..]) {
            (Some(schema), [TColumn::BinaryVal(only)]) if !only.values.is_empty() => {
                let unreadable = || ErrorKind::BadRequest.error("The server's page is not an Arrow record batch.");
                decode(only.values.swap_remove(0).into(), schema).ok_or_else(unreadable)?.into_parts().1
            }
            _ => columns.into_iter().map(array).collect(),
        };
        Ok(Page(arrays))
    }
}

pub struct Page(Vec<ArrayRef>);

impl Page {
    pub fn rows(&self) -> usize {
        self.0.iter().map(|column| column.len()).min().unwrap_or(0)
    }

    pub fn columns(&self) -> Result<Vec<TextColumn<'_>>> {
        let columns = self.0.iter().map(|column| match column.data_type() {
            DataType::Timestamp(_, Some(zone)) => TextColumn::new(column, zone.parse()?),
            _ => TextColumn::new(column, TimeZone::UTC),
        });
        columns.collect()
    }
}

fn primitive(column: &TColumnDesc) -> Option<&TPrimitiveTypeEntry> {
    if let TTypeEntry::PrimitiveEntry(entry) = column.type_desc.types.first()? { Some(entry) } else { None }
}

fn kind(column: &TColumnDesc) -> Kind {
    match primitive(column).map_or(TTypeId::STRING_TYPE, |entry| entry.type_) {
        TTypeId::BOOLEAN_TYPE => Kind::Boolean,
        TTypeId::BINARY_TYPE => Kind::Binary,
        TTypeId::ARRAY_TYPE | TTypeId::MAP_TYPE | TTypeId::STRUCT_TYPE => Kind::Nested,
        TTypeId::DECIMAL_TYPE => Kind::Number,
        id if (TTypeId::TINYINT_TYPE..=TTypeId::DOUBLE_TYPE).contains(&id) => Kind::Number,
        _ => Kind::Text,
    }
}

/// `None` for what comes as text.
fn arrow_type(entry: &TPrimitiveTypeEntry, has_text_timestamps: bool) -> Option<DataType> {
    use TTypeQualifierValue::{I32Value, StringValue};
    let qualifier = |name: &str| entry.type_qualifiers.as_ref()?.qualifiers.get(name);
    Some(match (entry.type_, qualifier("precision"), qualifier("scale"), qualifier(ZONE_QUALIFIER)) {
        (TTypeId::NULL_TYPE, ..) => DataType::Null,
        (TTypeId::BOOLEAN_TYPE, ..) => DataType::Boolean,
        (TTypeId::TINYINT_TYPE, ..) => DataType::Int8,
        (TTypeId::SMALLINT_TYPE, ..) => DataType::Int16,
        (TTypeId::INT_TYPE, ..) => DataType::Int32,
        (TTypeId::BIGINT_TYPE, ..) => DataType::Int64,
        (TTypeId::FLOAT_TYPE, ..) => DataType::Float32,
        (TTypeId::DOUBLE_TYPE, ..) => DataType::Float64,
        (TTypeId::BINARY_TYPE, ..) => DataType::Binary,
        (TTypeId::DATE_TYPE, ..) => DataType::Date32,
        (TTypeId::INTERVAL_YEAR_MONTH_TYPE, ..) => YEAR_MONTH_INTERVAL,
        (TTypeId::INTERVAL_DAY_TIME_TYPE, ..) => DAY_TIME_INTERVAL,
        (TTypeId::DECIMAL_TYPE, Some(&I32Value(precision)), Some(&I32Value(scale)), _) => {
            DataType::Decimal128(precision as u8, scale as i8)
        }
        (TTypeId::TIMESTAMP_TYPE, .., Some(StringValue(zone))) if !has_text_timestamps => {
            DataType::Timestamp(TimeUnit::Microsecond, Some(zone.as_str().into()))
        }
        _ => return None,
    })
}

/// A marker, the length of the header, the header, and the body.
fn decode(message: Buffer, schema: &SchemaRef) -> Option<RecordBatch> {
    let (length, rest) = message.get(4..)?.split_first_chunk()?;
    let (header, body) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let (header, body) = (root_as_message(header).ok()?, message.slice(message.len() - body.len()));
    let batch = header.header_as_record_batch()?;
    read_record_batch(&body, batch, Arc::clone(schema), &HashMap::new(), None, &header.version()).ok()
}

fn array(column: TColumn) -> ArrayRef {
    fn optional<T>(values: Vec<T>, nulls: Vec<u8>) -> impl Iterator<Item = Option<T>> {
        let is_null = move |row: usize| nulls.get(row / 8).is_some_and(|bits| bits >> (row % 8) & 1 == 1);
        values.into_iter().enumerate().map(move |(row, value)| (!is_null(row)).then_some(value))
    }
    match column {
        TColumn::BoolVal(it) => Arc::new(BooleanArray::from_iter(optional(it.values, it.nulls))),
        TColumn::ByteVal(it) => Arc::new(Int8Array::from_iter(optional(it.values, it.nulls))),
        TColumn::I16Val(it) => Arc::new(Int16Array::from_iter(optional(it.values, it.nulls))),
        TColumn::I32Val(it) => Arc::new(Int32Array::from_iter(optional(it.values, it.nulls))),
        TColumn::I64Val(it) => Arc::new(Int64Array::from_iter(optional(it.values, it.nulls))),
        TColumn::DoubleVal(it) => {
            Arc::new(Float64Array::from_iter(optional(it.values, it.nulls).map(|it| Some(it?.0))))
        }
        TColumn::StringVal(it) => Arc::new(StringArray::from_iter(optional(it.values, it.nulls))),
        TColumn::BinaryVal(it) => Arc::new(BinaryArray::from_iter(optional(it.values, it.nulls))),
    }
}

//! How each column's type is declared to the client.

use std::collections::BTreeMap;

use datafusion::arrow::datatypes::{DataType, IntervalUnit, Schema};

use super::wire::{
    TColumnDesc, TPrimitiveTypeEntry, TProtocolVersion, TTableSchema, TTypeDesc, TTypeEntry, TTypeId,
    TTypeQualifierValue, TTypeQualifiers,
};
use crate::values::types::Length;

pub(super) fn table_schema(schema: &Schema, version: TProtocolVersion) -> TTableSchema {
    let columns = schema.fields().iter().zip(1..).map(|(field, position)| {
        let entry = match (field.data_type(), field.metadata().get(Length::KEY).and_then(|it| Length::parse(it))) {
            (_, Some(Length { characters, is_fixed })) => {
                let id = if is_fixed { TTypeId::CHAR_TYPE } else { TTypeId::VARCHAR_TYPE };
                TPrimitiveTypeEntry::new(id, qualifiers([("characterMaximumLength", characters as i32)]))
            }
            (&DataType::Decimal128(precision, scale), _) => TPrimitiveTypeEntry::new(
                TTypeId::DECIMAL_TYPE,
                qualifiers([("precision", precision.into()), ("scale", scale.into())]),
            ),
            (other, _) => TPrimitiveTypeEntry::new(type_id(other, version), None),
        };
        // One primitive entry, for arrays, maps and structs too: a nested entry crashes JDBC, impyla and gohive.
        TColumnDesc::new(field.name().clone(), TTypeDesc::new(vec![TTypeEntry::PrimitiveEntry(entry)]), position, None)
    });
    TTableSchema::new(columns.collect())
}

fn type_id(data_type: &DataType, version: TProtocolVersion) -> TTypeId {
    // impyla, which speaks V6, crashes on the interval types that V8 brought.
    let knows_intervals = version >= TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V8;
    match data_type {
        DataType::Null => TTypeId::NULL_TYPE,
        DataType::Boolean => TTypeId::BOOLEAN_TYPE,
        DataType::Int8 => TTypeId::TINYINT_TYPE,
        DataType::Int16 => TTypeId::SMALLINT_TYPE,
        DataType::Int32 => TTypeId::INT_TYPE,
        DataType::Int64 => TTypeId::BIGINT_TYPE,
        DataType::Float32 => TTypeId::FLOAT_TYPE,
        DataType::Float64 => TTypeId::DOUBLE_TYPE,
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => TTypeId::BINARY_TYPE,
        DataType::Date32 => TTypeId::DATE_TYPE,
        // With a zone too, in the session's time: TIMESTAMPLOCALTZ crashes JDBC 2.3, PyHive and impyla.
        DataType::Timestamp(..) => TTypeId::TIMESTAMP_TYPE,
        DataType::Interval(IntervalUnit::YearMonth) if knows_intervals => TTypeId::INTERVAL_YEAR_MONTH_TYPE,
        DataType::Duration(_) if knows_intervals => TTypeId::INTERVAL_DAY_TIME_TYPE,
        DataType::List(_) => TTypeId::ARRAY_TYPE,
        DataType::Map(..) => TTypeId::MAP_TYPE,
        DataType::Struct(_) => TTypeId::STRUCT_TYPE,
        _ => TTypeId::STRING_TYPE,
    }
}

fn qualifiers<const N: usize>(qualifiers: [(&str, i32); N]) -> TTypeQualifiers {
    let qualifiers = qualifiers.map(|(name, value)| (name.to_owned(), TTypeQualifierValue::I32Value(value)));
    TTypeQualifiers::new(BTreeMap::from(qualifiers))
}

//! A result column's type as HiveServer2 declares it, over Thrift and over REST.

use datafusion::arrow::datatypes::{DataType, Field, IntervalUnit};

use crate::values::types::Length;

pub struct HiveType {
    /// Its number in HiveServer2's list of types.
    pub id: i32,
    pub name: &'static str,
    /// Of a decimal: its precision and its scale.
    pub digits: Option<(i32, i32)>,
    /// Of a CHAR or a VARCHAR.
    pub characters: Option<i32>,
}

impl HiveType {
    pub fn of(field: &Field) -> Self {
        let length = field.metadata().get(Length::KEY).and_then(|it| Length::parse(it));
        let (id, name) = match field.data_type() {
            _ if length.is_some_and(|length| length.is_fixed) => (19, "CHAR_TYPE"),
            _ if length.is_some() => (18, "VARCHAR_TYPE"),
            DataType::Boolean => (0, "BOOLEAN_TYPE"),
            DataType::Int8 => (1, "TINYINT_TYPE"),
            DataType::Int16 => (2, "SMALLINT_TYPE"),
            DataType::Int32 => (3, "INT_TYPE"),
            DataType::Int64 => (4, "BIGINT_TYPE"),
            DataType::Float32 => (5, "FLOAT_TYPE"),
            DataType::Float64 => (6, "DOUBLE_TYPE"),
            // With a zone too, in the session's time: TIMESTAMPLOCALTZ crashes JDBC 2.3, PyHive and impyla.
            DataType::Timestamp(..) => (8, "TIMESTAMP_TYPE"),
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView => (9, "BINARY_TYPE"),
            DataType::List(_) => (10, "ARRAY_TYPE"),
            DataType::Map(..) => (11, "MAP_TYPE"),
            DataType::Struct(_) => (12, "STRUCT_TYPE"),
            DataType::Decimal128(..) => (15, "DECIMAL_TYPE"),
            DataType::Null => (16, "NULL_TYPE"),
            DataType::Date32 => (17, "DATE_TYPE"),
            DataType::Interval(IntervalUnit::YearMonth) => (20, "INTERVAL_YEAR_MONTH_TYPE"),
            DataType::Duration(_) => (21, "INTERVAL_DAY_TIME_TYPE"),
            _ => (7, "STRING_TYPE"),
        };
        let digits = match *field.data_type() {
            DataType::Decimal128(precision, scale) => Some((precision.into(), scale.into())),
            _ => None,
        };
        Self { id, name, digits, characters: length.map(|length| length.characters as i32) }
    }
}

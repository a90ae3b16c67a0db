//! Which Arrow type stands for each Spark type, and what Spark calls it.

use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Field, IntervalUnit, TimeUnit};

/// The type that tables and casts produce. Functions may also return the other two string layouts.
pub const STRING: DataType = DataType::Utf8View;
pub const TIMESTAMP_NTZ: DataType = DataType::Timestamp(TimeUnit::Microsecond, None);
pub const YEAR_MONTH_INTERVAL: DataType = DataType::Interval(IntervalUnit::YearMonth);
pub const DAY_TIME_INTERVAL: DataType = DataType::Duration(TimeUnit::Microsecond);
pub const CALENDAR_INTERVAL: DataType = DataType::Interval(IntervalUnit::MonthDayNano);

/// What `CHAR(n)` and `VARCHAR(n)` say of a table's column of strings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length {
    pub characters: u32,
    /// Whether shorter values are padded with spaces.
    pub is_fixed: bool,
}

impl Length {
    /// Spark's key for it in a field's metadata, where its value is such as `char(4)`.
    pub const KEY: &str = "__CHAR_VARCHAR_TYPE_STRING";

    pub fn parse(declared: &str) -> Option<Self> {
        let (name, characters) = declared.strip_suffix(')')?.split_once('(')?;
        Some(Self { characters: characters.parse().ok()?, is_fixed: name == "char" })
    }
}

impl std::fmt::Display for Length {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({})", if self.is_fixed { "char" } else { "varchar" }, self.characters)
    }
}

/// An instant. It is always labelled UTC; the session's zone applies only when it is read or shown.
pub fn timestamp() -> DataType {
    DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()))
}

pub fn array_of(element: DataType) -> DataType {
    DataType::new_list(element, true)
}

pub fn map_of(key: DataType, value: DataType) -> DataType {
    let pair = vec![Field::new("key", key, false), Field::new("value", value, true)];
    DataType::Map(Arc::new(Field::new_struct("entries", pair, false)), false)
}

pub fn struct_of(fields: impl IntoIterator<Item = (String, DataType)>) -> DataType {
    DataType::Struct(fields.into_iter().map(|(name, data_type)| Field::new(name, data_type, true)).collect())
}

/// The key and value types of a map.
pub fn map_parts(data_type: &DataType) -> Option<(&DataType, &DataType)> {
    let DataType::Map(entries, _) = data_type else { return None };
    let DataType::Struct(pair) = entries.data_type() else { return None };
    Some((pair[0].data_type(), pair[1].data_type()))
}

/// Names of columns and fields ignore case.
pub fn same_name(left: &str, right: &str) -> bool {
    left.eq_ignore_ascii_case(right)
        || !(left.is_ascii() && right.is_ascii()) && left.to_lowercase() == right.to_lowercase()
}

/// The name that `DESCRIBE` shows, such as `decimal(15,2)` or `array<string>`.
pub fn type_name(data_type: &DataType) -> String {
    match data_type {
        DataType::Null => "void".into(),
        DataType::Boolean => "boolean".into(),
        DataType::Int8 => "tinyint".into(),
        DataType::Int16 => "smallint".into(),
        DataType::Int32 => "int".into(),
        DataType::Int64 => "bigint".into(),
        DataType::Float32 => "float".into(),
        DataType::Float64 => "double".into(),
        DataType::Decimal128(precision, scale) => format!("decimal({precision},{scale})"),
        DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => "string".into(),
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => "binary".into(),
        DataType::Date32 => "date".into(),
        DataType::Timestamp(_, Some(_)) => "timestamp".into(),
        DataType::Timestamp(_, None) => "timestamp_ntz".into(),
        DataType::Interval(IntervalUnit::YearMonth) => "interval year to month".into(),
        DataType::Duration(_) => "interval day to second".into(),
        DataType::Interval(_) => "interval".into(),
        DataType::List(element) => format!("array<{}>", type_name(element.data_type())),
        DataType::Map(entries, _) => {
            let DataType::Struct(pair) = entries.data_type() else { return "map".into() };
            let names: Vec<_> = pair.iter().map(|field| type_name(field.data_type())).collect();
            format!("map<{}>", names.join(","))
        }
        DataType::Struct(fields) => {
            let fields: Vec<_> = fields.iter().map(|f| format!("{}:{}", f.name(), type_name(f.data_type()))).collect();
            format!("struct<{}>", fields.join(","))
        }
        other => other.to_string().to_lowercase(),
    }
}

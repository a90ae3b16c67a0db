//! What Spark says in a file's footer that Parquet's own types do not.

use datafusion::arrow::datatypes::{DataType, Fields, Schema};
use datafusion::common::{ScalarValue, Statistics};
use datafusion::parquet::file::metadata::ParquetMetaData;
use serde_json::Value;

use crate::catalog::columns;
use crate::values::calendar::DAY;
use crate::values::types::{DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL, array_of, map_of, map_parts};

/// 1582-10-15, from which on the two calendars agree.
const FIRST_GREGORIAN_DAY: i32 = -141_427;

fn remark<'a>(footer: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    let found = footer.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == key)?;
    Some(found.value.as_deref().unwrap_or_default())
}

/// `fields`, with intervals where Spark wrote those as plain integers.
pub fn with_intervals(footer: &ParquetMetaData, fields: Fields) -> Fields {
    let schema =
        remark(footer, "org.apache.spark.sql.parquet.row.metadata").filter(|json| json.contains("\"interval "));
    match schema.and_then(|json| serde_json::from_str(json).ok()) {
        Some(schema) => described_fields(&fields, &schema),
        None => fields,
    }
}

fn described_fields(fields: &Fields, json: &Value) -> Fields {
    let entries = json["fields"].as_array().map_or(&[][..], Vec::as_slice);
    let type_of =
        |name: &str| entries.iter().find(|entry| entry["name"] == name).map_or(&Value::Null, |it| &it["type"]);
    fields.iter().map(|it| columns::field(it.name(), described(it.data_type(), type_of(it.name())))).collect()
}

fn described(data_type: &DataType, json: &Value) -> DataType {
    let is_interval = json.as_str().is_some_and(|name| name.starts_with("interval "));
    match (data_type, map_parts(data_type)) {
        (DataType::Int32, _) if is_interval => YEAR_MONTH_INTERVAL,
        (DataType::Int64, _) if is_interval => DAY_TIME_INTERVAL,
        (DataType::Struct(fields), _) => DataType::Struct(described_fields(fields, json)),
        (DataType::List(element), _) => array_of(described(element.data_type(), &json["elementType"])),
        (_, Some((key, value))) => map_of(described(key, &json["keyType"]), described(value, &json["valueType"])),
        _ => data_type.clone(),
    }
}

/// Fails if the file counts days in the Julian calendar, and its statistics show a day on which that differs.
pub fn check_calendar(footer: &ParquetMetaData, table: &Schema, statistics: &Statistics) -> Result<(), String> {
    let is_spark_2 = remark(footer, "org.apache.spark.version").is_some_and(|version| version.starts_with("2."));
    if !is_spark_2 && remark(footer, "org.apache.spark.legacyDateTime").is_none() {
        return Ok(());
    }
    let is_julian = |earliest: &ScalarValue| match *earliest {
        ScalarValue::Date32(Some(days)) => days < FIRST_GREGORIAN_DAY,
        ScalarValue::TimestampMicrosecond(Some(micros), Some(_)) => micros < i64::from(FIRST_GREGORIAN_DAY) * DAY,
        _ => false,
    };
    let mut columns = table.fields().iter().zip(&statistics.column_statistics);
    match columns.find(|(_, column)| column.min_value.get_value().is_some_and(is_julian)) {
        Some((field, _)) => Err(format!(
            "its column {} has days before 1582-10-15 in the Julian calendar. \
             Write it again in Spark with spark.sql.parquet.datetimeRebaseModeInWrite set to CORRECTED.",
            field.name()
        )),
        None => Ok(()),
    }
}

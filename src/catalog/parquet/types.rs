//! From Parquet's types to Spark's.

use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, FieldRef, Fields, IntervalUnit, Schema};
use datafusion::parquet::arrow::parquet_to_arrow_schema;
use datafusion::parquet::basic::Type as PhysicalType;
use datafusion::parquet::errors::ParquetError;
use datafusion::parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use crate::catalog::columns;
use crate::values::types::{self, array_of, map_of, type_name};

/// The types to decode a file to: strings straight to views, and INT96 to microseconds, which hold any year.
///
/// As in Spark, only Parquet's own types count. The Arrow schema that some writers embed is ignored, and with it go
/// dictionaries, large and fixed-size lists, and zones other than UTC.
pub fn decoded_schema(file: &SchemaDescriptor) -> Result<Schema, ParquetError> {
    fn decoded(field: &FieldRef, leaves: &mut std::slice::Iter<'_, ColumnDescPtr>) -> FieldRef {
        let data_type = match field.data_type() {
            DataType::Struct(fields) => DataType::Struct(fields.iter().map(|field| decoded(field, leaves)).collect()),
            DataType::List(element) => DataType::List(decoded(element, leaves)),
            DataType::Map(entries, sorted) => DataType::Map(decoded(entries, leaves), *sorted),
            leaf => match (leaves.next().map(|column| column.physical_type()), leaf) {
                (Some(PhysicalType::INT96), _) => types::timestamp(),
                (_, DataType::Utf8) => types::STRING,
                _ => leaf.clone(),
            },
        };
        Arc::new(field.as_ref().clone().with_data_type(data_type))
    }
    let mut leaves = file.columns().iter();
    Ok(Schema::new(
        parquet_to_arrow_schema(file, None)?
            .fields()
            .iter()
            .map(|field| decoded(field, &mut leaves))
            .collect::<Fields>(),
    ))
}

/// The table type for a decoded type. Times of day and decimals beyond 38 digits, which Spark lacks, are read as text.
pub fn spark_type(decoded: &DataType) -> Option<DataType> {
    use DataType::*;
    Some(match decoded {
        Null | Boolean | Int8 | Int16 | Int32 | Int64 | Float32 | Float64 | Decimal128(..) | Date32 => decoded.clone(),
        UInt8 => Int16,
        UInt16 => Int32,
        UInt32 => Int64,
        UInt64 => Decimal128(20, 0),
        Float16 => Float32,
        Decimal256(precision @ ..=38, scale) => Decimal128(*precision, *scale),
        Utf8View | Time32(_) | Time64(_) | Decimal256(..) => types::STRING,
        Binary | FixedSizeBinary(_) => Binary,
        Timestamp(_, Some(_)) => types::timestamp(),
        Timestamp(_, None) => types::TIMESTAMP_NTZ,
        List(element) => array_of(spark_type(element.data_type())?),
        Map(entries, _) => {
            let (key, value) = columns::key_and_value(entries);
            map_of(spark_type(key)?, spark_type(value)?)
        }
        Struct(fields) => {
            let fields = fields.iter().map(|field| Some(columns::field(field.name(), spark_type(field.data_type())?)));
            Struct(fields.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// The file's column of that name. One of the type NULL counts as missing: it holds nothing, and Arrow's writer
/// records that it has no NULLs.
pub fn find_column<'a>(decoded: &'a Schema, name: &str) -> Option<(usize, &'a FieldRef)> {
    columns::find(decoded.fields(), name).filter(|(_, field)| !field.data_type().is_null())
}

/// Whether every value of the Spark type `from` keeps its meaning as a `to`. Structs may gain and lose fields.
pub fn widens(from: &DataType, to: &DataType) -> bool {
    use DataType::*;
    match (from, to) {
        (Null, _) | (Int8, Int16) | (Int8 | Int16, Int32) | (Int8 | Int16 | Int32, Int64 | Float64) => true,
        (Float32, Float64) | (Binary, Utf8View) | (Utf8View, Binary) => true,
        (Timestamp(..), Timestamp(..)) | (Date32, Timestamp(_, None)) => true,
        // Spark stores intervals as counts of months and of microseconds.
        (Int32, Interval(IntervalUnit::YearMonth)) | (Int64, Duration(_)) => true,
        (Int8 | Int16 | Int32, Decimal128(..)) => widens(&Decimal128(10, 0), to),
        (Int64, Decimal128(..)) => widens(&Decimal128(20, 0), to),
        (Decimal128(precision, scale), Decimal128(to_precision, to_scale)) => {
            scale <= to_scale && *precision as i8 - scale <= *to_precision as i8 - to_scale
        }
        (List(from), List(to)) => widens(from.data_type(), to.data_type()),
        (Map(from, _), Map(to, _)) => widens(from.data_type(), to.data_type()),
        (Struct(from), Struct(to)) => to
            .iter()
            .all(|to| columns::find(from, to.name()).is_none_or(|(_, from)| widens(from.data_type(), to.data_type()))),
        _ => from == to,
    }
}

/// The fields of both, each with the wider of its types.
pub fn merge(earlier: &Fields, later: &Fields) -> Result<Fields, String> {
    let mut merged = earlier.to_vec();
    for field in later {
        match columns::find(earlier, field.name()) {
            Some((index, known)) => {
                let data_type = merge_types(known.name(), known.data_type(), field.data_type())?;
                merged[index] = Arc::new(columns::field(known.name(), data_type));
            }
            None => merged.push(field.clone()),
        }
    }
    Ok(merged.into())
}

fn merge_types(name: &str, earlier: &DataType, later: &DataType) -> Result<DataType, String> {
    Ok(match (earlier, later) {
        (DataType::Struct(earlier), DataType::Struct(later)) => DataType::Struct(merge(earlier, later)?),
        (DataType::List(earlier), DataType::List(later)) => {
            array_of(merge_types(name, earlier.data_type(), later.data_type())?)
        }
        (DataType::Map(earlier, _), DataType::Map(later, _)) => {
            let (earlier, later) = (columns::key_and_value(earlier), columns::key_and_value(later));
            map_of(merge_types(name, earlier.0, later.0)?, merge_types(name, earlier.1, later.1)?)
        }
        _ if widens(later, earlier) => earlier.clone(),
        _ if widens(earlier, later) => later.clone(),
        _ => return Err(conflict(name, later, earlier)),
    })
}

pub fn conflict(name: &str, in_file: &DataType, in_table: &DataType) -> String {
    format!(
        "its column {name} is {}, but the table's is {}. Rewrite the file, or declare a type that holds both.",
        type_name(in_file),
        type_name(in_table)
    )
}

#[cfg(test)]
mod tests {
    use datafusion::parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
    use datafusion::parquet::file::metadata::{FileMetaData, ParquetMetaData};
    use datafusion::parquet::schema::parser::parse_message_type;

    use super::*;

    #[test]
    fn the_reader_accepts_the_decoded_schema_of_older_layouts() {
        let message = "message m {
            repeated binary bare (UTF8);
            optional group two_levels (LIST) { repeated int96 array; }
            optional group hive (LIST) { repeated group bag { optional binary array_element (UTF8); } }
            optional group pairs (MAP) {
                repeated group map (MAP_KEY_VALUE) { required binary key (UTF8) = 7; optional int96 value; }
            }
            optional int64 nanos (TIMESTAMP(NANOS,false));
        }";
        let file = Arc::new(SchemaDescriptor::new(Arc::new(parse_message_type(message).unwrap())));
        let decoded = Arc::new(decoded_schema(&file).unwrap());
        let footer = ParquetMetaData::new(FileMetaData::new(1, 0, None, None, file, None), Vec::new());
        let reader =
            ArrowReaderMetadata::try_new(Arc::new(footer), ArrowReaderOptions::new().with_schema(decoded)).unwrap();
        let types = reader.schema().fields().iter().map(|field| type_name(&spark_type(field.data_type()).unwrap()));
        assert_eq!(
            types.collect::<Vec<_>>(),
            ["array<string>", "array<timestamp>", "array<string>", "map<string,timestamp>", "timestamp_ntz"]
        );
    }
}

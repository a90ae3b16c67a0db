//! Rows as lines of JSON.

use datafusion::arrow::array::StructArray;
use datafusion::arrow::datatypes::DataType;

use crate::error::{Result, bail};
use crate::values::records::{Options, Write, json};
use crate::values::types::{map_parts, type_name};

pub fn lines<'a>(rows: &'a StructArray, options: &Options) -> Result<Write<'a>> {
    if options.flag("multiLine", false)? {
        bail!(Unsupported, "A JSON table with multiLine cannot be written: Spark would read one row of each file.");
    }
    if let Some(field) = rows.fields().iter().find(|field| !has_string_keys(field.data_type())) {
        let (name, data_type) = (field.name(), type_name(field.data_type()));
        bail!(Unsupported, "The column {name} is {data_type}, but a map in JSON needs STRING keys. Cast them.");
    }
    json::writer(rows, options)
}

/// Spark writes other keys, and then fails to read them.
fn has_string_keys(data_type: &DataType) -> bool {
    match data_type {
        DataType::Struct(fields) => fields.iter().all(|field| has_string_keys(field.data_type())),
        DataType::List(element) => has_string_keys(element.data_type()),
        _ => map_parts(data_type).is_none_or(|(key, value)| key.is_string() && has_string_keys(value)),
    }
}

//! The schemas and the options that the functions of JSON and CSV take.

use std::sync::LazyLock;

use datafusion::arrow::array::AsArray;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType::{self, Duration, Interval};
use datafusion::common::ScalarValue;
use regex::Regex;
use serde_json::Value;

use super::Call;
use crate::error::{ErrorKind, Result, bail};
use crate::sql::kernels::{Kernel, Run};
use crate::sql::syntax::types::{from_text, schema_from_text};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::is_or_holds;
use crate::sql::typed::nested::check_size;
use crate::values::types::{STRING, array_of, map_of, map_parts, struct_of};

pub const TIMES: &[&str] = &["timeZone", "dateFormat", "timestampFormat", "timestampNTZFormat"];
/// `multiLine` is for files, and has no effect here or in Spark.
pub const READING: &[&str] = &["mode", "columnNameOfCorruptRecord", "multiLine"];

/// A kernel over `value`. The call's remaining argument, if any, is a map of options, which must be among `known`.
pub fn with_options(mut call: Call, value: Typed, known: &[&[&str]], output: DataType, run: Run) -> Result<Typed> {
    let mut arguments = vec![value, Typed::string("timeZone"), call.rules.zone_argument()];
    if let Some(options) = call.arguments.pop() {
        for (name, value) in pairs(&options, call.name)? {
            if !known.concat().iter().any(|known| known.eq_ignore_ascii_case(&name)) {
                bail!(
                    Unsupported,
                    "The option {name} of {} is not supported. It has {}.",
                    call.name,
                    known.concat().join(", ")
                );
            }
            arguments.extend([name, value].map(Typed::string));
        }
    }
    Ok(Typed::apply(Kernel::new(call.name, output, run).rejecting_values(), arguments))
}

fn pairs(options: &Typed, function: &str) -> Result<Vec<(String, String)>> {
    let invalid =
        || ErrorKind::TypeMismatch.error(format!("The options of {function} must be a map of constant strings."));
    let Some(ScalarValue::Map(map)) = options.as_constant() else { return Err(invalid()) };
    let entries = map.value(0);
    if !map_parts(&options.data_type).is_some_and(|(key, value)| key.is_string() && value.is_string()) {
        return Err(invalid());
    }
    let (names, values) = (cast(entries.column(0), &STRING)?, cast(entries.column(1), &STRING)?);
    let pairs = names.as_string_view().iter().zip(values.as_string_view());
    pairs.map(|(name, value)| Some((name?.into(), value?.into()))).collect::<Option<_>>().ok_or_else(invalid)
}

/// The result is a constant, so that it can be another call's schema.
pub fn schema_of(mut call: Call, known: &[&[&str]], run: Run) -> Result<Typed> {
    if call.arguments[0].as_text().is_none() {
        bail!(TypeMismatch, "{} needs a constant string.", call.name);
    }
    let text = call.next_as(&STRING)?;
    with_options(call, text, known, STRING, run)
}

/// Takes the second argument: a type, a list of fields, or the JSON that Spark makes of a schema.
pub fn take_schema(call: &mut Call) -> Result<DataType> {
    static LIMITED_STRING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(varchar|char|character)\s*\(\s*\d").expect("a valid pattern"));
    let argument = call.arguments.remove(1);
    let Some(text) = argument.as_text() else {
        bail!(TypeMismatch, "The schema of {} must be a constant string, such as 'a INT, b STRING'.", call.name);
    };
    if LIMITED_STRING.is_match(text) {
        bail!(TypeMismatch, "The schema of {} cannot have CHAR or VARCHAR. Use STRING.", call.name);
    }
    let schema = match serde_json::from_str(text).ok().as_ref().and_then(described_type) {
        Some(schema) => schema,
        None => schema_from_text(text)?,
    };
    check_size(&schema)?;
    if is_or_holds(&schema, |part| matches!(part, Interval(_) | Duration(_))) {
        bail!(Unsupported, "Intervals are not supported in the schema of {}. Read a STRING and cast it.", call.name);
    }
    Ok(schema)
}

fn described_type(json: &Value) -> Option<DataType> {
    if let Some(name) = json.as_str() {
        return from_text(name).ok();
    }
    Some(match json["type"].as_str()? {
        "array" => array_of(described_type(&json["elementType"])?),
        "map" => map_of(described_type(&json["keyType"])?, described_type(&json["valueType"])?),
        "struct" => {
            let field = |field: &Value| Some((field["name"].as_str()?.to_owned(), described_type(&field["type"])?));
            struct_of(json["fields"].as_array()?.iter().map(field).collect::<Option<Vec<_>>>()?)
        }
        _ => return None,
    })
}

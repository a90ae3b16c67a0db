//! Functions of JSON in strings.

use datafusion::arrow::datatypes::DataType::{self, Int32, List, Map, Struct};
use datafusion::common::ScalarValue;

use super::records::{self, READING, TIMES};
use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Run, json};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::is_or_holds;
use crate::values::types::{STRING, array_of, map_parts, struct_of, type_name};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("get_json_object(json, path) - The part of the document at a path such as '$.items[0].name', as text.",
        2..=2, |call| of_strings(call, STRING, json::get_object)),
    scalar("json_array_length(json) - The number of elements of the outermost array.", 1..=1,
        |call| of_strings(call, Int32, json::array_length)),
    scalar("json_object_keys(json) - The keys of the outermost object.", 1..=1,
        |call| of_strings(call, array_of(STRING), json::object_keys)),
    scalar("from_json(json, schema[, options]) - The document as a struct, an array or a map.", 2..=3, from_json),
    scalar("to_json(value[, options]) - A struct, an array or a map as a document.", 1..=2, to_json),
    scalar("schema_of_json(json[, options]) - The type of a constant document, as `from_json` takes it.", 1..=2,
        |call| records::schema_of(call, READ_OPTIONS, json::schema::schema_of_json)),
];

const READ_OPTIONS: &[&[&str]] = &[INFERENCE, SYNTAX, READING, TIMES];
const INFERENCE: &[&str] = &["primitivesAsString", "prefersDecimal", "inferTimestamp", "dropFieldIfAllNull"];
const SYNTAX: &[&str] = &[
    "allowBackslashEscapingAnyCharacter",
    "allowComments",
    "allowNonNumericNumbers",
    "allowNumericLeadingZeros",
    "allowSingleQuotes",
    "allowUnquotedControlChars",
    "allowUnquotedFieldNames",
];

/// These take no other type in place of a string.
fn of_strings(call: Call, output: DataType, run: Run) -> Result<Typed> {
    (0..call.arguments.len()).try_for_each(|position| call.require(position, DataType::is_string))?;
    call.kernel(&[STRING], output, run)
}

/// `json_tuple(json, key, ...)`, as a struct of strings that is never NULL.
pub fn tuple(call: Call) -> Result<Typed> {
    let fields = (1..call.arguments.len()).map(|position| (format!("c{}", position - 1), STRING));
    let output = struct_of(fields);
    of_strings(call, output, json::tuple)
}

fn from_json(mut call: Call) -> Result<Typed> {
    let schema = records::take_schema(&mut call)?;
    if !schema.is_nested() {
        bail!(TypeMismatch, "from_json gives a struct, an array or a map, not {}.", type_name(&schema));
    }
    if is_or_holds(&schema, |part| map_parts(part).is_some_and(|(key, _)| !key.is_string())) {
        bail!(TypeMismatch, "The keys of a map in from_json must be strings.");
    }
    call.require(0, DataType::is_string)?;
    let text = call.next_as(&STRING)?;
    records::with_options(call, text, READ_OPTIONS, schema, json::decode::from_json)
}

fn to_json(mut call: Call) -> Result<Typed> {
    call.require(0, |given| matches!(given, Struct(_) | List(_) | Map(..)))?;
    let value = call.next();
    if value.data_type.is_null() {
        return Ok(Typed::constant(ScalarValue::Utf8View(None)));
    }
    records::with_options(call, value, &[&["pretty", "ignoreNullFields"], TIMES], STRING, json::to_json)
}

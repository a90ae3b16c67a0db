//! Functions of one line of CSV in a string.

use datafusion::arrow::datatypes::DataType::{self, Struct};

use super::records::{self, READING, TIMES};
use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::csv;
use crate::sql::typed::Typed;
use crate::values::types::{STRING, type_name};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("from_csv(line, schema[, options]) - The line's cells as a struct.", 2..=3, from_csv),
    scalar("to_csv(struct[, options]) - The struct's fields as a line.", 1..=2, |mut call| match call.next() {
        value @ Typed { data_type: Struct(_), .. } => {
            records::with_options(call, value, &[&["quoteAll"], SYNTAX, TIMES], STRING, csv::encode::to_csv)
        }
        other => call.mismatch(&other),
    }),
    scalar("schema_of_csv(line[, options]) - The type of a constant line, as `from_csv` takes it.", 1..=2,
        |call| records::schema_of(call, READ_OPTIONS, csv::decode::schema_of_csv)),
];

const READ_OPTIONS: &[&[&str]] = &[&["nanValue", "positiveInf", "negativeInf"], SYNTAX, READING, TIMES];
const SYNTAX: &[&str] = &[
    "sep",
    "delimiter",
    "quote",
    "escape",
    "nullValue",
    "emptyValue",
    "ignoreLeadingWhiteSpace",
    "ignoreTrailingWhiteSpace",
];

fn from_csv(mut call: Call) -> Result<Typed> {
    let schema = records::take_schema(&mut call)?;
    let is_cell = |data_type: &DataType| !data_type.is_nested() && !data_type.is_null();
    if !matches!(&schema, Struct(fields) if fields.iter().all(|field| is_cell(field.data_type()))) {
        bail!(TypeMismatch, "from_csv gives a struct with no nested fields, not {}.", type_name(&schema));
    }
    call.require(0, DataType::is_string)?;
    let line = call.next_as(&STRING)?;
    records::with_options(call, line, READ_OPTIONS, schema, csv::decode::from_csv)
}

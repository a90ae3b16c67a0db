//! What the functions of JSON and of CSV share: their options, and the columns that they fill.

mod column;
mod scalars;

pub use column::Column;
use datafusion::arrow::datatypes::DataType;
pub use scalars::{decimal, decimal_digits};

use super::Batch;
use crate::error::{Result, bail};
use crate::values::records::Options;

/// They follow the kernel's first argument, as constant strings.
pub fn options<'a>(batch: &'a Batch) -> Options<'a> {
    let text = |index| batch.strings(index).at(0);
    Options::new((1..batch.arguments.len()).step_by(2).map(|index| (text(index), text(index + 1))))
}

/// What becomes of a record that does not fit its schema.
pub struct Misfits {
    function: &'static str,
    is_fatal: bool,
    /// The field that holds the record's text.
    pub field: Option<usize>,
}

impl Misfits {
    pub fn new(function: &'static str, batch: &Batch, options: &Options) -> Result<Self> {
        let mode = options.get("mode").unwrap_or("PERMISSIVE");
        let is_fatal = mode.eq_ignore_ascii_case("FAILFAST");
        if !is_fatal && !mode.eq_ignore_ascii_case("PERMISSIVE") {
            bail!(InvalidValue, "The mode of {function} must be PERMISSIVE or FAILFAST, not {mode}.");
        }
        let name = options.get("columnNameOfCorruptRecord").unwrap_or("_corrupt_record");
        let field = if let DataType::Struct(fields) = batch.output { fields.find(name) } else { None };
        if field.is_some_and(|(_, field)| !field.data_type().is_string()) {
            bail!(TypeMismatch, "The field {name} holds malformed records, so it must be a STRING.");
        }
        Ok(Self { function, is_fatal, field: field.map(|(index, _)| index) })
    }

    /// `records` already ends with what could be read of the record.
    pub fn note(&self, records: &mut Column, text: &str) -> Result<()> {
        if self.is_fatal {
            let advice = "The mode PERMISSIVE gives NULL for what does not fit.";
            bail!(MalformedRecord, "{} cannot read '{text:.100}' by its schema. {advice}", self.function);
        }
        if let Some(field) = self.field {
            let row = records.len() - 1;
            records.parts[field].truncate(row);
            records.parts[field].push_text(text);
        }
        Ok(())
    }
}

//! Which of Spark's options a table may have. One that could change answers is honoured or refused by name.

use super::definition::{Format, TableDefinition};
use crate::error::{Result, bail};

/// The options that are honoured, or that cannot change what is read.
fn known(format: Format) -> impl Iterator<Item = &'static str> {
    let common = "path recursiveFileLookup mergeSchema compression serialization.format partitionOverwriteMode";
    let text = "mode multiLine dateFormat timestampFormat timestampNTZFormat timeZone encoding charset samplingRatio";
    let own = match format {
        Format::Parquet => "",
        Format::Csv => {
            "header inferSchema sep delimiter quote escape comment nullValue enforceSchema ignoreLeadingWhiteSpace \
             ignoreTrailingWhiteSpace maxColumns maxCharsPerColumn quoteAll escapeQuotes"
        }
        Format::Json => "ignoreNullFields",
        Format::Text => {
            "field.delim collection.delim colelction.delim mapkey.delim line.delim escape.delim \
             serialization.escape.crlf serialization.null.format skip.header.line.count"
        }
    };
    [common, if matches!(format, Format::Csv | Format::Json) { text } else { "" }, own]
        .into_iter()
        .flat_map(str::split_whitespace)
}

/// Options that are accepted only with the value that Tailgate behaves by.
const FIXED: [(&str, &str); 13] = [
    ("ignoreCorruptFiles", "false"),
    ("ignoreMissingFiles", "false"),
    ("datetimeRebaseMode", "CORRECTED"),
    ("int96RebaseMode", "CORRECTED"),
    ("serialization.encoding", "UTF-8"),
    ("locale", "en-US"),
    ("lineSep", "\n"),
    ("preferDate", "true"),
    ("primitivesAsString", "false"),
    ("prefersDecimal", "false"),
    ("inferTimestamp", "false"),
    ("allowComments", "false"),
    ("dropFieldIfAllNull", "false"),
];

pub fn check(table: &TableDefinition) -> Result<()> {
    for (key, value) in &table.options {
        match FIXED.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) {
            Some((_, fixed)) if fixed.eq_ignore_ascii_case(value) => {}
            Some((name, fixed)) => bail!(Unsupported, "The option {name} can only be {fixed:?}, not {value:?}."),
            None if known(table.format).any(|name| name.eq_ignore_ascii_case(key)) => {}
            None => bail!(
                Unsupported,
                "The option {key} is not supported for {} tables. These are: {}.",
                table.format.name(),
                known(table.format).collect::<Vec<_>>().join(", ")
            ),
        }
    }
    Ok(())
}

/// `name` is spelled as in Spark's manual.
pub fn text<'a>(table: &'a TableDefinition, name: &str) -> Option<&'a str> {
    table.options.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

pub fn flag(table: &TableDefinition, name: &str) -> Result<Option<bool>> {
    let Some(value) = text(table, name) else { return Ok(None) };
    match value.to_ascii_lowercase().parse() {
        Ok(flag) => Ok(Some(flag)),
        Err(_) => bail!(InvalidValue, "The option {name} must be true or false, not {value:?}."),
    }
}

//! Hive's delimited text, as its `LazySimpleSerDe` reads and writes it.
//!
//! The format has no quotes and no errors: a value that is missing or unreadable is NULL, and extra ones are dropped.

mod read;
mod scalars;
mod write;

use datafusion::arrow::datatypes::{DataType, Fields};
pub use read::{HiveDecoder, builder};
pub use write::lines;

use crate::catalog::definition::TableDefinition;
use crate::catalog::options;
use crate::error::{Result, bail};
use crate::values::types::map_parts;

/// The options that give the separators of the first levels.
const SEPARATOR_OPTIONS: [&str; 3] = ["field.delim", "collection.delim", "mapkey.delim"];

#[derive(Debug)]
pub struct Options {
    /// For each level of nesting. Rows, structs and arrays take up one, and maps two.
    separators: [u8; 8],
    escape: Option<u8>,
    escapes_line_breaks: bool,
    null: String,
    header_lines: usize,
}

impl Options {
    pub fn new(table: &TableDefinition) -> Result<Self> {
        // Hive does not tell a table's properties from those of its format.
        let text = |name| options::text(table, name).or(table.properties.get(name).map(String::as_str));
        let byte = |name| text(name).filter(|text| !text.is_empty()).map(|text| byte(name, text)).transpose();
        let mut separators = [1, 2, 3, 4, 5, 6, 7, 8];
        // Hive 2 stores the second under a misspelt name.
        let older_names = ["serialization.format", "colelction.delim"].into_iter().enumerate();
        for (level, name) in older_names.chain(SEPARATOR_OPTIONS.into_iter().enumerate()) {
            separators[level] = byte(name)?.unwrap_or(separators[level]);
        }
        if text("line.delim").is_some_and(|ending| !matches!(ending, "\n" | "10")) {
            bail!(Unsupported, "The option line.delim can only be \"\\n\".");
        }
        let Ok(header_lines) = text("skip.header.line.count").unwrap_or("0").trim().parse() else {
            bail!(InvalidValue, "The option skip.header.line.count must be a count of lines.");
        };
        Ok(Self {
            separators,
            escape: byte("escape.delim")?,
            escapes_line_breaks: text("serialization.escape.crlf").is_some_and(|it| it.eq_ignore_ascii_case("true")),
            null: text("serialization.null.format").unwrap_or("\\N").to_owned(),
            header_lines,
        })
    }

    /// Those that the columns need. Fails if there are too few.
    fn separators_of(&self, fields: &Fields) -> Result<&[u8]> {
        let deepest = fields.iter().max_by_key(|field| levels(field.data_type()));
        match self.separators.get(..=deepest.map_or(0, |field| levels(field.data_type()))) {
            Some(separators) => Ok(separators),
            None => bail!(
                Unsupported,
                "The column {} is nested too deeply for Hive's text, which has 8 separators. Use Parquet.",
                deepest.map_or("", |field| field.name())
            ),
        }
    }
}

/// A number stands for the character with that code.
fn byte(option: &str, text: &str) -> Result<u8> {
    match (text.parse::<i8>(), text.as_bytes()) {
        (Ok(code @ 0..), _) if !matches!(code as u8, b'\n' | b'\r') => Ok(code as u8),
        (Err(_), &[byte]) if !matches!(byte, b'\n' | b'\r') => Ok(byte),
        _ => bail!(Unsupported, "The option {option} must be one ASCII character, not a line break; it is {text:?}."),
    }
}

fn levels(data_type: &DataType) -> usize {
    match data_type {
        DataType::Struct(fields) => 1 + fields.iter().map(|field| levels(field.data_type())).max().unwrap_or(0),
        DataType::List(element) => 1 + levels(element.data_type()),
        _ => map_parts(data_type).map_or(0, |(key, value)| 2 + levels(key).max(levels(value))),
    }
}

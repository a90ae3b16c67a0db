//! CSV: its options, and the decoder that matches a file's cells to the table's columns.

mod evidence;
mod inference;
mod layout;
mod rows;
mod splitter;
mod totals;
mod write;

use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::Fields;
pub use inference::infer;
use rows::Rows;
use splitter::Dialect;
pub use write::{header, lines};

use super::cells::{self, CellBuilder};
use super::input::Input;
use super::{Decoder, ValueOptions};
use crate::catalog::definition::TableDefinition;
use crate::catalog::options;
use crate::error::{Error, Result, bail};
use crate::values::TimeZone;
use crate::values::types::same_name;

#[derive(Debug)]
pub struct Options {
    dialect: Dialect,
    /// Whether each file's separator and header line are worked out from the file, and rows of empty cells skipped.
    everyday: bool,
    header: bool,
    infer_schema: bool,
    enforce_schema: Option<bool>,
    null_value: String,
}

impl Options {
    /// With Spark's defaults.
    pub fn new(table: &TableDefinition) -> Result<Self> {
        let flag = |name| Ok::<_, Error>(options::flag(table, name)?.unwrap_or(false));
        let character = |name, default| match options::text(table, name).map(str::as_bytes) {
            None => Ok(default),
            Some([] | [0]) => Ok(None),
            Some(&[character]) => Ok::<_, Error>(Some(character)),
            Some(_) => bail!(InvalidValue, "The option {name} must be one ASCII character."),
        };
        let separator =
            options::text(table, "sep").or(options::text(table, "delimiter")).unwrap_or(",").replace("\\t", "\t");
        if separator.is_empty() || separator.contains(['\r', '\n']) {
            bail!(InvalidValue, "The option sep cannot be empty or hold a line break.");
        }
        Ok(Self {
            dialect: Dialect {
                separator,
                quote: character("quote", Some(b'"'))?,
                escape: character("escape", Some(b'\\'))?,
                comment: character("comment", None)?,
                trim_start: flag("ignoreLeadingWhiteSpace")?,
                trim_end: flag("ignoreTrailingWhiteSpace")?,
            },
            everyday: false,
            header: flag("header")?,
            infer_schema: flag("inferSchema")?,
            enforce_schema: options::flag(table, "enforceSchema")?,
            null_value: options::text(table, "nullValue").unwrap_or_default().to_owned(),
        })
    }

    pub fn everyday() -> Self {
        Self {
            dialect: Dialect {
                separator: ",".into(),
                quote: Some(b'"'),
                escape: None,
                comment: None,
                trim_start: true,
                trim_end: true,
            },
            everyday: true,
            header: true,
            infer_schema: true,
            enforce_schema: None,
            null_value: String::new(),
        }
    }
}

pub fn builders(fields: &Fields, values: &ValueOptions, zone: TimeZone) -> Result<Vec<Box<dyn CellBuilder>>> {
    fields
        .iter()
        .map(|field| cells::column_builder(field.name(), field.data_type(), values.spelling_of(field), zone))
        .collect()
}

pub struct CsvDecoder {
    rows: Rows,
    permissive: bool,
    fields: Fields,
    /// For each of `fields`, its cell in a row, if this file has it.
    positions: Vec<Option<usize>>,
    builders: Vec<Box<dyn CellBuilder>>,
}

impl CsvDecoder {
    /// `projected` is the part of `table` to decode.
    pub fn new(
        input: Input,
        options: &Arc<Options>,
        values: &ValueOptions,
        table: &Fields,
        projected: Fields,
        zone: TimeZone,
    ) -> Result<Self> {
        let mut rows = Rows::open(input, options, values.permissive)?;
        let positions = match positions_by_name(&rows, options, table)? {
            Some(positions) => positions,
            None => {
                rows.expect_columns(table.len());
                (0..table.len()).map(Some).collect()
            }
        };
        Ok(Self {
            rows,
            permissive: values.permissive,
            positions: projected.iter().map(|field| positions[table.find(field.name())?.0]).collect(),
            builders: builders(&projected, values, zone)?,
            fields: projected,
        })
    }
}

/// Where the header puts each of the table's columns, or `None` if they go by position.
fn positions_by_name(rows: &Rows, options: &Options, table: &Fields) -> Result<Option<Vec<Option<usize>>>> {
    let header = rows.names();
    if !options.header || options.enforce_schema == Some(true) || header.is_empty() {
        return Ok(None);
    }
    let positions: Vec<_> =
        table.iter().map(|field| header.iter().position(|name| same_name(name, field.name()))).collect();
    if positions.iter().all(Option::is_some) || options.everyday && positions.iter().any(Option::is_some) {
        return Ok(Some(positions));
    }
    // Declared names may replace the header's, as in Spark, so long as the header does not contradict their order.
    let in_order =
        positions.iter().enumerate().all(|(index, position)| position.is_none_or(|position| position == index));
    if in_order && !options.everyday && options.enforce_schema.is_none() {
        return Ok(None);
    }
    Err(rows.foreign_header(table.iter().map(|field| field.name().as_str())))
}

impl Decoder for CsvDecoder {
    fn decode_record(&mut self) -> Result<bool> {
        if !self.rows.advance()? {
            return Ok(false);
        }
        for ((builder, position), field) in self.builders.iter_mut().zip(&self.positions).zip(&self.fields) {
            match position.and_then(|position| self.rows.value(position)) {
                Some(cell) if builder.append(cell) => {}
                Some(cell) if !self.permissive && !cell.is_empty() => {
                    return Err(self.input().error(cells::misfit_in_file(field.name(), field.data_type(), cell)));
                }
                _ => builder.append_null(),
            }
        }
        Ok(true)
    }

    fn finish(&mut self) -> Result<Vec<ArrayRef>> {
        Ok(self.builders.iter_mut().map(|builder| builder.finish()).collect())
    }

    fn input(&self) -> &Input {
        self.rows.input()
    }
}

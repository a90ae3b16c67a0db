//! Writes the files of CSV, JSON and Hive's text tables, with the bytes that Spark would write.
//!
//! Invariant: a row that would be read back as other rows, or with its values in other places, fails the write.

use std::fs::File;
use std::io::{self, Write as _};
use std::sync::Arc;

use datafusion::arrow::array::{RecordBatch, StructArray};
use datafusion::arrow::datatypes::{Fields, Schema};

use super::compression::{Compression, Sink};
use super::input::MAX_RECORD_BYTES;
use super::{Syntax, TextReader, csv, hive, json};
use crate::catalog::definition::TableDefinition;
use crate::catalog::encoder::Encoder;
use crate::catalog::{columns, options};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::values::TimeZone;
use crate::values::records::{Options, Write};
use crate::values::types::same_name;

const BUFFER_BYTES: usize = 128 << 10;

#[derive(Clone)]
pub struct TextWriter {
    syntax: Syntax,
    fields: Fields,
    /// The session's time zone, and then the table's options.
    options: Arc<[(String, String)]>,
    compression: Compression,
    header: Arc<[u8]>,
}

impl TextWriter {
    /// Fails on options and column types that could not be written, or not read back.
    pub fn new(table: &TableDefinition, session_zone: TimeZone) -> Result<Self> {
        let mut stored = table.columns.clone();
        stored.retain(|column| !table.partition_columns.iter().any(|name| same_name(name, &column.name)));
        let fields = columns::to_fields(&stored);
        options::check(table)?;
        let reader = TextReader::new(table)?;
        reader.check_types(&fields)?;

        let zone = ("timeZone".to_owned(), session_zone.to_string());
        let mut writer = Self {
            syntax: reader.syntax,
            fields,
            options: [zone].into_iter().chain(table.options.clone()).collect(),
            compression: Compression::for_writing(options::text(table, "compression"))?,
            header: Arc::default(),
        };
        if matches!(writer.syntax, Syntax::Csv(_)) {
            writer.header = csv::header(&writer.fields, &writer.options())?.into();
        }
        let no_rows = RecordBatch::new_empty(Arc::new(Schema::new(writer.fields.clone())));
        drop(writer.lines(&no_rows.into())?);
        Ok(writer)
    }

    /// What the name of each file ends with.
    pub fn extension(&self) -> String {
        let format = match self.syntax {
            Syntax::Csv(_) => ".csv",
            Syntax::Json => ".json",
            Syntax::Hive(_) => "",
        };
        format!("{format}{}", self.compression.extension())
    }

    pub fn encoder(&self, file: File) -> Result<Box<dyn Encoder>> {
        let sink = self.compression.sink(file).map_err(unwritable)?;
        Ok(Box::new(TextEncoder { writer: self.clone(), sink, buffer: self.header.to_vec() }))
    }

    fn options(&self) -> Options<'_> {
        Options::new(self.options.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// What writes each row, without its line break.
    fn lines<'a>(&'a self, rows: &'a StructArray) -> Result<Write<'a>> {
        match &self.syntax {
            Syntax::Csv(_) => csv::lines(rows, &self.options()),
            Syntax::Json => json::lines(rows, &self.options()),
            Syntax::Hive(options) => hive::lines(rows, options),
        }
    }

    /// Under the table's names, which JSON writes out. A batch's own are those of the query that made it.
    fn named(&self, batch: &RecordBatch) -> Result<StructArray> {
        let fields = self.fields.iter().zip(batch.columns());
        let fields = fields.map(|(field, column)| columns::field(field.name(), column.data_type().clone()));
        Ok(StructArray::try_new_with_length(fields.collect(), batch.columns().to_vec(), None, batch.num_rows())?)
    }
}

struct TextEncoder {
    writer: TextWriter,
    sink: Box<dyn Sink>,
    buffer: Vec<u8>,
}

impl Encoder for TextEncoder {
    fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let rows = self.writer.named(batch)?;
        let write = self.writer.lines(&rows)?;
        for row in 0..batch.num_rows() {
            let start = self.buffer.len();
            write(&mut self.buffer, row)?;
            self.buffer.push(b'\n');
            if self.buffer.len() - start > MAX_RECORD_BYTES {
                bail!(LimitExceeded, "A row is longer than {} MiB as text. Use Parquet.", MAX_RECORD_BYTES >> 20);
            }
            if self.buffer.len() >= BUFFER_BYTES {
                self.sink.write_all(&self.buffer).map_err(unwritable)?;
                self.buffer.clear();
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.sink.write_all(&std::mem::take(&mut self.buffer)).map_err(unwritable)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.flush()?;
        self.sink.end().map_err(unwritable)
    }
}

fn unwritable(cause: io::Error) -> Error {
    Error::io("write the table's file", cause)
}

/// `why` completes a sentence about the value, and then gives the way out.
pub(super) fn would_be_misread(column: &str, value: &[u8], why: impl std::fmt::Display) -> Error {
    let value = super::cells::excerpt(&String::from_utf8_lossy(value));
    ErrorKind::InvalidValue.error(format!("The column {column} cannot hold {value}, which {why}."))
}

//! Rows as lines of CSV.
//!
//! Spark's defaults are kept where they only tidy a value: padding is trimmed, an empty string is read back as NULL,
//! and times end at the millisecond. Where Spark would lose a row, a pair of quotes that it does not write keeps it.

use datafusion::arrow::array::{Array, StructArray};
use datafusion::arrow::datatypes::{DataType, Fields};

use crate::catalog::text::writer::would_be_misread;
use crate::error::Result;
use crate::values::records::csv::Dialect;
use crate::values::records::{Options, Write, scalar_writer};

/// With its line break. Empty if the table has none.
pub fn header(fields: &Fields, options: &Options) -> Result<Vec<u8>> {
    let (cells, mut out) = (Cells::new(fields, options)?, Vec::new());
    if options.flag("header", false)? {
        for (position, field) in fields.iter().enumerate() {
            let start = cells.separate(&mut out, position);
            out.extend_from_slice(field.name().as_bytes());
            cells.trim(&mut out, start);
            cells.quote(&mut out, start, position)?;
        }
        out.push(b'\n');
    }
    Ok(out)
}

pub fn lines<'a>(rows: &'a StructArray, options: &Options<'a>) -> Result<Write<'a>> {
    let cells = Cells::new(rows.fields(), options)?;
    let mut columns = Vec::new();
    for column in rows.columns() {
        let is_binary = *column.data_type() == DataType::Binary;
        columns.push((column.logical_nulls(), is_binary, scalar_writer("CSV", column, options)?));
    }
    Ok(Box::new(move |out, row| {
        let (line, null) = (out.len(), cells.dialect.null.as_bytes());
        let mut first_end = line;
        for (position, (nulls, is_binary, write)) in columns.iter().enumerate() {
            let start = cells.separate(out, position);
            if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
                out.extend_from_slice(null);
                cells.quote(out, start, position)?;
            } else {
                write(out, row)?;
                if *is_binary && str::from_utf8(&out[start..]).is_err() {
                    return cells.refuse(position, &out[start..], "is not UTF-8, as CSV must be. Apply base64 to it");
                }
                cells.trim(out, start);
                if out.len() == start {
                    out.extend(cells.dialect.quote.into_iter().flat_map(|quote| [quote; 2]));
                } else if out[start..] == *null {
                    return cells.refuse(position, null, "would be read as NULL. Choose another nullValue");
                } else {
                    cells.quote(out, start, position)?;
                }
            }
            if position == 0 {
                first_end = out.len();
            }
        }
        if out[line..].iter().all(|&byte| byte <= b' ') {
            let Some(quote) = cells.dialect.quote else {
                return cells.refuse(0, &out[line..], "would be skipped as a blank line. Set the option quote");
            };
            out.insert(first_end, quote);
            out.insert(line, quote);
        }
        Ok(())
    }))
}

struct Cells<'a> {
    fields: &'a Fields,
    dialect: Dialect<'a>,
    quotes_all: bool,
    escapes_quotes: bool,
    is_multi_line: bool,
    comment: Option<u8>,
    /// The bytes without which a cell needs no quotes, unless it is a row's first.
    is_special: [bool; 256],
}

impl<'a> Cells<'a> {
    fn new(fields: &'a Fields, options: &Options<'a>) -> Result<Self> {
        let (dialect, mut is_special) = (Dialect::new(options, true)?, [false; 256]);
        for byte in [b'\n', b'\r', dialect.separator.as_bytes()[0]].into_iter().chain(dialect.quote) {
            is_special[usize::from(byte)] = true;
        }
        Ok(Self {
            fields,
            dialect,
            quotes_all: options.flag("quoteAll", false)?,
            escapes_quotes: options.flag("escapeQuotes", true)?,
            is_multi_line: options.flag("multiLine", false)?,
            comment: options.get("comment").and_then(|comment| comment.bytes().next()),
            is_special,
        })
    }

    /// Returns where the cell starts.
    fn separate(&self, out: &mut Vec<u8>, position: usize) -> usize {
        match self.dialect.separator.as_bytes() {
            _ if position == 0 => {}
            &[separator] => out.push(separator),
            separator => out.extend_from_slice(separator),
        }
        out.len()
    }

    fn trim(&self, out: &mut Vec<u8>, start: usize) {
        let kept = self.dialect.trim(&out[start..]);
        if kept.len() < out.len() - start {
            let (from, length) = (kept.as_ptr().addr() - out.as_ptr().addr(), kept.len());
            out.copy_within(from..from + length, start);
            out.truncate(start + length);
        }
    }

    /// Quotes the cell at the end of `out`, if it needs that.
    fn quote(&self, out: &mut Vec<u8>, start: usize, position: usize) -> Result<()> {
        let (text, Dialect { quote, escape, .. }) = (&out[start..], &self.dialect);
        let is_special = text.iter().any(|&byte| self.is_special[usize::from(byte)]);
        let needs_quotes = is_special && self.holds_syntax(text, position)?
            || position == 0
                && (self.comment.is_some_and(|it| text.starts_with(&[it])) || text.starts_with("\u{feff}".as_bytes()));
        let Some(quote) = *quote else {
            return if needs_quotes {
                self.refuse(position, text, "needs quotes. Set the option quote")
            } else {
                Ok(())
            };
        };
        // Spark's writer takes # for the comment character, though its reader has none.
        if !(needs_quotes || self.quotes_all || position == 0 && self.comment.is_none() && text.starts_with(b"#")) {
            return Ok(());
        }
        if escape.is_none() && text.contains(&quote) {
            return self.refuse(position, text, "holds a quote. Set the option escape");
        }
        let end = out.len();
        out.push(quote);
        for at in start..end {
            let byte = out[at];
            out.extend(escape.filter(|&escape| byte == quote || byte == escape));
            out.push(byte);
        }
        out.push(quote);
        out.drain(start..end);
        Ok(())
    }

    fn holds_syntax(&self, text: &[u8], position: usize) -> Result<bool> {
        if text.iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
            let why = "holds a line break. Create the table with the option multiLine 'true'";
            return if self.is_multi_line { Ok(true) } else { self.refuse(position, text, why) };
        }
        let separator = self.dialect.separator.as_bytes();
        let ends_in_separator = || (1..separator.len()).any(|length| text.ends_with(&separator[..length]));
        let has_quote = |quote| if self.escapes_quotes { text.contains(&quote) } else { text.starts_with(&[quote]) };
        Ok(self.dialect.cell_length(text) < text.len()
            || self.dialect.quote.is_some_and(has_quote)
            || position + 1 < self.fields.len() && ends_in_separator())
    }

    fn refuse<T>(&self, position: usize, text: &[u8], why: &str) -> Result<T> {
        Err(would_be_misread(self.fields[position].name(), text, why))
    }
}

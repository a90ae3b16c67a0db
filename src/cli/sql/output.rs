//! Rows as a table, CSV or JSON, a page at a time, so that a result of any size needs little memory.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use clap::ValueEnum;
use unicode_width::UnicodeWidthStr;

use crate::hs2::client::{Column, Kind};
use crate::oplog::is_unsafe;
use crate::values::TextColumn;

/// A wider value is printed whole, and sticks out of its column.
const MOST_WIDTH: usize = 200;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Csv,
    Json,
}

/// Text that cannot move a terminal's cursor.
pub(super) fn harmless(text: &str, may_break_lines: bool) -> Cow<'_, str> {
    let must_escape = |c: char| if c == '\n' || c == '\t' { !may_break_lines } else { is_unsafe(c) };
    if !text.contains(must_escape) {
        return text.into();
    }
    text.chars().map(|c| if must_escape(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub(super) struct Printer<'a, W> {
    format: Format,
    columns: &'a [Column],
    out: W,
    has_begun: bool,
    /// Of a table. The first page sets them.
    widths: Vec<usize>,
}

impl<'a, W: Write> Printer<'a, W> {
    pub fn new(format: Format, columns: &'a [Column], out: W) -> Self {
        let widths = columns.iter().map(|column| harmless(&column.name, false).width()).collect();
        Self { format, columns, out, has_begun: false, widths }
    }

    pub fn page(&mut self, page: &[TextColumn], rows: usize) -> io::Result<()> {
        match self.format {
            Format::Table => self.table(page, rows),
            Format::Csv => self.csv(page, rows),
            Format::Json => self.json(page, rows),
        }?;
        self.out.flush()
    }

    pub fn end(&mut self) -> io::Result<()> {
        self.begin()?;
        match self.format {
            Format::Table => self.rule(["└", "┴", "┘"]),
            Format::Csv => Ok(()),
            Format::Json => self.out.write_all(b"]\n"),
        }?;
        self.out.flush()
    }

    /// Nothing is printed before the first page, so that a query that fails leaves no header.
    fn begin(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.has_begun, true) {
            return Ok(());
        }
        let names = Vec::from_iter(self.columns.iter().map(|column| column.name.clone()));
        match self.format {
            Format::Table => {
                self.rule(["┌", "┬", "┐"])?;
                self.table_row(&Vec::from_iter(names.iter().map(|name| harmless(name, false).into_owned())))?;
                self.rule(["├", "┼", "┤"])
            }
            Format::Csv => {
                for (index, name) in names.iter().enumerate() {
                    self.out.write_all(if index == 0 { b"" } else { b"," })?;
                    csv_cell(&mut self.out, name.as_bytes())?;
                }
                self.out.write_all(b"\n")
            }
            Format::Json => self.out.write_all(b"["),
        }
    }

    fn table(&mut self, page: &[TextColumn], rows: usize) -> io::Result<()> {
        let (mut cells, mut room) = (Vec::with_capacity(rows * self.columns.len()), Vec::new());
        for row in 0..rows {
            for (index, (column, values)) in self.columns.iter().zip(page).enumerate() {
                let text = match cell(values, row, &mut room) {
                    None => "NULL".into(),
                    Some(bytes) if column.kind == Kind::Binary => hexadecimal(bytes),
                    Some(bytes) => harmless(&String::from_utf8_lossy(bytes), false).into_owned(),
                };
                if !self.has_begun {
                    self.widths[index] = self.widths[index].max(text.width().min(MOST_WIDTH));
                }
                cells.push(text);
            }
        }
        self.begin()?;
        cells.chunks(self.columns.len()).try_for_each(|row| self.table_row(row))
    }

    fn table_row(&mut self, cells: &[String]) -> io::Result<()> {
        for ((text, width), column) in cells.iter().zip(&self.widths).zip(self.columns) {
            let padding = " ".repeat(width.saturating_sub(text.width()));
            let [first, second] = if column.kind == Kind::Number { [&padding, text] } else { [text, &padding] };
            write!(self.out, "│ {first}{second} ")?;
        }
        writeln!(self.out, "│")
    }

    fn rule(&mut self, [left, between, right]: [&str; 3]) -> io::Result<()> {
        let lines = Vec::from_iter(self.widths.iter().map(|width| "─".repeat(width + 2)));
        writeln!(self.out, "{left}{}{right}", lines.join(between))
    }

    fn csv(&mut self, page: &[TextColumn], rows: usize) -> io::Result<()> {
        self.begin()?;
        let mut room = Vec::new();
        for row in 0..rows {
            for (index, (column, values)) in self.columns.iter().zip(page).enumerate() {
                self.out.write_all(if index == 0 { b"" } else { b"," })?;
                match cell(values, row, &mut room) {
                    None => {}
                    Some(bytes) if column.kind == Kind::Binary => self.out.write_all(hexadecimal(bytes).as_bytes())?,
                    Some(text) => csv_cell(&mut self.out, text)?,
                }
            }
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }

    fn json(&mut self, page: &[TextColumn], rows: usize) -> io::Result<()> {
        let (keys, mut room) = (json_keys(self.columns), Vec::new());
        for row in 0..rows {
            if self.has_begun {
                self.out.write_all(b",\n")?;
            }
            self.begin()?;
            for (index, ((column, key), values)) in self.columns.iter().zip(&keys).zip(page).enumerate() {
                self.out.write_all(if index == 0 { b"{" } else { b"," })?;
                self.out.write_all(key.as_bytes())?;
                match (cell(values, row, &mut room), column.kind) {
                    (None, _) => self.out.write_all(b"null")?,
                    (Some(bytes), Kind::Binary) => write!(self.out, "\"{}\"", BASE64_STANDARD.encode(bytes))?,
                    (Some(json), Kind::Boolean | Kind::Nested) => self.out.write_all(json)?,
                    // JSON has no word for NaN or infinity, so those are strings.
                    (Some(number @ [.., b'0'..=b'9']), Kind::Number) => self.out.write_all(number)?,
                    (Some(text), _) => serde_json::to_writer(&mut self.out, &String::from_utf8_lossy(text))?,
                }
            }
            self.out.write_all(b"}")?;
        }
        Ok(())
    }
}

/// `None` for NULL. A binary value comes as it is.
fn cell<'a>(values: &TextColumn, row: usize, room: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    room.clear();
    (!values.is_null(row)).then(|| values.write(room, row)).map(|()| &room[..])
}

fn hexadecimal(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}

/// An empty string is quoted, which tells it from NULL.
fn csv_cell(out: &mut impl Write, text: &[u8]) -> io::Result<()> {
    if !text.is_empty() && !text.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        return out.write_all(text);
    }
    write!(out, "\"{}\"", String::from_utf8_lossy(text).replace('"', "\"\""))
}

/// Each with its colon. Of two columns with one name the second gets a number, or a reader would drop the first.
fn json_keys(columns: &[Column]) -> Vec<String> {
    let (names, mut seen) = (HashSet::<&str>::from_iter(columns.iter().map(|it| it.name.as_str())), HashSet::new());
    let keys = columns.iter().map(|Column { name, .. }| {
        let numbered = (2..).map(|number| format!("{name}_{number}")).filter(|key| !names.contains(key.as_str()));
        let key = std::iter::once(name.clone()).chain(numbered).find(|key| seen.insert(key.clone()));
        format!("{}:", serde_json::Value::from(key))
    });
    keys.collect()
}

//! One CSV file as column names and rows of the right width.

use std::collections::HashSet;
use std::sync::Arc;

use super::layout::{self, Head};
use super::splitter::{Dialect, Record, Stop};
use super::{Options, totals};
use crate::catalog::listing::bad_file;
use crate::catalog::text::cells::excerpt;
use crate::catalog::text::input::Input;
use crate::error::{Error, Result};

const REPEATED_HEADER: &str = "repeats the header. Such lines are skipped.";

pub struct Rows {
    /// Stays at the start of the current record, so that errors name its line.
    input: Input,
    options: Arc<Options>,
    dialect: Dialect,
    permissive: bool,
    record: Record,
    record_bytes: usize,
    names: Vec<String>,
    /// Kept while rows that repeat it are skipped, as files that were joined end to end have them.
    header: Option<Record>,
    finds_totals: bool,
    /// A row has at least `min_cells`, and no value past `max_cells`.
    min_cells: usize,
    max_cells: usize,
    /// What was assumed about the file.
    pub notes: Vec<String>,
}

impl Rows {
    /// Reads up to the first row of data.
    pub fn open(mut input: Input, options: &Arc<Options>, permissive: bool) -> Result<Self> {
        let (mut dialect, mut notes) = (options.dialect.clone(), Vec::new());
        let declared = options.header.then(|| take_separator_line(&mut input)).flatten();
        if let Some(separator) = declared {
            dialect.separator = separator.into();
        }
        if options.everyday {
            let head = match declared {
                Some(_) => Head::split(dialect, input.text(), input.at_end()),
                None => Head::with_likeliest_separator(&dialect, input.text(), input.at_end()),
            };
            if let Some(offset) = head.header_below_title() {
                let title = excerpt(input.text()[..offset].trim());
                input.consume(offset);
                notes.push(format!(
                    "line {} is taken as the header, and {title} above it is skipped.",
                    input.line_at(0)
                ));
            } else if head.may_start_with_title() {
                notes.push(
                    "the first line is taken as the header. If it is a title, as the gap suggests, remove it.".into(),
                );
            }
            dialect = head.dialect;
        }

        let finds_totals = options.everyday;
        let (record, names, options) = (Record::default(), Vec::new(), options.clone());
        let mut rows = Self {
            input,
            options,
            dialect,
            permissive,
            record,
            record_bytes: 0,
            names,
            header: None,
            finds_totals,
            min_cells: 0,
            max_cells: 0,
            notes,
        };
        if rows.next_record()? {
            rows.take_names();
        }
        Ok(rows)
    }

    /// Names the columns after the current record, which is the file's first.
    fn take_names(&mut self) {
        self.expect_cells(self.record.len());
        if !self.options.header {
            self.names = (0..self.record.len()).map(unnamed).collect();
            self.record_bytes = 0;
            return;
        }
        self.names = distinct_names(&self.record);
        if self.options.everyday {
            self.min_cells = self.record.extent();
            self.header = (self.min_cells > 1).then(|| self.record.clone());
        }
        if layout::holds_values(&self.record) {
            self.notes.push(format!(
                "line {} is taken as the header, though it looks like data. \
                 If the file has none, use CREATE TABLE .. USING csv.",
                self.input.line_at(0)
            ));
        }
    }

    /// A file whose first line is narrower than the table dates from before columns were added, unless that line
    /// shows that the file has another separator.
    pub fn expect_columns(&mut self, columns: usize) {
        let is_from_a_table = self.input.file().location.filename().is_some_and(|name| name.starts_with("part-"));
        let is_unsplit = self.record.len() == 1 && layout::SEPARATORS.iter().any(|other| self.cell(0).contains(other));
        let is_older = !self.permissive && (is_from_a_table || !is_unsplit);
        self.expect_cells(if is_older { columns.min(self.record.len()) } else { columns });
    }

    fn expect_cells(&mut self, cells: usize) {
        (self.min_cells, self.max_cells) = (cells, cells);
    }

    /// Empty if the file is.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the column is only there because the header ends with separators.
    pub fn is_trailing(&self, position: usize) -> bool {
        position >= self.min_cells
    }

    pub fn separator(&self) -> &str {
        &self.dialect.separator
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let mut has_row = self.next_record()?;
        while has_row && self.header.as_ref() == Some(&self.record) {
            if !self.notes.last().is_some_and(|note| note.ends_with(REPEATED_HEADER)) {
                self.notes.push(format!("line {} {REPEATED_HEADER}", self.input.line_at(0)));
            }
            has_row = self.next_record()?;
        }
        if !has_row || self.finds_totals && totals::is_labelled(&self.record) && self.is_last()? && self.is_total()? {
            return Ok(false);
        }
        let cells = self.record.len();
        if !self.permissive
            && (cells < self.min_cells || cells > self.max_cells && self.record.extent() > self.max_cells)
        {
            return Err(self.input.error(format!(
                "{} has {cells} cells separated by {:?}, but {} are expected. Mend the line, quoting any value that holds \
                 the separator, or create the table with the option sep, or with mode 'PERMISSIVE' to pad and cut rows.",
                excerpt(self.input.text()[..self.record_bytes].trim_end()),
                self.dialect.separator,
                self.max_cells
            )));
        }
        Ok(true)
    }

    fn is_last(&mut self) -> Result<bool> {
        let is_blank = |it: char| it.is_whitespace() || it == '"' || self.dialect.separator.contains(it);
        while self.input.text()[self.record_bytes..].chars().all(is_blank) {
            if self.input.at_end() {
                return Ok(true);
            }
            self.input.read_more()?;
        }
        Ok(false)
    }

    /// Reads the file again, which spares all other files the adding up.
    fn is_total(&mut self) -> Result<bool> {
        let again = Self::open(Input::open(self.input.file())?, &self.options, self.permissive)?;
        let adds_up = totals::adds_up(&self.record, Self { finds_totals: false, ..again })?;
        let verdict = match adds_up {
            true => "is the total of the rows above it, and is skipped.",
            false => "looks like a total but is not the sum of the rows above it, so it is read as data.",
        };
        self.notes.push(format!("line {} {verdict}", self.input.line_at(0)));
        Ok(adds_up)
    }

    /// Of the current row. Empty past its end.
    pub fn cell(&self, position: usize) -> &str {
        self.record.cell(position)
    }

    /// Of the current row, or `None` for NULL. A pair of quotes is an empty string only if NULL is spelled otherwise.
    pub fn value(&self, position: usize) -> Option<&str> {
        let cell = self.cell(position);
        (cell != self.options.null_value && (!cell.is_empty() || self.record.is_empty_string(position))).then_some(cell)
    }

    /// The error for a header that does not name the table's columns.
    pub fn foreign_header<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Error {
        let (header, columns) = (self.names.join(", "), columns.collect::<Vec<_>>().join(", "));
        let problem = format!(
            "its header has ({header}), but the table has ({columns}). Mend or move the file, \
             or create the table with the option enforceSchema 'true' to read columns by position."
        );
        bad_file(self.input.file(), problem)
    }

    fn next_record(&mut self) -> Result<bool> {
        loop {
            self.input.consume(std::mem::take(&mut self.record_bytes));
            let (problem, offset) = match self.dialect.split(self.input.text(), self.input.at_end(), &mut self.record) {
                Ok(0) => return Ok(false),
                Ok(bytes) => {
                    self.record_bytes = bytes;
                    if self.record.extent() > 0 || self.record.len() > 0 && !self.options.everyday {
                        return Ok(true);
                    }
                    continue;
                }
                Err(Stop::NeedsMore) => {
                    self.input.read_more()?;
                    continue;
                }
                Err(Stop::UnclosedQuote(offset)) => ("is never closed", offset),
                Err(Stop::TextAfterQuote(offset)) => ("closes before the cell ends", offset),
            };
            let cell = excerpt(&self.input.text()[offset..]);
            let fix = "Double the quotes inside a quoted cell, or create the table with the option quote or escape.";
            return Err(self.input.error_at(offset, format!("the quote that opens {cell} {problem}. {fix}")));
        }
    }
}

/// Consumes Excel's `sep=;` line, if the file starts with one.
fn take_separator_line(input: &mut Input) -> Option<char> {
    let line = input.text().split(['\r', '\n']).next()?;
    let (key, value) = line.trim_matches('"').split_once('=')?;
    let separator = value.parse().ok().filter(|_| key.eq_ignore_ascii_case("sep"))?;
    input.consume(line.len());
    Some(separator)
}

fn unnamed(position: usize) -> String {
    format!("_c{position}")
}

/// As in Spark, a blank name is `_c` and its position, and each of a repeated name gets its position appended.
fn distinct_names(header: &Record) -> Vec<String> {
    let mut seen = HashSet::new();
    let repeated: HashSet<_> =
        header.cells().map(|cell| cell.trim().to_lowercase()).filter(|cell| !seen.insert(cell.clone())).collect();
    let distinct = |(position, cell): (usize, &str)| {
        let name = cell.trim();
        if !name.is_empty() && !repeated.contains(&name.to_lowercase()) {
            return name.to_owned();
        }
        let mut name = if name.is_empty() { unnamed(position) } else { format!("{name}{position}") };
        while !seen.insert(name.to_lowercase()) {
            name.push('_');
        }
        name
    };
    header.cells().enumerate().map(distinct).collect()
}

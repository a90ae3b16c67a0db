//! Rows as lines of Hive's text.

use datafusion::arrow::array::{Array, AsArray, StructArray};
use datafusion::arrow::datatypes::DataType;

use super::{Options, SEPARATOR_OPTIONS};
use crate::catalog::text::writer::would_be_misread;
use crate::error::{Error, Result, bail};
use crate::values::records::Write;
use crate::values::text::write_base64;
use crate::values::{TextColumn, TimeZone};

pub fn lines<'a>(rows: &'a StructArray, options: &'a Options) -> Result<Write<'a>> {
    if options.header_lines > 0 {
        bail!(
            Unsupported,
            "A table with skip.header.line.count cannot be written, since Hive and Spark would read different rows \
             from its files. Use a CSV table with the option header."
        );
    }
    let separators = options.separators_of(rows.fields())?;
    let marks: Vec<u8> = separators.iter().copied().chain(options.escape).collect();
    if let Some(repeated) = (1..marks.len()).find(|&at| marks[..at].contains(&marks[at])) {
        let mark = char::from(marks[repeated]);
        bail!(InvalidValue, "The table's separators and escape.delim must all differ, but {mark:?} is two of them.");
    }
    let ends_in_escape = options.null.bytes().rev().take_while(|&byte| Some(byte) == options.escape).count() % 2 == 1;
    if ends_in_escape || options.null.bytes().any(|byte| separators.contains(&byte) || matches!(byte, b'\n' | b'\r')) {
        bail!(InvalidValue, "The option serialization.null.format cannot hold a separator or end in escape.delim.");
    }
    let columns = rows.fields().iter().zip(rows.columns());
    let columns =
        columns.map(|(field, column)| Place { column: field.name(), options, level: 1, ends: 1 }.value(column));
    let write = joined(columns.collect::<Result<_>>()?, separators[0]);
    Ok(Box::new(move |out, row| {
        let start = out.len();
        write(out, row)?;
        if out[start..].starts_with("\u{feff}".as_bytes()) {
            let why = "starts with a byte-order mark that readers drop. Remove that";
            return Err(would_be_misread(rows.fields()[0].name(), &out[start..], why));
        }
        Ok(())
    }))
}

fn joined<'a>(parts: Vec<Write<'a>>, separator: u8) -> Write<'a> {
    Box::new(move |out, row| {
        for (position, write) in parts.iter().enumerate() {
            out.extend((position > 0).then_some(separator));
            write(out, row)?;
        }
        Ok(())
    })
}

/// Where in a row a value stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    column: &'a str,
    options: &'a Options,
    /// That of the separator between the value's parts.
    level: usize,
    /// A bit for each level whose separator would end the value.
    ends: u8,
}

impl<'a> Place<'a> {
    fn inside(self) -> Self {
        Self { level: self.level + 1, ends: self.ends | 1 << self.level, ..self }
    }

    fn value(self, array: &'a dyn Array) -> Result<Write<'a>> {
        let (write, nulls, null) = (self.present(array)?, array.logical_nulls(), self.options.null.as_bytes());
        Ok(Box::new(move |out, row| {
            if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
                out.extend_from_slice(null);
                return Ok(());
            }
            let start = out.len();
            write(out, row)?;
            // Whoever spells NULL as nothing has chosen to read empty values as NULL.
            if !null.is_empty() && out[start..] == *null {
                let why = match array.data_type().is_nested() {
                    true => "is how this array or struct of one NULL is written, and is read as NULL. Use Parquet",
                    false => "would be read as NULL. Choose another serialization.null.format",
                };
                return Err(would_be_misread(self.column, null, why));
            }
            Ok(())
        }))
    }

    fn present(self, array: &'a dyn Array) -> Result<Write<'a>> {
        Ok(match array.data_type() {
            DataType::Struct(_) => {
                let fields = array.as_struct().columns().iter().map(|field| self.inside().value(field));
                joined(fields.collect::<Result<_>>()?, self.options.separators[self.level])
            }
            DataType::List(_) => {
                let list = array.as_list::<i32>();
                self.items(list.value_offsets(), self.inside().value(list.values())?)
            }
            DataType::Map(..) => {
                let (map, entry) = (array.as_map(), self.inside());
                // Only an entry's first separator counts, so its value may hold more.
                let value = Self { level: entry.level + 1, ..entry }.value(map.values())?;
                let pair = vec![entry.inside().value(map.keys())?, value];
                self.items(map.value_offsets(), joined(pair, self.options.separators[entry.level]))
            }
            _ => self.scalar(array)?,
        })
    }

    fn items(self, offsets: &'a [i32], write: Write<'a>) -> Write<'a> {
        let separator = self.options.separators[self.level];
        Box::new(move |out, row| {
            let (start, items) = (out.len(), offsets[row] as usize..offsets[row + 1] as usize);
            for item in items.clone() {
                out.extend((item > items.start).then_some(separator));
                write(out, item)?;
            }
            if out.len() == start && !items.is_empty() {
                let why = "is all of an array, and would be read as an array of nothing. Use Parquet";
                return Err(would_be_misread(self.column, b"", why));
            }
            Ok(())
        })
    }

    fn scalar(self, array: &'a dyn Array) -> Result<Write<'a>> {
        let (column, binaries) = (TextColumn::new(array, TimeZone::UTC)?, array.as_binary_opt::<i32>());
        let is_time = matches!(array.data_type(), DataType::Date32 | DataType::Timestamp(..));
        // Only strings are unescaped when read. In them Hive escapes every separator, in use or not.
        let escape = self.options.escape.filter(|_| array.data_type().is_string());
        let separators = self.options.separators.into_iter().enumerate();
        let separators = separators.filter(|(level, _)| escape.is_some() || self.ends & 1 << level != 0);
        let mut is_special = [false; 256];
        for byte in separators.map(|(_, byte)| byte).chain(self.options.escape).chain(*b"\n\r") {
            is_special[usize::from(byte)] = true;
        }
        Ok(Box::new(move |out, row| {
            let start = out.len();
            match binaries {
                Some(binaries) => write_base64(out, binaries.value(row)),
                None => column.write(out, row),
            }
            let (text, end) = (&out[start..], out.len());
            if is_time && !(text[0].is_ascii_digit() && text[..4] != *b"0000") {
                return Err(would_be_misread(self.column, text, "is outside Hive's years 1 to 9999. Use Parquet"));
            }
            if !text.iter().any(|&byte| is_special[usize::from(byte)]) {
                return Ok(());
            }
            for at in start..end {
                match (out[at], escape) {
                    (byte, _) if !is_special[usize::from(byte)] => out.push(byte),
                    (b'\n', Some(escape)) if self.options.escapes_line_breaks => out.extend([escape, b'n']),
                    (b'\r', Some(escape)) if self.options.escapes_line_breaks => out.extend([escape, b'r']),
                    (byte, Some(escape)) if !matches!(byte, b'\n' | b'\r') => out.extend([escape, byte]),
                    (byte, _) => return Err(self.cannot_escape(&out[start..end], byte, array.data_type())),
                }
            }
            out.drain(start..end);
            Ok(())
        }))
    }

    fn cannot_escape(self, text: &[u8], byte: u8, data_type: &DataType) -> Error {
        let role = match self.options.separators.iter().position(|&separator| separator == byte) {
            Some(level) => SEPARATOR_OPTIONS.get(level).unwrap_or(&"separator of nested values"),
            None => "escape.delim",
        };
        let why = match byte {
            b'\n' | b'\r' => "holds a line break. Set escape.delim, and serialization.escape.crlf to true".to_owned(),
            _ if data_type.is_string() => format!("holds the table's {role}. Set escape.delim, as ESCAPED BY does"),
            _ => format!("holds the table's {role}. Choose another"),
        };
        would_be_misread(self.column, text, why)
    }
}

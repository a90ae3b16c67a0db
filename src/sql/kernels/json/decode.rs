//! `from_json`. A struct's field that does not fit its type is NULL; an element that does not spoils its array or map.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{DataType, ToByteSlice};

use super::reader::{Leniency, Malformed, Parsed, Reader, Token, is_non_number};
use super::text::{Astral, copy};
use crate::error::{Error, Result};
use crate::sql::kernels::Batch;
use crate::sql::kernels::records::{self, Column, Misfits, decimal};
use crate::sql::limits;
use crate::values::calendar::SECOND;
use crate::values::records::TimeReader;

pub fn from_json(batch: &Batch) -> Result<ArrayRef> {
    let (documents, options) = (batch.strings(0), records::options(batch));
    let (misfits, leniency) = (Misfits::new("from_json", batch, &options)?, Leniency::new(&options)?);
    let (mut values, mut names) = (Column::new(batch.output), Names::new(batch.output));
    names.sorted.retain(|&(_, field)| Some(field) != misfits.field);
    let times = TimeReader::new(&options)?;
    let mut decoder =
        Decoder { reader: Reader::new(leniency), leniency, times, has_misfit: false, cells: 0, error: None };
    for row in 0..batch.rows {
        let document = documents.get(row).unwrap_or_default();
        if decoder.document(&mut values, &names, document).is_err() {
            decoder.has_misfit = true;
            values.truncate(row);
            if matches!(batch.output, DataType::Struct(_)) { values.close() } else { values.push_null() }
        }
        if let Some(error) = decoder.error.take() {
            return Err(error);
        }
        if std::mem::take(&mut decoder.has_misfit) {
            misfits.note(&mut values, document)?;
        }
    }
    values.finish()
}

/// The names of a struct's fields with their positions, and the same for each part of the type.
struct Names<'t> {
    sorted: Vec<(&'t str, usize)>,
    parts: Vec<Names<'t>>,
    /// How many fields one value has, those of nested structs included.
    cells: usize,
}

impl<'t> Names<'t> {
    fn new(data_type: &'t DataType) -> Self {
        let fields = match data_type {
            DataType::Struct(fields) => &fields[..],
            DataType::List(part) | DataType::Map(part, _) => std::slice::from_ref(part),
            _ => &[],
        };
        let mut sorted = Vec::from_iter(fields.iter().enumerate().map(|(at, field)| (field.name().as_str(), at)).rev());
        // Of two fields with one name, the last is filled.
        sorted.sort_by_key(|&(name, _)| (name.len(), name));
        sorted.dedup_by_key(|&mut (name, _)| name);
        let parts = Vec::from_iter(fields.iter().map(|field| Self::new(field.data_type())));
        let is_struct = matches!(data_type, DataType::Struct(_));
        let cells = if is_struct { parts.iter().map(|part| 1 + part.cells).sum() } else { 0 };
        Self { sorted, parts, cells }
    }

    fn find(&self, wanted: &str) -> Option<usize> {
        let found =
            self.sorted.binary_search_by(|(name, _)| name.len().cmp(&wanted.len()).then_with(|| name.cmp(&wanted)));
        found.ok().map(|at| self.sorted[at].1)
    }
}

/// Its recursion is bounded by the depth of the type.
struct Decoder<'a> {
    reader: Reader<'a>,
    leniency: Leniency,
    times: TimeReader,
    has_misfit: bool,
    /// Of the structs in arrays and maps. Two bytes of text, `{}`, can make any number of them.
    cells: usize,
    /// One that fails the statement in any mode.
    error: Option<Error>,
}

impl<'a> Decoder<'a> {
    fn document(&mut self, values: &mut Column, names: &Names, document: &'a str) -> Parsed<()> {
        match (self.reader.start(document)?, &values.data_type) {
            (Token::End, _) => values.push_null(),
            (Token::Null, _) => return Err(Malformed),
            (Token::StartObject, DataType::List(element)) if matches!(element.data_type(), DataType::Struct(_)) => {
                self.value(&mut values.parts[0], &names.parts[0], Token::StartObject)?;
                values.close();
            }
            (token, _) => self.value(values, names, token)?,
        }
        Ok(())
    }

    /// After a failure, the caller truncates the column.
    fn value(&mut self, column: &mut Column, names: &Names, token: Token<'a>) -> Parsed<()> {
        use DataType::{Binary, Boolean, Date32, Decimal128, Float32, Float64, Int8, Int16, Int32, Int64, Timestamp};
        match (&column.data_type, token) {
            (_, Token::Null) | (DataType::Null, _) => {
                column.push_null();
                return Ok(());
            }
            (DataType::Struct(_), Token::StartObject) => self.fields(column, names)?,
            (DataType::Map(..), Token::StartObject) => self.entries(&mut column.parts[0], &names.parts[0].parts[1])?,
            (DataType::List(_), Token::StartArray) => {
                while let Some(element) = self.reader.next_inside()? {
                    self.count_cells(&names.parts[0])?;
                    self.value(&mut column.parts[0], &names.parts[0], element)?;
                }
            }
            (DataType::Utf8View, Token::Text(text)) => column.bytes.extend_from_slice(text.decoded().as_bytes()),
            (DataType::Utf8View, _) => copy(&mut column.bytes, &mut self.reader, token, Astral::Escaped)?,
            (Boolean, Token::Boolean(value)) => column.bytes.push(value.into()),
            // Jackson lets a byte be signed or not.
            (Int8, Token::Integer(text)) => put(column, text.parse::<i8>().or(text.parse().map(u8::cast_signed)).ok())?,
            (Int16, Token::Integer(text)) => put(column, text.parse::<i16>().ok())?,
            (Int32, Token::Integer(text)) => put(column, text.parse::<i32>().ok())?,
            (Int64, Token::Integer(text)) => put(column, text.parse::<i64>().ok())?,
            (Float32, _) => put(column, self.float(token)?.parse::<f32>().ok())?,
            (Float64, _) => put(column, self.float(token)?.parse::<f64>().ok())?,
            (to @ Decimal128(..), Token::Integer(text) | Token::Float(text)) => {
                let value = decimal(text, to);
                put(column, value)?;
            }
            (to @ Decimal128(..), Token::Text(text)) => {
                let value = decimal(&text.decoded(), to);
                put(column, value)?;
            }
            (Date32, Token::Text(text)) => put(column, self.date(&text.decoded()))?,
            (Timestamp(_, None), Token::Text(text)) => put(column, self.checked(self.times.local(&text.decoded())))?,
            (Timestamp(..), Token::Text(text)) => put(column, self.checked(self.times.instant(&text.decoded())))?,
            (Timestamp(_, Some(_)), Token::Integer(text)) => {
                put(column, text.parse::<i64>().ok().map(|seconds| seconds.wrapping_mul(SECOND)))?;
            }
            (Binary, Token::Text(text)) => {
                for piece in text.decoded().split_ascii_whitespace() {
                    BASE64_STANDARD.decode_vec(piece, &mut column.bytes).map_err(|_| Malformed)?;
                }
            }
            _ => return Err(Malformed),
        }
        column.close();
        Ok(())
    }

    /// False if the value does not fit. Only the value's own start is skipped then, so the rest of an array that
    /// failed midway comes to the enclosing object's loop, as tokens without names.
    fn try_value(&mut self, column: &mut Column, names: &Names, token: Token<'a>) -> Parsed<bool> {
        let length = column.len();
        if self.value(column, names, token).is_ok() {
            return Ok(true);
        }
        self.has_misfit = true;
        column.truncate(length);
        self.reader.skip_latest().map(|()| false)
    }

    fn next_member(&mut self) -> Parsed<Option<Token<'a>>> {
        Ok(Some(self.reader.next()?).filter(|token| !matches!(token, Token::EndObject | Token::End)))
    }

    fn fields(&mut self, column: &mut Column, names: &Names) -> Parsed<()> {
        let row = column.len();
        while let Some(token) = self.next_member()? {
            match self.reader.name.and_then(|name| names.find(&name.decoded())) {
                Some(field) => {
                    self.try_value(&mut column.parts[field], &names.parts[field], token)?;
                    column.parts[field].keep_latest(row);
                }
                None => self.reader.skip(token)?,
            }
        }
        Ok(())
    }

    fn entries(&mut self, entries: &mut Column, names: &Names) -> Parsed<()> {
        let mut all_fit = true;
        while let Some(token) = self.next_member()? {
            match self.reader.name {
                Some(key) => {
                    self.count_cells(names)?;
                    all_fit &= self.try_value(&mut entries.parts[1], names, token)?;
                    entries.parts[0].push_text(&key.decoded());
                    entries.close();
                }
                None => self.reader.skip(token)?,
            }
        }
        if all_fit { Ok(()) } else { Err(Malformed) }
    }

    fn count_cells(&mut self, element: &Names) -> Parsed<()> {
        self.cells += element.cells;
        self.checked(limits::JSON_FIELDS.check(self.cells).map(Some)).ok_or(Malformed)
    }

    fn float(&self, token: Token<'a>) -> Parsed<&'a str> {
        match token {
            Token::Integer(text) | Token::Float(text) => Ok(text),
            Token::Text(text) if self.leniency.allows_non_numbers() && is_non_number(text.raw) => Ok(text.raw),
            _ => Err(Malformed),
        }
    }

    /// Spark 1.5 wrote a date as its days since 1970, in a string.
    fn date(&mut self, text: &str) -> Option<i32> {
        const FIRST_GREGORIAN_DAY: i32 = -141_427;
        let date = self.checked(self.times.date(text));
        date.or_else(|| text.parse().ok().filter(|&days| self.times.date.is_none() && days >= FIRST_GREGORIAN_DAY))
    }

    fn checked<T>(&mut self, result: Result<Option<T>>) -> Option<T> {
        result.unwrap_or_else(|error| {
            self.error = Some(error);
            None
        })
    }
}

fn put(column: &mut Column, value: Option<impl ToByteSlice>) -> Parsed<()> {
    column.bytes.extend_from_slice(value.ok_or(Malformed)?.to_byte_slice());
    Ok(())
}

//! JSON in strings. A document that is not valid gives NULL.

pub mod decode;
mod path;
mod reader;
pub mod schema;
mod text;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::Int32Type;

use self::reader::{Leniency, Malformed, Parsed, Reader, Token};
use self::text::Astral;
use super::records::{self, Column};
use super::{Batch, Latest};
use crate::error::Result;
use crate::values::records::json;

pub fn to_json(batch: &Batch) -> Result<ArrayRef> {
    let write = json::writer(&batch.arguments[0], &records::options(batch))?;
    batch.written(|row, out| write(out, row))
}

/// Arguments: the document and the path.
pub fn get_object(batch: &Batch) -> Result<ArrayRef> {
    let (documents, texts) = (batch.strings(0), batch.strings(1));
    let (mut reader, mut paths) = (Reader::new(Leniency::HIVE), Latest::new(|text| Ok(path::parse(text))));
    batch.try_written(|row, out| {
        let Some(steps) = paths.get(texts.at(row))? else { return Ok(None) };
        Ok(path::select(out, &mut reader, documents.at(row), steps).unwrap_or(false).then_some(()))
    })
}

/// Calls `visit` for each member or element of the document, which must start with `opening`.
fn each_inside<'a>(
    reader: &mut Reader<'a>,
    document: &'a str,
    opening: Token,
    mut visit: impl FnMut(&mut Reader<'a>, Token<'a>) -> Parsed<()>,
) -> Parsed<()> {
    if reader.start(document)? != opening {
        return Err(Malformed);
    }
    while let Some(token) = reader.next_inside()? {
        visit(reader, token)?;
    }
    Ok(())
}

pub fn array_length(batch: &Batch) -> Result<ArrayRef> {
    let (documents, mut reader) = (batch.strings(0), Reader::new(Leniency::HIVE));
    batch.try_primitives::<Int32Type>(|row| {
        let mut length = 0;
        let read = each_inside(&mut reader, documents.at(row), Token::StartArray, |reader, element| {
            length += 1;
            reader.skip(element)
        });
        Ok(read.ok().map(|()| length))
    })
}

pub fn object_keys(batch: &Batch) -> Result<ArrayRef> {
    let (documents, mut reader, mut lists) = (batch.strings(0), Reader::new(Leniency::HIVE), Column::new(batch.output));
    for row in 0..batch.rows {
        let read = documents.get(row).map(|document| {
            each_inside(&mut reader, document, Token::StartObject, |reader, member| {
                lists.parts[0].push_text(&reader.name.ok_or(Malformed)?.decoded());
                reader.skip(member)
            })
        });
        if let Some(Ok(())) = read {
            lists.close();
        } else {
            lists.truncate(row);
            lists.push_null();
        }
    }
    lists.finish()
}

/// A struct with the document's member for each further argument.
pub fn tuple(batch: &Batch) -> Result<ArrayRef> {
    let (mut reader, mut tuples) = (Reader::new(Leniency::HIVE), Column::new(batch.output));
    let arguments = Vec::from_iter((0..batch.arguments.len()).map(|index| batch.strings(index)));
    let (mut texts, mut value) = (Vec::new(), Vec::new());
    for row in 0..batch.rows {
        texts.clear();
        texts.extend(arguments.iter().map(|argument| argument.get(row)));
        let (document, keys) = (texts[0].unwrap_or_default(), &texts[1..]);
        let read = each_inside(&mut reader, document, Token::StartObject, |reader, member| {
            let name = reader.name.ok_or(Malformed)?.decoded();
            if member == Token::Null || !keys.contains(&Some(&name)) {
                return reader.skip(member);
            }
            value.clear();
            match member {
                Token::Text(text) => text.write_bare(&mut value)?,
                _ => text::copy(&mut value, reader, member, Astral::Escaped)?,
            }
            for (field, _) in tuples.parts.iter_mut().zip(keys).filter(|(_, key)| **key == Some(&name)) {
                field.truncate(row);
                field.bytes.extend_from_slice(&value);
                field.close();
            }
            Ok(())
        });
        if read.is_err() {
            tuples.truncate(row);
        }
        tuples.close();
    }
    tuples.finish()
}

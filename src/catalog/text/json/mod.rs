//! JSON: the decoder that builds the table's columns from objects.
//!
//! Values stay as text until their column's type is known. That keeps every digit of a number, lets a STRING column
//! hold any value as Spark's does, and leaves the columns that a query does not need unparsed.

mod inference;
mod objects;
mod write;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{DataType, Fields};
pub use inference::infer;
use objects::Objects;
pub use write::lines;

use super::cells;
use super::input::Input;
use super::nested::{Builder, Shape};
use super::{Decoder, ValueOptions};
use crate::catalog::columns;
use crate::error::Result;
use crate::values::TimeZone;

pub struct JsonDecoder {
    objects: Objects,
    rows: Builder,
    permissive: bool,
}

impl JsonDecoder {
    pub fn new(input: Input, values: &ValueOptions, fields: &Fields, zone: TimeZone) -> Result<Self> {
        Ok(Self { objects: Objects::new(input), rows: builder(fields, values, zone)?, permissive: values.permissive })
    }
}

impl Decoder for JsonDecoder {
    fn decode_record(&mut self) -> Result<bool> {
        if !self.objects.advance()? {
            return Ok(false);
        }
        append(&mut self.rows, self.objects.current(), self.permissive)
            .map_err(|problem| self.objects.error(problem))?;
        Ok(true)
    }

    fn finish(&mut self) -> Result<Vec<ArrayRef>> {
        self.rows.finish_columns()
    }

    fn input(&self) -> &Input {
        self.objects.input()
    }
}

/// A part of an object's text, and what is wrong with it.
struct Problem<'a> {
    at: &'a str,
    message: String,
}

pub fn builder(fields: &Fields, values: &ValueOptions, zone: TimeZone) -> Result<Builder> {
    Builder::rows(fields, &|path, data_type| match data_type {
        DataType::Binary => Ok(cells::binaries(|text, out| BASE64_STANDARD.decode_vec(text, out).is_ok())),
        _ => cells::column_builder(path, data_type, &values.spelling, zone),
    })
}

/// `value` is one valid JSON value.
fn append<'a>(builder: &mut Builder, value: &'a str, permissive: bool) -> Result<(), Problem<'a>> {
    if value == "null" || value == "\"\"" && !builder.data_type.is_string() && !builder.data_type.is_binary() {
        builder.append_null();
        return Ok(());
    }
    let misfit = |at: &'a str| Problem {
        at,
        message: cells::misfit_in_file(&builder.path, &builder.data_type, at.trim_matches('"')),
    };
    let row = builder.validity.len();
    let fits = match (&mut builder.shape, value.as_bytes()[0]) {
        (Shape::Scalar(scalars), _) => scalars.append(&objects::unquote(value)?),
        (Shape::Struct { fields, children }, b'{') => {
            let mut next = 0;
            for (quoted_key, value) in objects::members(value) {
                // Keys mostly come in the same order, so the field after the last one found is tried first.
                let key = objects::unquote(quoted_key)?;
                let expected = fields.get(next).filter(|field| *field.name() == key).map(|_| next);
                let Some(index) = expected.or_else(|| Some(columns::find(fields, &key)?.0)) else { continue };
                if children[index].validity.len() > row {
                    return Err(Problem {
                        at: quoted_key,
                        message: format!("the key {key} appears twice, ignoring case. Rename one."),
                    });
                }
                append(&mut children[index], value, permissive)?;
                next = index + 1;
            }
            children.iter_mut().filter(|child| child.validity.len() == row).for_each(Builder::append_null);
            true
        }
        (Shape::List { lengths, elements, .. }, b'[') => {
            let before = elements.validity.len();
            objects::items(value).try_for_each(|element| append(elements, element, permissive))?;
            lengths.push(elements.validity.len() - before);
            true
        }
        (Shape::Map { lengths, keys, values, .. }, b'{') => {
            let before = values.validity.len();
            for (key, value) in objects::members(value) {
                if !keys.append(&objects::unquote(key)?) {
                    return Err(misfit(key));
                }
                append(values, value, permissive)?;
            }
            lengths.push(values.validity.len() - before);
            true
        }
        _ => false,
    };
    match fits {
        true => builder.validity.append_non_null(),
        false if permissive => builder.append_null(),
        false => return Err(misfit(value)),
    }
    Ok(())
}

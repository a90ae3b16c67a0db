//! JSON: the decoder that builds the table's columns from objects.
//!
//! Values stay as text until their column's type is known. That keeps every digit of a number, lets a STRING column
//! hold any value as Spark's does, and leaves the columns that a query does not need unparsed.

mod inference;
mod objects;

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, ListArray, MapArray, NullBufferBuilder, StructArray};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::datatypes::{DataType, FieldRef, Fields};
pub use inference::infer;
use objects::Objects;

use super::cells::{self, CellBuilder};
use super::input::Input;
use super::{Decoder, ValueOptions};
use crate::catalog::columns;
use crate::error::{Result, bail};
use crate::values::TimeZone;
use crate::values::types::type_name;

pub struct JsonDecoder {
    objects: Objects,
    rows: Builder,
}

impl JsonDecoder {
    pub fn new(input: Input, values: &ValueOptions, fields: &Fields, zone: TimeZone) -> Result<Self> {
        Ok(Self { objects: Objects::new(input), rows: builder(fields, values, zone)? })
    }
}

impl Decoder for JsonDecoder {
    fn decode_record(&mut self) -> Result<bool> {
        if !self.objects.advance()? {
            return Ok(false);
        }
        self.rows.append(self.objects.current()).map_err(|problem| self.objects.error(problem))?;
        Ok(true)
    }

    fn finish(&mut self) -> Result<Vec<ArrayRef>> {
        Ok(self.rows.finish()?.as_struct().columns().to_vec())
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

/// Builds rows as one struct column.
pub fn builder(fields: &Fields, values: &ValueOptions, zone: TimeZone) -> Result<Builder> {
    Builder::new("", &DataType::Struct(fields.clone()), values, zone)
}

pub struct Builder {
    /// The column's name and the fields down to this one, for messages.
    path: String,
    data_type: DataType,
    permissive: bool,
    shape: Shape,
    /// Which values are present. A scalar's own builder keeps track of that too.
    validity: NullBufferBuilder,
}

enum Shape {
    Scalar(Box<dyn CellBuilder>),
    Struct { fields: Fields, children: Vec<Builder> },
    List { element: FieldRef, lengths: Vec<usize>, elements: Box<Builder> },
    Map { entries: FieldRef, lengths: Vec<usize>, keys: Box<dyn CellBuilder>, values: Box<Builder> },
}

impl Builder {
    fn new(path: &str, data_type: &DataType, options: &ValueOptions, zone: TimeZone) -> Result<Self> {
        let scalar = |data_type| cells::column_builder(path, data_type, &options.spelling, zone);
        let nested = |data_type| Self::new(path, data_type, options, zone).map(Box::new);
        let shape = match data_type {
            DataType::Struct(fields) => {
                let child = |field: &FieldRef| {
                    Self::new(
                        format!("{path}.{}", field.name()).trim_start_matches('.'),
                        field.data_type(),
                        options,
                        zone,
                    )
                };
                Shape::Struct { fields: fields.clone(), children: fields.iter().map(child).collect::<Result<_>>()? }
            }
            DataType::List(element) => {
                Shape::List { element: element.clone(), lengths: Vec::new(), elements: nested(element.data_type())? }
            }
            DataType::Map(entries, _) => {
                let (key, value) = columns::key_and_value(entries);
                Shape::Map { entries: entries.clone(), lengths: Vec::new(), keys: scalar(key)?, values: nested(value)? }
            }
            // Spark expects Base64 here.
            DataType::Binary => {
                bail!(Unsupported, "The column {path} cannot be read from JSON as {}.", type_name(data_type))
            }
            _ => Shape::Scalar(scalar(data_type)?),
        };
        let (path, data_type, validity) = (path.to_owned(), data_type.clone(), NullBufferBuilder::new(0));
        Ok(Self { path, data_type, permissive: options.permissive, shape, validity })
    }

    /// `value` is one valid JSON value.
    fn append<'a>(&mut self, value: &'a str) -> Result<(), Problem<'a>> {
        if value == "null" || value == "\"\"" && !self.data_type.is_string() {
            self.append_null();
            return Ok(());
        }
        let misfit = |at: &'a str| Problem {
            at,
            message: cells::misfit_in_file(&self.path, &self.data_type, at.trim_matches('"')),
        };
        let row = self.validity.len();
        let fits = match (&mut self.shape, value.as_bytes()[0]) {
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
                    children[index].append(value)?;
                    next = index + 1;
                }
                children.iter_mut().filter(|child| child.validity.len() == row).for_each(Self::append_null);
                true
            }
            (Shape::List { lengths, elements, .. }, b'[') => {
                let before = elements.validity.len();
                objects::items(value).try_for_each(|element| elements.append(element))?;
                lengths.push(elements.validity.len() - before);
                true
            }
            (Shape::Map { lengths, keys, values, .. }, b'{') => {
                let before = values.validity.len();
                for (key, value) in objects::members(value) {
                    if !keys.append(&objects::unquote(key)?) {
                        return Err(misfit(key));
                    }
                    values.append(value)?;
                }
                lengths.push(values.validity.len() - before);
                true
            }
            _ => false,
        };
        match fits {
            true => self.validity.append_non_null(),
            false if self.permissive => self.append_null(),
            false => return Err(misfit(value)),
        }
        Ok(())
    }

    fn append_null(&mut self) {
        self.validity.append_null();
        match &mut self.shape {
            Shape::Scalar(scalars) => scalars.append_null(),
            Shape::Struct { children, .. } => children.iter_mut().for_each(Self::append_null),
            Shape::List { lengths, .. } | Shape::Map { lengths, .. } => lengths.push(0),
        }
    }

    fn finish(&mut self) -> Result<ArrayRef> {
        let (rows, nulls) = (self.validity.len(), self.validity.finish());
        Ok(match &mut self.shape {
            Shape::Scalar(scalars) => scalars.finish(),
            Shape::Struct { fields, children } => {
                let children = children.iter_mut().map(Self::finish).collect::<Result<_>>()?;
                Arc::new(StructArray::try_new_with_length(fields.clone(), children, nulls, rows)?)
            }
            Shape::List { element, lengths, elements } => {
                let offsets = OffsetBuffer::from_lengths(lengths.drain(..));
                Arc::new(ListArray::try_new(element.clone(), offsets, elements.finish()?, nulls)?)
            }
            Shape::Map { entries, lengths, keys, values } => {
                let pairs = StructArray::try_new(
                    columns::pair_fields(entries).clone(),
                    vec![keys.finish(), values.finish()?],
                    None,
                )?;
                Arc::new(MapArray::try_new(
                    entries.clone(),
                    OffsetBuffer::from_lengths(lengths.drain(..)),
                    pairs,
                    nulls,
                    false,
                )?)
            }
        })
    }
}

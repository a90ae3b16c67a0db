//! Builds a column of any type, a value at a time. Each format cuts its own text into the parts.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, ListArray, MapArray, NullBufferBuilder, StructArray};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::datatypes::{DataType, FieldRef, Fields};

use super::cells::CellBuilder;
use crate::catalog::columns;
use crate::error::Result;

pub struct Builder {
    /// The column's name and the fields down to this one, for messages.
    pub path: String,
    pub data_type: DataType,
    pub shape: Shape,
    /// Which values are present. A scalar's own builder keeps track of that too.
    pub validity: NullBufferBuilder,
}

pub enum Shape {
    Scalar(Box<dyn CellBuilder>),
    Struct { fields: Fields, children: Vec<Builder> },
    List { element: FieldRef, lengths: Vec<usize>, elements: Box<Builder> },
    Map { entries: FieldRef, lengths: Vec<usize>, keys: Box<dyn CellBuilder>, values: Box<Builder> },
}

/// Makes the builder for a path whose type has no parts.
type Scalars<'a> = &'a dyn Fn(&str, &DataType) -> Result<Box<dyn CellBuilder>>;

impl Builder {
    /// Builds rows as one struct column.
    pub fn rows(fields: &Fields, scalars: Scalars) -> Result<Self> {
        Self::new("", &DataType::Struct(fields.clone()), scalars)
    }

    fn new(path: &str, data_type: &DataType, scalars: Scalars) -> Result<Self> {
        let nested = |data_type| Self::new(path, data_type, scalars).map(Box::new);
        let shape = match data_type {
            DataType::Struct(fields) => {
                let child = |field: &FieldRef| {
                    Self::new(format!("{path}.{}", field.name()).trim_start_matches('.'), field.data_type(), scalars)
                };
                Shape::Struct { fields: fields.clone(), children: fields.iter().map(child).collect::<Result<_>>()? }
            }
            DataType::List(element) => {
                Shape::List { element: element.clone(), lengths: Vec::new(), elements: nested(element.data_type())? }
            }
            DataType::Map(entries, _) => {
                let (key, value) = columns::key_and_value(entries);
                let (keys, values) = (scalars(path, key)?, nested(value)?);
                Shape::Map { entries: entries.clone(), lengths: Vec::new(), keys, values }
            }
            _ => Shape::Scalar(scalars(path, data_type)?),
        };
        Ok(Self { path: path.to_owned(), data_type: data_type.clone(), shape, validity: NullBufferBuilder::new(0) })
    }

    pub fn append_null(&mut self) {
        self.validity.append_null();
        match &mut self.shape {
            Shape::Scalar(scalars) => scalars.append_null(),
            Shape::Struct { children, .. } => children.iter_mut().for_each(Self::append_null),
            Shape::List { lengths, .. } | Shape::Map { lengths, .. } => lengths.push(0),
        }
    }

    /// The columns of the rows appended since the last call.
    pub fn finish_columns(&mut self) -> Result<Vec<ArrayRef>> {
        Ok(self.finish()?.as_struct().columns().to_vec())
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

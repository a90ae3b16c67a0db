//! The columns of JSON files, by Spark's rules: fields in alphabetical order, and STRING where values disagree.

use std::collections::BTreeMap;

use datafusion::arrow::datatypes::DataType;

use super::Problem;
use super::objects::{self, Objects};
use crate::catalog::columns;
use crate::catalog::definition::Column;
use crate::catalog::text::input::{Input, Sample};
use crate::catalog::text::spelling::Kind;
use crate::error::Result;
use crate::values::types::array_of;

/// What lies deeper is kept as JSON text. This bounds the recursion, here and in everything that walks a type.
const MAX_DEPTH: usize = 32;
/// More than this means that keys are data, which would make a column of every row.
const MAX_FIELDS: usize = 10_000;

pub fn infer(sample: &mut Sample) -> Result<Vec<Column>> {
    let mut rows = Shape::Scalar(Kind::Null);
    for file in sample.files.clone() {
        let mut objects = Objects::new(Input::open(file)?);
        while sample.wants_more_of(objects.input()) && objects.advance()? {
            rows.observe(objects.current(), 0).map_err(|problem| objects.error(problem))?;
        }
    }
    let Some(DataType::Struct(fields)) = rows.data_type() else { return Ok(Vec::new()) };
    Ok(fields.iter().map(|field| columns::column(field.name(), field.data_type().clone())).collect())
}

/// What the values in one place have in common.
enum Shape {
    Scalar(Kind),
    Array(Box<Shape>),
    /// By lower-case key, each with the spelling first seen.
    Object(BTreeMap<String, (String, Shape)>),
}

impl Shape {
    fn observe<'a>(&mut self, value: &'a str, depth: usize) -> Result<(), Problem<'a>> {
        let first = value.as_bytes()[0];
        match (&*self, first) {
            (Self::Scalar(Kind::Null), b'[') if depth < MAX_DEPTH => {
                *self = Self::Array(Box::new(Self::Scalar(Kind::Null)))
            }
            (Self::Scalar(Kind::Null), b'{') if depth < MAX_DEPTH => *self = Self::Object(BTreeMap::new()),
            _ => {}
        }
        match (&mut *self, first) {
            (_, b'n') => {}
            // Spark reads an empty string as NULL in a column of any other type.
            (_, b'"') if value.len() == 2 => {}
            (Self::Scalar(kind), b't' | b'f') => *kind = kind.merge(Kind::Boolean),
            (Self::Scalar(kind), b'-' | b'0'..=b'9') => {
                *kind = kind.merge(Kind::of_number(value).unwrap_or(Kind::Text).max(Kind::BigInt));
            }
            (Self::Array(elements), b'[') => {
                objects::items(value).try_for_each(|element| elements.observe(element, depth + 1))?
            }
            (Self::Object(fields), b'{') => {
                for (quoted_key, value) in objects::members(value) {
                    let key = objects::unquote(quoted_key)?;
                    let field =
                        fields.entry(key.to_lowercase()).or_insert_with(|| (key.into(), Self::Scalar(Kind::Null)));
                    field.1.observe(value, depth + 1)?;
                    if fields.len() > MAX_FIELDS {
                        let message = format!(
                            "an object has over {MAX_FIELDS} different keys. Create the table with a MAP column for it."
                        );
                        return Err(Problem { at: quoted_key, message });
                    }
                }
            }
            _ => *self = Self::Scalar(Kind::Text),
        }
        Ok(())
    }

    /// `None` for objects that never had a field, which Spark drops.
    fn data_type(&self) -> Option<DataType> {
        match self {
            Self::Scalar(kind) => Some(kind.data_type()),
            Self::Array(elements) => elements.data_type().map(array_of),
            Self::Object(fields) => {
                let fields = fields.values().filter_map(|(name, shape)| Some(columns::field(name, shape.data_type()?)));
                let mut fields: Vec<_> = fields.collect();
                fields.sort_by(|left, right| left.name().cmp(right.name()));
                (!fields.is_empty()).then(|| DataType::Struct(fields.into()))
            }
        }
    }
}

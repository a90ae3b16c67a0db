//! The columns of JSON files, by Spark's rules: fields in alphabetical order, and STRING where values disagree.

use std::collections::BTreeMap;

use datafusion::arrow::datatypes::DataType;

use super::Problem;
use super::objects::{self, Objects};
use crate::catalog::columns;
use crate::catalog::definition::Column;
use crate::catalog::text::cells::excerpt;
use crate::catalog::text::doubts::Doubts;
use crate::catalog::text::input::{Input, Sample};
use crate::catalog::text::numbers;
use crate::catalog::text::spelling::Kind;
use crate::error::Result;
use crate::values::types::array_of;

/// What lies deeper is kept as JSON text. This bounds the recursion, here and in everything that walks a type.
const MAX_DEPTH: usize = 32;
/// More than this means that keys are data, which would make a column of every row.
const MAX_FIELDS: usize = 10_000;
const MAX_NOTES: usize = 20;

pub fn infer(sample: &mut Sample, notes: &mut Vec<String>) -> Result<Vec<Column>> {
    let mut rows = Shape::Scalar(Scalars::default());
    for file in sample.files.clone() {
        let mut objects = Objects::new(Input::open(file)?);
        while sample.wants_more_of(objects.input()) && objects.advance()? {
            rows.observe(objects.current(), 0).map_err(|problem| objects.error(problem))?;
        }
    }
    rows.explain("", notes);
    notes.truncate(MAX_NOTES);
    let Some(DataType::Struct(fields)) = rows.data_type() else { return Ok(Vec::new()) };
    Ok(fields.iter().map(|field| columns::column(field.name(), field.data_type().clone())).collect())
}

/// What the values in one place have in common.
enum Shape {
    Scalar(Scalars),
    Array(Box<Shape>),
    /// By lower-case key, each with the spelling first seen.
    Object(BTreeMap<String, (String, Shape)>),
}

impl Shape {
    fn observe<'a>(&mut self, value: &'a str, depth: usize) -> Result<(), Problem<'a>> {
        let first = value.as_bytes()[0];
        match (&*self, first) {
            (Self::Scalar(Scalars { kind: Kind::Null, .. }), b'[') if depth < MAX_DEPTH => {
                *self = Self::Array(Box::new(Self::Scalar(Scalars::default())))
            }
            (Self::Scalar(Scalars { kind: Kind::Null, .. }), b'{') if depth < MAX_DEPTH => {
                *self = Self::Object(BTreeMap::new())
            }
            _ => {}
        }
        match (&mut *self, first) {
            (_, b'n') => {}
            // Spark reads an empty string as NULL in a column of any other type.
            (_, b'"') if value.len() == 2 => {}
            (Self::Scalar(scalars), _) => scalars.observe(value),
            (Self::Array(elements), b'[') => {
                objects::items(value).try_for_each(|element| elements.observe(element, depth + 1))?
            }
            (Self::Object(fields), b'{') => {
                for (quoted_key, value) in objects::members(value) {
                    let key = objects::unquote(quoted_key)?;
                    let field = fields
                        .entry(key.to_lowercase())
                        .or_insert_with(|| (key.into(), Self::Scalar(Scalars::default())));
                    field.1.observe(value, depth + 1)?;
                    if fields.len() > MAX_FIELDS {
                        let message = format!(
                            "an object has over {MAX_FIELDS} different keys. Create the table with a MAP column for it."
                        );
                        return Err(Problem { at: quoted_key, message });
                    }
                }
            }
            _ => {
                *self = Self::Scalar(Scalars {
                    kind: Kind::Text,
                    stray: Some(excerpt(value)),
                    is_mixed: true,
                    ..Scalars::default()
                })
            }
        }
        Ok(())
    }

    fn explain(&self, path: &str, notes: &mut Vec<String>) {
        match self {
            Self::Scalar(scalars) => notes.extend(scalars.note(path.trim_start_matches('.'))),
            Self::Array(elements) => elements.explain(path, notes),
            Self::Object(fields) => {
                fields.values().for_each(|(name, shape)| shape.explain(&format!("{path}.{name}"), notes))
            }
        }
    }

    /// `None` for objects that never had a field, which Spark drops.
    fn data_type(&self) -> Option<DataType> {
        match self {
            Self::Scalar(scalars) => Some(scalars.kind.data_type()),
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

#[derive(Default)]
struct Scalars {
    kind: Kind,
    /// The first value that made the column STRING.
    stray: Option<String>,
    /// Whether there are values other than strings.
    is_mixed: bool,
    /// Whether there is a string that is no number.
    has_words: bool,
    doubts: Doubts,
}

impl Scalars {
    fn observe(&mut self, value: &str) {
        let kind = match value.as_bytes()[0] {
            b't' | b'f' => Kind::Boolean,
            b'-' | b'0'..=b'9' => {
                self.doubts.observe(value);
                Kind::of_number(value).unwrap_or(Kind::Text).max(Kind::BigInt)
            }
            _ => Kind::Text,
        };
        let bare = value.trim_matches('"');
        self.is_mixed |= bare.len() == value.len();
        self.has_words =
            self.has_words || bare.len() < value.len() && (numbers::is_code(bare) || Kind::of_number(bare).is_none());
        self.kind = self.kind.merge(kind);
        if self.kind == Kind::Text && self.stray.is_none() {
            self.stray = Some(excerpt(bare));
        }
    }

    fn note(&self, name: &str) -> Option<String> {
        let Some(stray) = &self.stray else {
            return self.doubts.note(name, self.kind == Kind::Double).filter(|_| self.kind.is_number());
        };
        let reason = match (self.is_mixed, self.has_words) {
            (true, _) => format!("its values are of several types, such as {stray}. Mend them, or use try_cast."),
            (false, false) => format!("its numbers are in quotes, such as {stray}. CAST makes numbers of them."),
            (false, true) => return None,
        };
        Some(format!("The column {name} is STRING, because {reason}"))
    }
}

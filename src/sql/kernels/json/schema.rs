//! `schema_of_json`.

use std::collections::BTreeMap;

use datafusion::arrow::array::ArrayRef;

use super::reader::{Leniency, Malformed, Parsed, Reader, Token};
use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::records::{self, decimal_digits};
use crate::values::records::TimeReader;

const MOST_DIGITS: i64 = 38;

pub fn schema_of_json(batch: &Batch) -> Result<ArrayRef> {
    let (documents, options) = (batch.strings(0), records::options(batch));
    let mut inference = Inference {
        reader: Reader::new(Leniency::new(&options)?),
        has_only_strings: options.flag("primitivesAsString", false)?,
        prefers_decimal: options.flag("prefersDecimal", false)?,
        times: options.flag("inferTimestamp", false)?.then(|| TimeReader::new(&options)).transpose()?,
    };
    let null = (!options.flag("dropFieldIfAllNull", false)?).then_some("STRING");
    batch.texts(|row, out| {
        let Ok(shape) = inference.reader.start(documents.at(row)).and_then(|first| inference.shape(first)) else {
            bail!(MalformedRecord, "schema_of_json needs valid JSON, not '{:.100}'.", documents.at(row));
        };
        let if_empty = match &shape {
            Shape::Struct(_) => "STRUCT<>",
            Shape::Array(element) if matches!(**element, Shape::Struct(_)) => "ARRAY<STRUCT<>>",
            _ => "STRING",
        };
        out.push_str(shape.sql(null).as_deref().unwrap_or(if_empty));
        Ok(())
    })
}

/// Its depth is bounded by the reader's limit.
enum Shape {
    Null,
    /// One without parts, by its name.
    Plain(&'static str),
    Decimal {
        whole: i64,
        scale: i64,
    },
    Array(Box<Shape>),
    /// A name has several shapes if one object repeats it.
    Struct(BTreeMap<String, Vec<Shape>>),
}

const BIGINT: Shape = Shape::Plain("BIGINT");
const DOUBLE: Shape = Shape::Plain("DOUBLE");
const STRING: Shape = Shape::Plain("STRING");

impl Shape {
    fn decimal(whole: i64, scale: i64) -> Self {
        if whole + scale > MOST_DIGITS { DOUBLE } else { Self::Decimal { whole, scale } }
    }

    fn merge(self, other: Self) -> Self {
        use Shape::{Array, Decimal, Null, Plain, Struct};
        match (self, other) {
            (Null, shape) | (shape, Null) => shape,
            (Plain(left), Plain(right)) if left == right => Plain(left),
            (Plain("DOUBLE"), Plain("BIGINT") | Decimal { .. })
            | (Plain("BIGINT") | Decimal { .. }, Plain("DOUBLE")) => DOUBLE,
            (Plain("BIGINT"), Decimal { whole, scale }) | (Decimal { whole, scale }, Plain("BIGINT")) => {
                Self::decimal(whole.max(20), scale)
            }
            (Decimal { whole, scale }, Decimal { whole: other_whole, scale: other_scale }) => {
                Self::decimal(whole.max(other_whole), scale.max(other_scale))
            }
            (Array(left), Array(right)) => Array(Box::new(left.merge(*right))),
            (Struct(mut fields), Struct(others)) => {
                for (name, shapes) in others {
                    let known = fields.entry(name).or_default();
                    known.resize_with(known.len().max(shapes.len()), || Null);
                    for (known, shape) in known.iter_mut().zip(shapes) {
                        *known = std::mem::replace(known, Null).merge(shape);
                    }
                }
                Struct(fields)
            }
            _ => STRING,
        }
    }

    /// `None` for what is left out, such as a struct without fields. `null` is the type of what was only ever null.
    fn sql(&self, null: Option<&str>) -> Option<String> {
        Some(match self {
            Self::Null => null?.into(),
            Self::Plain(name) => (*name).into(),
            Self::Decimal { whole, scale } => format!("DECIMAL({},{scale})", whole + scale),
            Self::Array(element) => format!("ARRAY<{}>", element.sql(null)?),
            Self::Struct(fields) => {
                let named = fields.iter().filter(|(name, _)| !name.is_empty());
                let fields = named.flat_map(|(name, shapes)| shapes.iter().map(move |shape| (name, shape)));
                let fields = fields.filter_map(|(name, shape)| Some(format!("{}: {}", quoted(name), shape.sql(null)?)));
                format!("STRUCT<{}>", Some(Vec::from_iter(fields)).filter(|fields| !fields.is_empty())?.join(", "))
            }
        })
    }
}

fn quoted(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.starts_with(|first: char| first.is_ascii_digit());
    if is_plain { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}

struct Inference<'a> {
    reader: Reader<'a>,
    has_only_strings: bool,
    prefers_decimal: bool,
    times: Option<TimeReader>,
}

impl<'a> Inference<'a> {
    fn shape(&mut self, token: Token<'a>) -> Parsed<Shape> {
        let decimal = |text: &str| {
            let (precision, scale) = decimal_digits(text).filter(|&(_, scale)| scale >= 0)?;
            (precision.max(scale) <= MOST_DIGITS).then(|| Shape::decimal((precision - scale).max(0), scale))
        };
        Ok(match token {
            Token::StartObject => {
                let mut fields = BTreeMap::<_, Vec<_>>::new();
                while let Some(member) = self.reader.next_inside()? {
                    let name = self.reader.name.ok_or(Malformed)?.decoded().into_owned();
                    fields.entry(name).or_default().push(self.shape(member)?);
                }
                Shape::Struct(fields)
            }
            Token::StartArray => {
                let mut shape = Shape::Null;
                while let Some(element) = self.reader.next_inside()? {
                    shape = shape.merge(self.shape(element)?);
                }
                Shape::Array(Box::new(shape))
            }
            Token::Text(text) if !text.raw.is_empty() => {
                let text = text.decoded();
                let is_time = self.times.as_ref().is_some_and(|times| matches!(times.instant(&text), Ok(Some(_))));
                let number = self.prefers_decimal.then(|| decimal(&text.replace(',', ""))).flatten();
                number.unwrap_or(if is_time { Shape::Plain("TIMESTAMP") } else { STRING })
            }
            Token::Integer(_) | Token::Float(_) | Token::Boolean(_) if self.has_only_strings => STRING,
            Token::Integer(text) if text.parse::<i64>().is_ok() => BIGINT,
            Token::Float(_) if !self.prefers_decimal => DOUBLE,
            Token::Integer(text) | Token::Float(text) => decimal(text).unwrap_or(DOUBLE),
            Token::Boolean(_) => Shape::Plain("BOOLEAN"),
            _ => Shape::Null,
        })
    }
}

//! Values as JSON.

use datafusion::arrow::array::{Array, AsArray};
use datafusion::arrow::datatypes::{DataType, Date32Type, TimestampMicrosecondType};

use super::json_text::{quote_from, quote_non_number, write_string};
use super::{Options, Write, scalar_writer};
use crate::error::{Result, bail};
use crate::values::column::span;
use crate::values::text::{write_base64, write_integer};
use crate::values::types::type_name;

pub fn writer<'a>(array: &'a dyn Array, options: &Options) -> Result<Write<'a>> {
    let (is_pretty, omits_nulls) = (options.flag("pretty", false)?, options.flag("ignoreNullFields", true)?);
    Encoder { options, omits_nulls }.writer(array, Layout { is_pretty, depth: 0 })
}

/// When pretty, each member of an object has a line, and arrays stay in their line.
#[derive(Clone, Copy)]
struct Layout {
    is_pretty: bool,
    /// How many objects are open.
    depth: usize,
}

impl Layout {
    fn inside(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn space(self, out: &mut Vec<u8>) {
        out.extend(self.is_pretty.then_some(b' '));
    }

    fn line(self, out: &mut Vec<u8>) {
        if self.is_pretty {
            out.push(b'\n');
            out.resize(out.len() + 2 * self.depth, b' ');
        }
    }

    fn object<M>(
        self,
        out: &mut Vec<u8>,
        members: impl Iterator<Item = M>,
        name: impl Fn(&mut Vec<u8>, &M) -> Result<()>,
        value: impl Fn(&mut Vec<u8>, &M) -> Result<()>,
    ) -> Result<()> {
        out.push(b'{');
        let start = out.len();
        for member in members {
            out.extend((out.len() > start).then_some(b','));
            self.inside().line(out);
            name(out, &member)?;
            out.extend_from_slice(if self.is_pretty { b" : " } else { b":" });
            value(out, &member)?;
        }
        if out.len() > start {
            self.line(out)
        } else {
            self.space(out)
        }
        out.push(b'}');
        Ok(())
    }
}

struct Encoder<'o> {
    options: &'o Options<'o>,
    omits_nulls: bool,
}

impl Encoder<'_> {
    fn writer<'a>(&self, array: &'a dyn Array, layout: Layout) -> Result<Write<'a>> {
        let write = self.value_writer(array, layout)?;
        let Some(nulls) = array.logical_nulls() else { return Ok(write) };
        Ok(Box::new(move |out, row| {
            if nulls.is_valid(row) {
                return write(out, row);
            }
            out.extend_from_slice(b"null");
            Ok(())
        }))
    }

    fn value_writer<'a>(&self, array: &'a dyn Array, layout: Layout) -> Result<Write<'a>> {
        Ok(match array.data_type() {
            DataType::List(_) => {
                let list = array.as_list::<i32>();
                let element = self.writer(list.values(), layout)?;
                Box::new(move |out, row| {
                    out.push(b'[');
                    for (position, at) in span(list.value_offsets(), row).enumerate() {
                        out.extend((position > 0).then_some(b','));
                        layout.space(out);
                        element(out, at)?;
                    }
                    layout.space(out);
                    out.push(b']');
                    Ok(())
                })
            }
            DataType::Map(..) => {
                let map = array.as_map();
                let (key, value) = (self.key_writer(map.keys())?, self.writer(map.values(), layout.inside())?);
                Box::new(move |out, row| {
                    layout.object(
                        out,
                        span(map.value_offsets(), row),
                        |out, &at| key(out, at),
                        |out, &at| value(out, at),
                    )
                })
            }
            DataType::Struct(fields) => {
                let mut members = Vec::new();
                for (field, column) in fields.iter().zip(array.as_struct().columns()) {
                    let mut name = Vec::new();
                    write_string(&mut name, field.name());
                    let omitted = column.logical_nulls().filter(|_| self.omits_nulls);
                    members.push((name, omitted, self.writer(column, layout.inside())?));
                }
                Box::new(move |out, row| {
                    let shown =
                        members.iter().filter(|(_, omitted, _)| omitted.as_ref().is_none_or(|it| it.is_valid(row)));
                    let name = |out: &mut Vec<u8>, member: &&(Vec<u8>, _, _)| {
                        out.extend_from_slice(&member.0);
                        Ok(())
                    };
                    layout.object(out, shown, name, |out, (_, _, value)| value(out, row))
                })
            }
            DataType::Utf8View => {
                let texts = array.as_string_view();
                Box::new(move |out, row| {
                    write_string(out, texts.value(row));
                    Ok(())
                })
            }
            DataType::Binary => {
                let binaries = array.as_binary::<i32>();
                Box::new(move |out, row| {
                    out.push(b'"');
                    write_base64(out, binaries.value(row));
                    out.push(b'"');
                    Ok(())
                })
            }
            other => {
                let write = scalar_writer("to_json", array, self.options)?;
                match other {
                    _ if other.is_floating() => then(write, quote_non_number),
                    _ if other.is_numeric() || *other == DataType::Boolean => write,
                    _ => then(write, quote_from),
                }
            }
        })
    }

    /// Spark writes a key as it stores it, so a date is its count of days.
    fn key_writer<'a>(&self, keys: &'a dyn Array) -> Result<Write<'a>> {
        let count = |count: Box<dyn Fn(usize) -> i64 + 'a>| -> Write<'a> {
            Box::new(move |out, row| {
                write_integer(out, count(row));
                Ok(())
            })
        };
        let write = match keys.data_type() {
            DataType::Date32 => count(Box::new(|row| keys.as_primitive::<Date32Type>().value(row).into())),
            DataType::Timestamp(..) => {
                count(Box::new(|row| keys.as_primitive::<TimestampMicrosecondType>().value(row)))
            }
            other if other.is_nested() || other.is_binary() => {
                bail!(Unsupported, "to_json is not supported on a map with keys of the type {}.", type_name(other))
            }
            _ => scalar_writer("to_json", keys, self.options)?,
        };
        Ok(then(write, quote_from))
    }
}

/// `rewrite` is told where the value's text starts.
fn then<'a>(write: Write<'a>, rewrite: impl Fn(&mut Vec<u8>, usize) + 'a) -> Write<'a> {
    Box::new(move |out, row| {
        let start = out.len();
        write(out, row).map(|()| rewrite(out, start))
    })
}

//! Functions that give rows: the generators, and `range`.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int32Array};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::datatypes::DataType::{self, Int32, List, Map, Null, Struct};
use datafusion::catalog::TableProvider;

use super::{Call, Function, Kind, MANY, json};
use crate::error::{Result, bail};
use crate::sql::kernels::nested::{self, Lists};
use crate::sql::kernels::{Batch, map};
use crate::sql::limits;
use crate::sql::range::Range;
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::parts;
use crate::values::types::array_of;

/// What a generator gives for one row: for each column its name, and an array of its values.
pub type Arrays = Vec<(String, Typed)>;

const fn generator(
    description: &'static str,
    arity: std::ops::RangeInclusive<usize>,
    build: fn(Call) -> Result<Arrays>,
) -> Function {
    Function::new(description, arity, Kind::Generator(build))
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    generator("explode(collection) - A row for each element, as `col`, or for each entry, as `key` and `value`.", 1..=1, explode),
    generator("explode_outer(collection) - As `explode`, with one row of NULLs in place of none.", 1..=1, explode),
    generator("posexplode(collection) - As `explode`, after a column `pos` that counts from 0.", 1..=1, with_positions),
    generator("posexplode_outer(collection) - As `posexplode`, with one row of NULLs in place of none.", 1..=1, with_positions),
    generator("inline(structs) - A row for each struct of the array, with a column for each field.", 1..=1, inline),
    generator("inline_outer(structs) - As `inline`, with one row of NULLs in place of none.", 1..=1, inline),
    generator("stack(n, value, ...) - The values as `n` rows, in the columns `col0`, `col1` and so on.", 2..=MANY, stack),
    generator("json_tuple(json, key, ...) - One row, with each key's value as text in `c0`, `c1` and so on.", 2..=MANY, |call| {
        let tuple = json::tuple(call)?;
        Ok(fields(&array_of_values(vec![tuple.clone()], tuple.data_type)))
    }),
    Function::new("range([start, ]end[, step[, partitions]]) - A table whose column `id` counts up to `end`.", 1..=4,
        Kind::Table(range)),
];

/// The values must have the type `element`.
pub fn array_of_values(values: Vec<Typed>, element: DataType) -> Typed {
    Typed::kernel("array", array_of(element), values, nested::array)
}

fn explode(mut call: Call) -> Result<Arrays> {
    let value = call.next();
    Ok(match (&value.data_type, &parts(&value.data_type)[..]) {
        (List(_), _) => vec![("col".into(), value)],
        (Map(..), &[key, element]) => vec![
            ("key".into(), Typed::kernel("map_keys", array_of(key.clone()), [value.clone()], map::side::<0>)),
            ("value".into(), Typed::kernel("map_values", array_of(element.clone()), [value.clone()], map::side::<1>)),
        ],
        _ => return call.mismatch(&value),
    })
}

fn with_positions(call: Call) -> Result<Arrays> {
    let mut arrays = explode(call)?;
    let positions = Typed::kernel("positions", array_of(Int32), [arrays[0].1.clone()], positions);
    arrays.insert(0, ("pos".into(), positions));
    Ok(arrays)
}

fn positions(batch: &Batch) -> Result<ArrayRef> {
    let lists = Lists::of(&batch.arguments[0]);
    let lengths = (0..batch.rows).map(|row| lists.span(row).len());
    let positions = Int32Array::from_iter_values(lengths.clone().flat_map(|length| 0..length as i32));
    nested::list(Arc::new(positions), OffsetBuffer::from_lengths(lengths), batch.nulls())
}

fn inline(mut call: Call) -> Result<Arrays> {
    match call.next() {
        value if matches!((&value.data_type, &parts(&value.data_type)[..]), (List(_), [Struct(_)])) => {
            Ok(fields(&value))
        }
        value => call.mismatch(&value),
    }
}

/// Each field of an array of structs, as an array.
fn fields(structs: &Typed) -> Arrays {
    let Struct(fields) = parts(&structs.data_type)[0] else { return Vec::new() };
    let arrays = fields.iter().zip(0..).map(|(field, position): (_, i32)| {
        let arguments = [structs.clone(), Typed::constant(position)];
        (field.name().clone(), Typed::kernel("field", array_of(field.data_type().clone()), arguments, nested::field))
    });
    arrays.collect()
}

fn stack(mut call: Call) -> Result<Arrays> {
    let count = call.next();
    let Some(rows @ 1..) = count.as_integer().filter(|_| count.data_type == Int32).map(|rows| rows.max(0) as usize)
    else {
        bail!(TypeMismatch, "The first argument of stack must be a constant int above 0.");
    };
    limits::EXPRESSIONS.check(rows)?;
    let width = call.arguments.len().div_ceil(rows);
    let column = |at: usize| {
        let values = (0..rows).map(|row| call.arguments.get(row * width + at).cloned().unwrap_or_else(Typed::null));
        let data_type = values.clone().map(|value| value.data_type).find(|it| *it != Null).unwrap_or(Null);
        let same_type = |value: Typed| match value.data_type == data_type || value.data_type == Null {
            true => call.rules.cast(value, &data_type),
            false => bail!(TypeMismatch, "Column {at} of stack cannot mix {} with its first type.", value.type_name()),
        };
        Ok((format!("col{at}"), array_of_values(values.map(same_type).collect::<Result<_>>()?, data_type)))
    };
    (0..width).map(column).collect()
}

/// The number of partitions is only a hint, and the session's parallelism is used instead.
fn range(arguments: &[i64]) -> Result<Arc<dyn TableProvider>> {
    Ok(Arc::new(match *arguments {
        [start, end, step] | [start, end, step, 1..=i64::MAX] => Range::new(start, end, step)?,
        [start, end] => Range::new(start, end, 1)?,
        [end] => Range::new(0, end, 1)?,
        _ => bail!(InvalidValue, "range needs at least one partition."),
    }))
}

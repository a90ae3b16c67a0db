//! Functions that build and read arrays, maps and structs, and `range`.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType::{self, Boolean, Int32, List};
use datafusion::catalog::TableProvider;
use datafusion::common::ScalarValue;
use datafusion::functions_nested::{set_ops, sort};

use super::{Call, Function, Kind, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::data_type::map_parts;
use crate::sql::kernels::{Run, nested};
use crate::sql::range::Range;
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::nested::structure;
use crate::values::types::{array_of, map_of};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("array(value, ...) - An array of the values.", 0..=MANY, |call| {
        let (values, element) = call.rules.unify(call.arguments, call.name)?;
        Ok(Typed::kernel("array", array_of(element), values, nested::array))
    }),
    scalar("map(key, value, ...) - A map of the pairs.", 0..=MANY, map),
    Function::new("struct(value [AS name], ...) - A struct of the values.", 1..=MANY, Kind::Struct),
    scalar("named_struct(name, value, ...) - A struct with the given fields.", 2..=MANY, named_struct),
    scalar("size(collection) - The number of elements of an array or a map.", 1..=1, size),
    scalar("cardinality(collection) - The same as `size`.", 1..=1, size),
    scalar("element_at(collection, index) - An array's element, from 1 or from -1, or a map's value.", 2..=2,
        |call| element(call, nested::element::<1, true>)),
    scalar("try_element_at(collection, index) - As `element_at`, but NULL outside the array.", 2..=2,
        |call| element(call, nested::element::<1, false>)),
    scalar("get(array, index) - An array's element, from 0, or NULL outside the array.", 2..=2, |call| {
        element_type(&call)?;
        element(call, nested::element::<0, false>)
    }),
    scalar("array_contains(array, value) - Whether the array holds the value.", 2..=2, array_contains),
    scalar("array_distinct(array) - The array without repeats.", 1..=1, |call| {
        let output = array_of(element_type(&call)?);
        Ok(Typed::library(set_ops::array_distinct_udf(), output, call.arguments))
    }),
    scalar("sort_array(array[, ascending]) - The array sorted, with NULL as the smallest value.", 1..=2, sort_array),
    scalar("map_keys(map) - An array of the map's keys.", 1..=1, |call| map_side(call, 0, nested::map_keys)),
    scalar("map_values(map) - An array of the map's values.", 1..=1, |call| map_side(call, 1, nested::map_values)),
    Function::new("range([start, ]end[, step[, partitions]]) - A table whose column `id` counts up to `end`.", 1..=4,
        Kind::Table(range)),
];

/// The number of partitions is only a hint, and the session's parallelism is used instead.
fn range(arguments: &[i64]) -> Result<Arc<dyn TableProvider>> {
    Ok(Arc::new(match *arguments {
        [start, end, step] | [start, end, step, 1..=i64::MAX] => Range::new(start, end, step)?,
        [start, end] => Range::new(start, end, 1)?,
        [end] => Range::new(0, end, 1)?,
        _ => bail!(InvalidValue, "range needs at least one partition."),
    }))
}

fn pairs(call: Call) -> Result<(Vec<Typed>, Vec<Typed>)> {
    if call.arguments.len() % 2 == 1 {
        bail!(WrongArguments, "{} needs an even number of arguments.", call.name);
    }
    let mut arguments = call.arguments.into_iter();
    Ok(std::iter::from_fn(|| arguments.next().zip(arguments.next())).unzip())
}

fn map(call: Call) -> Result<Typed> {
    let (rules, (keys, values)) = (call.rules, pairs(call)?);
    let ((keys, key_type), (values, value_type)) = (rules.unify(keys, "map")?, rules.unify(values, "map")?);
    require_ordered(&key_type, "a map's keys")?;
    let arguments: Vec<_> = keys.into_iter().zip(values).flat_map(<[Typed; 2]>::from).collect();
    Ok(Typed::kernel("map", map_of(key_type, value_type), arguments, nested::map))
}

fn named_struct(call: Call) -> Result<Typed> {
    let (names, values) = pairs(call)?;
    match names.iter().map(|name| name.as_text().map(str::to_owned)).collect() {
        Some(names) => structure(names, values),
        None => bail!(TypeMismatch, "The names in named_struct must be constant strings."),
    }
}

fn size(mut call: Call) -> Result<Typed> {
    let value = call.next();
    if !matches!(value.data_type, List(_) | DataType::Map(..)) {
        return call.mismatch(&value);
    }
    let size = Typed::kernel("size", Int32, [value], nested::size);
    if call.rules.ansi { Ok(size) } else { call.rules.coalesce(vec![size, Typed::constant(-1)], call.name) }
}

fn element(mut call: Call, pick: Run) -> Result<Typed> {
    call.rules.element(call.next(), call.next(), call.name, pick)
}

/// The type of the elements of the first argument.
fn element_type(call: &Call) -> Result<DataType> {
    match &call.arguments[0].data_type {
        List(element) => Ok(element.data_type().clone()),
        _ => call.mismatch(&call.arguments[0]),
    }
}

fn array_contains(call: Call) -> Result<Typed> {
    let (element, wanted) = (element_type(&call)?, &call.arguments[1]);
    if wanted.data_type.is_null() || element.is_string() != wanted.data_type.is_string() {
        return call.mismatch(wanted);
    }
    let common = call.rules.common_type([&element, &wanted.data_type], call.name)?;
    require_ordered(&common, "compared")?;
    let types = [array_of(common.clone()), common];
    let arguments = call.arguments.into_iter().zip(&types).map(|(value, to)| call.rules.cast(value, to));
    Ok(Typed::kernel(call.name, Boolean, arguments.collect::<Result<Vec<_>>>()?, nested::array_contains))
}

fn sort_array(call: Call) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::constant(true));
    let output = array_of(element_type(&call)?);
    require_ordered(&output, "sorted")?;
    let (order, nulls) = match call.arguments[1].as_constant() {
        Some(ScalarValue::Boolean(Some(true))) => ("ASC", "NULLS FIRST"),
        Some(ScalarValue::Boolean(Some(false))) => ("DESC", "NULLS LAST"),
        _ => bail!(TypeMismatch, "The second argument of sort_array must be TRUE or FALSE."),
    };
    Ok(Typed::library(sort::array_sort_udf(), output, [call.next(), Typed::constant(order), Typed::constant(nulls)]))
}

fn map_side(call: Call, side: usize, run: Run) -> Result<Typed> {
    let Some((key, value)) = map_parts(&call.arguments[0].data_type) else { return call.mismatch(&call.arguments[0]) };
    Ok(Typed::kernel(call.name, array_of([key, value][side].clone()), call.arguments, run))
}

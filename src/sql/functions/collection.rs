//! Functions on maps and structs, and those that also take an array.

use datafusion::arrow::datatypes::DataType::{self, Boolean, Int32, List, Null};

use super::{Call, Function, Kind, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Kernel, map, nested};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::{parts, require_ordered};
use crate::sql::typed::nested::{Mixing, structure};
use crate::values::types::{STRING, array_of, map_of, map_parts, struct_of};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("map(key, value, ...) - A map of the pairs.", 0..=MANY, map),
    scalar("map_from_arrays(keys, values) - A map that pairs the elements of two arrays.", 2..=2, |mut call| {
        let output = checked_map_of(call.array_at(0)?, call.array_at(1)?)?;
        Ok(call.apply(output, map::from_arrays))
    }),
    scalar("map_from_entries(entries) - A map from an array of structs, each a key and a value.", 1..=1, from_entries),
    scalar("map_concat(map, ...) - One map with the entries of all. A repeated key is an error.", 0..=MANY, concat),
    scalar("map_keys(map) - An array of the map's keys.", 1..=1, |mut call| {
        let (key, _) = first_map(&mut call)?;
        Ok(call.apply(array_of(key), map::side::<0>))
    }),
    scalar("map_values(map) - An array of the map's values.", 1..=1, |mut call| {
        let (_, value) = first_map(&mut call)?;
        Ok(call.apply(array_of(value), map::side::<1>))
    }),
    scalar("map_entries(map) - An array of structs, each a `key` and its `value`.", 1..=1, |mut call| {
        let (key, value) = first_map(&mut call)?;
        Ok(call.apply(array_of(struct_of([("key".into(), key), ("value".into(), value)])), map::entries))
    }),
    scalar("map_contains_key(map, key) - Whether the map has the key.", 2..=2, |mut call| {
        if call.arguments[1].data_type.is_null() {
            return call.mismatch(&call.arguments[1]);
        }
        with_key(&mut call)?;
        Ok(call.apply(Boolean, map::contains_key))
    }),
    Function::new("struct(value [AS name], ...) - A struct of the values.", 0..=MANY, Kind::Struct),
    scalar("named_struct(name, value, ...) - A struct with the given fields.", 0..=MANY, named_struct),
    scalar("size(collection) - The number of elements of an array or a map.", 1..=1, size),
    scalar("cardinality(collection) - The same as `size`.", 1..=1, size),
    scalar("element_at(collection, index) - An array's element, from 1 or from -1, or a map's value.", 2..=2, element),
    scalar("try_element_at(collection, index) - As `element_at`, but NULL outside the array.", 2..=2, element),
];

fn pairs(call: Call) -> Result<(Vec<Typed>, Vec<Typed>)> {
    if call.arguments.len() % 2 == 1 {
        bail!(WrongArguments, "{} needs an even number of arguments.", call.name);
    }
    let mut arguments = call.arguments.into_iter();
    Ok(std::iter::from_fn(|| arguments.next().zip(arguments.next())).unzip())
}

fn checked_map_of(key: DataType, value: DataType) -> Result<DataType> {
    require_ordered(&key, "a map's keys").map(|()| map_of(key, value))
}

fn map(call: Call) -> Result<Typed> {
    let (rules, (keys, values)) = (call.rules, pairs(call)?);
    let ((keys, key_type), (values, value_type)) = (rules.unify(keys, "map")?, rules.unify(values, "map")?);
    let arguments: Vec<_> = keys.into_iter().zip(values).flat_map(<[Typed; 2]>::from).collect();
    Ok(Typed::kernel("map", checked_map_of(key_type, value_type)?, arguments, nested::map))
}

fn from_entries(mut call: Call) -> Result<Typed> {
    let entry = call.array_at(0)?;
    match (&entry, &parts(&entry)[..]) {
        (DataType::Struct(_), &[key, value]) => {
            Ok(call.apply(checked_map_of(key.clone(), value.clone())?, map::from_entries))
        }
        _ => call.mismatch(&call.arguments[0]),
    }
}

fn concat(call: Call) -> Result<Typed> {
    let rules = call.rules;
    if call.arguments.is_empty() {
        return rules.cast(map(call)?, &map_of(STRING, STRING));
    }
    let (mut keys, mut values) = (Null, Null);
    for argument in &call.arguments {
        let Some((key, value)) = map_parts(&argument.data_type) else { return call.mismatch(argument) };
        keys = rules.element_type(&keys, key, Mixing::Any, call.name)?;
        values = rules.common_type([&values, value], call.name)?;
    }
    let output = map_of(keys, values);
    let maps = call.arguments.into_iter().map(|argument| rules.cast(argument, &output)).collect::<Result<Vec<_>>>()?;
    Ok(Typed::kernel(call.name, output, maps, map::concat))
}

/// The key and value types of the first argument, which must be a map. A plain NULL becomes one.
fn first_map(call: &mut Call) -> Result<(DataType, DataType)> {
    if call.arguments[0].data_type.is_null() {
        call.cast_at(0, &map_of(Null, Null))?;
    }
    match map_parts(&call.arguments[0].data_type) {
        Some((key, value)) => Ok((key.clone(), value.clone())),
        None => call.mismatch(&call.arguments[0]),
    }
}

/// Brings a map's keys and the second argument to one type, and returns the type of the map's values.
fn with_key(call: &mut Call) -> Result<DataType> {
    let Some((key, value)) = map_parts(&call.arguments[0].data_type) else { return call.mismatch(&call.arguments[0]) };
    let (key, value) =
        (call.rules.element_type(key, &call.arguments[1].data_type, Mixing::Any, call.name)?, value.clone());
    call.cast_at(0, &map_of(key.clone(), value.clone()))?;
    call.cast_at(1, &key)?;
    Ok(value)
}

fn named_struct(call: Call) -> Result<Typed> {
    let (names, values) = pairs(call)?;
    match names.iter().map(|name| name.as_text().map(str::to_owned)).collect() {
        Some(names) => structure(names, values),
        None => bail!(TypeMismatch, "The names in named_struct must be constant strings."),
    }
}

fn size(mut call: Call) -> Result<Typed> {
    if map_parts(&call.arguments[0].data_type).is_none() {
        call.array_at(0)?;
    }
    let size = Typed::kernel("size", Int32, call.arguments, nested::size);
    if call.rules.ansi { Ok(size) } else { call.rules.coalesce(vec![size, Typed::constant(-1)], call.name) }
}

fn element(mut call: Call) -> Result<Typed> {
    let List(element) = &call.arguments[0].data_type else {
        let output = with_key(&mut call)?;
        return Ok(Typed::kernel("map_value", output, call.arguments, map::value));
    };
    // Even the lenient form rejects the index 0.
    let kernel = Kernel::new("element_at", element.data_type().clone(), nested::element::<1>).rejecting_values();
    call.position_at(1)?;
    Ok(Typed::apply(kernel.lenient_if(!call.rules.ansi || call.name.starts_with("try_")), call.arguments))
}

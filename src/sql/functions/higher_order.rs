//! Functions that take a lambda.

use datafusion::arrow::datatypes::DataType::{self, Boolean, Int32, Map};

use super::{Build, Call, Function, array, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::higher_order as kernels;
use crate::sql::kernels::lambda::RunWithLambdas;
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::{parts, require_ordered};
use crate::sql::typed::lambda::{self, Lambda};
use crate::values::types::{array_of, map_of, type_name};

/// The arguments after the first `values` are lambdas.
const fn with_lambda(
    description: &'static str,
    values: usize,
    arity: std::ops::RangeInclusive<usize>,
    build: Build,
) -> Function {
    Function { values, ..scalar(description, arity, build) }
}

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    with_lambda("transform(array, (element[, index]) -> value) - An array of each element's new value.", 1, 2..=2, |call| {
        let lambda = (call.lambda)(0, &[call.typed_array_at(0)?, Int32], 1)?;
        let output = array_of(lambda.body.data_type.clone());
        apply(call, output, lambda, kernels::transform)
    }),
    with_lambda("filter(array, (element[, index]) -> condition) - The elements that pass.", 1, 2..=2, |call| {
        let (lambda, output) = (test(&call, &[call.typed_array_at(0)?, Int32], 1)?, call.arguments[0].data_type.clone());
        apply(call, output, lambda, kernels::filter)
    }),
    with_lambda("exists(array, element -> condition) - Whether any element passes.", 1, 2..=2, |call| {
        let lambda = test(&call, &[call.typed_array_at(0)?], 1)?;
        apply(call, Boolean, lambda, kernels::quantify::<true>)
    }),
    with_lambda("forall(array, element -> condition) - Whether every element passes.", 1, 2..=2, |call| {
        let lambda = test(&call, &[call.typed_array_at(0)?], 1)?;
        apply(call, Boolean, lambda, kernels::quantify::<false>)
    }),
    with_lambda("aggregate(array, start, (total, element) -> total[, total -> result]) - The elements folded into one value.",
        2, 3..=4, aggregate),
    with_lambda("reduce(array, start, (total, element) -> total[, total -> result]) - The same as `aggregate`.",
        2, 3..=4, aggregate),
    with_lambda("zip_with(a, b, (x, y) -> value) - Two arrays merged by position, the shorter padded with NULL.", 2, 3..=3, |call| {
        let lambda = (call.lambda)(0, &[call.typed_array_at(0)?, call.typed_array_at(1)?], 2)?;
        let output = array_of(lambda.body.data_type.clone());
        apply(call, output, lambda, kernels::zip_with)
    }),
    with_lambda("array_sort(array[, (a, b) -> sign]) - The array sorted, by default with NULL last.", 1, 1..=2, sort),
    with_lambda("map_filter(map, (key, value) -> condition) - The entries that pass.", 1, 2..=2, |call| {
        let (lambda, output) = (test(&call, &entry(&call, 0)?, 2)?, call.arguments[0].data_type.clone());
        apply(call, output, lambda, kernels::filter)
    }),
    with_lambda("transform_keys(map, (key, value) -> key) - The map with new keys.", 1, 2..=2, |call| {
        let (entry, lambda) = (entry(&call, 0)?, (call.lambda)(0, &entry(&call, 0)?, 2)?);
        require_ordered(&lambda.body.data_type, "a map's keys")?;
        let output = map_of(lambda.body.data_type.clone(), entry[1].clone());
        apply(call, output, lambda, kernels::transform_map::<0>)
    }),
    with_lambda("transform_values(map, (key, value) -> value) - The map with new values.", 1, 2..=2, |call| {
        let (entry, lambda) = (entry(&call, 0)?, (call.lambda)(0, &entry(&call, 0)?, 2)?);
        let output = map_of(entry[0].clone(), lambda.body.data_type.clone());
        apply(call, output, lambda, kernels::transform_map::<1>)
    }),
    with_lambda("map_zip_with(a, b, (key, x, y) -> value) - Two maps merged by key.", 2, 3..=3, map_zip_with),
];

/// The types of a map's keys and values.
fn entry(call: &Call, index: usize) -> Result<Vec<DataType>> {
    match &call.arguments[index].data_type {
        map @ Map(..) => Ok(parts(map).into_iter().cloned().collect()),
        _ => call.mismatch(&call.arguments[index]),
    }
}

fn test(call: &Call, types: &[DataType], least: usize) -> Result<Lambda> {
    let lambda = (call.lambda)(0, types, least)?;
    Ok(Lambda { body: Typed::boolean(call.rules.condition(lambda.body, call.name)?), ..lambda })
}

fn apply(call: Call, output: DataType, lambda: Lambda, run: RunWithLambdas) -> Result<Typed> {
    lambda::call(call.name, output, call.arguments, vec![lambda], run)
}

fn aggregate(call: Call) -> Result<Typed> {
    let total = call.arguments[1].data_type.clone();
    let step = (call.lambda)(0, &[total.clone(), call.typed_array_at(0)?], 2)?;
    if !is_alike(&total, &step.body.data_type) {
        let (start, step) = (type_name(&total), step.body.type_name());
        bail!(
            TypeMismatch,
            "The start of {} is {start}, but its lambda gives {step}. Cast the one to the other.",
            call.name
        );
    }
    let mut lambdas = vec![Lambda { body: call.rules.cast(step.body, &total)?, ..step }];
    if call.lambda_count == 2 {
        lambdas.push((call.lambda)(1, &[total], 1)?);
    }
    let output = lambdas[lambdas.len() - 1].body.data_type.clone();
    lambda::call(call.name, output, call.arguments, lambdas, kernels::aggregate)
}

/// The same but for the names of fields.
fn is_alike(left: &DataType, right: &DataType) -> bool {
    let (left_parts, right_parts) = (parts(left), parts(right));
    left == right
        || !left_parts.is_empty()
            && std::mem::discriminant(left) == std::mem::discriminant(right)
            && left_parts.len() == right_parts.len()
            && left_parts.into_iter().zip(right_parts).all(|(left, right)| is_alike(left, right))
}

fn sort(call: Call) -> Result<Typed> {
    if call.lambda_count == 0 {
        return array::sort(call);
    }
    let (element, output) = (call.typed_array_at(0)?, call.arguments[0].data_type.clone());
    match (call.lambda)(0, &[element.clone(), element], 2)? {
        lambda if lambda.body.data_type == Int32 => apply(call, output, lambda, kernels::sort),
        lambda => {
            bail!(TypeMismatch, "The comparator of array_sort must give an int, not {}.", lambda.body.type_name())
        }
    }
}

fn map_zip_with(mut call: Call) -> Result<Typed> {
    let (left, right) = (entry(&call, 0)?, entry(&call, 1)?);
    if left[0].is_string() != right[0].is_string() {
        bail!(TypeMismatch, "map_zip_with cannot mix keys of {} and {}.", type_name(&left[0]), type_name(&right[0]));
    }
    let key = call.rules.common_type([&left[0], &right[0]], call.name)?;
    let with_key = |(map, entry): (Typed, &Vec<DataType>)| call.rules.cast(map, &map_of(key.clone(), entry[1].clone()));
    call.arguments = call.arguments.drain(..).zip([&left, &right]).map(with_key).collect::<Result<_>>()?;
    let lambda = (call.lambda)(0, &[key.clone(), left[1].clone(), right[1].clone()], 3)?;
    let output = map_of(key, lambda.body.data_type.clone());
    apply(call, output, lambda, kernels::map_zip_with)
}

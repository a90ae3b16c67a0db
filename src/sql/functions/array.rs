//! Functions on arrays.

use datafusion::arrow::datatypes::DataType::{self, Boolean, Date32, Float64, Int8, Int16, Int32, Int64, List, Null};
use datafusion::functions::math::random;

use super::{Call, Function, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Kernel, Run, array, members, nested, sequence};
use crate::sql::typed::Typed;
use crate::sql::typed::arithmetic::ticks;
use crate::sql::typed::coercion::{is_interval, is_time, require_ordered};
use crate::sql::typed::nested::Mixing;
use crate::values::types::{CALENDAR_INTERVAL, STRING, TIMESTAMP_NTZ, array_of, struct_of};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("array(value, ...) - An array of the values.", 0..=MANY, |call| {
        let (values, element) = call.rules.unify(call.arguments, call.name)?;
        Ok(Typed::kernel("array", array_of(element), values, nested::array))
    }),
    scalar("array_repeat(value, count) - An array that holds the value `count` times.", 2..=2, |call| {
        if !matches!(call.arguments[1].data_type, Int32 | Null) {
            return call.mismatch(&call.arguments[1]);
        }
        let element = call.arguments[0].data_type.clone();
        call.kernel(&[element.clone(), Int32], array_of(element), array::repeat)
    }),
    scalar("sequence(start, stop[, step]) - The integers, dates or timestamps from `start` to `stop`.", 2..=3, sequence),
    scalar("array_size(array) - The number of elements.", 1..=1, |mut call| {
        call.array_at(0)?;
        Ok(call.apply(Int32, nested::size))
    }),
    scalar("get(array, index) - An array's element, from 0, or NULL outside the array.", 2..=2, |mut call| {
        let element = call.typed_array_at(0)?;
        let arguments = call.rest_as(&[array_of(element.clone()), Int32])?;
        Ok(Typed::apply(Kernel::new("get", element, nested::element::<0>).lenient_if(true), arguments))
    }),
    scalar("array_contains(array, value) - Whether the array holds the value.", 2..=2, |mut call| {
        if call.arguments[1].data_type.is_null() {
            return call.mismatch(&call.arguments[1]);
        }
        searched(&mut call, Mixing::Any)?;
        Ok(call.apply(Boolean, members::contains))
    }),
    scalar("array_position(array, value) - Where the value first occurs, from 1, or else 0.", 2..=2, |mut call| {
        searched(&mut call, Mixing::Exact)?;
        Ok(call.apply(Int64, members::position))
    }),
    scalar("array_min(array) - The smallest element that is not NULL.", 1..=1,
        |call| extreme(call, array::extreme::<false>)),
    scalar("array_max(array) - The largest element that is not NULL.", 1..=1,
        |call| extreme(call, array::extreme::<true>)),
    scalar("array_join(array, separator[, for_null]) - The elements as one string. NULLs are skipped or replaced.",
        2..=3, join),
    scalar("array_append(array, value) - The array with the value at its end.", 2..=2, |call| insert_at(call, -1)),
    scalar("array_prepend(array, value) - The array with the value at its start.", 2..=2, |call| insert_at(call, 1)),
    scalar("array_insert(array, position, value) - The array with the value put in, counting from 1 or from -1.",
        3..=3, insert),
    scalar("array_remove(array, value) - The array without the elements that equal the value.", 2..=2, |mut call| {
        let output = array_of(searched(&mut call, Mixing::Exact)?);
        Ok(call.apply(output, members::remove))
    }),
    scalar("array_compact(array) - The array without its NULLs.", 1..=1, |call| reshape(call, array::compact)),
    scalar("slice(array, start, length) - Up to `length` elements from `start`, which counts from 1 or from -1.", 3..=3,
        |mut call| {
            let output = array_of(call.array_at(0)?);
            call.kernel(&[output.clone(), Int32], output, array::slice)
        }),
    scalar("flatten(arrays) - The elements of an array's arrays, in one array.", 1..=1, |mut call| {
        match call.array_at(0)? {
            inner @ List(_) => Ok(call.apply(inner, array::flatten)),
            _ => call.mismatch(&call.arguments[0]),
        }
    }),
    scalar("arrays_zip(array, ...) - A struct for each position, of the arrays' elements there.", 0..=MANY, zip),
    scalar("sort_array(array[, ascending]) - The array sorted, with NULL as the smallest value.", 1..=2, sort_array),
    scalar("shuffle(array) - The elements in a random order.", 1..=1, |mut call| {
        call.arguments.push(Typed::new(random().call(Vec::new()), Float64));
        reshape(call, array::shuffle)
    }),
    scalar("array_distinct(array) - The array without repeats.", 1..=1, |mut call| {
        require_ordered(&call.array_at(0)?, "compared")?;
        reshape(call, members::distinct)
    }),
    scalar("array_union(array, array) - The distinct elements of either array.", 2..=2,
        |call| combine(call, members::union)),
    scalar("array_intersect(array, array) - The distinct elements that both arrays hold.", 2..=2,
        |call| combine(call, members::sift::<true>)),
    scalar("array_except(array, array) - The distinct elements that only the first array holds.", 2..=2,
        |call| combine(call, members::sift::<false>)),
    scalar("arrays_overlap(array, array) - Whether the arrays share an element other than NULL.", 2..=2, |mut call| {
        two_sets(&mut call)?;
        Ok(call.apply(Boolean, members::overlap))
    }),
];

impl Call<'_> {
    /// The element type of the argument at `position`, which must be an array. A plain NULL becomes one.
    pub(super) fn array_at(&mut self, position: usize) -> Result<DataType> {
        match &self.arguments[position].data_type {
            List(element) => Ok(element.data_type().clone()),
            Null => self.cast_at(position, &array_of(Null)).map(|()| Null),
            _ => self.mismatch(&self.arguments[position]),
        }
    }

    /// As [`Self::array_at`], for the functions that take no plain NULL.
    pub(super) fn typed_array_at(&self, position: usize) -> Result<DataType> {
        match &self.arguments[position].data_type {
            List(element) => Ok(element.data_type().clone()),
            _ => self.mismatch(&self.arguments[position]),
        }
    }

    pub(super) fn cast_at(&mut self, position: usize, data_type: &DataType) -> Result<()> {
        let value = std::mem::replace(&mut self.arguments[position], Typed::null());
        self.arguments[position] = self.rules.cast(value, data_type)?;
        Ok(())
    }

    /// Makes an int of a position, for the functions that take no wider type and no string.
    pub(super) fn position_at(&mut self, position: usize) -> Result<()> {
        match &self.arguments[position].data_type {
            Int8 | Int16 | Int32 => self.cast_at(position, &Int32),
            _ => bail!(
                TypeMismatch,
                "{} needs an int as a position, not {}.",
                self.name,
                self.arguments[position].type_name()
            ),
        }
    }

    /// A kernel over the arguments as they are.
    pub(super) fn apply(self, output: DataType, run: Run) -> Typed {
        Typed::kernel(self.name, output, self.arguments, run)
    }
}

/// A kernel whose result has the type of its first argument.
fn reshape(mut call: Call, run: Run) -> Result<Typed> {
    let output = array_of(call.array_at(0)?);
    Ok(call.apply(output, run))
}

/// `concat` of arrays.
pub fn concat(mut call: Call) -> Result<Typed> {
    (0..call.arguments.len()).try_for_each(|position| call.typed_array_at(position).map(drop))?;
    let (arrays, output) = call.rules.unify(std::mem::take(&mut call.arguments), call.name)?;
    Ok(Typed::kernel("concat_arrays", output, arrays, array::concat))
}

/// `reverse` of an array.
pub fn reverse(call: Call) -> Result<Typed> {
    reshape(call, array::reverse)
}

/// `array_sort` without a comparison of its own.
pub fn sort(call: Call) -> Result<Typed> {
    require_ordered(&call.typed_array_at(0)?, "sorted")?;
    reshape(call, array::sort_nulls_last)
}

fn sort_array(call: Call) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::constant(true));
    require_ordered(&call.array_at(0)?, "sorted")?;
    if call.arguments[1].as_constant().is_none() || !matches!(call.arguments[1].data_type, Boolean | Null) {
        bail!(TypeMismatch, "The second argument of sort_array must be TRUE or FALSE.");
    }
    call.cast_at(1, &Boolean)?;
    reshape(call, array::sort)
}

fn extreme(mut call: Call, run: Run) -> Result<Typed> {
    let element = call.array_at(0)?;
    require_ordered(&element, "compared")?;
    Ok(call.apply(element, run))
}

/// Brings the first argument's elements and the last argument to one type, and returns it.
fn with_element(call: &mut Call, mixing: Mixing) -> Result<DataType> {
    let last = call.arguments.len() - 1;
    let element =
        call.rules.element_type(&call.typed_array_at(0)?, &call.arguments[last].data_type, mixing, call.name)?;
    call.cast_at(0, &array_of(element.clone()))?;
    call.cast_at(last, &element)?;
    Ok(element)
}

fn searched(call: &mut Call, mixing: Mixing) -> Result<DataType> {
    let element = with_element(call, mixing)?;
    require_ordered(&element, "compared").map(|()| element)
}

fn insert_at(mut call: Call, position: i32) -> Result<Typed> {
    call.arguments.insert(1, Typed::constant(position));
    insert(call)
}

fn insert(mut call: Call) -> Result<Typed> {
    with_element(&mut call, Mixing::Exact)?;
    call.position_at(1)?;
    reshape(call, array::insert)
}

/// Brings two arrays to one type.
fn two_sets(call: &mut Call) -> Result<()> {
    let element =
        call.rules.element_type(&call.typed_array_at(0)?, &call.typed_array_at(1)?, Mixing::Exact, call.name)?;
    require_ordered(&element, "compared")?;
    (0..2).try_for_each(|position| call.cast_at(position, &array_of(element.clone())))
}

fn combine(mut call: Call, run: Run) -> Result<Typed> {
    two_sets(&mut call)?;
    reshape(call, run)
}

fn join(mut call: Call) -> Result<Typed> {
    let is_text = |value: &&Typed| value.data_type.is_string() || value.data_type.is_null();
    if let Some(other) = call.arguments[1..].iter().find(|value| !is_text(value)) {
        return call.mismatch(other);
    }
    if call.array_at(0)?.is_nested() {
        return call.mismatch(&call.arguments[0]);
    }
    call.cast_at(0, &array_of(STRING))?;
    call.kernel(&[array_of(STRING), STRING], STRING, array::join)
}

/// A field has its argument's name, as that is written, or else its position from 0.
fn zip(mut call: Call) -> Result<Typed> {
    let names = call.argument_names;
    let name = |at: usize| names.get(at).copied().flatten().map_or_else(|| at.to_string(), str::to_owned);
    let fields = (0..call.arguments.len()).map(|position| Ok((name(position), call.array_at(position)?)));
    let output = array_of(struct_of(fields.collect::<Result<Vec<_>>>()?));
    Ok(call.apply(output, array::zip))
}

fn sequence(mut call: Call) -> Result<Typed> {
    let is_span = |step: &mut Typed| is_interval(&step.data_type) || step.data_type == CALENDAR_INTERVAL;
    let span = if call.arguments.len() == 3 { call.arguments.pop_if(is_span) } else { None };
    let (values, element) = call.rules.unify(call.arguments, call.name)?;
    if element.is_integer() && span.is_none() {
        let values = values.into_iter().map(|value| call.rules.cast(value, &Int64)).collect::<Result<Vec<_>>>()?;
        return Ok(Typed::kernel(call.name, array_of(element), values, sequence::integers));
    }
    if !is_time(&element) || values.len() == 3 {
        bail!(TypeMismatch, "sequence takes integers, or else two dates or timestamps and an interval.");
    }
    let zone = if element == TIMESTAMP_NTZ { Typed::string("+00:00") } else { call.rules.zone_argument() };
    let arguments = Vec::from_iter(values.into_iter().map(ticks).chain([zone]).chain(span));
    let run = if element == Date32 { sequence::dates } else { sequence::timestamps };
    Ok(Typed::kernel(call.name, array_of(element), arguments, run))
}

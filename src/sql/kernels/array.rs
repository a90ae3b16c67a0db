//! Rearranging, joining and cutting arrays.

use std::cmp::Ordering;
use std::iter::repeat_n;
use std::ops::Range;

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::buffer::{NullBuffer, OffsetBuffer};
use datafusion::arrow::compute;
use datafusion::arrow::datatypes::{DataType, Float64Type, Int32Type};

use super::Batch;
use super::nested::{Lists, list, null_test, pick_lists, pick_values, structs};
use super::sort_key::comparator;
use crate::error::{Result, bail};
use crate::sql::limits;

/// The rows in which one of `arguments` is NULL.
fn nulls_among(batch: &Batch, arguments: Range<usize>) -> Option<NullBuffer> {
    Batch { arguments: batch.arguments[arguments].to_vec(), ..*batch }.nulls()
}

/// Also joins maps, into arrays of their entries.
pub fn concat(batch: &Batch) -> Result<ArrayRef> {
    let sides = Vec::from_iter(batch.arguments.iter().map(|argument| Lists::of(argument)));
    let elements = compute::concat(&Vec::from_iter(sides.iter().map(|side| side.elements.as_ref())))?;
    pick_lists(batch.rows, batch.nulls(), &elements, |row, picks| {
        let mut first = 0;
        for side in &sides {
            picks.extend(side.span(row).map(|at| first + at));
            first += side.elements.len();
        }
        Ok(())
    })
}

pub fn flatten(batch: &Batch) -> Result<ArrayRef> {
    let outer = Lists::of(&batch.arguments[0]);
    let inner = Lists::of(&outer.elements);
    pick_lists(batch.rows, nulls_or_holding_null(batch, &outer), &inner.elements, |row, picks| {
        outer.span(row).for_each(|array| picks.extend(inner.span(array)));
        Ok(())
    })
}

/// The rows whose array is NULL or has a NULL element.
pub fn nulls_or_holding_null(batch: &Batch, arrays: &Lists) -> Option<NullBuffer> {
    let whole = arrays
        .elements
        .logical_nulls()
        .map(|nulls| NullBuffer::from_iter((0..batch.rows).map(|row| arrays.span(row).all(|at| nulls.is_valid(at)))));
    NullBuffer::union(batch.nulls().as_ref(), whole.as_ref())
}

/// The arguments are the array, the position and the value.
pub fn insert(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, positions, values) =
        (Lists::of(&batch.arguments[0]), batch.values::<Int32Type>(1), &batch.arguments[2]);
    let (first_value, last_row) = (arrays.elements.len(), values.len() - 1);
    let elements = compute::concat(&[&arrays.elements, values])?;
    pick_lists(batch.rows, nulls_among(batch, 0..2), &elements, |row, picks| {
        let (span, position) = (arrays.span(row), positions.at(row));
        let Some(distance) = (position.unsigned_abs() as usize).checked_sub(1) else {
            bail!(InvalidValue, "array_insert has no position 0: the first is 1, and the last is -1.");
        };
        let (passed, gap) = (distance.min(span.len()), distance.saturating_sub(span.len()));
        let (cut, gaps) = if position > 0 { (span.start + passed, [gap, 0]) } else { (span.end - passed, [0, gap]) };
        picks.extend(span.start..cut);
        picks.push_nulls(gaps[0])?;
        picks.push(first_value + row.min(last_row));
        picks.push_nulls(gaps[1])?;
        picks.extend(cut..span.end);
        Ok(())
    })
}

pub fn repeat(batch: &Batch) -> Result<ArrayRef> {
    let (values, counts) = (&batch.arguments[0], batch.values::<Int32Type>(1));
    let (has_one_size, mut total) = (!values.data_type().is_nested() && !values.data_type().is_binary(), 0_usize);
    pick_lists(batch.rows, nulls_among(batch, 1..2), values, |row, picks| {
        let (value, count) = (row.min(values.len() - 1), counts.at(row).max(0) as usize);
        total =
            total.saturating_add(count.saturating_mul(if has_one_size { 1 } else { parts(&values.slice(value, 1)) }));
        limits::ELEMENTS.check(total)?;
        picks.extend(repeat_n(value, count));
        Ok(())
    })
}

/// How many values, and bytes of binary values, a copy of `values` would hold at all its levels.
fn parts(values: &ArrayRef) -> usize {
    let inner = match values.data_type() {
        DataType::List(_) | DataType::Map(..) => parts(&Lists::of(values).elements),
        DataType::Struct(_) => values.as_struct().columns().iter().map(parts).sum(),
        DataType::Binary => values.as_binary::<i32>().offsets().lengths().sum(),
        _ => 0,
    };
    values.len() + inner
}

pub fn slice(batch: &Batch) -> Result<ArrayRef> {
    let arrays = Lists::of(&batch.arguments[0]);
    let [starts, lengths] = [1, 2].map(|index| batch.values::<Int32Type>(index));
    pick_lists(batch.rows, batch.nulls(), &arrays.elements, |row, picks| {
        let (span, length) = (arrays.span(row), lengths.at(row));
        let skipped = match starts.at(row) {
            0 => bail!(InvalidValue, "slice cannot start at 0: the first element is 1."),
            _ if length < 0 => bail!(InvalidValue, "slice cannot take {length} elements."),
            start @ 1.. => start as usize - 1,
            start => span.len().checked_sub(start.unsigned_abs() as usize).unwrap_or(span.len()),
        };
        picks.extend(span.skip(skipped).take(length as usize));
        Ok(())
    })
}

pub fn compact(batch: &Batch) -> Result<ArrayRef> {
    let arrays = Lists::of(&batch.arguments[0]);
    let is_null = null_test(&arrays.elements);
    pick_lists(batch.rows, batch.nulls(), &arrays.elements, |row, picks| {
        picks.extend(arrays.span(row).filter(|&at| !is_null(at)));
        Ok(())
    })
}

/// `arrange` is given each row with the positions of its elements.
fn rearrange(batch: &Batch, arrays: &Lists, mut arrange: impl FnMut(usize, &mut [usize])) -> Result<ArrayRef> {
    let mut positions = Vec::new();
    pick_lists(batch.rows, batch.nulls(), &arrays.elements, |row, picks| {
        positions.clear();
        positions.extend(arrays.span(row));
        arrange(row, &mut positions);
        picks.extend(positions.iter().copied());
        Ok(())
    })
}

pub fn reverse(batch: &Batch) -> Result<ArrayRef> {
    rearrange(batch, &Lists::of(&batch.arguments[0]), |_, positions| positions.reverse())
}

/// The second argument says whether to ascend. NULL is the smallest value.
pub fn sort(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, ascends) = (Lists::of(&batch.arguments[0]), batch.arguments[1].as_boolean().value(0));
    let compare = comparator(&arrays.elements, &arrays.elements)?;
    let order = |&left: &usize, &right: &usize| if ascends { compare(left, right) } else { compare(right, left) };
    rearrange(batch, &arrays, |_, positions| positions.sort_by(order))
}

pub fn sort_nulls_last(batch: &Batch) -> Result<ArrayRef> {
    let arrays = Lists::of(&batch.arguments[0]);
    let (compare, is_null) = (comparator(&arrays.elements, &arrays.elements)?, null_test(&arrays.elements));
    rearrange(batch, &arrays, |_, positions| {
        positions.sort_by(|&left, &right| compare(left, right));
        positions.rotate_left(positions.partition_point(|&at| is_null(at)));
    })
}

/// The second argument is a random double, which seeds a linear congruential generator for its row.
pub fn shuffle(batch: &Batch) -> Result<ArrayRef> {
    let seeds = batch.values::<Float64Type>(1);
    rearrange(batch, &Lists::of(&batch.arguments[0]), |row, positions| {
        let mut state = seeds.at(row).to_bits();
        for last in 1..positions.len() {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            positions.swap(last, (((state >> 32) * (last as u64 + 1)) >> 32) as usize);
        }
    })
}

/// The first of the largest elements, or of the smallest.
pub fn extreme<const LARGEST: bool>(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, better) = (Lists::of(&batch.arguments[0]), if LARGEST { Ordering::Greater } else { Ordering::Less });
    let (compare, is_null) = (comparator(&arrays.elements, &arrays.elements)?, null_test(&arrays.elements));
    pick_values(batch, &arrays.elements, |row| {
        let present = arrays.span(row).filter(|&at| !is_null(at));
        Ok(present.reduce(|best, next| if compare(next, best) == better { next } else { best }))
    })
}

/// The arguments are the array, the separator, and perhaps what stands for NULL.
pub fn join(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, separators) = (Lists::of(&batch.arguments[0]), batch.strings(1));
    let (texts, stand_ins) = (arrays.elements.as_string_view(), (batch.arguments.len() > 2).then(|| batch.strings(2)));
    batch.texts(|row, out| {
        let (stand_in, mut separator) = (stand_ins.as_ref().map(|stand_ins| stand_ins.at(row)), "");
        for text in arrays.span(row).filter_map(|at| if texts.is_valid(at) { Some(texts.value(at)) } else { stand_in })
        {
            out.push_str(separator);
            out.push_str(text);
            limits::VALUE_BYTES.check(out.len())?;
            separator = separators.at(row);
        }
        Ok(())
    })
}

pub fn zip(batch: &Batch) -> Result<ArrayRef> {
    let DataType::List(element) = batch.output else { bail!(Internal, "arrays_zip must give an array.") };
    let (sides, nulls) = (Vec::from_iter(batch.arguments.iter().map(|argument| Lists::of(argument))), batch.nulls());
    let longest = |row| Ok(sides.iter().map(|side| side.span(row).len()).max());
    let lengths = batch.each(longest).map(|length| Ok(length?.unwrap_or(0))).collect::<Result<Vec<_>>>()?;
    let padded = |side: &Lists| {
        let arrays = pick_lists(batch.rows, nulls.clone(), &side.elements, |row, picks| {
            picks.extend(side.span(row));
            picks.push_nulls(lengths[row] - side.span(row).len())
        })?;
        Ok(Lists::of(&arrays).elements)
    };
    let rows = structs(element.data_type(), sides.iter().map(padded).collect::<Result<_>>()?, lengths.iter().sum())?;
    list(rows, OffsetBuffer::from_lengths(lengths), nulls)
}

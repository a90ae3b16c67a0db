//! `transform`, `filter`, `aggregate` and the other functions that apply a lambda to elements.

use std::cmp::Reverse;
use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, Int32Array, UInt32Array};
use datafusion::arrow::buffer::{NullBuffer, OffsetBuffer};
use datafusion::arrow::compute::{concat, take};
use datafusion::arrow::datatypes::Int32Type;

use super::Batch;
use super::lambda::Closure;
use super::members::Members;
use super::nested::{Lists, Picks, list, maps, pick_lists, span};
use crate::error::{Result, bail};

/// The elements of the rows that are not NULL, one after another.
struct Spread {
    elements: ArrayRef,
    offsets: OffsetBuffer<i32>,
    nulls: Option<NullBuffer>,
    owners: UInt32Array,
}

impl Spread {
    fn new(elements: ArrayRef, offsets: OffsetBuffer<i32>, nulls: Option<NullBuffer>) -> Self {
        let mut owners = Vec::with_capacity(elements.len());
        offsets.lengths().zip(0..).for_each(|(length, row)| owners.resize(owners.len() + length, row));
        Self { elements, offsets, nulls, owners: owners.into() }
    }

    /// Of the first argument.
    fn of(batch: &Batch) -> Result<Self> {
        let (lists, nulls) = (Lists::of(&batch.arguments[0]), batch.arguments[0].nulls().cloned());
        let hides_elements =
            |nulls: &NullBuffer| (0..batch.rows).any(|row| nulls.is_null(row) && !lists.span(row).is_empty());
        if nulls.as_ref().is_some_and(hides_elements) {
            return Self::picked(batch.rows, nulls, &lists.elements, |row, picks| {
                picks.extend(lists.span(row));
                Ok(())
            });
        }
        let offsets = OffsetBuffer::from_lengths((0..batch.rows).map(|row| lists.span(row).len()));
        Ok(Self::new(lists.elements, offsets, nulls))
    }

    fn picked(
        rows: usize,
        nulls: Option<NullBuffer>,
        values: &dyn Array,
        pick: impl FnMut(usize, &mut Picks) -> Result<()>,
    ) -> Result<Self> {
        let (_, offsets, elements, nulls) =
            pick_lists(rows, nulls, values, pick)?.as_list::<i32>().clone().into_parts();
        Ok(Self::new(elements, offsets, nulls))
    }

    /// Calls the lambda with each element and its index, or with each key and its value.
    fn apply(&self, batch: &Batch, lambda: &Closure) -> Result<ArrayRef> {
        if batch.arguments[0].as_map_opt().is_some() {
            return lambda.call(&Vec::from_iter(self.elements.as_struct().columns()), &self.owners);
        }
        let indices = self.owners.values().iter().zip(0..).map(|(&row, at)| at - self.offsets[row as usize]);
        lambda.call(&[&self.elements, &(Arc::new(Int32Array::from_iter_values(indices)) as _)], &self.owners)
    }

    fn into_maps(self) -> Result<ArrayRef> {
        let entries = self.elements.as_struct();
        maps(entries.column(0).clone(), entries.column(1).clone(), self.offsets, self.nulls)
    }
}

pub fn transform(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let spread = Spread::of(batch)?;
    list(spread.apply(batch, &lambdas[0])?, spread.offsets, spread.nulls)
}

/// Replaces the keys if `SIDE` is 0, and otherwise the values.
pub fn transform_map<const SIDE: usize>(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let spread = Spread::of(batch)?;
    let mut sides = [0, 1].map(|side| spread.elements.as_struct().column(side).clone());
    sides[SIDE] = spread.apply(batch, &lambdas[0])?;
    let [keys, values] = sides;
    maps(keys, values, spread.offsets, spread.nulls)
}

pub fn filter(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let spread = Spread::of(batch)?;
    let tests = spread.apply(batch, &lambdas[0])?;
    let tests = tests.as_boolean();
    let kept = Spread::picked(batch.rows, spread.nulls, &spread.elements, |row, picks| {
        picks.extend(span(&spread.offsets, row).filter(|&at| tests.is_valid(at) && tests.value(at)));
        Ok(())
    })?;
    if batch.arguments[0].as_map_opt().is_some() {
        kept.into_maps()
    } else {
        list(kept.elements, kept.offsets, kept.nulls)
    }
}

/// `exists` if one true test `DECIDES`, and `forall` if one false test does.
pub fn quantify<const DECIDES: bool>(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let spread = Spread::of(batch)?;
    let tests = lambdas[0].call(&[&spread.elements], &spread.owners)?;
    let tests = tests.as_boolean();
    batch.booleans(|row| {
        let mut elements = span(&spread.offsets, row);
        let is_decided = elements.clone().any(|at| tests.is_valid(at) && tests.value(at) == DECIDES);
        Ok((is_decided || elements.all(|at| tests.is_valid(at))).then_some(is_decided == DECIDES))
    })
}

pub fn zip_with(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let sides = [0, 1].map(|side| Lists::of(&batch.arguments[side]));
    let padded = |own: &Lists| {
        Spread::picked(batch.rows, batch.nulls(), &own.elements, |row, picks| {
            picks.extend(own.span(row));
            picks.push_nulls(sides[0].span(row).len().max(sides[1].span(row).len()) - own.span(row).len())
        })
    };
    let (left, right) = (padded(&sides[0])?, padded(&sides[1])?);
    list(lambdas[0].call(&[&left.elements, &right.elements], &left.owners)?, left.offsets, left.nulls)
}

pub fn map_zip_with(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let [left, right] = [0, 1].map(|side| Lists::of(&batch.arguments[side]));
    let [left_keys, right_keys, left_values, right_values] =
        [(&left, 0), (&right, 0), (&left, 1), (&right, 1)].map(|(maps, side)| maps.elements.as_struct().column(side));
    let (mut in_left, mut in_right) = (Members::new(left_keys, right_keys)?, Members::new(right_keys, left_keys)?);
    let (mut from_left, mut from_right) = (Vec::new(), Vec::new());
    let keys = Spread::picked(batch.rows, batch.nulls(), &concat(&[left_keys, right_keys])?, |row, picks| {
        for key in left.span(row) {
            picks.push(key);
            from_left.push(Some(key as u32));
            from_right.push(in_right.find(right.span(row), key).map(|at| at as u32));
        }
        for key in right.span(row).filter(|&key| in_left.find(left.span(row), key).is_none()) {
            picks.push(left_keys.len() + key);
            from_left.push(None);
            from_right.push(Some(key as u32));
        }
        Ok(())
    })?;
    let left_values = take(left_values, &UInt32Array::from(from_left), None)?;
    let right_values = take(right_values, &UInt32Array::from(from_right), None)?;
    let values = lambdas[0].call(&[&keys.elements, &left_values, &right_values], &keys.owners)?;
    maps(keys.elements, values, keys.offsets, keys.nulls)
}

/// Each step takes the next element of every row that has one. With the longest rows first, those are a prefix.
pub fn aggregate(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let (arrays, lists) = (&batch.arguments[0], Lists::of(&batch.arguments[0]));
    let mut rows: Vec<u32> = (0..batch.rows as u32).filter(|&row| arrays.is_valid(row as usize)).collect();
    rows.sort_by_key(|&row| Reverse(lists.span(row as usize).len()));
    let rows = UInt32Array::from(rows);
    let (mut totals, mut finished) = (take(&batch.arguments[1], &rows, None)?, Vec::new());
    for step in 0.. {
        let active = rows.values()[..totals.len()].partition_point(|&row| lists.span(row as usize).len() > step);
        if active < totals.len() || active == 0 {
            finished.push(totals.slice(active, totals.len() - active));
        }
        if active == 0 {
            break;
        }
        let positions = rows.values()[..active].iter().map(|&row| (lists.span(row as usize).start + step) as u32);
        let elements = take(&lists.elements, &UInt32Array::from_iter_values(positions), None)?;
        totals = lambdas[0].call(&[&totals.slice(0, active), &elements], &rows.slice(0, active))?;
    }
    let mut totals = concat(&Vec::from_iter(finished.iter().rev().map(AsRef::as_ref)))?;
    if let Some(finish) = lambdas.get(1) {
        totals = finish.call(&[&totals], &rows)?;
    }
    let mut positions = vec![None; batch.rows];
    rows.values().iter().zip(0..).for_each(|(&row, at)| positions[row as usize] = Some(at));
    Ok(take(&totals, &UInt32Array::from(positions), None)?)
}

/// Two sorted runs of one row that are being merged.
struct Merge {
    row: u32,
    left: std::ops::Range<usize>,
    right: std::ops::Range<usize>,
    out: usize,
}

/// A stable merge sort in which all the merges of a round advance together, one comparison each for a call.
pub fn sort(batch: &Batch, lambdas: &[Closure]) -> Result<ArrayRef> {
    let spread = Spread::of(batch)?;
    let (mut order, mut width) = (Vec::from_iter(0..spread.elements.len() as u32), 1);
    while spread.offsets.lengths().any(|length| length > width) {
        let (mut merged, mut merges) = (order.clone(), Vec::new());
        for row in 0..batch.rows {
            let end = span(&spread.offsets, row).end;
            let starts = span(&spread.offsets, row).step_by(2 * width).filter(|start| start + width < end);
            merges.extend(starts.map(|out| Merge {
                row: row as u32,
                left: out..out + width,
                right: out + width..end.min(out + 2 * width),
                out,
            }));
        }
        while !merges.is_empty() {
            let heads = |head: fn(&Merge) -> usize| {
                take(&spread.elements, &UInt32Array::from_iter_values(merges.iter().map(|it| order[head(it)])), None)
            };
            let owners = UInt32Array::from_iter_values(merges.iter().map(|merge| merge.row));
            let signs = lambdas[0].call(&[&heads(|it| it.right.start)?, &heads(|it| it.left.start)?], &owners)?;
            if signs.null_count() > 0 {
                bail!(
                    InvalidValue,
                    "The comparator of array_sort gave NULL. It must give a negative number, 0 or a positive one."
                );
            }
            let mut signs = signs.as_primitive::<Int32Type>().values().iter();
            merges.retain_mut(|Merge { left, right, out, .. }| {
                let taken = if signs.next().is_some_and(|sign| *sign < 0) { right.next() } else { left.next() };
                let is_over = left.start == left.end || right.start == right.end;
                let rest = left.clone().chain(right.clone()).take(if is_over { usize::MAX } else { 0 });
                for from in taken.into_iter().chain(rest) {
                    (merged[*out], *out) = (order[from], *out + 1);
                }
                !is_over
            });
        }
        (order, width) = (merged, width * 2);
    }
    list(take(&spread.elements, &UInt32Array::from(order), None)?, spread.offsets, spread.nulls)
}

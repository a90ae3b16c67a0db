//! Searching arrays and maps, and treating arrays as sets.

use std::ops::Range;

use datafusion::arrow::array::{ArrayRef, DynComparator};
use datafusion::arrow::datatypes::Int64Type;

use super::nested::{Lists, null_test, pick_lists};
use super::sort_key::{comparator, normalize};
use super::{Batch, array};
use crate::error::Result;

/// Up to this many values, trying each is faster than sorting them.
const FEW: usize = 16;

/// Finds one array's values in spans of another. NULL is found like any other value.
pub struct Members {
    order: DynComparator,
    compare: DynComparator,
    /// The span that was searched last, and its positions by value if it has been searched twice.
    span: Range<usize>,
    sorted: Vec<usize>,
}

impl Members {
    pub fn new(values: &ArrayRef, wanted: &ArrayRef) -> Result<Self> {
        let (order, compare) = (comparator(values, values)?, comparator(values, wanted)?);
        Ok(Self { order, compare, span: 0..0, sorted: Vec::new() })
    }

    /// The first position in `span` whose value is the one at `wanted`.
    pub fn find(&mut self, mut span: Range<usize>, wanted: usize) -> Option<usize> {
        let is_wanted = |&position: &usize| (self.compare)(position, wanted).is_eq();
        if span.len() <= FEW {
            return span.find(is_wanted);
        }
        if span != self.span {
            self.span = span.clone();
            self.sorted.clear();
            return span.find(is_wanted);
        }
        if self.sorted.is_empty() {
            self.sorted.extend(span);
            self.sorted.sort_by(|&left, &right| (self.order)(left, right));
        }
        let first = self.sorted.partition_point(|&position| (self.compare)(position, wanted).is_lt());
        self.sorted.get(first).copied().filter(is_wanted)
    }
}

/// Returns a search for each row's second argument in a span of `values`.
pub fn finder(batch: &Batch, values: &ArrayRef) -> Result<impl FnMut(Range<usize>, usize) -> Option<usize> + use<>> {
    let (mut members, last) = (Members::new(values, &batch.arguments[1])?, batch.arguments[1].len() - 1);
    Ok(move |span, row: usize| members.find(span, row.min(last)))
}

pub fn contains(batch: &Batch) -> Result<ArrayRef> {
    let arrays = Lists::of(&batch.arguments[0]);
    let (mut find, nulls) = (finder(batch, &arrays.elements)?, arrays.elements.logical_nulls());
    batch.booleans(|row| {
        let is_found = find(arrays.span(row), row).is_some();
        let has_null = || nulls.as_ref().is_some_and(|nulls| arrays.span(row).any(|at| nulls.is_null(at)));
        Ok((is_found || !has_null()).then_some(is_found))
    })
}

pub fn position(batch: &Batch) -> Result<ArrayRef> {
    let arrays = Lists::of(&batch.arguments[0]);
    let mut find = finder(batch, &arrays.elements)?;
    batch.primitives::<Int64Type>(|row| {
        let span = arrays.span(row);
        Ok(find(span.clone(), row).map_or(0, |found| (found - span.start + 1) as i64))
    })
}

pub fn remove(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, unwanted) = (Lists::of(&batch.arguments[0]), &batch.arguments[1]);
    let (compare, last) = (comparator(&arrays.elements, unwanted)?, unwanted.len() - 1);
    pick_lists(batch.rows, batch.nulls(), &arrays.elements, |row, picks| {
        picks.extend(arrays.span(row).filter(|&at| compare(at, row.min(last)).is_ne()));
        Ok(())
    })
}

/// The first of each set of equal elements, if `is_kept` holds for its row and position.
fn distinct_where(batch: &Batch, arrays: &Lists, mut is_kept: impl FnMut(usize, usize) -> bool) -> Result<ArrayRef> {
    let elements = normalize(&arrays.elements)?;
    let mut members = Members::new(&elements, &elements)?;
    pick_lists(batch.rows, batch.nulls(), &elements, |row, picks| {
        let span = arrays.span(row);
        picks.extend(span.clone().filter(|&at| members.find(span.clone(), at) == Some(at) && is_kept(row, at)));
        Ok(())
    })
}

pub fn distinct(batch: &Batch) -> Result<ArrayRef> {
    distinct_where(batch, &Lists::of(&batch.arguments[0]), |_, _| true)
}

pub fn union(batch: &Batch) -> Result<ArrayRef> {
    distinct_where(batch, &Lists::of(&array::concat(batch)?), |_, _| true)
}

/// The distinct elements of the first array that are in the second, or those that are not.
pub fn sift<const IN_BOTH: bool>(batch: &Batch) -> Result<ArrayRef> {
    let [left, right] = [0, 1].map(|index| Lists::of(&batch.arguments[index]));
    let mut members = Members::new(&right.elements, &left.elements)?;
    distinct_where(batch, &left, |row, at| members.find(right.span(row), at).is_some() == IN_BOTH)
}

pub fn overlap(batch: &Batch) -> Result<ArrayRef> {
    let [left, right] = [0, 1].map(|index| Lists::of(&batch.arguments[index]));
    let [is_left_null, is_right_null] = [&left, &right].map(|side| null_test(&side.elements));
    let mut members = Members::new(&right.elements, &left.elements)?;
    batch.booleans(|row| {
        let (mut left, mut right) = (left.span(row), right.span(row));
        if left.clone().any(|at| !is_left_null(at) && members.find(right.clone(), at).is_some()) {
            return Ok(Some(true));
        }
        let is_certain = left.is_empty() || right.is_empty() || !left.any(&is_left_null) && !right.any(&is_right_null);
        Ok(is_certain.then_some(false))
    })
}

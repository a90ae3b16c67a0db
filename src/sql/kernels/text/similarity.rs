//! How alike two texts are.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{Float64Type, Int32Type};

use crate::error::Result;
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::append;
use crate::sql::limits;

fn refill<T>(buffer: &mut Vec<T>, items: impl Iterator<Item = T>) -> &mut [T] {
    buffer.clear();
    buffer.extend(items);
    buffer
}

fn common_length<'a, T: PartialEq + 'a>(
    left: impl Iterator<Item = &'a T>,
    right: impl Iterator<Item = &'a T>,
) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).count()
}

/// `None` if the distance is more than `most`.
fn edit_distance<T: PartialEq>(left: &[T], right: &[T], most: usize, costs: &mut Vec<u32>) -> Result<Option<u32>> {
    if left.len().abs_diff(right.len()) > most {
        return Ok(None);
    }
    let start = common_length(left.iter(), right.iter());
    let end = common_length(left[start..].iter().rev(), right[start..].iter().rev());
    let (left, right) = (&left[start..left.len() - end], &right[start..right.len() - end]);
    limits::CHARACTER_PAIRS.check(left.len() * right.len())?;
    let (costs, mut distance) = (refill(costs, 1..=right.len() as u32), right.len() as u32);
    for (done, from) in (0..).zip(left) {
        let mut diagonal = done;
        distance = done + 1;
        for (cost, to) in costs.iter_mut().zip(right) {
            distance = (diagonal + u32::from(from != to)).min(*cost + 1).min(distance + 1);
            diagonal = std::mem::replace(cost, distance);
        }
    }
    Ok((distance as usize <= most).then_some(distance))
}

pub fn levenshtein(batch: &Batch) -> Result<ArrayRef> {
    let (lefts, rights, thresholds) = (batch.strings(0), batch.strings(1), batch.values::<Int32Type>(2));
    let (mut left_buffer, mut right_buffer, mut costs) = (Vec::new(), Vec::new(), Vec::new());
    batch.primitives::<Int32Type>(|row| {
        let (left, right, Ok(most)) = (lefts.at(row), rights.at(row), usize::try_from(thresholds.at(row))) else {
            return Ok(-1);
        };
        let distance = if left.is_ascii() && right.is_ascii() {
            edit_distance(left.as_bytes(), right.as_bytes(), most, &mut costs)
        } else {
            let (left, right) = (refill(&mut left_buffer, left.chars()), refill(&mut right_buffer, right.chars()));
            edit_distance(left, right, most, &mut costs)
        };
        Ok(distance?.map_or(-1, |distance| distance as i32))
    })
}

/// Spark compares UTF-16 units here, and rewards a common prefix however unlike the rest is.
pub fn jaro_winkler(batch: &Batch) -> Result<ArrayRef> {
    let (lefts, rights) = (batch.strings(0), batch.strings(1));
    let (mut left, mut right, mut is_taken, mut matched) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    batch.primitives::<Float64Type>(|row| {
        if lefts.at(row) == rights.at(row) {
            return Ok(1.0);
        }
        let left = refill(&mut left, lefts.at(row).encode_utf16());
        let right = refill(&mut right, rights.at(row).encode_utf16());
        limits::CHARACTER_PAIRS.check(left.len() * right.len())?;
        let is_taken = refill(&mut is_taken, right.iter().map(|_| false));
        let reach = (left.len().max(right.len()) / 2).saturating_sub(1);
        let take = |(index, &unit): (usize, &u16)| {
            let mut window = index.saturating_sub(reach)..right.len().min(index + reach + 1);
            is_taken[window.find(|&at| right[at] == unit && !is_taken[at])?] = true;
            Some(unit)
        };
        let matched = refill(&mut matched, left.iter().enumerate().filter_map(take));
        if matched.is_empty() {
            return Ok(0.0);
        }
        let taken = right.iter().zip(&*is_taken).filter_map(|(unit, &is_taken)| is_taken.then_some(unit));
        let swaps = taken.zip(&*matched).filter(|(right, left)| left != right).count() as f64 / 2.0;
        let count = matched.len() as f64;
        let jaro = (count / left.len() as f64 + count / right.len() as f64 + (count - swaps) / count) / 3.0;
        Ok(jaro + common_length(left.iter().take(4), right.iter()) as f64 * 0.1 * (1.0 - jaro))
    })
}

pub fn soundex(batch: &Batch) -> Result<ArrayRef> {
    // A vowel, 0, separates equal codes. H and W, the dashes, do not.
    const CODES: &[u8; 26] = b"0123012-02245501262301-202";
    let code_of = |byte: u8| *CODES.get(usize::from(byte.to_ascii_uppercase().wrapping_sub(b'A'))).unwrap_or(&b'0');
    let texts = batch.bytes(0);
    batch.written(|row, out| {
        let Some((&first, rest)) = texts.at(row).split_first().filter(|(first, _)| first.is_ascii_alphabetic()) else {
            return append(out, texts.at(row));
        };
        let (end, mut last) = (out.len() + 4, code_of(first));
        let codes = rest.iter().map(|&byte| code_of(byte)).filter(|&code| code != b'-');
        out.push(first.to_ascii_uppercase());
        out.extend(codes.filter(|&code| std::mem::replace(&mut last, code) != code && code != b'0').take(3));
        out.resize(end, b'0');
        Ok(())
    })
}

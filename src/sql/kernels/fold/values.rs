//! Folds that choose or order values by a key. The arguments are the value and the key, both as bytes.

use std::sync::Arc;

use datafusion::arrow::array::{
    ArrayBuilder, ArrayRef, AsArray, BinaryArray, LargeBinaryArray, LargeBinaryBuilder, NullBufferBuilder,
};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType;

use super::{Fold, Saved, save_bytes};
use crate::error::Result;
use crate::sql::kernels::Batch;
use crate::sql::kernels::nested::{Lists, list};
use crate::sql::limits;
use crate::values::types::array_of;

pub(super) fn key_lists<'a>(lists: impl Iterator<Item = Option<Vec<&'a [u8]>>>) -> Result<ArrayRef> {
    let (mut keys, mut offsets, mut nulls) =
        (LargeBinaryBuilder::with_capacity(0, 0), vec![0], NullBufferBuilder::new(0));
    for list in lists {
        nulls.append(list.is_some());
        list.into_iter().flatten().for_each(|key| keys.append_value(key));
        limits::ELEMENTS.check(keys.len())?;
        offsets.push(keys.len() as i32);
    }
    list(Arc::new(keys.finish()), OffsetBuffer::new(offsets.into()), nulls.finish())
}

fn pair_adder<S>(arguments: &[ArrayRef], add: impl Fn(&mut S, &[u8], &[u8])) -> Result<impl Fn(&mut S, usize)> {
    let [values, keys] = [0, 1].map(|index| arguments[index].as_binary::<i32>());
    Ok(move |state: &mut S, row| add(state, values.value(row), keys.value(row)))
}

/// Values with their keys, in the form in which they are saved.
fn pairs(bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut saved = Saved(bytes);
    std::iter::from_fn(move || (!saved.is_empty()).then(|| (saved.bytes(), saved.bytes())))
}

fn push_pair(out: &mut Vec<u8>, value: &[u8], key: &[u8]) {
    save_bytes(out, value);
    save_bytes(out, key);
}

/// The value with the smallest key, and of several the last.
#[derive(Clone, Debug)]
pub struct Best;

impl Best {
    fn offer(best: &mut Vec<u8>, value: &[u8], key: &[u8]) {
        if pairs(best).next().is_none_or(|(_, best_key)| key <= best_key) {
            best.clear();
            push_pair(best, value, key);
        }
    }
}

impl Fold for Best {
    /// One pair, or none.
    type State = Vec<u8>;

    fn output(&self) -> DataType {
        DataType::LargeBinary
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Vec<u8>, usize)> {
        pair_adder(arguments, Self::offer)
    }

    fn save(&self, best: &mut Vec<u8>, out: &mut Vec<u8>) {
        out.append(best);
    }

    fn merge(&self, best: &mut Vec<u8>, saved: Saved) {
        pairs(saved.0).for_each(|(value, key)| Self::offer(best, value, key));
    }

    fn finish(&self, states: &mut [Vec<u8>]) -> Result<ArrayRef> {
        Ok(Arc::new(LargeBinaryArray::from_iter(states.iter().map(|best| pairs(best).next().map(|(value, _)| value)))))
    }

    fn heap_bytes(best: &Vec<u8>) -> usize {
        best.capacity()
    }
}

/// The value that came first or last. It takes no key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Earliest,
    Latest,
}

impl End {
    fn offer(self, kept: &mut Vec<u8>, value: &[u8]) {
        if kept.is_empty() || self == Self::Latest && !value.is_empty() {
            value.clone_into(kept);
        }
    }
}

impl Fold for End {
    /// Empty until there is a value, whose bytes never are.
    type State = Vec<u8>;

    fn output(&self) -> DataType {
        DataType::LargeBinary
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Vec<u8>, usize)> {
        let values = arguments[0].as_binary::<i32>();
        Ok(|kept: &mut Vec<u8>, row| self.offer(kept, values.value(row)))
    }

    fn save(&self, kept: &mut Vec<u8>, out: &mut Vec<u8>) {
        out.append(kept);
    }

    fn merge(&self, kept: &mut Vec<u8>, saved: Saved) {
        self.offer(kept, saved.0);
    }

    fn finish(&self, states: &mut [Vec<u8>]) -> Result<ArrayRef> {
        Ok(Arc::new(LargeBinaryArray::from_iter(states.iter().map(|kept| (!kept.is_empty()).then_some(kept)))))
    }

    fn heap_bytes(kept: &Vec<u8>) -> usize {
        kept.capacity()
    }
}

/// An array of the first `most` values in the order of their keys, or NULL if there are none.
#[derive(Clone, Debug)]
pub struct Ordered {
    pub most: usize,
}

#[derive(Debug, Default)]
pub struct Candidates {
    pairs: Vec<u8>,
    count: usize,
}

impl Ordered {
    fn first<'a>(&self, candidates: &'a Candidates) -> impl Iterator<Item = (&'a [u8], &'a [u8])> + use<'a> {
        let mut pairs = Vec::from_iter(pairs(&candidates.pairs));
        pairs.sort_by_key(|&(_, key)| key);
        pairs.into_iter().take(self.most)
    }

    fn offer(&self, candidates: &mut Candidates, value: &[u8], key: &[u8]) {
        if candidates.count / 4 > self.most {
            let mut kept = Vec::with_capacity(candidates.pairs.len());
            self.first(candidates).for_each(|(value, key)| push_pair(&mut kept, value, key));
            *candidates = Candidates { pairs: kept, count: self.most };
        }
        push_pair(&mut candidates.pairs, value, key);
        candidates.count += 1;
    }
}

impl Fold for Ordered {
    type State = Candidates;

    fn output(&self) -> DataType {
        array_of(DataType::LargeBinary)
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Candidates, usize)> {
        pair_adder(arguments, |candidates: &mut Candidates, value: &[u8], key: &[u8]| {
            self.offer(candidates, value, key)
        })
    }

    fn save(&self, candidates: &mut Candidates, out: &mut Vec<u8>) {
        out.append(&mut candidates.pairs);
    }

    fn merge(&self, candidates: &mut Candidates, saved: Saved) {
        pairs(saved.0).for_each(|(value, key)| self.offer(candidates, value, key));
    }

    fn finish(&self, states: &mut [Candidates]) -> Result<ArrayRef> {
        key_lists(
            states.iter().map(|state| (state.count > 0).then(|| self.first(state).map(|(value, _)| value).collect())),
        )
    }

    fn heap_bytes(candidates: &Candidates) -> usize {
        candidates.pairs.capacity()
    }
}

/// Joins each array of an [`Ordered`] fold with the second argument, a constant, into a string or a binary value.
pub fn join(batch: &Batch) -> Result<ArrayRef> {
    let (arrays, separator) = (Lists::of(&batch.arguments[0]), batch.arguments[1].as_binary::<i32>().value(0));
    let (values, mut bytes, mut offsets) = (arrays.elements.as_binary::<i64>(), Vec::<u8>::new(), vec![0]);
    for row in 0..batch.rows {
        for (position, at) in arrays.span(row).enumerate() {
            bytes.extend(if position == 0 { &[] } else { separator });
            bytes.extend(values.value(at));
            limits::VALUE_BYTES.check(bytes.len())?;
        }
        offsets.push(bytes.len() as i32);
    }
    let joined = BinaryArray::try_new(OffsetBuffer::new(offsets.into()), bytes.into(), batch.nulls())?;
    Ok(cast(&joined, batch.output)?)
}

//! Folds that tell values apart. Values come as sort keys.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, LargeBinaryArray};
use datafusion::arrow::datatypes::DataType;
use datafusion::arrow::row::{RowConverter, SortField};
use datafusion::common::HashMap;

use super::values::key_lists;
use super::{Fold, Saved, save_bytes, save_integer};
use crate::error::Result;
use crate::values::types::array_of;

/// How often each key has come.
#[derive(Debug, Default)]
pub struct Tally {
    pub(super) counts: HashMap<Box<[u8]>, i64>,
    key_bytes: usize,
}

impl Tally {
    pub(super) fn add(&mut self, key: &[u8], count: i64) {
        match self.counts.get_mut(key) {
            Some(so_far) => *so_far += count,
            None => {
                self.counts.insert(key.into(), count);
                self.key_bytes += key.len();
            }
        }
    }

    fn save(&self, out: &mut Vec<u8>) {
        for (key, &count) in &self.counts {
            save_bytes(out, key);
            save_integer(out, count);
        }
    }

    fn merge(&mut self, mut saved: Saved) {
        while !saved.is_empty() {
            self.add(saved.bytes(), saved.integer());
        }
    }

    /// Sorted, so that a result is the same on every run.
    fn keys(&self) -> Vec<&[u8]> {
        let mut keys = Vec::from_iter(self.counts.keys().map(AsRef::as_ref));
        keys.sort_unstable();
        keys
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.counts.allocation_size() + self.key_bytes
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Keys {
    /// An array of the distinct keys.
    Set,
    /// The most frequent key, and of several the smallest.
    LowestMode,
    HighestMode,
}

impl Fold for Keys {
    type State = Tally;

    fn output(&self) -> DataType {
        if matches!(self, Self::Set) { array_of(DataType::LargeBinary) } else { DataType::LargeBinary }
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Tally, usize)> {
        let keys = arguments[0].as_binary::<i32>();
        Ok(|tally: &mut Tally, row| tally.add(keys.value(row), 1))
    }

    fn save(&self, tally: &mut Tally, out: &mut Vec<u8>) {
        tally.save(out);
    }

    fn merge(&self, tally: &mut Tally, saved: Saved) {
        tally.merge(saved);
    }

    fn finish(&self, tallies: &mut [Tally]) -> Result<ArrayRef> {
        if matches!(self, Self::Set) {
            return key_lists(tallies.iter().map(|tally| Some(tally.keys())));
        }
        let modes = tallies.iter().map(|tally| match self {
            Self::HighestMode => tally.counts.iter().max_by_key(|&(key, count)| (count, key)),
            _ => tally.counts.iter().max_by_key(|&(key, count)| (count, Reverse(key))),
        });
        Ok(Arc::new(LargeBinaryArray::from_iter(modes.map(|mode| mode.map(|(key, _)| key)))))
    }

    fn heap_bytes(tally: &Tally) -> usize {
        tally.heap_bytes()
    }
}

/// Another fold, over the distinct rows of its arguments.
#[derive(Clone)]
pub struct Distinct<F> {
    inner: F,
    converter: Arc<RowConverter>,
}

impl<F> Distinct<F> {
    pub fn new(inner: F, arguments: impl Iterator<Item = DataType>) -> Result<Self> {
        Ok(Self { inner, converter: Arc::new(RowConverter::new(arguments.map(SortField::new).collect())?) })
    }
}

impl<F: Fold> fmt::Debug for Distinct<F> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "distinct {:?}", self.inner)
    }
}

impl<F: Fold> Fold for Distinct<F> {
    type State = Tally;

    fn output(&self) -> DataType {
        self.inner.output()
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Tally, usize)> {
        let rows = self.converter.convert_columns(arguments)?;
        Ok(move |tally: &mut Tally, row| tally.add(rows.row(row).data(), 1))
    }

    fn save(&self, tally: &mut Tally, out: &mut Vec<u8>) {
        tally.save(out);
    }

    fn merge(&self, tally: &mut Tally, saved: Saved) {
        tally.merge(saved);
    }

    fn finish(&self, tallies: &mut [Tally]) -> Result<ArrayRef> {
        let parser = self.converter.parser();
        let arguments =
            self.converter.convert_rows(tallies.iter().flat_map(Tally::keys).map(|key| parser.parse(key)))?;
        let (add, mut rows) = (self.inner.adder(&arguments)?, 0..);
        let mut states = Vec::from_iter(tallies.iter().map(|tally| {
            let mut state = F::State::default();
            rows.by_ref().take(tally.counts.len()).for_each(|row| add(&mut state, row));
            state
        }));
        self.inner.finish(&mut states)
    }

    fn heap_bytes(tally: &Tally) -> usize {
        tally.heap_bytes()
    }
}

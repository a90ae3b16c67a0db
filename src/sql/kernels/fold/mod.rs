//! Aggregates that DataFusion lacks, or computes differently from Spark.
//!
//! Each is a [`Fold`]: a state, and how a row changes it. [`function`] makes of that an aggregate which
//! runs on groups, on a whole input and over any window frame.

mod accumulators;
pub mod bits;
pub mod cardinality;
pub mod distinct_count;
pub mod moments;
pub mod percentile;
pub mod summary;
pub mod tally;
pub mod values;

use std::fmt::Debug;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType;

pub use self::accumulators::function;
use crate::error::Result;

/// A row in which any argument is NULL never reaches a fold.
pub trait Fold: Clone + Debug + Send + Sync + 'static {
    type State: Debug + Default + Send + Sync;

    fn output(&self) -> DataType;

    /// Returns what adds one row of `arguments` to a state.
    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Self::State, usize)>;

    /// Writes a state for another task to merge. The state is not used again.
    fn save(&self, state: &mut Self::State, out: &mut Vec<u8>);

    /// Adds the rows of a saved state, which come after those of `state`.
    fn merge(&self, state: &mut Self::State, saved: Saved);

    /// One result for each state. In a window, more rows may be added afterwards.
    fn finish(&self, states: &mut [Self::State]) -> Result<ArrayRef>;

    /// The memory that a state points to. This is asked for each row.
    fn heap_bytes(_: &Self::State) -> usize {
        0
    }
}

/// What [`Fold::save`] wrote, read from the front.
pub struct Saved<'a>(&'a [u8]);

impl<'a> Saved<'a> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn integer(&mut self) -> i64 {
        let (first, rest) = self.0.split_first_chunk().expect("a state is read as it was written");
        self.0 = rest;
        i64::from_le_bytes(*first)
    }

    fn double(&mut self) -> f64 {
        f64::from_bits(self.integer() as u64)
    }

    fn bytes(&mut self) -> &'a [u8] {
        let length = self.integer() as usize;
        let (first, rest) = self.0.split_at(length);
        self.0 = rest;
        first
    }
}

fn save_integer(out: &mut Vec<u8>, value: i64) {
    out.extend(value.to_le_bytes());
}

fn save_doubles(out: &mut Vec<u8>, values: &[f64]) {
    values.iter().for_each(|value| out.extend(value.to_le_bytes()));
}

fn save_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    save_integer(out, bytes.len() as i64);
    out.extend(bytes);
}

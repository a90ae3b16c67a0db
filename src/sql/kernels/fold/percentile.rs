//! Exact percentiles.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, Float64Array, NullBufferBuilder};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::datatypes::{DataType, Float64Type, Int64Type};

use super::{Fold, Saved, save_doubles, save_integer};
use crate::error::{Result, bail};
use crate::sql::kernels::arithmetic::one_nan;
use crate::sql::kernels::nested::list;
use crate::sql::kernels::sum::from_integers;
use crate::values::types::array_of;

/// The percentiles that a call asks for, each from 0 to 1.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub fractions: Vec<f64>,
    pub is_array: bool,
    /// A double, or a type that counts whole units, to which results are truncated.
    pub data_type: DataType,
}

impl Wanted {
    /// The type of a result whose percentiles are `data_type`.
    pub fn shaped(&self, data_type: &DataType) -> DataType {
        if self.is_array { array_of(data_type.clone()) } else { data_type.clone() }
    }

    /// `find` appends a state's percentiles, or none if it has no values.
    pub(super) fn results<S>(
        &self,
        states: &mut [S],
        mut find: impl FnMut(&mut S, &mut Vec<f64>) -> Result<()>,
    ) -> Result<ArrayRef> {
        let (mut values, mut nulls) = (Vec::new(), NullBufferBuilder::new(states.len()));
        let width = self.fractions.len();
        for (at, state) in states.iter_mut().enumerate() {
            find(state, &mut values)?;
            nulls.append(values.len() > at * width);
            values.resize((at + 1) * width, 0.0);
        }
        let nulls = nulls.finish();
        let values = Float64Array::new(values.into(), nulls.clone().filter(|_| !self.is_array));
        let values = match self.data_type {
            DataType::Float64 => Arc::new(values.unary::<_, Float64Type>(one_nan)),
            _ => from_integers(values.unary(|value| value as i64), &self.data_type)?,
        };
        if self.is_array {
            list(values, OffsetBuffer::from_repeated_length(width, states.len()), nulls)
        } else {
            Ok(values)
        }
    }
}

/// The arguments are doubles, and if `is_weighted` how often each counts.
#[derive(Clone, Debug)]
pub struct Percentile {
    pub wanted: Wanted,
    pub interpolates: bool,
    pub descends: bool,
    pub is_weighted: bool,
}

#[derive(Debug, Default)]
pub struct Sample {
    values: Vec<f64>,
    weights: Vec<i64>,
}

impl Percentile {
    /// `value_at` takes a rank, from 0 for the smallest of `count` values.
    fn find(&self, count: i64, mut value_at: impl FnMut(i64) -> f64, out: &mut Vec<f64>) {
        let mut value_at = |rank: f64| {
            let rank = (rank as i64).clamp(0, count - 1);
            value_at(if self.descends { count - 1 - rank } else { rank })
        };
        out.extend(self.wanted.fractions.iter().filter(|_| count > 0).map(|fraction| {
            if !self.interpolates {
                return value_at((count as f64 * fraction).ceil() - 1.0);
            }
            let rank = (count - 1) as f64 * fraction;
            let (low, high) = (value_at(rank.floor()), value_at(rank.ceil()));
            if low == high { low } else { low + rank.fract() * (high - low) }
        }));
    }

    fn find_weighted(&self, sample: &Sample, out: &mut Vec<f64>) -> Result<()> {
        let mut pairs = Vec::from_iter(sample.values.iter().copied().zip(sample.weights.iter().copied()));
        pairs.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        let mut count = 0_i64;
        for (_, weight) in &mut pairs {
            if *weight < 0 {
                bail!(InvalidValue, "percentile cannot count a value {weight} times.");
            }
            count = count.saturating_add(*weight);
            *weight = count;
        }
        self.find(count, |rank| pairs[pairs.partition_point(|&(_, so_far)| so_far <= rank)].0, out);
        Ok(())
    }
}

/// For more percentiles than this, one sort is faster than a selection for each.
const FEW: usize = 4;

impl Fold for Percentile {
    type State = Sample;

    fn output(&self) -> DataType {
        self.wanted.shaped(&self.wanted.data_type)
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Sample, usize)> {
        let values = arguments[0].as_primitive::<Float64Type>();
        let weights = arguments.get(1).map(|weights| weights.as_primitive::<Int64Type>());
        Ok(move |sample: &mut Sample, row| {
            sample.values.push(one_nan(values.value(row)));
            sample.weights.extend(weights.map(|weights| weights.value(row)));
        })
    }

    fn save(&self, sample: &mut Sample, out: &mut Vec<u8>) {
        save_integer(out, sample.values.len() as i64);
        save_doubles(out, &sample.values);
        sample.weights.iter().for_each(|&weight| save_integer(out, weight));
    }

    fn merge(&self, sample: &mut Sample, mut saved: Saved) {
        let count = saved.integer();
        sample.values.extend((0..count).map(|_| saved.double()));
        if self.is_weighted {
            sample.weights.extend((0..count).map(|_| saved.integer()));
        }
    }

    fn finish(&self, samples: &mut [Sample]) -> Result<ArrayRef> {
        self.wanted.results(samples, |sample, out| {
            let (count, values) = (sample.values.len() as i64, &mut sample.values);
            if self.is_weighted {
                self.find_weighted(sample, out)?;
            } else if self.wanted.fractions.len() <= FEW {
                self.find(count, |rank| *values.select_nth_unstable_by(rank as usize, f64::total_cmp).1, out);
            } else {
                values.sort_unstable_by(f64::total_cmp);
                self.find(count, |rank| values[rank as usize], out);
            }
            Ok(())
        })
    }

    fn heap_bytes(sample: &Sample) -> usize {
        (sample.values.capacity() + sample.weights.capacity()) * size_of::<f64>()
    }
}

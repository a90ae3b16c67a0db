//! The sum of doubles over a window's frame that rows leave.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::datatypes::{DataType, Float64Type};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::AccumulatorArgs;
use datafusion::logical_expr::{Accumulator, AggregateUDF, Volatility, create_udaf};

pub fn sliding_sum() -> Arc<AggregateUDF> {
    static FUNCTION: LazyLock<Arc<AggregateUDF>> = LazyLock::new(|| {
        let (double, new_frame) = (DataType::Float64, |_: AccumulatorArgs| Ok(Box::<Frame>::default() as _));
        let (input, state) = (vec![double.clone()], Arc::new(vec![double.clone()]));
        Arc::new(create_udaf("sliding_sum", input, Arc::new(double), Volatility::Immutable, Arc::new(new_frame), state))
    });
    FUNCTION.clone()
}

/// Up to this many values are added afresh for each row, which gives Spark's last digits.
const NARROW_FRAME: usize = 256;

/// Never subtracts a value, since that would not undo adding it.
#[derive(Debug, Default)]
struct Frame {
    values: VecDeque<f64>,
    /// For a wide frame's older values, from the newest of them back: the sum of each and those after it.
    older_sums: Vec<f64>,
    /// The sum of the values that came since `older_sums` was filled.
    newer_sum: f64,
}

impl Accumulator for Frame {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        for value in values[0].as_primitive::<Float64Type>().iter().flatten() {
            self.values.push_back(value);
            self.newer_sum += value;
        }
        Ok(())
    }

    fn retract_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        let count = values[0].len() - values[0].null_count();
        self.values.drain(..count);
        self.older_sums.truncate(self.older_sums.len().saturating_sub(count));
        Ok(())
    }

    fn supports_retract_batch(&self) -> bool {
        true
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.update_batch(states)
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![self.evaluate()?])
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        if self.values.len() <= NARROW_FRAME {
            return Ok((!self.values.is_empty())
                .then(|| self.values.iter().fold(0.0, |sum, value| sum + value))
                .into());
        }
        if self.older_sums.is_empty() {
            let add = |sum: &mut f64, value: &f64| {
                *sum += value;
                Some(*sum)
            };
            self.older_sums.extend(self.values.iter().rev().scan(0.0, add));
            self.newer_sum = 0.0;
        }
        Ok(self.older_sums.last().map(|older| older + self.newer_sum).into())
    }

    fn size(&self) -> usize {
        size_of::<Self>() + (self.values.capacity() + self.older_sums.capacity()) * size_of::<f64>()
    }
}

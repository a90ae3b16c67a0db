//! Any aggregate over a window's frames, made to heed its statement's cancel and its memory.
//!
//! A window works out the results of a whole batch or partition in one call, and nothing else could stop it.

use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{DataType, FieldRef};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::AccumulatorArgs;
use datafusion::logical_expr::{Accumulator, AggregateUDF, AggregateUDFImpl, ReversedUDAF, SetMonotonicity, Signature};

use crate::memory;
use crate::values::size::{copied_size, is_unbounded};

pub fn windowed(function: Arc<AggregateUDF>) -> Arc<AggregateUDF> {
    Arc::new(Windowed(function).into())
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Windowed(Arc<AggregateUDF>);

impl AggregateUDFImpl for Windowed {
    fn accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        let is_large = is_unbounded(call.return_type());
        Ok(Box::new(Checked { inner: self.0.inner().accumulator(call)?, is_large, waiting_rows: 0 }))
    }

    fn create_sliding_accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        let is_large = is_unbounded(call.return_type());
        Ok(Box::new(Checked { inner: self.0.inner().create_sliding_accumulator(call)?, is_large, waiting_rows: 0 }))
    }

    fn reverse_expr(&self) -> ReversedUDAF {
        match self.0.inner().reverse_expr() {
            ReversedUDAF::Reversed(function) => ReversedUDAF::Reversed(windowed(function)),
            other => other,
        }
    }

    fn name(&self) -> &str {
        self.0.inner().name()
    }

    fn signature(&self) -> &Signature {
        self.0.inner().signature()
    }

    fn coerce_types(&self, types: &[DataType]) -> Result<Vec<DataType>> {
        self.0.inner().coerce_types(types)
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        self.0.inner().return_type(types)
    }

    fn return_field(&self, arguments: &[FieldRef]) -> Result<FieldRef> {
        self.0.inner().return_field(arguments)
    }

    fn is_nullable(&self) -> bool {
        self.0.inner().is_nullable()
    }

    fn default_value(&self, data_type: &DataType) -> Result<ScalarValue> {
        self.0.inner().default_value(data_type)
    }

    fn supports_null_handling_clause(&self) -> bool {
        self.0.inner().supports_null_handling_clause()
    }

    fn set_monotonicity(&self, data_type: &DataType) -> SetMonotonicity {
        self.0.inner().set_monotonicity(data_type)
    }
}

#[derive(Debug)]
struct Checked {
    inner: Box<dyn Accumulator>,
    /// Whether a result can be of any size.
    is_large: bool,
    /// Those added since the last result. If the frame is the whole partition, each gets a copy of the next.
    waiting_rows: usize,
}

impl Accumulator for Checked {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.waiting_rows += values[0].len();
        self.inner.update_batch(values)
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        memory::check()?;
        let (result, copies) = (self.inner.evaluate()?, std::mem::take(&mut self.waiting_rows));
        if self.is_large && copies > 1 {
            memory::expect(copied_size(&result.to_array()?, 0..1).saturating_mul(copies))?;
        }
        Ok(result)
    }

    fn retract_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.inner.retract_batch(values)
    }

    fn supports_retract_batch(&self) -> bool {
        self.inner.supports_retract_batch()
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        self.inner.state()
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.inner.merge_batch(states)
    }

    fn size(&self) -> usize {
        self.inner.size()
    }
}

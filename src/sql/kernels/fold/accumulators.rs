//! A fold as one of DataFusion's aggregate functions.

use std::hash::{Hash, Hasher};
use std::slice;
use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanArray, LargeBinaryBuilder};
use datafusion::arrow::compute::concat;
use datafusion::arrow::datatypes::{DataType, Field, FieldRef};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::utils::{AggregateOrderSensitivity, format_state_name};
use datafusion::logical_expr::{
    Accumulator, AggregateUDF, AggregateUDFImpl, EmitTo, GroupsAccumulator, Signature, Volatility,
};

use super::{Fold, Saved};
use crate::memory;
use crate::sql::kernels::sum::counted_rows;

pub fn function(fold: impl Fold) -> Arc<AggregateUDF> {
    let name = format!("{fold:?}").to_lowercase();
    Arc::new(Function { name, fold, signature: Signature::variadic_any(Volatility::Immutable) }.into())
}

#[derive(Debug)]
struct Function<F> {
    /// Spells out the fold's parameters, since DataFusion takes calls with one name to be the same.
    name: String,
    fold: F,
    signature: Signature,
}

impl<F> PartialEq for Function<F> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<F> Eq for Function<F> {}

impl<F> Hash for Function<F> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl<F: Fold> AggregateUDFImpl for Function<F> {
    fn name(&self) -> &str {
        &self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(self.fold.output())
    }

    fn state_fields(&self, call: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        Ok(vec![Field::new(format_state_name(call.name, "state"), DataType::LargeBinary, true).into()])
    }

    fn order_sensitivity(&self) -> AggregateOrderSensitivity {
        AggregateOrderSensitivity::Insensitive
    }

    /// The result for an empty frame, or for a correlated subquery without rows.
    fn default_value(&self, _: &DataType) -> Result<ScalarValue> {
        Whole::new(&self.fold).evaluate()
    }

    fn accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Whole::new(&self.fold)))
    }

    fn create_sliding_accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Whole { frame: Some(Vec::new()), ..Whole::new(&self.fold) }))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn GroupsAccumulator>> {
        Ok(Box::new(Groups { fold: self.fold.clone(), states: Vec::new(), heap_bytes: 0 }))
    }
}

/// Calls `visit` for the rows that pass the filter and have no NULL argument.
pub(super) fn each_row(arguments: &[ArrayRef], filter: Option<&BooleanArray>, visit: impl FnMut(usize)) {
    match counted_rows(arguments, filter) {
        None => (0..arguments[0].len()).for_each(visit),
        Some(rows) => rows.valid_indices().for_each(visit),
    }
}

fn save<F: Fold>(fold: &F, states: Vec<F::State>) -> ArrayRef {
    let (mut saved, mut bytes) = (LargeBinaryBuilder::with_capacity(states.len(), 0), Vec::new());
    for mut state in states {
        bytes.clear();
        fold.save(&mut state, &mut bytes);
        saved.append_value(&bytes);
    }
    Arc::new(saved.finish())
}

/// The state of a whole input, or of a window's frame.
#[derive(Debug)]
struct Whole<F: Fold> {
    fold: F,
    state: F::State,
    /// The arguments in a frame that rows leave. As in Spark they are folded afresh for each result,
    /// since taking a float out would not undo adding it.
    frame: Option<Vec<ArrayRef>>,
}

impl<F: Fold> Whole<F> {
    fn new(fold: &F) -> Self {
        Self { fold: fold.clone(), state: F::State::default(), frame: None }
    }

    fn add(fold: &F, state: &mut F::State, arguments: &[ArrayRef]) -> Result<()> {
        let add = fold.adder(arguments)?;
        each_row(arguments, None, |row| add(state, row));
        Ok(())
    }
}

impl<F: Fold> Accumulator for Whole<F> {
    fn update_batch(&mut self, arguments: &[ArrayRef]) -> Result<()> {
        match &mut self.frame {
            None => Self::add(&self.fold, &mut self.state, arguments)?,
            Some(frame) if frame.is_empty() => *frame = arguments.to_vec(),
            Some(frame) => {
                for (column, more) in frame.iter_mut().zip(arguments) {
                    *column = concat(&[column.as_ref(), more.as_ref()])?;
                }
            }
        }
        Ok(())
    }

    fn retract_batch(&mut self, arguments: &[ArrayRef]) -> Result<()> {
        let count = arguments[0].len();
        self.frame.iter_mut().flatten().for_each(|column| *column = column.slice(count, column.len() - count));
        Ok(())
    }

    fn supports_retract_batch(&self) -> bool {
        self.frame.is_some()
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        states[0].as_binary::<i64>().iter().flatten().for_each(|saved| self.fold.merge(&mut self.state, Saved(saved)));
        Ok(())
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![ScalarValue::try_from_array(&save(&self.fold, vec![std::mem::take(&mut self.state)]), 0)?])
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        if let Some(frame) = self.frame.as_ref().filter(|frame| !frame.is_empty()) {
            self.state = F::State::default();
            Self::add(&self.fold, &mut self.state, frame)?;
        }
        memory::expect(F::heap_bytes(&self.state))?;
        ScalarValue::try_from_array(&self.fold.finish(slice::from_mut(&mut self.state))?, 0)
    }

    fn size(&self) -> usize {
        let frame: usize = self.frame.iter().flatten().map(|column| column.get_array_memory_size()).sum();
        size_of::<Self>() + F::heap_bytes(&self.state) + frame
    }
}

/// One state for each group.
struct Groups<F: Fold> {
    fold: F,
    states: Vec<F::State>,
    heap_bytes: usize,
}

/// Changes a state, and keeps `heap_bytes` in step.
fn change<F: Fold>(state: &mut F::State, heap_bytes: &mut usize, change: impl FnOnce(&mut F::State)) {
    *heap_bytes -= F::heap_bytes(state);
    change(state);
    *heap_bytes += F::heap_bytes(state);
}

impl<F: Fold> Groups<F> {
    fn take(&mut self, emit_to: EmitTo) -> Vec<F::State> {
        let states = emit_to.take_needed(&mut self.states);
        self.heap_bytes -= states.iter().map(F::heap_bytes).sum::<usize>();
        states
    }
}

impl<F: Fold> GroupsAccumulator for Groups<F> {
    fn update_batch(
        &mut self,
        arguments: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        group_count: usize,
    ) -> Result<()> {
        self.states.resize_with(group_count, F::State::default);
        let add = self.fold.adder(arguments)?;
        each_row(arguments, filter, |row| {
            change::<F>(&mut self.states[groups[row]], &mut self.heap_bytes, |state| add(state, row));
        });
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], group_count: usize) -> Result<()> {
        self.states.resize_with(group_count, F::State::default);
        let saved = states[0].as_binary::<i64>();
        each_row(states, None, |row| {
            let merge = |state: &mut F::State| self.fold.merge(state, Saved(saved.value(row)));
            change::<F>(&mut self.states[groups[row]], &mut self.heap_bytes, merge);
        });
        Ok(())
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let mut states = self.take(emit_to);
        memory::expect(states.iter().map(F::heap_bytes).sum())?;
        Ok(self.fold.finish(&mut states)?)
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        let states = self.take(emit_to);
        Ok(vec![save(&self.fold, states)])
    }

    fn convert_to_state(&self, arguments: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let mut states = Vec::from_iter((0..arguments[0].len()).map(|_| F::State::default()));
        let add = self.fold.adder(arguments)?;
        each_row(arguments, filter, |row| add(&mut states[row], row));
        Ok(vec![save(&self.fold, states)])
    }

    fn size(&self) -> usize {
        self.states.capacity() * size_of::<F::State>() + self.heap_bytes
    }
}

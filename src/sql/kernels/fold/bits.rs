//! The bits that bigints have in common.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, Int64Array};
use datafusion::arrow::datatypes::{DataType, Int64Type};

use super::{Fold, Saved, save_integer};
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub enum Bits {
    And,
    Or,
    Xor,
}

impl Bits {
    fn add(self, state: &mut Option<i64>, value: i64) {
        *state = Some(state.map_or(value, |so_far| match self {
            Self::And => so_far & value,
            Self::Or => so_far | value,
            Self::Xor => so_far ^ value,
        }));
    }
}

impl Fold for Bits {
    type State = Option<i64>;

    fn output(&self) -> DataType {
        DataType::Int64
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Self::State, usize)> {
        let values = arguments[0].as_primitive::<Int64Type>();
        Ok(|state: &mut Self::State, row| self.add(state, values.value(row)))
    }

    fn save(&self, state: &mut Self::State, out: &mut Vec<u8>) {
        state.iter().for_each(|&bits| save_integer(out, bits));
    }

    fn merge(&self, state: &mut Self::State, mut saved: Saved) {
        if !saved.is_empty() {
            self.add(state, saved.integer());
        }
    }

    fn finish(&self, states: &mut [Self::State]) -> Result<ArrayRef> {
        Ok(Arc::new(Int64Array::from_iter(states.iter())))
    }
}

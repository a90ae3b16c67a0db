//! HyperLogLog: an estimate of how many distinct hashes there are.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, Int64Array};
use datafusion::arrow::datatypes::{DataType, Int64Type};

use super::{Fold, Saved};
use crate::error::Result;

/// The first `bits` of a hash choose a register, which keeps the longest run of zeros after them, plus one.
#[derive(Clone, Debug)]
pub struct Cardinality {
    pub bits: u32,
}

impl Cardinality {
    fn raise(&self, registers: &mut Vec<u8>, index: usize, run: u8) {
        if registers.is_empty() {
            registers.resize(1 << self.bits, 0);
        }
        registers[index] = registers[index].max(run);
    }

    fn estimate(&self, registers: &[u8]) -> f64 {
        let size = registers.len() as f64;
        let alpha = match self.bits {
            4 => 0.673,
            5 => 0.697,
            6 => 0.709,
            _ => 0.7213 / (1.0 + 1.079 / size),
        };
        let unused = registers.iter().filter(|&&run| run == 0).count() as f64;
        let sum: f64 = registers.iter().map(|&run| 1.0 / (1_u64 << run) as f64).sum();
        let raw = alpha * size * size / sum;
        if unused > 0.0 && raw <= 2.5 * size {
            return size * (size / unused).ln();
        }
        if raw >= 5.0 * size || self.bits > 18 {
            return raw;
        }
        // Here Spark subtracts a bias that it looks up in measured tables. This is Ertl's series for it.
        let terms = (1..16).map(|k| (unused / size).powi(1 << k) * f64::from(1 << (k - 1)));
        alpha * size * size / (sum + size * terms.sum::<f64>())
    }
}

impl Fold for Cardinality {
    /// Empty until there is a value.
    type State = Vec<u8>;

    fn output(&self) -> DataType {
        DataType::Int64
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Vec<u8>, usize)> {
        let hashes = arguments[0].as_primitive::<Int64Type>();
        Ok(|registers: &mut Vec<u8>, row| {
            let hash = hashes.value(row) as u64;
            let run = (hash << self.bits | 1 << (self.bits - 1)).leading_zeros() + 1;
            self.raise(registers, (hash >> (64 - self.bits)) as usize, run as u8);
        })
    }

    /// Only the registers in use are written, each as three bytes of index and one of run.
    fn save(&self, registers: &mut Vec<u8>, out: &mut Vec<u8>) {
        for (index, &run) in registers.iter().enumerate().filter(|&(_, &run)| run > 0) {
            out.extend(((index as u32) << 8 | u32::from(run)).to_le_bytes());
        }
    }

    fn merge(&self, registers: &mut Vec<u8>, saved: Saved) {
        for &register in saved.0.as_chunks().0 {
            self.raise(registers, (u32::from_le_bytes(register) >> 8) as usize, register[0]);
        }
    }

    fn finish(&self, states: &mut [Vec<u8>]) -> Result<ArrayRef> {
        let count =
            |registers: &Vec<u8>| if registers.is_empty() { 0 } else { self.estimate(registers).round() as i64 };
        Ok(Arc::new(Int64Array::from_iter_values(states.iter().map(count))))
    }

    fn heap_bytes(registers: &Vec<u8>) -> usize {
        registers.capacity()
    }
}

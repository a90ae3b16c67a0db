//! Values that are drawn in turn: Spark's random numbers, and a counter.
//!
//! Each call in a statement has one stream, which all the tasks share. So a query that runs in one task
//! gives what Spark gives on one partition.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Float64Array, Int64Array, StringViewBuilder};
use datafusion::arrow::datatypes::DataType;
use datafusion::common::Result as DataFusionResult;
use datafusion::logical_expr::{ColumnarValue, ScalarFunctionArgs, ScalarUDFImpl, Signature, Volatility};
use parking_lot::Mutex;

use super::hash::{Algorithm, Murmur3};
use crate::error::Result;
use crate::sql::limits;
use crate::values::types::STRING;

/// Spark's xorshift generator, under the methods of Java's `Random`.
#[derive(Debug)]
pub struct Random {
    state: u64,
    spare_normal: Option<f64>,
}

impl Random {
    pub fn new(seed: i64) -> Self {
        let low = Murmur3::hash(&seed.to_be_bytes(), 0x3c07_4a61);
        Self { state: Murmur3::hash(&seed.to_be_bytes(), low) << 32 | low, spare_normal: None }
    }

    fn bits(&mut self, count: u32) -> u64 {
        self.state ^= self.state << 21;
        self.state ^= self.state >> 35;
        self.state ^= self.state << 4;
        self.state & ((1 << count) - 1)
    }

    /// From 0 up to 1.
    pub fn uniform(&mut self) -> f64 {
        ((self.bits(26) << 27) + self.bits(27)) as f64 / (1_u64 << 53) as f64
    }

    /// Marsaglia's polar method, which gives two values at a time.
    fn normal(&mut self) -> f64 {
        if let Some(spare) = self.spare_normal.take() {
            return spare;
        }
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let square = x * x + y * y;
            if square < 1.0 && square != 0.0 {
                let factor = (-2.0 * libm::log(square) / square).sqrt();
                self.spare_normal = Some(y * factor);
                return x * factor;
            }
        }
    }

    fn character(&mut self) -> char {
        const ALPHABET: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        ALPHABET[(self.bits(32) as i32 % 62).unsigned_abs() as usize].into()
    }
}

#[derive(Debug)]
pub enum Stream {
    Uniform(Random),
    Normal(Random),
    Strings { random: Random, length: usize },
    Counter { next: i64 },
}

impl Stream {
    fn take(&mut self, rows: usize) -> Result<ArrayRef> {
        Ok(match self {
            Self::Uniform(random) => Arc::new(Float64Array::from_iter_values((0..rows).map(|_| random.uniform()))),
            Self::Normal(random) => Arc::new(Float64Array::from_iter_values((0..rows).map(|_| random.normal()))),
            Self::Strings { random, length } => {
                limits::VALUE_BYTES.check(length.saturating_mul(rows))?;
                let (mut strings, mut text) = (StringViewBuilder::with_capacity(rows), String::new());
                for _ in 0..rows {
                    text.clear();
                    text.extend((0..*length).map(|_| random.character()));
                    strings.append_value(&text);
                }
                Arc::new(strings.finish())
            }
            Self::Counter { next } => {
                *next += rows as i64;
                Arc::new(Int64Array::from_iter_values(*next - rows as i64..*next))
            }
        })
    }
}

/// A function without arguments that reads a stream. No two are equal.
#[derive(Debug)]
pub struct Draw {
    name: &'static str,
    pub output: DataType,
    signature: Signature,
    stream: Mutex<Stream>,
}

impl Draw {
    pub fn new(name: &'static str, stream: Stream) -> Self {
        let output = match stream {
            Stream::Uniform(_) | Stream::Normal(_) => DataType::Float64,
            Stream::Strings { .. } => STRING,
            Stream::Counter { .. } => DataType::Int64,
        };
        Self { name, output, signature: Signature::nullary(Volatility::Volatile), stream: stream.into() }
    }
}

impl PartialEq for Draw {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Draw {}

impl Hash for Draw {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ScalarUDFImpl for Draw {
    fn name(&self) -> &str {
        self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, _: &[DataType]) -> DataFusionResult<DataType> {
        Ok(self.output.clone())
    }

    fn invoke_with_args(&self, call: ScalarFunctionArgs) -> DataFusionResult<ColumnarValue> {
        Ok(self.stream.lock().take(call.number_rows)?.into())
    }
}

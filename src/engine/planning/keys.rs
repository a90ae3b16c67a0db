//! The keys that a join holds, in a form that a scan of its other side can test in a nanosecond or two.
//!
//! Invariant: a test may pass a key that the join does not hold, but never fails one that it does.

use std::sync::{Arc, OnceLock};

use datafusion::arrow::array::{Array, ArrayRef, AsArray};
use datafusion::arrow::buffer::BooleanBuffer;
use datafusion::arrow::compute::{cast, concat};
use datafusion::arrow::datatypes::{DataType, Int64Type};
use datafusion::common::ScalarValue;
use datafusion::common::hash_utils::{RandomState, with_hashes};
use datafusion::error::Result;
use datafusion::functions_aggregate::min_max::{MaxAccumulator, MinAccumulator};
use datafusion::logical_expr::Accumulator;
use parking_lot::Mutex;

use crate::memory;
use crate::values::size::written_size;

const MOST_BYTES: usize = 64 << 20;
/// Integers get a bit each if that takes no more than one of these.
const SMALL_RANGE_BITS: usize = 8 << 20;
const RANGE_BITS_PER_KEY: usize = 256;
/// Other keys are hashed, and at most one in this many passes by chance.
const HASHED_BITS_PER_KEY: usize = 16;
/// That many fit the processor's nearest cache.
const LEAST_HASHED_BITS: usize = 256 << 10;
/// DataFusion holds no longer list against statistics.
const MOST_LISTED: usize = 20;

#[derive(Debug)]
pub(super) struct Keys {
    pub data_type: DataType,
    /// `None` once they have proved too many.
    gathered: Mutex<Option<Gathered>>,
    set: OnceLock<Option<KeySet>>,
}

#[derive(Debug, Default)]
struct Gathered {
    arrays: Vec<ArrayRef>,
    count: usize,
    bytes: usize,
    tasks_ended: usize,
}

#[derive(Debug)]
pub(super) struct KeySet {
    /// The least and the greatest, or NULLs if there are no keys.
    pub bounds: [ScalarValue; 2],
    /// All of them, if they are few.
    pub listed: Option<ArrayRef>,
    /// The integer that the first bit stands for, unless the keys are hashed.
    origin: Option<i64>,
    /// The last word stays empty, for integers out of range.
    words: Vec<u64>,
}

impl Keys {
    /// `None` for a type whose equal values may differ in their bytes.
    pub fn of_type(data_type: DataType) -> Option<Arc<Self>> {
        let is_exact = (data_type.is_primitive() && !data_type.is_floating()) || data_type.is_string();
        is_exact.then(|| {
            Arc::new(Self { data_type, gathered: Mutex::new(Some(Gathered::default())), set: OnceLock::new() })
        })
    }

    /// Once all are known.
    pub fn set(&self) -> Option<&KeySet> {
        self.set.get()?.as_ref()
    }

    /// The same for all rows: if the first are tested before all keys are known, it stays `None`.
    pub fn set_for_rows(&self) -> Option<&KeySet> {
        self.set.get_or_init(|| None).as_ref()
    }

    pub fn add(&self, keys: ArrayRef) {
        let mut gathered = self.gathered.lock();
        if let Some(Gathered { arrays, count, bytes, .. }) = &mut *gathered {
            (*count, *bytes) = (*count + keys.len(), *bytes + written_size(&keys));
            arrays.push(keys);
        }
        gathered.take_if(|it| it.bytes > memory::buffer_size(MOST_BYTES));
    }

    /// One of so many tasks has added all of its keys.
    pub fn end_task(&self, tasks: usize) -> Result<()> {
        let complete = self.gathered.lock().take_if(|gathered| {
            gathered.tasks_ended += 1;
            gathered.tasks_ended == tasks
        });
        if let Some(gathered) = complete {
            let set = KeySet::new(&gathered, &self.data_type)?;
            self.set.get_or_init(|| Some(set));
        }
        Ok(())
    }
}

impl KeySet {
    fn new(&Gathered { ref arrays, count, .. }: &Gathered, data_type: &DataType) -> Result<Self> {
        let (mut least, mut most) = (MinAccumulator::try_new(data_type)?, MaxAccumulator::try_new(data_type)?);
        for keys in arrays.chunks(1) {
            least.update_batch(keys)?;
            most.update_batch(keys)?;
        }
        let bounds = [least.evaluate()?, most.evaluate()?];
        let most_bits = SMALL_RANGE_BITS.max(count * RANGE_BITS_PER_KEY).min(memory::buffer_size(MOST_BYTES) * 8);
        let range =
            integer(&bounds[0]).zip(integer(&bounds[1])).filter(|(from, to)| to.abs_diff(*from) < most_bits as u64);
        let bits = range
            .map_or((count * HASHED_BITS_PER_KEY).max(LEAST_HASHED_BITS).next_power_of_two(), |(from, to)| {
                (to - from) as usize + 1
            });
        let listed =
            (1..=MOST_LISTED).contains(&count).then(|| concat(&Vec::from_iter(arrays.iter().map(AsRef::as_ref))));
        let mut set = Self {
            bounds,
            listed: listed.transpose()?,
            origin: range.map(|it| it.0),
            words: vec![0; bits.div_ceil(64) + 1],
        };
        for keys in arrays {
            let (bits, words) = (set.bits_of(keys)?, &mut set.words);
            let add = |bit: u32| words[bit as usize / 64] |= 1 << (bit % 64);
            match keys.nulls() {
                Some(nulls) => nulls.valid_indices().map(|row| bits[row]).for_each(add),
                None => bits.into_iter().for_each(add),
            }
        }
        Ok(set)
    }

    /// Whether it passes no key by chance.
    pub fn is_exact(&self) -> bool {
        self.origin.is_some()
    }

    /// What it says of a NULL means nothing.
    pub fn may_hold(&self, keys: &ArrayRef) -> Result<BooleanBuffer> {
        let bits = self.bits_of(keys)?;
        let is_set = |bit: &u32| self.words[*bit as usize / 64] >> (bit % 64) & 1;
        let word = |bits: &[u32]| bits.iter().rev().fold(0, |word, bit| word << 1 | is_set(bit));
        Ok(BooleanBuffer::new(Vec::from_iter(bits.chunks(64).map(word)).into(), 0, bits.len()))
    }

    fn bits_of(&self, keys: &ArrayRef) -> Result<Vec<u32>> {
        let bits = (self.words.len() as u64 - 1) * 64;
        let Some(origin) = self.origin else {
            let place = |hashes: &[u64]| Ok(hashes.iter().map(|hash| (hash & (bits - 1)) as u32).collect());
            return with_hashes([keys], &RandomState::default(), place);
        };
        let integers = cast(keys, &DataType::Int64)?;
        let place = |key: &i64| (key.wrapping_sub(origin) as u64).min(bits) as u32;
        Ok(integers.as_primitive::<Int64Type>().values().iter().map(place).collect())
    }
}

fn integer(value: &ScalarValue) -> Option<i64> {
    match *value {
        ScalarValue::Int32(it) | ScalarValue::Date32(it) => it.map(i64::from),
        ScalarValue::Int64(it) => it,
        _ => None,
    }
}

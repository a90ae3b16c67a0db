//! Parquet's hybrid of repeated and bit-packed runs, in which dictionary codes and the presence of values are stored.

use std::ops::Range;

use bytes::Bytes;
use datafusion::arrow::array::BooleanBufferBuilder;
use datafusion::arrow::buffer::BooleanBuffer;

/// Values are packed eight at a time.
const GROUP: usize = 8;
/// The widest group, and the rest of the word that its last value is read from.
const GROUP_REACH: usize = 32 + size_of::<u64>();

/// Every method gives `None` if the bytes end too soon.
pub(super) struct Runs {
    bytes: Bytes,
    width: usize,
    /// Nothing before it is asked for again.
    start: Place,
}

#[derive(Clone, Copy, Default)]
struct Place {
    byte: usize,
    value: usize,
}

enum Run<'a> {
    Repeated(u32),
    /// Its bytes, and all that follow them.
    Packed(&'a [u8]),
}

impl Runs {
    pub fn new(bytes: Bytes, width: u8) -> Option<Self> {
        (width <= 32).then_some(Self { bytes, width: width.into(), start: Place::default() })
    }

    /// No later span may start before this one.
    pub fn unpack(&mut self, span: Range<usize>) -> Option<Vec<u32>> {
        let (mut values, mut at) = (Vec::with_capacity(span.len() + 2 * GROUP), self.start);
        let mut start = at;
        while at.value < span.end {
            let (run, next) = self.run_at(at)?;
            let (from, to) = (span.start.saturating_sub(at.value), span.end.min(next.value) - at.value);
            match run {
                _ if next.value <= span.start => start = next,
                Run::Repeated(value) => values.resize(values.len() + to - from, value),
                Run::Packed(bytes) => {
                    let filled = values.len();
                    values.resize(filled + to.next_multiple_of(GROUP) - from / GROUP * GROUP, 0);
                    UNPACK[self.width](&bytes[from / GROUP * self.width..], values[filled..].as_chunks_mut().0);
                    values.drain(filled..filled + from % GROUP);
                    values.truncate(filled + to - from);
                }
            }
            at = next;
        }
        self.start = start;
        Some(values)
    }

    /// The first `count` values, which are one bit wide.
    pub fn bits(&self, count: usize) -> Option<BooleanBuffer> {
        let (mut bits, mut at) = (BooleanBufferBuilder::new(count), Place::default());
        while at.value < count {
            let (run, next) = self.run_at(at)?;
            let length = next.value.min(count) - at.value;
            match run {
                Run::Repeated(value) => bits.append_n(length, value != 0),
                Run::Packed(bytes) => bits.append_packed_range(0..length, bytes),
            }
            at = next;
        }
        Some(bits.finish())
    }

    /// The run that starts there, and the place of the next.
    #[inline]
    fn run_at(&self, at: Place) -> Option<(Run<'_>, Place)> {
        let rest = self.bytes.get(at.byte..)?;
        let (header, body) = rest.split_at(rest.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1);
        let header_value = header.iter().rev().fold(0, |value, byte| value << 7 | usize::from(byte & 0x7f));
        let (count, is_packed) = (header_value >> 1, header_value & 1 == 1);
        let (run, bytes, values) = if is_packed {
            // Some writers cut the last group short.
            let bytes = body.len().min(count * self.width);
            (Run::Packed(body), bytes, (bytes * 8).checked_div(self.width).unwrap_or(count * GROUP))
        } else {
            let value = body.get(..self.width.div_ceil(8))?;
            (Run::Repeated(value.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))), value.len(), count)
        };
        Some((run, Place { byte: at.byte + header.len() + bytes, value: at.value + values }))
    }
}

type Unpack = fn(&[u8], &mut [[u32; GROUP]]);

macro_rules! by_width {
    ($($width:literal)*) => { [$(unpack::<$width>),*] };
}

/// With a constant width, every shift is a constant.
const UNPACK: [Unpack; 33] =
    by_width!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

fn unpack<const WIDTH: usize>(bytes: &[u8], groups: &mut [[u32; GROUP]]) {
    let mut padded;
    for (index, group) in groups.iter_mut().enumerate() {
        let rest = &bytes[index * WIDTH..];
        let packed = match rest.first_chunk::<GROUP_REACH>() {
            Some(packed) => packed,
            None => {
                padded = [0; GROUP_REACH];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        for (at, value) in group.iter_mut().enumerate() {
            let word = u64::from_le_bytes(*packed[at * WIDTH / 8..].first_chunk().expect("it is within reach"));
            *value = (word >> (at * WIDTH % 8) & ((1 << WIDTH) - 1)) as u32;
        }
    }
}

//! Kernels over strings, and over binary values where Spark takes those too.

pub mod build;
pub mod characters;
pub mod like;
pub mod parts;
pub mod search;
pub mod sentences;
pub mod similarity;

use std::ops::Range;

use datafusion::arrow::datatypes::DataType;

/// What positions and lengths count.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Byte,
    Character,
}

fn starts_character(byte: u8) -> bool {
    byte as i8 >= -0x40
}

impl Unit {
    fn of(data_type: &DataType) -> Self {
        if data_type.is_binary() { Self::Byte } else { Self::Character }
    }

    #[inline]
    fn count(self, bytes: &[u8]) -> usize {
        if self == Self::Byte || bytes.is_ascii() {
            return bytes.len();
        }
        bytes.iter().filter(|&&byte| starts_character(byte)).count()
    }

    /// Where the unit at `position`, from 0, starts.
    #[inline]
    fn offset(self, bytes: &[u8], position: i64) -> usize {
        let position = position.clamp(0, bytes.len() as i64) as usize;
        if self == Self::Byte || position == bytes.len() || bytes[..position].is_ascii() {
            return position;
        }
        (0..bytes.len()).filter(|&at| starts_character(bytes[at])).nth(position).unwrap_or(bytes.len())
    }

    /// `position` counts from 1, or from the end if it is negative.
    #[inline]
    fn part(self, bytes: &[u8], position: i64, length: i64) -> Range<usize> {
        let first = if position < 0 { self.count(bytes) as i64 + position } else { (position - 1).max(0) };
        let start = self.offset(bytes, first);
        start..start + self.offset(&bytes[start..], length + first.min(0))
    }
}

//! The decimal digits of a number, which is what Java's formatters round and lay out.

use crate::values::float;
use crate::values::text::write_integer;

/// The magnitude `0.digits` times ten to the power of `point`.
#[derive(Default)]
pub struct Digits {
    /// In ASCII, without a zero at either end. Zero has none.
    pub digits: Vec<u8>,
    pub point: i32,
}

impl Digits {
    pub fn set_decimal(&mut self, unscaled: i128, scale: i32) {
        self.digits.clear();
        match u64::try_from(unscaled.unsigned_abs()) {
            Ok(small) => write_integer(&mut self.digits, small),
            Err(_) => write_integer(&mut self.digits, unscaled.unsigned_abs()),
        }
        self.point = self.digits.len() as i32 - scale;
        self.trim();
    }

    /// The digits that the finite `value` is printed with, not those of its exact value.
    pub fn set_double(&mut self, value: f64) {
        let (digits, exponent) = float::digits(value);
        self.set_decimal(digits.into(), -exponent);
    }

    fn trim(&mut self) {
        while self.digits.pop_if(|last| *last == b'0').is_some() {}
        if self.digits.is_empty() {
            self.point = 0;
        }
    }

    pub fn count(&self) -> i32 {
        self.digits.len() as i32
    }

    pub fn at(&self, index: i32) -> u8 {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).copied().unwrap_or(b'0')
    }

    /// Keeps the first `kept` digits. `is_tie_up` decides when just a 5 is dropped.
    pub fn round(&mut self, kept: i32, is_tie_up: impl FnOnce(&Self) -> bool) {
        let is_up = match self.at(kept) {
            b'5' if kept + 1 == self.count() => is_tie_up(self),
            dropped => dropped >= b'5',
        };
        self.digits.truncate(kept.max(0) as usize);
        if is_up {
            while self.digits.pop_if(|last| *last == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => {
                    self.digits.push(b'1');
                    self.point += 1;
                }
            }
        }
        self.trim();
    }

    /// At least `least` digits from before the point, with a comma between groups unless `group` is 0.
    pub fn write_whole(&self, out: &mut Vec<u8>, least: i32, group: i32) {
        for place in (0..self.point.max(least)).rev() {
            out.push(self.at(self.point - 1 - place));
            if group > 0 && place > 0 && place % group == 0 {
                out.push(b',');
            }
        }
    }

    pub fn write_run(&self, out: &mut Vec<u8>, first: i32, count: i32) {
        out.extend((first..first + count).map(|index| self.at(index)));
    }
}

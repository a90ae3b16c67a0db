//! `format_number`, whose patterns are those of Java's `DecimalFormat`.

use datafusion::arrow::array::{ArrayRef, AsArray};
use datafusion::arrow::datatypes::{DataType, Decimal128Type, Float64Type, Int32Type, Int64Type};

use super::digits::Digits;
use crate::error::{ErrorKind, Result};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::shown;
use crate::sql::limits;

/// Java writes no more of a fraction, except for a decimal's.
const MOST_FRACTION: i32 = 340;

#[derive(Clone, Default, PartialEq)]
struct Affixes {
    prefix: String,
    suffix: String,
}

#[derive(Default)]
struct Layout {
    positive: Affixes,
    negative: Affixes,
    /// The power of ten that a percent or a per mille sign multiplies by.
    shift: i32,
    least_whole: i32,
    most_whole: i32,
    least_fraction: i32,
    most_fraction: i32,
    group: i32,
    always_has_point: bool,
    /// 0 without an exponent.
    exponent_digits: i32,
}

/// One side of a pattern's semicolon.
#[derive(Default)]
struct Subpattern<'a> {
    affixes: Affixes,
    number: String,
    shift: i32,
    rest: &'a str,
}

impl<'a> Subpattern<'a> {
    fn read(pattern: &'a str) -> Option<Self> {
        let (mut read, mut rest, mut is_quoted, mut is_in_number) = (Self::default(), pattern.chars(), false, false);
        while let Some(character) = rest.next() {
            is_in_number = !is_quoted && ("#0,.".contains(character) || is_in_number && character == 'E');
            let affix = if read.number.is_empty() { &mut read.affixes.prefix } else { &mut read.affixes.suffix };
            match character {
                _ if is_in_number => read.number.push(character),
                '\'' if rest.as_str().starts_with('\'') => affix.extend(rest.next()),
                '\'' => is_quoted = !is_quoted,
                _ if is_quoted => affix.push(character),
                ';' if read.number.is_empty() => return None,
                ';' => break,
                '¤' if rest.as_str().starts_with('¤') => affix.extend(rest.next().map(|_| "USD")),
                '¤' => affix.push('$'),
                '%' | '‰' if read.shift > 0 => return None,
                '%' | '‰' => {
                    read.shift = if character == '%' { 2 } else { 3 };
                    affix.push(character);
                }
                _ => affix.push(character),
            }
        }
        (!is_quoted).then_some(Self { rest: rest.as_str(), ..read })
    }
}

impl Layout {
    fn read(pattern: &str) -> Option<Self> {
        let positive = Subpattern::read(if pattern.is_empty() { "#,##0" } else { pattern })?;
        let second = Subpattern::read(positive.rest).filter(|second| second.rest.is_empty())?;
        let negative = match second.affixes {
            own if !positive.rest.is_empty() && own != positive.affixes => own,
            _ => Affixes { prefix: format!("-{}", positive.affixes.prefix), ..positive.affixes.clone() },
        };
        let (number, exponent) =
            positive.number.split_once('E').map_or((&*positive.number, None), |(a, b)| (a, Some(b)));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let group = whole.rsplit_once(',').map(|(_, last)| last.len() as i32);
        let (whole, has_point) = (whole.replace(',', ""), number.contains('.'));
        let zeros = |digits: &str| digits.matches('0').count() as i32;
        let is_valid = !whole.trim_start_matches('#').contains('#')
            && fraction.trim_start_matches('0').chars().all(|digit| digit == '#')
            && group != Some(0)
            && exponent.is_none_or(|digits| zeros(digits) > 0 && !digits.contains(|digit| digit != '0'))
            && (exponent.is_none() || whole.len() + fraction.len() > 0);
        // With a point and without a 0, the # nearest the point stands for one.
        let implied_zero = i32::from(has_point && zeros(number) == 0 && number.contains('#'));
        is_valid.then(|| Self {
            positive: positive.affixes.clone(),
            negative,
            shift: positive.shift,
            least_whole: zeros(&whole) + if whole.is_empty() { 0 } else { implied_zero },
            most_whole: whole.len() as i32,
            least_fraction: zeros(fraction) + if whole.is_empty() { implied_zero } else { 0 },
            most_fraction: fraction.len() as i32,
            group: group.unwrap_or(0),
            always_has_point: has_point && (whole.is_empty() || fraction.is_empty()),
            exponent_digits: exponent.map_or(0, zeros),
        })
    }

    /// `double` is the value, if the digits only come near it.
    fn write_digits(&self, digits: &mut Digits, double: Option<f64>, fraction_limit: i32, out: &mut Vec<u8>) {
        let [least_fraction, most_fraction] = [self.least_fraction, self.most_fraction].map(|n| n.min(fraction_limit));
        let kept = most_fraction + if self.exponent_digits > 0 { self.most_whole } else { digits.point };
        digits.round(kept, |digits| {
            double.and_then(|value| is_above(value, digits)).unwrap_or(digits.at(kept - 1) % 2 == 1)
        });
        if self.exponent_digits > 0 {
            return self.write_scientific(digits, out);
        }
        let fraction = least_fraction.max(digits.count() - digits.point);
        digits.write_whole(out, self.least_whole.max((fraction == 0).into()), self.group);
        out.extend((self.always_has_point || fraction > 0).then_some(b'.'));
        digits.write_run(out, digits.point, fraction);
    }

    fn write_scientific(&self, digits: &mut Digits, out: &mut Vec<u8>) {
        // More places than zeros before the point make the exponent a multiple of their number.
        let whole = match self.most_whole > self.least_whole.max(1) {
            true if digits.count() == 0 => 1,
            true => (digits.point - 1).rem_euclid(self.most_whole) + 1,
            false => self.least_whole,
        };
        let fraction = digits.count().max(self.least_whole + self.least_fraction) - whole;
        let exponent = if digits.count() == 0 { 0 } else { digits.point - whole };
        digits.write_run(out, 0, whole);
        out.extend((self.always_has_point || fraction > 0).then_some(b'.'));
        digits.write_run(out, whole, fraction);
        out.extend_from_slice(if exponent < 0 { b"E-" } else { b"E" });
        digits.set_decimal(exponent.into(), 0);
        digits.write_whole(out, self.exponent_digits, 0);
    }
}

/// Whether a double lies above the digits that it is printed with, unless it equals them.
fn is_above(value: f64, digits: &Digits) -> Option<bool> {
    // Java sees "5.0E-4" as two digits, and so as no tie.
    if digits.count() == 1 && digits.point <= -3 {
        return Some(false);
    }
    // Nor does it know that the digits of an integer are exact.
    if digits.count() <= digits.point {
        return Some(true);
    }
    let exact = format!("{:.25e}", value.abs());
    let exact = exact.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit);
    (0..).zip(exact).find(|&(index, digit)| digit != digits.at(index)).map(|(index, digit)| digit > digits.at(index))
}

fn write(batch: &Batch, row: usize, layout: &Layout, digits: &mut Digits, out: &mut Vec<u8>) {
    let mut exact = |unscaled: i128, scale: i32| {
        digits.set_decimal(unscaled, scale - layout.shift);
        unscaled < 0
    };
    let (is_negative, double, fraction_limit) = match *batch.arguments[0].data_type() {
        DataType::Decimal128(_, scale) => {
            (exact(batch.values::<Decimal128Type>(0).at(row), scale.into()), None, i32::MAX)
        }
        DataType::Int64 => (exact(batch.values::<Int64Type>(0).at(row).into(), 0), None, MOST_FRACTION),
        _ => {
            let value = batch.values::<Float64Type>(0).at(row) * 10_f64.powi(layout.shift);
            if value.is_nan() {
                return out.extend_from_slice(b"NaN");
            }
            digits.set_double(if value.is_finite() { value } else { 0.0 });
            (value.is_sign_negative(), Some(value), MOST_FRACTION)
        }
    };
    let affixes = if is_negative { &layout.negative } else { &layout.positive };
    out.extend_from_slice(affixes.prefix.as_bytes());
    match double {
        Some(value) if value.is_infinite() => out.extend_from_slice("∞".as_bytes()),
        _ => layout.write_digits(digits, double, fraction_limit, out),
    }
    out.extend_from_slice(affixes.suffix.as_bytes());
}

/// The number is a bigint, a double or a decimal. The second argument is a pattern or a count of places.
pub fn format_number(batch: &Batch) -> Result<ArrayRef> {
    let mut digits = Digits::default();
    let read = |pattern: &str| {
        let invalid = || {
            format!(
                "format_number cannot use the pattern {}. In order it may have #, 0, a point, 0 and #.",
                shown(pattern)
            )
        };
        Layout::read(pattern).ok_or_else(|| ErrorKind::InvalidValue.error(invalid()))
    };
    if batch.arguments[1].as_string_view_opt().is_some() {
        let mut layouts = batch.prepared(&[1], |row| read(batch.strings(1).at(row)));
        return batch.written(|row, out| layouts.at(row).map(|layout| write(batch, row, layout, &mut digits, out)));
    }
    let (mut layout, counts) = (read("")?, batch.values::<Int32Type>(1));
    batch.try_written(|row, out| {
        let places @ 0.. = counts.at(row) else { return Ok(None) };
        limits::VALUE_BYTES.check(places as usize)?;
        (layout.least_fraction, layout.most_fraction) = (places, places);
        write(batch, row, &layout, &mut digits, out);
        Ok(Some(()))
    })
}

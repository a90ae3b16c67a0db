//! The templates of `to_number` and `to_char`, such as `S$999,990.99`.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{DataType, Decimal128Type};

use super::digits::Digits;
use crate::error::{ErrorKind, Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::shown;
use crate::sql::kernels::decimal::{digits, fitting, rescale};
use crate::sql::kernels::text::characters::{digit_value, is_whitespace};

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// `S`
    PlusOrMinus,
    /// `MI`
    Minus,
    /// `PR`
    Brackets,
}

/// Digits between two commas.
#[derive(Clone, Copy)]
struct Group {
    length: usize,
    /// It starts with 0, so no digit may be left out.
    is_full: bool,
}

pub struct Template {
    leading: Option<Sign>,
    has_dollar: bool,
    whole: Vec<Group>,
    has_point: bool,
    scale: usize,
    trailing: Option<Sign>,
}

fn take(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

impl Template {
    pub fn read(source: &str) -> Result<Self> {
        Self::read_upper(&source.to_ascii_uppercase().replace('G', ",").replace('D', ".")).ok_or_else(|| {
            ErrorKind::InvalidValue.error(format!(
                "The number format {} is not valid. In order it may have S or MI, $, digits 0 or 9 with commas between \
                 them, a point and more digits, and S, MI or PR.",
                shown(source)
            ))
        })
    }

    fn read_upper(mut rest: &str) -> Option<Self> {
        let signs = [("S", Sign::PlusOrMinus), ("MI", Sign::Minus), ("PR", Sign::Brackets)];
        let leading = signs[..2].iter().find(|(text, _)| take(&mut rest, text)).map(|&(_, sign)| sign);
        let has_dollar = take(&mut rest, "$");
        let (number, trailing) =
            signs.iter().find_map(|&(text, sign)| Some((rest.strip_suffix(text)?, Some(sign)))).unwrap_or((rest, None));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let is_digits = |text: &str| text.bytes().all(|digit| matches!(digit, b'0' | b'9'));
        let group = |text: &str| {
            (is_digits(text) && !text.is_empty()).then(|| Group { length: text.len(), is_full: text.starts_with('0') })
        };
        let whole: Vec<_> = whole.split(',').filter(|_| !whole.is_empty()).map(group).collect::<Option<_>>()?;
        let is_valid =
            is_digits(fraction) && whole.len() + fraction.len() > 0 && (leading.is_none() || leading != trailing);
        let (has_point, scale) = (number.contains('.'), fraction.len());
        is_valid.then_some(Self { leading, has_dollar, whole, has_point, scale, trailing })
    }

    fn whole_digits(&self) -> usize {
        self.whole.iter().map(|group| group.length).sum()
    }

    pub fn data_type(&self) -> Result<DataType> {
        match self.whole_digits() + self.scale {
            precision @ ..=38 => Ok(DataType::Decimal128(precision as u8, self.scale as i8)),
            more => bail!(InvalidValue, "The number format has {more} digits, and a decimal holds at most 38."),
        }
    }

    /// The digits as an integer, and how many of them follow the point. `lengths` is only a buffer.
    fn parse(&self, mut rest: &str, lengths: &mut Vec<usize>) -> Option<(i128, usize)> {
        let is_minus = |rest: &mut &str, sign| match sign {
            Some(Sign::PlusOrMinus) => !take(rest, "+") && take(rest, "-"),
            Some(Sign::Minus) => take(rest, "-"),
            _ => false,
        };
        let is_bracketed = self.trailing == Some(Sign::Brackets) && take(&mut rest, "<");
        let is_negative = is_bracketed != is_minus(&mut rest, self.leading);
        if self.has_dollar && !take(&mut rest, "$") {
            return None;
        }
        let (mut value, mut count, mut places) = (0, 0, 0);
        if !self.whole.is_empty() {
            count += read_groups(&mut rest, &self.whole, &mut value, lengths)?;
        }
        let is_fraction = self.has_point && take(&mut rest, ".");
        if self.scale > 0 {
            let read = read_groups(&mut rest, &[Group { length: self.scale, is_full: false }], &mut value, lengths)?;
            (count, places) = (count + read, if is_fraction { read } else { 0 });
        }
        let is_negative = is_negative != is_minus(&mut rest, self.trailing);
        let is_complete = count > 0 && rest == if is_bracketed { ">" } else { "" };
        is_complete.then_some((if is_negative { -value } else { value }, places))
    }

    /// Digits that do not fit are all shown as `#`.
    fn write(&self, digits: &Digits, is_negative: bool, out: &mut Vec<u8>) {
        let mut place = self.whole_digits() as i32;
        let fits = digits.point <= place && digits.count() - digits.point <= self.scale as i32;
        out.extend((is_negative && self.trailing == Some(Sign::Brackets)).then_some(b'<'));
        write_sign(self.leading, is_negative, out);
        out.extend(self.has_dollar.then_some(b'$'));
        for (index, group) in self.whole.iter().enumerate() {
            match out.last() {
                _ if index == 0 => {}
                Some(b'0'..=b'9') => out.push(b','),
                _ => push_space(out),
            }
            for _ in 0..group.length {
                match place > digits.point {
                    _ if !fits => out.push(b'#'),
                    true if !group.is_full => push_space(out),
                    _ => out.push(digits.at(digits.point - place)),
                }
                place -= 1;
            }
        }
        if self.has_point {
            if let Some(last @ b' ') = out.last_mut() {
                *last = b'0';
            }
            out.push(b'.');
        }
        out.extend((0..self.scale as i32).map(|index| if fits { digits.at(digits.point + index) } else { b'#' }));
        if let Some(last @ b'.') = out.last_mut() {
            *last = b' ';
        }
        write_sign(self.trailing, is_negative, out);
    }
}

/// Adds digits to `value` and returns how many, if they are grouped as `groups` allow.
fn read_groups(rest: &mut &str, groups: &[Group], value: &mut i128, lengths: &mut Vec<usize>) -> Option<usize> {
    let (mut length, mut end) = (0, rest.len());
    lengths.clear();
    for (at, character) in rest.char_indices() {
        match digit_value(character) {
            Some(digit) => (*value, length) = (value.checked_mul(10)?.checked_add(digit.into())?, length + 1),
            None if character == ',' => lengths.push(std::mem::take(&mut length)),
            None if is_whitespace(character) => {}
            None => {
                end = at;
                break;
            }
        }
    }
    *rest = &rest[end..];
    lengths.push(length);
    let mut pairs = groups.iter().rev().zip(lengths.iter().rev().chain(std::iter::repeat(&0)));
    let fits =
        pairs.all(|(group, &length)| if group.is_full { length == group.length } else { length <= group.length });
    (fits && lengths.len() <= groups.len()).then(|| lengths.iter().sum())
}

/// A space goes before the signs that end `out`, which so stay beside the digits.
fn push_space(out: &mut Vec<u8>) {
    let signs = out.iter().rev().take_while(|byte| b"+-<".contains(byte)).count();
    out.insert(out.len() - signs, b' ');
}

fn write_sign(sign: Option<Sign>, is_negative: bool, out: &mut Vec<u8>) {
    let character = match (sign, is_negative) {
        (None, _) => return,
        (Some(Sign::Minus), false) => return out.push(b' '),
        (Some(Sign::Brackets), false) => return out.extend_from_slice(b"  "),
        (Some(Sign::Brackets), true) => b'>',
        (_, true) => b'-',
        (_, false) => b'+',
    };
    let spaces = out.iter().rev().take_while(|&&byte| byte == b' ').count();
    out.insert(out.len() - spaces, character);
}

pub fn to_number(batch: &Batch) -> Result<ArrayRef> {
    let (texts, source) = (batch.strings(0), batch.strings(1).at(0));
    let (template, fit, mut lengths) = (Template::read(source)?, fitting(batch.output), Vec::new());
    batch.try_primitives::<Decimal128Type>(|row| {
        let mismatch = || {
            let (text, source) = (shown(texts.at(row)), shown(source));
            ErrorKind::InvalidValue.error(format!("to_number cannot read {text} in the format {source}."))
        };
        match template.parse(texts.at(row), &mut lengths) {
            Some((value, places)) => {
                fit(rescale(value, (template.scale - places) as i32)).map(Some).ok_or_else(mismatch)
            }
            None => batch.reject(mismatch),
        }
    })
}

pub fn to_char(batch: &Batch) -> Result<ArrayRef> {
    let (values, (_, scale)) = (batch.values::<Decimal128Type>(0), digits(batch.arguments[0].data_type()));
    let mut templates = batch.prepared(&[1], |row| Template::read(batch.strings(1).at(row)));
    let (mut digits, mut text) = (Digits::default(), Vec::new());
    batch.written(|row, out| {
        digits.set_decimal(values.at(row), scale);
        text.clear();
        templates.at(row)?.write(&digits, values.at(row) < 0, &mut text);
        out.extend_from_slice(&text);
        Ok(())
    })
}

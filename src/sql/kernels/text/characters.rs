//! Work on each character of a text: its case, its class, its substitute.

use std::collections::HashMap;
use std::sync::LazyLock;

use datafusion::arrow::array::{Array, ArrayRef};
use regex::Regex;

use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::{push_character, shown};

/// Java's `Character.isWhitespace`, which leaves out the spaces that do not break.
pub fn is_whitespace(character: char) -> bool {
    matches!(character, '\x1c'..='\x1f')
        || character.is_whitespace() && !matches!(character, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_in(class: &Regex, character: char) -> bool {
    class.is_match(character.encode_utf8(&mut [0; 4]))
}

/// The value of a decimal digit of any script. Unicode lists each script's digits in order, from zero.
#[inline]
pub fn digit_value(character: char) -> Option<u32> {
    static DIGIT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{Nd}").expect("the class exists"));
    if character.is_ascii() {
        return character.to_digit(10);
    }
    let run = ('\0'..=character).rev().take_while(|&earlier| earlier.is_numeric() && is_in(&DIGIT, earlier));
    Some(run.count().checked_sub(1)? as u32 % 10)
}

fn change_case(batch: &Batch, ascii: impl Fn(&mut [u8]), other: impl Fn(&str, &mut Vec<u8>)) -> Result<ArrayRef> {
    let texts = batch.strings(0);
    batch.written(|row, out| {
        let (text, start) = (texts.at(row), out.len());
        if text.is_ascii() {
            out.extend_from_slice(text.as_bytes());
            ascii(&mut out[start..]);
        } else {
            other(text, out);
        }
        Ok(())
    })
}

pub fn push_upper(text: &str, out: &mut Vec<u8>) {
    text.chars().flat_map(char::to_uppercase).for_each(|upper| push_character(out, upper));
}

fn push_lower(text: &str, out: &mut Vec<u8>) {
    // Only sigma's lower case depends on its neighbours.
    match text.contains('Σ') {
        true => out.extend_from_slice(text.to_lowercase().as_bytes()),
        false => text.chars().flat_map(char::to_lowercase).for_each(|lower| push_character(out, lower)),
    }
}

fn push_title(character: char, out: &mut Vec<u8>) {
    let title = match character {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        'ა'..='ჿ' => character,
        '\u{1f80}'..='\u{1faf}' => char::from_u32(u32::from(character) | 8).unwrap_or(character),
        '\u{1fb3}' | '\u{1fbc}' => '\u{1fbc}',
        '\u{1fc3}' | '\u{1fcc}' => '\u{1fcc}',
        '\u{1ff3}' | '\u{1ffc}' => '\u{1ffc}',
        _ => {
            // Of several letters, as from a ligature, the first is the capital. An iota stays beneath it.
            return character.to_uppercase().enumerate().for_each(|(index, upper)| match upper {
                _ if index == 0 || character == 'ŉ' => push_character(out, upper),
                '\u{399}' => push_character(out, '\u{345}'),
                _ => upper.to_lowercase().for_each(|lower| push_character(out, lower)),
            });
        }
    };
    push_character(out, title);
}

pub fn upper(batch: &Batch) -> Result<ArrayRef> {
    change_case(batch, <[u8]>::make_ascii_uppercase, push_upper)
}

pub fn lower(batch: &Batch) -> Result<ArrayRef> {
    change_case(batch, <[u8]>::make_ascii_lowercase, push_lower)
}

pub fn initcap(batch: &Batch) -> Result<ArrayRef> {
    let ascii = |bytes: &mut [u8]| {
        let mut previous = b' ';
        for byte in bytes {
            let changed = if previous == b' ' { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
            previous = std::mem::replace(byte, changed);
        }
    };
    change_case(batch, ascii, |text, out| {
        for word in text.split_inclusive(' ') {
            let Some(first) = word.chars().next() else { continue };
            push_title(first, out);
            let start = out.len();
            push_lower(word, out);
            out.drain(start..start + first.to_lowercase().map(char::len_utf8).sum::<usize>());
        }
    })
}

pub fn translate(batch: &Batch) -> Result<ArrayRef> {
    let (texts, sources, targets) = (batch.strings(0), batch.strings(1), batch.strings(2));
    let mut tables = batch.prepared(&[1, 2], |row| {
        let mut ascii: [_; 128] = std::array::from_fn(|code| Some(char::from(code as u8)));
        let (mut others, mut is_set, mut targets) = (HashMap::new(), [false; 128], targets.at(row).chars());
        for source in sources.at(row).chars() {
            let target = targets.next();
            if !source.is_ascii() {
                others.entry(source).or_insert(target);
            } else if !std::mem::replace(&mut is_set[source as usize], true) {
                ascii[source as usize] = target;
            }
        }
        Ok((ascii, others))
    });
    batch.written(|row, out| {
        let (ascii, others) = tables.at(row)?;
        let substitute = |from: char| *ascii.get(from as usize).or_else(|| others.get(&from)).unwrap_or(&Some(from));
        texts.at(row).chars().filter_map(substitute).for_each(|character| push_character(out, character));
        Ok(())
    })
}

/// The other arguments stand for upper case, lower case, digits and the rest. NULL keeps a character.
pub fn mask(batch: &Batch) -> Result<ArrayRef> {
    static CASED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\p{Lu}\p{Ll}]").expect("the classes exist"));
    let mut masks = [None; 4];
    for (index, mask) in (1..).zip(&mut masks).filter(|(index, _)| batch.arguments[*index].is_valid(0)) {
        let text = batch.strings(index).at(0);
        let Ok(character) = text.parse::<char>() else {
            bail!(InvalidValue, "mask needs a single character, not {}.", shown(text));
        };
        *mask = Some(character);
    }
    let masked = |character: char| {
        let class = match character {
            _ if character.is_uppercase() && is_in(&CASED, character) => 0,
            _ if character.is_lowercase() && is_in(&CASED, character) => 1,
            _ if digit_value(character).is_some() => 2,
            _ => 3,
        };
        masks[class].unwrap_or(character)
    };
    let ascii = Vec::from_iter(('\0'..='\x7f').take(if batch.rows > 1 { 128 } else { 0 }).map(masked));
    let texts = batch.strings(0);
    batch.first_only().written(|row, out| {
        for character in texts.at(row).chars() {
            push_character(out, ascii.get(character as usize).copied().unwrap_or_else(|| masked(character)));
        }
        Ok(())
    })
}

pub fn luhn_check(batch: &Batch) -> Result<ArrayRef> {
    let texts = batch.strings(0);
    batch.booleans(|row| {
        let text = texts.at(row);
        let sum = text.chars().rev().enumerate().try_fold(0, |sum, (index, character)| {
            let weighted = digit_value(character).filter(|_| character.len_utf16() == 1)? << (index % 2);
            Some(sum + u64::from(if weighted > 9 { weighted - 9 } else { weighted }))
        });
        Ok(Some(!text.is_empty() && sum.is_some_and(|sum| sum % 10 == 0)))
    })
}

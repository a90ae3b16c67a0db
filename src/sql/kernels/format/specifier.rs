//! Reads the format of `format_string`.

use crate::error::{Result, bail};
use crate::sql::kernels::bytes::shown;
use crate::sql::limits;

const FLAGS: &str = "-#+ 0,(<";

/// `%[argument$][flags][width][.precision]conversion`
pub struct Specifier<'a> {
    pub source: &'a str,
    /// From 0. `%%` and `%n` take none.
    pub argument: Option<usize>,
    /// A bit for each of `FLAGS`.
    flags: u8,
    pub width: usize,
    pub precision: Option<i32>,
    /// In lower case.
    pub conversion: char,
    pub is_upper: bool,
}

/// Each specifier, with the text before it, and the text after the last.
pub struct Format<'a>(pub Vec<(&'a str, Specifier<'a>)>, pub &'a str);

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()))
}

fn flag_bit(flag: char) -> u8 {
    FLAGS.bytes().position(|known| char::from(known) == flag).map_or(0, |at| 1 << at)
}

impl<'a> Format<'a> {
    pub fn read(format: &'a str, values: usize) -> Result<Self> {
        let (mut rest, mut parts, mut ordinary, mut last) = (format, Vec::new(), 0.., None);
        while let Some(at) = rest.find('%') {
            let Some(mut specifier) = Specifier::read(&rest[at..]).filter(Specifier::is_valid) else {
                bail!(
                    InvalidValue,
                    "format_string cannot read its format from {}. Write %% for a %.",
                    shown(&rest[at..])
                );
            };
            match specifier.conversion {
                'a' | 'h' | 't' => bail!(Unsupported, "format_string does not support {}.", specifier.source),
                '%' | 'n' => specifier.argument = None,
                _ => {
                    last = if specifier.has('<') { last } else { specifier.argument.or_else(|| ordinary.next()) };
                    if last.is_none_or(|argument| argument >= values) {
                        bail!(InvalidValue, "format_string has no value for {}.", specifier.source);
                    }
                    specifier.argument = last;
                }
            }
            let end = at + specifier.source.len();
            parts.push((&rest[..at], specifier));
            rest = &rest[end..];
        }
        Ok(Self(parts, rest))
    }
}

impl<'a> Specifier<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let is_digit = |character: char| character.is_ascii_digit();
        let number =
            |digits: &str| digits.parse::<usize>().ok().filter(|&number| number <= limits::VALUE_BYTES.limit.most);
        let (argument, rest) = match split_while(&text[1..], is_digit) {
            (digits, rest) if rest.starts_with('$') => (Some(number(digits)?.checked_sub(1)?), &rest[1..]),
            _ => (None, &text[1..]),
        };
        let (flags, rest) = split_while(rest, |character| FLAGS.contains(character));
        let flags = flags.chars().map(flag_bit).try_fold(0, |all, bit| (all & bit == 0).then_some(all | bit))?;
        let (width, rest) = split_while(rest, is_digit);
        let (precision, rest) = match rest.strip_prefix('.').map(|rest| split_while(rest, is_digit)) {
            Some((digits, rest)) => (Some(number(digits)? as i32), rest),
            None => (None, rest),
        };
        let letter = rest.chars().next().filter(|&letter| "aAbBcCdeEfgGhHnosStTxX%".contains(letter))?;
        let (source, width) = (&text[..=text.len() - rest.len()], if width.is_empty() { 0 } else { number(width)? });
        let (conversion, is_upper) = (letter.to_ascii_lowercase(), letter.is_ascii_uppercase());
        Some(Self { source, argument, flags, width, precision, conversion, is_upper })
    }

    #[inline]
    pub fn has(&self, flag: char) -> bool {
        self.flags != 0 && self.flags & flag_bit(flag) != 0
    }

    fn is_valid(&self) -> bool {
        let (flags, takes_precision) = match self.conversion {
            'b' | 's' => ("-<", true),
            'c' => ("-<", false),
            'd' => ("-+ 0,(<", false),
            'o' | 'x' => ("-#+ 0(<", false),
            'e' => ("-#+ 0(<", true),
            'g' => ("-+ 0,(<", true),
            '%' => ("-", false),
            'n' if self.width == 0 => ("", false),
            'n' => return false,
            _ => (FLAGS, true),
        };
        FLAGS.chars().all(|flag| flags.contains(flag) || !self.has(flag))
            && (takes_precision || self.precision.is_none())
            && (self.width > 0 || !(self.has('-') || self.has('0')))
            && !(self.has('+') && self.has(' ') || self.has('-') && self.has('0'))
    }
}

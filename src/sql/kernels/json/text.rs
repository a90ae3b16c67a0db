//! JSON's strings, and values written again as Jackson writes them.

use std::borrow::Cow;

use super::reader::{Malformed, Parsed, Reader, Token};
use crate::values::records::json_text::{quote_non_number, write_escape, write_string, write_unit};
use crate::values::text::write_float;

/// What stands between a string's quotes. Its escapes are valid.
#[derive(Clone, Copy, PartialEq)]
pub struct Text<'a> {
    pub raw: &'a str,
    pub has_escapes: bool,
}

/// How characters beyond U+FFFF are written. Spark's functions differ by whether they write bytes or Java strings.
#[derive(Clone, Copy, PartialEq)]
pub enum Astral {
    Plain,
    Escaped,
}

impl<'a> Text<'a> {
    /// `Err` is half of a surrogate pair.
    fn characters(self) -> impl Iterator<Item = Result<char, u32>> {
        let unit = |text: &str| u32::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
        let mut rest = self.raw.chars();
        std::iter::from_fn(move || {
            if let Some(first) = unit(rest.as_str()) {
                let after = &rest.as_str()[6..];
                let (code, after) = match (first, unit(after)) {
                    (0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) => {
                        (0x10000 + (first - 0xD800) * 0x400 + (low - 0xDC00), &after[6..])
                    }
                    _ => (first, after),
                };
                rest = after.chars();
                return Some(char::from_u32(code).ok_or(code));
            }
            Some(Ok(match rest.next()? {
                '\\' => match rest.next()? {
                    'b' => '\u{8}',
                    'f' => '\u{c}',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                },
                other => other,
            }))
        })
    }

    /// Half of a surrogate pair becomes `?`, as in Java.
    pub fn decoded(self) -> Cow<'a, str> {
        if self.has_escapes { self.characters().map(|it| it.unwrap_or('?')).collect() } else { self.raw.into() }
    }

    /// The characters themselves, without quotes or escapes.
    pub fn write_bare(self, out: &mut Vec<u8>) -> Parsed<()> {
        if !self.has_escapes {
            out.extend_from_slice(self.raw.as_bytes());
            return Ok(());
        }
        self.characters().try_for_each(|it| it.map(|character| write_plain(out, character)).map_err(|_| Malformed))
    }

    fn write_quoted(self, out: &mut Vec<u8>, astral: Astral) {
        if !self.has_escapes && (astral == Astral::Plain || self.raw.is_ascii()) {
            return write_string(out, self.raw);
        }
        out.push(b'"');
        for character in self.characters() {
            match character {
                Ok(wide @ '\u{10000}'..) if astral == Astral::Escaped => {
                    wide.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| write_unit(out, unit.into()));
                }
                Ok(special @ ('"' | '\\' | ..' ')) => write_escape(out, special as u8),
                Ok(other) => write_plain(out, other),
                Err(unit) => write_unit(out, unit),
            }
        }
        out.push(b'"');
    }
}

fn write_plain(out: &mut Vec<u8>, character: char) {
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}

/// Writes the value that `first` starts, without spaces, and with each fraction as a double.
pub fn copy<'a>(out: &mut Vec<u8>, reader: &mut Reader<'a>, first: Token<'a>, astral: Astral) -> Parsed<()> {
    let outside = reader.depth() - usize::from(matches!(first, Token::StartObject | Token::StartArray));
    let mut token = first;
    loop {
        match token {
            Token::StartObject => out.push(b'{'),
            Token::EndObject => out.push(b'}'),
            Token::StartArray => out.push(b'['),
            Token::EndArray => out.push(b']'),
            Token::Text(text) => text.write_quoted(out, astral),
            Token::Integer(text) => match text.trim_start_matches(['-', '0']) {
                "" => out.push(b'0'),
                digits => {
                    out.extend(text.starts_with('-').then_some(b'-'));
                    out.extend_from_slice(digits.as_bytes());
                }
            },
            Token::Float(text) => {
                let start = out.len();
                write_float(out, text.parse::<f64>().map_err(|_| Malformed)?);
                quote_non_number(out, start);
            }
            Token::Boolean(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
            Token::Null => out.extend_from_slice(b"null"),
            Token::End => return Err(Malformed),
        }
        if reader.depth() <= outside {
            return Ok(());
        }
        let is_first = matches!(token, Token::StartObject | Token::StartArray);
        token = reader.next()?;
        if !is_first && !matches!(token, Token::EndObject | Token::EndArray) {
            out.push(b',');
        }
        if let Some(name) = reader.name {
            name.write_quoted(out, astral);
            out.push(b':');
        }
    }
}

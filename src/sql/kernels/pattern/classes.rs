//! Character classes and escapes.

use std::ops::RangeInclusive;

use regex::Regex;

use super::syntax::{Fault, Reader};

const NOTHING: &str = r"[^\x{0}-\x{10ffff}]";
const CASED: &str = r"\p{Lowercase}\p{Uppercase}\p{Lt}";
const WORD: &str = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}";
const HORIZONTAL_SPACE: &str = r"\t\x{180e}\p{Zs}";
const CATEGORIES: &str =
    "L Lu Ll Lt Lm Lo LC M Mn Me Mc N Nd Nl No Z Zs Zl Zp C Cc Cf Co Cn P Pd Ps Pe Pc Po Pi Pf S Sm Sc Sk So";

/// Each name, its members, and its members under `(?U)` or after `Is`.
const POSIX: &[(&str, &str, &str)] = &[
    ("Lower", "a-z", r"\p{Lowercase}"),
    ("Upper", "A-Z", r"\p{Uppercase}"),
    ("Alpha", "a-zA-Z", r"\p{Alphabetic}"),
    ("Digit", "0-9", r"\p{Nd}"),
    ("Alnum", "a-zA-Z0-9", r"\p{Alphabetic}\p{Nd}"),
    ("Punct", r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e", r"\p{P}"),
    ("Graph", r"\x21-\x7e", r"[^\p{Z}\p{Cc}\p{Cn}]"),
    ("Print", r"\x20-\x7e", r"[^\p{Zl}\p{Zp}\p{Cc}\p{Cn}]"),
    ("Blank", r"\x20\t", r"\p{Zs}\t"),
    ("Cntrl", r"\x00-\x1f\x7f", r"\p{Cc}"),
    ("XDigit", "0-9a-fA-F", r"\p{Nd}\p{Hex_Digit}"),
    ("Space", r"\x20\t-\r", r"\p{White_Space}"),
];

/// The names that follow `Is`, in any case and without their underscores.
const PROPERTIES: &[(&str, &str)] = &[
    ("Alphabetic", r"\p{Alphabetic}"),
    ("Assigned", r"\P{Cn}"),
    ("Control", r"\p{Cc}"),
    ("HexDigit", r"\p{Nd}\p{Hex_Digit}"),
    ("Ideographic", r"\p{Ideographic}"),
    ("JoinControl", r"\p{Join_Control}"),
    ("Letter", r"\p{L}"),
    ("Lowercase", r"\p{Lowercase}"),
    ("NoncharacterCodePoint", r"\p{Noncharacter_Code_Point}"),
    ("Punctuation", r"\p{P}"),
    ("Titlecase", r"\p{Lt}"),
    ("Uppercase", r"\p{Uppercase}"),
    ("WhiteSpace", r"\p{White_Space}"),
    ("Word", WORD),
];

const OTHERS: &[(&str, &str)] = &[
    ("ASCII", r"\x00-\x7f"),
    ("L1", r"\x00-\x{ff}"),
    ("LD", r"\p{L}\p{Nd}"),
    ("Cs", NOTHING),
    ("all", r"\x00-\x{10ffff}"),
    ("javaAlphabetic", r"\p{Alphabetic}"),
    ("javaDefined", r"\P{Cn}"),
    ("javaDigit", r"\p{Nd}"),
    ("javaIdeographic", r"\p{Ideographic}"),
    ("javaISOControl", r"\p{Cc}"),
    ("javaLetter", r"\p{L}"),
    ("javaLetterOrDigit", r"\p{L}\p{Nd}"),
    ("javaLowerCase", r"\p{Lowercase}"),
    ("javaSpaceChar", r"\p{Z}"),
    ("javaTitleCase", r"\p{Lt}"),
    ("javaUpperCase", r"\p{Uppercase}"),
    ("javaWhitespace", r"\t-\r\x1c-\x1f[\p{Z}&&[^\x{a0}\x{2007}\x{202f}]]"),
];

/// The crates know no blocks. These are the ones in common use.
const BLOCKS: &[(&str, RangeInclusive<u32>)] = &[
    ("BasicLatin", 0..=0x7f),
    ("Latin1Supplement", 0x80..=0xff),
    ("LatinExtendedA", 0x100..=0x17f),
    ("LatinExtendedB", 0x180..=0x24f),
    ("CombiningDiacriticalMarks", 0x300..=0x36f),
    ("Greek", 0x370..=0x3ff),
    ("Cyrillic", 0x400..=0x4ff),
    ("Hebrew", 0x590..=0x5ff),
    ("Arabic", 0x600..=0x6ff),
    ("Devanagari", 0x900..=0x97f),
    ("Thai", 0xe00..=0xe7f),
    ("GeneralPunctuation", 0x2000..=0x206f),
    ("CurrencySymbols", 0x20a0..=0x20cf),
    ("CJKSymbolsAndPunctuation", 0x3000..=0x303f),
    ("Hiragana", 0x3040..=0x309f),
    ("Katakana", 0x30a0..=0x30ff),
    ("CJKUnifiedIdeographs", 0x4e00..=0x9fff),
    ("HangulSyllables", 0xac00..=0xd7af),
    ("HalfwidthAndFullwidthForms", 0xff00..=0xffef),
    ("Emoticons", 0x1f600..=0x1f64f),
];

pub enum Escape {
    /// It may be half of a surrogate pair.
    Character(u32),
    Class(String),
}

fn span(first: u32, last: u32) -> String {
    format!(r"\x{{{first:x}}}-\x{{{last:x}}}")
}

fn is_loosely(name: &str, known: &str) -> bool {
    name.replace(['_', ' ', '-'], "").eq_ignore_ascii_case(known)
}

fn block(name: &str) -> Option<String> {
    BLOCKS.iter().find(|(known, _)| is_loosely(name, known)).map(|(_, codes)| span(*codes.start(), *codes.end()))
}

fn script(name: &str) -> Option<String> {
    let is_name = name.chars().all(|character| character.is_ascii_alphabetic() || character == '_');
    Some(format!(r"\p{{sc={name}}}")).filter(|class| is_name && Regex::new(class).is_ok())
}

fn unicode_posix(name: &str) -> Option<String> {
    POSIX.iter().find(|(known, ..)| name.eq_ignore_ascii_case(known)).map(|(.., members)| members.to_string())
}

fn general(name: &str) -> Option<String> {
    if CATEGORIES.split(' ').any(|category| category == name) {
        return Some(format!(r"\p{{{name}}}"));
    }
    let mut classes = POSIX.iter().map(|&(name, members, _)| (name, members)).chain(OTHERS.iter().copied());
    classes.find(|(known, _)| *known == name).map(|(_, members)| members.to_owned())
}

fn named_members(name: &str, has_unicode_classes: bool) -> Option<String> {
    if let Some((key, value)) = name.split_once('=') {
        return match key.to_ascii_lowercase().as_str() {
            "sc" | "script" => script(value),
            "blk" | "block" => block(value),
            "gc" | "general_category" => general(value),
            _ => None,
        };
    }
    if let Some(name) = name.strip_prefix("Is") {
        let property = PROPERTIES.iter().find(|(known, _)| is_loosely(name, known)).map(|(_, class)| class.to_string());
        return property.or_else(|| unicode_posix(name)).or_else(|| general(name)).or_else(|| script(name));
    }
    match name.strip_prefix("In") {
        Some(name) => block(name),
        None => unicode_posix(name).filter(|_| has_unicode_classes).or_else(|| general(name)),
    }
}

impl Reader<'_> {
    /// Reads from after the `[`.
    pub fn class(&mut self) -> Result<String, Fault> {
        let class = self.bracketed()?;
        Ok(self.folded(class))
    }

    /// Without `(?u)` only ASCII letters have cases, and `range` has added those.
    pub fn folded(&self, class: String) -> String {
        if self.flags.ignores_case && self.flags.unicode_case { format!("(?i:{class})") } else { class }
    }

    fn bracketed(&mut self) -> Result<String, Fault> {
        let negation = if self.take("^") { "^" } else { "" };
        let (mut operands, mut members) = (Vec::new(), String::new());
        loop {
            self.skip_comments();
            let is_first = operands.is_empty() && members.is_empty();
            let is_end = !is_first && self.take("]");
            if is_end || self.take("&&") {
                operands.extend((!members.is_empty()).then(|| format!("[{}]", std::mem::take(&mut members))));
                if is_end {
                    return Ok(format!("[{negation}{}]", operands.join("&&")));
                }
            } else if self.take("[") {
                members += &self.nested(Self::bracketed)?;
            } else {
                members += &match self.member()? {
                    Escape::Class(class) => class,
                    Escape::Character(first) => self.range_from(first)?,
                };
            }
        }
    }

    fn member(&mut self) -> Result<Escape, Fault> {
        let is_escaped = self.take(r"\");
        let next = self.next().ok_or(Fault::Invalid("a [ is not closed"))?;
        if is_escaped { self.escape(next) } else { Ok(Escape::Character(next.into())) }
    }

    fn range_from(&mut self, first: u32) -> Result<String, Fault> {
        self.skip_comments();
        if self.rest.starts_with("-[") || self.rest.starts_with("-]") || !self.take("-") {
            return Ok(self.range(first, first));
        }
        self.skip_comments();
        match self.member()? {
            Escape::Character(last) if first <= last => Ok(self.range(first, last)),
            _ => Err(Fault::Invalid("a range of characters does not ascend")),
        }
    }

    /// The members from `first` to `last`, less the surrogates, which no text holds.
    pub fn range(&self, first: u32, last: u32) -> String {
        let within = |low: u32, high: u32| Some((first.max(low), last.min(high))).filter(|(low, high)| low <= high);
        let letters = [within(0x41, 0x5a), within(0x61, 0x7a)].into_iter().flatten();
        let other_cases = letters.filter(|_| self.flags.ignores_case).map(|(low, high)| (low ^ 0x20, high ^ 0x20));
        let spans = [within(0, 0xd7ff), within(0xe000, 0x10_ffff)].into_iter().flatten().chain(other_cases);
        let members: String = spans.map(|(low, high)| span(low, high)).collect();
        if members.is_empty() { NOTHING.into() } else { members }
    }

    /// Reads from after `letter`, which follows a backslash.
    pub fn escape(&mut self, letter: char) -> Result<Escape, Fault> {
        let is_unicode = self.flags.unicode_classes;
        let members = match letter.to_ascii_lowercase() {
            'd' => if is_unicode { r"\p{Nd}" } else { "0-9" }.into(),
            's' => if is_unicode { r"\p{White_Space}" } else { r"\x20\t-\r" }.into(),
            'w' => if is_unicode { WORD } else { "a-zA-Z0-9_" }.into(),
            'h' => HORIZONTAL_SPACE.into(),
            'v' => r"\n-\r\x{85}\x{2028}\x{2029}".into(),
            'p' => self.named_class()?,
            _ => return self.escaped_character(letter).map(Escape::Character),
        };
        Ok(Escape::Class(format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" })))
    }

    fn named_class(&mut self) -> Result<String, Fault> {
        let name = if self.take("{") { self.take_until('}')?.to_owned() } else { String::from_iter(self.next()) };
        let members = named_members(&name, self.flags.unicode_classes);
        let members = members.ok_or(Fault::Unsupported(r"the name that follows its \p"))?;
        Ok(match members.as_str() {
            "a-z" | "A-Z" if self.flags.ignores_case => "a-zA-Z".into(),
            r"\p{Lu}" | r"\p{Ll}" | r"\p{Lt}" if self.flags.ignores_case => r"\p{LC}".into(),
            r"\p{Lowercase}" | r"\p{Uppercase}" if self.flags.ignores_case => CASED.into(),
            _ => members,
        })
    }

    fn escaped_character(&mut self, letter: char) -> Result<u32, Fault> {
        let code = match letter {
            'a' => Some(7),
            't' => Some(9),
            'n' => Some(10),
            'f' => Some(12),
            'r' => Some(13),
            'e' => Some(27),
            'c' => self.next().map(|control| u32::from(control) ^ 64),
            '0' => (1..=3).rev().find_map(|length| self.number(length, 8, 0xff)),
            'x' if self.take("{") => {
                self.rest.find('}').and_then(|length| self.number(length, 16, 0x10_ffff)).filter(|_| self.take("}"))
            }
            'x' => self.number(2, 16, 0xff),
            'u' => self.number(4, 16, 0xffff).map(|unit| self.with_low_surrogate(unit)),
            'N' => return Err(Fault::Unsupported(r"its \N")),
            _ => (!letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        code.ok_or(Fault::Invalid("a backslash starts no valid escape"))
    }

    fn number(&mut self, length: usize, radix: u32, most: u32) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length).filter(|(digits, _)| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, radix).ok().filter(|&number| number <= most).inspect(|_| self.rest = rest)
    }

    fn with_low_surrogate(&mut self, unit: u32) -> u32 {
        let rest = self.rest;
        if (0xd800..0xdc00).contains(&unit)
            && self.take(r"\u")
            && let Some(low @ 0xdc00..) = self.number(4, 16, 0xdfff)
        {
            return 0x1_0000 + ((unit - 0xd800) << 10) + low - 0xdc00;
        }
        self.rest = rest;
        unit
    }
}

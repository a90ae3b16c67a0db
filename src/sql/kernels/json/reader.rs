//! JSON text as a stream of tokens.
//!
//! It takes what Spark's reader, Jackson, takes, and after an error it stands where Jackson would, because
//! `from_json` reads on from there. Nothing here recurses.

use super::text::Text;
use crate::error::Result;
use crate::values::records::Options;

/// Jackson's limits.
const MOST_DEPTH: usize = 1000;
const MOST_DIGITS: usize = 1000;

pub struct Malformed;

pub type Parsed<T> = Result<T, Malformed>;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    StartObject,
    EndObject,
    StartArray,
    EndArray,
    Text(Text<'a>),
    Integer(&'a str),
    Float(&'a str),
    Boolean(bool),
    Null,
    /// The end of the text, outside any object or array.
    End,
}

/// What is allowed beyond standard JSON.
#[derive(Clone, Copy)]
pub struct Leniency {
    single_quotes: bool,
    control_characters: bool,
    non_numbers: bool,
    comments: bool,
    bare_names: bool,
    leading_zeros: bool,
    any_escape: bool,
}

impl Leniency {
    /// For the functions that came from Hive, which have no options.
    pub const HIVE: Self = Self {
        single_quotes: true,
        control_characters: true,
        non_numbers: false,
        comments: false,
        bare_names: false,
        leading_zeros: false,
        any_escape: false,
    };

    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            single_quotes: options.flag("allowSingleQuotes", true)?,
            control_characters: options.flag("allowUnquotedControlChars", false)?,
            non_numbers: options.flag("allowNonNumericNumbers", true)?,
            comments: options.flag("allowComments", false)?,
            bare_names: options.flag("allowUnquotedFieldNames", false)?,
            leading_zeros: options.flag("allowNumericLeadingZeros", false)?,
            any_escape: options.flag("allowBackslashEscapingAnyCharacter", false)?,
        })
    }

    pub fn allows_non_numbers(self) -> bool {
        self.non_numbers
    }
}

pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    leniency: Leniency,
    /// The bracket that closes each open object and array.
    closers: Vec<u8>,
    needs_comma: bool,
    /// Set by an error between a name and its value. The next token is then [`Token::End`].
    is_cut_short: bool,
    /// The name of the latest token, if it is an object's member.
    pub name: Option<Text<'a>>,
}

fn is_word_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl<'a> Reader<'a> {
    pub fn new(leniency: Leniency) -> Self {
        Self { text: "", at: 0, leniency, closers: Vec::new(), needs_comma: false, is_cut_short: false, name: None }
    }

    /// The first token of another document. What follows its first value is never read.
    pub fn start(&mut self, text: &'a str) -> Parsed<Token<'a>> {
        self.closers.clear();
        (self.text, self.at, self.needs_comma, self.is_cut_short) = (text, 0, false, false);
        self.next()
    }

    pub fn next(&mut self) -> Parsed<Token<'a>> {
        self.name = None;
        if std::mem::take(&mut self.is_cut_short) {
            return Ok(Token::End);
        }
        let closer = self.closers.last().copied();
        let Some(mut byte) = self.take_after_space()? else { return closer.map_or(Ok(Token::End), |_| Err(Malformed)) };
        if matches!(byte, b'}' | b']') {
            self.closers.pop_if(|closer| *closer == byte).ok_or(Malformed)?;
            self.needs_comma = true;
            return Ok(if byte == b'}' { Token::EndObject } else { Token::EndArray });
        }
        if std::mem::replace(&mut self.needs_comma, true) && closer.is_some() {
            byte = self.take_after(byte, b',')?;
        }
        if closer != Some(b'}') {
            return self.value(byte);
        }
        let name = self.member_name(byte)?;
        self.is_cut_short = true;
        let colon = self.take_after_space()?.ok_or(Malformed)?;
        let byte = self.take_after(colon, b':')?;
        // Jackson reads a string's characters only later.
        self.is_cut_short = byte != b'"';
        let token = self.value(byte)?;
        (self.name, self.is_cut_short) = (Some(name), false);
        Ok(token)
    }

    /// The next member or element, or `None` at the end of the object or the array.
    pub fn next_inside(&mut self) -> Parsed<Option<Token<'a>>> {
        Ok(Some(self.next()?).filter(|token| !matches!(token, Token::EndObject | Token::EndArray | Token::End)))
    }

    /// Passes over the rest of the value that the latest token starts.
    pub fn skip(&mut self, token: Token) -> Parsed<()> {
        if matches!(token, Token::StartObject | Token::StartArray) {
            let depth = self.depth();
            while self.depth() >= depth.max(1) {
                self.next()?;
            }
        }
        Ok(())
    }

    /// As [`Self::skip`], for whichever token was read last.
    pub fn skip_latest(&mut self) -> Parsed<()> {
        if self.needs_comma { Ok(()) } else { self.skip(Token::StartArray) }
    }

    pub fn depth(&self) -> usize {
        self.closers.len()
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> usize {
        let count = self.rest().iter().take_while(|&&byte| is_wanted(byte)).count();
        self.at += count;
        count
    }

    fn take_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> bool {
        self.peek().is_some_and(is_wanted) && self.take().is_some()
    }

    #[inline]
    fn take_after_space(&mut self) -> Parsed<Option<u8>> {
        loop {
            match self.take() {
                Some(b' ' | b'\t' | b'\n' | b'\r') => {}
                Some(b'/') if self.leniency.comments => self.comment()?,
                byte => return Ok(byte),
            }
        }
    }

    fn take_after(&mut self, found: u8, separator: u8) -> Parsed<u8> {
        if found == separator { self.take_after_space()?.ok_or(Malformed) } else { Err(Malformed) }
    }

    fn comment(&mut self) -> Parsed<()> {
        match self.take() {
            Some(b'/') => drop(self.take_while(|byte| !matches!(byte, b'\n' | b'\r'))),
            Some(b'*') => match memchr::memmem::find(self.rest(), b"*/") {
                Some(length) => self.at += length + 2,
                None => self.at = self.text.len(),
            },
            _ => return Err(Malformed),
        }
        Ok(())
    }

    fn member_name(&mut self, first: u8) -> Parsed<Text<'a>> {
        if first == b'"' || first == b'\'' && self.leniency.single_quotes {
            return self.string(first);
        }
        let (start, is_part) = (self.at - 1, |byte| is_word_part(byte) || b"@#*+-".contains(&byte));
        if !self.leniency.bare_names || !is_part(first) {
            return Err(Malformed);
        }
        self.take_while(is_part);
        Ok(Text { raw: self.text.get(start..self.at).ok_or(Malformed)?, has_escapes: false })
    }

    fn value(&mut self, first: u8) -> Parsed<Token<'a>> {
        match first {
            b'"' => self.string(first).map(Token::Text),
            b'\'' if self.leniency.single_quotes => self.string(first).map(Token::Text),
            b'{' => self.open(b'}').map(|()| Token::StartObject),
            b'[' => self.open(b']').map(|()| Token::StartArray),
            b'0'..=b'9' => self.number(first),
            b'-' if self.peek() != Some(b'I') => self.number(first),
            _ if is_word_part(first) || matches!(first, b'+' | b'-') => self.word(),
            _ => Err(Malformed),
        }
    }

    fn open(&mut self, closer: u8) -> Parsed<()> {
        self.closers.push(closer);
        self.needs_comma = false;
        if self.depth() > MOST_DEPTH { Err(Malformed) } else { Ok(()) }
    }

    fn word(&mut self) -> Parsed<Token<'a>> {
        let start = self.at - 1;
        self.take_while(is_word_part);
        match self.text.get(start..self.at).ok_or(Malformed)? {
            "true" => Ok(Token::Boolean(true)),
            "false" => Ok(Token::Boolean(false)),
            "null" => Ok(Token::Null),
            word if self.leniency.non_numbers && is_non_number(word) => Ok(Token::Float(word)),
            _ => Err(Malformed),
        }
    }

    fn number(&mut self, first: u8) -> Parsed<Token<'a>> {
        let start = self.at - 1;
        let first = if first == b'-' { self.take().filter(u8::is_ascii_digit).ok_or(Malformed)? } else { first };
        if first == b'0' && !self.leniency.leading_zeros && self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(Malformed);
        }
        let mut count = 1 + self.take_while(|byte| byte.is_ascii_digit());
        let whole_end = self.at;
        let digits = |reader: &mut Self| Some(reader.take_while(|byte| byte.is_ascii_digit())).filter(|&it| it > 0);
        if self.take_if(|byte| byte == b'.') {
            count += digits(self).ok_or(Malformed)?;
        }
        if self.take_if(|byte| matches!(byte, b'e' | b'E')) {
            self.take_if(|byte| matches!(byte, b'+' | b'-'));
            count += digits(self).ok_or(Malformed)?;
        }
        if count > MOST_DIGITS || self.depth() == 0 && self.peek().is_some_and(|byte| !b" \t\n\r".contains(&byte)) {
            return Err(Malformed);
        }
        let text = &self.text[start..self.at];
        Ok(if self.at == whole_end { Token::Integer(text) } else { Token::Float(text) })
    }

    fn string(&mut self, quote: u8) -> Parsed<Text<'a>> {
        let (start, mut has_escapes) = (self.at, false);
        loop {
            self.take_while(|byte| byte != quote && byte != b'\\' && byte >= b' ');
            match self.take().ok_or(Malformed)? {
                b'\\' => {
                    has_escapes = true;
                    self.escape()?;
                }
                byte if byte == quote => return Ok(Text { raw: &self.text[start..self.at - 1], has_escapes }),
                _ if self.leniency.control_characters => {}
                _ => return Err(Malformed),
            }
        }
    }

    fn escape(&mut self) -> Parsed<()> {
        let is_valid = match self.take().ok_or(Malformed)? {
            b'u' => (0..4).all(|_| self.take().is_some_and(|byte| byte.is_ascii_hexdigit())),
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => true,
            other => self.leniency.any_escape || other == b'\'' && self.leniency.single_quotes,
        };
        if is_valid { Ok(()) } else { Err(Malformed) }
    }
}

pub fn is_non_number(word: &str) -> bool {
    matches!(word, "NaN" | "Infinity" | "+Infinity" | "-Infinity" | "+INF" | "-INF")
}

//! Spark's lexical rules.
//!
//! Clients paste parameters into the text with backslash escapes, so a lexer that reads a string
//! differently from Spark corrupts values. White space, comments and hints leave no token.

use std::fmt;

use crate::error::{Error, ErrorKind, Place, Result};
use crate::sql::limits;

/// The symbols of several characters, longest first. `>>` is two tokens, because it closes nested types.
const LONG_SYMBOLS: &[&str] = &["<=>", "<=", ">=", "<>", "<<", "!=", "!>", "!<", "==", "=>", "->", "||", "|>", "::"];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword or a name.
    Word(&'a str),
    QuotedName(String),
    /// With its suffix.
    Number(&'a str),
    Text(String),
    Hex(&'a str),
    Symbol(&'a str),
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Number(text) | Self::Symbol(text) => f.write_str(text),
            Self::QuotedName(name) => write!(f, "`{name}`"),
            // It could be a password, and errors go into the log.
            Self::Text(_) | Self::Hex(_) => f.write_str("a string"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Lexeme<'a> {
    pub token: Token<'a>,
    pub place: Place,
    /// In bytes, from the start of the text.
    pub offset: usize,
    /// Strings in a row are one token. This is where the first of them ends in it.
    pub seam: Option<usize>,
}

pub fn tokenize(text: &str) -> Result<Vec<Lexeme<'_>>> {
    let mut lexer = Lexer { rest: text, at: Place::START };
    let mut lexemes: Vec<Lexeme> = Vec::new();
    while let Some(first) = lexer.skip_blanks()? {
        let (place, offset) = (lexer.at, text.len() - lexer.rest.len());
        match (lexemes.last_mut(), lexer.token(first)?) {
            (Some(Lexeme { token: Token::Text(head), seam, .. }), Token::Text(tail)) => {
                seam.get_or_insert(head.len());
                head.push_str(&tail);
            }
            (_, token) => lexemes.push(Lexeme { token, place, offset, seam: None }),
        }
        limits::TOKENS.check(lexemes.len())?;
    }
    Ok(lexemes)
}

/// The first statement of a script.
pub struct Split<'a> {
    /// With the comments before it and without its semicolon. It may have no token.
    pub statement: &'a str,
    pub is_blank: bool,
    /// What follows the semicolon, if there is one outside strings and comments.
    pub rest: Option<&'a str>,
}

pub fn split_statement(script: &str) -> Split<'_> {
    let mut lexer = Lexer { rest: script, at: Place::START };
    let mut is_blank = true;
    loop {
        match lexer.skip_blanks().and_then(|first| first.map(|first| lexer.token(first)).transpose()) {
            Ok(Some(Token::Symbol(";"))) => {
                let statement = &script[..script.len() - lexer.rest.len() - 1];
                return Split { statement, is_blank, rest: Some(lexer.rest) };
            }
            Ok(Some(Token::Word(verb))) if is_blank && verb.eq_ignore_ascii_case("SET") => {
                let end = end_of_setting(lexer.rest).map(|end| script.len() - lexer.rest.len() + end);
                let (statement, rest) = end.map_or((script, None), |end| (&script[..end], Some(&script[end + 1..])));
                return Split { statement, is_blank: false, rest };
            }
            Ok(Some(_)) => is_blank = false,
            end => return Split { statement: script, is_blank: is_blank && end.is_ok(), rest: None },
        }
    }
}

/// A setting's value is not SQL: `/data/*.csv` opens no comment, and `it's` no string. Only quotes that close on
/// their own line hide a semicolon.
fn end_of_setting(text: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += text[at..].find([';', '\'', '"', '`'])?;
        let (mark, after) = text[at..].split_at(1);
        if mark == ";" {
            return Some(at);
        }
        let is_apostrophe = text[..at].ends_with(char::is_alphanumeric);
        let closing = after.find(|it| it == '\n' || mark.starts_with(it)).filter(|&end| after[end..].starts_with(mark));
        at += 1 + closing.filter(|_| !is_apostrophe).map_or(0, |end| end + 1);
    }
}

/// `text` from its first token on.
pub fn skip_blanks(text: &str) -> Result<&str> {
    let mut lexer = Lexer { rest: text, at: Place::START };
    lexer.skip_blanks().map(|_| lexer.rest)
}

struct Lexer<'a> {
    rest: &'a str,
    at: Place,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        for character in taken.chars() {
            self.at = match character {
                '\n' => Place { line: self.at.line + 1, column: 1 },
                _ => Place { column: self.at.column + 1, ..self.at },
            };
        }
        taken
    }

    fn unclosed(&self, what: &str) -> Error {
        ErrorKind::Syntax.error(format!("This {what} is never closed.")).at(self.at)
    }

    /// Returns the first character of the next token.
    fn skip_blanks(&mut self) -> Result<Option<char>> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("--") {
                self.take(line_comment_length(self.rest));
            } else if self.rest.starts_with("/*") {
                self.take(block_comment_length(self.rest).ok_or_else(|| self.unclosed("comment"))?);
            } else {
                return Ok(self.rest.chars().next());
            }
        }
    }

    fn token(&mut self, first: char) -> Result<Token<'a>> {
        match self.rest.as_bytes() {
            [b'\'' | b'"', ..] => return self.string(first),
            [b'`', ..] => return self.quoted_name(),
            [prefix @ (b'r' | b'R' | b'x' | b'X'), quote @ (b'\'' | b'"'), ..] => {
                let length = self.rest[2..].find(char::from(*quote)).ok_or_else(|| self.unclosed("string"))?;
                let value = &self.take(length + 3)[2..length + 2];
                let is_raw = prefix.eq_ignore_ascii_case(&b'r');
                return Ok(if is_raw { Token::Text(value.to_owned()) } else { Token::Hex(value) });
            }
            _ => {}
        }
        if let Some(length) = number_length(self.rest) {
            return Ok(Token::Number(self.take(length)));
        }
        if is_name_part(first) {
            let length = self.rest.find(|character| !is_name_part(character)).unwrap_or(self.rest.len());
            return Ok(Token::Word(self.take(length)));
        }
        let symbol = LONG_SYMBOLS.iter().find(|symbol| self.rest.starts_with(**symbol));
        Ok(Token::Symbol(self.take(symbol.map_or(first.len_utf8(), |symbol| symbol.len()))))
    }

    fn quoted_name(&mut self) -> Result<Token<'a>> {
        let mut end = 0;
        while self.rest[end..].starts_with('`') {
            end += 2 + self.rest[end + 1..].find('`').ok_or_else(|| self.unclosed("quoted name"))?;
        }
        Ok(Token::QuotedName(self.take(end)[1..end - 1].replace("``", "`")))
    }

    fn string(&mut self, quote: char) -> Result<Token<'a>> {
        let mut value = String::new();
        let mut rest = &self.rest[1..];
        loop {
            let stop = rest.find([quote, '\\']).ok_or_else(|| self.unclosed("string"))?;
            value.push_str(&rest[..stop]);
            let is_escape = rest.as_bytes()[stop] == b'\\';
            rest = &rest[stop + 1..];
            if is_escape {
                rest = &rest[unescape(rest, &mut value)..];
            } else if let Some(after) = rest.strip_prefix(quote) {
                value.push(quote);
                rest = after;
            } else {
                self.take(self.rest.len() - rest.len());
                return Ok(Token::Text(value));
            }
        }
    }
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A backslash at the end of the line continues the comment.
fn line_comment_length(text: &str) -> usize {
    let mut ends = text.match_indices(['\r', '\n']);
    ends.find(|(at, end)| *end == "\r" || !text[..*at].ends_with('\\')).map_or(text.len(), |(at, _)| at)
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match &text.as_bytes()[at..] {
            [] => return None,
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', next, ..] if *next != b'+' => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

/// `None` also for a name that starts with digits, such as `1st`.
fn number_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let digits_end = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits_end(0);
    let mut end = if bytes.get(whole) == Some(&b'.') { digits_end(whole + 1) } else { whole };
    if whole == 0 && end <= 1 {
        return None;
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = digits_end(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits_end(end + 2),
        _ => {}
    }
    let suffix = text[end..].split(|character| !is_name_part(character)).next().unwrap_or_default();
    let suffixes: &[&str] = if end == whole { &["", "F", "D", "BD", "Y", "S", "L"] } else { &["", "F", "D", "BD"] };
    suffixes.iter().any(|known| known.eq_ignore_ascii_case(suffix)).then_some(end + suffix.len())
}

/// Appends what the escape at the start of `text` stands for, and returns its length.
fn unescape(text: &str, value: &mut String) -> usize {
    let code = |from: usize, to: usize, radix: u32| {
        text.get(from..to)?.chars().try_fold(0, |code: u32, digit| Some(code * radix + digit.to_digit(radix)?))
    };
    let Some(first) = text.chars().next() else { return 0 };
    let numeric = match first {
        'u' => code(1, 5, 16).map(|high| match code(7, 11, 16) {
            Some(low @ 0xDC00..0xE000) if (0xD800..0xDC00).contains(&high) && text[5..].starts_with("\\u") => {
                (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 11)
            }
            _ => (high, 5),
        }),
        'U' => code(1, 9, 16).map(|code| (code, 9)),
        '0' | '1' => code(0, 3, 8).map(|code| (code, 3)),
        _ => None,
    };
    if let Some((code, length)) = numeric {
        value.push(char::from_u32(code).unwrap_or('?'));
        return length;
    }
    match first {
        '0' => value.push('\0'),
        'b' => value.push('\u{8}'),
        'n' => value.push('\n'),
        'r' => value.push('\r'),
        't' => value.push('\t'),
        'Z' => value.push('\u{1a}'),
        // These stay escaped, for LIKE.
        '%' | '_' => value.extend(['\\', first]),
        other => value.push(other),
    }
    first.len_utf8()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> Vec<Token<'_>> {
        tokenize(text).unwrap().into_iter().map(|token| token.token).collect()
    }

    #[test]
    fn strings_hold_their_values() {
        let cases = [
            (r"'it\'s'", "it's"),
            ("'it''s'", "it's"),
            (r#""a\"b" /* joined */ 'c'"#, "a\"bc"),
            (r"'\\ \t \d \% \101 \u00e9 \uD83D\uDE00 \U0001F600'", "\\ \t d \\% A é 😀 😀"),
            (r"r'\d\'", r"\d\"),
        ];
        for (text, value) in cases {
            assert_eq!(tokens(text), [Token::Text(value.into())], "{text}");
        }
    }

    #[test]
    fn numbers_keep_their_suffixes_and_names_may_start_with_digits() {
        for text in ["1", "1.", ".5", "1.0E10", "1e-3D", "1y", "10L", "1.5BD"] {
            assert_eq!(tokens(text), [Token::Number(text)]);
        }
        assert_eq!(tokens("t.1st"), [Token::Word("t"), Token::Symbol("."), Token::Word("1st")]);
        assert_eq!(tokens("`a``b`"), [Token::QuotedName("a`b".into())]);
    }

    #[test]
    fn a_script_is_split_at_its_own_semicolons() {
        let statements = [
            "SELECT ';', `;` /* ; */ -- ;\n",
            "SET p=/data/*.parquet",
            "set a=it's",
            " SET x=a--b",
            "\nSET y='a;b' \"",
            "\n-- SET\nSELECT 'a;\nb'",
        ];
        let script = statements.join(";");
        let splits = std::iter::successors(Some(split_statement(&script)), |split| split.rest.map(split_statement));
        assert_eq!(Vec::from_iter(splits.map(|split| split.statement)), statements);
    }

    #[test]
    fn comments_and_hints_leave_nothing() {
        assert_eq!(tokens("-- it's\n/* a /* b */ c */ * /*+ COALESCE(1) */ -- end"), [Token::Symbol("*")]);
    }

    #[test]
    fn an_unclosed_token_is_reported_where_it_starts() {
        for (text, what) in [("\n 'a\\'", "string"), ("\n `a``", "quoted name"), ("\n /* /* */", "comment")] {
            let expected = format!("[PARSE_SYNTAX_ERROR] This {what} is never closed. (line 2, column 2)");
            assert_eq!(tokenize(text).unwrap_err().to_string(), expected);
        }
    }
}

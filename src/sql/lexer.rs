//! Spark's lexical rules, producing `sqlparser`'s tokens.
//!
//! Clients paste parameters into the text with backslash escapes, so a lexer that reads a string
//! differently from Spark corrupts values. White space, comments and hints leave no token.

use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan};

use super::dialect::SparkDialect;
use super::limits;
use crate::error::{Error, ErrorKind, Result};

/// Longer symbols come first. `>>` is two tokens, because it closes nested types.
const SYMBOLS: &[(&str, Token)] = &[
    (",", Token::Comma),
    ("(", Token::LParen),
    (")", Token::RParen),
    ("<=>", Token::Spaceship),
    ("<=", Token::LtEq),
    (">=", Token::GtEq),
    ("<>", Token::Neq),
    ("!=", Token::Neq),
    ("!>", Token::LtEq),
    ("!<", Token::GtEq),
    ("==", Token::DoubleEq),
    ("=>", Token::RArrow),
    ("->", Token::Arrow),
    ("||", Token::StringConcat),
    ("::", Token::DoubleColon),
    ("=", Token::Eq),
    ("<", Token::Lt),
    (">", Token::Gt),
    ("+", Token::Plus),
    ("-", Token::Minus),
    ("*", Token::Mul),
    ("/", Token::Div),
    ("%", Token::Mod),
    (".", Token::Period),
    (":", Token::Colon),
    (";", Token::SemiColon),
    ("[", Token::LBracket),
    ("]", Token::RBracket),
    ("&", Token::Ampersand),
    ("|", Token::Pipe),
    ("^", Token::Caret),
    ("~", Token::Tilde),
    ("!", Token::ExclamationMark),
];

/// Every string becomes a `SingleQuotedString` that holds its value. A `Number` keeps its suffix.
pub fn tokenize(text: &str) -> Result<Vec<TokenWithSpan>> {
    let mut lexer = Lexer { rest: text, at: Location::new(1, 1) };
    let mut tokens: Vec<TokenWithSpan> = Vec::new();
    while let Some(first) = lexer.skip_blanks()? {
        let start = lexer.at;
        let token = lexer.token(first)?;
        match (tokens.last_mut(), token) {
            (Some(TokenWithSpan { token: Token::SingleQuotedString(head), span }), Token::SingleQuotedString(tail)) => {
                head.push_str(&tail);
                span.end = lexer.at;
            }
            (_, token) => tokens.push(TokenWithSpan::new(token, Span::new(start, lexer.at))),
        }
        limits::TOKENS.check(tokens.len())?;
    }
    Ok(tokens)
}

/// `text` from its first token on.
pub(super) fn skip_blanks(text: &str) -> Result<&str> {
    let mut lexer = Lexer { rest: text, at: Location::new(1, 1) };
    lexer.skip_blanks().map(|_| lexer.rest)
}

pub fn parser(tokens: Vec<TokenWithSpan>) -> Parser<'static> {
    // One level of nesting takes the parser through up to two of its counted calls.
    Parser::new(&SparkDialect).with_recursion_limit(3 * limits::DEPTH.most).with_tokens_with_locations(tokens)
}

impl From<ParserError> for Error {
    fn from(error: ParserError) -> Self {
        match error {
            ParserError::TokenizerError(message) | ParserError::ParserError(message) => {
                let message = message.replacen("Expected: ", "Expected ", 1);
                let message = message.replace("found: EOF", "found the end of the statement");
                ErrorKind::Syntax.error(match message.rsplit_once(" at Line: ") {
                    Some((what, place)) => format!("{what} (line {}).", place.replace("Column:", "column")),
                    None => message,
                })
            }
            ParserError::RecursionLimitExceeded => limits::DEPTH.exceeded(),
        }
    }
}

/// `line 2, column 7`, for an error message.
pub(super) fn place(at: Location) -> String {
    format!("line {}, column {}", at.line, at.column)
}

struct Lexer<'a> {
    rest: &'a str,
    at: Location,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        for character in taken.chars() {
            self.at = match character {
                '\n' => Location::new(self.at.line + 1, 1),
                _ => Location::new(self.at.line, self.at.column + 1),
            };
        }
        taken
    }

    fn unclosed(&self, what: &str) -> Error {
        ErrorKind::Syntax.error(format!("The {what} that starts at {} is never closed.", place(self.at)))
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

    fn token(&mut self, first: char) -> Result<Token> {
        match self.rest.as_bytes() {
            [b'\'' | b'"', ..] => return self.string(first),
            [b'`', ..] => return self.quoted_name(),
            [prefix @ (b'r' | b'R' | b'x' | b'X'), quote @ (b'\'' | b'"'), ..] => {
                let length = self.rest[2..].find(char::from(*quote)).ok_or_else(|| self.unclosed("string"))?;
                let value = self.take(length + 3)[2..length + 2].to_owned();
                let is_raw = prefix.eq_ignore_ascii_case(&b'r');
                return Ok(if is_raw { Token::SingleQuotedString(value) } else { Token::HexStringLiteral(value) });
            }
            _ => {}
        }
        if let Some(length) = number_length(self.rest) {
            return Ok(Token::Number(self.take(length).to_owned(), false));
        }
        if is_name_part(first) {
            let length = self.rest.find(|character| !is_name_part(character)).unwrap_or(self.rest.len());
            return Ok(Token::make_word(self.take(length), None));
        }
        let symbol = SYMBOLS.iter().find(|(symbol, _)| self.rest.starts_with(symbol));
        self.take(symbol.map_or(first.len_utf8(), |(symbol, _)| symbol.len()));
        Ok(symbol.map_or(Token::Char(first), |(_, token)| token.clone()))
    }

    fn quoted_name(&mut self) -> Result<Token> {
        let mut end = 0;
        while self.rest[end..].starts_with('`') {
            end += 2 + self.rest[end + 1..].find('`').ok_or_else(|| self.unclosed("quoted name"))?;
        }
        Ok(Token::make_word(&self.take(end)[1..end - 1].replace("``", "`"), Some('`')))
    }

    fn string(&mut self, quote: char) -> Result<Token> {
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
                return Ok(Token::SingleQuotedString(value));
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

    fn tokens(text: &str) -> Vec<Token> {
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
            assert_eq!(tokens(text), [Token::SingleQuotedString(value.into())], "{text}");
        }
    }

    #[test]
    fn numbers_keep_their_suffixes_and_names_may_start_with_digits() {
        for text in ["1", "1.", ".5", "1.0E10", "1e-3D", "1y", "10L", "1.5BD"] {
            assert_eq!(tokens(text), [Token::Number(text.into(), false)]);
        }
        assert_eq!(tokens("t.1st"), [Token::make_word("t", None), Token::Period, Token::make_word("1st", None)]);
        assert_eq!(tokens("`a``b`"), [Token::make_word("a`b", Some('`'))]);
    }

    #[test]
    fn comments_and_hints_leave_nothing() {
        assert_eq!(tokens("-- it's\n/* a /* b */ c */ * /*+ COALESCE(1) */ -- end"), [Token::Mul]);
    }

    #[test]
    fn an_unclosed_token_is_reported_where_it_starts() {
        for (text, what) in [("\n 'a\\'", "string"), ("\n `a``", "quoted name"), ("\n /* /* */", "comment")] {
            let expected = format!("The {what} that starts at line 2, column 2 is never closed.");
            assert_eq!(tokenize(text).unwrap_err().message(), expected);
        }
    }
}

//! Reads a statement's tokens, one after another.

use super::lexer::{Lexeme, Token, tokenize};
use super::tree::Name;
use crate::error::{Error, ErrorKind, Place, Result, bail};
use crate::sql::limits;
use crate::values::types::Length;

pub struct Cursor<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme<'a>>,
    /// For each `(`, how far ahead its `)` is.
    closers: Vec<u32>,
    next: usize,
    depth: usize,
    /// The level of the deepest node that the innermost [`Self::nested`] has read.
    deepest: usize,
    /// The names read so far that stand for a table.
    pub(super) sources: Vec<Vec<Name>>,
    /// That of the last CHAR or VARCHAR that was read.
    pub(super) length: Option<Length>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let mut lexemes = expand_identifiers(tokenize(text)?)?;
        while lexemes.pop_if(|last| last.token == Token::Symbol(";")).is_some() {}
        let (mut closers, mut open) = (vec![0; lexemes.len()], Vec::new());
        for (at, lexeme) in lexemes.iter().enumerate() {
            match lexeme.token {
                Token::Symbol("(") => open.push(at),
                Token::Symbol(")") => open.pop().into_iter().for_each(|start| closers[start] = (at - start) as u32),
                _ => {}
            }
            limits::DEPTH.check(open.len())?;
        }
        Ok(Self { text, lexemes, closers, next: 0, depth: 0, deepest: 0, sources: Vec::new(), length: None })
    }

    pub fn peek(&self, ahead: usize) -> Option<&Token<'a>> {
        self.lexemes.get(self.next + ahead).map(|lexeme| &lexeme.token)
    }

    /// Of the next token, or else of the last.
    pub fn place(&self) -> Place {
        self.lexemes.get(self.next).or(self.lexemes.last()).map_or(Place::START, |lexeme| lexeme.place)
    }

    pub fn is_at_end(&self) -> bool {
        self.peek(0).is_none()
    }

    /// Whether these words and symbols come next, unquoted and in any case.
    pub fn sees(&self, words: &str) -> bool {
        self.sees_at(0, words)
    }

    pub fn sees_at(&self, ahead: usize, words: &str) -> bool {
        let mut rest = words;
        for ahead in ahead.. {
            let Some(Token::Word(text) | Token::Symbol(text)) = self.peek(ahead) else { break };
            match rest.split_at_checked(text.len()) {
                Some((wanted, "")) => return wanted.eq_ignore_ascii_case(text),
                Some((wanted, more)) if more.starts_with(' ') && wanted.eq_ignore_ascii_case(text) => rest = &more[1..],
                _ => break,
            }
        }
        false
    }

    pub fn sees_one_of(&self, ahead: usize, choices: &[&str]) -> bool {
        choices.iter().any(|words| self.sees_at(ahead, words))
    }

    pub fn sees_name(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), Some(Token::Word(_) | Token::QuotedName(_)))
    }

    /// How far ahead the token is that follows the parenthesis which opens `ahead`.
    pub(super) fn after_parentheses(&self, ahead: usize) -> usize {
        ahead + self.closers.get(self.next + ahead).map_or(0, |&distance| distance as usize) + 1
    }

    pub(super) fn skip(&mut self, count: usize) {
        self.next += count;
    }

    pub fn take(&mut self, words: &str) -> bool {
        let is_next = self.sees(words);
        self.next += if is_next { words.split(' ').count() } else { 0 };
        is_next
    }

    pub fn take_one_of(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|words| self.take(words))
    }

    pub fn take_as<T>(&mut self, read: impl FnOnce(&Token<'a>) -> Option<T>) -> Option<T> {
        self.peek(0).and_then(read).inspect(|_| self.next += 1)
    }

    /// What `read` makes of the text after `words`, if they come next.
    pub fn after<T>(&mut self, words: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.take(words).then(|| read(self)).transpose()
    }

    pub fn expect(&mut self, words: &str) -> Result<()> {
        if self.take(words) { Ok(()) } else { Err(self.expected(words)) }
    }

    pub fn expect_end(&self) -> Result<()> {
        match self.peek(0) {
            None => Ok(()),
            Some(Token::Symbol(";")) => Err(self.invalid("There is more than one statement. Send them one at a time.")),
            Some(_) if self.sees("INSERT") => Err(self.lacking("INSERT after FROM, or several in one statement,")),
            Some(_) => Err(self.expected("the end of the statement")),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = self.peek(0).map_or("the end of the statement".into(), Token::to_string);
        self.invalid(&format!("Expected {what}, found {found}."))
    }

    pub fn invalid(&self, message: &str) -> Error {
        ErrorKind::Syntax.error(message).at(self.place())
    }

    /// Refuses by name a form that Spark has.
    pub fn lacking(&self, what: &str) -> Error {
        ErrorKind::Unsupported.error(format!("{what} is not supported.")).at(self.place())
    }

    /// Refuses the statement by its words so far and the next one.
    pub fn unsupported(&self) -> Error {
        if self.is_at_end() {
            return self.expected("more");
        }
        let words = self.lexemes[..=self.next].iter().map(|lexeme| lexeme.token.to_string().to_uppercase());
        ErrorKind::Unsupported.error(format!("{} is not supported.", Vec::from_iter(words).join(" ")))
    }

    pub fn take_string(&mut self) -> Option<String> {
        self.take_as(|token| if let Token::Text(value) = token { Some(value.clone()) } else { None })
    }

    /// `'key' 'value'`, as an item of a list.
    pub fn take_string_pair(&mut self) -> Option<(String, String)> {
        let seam = self.lexemes.get(self.next)?.seam.filter(|_| self.sees_one_of(1, &[",", ")"]))?;
        let mut key = self.take_string()?;
        let value = key.split_off(seam);
        Some((key, value))
    }

    pub fn string(&mut self) -> Result<String> {
        self.take_string().ok_or_else(|| self.expected("a string in quotes"))
    }

    /// A number without a sign or a suffix.
    pub fn number<N: std::str::FromStr>(&mut self) -> Result<N> {
        let number = self.take_as(|token| if let Token::Number(digits) = token { digits.parse().ok() } else { None });
        number.ok_or_else(|| self.expected("a number"))
    }

    pub fn name(&mut self) -> Result<Name> {
        let place = self.place();
        let text = self.take_as(|token| match token {
            Token::Word(text) => Some((*text).to_owned()),
            Token::QuotedName(text) => Some(text.clone()),
            _ => None,
        });
        text.map(|text| Name { text, place }).ok_or_else(|| self.expected("a name"))
    }

    pub fn dotted(&mut self) -> Result<Vec<Name>> {
        let mut parts = vec![self.name()?];
        while self.sees(".") && self.sees_name(1) {
            self.skip(1);
            parts.push(self.name()?);
        }
        Ok(parts)
    }

    /// One or more items with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn enclosed<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = self.nested(inside)?;
        self.expect(")").map(|()| value)
    }

    /// One or more items in parentheses.
    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.enclosed(|cursor| cursor.separated(item))
    }

    /// As [`Self::list`], or none if no parenthesis comes next.
    pub fn optional_list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.sees("(") { self.list(item) } else { Ok(Vec::new()) }
    }

    /// Counts a level of the tree for as long as `read` runs.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        // One level of the text takes the parser through a few of these, and the resolver counts exactly.
        limits::DEPTH.check(self.depth / 4)?;
        let before = std::mem::replace(&mut self.deepest, self.depth);
        read(self).inspect(|_| (self.depth, self.deepest) = (self.depth - 1, self.deepest.max(before)))
    }

    /// Counts a node that a loop puts over all that the innermost [`Self::nested`] has read.
    pub(super) fn deepen(&mut self) -> Result<()> {
        self.deepest += 1;
        limits::OPERATORS.check(self.deepest)
    }

    /// The rest of the statement, as it was written.
    pub fn rest(&mut self) -> Result<&'a str> {
        let start = self.lexemes.get(self.next).ok_or_else(|| self.expected("a query"))?.offset;
        self.next = self.lexemes.len();
        Ok(&self.text[start..])
    }
}

/// Replaces each `IDENTIFIER('a.b')` with the name that it holds.
fn expand_identifiers(lexemes: Vec<Lexeme>) -> Result<Vec<Lexeme>> {
    let mut expanded: Vec<Lexeme> = Vec::with_capacity(lexemes.len());
    for lexeme in lexemes {
        let is_closing = lexeme.token == Token::Symbol(")");
        expanded.push(lexeme);
        let Some((start, text)) = is_closing.then(|| identifier_clause(&expanded)).flatten() else { continue };
        let Lexeme { place, offset, .. } = expanded[start];
        let mut inner = Cursor::new(&text)?;
        let (Ok(parts), true) = (inner.dotted(), inner.is_at_end()) else {
            bail!(Syntax, "IDENTIFIER needs a name, and '{text}' is not one.");
        };
        expanded.truncate(start);
        let tokens = parts.into_iter().flat_map(|part| [Token::Symbol("."), Token::QuotedName(part.text)]);
        expanded.extend(tokens.skip(1).map(|token| Lexeme { token, place, offset, seam: None }));
    }
    Ok(expanded)
}

/// Where the clause that ends `lexemes` starts, and its strings joined.
fn identifier_clause(lexemes: &[Lexeme]) -> Option<(usize, String)> {
    let is_inside = |lexeme: &&Lexeme| matches!(lexeme.token, Token::Text(_) | Token::Symbol("||"));
    let length = lexemes.iter().rev().skip(1).take_while(is_inside).count();
    let start = lexemes.len().checked_sub(length + 3).filter(|_| length % 2 == 1)?;
    let [Lexeme { token: Token::Word(word), .. }, Lexeme { token: Token::Symbol("("), .. }, inside @ ..] =
        &lexemes[start..]
    else {
        return None;
    };
    let texts =
        inside.iter().filter_map(|it| if let Token::Text(text) = &it.token { Some(text.as_str()) } else { None });
    word.eq_ignore_ascii_case("IDENTIFIER").then(|| (start, texts.collect()))
}

//! Reads a command's tokens, word by word.

use std::collections::BTreeMap;

use datafusion::arrow::datatypes::DataType;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::Name;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::sql::{Context, Query, check_catalog, data_type, lexer, plan_query};

/// The first words of Spark's other statements.
const UNSUPPORTED_VERBS: &[&str] = &[
    "ADD", "ALTER", "ANALYZE", "BEGIN", "CACHE", "CALL", "CLEAR", "COMMENT", "COMMIT", "COPY", "CREATE", "DECLARE",
    "DELETE", "DROP", "EXECUTE", "GRANT", "INSERT", "LIST", "LOAD", "MERGE", "MSCK", "REFRESH", "REPAIR", "REPLACE",
    "REVOKE", "ROLLBACK", "TRUNCATE", "UNCACHE", "UPDATE",
];

pub(super) struct Cursor<'a> {
    text: &'a str,
    tokens: Vec<TokenWithSpan>,
    next: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, mut tokens: Vec<TokenWithSpan>) -> Self {
        while tokens.pop_if(|last| last.token == Token::SemiColon).is_some() {}
        Self { text, tokens, next: 0 }
    }

    fn peek(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.next + ahead).map(|token| &token.token)
    }

    pub fn is_at_end(&self) -> bool {
        self.left() == 0
    }

    pub fn left(&self) -> usize {
        self.tokens.len() - self.next
    }

    /// Whether these words come next, unquoted and in any case.
    pub fn sees(&self, words: &str) -> bool {
        words.split(' ').enumerate().all(|(ahead, wanted)| {
            matches!(self.peek(ahead), Some(Token::Word(word)) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case(wanted))
        })
    }

    pub fn take(&mut self, words: &str) -> bool {
        let is_next = self.sees(words);
        self.next += if is_next { words.split(' ').count() } else { 0 };
        is_next
    }

    pub fn take_one_of(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|words| self.take(words))
    }

    /// Takes one of the words only if it is not itself the name that must follow it.
    pub fn take_before_name(&mut self, choices: &[&'static str]) -> bool {
        matches!(self.peek(1), Some(Token::Word(_))) && self.take_one_of(choices).is_some()
    }

    pub fn take_token(&mut self, token: &Token) -> bool {
        let is_next = self.peek(0) == Some(token);
        self.next += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, words: &str) -> Result<()> {
        if self.take(words) { Ok(()) } else { Err(self.expected(words)) }
    }

    pub fn expect_end(&self) -> Result<()> {
        match self.peek(0) {
            None => Ok(()),
            Some(Token::SemiColon) => bail!(Syntax, "There is more than one statement. Send them one at a time."),
            Some(_) => Err(self.expected("the end of the statement")),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match self.tokens.get(self.next) {
            // It could be a password, and the error goes into the log.
            Some(TokenWithSpan { token: Token::SingleQuotedString(_), span }) => {
                format!("a string ({})", lexer::place(span.start))
            }
            Some(TokenWithSpan { token, span }) => format!("{token} ({})", lexer::place(span.start)),
            None => "the end of the statement".into(),
        };
        ErrorKind::Syntax.error(format!("Expected {what}, found {found}."))
    }

    /// Refuses the statement by its words so far and the next one.
    pub fn unsupported(&self) -> Error {
        if self.is_at_end() {
            return self.expected("more");
        }
        let words: Vec<_> = self.tokens[..=self.next].iter().map(|token| token.to_string().to_uppercase()).collect();
        ErrorKind::Unsupported.error(format!("{} is not supported.", words.join(" ")))
    }

    fn take_as<T>(&mut self, read: impl FnOnce(&Token) -> Option<T>) -> Option<T> {
        self.peek(0).and_then(read).inspect(|_| self.next += 1)
    }

    pub fn take_string(&mut self) -> Option<String> {
        self.take_as(|token| if let Token::SingleQuotedString(value) = token { Some(value.clone()) } else { None })
    }

    pub fn string(&mut self) -> Result<String> {
        self.take_string().ok_or_else(|| self.expected("a string in quotes"))
    }

    pub fn identifier(&mut self) -> Result<String> {
        let word = self.take_as(|token| if let Token::Word(word) = token { Some(word.value.clone()) } else { None });
        word.ok_or_else(|| self.expected("a name"))
    }

    fn dotted(&mut self) -> Result<Vec<String>> {
        let mut parts = vec![self.identifier()?];
        while self.take_token(&Token::Period) {
            parts.push(self.identifier()?);
        }
        Ok(parts)
    }

    /// Up to `most` parts, after the catalog's name if that comes first.
    fn qualified(&mut self, most: usize) -> Result<Vec<String>> {
        let mut parts = self.dotted()?;
        if parts.len() > most + 1 {
            bail!(Syntax, "The name {} has too many parts.", parts.join("."));
        }
        if parts.len() > most {
            check_catalog(&parts.remove(0))?;
        }
        Ok(parts)
    }

    pub fn database_name(&mut self) -> Result<String> {
        Ok(self.qualified(1)?.remove(0))
    }

    pub fn name(&mut self) -> Result<Name> {
        let mut parts = self.qualified(2)?;
        let name = parts.pop().expect("a name has a part");
        Ok(Name { database: parts.pop(), name })
    }

    /// Items in parentheses, or none if no parenthesis comes next.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.take_token(if items.is_empty() { &Token::LParen } else { &Token::Comma }) {
            items.push(item(self)?);
        }
        if items.is_empty() || self.take_token(&Token::RParen) { Ok(items) } else { Err(self.expected(", or )")) }
    }

    /// `(key = 'value', 'other.key' 1)`
    pub fn properties(&mut self) -> Result<BTreeMap<String, String>> {
        let pairs = self.list(|cursor| {
            let key = cursor.take_string().map_or_else(|| cursor.dotted().map(|parts| parts.join(".")), Ok)?;
            cursor.take_token(&Token::Eq);
            let value = cursor.take_as(|token| match token {
                Token::SingleQuotedString(value) | Token::Number(value, _) => Some(value.clone()),
                Token::Word(word) => Some(word.value.to_lowercase()).filter(|word| word == "true" || word == "false"),
                _ => None,
            });
            Ok((key, value.ok_or_else(|| cursor.expected("a value"))?))
        })?;
        if pairs.is_empty() { Err(self.expected("(")) } else { Ok(pairs.into_iter().collect()) }
    }

    pub fn sees_token(&self, token: &Token) -> bool {
        self.peek(0) == Some(token)
    }

    pub fn data_type(&mut self) -> Result<DataType> {
        // The parser is given no more than this column, or a wide table would take quadratic time.
        let mut depth = 0;
        let column = self.tokens[self.next..].iter().take_while(|token| {
            depth += match token.token {
                Token::LParen | Token::Lt => 1,
                Token::RParen | Token::Gt => -1,
                _ => 0,
            };
            depth > 0 || (depth == 0 && token.token != Token::Comma)
        });
        let mut parser = lexer::parser(column.cloned().collect());
        let data_type = data_type::parse(&mut parser)?;
        self.next += parser.index();
        Ok(data_type)
    }

    /// The rest of the statement, as a query.
    pub async fn query(&mut self, context: &Context<'_>) -> Result<Query> {
        if UNSUPPORTED_VERBS.iter().any(|verb| self.sees(verb)) {
            return Err(self.unsupported());
        }
        plan_query(self.tokens.split_off(self.next), context).await
    }

    /// The rest of the statement, as it was written.
    pub fn rest(&mut self) -> Result<&'a str> {
        let start = self.tokens.get(self.next).ok_or_else(|| self.expected("a query"))?.span.start;
        self.next = self.tokens.len();
        let line = self.text.split_inclusive('\n').take(start.line as usize - 1).map(str::len).sum();
        let column: usize = self.text[line..].chars().take(start.column as usize - 1).map(char::len_utf8).sum();
        Ok(&self.text[line + column..])
    }
}

//! `SET` and `RESET`. A value is the rest of the text as it stands, so these are not read as tokens.

use super::Command;
use super::cursor::Cursor;
use crate::error::{Result, bail};
use crate::settings::TIME_ZONE;
use crate::sql::{check_catalog, lexer};

/// `None` if `text` is another statement.
pub(super) fn parse(text: &str) -> Result<Option<Command>> {
    let text = lexer::skip_blanks(text)?;
    let (verb, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let rest = rest.trim_end_matches(|c: char| c == ';' || c.is_whitespace()).trim_start();
    if verb.eq_ignore_ascii_case("RESET") {
        return Ok(Some(Command::Reset(if rest.is_empty() { None } else { Some(key(rest)?) })));
    }
    if !verb.eq_ignore_ascii_case("SET") {
        return Ok(None);
    }
    Ok(Some(match rest.split_once('=') {
        Some((name, value)) => Command::Set { key: key(name)?, value: unquoted(value).to_owned() },
        None if rest.is_empty() => Command::ShowSettings,
        None if rest == "-v" => Command::ShowAllSettings,
        None if rest.contains(char::is_whitespace) => in_words(Cursor::new(text, lexer::tokenize(text)?))?,
        None => Command::ShowSetting(key(rest)?),
    }))
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix('`').and_then(|text| text.strip_suffix('`')).unwrap_or(text)
}

fn key(text: &str) -> Result<String> {
    if let Some((first, _)) = text.trim().split_once(char::is_whitespace).filter(|_| !text.trim().starts_with('`')) {
        bail!(Unsupported, "SET {} ... is not supported. A setting is written SET key=value.", first.to_uppercase());
    }
    if unquoted(text).is_empty() {
        bail!(Syntax, "Expected a key, as in SET key=value.");
    }
    Ok(unquoted(text).to_owned())
}

fn in_words(mut cursor: Cursor<'_>) -> Result<Command> {
    cursor.expect("SET")?;
    let command = if cursor.take("TIME ZONE") {
        Command::Set { key: TIME_ZONE.into(), value: cursor.string()? }
    } else if cursor.take("CATALOG") {
        check_catalog(&cursor.take_string().map_or_else(|| cursor.identifier(), Ok)?)?;
        Command::UseCatalog
    } else {
        return Err(cursor.unsupported());
    };
    cursor.expect_end().map(|()| command)
}

//! `SET` and `RESET`. A value is the rest of the text as it stands, so these are not read as tokens.

use super::Command;
use crate::error::{Result, bail};
use crate::settings::TIME_ZONE;
use crate::sql::check_catalog;
use crate::sql::syntax::{Cursor, skip_blanks};

/// `None` if `text` is another statement.
pub(super) fn parse(text: &str) -> Result<Option<Command>> {
    let text = skip_blanks(text)?;
    let (verb, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let is_reset = verb.eq_ignore_ascii_case("RESET");
    if !is_reset && !verb.eq_ignore_ascii_case("SET") {
        return Ok(None);
    }
    let (key, rest) = split_key(skip_blanks(rest)?);
    let rest = skip_blanks(rest)?.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
    let is_all = skip_blanks(rest.trim_start_matches(';'))?.is_empty();
    Ok(Some(match (key, rest.strip_prefix('=')) {
        _ if is_reset && is_all => Command::Reset((!key.is_empty()).then(|| key.to_owned())),
        _ if is_reset => bail!(Syntax, "RESET takes one key, or none."),
        ("", _) if is_all => Command::ShowSettings,
        ("-v", _) if is_all => Command::ShowAllSettings,
        _ if is_all => Command::ShowSetting(key.to_owned()),
        ("", _) => bail!(Syntax, "Expected a key, as in SET key=value."),
        (_, Some(value)) => {
            Command::Set { key: key.to_owned(), value: unquoted(value.trim()).unwrap_or(value.trim()).to_owned() }
        }
        (_, None) => in_words(Cursor::new(text)?)?,
    }))
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('`')?.strip_suffix('`')
}

/// The key that `text` starts with, which may be empty, and the rest.
fn split_key(text: &str) -> (&str, &str) {
    text.strip_prefix('`').and_then(|quoted| quoted.split_once('`')).unwrap_or_else(|| {
        let word = text.split(|c: char| c.is_whitespace() || c == '=' || c == ';').next().unwrap_or_default();
        text.split_at(word.find("/*").unwrap_or(word.len()))
    })
}

fn in_words(mut cursor: Cursor<'_>) -> Result<Command> {
    cursor.expect("SET")?;
    let command = if cursor.take("TIME ZONE") {
        Command::Set { key: TIME_ZONE.into(), value: cursor.take_string().ok_or_else(|| cursor.unsupported())? }
    } else if cursor.take("CATALOG") {
        check_catalog(&cursor.take_string().map_or_else(|| cursor.identifier(), Ok)?)?;
        Command::Nothing(None)
    } else {
        return Err(cursor.unsupported());
    };
    cursor.expect_end().map(|()| command)
}

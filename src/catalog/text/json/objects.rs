//! Cuts JSON text into its objects, and a value into its parts. `serde_json` checks the text and finds each end.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::Problem;
use crate::catalog::text::cells::excerpt;
use crate::catalog::text::input::Input;
use crate::error::{Error, Result};

/// The objects of a file, however they are laid out: one a line, spread over lines, or in an array.
pub struct Objects {
    /// Stays at the start of the current object.
    input: Input,
    object_bytes: usize,
    in_array: bool,
}

impl Objects {
    pub fn new(input: Input) -> Self {
        Self { input, object_bytes: 0, in_array: false }
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    pub fn current(&self) -> &str {
        &self.input.text()[..self.object_bytes]
    }

    /// Moves to the next object, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        self.input.consume(std::mem::take(&mut self.object_bytes));
        loop {
            let (text, at_end) = (self.input.text(), self.input.at_end());
            match text.as_bytes().first() {
                Some(b' ' | b'\t' | b'\r' | b'\n' | b',') => self.input.consume(1),
                Some(&bracket @ (b'[' | b']')) if self.in_array == (bracket == b']') => {
                    self.in_array = !self.in_array;
                    self.input.consume(1);
                }
                Some(b'{') => match first_value(text) {
                    Ok(object) => {
                        self.object_bytes = object.len();
                        return Ok(true);
                    }
                    // A number that is cut short is reported as invalid, not as unfinished.
                    Err(cause) if !at_end && (cause.is_eof() || text.ends_with(['-', '+', '.', 'e', 'E'])) => {
                        self.input.read_more()?;
                    }
                    Err(cause) => return Err(self.syntax_error(&cause)),
                },
                Some(_) => {
                    let found = excerpt(text.lines().next().unwrap_or_default());
                    return Err(self
                        .input
                        .error(format!("{found} is not a JSON object. Each row must be one, in braces.")));
                }
                None if !at_end => self.input.read_more()?,
                None if self.in_array => {
                    return Err(self.input.error("the array is never closed. The file may be cut short."));
                }
                None => return Ok(false),
            }
        }
    }

    /// `problem` lies in the current object.
    pub fn error(&self, problem: Problem) -> Error {
        self.input.error_at(problem.at.as_ptr().addr() - self.input.text().as_ptr().addr(), problem.message)
    }

    fn syntax_error(&self, cause: &serde_json::Error) -> Error {
        if cause.is_eof() {
            return self.input.error("the object is never closed. The file may be cut short.");
        }
        let text = self.input.text();
        let line_start: usize = text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
        let near = text.floor_char_boundary(line_start + cause.column().saturating_sub(20));
        let (near, cause) = (excerpt(text[near..].lines().next().unwrap_or_default()), cause.to_string());
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        self.input.error_at(line_start, format!("the JSON is not valid near {near}: {cause}. Mend it there."))
    }
}

/// The text of the value that `text` starts with.
fn first_value(text: &str) -> serde_json::Result<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next().transpose()?;
    Ok(&text[..values.byte_offset()])
}

/// The elements of a valid array, or the keys and values of a valid object by turns.
pub fn items(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = &container[1..container.len() - 1];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let item = first_value(rest).ok().filter(|item| !item.is_empty())?;
        rest = &rest[item.len()..];
        Some(item)
    })
}

/// The keys, still quoted, and the values of a valid object.
pub fn members(object: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut items = items(object);
    std::iter::from_fn(move || items.next().zip(items.next()))
}

/// What a string holds. Any other value is returned as it is written.
pub fn unquote(value: &str) -> Result<Cow<'_, str>, Problem<'_>> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => {
            serde_json::from_str::<String>(value).map(Cow::Owned).map_err(|_| Problem {
                at: value,
                message: format!("the string {} has half of a surrogate pair. Mend its \\u escapes.", excerpt(inner)),
            })
        }
        inner => Ok(inner.unwrap_or(value).into()),
    }
}

//! One line of CSV in a string.

pub mod decode;
pub mod encode;
mod split;

use super::records::Options;
use crate::error::{Result, bail};

/// The options that reading and writing share.
struct Dialect<'o> {
    separator: String,
    quote: Option<u8>,
    escape: Option<u8>,
    null: &'o str,
    trims_start: bool,
    trims_end: bool,
}

impl<'o> Dialect<'o> {
    /// `trims` is the default, which differs between reading and writing.
    fn new(options: &Options<'o>, trims: bool) -> Result<Self> {
        let character = |name, default| match options.get(name).unwrap_or(default).as_bytes() {
            [] | [0] => Ok(None),
            &[byte] => Ok(Some(byte)),
            _ => bail!(InvalidValue, "The option {name} must be one ASCII character."),
        };
        let separator = options.get("sep").or(options.get("delimiter")).unwrap_or(",").replace("\\t", "\t");
        if separator.is_empty() || separator.contains('\\') {
            bail!(InvalidValue, "The separator of CSV must not be empty, and its only escape is \\t.");
        }
        let (quote, escape): (Result<_>, Result<_>) = (character("quote", "\""), character("escape", "\\"));
        Ok(Self {
            separator,
            quote: quote?,
            escape: escape?,
            null: options.get("nullValue").unwrap_or_default(),
            trims_start: options.flag("ignoreLeadingWhiteSpace", trims)?,
            trims_end: options.flag("ignoreTrailingWhiteSpace", trims)?,
        })
    }

    /// Where the first separator is, or the text's length.
    fn cell_length(&self, text: &[u8]) -> usize {
        let found = match self.separator.as_bytes() {
            &[separator] => text.iter().position(|&byte| byte == separator),
            separator => text.windows(separator.len()).position(|window| window == separator),
        };
        found.unwrap_or(text.len())
    }
}

fn is_space(character: char) -> bool {
    character <= ' '
}

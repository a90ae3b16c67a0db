//! The cells of CSV, as Spark's library, univocity, writes them.

use super::Options;
use crate::error::{Result, bail};

/// The options that reading and writing share.
pub struct Dialect<'o> {
    pub separator: String,
    pub quote: Option<u8>,
    pub escape: Option<u8>,
    pub null: &'o str,
    pub trims_start: bool,
    pub trims_end: bool,
}

impl<'o> Dialect<'o> {
    /// `trims` is the default, which differs between reading and writing.
    pub fn new(options: &Options<'o>, trims: bool) -> Result<Self> {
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
    pub fn cell_length(&self, text: &[u8]) -> usize {
        let found = match self.separator.as_bytes() {
            &[separator] => text.iter().position(|&byte| byte == separator),
            separator => text.windows(separator.len()).position(|window| window == separator),
        };
        found.unwrap_or(text.len())
    }

    /// Trimming the end always leaves one character.
    pub fn trim<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        let is_kept = |&byte: &u8| !is_space(byte.into());
        let text = if self.trims_start { &text[text.iter().position(is_kept).unwrap_or(text.len())..] } else { text };
        if self.trims_end && !text.is_empty() { &text[..=text.iter().rposition(is_kept).unwrap_or(0)] } else { text }
    }

    pub fn write_cell(&self, out: &mut Vec<u8>, text: &[u8], must_quote: bool) {
        let needs_quotes = |&quote: &u8| {
            must_quote
                || self.cell_length(text) < text.len()
                || text.iter().any(|&byte| byte == quote || matches!(byte, b'\n' | b'\r'))
        };
        let Some(quote) = self.quote.filter(needs_quotes) else { return out.extend_from_slice(text) };
        out.push(quote);
        for &byte in text {
            out.extend(self.escape.filter(|&escape| byte == quote || byte == escape));
            out.push(byte);
        }
        out.push(quote);
    }
}

pub fn is_space(character: char) -> bool {
    character <= ' '
}

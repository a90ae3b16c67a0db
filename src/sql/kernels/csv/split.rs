//! A line's cells, as Spark's reader, univocity, cuts them. A line break is a character like any other.

use crate::error::Result;
use crate::values::records::csv::{Dialect, is_space};

impl Dialect<'_> {
    /// Calls `visit` with each cell, which is `None` if it is empty and not quoted. `buffer` is scratch space.
    pub(super) fn each_cell(
        &self,
        line: &str,
        buffer: &mut String,
        mut visit: impl FnMut(Option<&str>) -> Result<()>,
    ) -> Result<()> {
        let mut rest = line;
        loop {
            if self.trims_start {
                rest = self.after_space(rest);
            }
            match self.quote.filter(|quote| rest.as_bytes().first() == Some(quote)) {
                Some(quote) => {
                    rest = self.quoted(&rest[1..], quote, buffer);
                    visit(Some(buffer))?;
                }
                None => {
                    let cell;
                    (cell, rest) = self.unquoted(rest);
                    visit(Some(cell).filter(|cell| !cell.is_empty()))?;
                }
            }
            match rest.get(self.separator.len()..) {
                Some(after) => rest = after,
                None => return Ok(()),
            }
        }
    }

    fn after_space<'t>(&self, mut text: &'t str) -> &'t str {
        while text.starts_with(is_space) && !text.starts_with(&self.separator) {
            text = &text[1..];
        }
        text
    }

    /// The cell, and the text from its separator on.
    fn unquoted<'t>(&self, text: &'t str) -> (&'t str, &'t str) {
        let (cell, rest) = text.split_at(self.cell_length(text.as_bytes()));
        (if self.trims_end { cell.trim_end_matches(is_space) } else { cell }, rest)
    }

    /// `rest` follows the opening quote. Returns the text from the cell's separator on.
    fn quoted<'t>(&self, mut rest: &'t str, quote: u8, cell: &mut String) -> &'t str {
        cell.clear();
        if rest.is_empty() {
            cell.push(quote.into());
        }
        while let Some(at) = rest.bytes().position(|byte| byte == quote || Some(byte) == self.escape) {
            let (found, next) = (rest.as_bytes()[at], rest.as_bytes().get(at + 1).copied());
            cell.push_str(&rest[..at]);
            rest = &rest[at + 1..];
            match next {
                Some(next) if Some(found) == self.escape && (next == quote || next == found) => {
                    cell.push(next.into());
                    rest = &rest[1..];
                }
                None if found != quote => {}
                _ if found != quote || next == Some(quote) => cell.push(found.into()),
                _ => {
                    let after = self.after_space(rest);
                    if after.is_empty() || after.starts_with(&self.separator) {
                        return after;
                    }
                    // With more after its closing quote, the cell keeps both quotes and ends at the next separator.
                    let (more, rest) = self.unquoted(rest);
                    if next != self.escape {
                        cell.insert(0, quote.into());
                    }
                    cell.push(quote.into());
                    cell.push_str(more);
                    return rest;
                }
            }
        }
        cell.push_str(rest);
        ""
    }
}

//! LIKE with a pattern for each row, of which DataFusion would make a regular expression for each row.

use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::compute::like as compiled_like;

use super::starts_character;
use crate::error::Result;
use crate::sql::kernels::Batch;

/// [`matches`] may read a text once for each byte of the pattern.
const LONGEST_PATTERN: usize = 256;

/// In the patterns a backslash comes before each `%`, `_` or backslash that stands for itself.
pub fn like(batch: &Batch) -> Result<ArrayRef> {
    let (texts, patterns) = (batch.bytes(0), batch.bytes(1));
    if (0..batch.rows).any(|row| patterns.at(row).len() > LONGEST_PATTERN) {
        return Ok(Arc::new(compiled_like(&batch.column(0)?, &batch.column(1)?)?));
    }
    batch.booleans(|row| Ok(Some(matches(texts.at(row), patterns.at(row)))))
}

fn after_character(text: &[u8]) -> &[u8] {
    &text[(1..text.len()).find(|&at| starts_character(text[at])).unwrap_or(text.len())..]
}

/// On a mismatch only the latest `%` need take another character, since it can take whatever an earlier one could.
fn matches(mut text: &[u8], mut pattern: &[u8]) -> bool {
    let mut retry = None;
    loop {
        (text, pattern) = match (text, pattern) {
            ([], []) | (_, [b'%']) => return true,
            (_, [b'%', rest @ ..]) => *retry.insert((text, rest)),
            ([], _) => return false,
            (_, [b'_', rest @ ..]) => (after_character(text), rest),
            ([byte, tail @ ..], [b'\\', wanted, rest @ ..]) if byte == wanted => (tail, rest),
            ([byte, tail @ ..], [wanted, rest @ ..]) if byte == wanted && *wanted != b'\\' => (tail, rest),
            _ => match retry {
                Some((from, rest)) => *retry.insert((after_character(from), rest)),
                None => return false,
            },
        };
    }
}

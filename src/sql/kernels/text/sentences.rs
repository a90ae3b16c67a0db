//! Sentences and words, as Java's `BreakIterator` finds them in the Latin, Greek and Cyrillic alphabets.

use std::sync::{Arc, LazyLock};

use datafusion::arrow::array::{ArrayRef, ListArray};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::datatypes::Field;
use regex::Regex;

use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::kernels::bytes::{Slices, shown};
use crate::values::types::{STRING, array_of};

const PERIOD: &str = r#"\.[.\])}"']*"#;

fn compile(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\s", r"[ \t\r\n\f]")).expect("the pattern is valid")
}

/// Other scripts, and the punctuation after a period, on which Java's breaks follow no rule that we know.
static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let script = r"[^\s -~[\xc0-\u017f\u0391-\u03c9\u0400-\u045f&&\p{L}]]";
    let adjacent = r#"[^\p{L}0-9\s.!?,\])}"']|,[^ ]|["']\p{L}"#;
    let spaced = r#"\s+(?:[^\p{L}0-9\s("']|[("'](?:\P{L}|\z))"#;
    compile(&format!("{script}|{PERIOD}(?:{adjacent}|{spaced})"))
});

/// A sentence ends where this does, or where one of its groups starts.
static END: LazyLock<Regex> = LazyLock::new(|| {
    let (exclamation, next) = (r#"[!?][!?.\])}"']*\s*"#, r#"\s+(\p{Lu}|[("']\p{L})|\s\s+(\p{L})"#);
    compile(&format!("{exclamation}|{PERIOD}(?:{next})"))
});

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let (word, number) = (r#"\p{L}+(?:[-_"'.]\p{L}+)*"#, r#"[0-9]+(?:["',.][0-9]+)*"#);
    compile(&format!("(?:[$#.]?{number})?{word}(?:{number}{word})*(?:{number}[%&]?)?|[$#.]?{number}[%&]?"))
});

pub fn sentences(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut words, mut ends) = (batch.strings(0), Slices::new(batch), vec![0]);
    let mut groups = END.capture_locations();
    let (offsets, nulls) = batch.first_only().spans(|row| {
        let mut rest = texts.at(row);
        if let Some(unknown) = UNKNOWN.find(rest) {
            bail!(Unsupported, "sentences is not supported on text that holds {}.", shown(unknown.as_str()));
        }
        while !rest.is_empty() {
            let end = END.captures_read(&mut groups, rest).map_or(rest.len(), |found| {
                groups.get(1).or(groups.get(2)).map_or(found.end(), |(next_sentence, _)| next_sentence)
            });
            let tokens = WORD.find_iter(&rest[..end]).map(|token| token.as_str());
            tokens
                .filter(|token| token.starts_with(char::is_alphanumeric))
                .try_for_each(|word| words.push(row, word))?;
            ends.push(words.count() as i32);
            rest = &rest[end..];
        }
        Ok(Some(ends.len() - 1))
    })?;
    let field = |data_type| Arc::new(Field::new_list_field(data_type, true));
    let sentences = ListArray::try_new(field(STRING), OffsetBuffer::new(ends.into()), words.finish(), None)?;
    Ok(Arc::new(ListArray::try_new(field(array_of(STRING)), offsets, Arc::new(sentences), nulls)?))
}

//! Java's regular expressions on the `regex` crate.
//!
//! What the two spell differently is translated, and what the crate lacks is refused.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, ListBuilder, StringViewBuilder};
use datafusion::arrow::datatypes::Int32Type;
use regex::{Captures, Regex};

use super::Batch;
use crate::error::{ErrorKind, Result, bail};
use crate::sql::limits;

const LINE_ENDS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
const CACHED_PATTERNS: usize = 16;

struct Pattern {
    source: String,
    regex: Regex,
    has_dollar: bool,
}

thread_local! {
    /// Compiling takes longer than matching a batch.
    static RECENT: RefCell<Vec<Rc<Pattern>>> = const { RefCell::new(Vec::new()) };
}

impl Pattern {
    fn get(source: &str) -> Result<Rc<Self>> {
        RECENT.with_borrow_mut(|recent| {
            if let Some(pattern) = recent.iter().find(|pattern| pattern.source == source) {
                return Ok(pattern.clone());
            }
            recent.truncate(CACHED_PATTERNS - 1);
            recent.insert(0, Rc::new(Self::compile(source)?));
            Ok(recent[0].clone())
        })
    }

    fn compile(source: &str) -> Result<Self> {
        let refuse =
            |why: &str| ErrorKind::Unsupported.error(format!("The regular expression '{source}' is refused: {why}."));
        let (mut translated, mut class_depth, mut has_dollar) = (String::new(), 0_usize, false);
        let (ignores_case, body) = source.strip_prefix("(?i)").map_or((false, source), |body| (true, body));
        let (dot_is_any, body) = body.strip_prefix("(?s)").map_or((false, body), |body| (true, body));
        if ignores_case && !source.is_ascii() {
            return Err(refuse("(?i) is supported only for ASCII patterns"));
        }
        let mut rest = body.chars();
        while let Some(character) = rest.next() {
            let (ahead, in_class) = (rest.as_str(), class_depth > 0);
            match character {
                '\\' => match rest.next().ok_or_else(|| refuse("it ends with a backslash"))? {
                    'd' => translated.push_str("[0-9]"),
                    'D' => translated.push_str("[^0-9]"),
                    'w' => translated.push_str("[[:word:]]"),
                    'W' => translated.push_str("[[:^word:]]"),
                    's' => translated.push_str("[[:space:]]"),
                    'S' => translated.push_str("[[:^space:]]"),
                    // Java's Alpha, Lower and the like are ASCII, so only the general categories agree.
                    'p' | 'P' if ahead.find('}').is_none_or(|end| end > 4) => return Err(refuse("it names a class")),
                    known @ ('A' | 'z' | 'b' | 'B' | 'p' | 'P' | 't' | 'n' | 'r' | 'f' | 'x' | 'u') => {
                        translated.extend(['\\', known]);
                    }
                    other if other.is_ascii_alphanumeric() => return Err(refuse(&format!("it uses \\{other}"))),
                    other => translated.push_str(&regex::escape(other.encode_utf8(&mut [0; 4]))),
                },
                '[' if in_class && ahead.starts_with(':') => return Err(refuse("Java has no [:name:] classes")),
                '-' | '~' if in_class && ahead.starts_with(character) => return Err(refuse("a class repeats a sign")),
                '*' | '+' | '?' | '}' if !in_class && ahead.starts_with('+') && !ends_with_class(&translated) => {
                    return Err(refuse("it has a possessive quantifier"));
                }
                '(' if !in_class && ahead.starts_with('?') && !ahead[1..].starts_with([':', '<']) => {
                    return Err(refuse("it has a look-around, or a flag other than a leading (?i) or (?s)"));
                }
                '.' if !in_class && !dot_is_any => translated.push_str(&format!("[^{}]", String::from_iter(LINE_ENDS))),
                _ => {
                    has_dollar |= character == '$' && !in_class;
                    class_depth =
                        (class_depth + usize::from(character == '[')).saturating_sub((character == ']').into());
                    translated.push(character);
                }
            }
        }
        let regex = regex::RegexBuilder::new(&translated)
            .case_insensitive(ignores_case)
            .dot_matches_new_line(true)
            .build()
            .map_err(|error| refuse(error.to_string().rsplit("error: ").next().unwrap_or_default()))?;
        Ok(Self { source: source.to_owned(), regex, has_dollar })
    }

    /// The compiled pattern, if it reads `text` as Java would.
    fn for_text(&self, text: &str) -> Result<&Regex> {
        if self.has_dollar && text.ends_with(LINE_ENDS) {
            bail!(Unsupported, "$ in '{}' is not supported on text that ends with a line break.", self.source);
        }
        Ok(&self.regex)
    }

    /// Unlike the crate's iterators, Java finds an empty match right after another match.
    fn matches<'t>(&self, text: &'t str) -> Result<impl Iterator<Item = Captures<'t>>> {
        let (regex, mut from) = (self.for_text(text)?, Some(0));
        Ok(std::iter::from_fn(move || {
            let found = regex.captures_at(text, from?)?;
            let (is_empty, end) = (found.get_match().is_empty(), found.get_match().end());
            from = if is_empty { text[end..].chars().next().map(|next| end + next.len_utf8()) } else { Some(end) };
            Some(found)
        }))
    }

    fn group<'t>(&self, found: Option<&Captures<'t>>, index: i32) -> Result<&'t str> {
        let groups = self.regex.captures_len();
        match (usize::try_from(index), found) {
            (_, None) => Ok(""),
            (Ok(index), Some(found)) if index < groups => Ok(found.get(index).map_or("", |group| group.as_str())),
            _ => bail!(InvalidValue, "The regular expression '{}' has no group {index}.", self.source),
        }
    }

    /// `$1` is a group, and a backslash quotes the next character.
    fn expand(&self, found: &Captures, replacement: &str, out: &mut String) -> Result<()> {
        let mut rest = replacement.chars().peekable();
        let invalid = || ErrorKind::InvalidValue.error(format!("The replacement '{replacement}' is not valid."));
        while let Some(character) = rest.next() {
            match character {
                '\\' => out.push(rest.next().ok_or_else(invalid)?),
                '$' => {
                    let mut index = rest.next().and_then(|digit| digit.to_digit(10)).ok_or_else(invalid)?;
                    while let Some(longer) = rest.peek().and_then(|digit| Some(index * 10 + digit.to_digit(10)?))
                        && (longer as usize) < found.len()
                    {
                        (index, _) = (longer, rest.next());
                    }
                    out.push_str(self.group(Some(found), index as i32)?);
                }
                other => out.push(other),
            }
        }
        limits::VALUE_BYTES.check(out.len())
    }
}

/// Whether a `}` here would close `\p{..}`, and not a repetition.
fn ends_with_class(translated: &str) -> bool {
    translated.rsplit_once('{').is_some_and(|(before, name)| before.ends_with(['p', 'P']) && !name.contains('}'))
}

pub fn is_match(batch: &Batch) -> Result<ArrayRef> {
    let (texts, patterns) = (batch.strings(0), batch.strings(1));
    batch.booleans(|row| Ok(Some(Pattern::get(patterns.at(row))?.for_text(texts.at(row))?.is_match(texts.at(row)))))
}

pub fn extract(batch: &Batch) -> Result<ArrayRef> {
    let (texts, patterns, groups) = (batch.strings(0), batch.strings(1), batch.values::<Int32Type>(2));
    batch.texts(|row, out| {
        let pattern = Pattern::get(patterns.at(row))?;
        out.push_str(pattern.group(pattern.matches(texts.at(row))?.next().as_ref(), groups.at(row))?);
        Ok(())
    })
}

pub fn replace(batch: &Batch) -> Result<ArrayRef> {
    let (texts, patterns, replacements) = (batch.strings(0), batch.strings(1), batch.strings(2));
    batch.texts(|row, out| {
        let (text, pattern, mut copied) = (texts.at(row), Pattern::get(patterns.at(row))?, 0);
        for found in pattern.matches(text)? {
            out.push_str(&text[copied..found.get_match().start()]);
            pattern.expand(&found, replacements.at(row), out)?;
            copied = found.get_match().end();
        }
        out.push_str(&text[copied..]);
        Ok(())
    })
}

pub fn split(batch: &Batch) -> Result<ArrayRef> {
    let (texts, patterns, limits) = (batch.strings(0), batch.strings(1), batch.values::<Int32Type>(2));
    let mut arrays = ListBuilder::new(StringViewBuilder::new());
    for row in batch.each(|row| Ok(Some(row))) {
        let row = row?;
        if let Some(row) = row {
            let (text, pattern, mut copied) = (texts.at(row), Pattern::get(patterns.at(row))?, 0);
            let most_cuts = usize::try_from(limits.at(row).saturating_sub(1)).unwrap_or(usize::MAX);
            let is_cut = |cut: &regex::Match| cut.end() > 0 && (cut.start() < text.len() || !pattern.source.is_empty());
            for cut in pattern.matches(text)?.map(|found| found.get_match()).filter(is_cut).take(most_cuts) {
                arrays.values().append_value(&text[copied..cut.start()]);
                copied = cut.end();
            }
            arrays.values().append_value(&text[copied..]);
        }
        arrays.append(row.is_some());
    }
    Ok(Arc::new(arrays.finish()))
}

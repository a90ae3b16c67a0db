//! The paths of `get_json_object`, such as `$.items[*].name`.

use super::reader::{Parsed, Reader, Token};
use super::text::{Astral, copy};

pub enum Step {
    Member(String),
    Element(u64),
    EveryElement,
}

/// `None` for a path that matches nothing: one that is not valid, or that has `.*`.
pub fn parse(text: &str) -> Option<Vec<Step>> {
    fn trim(text: &str) -> &str {
        text.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r'])
    }
    let (mut steps, mut rest) = (Vec::new(), text.strip_prefix('$')?);
    while !trim(rest).is_empty() {
        if rest.starts_with(".*") || trim(rest).starts_with("['*']") {
            return None;
        }
        let member = |name: &str| (!name.is_empty()).then(|| Step::Member(name.into()));
        let (step, after) = if let Some(after) = rest.strip_prefix('.').map(trim) {
            let (name, after) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
            (member(name)?, after)
        } else if let Some(after) = trim(rest).strip_prefix("['") {
            let (name, after) = trim(after).split_once('\'')?;
            (member(name)?, after.strip_prefix(']')?)
        } else {
            match rest.strip_prefix('[')?.split_once(']')? {
                ("*", after) => (Step::EveryElement, after),
                (index, after) => (Step::Element(trim(index).parse().ok().filter(|_| !index.contains('+'))?), after),
            }
        };
        steps.push(step);
        rest = after;
    }
    Some(steps)
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// A string is written without quotes.
    Bare,
    Quoted,
    /// Arrays are replaced by their elements.
    Flat,
}

/// Writes what the path matches in the document. False if that is nothing.
pub fn select<'a>(out: &mut Vec<u8>, reader: &mut Reader<'a>, document: &'a str, path: &[Step]) -> Parsed<bool> {
    let first = reader.start(document)?;
    Selection { start: out.len(), out, reader, astral: Astral::Escaped }.value(first, path, Style::Bare)
}

/// Its recursion is bounded by the reader's limit on depth.
struct Selection<'s, 'a> {
    out: &'s mut Vec<u8>,
    /// Where this document's result starts in `out`.
    start: usize,
    reader: &'s mut Reader<'a>,
    astral: Astral,
}

impl<'a> Selection<'_, 'a> {
    fn value(&mut self, token: Token<'a>, path: &[Step], style: Style) -> Parsed<bool> {
        use Step::{Element, EveryElement, Member};
        match (token, path) {
            (Token::Text(text), []) if style == Style::Bare => text.write_bare(self.out).map(|()| true),
            (Token::StartArray, []) if style == Style::Flat => Ok(self.elements(path, style)? > 0),
            (_, []) => {
                self.separate();
                copy(self.out, self.reader, token, self.astral).map(|()| true)
            }
            (Token::StartObject, [Member(wanted), rest @ ..]) => {
                let mut is_found = false;
                while let Some(member) = self.reader.next_inside()? {
                    let is_wanted = !is_found && self.reader.name.is_some_and(|name| name.decoded() == *wanted);
                    match is_wanted && member != Token::Null {
                        true => is_found = self.value(member, rest, style)?,
                        false => self.reader.skip(member)?,
                    }
                }
                Ok(is_found)
            }
            (Token::StartArray, [EveryElement, EveryElement, rest @ ..]) => Ok(self.array(rest, Style::Flat)? > 0),
            (Token::StartArray, [EveryElement, rest @ ..]) if style == Style::Quoted => {
                Ok(self.array(rest, style)? > 0)
            }
            (Token::StartArray, [EveryElement, rest @ ..]) => self.array_if_several(rest, style),
            (Token::StartArray, [Element(wanted), rest @ ..]) => {
                let style = if matches!(rest, [EveryElement, ..]) { Style::Quoted } else { style };
                let (mut is_found, mut index) = (false, 0);
                while let Some(element) = self.reader.next_inside()? {
                    match index == *wanted {
                        true => is_found = self.value(element, rest, style)?,
                        false => self.reader.skip(element)?,
                    }
                    index += 1;
                }
                Ok(is_found)
            }
            _ => self.reader.skip(token).map(|()| false),
        }
    }

    fn separate(&mut self) {
        if self.out[self.start..].last().is_some_and(|&last| last != b'[') {
            self.out.push(b',');
        }
    }

    /// How many of them matched.
    fn elements(&mut self, path: &[Step], style: Style) -> Parsed<usize> {
        let mut count = 0;
        while let Some(element) = self.reader.next_inside()? {
            count += usize::from(self.value(element, path, style)?);
        }
        Ok(count)
    }

    fn array(&mut self, path: &[Step], style: Style) -> Parsed<usize> {
        self.separate();
        self.out.push(b'[');
        let count = self.elements(path, style)?;
        self.out.push(b']');
        Ok(count)
    }

    /// As in Hive, a single match has no brackets around it.
    fn array_if_several(&mut self, path: &[Step], style: Style) -> Parsed<bool> {
        let (start, astral) = (self.out.len(), std::mem::replace(&mut self.astral, Astral::Plain));
        let count = self.array(path, if style == Style::Bare { Style::Quoted } else { style })?;
        self.astral = astral;
        if count == 0 {
            self.out.truncate(start);
        } else if count == 1 {
            self.out.pop();
            self.out.remove(start + usize::from(self.out[start] == b','));
        }
        Ok(count > 0)
    }
}

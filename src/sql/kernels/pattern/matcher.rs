//! A compiled pattern, and the search for its matches in one text.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use memchr::memmem::Finder;
use regex::{CaptureLocations, Regex};

use super::syntax::{Fault, Shape, Translation, translate};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::sql::kernels::bytes::shown;
use crate::sql::limits;

const CACHED_PATTERNS: usize = 32;
const COMPILED_BYTES: usize = 32 << 20;

thread_local! {
    /// Compiling takes longer than matching a batch.
    static RECENT: RefCell<Vec<Rc<Pattern>>> = const { RefCell::new(Vec::new()) };
}

pub struct Pattern {
    source: String,
    translation: Translation,
    /// With the crates' own anchors, which are Java's on most texts.
    usual: Engine,
    /// With Java's anchors spelled as look-arounds, and its way of ending a loop.
    exact: OnceCell<Engine>,
    for_ascii: Option<Engine>,
}

enum Engine {
    Literal(Box<Finder<'static>>),
    /// One character of a class, or a run of them.
    Class {
        members: Box<[bool; 256]>,
        is_run: bool,
    },
    Linear(Regex, RefCell<CaptureLocations>),
    Backtracking(Box<fancy_regex::Regex>),
}

impl Engine {
    fn new(translation: &Translation) -> Result<Self, Fault> {
        if let Shape::Literal(text) = &translation.shape {
            return Ok(Self::Literal(Finder::new(text).into_owned().into()));
        }
        if translation.backtracks {
            let mut builder = fancy_regex::RegexBuilder::new(&translation.regex);
            builder.backtrack_limit(limits::PATTERN_STEPS.most).delegate_size_limit(COMPILED_BYTES);
            builder.allow_input_assertion_overrides(translation.anchors.last_match);
            if !translation.folds_unicode {
                builder.backref_fold(Some(|character| character.to_ascii_lowercase()));
            }
            let regex = builder.build().map_err(|_| Fault::Unsupported("its size, or its way of looking around"))?;
            return Ok(Self::Backtracking(regex.into()));
        }
        let regex = regex::RegexBuilder::new(&translation.regex).size_limit(COMPILED_BYTES).build();
        let regex = regex.map_err(|_| Fault::Unsupported("its size"))?;
        let groups = regex.capture_locations().into();
        Ok(Self::Linear(regex, groups))
    }
}

fn refusal(source: &str, fault: Fault) -> Error {
    let source = shown(source);
    match fault {
        Fault::Invalid(why) => {
            ErrorKind::InvalidValue.error(format!("The regular expression {source} is not valid: {why}."))
        }
        Fault::Unsupported(what) => {
            ErrorKind::Unsupported.error(format!("The regular expression {source} is not supported, for {what}."))
        }
    }
}

impl Pattern {
    pub fn get(source: &str) -> Result<Rc<Self>> {
        RECENT.with_borrow_mut(|recent| {
            if let Some(pattern) = recent.iter().find(|pattern| pattern.source == source) {
                return Ok(pattern.clone());
            }
            recent.truncate(CACHED_PATTERNS - 1);
            recent.insert(0, Rc::new(Self::compile(source).map_err(|fault| refusal(source, fault))?));
            Ok(recent[0].clone())
        })
    }

    fn compile(source: &str) -> Result<Self, Fault> {
        let translation = translate(source, false)?;
        let usual = Engine::new(&translation)?;
        let for_ascii = match (&translation.shape, &usual) {
            (Shape::Class | Shape::Run, Engine::Linear(regex, _)) => {
                let is_member = |code| regex.is_match(char::from(code as u8).encode_utf8(&mut [0; 2]));
                let is_run = translation.shape == Shape::Run;
                Some(Engine::Class { members: Box::new(std::array::from_fn(is_member)), is_run })
            }
            _ => None,
        };
        Ok(Self { source: source.to_owned(), translation, usual, exact: OnceCell::new(), for_ascii })
    }

    pub fn groups(&self) -> usize {
        self.translation.group_names.len()
    }

    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.translation.group_named(name)
    }

    #[inline]
    fn engine(&self, text: &str, with_groups: bool) -> Result<&Engine> {
        match &self.for_ascii {
            Some(engine) if text.is_ascii() => Ok(engine),
            _ if with_groups && self.translation.has_empty_turn => self.exact_engine(),
            _ if self.translation.anchors.agree_on(text) => Ok(&self.usual),
            _ => self.exact_engine(),
        }
    }

    fn exact_engine(&self) -> Result<&Engine> {
        if let Some(engine) = self.exact.get() {
            return Ok(engine);
        }
        let engine = translate(&self.source, true).and_then(|exact| Engine::new(&exact));
        let engine = engine.map_err(|fault| refusal(&self.source, fault))?;
        Ok(self.exact.get_or_init(|| engine))
    }

    pub fn is_match(&self, text: &str) -> Result<bool> {
        match self.engine(text, false)? {
            Engine::Linear(regex, _) => Ok(regex.is_match(text)),
            _ => Ok(self.search(text, false)?.next()?.is_some()),
        }
    }

    #[inline]
    pub fn search<'t>(&self, text: &'t str, with_groups: bool) -> Result<Search<'_, 't>> {
        Ok(Search {
            pattern: self,
            engine: self.engine(text, with_groups)?,
            text,
            with_groups,
            last: None,
            captures: None,
        })
    }

    /// Gives at most `limit` parts, if that is positive.
    pub fn split<'t>(&self, text: &'t str, limit: i32, mut part: impl FnMut(&'t str) -> Result<()>) -> Result<()> {
        let (mut search, mut start) = (self.search(text, false)?, 0);
        let mut cuts = usize::try_from(limit.saturating_sub(1)).unwrap_or(usize::MAX);
        while cuts > 0
            && let Some(cut) = search.next()?
        {
            if cut.end > 0 && (cut.start < text.len() || !self.source.is_empty()) {
                part(&text[start..cut.start])?;
                (start, cuts) = (cut.end, cuts - 1);
            }
        }
        part(&text[start..])
    }
}

pub struct Search<'p, 't> {
    pattern: &'p Pattern,
    engine: &'p Engine,
    text: &'t str,
    with_groups: bool,
    last: Option<Range<usize>>,
    captures: Option<fancy_regex::Captures<'t, str>>,
}

impl<'t> Search<'_, 't> {
    /// Unlike the crates' iterators, Java finds an empty match right after another match.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Range<usize>>> {
        let from = match self.last.clone() {
            None => 0,
            Some(last) if !last.is_empty() => last.end,
            Some(last) => {
                // `\G` is wherever a search starts, and must stay where the last match ended.
                if self.pattern.translation.anchors.last_match {
                    self.last = self.find(last.end)?.filter(|found| found.start > last.end);
                    if self.last.is_some() {
                        return Ok(self.last.clone());
                    }
                }
                let Some(next) = self.text[last.end..].chars().next() else { return Ok(None) };
                last.end + next.len_utf8()
            }
        };
        self.last = self.find(from)?;
        Ok(self.last.clone())
    }

    #[inline]
    fn find(&mut self, from: usize) -> Result<Option<Range<usize>>> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        Ok(match self.engine {
            Engine::Literal(finder) => {
                finder.find(&bytes[from..]).map(|at| from + at..from + at + finder.needle().len())
            }
            Engine::Class { members, is_run } => {
                let is_member = |byte: &u8| members[usize::from(*byte)];
                bytes[from..].iter().position(is_member).map(|at| from + at).map(|start| match is_run {
                    true => start..start + bytes[start..].iter().take_while(|byte| is_member(byte)).count(),
                    false => start..start + 1,
                })
            }
            Engine::Linear(regex, groups) if self.with_groups => {
                regex.captures_read_at(&mut groups.borrow_mut(), text, from).map(|found| found.range())
            }
            Engine::Linear(regex, _) => regex.find_at(text, from).map(|found| found.range()),
            Engine::Backtracking(regex) => {
                let mut input = fancy_regex::RegexInput::new(text).from_pos(from);
                if self.last.as_ref().map_or(0, |last| last.end) < from {
                    input = input.continue_from_previous_match_end(false);
                }
                let exceeded = |_| limits::PATTERN_STEPS.exceeded();
                if !self.with_groups {
                    return Ok(regex.find_input(input).map_err(exceeded)?.map(|found| found.range()));
                }
                self.captures = regex.captures_input(input).map_err(exceeded)?;
                self.captures.as_ref().and_then(|captures| captures.get(0)).map(|found| found.range())
            }
        })
    }

    /// A group of the last match. One that took no part in it is empty.
    #[inline]
    pub fn group(&self, index: usize) -> &'t str {
        let range = match self.engine {
            Engine::Linear(_, groups) if index > 0 => groups.borrow().get(index).map(|(start, end)| start..end),
            Engine::Backtracking(_) if index > 0 => {
                self.captures.as_ref().and_then(|all| all.get(index)).map(|group| group.range())
            }
            _ => self.last.clone(),
        };
        range.and_then(|range| self.text.get(range)).unwrap_or_default()
    }

    /// A group of the next match.
    #[inline]
    pub fn next_group(&mut self, index: i32) -> Result<Option<&'t str>> {
        if self.next()?.is_none() {
            return Ok(None);
        }
        match usize::try_from(index) {
            Ok(index) if index <= self.pattern.groups() => Ok(Some(self.group(index))),
            _ => bail!(InvalidValue, "The regular expression {} has no group {index}.", shown(&self.pattern.source)),
        }
    }
}

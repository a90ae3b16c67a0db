//! Rewrites a pattern of Java 17's in the syntax that `regex` and `fancy-regex` share.
//!
//! Flags, names and quoting are all resolved here, so the result means the same under any defaults.

use super::anchors::{Anchors, LINE_END};
use super::classes::Escape;

const MOST_NESTING: usize = 50;

pub enum Fault {
    Invalid(&'static str),
    Unsupported(&'static str),
}

/// The patterns that need no engine.
#[derive(Default, PartialEq)]
pub enum Shape {
    Literal(String),
    Class,
    /// A class and a `+`.
    Run,
    #[default]
    Other,
}

#[derive(Default)]
pub struct Translation {
    pub regex: String,
    pub shape: Shape,
    pub group_names: Vec<Option<String>>,
    pub anchors: Anchors,
    pub backtracks: bool,
    /// A loop with groups may match the empty text, and only the exact translation then sets them as Java does.
    pub has_empty_turn: bool,
    pub folds_unicode: bool,
}

impl Translation {
    pub fn group_named(&self, name: &str) -> Option<usize> {
        Some(self.group_names.iter().position(|known| known.as_deref() == Some(name))? + 1)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignores_case: bool,
    pub unicode_case: bool,
    pub unicode_classes: bool,
    pub unix_lines: bool,
    multiline: bool,
    dot_is_any: bool,
    comments: bool,
}

pub struct Reader<'a> {
    pub rest: &'a str,
    pub flags: Flags,
    pub is_exact: bool,
    pub result: Translation,
    depth: usize,
    pub is_behind: bool,
    /// Whether the present look-behind has a `*` or a `+`. With a second, Java's sum of their lengths wraps around.
    pub is_unbounded: bool,
}

#[derive(Default)]
pub struct Piece {
    pub regex: String,
    pub shape: Shape,
    pub can_be_empty: bool,
    pub captures: bool,
    pub is_assertion: bool,
}

impl Piece {
    fn class(regex: String) -> Self {
        Self { regex, shape: Shape::Class, ..Self::default() }
    }

    pub fn assertion(regex: impl Into<String>) -> Self {
        Self { regex: regex.into(), can_be_empty: true, is_assertion: true, ..Self::default() }
    }
}

pub fn translate(source: &str, is_exact: bool) -> Result<Translation, Fault> {
    let (rest, flags, result) = (&unquote(source), Flags::default(), Translation::default());
    let mut reader = Reader { rest, flags, depth: 0, is_behind: false, is_unbounded: false, is_exact, result };
    let Piece { regex, shape, .. } = reader.alternatives()?;
    if !reader.rest.is_empty() {
        return Err(Fault::Invalid("a ) closes no group"));
    }
    Ok(Translation { regex, shape, ..reader.result })
}

/// Spells what lies between `\Q` and `\E` in escapes.
fn unquote(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        if let Some(after) = after.strip_prefix('Q') {
            let quoted;
            (quoted, rest) = after.split_once(r"\E").unwrap_or((after, ""));
            plain.extend(quoted.chars().map(|character| format!(r"\x{{{:x}}}", u32::from(character))));
        } else {
            plain.push_str(if after.starts_with('\\') { r"\\" } else { r"\" });
            rest = after.strip_prefix('\\').unwrap_or(after);
        }
    }
    plain + rest
}

/// One digit, and as many more as still name one of the `groups`.
pub fn group_number(text: &str, groups: usize) -> Option<(usize, &str)> {
    let digit = |at: usize| Some(char::from(*text.as_bytes().get(at)?).to_digit(10)? as usize);
    let (mut number, mut length) = (digit(0)?, 1);
    while let Some(longer) = digit(length).map(|last| number * 10 + last).filter(|&longer| longer <= groups) {
        (number, length) = (longer, length + 1);
    }
    Some((number, &text[length..]))
}

impl<'a> Reader<'a> {
    pub fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    pub fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn take_until(&mut self, end: char) -> Result<&'a str, Fault> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).ok_or(Fault::Invalid("a name or a count is not closed"))?;
        Ok(taken)
    }

    pub fn skip_comments(&mut self) {
        while self.flags.comments && self.rest.starts_with([' ', '\t', '\n', '\x0b', '\x0c', '\r', '#']) {
            if self.next() == Some('#') {
                self.rest =
                    self.rest.trim_start_matches(|next| next != '\n' && (next != '\r' || self.flags.unix_lines));
            }
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.depth += 1;
        let result = if self.depth > MOST_NESTING { Err(Fault::Unsupported("its depth")) } else { read(self) };
        self.depth -= 1;
        result
    }

    fn alternatives(&mut self) -> Result<Piece, Fault> {
        let mut all = self.sequence()?;
        while self.take("|") {
            let next = self.sequence()?;
            all.regex.extend(["|", &next.regex]);
            (all.can_be_empty, all.shape) = (all.can_be_empty || next.can_be_empty, Shape::Other);
        }
        Ok(all)
    }

    fn sequence(&mut self) -> Result<Piece, Fault> {
        let mut all = Piece { shape: Shape::Literal(String::new()), can_be_empty: true, ..Piece::default() };
        loop {
            self.skip_comments();
            if self.rest.is_empty() || self.rest.starts_with(['|', ')']) {
                return Ok(all);
            }
            let Some(atom) = self.atom()? else { continue };
            let next = self.repeated(atom)?;
            all.shape = match (all.shape, next.shape) {
                (_, first) if all.regex.is_empty() => first,
                (Shape::Literal(text), Shape::Literal(more)) => Shape::Literal(text + &more),
                _ => Shape::Other,
            };
            all.regex.push_str(&next.regex);
            all.can_be_empty &= next.can_be_empty;
        }
    }

    /// `None` for a group that only sets flags.
    fn atom(&mut self) -> Result<Option<Piece>, Fault> {
        // Java reads a count that follows nothing, or another count, as repeating the empty text.
        if self.rest.starts_with('{') {
            return Ok(Some(Piece::assertion("")));
        }
        Ok(Some(match self.next().unwrap_or_default() {
            '(' => return self.nested(Self::group),
            '[' => Piece::class(self.class()?),
            '.' if self.flags.dot_is_any => Piece::class("(?s:.)".into()),
            '.' => Piece::class(format!("[^{}]", if self.flags.unix_lines { r"\n" } else { LINE_END })),
            '^' if self.flags.multiline => Piece::assertion(self.line_start()),
            '^' => Piece::assertion(r"\A"),
            '$' => Piece::assertion(self.line_end(self.flags.multiline)),
            '*' | '+' | '?' => return Err(Fault::Invalid("a *, + or ? has nothing to repeat")),
            '\\' => self.escaped_atom()?,
            other => self.literal(other.into()),
        }))
    }

    fn literal(&self, code: u32) -> Piece {
        let has_cases = |it: &char| it.is_ascii_alphabetic() || self.flags.unicode_case && !it.is_ascii();
        match char::from_u32(code).filter(|character| !(self.flags.ignores_case && has_cases(character))) {
            Some(character) => {
                Piece { regex: format!(r"\x{{{code:x}}}"), shape: Shape::Literal(character.into()), ..Piece::default() }
            }
            None => Piece::class(self.folded(format!("[{}]", self.range(code, code)))),
        }
    }

    fn escaped_atom(&mut self) -> Result<Piece, Fault> {
        if !self.rest.starts_with('0')
            && let Some((group, rest)) = group_number(self.rest, self.result.group_names.len())
        {
            self.rest = rest;
            return self.reference(group);
        }
        Ok(match self.next().ok_or(Fault::Invalid("it ends with a backslash"))? {
            'A' => Piece::assertion(r"\A"),
            'z' => Piece::assertion(r"\z"),
            'Z' => Piece::assertion(self.line_end(false)),
            'G' => {
                (self.result.backtracks, self.result.anchors.last_match) = (true, true);
                // A search gives up at the first failure of a leading `\G`, even of one in a look-behind.
                Piece::assertion(if self.is_behind { r"(?:\G|\b\B)" } else { r"\G" })
            }
            'X' => return Err(Fault::Unsupported(r"its \X")),
            'b' if self.rest.starts_with("{g}") => return Err(Fault::Unsupported(r"its \b{g}")),
            letter @ ('b' | 'B') => Piece::assertion(self.word_boundary(letter == 'b')),
            'R' => Piece { regex: format!(r"(?:\r\n|[\x0b\x0c{LINE_END}])"), ..Piece::default() },
            'k' if self.take("<") => {
                let name = self.take_until('>')?;
                self.reference(self.result.group_named(name).ok_or(Fault::Invalid("it refers to an unknown group"))?)?
            }
            other => match self.escape(other)? {
                Escape::Character(code) => self.literal(code),
                Escape::Class(class) => Piece::class(class),
            },
        })
    }

    fn reference(&mut self, group: usize) -> Result<Piece, Fault> {
        if self.is_behind {
            return Err(Fault::Invalid("a look-behind has no greatest length"));
        }
        self.result.backtracks = true;
        self.result.folds_unicode |= self.flags.unicode_case;
        let regex = format!(r"(?{}:\{group})", if self.flags.ignores_case { "i" } else { "" });
        Ok(Piece { regex, can_be_empty: true, ..Piece::default() })
    }

    fn group(&mut self) -> Result<Option<Piece>, Fault> {
        let (outer_flags, was_behind, earlier_groups) = (self.flags, self.is_behind, self.result.group_names.len());
        let special = ["?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|opening| self.take(opening));
        let opening = if let Some(opening) = special {
            self.result.backtracks = true;
            self.is_unbounded &= !opening.starts_with("?<");
            self.is_behind = opening.starts_with("?<") || was_behind && opening == "?>";
            opening
        } else if self.take("?<") {
            let name = self.take_until('>')?;
            let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(|character| character.is_ascii_alphanumeric());
            if !is_name || self.result.group_named(name).is_some() {
                return Err(Fault::Invalid("a group's name must be new, and of letters and digits"));
            }
            self.result.group_names.push(Some(name.into()));
            ""
        } else if self.take("?") {
            if self.read_flags()? == ')' {
                return Ok(None);
            }
            "?:"
        } else {
            self.result.group_names.push(None);
            ""
        };
        let inner = self.alternatives()?;
        if !self.take(")") {
            return Err(Fault::Invalid("a group is not closed"));
        }
        (self.flags, self.is_behind) = (outer_flags, was_behind);
        let regex = format!("({opening}{})", inner.regex);
        if special.is_some_and(|opening| opening != "?>") {
            return Ok(Some(Piece::assertion(regex)));
        }
        let captures = self.result.group_names.len() > earlier_groups;
        let shape = if matches!(inner.shape, Shape::Class | Shape::Run) { inner.shape } else { Shape::Other };
        Ok(Some(Piece { regex, shape, can_be_empty: inner.can_be_empty, captures, is_assertion: false }))
    }

    /// Returns the `)` or the `:` that ends them.
    fn read_flags(&mut self) -> Result<char, Fault> {
        let mut is_on = true;
        loop {
            match self.next() {
                Some(end @ (')' | ':')) => return Ok(end),
                Some('-') if is_on => is_on = false,
                Some('i') => self.flags.ignores_case = is_on,
                Some('u') => self.flags.unicode_case = is_on,
                Some('U') => (self.flags.unicode_classes, self.flags.unicode_case) = (is_on, is_on),
                Some('m') => self.flags.multiline = is_on,
                Some('s') => self.flags.dot_is_any = is_on,
                Some('d') => self.flags.unix_lines = is_on,
                Some('x') => self.flags.comments = is_on,
                Some('c') => return Err(Fault::Unsupported("its flag c")),
                _ => return Err(Fault::Invalid("it has an unknown flag or kind of group")),
            }
        }
    }
}

//! `^`, `$` and `\b`. Each has a usual form, which is fast, and an exact form for the texts that need it.

use std::sync::LazyLock;

use regex::Regex;

use super::syntax::Reader;

pub const LINE_END: &str = r"[\n\r\x{85}\x{2028}\x{2029}]";
const RARE_LINE_ENDS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Which anchors a pattern has, of those that the crates place differently in some texts.
#[derive(Clone, Copy, Default)]
pub struct Anchors {
    pub last_line: bool,
    pub lines: bool,
    pub words: bool,
    pub last_match: bool,
}

impl Anchors {
    #[inline]
    pub fn agree_on(self, text: &str) -> bool {
        static DISPUTED_IN_WORDS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"[\w--[\p{L}\p{Nd}_]]").expect("the classes exist"));
        !(self.last_line && (text.ends_with('\n') || text.ends_with(RARE_LINE_ENDS))
            || self.lines && (text.is_empty() || text.ends_with('\n') || text.contains(RARE_LINE_ENDS))
            || self.words && !text.is_ascii() && DISPUTED_IN_WORDS.is_match(text))
    }
}

impl Reader<'_> {
    fn anchor(&mut self, usual: &str, exact: String) -> String {
        self.result.backtracks |= self.is_exact;
        if self.is_exact { exact } else { usual.into() }
    }

    /// No line starts at the end of the text, or between `\r` and `\n`.
    pub fn line_start(&mut self) -> String {
        self.result.anchors.lines = true;
        let after_end =
            if self.flags.unix_lines { r"(?<=\n)".into() } else { format!(r"(?<={LINE_END})(?!(?<=\r)\n)") };
        self.anchor("(?m:^)", format!(r"(?!\z)(?:\A|{after_end})"))
    }

    pub fn line_end(&mut self, of_any_line: bool) -> String {
        let end = if self.flags.unix_lines { r"\n".into() } else { format!(r"\r\n|(?!(?<=\r)\n){LINE_END}") };
        if of_any_line {
            self.result.anchors.lines = true;
            return self.anchor("(?m:$)", format!(r"(?={end}|\z)"));
        }
        self.result.anchors.last_line = true;
        self.anchor(r"\z", format!(r"(?=(?:{end})?\z)"))
    }

    /// A word is made of letters, digits and `_`, and of the marks that follow a letter or a digit.
    pub fn word_boundary(&mut self, is_wanted: bool) -> String {
        let usual = if is_wanted { r"\b" } else { r"\B" };
        if self.flags.unicode_classes {
            return usual.into();
        }
        self.result.anchors.words = true;
        let base = r"(?<=[\p{L}\p{Nd}]\p{Mn}*)";
        let (before, after) = (format!("(?:(?<=_)|{base})"), format!(r"(?:(?=[\p{{L}}\p{{Nd}}_])|(?=\p{{Mn}}){base})"));
        let sign = if is_wanted { '=' } else { '!' };
        self.anchor(usual, format!("(?{sign}{before}(?!{after})|(?!{before}){after})"))
    }
}

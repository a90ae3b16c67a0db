//! The two kinds of name pattern: JDBC's, and that of `SHOW ... LIKE`. Both ignore case.

use std::fmt;

use regex::{Regex, RegexBuilder};

use crate::error::{ErrorKind, Result, bail};

/// Compiling a pattern takes hundreds of bytes for each of its own.
const MAX_BYTES: usize = 16 << 10;

/// `None` matches every name.
#[derive(Clone, Debug)]
pub struct Pattern(Option<(String, Regex)>);

impl Pattern {
    /// `%` is any run and `_` any character, unless a backslash comes first. Hive passes the rest on
    /// as a regular expression, so impyla sends `.*` for a run; Kyuubi also takes `*`.
    pub fn jdbc(pattern: Option<String>) -> Result<Self> {
        Self::new(pattern.filter(|pattern| !["", "%", ".*"].contains(&pattern.as_str())), |pattern| {
            let (mut regex, mut characters) = (String::new(), pattern.chars().peekable());
            while let Some(character) = characters.next() {
                match character {
                    '.' if characters.peek() == Some(&'*') => {}
                    '%' | '*' => regex.push_str(".*"),
                    '_' => regex.push('.'),
                    '\\' => regex.push_str(&regex::escape(&characters.next().unwrap_or('\\').to_string())),
                    other => regex.push_str(&regex::escape(&other.to_string())),
                }
            }
            regex
        })
    }

    /// As in Spark, `*` is any run and the rest is a regular expression, so `|` separates choices.
    pub(super) fn show(pattern: Option<String>) -> Result<Self> {
        Self::new(pattern, |pattern| pattern.trim().replace('*', ".*"))
    }

    fn new(pattern: Option<String>, translate: impl FnOnce(&str) -> String) -> Result<Self> {
        let Some(pattern) = pattern else { return Ok(Self(None)) };
        if pattern.len() > MAX_BYTES {
            bail!(LimitExceeded, "A name pattern has more than {MAX_BYTES} bytes.");
        }
        let regex = RegexBuilder::new(&format!("^(?s:{})$", translate(&pattern))).case_insensitive(true).build();
        let regex =
            regex.map_err(|_| ErrorKind::InvalidValue.error(format!("'{pattern}' is not a valid name pattern.")))?;
        Ok(Self(Some((pattern, regex))))
    }

    pub(super) fn matches(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|(_, regex)| regex.is_match(name))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_ref().map_or("%", |(pattern, _)| pattern))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matching(pattern: Result<Pattern>) -> String {
        let pattern = pattern.unwrap();
        ["a_b", "axb", "a.b", "Orders"].into_iter().filter(|name| pattern.matches(name)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn jdbc_patterns() {
        let all = "a_b axb a.b Orders";
        let cases = [("", all), ("%", all), (".*", all), ("*", all), ("a_b", "a_b axb a.b"), (r"a\_b", "a_b")];
        for (pattern, expected) in cases.into_iter().chain([("a.b", "a.b"), ("ORD%", "Orders"), ("(", "")]) {
            assert_eq!(matching(Pattern::jdbc(Some(pattern.into()))), expected, "{pattern}");
        }
    }

    #[test]
    fn a_huge_pattern_is_refused() {
        assert_eq!(Pattern::jdbc(Some("x".repeat(MAX_BYTES + 1))).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }

    #[test]
    fn show_patterns() {
        for (pattern, expected) in [("a_b", "a_b"), ("ax*|ord*", "axb Orders"), ("%", "")] {
            assert_eq!(matching(Pattern::show(Some(pattern.into()))), expected, "{pattern}");
        }
    }
}

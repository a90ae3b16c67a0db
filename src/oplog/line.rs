//! How an event becomes lines.
//!
//! Invariant: only the first line of an event starts with a time and a level. The rest start with
//! `  | `, and control characters are spelled out, so no text from a user can pass for a line of ours.

use std::fmt::Write;
use std::time::SystemTime;

use tracing::Level;

/// Longer lines are folded, so that any line fits any reply.
const MAX_LINE_BYTES: usize = 16 << 10;
const CONTINUATION: &str = "\n  | ";

/// The lines of one event, each ending with a newline.
pub(super) fn render(level: Level, message: &str) -> String {
    let mut out = String::with_capacity(message.len() + 40);
    write!(out, "{} {level:<5} ", humantime::format_rfc3339_millis(SystemTime::now()))
        .expect("a String takes every write");
    let mut line_start = 0;
    for (number, line) in message.trim_end().lines().enumerate() {
        if number > 0 {
            line_start = out.len();
            out.push_str(CONTINUATION);
        }
        for c in line.chars() {
            if out.len() - line_start >= MAX_LINE_BYTES {
                line_start = out.len();
                out.push_str(CONTINUATION);
            }
            if is_unsafe(c) { out.extend(c.escape_default()) } else { out.push(c) }
        }
    }
    out.push('\n');
    out
}

/// Characters that move a terminal's cursor, break a line, or reorder what follows them.
pub fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_cannot_forge_a_line() {
        let text = render(Level::INFO, "a\r\n2027-01-01T00:00:00.000Z INFO  b\rc\x1b[2K\u{2028}\u{85}é");
        let (_, rest) = text.split_once(' ').unwrap();
        assert_eq!(rest, "INFO  a\n  | 2027-01-01T00:00:00.000Z INFO  b\\rc\\u{1b}[2K\\u{2028}\\u{85}é\n");
    }

    #[test]
    fn long_lines_are_folded_and_nothing_is_cut() {
        let message = "é".repeat(3 * MAX_LINE_BYTES);
        let text = render(Level::INFO, &message);
        assert!(text.lines().all(|line| line.len() < MAX_LINE_BYTES + 8));
        assert!(text.replace(CONTINUATION, "").trim_end().ends_with(&message));
    }
}

//! What standard error shows of a statement: a bar in a terminal, lines elsewhere, and its warnings in both.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use super::output::harmless;
use crate::progress::phrases;

/// A quicker statement is over before a bar could be read.
const BAR_AFTER: Duration = Duration::from_millis(150);
const LINK_AFTER: Duration = Duration::from_secs(1);
const BAR_WIDTH: usize = 40;
const CLEAR_LINE: &str = "\r\x1b[2K";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Talk {
    Nothing,
    Progress,
    Log,
}

pub(super) struct Display {
    talk: Talk,
    started: Instant,
    in_terminal: bool,
    is_drawn: bool,
    /// Its page in the monitor, until that has been shown.
    link: Option<String>,
    /// Whether the last line that had a level was shown, and so the lines that continue it.
    is_in_warning: bool,
}

impl Display {
    pub fn new(talk: Talk) -> Self {
        let in_terminal = std::io::stderr().is_terminal();
        Self { talk, started: Instant::now(), in_terminal, is_drawn: false, link: None, is_in_warning: false }
    }

    pub fn running(&mut self, fraction: f64, note: &str) {
        if let Some(link) = self.link.take_if(|_| self.started.elapsed() > LINK_AFTER) {
            self.say(&format!("Follow it at {link}"));
        }
        let time_left = Some(note).filter(|note| !note.starts_with("STAGES")).map(|note| format!(", {note}"));
        let so_far = phrases::duration(self.started.elapsed());
        let done = ((fraction * BAR_WIDTH as f64) as usize).min(BAR_WIDTH);
        let bar = format!("\x1b[36m{}\x1b[0;2m{}\x1b[0m", "━".repeat(done), "─".repeat(BAR_WIDTH - done));
        let (percent, time_left) = ((fraction * 100.0) as u8, time_left.unwrap_or_default());
        self.draw(&format!("{bar} {percent}% in {so_far}{}", harmless(&time_left, false)));
    }

    /// Rows are about to be printed. Where they go to the terminal, they show their own progress.
    pub fn fetching(&mut self, rows: u64) {
        if std::io::stdout().is_terminal() {
            self.clear();
        } else {
            self.draw(&format!("Fetched {}", phrases::count(rows, "row")));
        }
    }

    pub fn log_line(&mut self, line: &str) {
        let (level, message) = line.split_once(' ').and_then(|(_, rest)| rest.split_once(' ')).unwrap_or_default();
        let message = message.trim_start();
        if self.talk == Talk::Log {
            self.say(line);
        } else if line.starts_with(' ') {
            self.is_in_warning.then(|| self.say(line));
        } else {
            // A failure is reported once, at the end.
            self.is_in_warning = level == "WARN" && !message.starts_with("Failed after");
            if self.is_in_warning {
                self.say(&format!("Warning: {message}"));
            } else if let Some(link) = message.strip_prefix("Tracking URL = ") {
                self.link = Some(link.to_owned());
            } else if let Some(figures) = message.strip_prefix("Job TaskMetrics: ").filter(|_| !self.in_terminal)
                && self.started.elapsed() > BAR_AFTER
            {
                let after_tasks = figures.split_once(' ').map_or(figures, |(_, rest)| rest);
                self.say(after_tasks.split(" [Stage-0").next().unwrap_or(after_tasks));
            }
        }
    }

    /// `outcome` says what a statement that succeeded has done.
    pub fn end(mut self, outcome: Option<&str>) {
        self.clear();
        if let Some(outcome) = outcome.filter(|_| self.talk != Talk::Nothing) {
            tell!("{outcome} in {}", phrases::duration(self.started.elapsed()));
        }
    }

    fn draw(&mut self, line: &str) {
        if self.in_terminal && self.talk != Talk::Nothing && self.started.elapsed() >= BAR_AFTER {
            // With wrapping off, so that in a narrow window too it stays on the one line that can be drawn over.
            std::io::stderr().write_all(format!("{CLEAR_LINE}\x1b[?7l{line}\x1b[?7h").as_bytes()).ok();
            self.is_drawn = true;
        }
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            write!(std::io::stderr(), "{CLEAR_LINE}").ok();
        }
    }

    fn say(&mut self, line: &str) {
        self.clear();
        tell!("{}", harmless(line, false));
    }
}

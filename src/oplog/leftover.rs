//! The log of a statement that was open when its gateway was killed.

use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use serde::de::DeserializeOwned;

pub struct Leftover(pub(super) PathBuf);

pub struct Contents<T> {
    pub opening: T,
    pub lines: Vec<String>,
    /// If the statement had ended.
    pub closing: Option<T>,
}

impl Leftover {
    pub fn last_written(&self) -> io::Result<SystemTime> {
        self.0.metadata()?.modified()
    }

    pub fn read<T: DeserializeOwned>(&self) -> io::Result<Contents<T>> {
        let bytes = fs::read(&self.0)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines();
        let opening = serde_json::from_str(lines.next().unwrap_or_default())?;
        // No line of the log itself starts as JSON does.
        let (closing, lines): (Vec<_>, Vec<_>) = lines.map(String::from).partition(|line| line.starts_with('{'));
        Ok(Contents { opening, lines, closing: closing.last().and_then(|line| serde_json::from_str(line).ok()) })
    }

    /// What cannot be removed is found again by the next start.
    pub fn remove(self) {
        fs::remove_file(&self.0).ok();
        self.0.parent().map(fs::remove_dir);
    }
}

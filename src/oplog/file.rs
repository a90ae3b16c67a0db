//! One operation's log: a file that only grows, by whole lines, and is read by position.
//!
//! The file opens with a line of JSON that says what the statement is, and closes with one that says how it ended.
//! Readers see neither. They are for the restart after a crash, which finds nothing else of the statement.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use parking_lot::Mutex;
use serde::Serialize;
use tracing::{Level, error};

use super::{SessionFolder, line};
use crate::ids::OperationId;
use crate::settings::{LogLevel, Secrets};

/// The most that one read returns. It is far above the longest line, so every read makes progress.
const READ_BYTES: u64 = 1 << 20;

const GATHERED_BYTES: usize = 16 << 10;

/// How far one reader has come. The default is the start.
#[derive(Clone, Copy, Debug, Default)]
pub struct LogPosition {
    offset: u64,
    saw_failure: bool,
}

pub struct OperationLog {
    id: OperationId,
    level: LogLevel,
    secrets: Secrets,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    file: Option<LogFile>,
    /// Where the lines start, after the opening.
    start: u64,
    /// The bytes of whole lines. What a failed write left beyond them is never read.
    length: u64,
    /// Lines that wait to go in one write, while the log is gathering.
    unwritten: Vec<u8>,
    is_gathering: bool,
    /// Once the file has failed: the line that tells its readers so.
    failure: Option<String>,
    /// The only thread that may still add lines.
    last_writer: Option<ThreadId>,
}

struct LogFile {
    /// `None` once sealed. An ended statement can stay open for hours, and must not hold a descriptor that long.
    open: Option<File>,
    path: PathBuf,
    _folder: Arc<SessionFolder>,
}

impl LogFile {
    fn read_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        match &self.open {
            _ if bytes.is_empty() => Ok(()),
            Some(file) => file.read_exact_at(bytes, offset),
            None => File::open(&self.path)?.read_exact_at(bytes, offset),
        }
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        // It is already gone if somebody cleared the folder.
        fs::remove_file(&self.path).ok();
    }
}

impl OperationLog {
    /// Never fails: a log that cannot be written says so to its reader and in the server's log.
    pub fn create(
        folder: &Arc<SessionFolder>,
        id: OperationId,
        level: LogLevel,
        secrets: Secrets,
        opening: &impl Serialize,
    ) -> Self {
        let (path, opening) = (folder.file_path(id), json_line(opening));
        let mut state = State { start: opening.len() as u64, ..State::default() };
        let created = folder.create_file(&path).and_then(|file| {
            let log = state.file.insert(LogFile { open: None, path, _folder: Arc::clone(folder) });
            log.open.insert(file).write_all(&opening)
        });
        created.unwrap_or_else(|cause| state.fail(id, &cause));
        Self { id, level, secrets, state: Mutex::new(state) }
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    pub(super) fn level(&self) -> LogLevel {
        self.level
    }

    /// `lines` ends with a newline, and is written whole or not at all.
    pub(super) fn append(&self, lines: &str) {
        let mut state = self.state.lock();
        if state.last_writer.is_some_and(|last| last != thread::current().id()) {
            return;
        }
        state.unwritten.extend_from_slice(lines.as_bytes());
        if !state.is_gathering || state.unwritten.len() > GATHERED_BYTES {
            state.write(self.id, &[]);
        }
    }

    /// Lines wait in memory until [`Self::write_through`], a read or the seal. A write for each line would be a tenth
    /// of a quick statement's time.
    pub fn gather(&self) {
        self.state.lock().is_gathering = true;
    }

    pub fn write_through(&self) {
        let mut state = self.state.lock();
        state.is_gathering = false;
        state.write(self.id, &[]);
    }

    /// Drops the lines of other threads from now on, so that what this one logs before the seal comes last.
    pub fn claim_last_word(&self) {
        self.state.lock().last_writer = Some(thread::current().id());
    }

    /// Makes the last line so far the last line for good.
    pub fn seal(&self, closing: &impl Serialize) {
        let mut state = self.state.lock();
        state.write(self.id, &json_line(closing));
        state.is_gathering = false;
        state.file.iter_mut().for_each(|log| log.open = None);
    }

    /// Removes the file. Later writes are dropped, and later reads find nothing.
    pub fn close(&self) {
        *self.state.lock() = State::default();
    }

    /// Up to `max_lines` lines after `position`, which it moves past them. It never waits for more.
    pub fn read(&self, position: &mut LogPosition, max_lines: usize) -> Vec<String> {
        let mut state = self.state.lock();
        state.write(self.id, &[]);
        let mut bytes = vec![0; state.length.saturating_sub(position.offset).min(READ_BYTES) as usize];
        if let Some(Err(cause)) = state.file.as_ref().map(|log| log.read_at(&mut bytes, state.start + position.offset))
        {
            bytes.clear();
            state.length = position.offset;
            state.fail(self.id, &cause);
        }
        let whole_lines = bytes.split_inclusive(|&byte| byte == b'\n').map_while(|line| line.strip_suffix(b"\n"));
        let mut lines = Vec::new();
        for line in whole_lines.take(max_lines) {
            position.offset += line.len() as u64 + 1;
            lines.push(String::from_utf8_lossy(line).into_owned());
        }
        if position.offset >= state.length && lines.len() < max_lines && !position.saw_failure {
            position.saw_failure = state.failure.is_some();
            lines.extend(state.failure.clone());
        }
        lines
    }
}

fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::with_capacity(1024);
    serde_json::to_writer(&mut line, value).expect("a Vec takes every write");
    line.push(b'\n');
    line
}

impl State {
    /// Writes the lines that wait, and after them `closing`, which readers do not see.
    fn write(&mut self, id: OperationId, closing: &[u8]) {
        let mut bytes = std::mem::take(&mut self.unwritten);
        let Self { file: Some(LogFile { open: Some(file), .. }), failure: None, .. } = self else { return };
        bytes.extend_from_slice(closing);
        match file.write_all(&bytes) {
            Ok(()) => self.length += (bytes.len() - closing.len()) as u64,
            Err(cause) => self.fail(id, &cause),
        }
    }

    fn fail(&mut self, id: OperationId, cause: &io::Error) {
        // Outside the operation's span, or the event would come straight back to this log.
        error!(parent: None, "cannot write the log of statement {id}: {cause}");
        let notice = format!("The rest of this log cannot be written, which does not affect the statement: {cause}");
        self.failure = Some(line::render(Level::WARN, &notice).trim_end().to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::SessionId;
    use crate::oplog::LogFolder;

    fn log_in(root: &tempfile::TempDir) -> OperationLog {
        let folder = LogFolder::open(root.path().into()).0.session(SessionId::generate());
        OperationLog::create(&folder, OperationId::generate(), LogLevel::Execution, Secrets::default(), &"opening")
    }

    #[test]
    fn no_other_thread_logs_after_the_last_word() {
        let root = tempfile::tempdir().unwrap();
        let log = log_in(&root);
        log.claim_last_word();
        log.append("Stopped\n");
        thread::scope(|scope| drop(scope.spawn(|| log.append("Left the queue\n"))));
        assert_eq!(log.read(&mut LogPosition::default(), 10), ["Stopped"]);
    }

    #[test]
    fn a_reader_racing_with_writers_sees_each_line_once_and_whole() {
        let root = tempfile::tempdir().unwrap();
        let log = log_in(&root);
        let (mut position, mut seen) = (LogPosition::default(), Vec::new());
        let line = |writer: usize, number: usize| format!("{writer} {number:04} {}", "é".repeat(number));
        std::thread::scope(|scope| {
            let log = &log;
            let writers: Vec<_> = (0..4)
                .map(|writer| scope.spawn(move || (0..1000).for_each(|n| log.append(&(line(writer, n) + "\n")))))
                .collect();
            while writers.iter().any(|writer| !writer.is_finished()) {
                seen.extend(log.read(&mut position, 7));
            }
        });
        seen.extend(
            std::iter::repeat_with(|| log.read(&mut position, usize::MAX)).take_while(|it| !it.is_empty()).flatten(),
        );
        seen.sort_by_key(|line| line.as_bytes()[0]);
        assert!(seen.into_iter().eq((0..4).flat_map(|writer| (0..1000).map(move |n| line(writer, n)))));
    }

    #[test]
    fn late_writes_do_not_bring_the_file_back() {
        let root = tempfile::tempdir().unwrap();
        let log = log_in(&root);
        log.append("last\n");
        log.seal(&"closing");
        log.append("late\n");
        assert_eq!(log.read(&mut LogPosition::default(), 10), ["last"]);
        log.close();
        log.append("later\n");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_full_disk_is_reported_once_after_the_lines_before_it() {
        let root = tempfile::tempdir().unwrap();
        let log = log_in(&root);
        log.append("kept\n");
        let full = File::options().write(true).open("/dev/full").unwrap();
        log.state.lock().file.as_mut().unwrap().open = Some(full);
        log.append("lost\n");
        log.seal(&"closing");

        let mut position = LogPosition::default();
        let lines = log.read(&mut position, 10);
        assert!(
            matches!(&lines[..], [kept, notice] if kept == "kept" && notice.contains("No space left")),
            "{lines:?}"
        );
        assert_eq!(log.read(&mut position, 10), [""; 0]);
    }
}

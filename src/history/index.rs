//! What a search needs of one segment, copied to scratch files so that it costs neither memory nor the source's folder.
//!
//! There are three: rows of one size, which filters and plots scan; the text that is searched; and the summaries that
//! a page shows. Memory holds one small `Block` for each thousand statements.

use std::hash::{BuildHasher, Hash, RandomState};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bytes::{Buf, BufMut};
use parking_lot::Mutex;
use tempfile::{SpooledTempFile, spooled_tempfile_in};
use uuid::Uuid;

use super::record::{LISTED_SQL_BYTES, StatementState, Summary};
use crate::ids::OperationId;

const BLOCK_ROWS: u64 = 1024;
const BLOCK_TEXT_BYTES: u64 = 1 << 20;
const ROW_BYTES: u64 = 73;
/// A scratch file stays in memory up to this size, so a short run's segment takes no descriptors.
const SPOOLED_BYTES: usize = 16 << 10;

pub(super) struct SegmentIndex {
    path: PathBuf,
    files: Mutex<Files>,
}

struct Files {
    rows: Scratch,
    text: Scratch,
    summaries: Scratch,
    blocks: Vec<Block>,
    first: Option<OperationId>,
}

/// Statements that were archived one after another.
#[derive(Clone)]
pub(super) struct Block {
    rows: Range<u64>,
    text: Range<u64>,
    pub oldest: OperationId,
    pub newest: OperationId,
    pub last_complete_time: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub id: OperationId,
    pub state: StatementState,
    /// These two are `fingerprint`s.
    pub user: u64,
    pub session: u64,
    pub create_time: u64,
    pub elapsed_millis: f64,
    pub frame_at: u64,
    summary_at: u64,
    summary_length: u32,
    pub text_length: u32,
}

/// Its key is this process's own, so nobody can choose a name that shares another's.
pub(super) fn fingerprint(value: impl Hash) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(value)
}

/// Text as it is searched: in lower case, with one space for any white space.
pub(super) fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.to_lowercase().split_whitespace() {
        folded.push_str(word);
        folded.push(' ');
    }
    folded.pop();
    folded
}

pub(super) fn searched_text(sql: &str, summary: &Summary) -> String {
    summary.error.iter().fold(folded(sql), |text, error| text + "\n" + &folded(&error.message))
}

impl SegmentIndex {
    pub fn new(path: PathBuf, scratch: &Path) -> Self {
        let [rows, text, summaries] = [(); 3].map(|()| Scratch {
            file: spooled_tempfile_in(SPOOLED_BYTES, scratch),
            written: 0,
            unwritten: Vec::new(),
        });
        Self { path, files: Mutex::new(Files { rows, text, summaries, blocks: Vec::new(), first: None }) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&self, frame_at: u64, mut summary: Summary) -> io::Result<()> {
        let sql = std::mem::take(&mut summary.sql);
        let (text, summary) = (searched_text(&sql, &summary), summary.with_sql(&sql, LISTED_SQL_BYTES));
        let Files { rows, text: texts, summaries, blocks, first } = &mut *self.files.lock();
        let (id, summary_at) = (summary.id, summaries.end());
        first.get_or_insert(id);
        let is_full = |it: &Block| {
            it.rows.end - it.rows.start >= BLOCK_ROWS * ROW_BYTES || it.text.end - it.text.start >= BLOCK_TEXT_BYTES
        };
        if blocks.last().is_none_or(is_full) {
            [&mut *rows, texts, summaries].into_iter().try_for_each(Scratch::flush)?;
            let (rows, text) = (rows.end()..rows.end(), texts.end()..texts.end());
            blocks.push(Block { rows, text, oldest: id, newest: id, last_complete_time: 0 });
        }
        serde_json::to_writer(&mut summaries.unwritten, &summary)?;
        texts.unwritten.put_slice(text.as_bytes());
        let row = Row {
            id,
            state: summary.state,
            user: fingerprint(&summary.user),
            session: fingerprint(summary.session_id),
            create_time: summary.create_time,
            elapsed_millis: summary.elapsed_millis,
            frame_at,
            summary_at,
            summary_length: (summaries.end() - summary_at) as u32,
            text_length: text.len() as u32,
        };
        row.write(&mut rows.unwritten);

        let block = blocks.last_mut().expect("one was just added if there was none");
        (block.rows.end, block.text.end) = (rows.end(), texts.end());
        (block.oldest, block.newest) = (block.oldest.min(id), block.newest.max(id));
        block.last_complete_time = block.last_complete_time.max(summary.complete_time.unwrap_or_default());
        Ok(())
    }

    /// Frees the memory of what was added last.
    pub fn flush(&self) -> io::Result<()> {
        let Files { rows, text, summaries, .. } = &mut *self.files.lock();
        [rows, text, summaries].into_iter().try_for_each(Scratch::flush)
    }

    /// The id of its first statement, which a copy of it shares.
    pub fn first(&self) -> Option<OperationId> {
        self.files.lock().first
    }

    pub fn statements(&self) -> u64 {
        self.files.lock().rows.end() / ROW_BYTES
    }

    pub fn blocks(&self) -> Vec<Block> {
        self.files.lock().blocks.clone()
    }

    pub fn rows(&self, block: &Block) -> io::Result<Vec<Row>> {
        let mut bytes = Vec::new();
        self.files.lock().rows.read(block.rows.clone(), &mut bytes)?;
        Ok(bytes.chunks_exact(ROW_BYTES as usize).map(Row::read).collect())
    }

    /// That of each of the block's rows, one after another.
    pub fn text(&self, block: &Block, text: &mut Vec<u8>) -> io::Result<()> {
        self.files.lock().text.read(block.text.clone(), text)
    }

    pub fn summary(&self, row: &Row) -> io::Result<Summary> {
        let mut json = Vec::new();
        self.files.lock().summaries.read(row.summary_at..row.summary_at + u64::from(row.summary_length), &mut json)?;
        Ok(serde_json::from_slice(&json)?)
    }
}

impl Row {
    fn write(&self, out: &mut Vec<u8>) {
        out.put_u128(Uuid::from(self.id).as_u128());
        out.put_u8(self.state as u8);
        for number in [self.user, self.session, self.create_time, self.frame_at, self.summary_at] {
            out.put_u64_le(number);
        }
        out.put_f64_le(self.elapsed_millis);
        out.put_u32_le(self.summary_length);
        out.put_u32_le(self.text_length);
    }

    fn read(mut bytes: &[u8]) -> Self {
        Self {
            id: Uuid::from_u128(bytes.get_u128()).into(),
            state: StatementState::ALL[usize::from(bytes.get_u8())],
            user: bytes.get_u64_le(),
            session: bytes.get_u64_le(),
            create_time: bytes.get_u64_le(),
            frame_at: bytes.get_u64_le(),
            summary_at: bytes.get_u64_le(),
            elapsed_millis: bytes.get_f64_le(),
            summary_length: bytes.get_u32_le(),
            text_length: bytes.get_u32_le(),
        }
    }
}

/// A file with no name, which is gone when the process is.
struct Scratch {
    file: SpooledTempFile,
    written: u64,
    unwritten: Vec<u8>,
}

impl Scratch {
    fn end(&self) -> u64 {
        self.written + self.unwritten.len() as u64
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.unwritten.is_empty() {
            self.file.seek(SeekFrom::Start(self.written))?;
            self.file.write_all(&self.unwritten)?;
            self.written += std::mem::take(&mut self.unwritten).len() as u64;
        }
        Ok(())
    }

    fn read(&mut self, range: Range<u64>, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.flush()?;
        bytes.resize((range.end - range.start) as usize, 0);
        self.file.seek(SeekFrom::Start(range.start))?;
        self.file.read_exact(bytes)
    }
}

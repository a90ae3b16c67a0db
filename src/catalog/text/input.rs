//! A text file's bytes, decompressed, behind a window that holds little more than the record being read.

use std::fmt::Display;
use std::io::Read;

use datafusion::object_store::ObjectMeta;

use super::compression;
use crate::catalog::listing::{self, DataFile};
use crate::error::{Error, Result};

const READ_BYTES: usize = 64 << 10;
/// Keeps an unclosed quote or bracket from drawing a whole file into memory.
pub const MAX_RECORD_BYTES: usize = 64 << 20;
const SAMPLE_BYTES: u64 = if cfg!(test) { 1 << 20 } else { 32 << 20 };
const SAMPLE_FILES: usize = 64;

pub struct Input {
    file: ObjectMeta,
    source: Box<dyn Read + Send>,
    /// Holds checked text. A character that a read cut in two waits in `cut_character`.
    window: String,
    cut_character: Vec<u8>,
    /// Where the unread part of `window` starts.
    start: usize,
    at_end: bool,
    bytes_read: u64,
    /// The line on which `window` starts. Lines within it are counted only when asked for.
    first_line: usize,
}

impl Input {
    pub fn open(file: &ObjectMeta) -> Result<Self> {
        let mut input = Self {
            file: file.clone(),
            source: compression::decompressed(file)?,
            window: String::new(),
            cut_character: Vec::new(),
            start: 0,
            at_end: false,
            bytes_read: 0,
            first_line: 1,
        };
        input.read_more()?;
        input.start = input.window.len() - input.window.trim_start_matches('\u{feff}').len();
        Ok(input)
    }

    pub fn file(&self) -> &ObjectMeta {
        &self.file
    }

    /// The text that has been read and not yet consumed.
    pub fn text(&self) -> &str {
        &self.window[self.start..]
    }

    /// Whether [`Self::text`] is all that is left of the file.
    pub fn at_end(&self) -> bool {
        self.at_end
    }

    /// Counted after decompression.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    pub fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// At least doubles [`Self::text`], so that parsing a long record again from its start stays linear.
    pub fn read_more(&mut self) -> Result<()> {
        if self.text().len() > MAX_RECORD_BYTES {
            return Err(self.error("the record is longer than 64 MiB. Look for a quote or bracket that is not closed."));
        }
        self.first_line = self.line_at(0);
        self.window.drain(..self.start);
        self.start = 0;

        let wanted = self.window.len().max(READ_BYTES);
        let mut bytes = std::mem::take(&mut self.cut_character);
        bytes.reserve(wanted);
        let read = self.source.by_ref().take(wanted as u64).read_to_end(&mut bytes);
        let read = read.map_err(|cause| listing::bad_file(&self.file, format!("{cause}. Replace or remove it.")))?;
        self.at_end = read < wanted;
        self.bytes_read += read as u64;

        match str::from_utf8(&bytes) {
            Ok(text) => self.window.push_str(text),
            Err(invalid) => {
                self.cut_character = bytes.split_off(invalid.valid_up_to());
                self.window.push_str(str::from_utf8(&bytes).unwrap_or_default());
                if invalid.error_len().is_some() || self.at_end {
                    return Err(self.error_at(self.window.len(), "the text is not UTF-8. Save the file as UTF-8."));
                }
            }
        }
        Ok(())
    }

    /// The line of the byte at `offset` in [`Self::text`].
    pub fn line_at(&self, offset: usize) -> usize {
        let before = &self.window.as_bytes()[..self.start + offset];
        let ending = if self.window.contains('\n') { b'\n' } else { b'\r' };
        self.first_line + before.iter().filter(|&&byte| byte == ending).count()
    }

    /// An error on the line where [`Self::text`] starts.
    pub fn error(&self, problem: impl Display) -> Error {
        self.error_at(0, problem)
    }

    pub fn error_at(&self, offset: usize, problem: impl Display) -> Error {
        listing::bad_file(&self.file, format!("line {}: {problem}", self.line_at(offset)))
    }
}

/// The text that columns are inferred from: the starts of files spread evenly over the table, in equal shares.
pub struct Sample<'a> {
    pub files: Vec<&'a ObjectMeta>,
    /// Whether all of the table has been seen.
    pub is_whole: bool,
}

impl<'a> Sample<'a> {
    pub fn of(files: &'a [DataFile]) -> Self {
        let count = files.len().min(SAMPLE_FILES);
        let spread = (0..count).map(|index| &files[index * (files.len() - 1) / (count - 1).max(1)].object);
        Self { files: spread.collect(), is_whole: count == files.len() }
    }

    /// Whether to go on to the next record of `input`.
    pub fn wants_more_of(&mut self, input: &Input) -> bool {
        let wants_more = input.at_end || input.bytes_read <= SAMPLE_BYTES / self.files.len() as u64;
        self.is_whole &= wants_more;
        wants_more
    }

    pub fn note(&self) -> Option<String> {
        (!self.is_whole).then(|| {
            format!(
                "Columns and types come from a sample of up to {} MiB in {SAMPLE_FILES} files. \
                 A column that appears only outside the sample is not part of the table.",
                SAMPLE_BYTES >> 20
            )
        })
    }
}

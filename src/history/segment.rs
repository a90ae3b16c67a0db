//! A segment of the archive: a file of frames, each of which holds one record and can be read without the others.
//!
//! `docs/monitor.md` gives the layout.
//!
//! After damage a reader looks for the next `FF`. UTF-8 never has that byte, so no statement's text can pass for a frame.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use bytes::{Buf, BufMut};
use zstd::bulk::Compressor;

use super::record::{Detail, Record, Summary};
use crate::error::{Error, ErrorKind, Result};
use crate::ids::OperationId;

pub const VERSION: u8 = 1;
const MARKER: [u8; 4] = [0xFF, b'T', b'G', VERSION];
const HEADER_BYTES: usize = 20;
/// Well above the longest statement, plan and log together, in JSON's longest spelling.
const MOST_DETAIL_BYTES: u64 = 512 << 20;
const READ_BYTES: usize = 256 << 10;

/// A name that no other segment has, of this gateway or another, and that sorts by time.
pub(super) fn new_name() -> String {
    let (now, mark) = (chrono::Utc::now().format("%Y%m%dT%H%M%S%3fZ"), uuid::Uuid::new_v4().as_fields().0);
    format!("{now}-{mark:08x}.v{VERSION}.statements")
}

/// The format's version if this is a segment's name.
pub(super) fn version_of(path: &Path) -> Option<u8> {
    let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
    name.strip_suffix(".statements")?.rsplit_once(".v")?.1.parse().ok()
}

pub(super) struct Encoder {
    compressor: Compressor<'static>,
}

impl Encoder {
    pub fn new() -> io::Result<Self> {
        Ok(Self { compressor: Compressor::new(1)? })
    }

    pub fn append(&mut self, record: &Record, out: &mut Vec<u8>) -> io::Result<()> {
        let summary = serde_json::to_vec(&record.summary)?;
        let detail = self.compressor.compress(&serde_json::to_vec(&record.detail)?)?;
        let (start, mut sum) = (out.len(), crc32fast::Hasher::new());
        sum.update(&summary);
        sum.update(&detail);
        out.put_slice(&MARKER);
        for number in [summary.len() as u32, detail.len() as u32, sum.finalize()] {
            out.put_u32_le(number);
        }
        out.put_u32_le(crc32fast::hash(&out[start..]));
        out.put_slice(&summary);
        out.put_slice(&detail);
        Ok(())
    }
}

/// Reads the whole frames of a segment in order, and steps over all else.
pub struct Frames<R> {
    reader: BufReader<R>,
    at: u64,
    length: u64,
    body: Vec<u8>,
    summary_length: usize,
    /// Where the last whole frame ended. What follows may be a frame that is still being written.
    pub read_to: u64,
    /// Whether it met bytes that no later write can make whole.
    pub met_damage: bool,
}

impl Frames<File> {
    pub(super) fn open(path: &Path, from: u64) -> io::Result<Self> {
        Self::new(File::open(path)?, from)
    }
}

impl<R: Read + Seek> Frames<R> {
    pub fn new(mut source: R, from: u64) -> io::Result<Self> {
        let length = source.seek(SeekFrom::End(0))?;
        source.seek(SeekFrom::Start(from))?;
        let reader = BufReader::with_capacity(READ_BYTES, source);
        Ok(Self { reader, at: from, length, body: Vec::new(), summary_length: 0, read_to: from, met_damage: false })
    }

    /// Where the next frame starts, and its summary.
    pub fn next_summary(&mut self) -> io::Result<Option<(u64, Summary)>> {
        while self.at + HEADER_BYTES as u64 <= self.length {
            let start = self.at;
            if let Some(summary) = self.read_frame()? {
                self.met_damage |= start > self.read_to;
                self.read_to = self.at;
                return Ok(Some((start, summary)));
            }
            self.reader.seek_relative(start as i64 + 1 - self.at as i64)?;
            // At the file's end this leaves the last byte, which is too little for a frame.
            self.at = start + self.reader.skip_until(MARKER[0])? as u64;
            self.reader.seek_relative(-1)?;
        }
        Ok(None)
    }

    /// That of the last summary.
    pub fn detail(&self) -> io::Result<Detail> {
        let json = zstd::Decoder::with_buffer(&self.body[self.summary_length..])?.take(MOST_DETAIL_BYTES);
        Ok(serde_json::from_reader(BufReader::new(json))?)
    }

    fn read_frame(&mut self) -> io::Result<Option<Summary>> {
        let (is_next, mut header) = (self.at == self.read_to, [0; HEADER_BYTES]);
        self.reader.read_exact(&mut header)?;
        self.at += HEADER_BYTES as u64;
        let mut numbers = &header[MARKER.len()..];
        let [summary, detail, body_sum, header_sum] = [(); 4].map(|()| numbers.get_u32_le());
        if !header.starts_with(&MARKER) || header_sum != crc32fast::hash(&header[..HEADER_BYTES - 4]) {
            self.met_damage |= is_next;
            return Ok(None);
        }
        let length = u64::from(summary) + u64::from(detail);
        if self.at + length > self.length {
            return Ok(None);
        }
        self.body.resize(length as usize, 0);
        self.reader.read_exact(&mut self.body)?;
        (self.at, self.summary_length) = (self.at + length, summary as usize);
        let is_whole = crc32fast::hash(&self.body) == body_sum;
        let summary = is_whole.then(|| serde_json::from_slice(&self.body[..self.summary_length]).ok()).flatten();
        self.met_damage |= summary.is_none();
        Ok(summary)
    }
}

pub(super) fn read_record(path: &Path, at: u64, id: OperationId) -> Result<Record> {
    let unreadable = |cause| Error::io(format!("read {}", path.display()), cause);
    let mut frames = Frames::open(path, at).map_err(unreadable)?;
    match frames.next_summary().map_err(unreadable)? {
        Some((_, summary)) if summary.id == id => Ok(Record { summary, detail: frames.detail().map_err(unreadable)? }),
        _ => Err(ErrorKind::Io.error(format!("The record of {id} in {} is damaged.", path.display()))),
    }
}

//! Appends records to a folder of segments, and removes the segments that are too old or too many.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use tracing::error;

use super::Record;
use super::segment::{self, Encoder};
use crate::error::{Error, Result};
use crate::paths::create_private_folder;
use crate::settings::Bytes;

/// Retention removes whole segments, so each holds at most this share of what is kept.
const SEGMENTS_KEPT: u32 = 8;
const MOST_SEGMENT_BYTES: u64 = 64 << 20;
const MOST_SEGMENT_AGE: Duration = Duration::from_secs(24 * 3600);
const TIDYING_PERIOD: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub max_age: Option<Duration>,
    pub max_size: Bytes,
}

pub struct Archive {
    folder: PathBuf,
    retention: Retention,
    encoder: Encoder,
    /// Each run starts its own, so nothing is ever written after a torn tail.
    open: Option<OpenSegment>,
    tidied: Option<Instant>,
}

struct OpenSegment {
    file: File,
    length: u64,
    since: Instant,
}

/// A segment of any gateway that writes in the folder.
pub(super) struct Listed {
    pub path: PathBuf,
    pub version: u8,
    pub length: u64,
    pub modified: SystemTime,
}

/// Sorted by name. A segment that goes meanwhile is left out.
pub(super) fn list(folder: &Path) -> io::Result<Vec<Listed>> {
    let mut segments = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let Some(version) = segment::version_of(&path) else { continue };
        match path.metadata() {
            Ok(facts) if facts.is_file() => {
                segments.push(Listed { path, version, length: facts.len(), modified: facts.modified()? });
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound && !path.is_symlink() => return Err(cause),
            _ => {}
        }
    }
    segments.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(segments)
}

impl Archive {
    pub fn open(folder: PathBuf, retention: Retention) -> Result<Self> {
        let encoder = create_private_folder(&folder).and_then(|()| Encoder::new());
        let encoder = encoder.map_err(|cause| Error::io(format!("use the archive {}", folder.display()), cause))?;
        Ok(Self { folder, retention, encoder, open: None, tidied: None })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// After a failure the records may be appended again: a reader shows each id once.
    pub fn append(&mut self, records: impl IntoIterator<Item = Record>) -> Result<()> {
        let (mut records, mut frames) = (records.into_iter().peekable(), Vec::new());
        let mut append = || {
            while records.peek().is_some() {
                let room = self.segment_bytes() - self.segment()?.length;
                frames.clear();
                while let Some(record) = records.next_if(|_| (frames.len() as u64) < room) {
                    self.encoder.append(&record, &mut frames)?;
                }
                self.open.as_mut().expect("a segment was just opened").write(&frames)?;
            }
            io::Result::Ok(())
        };
        append().map_err(|cause| Error::io(format!("write in the archive {}", self.folder.display()), cause))
    }

    fn segment_bytes(&self) -> u64 {
        (self.retention.max_size.0 as u64 / u64::from(SEGMENTS_KEPT)).clamp(1, MOST_SEGMENT_BYTES)
    }

    fn segment_age(&self) -> Duration {
        self.retention.max_age.map_or(MOST_SEGMENT_AGE, |age| MOST_SEGMENT_AGE.min(age / SEGMENTS_KEPT))
    }

    /// One that has room.
    fn segment(&mut self) -> io::Result<&OpenSegment> {
        if let Some(open) = &self.open {
            let is_removed = open.file.metadata()?.nlink() == 0;
            if is_removed || open.length >= self.segment_bytes() || open.since.elapsed() >= self.segment_age() {
                self.close();
                self.tidy();
            }
        }
        if self.open.is_none() {
            create_private_folder(&self.folder)?;
            let path = self.folder.join(segment::new_name());
            let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
            self.open = Some(OpenSegment { file, length: 0, since: Instant::now() });
        }
        Ok(self.open.as_ref().expect("it was just set"))
    }

    pub fn close(&mut self) {
        if let Some(Err(cause)) = self.open.take().map(|open| open.file.sync_data()) {
            error!("cannot sync the archive {}: {cause}", self.folder.display());
        }
    }

    pub(super) fn tidying_period(&self) -> Duration {
        self.segment_age().min(TIDYING_PERIOD)
    }

    pub(super) fn tidy_if_due(&mut self) {
        if self.tidied.is_none_or(|at| at.elapsed() >= self.tidying_period()) {
            self.tidy();
        }
    }

    fn tidy(&mut self) {
        self.tidied = Some(Instant::now());
        let Retention { max_age, max_size } = self.retention;
        // A folder that cannot be listed cannot be written either, and that is reported.
        let mut segments = list(&self.folder).unwrap_or_default();
        segments.sort_by_key(|segment| segment.modified);
        // There must be room for the open segment to fill.
        let room = self.segment_bytes().saturating_sub(self.open.as_ref().map_or(0, |open| open.length));
        let mut total = room + segments.iter().map(|segment| segment.length).sum::<u64>();
        for (newer, segment) in (0..segments.len()).rev().zip(&segments) {
            let is_old = max_age.is_some_and(|most| segment.modified.elapsed().is_ok_and(|age| age > most));
            if !is_old && (total <= max_size.0 as u64 || newer == 0) {
                break;
            }
            total -= segment.length;
            match fs::remove_file(&segment.path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    error!("cannot remove {}: {cause}", segment.path.display());
                }
                _ => {}
            }
        }
    }
}

impl OpenSegment {
    fn write(&mut self, frames: &[u8]) -> io::Result<()> {
        self.file.write_all_at(frames, self.length).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += frames.len() as u64;
        Ok(())
    }
}

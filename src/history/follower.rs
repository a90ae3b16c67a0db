//! Keeps the index of one archive folder up to date, reading each part of each segment once.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use serde::Serialize;
use tracing::{info, warn};
use utoipa::ToSchema;

use super::archive::{Listed, list};
use super::index::SegmentIndex;
use super::segment::{Frames, VERSION};

pub struct Follower {
    folder: PathBuf,
    scratch: PathBuf,
    /// Held for the whole of a look at the folder, which may hang on a lost network.
    places: Mutex<BTreeMap<PathBuf, Place>>,
    /// What readers see. It is never held during a call on the folder.
    known: Mutex<Known>,
}

/// How far a segment has been read.
#[derive(Default)]
struct Place {
    /// Its length and its time when it was last read to its end.
    seen: Option<(u64, SystemTime)>,
    read_to: u64,
    /// Before `read_to`, and after it, where it is read again at each change.
    is_damaged: bool,
    has_bad_tail: bool,
}

#[derive(Default)]
struct Known {
    segments: BTreeMap<PathBuf, Arc<SegmentIndex>>,
    bytes: u64,
    problems: Vec<String>,
    has_looked: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FolderStatus {
    pub folder: String,
    /// Whether it has been read to its end once.
    pub is_read: bool,
    pub statements: u64,
    pub bytes: u64,
    /// What could not be read at the last look.
    pub problems: Vec<String>,
}

impl Follower {
    /// The index goes in `scratch`, in files with no name.
    pub fn new(folder: PathBuf, scratch: PathBuf) -> Self {
        Self { folder, scratch, places: Mutex::default(), known: Mutex::default() }
    }

    pub fn status(&self) -> FolderStatus {
        let known = self.known.lock();
        FolderStatus {
            folder: self.folder.display().to_string(),
            is_read: known.has_looked,
            statements: known.segments.values().map(|segment| segment.statements()).sum(),
            bytes: known.bytes,
            problems: known.problems.clone(),
        }
    }

    pub(super) fn segments(&self) -> Vec<Arc<SegmentIndex>> {
        self.known.lock().segments.values().cloned().collect()
    }

    /// Reads what is new in the folder and forgets what has gone. A folder that cannot be listed loses nothing.
    pub fn catch_up(&self) {
        let mut places = self.places.lock();
        let problems = match list(&self.folder) {
            Ok(listed) => {
                let is_listed = |path: &PathBuf| listed.binary_search_by(|it| it.path.cmp(path)).is_ok();
                places.retain(|path, _| is_listed(path));
                let mut known = self.known.lock();
                known.segments.retain(|path, _| is_listed(path));
                known.bytes = listed.iter().map(|segment| segment.length).sum();
                drop(known);
                // Newest first, since those are what people look for.
                let problems = listed.iter().rev().filter_map(|segment| {
                    let problem = self.follow(segment, places.entry(segment.path.clone()).or_default())?;
                    Some(format!("{} {problem}", segment.path.display()))
                });
                problems.collect()
            }
            Err(cause) => vec![format!("{} cannot be listed: {cause}", self.folder.display())],
        };
        let mut known = self.known.lock();
        problems.iter().filter(|problem| !known.problems.contains(problem)).for_each(|problem| warn!("{problem}"));
        if problems.is_empty() && !known.problems.is_empty() {
            info!("{} can be read again", self.folder.display());
        }
        (known.problems, known.has_looked) = (problems, true);
    }

    /// Returns what is wrong with the segment, if anything.
    fn follow(&self, segment: &Listed, place: &mut Place) -> Option<String> {
        if segment.version != VERSION {
            return Some(format!("has version {} of the format, which needs a newer Tailgate", segment.version));
        }
        if place.seen != Some((segment.length, segment.modified)) {
            // It may have been cut short, or put right. One that has grown was only appended to.
            let has_grown = place.seen.is_some_and(|(length, _)| segment.length > length);
            let starts_anew = (place.is_damaged && !has_grown) || segment.length < place.read_to;
            if let Err(cause) = self.read(segment, place, starts_anew) {
                return Some(format!("cannot be read: {cause}"));
            }
        }
        (place.is_damaged || place.has_bad_tail).then(|| "is damaged in part; the whole records in it are shown".into())
    }

    fn read(&self, segment: &Listed, place: &mut Place, starts_anew: bool) -> io::Result<()> {
        let new = || Arc::new(SegmentIndex::new(segment.path.clone(), &self.scratch));
        if !starts_anew {
            let index = Arc::clone(self.known.lock().segments.entry(segment.path.clone()).or_insert_with(new));
            return place.read_on(segment, &index);
        }
        // Readers keep the old index meanwhile.
        let (index, mut from_start) = (new(), Place::default());
        from_start.read_on(segment, &index)?;
        self.known.lock().segments.insert(segment.path.clone(), index);
        *place = from_start;
        Ok(())
    }
}

impl Place {
    fn read_on(&mut self, segment: &Listed, index: &SegmentIndex) -> io::Result<()> {
        let mut frames = Frames::open(&segment.path, self.read_to)?;
        while let Some((at, summary)) = frames.next_summary()? {
            index.add(at, summary)?;
            self.is_damaged |= frames.met_damage;
            self.read_to = frames.read_to;
        }
        index.flush()?;
        (self.seen, self.has_bad_tail) = (Some((segment.length, segment.modified)), frames.met_damage);
        Ok(())
    }
}

//! The record of every statement: kept in memory while it runs, appended to the archive when it ends, and found again.
//!
//! A statement moves one way: from the `recorder`'s memory, through `archive`, into a segment file that a `follower`
//! reads into an `index`. [`History`] looks in that order, so it misses none that is on the move.
//!
//! Invariant: nothing here knows about sessions or plans, and a follower never writes in its folder.

mod activity;
mod archive;
mod follower;
mod index;
mod live;
mod record;
mod recorder;
mod recovery;
mod search;
pub mod segment;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

pub use self::activity::Activity;
pub use self::archive::{Archive, Retention};
pub use self::follower::{FolderStatus, Follower};
use self::index::{Block, SegmentIndex};
pub use self::live::{Beginning, LiveStatement, Phase};
pub use self::record::{Detail, Failure, Job, Record, StatementState, Summary};
pub use self::recorder::Recorder;
pub use self::recovery::recover;
pub use self::search::{Filter, Page};
use crate::error::{Error, Result};
use crate::ids::OperationId;

/// Every statement that this process knows of. Its methods read files, so they block.
pub struct History {
    recorder: Option<Arc<Recorder>>,
    followers: Vec<Arc<Follower>>,
}

pub enum Found {
    /// It may have ended, and be about to be archived.
    Live(Arc<LiveStatement>),
    Archived(Box<Record>),
}

impl Found {
    pub fn user(&self) -> &str {
        match self {
            Self::Live(statement) => statement.user(),
            Self::Archived(record) => &record.summary.user,
        }
    }
}

impl History {
    /// A gateway reads its archive only when somebody looks, so that statements pay nothing for the index.
    pub fn of_gateway(recorder: Arc<Recorder>, scratch: &Path) -> Self {
        let follower = Follower::new(recorder.folder().to_owned(), scratch.to_owned());
        Self { recorder: Some(recorder), followers: vec![Arc::new(follower)] }
    }

    /// Whoever made the followers keeps them up to date.
    pub fn of_archives(followers: Vec<Arc<Follower>>) -> Self {
        Self { recorder: None, followers }
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_deref()
    }

    pub fn folders(&self) -> Vec<FolderStatus> {
        self.followers.iter().map(|follower| follower.status()).collect()
    }

    pub fn find(&self, id: OperationId) -> Result<Option<Found>> {
        if let Some(live) = self.recorder().and_then(|recorder| recorder.find(id)) {
            return Ok(Some(Found::Live(live)));
        }
        for (segment, block) in self.blocks().iter().filter(|(_, block)| (block.oldest..=block.newest).contains(&id)) {
            if let Some(row) = segment.rows(block).map_err(unreadable_index)?.iter().find(|row| row.id == id) {
                return segment::read_record(segment.path(), row.frame_at, id)
                    .map(|it| Some(Found::Archived(it.into())));
            }
        }
        Ok(None)
    }

    fn recent(&self) -> Vec<Arc<LiveStatement>> {
        self.recorder().map(Recorder::recent).unwrap_or_default()
    }

    fn blocks(&self) -> Vec<(Arc<SegmentIndex>, Block)> {
        if self.recorder.is_some() {
            self.followers.iter().for_each(|follower| follower.catch_up());
        }
        let mut segments = Vec::from_iter(self.followers.iter().flat_map(|follower| follower.segments()));
        // Of a segment and its backup, the longer.
        segments.sort_by_cached_key(|segment| (segment.first(), std::cmp::Reverse(segment.statements())));
        segments.dedup_by_key(|segment| segment.first());
        segments
            .into_iter()
            .flat_map(|segment| segment.blocks().into_iter().map(move |it| (Arc::clone(&segment), it)))
            .collect()
    }
}

fn unreadable_index(cause: std::io::Error) -> Error {
    Error::io("read the index of the archive", cause)
}

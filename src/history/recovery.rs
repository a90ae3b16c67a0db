//! Archives the statements whose logs a killed gateway left.

use std::collections::HashSet;
use std::io;
use std::time::{Duration, SystemTime};

use tracing::{error, info, warn};

use super::archive::list;
use super::segment::{Frames, VERSION};
use super::{Archive, Detail, Record, StatementState, Summary};
use crate::error::ErrorKind;
use crate::ids::{OperationId, epoch_millis};
use crate::oplog::Leftover;
use crate::progress::phrases;

/// How far the clock of the archive's file system may be behind ours.
const CLOCK_SKEW: Duration = Duration::from_secs(600);

/// A log whose record cannot be written stays for the next start.
pub fn recover(archive: &mut Archive, leftovers: Vec<Leftover>) {
    if leftovers.is_empty() {
        return;
    }
    let earliest = leftovers.iter().filter_map(|log| log.last_written().ok()).min();
    // A client that has not closed a statement holds on to its log, long after it was archived.
    let archived = archived_since(archive, earliest.map_or(SystemTime::UNIX_EPOCH, |time| time - CLOCK_SKEW));
    let records = leftovers.iter().filter_map(|log| {
        record(log).inspect_err(|cause| warn!("cannot read a log that was left from before: {cause}")).ok()
    });
    let mut interrupted = 0;
    let new = records.filter(|record| !archived.contains(&record.summary.id));
    match archive.append(new.inspect(|it| interrupted += u64::from(it.summary.state == StatementState::Interrupted))) {
        Ok(()) => leftovers.into_iter().for_each(Leftover::remove),
        Err(error) => return error!("{error}"),
    }
    if interrupted > 0 {
        info!("archived {} that the last run left unfinished", phrases::count(interrupted, "statement"));
    }
}

/// A segment that cannot be read hides its statements from every reader, so they may as well be written again.
fn archived_since(archive: &Archive, since: SystemTime) -> HashSet<OperationId> {
    let segments = list(archive.folder()).unwrap_or_default().into_iter();
    let recent = segments.filter(|segment| segment.version == VERSION && segment.modified >= since);
    let frames = recent.filter_map(|segment| Frames::open(&segment.path, 0).ok());
    frames.flat_map(|mut it| std::iter::from_fn(move || Some(it.next_summary().ok()??.1.id))).collect()
}

fn record(log: &Leftover) -> io::Result<Record> {
    let contents = log.read::<Summary>()?;
    let summary = match (contents.opening, contents.closing) {
        (first, Some(last)) => Summary { sql: first.sql, sql_is_cut: false, ..last },
        (first, None) => {
            let last_sign = epoch_millis(log.last_written()?).max(first.create_time);
            let error = ErrorKind::ShuttingDown.error(
                "The server was killed or crashed before the statement ended. \
                 If it was a write, it took effect whole or not at all.",
            );
            Summary {
                state: StatementState::Interrupted,
                complete_time: Some(last_sign),
                elapsed_millis: (last_sign - first.create_time) as f64,
                error: Some((&error).into()),
                ..first
            }
        }
    };
    Ok(Record { summary, detail: Detail { log: contents.lines, ..Detail::default() } })
}

//! A statement's progress at one moment. The log, the Thrift table and SQL all show this one value.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// From 0 to 1. It never falls, and is 1 only when the work is done.
    pub fraction: f64,
    /// `None` before the first estimate, after the end, and while the length is unknown.
    pub remaining: Option<Duration>,
    /// A recursive query is running, so the fraction stands still.
    pub length_unknown: bool,
    /// Those of the latest job.
    pub stages: Vec<StageSnapshot>,
    pub rows_read: u64,
    pub bytes_read: u64,
    pub spilled_bytes: u64,
    pub peak_memory: u64,
}

impl Snapshot {
    pub fn percent(&self) -> u8 {
        (self.fraction * 100.0) as u8
    }

    pub fn tasks(&self) -> Tasks {
        self.stages.iter().map(|stage| stage.tasks).sum()
    }
}

#[derive(Clone, Debug, Default)]
pub struct StageSnapshot {
    pub name: String,
    pub tasks: Tasks,
    pub fraction: f64,
    pub rows: u64,
    /// Working time, summed over its tasks.
    pub busy: Duration,
    pub bytes_read: u64,
    pub spilled_bytes: u64,
    pub peak_memory: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tasks {
    pub total: usize,
    pub running: usize,
    pub done: usize,
    pub failed: usize,
    /// Stopped by a cancel, or by another task's failure.
    pub killed: usize,
}

impl Tasks {
    pub fn pending(&self) -> usize {
        self.total.saturating_sub(self.running + self.done + self.failed + self.killed)
    }
}

impl std::iter::Sum for Tasks {
    fn sum<I: Iterator<Item = Self>>(stages: I) -> Self {
        stages.fold(Self::default(), |sum, it| Self {
            total: sum.total + it.total,
            running: sum.running + it.running,
            done: sum.done + it.done,
            failed: sum.failed + it.failed,
            killed: sum.killed + it.killed,
        })
    }
}

/// `+done(-failed)/total`
impl fmt::Display for Tasks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{}(-{})/{}", self.done, self.failed, self.total)
    }
}

//! What to change about a job that ran out of memory, so that another may not.

use std::fmt;

use datafusion::execution::SessionState;
use tokio::sync::oneshot;

use super::Origin;
use super::planning::MergeJoins;
use crate::memory::Budget;
use crate::settings::Bytes;

/// A spilled sort holds about this many batches in each task: a few of each run that it merges.
const BATCHES_PER_TASK: usize = 32;
const LEAST_BATCH_ROWS: usize = 16;

pub struct Retry {
    pub(super) failed: Box<Origin>,
    pub(super) remedy: Remedy,
    pub(super) tasks_gone: oneshot::Receiver<()>,
}

impl Retry {
    pub fn remedy(&self) -> Remedy {
        self.remedy
    }
}

#[derive(Clone, Copy)]
pub enum Remedy {
    Joins(MergeJoins),
    SmallerBatches { rows: usize, largest: Bytes },
}

impl Remedy {
    /// For a job whose batches of so many `rows` took up to `largest` bytes to sort or aggregate, if that is too much.
    pub(super) fn for_batches(rows: usize, largest: usize, budget: Budget) -> Option<Self> {
        let fitting = budget.for_task() / BATCHES_PER_TASK;
        let fewer = rows.saturating_mul(fitting / 2).checked_div(largest)?;
        (largest > fitting && fewer >= LEAST_BATCH_ROWS)
            .then_some(Self::SmallerBatches { rows: fewer, largest: Bytes(largest) })
    }

    pub(super) fn applied_to(self, mut state: SessionState) -> SessionState {
        match self {
            Self::Joins(joins) => joins.added_to(state),
            Self::SmallerBatches { rows, .. } => {
                *state.config_mut() = state.config().clone().with_batch_size(rows);
                state
            }
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joins(_) => write!(f, "A hash join did not fit in memory: retrying with a spilling sort-merge join"),
            Self::SmallerBatches { rows, largest } => {
                write!(f, "Batches of {largest} did not fit in memory: retrying with batches of {rows} rows")
            }
        }
    }
}

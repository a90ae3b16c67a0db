//! Job events, and the listener that folds them into each statement's snapshot and log lines.
//!
//! A *job* is one executed plan, a *stage* is a pipeline between exchanges or pipeline breakers, and
//! a *task* is one partition of a stage.
//!
//! Invariant: no DataFusion type appears here, and nothing here reads a clock. Time arrives in the
//! events, so a recorded stream of events replays to the same figures.

mod cardinality;
mod cost;
mod course;
mod estimator;
pub mod events;
mod job;
mod listener;
mod pace;
pub mod phrases;
mod snapshot;
pub mod table;
#[cfg(test)]
mod tests;

pub use course::JobReport;
pub use estimator::Estimator;
pub use listener::{JobListener, StatementProgress};
pub use snapshot::{Snapshot, StageSnapshot, Tasks};

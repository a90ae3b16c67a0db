//! Operation logs: each statement's own lines, in its own file.
//!
//! Code logs with the ordinary `tracing` macros. The subscriber in `layer` finds the operation's
//! span above the event, on whichever thread, and appends the line to that operation's file.
//! `info!` is the EXECUTION level, `debug!` PERFORMANCE and `trace!` VERBOSE.

mod file;
mod folder;
mod layer;
mod leftover;
mod line;

pub use file::{LogPosition, OperationLog};
pub use folder::{LogFolder, SessionFolder};
pub use layer::{install, operation_span};
pub use leftover::Leftover;
pub use line::is_unsafe;

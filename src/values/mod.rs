//! Arrow values as Spark names, prints and parses them.
//!
//! Invariant: nothing here knows about SQL syntax or the wire.

pub mod calendar;
pub mod civil;
mod column;
pub mod date_pattern;
pub mod float;
pub mod parse;
pub mod portable;
pub mod records;
pub mod size;
pub mod text;
pub mod types;
mod views;
mod zone;

pub use column::TextColumn;
pub use views::{compact, copied, slices};
pub use zone::TimeZone;

//! Arrow values as Spark names and prints them.
//!
//! Invariant: nothing here knows about SQL syntax or the wire.

pub mod civil;
mod column;
pub mod float;
pub mod text;
pub mod types;
mod views;
mod zone;

pub use column::TextColumn;
pub use views::compact;
pub use zone::TimeZone;

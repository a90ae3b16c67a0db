//! Arrow values as Spark names and prints them.
//!
//! Invariant: nothing here knows about SQL syntax or the wire.

mod column;
pub mod float;
pub mod text;
pub mod types;
mod views;

pub use column::TextColumn;
/// A session's time zone: a region or a fixed offset.
pub use datafusion::arrow::array::timezone::Tz as TimeZone;
pub use views::compact;

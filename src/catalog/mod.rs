//! Databases and tables.
//!
//! Invariant: no SQL syntax appears here.

mod definition;

pub use definition::{Column, DEFAULT_DATABASE, Database, Format, TableDefinition, TableName};

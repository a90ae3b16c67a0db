//! Spark SQL text to a logical plan.
//!
//! Invariant: a query gets Spark's answer or an error, never a different answer.

pub mod data_type;
mod dialect;
pub mod lexer;
pub mod limits;

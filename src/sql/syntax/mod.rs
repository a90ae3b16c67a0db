//! Spark's grammar: text to a syntax tree.
//!
//! As in Spark, almost no word is reserved: one starts a clause only where the words after it say so.
//! Each choice is made by looking ahead, never by trying again, so parsing takes linear time.
//!
//! Invariant: nothing here knows whether a name exists or what type a value has.

mod call;
mod cursor;
mod expression;
mod label;
mod lexer;
mod pipe;
mod query;
mod table;
pub mod tree;
pub mod types;

pub use cursor::Cursor;
pub use lexer::{Split, Token, skip_blanks, split_statement};

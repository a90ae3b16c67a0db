//! Spark SQL text to a logical plan.
//!
//! `syntax` makes a tree. `resolver` binds its names and builds DataFusion's plan from `functions` and
//! `typed` expressions, which run on `kernels` wherever DataFusion's own answer would not be Spark's.
//!
//! Invariant: a query gets Spark's answer or an error, never a different answer.

mod assignment;
pub mod command;
mod context;
mod functions;
mod kernels;
mod large;
mod limits;
mod names;
mod range;
mod resolver;
mod syntax;
mod typed;

pub use assignment::{PartitionClause, partition};
pub use command::{Statement, plan};
pub use context::{Context, Query, Source, Tables, TemporaryViews};
pub use functions::{Function, functions};
pub use kernels::Kernel;
pub use large::Barrier;
pub use names::{CATALOG, KEYWORDS, check_catalog};
pub use syntax::{Split, split_statement};

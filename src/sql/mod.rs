//! Spark SQL text to a logical plan.
//!
//! `syntax` makes a tree. `resolver` binds its names and builds DataFusion's plan from `functions` and
//! `typed` expressions, which run on `kernels` wherever DataFusion's own answer would not be Spark's.
//!
//! Invariant: a query gets Spark's answer or an error, never a different answer.

pub mod command;
mod context;
mod functions;
mod kernels;
mod limits;
mod names;
mod range;
mod resolver;
mod syntax;
mod typed;

pub use command::{Statement, plan};
pub use context::{Context, Query, Tables, View};
pub use functions::{Function, functions};
pub use names::{CATALOG, KEYWORDS, check_catalog};
pub use resolver::plan_view;

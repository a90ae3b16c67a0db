//! Tailgate speaks HiveServer2's protocol and runs Spark SQL on DataFusion.

pub mod catalog;

pub mod error;

pub mod sql;

pub mod paths;

pub mod store;

pub mod values;

//! Tailgate speaks HiveServer2's protocol and runs Spark SQL on DataFusion.
//!
//! The modules stand in layers, and each imports only from those below it. `ARCHITECTURE.md` follows
//! one statement through them.

pub mod cli;

pub mod server;

pub mod hs2;
pub mod web;

pub mod gateway;

pub mod engine;
pub mod history;

pub mod sql;

pub mod catalog;

pub mod auth;
pub mod memory;
pub mod oplog;
pub mod progress;
pub mod store;

pub mod net;
pub mod paths;
pub mod settings;

pub mod error;
pub mod ids;
pub mod values;

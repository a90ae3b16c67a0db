//! The Thrift door: HiveServer2's transports, RPCs and row sets.
//!
//! Each RPC decodes its request, makes one call on the gateway and encodes the answer.
//! Invariant: no plan appears here, and no Thrift type appears anywhere else.

mod arrow_set;
mod caller;
pub mod client;
mod columns;
mod dispatch;
mod framing;
mod handles;
mod hold;
mod http;
mod listener;
mod progress_table;
mod row_set;
mod rpc;
mod sasl;
mod schema;
mod socket;
mod type_codes;

/// The bindings that Apache Thrift generates from `thrift/tcli_service.thrift`, with a blocking client.
#[rustfmt::skip]
#[allow(clippy::all)]
#[path = "../../thrift/tcli_service.rs"]
pub mod wire;

pub use listener::serve;

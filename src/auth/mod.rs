//! Who is this: the one answer that every door gets.
//!
//! Invariant: no session, Thrift or HTTP type appears here.

mod identity;

pub use identity::Identity;

//! What every port has in common: listening, accepting, and the checks on an HTTP request's headers.

mod headers;
mod listener;

pub use headers::{basic_user, is_our_host};
pub use listener::{HANDSHAKE_TIMEOUT, accept, authority, listen};

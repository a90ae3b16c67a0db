//! What every port has in common: listening, TLS, the limits on connections, and the plumbing of HTTP.

mod crowd;
mod headers;
pub mod http;
mod linger;
mod listener;
mod lobby;
mod stream;
mod tls;
mod visit;

pub use headers::{authorization, header, is_our_host, proxy_user};
pub use linger::Linger;
pub use listener::{Port, Rules, resolve};
pub use stream::{Stream, refuse};
pub use tls::client_tls;
pub use visit::{Allowance, SMALL_MESSAGE, Visit};

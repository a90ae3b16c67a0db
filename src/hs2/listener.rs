//! Tells the three transports apart by a connection's first byte.

use std::net::IpAddr;
use std::sync::Arc;

use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{http, socket};
use crate::error::{Error, Result, bail};
use crate::gateway::Gateway;
use crate::net::{self, HANDSHAKE_TIMEOUT};

const SASL_START: u8 = 1;
const TLS_HANDSHAKE: u8 = 0x16;

/// Serves until `stop`, then closes every connection.
pub async fn serve(listener: TcpListener, gateway: Arc<Gateway>, stop: CancellationToken) {
    net::accept(listener, stop, |stream, peer| serve_connection(stream, peer, Arc::clone(&gateway))).await;
}

async fn serve_connection(stream: TcpStream, peer: IpAddr, gateway: Arc<Gateway>) -> Result<()> {
    let mut first = [0];
    let peeked = async { timeout(HANDSHAKE_TIMEOUT, stream.peek(&mut first)).await? };
    if peeked.await.map_err(|cause| Error::io("read from the client", cause))? == 0 {
        return Ok(());
    }
    match first[0] {
        TLS_HANDSHAKE => bail!(Unsupported, "The client started TLS, which this server does not speak."),
        b'A'..=b'Z' => http::serve(stream, peer, gateway).await,
        first => socket::serve(stream, peer, gateway, first == SASL_START).await,
    }
}

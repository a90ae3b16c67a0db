//! Accepts connections, and tells the three transports apart by their first byte.

use std::sync::Arc;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{debug, error, warn};

use super::{http, socket};
use crate::error::{Error, Result, bail};
use crate::gateway::Gateway;

/// How long a new connection may take to say who it is.
pub(super) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);
/// The silence after which TCP starts to ask whether the client's machine is still there.
const KEEPALIVE: Duration = Duration::from_secs(120);
const ACCEPT_RETRY: Duration = Duration::from_millis(200);

const SASL_START: u8 = 1;
const TLS_HANDSHAKE: u8 = 0x16;

/// Serves until `stop`, then closes every connection.
pub async fn serve(listener: TcpListener, gateway: Arc<Gateway>, stop: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                let connection = serve_connection(stream, Arc::clone(&gateway));
                connections.spawn(stop.child_token().run_until_cancelled_owned(async move {
                    match connection.await {
                        Err(error) if error.kind() == crate::error::ErrorKind::Io => debug!("{peer}: {error}"),
                        Err(error) => warn!("closed the connection from {peer}: {error}"),
                        Ok(()) => {}
                    }
                }));
            }
            Err(cause) => {
                // Most likely out of file descriptors, which closing connections will free.
                error!("cannot accept a connection: {cause}");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
    connections.close();
    connections.wait().await;
}

async fn serve_connection(stream: TcpStream, gateway: Arc<Gateway>) -> Result<()> {
    let mut first = [0];
    let peeked = async {
        stream.set_nodelay(true)?;
        SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
        timeout(HANDSHAKE_TIMEOUT, stream.peek(&mut first)).await?
    };
    if peeked.await.map_err(|cause| Error::io("read from the client", cause))? == 0 {
        return Ok(());
    }
    match first[0] {
        TLS_HANDSHAKE => bail!(Unsupported, "The client started TLS, which this server does not speak."),
        b'A'..=b'Z' => http::serve(stream, gateway).await,
        first => socket::serve(stream, gateway, first == SASL_START).await,
    }
}

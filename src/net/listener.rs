//! Listens on a port, and gives each connection a task that ends with the server.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::LazyLock;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream, lookup_host};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{debug, error, warn};

use crate::error::{Error, ErrorKind, Result};

/// How long a new connection may take to say who it is.
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);
/// The silence after which TCP starts to ask whether the client's machine is still there.
const KEEPALIVE: Duration = Duration::from_secs(120);
const ACCEPT_RETRY: Duration = Duration::from_millis(200);
const BACKLOG: u32 = 4096;

pub(super) static MACHINE: LazyLock<String> =
    LazyLock::new(|| sysinfo::System::host_name().unwrap_or_else(|| "localhost".into()));

pub async fn listen(host: &str, port: u16) -> Result<TcpListener> {
    let host = host.trim_matches(['[', ']']);
    let bound = async {
        // `localhost` may resolve to both families, and Java tries IPv4 first.
        let address = lookup_host((host, port)).await?.min().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bound.await.map_err(|cause| Error::io(format!("listen on port {port} of {host}"), cause))
}

/// The host and port by which the listener's clients reach it.
pub fn authority(listener: &TcpListener) -> String {
    let address: SocketAddr = listener.local_addr().expect("a bound socket has an address");
    match address.ip() {
        ip if ip == Ipv4Addr::LOCALHOST => format!("localhost:{}", address.port()),
        ip if ip.is_unspecified() => format!("{}:{}", *MACHINE, address.port()),
        _ => address.to_string(),
    }
}

/// Serves until `stop`, then closes every connection.
pub async fn accept<F>(listener: TcpListener, stop: CancellationToken, serve: impl Fn(TcpStream, IpAddr) -> F)
where
    F: Future<Output = Result<()>> + Send + 'static,
{
    let connections = TaskTracker::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                // These fail only if the client has gone already, which the first read will tell.
                stream.set_nodelay(true).ok();
                SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE)).ok();
                let connection = serve(stream, peer.ip().to_canonical());
                connections.spawn(stop.child_token().run_until_cancelled_owned(async move {
                    match connection.await {
                        Err(error) if error.kind() == ErrorKind::Io => debug!("{peer}: {error}"),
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

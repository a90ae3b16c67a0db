//! Listens on a port, and gives each connection a task that ends with the server.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::sync::Semaphore;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::{debug, error, warn};

use super::crowd::Crowd;
use super::lobby::Lobby;
use super::stream::{self, Stream};
use super::{Visit, tls};
use crate::error::{Error, ErrorKind, Result};
use crate::settings::Settings;

/// The silence after which TCP starts to ask whether the client's machine is still there.
const KEEPALIVE: Duration = Duration::from_secs(120);
const ACCEPT_RETRY: Duration = Duration::from_millis(200);
const BACKLOG: u32 = 4096;
/// What all large requests on their way to a port may hold, unless two of the largest need more.
const LARGE_REQUEST_BYTES: usize = 128 << 20;

pub(super) static MACHINE: LazyLock<String> =
    LazyLock::new(|| sysinfo::System::host_name().unwrap_or_else(|| "localhost".into()));

/// How a server's ports treat their connections.
#[derive(Clone)]
pub struct Rules {
    pub(super) tls: Option<TlsAcceptor>,
    pub(super) patience: Duration,
    crowd: Arc<Crowd>,
    most_strangers: usize,
    large_request_bytes: usize,
}

impl Rules {
    pub fn new(settings: &Settings) -> Result<Self> {
        let descriptors = rlimit::Resource::NOFILE.get_soft().map_or(usize::MAX, |limit| limit as usize);
        Ok(Self {
            tls: tls::acceptor(&settings.security)?,
            patience: settings.server.stall_timeout.0,
            crowd: Arc::new(Crowd::new(descriptors, settings.server.max_user_sessions.get())),
            most_strangers: settings.server.max_pending_connections.get().min(descriptors.div_ceil(4)),
            large_request_bytes: LARGE_REQUEST_BYTES.max(settings.server.max_message_size.0.saturating_mul(2)),
        })
    }

    pub fn has_tls(&self) -> bool {
        self.tls.is_some()
    }
}

pub async fn resolve(host: &str) -> Result<IpAddr> {
    let host = host.trim_matches(['[', ']']);
    // `localhost` may resolve to both families, and Java tries IPv4 first.
    let found =
        lookup_host((host, 0)).await.and_then(|all| Ok(all.min().ok_or(std::io::ErrorKind::AddrNotAvailable)?));
    found.map(|address| address.ip()).map_err(|cause| Error::io(format!("listen on {host}"), cause))
}

pub struct Port {
    listener: TcpListener,
    rules: Rules,
}

impl Port {
    pub fn listen(host: IpAddr, port: u16, rules: &Rules) -> Result<Self> {
        let bind = || {
            let socket = if host.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(true)?;
            socket.bind((host, port).into())?;
            socket.listen(BACKLOG)
        };
        let listener = bind().map_err(|cause| Error::io(format!("listen on port {port} of {host}"), cause))?;
        Ok(Self { listener, rules: rules.clone() })
    }

    /// The host and port by which its clients reach it.
    pub fn authority(&self) -> String {
        let address: SocketAddr = self.listener.local_addr().expect("a bound socket has an address");
        match address.ip() {
            ip if ip == Ipv4Addr::LOCALHOST => format!("localhost:{}", address.port()),
            ip if ip.is_unspecified() => format!("{}:{}", *MACHINE, address.port()),
            _ => address.to_string(),
        }
    }

    pub fn has_tls(&self) -> bool {
        self.rules.has_tls()
    }

    /// Serves until `stop`, then closes every connection.
    ///
    /// `refusal` words an error for a client that should have started TLS, and sent this first byte.
    pub async fn serve<F>(
        self,
        stop: CancellationToken,
        refusal: fn(u8, &Error) -> Vec<u8>,
        serve: impl Fn(Stream, Arc<Visit>) -> F + Clone + Send + 'static,
    ) where
        F: Future<Output = Result<()>> + Send,
    {
        let (Self { listener, rules }, connections) = (self, TaskTracker::new());
        let lobby = Arc::new(Lobby::new(rules.most_strangers, rules.patience));
        let budget = Arc::new(Semaphore::new(rules.large_request_bytes.min(Semaphore::MAX_PERMITS)));
        let accept = async {
            loop {
                let (socket, peer) = match listener.accept().await {
                    Ok(accepted) => accepted,
                    Err(cause) => {
                        // Most likely out of file descriptors, which closing connections will free.
                        error!("cannot accept a connection: {cause}");
                        sleep(ACCEPT_RETRY).await;
                        continue;
                    }
                };
                // These fail only if the client has gone already, which the first read will tell.
                socket.set_nodelay(true).ok();
                SockRef::from(&socket).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE)).ok();
                let (close, rules, serve) = (stop.child_token(), rules.clone(), serve.clone());
                let seat = lobby.enter(peer, close.clone()).await;
                let visit = Arc::new(Visit::new(
                    peer.ip().to_canonical(),
                    rules.patience,
                    seat,
                    rules.crowd,
                    Arc::clone(&budget),
                ));
                connections.spawn(close.run_until_cancelled_owned(async move {
                    // Boxed, or every idle connection would keep room for a TLS handshake.
                    let outcome = match Box::pin(stream::establish(socket, &visit, rules.tls, refusal)).await {
                        Ok(stream) => serve(stream, visit).await,
                        Err(error) => Err(error),
                    };
                    match outcome {
                        Err(error) if error.kind() == ErrorKind::Io => debug!("{peer}: {error}"),
                        Err(error) => warn!("closed the connection from {peer}: {error}"),
                        Ok(()) => {}
                    }
                }));
            }
        };
        stop.run_until_cancelled(futures::future::join(accept, lobby.dismiss_the_late())).await;
        connections.close();
        connections.wait().await;
    }
}

//! Builds the parts from the configuration, starts them, and stops them in order.

use std::fs::{self, DirBuilder};
use std::net::SocketAddr;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::warn;

use crate::catalog::Catalog;
use crate::engine::{Engine, Limits};
use crate::error::{Error, Result};
use crate::gateway::{Gateway, Parts};
use crate::oplog::LogFolder;
use crate::paths::Paths;
use crate::progress::JobListener;
use crate::settings::{Bytes, ServerSettings, Settings};
use crate::store::Store;
use crate::{hs2, oplog};

/// Planning recurses over a statement's tree. Only the pages that are touched cost memory.
const QUERY_STACK_BYTES: usize = 256 << 20;
const LISTEN_BACKLOG: u32 = 4096;

pub struct Configuration {
    pub settings: Settings,
    pub home: PathBuf,
    pub data_folders: Vec<PathBuf>,
    /// Files that SQL must not read even if they are in a data folder.
    pub secret_files: Vec<PathBuf>,
}

/// A server that is listening. It answers on the runtime that polls [`Server::run`].
pub struct Server {
    listener: TcpListener,
    gateway: Arc<Gateway>,
    store: Store,
    _query_runtime: QueryRuntime,
}

impl Server {
    pub async fn start(configuration: Configuration) -> Result<Self> {
        let Configuration { settings, home, data_folders, mut secret_files } = configuration;
        oplog::install(settings.server.log_level);
        let listener = listen(&settings.server).await?;
        create_private_folder(&home).map_err(|cause| Error::io(format!("create {}", home.display()), cause))?;
        // First, because it keeps out a second server, which would clear this one's spill files.
        let store = Store::open(&home).await?;
        let log_folder = settings.server.operation_log_folder.clone().unwrap_or_else(|| home.join("operation_logs"));
        let logs = LogFolder::open(log_folder.clone());
        secret_files.push(log_folder);
        let writable = Vec::from_iter(settings.server.writable_folders.iter().map(PathBuf::from));
        let paths = Arc::new(Paths::new(&home, &data_folders, &secret_files)?.with_writable(&writable)?);

        let limits = limits(&settings.server);
        let query_runtime = QueryRuntime::new(limits.cores)?;
        let jobs = Arc::new(JobListener::default());
        let gateway = Gateway::new(Parts {
            catalog: Catalog::open(store.clone(), paths).await?,
            engine: Engine::new(&spill_folder(home.join("spill"))?, limits, jobs.clone())?,
            listener: jobs,
            logs,
            query_runtime: query_runtime.handle(),
            settings,
        });
        let server = Self { listener, gateway: Arc::new(gateway), store, _query_runtime: query_runtime };
        if !server.address().ip().is_loopback() {
            warn!("there are no logins, so anybody who can reach {} can read every table", server.address());
        }
        Ok(server)
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.local_addr().expect("a bound socket has an address")
    }

    /// Serves until `drain`. Running statements may then finish, until the shutdown timeout or `hurry`.
    pub async fn run(self, drain: CancellationToken, hurry: CancellationToken) {
        let (gateway, stop_listening) = (&self.gateway, CancellationToken::new());
        // It accepts to the very end, because in HTTP mode each poll of a running statement may be a new connection.
        let door = tokio::spawn(hs2::serve(self.listener, Arc::clone(gateway), stop_listening.clone()));
        drain.run_until_cancelled(gateway.close_idle()).await;
        drain.cancelled().await;

        let limit = gateway.settings().server.shutdown_timeout.unwrap_or(Duration::ZERO);
        hurry.run_until_cancelled(timeout(limit, gateway.drain())).await;
        gateway.stop().await;
        stop_listening.cancel();
        door.await.expect("the accept loop does not panic");
        self.store.close().await;
    }
}

async fn listen(settings: &ServerSettings) -> Result<TcpListener> {
    let (host, port) = (settings.bind.trim_matches(['[', ']']), settings.port);
    let bound = async {
        // `localhost` may resolve to both families, and Java tries IPv4 first.
        let address = lookup_host((host, port)).await?.min().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(LISTEN_BACKLOG)
    };
    bound.await.map_err(|cause| Error::io(format!("listen on port {port} of {host}"), cause))
}

fn create_private_folder(folder: &Path) -> std::io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Clears the spill files of a server that was killed. The folder may have held something else before it was home.
fn spill_folder(folder: PathBuf) -> Result<PathBuf> {
    let clear = || {
        create_private_folder(&folder)?;
        let entries = fs::read_dir(&folder)?.flatten();
        entries
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"datafusion-"))
            .try_for_each(|it| fs::remove_dir_all(it.path()))
    };
    clear().map_err(|cause| Error::io(format!("use the folder {}", folder.display()), cause))?;
    Ok(folder)
}

/// The settings, with each `auto` worked out for this machine.
fn limits(settings: &ServerSettings) -> Limits {
    let server_memory = settings.memory_limit.unwrap_or_else(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        Bytes(system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) as usize / 5 * 3)
    });
    Limits {
        cores: settings.cores.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from),
        server_memory,
        statement_memory: settings.statement_memory_limit.unwrap_or(Bytes(server_memory.0 / 4 * 3)),
    }
}

/// Dropping it does not wait, so a query that is stuck in one long call cannot hold up the exit.
struct QueryRuntime(Option<Runtime>);

impl QueryRuntime {
    fn new(threads: usize) -> Result<Self> {
        let mut builder = Builder::new_multi_thread();
        builder
            .thread_name("tailgate-query")
            .worker_threads(threads)
            .thread_stack_size(QUERY_STACK_BYTES)
            .enable_time();
        builder.build().map(|runtime| Self(Some(runtime))).map_err(|cause| Error::io("start the query threads", cause))
    }

    fn handle(&self) -> tokio::runtime::Handle {
        self.0.as_ref().expect("it is taken only on drop").handle().clone()
    }
}

impl Drop for QueryRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

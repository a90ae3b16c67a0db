//! Builds the parts from the configuration, starts them, and stops them in order.

mod entrance;
mod history;
mod monitor;
mod runtimes;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::warn;

use self::entrance::Entrance;
pub use self::history::HistoryServer;
use self::monitor::Monitor;
use self::runtimes::StatementRuntimes;
pub use self::runtimes::{QUERY_STACK_BYTES, socket_runtime};
use crate::catalog::Catalog;
use crate::engine::{Engine, Limits};
use crate::error::{Error, Result, bail};
use crate::gateway::{Gateway, Parts};
use crate::history::{Archive, History, Recorder, Retention, recover};
use crate::net::Port;
use crate::oplog::LogFolder;
use crate::paths::{Paths, create_private_folder};
use crate::progress::JobListener;
use crate::settings::{Bytes, ServerSettings, Settings};
use crate::store::Store;
use crate::web::Site;
use crate::{hs2, oplog, web};

/// Kyuubi's.
const USUAL_WEB_PORT: u16 = 10099;

pub struct Configuration {
    pub settings: Settings,
    pub home: PathBuf,
    pub data_folders: Vec<PathBuf>,
    /// Files that SQL must not read even if they are in a data folder.
    pub secret_files: Vec<PathBuf>,
}

/// A server that is listening. It answers on the runtime that polls [`Server::run`].
pub struct Server {
    port: Port,
    monitor: Monitor,
    gateway: Arc<Gateway>,
    recorder: Arc<Recorder>,
    history: History,
    store: Store,
    runtimes: StatementRuntimes,
}

impl Server {
    pub async fn start(configuration: Configuration) -> Result<Self> {
        let Configuration { settings, home, data_folders, mut secret_files } = configuration;
        let server = &settings.server;
        prepare_process(server);
        let entrance = Entrance::new(&settings).await?;
        if settings.rights.are_given() && !entrance.authenticator.is_on() {
            bail!(
                InvalidSetting,
                "tailgate.rights needs logins, such as --password-file. Without them anybody can claim any name."
            );
        }
        let port = entrance.listen(server.port)?;
        create_private_folder(&home).map_err(|cause| Error::io(format!("create {}", home.display()), cause))?;
        // First, because it keeps out a second server, which would clear this one's spill files.
        let store = Store::open(&home).await?;
        let log_folder = server.operation_log_folder.clone().unwrap_or_else(|| home.join("operation_logs"));
        let archive_folder = server.archive_folder.clone().unwrap_or_else(|| home.join("archive"));
        secret_files.extend([log_folder.clone(), archive_folder.clone()]);
        secret_files.extend(settings.security.secret_files());
        let writable = Vec::from_iter(server.writable_folders.iter().map(PathBuf::from));
        let paths = Arc::new(Paths::new(&home, &data_folders, &secret_files)?.with_writable(&writable)?);
        let catalog = Catalog::open(store.clone(), paths).await?;

        let retention = Retention { max_age: server.archive_max_age, max_size: server.archive_max_size };
        let mut archive = Archive::open(archive_folder, retention)?;
        let monitor = Monitor::listen(&entrance, server, if server.port == 0 { 0 } else { USUAL_WEB_PORT })?;
        let (logs, leftovers) = LogFolder::open(log_folder);
        recover(&mut archive, leftovers);

        let (limits, jobs, spill) = (limits(server), Arc::new(JobListener::default()), home.join("spill"));
        let engine = Engine::new(&spill, limits, jobs.clone())?;
        let (runtimes, threads) = StatementRuntimes::start(limits.cores)?;
        let recorder = Recorder::start(archive, jobs, port.authority(), monitor.url.clone())?;
        let history = History::of_gateway(Arc::clone(&recorder), &spill);
        let parts = Parts {
            authenticator: entrance.authenticator,
            catalog,
            engine,
            recorder: Arc::clone(&recorder),
            logs,
            threads,
            settings,
        };
        Ok(Self { port, monitor, gateway: Arc::new(Gateway::new(parts)), recorder, history, store, runtimes })
    }

    /// The host and port for Thrift clients.
    pub fn address(&self) -> &str {
        self.gateway.address()
    }

    pub fn jdbc_url(&self) -> String {
        format!("jdbc:hive2://{}{}", self.address(), if self.port.has_tls() { "/;ssl=true" } else { "" })
    }

    pub fn monitor_url(&self) -> &str {
        &self.monitor.url
    }

    /// Serves until `drain`. Running statements may then finish, until the shutdown timeout or `hurry`.
    pub async fn run(self, drain: CancellationToken, hurry: CancellationToken) {
        let Self { port, monitor, gateway, recorder, history, store, runtimes: _runtimes } = self;
        let site = Site {
            history,
            authenticator: Arc::clone(gateway.authenticator()),
            gateway: Some(Arc::clone(&gateway)),
            settings: gateway.settings().server.clone(),
        };
        // They accept to the very end, because over HTTP each poll of a running statement may be a new connection.
        let stop_listening = CancellationToken::new();
        let doors = [
            tokio::spawn(hs2::serve(port, Arc::clone(&gateway), stop_listening.clone())),
            tokio::spawn(web::serve(monitor.port, site, stop_listening.clone())),
        ];
        drain.run_until_cancelled(gateway.close_idle()).await;
        drain.cancelled().await;

        let limit = gateway.settings().server.shutdown_timeout.unwrap_or(Duration::ZERO);
        hurry.run_until_cancelled(timeout(limit, gateway.drain())).await;
        gateway.stop().await;
        stop_listening.cancel();
        for door in doors {
            door.await.expect("an accept loop does not panic");
        }
        recorder.stop();
        store.close().await;
    }
}

fn prepare_process(settings: &ServerSettings) {
    oplog::install(settings.log_level);
    // Each connection takes a descriptor, and each large segment of an archive three. The usual limit is 1,024.
    if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
        warn!("cannot raise the limit on open files: {cause}");
    }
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
        spill_space: settings.spill_limit,
    }
}

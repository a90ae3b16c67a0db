//! A gateway in this process, on a temporary home and free ports.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;

use crate::error::{Error, Result};
use crate::server::{Configuration, Server, socket_runtime};
use crate::settings::Settings;

/// Dropping it stops the gateway and removes its home.
pub(super) struct PrivateGateway {
    pub address: String,
    pub monitor_url: String,
    stop: CancellationToken,
    running: JoinHandle<()>,
    runtime: Runtime,
    home: TempDir,
}

impl PrivateGateway {
    pub fn start(data_folders: Vec<PathBuf>) -> Result<Self> {
        let home = tempfile::Builder::new().prefix("tailgate-").permissions(PermissionsExt::from_mode(0o700)).tempdir();
        let home = home.map_err(|cause| Error::io("make a temporary home", cause))?;
        let mut settings = Settings::default();
        (settings.server.port, settings.server.log_level) = (0, LevelFilter::WARN);
        let configuration =
            Configuration { settings, home: home.path().into(), data_folders, secret_files: Vec::new() };
        let (runtime, stop) = (socket_runtime()?, CancellationToken::new());
        let server = runtime.block_on(Server::start(configuration))?;
        let (address, monitor_url) = (server.address().to_owned(), server.monitor_url().to_owned());
        let running = runtime.spawn(server.run(stop.clone(), stop.clone()));
        Ok(Self { address, monitor_url, stop, running, runtime, home })
    }

    pub fn home(&self) -> PathBuf {
        self.home.path().to_owned()
    }
}

impl Drop for PrivateGateway {
    fn drop(&mut self) {
        self.stop.cancel();
        // If it panicked, it has said so.
        self.runtime.block_on(&mut self.running).ok();
    }
}

//! `tailgate serve` and `tailgate history`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::info;

use super::key_and_value;
use crate::error::{Error, ErrorKind, Result};
use crate::server::{Configuration, HistoryServer, Server, socket_runtime};
use crate::settings::Settings;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Args)]
pub(super) struct Serve {
    /// The port for SASL, NOSASL and HTTP mode; 0 picks a free one [default: 10000]
    #[arg(long)]
    port: Option<u16>,
    /// The folder of the catalog, the archive, the logs and spill files [default: ~/.tailgate]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// A folder whose Parquet, CSV and JSON files and subfolders are read-only tables; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// A folder besides the warehouse in which tables may be written; may be repeated
    #[arg(long, value_name = "DIR")]
    writable: Vec<String>,
    /// The memory of all statements, such as 512M or 8G [default: 60% of the machine's or the container's]
    #[arg(long, value_name = "SIZE")]
    memory: Option<String>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub(super) struct History {
    /// The archive folders to follow, with commas between them
    #[arg(long, value_name = "DIR", value_delimiter = ',', required = true)]
    archive_dir: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// The port of the monitor and REST; 0 picks a free one [default: 10099, or 8082 for the history]
    #[arg(long, value_name = "PORT")]
    web_port: Option<u16>,
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, value_name = "ADDR")]
    bind: Option<String>,
    /// Let in only the users of this file, which `tailgate passwd` writes
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Take only TLS, on every port, with this PEM certificate and its chain
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<PathBuf>,
    /// That certificate's PEM private key
    #[arg(long, value_name = "FILE")]
    tls_key: Option<PathBuf>,
    /// A file of settings
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// One setting, which overrides the file; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Common {
    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        self.config.iter().try_for_each(|file| settings.read_file(file))?;
        for pair in &self.set {
            key_and_value(pair).and_then(|(key, value)| settings.set(key, value))?;
        }
        self.bind.iter().try_for_each(|host| settings.set("hive.server2.thrift.bind.host", host))?;
        self.web_port.iter().try_for_each(|port| settings.set("tailgate.web.port", &port.to_string()))?;
        let security = &mut settings.security;
        security.password_file = self.password_file.clone().or(security.password_file.take());
        security.tls_certificate_file = self.tls_cert.clone().or(security.tls_certificate_file.take());
        security.tls_key_file = self.tls_key.clone().or(security.tls_key_file.take());
        Ok(settings)
    }
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let configuration = self.configuration()?;
        until_done(async {
            let server = Server::start(configuration).await?;
            let [drain, hurry] = on_signals(["shutting down; signal again not to wait", "stopping now"])?;
            let (jdbc, monitor) = (server.jdbc_url(), server.monitor_url());
            announce(&format!("Tailgate {VERSION} is listening at {jdbc}\nIts monitor is at {monitor}\n"));
            server.run(drain, hurry).await;
            Ok(())
        })
    }

    fn configuration(self) -> Result<Configuration> {
        let mut settings = self.common.settings()?;
        self.port.iter().try_for_each(|port| settings.set("hive.server2.thrift.port", &port.to_string()))?;
        self.memory.iter().try_for_each(|size| settings.set("tailgate.memory.limit", size))?;
        settings.server.writable_folders.extend(self.writable);
        let home = self.home.or_else(|| Some(std::env::home_dir()?.join(".tailgate")));
        let homeless =
            || ErrorKind::InvalidSetting.error("This user has no home directory. Name a folder with --home.");
        let secret_files = self.common.config.into_iter().collect();
        Ok(Configuration { settings, home: home.ok_or_else(homeless)?, data_folders: self.data, secret_files })
    }
}

impl History {
    pub fn run(self) -> Result<()> {
        let settings = self.common.settings()?;
        let mut folders = Vec::from_iter(self.archive_dir.into_iter().map(|it| it.canonicalize().unwrap_or(it)));
        folders.sort();
        folders.dedup();
        until_done(async {
            let server = HistoryServer::start(settings, folders).await?;
            let [stop] = on_signals(["stopping"])?;
            announce(&format!("Tailgate {VERSION} is serving the history at {}\n", server.url()));
            server.run(stop).await;
            Ok(())
        })
    }
}

/// The exit does not wait for a read of an archive that hangs.
fn until_done(server: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = socket_runtime()?;
    let outcome = runtime.block_on(server);
    runtime.shutdown_background();
    outcome
}

/// In one write, and whether or not anybody reads it: a script may take the first line and close the pipe.
fn announce(lines: &str) {
    std::io::stdout().write_all(lines.as_bytes()).ok();
}

/// Each SIGTERM or Ctrl-C logs the next step and cancels its token.
fn on_signals<const N: usize>(steps: [&'static str; N]) -> Result<[CancellationToken; N]> {
    let listen = |kind| signal(kind).map_err(|cause| Error::io("listen for signals", cause));
    let (mut terminate, mut interrupt) = (listen(SignalKind::terminate())?, listen(SignalKind::interrupt())?);
    let tokens = steps.map(|_| CancellationToken::new());
    let pending = tokens.clone().into_iter().zip(steps);
    tokio::spawn(async move {
        for (token, step) in pending {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            info!("{step}");
            token.cancel();
        }
    });
    Ok(tokens)
}

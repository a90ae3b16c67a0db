//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::info;

use crate::error::{Error, ErrorKind, Result};
use crate::server::{Configuration, Server};
use crate::settings::Settings;

/// Threads that answer clients. They only decode, look up and encode, so a few serve many connections.
const CORES_PER_SOCKET_THREAD: usize = 4;

/// A Spark SQL gateway for HiveServer2 clients, with a live log and true progress for each statement.
#[derive(Parser)]
#[command(name = "tailgate", version)]
enum Command {
    /// Serve beeline, JDBC, PyHive and other HiveServer2 clients.
    Serve(Serve),
}

#[derive(Args)]
struct Serve {
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, value_name = "ADDR")]
    bind: Option<String>,
    /// The port for SASL, NOSASL and HTTP mode; 0 picks a free one [default: 10000]
    #[arg(long)]
    port: Option<u16>,
    /// The folder of the catalog, the logs and spill files [default: ~/.tailgate]
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// A folder whose Parquet, CSV and JSON files and subfolders are read-only tables; may be repeated
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// A folder besides the warehouse in which tables may be written; may be repeated
    #[arg(long, value_name = "DIR")]
    writable: Vec<String>,
    /// A file of settings
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// One setting, which overrides the file; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn main() -> ExitCode {
    let Command::Serve(arguments) = Command::parse();
    match arguments.configuration().and_then(serve) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tailgate: {}", error.message());
            ExitCode::FAILURE
        }
    }
}

impl Serve {
    fn configuration(self) -> Result<Configuration> {
        let invalid = |message: String| ErrorKind::InvalidSetting.error(message);
        let mut settings = Settings::default();
        self.config.iter().try_for_each(|file| settings.read_file(file))?;
        for pair in &self.set {
            let (key, value) =
                pair.split_once('=').ok_or_else(|| invalid(format!("--set takes KEY=VALUE, not {pair:?}.")))?;
            settings.set(key.trim(), value)?;
        }
        self.bind.iter().try_for_each(|host| settings.set("hive.server2.thrift.bind.host", host))?;
        self.port.iter().try_for_each(|port| settings.set("hive.server2.thrift.port", &port.to_string()))?;
        settings.server.writable_folders.extend(self.writable);
        let home = self.home.or_else(|| Some(std::env::home_dir()?.join(".tailgate")));
        let home = home.ok_or_else(|| invalid("This user has no home directory. Name a folder with --home.".into()))?;
        Ok(Configuration { settings, home, data_folders: self.data, secret_files: self.config.into_iter().collect() })
    }
}

fn serve(configuration: Configuration) -> Result<()> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).div_ceil(CORES_PER_SOCKET_THREAD).max(2);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .thread_name("tailgate-socket")
        .worker_threads(threads)
        .enable_all()
        .build();
    runtime.map_err(|cause| Error::io("start the socket threads", cause))?.block_on(async {
        let (drain, hurry) = (CancellationToken::new(), CancellationToken::new());
        let server = Server::start(configuration).await?;
        tokio::spawn(
            on_signals([drain.clone(), hurry.clone()]).map_err(|cause| Error::io("listen for signals", cause))?,
        );
        println!("Tailgate {} is listening at {}", env!("CARGO_PKG_VERSION"), jdbc_url(server.address()));
        server.run(drain, hurry).await;
        Ok(())
    })
}

/// Cancels one token for each SIGTERM or Ctrl-C.
fn on_signals(tokens: [CancellationToken; 2]) -> std::io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        for (token, step) in tokens.into_iter().zip(["shutting down; signal again not to wait", "stopping now"]) {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            info!("{step}");
            token.cancel();
        }
    })
}

fn jdbc_url(address: SocketAddr) -> String {
    if address.ip() == std::net::Ipv4Addr::LOCALHOST || address.ip().is_unspecified() {
        format!("jdbc:hive2://localhost:{}", address.port())
    } else {
        format!("jdbc:hive2://{address}")
    }
}

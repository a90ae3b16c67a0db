//! `tailgate sql`: a terminal client. Results go to standard output, and all else to standard error.

mod interrupts;
mod login;
mod output;
mod private;
mod progress;
mod prompt;
mod runner;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use self::interrupts::Interrupts;
use self::login::Login;
use self::output::Format;
use self::private::PrivateGateway;
use self::progress::Talk;
use self::runner::{Runner, Stop};
use super::key_and_value;
use crate::error::{Error, Result, bail};

const USUAL_PORT: u16 = 10000;

#[derive(Args)]
pub(super) struct Sql {
    /// The gateway [default: localhost:10000, or a private one if --data is given]
    #[arg(long, value_name = "HOST:PORT")]
    url: Option<String>,
    /// Start a private gateway on this folder's Parquet, CSV and JSON files; may be repeated
    #[arg(long, value_name = "DIR", conflicts_with = "url")]
    data: Vec<PathBuf>,
    /// Run these statements and exit
    #[arg(short, long, value_name = "SQL", allow_hyphen_values = true)]
    execute: Option<String>,
    /// Run this file's statements and exit
    #[arg(short, long, conflicts_with = "execute")]
    file: Option<PathBuf>,
    /// How to print results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    login: Login,
    /// The database to start in
    #[arg(short, long, value_name = "NAME")]
    database: Option<String>,
    /// A setting of the session, or hivevar:NAME=VALUE for a variable; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print each statement's whole log
    #[arg(short, long)]
    verbose: bool,
    /// Print nothing but results and errors
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
}

impl Sql {
    pub fn run(self) -> Result<ExitCode> {
        let script = self.script()?;
        let settings = self.set.iter().map(|pair| key_and_value(pair).map(|(key, value)| (key.into(), value.into())));
        let settings = settings.collect::<Result<BTreeMap<_, _>>>()?;
        let Url { address, database, tls } = self.url.as_deref().map(parse_url).transpose()?.unwrap_or_default();
        let private = (!self.data.is_empty()).then(|| PrivateGateway::start(self.data)).transpose()?;
        let address = private.as_ref().map(|gateway| gateway.address.clone()).or(address);
        let address = address.unwrap_or_else(|| format!("localhost:{USUAL_PORT}"));
        let (target, mut connection) = self.login.connect(address, tls, settings)?;
        if let Some(database) = self.database.or(database) {
            // Not in `OpenSession`, where it would make the server take this client for JDBC.
            let statement = connection.submit(&format!("USE `{}`", database.replace('`', "``")))?;
            connection.close(statement)?;
        }
        let talk = if self.quiet {
            Talk::Nothing
        } else if self.verbose {
            Talk::Log
        } else {
            Talk::Progress
        };
        let interrupts = Interrupts::listen(target.clone(), private.as_ref().map(PrivateGateway::home))?;
        let mut runner = Runner { connection, interrupts, format: self.format, talk };
        let ended = match script {
            Some(script) => runner.run_script(&script),
            None => {
                match &private {
                    Some(gateway) => tell!(
                        "A private gateway is running, with its monitor at {}. Tables that you create go when you leave.",
                        gateway.monitor_url
                    ),
                    None if target.user.is_empty() => tell!("Connected to {} with a token.", target.address),
                    None => tell!("Connected to {} as {}.", target.address, target.user),
                }
                prompt::converse(&mut runner)?
            }
        };
        Ok(ended.map_or_else(Stop::exit_code, |()| ExitCode::SUCCESS))
    }

    /// `None` if a person is to type the statements.
    fn script(&self) -> Result<Option<String>> {
        let script = match (&self.execute, &self.file) {
            (Some(sql), _) => Ok(sql.clone()),
            (_, Some(file)) => {
                std::fs::read_to_string(file).map_err(|it| Error::io(format!("read {}", file.display()), it))
            }
            _ if std::io::stdin().is_terminal() => return Ok(None),
            _ => std::io::read_to_string(std::io::stdin()).map_err(|cause| Error::io("read standard input", cause)),
        };
        Ok(Some(script?.trim_start_matches('\u{feff}').to_owned()))
    }
}

#[derive(Default)]
struct Url {
    /// The host and port.
    address: Option<String>,
    database: Option<String>,
    tls: bool,
}

/// It takes the JDBC URL that the server prints, too.
fn parse_url(url: &str) -> Result<Url> {
    let rest = url.strip_prefix("jdbc:hive2://").unwrap_or(url);
    let (rest, tls) = rest.strip_suffix(";ssl=true").map_or((rest, false), |rest| (rest, true));
    if rest.contains("://") || rest.contains([';', '?', '#']) {
        bail!(InvalidSetting, "--url takes the HOST:PORT of the gateway's Thrift port, not {url:?}.");
    }
    let (host, database) = rest.split_once('/').unwrap_or((rest, ""));
    let has_port = host.contains(':') && !host.ends_with(']');
    let address = if has_port { host.to_owned() } else { format!("{host}:{USUAL_PORT}") };
    Ok(Url { address: Some(address), database: (!database.is_empty()).then(|| database.to_owned()), tls })
}

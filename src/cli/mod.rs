//! The command line.

/// As `eprintln!`, but a closed standard error is no reason to panic.
macro_rules! tell {
    ($($message:tt)*) => {
        drop(std::io::Write::write_all(&mut std::io::stderr(), (format!($($message)*) + "\n").as_bytes()))
    };
}

mod passwd;
mod serve;
mod sql;

use std::process::ExitCode;

use clap::Parser;

use crate::error::{Error, Result, bail};

/// A Spark SQL gateway for HiveServer2 clients, with a live log and true progress for each statement.
#[derive(Parser)]
#[command(name = "tailgate", version)]
enum Command {
    /// Serve beeline, JDBC, PyHive and other HiveServer2 clients, REST and the web monitor.
    Serve(serve::Serve),
    /// Run SQL from the terminal, on a gateway or straight on a folder of files.
    Sql(sql::Sql),
    /// Serve the history of gateways from their archives.
    History(serve::History),
    /// Add a user to a password file, or change their password.
    Passwd(passwd::Passwd),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(arguments) => arguments.run().map(|()| ExitCode::SUCCESS),
        Command::History(arguments) => arguments.run().map(|()| ExitCode::SUCCESS),
        Command::Passwd(arguments) => arguments.run().map(|()| ExitCode::SUCCESS),
        Command::Sql(arguments) => arguments.run(),
    };
    outcome.unwrap_or_else(|error| {
        tell!("tailgate: {}", error.message());
        ExitCode::FAILURE
    })
}

fn ask_password(prompt: &str) -> Result<String> {
    rpassword::prompt_password(format!("{prompt}: ")).map_err(|cause| Error::io("read a password", cause))
}

/// Splits the argument of `--set`.
fn key_and_value(pair: &str) -> Result<(&str, &str)> {
    match pair.split_once('=') {
        Some((key, value)) => Ok((key.trim(), value)),
        None => bail!(InvalidSetting, "--set takes KEY=VALUE, not {pair:?}."),
    }
}

//! How `tailgate sql` says who it is, and checks who the server is.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use crate::cli::ask_password;
use crate::error::{Error, ErrorKind, Result};
use crate::hs2::client::{Connection, Target};
use crate::net::client_tls;

/// What JDBC sends when it has none. Some servers refuse an empty one even if they have no logins.
const NO_PASSWORD: &str = "anonymous";

/// No option takes a secret itself, because other users of the machine can read a command line.
#[derive(Args)]
pub(super) struct Login {
    /// The user to connect as; the password is $TAILGATE_PASSWORD, or is asked for if the gateway needs one
    #[arg(short, long, env = "USER", default_value = "anonymous", hide_env_values = true)]
    user: String,
    /// Ask for the password before connecting
    #[arg(short = 'W', long, conflicts_with = "token_file")]
    ask_password: bool,
    /// Log in with the token in this file [default: $TAILGATE_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Connect with TLS, and trust the system's certificates
    #[arg(long, conflicts_with = "data")]
    tls: bool,
    /// Connect with TLS, and trust the PEM certificates in this file
    #[arg(long, value_name = "FILE", conflicts_with = "data")]
    tls_ca: Option<PathBuf>,
}

impl Login {
    pub fn connect(
        self,
        address: String,
        tls: bool,
        settings: BTreeMap<String, String>,
    ) -> Result<(Target, Connection)> {
        let tls = (tls || self.tls || self.tls_ca.is_some()).then(|| client_tls(self.tls_ca.as_deref())).transpose()?;
        let (user, password) = self.credentials()?;
        let may_ask = password.is_none() && std::io::stdin().is_terminal();
        let mut target = Target { address, user, password: password.unwrap_or_else(|| NO_PASSWORD.into()), tls };
        let connection = match Connection::open(&target, settings.clone()) {
            Err(error) if error.kind() == ErrorKind::Unauthenticated && may_ask => {
                target.password = self.ask()?;
                Connection::open(&target, settings)
            }
            connection => connection,
        };
        Ok((target, connection?))
    }

    /// A token names its own user, and goes in the password's place.
    fn credentials(&self) -> Result<(String, Option<String>)> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let token = match &self.token_file {
            _ if self.ask_password => return Ok((self.user.clone(), Some(self.ask()?))),
            Some(file) => {
                Some(std::fs::read_to_string(file).map_err(|it| Error::io(format!("read {}", file.display()), it))?)
            }
            None => variable("TAILGATE_TOKEN"),
        };
        Ok(match token {
            Some(token) => (String::new(), Some(token.trim().to_owned())),
            None => (self.user.clone(), variable("TAILGATE_PASSWORD")),
        })
    }

    fn ask(&self) -> Result<String> {
        ask_password(&format!("Password for {}", self.user))
    }
}

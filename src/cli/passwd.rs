//! `tailgate passwd`.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use clap::Args;

use super::ask_password;
use crate::auth::{remove_user, set_password};
use crate::error::{Error, Result, bail};

#[derive(Args)]
pub(super) struct Passwd {
    /// The file for --password-file; it is made if there is none
    file: PathBuf,
    /// The user, whose password is asked for, or is the first line of standard input
    user: String,
    /// Remove the user
    #[arg(long)]
    delete: bool,
}

impl Passwd {
    pub fn run(self) -> Result<()> {
        if self.delete {
            return remove_user(&self.file, &self.user);
        }
        set_password(&self.file, &self.user, &self.password()?)
    }

    fn password(&self) -> Result<String> {
        if !stdin().is_terminal() {
            let line = stdin().lines().next().transpose().map_err(|cause| Error::io("read standard input", cause))?;
            return Ok(line.unwrap_or_default());
        }
        let password = ask_password(&format!("New password for {}", self.user))?;
        if password != ask_password("Again")? {
            bail!(InvalidValue, "The two passwords differ.");
        }
        Ok(password)
    }
}

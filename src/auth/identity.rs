//! A user, as the server has come to know them.

use std::collections::BTreeSet;

use crate::error::{Result, bail};

pub(super) const MAX_NAME_BYTES: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub groups: BTreeSet<String>,
    /// Sees everybody's work, and has every right.
    pub is_admin: bool,
    /// Somebody else acts as this user, and does not get the user's grants to act as others.
    pub is_proxied: bool,
}

impl Identity {
    /// A user of a server with no logins. Anybody can claim any name there, so holding a right back would be for show.
    pub fn unchecked(name: impl Into<String>) -> Self {
        Self { name: name.into(), groups: BTreeSet::new(), is_admin: true, is_proxied: false }
    }

    /// Whether this user may see and stop the work of `owner`.
    pub fn oversees(&self, owner: &str) -> bool {
        self.is_admin || self.name == owner
    }
}

/// Other users see a name in their terminals.
pub fn check_name(name: &str) -> Result<()> {
    if name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        bail!(Unauthenticated, "A user's name has at most {MAX_NAME_BYTES} bytes, and no control characters.");
    }
    Ok(())
}

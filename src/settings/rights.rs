//! Who may read and who may write each database: the keys `tailgate.rights.<database>.read` and `.write`.

use std::collections::{BTreeMap, BTreeSet};

use super::value;
use crate::error::{Result, bail};

pub(super) const PREFIX: &str = "tailgate.rights.";
/// As a database, those that have no key of their own. As a grantee, every user.
const ANY: &str = "*";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Read,
    /// Includes reading, and creating and dropping the database.
    Write,
}

impl Right {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
        }
    }

    /// The setting that grants it.
    pub fn key(self, database: &str) -> String {
        format!("{PREFIX}{database}.{}", self.name())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Rights(BTreeMap<String, Grantees>);

/// Each is a user, `@group` or `*`.
#[derive(Clone, Debug, Default)]
struct Grantees {
    readers: Vec<String>,
    writers: Vec<String>,
}

impl Rights {
    /// `key` starts with [`PREFIX`].
    pub(super) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let parts = key[PREFIX.len()..].split_once('.').filter(|(database, _)| *database == ANY || is_name(database));
        let Some((database, right @ ("read" | "write"))) = parts else {
            bail!(InvalidSetting, "Unknown setting {key:?}. A right is {PREFIX}<database or *>.read or .write.");
        };
        let Grantees { readers, writers } = self.0.entry(database.to_ascii_lowercase()).or_default();
        *if right == "read" { readers } else { writers } = value::parse(key, text)?;
        Ok(())
    }

    /// Without any, no right is held back.
    pub fn are_given(&self) -> bool {
        !self.0.is_empty()
    }

    /// `database` is in lower case.
    pub fn grant(&self, right: Right, database: &str, user: &str, groups: &BTreeSet<String>) -> bool {
        let includes = |grantees: &[String]| {
            grantees.iter().any(|it| it.strip_prefix('@').map_or(it == ANY || it == user, |it| groups.contains(it)))
        };
        let grantees = self.0.get(database).or_else(|| self.0.get(ANY));
        grantees.is_some_and(|it| includes(&it.writers) || (right == Right::Read && includes(&it.readers)))
    }
}

//! Typed settings. Each is declared once, with its key, default and description; the command line,
//! the configuration file, `SET` and the manual's page all work from that declaration.

mod rights;
mod secrets;
mod security;
mod server;
mod session;
mod value;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use rights::{Right, Rights};
pub use secrets::{Secrets, mask_statement, mask_value};
pub use security::SecuritySettings;
pub use server::ServerSettings;
pub use session::{LogLevel, OverwriteMode, RESULT_FORMAT, ResultFormat, SessionOptions, SessionSettings, TIME_ZONE};
pub use value::Bytes;

use crate::error::{Error, ErrorKind, Result, bail};

/// One row of the settings page.
pub struct Definition {
    pub key: &'static str,
    pub default: &'static str,
    description: &'static str,
}

impl Definition {
    pub fn description(&self) -> &'static str {
        self.description.trim()
    }
}

/// Declares a struct of typed settings, with `DEFINITIONS`, `Default` and `set`.
macro_rules! settings {
    ($(#[$doc:meta])* $name:ident { $($(#[doc = $line:literal])+ $field:ident: $type:ty = ($key:expr, $default:literal),)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name { $($(#[doc = $line])+ pub $field: $type,)* }

        impl $name {
            pub const DEFINITIONS: &[super::Definition] =
                &[$(super::Definition { key: $key, default: $default, description: concat!($($line),+) },)*];

            /// `Ok(false)` means that the key is not one of these settings.
            pub(super) fn set(&mut self, key: &str, text: &str) -> crate::error::Result<bool> {
                $(if key == $key {
                    self.$field = super::value::parse(key, text)?;
                    return Ok(true);
                })*
                Ok(false)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: super::value::parse($key, $default).expect("defaults parse"),)* }
            }
        }
    };
}
use settings;

/// What the operator configured: the server's settings, and the defaults of its sessions.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub server: ServerSettings,
    pub security: SecuritySettings,
    pub session: SessionSettings,
    pub rights: Arc<Rights>,
    given: BTreeMap<String, String>,
}

impl Settings {
    /// Unlike a session, the server refuses a key that it does not know.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        if SessionOptions::DEFINITIONS.iter().any(|definition| definition.key == key) {
            return self.session.set(key, text);
        }
        if key.starts_with(rights::PREFIX) {
            return Arc::make_mut(&mut self.rights).set(key, text);
        }
        if self.security.set(key, text)? {
            return Ok(());
        }
        if !self.server.set(key, text)? {
            let known = Self::definitions().chain(SecuritySettings::DEFINITIONS);
            let nearest = known.min_by_key(|definition| strsim::levenshtein(definition.key, key));
            let nearest = nearest.expect("there are settings").key;
            bail!(InvalidSetting, "Unknown setting {key:?}. The nearest is {nearest}.");
        }
        self.given.insert(key.to_owned(), text.to_owned());
        Ok(())
    }

    /// Applies a TOML file. A dotted key may be quoted, bare, or split over tables.
    pub fn read_file(&mut self, path: &Path) -> Result<()> {
        let text =
            std::fs::read_to_string(path).map_err(|cause| Error::io(format!("read {}", path.display()), cause))?;
        let in_file = |message: String| ErrorKind::InvalidSetting.error(format!("{}: {message}", path.display()));
        let table: toml::Table = text.parse().map_err(|cause: toml::de::Error| {
            let line = cause.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            in_file(format!("line {line}: {}", cause.message().replace('\n', "; ")))
        })?;
        self.set_table("", table).map_err(|error| in_file(error.message().to_owned()))
    }

    fn set_table(&mut self, prefix: &str, table: toml::Table) -> Result<()> {
        for (name, value) in table {
            let key = format!("{prefix}{name}");
            match value {
                // A database that is named and granted to nobody is closed.
                toml::Value::Table(inner) if inner.is_empty() && key.starts_with(rights::PREFIX) => {
                    self.set(&format!("{key}.read"), "")?;
                }
                toml::Value::Table(inner) => self.set_table(&format!("{key}."), inner)?,
                toml::Value::String(text) => self.set(&key, &text)?,
                toml::Value::Array(names) if key.starts_with(rights::PREFIX) => {
                    let names = names.iter().map(|name| name.as_str().filter(|name| !name.contains(',')));
                    let Some(names) = names.collect::<Option<Vec<_>>>() else {
                        bail!(InvalidSetting, "{key} takes names in quotes, with no comma in a name.");
                    };
                    self.set(&key, &names.join(","))?;
                }
                toml::Value::Array(_) => bail!(InvalidSetting, "{key} takes one value, not a list."),
                other => self.set(&key, &other.to_string())?,
            }
        }
        Ok(())
    }

    /// The text of one of the server's settings.
    pub fn server_value(&self, key: &str) -> Option<&str> {
        let default = || ServerSettings::DEFINITIONS.iter().find(|it| it.key == key).map(|it| it.default);
        self.given.get(key).map(String::as_str).or_else(default)
    }

    /// The settings that a session may read.
    pub fn definitions() -> impl Iterator<Item = &'static Definition> {
        ServerSettings::DEFINITIONS.iter().chain(SessionOptions::DEFINITIONS)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn from_file(text: &str) -> Result<Settings> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let mut settings = Settings::default();
        settings.read_file(file.path()).map(|()| settings)
    }

    #[test]
    fn a_file_may_spell_keys_in_every_toml_way() {
        let settings = from_file(
            "\"hive.server2.thrift.port\" = 10009\nspark.sql.ansi.enabled = false\n[tailgate.shutdown]\ntimeout = '2m'",
        )
        .unwrap();
        assert_eq!(settings.server.port, 10009);
        assert_eq!(settings.server.shutdown_timeout, Some(Duration::from_secs(120)));
        assert!(!settings.session.options().ansi);
    }

    #[test]
    fn a_database_that_is_named_has_only_its_own_grants() {
        let file = "[tailgate.rights]\n'*'.write = '*'\nsales.read = ['ana', '@ops']\n[tailgate.rights.closed]";
        let (rights, groups) = (from_file(file).unwrap().rights, ["ops".to_owned()].into());
        let granted =
            |right| ["sales", "closed", "other"].map(|database| rights.grant(right, database, "ben", &groups));
        assert_eq!([granted(Right::Read), granted(Right::Write)], [[true, false, true], [false, false, true]]);
        assert!(!rights.grant(Right::Read, "sales", "@ops", &[].into()));
    }

    #[test]
    fn mistakes_in_a_file_are_one_line_each() {
        let cases = [
            ("a = 1\nb = = 2", "line 2: "),
            ("tailgate.shutdown.timout = '1s'", "The nearest is tailgate.shutdown.timeout."),
            ("[tailgate.rights.sales]\nreed = 'ana'", "A right is tailgate.rights.<database or *>.read or .write."),
            ("tailgate.shutdown.timeout = 30", "takes a duration with its unit"),
        ];
        for (text, expected) in cases {
            let message = from_file(text).unwrap_err().to_string();
            assert!(message.contains(expected) && !message.contains('\n'), "{message}");
        }
    }

    #[test]
    fn the_settings_page_is_current() {
        let table = |definitions: &[Definition]| {
            let rows = definitions.iter().map(|it| {
                let default = if it.default.is_empty() { String::new() } else { format!("`{}`", it.default) };
                format!("| `{}` | {default} | {} |\n", it.key, it.description())
            });
            format!("| Key | Default | Meaning |\n| --- | --- | --- |\n{}", rows.collect::<String>())
        };
        let fixed = session::FIXED.iter().map(|(key, value)| format!("| `{key}` | `{value}` |\n"));
        let page = include_str!("page.md")
            .replace("{server}", &table(ServerSettings::DEFINITIONS))
            .replace("{security}", &table(SecuritySettings::DEFINITIONS))
            .replace("{session}", &table(SessionOptions::DEFINITIONS))
            .replace("{fixed}", &fixed.collect::<String>());
        expect_test::expect_file!["../../docs/settings.md"].assert_eq(&page);
    }
}

//! Logins against an LDAP directory: a bind as the user, and a search for their groups.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use dashmap::DashSet;
use ldap3::{Ldap, LdapConnAsync, LdapConnSettings, LdapError, Scope, SearchEntry, dn_escape, ldap_escape};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::Account;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::net;
use crate::settings::SecuritySettings;

const KEYS: &str = "hive.server2.authentication.ldap";
const CONNECTIONS_AT_ONCE: usize = 16;
const PATIENCE_TO_CONNECT: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(5);

const NO_SUCH_OBJECT: u32 = 32;
const INVALID_DN: u32 = 34;
const INVALID_CREDENTIALS: u32 = 49;
const INSUFFICIENT_ACCESS: u32 = 50;

pub(super) struct Directory {
    settings: SecuritySettings,
    urls: Vec<Url>,
    options: LdapConnSettings,
    /// Empty if users are searched for.
    user_patterns: Vec<String>,
    /// The names that have logged in, in lower case.
    known: DashSet<String>,
    for_known: Arc<Semaphore>,
    for_others: Arc<Semaphore>,
}

/// Where a user may be.
struct Candidate<'a> {
    dn: String,
    name_attribute: &'a str,
}

impl Directory {
    pub fn new(settings: &SecuritySettings) -> Result<Self> {
        let urls = settings.ldap_urls.split_whitespace().map(|text| {
            let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "ldap" | "ldaps") && url.has_host());
            url.ok_or_else(|| {
                ErrorKind::InvalidSetting.error(format!("{KEYS}.url takes ldap://HOST or ldaps://HOST, not {text:?}."))
            })
        });
        let urls = urls.collect::<Result<Vec<_>>>()?;
        let mut options =
            LdapConnSettings::new().set_conn_timeout(PATIENCE_TO_CONNECT).set_starttls(settings.ldap_start_tls);
        if settings.ldap_start_tls || urls.iter().any(|url| url.scheme() == "ldaps") {
            options = options.set_config(net::client_tls(settings.ldap_ca_file.as_deref())?);
        }
        let user_patterns = match (settings.ldap_user_patterns.as_str(), settings.ldap_base.as_str()) {
            ("", "") => bail!(InvalidSetting, "LDAP needs {KEYS}.baseDN or {KEYS}.userDNPattern."),
            ("", base) if settings.ldap_account.is_empty() => {
                vec![format!("{}=%s,{base}", settings.ldap_name_attribute)]
            }
            ("", _) => Vec::new(),
            (patterns, _) => patterns.split(':').map(|pattern| pattern.trim().to_owned()).collect(),
        };
        if let Some(pattern) = user_patterns.iter().find(|pattern| !pattern.contains("%s")) {
            bail!(InvalidSetting, "{KEYS}.userDNPattern needs %s for the user's name, which {pattern:?} lacks.");
        }
        if settings.ldap_account.is_empty() != settings.ldap_account_password.is_empty() {
            bail!(InvalidSetting, "{KEYS}.binddn and {KEYS}.bindpw go together.");
        }
        let [for_known, for_others] = [(); 2].map(|()| Arc::new(Semaphore::new(CONNECTIONS_AT_ONCE)));
        Ok(Self {
            settings: settings.clone(),
            urls,
            options,
            user_patterns,
            known: DashSet::new(),
            for_known,
            for_others,
        })
    }

    pub async fn verify(&self, user: &str, password: &str) -> Result<Account> {
        let account = self.ask(user, Some(password)).await?;
        let SecuritySettings { ldap_allowed_users: users, ldap_allowed_groups: groups, .. } = &self.settings;
        let is_listed = |list: &[String], name: &str| list.iter().any(|it| it.eq_ignore_ascii_case(name));
        if !users.is_empty() && !is_listed(users, &account.name) {
            bail!(Unauthenticated, "The user is not in {KEYS}.userFilter.");
        }
        if !groups.is_empty() && !account.groups.iter().any(|group| is_listed(groups, group)) {
            bail!(Unauthenticated, "The user is in no group of {KEYS}.groupFilter.");
        }
        self.known.insert(account.name.to_lowercase());
        Ok(account)
    }

    /// For a proxy user, whose password is not at hand: what the search account, or anybody, can see.
    pub async fn look_up(&self, user: &str) -> Result<Account> {
        let _place = self.for_known.acquire().await;
        self.ask(user, None).await
    }

    /// A connection to the directory, for [`Self::verify`]. Those who have logged in before have their own, so that a
    /// flood of made-up names does not hold them up.
    pub async fn place_for(&self, user: &str) -> OwnedSemaphorePermit {
        let places = if self.known.contains(&user.to_lowercase()) { &self.for_known } else { &self.for_others };
        Arc::clone(places).acquire_owned().await.expect("it is never closed")
    }

    /// Asks each server in turn, until one answers.
    async fn ask(&self, user: &str, password: Option<&str>) -> Result<Account> {
        let mut faults = Vec::new();
        for url in &self.urls {
            match timeout(PATIENCE, self.ask_at(url, user, password)).await {
                Ok(Err(error)) if error.kind() == ErrorKind::Io => faults.push(format!("{url}: {}", error.message())),
                Ok(answer) => return answer,
                Err(_) => faults.push(format!("{url}: no answer in {PATIENCE:?}")),
            }
        }
        Err(Error::io("reach the directory", faults.join("; ")))
    }

    async fn ask_at(&self, url: &Url, user: &str, password: Option<&str>) -> Result<Account> {
        let (connection, mut ldap) =
            LdapConnAsync::from_url_with_settings(self.options.clone(), url).await.map_err(failed)?;
        let _connection = AbortOnDropHandle::new(tokio::spawn(connection.drive()));
        self.bind_as_searcher(&mut ldap).await?;
        if let Some(password) = password {
            return self.bind_as(&mut ldap, user, password).await;
        }
        for candidate in self.candidates(&mut ldap, user).await? {
            if let Some(entry) = read(&mut ldap, &candidate).await? {
                return self.account(&mut ldap, user, &candidate, Some(entry)).await;
            }
        }
        Ok(Account::named(user))
    }

    async fn account(
        &self,
        ldap: &mut Ldap,
        user: &str,
        at: &Candidate<'_>,
        entry: Option<SearchEntry>,
    ) -> Result<Account> {
        let name = spelling(user, entry.iter().flat_map(|entry| entry.attrs.values().flatten()).collect())?;
        let groups = self.groups(ldap, entry.as_ref().map_or(&at.dn, |entry| &entry.dn), &name).await?;
        Ok(Account { name, groups })
    }

    async fn bind_as(&self, ldap: &mut Ldap, user: &str, password: &str) -> Result<Account> {
        for candidate in self.candidates(ldap, user).await? {
            let answer = ldap.simple_bind(&candidate.dn, password).await.map_err(failed)?;
            if matches!(answer.rc, NO_SUCH_OBJECT | INVALID_DN | INVALID_CREDENTIALS) {
                continue;
            }
            answer.success().map_err(failed)?;
            self.bind_as_searcher(ldap).await?;
            let entry = read(ldap, &candidate).await?;
            return self.account(ldap, user, &candidate, entry).await;
        }
        bail!(Unauthenticated, "The directory has no such user, or the password is wrong.")
    }

    /// With no account for searches, the connection stays who it is.
    async fn bind_as_searcher(&self, ldap: &mut Ldap) -> Result<()> {
        if !self.settings.ldap_account.is_empty() {
            let answer = ldap.simple_bind(&self.settings.ldap_account, &self.settings.ldap_account_password).await;
            answer.and_then(|it| it.success()).map_err(|cause| Error::io(format!("bind as {KEYS}.binddn"), cause))?;
        }
        Ok(())
    }

    async fn candidates(&self, ldap: &mut Ldap, user: &str) -> Result<Vec<Candidate<'_>>> {
        let name_attribute = self.settings.ldap_name_attribute.as_str();
        if !self.user_patterns.is_empty() {
            return Ok(Vec::from_iter(self.user_patterns.iter().map(|pattern| Candidate {
                dn: pattern.replace("%s", &dn_escape(user)),
                name_attribute: pattern.split_once("=%s").map_or(name_attribute, |(attribute, _)| attribute),
            })));
        }
        let filter = format!("({name_attribute}={})", ldap_escape(user));
        let entries = search(ldap, &self.settings.ldap_base, Scope::Subtree, &filter, name_attribute).await?;
        if entries.len() > 1 {
            bail!(Unauthenticated, "The directory has {} users of this name.", entries.len());
        }
        Ok(entries.into_iter().map(|entry| Candidate { dn: entry.dn, name_attribute }).collect())
    }

    async fn groups(&self, ldap: &mut Ldap, dn: &str, name: &str) -> Result<BTreeSet<String>> {
        let SecuritySettings { ldap_group_base, ldap_base, ldap_group_class, ldap_member_attribute: member, .. } =
            &self.settings;
        let Some(base) = [ldap_group_base, ldap_base].into_iter().find(|base| !base.is_empty()) else {
            return Ok(BTreeSet::new());
        };
        let [class, dn, name] = [ldap_group_class, dn, name].map(ldap_escape);
        let filter = format!("(&(objectClass={class})(|({member}={dn})({member}={name})))");
        let entries = search(ldap, base, Scope::Subtree, &filter, "cn").await?;
        Ok(entries.into_iter().flat_map(|entry| entry.attrs.into_values().flatten()).collect())
    }
}

/// A directory takes `ANA` and `ana ` for `ana`, but here they would be three users with three sets of rights.
fn spelling(typed: &str, known: Vec<&String>) -> Result<String> {
    let lower = typed.to_lowercase();
    match known.iter().find(|name| name.to_lowercase() == lower) {
        Some(name) => Ok((*name).clone()),
        None if known.is_empty() && typed.chars().all(|it| it.is_ascii_graphic()) => Ok(lower),
        None => bail!(Unauthenticated, "The directory spells this name differently."),
    }
}

async fn read(ldap: &mut Ldap, user: &Candidate<'_>) -> Result<Option<SearchEntry>> {
    Ok(search(ldap, &user.dn, Scope::Base, "(objectClass=*)", user.name_attribute).await?.pop())
}

/// Finds nothing where the directory hides its entries.
async fn search(ldap: &mut Ldap, base: &str, scope: Scope, filter: &str, attribute: &str) -> Result<Vec<SearchEntry>> {
    let answer = ldap.search(base, scope, filter, [attribute]).await.map_err(failed)?;
    if matches!(answer.1.rc, NO_SUCH_OBJECT | INVALID_DN | INSUFFICIENT_ACCESS) {
        return Ok(Vec::new());
    }
    Ok(answer.success().map_err(failed)?.0.into_iter().filter(|it| !it.is_ref()).map(SearchEntry::construct).collect())
}

fn failed(cause: LdapError) -> Error {
    Error::io("ask the directory", cause)
}

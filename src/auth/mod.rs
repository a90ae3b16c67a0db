//! Who is this: the one answer that every door gets.
//!
//! A door hands [`Credentials`] to the [`Authenticator`], which asks the password file, the directory or the token's
//! signature, and adds what the settings say of groups and administrators.
//!
//! Invariant: no session and no Thrift type appears here, and no password or token is logged or kept.

mod credentials;
mod identity;
mod ldap;
mod password_file;
mod recent;
mod tokens;
mod turns;
mod watched;

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::sync::Arc;

use tokio::time::sleep;
use tracing::{info, warn};

pub use self::credentials::Credentials;
pub use self::identity::{Identity, check_name};
use self::ldap::Directory;
use self::password_file::PasswordFile;
pub use self::password_file::{remove_user, set_password};
use self::recent::Recent;
use self::tokens::Tokens;
use self::turns::Turns;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::settings::SecuritySettings;

const METHODS_KEY: &str = "hive.server2.authentication";
/// What a client is told, whatever the cause: the cause would tell a guesser which names exist.
const WRONG_PASSWORD: &str = "The user name or the password is wrong.";
/// Each attempt that overlaps a failed one adds a tenth to its delay, up to this many.
const MOST_COUNTED_RIVALS: usize = 40;

/// What a method vouches for.
#[derive(Clone)]
struct Account {
    name: String,
    groups: BTreeSet<String>,
}

impl Account {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), groups: BTreeSet::new() }
    }
}

/// The default has no logins.
#[derive(Default)]
pub struct Authenticator {
    settings: SecuritySettings,
    password_file: Option<PasswordFile>,
    directory: Option<Directory>,
    tokens: Option<Tokens>,
    recent: Recent,
    turns: Turns,
}

impl Authenticator {
    pub fn new(settings: &SecuritySettings) -> Result<Self> {
        check_methods(settings)?;
        Ok(Self {
            password_file: settings.password_file.as_deref().map(PasswordFile::open).transpose()?,
            directory: (!settings.ldap_urls.is_empty()).then(|| Directory::new(settings)).transpose()?,
            tokens: settings.jwt_key_file.as_deref().map(|keys| Tokens::new(keys, settings)).transpose()?,
            settings: settings.clone(),
            ..Self::default()
        })
    }

    /// If not, everybody is who they say they are, and an administrator.
    pub fn is_on(&self) -> bool {
        self.password_file.is_some() || self.directory.is_some() || self.tokens.is_some()
    }

    /// Whether the operator chose to have no logins, and did not merely forget them.
    pub fn is_waived(&self) -> bool {
        !self.is_on() && !self.settings.methods.is_empty()
    }

    /// A failure is logged and comes late. One of the kind `Io` means that the credentials could not be checked.
    pub async fn log_in(self: &Arc<Self>, credentials: Credentials, address: IpAddr) -> Result<Identity> {
        if !self.is_on() {
            return Ok(Identity::unchecked(credentials.user().unwrap_or("anonymous")));
        }
        let (outcome, rivals) = match credentials {
            Credentials::None => bail!(Unauthenticated, "This server needs a user name and a password, or a token."),
            Credentials::Token(token) => (self.check_token(&token, "", address), None),
            Credentials::Password { user, password } if self.tokens.is_some() && Tokens::resembles(&password) => {
                (self.check_token(&password, &user, address), None)
            }
            Credentials::Password { user, password } => {
                let line = self.turns.line(&user, address);
                (self.check_in_turn(&line, user, password, address).await, Some(line))
            }
        };
        if let (Err(_), Some(delay)) = (&outcome, self.settings.failure_delay) {
            let count = rivals.as_ref().map_or(0, turns::Line::others).min(MOST_COUNTED_RIVALS);
            sleep(delay.mul_f64(1.0 + count as f64 / 10.0)).await;
        }
        outcome.map(|account| self.identity(account))
    }

    /// Whether `caller` may run statements as `user`, and use that user's handles. Being an administrator is not enough.
    pub fn may_act_as(&self, caller: &Identity, user: &str) -> bool {
        let is_granted = |users: &BTreeSet<String>| users.contains(user) || users.contains("*");
        !self.is_on()
            || caller.name == user
            || (!caller.is_proxied && self.settings.proxies.0.get(&caller.name).is_some_and(is_granted))
    }

    /// The identity of a proxy user, which has none of the caller's rights. An empty name is the caller's.
    pub async fn act_as(&self, caller: Identity, user: &str) -> Result<Identity> {
        if user.is_empty() || user == caller.name {
            return Ok(caller);
        }
        check_name(user)?;
        if !self.is_on() {
            return Ok(Identity::unchecked(user));
        }
        if !self.may_act_as(&caller, user) {
            warn!("refused to let {:?} act as {user:?}", caller.name);
            bail!(NotAllowed, "{} may not act as the proxy user {user}. See tailgate.proxy.users.", caller.name);
        }
        let key = self.recent.key(&["proxy", user]);
        let account = match self.recent.get(&key) {
            Some(account) => account,
            None => {
                let account = match &self.directory {
                    Some(directory) if self.stored_hash(user)?.is_none() => directory.look_up(user).await?,
                    _ => Account::named(user),
                };
                info!("{:?} acts as {user:?}", caller.name);
                self.recent.keep(key, account, self.settings.remember_for)
            }
        };
        Ok(Identity { is_proxied: true, ..self.identity(account) })
    }

    fn identity(&self, Account { name, mut groups }: Account) -> Identity {
        let SecuritySettings { admin_users, admin_groups, groups: listed, .. } = &self.settings;
        groups.extend(listed.0.iter().filter(|(_, members)| members.contains(&name)).map(|(group, _)| group.clone()));
        let is_admin = admin_users.contains(&name) || admin_groups.iter().any(|group| groups.contains(group));
        Identity { name, groups, is_admin, is_proxied: false }
    }

    /// `user` is the name that came beside the token, if any did.
    fn check_token(&self, token: &str, user: &str, address: IpAddr) -> Result<Account> {
        let check = || {
            let Some(tokens) = &self.tokens else { bail!(Unauthenticated, "This server takes no tokens.") };
            let account = tokens.verify(token)?;
            // JDBC sends `anonymous` for no name.
            if !["", "anonymous", &account.name].contains(&user) {
                bail!(Unauthenticated, "The token is another user's.");
            }
            check_name(&account.name).map(|()| account)
        };
        check().map_err(|error| {
            warn!("failed login with a token from {address}: {}", error.message());
            if error.kind() == ErrorKind::Unauthenticated { error } else { unavailable() }
        })
    }

    async fn check_in_turn(
        self: &Arc<Self>,
        line: &turns::Line,
        user: String,
        password: String,
        address: IpAddr,
    ) -> Result<Account> {
        // Even a remembered password waits its turn, or a guesser could try passwords as fast as it can connect.
        let turn = line.turn().await;
        let stored = self.stored_hash(&user);
        let key = self.recent.key(&[&user, &password, stored.iter().flatten().next().map_or("", String::as_str)]);
        if let Some(account) = self.recent.get(&key).filter(|_| stored.is_ok()) {
            return Ok(account);
        }
        let place = match (&self.directory, &stored) {
            (Some(directory), Ok(None)) => Some(directory.place_for(&user).await),
            _ => None,
        };
        // A task of its own, so that hanging up neither frees the turn nor keeps the failure out of the log.
        let this = Arc::clone(self);
        let check = tokio::spawn(async move {
            let _held = (turn, place);
            match async { this.check_password(&user, password, stored?).await }.await {
                Ok(account) => Ok(this.recent.keep(key, account, this.settings.remember_for)),
                Err(error) => {
                    let shown = &user[..user.floor_char_boundary(identity::MAX_NAME_BYTES)];
                    warn!("failed login of {shown:?} from {address}: {}", error.message());
                    let is_wrong = error.kind() == ErrorKind::Unauthenticated;
                    Err(if is_wrong { ErrorKind::Unauthenticated.error(WRONG_PASSWORD) } else { unavailable() })
                }
            }
        });
        check.await.map_err(|_| unavailable())?
    }

    /// The password file alone answers for the names that it holds.
    async fn check_password(&self, user: &str, password: String, stored: Option<String>) -> Result<Account> {
        check_name(user)?;
        // A directory takes an empty password for an anonymous bind, and reports success.
        if user.is_empty() || password.is_empty() {
            bail!(Unauthenticated, "The name or the password is empty.");
        }
        match (&self.password_file, &self.directory) {
            (Some(file), directory) if stored.is_some() || directory.is_none() => {
                file.verify(password, stored).await.map(|()| Account::named(user))
            }
            (_, Some(directory)) => {
                let account = directory.verify(user, &password).await?;
                if self.stored_hash(&account.name)?.is_some() {
                    bail!(Unauthenticated, "The directory's spelling of this name is in the password file.");
                }
                Ok(account)
            }
            _ => bail!(Unauthenticated, "This server takes only tokens."),
        }
    }

    fn stored_hash(&self, user: &str) -> Result<Option<String>> {
        self.password_file.as_ref().map_or(Ok(None), |file| file.hash_of(user))
    }
}

fn unavailable() -> Error {
    ErrorKind::Io.error("Logins cannot be checked just now. The server's log says why.")
}

/// If the methods are named, they must be just those that are set up, so that no slip opens or closes a way in.
fn check_methods(settings: &SecuritySettings) -> Result<()> {
    let known = [
        ("PASSWORD", "--password-file", settings.password_file.is_some()),
        ("LDAP", "hive.server2.authentication.ldap.url", !settings.ldap_urls.is_empty()),
        ("JWT", "tailgate.authentication.jwt.key.file", settings.jwt_key_file.is_some()),
    ];
    let named = Vec::from_iter(settings.methods.iter().map(|method| method.to_uppercase()));
    if named != ["NONE"] && !named.iter().all(|method| known.iter().any(|it| it.0 == method)) {
        bail!(InvalidSetting, "{METHODS_KEY} takes NONE, or any of PASSWORD, LDAP and JWT, not {:?}.", named.join(","));
    }
    for (method, setting, is_set_up) in known {
        match (named.iter().any(|it| it == method), is_set_up) {
            (true, false) => bail!(InvalidSetting, "{METHODS_KEY} names {method}, which needs {setting}."),
            (false, true) if !named.is_empty() => {
                bail!(InvalidSetting, "{setting} is given, but {METHODS_KEY} does not name {method}.")
            }
            _ => {}
        }
    }
    Ok(())
}

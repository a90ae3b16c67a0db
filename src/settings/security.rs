//! The settings of logins and TLS. No statement shows them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::value::Value;

super::settings! {
    SecuritySettings {
        /// `NONE`, or any of `PASSWORD`, `LDAP` and `JWT` with commas between them. Empty means each that is set up
        /// below. A server with no logins listens beyond loopback only if this says `NONE`.
        methods: Vec<String> = ("hive.server2.authentication", ""),
        /// The directory's `ldap://` or `ldaps://` address, or several with spaces between them, tried in order.
        ldap_urls: String = ("hive.server2.authentication.ldap.url", ""),
        /// The entry under which users and groups are found.
        ldap_base: String = ("hive.server2.authentication.ldap.baseDN", ""),
        /// The account that searches for users and groups. Empty means that a user's DN follows from the name.
        ldap_account: String = ("hive.server2.authentication.ldap.binddn", ""),
        /// That account's password.
        ldap_account_password: String = ("hive.server2.authentication.ldap.bindpw", ""),
        /// The entry under which groups are found, if it is not the `baseDN`.
        ldap_group_base: String = ("hive.server2.authentication.ldap.groupBaseDN", ""),
        /// The object class of a group.
        ldap_group_class: String = ("hive.server2.authentication.ldap.groupClassKey", "groupOfNames"),
        /// If not empty, only members of these groups of the directory may log in with it.
        ldap_allowed_groups: Vec<String> = ("hive.server2.authentication.ldap.groupFilter", ""),
        /// The attribute of a group that holds its members' DNs or names.
        ldap_member_attribute: String = ("hive.server2.authentication.ldap.groupMembershipKey", "member"),
        /// The attribute that holds a user's name.
        ldap_name_attribute: String = ("hive.server2.authentication.ldap.guidKey", "uid"),
        /// A user's DN, with `%s` for the name, or several with colons between them. Empty means `guidKey=%s,baseDN`.
        ldap_user_patterns: String = ("hive.server2.authentication.ldap.userDNPattern", ""),
        /// If not empty, only these users may log in with the directory.
        ldap_allowed_users: Vec<String> = ("hive.server2.authentication.ldap.userFilter", ""),
        /// The groups whose members are administrators.
        admin_groups: Vec<String> = ("tailgate.admin.groups", ""),
        /// The users who are administrators.
        admin_users: Vec<String> = ("tailgate.admin.users", ""),
        /// How long a right password is taken without another check. A change to the password file ends that at once.
        remember_for: Option<Duration> = ("tailgate.authentication.cache.time", "10s"),
        /// How long a failed login waits for its answer. It is up to five times this when many fail at once.
        failure_delay: Option<Duration> = ("tailgate.authentication.failure.delay", "1s"),
        /// The algorithms that a token may be signed with, all for one kind of key.
        jwt_algorithms: Vec<String> = ("tailgate.authentication.jwt.algorithms", "RS256"),
        /// What a token's `aud` must name.
        jwt_audience: String = ("tailgate.authentication.jwt.audience", ""),
        /// The claim that lists the user's groups.
        jwt_groups_claim: String = ("tailgate.authentication.jwt.groups.claim", "groups"),
        /// What a token's `iss` must be.
        jwt_issuer: String = ("tailgate.authentication.jwt.issuer", ""),
        /// What checks a token's signature: a PEM public key, a JSON key set, or the secret of `HS256`.
        jwt_key_file: Option<PathBuf> = ("tailgate.authentication.jwt.key.file", ""),
        /// The claim that names the user.
        jwt_user_claim: String = ("tailgate.authentication.jwt.user.claim", "sub"),
        /// The PEM certificates that vouch for the directory. Empty means the system's.
        ldap_ca_file: Option<PathBuf> = ("tailgate.authentication.ldap.ca.file", ""),
        /// Starts TLS on each `ldap://` connection before a password is sent.
        ldap_start_tls: bool = ("tailgate.authentication.ldap.starttls", "false"),
        /// The file that `tailgate passwd` writes (`--password-file`).
        password_file: Option<PathBuf> = ("tailgate.authentication.password.file", ""),
        /// Groups and their members, such as `analysts=ana,ben;ops=cy`, besides those of the directory and of tokens.
        groups: NameLists = ("tailgate.groups", ""),
        /// Who may act as whom, such as `airflow=etl,reports;hue=*`.
        proxies: NameLists = ("tailgate.proxy.users", ""),
        /// The server's PEM certificate, and then its chain (`--tls-cert`). With it, every port takes only TLS.
        tls_certificate_file: Option<PathBuf> = ("tailgate.tls.certificate.file", ""),
        /// That certificate's PEM private key, not encrypted (`--tls-key`).
        tls_key_file: Option<PathBuf> = ("tailgate.tls.key.file", ""),
    }
}

impl SecuritySettings {
    pub fn secret_files(&self) -> impl Iterator<Item = PathBuf> {
        [&self.password_file, &self.jwt_key_file, &self.tls_key_file, &self.tls_certificate_file, &self.ldap_ca_file]
            .into_iter()
            .flatten()
            .cloned()
    }
}

/// A list of names for each of some names.
#[derive(Clone, Debug)]
pub struct NameLists(pub BTreeMap<String, BTreeSet<String>>);

impl Value for NameLists {
    const EXPECTED: &str = "lists such as one=ana,ben;other=cy";

    fn parse(text: &str) -> Option<Self> {
        let mut lists = BTreeMap::<String, BTreeSet<String>>::new();
        for list in text.split([';', '\n']).filter(|list| !list.trim().is_empty()) {
            let (name, names) = list.split_once('=').filter(|it| !it.0.trim().is_empty() && !it.1.contains('='))?;
            lists.entry(name.trim().to_owned()).or_default().extend(<Vec<String>>::parse(names)?);
        }
        Some(Self(lists))
    }
}

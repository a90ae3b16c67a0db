//! Where a server listens, and whom it lets in. A gateway and a history server decide both alike.

use std::net::IpAddr;
use std::sync::Arc;

use tracing::warn;

use crate::auth::Authenticator;
use crate::error::{Result, bail};
use crate::net::{self, Port, Rules};
use crate::settings::Settings;

pub(super) struct Entrance {
    pub authenticator: Arc<Authenticator>,
    host: IpAddr,
    rules: Rules,
}

impl Entrance {
    pub async fn new(settings: &Settings) -> Result<Self> {
        let (authenticator, rules) = (Authenticator::new(&settings.security)?, Rules::new(settings)?);
        let host = net::resolve(&settings.server.bind).await?;
        if !host.to_canonical().is_loopback() {
            if authenticator.is_waived() {
                warn!("there are no logins, so anybody who can reach {host} is an administrator");
            } else if !authenticator.is_on() {
                bail!(
                    InvalidSetting,
                    "Listening on {host} with no authentication would let in anybody who can reach it. Set up logins, \
                     such as with --password-file, or say --set hive.server2.authentication=NONE."
                );
            } else if !rules.has_tls() {
                warn!("there is no TLS (--tls-cert), so passwords and tokens cross the network as plain text");
            }
        }
        Ok(Self { authenticator: Arc::new(authenticator), host, rules })
    }

    pub fn listen(&self, port: u16) -> Result<Port> {
        Port::listen(self.host, port, &self.rules)
    }
}

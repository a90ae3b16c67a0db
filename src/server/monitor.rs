//! The port of the monitor, and the address that its users are given.

use tracing::warn;

use super::entrance::Entrance;
use crate::error::Result;
use crate::net::Port;
use crate::settings::ServerSettings;

pub(super) struct Monitor {
    pub port: Port,
    /// With no slash at its end.
    pub url: String,
}

impl Monitor {
    pub fn listen(entrance: &Entrance, settings: &ServerSettings, usual_port: u16) -> Result<Self> {
        let port = match entrance.listen(settings.web_port.unwrap_or(usual_port)) {
            Err(error) if settings.web_port.is_none() => {
                warn!("{}, so the monitor takes a free port", error.message());
                entrance.listen(0)?
            }
            port => port?,
        };
        let url = match &settings.web_url {
            Some(url) => url.origin().ascii_serialization(),
            None => format!("{}://{}", if port.has_tls() { "https" } else { "http" }, port.authority()),
        };
        Ok(Self { port, url })
    }
}

//! The port of the monitor, and the address that its users are given.

use tokio::net::TcpListener;
use tracing::warn;

use crate::error::Result;
use crate::net;
use crate::settings::ServerSettings;

pub(super) struct Monitor {
    pub listener: TcpListener,
    /// With no slash at its end.
    pub url: String,
}

impl Monitor {
    pub async fn listen(settings: &ServerSettings, usual_port: u16) -> Result<Self> {
        let listener = match net::listen(&settings.bind, settings.web_port.unwrap_or(usual_port)).await {
            Err(error) if settings.web_port.is_none() => {
                warn!("{}, so the monitor takes a free port", error.message());
                net::listen(&settings.bind, 0).await?
            }
            listener => listener?,
        };
        let url = match &settings.web_url {
            Some(url) => url.origin().ascii_serialization(),
            None => format!("http://{}", net::authority(&listener)),
        };
        Ok(Self { listener, url })
    }
}

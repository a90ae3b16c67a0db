//! Tells the three transports apart by a connection's first byte.

use std::sync::Arc;

use tokio::io::AsyncBufReadExt;
use tokio_util::sync::CancellationToken;

use super::{dispatch, http, sasl, socket};
use crate::error::{Error, Result};
use crate::gateway::Gateway;
use crate::net::{self, Port, Stream, Visit};

const SASL_START: u8 = 1;

/// Serves until `stop`, then closes every connection.
pub async fn serve(port: Port, gateway: Arc<Gateway>, stop: CancellationToken) {
    port.serve(stop, refusal, move |stream, visit| serve_connection(stream, visit, Arc::clone(&gateway))).await;
}

async fn serve_connection(mut stream: Stream, visit: Arc<Visit>, gateway: Arc<Gateway>) -> Result<()> {
    match stream.fill_buf().await.map_err(|cause| Error::io("read from the client", cause))?.first().copied() {
        None => Ok(()),
        // Boxed, or every binary connection would keep room for HTTP's state.
        Some(b'A'..=b'Z') => Box::pin(http::serve(stream, visit, gateway)).await,
        Some(first) => socket::serve(stream, visit, gateway, first == SASL_START).await,
    }
}

fn refusal(first: u8, error: &Error) -> Vec<u8> {
    match first {
        SASL_START => sasl::refusal(error),
        b'A'..=b'Z' => net::http::refusal(error),
        _ => {
            let mut reply = Vec::new();
            dispatch::refuse(&[], error, &mut reply);
            reply
        }
    }
}

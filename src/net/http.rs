//! HTTP/1.1 within a port's limits, for Thrift's HTTP mode and for the monitor.

use std::convert::Infallible;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::header::{CONNECTION, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::time::timeout;

use super::{SMALL_MESSAGE, Stream, Visit};
use crate::error::{Error, ErrorKind, Result};

/// The value of `WWW-Authenticate`, which makes a browser ask for a login.
pub const CHALLENGE: &str = r#"Basic realm="Tailgate", charset="UTF-8""#;
/// Past this much more than the limit, an oversized body is not even read to its end.
const MOST_DISCARDED: usize = 256 << 20;

/// `answer` must give each request's body to [`read_body`] or [`discard_body`], which stop the clock on its arrival.
/// A connection that has had no request for `idle` is closed.
pub async fn serve<F, B>(
    stream: Stream,
    visit: &Visit,
    idle: Option<Duration>,
    answer: impl Fn(Request<Incoming>) -> F,
) -> Result<()>
where
    F: Future<Output = Response<B>>,
    B: Body<Error: Into<Box<dyn std::error::Error + Send + Sync>>> + 'static,
{
    let service = service_fn(|request| {
        let response = answer(request);
        async {
            let mut response = response.await;
            if !visit.is_admitted() {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok::<_, Infallible>(response)
        }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(idle).max_buf_size(SMALL_MESSAGE);
    // hyper drops a request's future when its client goes away, which stops a statement that it waits for.
    tokio::select! {
        served = http.serve_connection(TokioIo::new(stream), service) => {
            served.map_err(|cause| Error::io("serve an HTTP connection", cause))
        }
        () = until_stalled(visit) => Err(visit.stalled()),
    }
}

async fn until_stalled(visit: &Visit) {
    let mut is_receiving = visit.is_receiving.subscribe();
    loop {
        let patience = if *is_receiving.borrow_and_update() { visit.patience } else { Duration::MAX };
        if timeout(patience, is_receiving.changed()).await.is_err() {
            return;
        }
    }
}

/// The body, or the start of one that is over the limit; and whether it is whole.
pub async fn read_body(
    mut body: impl Body<Data = Bytes> + Unpin,
    limit: usize,
    visit: &Visit,
) -> Result<(Vec<u8>, bool)> {
    let (mut kept, mut length, mut allowance) = (Ok(Vec::new()), 0, visit.allowance());
    while length <= limit.saturating_add(MOST_DISCARDED)
        && let Some(frame) = body.frame().await
    {
        let frame = frame.map_err(|_| ErrorKind::BadRequest.error("The request's body is cut short."))?;
        let data = frame.into_data().unwrap_or_default();
        length += data.len();
        kept = kept.and_then(|mut kept| {
            kept.extend_from_slice(&data[..data.len().min(limit - kept.len())]);
            allowance.cover(kept.len()).inspect_err(|_| allowance = visit.allowance()).map(|()| kept)
        });
    }
    visit.is_receiving.send_replace(false);
    Ok((kept?, length <= limit))
}

/// Even a refused request is read, or its client would see a reset connection in place of the reason.
pub async fn discard_body(body: impl Body<Data = Bytes> + Unpin, visit: &Visit) {
    read_body(body, 0, visit).await.ok();
}

/// A whole response, for a client that is refused before its request is read.
pub fn refusal(error: &Error) -> Vec<u8> {
    let headers = format!("content-type: text/plain\r\nconnection: close\r\ncontent-length: {}", error.message().len());
    format!("HTTP/1.1 400 Bad Request\r\n{headers}\r\n\r\n{}", error.message()).into()
}

//! HTTP mode: each POST carries one Thrift message, and its credentials.

use std::sync::Arc;

use bytes::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{ALLOW, CONTENT_TYPE, HOST, HeaderValue, ORIGIN, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS};
use hyper::http::request::Parts;
use hyper::{Method, Request, Response, StatusCode};

use super::caller::Caller;
use super::dispatch;
use super::framing::{MessageScan, too_large};
use crate::auth::Credentials;
use crate::error::{Error, ErrorKind, Result};
use crate::gateway::Gateway;
use crate::net::{self, Stream, Visit, header, is_our_host};
use crate::settings::ServerSettings;

const THRIFT: &str = "application/x-thrift";
/// Hive's default, PyHive's fixed one, and what impyla and Kyuubi's driver use unless told.
const PATHS: [&str; 3] = ["/cliservice", "/cliservice/", "/"];

struct Refusal(StatusCode, String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
            ErrorKind::BadRequest => StatusCode::BAD_REQUEST,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self(status, error.message().to_owned())
    }
}

pub(super) async fn serve(stream: Stream, visit: Arc<Visit>, gateway: Arc<Gateway>) -> Result<()> {
    // JDBC keeps its connections, however long they are idle.
    net::http::serve(stream, &visit, None, |request| async {
        match answer(request, &visit, &gateway).await {
            Ok(reply) => response(StatusCode::OK, THRIFT, reply),
            Err(Refusal(status, reason)) => response(status, "text/plain; charset=utf-8", format!("{reason}\n").into()),
        }
    })
    .await
}

fn response(status: StatusCode, content_type: &'static str, body: Vec<u8>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    let headers = [(CONTENT_TYPE, content_type), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (ALLOW, "POST")].into_iter();
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some((WWW_AUTHENTICATE, net::http::CHALLENGE));
    response.headers_mut().extend(headers.chain(challenge).map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

async fn answer(request: Request<Incoming>, visit: &Arc<Visit>, gateway: &Arc<Gateway>) -> Result<Vec<u8>, Refusal> {
    let ((head, body), limit) = (request.into_parts(), gateway.settings().server.max_message_size);
    let mut caller = match admit(&head, visit, gateway).await {
        Ok(caller) => caller,
        Err(refusal) => {
            net::http::discard_body(body, visit).await;
            return Err(refusal);
        }
    };
    let (message, is_whole) = net::http::read_body(body, limit.0, visit).await?;
    let mut reply = Vec::new();
    match if is_whole { MessageScan::new(limit).advance(&message) } else { Err(too_large(limit)) } {
        Ok(Some(length)) => dispatch::answer(&mut caller, &message[..length], &mut reply).await,
        Ok(None) => dispatch::refuse(&message, &ErrorKind::BadRequest.error("The message is cut short."), &mut reply),
        Err(error) => dispatch::refuse(&message, &error, &mut reply),
    }
    Ok(reply)
}

async fn admit(request: &Parts, visit: &Arc<Visit>, gateway: &Arc<Gateway>) -> Result<Caller, Refusal> {
    check(request, &gateway.settings().server).map_err(|(status, reason)| Refusal(status, reason.into()))?;
    let mut caller = Caller::over_http(Arc::clone(gateway), Arc::clone(visit), net::proxy_user(request));
    caller.log_in(Credentials::from_header(net::authorization(request))?).await?;
    Ok(caller)
}

/// Keeps web pages out: a browser names the page's origin, cannot post this content type without
/// asking first, and under DNS rebinding sends the page's own host.
fn check(request: &Parts, settings: &ServerSettings) -> Result<(), (StatusCode, &'static str)> {
    let media_type = header(request, CONTENT_TYPE).and_then(|value| value.split(';').next());
    Err(if !header(request, HOST).is_some_and(|host| is_our_host(host, settings)) {
        (StatusCode::FORBIDDEN, "The Host header does not name this server. See tailgate.http.allowed.hosts.")
    } else if request.headers.contains_key(ORIGIN) {
        (StatusCode::FORBIDDEN, "Requests from web pages are refused.")
    } else if !PATHS.contains(&request.uri.path()) {
        (StatusCode::NOT_FOUND, "Thrift is served at /cliservice.")
    } else if request.method != Method::POST {
        (StatusCode::METHOD_NOT_ALLOWED, "This is Tailgate's HiveServer2 port. Connect with beeline, JDBC or PyHive.")
    } else if !media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(THRIFT)) {
        (StatusCode::UNSUPPORTED_MEDIA_TYPE, "The content type must be application/x-thrift.")
    } else {
        return Ok(());
    })
}

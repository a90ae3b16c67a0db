//! HTTP mode: each POST carries one Thrift message.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{
    ALLOW, AUTHORIZATION, CONTENT_TYPE, HOST, HeaderName, HeaderValue, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::dispatch;
use super::framing::{MessageScan, too_large};
use super::rpc::Caller;
use crate::error::{Error, ErrorKind, Result};
use crate::gateway::Gateway;
use crate::net::{HANDSHAKE_TIMEOUT, basic_user, is_our_host};
use crate::settings::{self, ServerSettings};

const THRIFT: &str = "application/x-thrift";
/// Hive's default, PyHive's fixed one, and what impyla and Kyuubi's driver use unless told.
const PATHS: [&str; 3] = ["/cliservice", "/cliservice/", "/"];
/// Past this many times the limit, an oversized body is not even read to its end.
const DISCARDED_LIMITS: usize = 16;

struct Refusal(StatusCode, &'static str);

pub(super) async fn serve(stream: TcpStream, peer: IpAddr, gateway: Arc<Gateway>) -> Result<()> {
    // hyper drops a request's future when its client goes away, which stops a statement that it waits for.
    let first_request = CancellationToken::new();
    let service = service_fn(|request| async {
        first_request.cancel();
        Ok::<_, Infallible>(match answer(request, peer, Arc::clone(&gateway)).await {
            Ok(reply) => response(StatusCode::OK, THRIFT, reply),
            Err(Refusal(status, reason)) => response(status, "text/plain; charset=utf-8", format!("{reason}\n").into()),
        })
    });
    // Not hyper's timeout for headers, which would also close the idle connections that JDBC keeps.
    tokio::select! {
        served = http1::Builder::new().serve_connection(TokioIo::new(stream), service) => {
            served.map_err(|cause| Error::io("serve an HTTP connection", cause))
        }
        Err(cause) = timeout(HANDSHAKE_TIMEOUT, first_request.cancelled()) => Err(Error::io("read the first request", cause)),
    }
}

fn response(status: StatusCode, content_type: &'static str, body: Vec<u8>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    let headers = [(CONTENT_TYPE, content_type), (X_CONTENT_TYPE_OPTIONS, "nosniff"), (ALLOW, "POST")];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn answer(request: Request<Incoming>, peer: IpAddr, gateway: Arc<Gateway>) -> Result<Vec<u8>, Refusal> {
    let limit = gateway.settings().server.max_message_size;
    let checked = check(&request, &gateway.settings().server).and_then(|()| user(&request));
    // Even a refused request is read, or its client would see a reset connection in place of the reason.
    let (message, is_whole) = read_body(request.into_body(), limit).await?;
    let mut caller = Caller::over_http(gateway, peer, checked?);
    let mut reply = Vec::new();
    match if is_whole { MessageScan::new(limit).advance(&message) } else { Err(too_large(limit)) } {
        Ok(Some(length)) => dispatch::answer(&mut caller, &message[..length], &mut reply).await,
        Ok(None) => dispatch::refuse(&message, &ErrorKind::BadRequest.error("The message is cut short."), &mut reply),
        Err(error) => dispatch::refuse(&message, &error, &mut reply),
    }
    Ok(reply)
}

/// The body, or the start of one that is over the limit; and whether it is whole.
async fn read_body(mut body: Incoming, limit: settings::Bytes) -> Result<(Vec<u8>, bool), Refusal> {
    let (mut message, mut length) = (Vec::new(), 0);
    while length / DISCARDED_LIMITS <= limit.0
        && let Some(frame) = body.frame().await
    {
        let frame = frame.map_err(|_| Refusal(StatusCode::BAD_REQUEST, "The request's body is cut short."))?;
        let data = frame.into_data().unwrap_or_default();
        length += data.len();
        message.extend_from_slice(&data[..data.len().min(limit.0 - message.len())]);
    }
    Ok((message, length <= limit.0))
}

fn header(request: &Request<Incoming>, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Keeps web pages out: a browser names the page's origin, cannot post this content type without
/// asking first, and under DNS rebinding sends the page's own host.
fn check(request: &Request<Incoming>, settings: &ServerSettings) -> Result<(), Refusal> {
    let media_type = header(request, CONTENT_TYPE).and_then(|value| value.split(';').next());
    let refusal = if !header(request, HOST).is_some_and(|host| is_our_host(host, settings)) {
        Refusal(StatusCode::FORBIDDEN, "The Host header does not name this server. See tailgate.http.allowed.hosts.")
    } else if request.headers().contains_key(ORIGIN) {
        Refusal(StatusCode::FORBIDDEN, "Requests from web pages are refused.")
    } else if !PATHS.contains(&request.uri().path()) {
        Refusal(StatusCode::NOT_FOUND, "Thrift is served at /cliservice.")
    } else if request.method() != Method::POST {
        Refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "This is Tailgate's HiveServer2 port. Connect with beeline, JDBC or PyHive.",
        )
    } else if !media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(THRIFT)) {
        Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "The content type must be application/x-thrift.")
    } else {
        return Ok(());
    };
    Err(refusal)
}

/// The user that `doAs` names, or else the credentials. impyla sends neither, and names one in `OpenSession`.
fn user(request: &Request<Incoming>) -> Result<Option<String>, Refusal> {
    let login = header(request, AUTHORIZATION).map(|authorization| {
        basic_user(authorization).ok_or(Refusal(
            StatusCode::UNAUTHORIZED,
            "Only Basic authorization is supported: Tailgate has no Kerberos or bearer tokens.",
        ))
    });
    let mut parameters = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let proxied = parameters.find(|(name, _)| name.eq_ignore_ascii_case("doAs")).map(|(_, user)| user.into_owned());
    Ok(proxied.or(login.transpose()?))
}

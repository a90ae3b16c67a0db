//! Keeps other web sites out, and says who is asking.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::failure::Failure;
use super::{Site, pages};
use crate::auth::{Credentials, Identity};
use crate::error::ErrorKind;
use crate::net::{self, Visit, header, is_our_host};
use crate::settings::ServerSettings;

/// A load balancer has no login.
const OPEN_PATH: &str = "/health";

/// No script but ours runs in a page, a page loads nothing from outside, and no other site can frame or embed one.
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The user that a request comes from.
pub(super) type Caller = Extension<Identity>;

pub(super) async fn guard(
    State(site): State<Arc<Site>>,
    Extension(visit): Extension<Arc<Visit>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match receive(&site, &visit, request).await {
        Ok(request) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    if response.status() == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static(net::http::CHALLENGE));
    }
    response
}

/// The request with its caller and its whole body. No body is kept for a stranger.
async fn receive(site: &Site, visit: &Visit, request: Request) -> Result<Request, Failure> {
    let ((mut head, body), limit) = (request.into_parts(), site.settings.max_message_size);
    let caller = match identify(site, visit, &head).await {
        Ok(Some(caller)) => caller,
        stranger => {
            net::http::discard_body(body, visit).await;
            return stranger.map(|_| Request::from_parts(head, Default::default()));
        }
    };
    head.extensions.insert(caller);
    match net::http::read_body(body, limit.0, visit).await {
        Ok((body, true)) => Ok(Request::from_parts(head, body.into())),
        Ok((_, false)) => {
            let message = format!("The request is larger than {limit} (hive.server2.max.message.size).");
            Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message))
        }
        Err(error) if error.kind() == ErrorKind::LimitExceeded => {
            Err(Failure::new(StatusCode::SERVICE_UNAVAILABLE, error.message()))
        }
        Err(error) => Err(error.into()),
    }
}

/// `None` if the request needs no caller.
async fn identify(site: &Site, visit: &Visit, request: &Parts) -> Result<Option<Identity>, Failure> {
    check(request, &site.settings).map_err(|reason| Failure::new(StatusCode::FORBIDDEN, reason))?;
    let authenticator = &site.authenticator;
    let credentials = match Credentials::from_header(net::authorization(request)) {
        _ if authenticator.is_on() && request.uri.path() == OPEN_PATH => return Ok(None),
        // A proxy in front may pass on credentials of its own kind.
        Err(_) if !authenticator.is_on() => Credentials::None,
        credentials => credentials?,
    };
    let identity = authenticator.log_in(credentials, visit.peer).await?;
    visit.admit(&identity.name)?;
    Ok(Some(authenticator.act_as(identity, &net::proxy_user(request).unwrap_or_default()).await?))
}

fn check(request: &Parts, settings: &ServerSettings) -> Result<(), &'static str> {
    let Some(host) = header(request, HOST).filter(|host| is_our_host(host, settings)) else {
        return Err("The Host header does not name this server. See tailgate.http.allowed.hosts.");
    };
    let is_ours = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
            || settings.web_url.as_ref().is_some_and(|url| url.origin().ascii_serialization() == origin)
    };
    // A browser sends no `Origin` for an image or a link. Another site may link to a page, which holds no data itself.
    let is_foreign = header(request, "sec-fetch-site").is_some_and(|site| !matches!(site, "same-origin" | "none"));
    if !header(request, ORIGIN).is_none_or(is_ours) || (is_foreign && !pages::is_page(request.uri.path())) {
        return Err("Requests from other web sites are refused.");
    }
    Ok(())
}

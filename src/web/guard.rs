//! Keeps other web sites out, and says who is asking.

use std::net::IpAddr;
use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONNECTION, HOST, ORIGIN};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::failure::Failure;
use super::{Site, pages};
use crate::net::{basic_user, is_our_host};
use crate::settings::ServerSettings;

/// No script but ours runs in a page, a page loads nothing from outside, and no other site can frame or embed one.
const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

/// The user that a request comes from.
#[derive(Clone)]
pub(super) struct Caller(pub String);

pub(super) async fn guard(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let has_body = !request.body().is_end_stream();
    let mut response = match check(&request, &site.settings) {
        Ok(()) => {
            let user = header(&request, AUTHORIZATION.as_str()).and_then(basic_user).filter(|user| !user.is_empty());
            request.extensions_mut().insert(Caller(user.unwrap_or_else(|| "anonymous".into())));
            next.run(request).await
        }
        Err(reason) => Failure::new(StatusCode::FORBIDDEN, reason).into_response(),
    };
    let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    if has_body && !response.status().is_success() {
        // hyper closes a connection whose request was not read to its end, and the client must not use it again.
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn header<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn check(request: &Request, settings: &ServerSettings) -> Result<(), &'static str> {
    let Some(host) = header(request, HOST.as_str()).filter(|host| is_our_host(host, settings)) else {
        return Err("The Host header does not name this server. See tailgate.http.allowed.hosts.");
    };
    let is_ours = |origin: &str| {
        origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
            || settings.web_url.as_ref().is_some_and(|url| url.origin().ascii_serialization() == origin)
    };
    // A browser sends no `Origin` for an image or a link. Another site may link to a page, which holds no data itself.
    let is_foreign = header(request, "sec-fetch-site").is_some_and(|site| !matches!(site, "same-origin" | "none"));
    if !header(request, ORIGIN.as_str()).is_none_or(is_ours) || (is_foreign && !pages::is_page(request.uri().path())) {
        return Err("Requests from other web sites are refused.");
    }
    Ok(())
}

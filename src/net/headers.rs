//! What the head of an HTTP request says: which server it is for, and who sends it.

use std::net::IpAddr;

use hyper::header::{AUTHORIZATION, AsHeaderName};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;

use super::listener::MACHINE;
use crate::settings::ServerSettings;

/// Under DNS rebinding a web page reaches this server with the page's own name in `Host`.
pub fn is_our_host(header: &str, settings: &ServerSettings) -> bool {
    let Ok(authority) = header.parse::<Authority>() else { return false };
    let (host, proxy) = (authority.host(), settings.web_url.as_ref().and_then(|url| url.host_str()));
    let names = settings.allowed_hosts.iter().chain([&*MACHINE, &settings.bind]).map(String::as_str);
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || names.chain(proxy).chain(["localhost"]).any(|name| name.eq_ignore_ascii_case(host))
}

/// A value that is not text is empty.
pub fn header(request: &Parts, name: impl AsHeaderName) -> Option<&str> {
    request.headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A JDBC driver that is given a token as an extra header sends its filler password too, and first.
pub fn authorization(request: &Parts) -> Option<&str> {
    let mut values = request.headers.get_all(AUTHORIZATION).iter().flat_map(|value| value.to_str());
    values.find(|value| value.starts_with("Bearer ")).or_else(|| header(request, AUTHORIZATION))
}

/// The user that `doAs` names in the query.
pub fn proxy_user(request: &Parts) -> Option<String> {
    let mut parameters = url::form_urlencoded::parse(request.uri.query()?.as_bytes());
    parameters.find(|(name, _)| name.eq_ignore_ascii_case("doAs")).map(|(_, user)| user.into_owned())
}

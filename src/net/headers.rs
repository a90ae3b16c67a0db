//! The HTTP headers that say which server a request is for, and who sends it.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine as _};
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

pub fn basic_user(authorization: &str) -> Option<String> {
    let (_, encoded) = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Basic"))?;
    let credentials = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
    credentials.split_once(':').map(|(user, _password)| user.to_owned())
}

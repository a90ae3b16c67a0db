//! URLs as `java.net.URI` reads them, which is RFC 2396 and no browser's way, and the encoding of forms.

use std::net::Ipv6Addr;

use datafusion::arrow::array::ArrayRef;

use super::Batch;
use super::bytes::{push_character, shown};
use super::encoding::{UPPER_HEX, hex_value, write_hex};
use super::pattern::Pattern;
use crate::error::{ErrorKind, Result};

/// Which ASCII characters a component may hold as they are.
struct Allowed([bool; 128]);

static USER: Allowed = Allowed::unreserved_and(b";:&=+$,");
static REGISTRY: Allowed = Allowed::unreserved_and(b";:&=+$,@");
static PATH: Allowed = Allowed::unreserved_and(b";:&=+$,@/");
static ANY: Allowed = Allowed::unreserved_and(b";:&=+$,@/?[]");

impl Allowed {
    const fn unreserved_and(others: &[u8]) -> Self {
        let (mut allowed, mut at) = ([false; 128], 0);
        while at < allowed.len() {
            allowed[at] = (at as u8).is_ascii_alphanumeric()
                || matches!(at as u8, b'_' | b'-' | b'!' | b'.' | b'~' | b'\''..=b'*');
            at += 1;
        }
        at = 0;
        while at < others.len() {
            allowed[others[at] as usize] = true;
            at += 1;
        }
        Self(allowed)
    }

    /// Escapes and visible characters beyond ASCII are allowed everywhere.
    fn check<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_allowed = |(at, character): (usize, char)| match self.0.get(character as usize) {
            Some(true) => true,
            Some(false) => character == '%' && text.as_bytes().get(at + 1..at + 3).is_some_and(is_hexadecimal),
            None => !character.is_whitespace() && !character.is_control(),
        };
        text.char_indices().all(is_allowed).then_some(text)
    }
}

#[derive(Default)]
struct Url<'a> {
    scheme: Option<&'a str>,
    authority: Option<&'a str>,
    user: Option<&'a str>,
    host: Option<&'a str>,
    path: Option<&'a str>,
    /// The path and the query.
    file: Option<&'a str>,
    query: Option<&'a str>,
    fragment: Option<&'a str>,
}

/// What precedes `separator`, and what follows it if that is allowed.
fn split_off(text: &str, separator: u8) -> Option<(&str, Option<&str>)> {
    match memchr::memchr(separator, text.as_bytes()) {
        Some(at) => Some((&text[..at], Some(ANY.check(&text[at + 1..])?))),
        None => Some((text, None)),
    }
}

impl<'a> Url<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let (mut rest, fragment) = split_off(text, b'#')?;
        let mut url = Self { fragment, ..Self::default() };
        if let Some(at) = rest.bytes().position(|byte| matches!(byte, b':' | b'/' | b'?'))
            && rest.as_bytes()[at] == b':'
        {
            let is_scheme = rest.as_bytes()[0].is_ascii_alphabetic()
                && rest[..at].bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'));
            (url.scheme, rest) = (Some(is_scheme.then_some(&rest[..at])?), &rest[at + 1..]);
            if !rest.starts_with('/') {
                return ANY.check(rest).filter(|opaque| !opaque.is_empty()).map(|_| url);
            }
        }
        if let Some(after) = rest.strip_prefix("//") {
            let authority;
            (authority, rest) = after.split_at(memchr::memchr2(b'/', b'?', after.as_bytes()).unwrap_or(after.len()));
            if !authority.is_empty() {
                url.authority = Some(authority);
                // An authority that names no server is still valid, as the name of a registry.
                (url.user, url.host) = server(authority).or_else(|| REGISTRY.check(authority).map(|_| (None, None)))?;
            } else if rest.is_empty() && fragment.is_none() {
                return None;
            }
        }
        let (path, query) = split_off(rest, b'?')?;
        Some(Self { path: Some(PATH.check(path)?), file: Some(rest), query, ..url })
    }

    fn part(&self, name: &str) -> Option<&'a str> {
        match name {
            "PROTOCOL" => self.scheme,
            "AUTHORITY" => self.authority,
            "USERINFO" => self.user,
            "HOST" => self.host,
            "PATH" => self.path,
            "FILE" => self.file,
            "QUERY" => self.query,
            "REF" => self.fragment,
            _ => None,
        }
    }
}

fn is_hexadecimal(digits: &[u8]) -> bool {
    digits.iter().all(u8::is_ascii_hexdigit)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The user and the host.
fn server(authority: &str) -> Option<(Option<&str>, Option<&str>)> {
    let (user, rest) = match authority.split_once('@') {
        Some((user, rest)) => (Some(USER.check(user)?), rest),
        None => (None, authority),
    };
    let is_bracketed = rest.starts_with('[');
    let (host, port) =
        rest.split_at(if is_bracketed { rest.find(']')? + 1 } else { rest.find(':').unwrap_or(rest.len()) });
    let port = if port.is_empty() { port } else { port.strip_prefix(':')? };
    let is_host = if is_bracketed { is_ipv6(&host[1..host.len() - 1]) } else { is_host_name(host) || is_ipv4(host) };
    (is_host && is_digits(port) && (port.is_empty() || port.parse::<i32>().is_ok())).then_some((user, Some(host)))
}

fn is_ipv4(host: &str) -> bool {
    host.split('.').count() == 4 && host.split('.').all(|byte| is_digits(byte) && byte.parse::<u8>().is_ok())
}

fn is_ipv6(host: &str) -> bool {
    let (address, scope) = host.split_once('%').unwrap_or((host, "0"));
    address.parse::<Ipv6Addr>().is_ok()
        && !scope.is_empty()
        && scope.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'))
}

fn is_host_name(host: &str) -> bool {
    let mut labels = host.strip_suffix('.').unwrap_or(host).as_bytes().rsplit(|&byte| byte == b'.').peekable();
    let is_label = |label: &[u8]| {
        !matches!(label, [] | [b'-', ..] | [.., b'-'])
            && label.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    labels.next().is_some_and(|last| is_label(last) && (labels.peek().is_none() || last[0].is_ascii_alphabetic()))
        && labels.all(is_label)
}

/// A third argument is a key of the query, which Spark takes as a regular expression.
pub fn parse_url(batch: &Batch) -> Result<ArrayRef> {
    let (names, has_key) = (batch.strings(1), batch.arguments.len() > 2);
    let pattern = |row| Pattern::get(&format!("(&|^){}=([^&]*)", batch.strings(2).at(row)));
    let mut keys = has_key.then(|| batch.prepared(&[2], pattern));
    batch.slices(|row, text| {
        if has_key && names.at(row) != "QUERY" {
            return Ok(None);
        }
        let Some(url) = Url::read(text) else {
            let why = || format!("The URL {} is not valid. try_parse_url gives NULL for such text.", shown(text));
            return batch.reject(|| ErrorKind::InvalidValue.error(why()));
        };
        match (url.part(names.at(row)), &mut keys) {
            (Some(query), Some(keys)) => match batch.strings(2).at(row) {
                key if key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) => {
                    Ok(query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('=')))
                }
                _ => keys.at(row)?.search(query, true)?.next_group(2),
            },
            (part, _) => Ok(part),
        }
    })
}

pub fn url_encode(batch: &Batch) -> Result<ArrayRef> {
    let texts = batch.bytes(0);
    batch.written(|row, out| {
        for &byte in texts.at(row) {
            match byte {
                b' ' => out.push(b'+'),
                _ if byte.is_ascii_alphanumeric() || matches!(byte, b'*' | b'-' | b'_' | b'.') => out.push(byte),
                _ => {
                    out.push(b'%');
                    write_hex(out, &[byte], UPPER_HEX);
                }
            }
        }
        Ok(())
    })
}

fn unescape(text: &str, out: &mut Vec<u8>) -> Option<()> {
    let mut rest = text.bytes();
    while let Some(byte) = rest.next() {
        out.push(match byte {
            b'+' => b' ',
            // Java reads the two characters as an integer, which may have a sign.
            b'%' => match (rest.next()?, rest.next()?) {
                (b'+', low) | (b'-', low @ b'0') => hex_value(low)?,
                (high, low) => hex_value(high)? << 4 | hex_value(low)?,
            },
            _ => byte,
        });
    }
    Some(())
}

/// Replaces what is not UTF-8. Unlike Rust, Java takes an encoded surrogate for one fault.
fn mend(mut rest: &[u8], out: &mut Vec<u8>) {
    while let Some(chunk) = rest.utf8_chunks().next() {
        out.extend_from_slice(chunk.valid().as_bytes());
        rest = match &rest[chunk.valid().len()..] {
            [] => return,
            [0xed, 0xa0..=0xbf, 0x80..=0xbf, rest @ ..] | [0xed, 0xa0..=0xbf, rest @ ..] => rest,
            invalid => &invalid[chunk.invalid().len()..],
        };
        push_character(out, char::REPLACEMENT_CHARACTER);
    }
}

pub fn url_decode(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut bytes) = (batch.strings(0), Vec::new());
    batch.try_written(|row, out| {
        bytes.clear();
        if unescape(texts.at(row), &mut bytes).is_none() {
            let why =
                || format!("url_decode cannot read {}: two hexadecimal digits must follow a %.", shown(texts.at(row)));
            return batch.reject(|| ErrorKind::InvalidValue.error(why()));
        }
        mend(&bytes, out);
        Ok(Some(()))
    })
}

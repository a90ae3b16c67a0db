//! The SASL negotiation that JDBC and PyHive open with, even when there is no authentication.

use std::io::{self, Read};

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::auth::Credentials;
use crate::error::{Error, Result, bail};
use crate::net::SMALL_MESSAGE;

const START: u8 = 1;
const OK: u8 = 2;
const BAD: u8 = 3;
const COMPLETE: u8 = 5;
const MAX_PAYLOAD: u32 = SMALL_MESSAGE as u32;

pub(super) const SUCCESS: [u8; 5] = [COMPLETE, 0, 0, 0, 0];

/// Reads the client's two messages.
pub(super) async fn read_login(stream: &mut (impl AsyncRead + Unpin)) -> Result<Credentials> {
    let mechanism = read_message(stream, &[START]).await?;
    if mechanism != b"PLAIN" {
        let mechanism = String::from_utf8_lossy(&mechanism[..mechanism.len().min(20)]);
        bail!(
            Unsupported,
            "The SASL mechanism {mechanism:?} is not supported: Tailgate has no Kerberos or delegation tokens. \
             Connect with PLAIN, which means with no principal in the JDBC URL."
        );
    }
    // Java ends with COMPLETE, and Python, Go and Node with OK.
    let credentials = read_message(stream, &[OK, COMPLETE]).await?;
    match str::from_utf8(&credentials).map(|text| text.splitn(3, '\0').collect::<Vec<_>>()).as_deref() {
        Ok([as_whom, user, _]) if !as_whom.is_empty() && as_whom != user => {
            bail!(Unsupported, "SASL cannot name another user to act as. Use hive.server2.proxy.user.")
        }
        Ok([_, user, password]) => Ok(Credentials::Password { user: (*user).into(), password: (*password).into() }),
        _ => bail!(Unauthenticated, "The SASL PLAIN message is not an identity, a user and a password in UTF-8."),
    }
}

pub(super) fn refusal(error: &Error) -> Vec<u8> {
    message(BAD, &error.to_string())
}

/// A client's two messages.
pub(super) fn login(user: &str, password: &str) -> Vec<u8> {
    [message(START, "PLAIN"), message(COMPLETE, &format!("\0{user}\0{password}"))].concat()
}

/// Reads the server's answer to [`login`]. The inner error is its reason for refusing.
pub(super) fn read_verdict(stream: &mut impl Read) -> io::Result<Result<(), String>> {
    let mut header = [0; 5];
    stream.read_exact(&mut header)?;
    let [status @ (BAD..=COMPLETE), length @ ..] = header else { return Err(io::ErrorKind::InvalidData.into()) };
    let reason = io::read_to_string(stream.take(u32::from_be_bytes(length).min(MAX_PAYLOAD).into()))?;
    Ok(if status == COMPLETE { Ok(()) } else { Err(reason) })
}

fn message(status: u8, text: &str) -> Vec<u8> {
    [&[status][..], &(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}

async fn read_message(stream: &mut (impl AsyncRead + Unpin), expected: &[u8]) -> Result<Vec<u8>> {
    let lost = |cause| Error::io("read the SASL negotiation", cause);
    let (status, length) = (stream.read_u8().await.map_err(lost)?, stream.read_u32().await.map_err(lost)?);
    if !expected.contains(&status) || length > MAX_PAYLOAD {
        bail!(BadRequest, "A SASL message of status {status} and {length} bytes has no place in the negotiation.");
    }
    let mut payload = vec![0; length as usize];
    stream.read_exact(&mut payload).await.map_err(lost)?;
    Ok(payload)
}

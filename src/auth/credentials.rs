//! What a client offers to show who it is.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::error::{ErrorKind, Result};

#[derive(Clone)]
pub enum Credentials {
    None,
    /// A token may stand in for the password, for clients that have no other place for one.
    Password {
        user: String,
        password: String,
    },
    Token(String),
}

impl Credentials {
    /// From HTTP's `Authorization` header.
    pub fn from_header(header: Option<&str>) -> Result<Self> {
        let Some(header) = header else { return Ok(Self::None) };
        let parse = || match header.split_once(' ')? {
            (scheme, token) if scheme.eq_ignore_ascii_case("Bearer") => Some(Self::Token(token.trim().to_owned())),
            (scheme, encoded) if scheme.eq_ignore_ascii_case("Basic") => {
                let pair = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
                pair.split_once(':')
                    .map(|(user, password)| Self::Password { user: user.into(), password: password.into() })
            }
            _ => None,
        };
        let message = "Authorization must be Basic, in UTF-8, or Bearer: Tailgate has no Kerberos.";
        parse().ok_or_else(|| ErrorKind::Unauthenticated.error(message))
    }

    /// The name that the client claims.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::Password { user, .. } if !user.is_empty() => Some(user),
            _ => None,
        }
    }
}

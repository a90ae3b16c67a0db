//! JSON Web Tokens. The settings alone choose the keys and the algorithms; a token's header only picks among them.

use std::path::Path;

use jsonwebtoken::errors::ErrorKind as Fault;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Validation};
use serde_json::Value;

use super::Account;
use super::watched::Watched;
use crate::error::{ErrorKind, Result, bail};
use crate::settings::SecuritySettings;

const SHORTEST_SECRET: usize = 32;
/// How far the issuer's clock may be ahead of ours.
const CLOCK_SKEW_SECONDS: u64 = 30;

pub(super) struct Tokens {
    keys: Watched<Vec<Key>>,
    validation: Validation,
    user_claim: String,
    groups_claim: String,
}

struct Key {
    id: Option<String>,
    key: DecodingKey,
}

impl Tokens {
    pub fn new(key_file: &Path, settings: &SecuritySettings) -> Result<Self> {
        if settings.jwt_issuer.is_empty() || settings.jwt_audience.is_empty() {
            bail!(
                InvalidSetting,
                "Tokens need tailgate.authentication.jwt.issuer and tailgate.authentication.jwt.audience."
            );
        }
        let algorithms: Vec<Algorithm> =
            settings.jwt_algorithms.iter().map(|name| name.parse()).collect::<Result<_, _>>().unwrap_or_default();
        let family = algorithms.first().map(|first| first.family());
        let Some(family) = family.filter(|family| algorithms.iter().all(|it| it.family() == *family)) else {
            bail!(
                InvalidSetting,
                "tailgate.authentication.jwt.algorithms takes algorithms for one kind of key, such as RS256, ES256, \
                 EdDSA or HS256, not {:?}.",
                settings.jwt_algorithms.join(",")
            );
        };
        let mut validation = Validation::new_for_family(family);
        validation.algorithms = algorithms;
        validation.set_required_spec_claims(&["exp", "iss", "aud"]);
        validation.set_issuer(&[&settings.jwt_issuer]);
        validation.set_audience(&[&settings.jwt_audience]);
        validation.validate_nbf = true;
        // The second takes the leeway back from `exp`, and leaves it to `nbf`.
        (validation.leeway, validation.reject_tokens_expiring_in_less_than) = (CLOCK_SKEW_SECONDS, CLOCK_SKEW_SECONDS);
        Ok(Self {
            keys: Watched::open(key_file, move |bytes| parse_keys(bytes, family))?,
            validation,
            user_claim: settings.jwt_user_claim.clone(),
            groups_claim: settings.jwt_groups_claim.clone(),
        })
    }

    pub fn resembles(password: &str) -> bool {
        jsonwebtoken::decode_header(password).is_ok()
    }

    pub fn verify(&self, token: &str) -> Result<Account> {
        let (keys, wanted) = (self.keys.current()?, jsonwebtoken::decode_header(token).ok().and_then(|it| it.kid));
        let mut verdicts = keys
            .iter()
            .filter(|key| key.id.is_none() || wanted.is_none() || key.id == wanted)
            .map(|key| jsonwebtoken::decode::<Value>(token, &key.key, &self.validation).map_err(|it| it.into_kind()));
        let verdict = verdicts.find(|verdict| !matches!(verdict, Err(Fault::InvalidSignature)));
        let claims = verdict.unwrap_or(Err(Fault::InvalidSignature)).map_err(|fault| {
            ErrorKind::Unauthenticated.error(match fault {
                Fault::ExpiredSignature => "The token has expired.".into(),
                Fault::ImmatureSignature => "The token is not valid yet.".into(),
                Fault::InvalidIssuer => "The token is from another issuer.".into(),
                Fault::InvalidAudience => "The token is for another audience.".into(),
                Fault::MissingRequiredClaim(claim) => format!("The token has no {claim}."),
                Fault::InvalidAlgorithm => "The token's algorithm is not one that this server takes.".into(),
                Fault::InvalidSignature => "The token's signature is wrong.".into(),
                _ => "The token is malformed.".to_owned(),
            })
        });
        let claims = claims?.claims;
        let Some(name) = claims[&self.user_claim].as_str().filter(|name| !name.is_empty()) else {
            bail!(Unauthenticated, "The token has no {} to name its user.", self.user_claim);
        };
        let groups = &claims[&self.groups_claim];
        let groups = groups.as_array().map_or(std::slice::from_ref(groups), Vec::as_slice);
        Ok(Account { name: name.into(), groups: groups.iter().filter_map(Value::as_str).map(String::from).collect() })
    }
}

fn parse_keys(bytes: &[u8], family: AlgorithmFamily) -> Result<Vec<Key>, String> {
    let unfit = || "it holds no key for the algorithms in tailgate.authentication.jwt.algorithms.".to_owned();
    if let Ok(json @ Value::Object(_)) = serde_json::from_slice(bytes) {
        // An issuer's set may hold keys of other kinds and for other uses.
        let listed = json["keys"].as_array().map_or(std::slice::from_ref(&json), Vec::as_slice);
        let keys = listed.iter().filter(|key| key["use"] != "enc").filter_map(|key| {
            let jwk: Jwk = serde_json::from_value(key.clone()).ok()?;
            let key = DecodingKey::from_jwk(&jwk).ok().filter(|key| key.family() == family)?;
            Some(Key { id: jwk.common.key_id, key })
        });
        return Some(Vec::from_iter(keys)).filter(|keys| !keys.is_empty()).ok_or_else(unfit);
    }
    let text = String::from_utf8_lossy(bytes);
    let key = match family {
        _ if text.contains("PRIVATE KEY-----") => return Err("it holds a private key. Give the public one.".into()),
        AlgorithmFamily::Rsa => DecodingKey::from_rsa_pem(bytes),
        AlgorithmFamily::Ec => DecodingKey::from_ec_pem(bytes),
        AlgorithmFamily::Ed => DecodingKey::from_ed_pem(bytes),
        // Anybody who has a public key could sign with it, if it passed for a secret.
        AlgorithmFamily::Hmac if text.contains("-----BEGIN") => return Err(unfit()),
        AlgorithmFamily::Hmac if bytes.trim_ascii_end().len() < SHORTEST_SECRET => {
            return Err(format!("a secret needs at least {SHORTEST_SECRET} bytes."));
        }
        AlgorithmFamily::Hmac => DecodingKey::from_secret(bytes.strip_suffix(b"\n").unwrap_or(bytes)),
    };
    Ok(vec![Key { id: None, key: key.map_err(|_| unfit())? }])
}

//! Kyuubi's JSON reader takes `4` for `"4"` and `"true"` for `true`, so its users' scripts send either.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// `None` for `null`.
fn text<E: Error>(value: Value) -> Result<Option<String>, E> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Bool(_) | Value::Number(_) => Ok(Some(value.to_string())),
        Value::Array(_) | Value::Object(_) => Err(E::custom("expected a string, a number or a boolean")),
    }
}

pub(super) fn scalar<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(json: D) -> Result<Option<T>, D::Error> {
    text::<D::Error>(Value::deserialize(json)?)?.map(|text| text.parse().map_err(D::Error::custom)).transpose()
}

pub(super) fn settings<'de, D: Deserializer<'de>>(json: D) -> Result<Option<BTreeMap<String, String>>, D::Error> {
    let pair = |(key, value)| text(value).transpose().map(|text| text.map(|text| (key, text)));
    Option::<BTreeMap<String, Value>>::deserialize(json)?
        .map(|all| all.into_iter().filter_map(pair).collect())
        .transpose()
}

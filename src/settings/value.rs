//! How each type of setting is written.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use tracing::level_filters::LevelFilter;
use url::Url;

use crate::error::{ErrorKind, Result};
use crate::values::TimeZone;

pub(super) trait Value: Sized {
    /// Completes "this setting takes ...".
    const EXPECTED: &str;

    fn parse(text: &str) -> Option<Self>;
}

pub(super) fn parse<T: Value>(key: &str, text: &str) -> Result<T> {
    T::parse(text.trim())
        .ok_or_else(|| ErrorKind::InvalidSetting.error(format!("{key} takes {}, not {text:?}.", T::EXPECTED)))
}

macro_rules! value {
    ($type:ty, $expected:literal, $parse:expr) => {
        impl Value for $type {
            const EXPECTED: &str = $expected;

            fn parse(text: &str) -> Option<Self> {
                let parse: fn(&str) -> Option<Self> = $parse;
                parse(text)
            }
        }
    };
}

value!(bool, "true or false", |text| text.to_lowercase().parse().ok());
value!(u16, "a number from 0 to 65535", |text| text.parse().ok());
value!(Option<u16>, "a number from 0 to 65535, or auto", |text| match text {
    "auto" => Some(None),
    number => number.parse().ok().map(Some),
});
value!(Option<Url>, "an address with no path, such as https://sql.example.com", |text| match text {
    "" => Some(None),
    url => Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/").map(Some),
});
value!(Period, "a duration above 0 with its unit, such as 500ms or 10s", |text| {
    <Option<Duration>>::parse(text).flatten().map(Period)
});
value!(usize, "a whole number", |text| text.parse().ok());
value!(NonZeroUsize, "a whole number above 0", |text| text.parse().ok());
value!(Option<NonZeroUsize>, "a whole number from 1 to 4096, or auto", |text| match text {
    "auto" => Some(None),
    number => number.parse().ok().filter(|number: &NonZeroUsize| number.get() <= 4096).map(Some),
});
value!(String, "text", |text| Some(text.to_owned()));
value!(LevelFilter, "off, error, warn, info, debug or trace", |text| text.parse().ok());
value!(Option<PathBuf>, "a path", |text| Some((!text.is_empty()).then(|| text.into())));
value!(Vec<String>, "names with commas between them", |text| {
    Some(text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect())
});
value!(Option<Duration>, "a duration with its unit, such as 30s or 6h, or 0 for none", |text| {
    humantime::parse_duration(text).ok().map(|duration| (!duration.is_zero()).then_some(duration))
});
value!(TimeZone, "a region such as Europe/Berlin, or an offset such as +01:00", |text| text.parse().ok());
value!(Bytes, "a size above 0, such as 512k, 4m or 8g", Bytes::from_text);
value!(Option<Bytes>, "a size such as 512m or 8g, or auto", |text| match text {
    "auto" => Some(None),
    size => Bytes::from_text(size).map(Some),
});

/// A duration that cannot be turned off.
#[derive(Clone, Copy, Debug)]
pub struct Period(pub Duration);

/// A size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub usize);

impl Bytes {
    fn from_text(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let power = ["", "k", "m", "g", "t"].iter().position(|&it| it == unit.trim().trim_end_matches(['b', 'i']))?;
        let size = number.parse::<usize>().ok()?.checked_mul(1 << (10 * power))?;
        (size > 0).then_some(Self(size))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.checked_ilog2().unwrap_or(0).min(40) / 10 {
            0 => write!(f, "{} B", self.0),
            power => {
                let unit = ["KiB", "MiB", "GiB", "TiB"][power as usize - 1];
                write!(f, "{:.1} {unit}", self.0 as f64 / 1024_f64.powi(power as i32))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_and_shown_in_binary_units() {
        for (text, shown) in [("512", "512 B"), ("4m", "4.0 MiB"), ("1536 KiB", "1.5 MiB"), ("8GB", "8.0 GiB")] {
            assert_eq!(Bytes::from_text(text).unwrap().to_string(), shown);
        }
        for text in ["", "0", "-1", "4x", "99999999999t"] {
            assert_eq!(Bytes::from_text(text), None, "{text}");
        }
    }
}

//! Time zones, named and read as Java does.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, NaiveDateTime, Offset, TimeDelta, TimeZone as _};
use datafusion::arrow::array::timezone::Tz;

use super::civil::{CivilDate, weekday};
use crate::error::{Error, bail};

const SECONDS_PER_DAY: i64 = 86_400;
const MICROS_PER_SECOND: i64 = 1_000_000;
const LONGEST_SPELLING: usize = "GMT+00:00:00".len();
const LARGEST_OFFSET: i32 = 18 * 3600;

/// The short names that Java adds to the time zone database.
#[rustfmt::skip]
const SHORT_NAMES: &[(&str, &str)] = &[
    ("ACT", "Australia/Darwin"), ("AET", "Australia/Sydney"), ("AGT", "America/Argentina/Buenos_Aires"),
    ("ART", "Africa/Cairo"), ("AST", "America/Anchorage"), ("BET", "America/Sao_Paulo"), ("BST", "Asia/Dhaka"),
    ("CAT", "Africa/Harare"), ("CNT", "America/St_Johns"), ("CST", "America/Chicago"), ("CTT", "Asia/Shanghai"),
    ("EAT", "Africa/Addis_Ababa"), ("ECT", "Europe/Paris"), ("EST", "-05:00"), ("HST", "-10:00"),
    ("IET", "America/Indiana/Indianapolis"), ("IST", "Asia/Kolkata"), ("JST", "Asia/Tokyo"), ("MIT", "Pacific/Apia"),
    ("MST", "-07:00"), ("NET", "Asia/Yerevan"), ("NST", "Pacific/Auckland"), ("PLT", "Asia/Karachi"),
    ("PNT", "America/Phoenix"), ("PRT", "America/Puerto_Rico"), ("PST", "America/Los_Angeles"),
    ("SST", "Pacific/Guadalcanal"), ("VST", "Asia/Ho_Chi_Minh"),
];

/// A region or a fixed offset.
#[derive(Clone, Copy, Debug)]
pub struct TimeZone {
    kind: Kind,
    /// The name as it was given, such as `PST`, padded with zeros. A longer name is a region's own.
    spelling: [u8; LONGEST_SPELLING],
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// `prefix` is the `GMT` of `GMT+08:00`.
    Fixed {
        prefix: &'static str,
        seconds: i32,
    },
    Region(Tz),
}

impl TimeZone {
    pub const UTC: Self = Self::new(Kind::Fixed { prefix: "UTC", seconds: 0 });

    const fn new(kind: Kind) -> Self {
        Self { kind, spelling: [0; LONGEST_SPELLING] }
    }

    /// The same zone under Java's id for it, such as `America/Los_Angeles` for `PST`.
    pub fn canonical(self) -> Self {
        Self::new(self.kind)
    }

    /// What Arrow's readers know it by. They have no offsets with seconds, so such a zone's instants are shown in UTC.
    pub fn arrow_name(self) -> String {
        match self.kind {
            Kind::Region(region) => region.to_string(),
            Kind::Fixed { seconds, .. } if seconds == 0 || seconds % 60 != 0 => Self::UTC.to_string(),
            Kind::Fixed { seconds, .. } => Self::new(Kind::Fixed { prefix: "", seconds }).to_string(),
        }
    }

    /// That many seconds ahead of UTC.
    pub fn fixed(seconds: i32) -> Option<Self> {
        (seconds.abs() <= LARGEST_OFFSET).then_some(Self::new(Kind::Fixed { prefix: "", seconds }))
    }

    /// By its exact name in the time zone database.
    pub fn region(name: &str) -> Option<Self> {
        name.parse().ok().filter(|_| !name.starts_with(['+', '-'])).map(|region| Self::new(Kind::Region(region)))
    }

    pub fn is_fixed(self) -> bool {
        matches!(self.kind, Kind::Fixed { .. })
    }

    /// How many microseconds the clocks are ahead of UTC at an instant.
    pub fn offset_at(self, instant: i64) -> i64 {
        let seconds = match self.kind {
            Kind::Fixed { seconds, .. } => seconds,
            Kind::Region(region) => region.offset_from_utc_datetime(&within_table(instant)).fix().local_minus_utc(),
        };
        i64::from(seconds) * MICROS_PER_SECOND
    }

    /// The same for a local time. One that the clocks skip or repeat has the offset from before the change.
    pub fn offset_at_local(self, local: i64) -> i64 {
        let Kind::Region(region) = self.kind else { return self.offset_at(local) };
        let time = within_table(local);
        let offset = region.offset_from_local_datetime(&time).earliest();
        let offset = offset.unwrap_or_else(|| region.offset_from_utc_datetime(&(time - TimeDelta::days(1))));
        i64::from(offset.fix().local_minus_utc()) * MICROS_PER_SECOND
    }
}

/// A time with the same offset, among the years for which the library lists the clock changes. Its list ends with
/// 2099, while the rules, such as "the last Sunday of March", go on. So a later time moves to a listed year whose
/// dates fall on the same weekdays.
fn within_table(micros: i64) -> NaiveDateTime {
    const YEAR_1700: i64 = -8_520_336_000;
    const YEAR_2100: i64 = 4_102_444_800;
    let mut seconds = micros.div_euclid(MICROS_PER_SECOND).max(YEAR_1700);
    if seconds >= YEAR_2100 {
        let march = |year| CivilDate { year, month: 3, day: 1 }.days();
        let date = CivilDate::from_days(seconds / SECONDS_PER_DAY);
        let start = march(date.year - i64::from(date.month < 3));
        let alike = (2088..2099).map(march).find(|&other| weekday(other) == weekday(start));
        seconds -= (start - alike.expect("eleven years start on every weekday")) * SECONDS_PER_DAY;
    }
    DateTime::from_timestamp(seconds, 0).unwrap_or_default().naive_utc()
}

/// `+h`, `+hh`, `+hhmm` or `+hhmmss`, or the same with colons, in seconds.
fn offset(text: &str) -> Option<i32> {
    let digits = text.strip_prefix(['+', '-']).filter(|digits| digits.is_ascii())?;
    let parts = match (digits.split_once(':'), digits.len()) {
        (Some((hours, rest)), _) => match rest.split_once(':') {
            Some((minutes, seconds)) if minutes.len() == 2 && seconds.len() == 2 => [hours, minutes, seconds],
            _ => [hours, rest, "0"],
        },
        (None, 4) => [&digits[..2], &digits[2..], "0"],
        (None, 6) => [&digits[..2], &digits[2..4], &digits[4..]],
        _ => [digits, "0", "0"],
    };
    let seconds = parts.iter().try_fold(0, |total, part| {
        let is_plain = part.len() <= 2 && part.bytes().all(|byte| byte.is_ascii_digit());
        Some(total * 60 + part.parse::<i32>().ok().filter(|&number| is_plain && number < 60)?)
    })?;
    (seconds <= LARGEST_OFFSET).then_some(if text.starts_with('-') { -seconds } else { seconds })
}

impl FromStr for TimeZone {
    type Err = Error;

    /// A region, one of Java's short names, or an offset such as `Z`, `+2`, `+02:00` or `GMT+8`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let name = SHORT_NAMES.iter().find(|(short, _)| *short == text).map_or(text, |(_, name)| name);
        let prefix = ["UTC", "GMT", "UT"].into_iter().find(|prefix| name.starts_with(prefix)).unwrap_or_default();
        let seconds = match (prefix, &name[prefix.len()..]) {
            ("", "") => None,
            ("", "Z") | (_, "") => Some(0),
            (_, rest) => offset(rest),
        };
        let fixed = seconds.map(|seconds| Self::new(Kind::Fixed { prefix, seconds }));
        let Some(mut zone) = fixed.or_else(|| Self::region(name)) else {
            let advice = "Name a region such as Europe/Berlin, or an offset such as +01:00.";
            bail!(InvalidValue, "There is no time zone '{text:.100}'. {advice}");
        };
        if let Some(spelling) = zone.spelling.get_mut(..text.len()) {
            spelling.copy_from_slice(text.as_bytes());
        }
        Ok(zone)
    }
}

impl fmt::Display for TimeZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            _ if self.spelling[0] != 0 => f.write_str(String::from_utf8_lossy(&self.spelling).trim_end_matches('\0')),
            Kind::Region(region) => region.fmt(f),
            Kind::Fixed { prefix, seconds: 0 } if !prefix.is_empty() => f.write_str(prefix),
            Kind::Fixed { prefix, seconds } => {
                let (sign, seconds) = (if seconds < 0 { '-' } else { '+' }, seconds.abs());
                write!(f, "{prefix}{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60)?;
                if seconds % 60 == 0 { Ok(()) } else { write!(f, ":{:02}", seconds % 60) }
            }
        }
    }
}

//! Dates and times in text: ISO 8601, everyday spellings, and the patterns of the `dateFormat` option.

use chrono::{Datelike, NaiveDate, NaiveTime};

use crate::values::date_pattern::DatePattern;
use crate::values::{TimeZone, calendar, parse};

const UNAMBIGUOUS: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];

/// As much of a date, a time and an offset as the text gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Microseconds since 1970 on the zone's clocks.
    pub local: i64,
    has_time: bool,
    offset: Option<i64>,
}

impl Moment {
    fn new(local: i64, has_time: bool, zone: Option<TimeZone>) -> Self {
        Self { local, has_time, offset: zone.map(|zone| zone.offset_at_local(local)) }
    }

    pub fn parse_iso(text: &str) -> Option<Self> {
        let (date, time) = text.split_at(text.find(['T', ' ']).unwrap_or(text.len()));
        // A cast, which is the quick way, would also take a bare year or hour.
        let is_whole = matches!(
            date.as_bytes(),
            [_, _, _, _, b'-', _, _, b'-', _, _] | [b'+' | b'-', _, _, _, _, .., b'-', _, _, b'-', _, _]
        ) && (time.is_empty() || time.contains(':'));
        match is_whole.then(|| parse::timestamp(text, |_| None)).flatten() {
            Some((local, zone)) => Some(Self::new(local, !time.is_empty(), zone)),
            None => Self::parse_date_as(text, &UNAMBIGUOUS[..1]),
        }
    }

    pub fn parse_everyday(text: &str, day_first: bool) -> Option<Self> {
        Self::parse_iso(text)
            .or_else(|| Self::parse_date_as(text, if day_first { &DAY_FIRST } else { &MONTH_FIRST }))
            .or_else(|| Self::parse_date_as(text, &UNAMBIGUOUS[1..]))
    }

    /// Without `has_time`, a time that the pattern reads is dropped.
    pub fn parse_with(text: &str, pattern: &DatePattern, has_time: bool) -> Option<Self> {
        pattern.read(text).ok()?.map(|(local, zone)| Self::new(local, has_time, zone))
    }

    fn parse_date_as(text: &str, patterns: &[&str]) -> Option<Self> {
        patterns.iter().find_map(|pattern| {
            // A short year leaves the century open, and would make a date of version 1.2.3.
            let (date, rest) =
                NaiveDate::parse_and_remainder(text, pattern).ok().filter(|(date, _)| date.year() >= 1000)?;
            Self::with_time(date, rest)
        })
    }

    fn with_time(date: NaiveDate, rest: &str) -> Option<Self> {
        let local = |time| date.and_time(time).and_utc().timestamp_micros();
        if rest.is_empty() {
            return Some(Self::new(local(NaiveTime::MIN), false, None));
        }
        let rest = rest.strip_prefix(['T', ' ', ','])?;
        TIMES.iter().find_map(|pattern| {
            let (time, zone) = NaiveTime::parse_and_remainder(rest, pattern).ok()?;
            let zone = if zone.trim_start().is_empty() { None } else { Some(zone.trim_start().parse().ok()?) };
            Some(Self::new(local(time), true, zone))
        })
    }

    /// Days since 1970, if the text gave no time.
    pub fn date(self) -> Option<i32> {
        (!self.has_time).then(|| calendar::day_of(self.local))
    }

    /// Microseconds since the epoch. `zone` applies if the text named none.
    pub fn instant(self, zone: TimeZone) -> Option<i64> {
        self.local.checked_sub(self.offset.unwrap_or_else(|| zone.offset_at_local(self.local)))
    }
}

/// Whether the text is a date such as `1/31/24`, which is not read as one because its century is open.
pub fn has_short_year(text: &str) -> bool {
    ["%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%B-%y"]
        .iter()
        .any(|pattern| NaiveDate::parse_from_str(text, pattern).is_ok())
        && text.bytes().rev().take(2).all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_utc(moment: Option<Moment>) -> Option<String> {
        let instant = moment?.instant("Europe/Berlin".parse().unwrap())?;
        Some(chrono::DateTime::from_timestamp_micros(instant)?.naive_utc().to_string())
    }

    #[test]
    fn everyday_spellings_are_read() {
        for text in ["2024-03-05", "2024-3-5", "2024/03/05", "5.3.2024", "05/03/2024", "5 Mar 2024", "March 5, 2024"] {
            assert_eq!(Moment::parse_everyday(text, true).unwrap().date(), Some(19_787), "{text}");
        }
        assert_eq!(in_utc(Moment::parse_everyday("3/5/2024 2:30 PM", false)).unwrap(), "2024-03-05 13:30:00");
        for text in ["1.2.3", "05/03/24", "2024-02-30", "2024-03-05x", "2024-03-0é", "é24-03-05"] {
            assert_eq!(Moment::parse_everyday(text, true), None, "{text}");
        }
    }

    #[test]
    fn an_offset_in_the_text_wins_over_the_zone() {
        for (text, utc) in [
            ("2024-07-01T12:00:00.25Z", "2024-07-01 12:00:00.250"),
            ("2024-07-01 12:00:00+0530", "2024-07-01 06:30:00"),
            ("2024-07-01 12:00", "2024-07-01 10:00:00"),
            ("2024-03-31 02:30:00", "2024-03-31 01:30:00"),
            ("2024-10-27 02:30:00", "2024-10-27 00:30:00"),
        ] {
            assert_eq!(in_utc(Moment::parse_iso(text)).unwrap(), utc);
        }
    }
}

//! Dates and times in text: ISO 8601, everyday spellings, and the patterns of the `dateFormat` option.

use chrono::format::{Parsed, StrftimeItems};
use chrono::{Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset};

use crate::error::{Result, bail};
use crate::values::TimeZone;

const UNAMBIGUOUS: [&str; 8] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];

/// As much of a date, a time and an offset as the text gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub date: NaiveDate,
    pub time: Option<NaiveTime>,
    offset: Option<FixedOffset>,
}

impl Moment {
    pub fn parse_iso(text: &str) -> Option<Self> {
        // Cut by hand, because chrono reads its pattern again for each value and this is the common case.
        let [_, _, _, _, b'-', _, _, b'-', _, b'0'..=b'9', ..] = text.as_bytes() else {
            return Self::parse_date_as(text, &UNAMBIGUOUS[..1]);
        };
        let date =
            NaiveDate::from_ymd_opt(text[..4].parse().ok()?, text[5..7].parse().ok()?, text[8..10].parse().ok()?);
        Self::with_time(date?, &text[10..])
    }

    pub fn parse_everyday(text: &str, day_first: bool) -> Option<Self> {
        Self::parse_iso(text)
            .or_else(|| Self::parse_date_as(text, if day_first { &DAY_FIRST } else { &MONTH_FIRST }))
            .or_else(|| Self::parse_date_as(text, &UNAMBIGUOUS[1..]))
    }

    /// `pattern` comes from [`translate_pattern`].
    pub fn parse_with(text: &str, pattern: &str) -> Option<Self> {
        let mut parsed = Parsed::new();
        chrono::format::parse(&mut parsed, text, StrftimeItems::new(pattern)).ok()?;
        if parsed.year_mod_100().is_some() {
            parsed.set_year_div_100(20).ok()?; // Java puts every two-digit year in this century.
        }
        let time = if parsed.hour_mod_12().is_some() { Some(parsed.to_naive_time().ok()?) } else { None };
        Some(Self { date: parsed.to_naive_date().ok()?, time, offset: parsed.to_fixed_offset().ok() })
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
        if rest.is_empty() {
            return Some(Self { date, time: None, offset: None });
        }
        let rest = rest.strip_prefix(['T', ' ', ','])?;
        TIMES.iter().find_map(|pattern| {
            let (time, zone) = NaiveTime::parse_and_remainder(rest, pattern).ok()?;
            let offset = match zone.trim_start() {
                "" => None,
                "Z" => Some(chrono::Utc.fix()),
                zone => Some(offset_at(date.and_time(time), zone.parse().ok()?)),
            };
            Some(Self { date, time: Some(time), offset })
        })
    }

    pub fn local(self) -> NaiveDateTime {
        self.date.and_time(self.time.unwrap_or_default())
    }

    /// Microseconds since the epoch. `zone` applies if the text named none.
    pub fn instant(self, zone: TimeZone) -> i64 {
        let offset = self.offset.unwrap_or_else(|| offset_at(self.local(), zone));
        self.local().and_utc().timestamp_micros() - i64::from(offset.local_minus_utc()) * 1_000_000
    }
}

/// Whether the text is a date such as `1/31/24`, which is not read as one because its century is open.
pub fn has_short_year(text: &str) -> bool {
    ["%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%B-%y"]
        .iter()
        .any(|pattern| NaiveDate::parse_from_str(text, pattern).is_ok())
        && text.bytes().rev().take(2).all(|byte| byte.is_ascii_digit())
}

fn offset_at(local: NaiveDateTime, zone: TimeZone) -> FixedOffset {
    let micros = zone.offset_at_local(local.and_utc().timestamp_micros());
    FixedOffset::east_opt((micros / 1_000_000) as i32).expect("no zone is a day from UTC")
}

/// Turns one of Java's date patterns into chrono's.
pub fn translate_pattern(option: &str, java: &str) -> Result<String> {
    let (mut translated, mut rest) = (String::new(), java);
    while let Some(first) = rest.chars().next() {
        let (run, after) = rest.split_at(rest.len() - rest.trim_start_matches(first).len());
        rest = after;
        match run {
            "yyyy" | "uuuu" | "y" => translated += "%Y",
            "yy" => translated += "%y",
            "M" | "MM" => translated += "%m",
            "MMM" | "MMMM" => translated += "%B",
            "d" | "dd" => translated += "%d",
            "H" | "HH" => translated += "%H",
            "h" | "hh" => translated += "%I",
            "m" | "mm" => translated += "%M",
            "s" | "ss" => translated += "%S",
            "a" => translated += "%p",
            "X" | "XX" | "XXX" | "Z" => translated += "%#z",
            _ if first == 'S' && translated.ends_with('.') => translated.replace_range(translated.len() - 1.., "%.f"),
            "'" if rest.contains('\'') => {
                let (literal, after) = rest.split_once('\'').unwrap_or_default();
                translated += &literal.replace('%', "%%");
                rest = after;
            }
            _ if first.is_ascii_alphabetic() || "'[]".contains(first) => {
                bail!(Unsupported, "The option {option} has {run} in its pattern {java:?}, which is not supported.")
            }
            _ => translated += &run.replace('%', "%%"),
        }
    }
    Ok(translated)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_utc(moment: Option<Moment>) -> Option<String> {
        let instant = moment?.instant("Europe/Berlin".parse().unwrap());
        Some(chrono::DateTime::from_timestamp_micros(instant)?.naive_utc().to_string())
    }

    #[test]
    fn everyday_spellings_are_read() {
        for text in ["2024-03-05", "2024-3-5", "2024/03/05", "5.3.2024", "05/03/2024", "5 Mar 2024", "March 5, 2024"] {
            assert_eq!(Moment::parse_everyday(text, true).unwrap().date.to_string(), "2024-03-05", "{text}");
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

    #[test]
    fn java_patterns_are_translated_or_refused() {
        let pattern = translate_pattern("timestampFormat", "dd/MM/yyyy'T'HH:mm:ss.SSSXXX").unwrap();
        assert_eq!(
            in_utc(Moment::parse_with("01/02/2024T03:04:05.678Z", &pattern)).unwrap(),
            "2024-02-01 03:04:05.678"
        );
        let pattern = translate_pattern("dateFormat", "yyMMdd").unwrap();
        assert_eq!(Moment::parse_with("990201", &pattern).unwrap().date.to_string(), "2099-02-01");
        assert!(translate_pattern("dateFormat", "yyyy-ww").unwrap_err().message().contains("dateFormat has ww"));
    }
}

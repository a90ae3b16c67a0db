//! Text to values, accepting exactly what Spark's casts accept.

use chrono::Utc;

use super::calendar::{self, HOUR, MINUTE, SECOND};
use crate::values::TimeZone;
use crate::values::civil::CivilDate;

pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character <= ' ' || character == '\u{7f}')
}

pub fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn is_any_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn boolean(text: &str) -> Option<bool> {
    let is_true = is_any_of(trim(text), &["t", "true", "y", "yes", "1"]);
    (is_true || is_any_of(trim(text), &["f", "false", "n", "no", "0"])).then_some(is_true)
}

pub fn integer(text: &str) -> Option<i64> {
    trim(text).parse().ok()
}

/// Without ANSI mode an integer may have a fraction, which is dropped.
pub fn truncated_integer(text: &str) -> Option<i64> {
    let Some((whole, fraction)) = trim(text).split_once('.') else { return integer(text) };
    let value = if split_sign(whole).1.is_empty() { Some(0) } else { whole.parse().ok() };
    value.filter(|_| fraction.bytes().all(|digit| digit.is_ascii_digit()))
}

pub fn float<F: std::str::FromStr>(text: &str) -> Option<F> {
    let text = trim(text);
    if matches!(text, "+NaN" | "-NaN") {
        return "NaN".parse().ok();
    }
    let without_suffix = text.strip_suffix(['d', 'D', 'f', 'F']);
    let number = without_suffix.filter(|rest| rest.ends_with(|last: char| last.is_ascii_digit() || last == '.'));
    let number = number.unwrap_or(text);
    let value = number.parse().ok().or_else(|| hexadecimal(number)?.to_string().parse().ok());
    value.filter(|_| !is_any_of(text, &["+nan", "-nan"]))
}

/// Java's `0x1.8p3`.
fn hexadecimal(text: &str) -> Option<f64> {
    let (is_negative, text) = split_sign(text);
    let (mantissa, exponent) = text.strip_prefix('0')?.strip_prefix(['x', 'X'])?.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok().filter(|_| !mantissa.contains('+'))?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(i32::try_from(4 * fraction.len()).ok()?);
    Some(libm::scalbn(digits as f64, exponent) * if is_negative { -1.0 } else { 1.0 })
}

/// The unscaled value at `scale`, rounded half away from zero.
pub fn decimal(text: &str, scale: i32) -> Option<i128> {
    let (is_negative, text) = split_sign(trim(text));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.bytes().chain(fraction.bytes());
    if whole.len() + fraction.len() == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let kept = whole.len() as i64 + i64::from(exponent.parse::<i32>().ok()?) + i64::from(scale);
    let mut unscaled = 0_i128;
    for _ in 0..kept {
        match digits.next() {
            None if unscaled == 0 => break,
            digit => unscaled = unscaled.checked_mul(10)?.checked_add((digit.unwrap_or(b'0') - b'0').into())?,
        }
    }
    unscaled = unscaled.checked_add((kept >= 0 && digits.next() >= Some(b'5')).into())?;
    Some(if is_negative { -unscaled } else { unscaled })
}

#[derive(Clone, Copy)]
pub enum SpecialTime {
    Epoch,
    Now,
    DaysFromToday(i32),
}

/// A word such as `today`. All but `now` may be followed by a zone, which is ignored.
pub fn special_time(text: &str) -> Option<SpecialTime> {
    let (word, rest) = trim(text).split_once(' ').unwrap_or((trim(text), ""));
    let special = match word.to_ascii_lowercase().as_str() {
        "now" if rest.is_empty() => SpecialTime::Now,
        "epoch" => SpecialTime::Epoch,
        "yesterday" => SpecialTime::DaysFromToday(-1),
        "today" => SpecialTime::DaysFromToday(0),
        "tomorrow" => SpecialTime::DaysFromToday(1),
        _ => return None,
    };
    (rest.is_empty() || trim(rest).parse::<TimeZone>().is_ok()).then_some(special)
}

struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    fn skip(&mut self, expected: &[char]) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self) -> &str {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        digits
    }

    fn number(&mut self, lengths: std::ops::RangeInclusive<usize>) -> Option<u32> {
        Some(self.digits()).filter(|digits| lengths.contains(&digits.len()))?.parse().ok()
    }

    /// `[+-]yyyy[-m[-d]]`. Only a full date may be followed by more text.
    fn date(&mut self) -> Option<i32> {
        let is_negative;
        (is_negative, self.0) = split_sign(self.0);
        let year = i64::from(self.number(4..=7)?);
        let mut part = || if self.0.is_empty() { Some(1) } else { self.skip(&['-']).then(|| self.number(1..=2))? };
        let (month, day) = (part()?, part()?);
        CivilDate::new(if is_negative { -year } else { year }, month.into(), day.into())?.days().try_into().ok()
    }

    /// `h[:m[:s[.fraction]]]`. Only a time with seconds may be followed by more text.
    fn time(&mut self) -> Option<i64> {
        let hour = self.number(1..=2)?;
        let mut part = || if self.0.is_empty() { Some(0) } else { self.skip(&[':']).then(|| self.number(1..=2))? };
        let (minute, second) = (part()?, part()?);
        let fraction = if self.skip(&['.']) { self.digits() } else { "" };
        let micros = fraction.bytes().chain([b'0'; 6]).take(6).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        let [hour, minute, second] = [hour, minute, second].map(i64::from);
        (hour < 24 && minute < 60 && second < 60).then_some(hour * HOUR + minute * MINUTE + second * SECOND + micros)
    }
}

pub fn date(text: &str) -> Option<i32> {
    let mut cursor = Cursor(trim(text));
    cursor.date().filter(|_| cursor.0.is_empty() || cursor.skip(&[' ', 'T']))
}

/// The local time, and the zone if the text names one. `today` dates a text that is only a time.
pub fn timestamp(text: &str, today: impl FnOnce(Option<TimeZone>) -> Option<i32>) -> Option<(i64, Option<TimeZone>)> {
    let mut cursor = Cursor(trim(text));
    let is_time_only = cursor.skip(&['T']) || cursor.0.bytes().take(3).any(|byte| byte == b':');
    let days = if is_time_only { None } else { Some(cursor.date()?) };
    let time = match days {
        Some(_) if cursor.0.is_empty() => 0,
        Some(_) if !cursor.skip(&[' ', 'T']) => return None,
        _ => cursor.time()?,
    };
    let zone = if cursor.0.is_empty() { None } else { Some(cursor.0.trim_start().parse().ok()?) };
    Some((calendar::midnight(days.or_else(|| today(zone))?).ok()? + time, zone))
}

/// `zone` applies if the text names none.
pub fn instant(text: &str, zone: TimeZone) -> Option<i64> {
    let now = |named: Option<TimeZone>| calendar::to_local(Utc::now().timestamp_micros(), named.unwrap_or(zone));
    let (local, named) = timestamp(text, |named| now(named).ok().map(calendar::day_of))?;
    calendar::to_instant(local, named.unwrap_or(zone)).ok()
}

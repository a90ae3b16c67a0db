//! One value as text, appended to a buffer with no allocation.

use std::io::Write;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use datafusion::arrow::datatypes::IntervalMonthDayNano;

use super::civil::CivilDate;
use super::{TimeZone, float};

const MICROS_PER_SECOND: i64 = 1_000_000;
const MICROS_PER_DAY: i64 = 86_400 * MICROS_PER_SECOND;

pub fn write_integer(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

pub fn write_base64(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    BASE64_STANDARD.encode_slice(bytes, &mut out[start..]).expect("there is room for every digit");
}

/// The last `N` decimal digits of `value`.
fn digits<const N: usize>(mut value: u32) -> [u8; N] {
    let mut digits = [b'0'; N];
    for digit in digits.iter_mut().rev() {
        *digit += (value % 10) as u8;
        value /= 10;
    }
    digits
}

/// Plain digits, never an exponent.
pub fn write_decimal(out: &mut Vec<u8>, unscaled: i128, scale: u8) {
    if unscaled < 0 {
        out.push(b'-');
    }
    let mut buffer = itoa::Buffer::new();
    let magnitude = unscaled.unsigned_abs();
    // Dividing 128-bit numbers is several times slower, and most values are small.
    let digits = match u64::try_from(magnitude) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(magnitude),
    };
    let scale = usize::from(scale);
    let (whole, fraction) = digits.as_bytes().split_at(digits.len().saturating_sub(scale));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.resize(out.len() + scale - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

/// As Java prints a decimal: below a millionth, with an exponent.
pub fn write_scientific_decimal(out: &mut Vec<u8>, unscaled: i128, scale: u8) {
    let other_digits = unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8;
    if scale <= other_digits + 6 {
        return write_decimal(out, unscaled, scale);
    }
    write_decimal(out, unscaled, other_digits);
    out.extend_from_slice(b"E-");
    write_integer(out, scale - other_digits);
}

/// As Java prints it: `1.0`, `0.001`, `1.0E7`, `NaN`, `-Infinity`.
pub fn write_float<F: Into<f64> + ryu::Float>(out: &mut Vec<u8>, value: F) {
    let wide: f64 = value.into();
    if wide.is_nan() {
        return out.extend_from_slice(b"NaN");
    }
    if wide.is_infinite() {
        return out.extend_from_slice(if wide < 0.0 { b"-Infinity" } else { b"Infinity" });
    }
    if wide.is_sign_negative() {
        out.push(b'-');
    }
    let ((digits, exponent), mut buffer) = (float::digits(value), itoa::Buffer::new());
    let digits = buffer.format(digits).as_bytes();
    let before_point = digits.len() as i32 + exponent;
    let is_plain = (-2..=7).contains(&before_point);
    let point = if is_plain { before_point } else { 1 };
    let (whole, fraction) = digits.split_at(digits.len().min(point.max(0) as usize));
    out.extend_from_slice(whole);
    out.resize(out.len() + point.max(1) as usize - whole.len(), b'0');
    out.push(b'.');
    out.resize(out.len() + (-point).max(fraction.is_empty().into()) as usize, b'0');
    out.extend_from_slice(fraction);
    if !is_plain {
        out.push(b'E');
        write_integer(out, before_point - 1);
    }
}

/// `yyyy-MM-dd` in the proleptic Gregorian calendar, for any day that a `DATE` can hold.
pub fn write_date(out: &mut Vec<u8>, days_since_epoch: i32) {
    let CivilDate { year, month, day } = CivilDate::from_days(days_since_epoch);
    match year {
        0..=9999 => out.extend_from_slice(&digits::<4>(year as u32)),
        _ => write!(out, "{year:+05}").expect("a Vec takes every write"),
    }
    let ([m1, m2], [d1, d2]) = (digits(month), digits(day));
    out.extend_from_slice(&[b'-', m1, m2, b'-', d1, d2]);
}

fn write_clock(out: &mut Vec<u8>, second_of_day: u32) {
    let ([h1, h2], [m1, m2], [s1, s2]) =
        (digits(second_of_day / 3600), digits(second_of_day / 60 % 60), digits(second_of_day % 60));
    out.extend_from_slice(&[h1, h2, b':', m1, m2, b':', s1, s2]);
}

/// `.5` for 500,000 microseconds, and nothing for none.
fn write_fraction(out: &mut Vec<u8>, micros: u32) {
    let digits = digits::<6>(micros);
    if let Some(last) = digits.iter().rposition(|&digit| digit != b'0') {
        out.push(b'.');
        out.extend_from_slice(&digits[..=last]);
    }
}

/// `yyyy-MM-dd HH:mm:ss[.f]`, as the clocks of `zone` show it, or as it is for a `TIMESTAMP_NTZ`.
pub fn write_timestamp(out: &mut Vec<u8>, micros_since_epoch: i64, zone: Option<&TimeZone>) {
    let local = micros_since_epoch.saturating_add(zone.map_or(0, |zone| zone.offset_at(micros_since_epoch)));
    let micro_of_day = local.rem_euclid(MICROS_PER_DAY);
    write_date(out, local.div_euclid(MICROS_PER_DAY) as i32);
    out.push(b' ');
    write_clock(out, (micro_of_day / MICROS_PER_SECOND) as u32);
    write_fraction(out, (micro_of_day % MICROS_PER_SECOND) as u32);
}

/// `[-]Y-M`, which JDBC parses.
pub fn write_year_month_interval(out: &mut Vec<u8>, months: i32) {
    if months < 0 {
        out.push(b'-');
    }
    write_integer(out, months.unsigned_abs() / 12);
    out.push(b'-');
    write_integer(out, months.unsigned_abs() % 12);
}

/// `[-]D HH:mm:ss.nnnnnnnnn`, which JDBC parses.
pub fn write_day_time_interval(out: &mut Vec<u8>, micros: i64) {
    if micros < 0 {
        out.push(b'-');
    }
    let (seconds, fraction) = (micros.unsigned_abs() / 1_000_000, micros.unsigned_abs() % 1_000_000);
    write_integer(out, seconds / 86_400);
    out.push(b' ');
    write_clock(out, (seconds % 86_400) as u32);
    out.push(b'.');
    out.extend_from_slice(&digits::<9>(fraction as u32 * 1000));
}

/// `1 years 2 months 3 days 4 hours 5 minutes 6.5 seconds`, less the parts that are zero.
pub fn write_calendar_interval(out: &mut Vec<u8>, interval: IntervalMonthDayNano) {
    let start = out.len();
    let (months, micros) = (i64::from(interval.months), interval.nanoseconds / 1000);
    let minutes = micros / (60 * MICROS_PER_SECOND);
    let parts = [
        (months / 12, " years "),
        (months % 12, " months "),
        (i64::from(interval.days), " days "),
        (minutes / 60, " hours "),
        (minutes % 60, " minutes "),
    ];
    for (count, unit) in parts.into_iter().filter(|(count, _)| *count != 0) {
        write_integer(out, count);
        out.extend_from_slice(unit.as_bytes());
    }
    let rest = micros % (60 * MICROS_PER_SECOND);
    if rest != 0 || out.len() == start {
        if rest < 0 {
            out.push(b'-');
        }
        write_integer(out, rest.abs() / MICROS_PER_SECOND);
        write_fraction(out, (rest.abs() % MICROS_PER_SECOND) as u32);
        out.extend_from_slice(b" seconds ");
    }
    out.pop();
}

/// Each item in turn, with `separator` between them and brackets around them.
pub fn write_enclosed(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    separator: &[u8],
    items: Range<usize>,
    write: impl Fn(&mut Vec<u8>, usize),
) {
    out.push(open);
    for item in items.clone() {
        if item > items.start {
            out.extend_from_slice(separator);
        }
        write(out, item);
    }
    out.push(close);
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;

    use super::*;

    fn text(write: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        write(&mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn dates_agree_with_chrono() {
        for days in (-719_162..2_932_896).step_by(97) {
            let expected = DateTime::from_timestamp(i64::from(days) * 86_400, 0).unwrap().date_naive().to_string();
            assert_eq!(text(|out| write_date(out, days)), expected);
        }
        assert_eq!(text(|out| write_date(out, i32::MAX)), "+5881580-07-11");
        assert_eq!(text(|out| write_date(out, -719_529)), "-0001-12-31");
    }

    #[test]
    fn decimals_are_plain_digits() {
        let cases = [(0, 0, "0"), (0, 2, "0.00"), (-5, 3, "-0.005"), (12345, 2, "123.45"), (100, 2, "1.00")];
        for (unscaled, scale, expected) in cases {
            assert_eq!(text(|out| write_decimal(out, unscaled, scale)), expected);
        }
        assert_eq!(text(|out| write_decimal(out, 10_i128.pow(37), 38)), format!("0.1{}", "0".repeat(37)));
    }

    #[test]
    fn floats_look_like_javas() {
        let cases = [(1.0, "1.0"), (-0.0, "-0.0"), (0.001, "0.001"), (1e7, "1.0E7"), (1.5e-4, "1.5E-4")];
        for (value, expected) in cases {
            assert_eq!(text(|out| write_float(out, value)), expected);
        }
        assert_eq!(text(|out| write_float(out, 1.1_f32)), "1.1");
    }

    #[test]
    fn timestamps_follow_the_zone() {
        let berlin = "Europe/Berlin".parse().unwrap();
        assert_eq!(text(|out| write_timestamp(out, -500_000, None)), "1969-12-31 23:59:59.5");
        assert_eq!(
            text(|out| write_timestamp(out, 1_720_000_000_000_001, Some(&berlin))),
            "2024-07-03 11:46:40.000001"
        );
    }

    #[test]
    fn intervals_keep_their_sign() {
        assert_eq!(text(|out| write_year_month_interval(out, -14)), "-1-2");
        assert_eq!(text(|out| write_day_time_interval(out, -90_061_500_000)), "-1 01:01:01.500000000");
        let mixed = IntervalMonthDayNano::new(14, 3, 14_706_500_000_000);
        assert_eq!(
            text(|out| write_calendar_interval(out, mixed)),
            "1 years 2 months 3 days 4 hours 5 minutes 6.5 seconds"
        );
        assert_eq!(text(|out| write_calendar_interval(out, IntervalMonthDayNano::ZERO)), "0 seconds");
    }
}

//! Writing a date or a time by a pattern.

use std::io::Write;

use super::{DatePattern, Field, Item, JULIAN_EPOCH, Number, Offset, Sign, zone_names};
use crate::error::{Result, bail};
use crate::values::TimeZone;
use crate::values::calendar::{self, DAY, HOUR, MINUTE, SECOND};
use crate::values::civil::{CivilDate, weekday};

#[derive(Clone, Copy)]
pub enum Moment {
    Date(i32),
    Local(i64),
    Instant(i64, TimeZone),
}

struct Parts {
    moment: Moment,
    days: i32,
    date: CivilDate,
    time: i64,
    /// In seconds.
    offset: i64,
}

impl DatePattern {
    pub fn write(&self, out: &mut Vec<u8>, moment: Moment) -> Result<()> {
        let split = |local: i64, offset| (calendar::day_of(local), local.rem_euclid(DAY), offset);
        let (days, time, offset) = match moment {
            Moment::Date(days) => (days, 0, 0),
            Moment::Local(local) => split(local, 0),
            Moment::Instant(instant, zone) => {
                let local = calendar::to_local(instant, zone)?;
                split(local, (local - instant) / SECOND)
            }
        };
        if !(Parts { moment, days, date: CivilDate::from_days(days), time, offset }).write(out, &self.0)? {
            bail!(InvalidPattern, "The date pattern has a time or a time zone, which the value lacks.");
        }
        Ok(())
    }
}

impl Parts {
    /// False if an item needs a part that the moment lacks.
    fn write(&self, out: &mut Vec<u8>, items: &[Item]) -> Result<bool> {
        let has_time = !matches!(self.moment, Moment::Date(_));
        for item in items {
            match (item, self.moment) {
                (Item::Literal(text), _) => match text.as_bytes() {
                    &[byte] => out.push(byte),
                    bytes => out.extend_from_slice(bytes),
                },
                (Item::Number(number), _) if has_time || number.field < Field::Hour => {
                    number.write(out, self.value(number.field));
                }
                (&Item::Name(field, names), _) if has_time || field < Field::Hour => {
                    out.extend_from_slice(names[self.value(field) as usize - 1].as_bytes());
                }
                (&Item::ShortYear(field), _) => write_padded(out, self.value(field).abs() % 100, 2),
                (&Item::Fraction(width), _) if has_time => {
                    write_padded(out, self.value(Field::Nanosecond) / 10_i64.pow(9 - width as u32), width);
                }
                (Item::Offset(style), Moment::Instant(..)) => style.write(out, self.offset),
                (&Item::GmtOffset { is_full }, Moment::Instant(..)) => write_gmt_offset(out, self.offset, is_full),
                (Item::ZoneId, Moment::Instant(_, zone)) => write_zone_id(out, zone),
                (&Item::ZoneName { is_full }, Moment::Instant(instant, zone)) => {
                    let start = out.len();
                    write_zone_id(out, zone);
                    if let Some(name) = zone_names::name(&out[start..], zone, instant, is_full)? {
                        out.truncate(start);
                        out.extend_from_slice(name.as_bytes());
                    }
                }
                (Item::Optional(section), _) => {
                    let start = out.len();
                    if !self.write(out, section)? {
                        out.truncate(start);
                    }
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn value(&self, field: Field) -> i64 {
        let (date, hour) = (self.date, self.time / HOUR);
        match field {
            Field::Era => 1 + i64::from(date.year > 0),
            Field::YearOfEra if date.year <= 0 => 1 - date.year,
            Field::Year | Field::YearOfEra => date.year,
            Field::Quarter => date.quarter().into(),
            Field::Month => date.month.into(),
            Field::Day => date.day.into(),
            Field::DayOfYear => date.day_of_year(),
            Field::JulianDay => i64::from(self.days) + JULIAN_EPOCH,
            Field::Weekday => (weekday(self.days) + 1).into(),
            Field::AlignedWeekday => ((date.day - 1) % 7 + 1).into(),
            Field::Hour => hour,
            Field::HourFromOne => (hour + 23) % 24 + 1,
            Field::HalfOfDay => hour / 12 + 1,
            Field::HourOfHalf => hour % 12,
            Field::HourOfHalfFromOne => (hour + 11) % 12 + 1,
            Field::Minute => self.time / MINUTE % 60,
            Field::Second => self.time / SECOND % 60,
            Field::Nanosecond => self.time % SECOND * 1000,
            Field::Offset => self.offset,
        }
    }
}

/// `value` is not negative.
fn write_padded(out: &mut Vec<u8>, value: i64, width: usize) {
    if width == 2 && value < 100 {
        return out.extend_from_slice(&[b'0' + value as u8 / 10, b'0' + value as u8 % 10]);
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(value);
    out.resize(out.len() + width.saturating_sub(digits.len()), b'0');
    out.extend_from_slice(digits.as_bytes());
}

impl Number {
    fn write(&self, out: &mut Vec<u8>, value: i64) {
        if value < 0 {
            out.push(b'-');
        } else if self.sign == Sign::IfLong && value >= 10_i64.pow(self.fewest as u32) {
            out.push(b'+');
        }
        write_padded(out, value.abs(), self.fewest);
    }
}

impl Offset {
    fn write(&self, out: &mut Vec<u8>, offset: i64) {
        let (hours, minutes) = (offset.abs() / 3600, offset.abs() / 60 % 60);
        let seconds = if self.allows_seconds { offset.abs() % 60 } else { 0 };
        if hours + minutes + seconds == 0 {
            return out.extend_from_slice(self.zero.as_bytes());
        }
        out.push(if offset < 0 { b'-' } else { b'+' });
        write_padded(out, hours, 2);
        for (part, is_shown) in [(minutes, self.needs_minutes || minutes + seconds > 0), (seconds, seconds > 0)] {
            if is_shown {
                out.extend_from_slice(self.separator.as_bytes());
                write_padded(out, part, 2);
            }
        }
    }
}

fn write_gmt_offset(out: &mut Vec<u8>, offset: i64, is_full: bool) {
    out.extend_from_slice(b"GMT");
    let first_digit = out.len() + 1;
    Offset { zero: "", separator: ":", needs_minutes: is_full, allows_seconds: true }.write(out, offset);
    if !is_full && out.get(first_digit) == Some(&b'0') {
        out.remove(first_digit);
    }
}

fn write_zone_id(out: &mut Vec<u8>, zone: TimeZone) {
    let start = out.len();
    write!(out, "{}", zone.canonical()).expect("a Vec takes every write");
    if out[start..] == *b"+00:00" {
        out.splice(start.., *b"Z");
    }
}

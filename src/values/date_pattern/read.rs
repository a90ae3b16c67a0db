//! Reading a date or a time by a pattern: strictly, but in either case.

use super::{DatePattern, Field, Item, JULIAN_EPOCH, Number, Offset, Sign, zone_names};
use crate::error::{Result, bail};
use crate::values::TimeZone;
use crate::values::calendar::{DAY, HOUR, MINUTE, SECOND, out_of_range};
use crate::values::civil::CivilDate;

const FIELDS: usize = Field::Offset as usize + 1;
const ABSENT: i64 = i64::MIN;
const OFFSET_ID: Offset = Offset { zero: "Z", separator: ":", needs_minutes: true, allows_seconds: true };

impl DatePattern {
    /// The local time, and the zone if the text names one. `None` if the text does not fit the pattern.
    pub fn read(&self, text: &str) -> Result<Option<(i64, Option<TimeZone>)>> {
        let mut reader = Reader { rest: text.as_bytes(), fields: [ABSENT; FIELDS], zone: None, is_zone_unknown: false };
        let fits = reader.items(&self.0).is_some() && reader.rest.is_empty();
        if !fits && reader.is_zone_unknown {
            bail!(
                Unsupported,
                "The time zone in '{text:.100}' is not one that Tailgate reads. Use a region or an offset."
            );
        }
        let Some((days, time, zone)) = fits.then(|| reader.resolve()).flatten() else { return Ok(None) };
        let local = days.checked_mul(DAY).and_then(|midnight| midnight.checked_add(time)).ok_or_else(out_of_range)?;
        Ok(Some((local, zone)))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    rest: &'a [u8],
    fields: [i64; FIELDS],
    zone: Option<TimeZone>,
    /// Whether a word stood where a zone should, which Java might know as one.
    is_zone_unknown: bool,
}

impl Reader<'_> {
    fn items(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match *item {
                Item::Literal(ref text) => self.skip(text).then_some(())?,
                Item::Number(number) => self.number(number)?,
                Item::ShortYear(field) => {
                    let year = self.digits(2, 2)?;
                    self.set(field, 2000 + year)?;
                }
                Item::Fraction(most) => {
                    let width = self.count_digits(most);
                    let fraction = self.digits(1, width)?;
                    self.set(Field::Nanosecond, fraction * 10_i64.pow(9 - width as u32))?;
                }
                Item::Name(field, names) => {
                    let position = names.iter().position(|name| self.skip(name))?;
                    self.set(field, position as i64 + 1)?;
                }
                Item::Offset(style) => {
                    let offset = self.offset(style, 2)?;
                    self.set(Field::Offset, offset)?;
                }
                Item::GmtOffset { is_full } => {
                    self.skip("GMT").then_some(())?;
                    let style = Offset { needs_minutes: is_full, ..OFFSET_ID };
                    let offset = if self.has_sign() { self.offset(style, 1 + usize::from(is_full))? } else { 0 };
                    self.set(Field::Offset, offset)?;
                }
                Item::ZoneId => self.zone = Some(self.zone(None)?),
                Item::ZoneName { is_full } => self.zone = Some(self.zone(Some(is_full))?),
                Item::Optional(ref section) => {
                    let before = *self;
                    if self.items(section).is_none() {
                        *self = Self { is_zone_unknown: self.is_zone_unknown, ..before };
                    }
                }
            }
        }
        Some(())
    }

    fn skip(&mut self, text: &str) -> bool {
        match self.rest.split_at_checked(text.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(text.as_bytes()) => self.rest = rest,
            _ => return false,
        }
        true
    }

    fn has_sign(&self) -> bool {
        matches!(self.rest, [b'+' | b'-', ..])
    }

    fn count_digits(&self, most: usize) -> usize {
        self.rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count()
    }

    fn digits(&mut self, fewest: usize, most: usize) -> Option<i64> {
        let digits;
        (digits, self.rest) = self.rest.split_at(Some(self.count_digits(most)).filter(|&count| count >= fewest)?);
        digits.iter().try_fold(0_i64, |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into()))
    }

    fn number(&mut self, Number { field, fewest, most, sign, reserved }: Number) -> Option<()> {
        let is_negative = sign != Sign::Never && self.skip("-");
        let has_plus = sign == Sign::IfLong && !is_negative && self.skip("+");
        let width = if fewest == most { most } else { self.count_digits(most + reserved).saturating_sub(reserved) };
        let value = self.digits(fewest, width.max(fewest))?;
        let is_valid = if is_negative { value != 0 } else { sign != Sign::IfLong || has_plus == (width > fewest) };
        is_valid.then(|| self.set(field, if is_negative { -value } else { value }))?
    }

    /// In seconds.
    fn offset(&mut self, style: Offset, fewest_hour_digits: usize) -> Option<i64> {
        if self.skip(style.zero) {
            return Some(0);
        }
        let sign = if self.skip("-") { -1 } else { self.skip("+").then_some(1)? };
        let hours = self.digits(fewest_hour_digits, 2)?;
        let mut part = || {
            let before = self.rest;
            let value = self.skip(style.separator).then(|| self.digits(2, 2)).flatten().filter(|&value| value < 60);
            self.rest = if value.is_some() { self.rest } else { before };
            value
        };
        let minutes = part();
        let seconds = if minutes.is_some() && style.allows_seconds { part() } else { None };
        let minutes = minutes.or((!style.needs_minutes).then_some(0))?;
        Some(sign * (hours * 3600 + minutes * 60 + seconds.unwrap_or(0)))
    }

    /// `full_names` is `None` if only offsets and regions are read.
    fn zone(&mut self, full_names: Option<bool>) -> Option<TimeZone> {
        const LONGEST_REGION: usize = 32;
        if self.has_sign() {
            return TimeZone::fixed(self.offset(OFFSET_ID, 2)? as i32);
        }
        if ["UTC", "UT", "GMT0", "GMT"].iter().any(|prefix| self.skip(prefix)) {
            let mut ahead = *self;
            let Some(offset) = self.has_sign().then(|| ahead.offset(OFFSET_ID, 2)).flatten() else {
                return Some(TimeZone::UTC);
            };
            *self = ahead;
            return TimeZone::fixed(offset as i32);
        }
        if let Some((length, zone)) = full_names.and_then(|is_full| zone_names::find(self.rest, is_full)) {
            self.rest = &self.rest[length..];
            return Some(zone);
        }
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"/_+-".contains(byte);
        let length = self.rest.iter().take(LONGEST_REGION).take_while(is_part).count();
        let word = str::from_utf8(&self.rest[..length]).ok()?;
        let mut ends =
            (2..=length).rev().filter(|&end| full_names.is_none() || !word[end..].starts_with(char::is_alphabetic));
        if let Some((end, zone)) = ends.find_map(|end| Some((end, TimeZone::region(&word[..end])?))) {
            self.rest = &self.rest[end..];
            return Some(zone);
        }
        let is_in_one_case = !word.contains(char::is_lowercase) || !word.contains(char::is_uppercase);
        self.is_zone_unknown |=
            length > 1 && word.starts_with(char::is_alphabetic) && (full_names.is_some() || is_in_one_case);
        self.skip("Z").then_some(TimeZone::UTC)
    }

    fn get(&self, field: Field) -> Option<i64> {
        Some(self.fields[field as usize]).filter(|&value| value != ABSENT)
    }

    /// Fails if the field already has another value.
    fn set(&mut self, field: Field, value: i64) -> Option<()> {
        let old = std::mem::replace(&mut self.fields[field as usize], value);
        (old == ABSENT || old == value).then_some(())
    }

    /// The days since 1970, the time of day and the zone. What the text left out is as at the start of 1970.
    fn resolve(&mut self) -> Option<(i64, i64, Option<TimeZone>)> {
        let zone = match (self.zone, self.get(Field::Offset)) {
            (None, Some(offset)) => Some(TimeZone::fixed(offset as i32)?),
            (zone, _) => zone,
        };
        Some((self.resolve_date()?.days(), self.resolve_time()?, zone))
    }

    fn resolve_date(&mut self) -> Option<CivilDate> {
        if let (Some(era), Some(year)) = (self.get(Field::Era), self.get(Field::YearOfEra)) {
            (year > 0).then(|| self.set(Field::Year, if era == 1 { 1 - year } else { year }))??;
        }
        let year = self.get(Field::Year).unwrap_or(1970);
        let date = match (self.get(Field::JulianDay), self.get(Field::DayOfYear)) {
            (Some(day), _) => CivilDate::from_days(i64::from(i32::try_from(day).ok()?) - JULIAN_EPOCH),
            (None, Some(day @ 1..=366)) => CivilDate::from_days(CivilDate::new(year, 1, 1)?.days() + day - 1),
            (None, Some(_)) => return None,
            _ => return CivilDate::new(year, self.get(Field::Month).unwrap_or(1), self.get(Field::Day).unwrap_or(1)),
        };
        self.set(Field::Year, date.year)?;
        self.set(Field::Month, date.month.into())?;
        self.set(Field::Day, date.day.into())?;
        self.set(Field::DayOfYear, date.day_of_year())?;
        (date.year == year || self.get(Field::JulianDay).is_some()).then_some(date)
    }

    fn resolve_time(&mut self) -> Option<i64> {
        let clock_hours = [(Field::HourFromOne, Field::Hour, 24), (Field::HourOfHalfFromOne, Field::HourOfHalf, 12)];
        for (from_one, from_zero, hours) in clock_hours {
            if let Some(hour) = self.get(from_one) {
                (1..=hours).contains(&hour).then(|| self.set(from_zero, hour % hours))??;
            }
        }
        let below =
            |reader: &Self, field, end| Some(reader.get(field).unwrap_or(0)).filter(|value| (0..end).contains(value));
        if let (Some(half), Some(hour @ 0..12)) = (self.get(Field::HalfOfDay), self.get(Field::HourOfHalf)) {
            self.set(Field::Hour, (half - 1) * 12 + hour)?;
        }
        let has_gap = ![Field::Nanosecond, Field::Second, Field::Minute].map(|it| self.get(it).is_some()).is_sorted();
        let hour = match self.get(Field::Hour) {
            // Java compares the two clocks only if no field is missing between those that are there.
            Some(hour @ 0..24) if has_gap => hour,
            Some(hour @ 0..24) => {
                self.set(Field::HalfOfDay, hour / 12 + 1)?;
                self.set(Field::HourOfHalf, hour % 12)?;
                hour
            }
            Some(_) => return None,
            None => below(self, Field::HourOfHalf, 12)? + if self.get(Field::HalfOfDay) == Some(2) { 12 } else { 0 },
        };
        let micros = self.get(Field::Nanosecond).unwrap_or(0) / 1000;
        Some(hour * HOUR + below(self, Field::Minute, 60)? * MINUTE + below(self, Field::Second, 60)? * SECOND + micros)
    }
}

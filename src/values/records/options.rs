//! The options of JSON or CSV, and how they have dates and times read and written.

use datafusion::arrow::array::{Array, AsArray};
use datafusion::arrow::datatypes::{DataType, Date32Type, TimestampMicrosecondType};

use super::Write;
use crate::error::{Result, bail};
use crate::values::date_pattern::{DatePattern, Moment};
use crate::values::{TimeZone, calendar, parse};

/// Names and values. The first is the session's `timeZone`, and a later one overrides an earlier.
pub struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Options<'a> {
    pub fn new(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(pairs.into_iter().collect())
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(given, _)| given.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        match self.get(name) {
            None => Ok(default),
            Some(value) if value.eq_ignore_ascii_case("true") => Ok(true),
            Some(value) if value.eq_ignore_ascii_case("false") => Ok(false),
            Some(value) => bail!(InvalidValue, "The option {name} must be true or false, not '{value}'."),
        }
    }

    pub fn zone(&self) -> Result<TimeZone> {
        self.get("timeZone").map_or(Ok(TimeZone::UTC), str::parse)
    }
}

/// Without a pattern, text is read as a cast reads it.
pub struct TimeReader {
    zone: TimeZone,
    pub date: Option<DatePattern>,
    instant: Option<DatePattern>,
    local: Option<DatePattern>,
}

impl TimeReader {
    pub fn new(options: &Options) -> Result<Self> {
        let pattern = |name| options.get(name).map(DatePattern::for_reading).transpose();
        let (date, instant) = (pattern("dateFormat")?, pattern("timestampFormat")?);
        Ok(Self { zone: options.zone()?, date, instant, local: pattern("timestampNTZFormat")? })
    }

    pub fn date(&self, text: &str) -> Result<Option<i32>> {
        let Some(pattern) = &self.date else { return Ok(parse::date(text)) };
        Ok(pattern.read(text)?.map(|(local, _)| calendar::day_of(local)))
    }

    pub fn instant(&self, text: &str) -> Result<Option<i64>> {
        let Some(pattern) = &self.instant else { return Ok(parse::instant(text, self.zone)) };
        Ok(pattern.read(text)?.and_then(|(local, zone)| calendar::to_instant(local, zone.unwrap_or(self.zone)).ok()))
    }

    /// Text that names a zone is no local time.
    pub fn local(&self, text: &str) -> Result<Option<i64>> {
        let read = self.local.as_ref().map_or_else(|| Ok(parse::timestamp(text, |_| None)), |it| it.read(text))?;
        Ok(read.filter(|(_, zone)| zone.is_none()).map(|(local, _)| local))
    }
}

/// `array` holds dates or timestamps.
pub fn time_writer<'a>(array: &'a dyn Array, options: &Options) -> Result<Write<'a>> {
    let pattern = |name, default| DatePattern::for_writing(options.get(name).unwrap_or(default));
    if let Some(dates) = array.as_primitive_opt::<Date32Type>() {
        let pattern = pattern("dateFormat", "yyyy-MM-dd")?;
        return Ok(Box::new(move |out, row| pattern.write(out, Moment::Date(dates.value(row)))));
    }
    let (times, zone) = (array.as_primitive::<TimestampMicrosecondType>(), options.zone()?);
    if let DataType::Timestamp(_, None) = array.data_type() {
        let pattern = pattern("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSS")?;
        return Ok(Box::new(move |out, row| pattern.write(out, Moment::Local(times.value(row)))));
    }
    let pattern = pattern("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXXXX")?;
    Ok(Box::new(move |out, row| pattern.write(out, Moment::Instant(times.value(row), zone))))
}

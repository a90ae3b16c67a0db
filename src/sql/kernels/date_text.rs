//! Dates and timestamps to and from text, by a pattern.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{DataType, TimestampMicrosecondType};

use super::{Batch, Latest};
use crate::error::{ErrorKind, Result};
use crate::values::calendar;
use crate::values::date_pattern::{DatePattern, Moment};

/// Arguments: the instant, the pattern and the time zone.
pub fn format(batch: &Batch) -> Result<ArrayRef> {
    let (instants, texts, zone) = (batch.values::<TimestampMicrosecondType>(0), batch.strings(1), batch.zone(2)?);
    let mut patterns = Latest::new(DatePattern::for_writing);
    batch.written(|row, out| patterns.get(texts.at(row))?.write(out, Moment::Instant(instants.at(row), zone)))
}

/// Arguments: the text, the pattern and the time zone. A local time ignores any zone that the text names.
pub fn parse(batch: &Batch) -> Result<ArrayRef> {
    let (values, texts, zone) = (batch.strings(0), batch.strings(1), batch.zone(2)?);
    let (mut patterns, is_local) =
        (Latest::new(DatePattern::for_reading), matches!(batch.output, DataType::Timestamp(_, None)));
    batch.try_primitives::<TimestampMicrosecondType>(|row| match patterns.get(texts.at(row))?.read(values.at(row))? {
        Some((local, _)) if is_local => Ok(Some(local)),
        Some((local, named)) => calendar::to_instant(local, named.unwrap_or(zone)).map(Some),
        None => batch.reject(|| {
            ErrorKind::InvalidTime.error(format!(
                "The text '{:.100}' is not a date or a time of the pattern '{:.100}'. \
                 try_to_timestamp and try_to_date give NULL instead.",
                values.at(row),
                texts.at(row)
            ))
        }),
    })
}

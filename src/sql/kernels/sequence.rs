//! Arrays of evenly spaced integers, dates and timestamps.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int64Array};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{
    DataType, DurationMicrosecondType, Int64Type, IntervalMonthDayNanoType, IntervalUnit, IntervalYearMonthType,
};

use super::Batch;
use super::nested::list;
use crate::error::{Result, bail};
use crate::sql::limits;
use crate::values::TimeZone;
use crate::values::calendar::{DAY, change_local, day_of, midnight, months_later, out_of_range, to_instant, to_local};

/// `fill` is given each row with its first two arguments, which are bigints.
fn sequences(batch: &Batch, mut fill: impl FnMut(usize, i64, i64, &mut Vec<i64>) -> Result<()>) -> Result<ArrayRef> {
    let DataType::List(element) = batch.output else { bail!(Internal, "sequence must give an array.") };
    let [starts, stops] = [0, 1].map(|index| batch.values::<Int64Type>(index));
    let (nulls, mut values, mut offsets) = (batch.nulls(), Vec::new(), vec![0]);
    for row in 0..batch.rows {
        if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
            fill(row, starts.at(row), stops.at(row), &mut values)?;
        }
        offsets.push(values.len() as i32);
    }
    let values: ArrayRef = Arc::new(Int64Array::from(values));
    list(cast(&values, element.data_type())?, OffsetBuffer::new(offsets.into()), nulls)
}

/// How many values there will be, if the step leads from `start` to `stop` and `out` has room for them.
fn length(start: i64, stop: i64, step: i64, out: &[i64]) -> Result<usize> {
    if start != stop && stop.cmp(&start) != step.cmp(&0) {
        bail!(InvalidValue, "The step of sequence must lead from its start towards its end.");
    }
    let length = (stop.abs_diff(start).checked_div(step.unsigned_abs()).unwrap_or(0) as usize).saturating_add(1);
    limits::ELEMENTS.check(out.len().saturating_add(length))?;
    Ok(length)
}

fn count(start: i64, stop: i64, step: i64, out: &mut Vec<i64>) -> Result<()> {
    let steps = 0..length(start, stop, step, out)? as i64;
    out.extend(steps.map(|steps| start.wrapping_add(step.wrapping_mul(steps))));
    Ok(())
}

fn towards(start: i64, stop: i64) -> i64 {
    if start <= stop { 1 } else { -1 }
}

pub fn integers(batch: &Batch) -> Result<ArrayRef> {
    let steps = (batch.arguments.len() > 2).then(|| batch.values::<Int64Type>(2));
    sequences(batch, |row, start, stop, out| {
        count(start, stop, steps.as_ref().map_or(towards(start, stop), |steps| steps.at(row)), out)
    })
}

#[derive(Clone, Copy, Default)]
struct Step {
    months: i64,
    days: i64,
    micros: i64,
}

impl Step {
    /// Reads the fourth argument, or without one gives a day.
    fn of(batch: &Batch, row: usize, direction: i64) -> Self {
        match batch.arguments.get(3).map(|steps| steps.data_type()) {
            None => Self { days: direction, ..Self::default() },
            Some(DataType::Interval(IntervalUnit::YearMonth)) => {
                Self { months: batch.values::<IntervalYearMonthType>(3).at(row).into(), ..Self::default() }
            }
            Some(DataType::Interval(_)) => {
                let step = batch.values::<IntervalMonthDayNanoType>(3).at(row);
                Self { months: step.months.into(), days: step.days.into(), micros: step.nanoseconds / 1000 }
            }
            Some(_) => {
                let micros = batch.values::<DurationMicrosecondType>(3).at(row);
                Self { months: 0, days: micros / DAY, micros: micros % DAY }
            }
        }
    }

    /// Each instant is reckoned from the start, so that a short month does not move the later ones.
    fn walk(self, start: i64, stop: i64, zone: TimeZone, out: &mut Vec<i64>) -> Result<()> {
        let shortest = (self.months * 28 + self.days).saturating_mul(DAY).saturating_add(self.micros);
        let (mut instant, mut steps) = (start, 0);
        length(start, stop, shortest, out)?;
        while instant.cmp(&stop) != shortest.cmp(&0) {
            out.push(instant);
            limits::ELEMENTS.check(out.len())?;
            steps += 1;
            let moved = change_local(start, zone, |local| {
                let months = i32::try_from(self.months * steps).map_err(|_| out_of_range())?;
                let day = i64::from(months_later(day_of(local), months)?) + self.days * steps;
                day.checked_mul(DAY).and_then(|day| day.checked_add(local.rem_euclid(DAY))).ok_or_else(out_of_range)
            })?;
            instant =
                self.micros.checked_mul(steps).and_then(|rest| moved.checked_add(rest)).ok_or_else(out_of_range)?;
        }
        Ok(())
    }
}

/// The arguments are the first and the last day, the zone, and perhaps the step.
pub fn dates(batch: &Batch) -> Result<ArrayRef> {
    let zone = batch.zone(2)?;
    sequences(batch, |row, start, stop, out| match Step::of(batch, row, towards(start, stop)) {
        Step { months: 0, days: 0, .. } => bail!(InvalidValue, "A sequence of dates needs a step of at least a day."),
        Step { months: 0, days, micros: 0 } => count(start, stop, days, out),
        step => {
            let ([start, stop], first) = ([start, stop].map(|day| to_instant(midnight(day as i32)?, zone)), out.len());
            step.walk(start?, stop?, zone, out)?;
            for value in &mut out[first..] {
                *value = day_of(to_local(*value, zone)?).into();
            }
            Ok(())
        }
    })
}

/// The arguments are as those of [`dates`].
pub fn timestamps(batch: &Batch) -> Result<ArrayRef> {
    let zone = batch.zone(2)?;
    sequences(batch, |row, start, stop, out| match Step::of(batch, row, towards(start, stop)) {
        Step { months: 0, days: 0, micros } => count(start, stop, micros, out),
        step => step.walk(start, stop, zone, out),
    })
}

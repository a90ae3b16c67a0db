//! Arithmetic on dates, timestamps and intervals.

use datafusion::arrow::datatypes::DataType::{
    self, Date32, Decimal128, Float64, Int8, Int16, Int32, Int64, Null, Timestamp,
};

use super::arithmetic::Arithmetic::{self, Add, Divide, IntegralDivide, Multiply, Subtract};
use super::arithmetic::{add_days, mismatch, reinterpret, ticks};
use super::coercion::{as_decimal, is_decimal, is_interval, is_time};
use super::interval::{Fields, Unit, all_fields};
use super::{Detail, Rules, Typed};
use crate::error::Result;
use crate::sql::kernels::cast::Mode;
use crate::sql::kernels::{Kernel, Run, date_arithmetic, interval};
use crate::values::calendar::DAY;
use crate::values::types::{self, CALENDAR_INTERVAL, DAY_TIME_INTERVAL, TIMESTAMP_NTZ, YEAR_MONTH_INTERVAL};

/// Any of the three kinds of interval.
pub(super) fn is_span(data_type: &DataType) -> bool {
    is_interval(data_type) || *data_type == CALENDAR_INTERVAL
}

impl Rules {
    pub(super) fn time_arithmetic(self, mode: Mode, operation: Arithmetic, left: Typed, right: Typed) -> Result<Typed> {
        let (left_type, right_type) = (left.data_type.clone(), right.data_type.clone());
        let is_factor = |side: &DataType| side.is_numeric() || side.is_string() || *side == Null;
        let reads_text = |side: &DataType| self.ansi && side.is_string();
        let negated = |value| if operation == Add { Ok(value) } else { self.negate(value) };
        match (operation, &left_type, &right_type) {
            (Multiply, other, span) if is_factor(other) && is_span(span) => self.scale(mode, Multiply, right, left),
            (Multiply | Divide, span, other) if is_span(span) && is_factor(other) => {
                self.scale(mode, operation, left, right)
            }
            (IntegralDivide, span, other) | (IntegralDivide, other, span)
                if is_interval(span) && (other == span || *other == Null) =>
            {
                Ok(operation.apply_in(mode, ticks(self.cast(left, span)?), ticks(self.cast(right, span)?), Int64))
            }
            (Add | Subtract, span, other) | (Add | Subtract, other, span)
                if is_span(span) && other == span || is_interval(span) && *other == Null =>
            {
                let (detail, mode) = (Detail::common([&left, &right]), mode.without_wrapping());
                let (left, right) = (self.cast(left, span)?, self.cast(right, span)?);
                Ok(operation.apply_in(mode, left, right, span.clone()).with_detail(detail))
            }
            (Subtract, &CALENDAR_INTERVAL, Null) => self.cast(right, &left_type),
            (Add, other, Date32 | Timestamp(..)) if !is_time(other) => self.time_arithmetic(mode, Add, right, left),
            (Add, _, text) if text.is_string() && is_span(&left_type) => self.time_arithmetic(mode, Add, right, left),
            (Add, Date32 | Timestamp(..), Null) => self.shift(left, self.cast(right, &DAY_TIME_INTERVAL)?),
            (Add | Subtract, Date32, Int8 | Int16 | Int32) => Ok(add_days(left, negated(self.cast(right, &Int32)?)?)),
            (Add | Subtract, Date32, &CALENDAR_INTERVAL) if mode != Mode::Legacy => {
                let span = negated(right)?;
                let months = Typed::kernel("months_of", YEAR_MONTH_INTERVAL, [span.repeat()?], interval::months);
                let days = Kernel::new("only_days_of", Int32, interval::only_days).lenient_if(mode == Mode::Try);
                Ok(add_days(self.shift(left, months)?, Typed::apply(days, [span])))
            }
            (Add | Subtract, Date32 | Timestamp(..), span) if is_span(span) => self.shift(left, negated(right)?),
            (Add | Subtract, text, &DAY_TIME_INTERVAL | &CALENDAR_INTERVAL) if text.is_string() => {
                self.cast(self.shift(self.convert(mode, left, &types::timestamp())?, negated(right)?)?, text)
            }
            (Subtract, text, Date32) if text.is_string() => {
                self.time_between(self.convert(mode, left, &Date32)?, right)
            }
            (Subtract, time, other) | (Subtract, other, time)
                if is_time(time) && (is_time(other) || *other == Null || reads_text(other)) =>
            {
                let common = if is_time(other) && other != time { &TIMESTAMP_NTZ } else { time };
                self.time_between(self.convert(mode, left, common)?, self.convert(mode, right, common)?)
            }
            _ => Err(mismatch(operation.symbol(), &left, &right)),
        }
    }

    fn shift(self, time: Typed, span: Typed) -> Result<Typed> {
        let output = time.data_type.clone();
        let zone = if output == TIMESTAMP_NTZ { Typed::string("+00:00") } else { self.zone_argument() };
        Ok(match (&time.data_type, &span.data_type) {
            (_, &CALENDAR_INTERVAL) => self.shift_by_calendar(time, span)?,
            (Date32, &YEAR_MONTH_INTERVAL) => {
                Typed::kernel("add_months", Date32, [time, span], date_arithmetic::add_months)
            }
            (Date32, _) if span.fields("The type of a date plus an interval")?.last == Unit::Day => {
                add_days(time, self.cast(span, &Int32)?)
            }
            (Date32, _) => self.shift(self.cast(time, &types::timestamp())?, span)?,
            (_, &YEAR_MONTH_INTERVAL) => {
                Typed::kernel("timestamp_add_months", output, [time, span, zone], date_arithmetic::timestamp_add_months)
            }
            _ => Typed::kernel("timestamp_add", output, [time, span, zone], date_arithmetic::timestamp_add),
        })
    }

    /// The months are added first, then the days, and then the time.
    fn shift_by_calendar(self, time: Typed, span: Typed) -> Result<Typed> {
        let part = |name, output, run: Run| -> Result<Typed> { Ok(Typed::kernel(name, output, [span.repeat()?], run)) };
        let months = part("months_of", YEAR_MONTH_INTERVAL, interval::months)?;
        let output = time.data_type.clone();
        let time = if output == Date32 { self.cast(time, &types::timestamp())? } else { time };
        let moved = self.shift(self.shift(time, months)?, part("days_of", DAY_TIME_INTERVAL, interval::days)?)?;
        let time_type = moved.data_type.clone();
        let sum = Add.apply(ticks(moved), part("micros_of", Int64, interval::micros)?, Int64);
        self.cast(reinterpret(sum, time_type), &output)
    }

    /// Spark subtracts local times, so a day on which the clocks change still has 24 hours.
    fn time_between(self, end: Typed, start: Typed) -> Result<Typed> {
        let (difference, fields) = if end.data_type == Date32 {
            let days = Subtract.apply(ticks(end), ticks(start), Int64);
            (Multiply.apply(days, Typed::constant(DAY), Int64), Fields::only(Unit::Day))
        } else {
            let (end, start) = (self.cast(end, &TIMESTAMP_NTZ)?, self.cast(start, &TIMESTAMP_NTZ)?);
            (Subtract.apply(ticks(end), ticks(start), Int64), Fields::DAY_TO_SECOND)
        };
        Ok(reinterpret(difference, DAY_TIME_INTERVAL).with_detail(Detail::Interval(fields)))
    }

    /// An interval times or over a number, rounded to whole months or microseconds.
    pub(super) fn scale(self, mode: Mode, operation: Arithmetic, span: Typed, factor: Typed) -> Result<Typed> {
        let output = span.data_type.clone();
        let is_exact = factor.data_type.is_integer() || is_decimal(&factor.data_type);
        let factor = if is_exact { factor } else { self.convert(mode, factor, &Float64)? };
        if output == CALENDAR_INTERVAL {
            let kernel = match operation {
                Multiply => Kernel::new("multiply", output, interval::multiply),
                _ => Kernel::new("divide", output, interval::divide),
            };
            return Ok(Typed::apply(kernel.lenient_if(mode != Mode::Ansi), [span, self.cast(factor, &Float64)?]));
        }
        let (mode, total, whole) = (mode.without_wrapping(), ticks(span), Decimal128(20, 0));
        let scaled = if factor.data_type.is_integer() && operation == Multiply {
            operation.apply_in(mode, total, self.cast(factor, &Int64)?, Int64)
        } else if is_exact {
            let factor_type = as_decimal(&factor);
            operation.apply_in(mode, self.cast(total, &whole)?, self.cast(factor, &factor_type)?, whole)
        } else {
            let exact = operation.apply_in(mode, self.cast(total, &Float64)?, factor, Float64);
            Typed::kernel("round_half_up", Float64, [exact], interval::round)
        };
        Ok(self.interval_of(mode, scaled, &output)?.with_detail(Detail::Interval(all_fields(&output))))
    }
}

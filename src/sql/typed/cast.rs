//! Which casts exist in each mode, and how each is made.

use chrono::Utc;
use datafusion::arrow::datatypes::DataType::{
    self, Boolean, Date32, Decimal128, Float32, Float64, Int32, Int64, Null, Timestamp,
};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::cast;

use super::arithmetic::Arithmetic::{Divide, IntegralDivide, Multiply};
use super::arithmetic::{reinterpret, ticks};
use super::coercion::{have_one_shape, is_decimal, is_interval, is_or_holds, is_time, parts};
use super::interval::{self, Fields, Unit, all_fields};
use super::{Detail, Rules, Typed};
use crate::error::{Result, bail};
use crate::sql::kernels::cast::Mode;
use crate::sql::kernels::decimal::digits;
use crate::sql::kernels::{self, Kernel};
use crate::values::parse;
use crate::values::types::{self, CALENDAR_INTERVAL, STRING, YEAR_MONTH_INTERVAL, map_parts, type_name};

/// Leaves out the casts that depend on an interval's fields.
fn can_cast(from: &DataType, to: &DataType, mode: Mode) -> bool {
    let is_number = |data_type: &DataType| data_type.is_numeric() || *data_type == Boolean;
    let is_legacy = mode == Mode::Legacy;
    match (from, to) {
        _ if from == to || *from == Null => true,
        _ if to.is_string() => !is_or_holds(from, is_interval),
        _ if from.is_string() => is_number(to) || is_time(to) || to.is_binary() || *to == CALENDAR_INTERVAL,
        (Timestamp(_, Some(_)), other) | (other, Timestamp(_, Some(_))) if is_number(other) => {
            is_legacy || *other != Boolean
        }
        (Date32, _) if is_number(to) => is_legacy,
        _ if to.is_binary() => from.is_binary() || from.is_integer() && is_legacy,
        _ if from.is_nested() => {
            let keys = map_parts(from).zip(map_parts(to));
            have_one_shape(from, to)
                && parts(from).into_iter().zip(parts(to)).all(|(from, to)| can_cast(from, to, mode))
                && keys.is_none_or(|((from, _), (to, _))| !may_give_null(from, to, mode))
        }
        _ => is_number(from) && is_number(to) || is_time(from) && is_time(to),
    }
}

fn may_give_null(from: &DataType, to: &DataType, mode: Mode) -> bool {
    let is_safe = from == to || *from == Null || to.is_string() || is_native(from, to) || is_time(from) && is_time(to);
    let wraps = (from.is_integer() || *from == Boolean) && !is_decimal(to) || from.is_numeric() && to.is_floating();
    !(mode == Mode::Ansi || is_safe || mode == Mode::Legacy && wraps)
}

/// The casts that cannot fail and on which Arrow agrees. DataFusion sees through these, to prune files.
pub(super) fn is_native(from: &DataType, to: &DataType) -> bool {
    let ((from_precision, from_scale), (to_precision, to_scale)) = (digits(from), digits(to));
    match (from, to) {
        (Float32, Float64) => true,
        _ if from.is_integer() && to.is_floating() => true,
        _ if from.is_integer() && to.is_integer() => from_precision <= to_precision,
        (_, Decimal128(..)) if from.is_integer() || is_decimal(from) => {
            from_scale <= to_scale && from_precision - from_scale <= to_precision - to_scale
        }
        _ => from.is_string() && to.is_string() || from.is_binary() && to.is_binary(),
    }
}

fn no_cast<T>(value: &Typed, to: &DataType) -> Result<T> {
    bail!(TypeMismatch, "A cast from {} to {} is not supported.", value.type_name(), type_name(to))
}

impl Rules {
    pub(super) fn mode(self) -> Mode {
        if self.ansi { Mode::Ansi } else { Mode::Legacy }
    }

    /// A `CAST` or a `TRY_CAST` that the query spells out. `fields` are those of an interval's type.
    pub fn written_cast(self, value: Typed, to: &DataType, fields: Option<Fields>, is_try: bool) -> Result<Typed> {
        let mode = if is_try { Mode::Try } else { self.mode() };
        if is_interval(to) {
            return self.make_interval(mode, value, to, fields.unwrap_or(all_fields(to)));
        }
        if is_or_holds(to, is_interval) && is_or_holds(&value.data_type, is_interval) {
            bail!(Unsupported, "A cast of the intervals inside {} is not supported.", value.type_name());
        }
        Ok(self.convert(mode, value, to)?.with_detail(Detail::None))
    }

    pub fn cast(self, value: Typed, to: &DataType) -> Result<Typed> {
        self.convert(self.mode(), value, to)
    }

    pub fn try_cast(self, value: Typed, to: &DataType) -> Result<Typed> {
        self.convert(Mode::Try, value, to)
    }

    pub(super) fn convert(self, mode: Mode, value: Typed, to: &DataType) -> Result<Typed> {
        let from = &value.data_type;
        match value.as_text().filter(|_| is_time(to)).and_then(parse::special_time) {
            Some(special) => return self.special_time(special, to),
            None if from == to => return Ok(value),
            None if is_interval(to) => return self.make_interval(mode, value, to, all_fields(to)),
            None if is_interval(from) => return self.convert_interval(mode.without_wrapping(), value, to),
            None if !can_cast(from, to, mode) => return no_cast(&value, to),
            None => {}
        }
        let kernel = match mode {
            Mode::Ansi if from.is_string() => Kernel::new("cast", to.clone(), kernels::cast::cast).rejecting_values(),
            Mode::Ansi => Kernel::new("cast", to.clone(), kernels::cast::cast),
            Mode::Try => Kernel::new("try_cast", to.clone(), kernels::cast::try_cast),
            Mode::Legacy => Kernel::new("legacy_cast", to.clone(), kernels::cast::legacy_cast),
        };
        Ok(match value.as_constant() {
            Some(constant) if constant.is_null() => Typed::constant(ScalarValue::try_new_null(to)?),
            Some(constant) if is_native(from, to) => Typed::constant(constant.cast_to(to)?),
            None if is_native(from, to) => Typed::new(cast(value.expr, to.clone()), to.clone()),
            _ => Typed::apply(kernel, [value, self.zone_argument()]),
        })
    }

    /// Spark reads words such as `today` only in constants.
    fn special_time(self, special: parse::SpecialTime, to: &DataType) -> Result<Typed> {
        let instant = |micros| reinterpret(Typed::constant(micros), types::timestamp());
        let now = instant(Utc::now().timestamp_micros());
        let time = match special {
            parse::SpecialTime::Now => now,
            parse::SpecialTime::Epoch if *to == types::timestamp() => instant(0),
            parse::SpecialTime::Epoch => Typed::constant(ScalarValue::Date32(Some(0))),
            parse::SpecialTime::DaysFromToday(days) => {
                super::arithmetic::add_days(self.cast(now, &Date32)?, Typed::constant(days))
            }
        };
        self.cast(time, to)
    }

    /// As a number, an interval counts its smallest field.
    fn convert_interval(self, mode: Mode, value: Typed, to: &DataType) -> Result<Typed> {
        if !(to.is_string() || to.is_integer() || is_decimal(to)) {
            return no_cast(&value, to);
        }
        let fields = value.fields(&format!("A cast to {}", type_name(to)))?;
        let (total, length) = (ticks(value), Typed::constant(fields.last.length()));
        let converted = if to.is_string() {
            Typed::kernel("interval_text", STRING, [total, Typed::string(fields.to_string())], kernels::interval::write)
        } else if is_decimal(to) && fields.last == Unit::Second {
            Divide.apply(
                self.cast(total, &Decimal128(20, 0))?,
                self.cast(length, &Decimal128(20, 0))?,
                Decimal128(20, 6),
            )
        } else {
            IntegralDivide.apply(total, length, Int64)
        };
        self.convert(mode, converted, to)
    }

    fn make_interval(self, mode: Mode, value: Typed, to: &DataType, fields: Fields) -> Result<Typed> {
        let (from, mode, length) = (&value.data_type, mode.without_wrapping(), fields.last.length());
        let interval = match (from, value.detail) {
            (Null, _) => Typed::constant(ScalarValue::try_new_null(to)?),
            (_, Detail::Interval(own)) if from == to && own.last <= fields.last => value,
            _ if from == to && matches!(fields.last, Unit::Month | Unit::Second) => value,
            _ if from == to => {
                let count = IntegralDivide.apply(ticks(value), Typed::constant(length), Int64);
                self.interval_of(mode, Multiply.apply(count, Typed::constant(length), Int64), to)?
            }
            _ if from.is_string() => {
                let read = Kernel::new("read_interval", Int64, kernels::interval::read).lenient_if(mode == Mode::Try);
                let arguments = [self.cast(value, &STRING)?, Typed::string(fields.to_string())];
                self.interval_of(mode, Typed::apply(read, arguments), to)?
            }
            _ if from.is_integer() || is_decimal(from) => {
                let one = interval::constant(length.into(), fields).expect("one unit fits its type");
                self.scale(mode, Multiply, one, value)?
            }
            _ => return no_cast(&value, to),
        };
        Ok(interval.with_detail(Detail::Interval(fields)))
    }

    /// The interval of that many months or microseconds.
    pub(super) fn interval_of(self, mode: Mode, total: Typed, to: &DataType) -> Result<Typed> {
        let integer = if *to == YEAR_MONTH_INTERVAL { Int32 } else { Int64 };
        Ok(reinterpret(self.convert(mode, total, &integer)?, to.clone()))
    }
}

//! Which casts exist, and which type two values meet in.

use datafusion::arrow::datatypes::DataType::{
    self, Binary, Boolean, Date32, Decimal128, Duration, Float32, Float64, Int64, Interval, List, Null, Struct,
    Timestamp,
};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::cast;

use super::interval::{Fields, Unit};
use super::literal::digit_count;
use super::{Detail, Rules, Typed};
use crate::error::{Result, bail};
use crate::sql::data_type::{map_parts, struct_of};
use crate::sql::kernels::calendar::{DAY, HOUR, MINUTE, SECOND};
use crate::sql::kernels::decimal::digits;
use crate::sql::kernels::{self, Kernel};
use crate::values::types::{self, STRING, array_of, map_of, type_name};

pub fn is_decimal(data_type: &DataType) -> bool {
    matches!(data_type, Decimal128(..))
}

pub fn is_time(data_type: &DataType) -> bool {
    matches!(data_type, Date32 | Timestamp(..))
}

pub fn is_interval(data_type: &DataType) -> bool {
    *data_type == types::YEAR_MONTH_INTERVAL || *data_type == types::DAY_TIME_INTERVAL
}

/// The types of the parts of an array, a map or a struct.
pub fn parts(data_type: &DataType) -> Vec<&DataType> {
    match data_type {
        List(element) => vec![element.data_type()],
        Struct(fields) => fields.iter().map(|field| field.data_type()).collect(),
        other => map_parts(other).map_or_else(Vec::new, |(key, value)| vec![key, value]),
    }
}

fn is_or_holds(data_type: &DataType, wanted: fn(&DataType) -> bool) -> bool {
    wanted(data_type) || parts(data_type).into_iter().any(|part| is_or_holds(part, wanted))
}

/// Fails for the types that have no order or equality. `action` completes "cannot be ...".
pub fn require_ordered(data_type: &DataType, action: &str) -> Result<()> {
    if is_or_holds(data_type, |part| matches!(part, DataType::Map(..)) || *part == types::CALENDAR_INTERVAL) {
        bail!(TypeMismatch, "Values of the type {} cannot be {action}.", type_name(data_type));
    }
    Ok(())
}

fn can_cast(from: &DataType, to: &DataType) -> bool {
    let is_number = |data_type: &DataType| data_type.is_numeric() || *data_type == Boolean;
    match (from, to) {
        _ if from == to || *from == Null => true,
        // An interval's text names its fields, which Arrow's types do not keep.
        _ if to.is_string() => !is_or_holds(from, is_interval),
        _ if from.is_string() => is_number(to) || is_time(to) || to.is_binary(),
        (Timestamp(_, Some(_)), other) | (other, Timestamp(_, Some(_))) if other.is_numeric() => true,
        _ if from.is_nested() => {
            let (sources, targets) = (parts(from), parts(to));
            std::mem::discriminant(from) == std::mem::discriminant(to)
                && sources.len() == targets.len()
                && sources.into_iter().zip(targets).all(|(from, to)| can_cast(from, to))
        }
        _ => is_number(from) && is_number(to) || is_time(from) && is_time(to) || from.is_binary() && to.is_binary(),
    }
}

/// The casts that cannot fail and on which Arrow agrees. DataFusion sees through these, to prune files.
fn is_native(from: &DataType, to: &DataType) -> bool {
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

/// Past 38 digits, the digits before the point are the ones kept.
fn wider_decimal(left: &DataType, right: &DataType) -> DataType {
    let ((left_precision, left_scale), (right_precision, right_scale)) = (digits(left), digits(right));
    let whole = (left_precision - left_scale).max(right_precision - right_scale);
    let scale = left_scale.max(right_scale).min(38 - whole);
    Decimal128((whole + scale) as u8, scale as i8)
}

/// The type that an operand has beside a decimal.
pub fn as_decimal(value: &Typed) -> DataType {
    let (precision, scale) = match value.as_integer() {
        Some(integer) if value.detail == Detail::IntegerLiteral && value.data_type != DataType::Int8 => {
            (digit_count(integer.into()), 0)
        }
        _ => digits(&value.data_type),
    };
    Decimal128(precision as u8, scale as i8)
}

impl Rules {
    /// A `CAST` or a `TRY_CAST` that the query spells out. `fields` are those of an interval's type.
    pub fn written_cast(self, value: Typed, to: &DataType, _fields: Option<Fields>, is_try: bool) -> Result<Typed> {
        Ok(if is_try { self.try_cast(value, to) } else { self.cast(value, to) }?.with_detail(Detail::None))
    }

    pub fn cast(self, value: Typed, to: &DataType) -> Result<Typed> {
        self.convert(value, to, Kernel::new("cast", to.clone(), kernels::cast::cast))
    }

    pub fn try_cast(self, value: Typed, to: &DataType) -> Result<Typed> {
        if to.is_nested() {
            bail!(Unsupported, "try_cast to {} is not supported.", type_name(to));
        }
        self.convert(value, to, Kernel::new("try_cast", to.clone(), kernels::cast::try_cast))
    }

    fn convert(self, value: Typed, to: &DataType, kernel: Kernel) -> Result<Typed> {
        let from = &value.data_type;
        if from == to {
            return Ok(value);
        }
        if let (Detail::Interval(Fields { last: unit, .. }), true) = (value.detail, to.is_integer()) {
            return self.convert(count_units(value, unit), to, kernel);
        }
        if !can_cast(from, to) {
            bail!(TypeMismatch, "A cast from {} to {} is not supported.", type_name(from), type_name(to));
        }
        if !self.ansi && to.is_string() && is_or_holds(from, |part| matches!(part, Decimal128(_, 7..))) {
            if from.is_nested() {
                bail!(Unsupported, "Without ANSI mode, a cast from {} to string is not supported.", type_name(from));
            }
            let plain = Typed::apply(kernel, [value, self.zone_argument()]);
            return Ok(Typed::kernel("scientific", STRING, [plain], kernels::decimal::scientific_text));
        }
        Ok(match value.as_constant() {
            Some(constant) if constant.is_null() => Typed::constant(ScalarValue::try_new_null(to)?),
            Some(constant) if is_native(from, to) => Typed::constant(constant.cast_to(to)?),
            None if is_native(from, to) => Typed::new(cast(value.expr, to.clone()), to.clone()),
            _ if from.is_string() => Typed::apply(kernel.rejecting_values(), [value, self.zone_argument()]),
            _ => Typed::apply(kernel, [value, self.zone_argument()]),
        })
    }

    /// The cast that Spark makes unasked, for an argument or an operand of `what`.
    pub fn coerce(self, value: Typed, to: &DataType, what: &str) -> Result<Typed> {
        let from = &value.data_type;
        let is_implicit = from == to
            || *from == Null
            || from.is_string() && (self.ansi || *to != Boolean)
            || to.is_string() && !from.is_nested()
            || from.is_numeric() && to.is_numeric()
            || from.is_binary() && to.is_binary()
            || is_time(from) && is_time(to);
        if !is_implicit {
            bail!(TypeMismatch, "{what} needs a value of the type {}, not {}.", type_name(to), type_name(from));
        }
        self.cast(value, to)
    }

    pub fn wider(self, left: &DataType, right: &DataType) -> Option<DataType> {
        let either = |test: fn(&DataType) -> bool| test(left) || test(right);
        let both = |test: fn(&DataType) -> bool| test(left) && test(right);
        Some(match (left, right) {
            _ if left == right => left.clone(),
            (Null, other) | (other, Null) => other.clone(),
            _ if both(DataType::is_string) => STRING,
            _ if both(DataType::is_binary) => Binary,
            _ if both(DataType::is_integer) => std::cmp::max_by_key(left, right, |side| digits(side)).clone(),
            (Float32, other) | (other, Float32) if other.is_integer() && !self.ansi => Float32,
            _ if both(DataType::is_numeric) && either(DataType::is_floating) => Float64,
            _ if both(DataType::is_numeric) => wider_decimal(left, right),
            _ if both(is_time) && either(|side| matches!(side, Timestamp(_, Some(_)))) => types::timestamp(),
            _ if both(is_time) => types::TIMESTAMP_NTZ,
            (text, other) | (other, text) if text.is_string() => match other {
                _ if other.is_nested() || matches!(other, Interval(_) | Duration(_)) => return None,
                _ if !self.ansi => return (*other != Boolean && !other.is_binary()).then_some(STRING),
                _ if other.is_integer() => Int64,
                _ if other.is_numeric() => Float64,
                _ => other.clone(),
            },
            (List(left), List(right)) => array_of(self.wider(left.data_type(), right.data_type())?),
            (Struct(left), Struct(right)) if left.len() == right.len() => {
                let fields = left.iter().zip(right).map(|(left, right)| {
                    let data_type = self.wider(left.data_type(), right.data_type())?;
                    left.name().eq_ignore_ascii_case(right.name()).then(|| (left.name().clone(), data_type))
                });
                struct_of(fields.collect::<Option<Vec<_>>>()?)
            }
            _ => {
                let (left, right) = (map_parts(left)?, map_parts(right)?);
                map_of(self.wider(left.0, right.0)?, self.wider(left.1, right.1)?)
            }
        })
    }

    pub fn common_type<'t>(self, types: impl IntoIterator<Item = &'t DataType>, what: &str) -> Result<DataType> {
        types.into_iter().try_fold(Null, |so_far, next| match self.wider(&so_far, next) {
            Some(wider) => Ok(wider),
            None => bail!(TypeMismatch, "{what} cannot mix {} and {}.", type_name(&so_far), type_name(next)),
        })
    }

    /// Casts the values to the type that they meet in.
    pub fn unify(self, values: Vec<Typed>, what: &str) -> Result<(Vec<Typed>, DataType)> {
        let common = self.common_type(values.iter().map(|value| &value.data_type), what)?;
        Ok((values.into_iter().map(|value| self.cast(value, &common)).collect::<Result<_>>()?, common))
    }

    /// As [`Self::unify`], for the functions that do not convert between strings and other types.
    pub fn unify_alike(self, values: Vec<Typed>, what: &str) -> Result<(Vec<Typed>, DataType)> {
        let is_text = |value: &Typed| is_or_holds(&value.data_type, DataType::is_string);
        let is_untyped = |value: &Typed| is_or_holds(&value.data_type, DataType::is_null);
        if values.iter().any(is_text) && !values.iter().all(|value| is_text(value) || is_untyped(value)) {
            bail!(TypeMismatch, "{what} cannot mix strings and other types.");
        }
        self.unify(values, what)
    }
}

/// An interval as a number counts its smallest field.
fn count_units(interval: Typed, unit: Unit) -> Typed {
    let length = match unit {
        Unit::Year => 12,
        Unit::Month => 1,
        Unit::Day => DAY,
        Unit::Hour => HOUR,
        Unit::Minute => MINUTE,
        Unit::Second => SECOND,
    };
    Typed::kernel(
        "divide",
        Int64,
        [super::arithmetic::ticks(interval), Typed::constant(length)],
        kernels::arithmetic::divide,
    )
}

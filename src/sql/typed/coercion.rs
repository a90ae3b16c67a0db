//! The casts that Spark makes unasked, and which type two values meet in.

use datafusion::arrow::datatypes::DataType::{
    self, Binary, Boolean, Date32, Decimal128, Float32, Float64, Int64, List, Null, Struct, Timestamp,
};

use super::literal::digit_count;
use super::{Detail, Rules, Typed};
use crate::error::{Result, bail};
use crate::sql::kernels::decimal::digits;
use crate::values::types::{
    self, CALENDAR_INTERVAL, STRING, array_of, map_of, map_parts, same_name, struct_of, type_name,
};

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

/// Whether both are arrays, both maps, or both structs with as many fields.
pub fn have_one_shape(left: &DataType, right: &DataType) -> bool {
    left.is_nested()
        && std::mem::discriminant(left) == std::mem::discriminant(right)
        && parts(left).len() == parts(right).len()
}

pub fn is_or_holds(data_type: &DataType, wanted: fn(&DataType) -> bool) -> bool {
    wanted(data_type) || parts(data_type).into_iter().any(|part| is_or_holds(part, wanted))
}

/// Fails for the types that have no order or equality. `action` completes "cannot be ...".
pub fn require_ordered(data_type: &DataType, action: &str) -> Result<()> {
    if is_or_holds(data_type, |part| matches!(part, DataType::Map(..)) || *part == CALENDAR_INTERVAL) {
        bail!(TypeMismatch, "Values of the type {} cannot be {action}.", type_name(data_type));
    }
    Ok(())
}

/// Whether the test holds for any two parts in the same place that are not nested further.
pub(super) fn any_pair(left: &DataType, right: &DataType, test: fn(&DataType, &DataType) -> bool) -> bool {
    match have_one_shape(left, right) {
        true => parts(left).into_iter().zip(parts(right)).any(|(left, right)| any_pair(left, right, test)),
        false => *left != Null && *right != Null && (test(left, right) || test(right, left)),
    }
}

/// Whether one type has a string where the other has something else.
pub(super) fn mixes_text(left: &DataType, right: &DataType) -> bool {
    any_pair(left, right, |one, other| one.is_string() && !other.is_string())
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
    fn is_implicit(self, from: &DataType, to: &DataType) -> bool {
        if have_one_shape(from, to) {
            return parts(from).into_iter().zip(parts(to)).all(|(from, to)| self.is_implicit(from, to));
        }
        from == to
            || *from == Null
            || from.is_string() && (self.ansi || to.is_numeric() || is_time(to) || to.is_binary())
            || to.is_string() && !from.is_nested() && (self.ansi || *from != CALENDAR_INTERVAL)
            || from.is_numeric() && to.is_numeric()
            || from.is_binary() && to.is_binary()
            || is_time(from) && is_time(to)
    }

    /// The cast that Spark makes unasked, for an argument or an operand of `what`.
    pub fn coerce(self, value: Typed, to: &DataType, what: &str) -> Result<Typed> {
        if !self.is_implicit(&value.data_type, to) {
            bail!(TypeMismatch, "{what} needs a value of the type {}, not {}.", type_name(to), value.type_name());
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
                _ if other.is_nested() || *other == CALENDAR_INTERVAL => return None,
                _ if !self.ansi => return (*other != Boolean && !other.is_binary()).then_some(STRING),
                _ if is_interval(other) => return None,
                _ if other.is_integer() => Int64,
                _ if other.is_numeric() => Float64,
                _ => other.clone(),
            },
            (List(left), List(right)) => array_of(self.wider(left.data_type(), right.data_type())?),
            (Struct(left), Struct(right)) if left.len() == right.len() => {
                let fields = left.iter().zip(right).map(|(left, right)| {
                    let data_type = self.wider(left.data_type(), right.data_type())?;
                    same_name(left.name(), right.name()).then(|| (left.name().clone(), data_type))
                });
                struct_of(fields.collect::<Option<Vec<_>>>()?)
            }
            _ => {
                let (left, right) = (map_parts(left)?, map_parts(right)?);
                let key = self.wider(left.0, right.0).filter(|key| key.is_string() || !mixes_text(left.0, right.0))?;
                map_of(key, self.wider(left.1, right.1)?)
            }
        })
    }

    pub fn common_type<'t>(self, types: impl IntoIterator<Item = &'t DataType>, what: &str) -> Result<DataType> {
        let mut types = Vec::from_iter(types);
        // Without ANSI mode, two types that do not meet each other may both become strings.
        types.sort_by_key(|data_type| !self.ansi && !data_type.is_string());
        types.into_iter().try_fold(Null, |so_far, next| match self.wider(&so_far, next) {
            Some(wider) => Ok(wider),
            None => bail!(TypeMismatch, "{what} cannot mix {} and {}.", type_name(&so_far), type_name(next)),
        })
    }

    /// Casts the values to the type that they meet in.
    pub fn unify(self, values: Vec<Typed>, what: &str) -> Result<(Vec<Typed>, DataType)> {
        let common = self.common_type(values.iter().map(|value| &value.data_type), what)?;
        let detail = if is_interval(&common) { Detail::common(&values) } else { Detail::None };
        let values = values.into_iter().map(|value| Ok(self.cast(value, &common)?.with_detail(detail)));
        Ok((values.collect::<Result<_>>()?, common))
    }

    /// As [`Self::unify`], for the functions that do not convert between strings and other types.
    pub fn unify_alike(self, values: Vec<Typed>, what: &str) -> Result<(Vec<Typed>, DataType)> {
        values.iter().try_fold(Null, |so_far, next| match mixes_text(&so_far, &next.data_type) {
            true => bail!(TypeMismatch, "{what} cannot mix {} and {}.", type_name(&so_far), next.type_name()),
            false => self.common_type([&so_far, &next.data_type], what),
        })?;
        self.unify(values, what)
    }
}

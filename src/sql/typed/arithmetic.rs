//! The result types of arithmetic on numbers, dates, timestamps and intervals.

use datafusion::arrow::compute::cast as arrow_cast;
use datafusion::arrow::datatypes::DataType::{
    self, Date32, Decimal128, Duration, Float64, Int8, Int16, Int32, Int64, Interval, Null, Timestamp,
};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::{Expr, Operator, binary_expr};

use super::coercion::{as_decimal, is_decimal, is_interval, is_time};
use super::interval::{Fields, Unit, all_fields};
use super::{Detail, Rules, Typed};
use crate::error::{Error, ErrorKind, Result};
use crate::sql::kernels::calendar::{self, DAY};
use crate::sql::kernels::decimal::{self, digits};
use crate::sql::kernels::{Kernel, arithmetic, relabel};
use crate::values::types::{self, DAY_TIME_INTERVAL, TIMESTAMP_NTZ, YEAR_MONTH_INTERVAL};

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegralDivide,
    Remainder,
}

use Arithmetic::{Add, Divide, IntegralDivide, Multiply, Remainder, Subtract};

impl Arithmetic {
    fn symbol(self) -> &'static str {
        match self {
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            IntegralDivide => "DIV",
            Remainder => "%",
        }
    }

    /// Runs on operands that already have the types the kernel reads.
    pub fn apply(self, left: Typed, right: Typed, output: DataType) -> Typed {
        let kernel = match self {
            Add => Kernel::new("add", output, arithmetic::add),
            Subtract => Kernel::new("subtract", output, arithmetic::subtract),
            Multiply => Kernel::new("multiply", output, arithmetic::multiply),
            IntegralDivide if is_decimal(&left.data_type) => Kernel::new("div", output, decimal::integral_divide),
            Divide | IntegralDivide => Kernel::new("divide", output, arithmetic::divide),
            Remainder => Kernel::new("remainder", output, arithmetic::remainder),
        };
        let may_divide_by_zero = matches!(self, Divide | IntegralDivide | Remainder)
            && right
                .as_constant()
                .is_none_or(|divisor| ScalarValue::new_zero(&right.data_type).is_ok_and(|zero| zero == *divisor));
        Typed::apply(if may_divide_by_zero { kernel.rejecting_values() } else { kernel }, [left, right])
    }

    fn decimal_type(self, (p1, s1): (i32, i32), (p2, s2): (i32, i32)) -> DataType {
        let (whole, scale) = match self {
            Add | Subtract => ((p1 - s1).max(p2 - s2) + 1, s1.max(s2)),
            Multiply => (p1 - s1 + p2 - s2 + 1, s1 + s2),
            Divide => (p1 - s1 + s2, (s1 + p2 + 1).max(6)),
            Remainder => ((p1 - s1).min(p2 - s2), s1.max(s2)),
            IntegralDivide => return Int64,
        };
        // Past 38 digits the scale gives way, but keeps six places.
        let scale = scale.min((38 - whole).max(6));
        Decimal128((whole + scale).min(38) as u8, scale as i8)
    }
}

fn mismatch(symbol: &str, left: &Typed, right: &Typed) -> Error {
    ErrorKind::TypeMismatch.error(format!("{} {symbol} {} is not supported.", left.type_name(), right.type_name()))
}

/// The integer under a date, a timestamp or an interval, or such a value made from its integer.
pub fn reinterpret(value: Typed, data_type: DataType) -> Typed {
    Typed::kernel("reinterpret", data_type, [value], |batch| relabel(&batch.arguments[0], batch.output))
}

/// A date's days, or an interval's or a timestamp's months or microseconds, as a bigint.
pub fn ticks(value: Typed) -> Typed {
    if value.data_type.primitive_width() == Some(8) {
        return reinterpret(value, Int64);
    }
    Typed::kernel("ticks", Int64, [value], |batch| Ok(arrow_cast(&relabel(&batch.arguments[0], &Int32)?, &Int64)?))
}

impl Rules {
    pub fn arithmetic(self, operation: Arithmetic, left: Typed, right: Typed) -> Result<Typed> {
        let (left_type, right_type) = (&left.data_type, &right.data_type);
        if [left_type, right_type].into_iter().any(|side| is_time(side) || is_interval(side)) {
            return self.time_arithmetic(operation, left, right);
        }
        let common = match self.wider(left_type, right_type) {
            Some(Null) if operation == IntegralDivide => Int64,
            Some(Null) => Float64,
            Some(text) if text.is_string() && !self.ansi => Float64,
            Some(common) if common.is_numeric() => common,
            _ => return Err(mismatch(operation.symbol(), &left, &right)),
        };
        let operand_type = match operation {
            _ if is_decimal(&common) => return self.decimal_arithmetic(operation, left, right, &common),
            IntegralDivide if common.is_floating() => return Err(mismatch(operation.symbol(), &left, &right)),
            IntegralDivide => Int64,
            Divide => Float64,
            _ => common.clone(),
        };
        // A string is first read as the other operand's kind of number, even where the result is a double.
        let operand = |value: Typed| match value.data_type.is_string() {
            true => self.cast(self.cast(value, &common)?, &operand_type),
            false => self.cast(value, &operand_type),
        };
        Ok(operation.apply(operand(left)?, operand(right)?, operand_type.clone()))
    }

    fn decimal_arithmetic(self, operation: Arithmetic, left: Typed, right: Typed, common: &DataType) -> Result<Typed> {
        let [left_digits, right_digits] =
            [&left, &right].map(|side| digits(&if side.data_type == Null { common.clone() } else { as_decimal(side) }));
        let output = operation.decimal_type(left_digits, right_digits);
        let operand = |value: Typed, (precision, scale): (i32, i32)| {
            // A constant term is brought to the result's scale once, so that the kernel only adds.
            let is_term = matches!(operation, Add | Subtract) && value.as_constant().is_some();
            let extra = if is_term { (digits(&output).1 - scale).clamp(0, 38 - precision) } else { 0 };
            self.cast(value, &Decimal128((precision + extra) as u8, (scale + extra) as i8))
        };
        Ok(operation.apply(operand(left, left_digits)?, operand(right, right_digits)?, output.clone()))
    }

    /// A number, or a string or NULL read as a double.
    pub fn number(self, value: Typed, what: &str) -> Result<Typed> {
        if value.data_type.is_numeric() { Ok(value) } else { self.coerce(value, &Float64, what) }
    }

    pub fn negate(self, value: Typed) -> Result<Typed> {
        let value = if is_interval(&value.data_type) { value } else { self.number(value, "A sign")? };
        let (data_type, detail) = (value.data_type.clone(), value.detail);
        Ok(match data_type {
            // Subtracting from zero would lose the sign of a float's zero.
            _ if data_type.is_floating() => {
                Multiply.apply(value, self.cast(Typed::constant(-1), &data_type)?, data_type)
            }
            _ => {
                let negated = Subtract.apply(Typed::constant(ScalarValue::new_zero(&data_type)?), value, data_type);
                negated.with_detail(detail).computed()
            }
        })
    }

    pub fn bitwise(self, operator: Operator, left: Typed, right: Typed) -> Result<Typed> {
        let Some(common) = self.wider(&left.data_type, &right.data_type).filter(DataType::is_integer) else {
            return Err(mismatch("& | ^", &left, &right));
        };
        if operator == Operator::BitwiseXor {
            // The optimiser makes 0 of DataFusion's own `x ^ x`, even where `x` is NULL.
            let operands = [self.cast(left, &Int64)?, self.cast(right, &Int64)?];
            return self.cast(Typed::kernel("xor", Int64, operands, arithmetic::xor), &common);
        }
        let operand = |value| -> Result<Expr> { Ok(self.cast(value, &common)?.expr) };
        Ok(Typed::new(binary_expr(operand(left)?, operator, operand(right)?), common.clone()))
    }

    fn time_arithmetic(self, operation: Arithmetic, left: Typed, right: Typed) -> Result<Typed> {
        let (left_type, right_type) = (left.data_type.clone(), right.data_type.clone());
        match (operation, &left_type, &right_type) {
            (Add, other, Date32 | Timestamp(..)) if !is_time(other) => self.time_arithmetic(Add, right, left),
            (Multiply, number, _) if number.is_numeric() && is_interval(&right_type) => {
                self.scale(Multiply, right, left)
            }
            (Multiply | Divide, _, number) if number.is_numeric() && is_interval(&left_type) => {
                self.scale(operation, left, right)
            }
            (Subtract, Date32 | Timestamp(..), Date32 | Timestamp(..)) => self.time_between(left, right),
            (Add | Subtract, Date32, Int8 | Int16 | Int32) | (Add, Date32, Null) => {
                let days = self.cast(right, &Int32)?;
                Ok(add_days(left, if operation == Add { days } else { self.negate(days)? }))
            }
            (Add | Subtract, Date32 | Timestamp(..), _) if is_interval(&right_type) => {
                self.shift(left, if operation == Add { right } else { self.negate(right)? })
            }
            (Add | Subtract, Interval(_) | Duration(_), _) if left_type == right_type => {
                let detail = Detail::common([&left, &right]);
                Ok(operation.apply(left, right, left_type).with_detail(detail))
            }
            _ => Err(mismatch(operation.symbol(), &left, &right)),
        }
    }

    fn shift(self, time: Typed, interval: Typed) -> Result<Typed> {
        let in_months = interval.data_type == YEAR_MONTH_INTERVAL;
        let time = match (&time.data_type, interval.detail) {
            (Date32, _) if in_months => {
                return Ok(Typed::kernel("add_months", Date32, [time, interval], calendar::add_months));
            }
            (Date32, Detail::Interval(Fields { last: Unit::Day, .. })) => {
                return Ok(add_days(time, self.cast(interval, &Int32)?));
            }
            (Date32, Detail::Interval(_)) => self.cast(time, &types::timestamp())?,
            (Date32, _) => {
                let why = "A date plus this interval could be a date or a timestamp. Cast the date to TIMESTAMP.";
                return Err(ErrorKind::Unsupported.error(why));
            }
            _ => time,
        };
        let output = time.data_type.clone();
        let zone = if output == TIMESTAMP_NTZ { Typed::string("+00:00") } else { self.zone_argument() };
        Ok(match in_months {
            true => {
                Typed::kernel("timestamp_add_months", output, [time, interval, zone], calendar::timestamp_add_months)
            }
            false => Typed::kernel("timestamp_add", output, [time, interval, zone], calendar::timestamp_add),
        })
    }

    /// Spark subtracts local times, so a day on which the clocks change still has 24 hours.
    fn time_between(self, end: Typed, start: Typed) -> Result<Typed> {
        let (difference, unit) = if end.data_type == Date32 && start.data_type == Date32 {
            let days = Subtract.apply(ticks(end), ticks(start), Int64);
            (Multiply.apply(days, Typed::constant(DAY), Int64), Unit::Day)
        } else {
            let (end, start) = (self.cast(end, &TIMESTAMP_NTZ)?, self.cast(start, &TIMESTAMP_NTZ)?);
            (Subtract.apply(ticks(end), ticks(start), Int64), Unit::Second)
        };
        Ok(reinterpret(difference, DAY_TIME_INTERVAL)
            .with_detail(Detail::Interval(Fields { first: Unit::Day, last: unit })))
    }

    /// An interval times or over a number, rounded to whole months or microseconds.
    fn scale(self, operation: Arithmetic, interval: Typed, factor: Typed) -> Result<Typed> {
        let output = interval.data_type.clone();
        let (integer, fields) = (if output == YEAR_MONTH_INTERVAL { Int32 } else { Int64 }, all_fields(&output));
        let whole = Decimal128(20, 0);
        let scaled = if factor.data_type.is_floating() {
            self.cast(self.arithmetic(operation, ticks(interval), factor)?, &whole)?
        } else {
            let factor_type = as_decimal(&factor);
            operation.apply(self.cast(ticks(interval), &whole)?, self.cast(factor, &factor_type)?, whole)
        };
        Ok(reinterpret(self.cast(scaled, &integer)?, output).with_detail(Detail::Interval(fields)))
    }
}

pub fn add_days(date: Typed, days: Typed) -> Typed {
    Typed::kernel("add_days", Date32, [date, days], calendar::add_days)
}

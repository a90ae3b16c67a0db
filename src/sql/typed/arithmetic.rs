//! The result types of arithmetic on numbers.

use datafusion::arrow::compute::cast as arrow_cast;
use datafusion::arrow::datatypes::DataType::{self, Date32, Decimal128, Float64, Int32, Int64, Null};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::{Expr, Operator, binary_expr};

use super::coercion::{as_decimal, is_decimal, is_interval, is_time};
use super::time::is_span;
use super::{Rules, Typed};
use crate::error::{Error, ErrorKind, Result};
use crate::sql::kernels::cast::Mode;
use crate::sql::kernels::decimal::{self, digits};
use crate::sql::kernels::{Kernel, Run, arithmetic, date_arithmetic, interval, relabel};
use crate::values::types::CALENDAR_INTERVAL;

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    IntegralDivide,
    Remainder,
    PositiveRemainder,
}

use Arithmetic::{Add, Divide, IntegralDivide, Multiply, PositiveRemainder, Remainder, Subtract};

impl Arithmetic {
    pub(super) fn symbol(self) -> &'static str {
        match self {
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            IntegralDivide => "DIV",
            Remainder => "%",
            PositiveRemainder => "pmod",
        }
    }

    /// Runs on operands that already have the types the kernel reads, and fails as ANSI mode does.
    pub fn apply(self, left: Typed, right: Typed, output: DataType) -> Typed {
        self.apply_in(Mode::Ansi, left, right, output)
    }

    pub(super) fn apply_in(self, mode: Mode, left: Typed, right: Typed, output: DataType) -> Typed {
        let wraps = mode == Mode::Legacy && output.is_integer();
        let (name, run): (_, Run) = match self {
            Add if wraps => ("wrapping_add", arithmetic::wrapping_add),
            Add if output == CALENDAR_INTERVAL => ("add", interval::add),
            Add => ("add", arithmetic::add),
            Subtract if wraps => ("wrapping_subtract", arithmetic::wrapping_subtract),
            Subtract if output == CALENDAR_INTERVAL => ("subtract", interval::subtract),
            Subtract => ("subtract", arithmetic::subtract),
            Multiply if wraps => ("wrapping_multiply", arithmetic::wrapping_multiply),
            Multiply => ("multiply", arithmetic::multiply),
            IntegralDivide if is_decimal(&left.data_type) => ("div", decimal::integral_divide),
            IntegralDivide if wraps => ("wrapping_divide", arithmetic::wrapping_divide),
            Divide | IntegralDivide => ("divide", arithmetic::divide),
            Remainder => ("remainder", arithmetic::remainder),
            PositiveRemainder => ("pmod", arithmetic::positive_remainder),
        };
        let kernel = Kernel::new(name, output, run);
        if mode != Mode::Ansi {
            return Typed::apply(kernel.lenient_if(true), [left, right]);
        }
        let may_divide_by_zero = !matches!(self, Add | Subtract | Multiply)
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
            Remainder | PositiveRemainder => ((p1 - s1).min(p2 - s2), s1.max(s2)),
            IntegralDivide => return Int64,
        };
        // Past 38 digits the scale gives way, but keeps six places.
        let scale = scale.min((38 - whole).max(6));
        Decimal128((whole + scale).min(38) as u8, scale as i8)
    }
}

pub(super) fn mismatch(symbol: &str, left: &Typed, right: &Typed) -> Error {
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
        self.arithmetic_in(self.mode(), operation, left, right)
    }

    /// NULL where the operation itself would fail.
    pub fn try_arithmetic(self, operation: Arithmetic, left: Typed, right: Typed) -> Result<Typed> {
        self.arithmetic_in(Mode::Try, operation, left, right)
    }

    fn arithmetic_in(self, mode: Mode, operation: Arithmetic, left: Typed, right: Typed) -> Result<Typed> {
        let (left_type, right_type) = (&left.data_type, &right.data_type);
        if [left_type, right_type].into_iter().any(|side| is_time(side) || is_span(side)) {
            return self.time_arithmetic(mode, operation, left, right);
        }
        let is_operand = |side: &DataType| side.is_numeric() || side.is_string() || *side == Null;
        let common = match self.wider(left_type, right_type) {
            Some(Null) if operation == IntegralDivide => Int64,
            Some(Null) => Float64,
            Some(Decimal128(..)) if operation == Divide && *left_type == Null => Float64,
            Some(text) if text.is_string() && !self.ansi && is_operand(left_type) && is_operand(right_type) => Float64,
            Some(common) if common.is_numeric() => common,
            _ => return Err(mismatch(operation.symbol(), &left, &right)),
        };
        let operand_type = match operation {
            _ if is_decimal(&common) => return self.decimal_arithmetic(mode, operation, left, right, &common),
            IntegralDivide if common.is_floating() => return Err(mismatch(operation.symbol(), &left, &right)),
            IntegralDivide => Int64,
            Divide => Float64,
            _ => common.clone(),
        };
        // A string is first read as the other operand's kind of number, even where the result is a double.
        let operand = |value: Typed| match value.data_type.is_string() {
            true => self.cast(self.convert(mode, value, &common)?, &operand_type),
            false => self.cast(value, &operand_type),
        };
        Ok(operation.apply_in(mode, operand(left)?, operand(right)?, operand_type.clone()))
    }

    fn decimal_arithmetic(
        self,
        mode: Mode,
        operation: Arithmetic,
        left: Typed,
        right: Typed,
        common: &DataType,
    ) -> Result<Typed> {
        let [left_digits, right_digits] =
            [&left, &right].map(|side| digits(&if side.data_type == Null { common.clone() } else { as_decimal(side) }));
        let output = operation.decimal_type(left_digits, right_digits);
        let operand = |value: Typed, (precision, scale): (i32, i32)| {
            // A constant term is brought to the result's scale once, so that the kernel only adds.
            let is_term = matches!(operation, Add | Subtract) && value.as_constant().is_some();
            let extra = if is_term { (digits(&output).1 - scale).clamp(0, 38 - precision) } else { 0 };
            self.cast(value, &Decimal128((precision + extra) as u8, (scale + extra) as i8))
        };
        Ok(operation.apply_in(mode, operand(left, left_digits)?, operand(right, right_digits)?, output.clone()))
    }

    /// A number, or a string or NULL read as a double.
    pub fn number(self, value: Typed, what: &str) -> Result<Typed> {
        if value.data_type.is_numeric() { Ok(value) } else { self.coerce(value, &Float64, what) }
    }

    /// `+value`: a number or an interval.
    pub fn signed(self, value: Typed, what: &str) -> Result<Typed> {
        Ok(if is_span(&value.data_type) { value } else { self.number(value, what)?.computed() })
    }

    pub fn negate(self, value: Typed) -> Result<Typed> {
        let value = self.signed(value, "A sign")?;
        let (data_type, detail) = (value.data_type.clone(), value.detail);
        // Subtracting from zero would lose the sign of a float's zero.
        if data_type.is_floating() {
            return Ok(Multiply.apply(value, self.cast(Typed::constant(-1), &data_type)?, data_type));
        }
        let mode = if data_type.is_integer() { self.mode() } else { Mode::Ansi };
        let zero = Typed::constant(ScalarValue::new_zero(&data_type)?);
        if is_decimal(&data_type) {
            return Ok(Typed::kernel("negate", data_type, [zero, value], decimal::negate));
        }
        Ok(Subtract.apply_in(mode, zero, value, data_type).with_detail(detail))
    }

    pub fn abs(self, value: Typed) -> Result<Typed> {
        let value = if is_interval(&value.data_type) { value } else { self.number(value, "abs")?.computed() };
        let (data_type, detail) = (value.data_type.clone(), value.detail);
        Ok(match data_type.is_integer() && !self.ansi {
            true => Typed::kernel("wrapping_abs", data_type, [value], arithmetic::wrapping_abs),
            false => Typed::kernel("abs", data_type, [value], arithmetic::abs).with_detail(detail),
        })
    }

    pub fn bitwise(self, operator: Operator, left: Typed, right: Typed) -> Result<Typed> {
        let common =
            self.wider(&left.data_type, &right.data_type).map(|wider| if wider == Null { Int32 } else { wider });
        let Some(common) = common.filter(DataType::is_integer) else {
            return Err(mismatch("& | ^", &left, &right));
        };
        if operator == Operator::BitwiseXor {
            // The optimiser makes 0 of DataFusion's own `x ^ x`, even where `x` is NULL.
            let operands = [self.cast(left, &common)?, self.cast(right, &common)?];
            return Ok(Typed::kernel("xor", common, operands, arithmetic::xor));
        }
        let operand = |value| -> Result<Expr> { Ok(self.cast(value, &common)?.expr) };
        Ok(Typed::new(binary_expr(operand(left)?, operator, operand(right)?), common.clone()))
    }
}

pub fn add_days(date: Typed, days: Typed) -> Typed {
    Typed::kernel("add_days", Date32, [date, days], date_arithmetic::add_days)
}

//! Expressions that know their Spark type, and Spark's rules for combining them.
//!
//! Every cast is explicit, so DataFusion's own coercion finds nothing to decide. Nothing here knows
//! about syntax or names.

pub mod arithmetic;
mod cast;
mod choice;
pub mod coercion;
pub mod interval;
pub mod key;
pub mod lambda;
pub mod length;
pub mod lists;
pub mod literal;
pub mod logic;
pub mod nested;
mod time;

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::common::ScalarValue;
use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::logical_expr::{ColumnarValue, Expr, ScalarUDF, cast, expr::ScalarFunction};

use self::interval::Fields;
use super::kernels::{Kernel, Run};
use super::limits;
use crate::error::{Result, bail};
use crate::memory;
use crate::values::TimeZone;
use crate::values::types::{Length, type_name};

/// The session's settings that change what an expression means.
#[derive(Clone, Copy)]
pub struct Rules {
    pub zone: TimeZone,
    pub ansi: bool,
}

impl Rules {
    /// The time zone, as a kernel takes it.
    pub fn zone_argument(self) -> Typed {
        Typed::string(self.zone.to_string())
    }
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub expr: Expr,
    pub data_type: DataType,
    pub detail: Detail,
}

/// What Spark's typing depends on and Arrow's types do not say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    None,
    /// An integer written as such. Beside a decimal, it has only as many digits as it needs.
    IntegerLiteral,
    /// A year-month or a day-time interval. Without this its fields are unknown.
    Interval(Fields),
    /// A table's CHAR or VARCHAR column, as it is.
    Length(Length),
}

impl Detail {
    /// What holds for a value that may be any of these.
    pub fn common<'t>(values: impl IntoIterator<Item = &'t Typed>) -> Self {
        let details = values.into_iter().filter(|value| !value.data_type.is_null()).map(|value| value.detail);
        let fields = details.map(|detail| if let Self::Interval(fields) = detail { Some(fields) } else { None });
        fields.reduce(|so_far, next| Some(so_far?.union(next?))).flatten().map_or(Self::None, Self::Interval)
    }
}

impl Typed {
    pub fn new(expr: Expr, data_type: DataType) -> Self {
        Self { expr, data_type, detail: Detail::None }
    }

    pub fn constant(value: impl Into<ScalarValue>) -> Self {
        let value = value.into();
        let data_type = value.data_type();
        Self::new(Expr::Literal(value, None), data_type)
    }

    pub fn string(text: impl Into<String>) -> Self {
        Self::constant(ScalarValue::Utf8View(Some(text.into())))
    }

    pub fn null() -> Self {
        Self::constant(ScalarValue::Null)
    }

    pub fn boolean(expr: Expr) -> Self {
        Self::new(expr, DataType::Boolean)
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// The value of a column or a call is not a literal, even if a literal gave it.
    pub fn computed(self) -> Self {
        if matches!(self.detail, Detail::IntegerLiteral | Detail::Length(_)) {
            self.with_detail(Detail::None)
        } else {
            self
        }
    }

    pub fn kernel(name: &'static str, output: DataType, arguments: impl Into<Vec<Self>>, run: Run) -> Self {
        Self::apply(Kernel::new(name, output, run), arguments)
    }

    /// Constant arguments are evaluated now. If that fails the call stays, since it may never be reached.
    pub fn apply(kernel: Kernel, arguments: impl Into<Vec<Self>>) -> Self {
        let arguments: Vec<Self> = arguments.into();
        if arguments.iter().all(|argument| argument.as_constant().is_some()) {
            let constants: Vec<_> = arguments.iter().filter_map(Self::as_constant).cloned().map(Into::into).collect();
            if let Ok(ColumnarValue::Scalar(value)) = memory::folding(|| kernel.evaluate(&constants, 1)) {
                return Self::constant(value);
            }
        }
        let data_type = kernel.output().clone();
        let kernel = kernel.taking(arguments.iter().map(|argument| argument.data_type.clone()).collect());
        Self::new(ScalarUDF::new_from_impl(kernel).call(expressions(arguments)), data_type)
    }

    /// A function of DataFusion's, whose result is brought to the width or layout that Spark's has.
    pub fn library(function: Arc<ScalarUDF>, output: DataType, arguments: impl Into<Vec<Self>>) -> Self {
        let call = Expr::ScalarFunction(ScalarFunction::new_udf(function, expressions(arguments.into())));
        Self::new(if output == DataType::Boolean { call } else { cast(call, output.clone()) }, output)
    }

    /// DataFusion's sets tell a float's two zeros apart, and adding zero leaves only the positive one.
    pub fn with_one_zero(self) -> Result<Self> {
        if !coercion::is_or_holds(&self.data_type, DataType::is_floating) {
            return Ok(self);
        }
        if self.data_type.is_nested() {
            return Ok(key::normalized(self));
        }
        let (zero, data_type) = (Self::constant(ScalarValue::new_zero(&self.data_type)?), self.data_type.clone());
        Ok(arithmetic::Arithmetic::Add.apply(self, zero, data_type))
    }

    pub fn as_constant(&self) -> Option<&ScalarValue> {
        self.expr.as_literal()
    }

    pub fn as_text(&self) -> Option<&str> {
        self.as_constant()?.try_as_str()?
    }

    pub fn as_integer(&self) -> Option<i64> {
        match *self.as_constant()? {
            ScalarValue::Int8(value) => value.map(i64::from),
            ScalarValue::Int16(value) => value.map(i64::from),
            ScalarValue::Int32(value) => value.map(i64::from),
            ScalarValue::Int64(value) => value,
            _ => None,
        }
    }

    pub fn type_name(&self) -> String {
        match self.detail {
            Detail::Interval(fields) => format!("interval {fields}").to_lowercase(),
            _ => type_name(&self.data_type),
        }
    }

    /// A copy, for a form that mentions its operand twice. Nested, such forms double at each level.
    pub fn repeat(&self) -> Result<Self> {
        if self.expr.is_volatile() {
            bail!(
                Unsupported,
                "A random value is not supported where it would be drawn twice. Select it in a subquery."
            );
        }
        let terms = weigh(&self.expr, |_| 1);
        limits::REPEATED_TERMS.check(terms)?;
        limits::count_copy(terms)?;
        Ok(self.clone())
    }
}

pub fn expressions(values: Vec<Typed>) -> Vec<Expr> {
    values.into_iter().map(|value| value.expr).collect()
}

/// The total weight of an expression's nodes.
pub fn weigh(expr: &Expr, mut weight: impl FnMut(&Expr) -> usize) -> usize {
    let mut total = 0_usize;
    let visit = |node: &Expr| {
        total = total.saturating_add(weight(node));
        Ok(TreeNodeRecursion::Continue)
    };
    expr.apply(visit).expect("the visit has no errors");
    total
}

pub fn contains(expr: &Expr, wanted: impl Fn(&Expr) -> bool) -> bool {
    expr.exists(|node| Ok(wanted(node))).expect("the search has no errors")
}

//! OVER clauses, and the plan nodes that compute a block's window calls.

use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, IntervalMonthDayNano};
use datafusion::common::ScalarValue;
use datafusion::functions_window::row_number::row_number_udwf;
use datafusion::logical_expr::expr::{NullTreatment, WindowFunction};
use datafusion::logical_expr::{
    self, Expr, LogicalPlan, SortExpr, WindowFrame, WindowFrameBound, WindowFrameUnits, WindowFunctionDefinition,
};

use super::scope::Scope;
use super::select::sort_expr;
use super::subquery::Site;
use super::{Resolver, reference, refuse};
use crate::error::{Result, bail};
use crate::sql::functions::{Function, Kind};
use crate::sql::kernels::windowed::windowed;
use crate::sql::syntax::tree::{self, Bound, Frame, Name, Over};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::{is_interval, require_ordered};
use crate::sql::typed::key::for_sorting;
use crate::values::calendar::DAY;
use crate::values::types::same_name;

pub struct Window {
    partition_by: Vec<Expr>,
    order_by: Vec<SortExpr>,
    frame: WindowFrame,
}

impl Window {
    pub fn is_sliding(&self) -> bool {
        !self.frame.start_bound.is_unbounded()
    }

    pub fn is_framed(&self) -> bool {
        !self.order_by.is_empty() || self.is_sliding() || !self.frame.end_bound.is_unbounded()
    }

    pub fn call(
        &self,
        function: WindowFunctionDefinition,
        arguments: Vec<Expr>,
        filter: Option<Box<Expr>>,
        nulls: Option<NullTreatment>,
    ) -> Expr {
        let function = match function {
            WindowFunctionDefinition::AggregateUDF(aggregate) => windowed(aggregate).into(),
            other => other,
        };
        let mut call = WindowFunction::new(function, arguments);
        call.params.partition_by.clone_from(&self.partition_by);
        call.params.order_by.clone_from(&self.order_by);
        call.params.window_frame = self.frame.clone();
        call.params.filter = filter;
        call.params.null_treatment = nulls;
        call.into()
    }
}

fn definition<'s>(mut over: &'s Over, definitions: &'s [(Name, Over)]) -> Result<&'s tree::Window> {
    for _ in 0..=definitions.len() {
        match over {
            Over::Window(window) => return Ok(window),
            Over::Named(name) => match definitions.iter().find(|(known, _)| same_name(&known.text, &name.text)) {
                Some((_, defined)) => over = defined,
                None => bail!(InvalidStatement, "The window {} is not defined in a WINDOW clause.", name.text),
            },
        }
    }
    bail!(InvalidStatement, "The WINDOW clause defines a window by itself.")
}

impl Resolver<'_> {
    /// Adds one node for each distinct partitioning and order.
    pub(super) fn compute_windows(&self, input: LogicalPlan, mut calls: Vec<(Expr, String)>) -> Result<LogicalPlan> {
        let mut plan = self.attach(input, calls.iter_mut().map(|(call, _)| call), Site::Other)?;
        let layout = |call: &Expr| match call {
            Expr::WindowFunction(call) => Some((call.params.partition_by.clone(), call.params.order_by.clone())),
            _ => None,
        };
        while let Some(first) = calls.first().map(|(call, _)| layout(call)) {
            self.expressions.add(plan.schema().fields().len())?;
            let alike = calls.extract_if(.., |(call, _)| layout(call) == first).map(|(call, name)| call.alias(name));
            plan = LogicalPlan::Window(logical_expr::Window::try_new(alike.collect(), Arc::new(plan))?);
        }
        Ok(plan)
    }

    /// Numbers the rows of each partition from 1, and returns the column of that number.
    pub(super) fn numbered(
        &self,
        input: LogicalPlan,
        partition_by: Vec<Expr>,
        order_by: Vec<SortExpr>,
    ) -> Result<(LogicalPlan, Expr)> {
        let (window, name) =
            (Window { partition_by, order_by, frame: WindowFrame::new(Some(true)) }, self.unique_name("number"));
        let call = window.call(row_number_udwf().into(), Vec::new(), None, None);
        Ok((self.compute_windows(input, vec![(call, name.clone())])?, reference(&name)))
    }

    pub(super) fn window(&self, over: &Over, function: &Function, scope: &Scope) -> Result<Window> {
        let tree::Window { partition_by, order, frame } = definition(over, scope.named_windows)?;
        if matches!(function.kind, Kind::Window(_)) {
            if order.is_empty() {
                bail!(InvalidStatement, "{} needs a window with ORDER BY.", function.name);
            }
            let can_be_framed = match frame.as_deref() {
                Some(Frame { is_range, start: Bound::Preceding(None), end: Bound::CurrentRow }) => {
                    !matches!(function.name, "lag" | "lead") && *is_range == (function.name == "cume_dist")
                }
                other => other.is_none(),
            };
            refuse([(!can_be_framed && function.name != "nth_value", "This frame for this function")])?;
        }
        let partition_by = partition_by.iter().map(|key| {
            let key = self.expression(key, scope)?;
            require_ordered(&key.data_type, "partitioned").map(|()| for_sorting(key).expr)
        });
        let keys = order.iter().map(|key| self.expression(&key.value, scope)).collect::<Result<Vec<_>>>()?;
        let mut frame = match frame {
            Some(frame) => self.frame(frame, &Vec::from_iter(keys.iter().map(|key| &key.data_type)), scope)?,
            None => WindowFrame::new((!keys.is_empty()).then_some(false)),
        };
        // DataFusion has no RANGE over such keys. They take no distance, and without one GROUPS is the same.
        let is_bytes = |key: &Typed| key.data_type.is_nested() || key.data_type.is_binary();
        if frame.units == WindowFrameUnits::Range
            && keys.first().is_some_and(|key| is_bytes(key) || is_interval(&key.data_type))
        {
            frame = WindowFrame::new_bounds(WindowFrameUnits::Groups, frame.start_bound, frame.end_bound);
        }
        let order_by =
            keys.into_iter().zip(order).map(|(key, syntax)| sort_expr(key, syntax)).collect::<Result<_>>()?;
        Ok(Window { partition_by: partition_by.collect::<Result<_>>()?, order_by, frame })
    }

    fn frame(
        &self,
        Frame { is_range, start, end }: &Frame,
        key_types: &[&DataType],
        scope: &Scope,
    ) -> Result<WindowFrame> {
        use Bound::{CurrentRow, Following, Preceding};
        let units = match (is_range, start, end) {
            (_, Following(None), _) | (_, _, Preceding(None)) => {
                bail!(InvalidStatement, "The window frame ends before it starts.")
            }
            (false, ..) | (_, Preceding(None), Following(None)) => WindowFrameUnits::Rows,
            _ if key_types.is_empty() => bail!(InvalidStatement, "A RANGE frame needs a window with ORDER BY."),
            _ => WindowFrameUnits::Range,
        };
        let distance = |syntax: &Option<tree::Expr>| -> Result<ScalarValue> {
            let Some(syntax) = syntax else { return Ok(ScalarValue::UInt64(None)) };
            let value = self.expression(syntax, scope)?;
            let distance = match units {
                WindowFrameUnits::Rows => value.as_integer().and_then(|rows| u64::try_from(rows).ok()).map(Into::into),
                _ => self.range_distance(value, key_types),
            };
            match distance {
                Some(distance) => Ok(distance),
                None => bail!(Unsupported, "The frame bound {syntax} is not supported with this window's ORDER BY."),
            }
        };
        let bound = |bound: &Bound| -> Result<_> {
            Ok(match bound {
                CurrentRow => WindowFrameBound::CurrentRow,
                Preceding(syntax) => WindowFrameBound::Preceding(distance(syntax)?),
                Following(syntax) => WindowFrameBound::Following(distance(syntax)?),
            })
        };
        let (start, end) = (bound(start)?, bound(end)?);
        let is_reversed = match (&start, &end) {
            (WindowFrameBound::Preceding(from), WindowFrameBound::Preceding(to)) => !from.is_null() && from < to,
            (WindowFrameBound::Following(from), WindowFrameBound::Following(to)) => !to.is_null() && from > to,
            (WindowFrameBound::Following(_), _) | (WindowFrameBound::CurrentRow, WindowFrameBound::Preceding(_)) => {
                true
            }
            _ => false,
        };
        if is_reversed {
            bail!(InvalidStatement, "The window frame ends before it starts.");
        }
        Ok(WindowFrame::new_bounds(units, start, end))
    }

    fn range_distance(&self, distance: Typed, key_types: &[&DataType]) -> Option<ScalarValue> {
        let &[key_type] = key_types else { return None };
        // DataFusion moves a timestamp in UTC, so days and months are Spark's only where the clocks never change.
        let is_steady = !matches!(key_type, DataType::Timestamp(_, Some(_)))
            || matches!(self.rules.get().zone.to_string().as_str(), "UTC" | "Etc/UTC" | "+00:00");
        let (months, micros) = match (key_type, distance.as_constant()?) {
            (DataType::Date32, _) if distance.data_type.is_integer() => (0, distance.as_integer()?.checked_mul(DAY)?),
            (DataType::Date32, ScalarValue::DurationMicrosecond(Some(micros))) if micros % DAY != 0 => return None,
            (DataType::Date32 | DataType::Timestamp(..), ScalarValue::DurationMicrosecond(micros)) => (0, (*micros)?),
            (DataType::Date32 | DataType::Timestamp(..), ScalarValue::IntervalYearMonth(months)) => ((*months)?, 0),
            _ if key_type.is_numeric() && distance.data_type.is_numeric() => {
                let distance = self.rules.get().cast(distance, key_type).ok()?.as_constant()?.clone();
                return (distance >= ScalarValue::new_zero(key_type).ok()?).then_some(distance);
            }
            _ => return None,
        };
        let interval = IntervalMonthDayNano::new(months, (micros / DAY) as i32, micros % DAY * 1000);
        let is_supported = months >= 0 && micros >= 0 && (is_steady || months == 0 && micros < DAY);
        is_supported.then_some(ScalarValue::IntervalMonthDayNano(Some(interval)))
    }
}

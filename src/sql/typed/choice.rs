//! Conditionals: CASE, and the functions that stand for one.

use datafusion::arrow::datatypes::DataType::{Boolean, Int8};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::{Case, Expr, Operator, cast};

use super::cast::is_native;
use super::{Detail, Rules, Typed, contains, expressions};
use crate::error::Result;
use crate::sql::kernels::lambda::HigherOrder;
use crate::sql::kernels::{Kernel, choice};

impl Rules {
    /// `results` has one more item than `conditions`: the value when none holds.
    pub fn case(self, conditions: Vec<Expr>, results: Vec<Typed>, what: &str) -> Result<Typed> {
        let (results, data_type) = self.unify(results, what)?;
        let (detail, results) = (Detail::common(&results), expressions(results));
        let may_fail = data_type == Boolean && conditions.iter().skip(1).chain(&results).any(rejects_values);
        let expr = if may_fail { lazy_boolean_case(conditions, results) } else { case(conditions, results) };
        Ok(Typed::new(expr, data_type).with_detail(detail))
    }

    /// A CASE mentions each value twice, so it is used only to keep a later value from being computed.
    pub fn coalesce(self, values: Vec<Typed>, what: &str) -> Result<Typed> {
        let (values, data_type) = self.unify(values, what)?;
        let detail = Detail::common(&values);
        let typed = |expr| Typed::new(expr, data_type.clone()).with_detail(detail);
        let mut values: Vec<_> = expressions(values).into_iter().flat_map(alternatives).map(typed).collect();
        values.retain(|value| !value.as_constant().is_some_and(ScalarValue::is_null));
        values.truncate(values.iter().position(|value| value.as_constant().is_some()).map_or(usize::MAX, |at| at + 1));
        match values.len() {
            0 => return Ok(self.cast(Typed::null(), &data_type)?.with_detail(detail)),
            1 => return Ok(values.remove(0)),
            _ => {}
        }
        if !values[1..].iter().any(|value| contains(&value.expr, |node| matches!(node, Expr::ScalarFunction(_)))) {
            return Ok(Typed::kernel(COALESCE, data_type, values, choice::coalesce).with_detail(detail));
        }
        let conditions = values[..values.len() - 1].iter().map(|value| Ok(value.repeat()?.expr.is_not_null()));
        self.case(conditions.collect::<Result<_>>()?, values, what)
    }

    pub fn null_if(self, value: Typed, unwanted: Typed) -> Result<Typed> {
        let (data_type, detail) = (value.data_type.clone(), value.detail);
        if let Ok(common) = self.comparison_type(&value, &unwanted)
            && (data_type == common || is_native(&data_type, &common))
        {
            let arguments = [value, self.cast(unwanted, &common)?];
            return Ok(Typed::kernel("nullif", data_type, arguments, choice::null_if).with_detail(detail).computed());
        }
        let is_unwanted = self.compare(value.repeat()?, Operator::Eq, unwanted)?;
        self.case(vec![is_unwanted.expr], vec![Typed::null(), value], "nullif")
    }
}

const COALESCE: &str = "coalesce";

/// The values of a `coalesce`, so that one inside another does not double its size.
fn alternatives(expr: Expr) -> Vec<Expr> {
    let tests_its_result = |(when, then): &(Box<Expr>, Box<Expr>)| matches!(&**when, Expr::IsNotNull(it) if it == then);
    match expr {
        Expr::ScalarFunction(call) if call.name().split('<').next() == Some(COALESCE) => call.args,
        Expr::Case(Case { expr: None, when_then_expr: branches, else_expr: Some(last) })
            if branches.iter().all(tests_its_result) =>
        {
            branches.into_iter().map(|(_, then)| *then).chain([*last]).collect()
        }
        other => vec![other],
    }
}

fn case(conditions: Vec<Expr>, mut results: Vec<Expr>) -> Expr {
    let otherwise = results.pop();
    let branches: Vec<_> = conditions.into_iter().map(Box::new).zip(results.into_iter().map(Box::new)).collect();
    match otherwise {
        Some(only) if branches.is_empty() => only,
        otherwise => Expr::Case(Case::new(None, branches, otherwise.map(Box::new))),
    }
}

/// The optimiser turns a boolean CASE into ANDs and ORs, which evaluate every branch for every row.
pub(super) fn lazy_boolean_case(conditions: Vec<Expr>, results: Vec<Expr>) -> Expr {
    cast(case(conditions, results.into_iter().map(|result| cast(result, Int8)).collect()), Boolean)
}

pub(super) fn rejects_values(expr: &Expr) -> bool {
    contains(expr, |node| match node {
        Expr::ScalarFunction(call) => match call.func.inner().downcast_ref::<HigherOrder>() {
            Some(function) => function.bodies().any(rejects_values),
            None => call.func.inner().downcast_ref::<Kernel>().is_some_and(Kernel::rejects_values),
        },
        _ => false,
    })
}

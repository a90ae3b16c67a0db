//! Spark has one NaN, above every number. A file may hold NaNs with the sign bit set, which Arrow puts below them all,
//! and its bounds leave NaN out, so they must not rule out rows for a test that NaN passes.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, ArrowPrimitiveType, AsArray};
use datafusion::arrow::datatypes::{DataType, Float32Type, Float64Type, Schema};
use datafusion::common::ScalarValue;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode, TreeNodeRecursion};
use datafusion::error::Result;
use datafusion::logical_expr::Operator;
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::expressions::{BinaryExpr, Column, InListExpr, IsNotNullExpr, IsNullExpr, Literal, lit};

use super::conversion::converted;

type Expression = Arc<dyn PhysicalExpr>;

/// Makes `expression` see one NaN in the float columns of `table`. A test that NaN fails can still prune.
pub fn with_one_nan(expression: Expression, table: &Schema) -> Result<Expression> {
    let float = |expression: &Expression| {
        let (_, field) = table.fields().find(expression.downcast_ref::<Column>()?.name())?;
        matches!(field.data_type(), DataType::Float32 | DataType::Float64).then(|| field.clone())
    };
    let rewrite = |expression: Expression| {
        let rewritten = if let Some(field) = float(&expression) {
            Some(converted("one_nan", expression.clone(), field.data_type(), &field, |array| Ok(one_nan(array))))
        } else if let Some(field) = expression.children().first().and_then(|child| float(child)) {
            on_any_nan(&expression, field.data_type())?
        } else {
            None
        };
        Ok(match rewritten {
            Some(rewritten) => Transformed::new(rewritten, true, TreeNodeRecursion::Jump),
            None => Transformed::no(expression),
        })
    };
    expression.transform_down(rewrite).data()
}

/// A test of a column, in a form that is right whichever NaN it holds.
fn on_any_nan(test: &Expression, data_type: &DataType) -> Result<Option<Expression>> {
    let is_number = |operand: &Expression| match operand.downcast_ref::<Literal>().map(Literal::value) {
        Some(ScalarValue::Float32(Some(number))) => !number.is_nan(),
        Some(ScalarValue::Float64(Some(number))) => !number.is_nan(),
        _ => false,
    };
    let is_in_numbers =
        test.downcast_ref::<InListExpr>().is_some_and(|it| !it.negated() && it.list().iter().all(is_number));
    if is_in_numbers || test.is::<IsNullExpr>() || test.is::<IsNotNullExpr>() {
        return Ok(Some(test.clone()));
    }
    let Some(comparison) = test.downcast_ref::<BinaryExpr>().filter(|it| is_number(it.right())) else {
        return Ok(None);
    };
    Ok(match comparison.op() {
        Operator::Eq => Some(test.clone()),
        Operator::Lt | Operator::LtEq => {
            let least = lit(ScalarValue::from(f64::NEG_INFINITY).cast_to(data_type)?);
            let is_ordered = Arc::new(BinaryExpr::new(comparison.left().clone(), Operator::GtEq, least));
            Some(Arc::new(BinaryExpr::new(test.clone(), Operator::And, is_ordered)))
        }
        _ => None,
    })
}

fn one_nan(array: ArrayRef) -> ArrayRef {
    match array.data_type() {
        DataType::Float32 => replaced::<Float32Type>(array, f32::is_nan, f32::NAN),
        _ => replaced::<Float64Type>(array, f64::is_nan, f64::NAN),
    }
}

fn replaced<T: ArrowPrimitiveType>(array: ArrayRef, is_nan: impl Fn(T::Native) -> bool, nan: T::Native) -> ArrayRef {
    let numbers = array.as_primitive::<T>();
    // Without a branch, so that the loop is vectorised.
    if !numbers.values().iter().fold(false, |found, number| found | is_nan(*number)) {
        return array;
    }
    Arc::new(numbers.unary::<_, T>(|number| if is_nan(number) { nan } else { number }))
}

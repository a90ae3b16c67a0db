//! Keeps a large constant from being copied for each row of a batch before anybody has asked for the room.

use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, FieldRef};
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode, TreeNodeRecursion};
use datafusion::common::{DFSchema, Result};
use datafusion::logical_expr::expr_rewriter::NamePreserver;
use datafusion::logical_expr::{
    ColumnarValue, Expr, ExprSchemable, LogicalPlan, ReturnFieldArgs, ScalarFunctionArgs, ScalarUDF, ScalarUDFImpl,
    Signature, Volatility,
};

use crate::memory;
use crate::sql::Kernel;
use crate::values::size::{copied_size, is_unbounded};

/// A batch of smaller ones is left for the next check to find.
const LARGE_BYTES: usize = 1 << 10;

pub(super) fn guard_large(plan: LogicalPlan) -> Result<LogicalPlan> {
    let rewrite = |node: LogicalPlan| {
        let input = match &node {
            LogicalPlan::Projection(it) => &it.input,
            LogicalPlan::Filter(it) => &it.input,
            LogicalPlan::Aggregate(it) => &it.input,
            LogicalPlan::Window(it) => &it.input,
            LogicalPlan::Sort(it) => &it.input,
            _ => return Ok(Transformed::no(node)),
        };
        let (schema, names) = (Arc::clone(input.schema()), NamePreserver::new(&node));
        node.map_expressions(|expr| {
            if !expr.exists(|part| Ok(may_be_large(part, &schema)))? {
                return Ok(Transformed::no(expr));
            }
            let name = names.save(&expr);
            Ok(guard(expr, &schema)?.update_data(|expr| name.restore(expr)))
        })
    };
    plan.transform_up_with_subqueries(rewrite).data()
}

/// A kernel takes a constant argument as it is. Anything else may repeat it.
fn guard(expr: Expr, schema: &DFSchema) -> Result<Transformed<Expr>> {
    if may_be_large(&expr, schema) {
        let guard = Guard(Signature::any(1, Volatility::Volatile));
        return Ok(Transformed::yes(ScalarUDF::from(guard).call(vec![expr])));
    }
    let is_kernel = is_kernel(&expr);
    expr.map_children(|child| match is_kernel && may_be_large(&child, schema) {
        true => Ok(Transformed::no(child)),
        false => guard(child, schema),
    })
}

fn is_kernel(expr: &Expr) -> bool {
    matches!(expr, Expr::ScalarFunction(call) if call.func.inner().is::<Kernel>())
}

/// A call on constants that is still in the plan was too large to fold, or waits for a subquery.
fn may_be_large(expr: &Expr, schema: &DFSchema) -> bool {
    match expr {
        Expr::Literal(value, _) => is_unbounded(&value.data_type()) && value.size() > LARGE_BYTES,
        Expr::ScalarSubquery(_) | Expr::ScalarFunction(_) => {
            is_constant(expr) && expr.get_type(schema).is_ok_and(|it| is_unbounded(&it))
        }
        _ => false,
    }
}

fn is_constant(expr: &Expr) -> bool {
    let visit = |part: &Expr| match part {
        Expr::Literal(..) | Expr::ScalarSubquery(_) | Expr::ScalarFunction(_) | Expr::Cast(_) => {
            Ok(TreeNodeRecursion::Continue)
        }
        _ => Ok(TreeNodeRecursion::Stop),
    };
    matches!(expr.apply(visit), Ok(TreeNodeRecursion::Continue))
}

/// Gives its argument. It is volatile, so that it is not folded away.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Guard(Signature);

impl ScalarUDFImpl for Guard {
    fn name(&self) -> &str {
        "for_each_row"
    }

    fn signature(&self) -> &Signature {
        &self.0
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        Ok(types[0].clone())
    }

    fn return_field_from_args(&self, call: ReturnFieldArgs) -> Result<FieldRef> {
        Ok(Arc::clone(&call.arg_fields[0]))
    }

    fn invoke_with_args(&self, mut call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let value = call.args.swap_remove(0);
        if let ColumnarValue::Scalar(constant) = &value {
            memory::expect(copied_size(&constant.to_array()?, 0..1).saturating_mul(call.number_rows))?;
        }
        Ok(value)
    }
}

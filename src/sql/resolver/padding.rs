//! Keeps the sorts above an outer join.
//!
//! The planner takes a column that is constant on the join's optional side to be constant after it, though the join
//! pads it with NULLs, and drops such a column from any sort. So each key there is made to seem to vary.

use std::sync::{Arc, LazyLock};

use datafusion::arrow::datatypes::DataType;
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::common::{DFSchema, Result as DataFusionResult, ScalarValue};
use datafusion::logical_expr::{
    ColumnarValue, Expr, ExprSchemable, JoinType, LogicalPlan, ScalarUDF, Volatility, create_udf,
};

use crate::error::Result;
use crate::sql::typed::Typed;

pub fn keep_sort_keys(plan: LogicalPlan) -> Result<LogicalPlan> {
    let rewrite = |node: LogicalPlan| {
        if !matches!(node, LogicalPlan::Sort(_) | LogicalPlan::Window(_)) || !node.exists(|it| Ok(pads_rows(it)))? {
            return Ok(Transformed::no(node));
        }
        let (schema, is_sort) = (Arc::clone(node.inputs()[0].schema()), matches!(node, LogicalPlan::Sort(_)));
        node.map_expressions(|expr| match is_sort {
            true => varying(expr, &schema).map(Transformed::yes),
            false => expr.transform_up(|part| with_varying_keys(part, &schema)),
        })
    };
    Ok(plan.transform_up_with_subqueries(rewrite)?.data)
}

fn pads_rows(plan: &LogicalPlan) -> bool {
    matches!(plan, LogicalPlan::Join(join) if matches!(join.join_type, JoinType::Left | JoinType::Right | JoinType::Full))
}

fn with_varying_keys(expr: Expr, schema: &DFSchema) -> DataFusionResult<Transformed<Expr>> {
    let Expr::WindowFunction(mut call) = expr else { return Ok(Transformed::no(expr)) };
    let order = call.params.order_by.iter_mut().map(|key| &mut key.expr);
    for key in call.params.partition_by.iter_mut().chain(order) {
        *key = varying(std::mem::take(key), schema)?;
    }
    Ok(Transformed::yes(Expr::WindowFunction(call)))
}

fn varying(key: Expr, schema: &DFSchema) -> DataFusionResult<Expr> {
    let data_type = key.get_type(schema)?;
    let arguments = [Typed::new(key, data_type.clone()), Typed::boolean(UNKNOWN.call(Vec::new()))];
    Ok(Typed::kernel("varying", data_type, arguments, |batch| batch.column(0)).expr)
}

/// One function for all calls, so that equal keys stay equal.
static UNKNOWN: LazyLock<ScalarUDF> = LazyLock::new(|| {
    let run = Arc::new(|_: &[ColumnarValue]| Ok(ScalarValue::Boolean(None).into()));
    create_udf("unknown", Vec::new(), DataType::Boolean, Volatility::Volatile, run)
});

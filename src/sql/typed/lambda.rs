//! Calls that take lambdas.

use datafusion::arrow::datatypes::DataType;
use datafusion::common::Column;
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::logical_expr::{Expr, ScalarUDF};

use super::{Typed, expressions};
use crate::error::Result;
use crate::sql::kernels::lambda::{Body, HigherOrder, RunWithLambdas};

pub struct Lambda {
    /// Columns that no plan has.
    pub parameters: Vec<Typed>,
    pub body: Typed,
}

impl Lambda {
    /// Adds what the body reads from its row to `arguments`, where the optimiser can see it.
    fn close(self, arguments: &mut Vec<Expr>) -> Result<Body> {
        let (count, mut inputs) = (self.parameters.len(), expressions(self.parameters));
        let by_position = |node: Expr| {
            if !is_input(&node) {
                return Ok(Transformed::no(node));
            }
            let position = inputs.iter().position(|input| *input == node).unwrap_or(inputs.len());
            inputs.extend((position == inputs.len()).then_some(node));
            Ok(Transformed::yes(Expr::Column(Column::new_unqualified(Body::column_name(position)))))
        };
        let expr = self.body.expr.transform_up(by_position)?.data;
        let body = Body::new(expr, self.body.data_type, inputs.len() - count);
        arguments.extend(inputs.drain(count..));
        Ok(body)
    }
}

/// Whether its value comes from the plan around the call.
pub fn is_input(node: &Expr) -> bool {
    matches!(node, Expr::Column(_) | Expr::OuterReferenceColumn(..) | Expr::ScalarSubquery(_))
}

pub fn call(
    name: &str,
    output: DataType,
    values: Vec<Typed>,
    lambdas: Vec<Lambda>,
    run: RunWithLambdas,
) -> Result<Typed> {
    let inputs = values.iter().map(|value| value.data_type.clone()).collect();
    let mut arguments = expressions(values);
    let bodies = lambdas.into_iter().map(|lambda| lambda.close(&mut arguments)).collect::<Result<_>>()?;
    Ok(Typed::new(
        ScalarUDF::new_from_impl(HigherOrder::new(name, inputs, output.clone(), bodies, run)).call(arguments),
        output,
    ))
}

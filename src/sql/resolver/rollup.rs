//! Grouping sets in two steps: each row counts once, for all of the keys together, and the sets combine those groups.

use datafusion::arrow::datatypes::DataType;
use datafusion::functions_aggregate::sum::sum;
use datafusion::logical_expr::expr::AggregateFunction;
use datafusion::logical_expr::{Aggregate, Expr, ExprSchemable, LogicalPlan};

use super::{Resolver, reference};
use crate::error::Result;

type Calls = Vec<(Expr, String)>;

impl Resolver<'_> {
    /// The input and the calls for the sets. They stay as they are unless every call can combine its own results.
    pub(super) fn finest_groups(
        &self,
        input: LogicalPlan,
        keys: &[Expr],
        calls: Calls,
    ) -> Result<(LogicalPlan, Calls)> {
        let (mut first, mut second) = (Vec::new(), Calls::new());
        for (call, name) in &calls {
            let Expr::AggregateFunction(AggregateFunction { func, params }) = call else { return Ok((input, calls)) };
            let part = self.unique_name("part");
            let again = || func.call(vec![reference(&part)]);
            let combined = match func.name() {
                "grouping" => {
                    second.push((call.clone(), name.clone()));
                    continue;
                }
                _ if params.distinct => return Ok((input, calls)),
                "count" => sum(reference(&part)),
                "checked_sum" | "min" | "max" => again(),
                // A total of decimals would gain digits each time.
                "sum" if matches!(call.get_type(input.schema())?, DataType::Int64 | DataType::Float64) => again(),
                _ => return Ok((input, calls)),
            };
            first.push(call.clone().alias(part));
            second.push((combined, name.clone()));
        }
        Ok((LogicalPlan::Aggregate(Aggregate::try_new(input.into(), keys.to_vec(), first)?), second))
    }
}

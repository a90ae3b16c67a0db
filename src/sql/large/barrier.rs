//! A step of a plan that changes no row, and keeps the optimiser from merging what is above it with what is below.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use datafusion::common::{DFSchemaRef, Result};
use datafusion::logical_expr::{Expr, Extension, LogicalPlan, Projection, UserDefinedLogicalNodeCore};

#[derive(Debug, PartialEq, Eq, PartialOrd, Hash)]
pub struct Barrier {
    input: Arc<LogicalPlan>,
    /// A condition on one of these columns stays above. Others pass, and so still prune files.
    held: Vec<String>,
}

impl Barrier {
    /// Under a projection of all its columns, because DataFusion looks for a subquery's value in one.
    pub(super) fn over(input: LogicalPlan, held: Vec<String>) -> LogicalPlan {
        let schema = Arc::clone(input.schema());
        let barrier = LogicalPlan::Extension(Extension { node: Arc::new(Self { input: input.into(), held }) });
        LogicalPlan::Projection(Projection::new_from_schema(barrier.into(), schema))
    }
}

impl UserDefinedLogicalNodeCore for Barrier {
    fn name(&self) -> &str {
        "Barrier"
    }

    fn inputs(&self) -> Vec<&LogicalPlan> {
        vec![&self.input]
    }

    fn schema(&self) -> &DFSchemaRef {
        self.input.schema()
    }

    fn expressions(&self) -> Vec<Expr> {
        Vec::new()
    }

    fn prevent_predicate_push_down_columns(&self) -> HashSet<String> {
        self.held.iter().cloned().collect()
    }

    fn fmt_for_explain(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Barrier")
    }

    fn with_exprs_and_inputs(&self, _: Vec<Expr>, mut inputs: Vec<LogicalPlan>) -> Result<Self> {
        Ok(Self { input: inputs.swap_remove(0).into(), held: self.held.clone() })
    }

    fn necessary_children_exprs(&self, needed: &[usize]) -> Option<Vec<Vec<usize>>> {
        Some(vec![needed.to_vec()])
    }

    fn supports_limit_pushdown(&self) -> bool {
        true
    }
}

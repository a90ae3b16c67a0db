//! Operators of DataFusion's choice that are slow or cannot spill, and what takes their place.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::common::JoinType;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::error::Result;
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::aggregates::{AggregateExec, AggregateMode, PhysicalGroupBy};
use datafusion::physical_plan::joins::HashJoinExec;
use datafusion::physical_plan::limit::LocalLimitExec;
use datafusion::physical_plan::sorts::sort::SortExec;

use crate::memory;

/// A heap of more rows than this is slower than sorting everything, and unlike a sort it cannot spill.
const MOST_TOP_ROWS: usize = 200_000;
/// What each is taken to need, for a heap to stay within a small budget.
const TOP_ROW_BYTES: usize = 256;

pub(super) fn sort_under_large_limits(plan: Arc<dyn ExecutionPlan>) -> Result<Arc<dyn ExecutionPlan>> {
    let most_rows = memory::buffer_size(MOST_TOP_ROWS * TOP_ROW_BYTES) / TOP_ROW_BYTES;
    let rewrite = |node: Arc<dyn ExecutionPlan>| match (node.downcast_ref::<SortExec>(), node.fetch()) {
        (Some(sort), Some(rows)) if rows > most_rows => {
            Ok(Transformed::yes(Arc::new(LocalLimitExec::new(Arc::new(sort.with_fetch(None)), rows)) as _))
        }
        _ => Ok(Transformed::no(node)),
    };
    plan.transform_up(rewrite).data()
}

/// A semi or anti join walks every pair of equal keys, so the side that is only tested loses its repeats first.
///
/// Where that is the larger side and its keys are integers, they are mostly ids, and it would cost more than it saves.
pub(super) fn thin_tested_sides(plan: Arc<dyn ExecutionPlan>) -> Result<Arc<dyn ExecutionPlan>> {
    let rewrite = |node: Arc<dyn ExecutionPlan>| {
        let Some(join) = node.downcast_ref::<HashJoinExec>().filter(|join| join.filter().is_none()) else {
            return Ok(Transformed::no(node));
        };
        let has_ids =
            join.right().schema().fields().iter().any(|it| matches!(it.data_type(), DataType::Int32 | DataType::Int64));
        let tested = match join.join_type() {
            JoinType::RightSemi | JoinType::RightAnti | JoinType::RightMark => 0,
            JoinType::LeftSemi | JoinType::LeftAnti | JoinType::LeftMark if !has_ids => 1,
            _ => return Ok(Transformed::no(node)),
        };
        let mut sides = vec![join.left().clone(), join.right().clone()];
        let schema = sides[tested].schema();
        if !schema.fields().iter().all(|it| {
            it.data_type().is_primitive() || it.data_type().is_string() || *it.data_type() == DataType::Boolean
        }) {
            return Ok(Transformed::no(node));
        }
        let names = schema.fields().iter().map(|field| field.name()).enumerate();
        let keys = PhysicalGroupBy::new_single(
            names.map(|(at, name)| (Arc::new(Column::new(name, at)) as _, name.clone())).collect(),
        );
        // A partial aggregate lets rows through once it finds that few of them repeat.
        sides[tested] = Arc::new(AggregateExec::try_new(
            AggregateMode::Partial,
            keys,
            vec![],
            vec![],
            sides[tested].clone(),
            schema,
        )?);
        join.builder().with_new_children(sides)?.build_exec().map(Transformed::yes)
    };
    plan.transform_up(rewrite).data()
}

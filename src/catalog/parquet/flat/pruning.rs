//! The row groups and pages of a file that a task has to read, by DataFusion's rules.

use std::sync::Arc;

use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::ParquetFileMetrics;
use datafusion::datasource::physical_plan::parquet::{
    PagePruningAccessPlanFilter, ParquetAccessPlan, RowGroupAccessPlanFilter,
};
use datafusion::parquet::file::metadata::ParquetMetaData;
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_optimizer::pruning::build_pruning_predicate;
use datafusion::physical_plan::metrics::{Count, ExecutionPlanMetricsSet};

/// Fewer rows are tested sooner than their statistics are.
const LEAST_ROWS: i64 = 4096;

pub(super) fn prune(
    file: &PartitionedFile,
    footer: &ParquetMetaData,
    condition: Option<Arc<dyn PhysicalExpr>>,
    (metrics, task): (&ExecutionPlanMetricsSet, usize),
) -> ParquetAccessPlan {
    let mut groups = RowGroupAccessPlanFilter::new(ParquetAccessPlan::new_all(footer.num_row_groups()));
    file.range.iter().for_each(|range| groups.prune_by_range(footer.row_groups(), range));
    let (Some(condition), Some(schema), LEAST_ROWS..) =
        (condition, &file.arrow_schema, footer.file_metadata().num_rows())
    else {
        return groups.build();
    };
    let Some(predicate) = build_pruning_predicate(condition, schema, &Count::new()) else { return groups.build() };
    let metrics = ParquetFileMetrics::new(task, file.object_meta.location.as_ref(), metrics);
    let leaves = footer.file_metadata().schema_descr();
    groups.prune_by_statistics(schema, leaves, footer.row_groups(), &predicate, &metrics);
    if groups.is_empty() || footer.column_index().is_none() {
        return groups.build();
    }
    let pages = PagePruningAccessPlanFilter::new(predicate.orig_expr(), Arc::clone(schema));
    pages.prune_plan_with_page_index(groups.build(), schema, leaves, footer, &metrics)
}

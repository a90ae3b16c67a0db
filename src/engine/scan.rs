//! What a scan reads, and how many rows it will give once it has skipped what it can.
//!
//! No single metric says how far a scan has come. Parquet's footers give the rows of each file, from
//! which go the files, row groups and pages that statistics rule out. Text files have no row counts,
//! so theirs is worked out from the bytes read so far.

use std::sync::Arc;

use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::pruning::PrunableStatistics;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::datasource::physical_plan::{FileScanConfig, ParquetSource};
use datafusion::datasource::source::DataSourceExec;
use datafusion::datasource::source_as_provider;
use datafusion::error::Result;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_optimizer::pruning::build_pruning_predicate;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::metrics::{Count, MetricValue, MetricsSet};

use crate::catalog::Table;
use crate::progress::events::{Figures, Source};

fn files(node: &Arc<dyn ExecutionPlan>) -> Option<&FileScanConfig> {
    node.downcast_ref::<DataSourceExec>()?.data_source().downcast_ref()
}

fn ranges(scan: &FileScanConfig) -> impl Iterator<Item = &PartitionedFile> {
    scan.file_groups.iter().flat_map(|group| group.iter())
}

pub(super) fn source(node: &Arc<dyn ExecutionPlan>) -> Source {
    match files(node) {
        Some(scan) if scan.file_source().is::<ParquetSource>() => Source::Parquet,
        Some(_) => Source::Text,
        None => Source::Generated,
    }
}

pub(super) fn file_bytes(node: &Arc<dyn ExecutionPlan>) -> u64 {
    files(node).into_iter().flat_map(ranges).map(PartitionedFile::effective_size).sum()
}

pub(super) fn bytes_read(metrics: &MetricsSet) -> u64 {
    metrics.sum_by_name("bytes_scanned").map_or(0, |bytes| bytes.as_usize() as u64)
}

/// A physical scan has lost its table's name, but it still shares the table's schema.
pub(super) struct TableNames(Vec<(SchemaRef, String)>);

impl TableNames {
    pub fn of(plan: &LogicalPlan) -> Result<Self> {
        let mut names = Vec::new();
        plan.apply_with_subqueries(|node| {
            if let LogicalPlan::TableScan(scan) = node
                && let Ok(provider) = source_as_provider(&scan.source)
                && let Some(table) = provider.downcast_ref::<Table>()
            {
                names.push((provider.schema(), table.definition().name.table.clone()));
            }
            Ok(TreeNodeRecursion::Continue)
        })?;
        Ok(Self(names))
    }

    /// Names the stage that starts with this scan.
    pub fn describe(&self, node: &Arc<dyn ExecutionPlan>) -> String {
        let schema = files(node).map(|scan| scan.file_source().table_schema().table_schema());
        let is_range =
            node.downcast_ref::<DataSourceExec>().is_some_and(|it| !it.data_source().is::<MemorySourceConfig>());
        match self.0.iter().find(|(known, _)| schema.is_some_and(|schema| Arc::ptr_eq(known, schema))) {
            Some((_, table)) => format!("scan {table}"),
            None if is_range => "scan range".into(),
            None => "values".into(),
        }
    }
}

/// A scan of files, as the sampler follows it.
pub(super) struct Scan {
    node: Arc<dyn ExecutionPlan>,
    bytes: u64,
    /// The rows of the Parquet files that statistics do not rule out, and whether that figure is final.
    rows: Option<(f64, bool)>,
}

impl Scan {
    pub fn of(node: &Arc<dyn ExecutionPlan>) -> Option<Self> {
        files(node).map(|_| Self { node: Arc::clone(node), bytes: file_bytes(node), rows: None })
    }

    pub fn expected_rows(&mut self, metrics: &MetricsSet, figures: &Figures) -> Option<f64> {
        if source(&self.node) == Source::Text {
            return (figures.rows > 0)
                .then(|| figures.rows as f64 * self.bytes as f64 / figures.read_bytes.max(1) as f64);
        }
        // A join narrows the filter with the keys of its other side, just before the scan starts.
        let has_started = figures.rows > 0;
        if self.rows.is_none_or(|(_, is_final)| has_started && !is_final) {
            self.rows = rows_in_possible_files(files(&self.node)?).map(|rows| (rows, has_started));
        }
        let filters = ["row_groups_pruned_statistics", "row_groups_pruned_bloom_filter", "page_index_rows_pruned"];
        Some(self.rows?.0 * filters.map(|name| share_kept(metrics, name)).iter().product::<f64>())
    }
}

fn rows_in_possible_files(scan: &FileScanConfig) -> Option<f64> {
    let schema = scan.file_source().table_schema().table_schema();
    let statistics: Vec<_> = ranges(scan).map(|range| range.statistics.clone()).collect::<Option<_>>()?;
    let predicate =
        scan.file_source().filter().and_then(|filter| build_pruning_predicate(filter, schema, &Count::new()));
    let possible =
        predicate.and_then(|it| it.prune(&PrunableStatistics::new(statistics.clone(), Arc::clone(schema))).ok());
    let rows = ranges(scan).zip(&statistics).enumerate().map(|(index, (range, statistics))| {
        let share = range.effective_size() as f64 / range.object_meta.size.max(1) as f64;
        let is_possible = possible.as_ref().is_none_or(|possible| possible[index]);
        Some(if is_possible { *statistics.num_rows.get_value()? as f64 * share } else { 0.0 })
    });
    rows.sum()
}

/// Of what one kind of pruning has looked at so far, the share that it kept.
fn share_kept(metrics: &MetricsSet, wanted: &str) -> f64 {
    let (mut kept, mut pruned) = (0, 0);
    for metric in metrics.iter() {
        if let MetricValue::PruningMetrics { name, pruning_metrics } = metric.value()
            && name == wanted
        {
            kept += pruning_metrics.matched();
            pruned += pruning_metrics.pruned();
        }
    }
    if pruned == 0 { 1.0 } else { kept as f64 / (kept + pruned) as f64 }
}

//! What a scan reads, and how many rows it will give once it has skipped what it can.
//!
//! No single metric says how far a scan has come. Parquet's footers give the rows of each file, from
//! which go the files, row groups and pages that statistics rule out. Text files have no row counts,
//! so theirs is worked out from the bytes read so far.

use std::collections::{BTreeSet, HashSet};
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
use datafusion::physical_expr::utils::collect_columns;
use datafusion::physical_optimizer::pruning::build_pruning_predicate;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::metrics::{Count, Label, MetricValue, MetricsSet};

use super::planning::{conditions, files, row_bytes};
use crate::catalog::{FlatSource, ROWS_EXAMINED, Table};
use crate::progress::events::{Figures, Source};

fn ranges(scan: &FileScanConfig) -> impl Iterator<Item = &PartitionedFile> {
    scan.file_groups.iter().flat_map(|group| group.iter())
}

pub(super) fn source(node: &Arc<dyn ExecutionPlan>) -> Source {
    match files(node) {
        Some(scan) if scan.file_source().is::<ParquetSource>() || scan.file_source().is::<FlatSource>() => {
            Source::Parquet
        }
        Some(_) => Source::Text,
        None => Source::Generated,
    }
}

/// The rows that a scan has tried its own conditions on.
pub(super) fn rows_examined(metrics: &MetricsSet) -> u64 {
    sum(metrics, ROWS_EXAMINED) as u64
}

/// Of the columns that it reads: what a row takes in memory, and what its values of varying size take in a file.
pub(super) fn read_row_bytes(node: &Arc<dyn ExecutionPlan>) -> Option<(f64, f64)> {
    let scan = files(node)?;
    let (table, statistics) = (scan.file_source().table_schema().table_schema(), scan.statistics());
    let tested = conditions(node).into_iter().flat_map(collect_columns).map(|column| column.index());
    let read = Vec::from_iter(BTreeSet::from_iter(tested.chain(scan.file_source().projection()?.column_indices())));
    let varying = read.iter().filter(|&&column| !table.field(column).data_type().is_primitive());
    let stored: usize = varying.filter_map(|&column| statistics.column_statistics[column].byte_size.get_value()).sum();
    Some((row_bytes(&table.project(&read).ok()?), stored as f64 / (*statistics.num_rows.get_value()?).max(1) as f64))
}

pub(super) fn file_bytes(node: &Arc<dyn ExecutionPlan>) -> u64 {
    files(node).into_iter().flat_map(ranges).map(PartitionedFile::effective_size).sum()
}

pub(super) fn bytes_read(metrics: &MetricsSet) -> u64 {
    sum(metrics, "bytes_scanned") as u64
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
    possible: Option<PossibleFiles>,
}

/// The Parquet files that their own statistics do not rule out.
struct PossibleFiles {
    paths: HashSet<String>,
    rows: f64,
    /// A join narrows the filter with the keys of its other side, just before the scan starts.
    is_final: bool,
}

impl Scan {
    pub fn of(node: &Arc<dyn ExecutionPlan>) -> Option<Self> {
        files(node).map(|_| Self { node: Arc::clone(node), bytes: file_bytes(node), possible: None })
    }

    pub fn expected_rows(&mut self, metrics: &MetricsSet, figures: &Figures) -> Option<f64> {
        let has_started = figures.rows > 0;
        if source(&self.node) == Source::Text {
            return has_started.then(|| figures.rows as f64 * self.bytes as f64 / figures.read_bytes.max(1) as f64);
        }
        let scan = files(&self.node)?;
        if self.possible.as_ref().is_none_or(|possible| has_started && !possible.is_final) {
            self.possible = possible_files(scan, has_started);
        }
        let PossibleFiles { paths, rows, .. } = self.possible.as_ref()?;

        let (mut groups, mut groups_skipped, mut rows_skipped, mut skipped_meanwhile) = (0, 0, 0, 0);
        let is_possible = |label: &Label| label.name() == "filename" && paths.contains(label.value());
        for metric in metrics.iter() {
            match metric.value() {
                MetricValue::PruningMetrics { name, pruning_metrics: it }
                    if metric.labels().iter().any(is_possible) =>
                {
                    match &**name {
                        "row_groups_pruned_statistics" => {
                            groups += it.matched() + it.pruned();
                            groups_skipped += it.pruned();
                        }
                        "row_groups_pruned_bloom_filter" => groups_skipped += it.pruned(),
                        "page_index_rows_pruned" => rows_skipped += it.pruned(),
                        _ => {}
                    }
                }
                // A running top-N, MIN or MAX rules out more as it goes.
                MetricValue::Count { name, count } if name == "row_groups_pruned_dynamic_filter" => {
                    skipped_meanwhile += count.value();
                }
                _ => {}
            }
        }
        // The files not yet opened are taken to be like the others, but for what was ruled out on the way.
        let opened = (sum(metrics, "files_opened") / ranges(scan).count() as f64).min(1.0);
        let share_skipped = (groups_skipped as f64 + skipped_meanwhile as f64 * opened) / groups.max(1) as f64;
        Some((rows * (1.0 - share_skipped) - rows_skipped as f64).max(0.0))
    }
}

fn possible_files(scan: &FileScanConfig, is_final: bool) -> Option<PossibleFiles> {
    let schema = scan.file_source().table_schema().table_schema();
    let statistics: Vec<_> = ranges(scan).map(|range| range.statistics.clone()).collect::<Option<_>>()?;
    let predicate =
        scan.file_source().filter().and_then(|filter| build_pruning_predicate(filter, schema, &Count::new()));
    let verdicts = predicate.and_then(|it| it.prune(&PrunableStatistics::new(statistics, Arc::clone(schema))).ok());
    let mut possible = PossibleFiles { paths: HashSet::new(), rows: 0.0, is_final };
    for (_, range) in ranges(scan).enumerate().filter(|(index, _)| verdicts.as_ref().is_none_or(|it| it[*index])) {
        let share = range.effective_size() as f64 / range.object_meta.size.max(1) as f64;
        possible.rows += *range.statistics.as_ref()?.num_rows.get_value()? as f64 * share;
        possible.paths.insert(range.object_meta.location.to_string());
    }
    Some(possible)
}

fn sum(metrics: &MetricsSet, name: &str) -> f64 {
    metrics.sum_by_name(name).map_or(0.0, |sum| sum.as_usize() as f64)
}

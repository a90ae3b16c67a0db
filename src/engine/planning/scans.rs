//! Gives a scan of files the filter above it and the sieves of its joins.

use std::sync::Arc;

use datafusion::common::tree_node::TreeNode;
use datafusion::datasource::physical_plan::{FileScanConfig, ParquetSource};
use datafusion::datasource::source::DataSourceExec;
use datafusion::error::Result;
use datafusion::physical_expr::expressions::{Column, DynamicFilterPhysicalExpr, cast};
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::utils::collect_columns;
use datafusion::physical_expr::{conjunction, conjunction_opt, split_conjunction};
use datafusion::physical_expr_common::physical_expr::is_volatile;
use datafusion::physical_plan::filter::FilterExec;

use super::estimate::Estimate;
use super::keys::Keys;
use super::sieve::{GatherKeys, Sieve};
use super::{Expression, Plan, may_fail};
use crate::catalog::FlatSource;

/// Fewer rows are joined sooner than a sieve is made.
const LEAST_SIEVED_ROWS: usize = 8192;

/// That only the rows are needed whose `column` is among `keys`.
#[derive(Clone)]
pub(super) struct Wish {
    pub column: usize,
    pub keys: Arc<Keys>,
    /// Below an aggregate, a key's rows go all or none: what is computed from a part of a group might fail.
    pub is_for_groups: bool,
}

impl Wish {
    pub fn at(&self, column: usize) -> Self {
        Self { column, ..self.clone() }
    }
}

pub(in crate::engine) fn files(node: &Plan) -> Option<&FileScanConfig> {
    node.downcast_ref::<DataSourceExec>()?.data_source().downcast_ref()
}

/// `None` unless the node is a scan of files, or a filter that can become part of one.
pub(super) fn narrow(node: &Plan, wishes: &[Wish]) -> Result<Option<Plan>> {
    let filter = node.downcast_ref::<FilterExec>();
    let Some(scan) = files(filter.map_or(node, FilterExec::input)) else { return Ok(None) };
    let Some(inner) = scan.file_source().projection() else { return Ok(None) };
    let (mut projection, mut conditions, limit) = (inner.clone(), Vec::new(), node.fetch());
    if let Some(filter) = filter {
        let is_stored = |column: Column| inner.as_ref()[column.index()].expr.is::<Column>();
        if scan.limit.is_some()
            || is_volatile(filter.predicate())
            || !collect_columns(filter.predicate()).into_iter().all(is_stored)
        {
            return Ok(None);
        }
        conditions.extend(split_conjunction(&inner.unproject_expr(filter.predicate())?).into_iter().cloned());
        if let Some(columns) = filter.projection() {
            projection = ProjectionExprs::new(columns.iter().map(|&at| inner.as_ref()[at].clone()));
        }
    }
    let is_large = || scan.statistics().num_rows.get_value().is_none_or(|&rows| rows >= LEAST_SIEVED_ROWS);
    let is_stored = |wish: &&Wish| projection.as_ref()[wish.column].expr.is::<Column>();
    let wishes = Vec::from_iter(wishes.iter().filter(is_stored).filter(|_| limit.is_none() && is_large()));
    let table = scan.file_source().table_schema().table_schema();
    let sieve = |key: Expression, schema, wish: &Wish| {
        Ok(Sieve::over(cast(key, schema, wish.keys.data_type.clone())?, Arc::clone(&wish.keys), wish.is_for_groups))
    };
    let sieves = wishes.iter().map(|wish| sieve(Arc::clone(&projection.as_ref()[wish.column].expr), table, wish));
    let sieves = sieves.collect::<Result<Vec<_>>>()?;

    let mut scan = pruned_by(scan, &sieves);
    let (risky, safe) = conditions.into_iter().chain(sieves).partition(may_fail);
    if !is_steered(&scan)
        && let Some(flat) = FlatSource::replacing(&scan, projection, safe, risky)
    {
        (scan.file_source, scan.limit) = (Arc::new(flat), limit);
        return Ok(Some(DataSourceExec::from_data_source(scan)));
    }
    if filter.is_some() || wishes.is_empty() {
        return Ok(None);
    }
    let schema = node.schema();
    let column = |at: usize| Arc::new(Column::new(schema.field(at).name(), at));
    let sieves = wishes.iter().map(|wish| sieve(column(wish.column), &schema, wish)).collect::<Result<Vec<_>>>()?;
    Ok(Some(Arc::new(FilterExec::try_new(conjunction(sieves), DataSourceExec::from_data_source(scan))?)))
}

fn pruned_by(scan: &FileScanConfig, sieves: &[Expression]) -> FileScanConfig {
    let mut scan = scan.clone();
    if let Some(parquet) = scan.file_source().downcast_ref::<ParquetSource>().filter(|_| !sieves.is_empty()) {
        let predicate = conjunction(scan.file_source().filter().into_iter().chain(sieves.iter().cloned()));
        scan.file_source = Arc::new(parquet.with_predicate(predicate));
    }
    scan
}

/// A top-N, MIN or MAX narrows its scan as it runs, and only DataFusion's reader follows that.
fn is_steered(scan: &FileScanConfig) -> bool {
    let is_dynamic = |part: &Expression| Ok(part.is::<DynamicFilterPhysicalExpr>());
    scan.file_source().filter().is_some_and(|filter| filter.exists(is_dynamic).expect("the search has no errors"))
}

/// The conditions that a filter applies, or a scan by itself.
pub(in crate::engine) fn conditions(node: &Plan) -> Vec<&Expression> {
    let flat = files(node).and_then(|scan| scan.file_source().downcast_ref::<FlatSource>());
    let filter = node.downcast_ref::<FilterExec>().map(|filter| split_conjunction(filter.predicate()));
    filter.unwrap_or_else(|| flat.into_iter().flat_map(FlatSource::conditions).collect())
}

/// The share of its rows that such a scan is expected to keep, but for its sieves.
pub(in crate::engine) fn share_kept(node: &Plan) -> Option<f64> {
    let written = conjunction_opt(conditions(node).into_iter().filter(|it| !it.is::<Sieve>()).cloned());
    let statistics = files(node)?.statistics();
    Some(written.map_or(1.0, |written| Estimate::of_scan(&statistics).share(&written)))
}

/// Whether one of the conditions tests keys that `node` gathers.
pub(in crate::engine) fn is_sieved_by(conditions: &[&Expression], node: &Plan) -> bool {
    let sieves = conditions.iter().filter_map(|condition| condition.downcast_ref::<Sieve>());
    let mut gathered = node.downcast_ref::<GatherKeys>().into_iter().flat_map(|gather| &gather.keys);
    gathered.any(|(_, keys)| sieves.clone().any(|sieve| Arc::ptr_eq(&sieve.keys, keys)))
}

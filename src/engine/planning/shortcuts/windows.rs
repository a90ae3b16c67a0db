//! Works out windows over whole partitions, many at a time, where DataFusion keeps a state for each and goes row by row.
//!
//! It gives up at a partition that is too large to hold.

use std::ops::Range;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, RecordBatch, UInt64Array};
use datafusion::arrow::compute::{concat, concat_batches, partition};
use datafusion::error::Result;
use datafusion::physical_expr::window::{StandardWindowExpr, WindowExpr};
use datafusion::physical_plan::windows::{BoundedWindowAggExec, WindowAggExec, WindowUDFExpr};
use datafusion::physical_plan::{InputOrderMode, PhysicalExpr};
use futures::TryStreamExt;

use super::{Leftovers, Plan, Task};
use crate::memory;
use crate::values::copied;
use crate::values::size::{is_unbounded, written_size};

const MOST_PARTITION_BYTES: usize = 16 << 20;

/// They all have the same partitions.
#[derive(Clone, Debug)]
pub(super) struct Windows(Vec<Arc<dyn WindowExpr>>);

impl Windows {
    pub fn for_plan(node: &Plan) -> Option<Self> {
        let bounded =
            node.downcast_ref::<BoundedWindowAggExec>().filter(|it| it.input_order_mode == InputOrderMode::Sorted);
        let windows = bounded.map(|it| it.window_expr()).or(node.downcast_ref().map(WindowAggExec::window_expr))?;
        let is_small = |window: &Arc<dyn WindowExpr>| window.field().is_ok_and(|it| !is_unbounded(it.data_type()));
        (!windows[0].partition_by().is_empty() && windows.iter().all(is_small)).then(|| Self(windows.to_vec()))
    }

    pub async fn run(&self, task: &mut Task) -> Result<Leftovers> {
        // What waits is one open partition, and the batches that have come since it was last looked at.
        let (mut waiting, mut open_rows, mut new_rows) = (Vec::new(), 0, 0);
        loop {
            let next = task.input.try_next().await?;
            let has_ended = next.is_none();
            new_rows += next.as_ref().map_or(0, RecordBatch::num_rows);
            waiting.extend(next);
            if open_rows + new_rows > 0 && (has_ended || new_rows > open_rows) {
                let rows = concat_batches(&task.input.schema(), &std::mem::take(&mut waiting))?;
                let mut partitions = runs(self.0[0].partition_by().iter(), &rows)?;
                let open = if has_ended { None } else { partitions.pop() }.map(|it| rows.slice(it.start, it.len()));
                if let Some(last) = partitions.last() {
                    let whole = rows.slice(0, last.end);
                    let results = self.0.iter().map(|window| evaluate(window.as_ref(), &whole, &partitions));
                    let columns = whole.columns().iter().cloned().map(Ok).chain(results).collect::<Result<_>>()?;
                    task.give(RecordBatch::try_new(Arc::clone(&task.schema), columns)?).await;
                }
                let bytes: usize = open.iter().flat_map(RecordBatch::columns).map(|column| written_size(column)).sum();
                if bytes > memory::buffer_size(MOST_PARTITION_BYTES) {
                    return Ok(open.map(|open| task.pieces(open).collect()));
                }
                (open_rows, new_rows) = (open.as_ref().map_or(0, RecordBatch::num_rows), 0);
                // Or its strings would keep the buffers of every batch before it.
                waiting.extend(open.as_ref().map(copied).transpose()?);
            }
            if has_ended {
                return Ok(None);
            }
        }
    }
}

/// The stretches of rows with equal keys.
fn runs<'a>(keys: impl Iterator<Item = &'a Arc<dyn PhysicalExpr>>, rows: &RecordBatch) -> Result<Vec<Range<usize>>> {
    let keys = keys.map(|key| key.evaluate(rows)?.into_array(rows.num_rows())).collect::<Result<Vec<_>>>()?;
    Ok(partition(&keys)?.ranges())
}

fn evaluate(window: &dyn WindowExpr, rows: &RecordBatch, partitions: &[Range<usize>]) -> Result<ArrayRef> {
    let standard = window.as_any().downcast_ref::<StandardWindowExpr>();
    let function = standard.and_then(|it| it.get_standard_func_expr().as_any().downcast_ref::<WindowUDFExpr>());
    let mut ranks = Vec::with_capacity(rows.num_rows());
    match function.map(|function| function.fun().name()) {
        Some("row_number") => partitions.iter().for_each(|partition| ranks.extend(1..=partition.len() as u64)),
        Some(name @ ("rank" | "dense_rank")) => {
            let keys = window.partition_by().iter().chain(window.order_by().iter().map(|key| &key.expr));
            let (mut starts, mut rank) = (partitions.iter().map(|it| it.start).peekable(), 0);
            for peers in runs(keys, rows)? {
                rank = starts.next_if_eq(&peers.start).map_or(rank, |_| 1);
                ranks.resize(peers.end, rank);
                rank += if name == "rank" { peers.len() as u64 } else { 1 };
            }
        }
        _ => {
            let parts =
                partitions.iter().map(|partition| window.evaluate(&rows.slice(partition.start, partition.len())));
            let parts = parts.collect::<Result<Vec<_>>>()?;
            return Ok(concat(&Vec::from_iter(parts.iter().map(AsRef::as_ref)))?);
        }
    }
    Ok(Arc::new(UInt64Array::from(ranks)))
}

//! What is done to each batch on its way into an operator, so that the operator's memory holds no surprise.
//!
//! Some operators copy one value for each of many rows in a single call, where no check could stop them. The room for
//! that is asked for here.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use datafusion::arrow::array::{Array, ArrayRef, AsArray, RecordBatch};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::aggregates::AggregateExec;
use datafusion::physical_plan::joins::{CrossJoinExec, HashJoinExec, NestedLoopJoinExec, SortMergeJoinExec};
use datafusion::physical_plan::sorts::sort::SortExec;
use datafusion::physical_plan::unnest::UnnestExec;

use super::job::Launch;
use super::sink::Sink;
use crate::error::Result;
use crate::memory;
use crate::values;
use crate::values::size::{copied_size, is_unbounded, written_size};

#[derive(Clone)]
pub(super) enum Inlet {
    /// Of an operator that writes out every string, however many are views of the same bytes.
    Writes { largest: Arc<AtomicUsize> },
    /// Of a sort, which does so too, and is charged for all that each batch points into.
    Sorts { largest: Arc<AtomicUsize> },
    /// Of the job's reader, who gets each nested value as text.
    Delivers,
    /// Of a generator, which repeats a row for each element of the arrays in these columns.
    Generates { arrays: Vec<usize>, batch_rows: usize },
    /// Of one side of a join.
    Joins(Arc<RowSize>),
    /// Of the right side of a join without keys, which repeats a left row for each of a batch.
    Pairs(Arc<RowSize>),
}

/// The mean size of the rows that have come into one side of a join.
#[derive(Debug, Default)]
pub(super) struct RowSize {
    bytes: AtomicUsize,
    rows: AtomicUsize,
}

impl RowSize {
    pub fn of_copies(&self, copies: usize) -> usize {
        (self.bytes.load(Relaxed) / self.rows.load(Relaxed).max(1)).saturating_mul(copies)
    }
}

impl Inlet {
    /// One for each of the operator's inputs, or none.
    pub fn all_of(node: &Arc<dyn ExecutionPlan>, launch: &Launch) -> Vec<Self> {
        let has_large_values = || node.schema().fields().iter().any(|field| is_unbounded(field.data_type()));
        if node.is::<SortExec>() && node.fetch().is_none() {
            vec![Self::Sorts { largest: Arc::clone(&launch.largest_batch) }]
        } else if node.is::<SortExec>() || node.is::<AggregateExec>() || node.is::<Sink>() {
            vec![Self::Writes { largest: Arc::clone(&launch.largest_batch) }]
        } else if let Some(unnest) = node.downcast_ref::<UnnestExec>() {
            let arrays = unnest.list_column_indices().iter().map(|it| it.index_in_input_schema).collect();
            vec![Self::Generates { arrays, batch_rows: launch.batch_rows }]
        } else if node.is::<CrossJoinExec>() || node.is::<NestedLoopJoinExec>() {
            let left = Arc::default();
            vec![Self::Joins(Arc::clone(&left)), Self::Pairs(left)]
        } else if (node.is::<HashJoinExec>() || node.is::<SortMergeJoinExec>()) && has_large_values() {
            vec![Self::Joins(Arc::default()), Self::Joins(Arc::default())]
        } else {
            Vec::new()
        }
    }

    pub fn admit(&self, batch: RecordBatch) -> Result<RecordBatch> {
        let (columns, rows) = (batch.columns(), batch.num_rows());
        let copied = |column: &ArrayRef| copied_size(column, 0..rows);
        match self {
            Self::Writes { largest } | Self::Sorts { largest } => {
                let needed = written(columns);
                largest.fetch_max(needed, Relaxed);
                memory::expect(needed)?;
                // An aggregate's batches are slices of one that has all its groups.
                if matches!(self, Self::Sorts { .. }) && batch.get_array_memory_size() / 4 > needed {
                    return Ok(values::copied(&batch)?);
                }
            }
            Self::Delivers => memory::expect(written(columns.iter().filter(|it| it.data_type().is_nested())))?,
            Self::Generates { arrays, batch_rows } => memory::expect(largest_generated(&batch, arrays, *batch_rows))?,
            Self::Joins(size) => {
                size.bytes.fetch_add(columns.iter().map(copied).sum(), Relaxed);
                size.rows.fetch_add(rows, Relaxed);
            }
            Self::Pairs(left) => memory::expect(left.of_copies(rows))?,
        }
        Ok(batch)
    }
}

fn written<'a>(columns: impl IntoIterator<Item = &'a ArrayRef>) -> usize {
    columns.into_iter().map(|column| written_size(column)).sum()
}

/// The most that a generator makes at once: a batch of rows, or all that come of one longer array.
fn largest_generated(batch: &RecordBatch, arrays: &[usize], batch_rows: usize) -> usize {
    let lists = Vec::from_iter(arrays.iter().filter_map(|&at| batch.column(at).as_list_opt::<i32>()));
    let repeated = batch.columns().iter().enumerate().filter(|(at, _)| !arrays.contains(at));
    let repeated = Vec::from_iter(repeated.map(|(_, column)| column));
    let (mut largest, mut bytes, mut rows) = (0, 0_usize, 0);
    for row in 0..batch.num_rows() {
        let length = lists.iter().map(|list| list.value_length(row) as usize).max().unwrap_or(0);
        if rows + length > batch_rows {
            (bytes, rows) = (0, 0);
        }
        let size: usize = repeated.iter().map(|column| copied_size(column, row..row + 1)).sum();
        // It also makes two lists of positions.
        bytes = bytes.saturating_add((size + 2 * size_of::<i64>()).saturating_mul(length));
        (largest, rows) = (largest.max(bytes), rows + length);
    }
    largest
}

//! A few strings may be views into large buffers, which they keep in memory and are charged for.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, GenericByteViewArray, RecordBatch, RecordBatchOptions, UInt32Array};
use datafusion::arrow::buffer::Buffer;
use datafusion::arrow::compute::take_record_batch;
use datafusion::arrow::datatypes::{ByteViewType, DataType};
use datafusion::arrow::error::ArrowError;

/// Copies out the strings of each column that uses less than half of what it holds.
pub fn compact(batch: RecordBatch) -> Result<RecordBatch, ArrowError> {
    let (schema, columns, rows) = batch.into_parts();
    let columns = columns.into_iter().map(|column| {
        let compacted = match column.data_type() {
            DataType::Utf8View => compact_views(column.as_string_view()),
            DataType::BinaryView => compact_views(column.as_binary_view()),
            _ => None,
        };
        compacted.unwrap_or(column)
    });
    RecordBatch::try_new_with_options(schema, columns.collect(), &RecordBatchOptions::new().with_row_count(Some(rows)))
}

pub fn slices(whole: RecordBatch, rows: usize) -> impl Iterator<Item = RecordBatch> {
    (0..whole.num_rows()).step_by(rows).map(move |at| whole.slice(at, rows.min(whole.num_rows() - at)))
}

/// A copy of a slice, which lets go of what it was cut from.
pub fn copied(batch: &RecordBatch) -> Result<RecordBatch, ArrowError> {
    if batch.num_columns() == 0 {
        return Ok(batch.clone());
    }
    compact(take_record_batch(batch, &UInt32Array::from_iter_values(0..batch.num_rows() as u32))?)
}

fn compact_views<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Option<ArrayRef> {
    let held: usize = array.data_buffers().iter().map(Buffer::capacity).sum();
    (held > 2 * array.total_buffer_bytes_used()).then(|| Arc::new(array.gc()) as _)
}

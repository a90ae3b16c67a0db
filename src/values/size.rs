//! How much memory a copy of some values would take, which for a slice or for views is not what they hold.

use std::ops::Range;

use datafusion::arrow::array::{Array, AsArray};
use datafusion::arrow::datatypes::{ArrowNativeType, DataType};

const VIEW_BYTES: usize = size_of::<u128>();

/// Whether a copy of one value can be of any size. A string's is not, because it is a view.
pub fn is_unbounded(data_type: &DataType) -> bool {
    data_type.is_nested() || matches!(data_type, DataType::Binary | DataType::LargeBinary | DataType::Utf8)
}

/// Of a copy that shares the strings' bytes, as Arrow's kernels make it.
pub fn copied_size(values: &dyn Array, rows: Range<usize>) -> usize {
    size(values, rows, false)
}

/// Of a copy with each string written out, as in a file, a key or a reply.
pub fn written_size(values: &dyn Array) -> usize {
    size(values, 0..values.len(), true)
}

fn size(values: &dyn Array, rows: Range<usize>, writes_strings: bool) -> usize {
    let size = |values: &dyn Array, rows| size(values, rows, writes_strings);
    let inner = match values.data_type() {
        DataType::List(_) => size(values.as_list::<i32>().values(), span(values.as_list::<i32>().offsets(), &rows)),
        DataType::Map(..) => size(values.as_map().entries(), span(values.as_map().offsets(), &rows)),
        DataType::Struct(_) => values.as_struct().columns().iter().map(|field| size(field, rows.clone())).sum(),
        DataType::Binary => span(values.as_binary::<i32>().offsets(), &rows).len(),
        DataType::LargeBinary => span(values.as_binary::<i64>().offsets(), &rows).len(),
        DataType::Utf8 => span(values.as_string::<i32>().offsets(), &rows).len(),
        DataType::Utf8View if writes_strings && !values.as_string_view().data_buffers().is_empty() => {
            values.as_string_view().views()[rows.clone()].iter().map(|&view| view as u32 as usize).sum()
        }
        _ => 0,
    };
    let width = match values.data_type() {
        DataType::Utf8View => VIEW_BYTES,
        other => other.primitive_width().unwrap_or(size_of::<i32>()),
    };
    inner + rows.len() * width
}

fn span(offsets: &[impl ArrowNativeType], rows: &Range<usize>) -> Range<usize> {
    offsets[rows.start].as_usize()..offsets[rows.end].as_usize()
}

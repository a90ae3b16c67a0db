//! The tables that commands and catalog calls answer with.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int32Array, RecordBatch, StringArray, new_null_array};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::DataType;

/// A value as text, which is read as its column's type. `None` is NULL.
pub(super) type Cell = Option<String>;

pub(super) fn cell(value: impl ToString) -> Cell {
    Some(value.to_string())
}

/// `header` is the columns' names, with commas between them. A name may end in `:int`, `:smallint`,
/// `:tinyint`, `:double` or `:boolean`, and is otherwise a string. A short row ends in NULLs.
pub(super) fn table(header: &str, rows: impl IntoIterator<Item = Vec<Cell>>) -> RecordBatch {
    let rows: Vec<_> = rows.into_iter().collect();
    let columns = fields(header).enumerate().map(|(index, (name, data_type))| {
        let text = StringArray::from_iter(rows.iter().map(|row| row.get(index)?.as_deref()));
        (name, cast(&text, &data_type).expect("text can be cast to each of these types"), true)
    });
    RecordBatch::try_from_iter_with_nullable(columns).expect("the columns are of one length")
}

/// For a long answer, which is made a column at a time. The columns of `header` that are not `given` are NULL.
pub(super) fn of_columns(header: &str, given: &[(&str, ArrayRef)]) -> RecordBatch {
    let rows = given.first().map_or(0, |(_, values)| values.len());
    let columns = fields(header).map(|(name, data_type)| {
        let found = given.iter().find(|(known, _)| *known == name);
        (name, found.map_or_else(|| new_null_array(&data_type, rows), |(_, values)| values.clone()), true)
    });
    RecordBatch::try_from_iter_with_nullable(columns).expect("the columns are of one length")
}

pub(super) fn texts<'a, R, T: AsRef<str>>(rows: &'a [R], value: impl Fn(&'a R) -> T) -> ArrayRef {
    Arc::new(StringArray::from_iter_values(rows.iter().map(value)))
}

pub(super) fn ints<R>(rows: &[R], value: impl Fn(&R) -> Option<i32>) -> ArrayRef {
    Arc::new(Int32Array::from_iter(rows.iter().map(value)))
}

fn fields(header: &str) -> impl Iterator<Item = (&str, DataType)> {
    header.split(',').map(str::trim).map(|column| match column.split_once(':') {
        None => (column, DataType::Utf8),
        Some((name, "int")) => (name, DataType::Int32),
        Some((name, "smallint")) => (name, DataType::Int16),
        Some((name, "tinyint")) => (name, DataType::Int8),
        Some((name, "double")) => (name, DataType::Float64),
        Some((name, "boolean")) => (name, DataType::Boolean),
        Some((_, other)) => unreachable!("no header has the type {other}"),
    })
}

pub(super) fn column(name: &str, values: impl IntoIterator<Item: ToString>) -> RecordBatch {
    table(name, values.into_iter().map(|value| vec![cell(value)]))
}

/// The answer to `EXPLAIN`.
pub(super) fn plan(text: String) -> RecordBatch {
    column("plan", [text])
}

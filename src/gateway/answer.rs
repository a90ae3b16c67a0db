//! The small tables that commands and catalog calls answer with.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, RecordBatch, StringArray};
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
    let columns = header.split(',').map(str::trim).enumerate().map(|(index, column)| {
        let (name, data_type) = match column.split_once(':') {
            None => (column, DataType::Utf8),
            Some((name, "int")) => (name, DataType::Int32),
            Some((name, "smallint")) => (name, DataType::Int16),
            Some((name, "tinyint")) => (name, DataType::Int8),
            Some((name, "double")) => (name, DataType::Float64),
            Some((name, "boolean")) => (name, DataType::Boolean),
            Some((_, other)) => unreachable!("no header has the type {other}"),
        };
        let text: ArrayRef = Arc::new(rows.iter().map(|row| row.get(index)?.as_deref()).collect::<StringArray>());
        (name, cast(&text, &data_type).expect("text can be cast to each of these types"), true)
    });
    RecordBatch::try_from_iter_with_nullable(columns).expect("the columns are of one length")
}

pub(super) fn column(name: &str, values: impl IntoIterator<Item: ToString>) -> RecordBatch {
    table(name, values.into_iter().map(|value| vec![cell(value)]))
}

/// The answer to `EXPLAIN`.
pub(super) fn plan(text: String) -> RecordBatch {
    column("plan", [text])
}

//! Columns as the catalog makes and matches them: always nullable, and named without regard to case.

use datafusion::arrow::datatypes::{DataType, Field, FieldRef, Fields};

use super::definition::Column;
use crate::values::types::same_name;

/// The field of that name and its position. The exact spelling wins over another.
pub fn find<'a>(fields: &'a Fields, name: &str) -> Option<(usize, &'a FieldRef)> {
    fields.find(name).or_else(|| fields.iter().enumerate().find(|(_, field)| same_name(field.name(), name)))
}

pub fn field(name: &str, data_type: DataType) -> Field {
    Field::new(name, data_type, true)
}

/// The key and value fields of a map, given its field of entries.
pub fn pair_fields(entries: &Field) -> &Fields {
    match entries.data_type() {
        DataType::Struct(pair) => pair,
        other => unreachable!("the entries of a map are structs, not {other}"),
    }
}

pub fn key_and_value(entries: &Field) -> (&DataType, &DataType) {
    let pair = pair_fields(entries);
    (pair[0].data_type(), pair[1].data_type())
}

pub fn to_fields(columns: &[Column]) -> Fields {
    columns.iter().map(|column| field(&column.name, column.data_type.clone())).collect()
}

pub fn column(name: &str, data_type: DataType) -> Column {
    Column::new(name, data_type)
}

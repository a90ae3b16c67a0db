//! A fetched page of rows, read as text.

use crate::hs2::wire::{TColumn, TColumnDesc, TTypeEntry, TTypeId};
use crate::values::text::{write_float, write_integer};

pub struct Column {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    Boolean,
    /// Its text is JSON.
    Nested,
    Binary,
    Text,
}

impl From<TColumnDesc> for Column {
    fn from(column: TColumnDesc) -> Self {
        let kind = match &column.type_desc.types[..] {
            [TTypeEntry::PrimitiveEntry(entry), ..] => match entry.type_ {
                TTypeId::BOOLEAN_TYPE => Kind::Boolean,
                TTypeId::BINARY_TYPE => Kind::Binary,
                TTypeId::ARRAY_TYPE | TTypeId::MAP_TYPE | TTypeId::STRUCT_TYPE => Kind::Nested,
                TTypeId::DECIMAL_TYPE => Kind::Number,
                id if (TTypeId::TINYINT_TYPE..=TTypeId::DOUBLE_TYPE).contains(&id) => Kind::Number,
                _ => Kind::Text,
            },
            _ => Kind::Text,
        };
        Self { name: column.column_name, kind }
    }
}

pub struct Page {
    columns: Vec<TColumn>,
    rows: usize,
}

/// Runs `$body` on whichever of `TColumn`'s structs the column holds.
macro_rules! with_column {
    ($column:expr, $it:ident => $body:expr) => {
        with_column!($column, $it => $body; BoolVal ByteVal I16Val I32Val I64Val DoubleVal StringVal BinaryVal)
    };
    ($column:expr, $it:ident => $body:expr; $($variant:ident)+) => {
        match $column { $(TColumn::$variant($it) => $body,)+ }
    };
}

impl Page {
    pub(super) fn new(columns: Vec<TColumn>) -> Self {
        let rows = columns.iter().map(|column| with_column!(column, it => it.values.len())).min().unwrap_or(0);
        Self { columns, rows }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// `None` for NULL. A number's text is made in `room`, and a binary value comes as it is.
    pub fn cell<'a>(&'a self, row: usize, column: usize, room: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        let column = self.columns.get(column)?;
        if with_column!(column, it => &it.nulls).get(row / 8).is_some_and(|bits| bits >> (row % 8) & 1 == 1) {
            return None;
        }
        room.clear();
        match column {
            TColumn::StringVal(it) => return Some(it.values[row].as_bytes()),
            TColumn::BinaryVal(it) => return Some(&it.values[row]),
            TColumn::BoolVal(it) => return Some(if it.values[row] { b"true" } else { b"false" }),
            TColumn::ByteVal(it) => write_integer(room, it.values[row]),
            TColumn::I16Val(it) => write_integer(room, it.values[row]),
            TColumn::I32Val(it) => write_integer(room, it.values[row]),
            TColumn::I64Val(it) => write_integer(room, it.values[row]),
            TColumn::DoubleVal(it) => write_float(room, it.values[row].0),
        }
        Some(room)
    }
}

//! The rows of the database. The migrations say what each field holds.

use sqlx::FromRow;

#[derive(Clone, Debug, Default, PartialEq, FromRow)]
pub struct DatabaseRecord {
    pub name: String,
    pub owner: String,
    pub comment: Option<String>,
    pub properties: String,
}

#[derive(Clone, Debug, Default, PartialEq, FromRow)]
pub struct TableRecord {
    /// `None` until it is stored.
    pub id: Option<i64>,
    pub database_name: String,
    pub name: String,
    pub kind: String,
    pub owner: String,
    pub comment: Option<String>,
    pub format: String,
    pub location: String,
    pub columns: String,
    pub partition_columns: String,
    pub options: String,
    pub properties: String,
    pub details: String,
}

#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct WriteRecord {
    pub id: String,
    pub folder: String,
    pub owns_folder: bool,
}

#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct GarbageRecord {
    pub path: String,
    pub folder: String,
    pub stamp: Option<String>,
}

/// All that one transaction changes.
#[derive(Debug, Default)]
pub struct Change {
    pub removed_tables: Vec<i64>,
    /// It replaces the one with its id.
    pub table: Option<TableRecord>,
    pub removed_database: Option<String>,
    pub finished_write: Option<String>,
    pub garbage: Vec<GarbageRecord>,
}

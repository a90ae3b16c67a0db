//! What the catalog is told about databases and tables: plain data.

use std::collections::BTreeMap;
use std::fmt;

use datafusion::arrow::datatypes::DataType;
use serde::{Deserialize, Serialize};

use crate::values::types::{Length, type_name};

/// The database that always exists, and that holds the tables found in the data folders.
pub const DEFAULT_DATABASE: &str = "default";

/// A table's full name. Both parts are kept in lower case, as Spark keeps them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TableName {
    pub database: String,
    pub table: String,
}

impl TableName {
    pub fn new(database: &str, table: &str) -> Self {
        Self { database: database.to_lowercase(), table: table.to_lowercase() }
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.database, self.table)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Database {
    pub name: String,
    pub comment: Option<String>,
    pub owner: String,
    pub properties: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Parquet,
    Csv,
    Json,
    /// Hive's delimited text, which `USING` has no name for.
    Text,
}

impl Format {
    /// The format that `USING <name>` means, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Parquet, Self::Csv, Self::Json].into_iter().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Parquet => "parquet",
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Text => "textfile",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Spelled as it was declared or found; matched without regard to case.
    pub name: String,
    pub data_type: DataType,
    pub length: Option<Length>,
    pub comment: Option<String>,
}

impl Column {
    pub fn new(name: impl Into<String>, data_type: DataType) -> Self {
        Self { name: name.into(), data_type, length: None, comment: None }
    }

    /// The type as `DESCRIBE` shows it.
    pub fn type_name(&self) -> String {
        self.length.map_or_else(|| type_name(&self.data_type), |length| length.to_string())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Its folder is in the warehouse, and goes when it is dropped.
    Managed,
    External,
    View(View),
}

/// A query that is resolved afresh on each use, with the database and the settings that were current when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub text: String,
    pub database: String,
    pub time_zone: String,
    pub ansi: bool,
    /// The query's own name for each of the view's columns. They are found by these, so `*` does not grow.
    pub labels: Vec<String>,
}

/// A table, or a view, which has no files and so no use for the fields that describe them.
#[derive(Clone, Debug, PartialEq)]
pub struct TableDefinition {
    /// Of a stored one. It survives a rename, and is never used again.
    pub id: Option<i64>,
    pub name: TableName,
    pub kind: Kind,
    /// Made with Hive's `STORED AS`, whose `INSERT OVERWRITE` is always dynamic.
    pub is_hive: bool,
    pub format: Format,
    /// A file or a folder.
    pub location: String,
    /// Every column, with the partition columns last. Empty asks the catalog to read them from the files.
    pub columns: Vec<Column>,
    pub partition_columns: Vec<String>,
    /// The folders of an external table that are not read, because their partitions were dropped.
    pub dropped_partitions: Vec<String>,
    /// The reader's options, with keys in lower case.
    pub options: BTreeMap<String, String>,
    pub properties: BTreeMap<String, String>,
    pub comment: Option<String>,
    pub owner: String,
}

impl TableDefinition {
    pub fn new(name: TableName, format: Format, location: String) -> Self {
        Self {
            id: None,
            name,
            kind: Kind::External,
            is_hive: false,
            format,
            location,
            columns: Vec::new(),
            partition_columns: Vec::new(),
            dropped_partitions: Vec::new(),
            options: BTreeMap::new(),
            properties: BTreeMap::new(),
            comment: None,
            owner: String::new(),
        }
    }

    pub fn is_view(&self) -> bool {
        matches!(self.kind, Kind::View(_))
    }

    pub fn noun(&self) -> &'static str {
        if self.is_view() { "view" } else { "table" }
    }

    pub fn file_columns(&self) -> &[Column] {
        &self.columns[..self.columns.len().saturating_sub(self.partition_columns.len())]
    }

    pub fn key_columns(&self) -> &[Column] {
        &self.columns[self.file_columns().len()..]
    }
}

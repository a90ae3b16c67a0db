//! What the catalog is told about databases and tables: plain data.

use std::collections::BTreeMap;
use std::fmt;

use datafusion::arrow::datatypes::DataType;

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
    pub comment: Option<String>,
}

/// A table over files that Tailgate does not own.
#[derive(Clone, Debug, PartialEq)]
pub struct TableDefinition {
    pub name: TableName,
    pub format: Format,
    /// A file or a folder.
    pub location: String,
    /// Every column, with the partition columns last. Empty asks the catalog to read them from the files.
    pub columns: Vec<Column>,
    pub partition_columns: Vec<String>,
    /// The reader's options, with keys in lower case.
    pub options: BTreeMap<String, String>,
    pub properties: BTreeMap<String, String>,
    pub comment: Option<String>,
    pub owner: String,
}

impl TableDefinition {
    pub fn new(name: TableName, format: Format, location: String) -> Self {
        Self {
            name,
            format,
            location,
            columns: Vec::new(),
            partition_columns: Vec::new(),
            options: BTreeMap::new(),
            properties: BTreeMap::new(),
            comment: None,
            owner: String::new(),
        }
    }
}

//! How a table's files are read: the choice between formats, and the columns that the files imply.

use std::collections::HashSet;
use std::sync::Arc;

use super::columns;
use super::definition::{Column, Format, TableDefinition};
use super::listing::DataFile;
use super::parquet::{Footers, ParquetReader};
use super::text::TextReader;
use super::{blocking, options, partitions};
use crate::error::{Result, bail};
use crate::values::TimeZone;
use crate::values::types::same_name;

#[derive(Clone, Debug)]
pub enum Reader {
    Parquet(ParquetReader),
    Text(Arc<TextReader>),
}

impl Reader {
    /// Reads as Spark does, by the definition's options, and fails on one that it cannot honour.
    pub fn for_definition(table: &TableDefinition, footers: &Arc<Footers>) -> Result<Self> {
        options::check(table)?;
        Ok(match table.format {
            Format::Parquet => {
                let merge_schema = options::flag(table, "mergeSchema")?.unwrap_or(false);
                Self::Parquet(ParquetReader { footers: footers.clone(), merge_schema })
            }
            Format::Csv | Format::Json | Format::Text => Self::Text(Arc::new(TextReader::new(table)?)),
        })
    }

    /// Nobody gave options for a table in a data folder, so how its CSV files were saved is worked out from them.
    pub fn for_data_folder(table: &TableDefinition, footers: &Arc<Footers>) -> Result<Self> {
        match table.format {
            Format::Csv => Ok(Self::Text(Arc::new(TextReader::for_everyday_csv()))),
            Format::Parquet | Format::Json | Format::Text => Self::for_definition(table, footers),
        }
    }

    /// Fills in the columns and partition columns that `table` leaves open, and checks the ones it declares.
    /// Returns what the user should know about the choices made.
    pub async fn complete(&mut self, table: &mut TableDefinition, files: &[DataFile]) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        let mut partition_columns = declared_or_found_partition_columns(table, files)?;
        let partition_fields = columns::to_fields(&partition_columns);
        partitions::values(files, &partition_fields, TimeZone::UTC)?;

        if table.columns.is_empty() {
            let (mut reader, files) = (self.clone(), files.to_vec());
            (*self, (table.columns, notes)) =
                blocking::run(move || reader.infer(&files).map(|found| (reader, found))).await?;
            if table.columns.is_empty() {
                bail!(
                    BadFile,
                    "Cannot infer columns from {}: it holds no data. Add some, or declare the columns.",
                    table.location
                );
            }
        }
        check_distinct(table)?;

        // Where a file repeats a partition column, the folder's value counts.
        table.columns.retain(|column| columns::find(&partition_fields, &column.name).is_none());
        if let Self::Text(reader) = self {
            reader.check_types(&columns::to_fields(&table.columns))?;
        }
        table.partition_columns = partition_columns.iter().map(|column| column.name.clone()).collect();
        table.columns.append(&mut partition_columns);
        Ok(notes)
    }

    fn infer(&mut self, files: &[DataFile]) -> Result<(Vec<Column>, Vec<String>)> {
        match self {
            Self::Parquet(reader) => reader.infer(files),
            Self::Text(reader) => Arc::make_mut(reader).infer(files),
        }
    }
}

pub fn check_distinct(table: &TableDefinition) -> Result<()> {
    let mut names = HashSet::new();
    if let Some(repeated) = table.columns.iter().find(|column| !names.insert(column.name.to_lowercase())) {
        bail!(ColumnExists, "{} would have the column {} twice, ignoring case. Rename one.", table.name, repeated.name);
    }
    Ok(())
}

/// A declaration, where there is one, gives a partition column its spelling and type.
fn declared_or_found_partition_columns(table: &TableDefinition, files: &[DataFile]) -> Result<Vec<Column>> {
    let found = partitions::infer(files);
    let names: Vec<&String> = match table.partition_columns.is_empty() {
        true => found.iter().map(|column| &column.name).collect(),
        false => table.partition_columns.iter().collect(),
    };
    let mut partition_columns: Vec<Column> = Vec::new();
    for name in names {
        if partition_columns.iter().any(|column| same_name(&column.name, name)) {
            bail!(ColumnExists, "The table {} is partitioned by {name} twice.", table.name);
        }
        match table.columns.iter().chain(&found).find(|column| same_name(&column.name, name)) {
            Some(column) => partition_columns.push(column.clone()),
            None => {
                bail!(ColumnNotFound, "The partition column {name} is not a column of {}. Give it a type.", table.name)
            }
        }
    }
    Ok(partition_columns)
}

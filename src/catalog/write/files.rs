//! The files of a write: their format, their names, and their making in the staging folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{Schema, SchemaRef};

use super::Write;
use crate::catalog::definition::{Format, TableDefinition};
use crate::catalog::encoder::Encoder;
use crate::catalog::listing::{MARKER, Partition};
use crate::catalog::parquet::ParquetWriter;
use crate::catalog::text::TextWriter;
use crate::catalog::{columns, disk};
use crate::error::{Result, bail};
use crate::values::TimeZone;

pub struct FileWriter {
    pub schema: SchemaRef,
    format: Formatted,
}

enum Formatted {
    Parquet(ParquetWriter),
    Text(TextWriter),
}

impl FileWriter {
    pub fn new(table: &TableDefinition, zone: TimeZone) -> Result<Self> {
        if table.file_columns().is_empty() {
            bail!(InvalidStatement, "The table {} needs a column that is not a partition column.", table.name);
        }
        let schema = Arc::new(Schema::new(columns::to_fields(table.file_columns())));
        let format = match table.format {
            Format::Parquet => Formatted::Parquet(ParquetWriter::new(table, schema.clone())?),
            _ => Formatted::Text(TextWriter::new(table, zone)?),
        };
        Ok(Self { schema, format })
    }
}

/// A whole file that is not in its place yet.
pub struct Staged {
    pub path: PathBuf,
    pub partition: Partition,
    /// In its partition's folder.
    pub name: String,
    pub is_marker: bool,
    pub rows: u64,
    pub bytes: u64,
}

pub struct OpenFile {
    encoder: Box<dyn Encoder>,
    staged: Staged,
}

impl OpenFile {
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        self.staged.rows += batch.num_rows() as u64;
        self.encoder.write(batch)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.encoder.flush()
    }
}

impl Write {
    /// A new file in the staging folder, with its number.
    pub(super) fn scratch_file(&self) -> Result<(File, PathBuf, u64)> {
        let number = self.files_begun.fetch_add(1, Ordering::Relaxed);
        let path = self.staging_folder().join(number.to_string());
        Ok((File::create_new(&path).map_err(|cause| disk::unwritable(&path, cause))?, path, number))
    }

    fn stage(&self, partition: Partition, kind: &str, extension: &str) -> Result<(File, Staged)> {
        let (file, path, number) = self.scratch_file()?;
        let name = format!("{kind}-{number:05}-{}{extension}", self.record.id);
        Ok((file, Staged { path, partition, name, is_marker: kind == MARKER, rows: 0, bytes: 0 }))
    }

    pub(super) fn open(&self, partition: Partition) -> Result<OpenFile> {
        let (file, staged) = self.stage(
            partition,
            "part",
            &match &self.file_writer.format {
                Formatted::Parquet(writer) => writer.extension(),
                Formatted::Text(writer) => writer.extension(),
            },
        )?;
        let encoder = match &self.file_writer.format {
            Formatted::Parquet(writer) => writer.encoder(file),
            Formatted::Text(writer) => writer.encoder(file),
        };
        Ok(OpenFile { encoder: encoder?, staged })
    }

    pub(super) fn close(&self, OpenFile { encoder, mut staged }: OpenFile) -> Result<()> {
        encoder.finish()?;
        staged.bytes = staged.path.metadata().map_err(|cause| disk::unwritable(&staged.path, cause))?.len();
        self.staged.lock().push(staged);
        Ok(())
    }

    /// Forgets and removes all that has been written. No task may be writing.
    pub fn start_over(&self) -> Result<()> {
        self.staged.lock().clear();
        let folder = self.staging_folder();
        let clear = || fs::read_dir(&folder)?.try_for_each(|entry| fs::remove_file(entry?.path()));
        clear().map_err(|cause| disk::unwritable(&folder, cause))
    }

    /// Every file, with a marker for each of `partitions` that got none.
    ///
    /// Other engines learn a folder's columns from a Parquet file, so a query that `fills_table` leaves one even without rows.
    pub(super) fn complete(&self, partitions: Vec<Partition>, fills_table: bool) -> Result<Vec<Staged>> {
        let is_plain = self.table.partition_columns.is_empty() && self.table.format == Format::Parquet;
        if fills_table && is_plain && self.staged.lock().is_empty() {
            self.close(self.open(Partition::default())?)?;
        }
        let mut staged = std::mem::take(&mut *self.staged.lock());
        let mut present: HashSet<Partition> = staged.iter().map(|file| file.partition.clone()).collect();
        for partition in partitions.into_iter().filter(|partition| present.insert(partition.clone())) {
            staged.push(self.stage(partition, MARKER, "")?.1);
        }
        Ok(staged)
    }
}

//! Parquet files as Spark and DuckDB read them.

use std::fs::File;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{DataType, SchemaRef};
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::parquet::arrow::arrow_writer::ArrowWriterOptions;
use datafusion::parquet::basic::Compression;
use datafusion::parquet::errors::ParquetError;
use datafusion::parquet::file::properties::WriterProperties;

use crate::catalog::definition::TableDefinition;
use crate::catalog::encoder::Encoder;
use crate::catalog::options;
use crate::error::{Error, Result, bail};
use crate::memory;

/// A row group is kept in memory until it is whole.
const ROW_GROUP_BYTES: usize = 64 << 20;
/// A column with more distinct values than fill this is faster without a dictionary, and no larger once compressed.
const DICTIONARY_BYTES: usize = 256 << 10;

pub struct ParquetWriter {
    schema: SchemaRef,
    compression: Compression,
    /// What Spark puts before `.parquet`.
    suffix: &'static str,
}

impl ParquetWriter {
    pub fn new(table: &TableDefinition, schema: SchemaRef) -> Result<Self> {
        let has_no_form = |data_type: &DataType| match data_type {
            DataType::Struct(fields) => fields.is_empty(),
            other => matches!(other, DataType::Interval(_) | DataType::Duration(_)),
        };
        if let Some(field) = schema.flattened_fields().into_iter().find(|field| has_no_form(field.data_type())) {
            bail!(
                Unsupported,
                "A Parquet table cannot hold {}, which is an interval or an empty struct.",
                field.name()
            );
        }
        let named =
            options::text(table, "compression").or(table.properties.get("parquet.compression").map(String::as_str));
        let (compression, suffix) = match named.unwrap_or("snappy").to_ascii_lowercase().as_str() {
            "snappy" => (Compression::SNAPPY, ".snappy"),
            "none" | "uncompressed" => (Compression::UNCOMPRESSED, ""),
            "gzip" => (Compression::GZIP(Default::default()), ".gz"),
            "zstd" => (Compression::ZSTD(Default::default()), ".zstd"),
            "lz4" | "lz4_raw" => (Compression::LZ4_RAW, ".lz4raw"),
            other => {
                bail!(Unsupported, "The compression {other} is not supported. Use snappy, zstd, gzip, lz4 or none.")
            }
        };
        Ok(Self { schema, compression, suffix })
    }

    pub fn extension(&self) -> String {
        format!("{}.parquet", self.suffix)
    }

    pub fn encoder(&self, file: File) -> Result<Box<dyn Encoder>> {
        let properties = WriterProperties::builder()
            .set_compression(self.compression)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES)
            .set_coerce_types(true);
        // Arrow's own schema would tell other readers of layouts that they may not have.
        let options = ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
        Ok(Box::new(ArrowWriter::try_new_with_options(file, self.schema.clone(), options).map_err(failure)?))
    }
}

fn failure(cause: ParquetError) -> Error {
    match cause {
        ParquetError::External(cause) => Error::io("write a file of the table", cause),
        other => Error::io("write a file of the table", other),
    }
}

impl Encoder for ArrowWriter<File> {
    fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        ArrowWriter::write(self, batch).map_err(failure)?;
        if self.memory_size() > memory::buffer_size(ROW_GROUP_BYTES) { Encoder::flush(self) } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        ArrowWriter::flush(self).map_err(failure)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.close().map(drop).map_err(failure)
    }
}

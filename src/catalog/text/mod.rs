//! Values that are written as text.
#![allow(dead_code)]

pub mod cells;
mod dates;
mod numbers;
mod spelling;

use datafusion::arrow::datatypes::Fields;
use datafusion::catalog::Session;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::FileScanConfigBuilder;
use datafusion::datasource::table_schema::TableSchema;
pub use spelling::Spelling;

use super::definition::{Column, TableDefinition};
use super::listing::DataFile;
use crate::error::{Result, bail};
use crate::values::TimeZone;

#[derive(Clone, Debug)]
pub enum TextReader {}

impl TextReader {
    pub fn new(_: &TableDefinition) -> Result<Self> {
        Self::for_everyday_csv()
    }
    pub fn for_everyday_csv() -> Result<Self> {
        bail!(Unsupported, "Only Parquet files can be read.")
    }
    pub fn check_types(&self, _: &Fields) -> Result<()> {
        match *self {}
    }
    pub fn infer(&mut self, _: &[DataFile]) -> Result<(Vec<Column>, Vec<String>)> {
        match *self {}
    }
    pub fn scan(
        &self,
        _: &dyn Session,
        _: &TableSchema,
        _: Vec<PartitionedFile>,
        _: TimeZone,
    ) -> FileScanConfigBuilder {
        match *self {}
    }
}

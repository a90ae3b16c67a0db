//! Tables over real files in a scratch folder, read through DataFusion.

mod csv;
mod hive;
mod json;
mod lookup;
mod parquet;
mod text_writer;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int32Array, RecordBatch};
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::parquet::file::properties::WriterProperties;
use datafusion::prelude::{DataFrame, SessionConfig, SessionContext};

use super::{Catalog, Column, Format, IfExists, Table, TableDefinition, TableName};
use crate::error::Result;
use crate::paths::Paths;
use crate::sql;
use crate::store::Store;
use crate::values::types::type_name;

/// A catalog with the data folder `data`, whose `conf.json` is secret. Most tests call their table `t`.
struct Fixture {
    root: PathBuf,
    catalog: Catalog,
    folder: tempfile::TempDir,
}

impl Fixture {
    async fn new() -> Self {
        Self::open(tempfile::tempdir().unwrap()).await
    }

    async fn open(folder: tempfile::TempDir) -> Self {
        let root = folder.path().canonicalize().unwrap();
        let (home, data) = (root.join("home"), root.join("data"));
        fs::create_dir_all(&home).unwrap();
        fs::create_dir_all(&data).unwrap();
        let paths = Paths::new(&home, &[data], &[root.join("data/conf.json")]).unwrap();
        Self { catalog: Catalog::open(Store::open(&home).await.unwrap(), Arc::new(paths)).await.unwrap(), root, folder }
    }

    async fn restart(self) -> Self {
        self.catalog.store.close().await;
        Self::open(self.folder).await
    }

    /// The path of `name` in the data folder, with the folders above it made.
    fn path(&self, name: &str) -> PathBuf {
        let path = self.root.join("data").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// With row groups of two rows.
    fn write_parquet(&self, name: &str, columns: &[(&str, ArrayRef)]) {
        let batch = RecordBatch::try_from_iter(columns.iter().cloned()).unwrap();
        let properties = WriterProperties::builder().set_max_row_group_row_count(Some(2)).build();
        let file = fs::File::create(self.path(name)).unwrap();
        let mut writer = ArrowWriter::try_new(file, batch.schema(), Some(properties)).unwrap();
        writer.write(&batch).unwrap();
        writer.close().unwrap();
    }

    fn write_ids(&self, name: &str, ids: &[i32]) {
        self.write_parquet(name, &[("id", Arc::new(Int32Array::from(ids.to_vec())))]);
    }

    /// Of the table `t`, over `location` in the data folder.
    fn definition(&self, format: Format, location: &str, options: &[(&str, &str)]) -> TableDefinition {
        let location = self.root.join("data").join(location).display().to_string();
        let options = options.iter().map(|(key, value)| (key.to_lowercase(), value.to_string())).collect();
        TableDefinition { options, owner: "ana".into(), ..TableDefinition::new(name("t"), format, location) }
    }

    /// Replaces the table `t`.
    async fn create(&self, format: Format, location: &str, columns: &[Column], options: &[(&str, &str)]) -> Result<()> {
        let definition = TableDefinition { columns: columns.to_vec(), ..self.definition(format, location, options) };
        self.catalog.define(definition, IfExists::Replace).await
    }

    async fn table(&self) -> Result<Arc<Table>> {
        self.catalog.table(&name("t")).await
    }

    async fn columns(&self) -> String {
        let table = self.table().await.unwrap();
        let columns = table.definition().columns.iter();
        columns.map(|column| format!("{} {}", column.name, type_name(&column.data_type))).collect::<Vec<_>>().join(", ")
    }

    async fn notes(&self) -> String {
        self.shorten(self.table().await.unwrap().notes().join(" "))
    }

    fn shorten(&self, message: String) -> String {
        message.replace(&format!("{}/data/", self.root.display()), "")
    }

    /// The rows of a query on `t`, run in Berlin's zone, or its error with the data folder's path left out.
    async fn query(&self, sql: &str) -> String {
        let rows = self.run(sql).await.map(|rows| rows.join("; "));
        rows.unwrap_or_else(|error| self.shorten(error.to_string()))
    }

    async fn frame(&self, sql: &str) -> Result<DataFrame> {
        let (temporary_views, time_zone) = (&Default::default(), "Europe/Berlin".parse().unwrap());
        let context = sql::Context {
            tables: &self.catalog,
            temporary_views,
            database: "default",
            user: "",
            time_zone,
            ansi: true,
        };
        let sql::Statement::Query(query) = sql::plan(sql, &context).await? else { panic!("not a query") };
        let config =
            SessionConfig::new().with_target_partitions(2).set_str("datafusion.execution.time_zone", "Europe/Berlin");
        Ok(DataFrame::new(SessionContext::new_with_config(config).state(), query.plan))
    }

    async fn explain(&self, sql: &str, analyze: bool) -> String {
        self.frame(sql).await.unwrap().explain(false, analyze).unwrap().to_string().await.unwrap()
    }

    async fn run(&self, sql: &str) -> Result<Vec<String>> {
        let (options, mut rows) = (FormatOptions::new().with_null("NULL"), Vec::new());
        for batch in self.frame(sql).await?.collect().await? {
            let columns = batch.columns().iter().map(|column| ArrayFormatter::try_new(column, &options).unwrap());
            let columns: Vec<_> = columns.collect();
            let row = |row| columns.iter().map(|column| column.value(row).to_string()).collect::<Vec<_>>().join("|");
            rows.extend((0..batch.num_rows()).map(row));
        }
        Ok(rows)
    }
}

fn name(table: &str) -> TableName {
    TableName::new("default", table)
}

#[track_caller]
fn assert_contains(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in: {text}");
}

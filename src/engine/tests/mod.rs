//! Plans over real Parquet files. Their answers are held against DataFusion's own, without Tailgate's rules and reader.

mod groups;
mod joins;
mod pruning;
mod scans;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use datafusion::arrow::array::{ArrayRef, RecordBatch};
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::parquet::file::properties::WriterPropertiesBuilder;
use datafusion::prelude::{DataFrame, SessionContext};
use parking_lot::Mutex;

use super::*;
use crate::catalog::Catalog;
use crate::ids::OperationId;
use crate::paths::Paths;
use crate::progress::events::{JobEvent, Sample};
use crate::sql::{self, Statement};
use crate::store::Store;

struct Fixture {
    catalog: Catalog,
    engine: Engine,
    last: Arc<LastSample>,
    root: tempfile::TempDir,
}

#[derive(Default)]
struct LastSample(Mutex<Sample>);

impl JobEvents for LastSample {
    fn post(&self, _: JobId, event: JobEvent) {
        if let JobEvent::Ended { last, .. } = event {
            *self.0.lock() = last;
        }
    }
}

impl Fixture {
    async fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let (home, data) = (root.path().join("home"), root.path().join("data"));
        [&home, &data].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        let paths = Arc::new(Paths::new(&home, &[data], &[]).unwrap());
        let catalog = Catalog::open(Store::open(&home).await.unwrap(), paths).await.unwrap();
        let (last, memory) = (Arc::new(LastSample::default()), Bytes(1 << 30));
        let limits = Limits { cores: 2, server_memory: memory, statement_memory: memory, spill_space: memory };
        Self { catalog, engine: Engine::new(&home, limits, last.clone()).unwrap(), last, root }
    }

    fn write(&self, name: &str, columns: &[(&str, ArrayRef)], properties: WriterPropertiesBuilder) -> PathBuf {
        let path = self.root.path().join("data").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let batch = RecordBatch::try_from_iter(columns.iter().cloned()).unwrap();
        let mut writer =
            ArrowWriter::try_new(File::create(&path).unwrap(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        writer.close().unwrap();
        path
    }

    async fn logical(&self, text: &str) -> LogicalPlan {
        let (tables, temporary_views, time_zone) = (&self.catalog, &BTreeMap::new(), TimeZone::UTC);
        let context = sql::Context { tables, temporary_views, database: "default", user: "", time_zone, ansi: true };
        let Statement::Query(query) = sql::plan(text, &context).await.unwrap() else { panic!("not a query") };
        query.plan
    }

    async fn plan(&self, text: &str) -> Plan {
        self.engine.plan(self.logical(text).await, TimeZone::UTC).await.unwrap()
    }

    /// Sorted.
    async fn run(&self, plan: Plan) -> Result<Vec<String>> {
        let id = JobId { statement: OperationId::generate(), number: 1 };
        let (mut job, mut batches) = (self.engine.start(plan, id, &CancellationToken::new())?, Vec::new());
        while let Some(batch) = job.next().await? {
            batches.push(batch);
        }
        Ok(sorted_rows(&batches))
    }

    /// Returns the plan's text and the rows.
    async fn check(&self, text: &str) -> (String, Vec<String>) {
        let config = SessionConfig::new().set_bool("datafusion.optimizer.enable_dynamic_filter_pushdown", false);
        let stock = DataFrame::new(SessionContext::new_with_config(config).state(), self.logical(text).await);
        let (expected, plan) = (sorted_rows(&stock.collect().await.unwrap()), self.plan(text).await);
        let shown = plan.physical_text();
        let rows = self.run(plan).await.unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert!(rows == expected, "{text}\n{shown}\n{} rows, not {}: {:?}", rows.len(), expected.len(), rows.first());
        (shown, rows)
    }
}

fn sorted_rows(batches: &[RecordBatch]) -> Vec<String> {
    let (options, mut rows) = (FormatOptions::new().with_null("NULL"), Vec::new());
    for batch in batches {
        let columns = Vec::from_iter(batch.columns().iter().map(|it| ArrayFormatter::try_new(it, &options).unwrap()));
        let row = |row| Vec::from_iter(columns.iter().map(|column| column.value(row).to_string())).join("|");
        rows.extend((0..batch.num_rows()).map(row));
    }
    rows.sort();
    rows
}

/// The `index`th number of a seeded sequence, below `bound`.
fn random(seed: u64, index: usize, bound: u64) -> u64 {
    twox_hash::XxHash64::oneshot(seed, &index.to_le_bytes()) % bound
}

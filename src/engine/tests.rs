use std::collections::BTreeMap;
use std::fs::File;

use datafusion::arrow::array::{Int64Array, RecordBatch};
use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::parquet::file::properties::WriterProperties;
use futures::TryStreamExt;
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
    _root: tempfile::TempDir,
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
    /// The table `numbers` holds 0 to 99,999 in order, in 10 files of 10 row groups.
    async fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let (home, data) = (root.path().join("home"), root.path().join("data"));
        [&home, &data.join("numbers")].into_iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        for start in (0..100_000).step_by(10_000) {
            let batch =
                RecordBatch::try_from_iter([("n", Arc::new(Int64Array::from_iter_values(start..start + 10_000)) as _)])
                    .unwrap();
            let file = File::create(data.join(format!("numbers/{start:06}.parquet"))).unwrap();
            let properties = WriterProperties::builder().set_max_row_group_row_count(Some(1000)).build();
            let mut writer = ArrowWriter::try_new(file, batch.schema(), Some(properties)).unwrap();
            writer.write(&batch).unwrap();
            writer.close().unwrap();
        }
        let catalog =
            Catalog::open(Store::open(&home).await.unwrap(), Arc::new(Paths::new(&home, &[data], &[]).unwrap()))
                .await
                .unwrap();
        let (last, memory) = (Arc::new(LastSample::default()), Bytes(1 << 30));
        let engine = Engine::new(
            &home,
            Limits { cores: 2, server_memory: memory, statement_memory: memory, spill_space: memory },
            last.clone(),
        )
        .unwrap();
        Self { catalog, engine, last, _root: root }
    }

    async fn plan(&self, text: &str) -> Plan {
        let (temporary_views, time_zone) = (&BTreeMap::new(), "UTC".parse().unwrap());
        let context = sql::Context {
            tables: &self.catalog,
            temporary_views,
            database: "default",
            user: "",
            time_zone,
            ansi: true,
        };
        let Statement::Query(query) = sql::plan(text, &context).await.unwrap() else { panic!("not a query") };
        self.engine.plan(query.plan, time_zone).await.unwrap()
    }

    /// Runs the query, and returns its Parquet scan.
    async fn scan_after(&self, text: &str, is_watched: bool) -> Arc<dyn ExecutionPlan> {
        let (plan, mut scans) = (self.plan(text).await, Vec::new());
        let find = |node: &Arc<dyn ExecutionPlan>| {
            scans.extend((scan::file_bytes(node) > 0).then(|| Arc::clone(node)));
            Ok(TreeNodeRecursion::Continue)
        };
        plan.physical.apply(find).unwrap();
        if is_watched {
            let id = JobId { statement: OperationId::generate(), number: 1 };
            let mut job = self.engine.start(plan, id, &CancellationToken::new()).unwrap();
            while job.next().await.unwrap().is_some() {}
        } else {
            self.engine.start_unwatched(plan).unwrap().try_collect::<Vec<_>>().await.unwrap();
        }
        scans.remove(0)
    }
}

const PRUNED: [(&str, usize); 3] = [
    ("SELECT max(n + 1) FROM numbers WHERE n >= 75000", 25_000),
    ("SELECT count(*) FROM numbers JOIN range(31500, 33500) ON n = id", 3000),
    ("SELECT count(*) FROM numbers JOIN range(31500, 33500) ON n = id AND n % 2 < id % 3", 3000),
];

#[tokio::test(flavor = "multi_thread")]
async fn probes_leave_static_and_dynamic_pruning_as_it_is() {
    let fixture = Fixture::new().await;
    for (text, rows) in PRUNED {
        for is_watched in [false, true] {
            assert_eq!(
                fixture.scan_after(text, is_watched).await.metrics().unwrap().output_rows(),
                Some(rows),
                "{text}"
            );
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scan_expects_only_the_rows_that_pruning_leaves() {
    let fixture = Fixture::new().await;
    for (text, rows) in PRUNED {
        let node = fixture.scan_after(text, true).await;
        let figures = *fixture.last.0.lock().operators.iter().find(|figures| figures.read_bytes > 0).unwrap();
        let expected = scan::Scan::of(&node).unwrap().expected_rows(&node.metrics().unwrap(), &figures);
        assert_eq!((figures.rows as usize, expected.map(f64::round)), (rows, Some(rows as f64)), "{text}");
    }
}

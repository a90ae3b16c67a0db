//! Runs queries on the engine alone, with no server around it.
//!
//!     cargo bench --bench engine -- record DATA_FOLDER QUERY.sql...    writes each job's events to QUERY.jsonl
//!     cargo bench --bench engine -- overhead DATA_FOLDER QUERY.sql...  times them with and without probes and logging

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use parking_lot::Mutex;
use tailgate::catalog::{Catalog, DEFAULT_DATABASE};
use tailgate::engine::{Engine, Limits, Plan};
use tailgate::ids::{OperationId, SessionId};
use tailgate::oplog::{self, LogFolder, OperationLog};
use tailgate::paths::Paths;
use tailgate::progress::JobListener;
use tailgate::progress::events::{JobEvent, JobEvents, JobId};
use tailgate::settings::{Bytes, LogLevel};
use tailgate::sql::{self, Statement};
use tailgate::store::Store;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;
use tracing::level_filters::LevelFilter;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A longer run keeps only every so many samples, to keep its file small.
const MOST_SAMPLES: usize = 40;
const ROUNDS: usize = 15;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

struct Bench {
    catalog: Catalog,
    engine: Engine,
    home: tempfile::TempDir,
}

impl Bench {
    async fn new(data: &Path, events: Arc<dyn JobEvents>) -> Result<Self> {
        let (home, memory) = (tempfile::tempdir()?, Bytes(12 << 30));
        let paths = Paths::new(home.path(), &[data.into()], &[])?;
        let catalog = Catalog::open(Store::open(home.path()).await?, Arc::new(paths)).await?;
        let engine = Engine::new(
            home.path(),
            Limits {
                cores: std::thread::available_parallelism()?.get(),
                server_memory: memory,
                statement_memory: memory,
                spill_space: memory,
            },
            events,
        )?;
        Ok(Self { catalog, engine, home })
    }

    async fn plan(&self, path: &Path) -> Result<Plan> {
        let (temporary_views, time_zone) = (&BTreeMap::new(), "UTC".parse()?);
        let context = sql::Context {
            tables: &self.catalog,
            temporary_views,
            database: DEFAULT_DATABASE,
            user: "",
            time_zone,
            ansi: true,
        };
        match sql::plan(&std::fs::read_to_string(path)?, &context).await? {
            Statement::Query(query) => Ok(self.engine.plan(query.plan, time_zone).await?),
            Statement::Command(_) => Err(format!("{} is not a query", path.display()).into()),
        }
    }

    async fn run(&self, plan: Plan, statement: OperationId) -> Result<()> {
        let mut job = self.engine.start(plan, JobId { statement, number: 1 }, &CancellationToken::new())?;
        while job.next().await?.is_some() {}
        Ok(())
    }
}

#[derive(Default)]
struct Recording(Mutex<Vec<(OperationId, JobEvent)>>);

impl JobEvents for Recording {
    fn post(&self, job: JobId, event: JobEvent) {
        self.0.lock().push((job.statement, event));
    }
}

async fn record(data: PathBuf, queries: Vec<PathBuf>) -> Result<()> {
    let recording = Arc::new(Recording::default());
    let bench = Bench::new(&data, recording.clone()).await?;
    for path in queries {
        let statement = OperationId::generate();
        bench.run(bench.plan(&path).await?, statement).await?;
        let events: Vec<_> =
            recording.0.lock().drain(..).filter(|(id, _)| *id == statement).map(|(_, event)| event).collect();
        let is_sample = |event: &&JobEvent| matches!(event, JobEvent::Sampled(_));
        let (step, mut samples) = (events.iter().filter(is_sample).count().div_ceil(MOST_SAMPLES), 0..);
        let kept = events.iter().filter(|event| !is_sample(event) || samples.next().is_some_and(|at| at % step == 0));
        let lines: serde_json::Result<String> = kept.map(|event| Ok(serde_json::to_string(event)? + "\n")).collect();
        std::fs::write(path.with_extension("jsonl"), lines?)?;
    }
    Ok(())
}

async fn overhead(data: PathBuf, queries: Vec<PathBuf>) -> Result<()> {
    oplog::install(LevelFilter::WARN);
    let listener = Arc::new(JobListener::default());
    let bench = Bench::new(&data, listener.clone()).await?;
    let folder = LogFolder::open(bench.home.path().join("logs")).0.session(SessionId::generate());
    let mut totals = [Duration::ZERO; 2];
    for path in queries {
        let mut times = [Vec::new(), Vec::new()];
        // In the order ABBA, so that neither gains from going first or from a drift in the machine's speed.
        for is_watched in (0..2 * ROUNDS).map(|turn| (turn + 1) % 4 < 2) {
            let (plan, start) = (bench.plan(&path).await?, Instant::now());
            if is_watched {
                let statement = OperationId::generate();
                let log = OperationLog::create(&folder, statement, LogLevel::Execution, Default::default(), &());
                let span = oplog::operation_span(&Arc::new(log));
                let progress = listener.follow(statement, span.clone());
                bench.run(plan, statement).instrument(span).await?;
                progress.stop();
            } else {
                bench.engine.start_unwatched(plan)?.try_for_each(async |_| Ok(())).await?;
            }
            times[usize::from(is_watched)].push(start.elapsed());
        }
        for (total, mut times) in totals.iter_mut().zip(times) {
            *total += *times.select_nth_unstable(ROUNDS / 2).1;
        }
    }
    let [bare, watched] = totals.map(|total| total.as_secs_f64());
    println!(
        "Without probes and logging {bare:.3} s, with them {watched:.3} s: {:+.1}%",
        (watched / bare - 1.0) * 100.0
    );
    Ok(())
}

#[tokio::main]
async fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (mode, data) = (arguments.next(), arguments.next().map(PathBuf::from));
    let queries = arguments.map(PathBuf::from).collect();
    // Spawned, to run on the runtime's own threads as in the server.
    match (mode.as_deref(), data) {
        (Some("record"), Some(data)) => tokio::spawn(record(data, queries)).await?,
        (Some("overhead"), Some(data)) => tokio::spawn(overhead(data, queries)).await?,
        _ => Err("expected record or overhead, then DATA_FOLDER QUERY.sql...".into()),
    }
}

//! What cannot be brought about through a socket: a panic, and the passing of hours.

use std::time::Instant;

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::{LogicalPlanBuilder, Volatility, col, create_udf};
use tokio::runtime;

use super::execution::{Prepared, Purpose};
use super::operation::Order;
use super::*;
use crate::engine::Limits;
use crate::history::{Archive, Retention};
use crate::paths::Paths;
use crate::progress::JobListener;
use crate::sql::Statement;
use crate::store::Store;

async fn gateway(home: &tempfile::TempDir) -> (Arc<Gateway>, Handle<SessionId>) {
    crate::oplog::install(tracing::level_filters::LevelFilter::OFF);
    let (home, listener, memory) = (home.path(), Arc::new(JobListener::default()), Bytes(1 << 30));
    let archive = Archive::open(home.join("archive"), Retention { max_age: None, max_size: memory }).unwrap();
    let gateway = Arc::new(Gateway::new(Parts {
        settings: Settings::default(),
        authenticator: Arc::default(),
        catalog: Catalog::open(Store::open(home).await.unwrap(), Arc::new(Paths::new(home, &[], &[]).unwrap()))
            .await
            .unwrap(),
        engine: Engine::new(
            home,
            Limits { cores: 2, server_memory: memory, statement_memory: memory, spill_space: memory },
            listener.clone(),
        )
        .unwrap(),
        recorder: Recorder::start(archive, listener, String::new(), String::new()).unwrap(),
        logs: LogFolder::open(home.join("logs")).0,
        threads: Threads { planning: runtime::Handle::current(), query: runtime::Handle::current() },
    }));
    let login =
        Login { identity: Identity::unchecked("ana"), client: Client::default(), configuration: BTreeMap::new() };
    let session = gateway.open_session(login).await.unwrap();
    (gateway, session)
}

async fn execute(gateway: &Arc<Gateway>, session: Handle<SessionId>, text: &str) -> Result<Arc<Operation>> {
    gateway.execute(session, Submission { text: text.into(), ..Submission::default() }, Wait::UntilFinished).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_panic_in_a_task_fails_its_statement_and_no_other() {
    let home = tempfile::tempdir().unwrap();
    let (gateway, handle) = gateway(&home).await;
    let session = gateway.session(handle).unwrap();
    let context = session.context();
    let reader = gateway.reader(&session, &context);
    let statement = crate::sql::plan("SELECT id FROM range(1000000)", &reader.sql_context()).await.unwrap();
    let Statement::Query(query) = statement else { panic!("not a query") };
    let columns = query.columns();
    let faulty = create_udf(
        "faulty",
        vec![DataType::Int64],
        DataType::Int64,
        Volatility::Volatile,
        Arc::new(|_| panic!("a bug")),
    );
    let call = faulty.call(vec![col(query.plan.schema().columns().remove(0))]);
    let plan =
        reader.plan(LogicalPlanBuilder::new(query.plan).project([call]).unwrap().build().unwrap()).await.unwrap();

    let order = Order { text: "faulty", context: &context, own_timeout: None, is_awaited: false };
    let operation = Operation::new(&gateway, &session, order);
    let prepared = async { Ok(Prepared::Run(plan, Purpose::Query(columns))) };
    let operation = gateway.submit(operation, Box::pin(prepared), Wait::UntilPlanned).await.unwrap();
    let error = operation.fetch_rows(Orientation::Next, 1, |_| Ok(0)).await.unwrap_err();
    assert_eq!(error.to_string(), "[INTERNAL_ERROR] This is a bug in Tailgate, which panicked: a bug");
    assert!(operation.fetch_log(Orientation::Next, 100).last().unwrap().ends_with(&error.to_string()));
    assert!(execute(&gateway, handle, "SELECT count(*) FROM range(1000000)").await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn by_default_an_operation_is_idle_after_three_hours_and_a_session_after_six() {
    let home = tempfile::tempdir().unwrap();
    let (gateway, session) = gateway(&home).await;
    let operation = execute(&gateway, session, "SELECT 1").await.unwrap().handle();
    let minutes_on = |minutes: u64| gateway.close_idle_at(Instant::now() + Duration::from_secs(minutes * 60));

    minutes_on(179);
    assert!(gateway.operation(operation).is_ok());
    minutes_on(359);
    assert_eq!(gateway.operation(operation).err().map(|error| error.kind()), Some(ErrorKind::InvalidOperation));
    assert!(gateway.session(session).is_ok());
    minutes_on(361);
    assert_eq!(gateway.session(session).err().map(|error| error.kind()), Some(ErrorKind::InvalidSession));
}

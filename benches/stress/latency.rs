//! How long calls take while queries keep both query threads busy.

use std::fmt;
use std::time::{Duration, Instant};

use tailgate::hs2::wire::*;

use crate::Report;
use crate::client::{Client, FIRST, checked};
use crate::server::{ENDLESS, Server};

const HEAVY_QUERIES: usize = 8;
const CALLS: usize = 500;
const TARGET: Duration = Duration::from_millis(20);

/// Sorted.
pub struct Times(Vec<Duration>);

impl Times {
    pub fn of<T>(calls: usize, mut call: impl FnMut() -> T) -> Self {
        (0..calls).map(|_| timed(&mut call)).collect()
    }

    fn percentile(&self, percent: usize) -> Duration {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }
}

impl FromIterator<Duration> for Times {
    fn from_iter<I: IntoIterator<Item = Duration>>(times: I) -> Self {
        let mut times = Vec::from_iter(times);
        times.sort_unstable();
        Self(times)
    }
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, p99] = [50, 99].map(|percent| self.percentile(percent).as_secs_f64() * 1e3);
        write!(f, "median {median:.2} ms, p99 {p99:.2} ms")
    }
}

fn timed<T>(call: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    call();
    start.elapsed()
}

fn status(client: &mut Client, operation: &TOperationHandle) {
    checked(client.rpc.get_operation_status(TGetOperationStatusReq::new(operation.clone(), None)).unwrap().status)
        .unwrap();
}

pub fn run(report: &mut Report) {
    let server = Server::start();
    let mut client = server.connect();
    let ended = client.execute("SELECT 1").unwrap();
    let heavy = Vec::from_iter((0..HEAVY_QUERIES).map(|_| client.start(ENDLESS)));
    let running = &heavy[0];

    let mut target = |what: &str, times: Times| {
        report.target(what, &times, "p99 under 20 ms", times.percentile(99) < TARGET);
    };
    target("Under load: status of an ended statement", Times::of(CALLS, || status(&mut client, &ended)));
    target("Status of a running one, held 5 ms for news", Times::of(CALLS, || status(&mut client, running)));
    target("Its whole log", Times::of(CALLS, || client.log_page(running, FIRST, 1000)));
    let cancels = (0..CALLS).map(|_| {
        let operation = client.start(ENDLESS);
        status(&mut client, &operation);
        let time = timed(|| client.cancel(&operation));
        assert_eq!(client.state(&operation), TOperationState::CANCELED_STATE);
        client.close(&operation);
        time
    });
    target("Cancel", cancels.collect());

    report.figure("Status that asks for progress, held 100 ms for news", Times::of(50, || client.poll(running)));
    for sql in ["SHOW TABLES", "SELECT 1"] {
        report.figure(&format!("`{sql}`: execute, two fetches and close"), Times::of(CALLS, || client.query(sql)));
    }
    let tables = Times::of(CALLS, || {
        let listed = client.rpc.get_tables(TGetTablesReq::new(client.session.clone(), None, None, None, None));
        client.close(&listed.unwrap().operation_handle.unwrap());
    });
    report.figure("`GetTables` and close", tables);
    assert!(heavy.iter().all(|operation| client.state(operation) == TOperationState::RUNNING_STATE));
}

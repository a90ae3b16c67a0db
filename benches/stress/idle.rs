//! 10,000 idle sessions of one user, each on a connection of its own.

use serde_json::json;

use crate::client::{Client, rpc_on};
use crate::latency::Times;
use crate::server::Server;
use crate::usage::resident_megabytes;
use crate::{Report, connect};

const SESSIONS: usize = 10_000;

pub fn run(report: &mut Report) {
    let (needed, allowed) = (SESSIONS as u64 + 100, rlimit::increase_nofile_limit(u64::MAX).unwrap());
    assert!(allowed >= needed, "this trial needs {needed} descriptors, and `ulimit -Hn` allows {allowed}");
    let server = Server::start();
    let (empty, mut active) = (resident_megabytes(&server), server.connect());
    let mut query = || assert_eq!(active.query("SELECT 1"), json!([[1]]));
    report.figure("`SELECT 1` alone: execute, two fetches and close", Times::of(2000, &mut query));

    let sessions = (0..SESSIONS).map(|_| connect(&server, "ana"));
    let sessions = Vec::from_iter(sessions.map(|(stream, client)| (stream, client.session)));
    let idle = resident_megabytes(&server);
    report.target("10,000 idle sessions", format!("{idle} MB, from {empty} MB"), "under 500 MB", idle < 500);
    report.figure("`SELECT 1` beside them", Times::of(2000, &mut query));
    for (stream, session) in &sessions {
        let mut client = Client { rpc: rpc_on(stream.try_clone().unwrap()), session: session.clone() };
        assert_eq!(client.query("SELECT count(*) FROM people"), json!([[2]]));
    }
    let used = resident_megabytes(&server);
    report.target("Once each has answered a query", format!("{used} MB"), "under 500 MB", used < 500);
}

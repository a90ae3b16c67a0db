//! How sessions and statements end: by cancel, timeout, disconnect, idleness and shutdown.

use std::io::Write;

use serde_json::json;
use tailgate::hs2::wire::*;

use crate::client::{Client, NEXT, V10, assert_error, checked};
use crate::server::{ENDLESS, Server, eventually};
use crate::transports::{connect, message};

/// Counts the statement that asks, too.
fn running(client: &mut Client) -> usize {
    client.try_query("SHOW PROCESSLIST").unwrap().len()
}

#[test]
fn a_cancel_keeps_the_handle_and_never_passes_for_an_empty_result() {
    let server = Server::start();
    let mut client = server.connect();
    let operation = client.start(ENDLESS);
    assert_eq!(client.state(&operation), TOperationState::RUNNING_STATE);
    let (mut reader, waiting) = (client.join(server.port), operation.clone());
    let fetch = std::thread::spawn(move || reader.fetch(&waiting, NEXT, 10));
    client.cancel(&operation);
    assert_eq!(client.state(&operation), TOperationState::CANCELED_STATE);
    assert_error(fetch.join().unwrap(), "HY008");
    assert!(client.log(&operation).last().unwrap().ends_with("The statement was canceled by its client."));

    let finished = client.execute("SELECT 1").unwrap();
    client.cancel(&finished);
    assert_eq!(client.fetch_all(&finished), Ok(vec![vec![json!(1)]]));
}

#[test]
fn a_cancel_stops_a_join_that_gives_no_rows() {
    let server = Server::with(&["tailgate.statement.max.running=1"]);
    let mut client = server.connect();
    // One batch of each join is billions of pairs, so the next query runs only if the join is interrupted.
    for condition in ["JOIN range(6000000) b ON a.id + b.id < 0", "SEMI JOIN range(6000000) b ON a.id % 2 = b.id % 2"] {
        let operation = client.start(&format!("SELECT count(*) FROM range(3000000) a {condition}"));
        let is_joining = |line: &String| line.contains("Job TaskMetrics") && !line.contains("rows/s");
        eventually(|| client.log(&operation).iter().any(is_joining).then_some(()));
        client.cancel(&operation);
        let next = client.start("SELECT count(*) FROM people");
        eventually(|| (client.state(&next) == TOperationState::FINISHED_STATE).then_some(()));
    }
}

#[test]
fn a_timeout_comes_from_the_request_or_the_session() {
    let server = Server::start();
    let mut client = server.connect();
    let request = TExecuteStatementReq { query_timeout: Some(1), run_async: Some(true), ..client.request(ENDLESS) };
    let operation = client.submit(request).unwrap();
    assert_eq!(client.wait(&operation).operation_state, Some(TOperationState::TIMEDOUT_STATE));
    assert_error(client.fetch_all(&operation), "HYT00");

    client.submit(TExecuteStatementReq { query_timeout: Some(i64::MAX), ..client.request("SELECT 1") }).unwrap();
    client.query("SET hive.query.timeout.seconds=1");
    assert_error(client.execute(ENDLESS), "timeout of 1s");
    let operation = client.start(ENDLESS);
    assert_eq!(client.wait(&operation).operation_state, Some(TOperationState::ERROR_STATE));
}

#[test]
fn a_queued_statement_looks_running_and_starts_when_a_slot_frees() {
    let server = Server::with(&["tailgate.statement.max.running=1", "tailgate.result.buffer.size=1k"]);
    let mut client = server.connect();
    let unread = client.execute("SELECT * FROM range(100000000)").unwrap();
    let first = client.start(ENDLESS);
    eventually(|| client.log(&first).iter().any(|line| line.contains("Starting Job")).then_some(()));
    let second = client.start("SELECT count(*) FROM people");
    assert_eq!(client.state(&second), TOperationState::RUNNING_STATE);
    let states: Vec<_> = client.try_query("SHOW PROCESSLIST").unwrap().into_iter().map(|row| row[2].clone()).collect();
    assert_eq!(json!(states), json!(["STREAMING", "RUNNING", "QUEUED", "PLANNING"]));

    client.close(&first);
    assert_eq!(client.fetch_all(&second), Ok(vec![vec![json!(2)]]));
    assert!(client.log(&second).iter().any(|line| line.contains("Left the queue after")));
    assert_eq!(client.fetch(&unread, NEXT, 5).unwrap().len(), 5);
}

#[test]
fn a_handle_with_the_wrong_secret_reaches_nothing() {
    let server = Server::start();
    let mut client = server.connect();
    let operation = client.start(ENDLESS);
    for secret in [vec![0; 16], Vec::new(), operation.operation_id.guid.clone()] {
        let mut forged = operation.clone();
        forged.operation_id.secret.clone_from(&secret);
        assert_error(client.fetch(&forged, NEXT, 1), "Invalid OperationHandle");
        assert_error(
            checked(client.rpc.cancel_operation(TCancelOperationReq::new(forged.clone())).unwrap().status),
            "Invalid",
        );
        assert_eq!((client.state(&forged), client.id(&forged)), (TOperationState::ERROR_STATE, String::new()));
        client.close(&forged);

        let mut other = client.join(server.port);
        other.session.session_id.secret = secret;
        assert_error(other.execute("SELECT 1"), "Invalid SessionHandle");
        assert_error(checked(other.rpc.close_session(TCloseSessionReq::new(other.session)).unwrap().status), "Invalid");
    }
    assert_eq!(client.state(&operation), TOperationState::RUNNING_STATE);
}

#[test]
fn a_dropped_connection_closes_the_sessions_that_it_opened_and_no_others() {
    let server = Server::start();
    let (mut watcher, mut owner) = (server.connect(), server.connect());
    let mut guest = owner.join(server.port);
    watcher.join(server.port).query("SELECT 1");
    owner.start(ENDLESS);
    assert_eq!(running(&mut watcher), 2);
    drop(owner);
    eventually(|| (running(&mut watcher) == 1).then_some(()));
    assert_error(guest.execute("SELECT 1"), "Invalid SessionHandle");
}

#[test]
fn sessions_can_be_told_to_outlive_their_connections() {
    let server = Server::with(&["hive.server2.close.session.on.disconnect=false"]);
    let mut later = server.connect().join(server.port);
    assert_eq!(running(&mut server.connect()), 1);
    assert_eq!(later.query("SELECT 1"), json!([[1]]));
}

#[test]
fn a_client_that_leaves_during_a_blocking_call_stops_its_statement() {
    let server = Server::start();
    let mut watcher = server.connect();
    let call = message("ExecuteStatement", true, &watcher.request(ENDLESS));
    let post = format!(
        "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-thrift\r\nContent-Length: {}\r\n\r\n",
        call.len()
    );
    for request in [[post.as_bytes(), &call].concat(), call] {
        let mut stream = connect(&server);
        stream.write_all(&request).unwrap();
        eventually(|| (running(&mut watcher) == 2).then_some(()));
        drop(stream);
        eventually(|| (running(&mut watcher) == 1).then_some(()));
    }
}

#[test]
fn idle_sessions_expire_but_not_while_a_statement_works() {
    let server = Server::with(&["hive.server2.idle.session.timeout=2s"]);
    let mut busy = server.connect();
    let operation = busy.start(ENDLESS);
    let mut idle = server.connect();
    idle.execute("SELECT 1").unwrap();
    eventually(|| server.own_log().contains("which was idle").then_some(()));
    assert_error(idle.execute("SELECT 1"), "Invalid SessionHandle");
    assert_eq!(busy.state(&operation), TOperationState::RUNNING_STATE);
}

#[test]
fn idle_operations_expire_and_leave_their_session() {
    let server = Server::with(&["hive.server2.idle.operation.timeout=1s"]);
    let mut client = server.connect();
    let running = client.start(ENDLESS);
    let abandoned = client.execute("SELECT * FROM range(100000000)").unwrap();
    eventually(|| server.own_log().contains("which was idle").then_some(()));
    assert_error(client.fetch(&abandoned, NEXT, 1), "Invalid OperationHandle");
    assert_eq!(client.state(&running), TOperationState::RUNNING_STATE);
}

#[test]
fn sigterm_lets_a_running_statement_finish_and_takes_no_more() {
    let mut server = Server::with(&["tailgate.result.buffer.size=1k", "tailgate.shutdown.timeout=10m"]);
    let mut client = server.connect();
    let operation = client.execute("SELECT * FROM range(100000)").unwrap();
    server.terminate();
    eventually(|| server.own_log().contains("waiting for 1 running statement").then_some(()));
    assert_error(client.execute("SELECT 1"), "57P01");
    assert_error(Client::try_open(server.port, V10, &[]).map(drop), "57P01");
    assert_eq!(client.fetch_all(&operation).unwrap().len(), 100_000);
    client.close(&operation);
    assert!(server.exit_status().success());
    assert_eq!(server.log_entries().len(), 0);
}

#[test]
fn shutdown_is_bounded_by_its_timeout_or_a_second_signal() {
    for (timeout, signals) in [("tailgate.shutdown.timeout=1s", 1), ("tailgate.shutdown.timeout=10m", 2)] {
        let mut server = Server::with(&[timeout]);
        let mut client = server.connect();
        let operation = client.start(ENDLESS);
        let fetch = std::thread::spawn(move || client.fetch_all(&operation));
        for _ in 0..signals {
            server.terminate();
            eventually(|| server.own_log().contains("waiting for").then_some(()));
        }
        assert_error(fetch.join().unwrap(), "The server shut down before the statement ended.");
        assert!(server.exit_status().success());
    }
}

//! The queue, the caps, and what one user's load costs the others.

use serde_json::json;
use tailgate::hs2::wire::*;

use crate::client::{Client, NEXT, assert_error, checked};
use crate::server::{ENDLESS, Server, eventually};

/// Takes minutes in one call of a kernel, first as the optimiser folds it and then as the job runs.
const LONG_TO_PLAN: &str = "SELECT levenshtein(repeat('a', 300000), repeat('b', 300000))";
const LONG_IN_ONE_CALL: &str =
    "SELECT sum(levenshtein(repeat('a', 2000), concat(repeat('b', 2000), id))) FROM range(100000000)";

fn wait_for_line(client: &mut Client, operation: &TOperationHandle, part: &str) {
    eventually(|| client.log(operation).iter().any(|line| line.contains(part)).then_some(()));
}

#[test]
fn a_user_who_comes_later_goes_before_another_users_backlog_and_both_see_their_places() {
    let server = Server::with(&["tailgate.statement.max.running=1"]);
    let (mut ana, mut ben) = (server.connect(), server.connect_as("ben"));
    let [running, second, third] = [ENDLESS; 3].map(|sql| ana.start(sql));
    wait_for_line(&mut ana, &third, "place 2 in the queue");
    let later = ben.start("SELECT 7");
    wait_for_line(&mut ben, &later, "place 1 in the queue");
    wait_for_line(&mut ana, &third, "place 3 in the queue");

    ana.cancel(&running);
    assert_eq!(ben.fetch_all(&later), Ok(vec![vec![json!(7)]]));
    wait_for_line(&mut ana, &second, "Left the queue");
    wait_for_line(&mut ana, &third, "place 1 in the queue");
}

#[test]
fn a_full_queue_refuses_its_filler_takes_others_and_has_room_after_a_cancel_or_a_timeout() {
    let server = Server::with(&["tailgate.statement.max.running=1", "tailgate.statement.max.queued=2"]);
    let (mut ana, mut ben) = (server.connect(), server.connect_as("ben"));
    let [_running, waiting, _] = [ENDLESS; 3].map(|sql| ana.start(sql));
    let request = TExecuteStatementReq { run_async: Some(true), ..ana.request("SELECT 1") };
    assert_error(ana.submit(request), "53000 [TOO_MANY_REQUESTS] The queue is full: tailgate.statement.max.queued");
    assert_eq!(ana.query("SHOW TABLES"), json!([["people"]]));

    let request = TExecuteStatementReq { query_timeout: Some(1), ..ben.request("SELECT 1") };
    assert_error(ben.submit(request), "timeout of 1s");
    ana.cancel(&waiting);
    assert_eq!(ana.state(&waiting), TOperationState::CANCELED_STATE);
    ana.start("SELECT 1");
}

#[test]
fn by_default_one_session_queues_a_thousand_statements_and_other_users_still_run() {
    let server = Server::start();
    let mut ana = server.connect();
    let queued: Vec<_> = {
        let running: Vec<_> = (0..56).map(|_| ana.start(ENDLESS)).collect();
        let queued = (0..1000).map(|number| ana.start(&format!("SELECT {number}"))).collect();
        assert_eq!(server.connect_as("ben").query("SELECT 1"), json!([[1]]));
        running.iter().for_each(|operation| ana.close(operation));
        queued
    };
    for (number, operation) in queued.iter().enumerate() {
        assert_eq!(ana.fetch_all(operation), Ok(vec![vec![json!(number)]]));
    }
    let places: Vec<_> = ana.log(&queued[999]).into_iter().filter(|line| line.contains("at place")).collect();
    assert!(places[0].contains("place 1000 in the queue") && places.len() < 150, "{places:?}");
}

#[test]
fn commands_and_catalog_calls_answer_while_every_query_thread_is_held() {
    let server = Server::start();
    let mut heavy = server.connect();
    for _ in 0..3 {
        let operation = heavy.start(LONG_IN_ONE_CALL);
        wait_for_line(&mut heavy, &operation, "Starting Job");
        let mut planning = server.connect();
        let request = planning.request(LONG_TO_PLAN);
        std::thread::spawn(move || planning.rpc.execute_statement(request).ok());
    }
    let mut client = server.connect();
    let is_planned = |row: &&Vec<_>| row[2] == json!("PLANNING");
    eventually(|| (client.try_query("SHOW PROCESSLIST").unwrap().iter().filter(is_planned).count() == 4).then_some(()));
    client.query("CREATE TABLE t (a INT)");
    assert_eq!(client.query("SHOW TABLES"), json!([["people"], ["t"]]));
    assert_eq!(client.query("SELECT 1"), json!([[1]]));
    checked(client.rpc.get_schemas(TGetSchemasReq::new(client.session.clone(), None, None)).unwrap().status).unwrap();
}

#[test]
fn a_reader_who_comes_back_to_a_full_queue_gets_every_row() {
    let server = Server::with(&[
        "tailgate.statement.max.running=1",
        "tailgate.statement.max.queued=1",
        "tailgate.result.buffer.size=1k",
    ]);
    let mut client = server.connect();
    let export = client.execute("SELECT id FROM range(50000)").unwrap();
    let running = client.start(ENDLESS);
    wait_for_line(&mut client, &running, "Starting Job");
    client.start("SELECT 1");
    let first = client.fetch(&export, NEXT, 10_000).unwrap().len();
    client.cancel(&running);
    assert_eq!(first + client.fetch_all(&export).unwrap().len(), 50_000);
}

#[test]
fn results_that_nobody_fetches_cost_only_the_user_who_holds_the_most() {
    let server = Server::with(&["tailgate.result.memory.limit=16m", "tailgate.result.buffer.size=1m"]);
    let (mut ana, mut ben) = (server.connect(), server.connect_as("ben"));
    let kept = ben.execute("SELECT id FROM range(200000)").unwrap();
    let whole = ana.execute("SELECT id FROM range(50000)").unwrap();
    let left: Vec<_> = (0..12).map(|_| ana.execute("SELECT id FROM range(100000000)").unwrap()).collect();
    assert_error(ana.fetch(&whole, NEXT, 1), "tailgate.result.memory.limit");
    assert_error(ana.fetch(&left[0], NEXT, 1), "tailgate.result.memory.limit");
    assert_eq!(ana.fetch(&left[11], NEXT, 1).unwrap().len(), 1);
    assert_eq!(ben.fetch_all(&kept).unwrap().len(), 200_000);
}

#[test]
fn sessions_and_operations_are_capped_until_one_closes() {
    let server = Server::with(&["tailgate.user.max.sessions=2", "tailgate.session.max.operations=2"]);
    let (mut ana, second) = (server.connect(), server.connect());
    assert_error(Client::try_open_as(server.port, "ana").map(drop), "tailgate.user.max.sessions allows (2)");
    server.connect_as("ben");
    drop(second);
    eventually(|| Client::try_open_as(server.port, "ana").ok());

    let [first, _] = ["SELECT 1"; 2].map(|sql| ana.execute(sql).unwrap());
    assert_error(ana.execute("SELECT 1"), "tailgate.session.max.operations allows (2)");
    ana.close(&first);
    assert_eq!(ana.query("SELECT 1"), json!([[1]]));
}

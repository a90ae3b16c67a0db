use serde_json::json;
use tailgate::hs2::wire::*;

use crate::client::{Client, assert_error};
use crate::server::{ENDLESS, Server, eventually};

const JDBC: (&str, &str) = ("use:database", "default");
const IN_PLACE: (&str, &str) = ("set:hiveconf:hive.server2.in.place.progress", "true");

/// Every frame up to and including the first that is not RUNNING.
fn frames(client: &mut Client, sql: &str) -> (TOperationHandle, Vec<TProgressUpdateResp>) {
    let (operation, mut frames) = (client.start(sql), Vec::new());
    loop {
        let status = client.poll(&operation);
        frames.push(status.progress_update_response.unwrap());
        if status.operation_state != Some(TOperationState::RUNNING_STATE) {
            assert_eq!(status.operation_state, Some(TOperationState::FINISHED_STATE), "{:?}", status.error_message);
            return (operation, frames);
        }
    }
}

#[test]
fn the_bar_rises_and_completes_once() {
    let server = Server::start();
    let mut client = server.connect_with(&[JDBC, IN_PLACE]);
    let (operation, frames) = frames(&mut client, "SELECT id % 5, max(id) FROM range(30000000) GROUP BY 1 ORDER BY 1");
    let (last, running) = frames.split_last().unwrap();
    assert!(frames.is_sorted_by_key(|frame| frame.progressed_percentage));
    assert!(
        running
            .iter()
            .all(|frame| frame.status == TJobExecutionStatus::IN_PROGRESS && frame.progressed_percentage.0 < 1.0)
    );
    assert!(running.iter().any(|frame| frame.progressed_percentage.0 > 0.0 && frame.footer_summary.ends_with("left")));
    assert_eq!((last.status, last.progressed_percentage.0), (TJobExecutionStatus::COMPLETE, 1.0));
    assert!(last.rows.iter().all(|row| row[1..3] == ["100%", "SUCCEEDED"] && row[3] == row[4]), "{:?}", last.rows);
    for row in frames.iter().flat_map(|frame| frame.rows.iter().chain([&frame.header_names])) {
        assert_eq!(row.len(), 9);
        assert!(row.iter().zip([16, 10, 13, 5, 9, 7, 7, 6, 6]).all(|(cell, width)| cell.len() <= width), "{row:?}");
    }
    assert_eq!(client.poll(&operation).progress_update_response, None);
}

#[test]
fn jdbc_gets_lines_in_place_of_the_table_and_other_clients_get_both() {
    let server = Server::start();
    for (configuration, has_table) in [(&[JDBC][..], false), (&[], true)] {
        let mut client = server.connect_with(configuration);
        let operation = client.start(ENDLESS);
        let line = eventually(|| client.log(&operation).into_iter().find(|line| line.contains("Job TaskMetrics")));
        assert!(line.contains(" left, scan range, read ") && line.contains(" rows/s "), "{line}");
        let status = client.poll(&operation);
        assert_eq!(status.operation_state, Some(TOperationState::RUNNING_STATE));
        assert_eq!(status.progress_update_response.is_some(), has_table);
    }
}

#[test]
fn a_plan_of_many_stages_fits_a_terminal() {
    let server = Server::start();
    let branches: Vec<_> =
        (1..=20).map(|n| format!("SELECT id % {n}, count(*) FROM range(100000) GROUP BY 1")).collect();
    let (_, frames) = frames(&mut server.connect(), &branches.join(" UNION ALL "));
    let rows = &frames.last().unwrap().rows;
    assert!(rows.len() == 16 && rows[15][0].contains("other stages"), "{rows:?}");
}

#[test]
fn dbts_poll_is_held_until_the_end() {
    let server = Server::start();
    let mut client = server.connect();
    let request = client.request(&format!("/* {{\"app\": \"dbt\", \"dbt_version\": \"1.11\"}} */ {ENDLESS}"));
    let operation =
        client.submit(TExecuteStatementReq { query_timeout: Some(1), run_async: Some(true), ..request }).unwrap();
    assert_eq!(client.state(&operation), TOperationState::TIMEDOUT_STATE);
}

#[test]
fn a_recursive_query_invents_no_time_remaining() {
    let server = Server::start();
    let mut client = server.connect();
    let step = "SELECT n + 1 FROM t WHERE n < 50";
    let slow_step = format!("{step} UNION ALL SELECT max(id % 7) - 99 FROM range(100000000000) HAVING max(id) < 0");
    let operation =
        client.start(&format!("WITH RECURSIVE t(n) AS (SELECT 1L UNION ALL ({slow_step})) SELECT count(*) FROM t"));
    let line = eventually(|| client.log(&operation).into_iter().find(|line| line.contains("Job TaskMetrics")));
    assert!(line.contains(" 0%, length unknown, recursion"), "{line}");
}

#[test]
fn a_spill_is_told_and_changes_no_answer() {
    let server = Server::with(&["tailgate.statement.memory.limit=48m"]);
    let mut client = server.connect();
    let operation = client
        .execute("SELECT count(*), sum(n) FROM (SELECT count(*) n FROM range(3000000) GROUP BY id % 1500000)")
        .unwrap();
    assert_eq!(json!(client.fetch_all(&operation).unwrap()), json!([[1_500_000, 3_000_000]]));
    let log = client.log(&operation).join("\n");
    assert!(log.contains("(aggregate) has reached the memory limit, and is spilling to disk"), "{log}");
    assert!(log.lines().last().unwrap().contains(", spilled "), "{log}");
}

#[test]
fn sql_lists_and_kills_statements() {
    let server = Server::start();
    let (mut owner, mut other) = (server.connect(), server.connect_with(&[("hive.server2.proxy.user", "ben")]));
    let operation = owner.start(&ENDLESS.replace(' ', "\n\t"));
    let row =
        eventually(|| Some(other.try_query("SHOW PROCESSLIST").unwrap().remove(0)).filter(|row| !row[5].is_null()));
    let id = owner.id(&operation);
    assert_eq!(json!([row[0], row[1], row[2], row[3], row[8]]), json!([id, "ana", "RUNNING", 0, ENDLESS]));

    other.query(&format!("KILL QUERY '{id}'"));
    assert!(owner.wait(&operation).error_message.unwrap().ends_with("canceled by KILL QUERY from ben."));
    assert_error(other.execute(&format!("KILL QUERY '{id}'")), "No running statement has the id");
}

#[test]
fn explain_analyze_runs_the_query_and_shows_its_stages() {
    let server = Server::start();
    let report = server.connect().query("EXPLAIN ANALYZE SELECT name, count(*) FROM people GROUP BY name");
    let report = report[0][0].as_str().unwrap();
    assert!(report.starts_with("== Stages ==\nStage 1 (scan people): "), "{report}");
    assert!(report.contains("== Result ==\n2 rows in ") && report.contains("read 2 rows (20 B)"), "{report}");
}

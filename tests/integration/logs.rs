use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use tailgate::hs2::wire::*;

use crate::client::{Client, FIRST, NEXT, assert_error, map};
use crate::server::{ENDLESS, Server, eventually};

const LEVEL: &str = "hive.server2.logging.operation.level";
const GROUPED: &str = "SELECT id % 10, count(*) FROM range(100000) GROUP BY 1 ORDER BY 1";

fn whole_log(client: &mut Client, sql: &str) -> String {
    let operation = client.start(sql);
    client.wait(&operation);
    client.log(&operation).join("\n")
}

#[test]
fn thirty_two_statements_at_once_each_get_only_their_own_lines() {
    let server = Server::start();
    let (shared, start) = (server.connect(), std::sync::Barrier::new(32));
    std::thread::scope(|scope| {
        for number in 0..32 {
            // Half of them share one session.
            let mut client = if number % 2 == 0 { shared.join(server.port) } else { server.connect() };
            let start = &start;
            scope.spawn(move || {
                // The rows read tell each statement's job lines from all the others'.
                let rows = 100_000 * (number + 1);
                let sql = format!("SELECT id % 3, count(*) AS marker_{number}_ FROM range({rows}) GROUP BY 1");
                let overlay = map(&[(LEVEL, if number % 4 == 0 { "VERBOSE" } else { "PERFORMANCE" })]);
                start.wait();
                let request =
                    TExecuteStatementReq { conf_overlay: Some(overlay), run_async: Some(true), ..client.request(&sql) };
                let operation = client.submit(request).unwrap();
                let mut lines = Vec::new();
                while client.state(&operation) == TOperationState::RUNNING_STATE {
                    lines.extend(client.log_page(&operation, NEXT, 3));
                }
                lines.extend(client.log(&operation));

                let mut again = client.log_page(&operation, FIRST, -1);
                again.extend(client.log(&operation));
                assert_eq!(lines, again);
                assert!(lines[0].contains(&client.id(&operation)));
                let text = lines.join("\n");
                assert_eq!(text.matches("marker_").count(), text.matches(&format!("marker_{number}_")).count());
                for once in [" Statement ", "Starting Job", "Ended Job 1: succeeded", "Finished in"] {
                    assert_eq!(text.matches(once).count(), 1, "{once} in {text}");
                }
                let read = format!("read {}", tailgate::progress::phrases::count(rows, "row"));
                assert!(lines.iter().rfind(|line| line.contains("Job TaskMetrics")).unwrap().contains(&read), "{text}");
                assert!(lines.last().unwrap().contains(&format!("3 rows, {read}")), "{text}");
            });
        }
    });
}

#[test]
fn a_quick_statement_tells_its_story_in_a_few_lines() {
    let server = Server::start();
    let log = whole_log(&mut server.connect(), "SELECT count(*)\nFROM people");
    let figures = regex::Regex::new(r"(?m)^\S+Z |[0-9a-f-]{36}|\b[0-9]{4,5}\b|[0-9.]+ (ms|s|B|KiB)\b").unwrap();
    let lines: Vec<_> = log.lines().filter(|line| !line.contains("Job TaskMetrics") || line.contains("100%")).collect();
    expect_test::expect![[r#"
        _INFO  Statement _ from ana:
          | SELECT count(*)
          | FROM people
        _INFO  Tracking URL = http://localhost:_/statements/_
        _INFO  Planned in _, with no wait in the queue
        _INFO  Starting Job 1 with 1 stage and 1 task: scan people
        _INFO  Job TaskMetrics: +1(-0)/1 100%, read 2 rows (_) [Stage-0 map = 100%, reduce = 100%]
        _INFO  Ended Job 1: succeeded in _
        _INFO  Finished in _: 1 row, read 2 rows (_), peak memory _"#]]
    .assert_eq(&figures.replace_all(&lines.join("\n"), "_"));
}

#[test]
fn the_level_is_the_sessions_whatever_the_servers() {
    for server_level in ["tailgate.log.level=off", "tailgate.log.level=debug"] {
        let server = Server::with(&[server_level]);
        let marks = ["Job TaskMetrics", "Stage 1 (scan range)", "Physical plan:", "Optimizer took"];
        for (level, marks_shown) in [("NONE", 0), ("execution", 1), ("PERFORMANCE", 2), ("VERBOSE", 4)] {
            let log = whole_log(&mut server.connect_with(&[(LEVEL, level)]), GROUPED);
            assert_eq!(marks.map(|mark| log.contains(mark)), [0, 1, 2, 3].map(|at| at < marks_shown), "{level}: {log}");
            assert_eq!(log.is_empty(), level == "NONE");
        }
        assert_eq!(server.own_log().contains("Job TaskMetrics"), server_level.ends_with("debug"));
    }
}

#[test]
fn a_failure_is_in_the_log_with_its_stage_and_not_in_the_servers() {
    let server = Server::start();
    let mut client = server.connect();
    let operation = client.start("SELECT max(1 / (id - 5000)) FROM range(100000)");
    let status = client.wait(&operation);
    assert_eq!((status.operation_state, status.sql_state), (Some(TOperationState::ERROR_STATE), Some("22012".into())));
    let log = client.log(&operation);
    let [.., tasks, job, statement] = &log[..] else { panic!("{log:?}") };
    assert!(tasks.contains("(-1)/") && job.ends_with("failed in stage 1 (scan range)"), "{log:?}");
    assert!(statement.ends_with(&status.error_message.unwrap()));
    assert_eq!(server.own_log(), "");
}

#[test]
fn tasks_that_a_limit_cuts_short_count_as_done() {
    let server = Server::start();
    let log = whole_log(&mut server.connect(), "SELECT * FROM range(100000000000) WHERE id % 3 = 1 LIMIT 5");
    let counts = regex::Regex::new(r"Job TaskMetrics: \+(\d+)\(-0\)/(\d+) 100%").unwrap();
    let last = counts.captures(log.lines().rfind(|line| line.contains("Job TaskMetrics")).unwrap()).unwrap();
    assert_eq!(last[1], last[2]);
}

#[test]
fn commands_and_catalog_calls_have_logs_with_no_secrets_and_no_forged_lines() {
    let server = Server::start();
    let mut client = server.connect();
    let log = whole_log(&mut client, "SET fs.s3a.secret.key=hunter2");
    assert!(log.contains("SET fs.s3a.secret.key=") && !log.contains("hunter2"), "{log}");

    let log = whole_log(&mut client, "SELECT '\n2027-01-01T00:00:00.000Z INFO  Forged\x1b[2K\r'");
    assert!(log.contains("\n  | 2027-01-01T00:00:00.000Z INFO  Forged\\u{1b}[2K\\r'"), "{log}");

    let call = client.rpc.get_catalogs(TGetCatalogsReq::new(client.session.clone())).unwrap().operation_handle.unwrap();
    assert_eq!(client.log(&call)[1], "  | GetCatalogs");
}

#[test]
fn closing_frees_the_file_and_then_the_folder() {
    let mut server = Server::start();
    let mut client = server.connect();
    let operation = client.start(ENDLESS);
    let [folder, file] = &server.log_entries()[..] else { panic!("{:?}", server.log_entries()) };
    assert!(file.ends_with(client.id(&operation)));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    client.close(&operation);
    assert_error(client.execute("SELECT * FROM nothing"), "42S02");
    eventually(|| (server.log_entries() == std::slice::from_ref(folder)).then_some(()));
    drop(client);
    eventually(|| server.log_entries().is_empty().then_some(()));

    let mut client = server.connect();
    client.start(ENDLESS);
    server.kill_and_restart();
    assert_eq!(server.log_entries().len(), 0);
}

#[test]
fn an_ended_statement_keeps_its_log_but_no_descriptor() {
    let server = Server::start();
    let mut client = server.connect();
    let before = server.descriptors();
    let unclosed: Vec<_> = (0..100).map(|_| client.execute("SELECT 1").unwrap()).collect();
    assert!(server.descriptors() < before + 10);
    assert_eq!(client.log(&unclosed[0])[1], "  | SELECT 1");
}

#[test]
fn the_folder_is_the_servers_to_set_and_its_failure_costs_only_the_log() {
    let key = "hive.server2.logging.operation.log.location";
    let server = Server::with(&[&format!("{key}=$ROOT/logs")]);
    let mut client = server.connect();
    assert_error(client.execute(&format!("SET {key}=/tmp")), "42501");
    assert_error(Client::try_open(server.port, crate::client::V10, &[(key, "/tmp")]).map(drop), "42501");

    std::fs::remove_dir_all(server.path("logs")).unwrap();
    server.write("logs", "a file, where the folder should be");
    let operation = client.execute("SELECT count(*) FROM people").unwrap();
    assert_eq!(client.fetch_all(&operation), Ok(vec![vec![json!(2)]]));
    let log = client.log(&operation);
    assert!(log.len() == 1 && log[0].contains("cannot be written"), "{log:?}");
    assert!(server.own_log().contains("ERROR cannot write the log of statement"));
}

//! Statements that need more memory than there is: they spill, are retried, or fail alone.

use std::thread;

use serde_json::{Value, json};

use crate::client::{Client, assert_error};
use crate::server::{Server, eventually};

const SMALL: &str = "tailgate.memory.limit=64m";
const RETRY: &str = "retrying with a spilling sort-merge join, as job 2";
/// Each side has 600,000 rows of 100 bytes, and they share 300,000 keys.
const SIDES: &str = "WITH a AS (SELECT id k, lpad(string(id), 100, 'a') s FROM range(600000)), \
                     b AS (SELECT id + 300000 k, lpad(string(id), 100, 'b') t FROM range(600000))";
const ENDLESS_SORT: &str = "SELECT lpad(string(id), 200, 'x') s FROM range(100000000000) ORDER BY s";

fn rows_and_log(client: &mut Client, sql: &str) -> (Value, String) {
    let operation = client.execute(sql).unwrap();
    (json!(client.fetch_all(&operation).unwrap()), client.log(&operation).join("\n"))
}

fn wait_for_spill_files(server: &Server, are_wanted: bool) {
    eventually(|| (server.files("home/spill").is_empty() != are_wanted).then_some(()));
}

#[test]
fn sorts_and_aggregates_spill_with_little_memory_for_each_core() {
    let server = Server::with(&[SMALL]);
    let text = "concat(repeat('x', 100), lpad(string(id * 7 % 200000), 6, '0'))";
    let groups = format!("SELECT {text} t, count(*) n FROM range(400000) GROUP BY 1");
    let wide_rows = "SELECT repeat(string(id), 1000) FROM range(10000, 40000)";
    let wanted = format!("{}150000", "x".repeat(100));
    for (sql, expected) in [
        (format!("SELECT {text} t FROM range(200000) ORDER BY t LIMIT 1 OFFSET 150000"), json!([[wanted]])),
        (format!("{groups} ORDER BY n, t LIMIT 1 OFFSET 150000"), json!([[wanted, 2]])),
        (
            "SELECT sum(size(l)) FROM (SELECT collect_list(id) l FROM range(3000000) GROUP BY id % 100000)".into(),
            json!([[3_000_000]]),
        ),
        (format!("{wide_rows} ORDER BY id % 1000, id LIMIT 300000 OFFSET 29999"), json!([["39999".repeat(1000)]])),
    ] {
        let (rows, log) = rows_and_log(&mut server.connect(), &sql);
        assert_eq!(rows, expected);
        assert!(log.contains("is spilling to disk"), "{log}");
        wait_for_spill_files(&server, false);
    }
}

#[test]
fn a_hash_join_that_does_not_fit_is_retried_and_the_percentage_never_falls() {
    let server = Server::with(&[SMALL]);
    let sql = format!("{SIDES} SELECT count(*), sum(length(s) + length(t)) FROM a JOIN b USING (k) WHERE s < t");
    let (rows, log) = rows_and_log(&mut server.connect(), &sql);
    assert_eq!(rows, json!([[300_000, 60_000_000]]));
    assert!(log.contains(RETRY) && log.contains("Ended Job 2: succeeded"), "{log}");
    let percents = log.split("map = ").skip(1).map(|rest| rest.split('%').next().unwrap().parse::<u8>().unwrap());
    assert!(percents.is_sorted(), "{log}");
}

#[test]
fn every_kind_of_join_gives_the_same_answer_when_it_is_retried() {
    let (tight, roomy) = (Server::with(&["tailgate.memory.limit=24m"]), Server::start());
    let side = |rows, name| {
        format!("(SELECT nullif(id % 50000, 7) k, id n, lpad(string(id % 11), 150, 'x') s FROM range({rows})) {name}")
    };
    // The smaller side is on the right, so the planner swaps them.
    let (left, right) = (side(90_000, "a"), side(70_000, "b"));
    for kind in ["INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"] {
        let on = "a.k = b.k AND a.s < b.s AND a.n > b.n - 9";
        let sql = format!("SELECT count(*), sum(a.n), count(a.k) FROM {left} {kind} JOIN {right} ON {on}");
        let (rows, log) = rows_and_log(&mut tight.connect(), &sql);
        assert_eq!(rows, roomy.connect().query(&sql), "{kind}");
        assert!(log.contains(RETRY), "{log}");
    }
}

#[test]
fn a_retry_repeats_no_row_of_a_result_or_a_write() {
    let server = Server::with(&[SMALL]);
    let mut client = server.connect();
    let early_and_late = format!("{SIDES} SELECT -1L k UNION ALL SELECT count(*) FROM a JOIN b USING (k) WHERE s < t");
    let (rows, log) = rows_and_log(&mut client, &early_and_late);
    assert!(log.contains(RETRY) && rows.as_array().unwrap().len() == 2, "{rows} {log}");

    let (_, log) = rows_and_log(&mut client, &format!("CREATE TABLE joined AS {early_and_late}"));
    assert!(log.contains(RETRY), "{log}");
    assert_eq!(client.query("SELECT k FROM joined ORDER BY k"), json!([[-1], [300_000]]));
    assert_eq!(server.rows_on_disk("home/warehouse"), 2);
}

const TOO_LARGE: &[&str] = &[
    "SELECT length(repeat('x', 2000000000))",
    "SELECT repeat('x', 200000000)",
    "SELECT max(repeat(string(id), 20000)) FROM range(100000)",
    "SELECT space(200000000)",
    "SELECT lpad('x', 200000000, 'ab')",
    "SELECT size(array_repeat(1, 90000000))",
    "SELECT array_repeat(repeat('x', 1000000), 100000)",
    "SELECT size(sequence(1, 90000000))",
    "SELECT count(*) FROM (SELECT explode(sequence(1, 90000000)))",
    "SELECT sequence(1, 100000) FROM range(100000)",
    "SELECT sequence(1, 1000000) FROM range(100000)",
    "SELECT id, (SELECT collect_list(id) FROM range(100000)) FROM range(100000)",
    "SELECT l, explode(l) FROM (SELECT collect_list(id) l FROM range(100000))",
    "SELECT transform(l, x -> l) FROM (SELECT collect_list(id) l FROM range(100000))",
    "SELECT * FROM (SELECT collect_list(id) l FROM range(100000)), range(100000)",
    "SELECT * FROM (SELECT collect_list(id) l, min(id) k FROM range(100000)) JOIN range(100000) ON k = id DIV 50000",
    "SELECT id, repeat('x', 1000000) s FROM range(100000) ORDER BY hash(id)",
    "SELECT size(collect_list(id)) FROM range(10000000000)",
    "SELECT size(collect_list(repeat('x', 1000000))) FROM range(10000000000)",
    "SELECT size(collect_set(id)) FROM range(10000000000)",
    "SELECT percentile(id, 0.5) FROM range(10000000000)",
    "SELECT max(n - id) FROM (SELECT id, count(*) OVER () n FROM range(10000000000))",
    "SELECT collect_list(id) OVER () FROM range(100000)",
    "SELECT collect_list(id) OVER (ORDER BY id) FROM range(100000)",
    "SELECT max(a.id + b.id) FROM range(10000000000) a, range(10000000000) b",
    "SELECT max(a.id + b.id) FROM range(10000000000) a JOIN range(10000000000) b ON a.id < b.id",
];

#[test]
fn what_cannot_fit_fails_clearly_and_the_process_stays_small() {
    let server = Server::with(&[SMALL]);
    let mut client = server.connect();
    for sql in TOO_LARGE {
        let error = client.try_query(sql).map(|rows| rows.len()).expect_err(sql);
        assert!(error.contains("[OUT_OF_MEMORY]") && error.contains("--memory"), "{sql}: {error}");
        assert!(server.peak_memory_kib() < 320 << 10, "{sql}: {} KiB", server.peak_memory_kib());
    }
}

#[test]
fn many_such_statements_at_once_cost_only_their_owners() {
    let server = Server::with(&[SMALL]);
    let mut bystander = server.connect();
    thread::scope(|scope| {
        let careless = Vec::from_iter(TOO_LARGE.iter().map(|sql| {
            let mut client = server.connect();
            scope.spawn(move || assert_error(client.try_query(sql).map(|rows| rows.len()), "[OUT_OF_MEMORY]"))
        }));
        while !careless.iter().all(|thread| thread.is_finished()) {
            let sql = "SELECT count(*) FROM people a JOIN (SELECT id FROM people GROUP BY id ORDER BY id) b USING (id)";
            assert_eq!(bystander.query(sql), json!([[2]]));
        }
    });
    assert!(server.peak_memory_kib() < 400 << 10, "{} KiB", server.peak_memory_kib());
}

#[test]
fn a_result_many_times_the_memory_streams() {
    let server = Server::with(&["tailgate.memory.limit=32m"]);
    let rows = server.connect().try_query("SELECT lpad(string(id), 200, 'x') FROM range(500000)").unwrap();
    assert_eq!(rows.len(), 500_000);
}

#[test]
fn spill_space_has_a_cap_and_is_cleared_after_a_failure() {
    let server = Server::with(&[SMALL, "tailgate.spill.limit=40m"]);
    for _ in 0..2 {
        assert_error(server.connect().try_query(ENDLESS_SORT), "three quarters of the 40.0 MiB of disk space");
        wait_for_spill_files(&server, false);
    }
}

#[test]
fn spill_files_are_cleared_after_a_cancel_and_a_kill() {
    let mut server = Server::with(&[SMALL]);
    let mut client = server.connect();
    let operation = client.start(ENDLESS_SORT);
    wait_for_spill_files(&server, true);
    client.cancel(&operation);
    wait_for_spill_files(&server, false);

    client.start(ENDLESS_SORT);
    wait_for_spill_files(&server, true);
    server.kill_and_restart();
    assert!(server.files("home/spill").is_empty());
}

#[test]
fn a_timeout_frees_the_threads_of_busy_joins_and_windows() {
    let server = Server::with(&["tailgate.cores=1"]);
    let frame = "OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING)";
    let wide = "OVER (ORDER BY id ROWS 5000 PRECEDING)";
    let keys = "(SELECT nullif(id % 2, 5) k FROM range(2000000))";
    for sql in [
        format!("SELECT count(*) FROM {keys} WHERE k NOT IN {keys}"),
        format!("SELECT max(p) FROM (SELECT percentile(id, 0.5) {frame} p FROM range(100000))"),
        format!("SELECT max(size(l)) FROM (SELECT collect_set(id % 9) {frame} l FROM range(100000))"),
        format!("SELECT max(size(l)) FROM (SELECT collect_list(id) {wide} l FROM range(1000000000))"),
    ] {
        let mut client = server.connect();
        let mut request = client.request(&sql);
        request.query_timeout = Some(2);
        assert_error(client.submit(request), "timeout");
        // It needs the one query thread.
        assert_eq!(client.query("SELECT count(*) FROM people"), json!([[2]]));
    }
}

#[test]
fn groups_by_a_stored_integer_spill_like_others() {
    let server = Server::with(&[SMALL]);
    let mut client = server.connect();
    client.query("CREATE TABLE t AS SELECT id * 7 % 600000 k, id v FROM range(1200000)");
    let groups = "SELECT k, count(*) n, sum(v) s, max(v) - min(v) d, avg(v) a FROM t GROUP BY k";
    let sql = format!("SELECT count(*), min(n), sum(s), min(d), max(a) FROM ({groups})");
    assert!(client.query(&format!("EXPLAIN {sql}")).to_string().contains("slots="));
    let (rows, log) = rows_and_log(&mut client, &sql);
    assert_eq!(rows, json!([[600_000, 2, 719_999_400_000_i64, 600_000, 899_999.0]]));
    assert!(log.contains("is spilling to disk"), "{log}");
}

#[test]
fn a_window_goes_on_row_by_row_at_a_partition_that_is_too_large_to_hold() {
    let window = "rank() OVER (PARTITION BY least(id DIV 10, 5) ORDER BY id DIV 2) r";
    let sql = format!("SELECT count(*), max(r), count_if(r = 1) FROM (SELECT {window} FROM range(600050))");
    assert_eq!(Server::with(&["tailgate.memory.limit=32m"]).connect().query(&sql), json!([[600_050, 599_999, 12]]));
}

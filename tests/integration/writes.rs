//! Writes that fail, are canceled or meet others, and the folders that they leave.

use std::fs;

use serde_json::json;
use tailgate::hs2::wire::{TFetchOrientation, TOperationHandle, TOperationState};

use crate::client::{Client, assert_error};
use crate::server::{Server, eventually, tailgate};

/// Writes for hours unless it is stopped, and few rows.
const ENDLESS_ROWS: &str = "SELECT id FROM range(100000000000000) WHERE id % 1000 = 0";

fn with_table(server: &Server, rows: u64) -> Client {
    let mut client = server.connect();
    client.query(&format!("CREATE TABLE t AS SELECT id FROM range({rows})"));
    client
}

fn count(client: &mut Client, table: &str) -> u64 {
    client.query(&format!("SELECT count(*) FROM {table}"))[0][0].as_u64().unwrap()
}

/// Starts `sql` and leaves it waiting in the queue, planned, until what is returned second is called.
fn queued(server: &Server, client: &mut Client, sql: &str) -> (TOperationHandle, impl FnOnce() + use<>) {
    let mut other = server.connect();
    let blocker = other.start(crate::server::ENDLESS);
    (client.start(sql), move || other.cancel(&blocker))
}

#[test]
fn a_write_reports_its_rows_and_leaves_hives_layout() {
    let server = Server::start();
    let mut client = server.connect();
    client.query("CREATE DATABASE shop");
    client.query("CREATE TABLE shop.t (id INT, city STRING) PARTITIONED BY (city)");
    let insert = client.start("INSERT INTO shop.t VALUES (1, 'a/b'), (2, NULL), (3, 'a/b')");
    let status = client.wait(&insert);
    assert_eq!((status.num_modified_rows, status.has_result_set), (Some(3), Some(false)));
    assert!(client.log(&insert).iter().any(|line| line.contains("Committed 3 rows to shop.t, in 2 files")));
    assert_eq!(server.rows_on_disk("home/warehouse/shop.db/t/city=a%2Fb"), 2);
    assert_eq!(server.rows_on_disk("home/warehouse/shop.db/t/city=__HIVE_DEFAULT_PARTITION__"), 1);
    client.query("DROP DATABASE shop CASCADE");
    assert!(!server.path("home/warehouse/shop.db").exists());
}

#[test]
fn rows_scattered_over_many_partitions_make_one_file_for_each_and_task() {
    let server = Server::start();
    let mut client = server.connect();
    // More than a task's buffer, with one large partition among many small ones.
    let rows = "SELECT id, repeat('x', 2000) || id AS text, IF(id % 2 = 0, 0, id % 100) AS p FROM range(80000)";
    client.query(&format!("CREATE TABLE t PARTITIONED BY (p) AS {rows}"));
    assert_eq!(count(&mut client, &format!("(TABLE t INTERSECT {rows})")), 80_000);
    assert_eq!(server.rows_on_disk("home/warehouse/t"), 80_000);
    assert!(server.files("home/warehouse/t").len() <= 2 * 51);
}

#[test]
fn a_failed_or_canceled_write_leaves_nothing() {
    let server = Server::start();
    let mut client = with_table(&server, 10);
    let files = server.files("home/warehouse");
    let failing = "SELECT 1 DIV (50000 - id) AS id FROM range(100000)";
    for verb in ["INSERT INTO t", "INSERT OVERWRITE t", "CREATE OR REPLACE TABLE t AS", "CREATE TABLE u AS"] {
        assert_error(client.execute(&format!("{verb} {failing}")), "DIVIDE_BY_ZERO");
        assert_eq!(server.files("home/warehouse"), files, "{verb}");

        let endless = client.start(&format!("{verb} {ENDLESS_ROWS}"));
        eventually(|| (server.files("home/warehouse") != files).then_some(()));
        assert_eq!(count(&mut server.connect(), "t"), 10);
        client.cancel(&endless);
        eventually(|| (server.files("home/warehouse") == files && server.staging_folders().is_empty()).then_some(()));
    }
    assert_eq!(client.query("SHOW TABLES LIKE 't|u'"), json!([["t"]]));
    eventually(|| (!server.path("home/warehouse/u").exists()).then_some(()));
}

#[test]
fn a_write_that_the_disk_cannot_take_leaves_the_table_as_it_was() {
    let server = Server::with_files_up_to(1 << 20);
    let mut client = server.connect();
    client.query("CREATE TABLE t AS SELECT 'kept' AS text");
    assert_error(
        client.execute("INSERT OVERWRITE t SELECT md5(string(id)) FROM range(100000)"),
        "[IO_ERROR] cannot write",
    );
    client.query("INSERT INTO t VALUES ('later')");
    assert_eq!(client.query("TABLE t ORDER BY text"), json!([["kept"], ["later"]]));
    assert_eq!(server.files("home/warehouse/t").len(), 2);
}

#[test]
fn a_reader_keeps_its_table_through_an_overwrite_and_a_drop() {
    let server = Server::with(&["tailgate.result.buffer.size=1k"]);
    let (mut reader, mut writer) = (server.connect(), server.connect());
    writer.query("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id % 40 AS p FROM range(400000)");
    let reading = reader.execute("SELECT id FROM t").unwrap();
    let first = reader.fetch(&reading, TFetchOrientation::FETCH_NEXT, 1).unwrap();

    writer.query("INSERT OVERWRITE t SELECT -id, 0 FROM t WHERE id < 3");
    assert_eq!(count(&mut writer, "t"), 3);
    assert_eq!(count(&mut writer, &format!("parquet.`{}`", server.path("home/warehouse/t").display())), 3);
    writer.query("DROP TABLE t");
    writer.query("CREATE TABLE t AS SELECT 1 AS id");

    let ids = first.into_iter().chain(reader.fetch_all(&reading).unwrap()).map(|row| row[0].as_i64().unwrap());
    assert_eq!(ids.sum::<i64>(), 399_999 * 400_000 / 2);
    eventually(|| (!server.path("home/warehouse/t").exists()).then_some(()));
    assert_eq!((count(&mut writer, "t"), server.rows_on_disk("home/warehouse")), (1, 1));
}

#[test]
fn a_reader_sees_every_write_whole() {
    let server = Server::start();
    let rows = |tag: u32| format!("SELECT {tag} AS tag, id % 8 AS p FROM range(64)");
    server.connect().query(&format!("CREATE TABLE t PARTITIONED BY (p) AS {}", rows(0)));
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            let mut client = server.connect();
            let verbs = ["INSERT OVERWRITE t", "INSERT INTO t", "CREATE OR REPLACE TABLE t PARTITIONED BY (p) AS"];
            (1..30).for_each(|tag| drop(client.query(&format!("{} {}", verbs[tag as usize % 3], rows(tag)))));
        });
        let mut client = server.connect();
        while !writer.is_finished() {
            let counts = client.try_query("SELECT count(*) FROM t GROUP BY tag").unwrap();
            assert!((1..=2).contains(&counts.len()) && counts.iter().all(|row| row[0] == 64), "{counts:?}");
        }
    });
}

#[test]
fn concurrent_inserts_all_land() {
    let server = Server::start();
    let mut client = with_table(&server, 0);
    let inserts: Vec<_> = (0..20).map(|_| client.start("INSERT INTO t SELECT id FROM range(100)")).collect();
    for insert in &inserts {
        assert_eq!(client.wait(insert).operation_state, Some(TOperationState::FINISHED_STATE));
    }
    assert_eq!(count(&mut client, "t"), 2000);
}

#[test]
fn a_write_fails_rather_than_undo_one_that_committed_first() {
    let server = Server::with(&["tailgate.statement.max.running=1"]);
    let mut client = server.connect();
    let cases = [
        ("INSERT OVERWRITE t SELECT id + 1, p FROM t", "TRUNCATE TABLE t PARTITION (p = 0)", Some("wrote to"), 5),
        ("CREATE OR REPLACE TABLE t AS TABLE t", "ALTER TABLE t DROP PARTITION (p = 0)", Some("wrote to"), 5),
        ("INSERT INTO t VALUES (1, 1)", "CREATE OR REPLACE TABLE t (id INT)", Some("dropped or replaced"), 0),
        ("INSERT OVERWRITE t PARTITION (p = 1) VALUES (1)", "TRUNCATE TABLE t PARTITION (p = 0)", None, 1),
        ("INSERT INTO t VALUES (1, 1)", "ALTER TABLE t ADD COLUMN more INT", None, 11),
    ];
    for (slow, quick, conflict, rows) in cases {
        client.query("CREATE OR REPLACE TABLE t PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(10)");
        let (waiting, release) = queued(&server, &mut client, slow);
        client.query(quick);
        release();
        let error = client.wait(&waiting).error_message;
        assert_eq!(error.is_some(), conflict.is_some(), "{slow}: {error:?}");
        assert!(
            error
                .iter()
                .zip(conflict)
                .all(|(error, what)| error.contains("[CONCURRENT_WRITE]") && error.contains(what))
        );
        assert_eq!(count(&mut client, "t"), rows, "{slow}");
        eventually(|| (server.rows_on_disk("home/warehouse") == rows).then_some(()));
    }
}

#[test]
fn an_external_table_is_its_folder_and_outlives_its_drop() {
    let server = Server::with(&["tailgate.writable.folders=$ROOT/shared"]);
    let (mut client, folder) = (server.connect(), server.path("shared/t"));
    let location = format!("USING csv PARTITIONED BY (p) LOCATION '{}'", folder.display());
    client.query(&format!("CREATE TABLE t {location} AS SELECT 1 AS id, 'a' AS p"));
    server.write("shared/t/p=b/theirs.csv", "2\n");
    assert_eq!(count(&mut client, "t"), 2);
    assert_error(client.execute(&format!("CREATE TABLE u {location} AS TABLE t")), "is not empty");
    assert_error(client.execute("TRUNCATE TABLE t"), "external table");

    client.query("ALTER TABLE t DROP PARTITION (p = 'b')");
    assert_eq!(client.query("SHOW PARTITIONS t"), json!([["p=a"]]));
    client.query("MSCK REPAIR TABLE t");
    assert_eq!(count(&mut client, "t"), 2);
    client.query("INSERT OVERWRITE t PARTITION (p = 'a') VALUES (3), (4)");
    client.query("DROP TABLE t");
    let mut texts: Vec<_> = server.files("shared").iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    texts.sort();
    assert_eq!(texts, ["2\n", "3\n4\n"]);
}

#[test]
fn nothing_is_written_or_deleted_outside_the_allowed_folders() {
    let server = Server::with(&["tailgate.writable.folders=$ROOT/shared"]);
    let mut client = with_table(&server, 1);
    let mut create = |name: &str, path: &str| {
        let location = server.path(path);
        client.execute(&format!(
            "CREATE TABLE {name} (id INT, p INT) USING csv PARTITIONED BY (p) LOCATION '{}'",
            location.display()
        ))
    };
    server.write("data/theirs/p=1/a.csv", "1\n");
    create("read_only", "data/theirs").unwrap();
    create("linked", "shared/linked").unwrap();
    std::os::unix::fs::symlink(server.path("data/theirs/p=1"), server.path("shared/linked/p=1")).unwrap();
    assert_error(create("x", "elsewhere"), "INSUFFICIENT_PRIVILEGE");
    assert_error(create("x", "home/warehouse/t/inside"), "overlaps the managed table default.t");
    assert_error(create("x", "home/warehouse/any.db"), "holds managed tables");

    assert_error(client.execute("INSERT INTO read_only VALUES (1, 1)"), "--writable");
    assert_error(client.execute("INSERT INTO people VALUES (3, 'cy')"), "read-only");
    assert_error(client.execute("INSERT INTO linked VALUES (1, 1)"), "through a link");
    assert_error(client.execute("INSERT OVERWRITE linked VALUES (1, 2)"), "through a link");
    client.query("CREATE TABLE dots PARTITIONED BY (p) AS SELECT 1 AS id, '../../..' AS p");
    assert_eq!(client.query("SELECT p FROM dots"), json!([["../../.."]]));
    assert_eq!(server.files("data/theirs"), [server.path("data/theirs/p=1/a.csv")]);
    assert_eq!(server.files("shared"), [] as [std::path::PathBuf; 0]);
}

#[test]
fn a_home_can_be_moved_and_a_newer_warehouse_is_refused() {
    let mut server = Server::start();
    with_table(&server, 3).query("CREATE VIEW v AS SELECT sum(id) AS total FROM t");
    let mut other = Server::start();
    server.kill();
    other.kill();
    server.exit_status();
    other.exit_status();
    fs::remove_dir_all(other.path("home")).unwrap();
    fs::rename(server.path("home"), other.path("home")).unwrap();
    other.kill_and_restart();
    assert_eq!(other.connect().query("TABLE v"), json!([[3]]));

    server.write("home/warehouse/_tailgate_version", "2\n");
    let output = tailgate().args(["serve", "--port", "0", "--home"]).arg(server.path("home")).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("has format version 2, written by a newer Tailgate"));
}

#[test]
fn a_shutdown_lets_a_commit_end() {
    let mut server = Server::with(&["tailgate.shutdown.timeout=0"]);
    let mut client = server.connect();
    client.query("CREATE TABLE t (id INT, p INT) USING csv PARTITIONED BY (p)");
    // Deleting them keeps the commit busy.
    (0..5000).for_each(|file| server.write(&format!("home/warehouse/t/p=0/{file:04}.csv"), "1\n"));
    let watched = [0, 2500, 4999].map(|file| server.path(&format!("home/warehouse/t/p=0/{file:04}.csv")));
    client.start("INSERT OVERWRITE t VALUES (2, 1)");
    while watched.iter().all(|file| file.exists()) {
        assert!(client.try_query("SHOW PROCESSLIST").is_ok());
    }
    server.terminate();
    server.exit_status();
    server.kill_and_restart();
    assert_eq!(server.connect().query("TABLE t"), json!([[2, 1]]));
}

#[test]
fn a_write_that_could_not_be_cleared_does_not_claim_a_later_table() {
    let mut server = Server::start();
    with_table(&server, 3);
    server.kill();
    server.exit_status();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let catalog =
            sqlx::SqlitePool::connect(&format!("sqlite:{}", server.path("home/catalog.db").display())).await.unwrap();
        sqlx::query("INSERT INTO writes VALUES ('failed-1', 't', 1)").execute(&catalog).await.unwrap();
        catalog.close().await;
    });
    server.kill_and_restart();
    assert_eq!(count(&mut server.connect(), "t"), 3);
}

#[test]
fn a_managed_table_behind_a_link_keeps_its_rows() {
    let server = Server::with(&["tailgate.writable.folders=$ROOT/shared"]);
    let mut client = with_table(&server, 2);
    fs::rename(server.path("home/warehouse/t"), server.path("shared/t")).unwrap();
    std::os::unix::fs::symlink(server.path("shared/t"), server.path("home/warehouse/t")).unwrap();
    client.query("INSERT INTO t VALUES (2)");
    assert_eq!(count(&mut client, "t"), 3);
    client.query("CREATE OR REPLACE TABLE t AS SELECT 1 AS id");
    assert_eq!((count(&mut client, "t"), server.rows_on_disk("shared")), (1, 1));
}

#[test]
fn an_overwrite_deletes_only_the_files_that_it_replaces() {
    let server = Server::with(&["tailgate.writable.folders=$ROOT/shared"]);
    let mut client = server.connect();
    let location = server.path("shared/day=1");
    client.query(&format!("CREATE TABLE t (id INT) USING csv LOCATION '{}'", location.display()));
    server.write("shared/day=1/rows.csv", "1\n");
    client.query("INSERT OVERWRITE t SELECT 1 WHERE false");
    assert_eq!(count(&mut client, "t"), 0, "the table's own folder looks like a partition");

    server.write("shared/day=1/rows.csv", "1\n");
    server.write("shared/day=1/notes.json", "{}");
    assert_error(client.execute("INSERT OVERWRITE t VALUES (2)"), "Keep one format");
    fs::remove_file(location.join("notes.json")).unwrap();
    std::os::unix::fs::symlink("rows.csv", location.join("link.csv")).unwrap();
    assert_error(client.execute("INSERT OVERWRITE t VALUES (2)"), "through a link");
    fs::remove_file(location.join("link.csv")).unwrap();
    assert_eq!(client.query("TABLE t"), json!([[1]]));
}

#[test]
fn a_new_file_with_the_name_of_a_replaced_one_is_kept() {
    let mut server = Server::with(&["tailgate.writable.folders=$ROOT/shared"]);
    let (mut reader, mut writer) = (server.connect(), server.connect());
    server.write("shared/t/rows.csv", "1\n");
    writer.query(&format!("CREATE TABLE t (id INT) USING csv LOCATION '{}'", server.path("shared/t").display()));
    reader.execute("SELECT * FROM t, range(100000000000)").unwrap();
    writer.query("INSERT OVERWRITE t VALUES (2)");
    assert!(server.path("shared/t/rows.csv").exists());
    server.write("shared/t/rows.csv", "30\n");
    assert_eq!(writer.query("TABLE t ORDER BY id"), json!([[2], [30]]));
    server.kill_and_restart();
    assert_eq!(server.connect().query("TABLE t ORDER BY id"), json!([[2], [30]]));
}

#[test]
fn no_partition_is_named_like_a_hidden_file() {
    let server = Server::start();
    let mut client = server.connect();
    client.query("CREATE TABLE t (id INT, `.a` STRING, `_partition-b` STRING) PARTITIONED BY (`.a`, `_partition-b`)");
    client.query("INSERT INTO t VALUES (1, 'x', 'y._COPYING_')");
    assert_eq!(client.query("TABLE t"), json!([[1, "x", "y._COPYING_"]]));
}

//! Conversations in `tests/transcripts`. A line `ana> SQL` sends a statement in ana's session, and
//! `! restart` kills and restarts the server. All else is the answer, which `UPDATE_EXPECT=1` fills in.

use std::collections::HashMap;
use std::path::Path;

use serde_json::json;
use tailgate::hs2::wire::TExecuteStatementReq;

use crate::client::{assert_error, map};
use crate::server::Server;

fn converse(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/transcripts").join(name);
    let mut server = Server::start();
    server.write("data/visits/day=2024-01-01/part.json", r#"{"page": "home"}"#);
    server.write("data/visits/day=2024-01-02/part.json", r#"{"page": "shop"}"#);
    server.write("outside.csv", "secret\n");
    std::os::unix::fs::symlink(server.path("outside.csv"), server.path("data/link.csv")).unwrap();
    let root = server.root.path().canonicalize().unwrap().display().to_string();

    let (mut clients, mut transcript) = (HashMap::new(), String::new());
    for line in std::fs::read_to_string(&path).unwrap().lines() {
        if let Some((user @ ("ana" | "ben"), sql)) = line.split_once("> ") {
            let client = clients
                .entry(user.to_owned())
                .or_insert_with(|| server.connect_with(&[("hive.server2.proxy.user", user)]));
            let answer = match client.execute(&sql.replace("$ROOT", &root)) {
                Ok(operation) if operation.has_result_set => client.table(&operation),
                Ok(_) => "ok\n".into(),
                Err(error) => format!("error {error}\n"),
            };
            transcript += &format!("{line}\n{}\n", answer.replace(&root, "$ROOT"));
        } else if line == "! restart" {
            server.kill_and_restart();
            clients.clear();
            transcript += "! restart\n\n";
        } else if line.starts_with("-- ") {
            transcript += &format!("{line}\n");
        }
    }
    expect_test::expect_file![path].assert_eq(&transcript);
}

#[test]
fn settings_and_variables() {
    converse("settings.txt");
}

#[test]
fn databases_tables_and_views() {
    converse("catalog.txt");
}

#[test]
fn refusals() {
    converse("refusals.txt");
}

#[test]
fn settings_come_from_the_login_and_an_overlay_lasts_one_statement() {
    let server = Server::start();
    let mut client = server.connect_with(&[
        ("set:hivevar:a", "1"),
        ("set:hiveconf:b", "2"),
        ("c", "3"),
        ("use:catalog", "spark_catalog"),
    ]);
    let sql = "SELECT '${a}${hiveconf:b}${c}', CAST(0 AS TIMESTAMP)";
    let overlay = map(&[("c", "4"), ("spark.sql.session.timeZone", "Asia/Tokyo"), ("unknown", "")]);
    let operation = client.submit(TExecuteStatementReq { conf_overlay: Some(overlay), ..client.request(sql) }).unwrap();
    assert_eq!(json!(client.fetch_all(&operation).unwrap()), json!([["124", "1970-01-01 09:00:00"]]));
    client.query("SET c=5");
    client.query("RESET");
    assert_eq!(client.query(sql), json!([["123", "1970-01-01 00:00:00"]]));
}

#[test]
fn kyuubis_driver_gets_and_sets_the_catalog_and_schema() {
    let server = Server::start();
    let mut client = server.connect();
    client.query("CREATE DATABASE shop");
    let mut call = |key: &str, value| {
        let overlay = map(&[(&format!("kyuubi.operation.{key}"), value)]);
        let operation =
            client.submit(TExecuteStatementReq { conf_overlay: Some(overlay), ..client.request("_NOT_SQL") })?;
        client.fetch_all(&operation).map(|rows| json!(rows))
    };
    assert_eq!(call("set.current.catalog", "spark_catalog"), Ok(json!([])));
    assert_eq!(call("get.current.catalog", ""), Ok(json!([["spark_catalog"]])));
    assert_error(call("set.current.database", "shop`; --"), "SCHEMA_NOT_FOUND");
    assert_eq!(call("set.current.database", "shop"), Ok(json!([])));
    assert_eq!(call("get.current.database", ""), Ok(json!([["shop"]])));
}

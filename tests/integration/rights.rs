//! Read and write rights, and each way around them that SQL offers.

use std::io::Write;
use std::os::unix::fs::symlink;

use argon2::password_hash::PasswordHasher;
use argon2::{Argon2, Params};
use serde_json::json;
use tailgate::hs2::wire::*;
use tempfile::NamedTempFile;

use crate::client::{Client, V10, assert_error, rpc};
use crate::server::{Server, tailgate};

const DENIED: &str = "42501 [INSUFFICIENT_PRIVILEGE] Permission denied";

/// Every user's password is the user's name. The hashes are weak ones, which are quick to check.
fn passwords() -> NamedTempFile {
    let (mut file, argon2) = (NamedTempFile::new().unwrap(), Argon2::from(Params::new(8, 1, 1, None).unwrap()));
    for user in ["ana", "ben", "cy", "root"] {
        writeln!(file, "{user}:{}", argon2.hash_password(user.as_bytes()).unwrap()).unwrap();
    }
    file
}

fn log_in(server: &Server, user: &str) -> Client {
    Client::request_session(rpc(server.port), TOpenSessionReq::new(V10, user.to_owned(), user.to_owned(), None))
        .unwrap()
}

/// Ana writes `sales`, which Cy's group reads. Ben writes `own`, which everybody reads. Only Cy has no `default`.
struct Team {
    server: Server,
    root: String,
    _passwords: NamedTempFile,
}

impl Team {
    fn new() -> Self {
        let passwords = passwords();
        let server = Server::with(&[
            &format!("tailgate.authentication.password.file={}", passwords.path().display()),
            "tailgate.writable.folders=$ROOT/shared",
            "tailgate.admin.users=root",
            "tailgate.groups=analysts=cy",
            "tailgate.rights.default.read=ana, ben",
            "tailgate.rights.Sales.write=ana",
            "tailgate.rights.sales.read=@analysts",
            "tailgate.rights.own.write=ben, cy",
            "tailgate.rights.own.read=*",
        ]);
        let team =
            Self { root: server.path("").canonicalize().unwrap().display().to_string(), server, _passwords: passwords };
        team.allowed("ben", &["CREATE DATABASE own", "CREATE TABLE own.mine AS SELECT 1 AS a"]);
        team.allowed(
            "ana",
            &[
                "CREATE DATABASE sales",
                "CREATE TABLE sales.orders AS SELECT 7 AS a",
                "CREATE TABLE sales.outside USING csv PARTITIONED BY (p) LOCATION '$S/in/outside' AS SELECT 8 a, 1 p",
                "CREATE VIEW sales.recent AS SELECT * FROM sales.orders",
            ],
        );
        team
    }

    fn login(&self, user: &str) -> Client {
        log_in(&self.server, user)
    }

    fn text(&self, sql: &str) -> String {
        let folders = [("$W", "home/warehouse"), ("$S", "shared"), ("$D", "data")];
        folders.iter().fold(sql.into(), |sql, (name, folder)| sql.replace(name, &format!("{}/{folder}", self.root)))
    }

    fn allowed(&self, user: &str, statements: &[&str]) {
        let mut client = self.login(user);
        for sql in statements {
            client.try_query(&self.text(sql)).unwrap_or_else(|error| panic!("{user}: {sql}: {error}"));
        }
    }

    fn denied(&self, user: &str, statements: &[&str]) {
        let mut client = self.login(user);
        for sql in statements {
            let outcome = client.try_query(&self.text(sql));
            assert!(outcome.as_ref().is_err_and(|error| error.starts_with(DENIED)), "{user}: {sql}: {outcome:?}");
        }
    }
}

const READS: &[&str] = &[
    "SELECT * FROM sales.orders",
    "SELECT * FROM spark_catalog.SALES.outside",
    "SELECT (SELECT max(a) FROM sales.recent)",
    "EXPLAIN SELECT * FROM sales.orders",
    "CREATE TEMPORARY VIEW v AS SELECT * FROM sales.orders",
    "CACHE TABLE sales.orders",
    "CREATE TABLE own.copy AS SELECT * FROM sales.orders",
    "CREATE TABLE own.alike LIKE sales.orders",
    "INSERT INTO own.mine SELECT * FROM sales.orders",
    "DESCRIBE sales.orders",
    "DESCRIBE DATABASE sales",
    "SHOW TABLES IN sales",
    "SHOW TABLE EXTENDED IN sales LIKE '*'",
    "SHOW COLUMNS IN sales.orders",
    "SHOW PARTITIONS sales.outside",
    "SHOW CREATE TABLE sales.recent",
    "SHOW TBLPROPERTIES sales.orders",
    "SELECT * FROM parquet.`$W/sales.db/orders`",
    "SELECT * FROM parquet.`file:$W/own.db/../sales.db/orders`",
    "SELECT * FROM parquet.`sales.db/orders`",
    "SELECT * FROM csv.`$S/in/outside`",
    "SELECT * FROM csv.`$S/in/outside/p=1`",
    "USE sales",
];

const WRITES: &[&str] = &[
    "INSERT INTO sales.orders VALUES (1)",
    "INSERT OVERWRITE sales.outside VALUES (1, 1)",
    "TRUNCATE TABLE sales.orders",
    "ALTER TABLE sales.outside ADD PARTITION (p = 2)",
    "ALTER TABLE sales.outside DROP PARTITION (p = 2)",
    "ALTER TABLE sales.orders ADD COLUMNS (b INT)",
    "COMMENT ON TABLE sales.orders IS 'x'",
    "CREATE TABLE sales.new (a INT)",
    "CREATE OR REPLACE TABLE sales.orders AS SELECT 1 AS a",
    "CREATE OR REPLACE VIEW sales.recent AS SELECT 1 AS a",
    "ALTER VIEW sales.recent AS SELECT 2 AS a",
    "DROP VIEW sales.recent",
    "DROP TABLE IF EXISTS sales.orders",
    "DROP DATABASE sales CASCADE",
];

#[test]
fn reading_needs_the_read_right_and_changing_the_write_right() {
    let team = Team::new();
    team.denied("ben", READS);
    team.denied("ben", WRITES);
    team.allowed("cy", READS);
    team.denied("cy", WRITES);
    team.denied("cy", &["SELECT * FROM people", "SHOW TABLES", "SELECT * FROM csv.`$D/people.csv`"]);
    team.denied("ana", &["CREATE TABLE t (a INT)", "CREATE DATABASE unnamed"]);
    team.allowed("root", &["CREATE DATABASE unnamed", "SELECT * FROM sales.orders"]);
    team.allowed("ana", WRITES);
}

#[test]
fn a_view_gives_no_right_to_what_it_reads() {
    let team = Team::new();
    team.allowed(
        "cy",
        &[
            "CREATE VIEW own.by_name AS SELECT * FROM sales.orders",
            "CREATE VIEW own.by_path AS SELECT * FROM parquet.`$W/sales.db/orders`",
            "CREATE VIEW own.nested AS SELECT count(*) AS n FROM own.by_name",
            "SELECT * FROM own.nested, own.by_path",
        ],
    );
    team.denied("ben", &["SELECT * FROM own.by_name", "SELECT * FROM own.by_path", "SELECT * FROM own.nested"]);
}

#[test]
fn a_location_reaches_no_other_databases_files() {
    let team = Team::new();
    let tables = [
        "CREATE TABLE own.t USING parquet LOCATION '$W/sales.db/orders'",
        "CREATE TABLE own.t (a INT) USING parquet LOCATION '../sales.db/new'",
        "CREATE TABLE own.t (a INT) USING parquet LOCATION '$W'",
        "CREATE TABLE own.t USING csv OPTIONS (path '$S/in/outside')",
        "CREATE TABLE own.t USING csv OPTIONS (path '$S/in/outside/p=1')",
        "CREATE TABLE own.t USING csv OPTIONS (path '$S/in', recursiveFileLookup 'true')",
        "CREATE TABLE own.t USING csv LOCATION '$S/in/outside/p=2' AS SELECT 1 AS a",
        "CREATE TABLE own.t USING csv LOCATION '$W/sales.db/new' AS SELECT 1 AS a",
        "CREATE TABLE own.t LIKE own.mine LOCATION '$S/in/outside'",
    ];
    team.denied("ben", &tables);
    team.denied("cy", &tables);
    team.denied("ben", &["SELECT * FROM csv.`$S/in`", "SELECT * FROM parquet.`$W`"]);

    team.server.write("shared/dropped/a.csv", "1\n");
    let over_data = ["CREATE TABLE own.found USING csv LOCATION '$D/people.csv'"];
    team.denied("cy", &over_data);
    team.allowed("ben", &over_data);
    team.allowed("cy", &["SELECT * FROM own.found", "CREATE TABLE own.new USING csv LOCATION '$S/new' AS SELECT 1 a"]);

    // Its table could delete the files, and Ben only reads `default`.
    let over_writable = ["CREATE TABLE own.dropped USING csv LOCATION '$S/dropped'"];
    team.denied("ben", &over_writable);
    team.allowed("root", &over_writable);
    team.denied("root", &["CREATE TABLE own.second (a INT, p INT) USING csv LOCATION '$S/in/outside'"]);

    team.server.write("shared/running/_tailgate-1/a.csv", "1\n");
    team.denied("ben", &["SELECT * FROM csv.`$S/running/_tailgate-1`"]);
    std::fs::remove_dir_all(team.text("$S")).and_then(|()| std::fs::create_dir(team.text("$S"))).unwrap();
    team.allowed("root", &["DROP TABLE sales.outside", "DROP TABLE own.new", "DROP TABLE own.dropped"]);
    team.denied("ben", &["CREATE TABLE own.everything (a INT) USING csv LOCATION '$S'"]);
}

#[test]
fn a_link_gives_no_right_to_where_it_leads() {
    let team = Team::new();
    team.allowed("ben", &["CREATE TABLE own.parts (a INT, p INT) PARTITIONED BY (p)"]);
    let link = |target: &str, link: &str| symlink(team.text(target), team.text(link)).unwrap();
    link("$W/sales.db/orders", "$D/linked");
    link("$W/sales.db/orders", "$W/own.db/parts/p=1");
    link("$S/in", "$S/alias");
    team.allowed("ana", &["CREATE TABLE sales.aliased USING csv LOCATION '$S/alias/aliased' AS SELECT 1 AS a"]);
    let reads = [
        "SELECT * FROM linked",
        "SELECT * FROM parquet.`$D/linked`",
        "SELECT * FROM own.parts",
        "SELECT * FROM csv.`$S/alias/outside`",
        "SELECT * FROM csv.`$S/in/aliased`",
    ];
    team.denied("ben", &reads);
    team.allowed("ana", &reads);
}

#[test]
fn a_rename_needs_both_databases_and_takes_the_files_along() {
    let team = Team::new();
    team.denied("cy", &["ALTER TABLE sales.orders RENAME TO own.orders", "ALTER TABLE own.mine RENAME TO sales.mine"]);
    team.allowed("root", &["ALTER TABLE own.mine RENAME TO sales.mine"]);
    team.denied("ben", &["SELECT * FROM parquet.`$W/own.db/mine`", "SELECT * FROM parquet.`$W/own.db`"]);
    team.allowed("ana", &["SELECT * FROM parquet.`$W/own.db/mine`", "INSERT INTO sales.mine VALUES (2)"]);
}

#[test]
fn listings_and_errors_show_nothing_of_a_closed_database() {
    let team = Team::new();
    let mut ben = team.login("ben");
    assert_eq!(ben.query("SHOW DATABASES"), json!([["default"], ["own"]]));
    let session = ben.session.clone();
    let calls = [
        ben.rpc.get_schemas(TGetSchemasReq::new(session.clone(), None, None)).unwrap().operation_handle,
        ben.rpc.get_tables(TGetTablesReq::new(session.clone(), None, None, None, None)).unwrap().operation_handle,
        ben.rpc.get_columns(TGetColumnsReq::new(session, None, None, None, None)).unwrap().operation_handle,
    ];
    for table in calls.map(|call| ben.table(&call.unwrap())) {
        assert!(table.contains("own") && !table.contains("sales"), "{table}");
    }
    for source in ["sales.NAME", "parquet.`$W/sales.db/NAME`"] {
        let [found, missing] = ["orders", "orderz"].map(|name| {
            let sql = team.text(&format!("SELECT wrong FROM {source}")).replace("NAME", name);
            ben.try_query(&sql).unwrap_err().replace(name, "NAME")
        });
        assert_eq!(found, missing);
    }
    assert_error(ben.try_query("SET tailgate.rights.sales.read=ben"), "a session cannot change it");
}

#[test]
fn without_rights_every_user_has_them_all_and_without_logins_there_are_none_to_give() {
    let passwords = passwords();
    let server = Server::with(&[&format!("tailgate.authentication.password.file={}", passwords.path().display())]);
    log_in(&server, "ana").query("CREATE DATABASE sales");
    log_in(&server, "ben").query("CREATE TABLE sales.copy AS SELECT * FROM people");

    let arguments = ["serve", "--port", "0", "--set", "tailgate.rights.sales.read=ana", "--home"];
    let refused = tailgate().args(arguments).arg(server.path("other")).output().unwrap();
    assert!(!refused.status.success());
    assert!(String::from_utf8(refused.stderr).unwrap().contains("tailgate.rights needs logins"));
}

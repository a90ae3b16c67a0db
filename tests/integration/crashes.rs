//! The server is killed in the middle of writes, again and again, and must come back with a whole table each time.

use std::collections::BTreeMap;
use std::time::Duration;

use tailgate::hs2::wire::TTCLIServiceSyncClient;

use crate::client::{Client, checked};
use crate::server::Server;

const SEED: u64 = 20_240_229;
const KILLS: usize = 200;
const PARTITIONS: u64 = 4;

/// The table's name, and how many rows each statement has in each partition.
#[derive(Clone, Debug, PartialEq)]
struct Model {
    name: &'static str,
    rows: BTreeMap<(u64, u64), u64>,
}

/// Knuth's linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % bound
    }
}

/// A statement, and the table that it leaves.
fn step(before: &Model, tag: u64, random: &mut Random) -> (String, Model) {
    let (name, mut after) = (before.name, before.clone());
    let (partitions, each, one) = (1 + random.below(PARTITIONS), 1 + random.below(300), random.below(PARTITIONS));
    let query = format!("SELECT {tag}L AS tag, id % {partitions} AS p FROM range({})", partitions * each);
    let mut added = Vec::from_iter(0..partitions);
    let sql = match random.below(9) {
        0..3 => format!("INSERT INTO {name} {query}"),
        3 => {
            after.rows.retain(|&(p, _), _| p >= partitions);
            format!("INSERT OVERWRITE {name} {query}")
        }
        4 | 5 => {
            after.rows.retain(|&(p, _), _| p != one);
            added = vec![one];
            format!("INSERT OVERWRITE {name} PARTITION (p = {one}) SELECT {tag} FROM range({each})")
        }
        6 => {
            after.rows.retain(|&(p, tag), _| p != one || tag % 2 == 0);
            added.clear();
            format!(
                "INSERT OVERWRITE {name} PARTITION (p = {one}) SELECT tag FROM {name} WHERE p = {one} AND tag % 2 = 0"
            )
        }
        7 => {
            after.rows.clear();
            format!("CREATE OR REPLACE TABLE {name} PARTITIONED BY (p) AS {query}")
        }
        _ => {
            after.name = if name == "t" { "u" } else { "t" };
            added.clear();
            format!("ALTER TABLE {name} RENAME TO {}", after.name)
        }
    };
    after.rows.extend(added.into_iter().map(|p| ((p, tag), each)));
    (sql, after)
}

fn observed(client: &mut Client) -> Model {
    let names = client.try_query("SHOW TABLES LIKE 't|u'").unwrap();
    assert_eq!(names.len(), 1, "{names:?}");
    let name = if names[0][0] == "t" { "t" } else { "u" };
    let counts = client.try_query(&format!("SELECT p, tag, count(*) FROM {name} GROUP BY ALL")).unwrap();
    let rows = counts.iter().map(|row| [0, 1, 2].map(|at| row[at].as_u64().unwrap()));
    Model { name, rows: rows.map(|[p, tag, count]| ((p, tag), count)).collect() }
}

#[test]
fn no_kill_tears_a_table_or_loses_an_acknowledged_row() {
    let mut server = Server::with(&["spark.sql.sources.partitionOverwriteMode=DYNAMIC"]);
    server.connect().query("CREATE TABLE t (tag BIGINT, p BIGINT) PARTITIONED BY (p)");
    let (mut model, mut random, mut tag) = (Model { name: "t", rows: BTreeMap::new() }, Random(SEED), 0);
    let (mut acknowledged, mut with_leftovers) = (0, 0);
    for kill in 0..KILLS {
        let (mut client, whole_steps, share) = (server.connect(), random.below(2), random.below(1200));
        let mut took = Duration::from_millis(20);
        // The kill comes at a random point of a statement, judging its length by the one before.
        let attempted = std::thread::scope(|scope| {
            for index in 0.. {
                tag += 1;
                let (sql, after) = step(&model, tag, &mut random);
                if index == whole_steps + 1 {
                    let (server, delay) = (&server, took * share as u32 / 1000);
                    scope.spawn(move || {
                        std::thread::sleep(delay);
                        server.kill();
                    });
                }
                let (started, request) = (std::time::Instant::now(), client.request(&sql));
                let Ok(response) = client.rpc.execute_statement(request) else { return Some((sql, after)) };
                checked(response.status).unwrap_or_else(|error| panic!("{sql}: {error}"));
                (model, took, acknowledged) = (after, started.elapsed(), acknowledged + 1);
            }
            None
        });
        let (sql, after) = attempted.unwrap();
        let rows_before_restart = server.rows_on_disk("home/warehouse");
        let had_staging = !server.staging_folders().is_empty();
        server.kill_and_restart();

        let found = observed(&mut server.connect());
        assert!(found == model || found == after, "kill {kill} in {sql}\nbefore {model:?}\nfound {found:?}");
        model = found;
        let rows: u64 = model.rows.values().sum();
        assert_eq!(
            (server.rows_on_disk("home/warehouse"), server.staging_folders()),
            (rows, vec![]),
            "kill {kill} in {sql}"
        );
        with_leftovers += usize::from(had_staging || rows_before_restart != rows);
    }
    println!("{acknowledged} statements were acknowledged, and {with_leftovers} of {KILLS} kills left files to clear");
    assert!(with_leftovers > 0, "no kill came during a write");
}

//! 100,000 statements from 64 clients that also fail, cancel and drop their sockets.
//!
//! Each statement has a number of its own, from which its rows follow, and which its log must show and no other's.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tailgate::hs2::wire::*;

use crate::client::{Client, FIRST, NEXT, Rows};
use crate::server::{ENDLESS, Server};
use crate::usage::Usage;
use crate::{Report, connect};

const STATEMENTS: u64 = 100_000;
/// Before the first measurement, so that code is paged in and caches are filled.
const WARM_UP: u64 = 5_000;
const CLIENTS: usize = 64;
const USERS: usize = 8;
const TABLE_ROWS: u64 = 10_000;
const EXPORT_ROWS: u64 = 30_000;

type Checked = Result<(), String>;

pub fn run(report: &mut Report) {
    // So that statements also wait in the queue, and for their readers.
    let server = Server::with(&["tailgate.statement.max.running=16", "tailgate.result.buffer.size=64k"]);
    let monitor = {
        let mut client = server.connect();
        let created = client.execute(&format!("CREATE TABLE numbers AS SELECT id FROM range({TABLE_ROWS})")).unwrap();
        let log = client.log(&created).concat();
        log.split_once("Tracking URL = http://").and_then(|(_, url)| url.split_once('/')).unwrap().0.to_owned()
    };
    let mut faults = crowd(&server, WARM_UP);
    let (before, start) = (Usage::at_rest(&server, &monitor), Instant::now());
    faults.extend(crowd(&server, STATEMENTS));
    let (seconds, after) = (start.elapsed().as_secs(), Usage::at_rest(&server, &monitor));

    faults.iter().take(10).for_each(|fault| eprintln!("{fault}"));
    report.figure("100,000 mixed statements from 64 clients", format!("{seconds} s"));
    report.target("Statements with a wrong row, outcome or log line", faults.len(), "0", faults.is_empty());
    for ((what, before), (_, after)) in before.counts.into_iter().zip(after.counts) {
        report.target(what, format!("{before} before, {after} after"), "as before", after <= before);
    }
    let (before, after, peak) = (before.megabytes, after.megabytes, server.peak_memory_kib() * 1024 / 1_000_000);
    let memory = format!("{before} MB before, {after} MB after, {peak} MB at most");
    report.target("Resident memory", memory, "within a tenth", after <= before + before / 10);
}

/// Returns the faults.
fn crowd(server: &Server, statements: u64) -> Vec<String> {
    let next = AtomicU64::new(0);
    let numbers = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < statements);
    std::thread::scope(|scope| {
        let clients = (0..CLIENTS).map(|index| scope.spawn(move || Player::new(server, index).play(numbers())));
        Vec::from_iter(clients).into_iter().flat_map(|client| client.join().unwrap()).collect()
    })
}

struct Player<'a> {
    server: &'a Server,
    user: String,
    client: Client,
    /// Its own, with the numbers of the statements that have written to it.
    table: String,
    written: Vec<[u64; 1]>,
    number: u64,
}

impl<'a> Player<'a> {
    fn new(server: &'a Server, index: usize) -> Self {
        let user = format!("user{}", index % USERS);
        let (client, table) = (server.connect_as(&user), format!("written{index}"));
        Self { server, user, client, table, written: Vec::new(), number: 0 }
    }

    fn play(mut self, numbers: impl Iterator<Item = u64>) -> Vec<String> {
        self.client.query(&format!("CREATE TABLE {} (n BIGINT)", self.table));
        let mut faults = Vec::new();
        for number in numbers {
            self.number = number;
            faults.extend(self.step().err().map(|fault| format!("statement {number}: {fault}")));
        }
        let stored = self.client.query(&format!("SELECT n FROM {} ORDER BY n", self.table));
        faults.extend(same(&stored, &json!(self.written)).err());
        self.client.query(&format!("DROP TABLE {}", self.table));
        faults
    }

    fn step(&mut self) -> Checked {
        let n = self.number;
        let export = format!("SELECT id FROM range({n}, {}) ORDER BY id", n + EXPORT_ROWS);
        // The factor spreads each kind over the clients.
        match n * 37 % 100 {
            0..45 => self.query(&format!("SELECT {n}, current_user()"), &json!([[n, self.user]])),
            45..60 => self.query(&format!("SELECT sum(id) FROM range({n}, {})", n + 100), &json!([[100 * n + 4950]])),
            60..70 => {
                let rows = Vec::from_iter((n % 997..TABLE_ROWS).step_by(997).map(|id| [id + n]));
                self.query(&format!("SELECT id + {n} FROM numbers WHERE id % 997 = {n} % 997 ORDER BY 1"), &json!(rows))
            }
            70 => self.query(&export, &Value::from_iter((n..n + EXPORT_ROWS).map(|id| [id]))),
            71 => {
                self.written.push([n]);
                self.query(&format!("INSERT INTO {} VALUES ({n})", self.table), &json!([]))
            }
            72..80 => {
                let operation = self.start(&format!("DESCRIBE QUERY SELECT 1 AS c{n}"))?;
                let rows = self.collect(&operation, &["Finished in"])?;
                same(&json!(rows?), &json!([[format!("c{n}"), "int", null]]))
            }
            80..85 => failed(self.start(&format!("SELECT * FROM missing{n}")), &format!("not found missing{n}.")),
            85..90 => {
                let sql = format!("SELECT raise_error(concat('fault ', id, '.')) FROM range({n}, {})", n + 1);
                let (operation, fault) = (self.start(&sql)?, format!("fault {n}."));
                failed(self.collect(&operation, &["Planned in", "Starting Job", &fault])?, &fault)
            }
            90..93 => {
                let operation = self.start(ENDLESS)?;
                self.client.cancel(&operation);
                failed(self.collect(&operation, &["Planned in", "Stopped after"])?, "QUERY_CANCELED")
            }
            // The cancel races with the end, and either may win.
            93..96 => {
                let operation = self.start(&format!("SELECT max(id) + {n} FROM numbers"))?;
                self.client.cancel(&operation);
                let is_canceled = self.client.state(&operation) == TOperationState::CANCELED_STATE;
                match self.collect(&operation, &[if is_canceled { "Stopped after" } else { "Finished in" }])? {
                    outcome if is_canceled => failed(outcome, "QUERY_CANCELED"),
                    rows => same(&json!(rows?), &json!([[TABLE_ROWS - 1 + n]])),
                }
            }
            96..98 => self.start(ENDLESS).map(|_| self.drop_socket()),
            98 => {
                let operation = self.start(&export)?;
                same(&json!(self.client.fetch(&operation, NEXT, 1)?), &json!([[n]])).map(|()| self.drop_socket())
            }
            _ => self.leave_in_a_call(),
        }
    }

    /// The client never gets the statement's handle.
    fn leave_in_a_call(&self) -> Checked {
        let (stream, mut client) = connect(self.server, &self.user);
        stream.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        client.rpc.execute_statement(client.request(ENDLESS)).map_or(Ok(()), |reply| Err(format!("got {reply:?}")))
    }

    fn drop_socket(&mut self) {
        self.client = self.server.connect_as(&self.user);
    }

    fn start(&mut self, sql: &str) -> Result<TOperationHandle, String> {
        let request = self.client.request(&format!("{sql} -- tag {}.", self.number));
        self.client.submit(TExecuteStatementReq { run_async: Some(true), ..request })
    }

    fn query(&mut self, sql: &str, expected: &Value) -> Checked {
        let operation = self.start(sql)?;
        same(&json!(self.collect(&operation, &["Planned in", "Starting Job", "Finished in"])??), expected)
    }

    /// Reads the log in two parts, around the rows, and closes the operation. The outer error is the log's: it must have
    /// each of `steps` once and in order, end with the last of them, and name no other statement.
    fn collect(&mut self, operation: &TOperationHandle, steps: &[&str]) -> Result<Result<Rows, String>, String> {
        let (id, mut lines) = (self.client.id(operation), self.client.log_page(operation, NEXT, 1000));
        let rows = self.client.fetch_all(operation);
        lines.extend(self.client.log_page(operation, NEXT, 1000));
        let whole = self.client.log_page(operation, FIRST, 2000);
        self.client.close(operation);

        let opening =
            [format!("Statement {id} from {}:", self.user), format!("tag {}.", self.number), format!("/{id}")];
        let places = opening.iter().map(String::as_str).chain(steps.iter().copied()).map(|step| {
            let [only] = Vec::from_iter((0..lines.len()).filter(|at| lines[*at].contains(step)))[..] else {
                return None;
            };
            Some(only)
        });
        let is_complete = places
            .collect::<Option<Vec<_>>>()
            .is_some_and(|places| places.is_sorted() && places.last() == Some(&(lines.len() - 1)));
        let count = |part: &str| lines.iter().filter(|line| line.contains(part)).count();
        let is_own = ["Statement ", "-- tag", "Tracking URL"].map(count) == [1; 3]
            && count("Finished in") + count("Failed after") + count("Stopped after") == 1;
        if is_complete && is_own && lines == whole { Ok(rows) } else { Err(format!("the log is {lines:#?}")) }
    }
}

fn same(found: &Value, expected: &Value) -> Checked {
    if found == expected {
        Ok(())
    } else {
        Err(format!("got {:.200}, not {:.200}", found.to_string(), expected.to_string()))
    }
}

fn failed<T>(outcome: Result<T, String>, part: &str) -> Checked {
    match outcome {
        Err(error) if error.contains(part) => Ok(()),
        Err(error) => Err(format!("failed with {error:?}, not {part:?}")),
        Ok(_) => Err(format!("did not fail with {part:?}")),
    }
}

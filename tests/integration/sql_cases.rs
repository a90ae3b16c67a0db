//! Replays `tests/sql/*.jsonl`: statements with the answers that Spark gave.

use serde::Deserialize;
use serde_json::Value;

use crate::client::{Client, Rows, type_name};
use crate::server::Server;

#[derive(Deserialize)]
struct Case {
    id: String,
    setup: Vec<String>,
    sql: String,
    #[serde(default)]
    ordered: bool,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Answer {
    Rows { columns: Vec<String>, types: Vec<String>, rows: Rows },
    Error { error: String },
}

fn ask(client: &mut Client, sql: &str) -> Answer {
    let answer = client.execute(sql).and_then(|operation| {
        let (columns, types) =
            client.columns(&operation).iter().map(|it| (it.column_name.clone(), type_name(it))).unzip();
        Ok(Answer::Rows { columns, types, rows: client.fetch_all(&operation)? })
    });
    answer.unwrap_or_else(|error| Answer::Error { error })
}

fn is_same_row(left: &[Value], right: &[Value]) -> bool {
    left.iter().zip(right).all(|(left, right)| match (left.as_f64(), right.as_f64()) {
        (Some(a), Some(b)) if left.is_f64() => (a - b).abs() <= 1e-9 * a.abs(),
        _ => left == right,
    })
}

fn is_right(case: &Case, answer: &Answer) -> bool {
    match (&case.answer, answer) {
        (Answer::Error { .. }, Answer::Error { error }) => !error.contains("INTERNAL_ERROR"),
        (Answer::Rows { columns, types, rows }, Answer::Rows { columns: labels, types: our_types, rows: ours }) => {
            // A label that Spark generated for an expression is not compared.
            let is_name =
                |label: &str| label.chars().all(|c| c.is_alphanumeric() || c == '_') && case.sql.contains(label);
            let mut unmatched: Vec<_> = ours.iter().collect();
            let all_found = rows.iter().all(|row| {
                let found =
                    unmatched.iter().position(|ours| is_same_row(row, ours)).filter(|at| !case.ordered || *at == 0);
                found.map(|at| unmatched.remove(at)).is_some()
            });
            let same_names = columns.iter().zip(labels).all(|(spark, ours)| spark == ours || !is_name(spark));
            all_found && unmatched.is_empty() && types == our_types && same_names
        }
        _ => false,
    }
}

#[test]
fn answers_are_sparks() {
    let server = Server::start();
    server.connect().query("CREATE DATABASE cases");
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sql"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let text: String = files
        .filter(|path| path.extension().unwrap() == "jsonl")
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let cases: Vec<Case> =
        text.replace("${db}", "cases").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() > 100);

    let wrong = cases.iter().filter_map(|case| {
        let mut client = server.connect_with(&[("use:database", "cases")]);
        case.setup.iter().for_each(|sql| drop(client.query(sql)));
        let answer = ask(&mut client, &case.sql);
        (!is_right(case, &answer))
            .then(|| format!("{}: {}\n  Spark: {:?}\n  ours:  {answer:?}\n", case.id, case.sql, case.answer))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

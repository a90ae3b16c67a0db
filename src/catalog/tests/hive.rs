//! Reading Hive's delimited text. The answers are Spark's.

use super::{Fixture, assert_contains};
use crate::catalog::Format;
use crate::catalog::columns::column;

const DELIMITERS: [(&str, &str); 3] = [("field.delim", "|"), ("collection.delim", ","), ("mapkey.delim", ":")];

/// The columns are named `c0`, `c1` and so on.
async fn query(types: &[&str], options: &[(&str, &str)], content: &str, sql: &str) -> String {
    let fixture = Fixture::new().await;
    fixture.write("x/000000_0", content);
    let mut columns = Vec::new();
    for (index, name) in types.iter().enumerate() {
        let frame = fixture.frame(&format!("SELECT CAST(NULL AS {name})")).await.unwrap();
        columns.push(column(&format!("c{index}"), frame.schema().field(0).data_type().clone()));
    }
    match fixture.create(Format::Text, "x", &columns, options).await {
        Ok(()) => fixture.query(sql).await,
        Err(error) => error.to_string(),
    }
}

async fn read(types: &[&str], options: &[(&str, &str)], content: &str) -> String {
    query(types, options, content, "SELECT * FROM t").await
}

#[tokio::test]
async fn what_is_not_a_value_of_its_type_is_null() {
    for (name, content, rows) in [
        ("tinyint", "+1\n 1\n1.9\n.5\n1e2\n300\n\n\\N\n", "1; NULL; 1; 0; NULL; NULL; NULL; NULL"),
        ("boolean", "TRUE\nt\n1\n true\n", "true; NULL; NULL; NULL"),
        ("double", " 1\n1d\nNaN\n-Infinity\ninf\n1,000\n", "1.0; 1.0; NaN; -inf; NULL; NULL"),
        ("decimal(5,2)", "123.456\n1e2\n1234.5\n 1\n", "123.46; 100.00; NULL; NULL"),
        ("date", "2024-1-2\n2024-02-30\n2024-13-01\n2024-01-02 03:04:05\n", "2024-01-02; 2024-03-01; NULL; NULL"),
        (
            "timestamp",
            "2024-01-02 3:4:5.123456789\n2024-01-02 25:00:00\n2024-01-02\n2024-01-02T03:04:05\n",
            "2024-01-02T03:04:05.123456Z; 2024-01-03T01:00:00Z; NULL; NULL",
        ),
        ("binary", "QUJD\nQUI\na b!\n1\n", "414243; 4142; 61206221; 31"),
    ] {
        assert_eq!(read(&[name], &[], content).await, rows, "{name}");
    }
}

#[tokio::test]
async fn rows_and_nested_values_may_be_short_or_long() {
    let types = ["string", "array<string>", "map<string,string>", "struct<x:int,y:string>"];
    let content = "\u{feff}1|a,\\N|k:1,k:2,l,\\N:4,m:5:6|1,x,more|more\n\n2\r\n3||||\r4|,|,|,";
    assert_eq!(
        read(&types, &DELIMITERS, content).await,
        "1|[a, NULL]|{k: 1, l: NULL, m: 5:6}|{x: 1, y: x}; |NULL|NULL|NULL; 2|NULL|NULL|NULL; \
         3|[]|{}|{x: NULL, y: NULL}; 4|[, ]|{: NULL}|{x: NULL, y: }"
    );
    assert_eq!(query(&types, &DELIMITERS, content, "SELECT c3.x, c0 FROM t LIMIT 1").await, "1|1");
    assert_eq!(query(&types, &DELIMITERS, content, "SELECT count(*) FROM t").await, "5");
}

#[tokio::test]
async fn options_are_hives() {
    let options = [
        ("field.delim", "9"),
        ("escape.delim", "\\"),
        ("serialization.null.format", "-"),
        ("skip.header.line.count", "1"),
    ];
    assert_eq!(read(&["string"; 2], &options, "a\tb\nx\\\ty\\n\\é\t-\n\\N\tz\\").await, "x\ty\né|NULL; N|z\\");
    for (option, value) in [("field.delim", "||"), ("line.delim", ";"), ("skip.footer.line.count", "1")] {
        assert_contains(read(&["int"], &[(option, value)], "1").await, option);
    }
    let deep = format!("{}int{}", "array<".repeat(8), ">".repeat(8));
    assert_contains(read(&[&deep], &[], "1").await, "c0 is nested too deeply");
}

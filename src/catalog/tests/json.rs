//! JSON's layouts, Spark's inferred types, and declared ones.

use datafusion::arrow::datatypes::DataType;

use super::{Fixture, assert_contains};
use crate::catalog::Format;
use crate::catalog::columns::column;
use crate::values::types::{self, map_of};

async fn read(content: &str) -> String {
    let fixture = Fixture::new().await;
    fixture.write("t.json", content);
    fixture.query("SELECT * FROM t").await
}

#[tokio::test]
async fn every_layout_gives_the_same_rows() {
    for content in [
        "{\"b\":\"é\",\"a\":1}\n{\"a\":2}\n",
        "\u{feff}{\"a\":1,\"b\":\"\\u00e9\"}\r\n\r\n{\"A\":2,\"B\":null}",
        "{\n  \"a\" : 1 ,\n  \"b\" : \"é\"\n}{\"a\": 2}",
        "[\n {\"a\": 1, \"b\": \"é\"},\n {\"a\": 2}\n]\n",
    ] {
        assert_eq!(read(content).await, "1|é; 2|NULL", "{content}");
    }
}

#[tokio::test]
async fn types_are_sparks() {
    let fixture = Fixture::new().await;
    fixture.write(
        "t.jsonl",
        r#"{"n":1,"big":12345678901234567890,"mixed":{"k":[1]},"s":{"y":[1,null],"X":true},"none":null,"empty":{},"Z":"2024-01-01"}
           {"n":0.1,"big":1,"mixed":2.50,"s":{"x":false,"y":[]},"list":[{"a":"q\"]"},null]}"#,
    );
    assert_eq!(
        fixture.columns().await,
        "Z string, big decimal(20,0), list array<struct<a:string>>, mixed string, n double, none string, \
         s struct<X:boolean,y:array<bigint>>"
    );
    assert_eq!(
        fixture.query("SELECT * FROM t").await,
        r#"2024-01-01|12345678901234567890|NULL|{"k":[1]}|1.0|NULL|{X: true, y: [1, NULL]}; NULL|1|[{a: q"]}, NULL]|2.50|0.1|NULL|{X: false, y: []}"#
    );
}

#[tokio::test]
async fn what_cannot_be_read_is_named_with_its_line() {
    assert_contains(read("{\"a\":1}\n{\n\"a\":oops}\n").await, "t.json: line 3: the JSON is not valid near");
    assert_contains(read("{\"a\":1}\n{\"a\":").await, "line 2: the object is never closed");
    assert_contains(read("[{\"a\":1},\n").await, "line 2: the array is never closed");
    assert_contains(read("[1, 2]").await, "line 1: \"1, 2]\" is not a JSON object");
    assert_contains(read("{\"a\":1,\n\"A\":2}").await, "line 2: the key A appears twice");
}

#[tokio::test]
async fn a_long_or_deep_file_is_read_in_pieces() {
    let fixture = Fixture::new().await;
    let long = format!("{{\"s\":\"{}\"}}", "x".repeat(200_000));
    fixture.write("t.json", format!("[{long},{}\n{{\"n\":\"late\"}}]", "{\"n\":-1.5e+0},".repeat(70_001)));
    assert_eq!(fixture.query("SELECT count(*), max(length(s)) FROM t").await, "70003|200000");
    assert_contains(fixture.query("SELECT sum(n) FROM t").await, "line 2: the column n is double, and \"late\" is not");

    fixture.write("t.json", format!("{{\"a\":{}{}}}", "[".repeat(10_000), "]".repeat(10_000)));
    assert_eq!(fixture.columns().await, format!("a {}string{}", "array<".repeat(31), ">".repeat(31)));
}

#[tokio::test]
async fn declared_types_are_read_or_reported() {
    let fixture = Fixture::new().await;
    fixture.write("x.json", r#"{"M":{"a":1,"b":null},"d":0.10000000000000000001,"day":"2024-01-31","n":1.5}"#);
    let columns = [
        column("m", map_of(types::STRING, DataType::Int32)),
        column("d", DataType::Decimal128(21, 20)),
        column("day", DataType::Date32),
        column("n", DataType::Int32),
    ];
    fixture.create(Format::Json, "x.json", &columns, &[]).await.unwrap();
    assert_eq!(fixture.query("SELECT m, d, day FROM t").await, "{a: 1, b: NULL}|0.10000000000000000001|2024-01-31");
    assert_contains(fixture.query("SELECT n FROM t").await, "the column n is int, and \"1.5\" is not");
    fixture.create(Format::Json, "x.json", &columns, &[("mode", "PERMISSIVE")]).await.unwrap();
    assert_eq!(fixture.query("SELECT n FROM t").await, "NULL");
}

#[tokio::test]
async fn a_type_that_may_surprise_has_a_note() {
    let fixture = Fixture::new().await;
    fixture.write(
        "t.json",
        r#"{"id":1.0,"zip":"01234","s":{"n":"2"},"x":1,"big":0.5,"word":"7"}
           {"id":2,"zip":"99999","s":{"n":"3.5"},"x":"n/a","big":9007199254740993,"word":"seven"}"#,
    );
    assert_eq!(
        fixture.notes().await,
        "The column big is DOUBLE, which rounds \"9007199254740993\". Create the table with that column declared as \
         DECIMAL. The column id is DOUBLE though its values are whole, because it has \"1.0\". CAST makes it BIGINT. \
         The column s.n is STRING, because its numbers are in quotes, such as \"2\". CAST makes numbers of them. \
         The column x is STRING, because its values are of several types, such as \"n/a\". Mend them, or use try_cast."
    );
}

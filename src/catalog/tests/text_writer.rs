//! Writing CSV, JSON and Hive's text. The bytes are those that Spark writes.

use std::fs::{self, File};

use super::{Fixture, assert_contains};
use crate::catalog::columns::column;
use crate::catalog::text::TextWriter;
use crate::catalog::{Format, TableDefinition};
use crate::error::Result;

const SCALARS: &str = "SELECT * FROM VALUES
    (true, 1, 1e10, 0.00000001, 'é', X'4142', DATE'2024-01-02', TIMESTAMP'2024-01-02 03:04:05.123'),
    (false, -1, double('NaN'), 0, 'b', X'43', DATE'0001-01-01', TIMESTAMP'2024-07-01 00:00:00'),
    (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)";
const NESTED: &str = "SELECT * FROM VALUES
    (array('a', NULL, ''), named_struct('x', 1, 'y', array('p', 'q')), array(map('k', array(1, 2), 'l', array()), NULL)),
    (array(), NULL, NULL)";

/// A plan's columns are named like `day#7`.
fn label(name: &str) -> &str {
    name.rsplit_once('#').map_or(name, |(label, _)| label)
}

/// Makes `t` a table of the query's rows, and returns the text of its one file.
async fn write(fixture: &Fixture, format: Format, options: &[(&str, &str)], sql: &str) -> Result<String> {
    let batches = fixture.frame(sql).await?.collect().await?;
    let columns =
        Vec::from_iter(batches[0].schema().fields().iter().map(|it| column(label(it.name()), it.data_type().clone())));
    let table = TableDefinition { columns: columns.clone(), ..fixture.definition(format, "x", options) };
    let writer = TextWriter::new(&table, "Europe/Berlin".parse()?)?;
    let name = format!("part-0{}", writer.extension());
    let mut encoder = writer.encoder(File::create(fixture.path(&name)).unwrap())?;
    // One at a time, so that arrays do not start at their first value.
    for row in batches.iter().flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1))) {
        encoder.write(&row)?;
        encoder.flush()?;
    }
    encoder.finish()?;
    fixture.create(format, &name, &columns, options).await?;
    Ok(String::from_utf8_lossy(&fs::read(fixture.path(&name)).unwrap()).into_owned())
}

/// The file's text, after checking that the table gives the query's rows back.
async fn round_trip(format: Format, options: &[(&str, &str)], sql: &str) -> String {
    let fixture = Fixture::new().await;
    let text = write(&fixture, format, options, sql).await.unwrap();
    assert_eq!(fixture.query("SELECT * FROM t").await, fixture.query(sql).await, "{text}");
    text
}

#[tokio::test]
async fn csv_is_sparks() {
    assert_eq!(
        round_trip(Format::Csv, &[], SCALARS).await,
        "true,1,1.0E10,1E-8,é,AB,2024-01-02,2024-01-02T03:04:05.123+01:00\n\
         false,-1,NaN,0E-8,b,C,0001-01-01,2024-07-01T00:00:00.000+02:00\n,,,,,,,\n"
    );
    let texts = r##"SELECT concat(s) AS s, concat(s, '') AS `t,` FROM VALUES ('a,b'), ('q"x'), ('b\\c'), ('b\\,'), ('#h'), (NULL) AS v(s)"##;
    for (options, lines) in [
        (&[][..], r##""a,b","a,b" "q\"x","q\"x" b\c,b\c "b\\,","b\\," "#h",#h , "##),
        (
            &[("header", "true"), ("quoteAll", "true"), ("escape", "\""), ("nullValue", "NA")],
            r##""s","t," "a,b","a,b" "q""x","q""x" "b\c","b\c" "b\,","b\," "#h","#h" "NA","NA" "##,
        ),
        (
            &[("sep", "||"), ("escapeQuotes", "false"), ("comment", "a")],
            r#""a,b"||a,b q"x||q"x b\c||b\c b\,||b\, #h||#h || "#,
        ),
    ] {
        assert_eq!(round_trip(Format::Csv, options, texts).await.replace('\n', " "), lines);
    }
    let options = [("multiLine", "true"), ("nullValue", "-"), ("dateFormat", "d MMM yy"), ("timeZone", "UTC")];
    assert_eq!(
        round_trip(Format::Csv, &options, "SELECT 'a\\nb' a, '' b, DATE'2024-03-05' c, timestamp_seconds(0) d").await,
        "\"a\nb\",\"\",5 Mar 24,1970-01-01T00:00:00.000Z\n"
    );
    assert_eq!(round_trip(Format::Csv, &[], "SELECT DATE'+12345-01-01' d").await, "+12345-01-01\n");
}

#[tokio::test]
async fn csv_tidies_values_as_spark_does_but_loses_no_row() {
    let fixture = Fixture::new().await;
    let text = write(&fixture, Format::Csv, &[], "VALUES (' a '), (''), (NULL), ('sep=;')").await.unwrap();
    assert_eq!(text, "a\n\"\"\n\"\"\nsep=;\n");
    assert_eq!(fixture.query("SELECT * FROM t").await, "a; NULL; NULL; sep=;");
    assert_eq!(round_trip(Format::Csv, &[("sep", "\t")], "SELECT int(NULL) a, int(NULL) b").await, "\"\"\t\n");
    assert_eq!(round_trip(Format::Csv, &[("sep", "||")], "SELECT 'a|' a, 'b|' b").await, "\"a|\"||b|\n");
}

#[tokio::test]
async fn json_is_sparks() {
    assert_eq!(
        round_trip(Format::Json, &[], SCALARS).await,
        concat!(
            r#"{"col1":true,"col2":1,"col3":1.0E10,"col4":1E-8,"col5":"é","col6":"QUI=","#,
            r#""col7":"2024-01-02","col8":"2024-01-02T03:04:05.123+01:00"}"#,
            "\n",
            r#"{"col1":false,"col2":-1,"col3":"NaN","col4":0E-8,"col5":"b","col6":"Qw==","#,
            r#""col7":"0001-01-01","col8":"2024-07-01T00:00:00.000+02:00"}"#,
            "\n",
            r#"{}"#,
            "\n"
        )
    );
    assert_eq!(
        round_trip(Format::Json, &[("ignoreNullFields", "false")], NESTED).await,
        r#"{"col1":["a",null,""],"col2":{"x":1,"y":["p","q"]},"col3":[{"k":[1,2],"l":[]},null]}
{"col1":[],"col2":null,"col3":null}
"#
    );
    assert_eq!(round_trip(Format::Json, &[], "SELECT X'' x, '\\n' s").await, "{\"x\":\"\",\"s\":\"\\n\"}\n");
}

#[tokio::test]
async fn hives_text_is_sparks() {
    assert_eq!(
        round_trip(Format::Text, &[], SCALARS).await.replace('\x01', "|"),
        "true|1|1.0E10|0.00000001|é|QUI=|2024-01-02|2024-01-02 02:04:05.123\n\
         false|-1|NaN|0.00000000|b|Qw==|0001-01-01|2024-06-30 22:00:00\n\\N|\\N|\\N|\\N|\\N|\\N|\\N|\\N\n"
    );
    assert_eq!(
        round_trip(Format::Text, &[], NESTED).await,
        "a\x02\\N\x02\x011\x02p\x03q\x01k\x041\x052\x03l\x04\x02\\N\n\x01\\N\x01\\N\n"
    );
    let options =
        [("field.delim", ","), ("mapkey.delim", ":"), ("escape.delim", "\\"), ("serialization.escape.crlf", "true")];
    assert_eq!(
        round_trip(Format::Text, &options, r"SELECT 'a,b:c\n' a, '\\N' b, map('k', timestamp_seconds(0)) m").await,
        "a\\,b\\:c\\n,\\\\N,k:1970-01-01 00:00:00\n"
    );
}

#[tokio::test]
async fn every_compression_is_read_back() {
    for (codec, start) in [("GZIP", "\x1f"), ("bzip2", "BZh"), ("deflate", "x"), ("zstd", "("), ("none", "true")] {
        for format in [Format::Csv, Format::Text] {
            assert!(round_trip(format, &[("compression", codec)], SCALARS).await.starts_with(start), "{codec}");
        }
    }
}

#[tokio::test]
async fn what_would_be_misread_is_not_written() {
    let fixture = Fixture::new().await;
    for (format, options, value, problem) in [
        (Format::Csv, &[][..], "'a\\nb'", "v cannot hold \"a\\nb\", which holds a line break. Create the table with"),
        (Format::Csv, &[("nullValue", "NA")], "'NA'", "Choose another nullValue"),
        (Format::Csv, &[("quote", "")], "'a,b'", "Set the option quote"),
        (Format::Csv, &[("escape", "")], "'a\"b'", "Set the option escape"),
        (Format::Csv, &[], "X'ff'", "is not UTF-8"),
        (Format::Csv, &[], "array(1)", "array<int>"),
        (Format::Csv, &[("compression", "snappy")], "1", "the compression snappy"),
        (Format::Json, &[], "array(map(1, 2))", "needs STRING keys"),
        (Format::Json, &[("multiLine", "true")], "1", "multiLine"),
        (Format::Text, &[("field.delim", ",")], "'a,b'", "holds the table's field.delim. Set escape.delim"),
        (Format::Text, &[("collection.delim", ".")], "array(1.5)", "holds the table's collection.delim"),
        (Format::Text, &[("escape.delim", "\\")], "'a\\rb'", "serialization.escape.crlf"),
        (Format::Text, &[], "'\\\\N'", "Choose another serialization.null.format"),
        (Format::Text, &[], "array(int(NULL))", "is read as NULL"),
        (Format::Text, &[], "array('')", "an array of nothing"),
        (Format::Text, &[], "DATE'+12345-01-01'", "outside Hive's years"),
        (Format::Text, &[("field.delim", "2")], "array(1)", "must all differ"),
        (Format::Text, &[("skip.header.line.count", "1")], "1", "skip.header.line.count"),
    ] {
        assert_contains(write(&fixture, format, options, &format!("SELECT {value} AS v")).await.unwrap_err(), problem);
    }
}

//! CSV as people save it, and as Spark's options describe it.

use bytes::Bytes;
use datafusion::arrow::datatypes::DataType;
use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use futures::{StreamExt, TryStreamExt, stream};

use super::{Fixture, assert_contains};
use crate::catalog::Format;
use crate::catalog::columns::column;
use crate::values::types::{self, array_of};

/// The columns, rows and notes of a data folder's file.
async fn read(content: &str) -> (String, String, String) {
    let fixture = Fixture::new().await;
    fixture.write("t.csv", content);
    (fixture.columns().await, fixture.query("SELECT * FROM t").await, fixture.notes().await)
}

async fn failure(content: impl AsRef<[u8]>) -> String {
    let fixture = Fixture::new().await;
    fixture.write("t.csv", content);
    fixture.query("SELECT * FROM t").await
}

#[tokio::test]
async fn every_way_of_saving_gives_the_same_table() {
    for content in [
        "id,name,price,day\n1,\"Ng, A\",1234.5,2024-01-31\n2,Bo,0.25,2024-02-01\n",
        "\u{feff}id,name,price,day\r\n1,\"Ng, A\",1234.5,2024-01-31\r\n\r\n,,,\r\n  \r\n2,Bo,0.25,2024-02-01",
        "id,name,price,day\r1,\"Ng, A\",\"1,234.50\",1/31/2024\r2,Bo,0.25,2/1/2024\r",
        "id;name;price;day\n1;Ng, A;1.234,5;31.01.2024\n2;Bo;0,25;01.02.2024\n",
        "id\tname\tprice\tday\n1\tNg, A\t1 234,5\t31/01/2024\n2\tBo\t0,25\t01/02/2024\n",
        "sep=:\nid:name:price:day\n1:Ng, A:1234.5:31 Jan 2024\n2:Bo:0.25:1 Feb 2024\n",
        " id | name | price | day \n 1 | \"Ng, A\" | 1234.5 | 2024/01/31 \n 2 | Bo  | 0.25 | 2024/02/01 \n",
        "id,name,price,day,,\n1,\"Ng, A\",1234.5,2024-01-31,,,\n2,Bo,0.25,2024-02-01\n",
        "Sales report\n\nid,name,price,day\n1,\"Ng, A\",1234.5,2024-01-31\n2,Bo,0.25,2024-02-01\n",
        "Sales;;;\nExported:;today;;\n;;;\nid;name;price;day\n1;Ng, A;1234,5;2024-01-31\n2;Bo;0,25;2024-02-01\n",
    ] {
        let (columns, rows, notes) = read(content).await;
        assert_eq!(columns, "id bigint, name string, price double, day date", "{content}");
        assert_eq!(rows, "1|Ng, A|1234.5|2024-01-31; 2|Bo|0.25|2024-02-01", "{content}");
        assert_eq!(notes.contains("is taken as the header, and \"Sales"), content.starts_with("Sales"), "{notes}");
    }
}

#[tokio::test]
async fn types_lose_nothing_of_the_text() {
    let (columns, rows, notes) = read(
        "zip,big,ok,at,n,land,note\n\
         01234,123456789012345678901,TRUE,2024-07-01 12:00:00,NA,NA,\"two\nlines \"\"q\"\"\"\n\
         99999,1,false,2024-07-01T12:00:00Z,7,DE,\n",
    )
    .await;
    assert_eq!(columns, "zip string, big decimal(21,0), ok boolean, at timestamp, n bigint, land string, note string");
    assert_eq!(
        rows,
        "01234|123456789012345678901|true|2024-07-01T10:00:00Z|NULL|NA|two\nlines \"q\"; \
         99999|1|false|2024-07-01T12:00:00Z|7|DE|NULL"
    );
    assert_eq!(notes, "");
    assert_eq!(read(",a,A,a1\n1,2,3,4\n").await.0, "_c0 bigint, a1_ bigint, A2 bigint, a1 bigint");
}

#[tokio::test]
async fn what_is_ambiguous_is_read_with_a_note() {
    for (content, rows, note) in [
        (
            "a,b\n01/02/2024,x\n",
            "01/02/2024|x",
            "a is STRING, because \"01/02/2024\" may have the day or the month first",
        ),
        ("a;b\n1.234;x\n", "1.234|x", "a is STRING, because \"1.234\" may have a decimal mark or a thousands"),
        ("a,b\n\"1,234\",x\n", "1,234|x", "a is STRING, because \"1,234\" may have a decimal mark or a thousands"),
        ("a,b\n1/31/24,x\n", "1/31/24|x", "a is STRING, because \"1/31/24\" has a year of two digits"),
        ("a\n1\n2\n#REF!\n", "1; 2; #REF!", "a is STRING, because line 4 of t.csv has \"#REF!\""),
        ("1,x\n2,y\n", "2|y", "line 1 is taken as the header, though it looks like data"),
        ("a,b\nx,1\nTotal,5\n", "x|1; Total|5", "line 3 looks like a total but is not the sum"),
        ("a;b\n1;1,5\n2;1.000,25\n\nTotal:;1.001,75\n;\n", "1|1.5; 2|1000.25", "line 5 is the total of the rows above"),
        ("Report\n\nname\nAna\n", "name; Ana", "If it is a title, as the gap suggests"),
        ("Sales, Q1, 2024\na,b,c,d,e,f\n1,2,3,4,5,6\n", "1|2|3|4|5|6", "line 2 is taken as the header"),
        ("a,b\n1,x\na,b\n2,y\n", "1|x; 2|y", "line 3 repeats the header"),
        ("a,b\n$5,x\n-$7.50,y\n", "$5|x; -$7.50|y", "a is STRING, because \"$5\" has a unit"),
        ("a,b\n5,x\n7 kg,y\n", "5|x; 7 kg|y", "a is STRING, because \"7 kg\" has a unit"),
        ("Order Date,b\n45322,x\n", "45322|x", "Order Date may hold a spreadsheet's dates"),
        ("a,b\n1.0,x\n2,y\n", "1.0|x; 2.0|y", "a is DOUBLE though its values are whole, because it has \"1.0\""),
        ("a\n9007199254740993\n1.0\n", "9007199254740993; 1.0", "a is STRING, because a DOUBLE would round"),
    ] {
        let found = read(content).await;
        assert_eq!(found.1, rows);
        assert_contains(found.2, note);
    }
    assert_eq!(read("a,salary,c\nTotal,45322,A1\nx,45322,3rd\n").await.2, "");
    assert_eq!(read("a;b\n1.234;0,5\n").await.1, "1234|0.5");
    assert_eq!(read("a,b\n1.234,x\n").await.0, "a double, b string");
}

#[tokio::test]
async fn what_cannot_be_read_is_named_with_its_line() {
    assert_contains(failure("a,b\r\n\"x\ny\",1\r\n\r\n2\r\n").await, "t.csv: line 5: \"2\" has 1 cells");
    assert_contains(failure("a,b\n1,2\n3,4,5\n").await, "line 3: \"3,4,5\" has 3 cells separated by \",\", but 2");
    assert_contains(failure("price\n1,5\n2,5\n").await, "line 2: \"1,5\" has 2 cells");
    assert_contains(failure("a,b\n1,\"x\n2,y\n").await, "line 2: the quote that opens");
    assert_contains(failure(b"a,b\n1,x\n2,\xe9\n").await, "t.csv: line 3: the text is not UTF-8");
    assert_contains(failure("\n").await, "it holds no data");
}

#[tokio::test]
async fn a_value_past_the_sample_that_does_not_fit_is_an_error() {
    let fixture = Fixture::new().await;
    fixture.write("t.csv", format!("n,s\n{}oops,x\n", format!("1,{}\n", "é".repeat(30)).repeat(20_000)));
    assert_eq!(fixture.query("SELECT count(*), count(DISTINCT s) FROM t").await, "20001|2");
    assert_contains(
        fixture.query("SELECT sum(n) FROM t").await,
        "line 20002: the column n is bigint, and \"oops\" is not",
    );
    assert_contains(fixture.notes().await, "come from a sample");

    fixture.write("t.csv", format!("n;s\n{}1,234;x\n", format!("1;{}\n", "x".repeat(60)).repeat(20_000)));
    assert_contains(fixture.query("SELECT sum(n) FROM t").await, "the column n is bigint, and \"1,234\" is not");
}

#[tokio::test]
async fn the_files_of_a_folder_are_matched_by_header() {
    let fixture = Fixture::new().await;
    fixture.write("t/p=1/a.csv", "id,day,x\n1,01/02/2024,a\n");
    let text = stream::iter([Ok(Bytes::from("DAY\tID\n13/02/2024\t2\n"))]).boxed();
    let compressed: Vec<_> =
        FileCompressionType::GZIP.convert_to_compress_stream(text).unwrap().try_collect().await.unwrap();
    fixture.write("t/p=2/b.TSV.GZ", compressed.concat());
    assert_eq!(
        fixture.query("SELECT p, x, day, id + p FROM t ORDER BY id").await,
        "1|a|2024-02-01|2; 2|NULL|2024-02-13|4"
    );
    assert_eq!(fixture.query("SELECT p FROM t WHERE p = 2").await, "2");
    assert_contains(fixture.notes().await, "In t/p=2/b.TSV.GZ, it has no column x");
    fixture.write("t/p=3/c.csv", "other\n1\n");
    assert_contains(
        fixture.query("SELECT 1 FROM t").await,
        "c.csv: its header has (other), but the table has (id, day, x)",
    );
}

#[tokio::test]
async fn created_tables_follow_sparks_options() {
    let fixture = Fixture::new().await;
    let read = async |content: &str, columns: &[_], options: &[_]| {
        fixture.write("x.txt", content);
        match fixture.create(Format::Csv, "x.txt", columns, options).await {
            Ok(()) => format!("{}: {}", fixture.columns().await, fixture.query("SELECT * FROM t").await),
            Err(error) => error.to_string(),
        }
    };
    assert_eq!(read("a, b\n1,\"c\\\"d\"\n,\n", &[], &[]).await, "_c0 string, _c1 string: a| b; 1|c\"d; NULL|NULL");
    let options = [
        ("header", "TRUE"),
        ("inferSchema", "true"),
        ("sep", "::"),
        ("comment", "#"),
        ("quote", "'"),
        ("nullValue", "-"),
    ];
    assert_eq!(read("#c\na::b\n1::'x::y'\n-::-\n", &[], &options).await, "a int, b string: 1|x::y; NULL|NULL");

    let typed =
        [column("d", DataType::Decimal128(4, 2)), column("day", DataType::Date32), column("at", types::timestamp())];
    let options = [("dateFormat", "MM/dd/yyyy"), ("timeZone", "Asia/Tokyo")];
    assert_contains(
        read("-1.005,01/02/2024,2024-01-01 09:00:00\n", &typed, &options).await,
        ": -1.01|2024-01-02|2024-01-01T00:00:00Z",
    );
    assert_contains(read("100,,\n", &typed, &[]).await, "line 1: the column d is decimal(4,2), and \"100\" is not");
    assert_contains(
        read("100\n1,x,,extra\n", &typed, &[("mode", "permissive")]).await,
        ": NULL|NULL|NULL; 1.00|NULL|NULL",
    );

    let (named, header) = ([column("a", DataType::Int32), column("b", DataType::Int32)], ("header", "true"));
    assert_contains(read("B,A\n1,2\n", &named, &[header]).await, ": 2|1");
    assert_contains(read("B,A\n1,2\n", &named, &[header, ("enforceSchema", "true")]).await, ": 1|2");
    assert_contains(read("x,y\n1,2\n", &named, &[header]).await, ": 1|2");
    assert_contains(read("b,y\n1,2\n", &named, &[header]).await, "its header has (b, y)");

    assert_contains(
        read("1", &[column("l", array_of(DataType::Int32))], &[]).await,
        "is array<int>, which this format cannot hold",
    );
    for (option, value) in [("encoding", "latin1"), ("mode", "DROPMALFORMED"), ("header", "yes"), ("lineSep", "|")] {
        assert_contains(read("1", &[], &[(option, value)]).await, option);
    }
}

#[tokio::test]
async fn files_from_before_a_column_was_added_have_null_in_it() {
    let fixture = Fixture::new().await;
    let columns = [column("a", types::STRING), column("b", DataType::Int32), column("c", DataType::Int32)];
    let read = async |file: &str, content: &str, options: &[_]| {
        fixture.write(file, content);
        fixture.create(Format::Csv, file, &columns, options).await.unwrap();
        fixture.query("SELECT * FROM t").await
    };
    assert_eq!(read("x.csv", "x,1\ny,2\n", &[]).await, "x|1|NULL; y|2|NULL");
    assert_eq!(read("x.csv", "a\nx\n", &[("header", "true")]).await, "x|NULL|NULL");
    assert_eq!(read("part-0.csv", "x;y\n", &[]).await, "x;y|NULL|NULL");
    assert_contains(read("x.csv", "x;1;2\n", &[]).await, "has 1 cells separated by \",\", but 3");
    assert_contains(read("x.csv", "x,1,2\ny,2\n", &[]).await, "line 2: \"y,2\" has 2 cells");
}

#[tokio::test]
async fn a_codec_that_is_not_read_is_named() {
    let fixture = Fixture::new().await;
    fixture.write("x/part-0.csv.snappy", b"\0\0\0\x04\0\0\0\x06\x04\x0c1,x\n");
    fixture.create(Format::Csv, "x", &[column("a", types::STRING)], &[]).await.unwrap();
    assert_contains(fixture.query("SELECT * FROM t").await, "text compressed with snappy is not supported");
}

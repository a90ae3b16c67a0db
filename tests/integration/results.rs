use serde_json::json;
use tailgate::hs2::wire::*;

use crate::client::{Client, FIRST, NEXT, assert_error, decode, type_name};
use crate::server::Server;

const EVERY_TYPE: &str = r#"SELECT true, 1Y, 2S, 3, 4L, 1.1F, 2.5D, -0.05, 'é"', X'6100', DATE '2024-02-29',
    TIMESTAMP '2024-01-02 03:04:05.25', TIMESTAMP_NTZ '2024-01-02 03:04:05', INTERVAL -14 MONTHS, INTERVAL 25 HOURS,
    array(DATE '2024-01-01', NULL), map(1, array('a"\n')), named_struct('X', double('NaN'), 'y', 1.50), NULL"#;

#[test]
fn every_type_in_both_row_formats() {
    let server = Server::start();
    for (version, binary, intervals) in [
        (4, "a\0", "STRING STRING"),
        (5, "6100", "STRING STRING"),
        (10, "6100", "INTERVAL_YEAR_MONTH INTERVAL_DAY_TIME"),
    ] {
        let mut client = Client::try_open(server.port, TProtocolVersion(version), &[]).unwrap();
        let nulls = ["NULL"; 19].join(", ");
        let operation =
            client.execute(&format!("SELECT * FROM ({EVERY_TYPE} UNION ALL SELECT {nulls}) ORDER BY 1 DESC")).unwrap();
        let values = json!([
            true,
            1,
            2,
            3,
            4,
            1.1,
            2.5,
            "-0.05",
            "é\"",
            binary,
            "2024-02-29",
            "2024-01-02 03:04:05.25",
            "2024-01-02 03:04:05",
            "-1-2",
            "1 01:00:00.000000000",
            r#"["2024-01-01",null]"#,
            r#"{"1":["a\"\n"]}"#,
            r#"{"X":"NaN","y":1.50}"#,
            null
        ]);
        assert_eq!(json!(client.fetch_all(&operation).unwrap()), json!([values, vec![(); 19]]));
        let columns = client.columns(&operation);
        assert!(columns.iter().map(|column| column.position).eq(1..=19));
        assert_eq!(
            columns.iter().map(type_name).collect::<Vec<_>>().join(" ").replace("_TYPE", ""),
            format!(
                "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE DECIMAL(2,2) STRING BINARY DATE TIMESTAMP TIMESTAMP \
                 {intervals} ARRAY MAP STRUCT NULL"
            )
        );
    }
}

#[test]
fn pages_of_any_size_carry_their_own_nulls() {
    let server = Server::start();
    let mut client = server.connect();
    let sql = "SELECT id, IF(id % 3 = 0, NULL, id), IF(id % 7 < 4, NULL, string(id)) FROM range(20000) ORDER BY id";
    let row = |id: usize| json!([id, (!id.is_multiple_of(3)).then_some(id), (id % 7 >= 4).then(|| id.to_string())]);
    let operation = client.execute(sql).unwrap();
    let mut next = 0;
    for size in [1, 7, 8, 9, 8166, 2, 9000, 2807] {
        let page = client.fetch(&operation, if next == 0 { FIRST } else { NEXT }, size as i64).unwrap();
        assert_eq!(json!(page), json!((next..next + size).map(row).collect::<Vec<_>>()));
        next += size;
    }
    for _ in 0..2 {
        let end = client.row_set(TFetchResultsReq::new(operation.clone(), NEXT, 10, 0)).unwrap();
        assert!(matches!(
            end.columns.as_deref(),
            Some([TColumn::I64Val(_), TColumn::I64Val(_), TColumn::StringVal(_)])
        ));
        assert_eq!(decode(&end).len(), 0);
    }
    assert_eq!(client.fetch(&operation, FIRST, -1).unwrap().len(), 20_000);
    assert_error(client.fetch(&operation, TFetchOrientation::FETCH_PRIOR, 1), "0A000");
}

#[test]
fn a_value_that_the_query_made_null_does_not_travel() {
    let server = Server::start();
    let mut client = server.connect();
    let operation = client.execute("SELECT nullif(id, 2) FROM range(1, 4)").unwrap();
    let page = client.row_set(TFetchResultsReq::new(operation, NEXT, 10, 0)).unwrap();
    assert_eq!(page.columns.unwrap(), [TColumn::I64Val(TI64Column::new(vec![1, 0, 3], vec![0b10]))]);
}

#[test]
fn a_statement_without_rows_says_so_and_can_still_be_fetched() {
    let server = Server::start();
    let mut client = server.connect();
    let operation = client.start("USE default");
    assert_eq!((operation.has_result_set, client.wait(&operation).has_result_set), (false, Some(false)));
    let page = client.row_set(TFetchResultsReq::new(operation.clone(), NEXT, 10, None)).unwrap();
    assert_eq!(page.columns.unwrap(), [TColumn::StringVal(TStringColumn::new(vec![], vec![]))]);
    assert_eq!(client.columns(&operation).len(), 1);
}

#[test]
fn a_long_result_streams_in_constant_memory_and_cannot_be_rewound() {
    let server = Server::start();
    let mut client = server.connect();
    let operation = client.execute("SELECT concat(repeat('x', 200), id) FROM range(100000000000)").unwrap();
    let status = client.poll(&operation);
    assert_eq!(status.operation_state, Some(TOperationState::FINISHED_STATE));
    assert_eq!(status.progress_update_response.unwrap().progressed_percentage.0, 1.0);
    assert!(client.log(&operation).iter().any(|line| line.contains("The result has filled its buffer")));

    let mut read = |orientation, rows: usize| {
        let mut read = 0;
        while read < rows {
            let request = TFetchResultsReq::new(operation.clone(), orientation, 10_000, None);
            let columns = client.rpc.fetch_results(request).unwrap().results.unwrap().columns.unwrap();
            let [TColumn::StringVal(column)] = &columns[..] else { panic!("not one string column") };
            read += column.values.len();
        }
        server.peak_memory_kib()
    };
    read(FIRST, 1);
    let (before, after) = (read(NEXT, 300_000), read(NEXT, 1_500_000));
    assert!(after < before + 100_000, "300 MB of rows raised the peak from {before} to {after} KiB");
    assert_error(client.fetch(&operation, FIRST, 1), "tailgate.result.buffer.size");
}

#[test]
fn long_strings_fill_the_buffer_at_any_depth() {
    let server = Server::start();
    let mut client = server.connect();
    let long = "concat(repeat('x', 500), string(id))";
    for value in [long.to_owned(), format!("array(named_struct('a', {long}))")] {
        let operation = client.execute(&format!("SELECT {value} FROM range(30000)")).unwrap();
        assert!(client.log(&operation).iter().any(|line| line.contains("The result has filled its buffer")), "{value}");
    }
}

#[test]
fn a_failure_after_finished_is_never_a_short_result() {
    let server = Server::with(&["tailgate.result.buffer.size=1k"]);
    let mut client = server.connect();
    let operation = client.execute("SELECT 1 / (id - 400000) FROM range(1000000)").unwrap();
    assert_error(client.fetch_all(&operation), "22012");
    assert_error(client.fetch(&operation, NEXT, 1), "22012");
    assert_error(client.fetch(&operation, FIRST, 1), "22012");
    assert_eq!(client.state(&operation), TOperationState::ERROR_STATE);
    assert!(client.log(&operation).last().unwrap().contains("DIVIDE_BY_ZERO"));
}

#[test]
fn rows_that_share_one_long_string_are_not_all_encoded_for_one_page() {
    let server = Server::start();
    server.write("data/long.csv", &format!("k,text\n0,{}\n", "x".repeat(300_000)));
    let mut client = server.connect();
    let operation = client.execute("SELECT text FROM long JOIN range(8000) ON k = id DIV 8000").unwrap();
    let before = server.peak_memory_kib();
    assert!((1..=53).contains(&client.fetch(&operation, NEXT, -1).unwrap().len()));
    assert!(server.peak_memory_kib() < before + 200_000, "the 8000 rows are 2.4 GB");
}

#[test]
fn a_page_is_cut_by_bytes() {
    let server = Server::with(&["tailgate.result.buffer.size=100m"]);
    let mut client = server.connect();
    let operation = client.execute("SELECT repeat(string(id % 10), 1000000) FROM range(40)").unwrap();
    let pages = std::iter::repeat_with(|| client.fetch(&operation, NEXT, 1000).unwrap().len());
    let pages: Vec<_> = pages.take_while(|rows| *rows > 0).collect();
    assert!(pages.iter().sum::<usize>() == 40 && pages.iter().all(|rows| *rows <= 16), "{pages:?}");
}

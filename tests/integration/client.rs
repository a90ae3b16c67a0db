//! A small HiveServer2 client on the generated bindings, which decode what the server writes by hand.

use std::collections::BTreeMap;
use std::io::{BufReader, BufWriter};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tailgate::hs2::wire::*;
use thrift::protocol::{TBinaryInputProtocol, TBinaryOutputProtocol};

pub type Rpc =
    TCLIServiceSyncClient<TBinaryInputProtocol<BufReader<TcpStream>>, TBinaryOutputProtocol<BufWriter<TcpStream>>>;
pub type Rows = Vec<Vec<Value>>;

pub const NEXT: TFetchOrientation = TFetchOrientation::FETCH_NEXT;
pub const FIRST: TFetchOrientation = TFetchOrientation::FETCH_FIRST;
pub const V10: TProtocolVersion = TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V10;

/// It only keeps a failure from hanging.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn rpc(port: u16) -> Rpc {
    rpc_on(TcpStream::connect(("127.0.0.1", port)).unwrap())
}

pub fn rpc_on(stream: TcpStream) -> Rpc {
    stream.set_nodelay(true).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let input = TBinaryInputProtocol::new(BufReader::new(stream.try_clone().unwrap()), true);
    Rpc::new(input, TBinaryOutputProtocol::new(BufWriter::new(stream), true))
}

pub fn map(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

/// An error as `SQLSTATE message`.
pub fn checked(status: TStatus) -> Result<(), String> {
    match status.status_code {
        TStatusCode::SUCCESS_STATUS => Ok(()),
        // JDBC would parse messages as a stack trace.
        TStatusCode::ERROR_STATUS if status.info_messages.is_none() => {
            Err(format!("{} {}", status.sql_state.unwrap(), status.error_message.unwrap()))
        }
        other => panic!("clients misread the status {other:?}"),
    }
}

#[track_caller]
pub fn assert_error<T: std::fmt::Debug>(outcome: Result<T, String>, part: &str) {
    let error = outcome.unwrap_err();
    assert!(error.contains(part), "{part:?} is not in {error:?}");
}

pub struct Client {
    pub rpc: Rpc,
    pub session: TSessionHandle,
}

impl Client {
    pub fn open(port: u16, configuration: &[(&str, &str)]) -> Self {
        Self::try_open(port, V10, configuration).unwrap()
    }

    pub fn try_open(port: u16, version: TProtocolVersion, configuration: &[(&str, &str)]) -> Result<Self, String> {
        Self::request_session(rpc(port), TOpenSessionReq::new(version, "ana".to_owned(), None, map(configuration)))
    }

    pub fn try_open_as(port: u16, user: &str) -> Result<Self, String> {
        Self::request_session(rpc(port), TOpenSessionReq::new(V10, user.to_owned(), None, None))
    }

    pub fn request_session(mut rpc: Rpc, request: TOpenSessionReq) -> Result<Self, String> {
        let version = request.client_protocol;
        let opened = rpc.open_session(request).unwrap();
        assert_eq!((opened.server_protocol_version, opened.configuration), (version, Some(map(&[]))));
        checked(opened.status).map(|()| Self { rpc, session: opened.session_handle.unwrap() })
    }

    /// A second connection to the same session.
    pub fn join(&self, port: u16) -> Self {
        Self { rpc: rpc(port), session: self.session.clone() }
    }

    pub fn request(&self, sql: &str) -> TExecuteStatementReq {
        TExecuteStatementReq::new(self.session.clone(), sql.to_owned(), None, None, None)
    }

    pub fn submit(&mut self, request: TExecuteStatementReq) -> Result<TOperationHandle, String> {
        let response = self.rpc.execute_statement(request).unwrap();
        checked(response.status).map(|()| response.operation_handle.unwrap())
    }

    pub fn execute(&mut self, sql: &str) -> Result<TOperationHandle, String> {
        self.submit(self.request(sql))
    }

    pub fn start(&mut self, sql: &str) -> TOperationHandle {
        self.submit(TExecuteStatementReq { run_async: Some(true), ..self.request(sql) }).unwrap()
    }

    pub fn poll(&mut self, operation: &TOperationHandle) -> TGetOperationStatusResp {
        self.rpc.get_operation_status(TGetOperationStatusReq::new(operation.clone(), true)).unwrap()
    }

    pub fn state(&mut self, operation: &TOperationHandle) -> TOperationState {
        self.poll(operation).operation_state.unwrap()
    }

    pub fn wait(&mut self, operation: &TOperationHandle) -> TGetOperationStatusResp {
        let deadline = Instant::now() + PATIENCE;
        let mut polls = std::iter::repeat_with(|| self.poll(operation)).take_while(|_| Instant::now() < deadline);
        polls.find(|status| status.operation_state != Some(TOperationState::RUNNING_STATE)).unwrap()
    }

    pub fn cancel(&mut self, operation: &TOperationHandle) {
        checked(self.rpc.cancel_operation(TCancelOperationReq::new(operation.clone())).unwrap().status).unwrap();
    }

    pub fn close(&mut self, operation: &TOperationHandle) {
        checked(self.rpc.close_operation(TCloseOperationReq::new(operation.clone())).unwrap().status).unwrap();
    }

    pub fn id(&mut self, operation: &TOperationHandle) -> String {
        self.rpc.get_query_id(TGetQueryIdReq::new(operation.clone())).unwrap().query_id
    }

    pub fn columns(&mut self, operation: &TOperationHandle) -> Vec<TColumnDesc> {
        let response = self.rpc.get_result_set_metadata(TGetResultSetMetadataReq::new(operation.clone())).unwrap();
        response.schema.unwrap().columns
    }

    pub fn row_set(&mut self, request: TFetchResultsReq) -> Result<TRowSet, String> {
        let response = self.rpc.fetch_results(request).unwrap();
        checked(response.status)?;
        let row_set = response.results.unwrap();
        assert_eq!(response.has_more_rows, Some(!decode(&row_set).is_empty()));
        Ok(row_set)
    }

    pub fn fetch(
        &mut self,
        operation: &TOperationHandle,
        orientation: TFetchOrientation,
        rows: i64,
    ) -> Result<Rows, String> {
        self.row_set(TFetchResultsReq::new(operation.clone(), orientation, rows, None)).map(|rows| decode(&rows))
    }

    pub fn fetch_all(&mut self, operation: &TOperationHandle) -> Result<Rows, String> {
        let pages = std::iter::repeat_with(|| self.fetch(operation, NEXT, 10_000));
        let pages: Vec<_> =
            pages.take_while(|page| !page.as_ref().is_ok_and(Vec::is_empty)).collect::<Result<_, _>>()?;
        Ok(pages.concat())
    }

    pub fn try_query(&mut self, sql: &str) -> Result<Rows, String> {
        let operation = self.execute(sql)?;
        let rows = self.fetch_all(&operation);
        self.close(&operation);
        rows
    }

    pub fn query(&mut self, sql: &str) -> Value {
        json!(self.try_query(sql).unwrap())
    }

    pub fn log_page(
        &mut self,
        operation: &TOperationHandle,
        orientation: TFetchOrientation,
        lines: i64,
    ) -> Vec<String> {
        let page = self.row_set(TFetchResultsReq::new(operation.clone(), orientation, lines, 1)).unwrap();
        decode(&page)
            .into_iter()
            .map(|row| serde_json::from_value::<[String; 1]>(json!(row)).unwrap()[0].clone())
            .collect()
    }

    /// The lines not read so far.
    pub fn log(&mut self, operation: &TOperationHandle) -> Vec<String> {
        std::iter::repeat_with(|| self.log_page(operation, NEXT, 1000))
            .take_while(|page| !page.is_empty())
            .flatten()
            .collect()
    }

    /// The result with its header, one line a row.
    pub fn table(&mut self, operation: &TOperationHandle) -> String {
        let header: Vec<_> = self.columns(operation).into_iter().map(|column| column.column_name).collect();
        let rows = self.fetch_all(operation).unwrap().into_iter().map(|row| {
            let cells: Vec<_> =
                row.iter().map(|cell| cell.as_str().map_or_else(|| cell.to_string(), String::from)).collect();
            format!("{}\n", cells.join(" | ").trim_end())
        });
        format!("{}\n{}", header.join(" | "), rows.collect::<String>())
    }
}

fn double(value: f64) -> Value {
    match value {
        f64::INFINITY => json!("Infinity"),
        f64::NEG_INFINITY => json!("-Infinity"),
        _ if value.is_nan() => json!("NaN"),
        _ => json!(value),
    }
}

/// Either row format as JSON values, with binary ones in hex.
pub fn decode(row_set: &TRowSet) -> Rows {
    let Some(columns) = &row_set.columns else {
        return row_set.rows.iter().map(|row| row.col_vals.iter().map(decode_cell).collect()).collect();
    };
    assert!(row_set.rows.is_empty() && row_set.start_row_offset == 0);
    let columns: Vec<_> = columns.iter().map(decode_column).collect();
    assert!(columns.iter().all(|column| column.len() == columns[0].len()));
    (0..columns[0].len()).map(|row| columns.iter().map(|column| column[row].clone()).collect()).collect()
}

fn decode_cell(cell: &TColumnValue) -> Value {
    match cell {
        TColumnValue::BoolVal(cell) => json!(cell.value),
        TColumnValue::ByteVal(cell) => json!(cell.value),
        TColumnValue::I16Val(cell) => json!(cell.value),
        TColumnValue::I32Val(cell) => json!(cell.value),
        TColumnValue::I64Val(cell) => json!(cell.value),
        TColumnValue::DoubleVal(cell) => cell.value.map_or(Value::Null, |value| double(value.0)),
        TColumnValue::StringVal(cell) => json!(cell.value),
    }
}

fn decode_column(column: &TColumn) -> Vec<Value> {
    fn with_nulls<T>(values: &[T], nulls: &[u8], convert: impl Fn(&T) -> Value) -> Vec<Value> {
        let is_null = |row: usize| nulls[row / 8] >> (row % 8) & 1 == 1;
        assert_eq!(nulls.len(), values.len().div_ceil(8), "the bitmap has its full length");
        assert!(!(values.len()..nulls.len() * 8).any(is_null), "no bit is set past the last row");
        values.iter().enumerate().map(|(row, value)| if is_null(row) { Value::Null } else { convert(value) }).collect()
    }
    let hex = |bytes: &Vec<u8>| json!(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    match column {
        TColumn::BoolVal(column) => with_nulls(&column.values, &column.nulls, |value| json!(value)),
        TColumn::ByteVal(column) => with_nulls(&column.values, &column.nulls, |value| json!(value)),
        TColumn::I16Val(column) => with_nulls(&column.values, &column.nulls, |value| json!(value)),
        TColumn::I32Val(column) => with_nulls(&column.values, &column.nulls, |value| json!(value)),
        TColumn::I64Val(column) => with_nulls(&column.values, &column.nulls, |value| json!(value)),
        TColumn::DoubleVal(column) => with_nulls(&column.values, &column.nulls, |value| double(value.0)),
        TColumn::StringVal(column) => with_nulls(&column.values, &column.nulls, |value| json!(value)),
        TColumn::BinaryVal(column) => with_nulls(&column.values, &column.nulls, hex),
    }
}

/// As the recorded cases spell it: `INT_TYPE`, `DECIMAL_TYPE(15,2)`.
pub fn type_name(column: &TColumnDesc) -> String {
    const NAMES: &str = "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE STRING TIMESTAMP BINARY ARRAY MAP STRUCT UNION \
        USER_DEFINED DECIMAL NULL DATE VARCHAR CHAR INTERVAL_YEAR_MONTH INTERVAL_DAY_TIME";
    let [TTypeEntry::PrimitiveEntry(entry)] = &column.type_desc.types[..] else { panic!("not one primitive entry") };
    let name = NAMES.split(' ').nth(entry.type_.0 as usize).unwrap();
    match entry.type_qualifiers.as_ref().map(|it| (&it.qualifiers["precision"], &it.qualifiers["scale"])) {
        Some((TTypeQualifierValue::I32Value(precision), TTypeQualifierValue::I32Value(scale))) => {
            format!("{name}_TYPE({precision},{scale})")
        }
        _ => format!("{name}_TYPE"),
    }
}

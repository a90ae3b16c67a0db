//! Runs a statement with HiveServer2's bare RPCs, and prints its log while it runs and then its rows.

use std::error::Error;
use std::io::{BufReader, BufWriter};
use std::net::TcpStream;

use tailgate::hs2::wire::{
    TCLIServiceSyncClient, TCloseSessionReq, TColumn, TExecuteStatementReq, TFetchOrientation, TFetchResultsReq,
    TGetOperationStatusReq, TOpenSessionReq, TOperationHandle, TOperationState, TProtocolVersion, TStatus, TStatusCode,
    TTCLIServiceSyncClient as Client,
};
use thrift::protocol::{TBinaryInputProtocol, TBinaryOutputProtocol};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SLOW_QUERY: &str = "SELECT sum(id % 7) FROM range(5000000000)";

/// One RPC fetches both. The numbers are its `fetchType`.
#[derive(Clone, Copy)]
enum Output {
    Rows = 0,
    Log = 1,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let address = arguments.next().ok_or("Usage: follow_log HOST:PORT [STATEMENT]")?;
    let statement = arguments.next().unwrap_or_else(|| SLOW_QUERY.to_owned());

    // NOSASL: Thrift's binary protocol, straight on the socket.
    let socket = TcpStream::connect(address)?;
    let mut client = TCLIServiceSyncClient::new(
        TBinaryInputProtocol::new(BufReader::new(socket.try_clone()?), true),
        TBinaryOutputProtocol::new(BufWriter::new(socket), true),
    );

    let version = TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V10;
    let opened = client.open_session(TOpenSessionReq::new(version, None, None, None))?;
    check(opened.status)?;
    let session = opened.session_handle.ok_or("no session handle")?;

    let run_async = true;
    let submitted =
        client.execute_statement(TExecuteStatementReq::new(session.clone(), statement, None, run_async, None))?;
    check(submitted.status)?;
    let operation = submitted.operation_handle.ok_or("no operation handle")?;

    follow_log(&mut client, &operation)?;
    print_new(&mut client, &operation, Output::Rows)?;
    check(client.close_session(TCloseSessionReq::new(session))?.status)
}

fn follow_log(client: &mut impl Client, operation: &TOperationHandle) -> Result<()> {
    loop {
        // The server holds a poll until there is news, so the loop needs no sleep.
        let polled = client.get_operation_status(TGetOperationStatusReq::new(operation.clone(), None))?;
        check(polled.status)?;
        // After the poll: the log is complete by the time that a final state shows.
        print_new(client, operation, Output::Log)?;
        match polled.operation_state {
            Some(TOperationState::RUNNING_STATE) => {}
            Some(TOperationState::FINISHED_STATE) => return Ok(()),
            _ => return Err(polled.error_message.unwrap_or_default().into()),
        }
    }
}

/// Fetches until a page is empty. The server remembers how far each output has been read.
fn print_new(client: &mut impl Client, operation: &TOperationHandle, output: Output) -> Result<()> {
    loop {
        let request = TFetchResultsReq::new(operation.clone(), TFetchOrientation::FETCH_NEXT, 1000, output as i16);
        let page = client.fetch_results(request)?;
        check(page.status)?;
        let columns: Vec<_> = page.results.and_then(|rows| rows.columns).iter().flatten().map(cells).collect();
        let rows = columns.first().map_or(0, Vec::len);
        if rows == 0 {
            return Ok(());
        }
        for row in 0..rows {
            let line = columns.iter().map(|column| column[row].as_str()).collect::<Vec<_>>().join("\t");
            match output {
                Output::Rows => println!("{line}"),
                Output::Log => eprintln!("{line}"),
            }
        }
    }
}

fn cells(column: &TColumn) -> Vec<String> {
    fn texts<T>(values: &[T], nulls: &[u8], text: impl Fn(&T) -> String) -> Vec<String> {
        let is_null = |row: usize| nulls.get(row / 8).is_some_and(|byte| (byte >> (row % 8)) & 1 == 1);
        values.iter().enumerate().map(|(row, value)| if is_null(row) { "NULL".into() } else { text(value) }).collect()
    }
    match column {
        TColumn::BoolVal(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::ByteVal(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::I16Val(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::I32Val(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::I64Val(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::DoubleVal(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::StringVal(column) => texts(&column.values, &column.nulls, ToString::to_string),
        TColumn::BinaryVal(column) => texts(&column.values, &column.nulls, |bytes| bytes.escape_ascii().to_string()),
    }
}

fn check(status: TStatus) -> Result<()> {
    match status.status_code {
        TStatusCode::SUCCESS_STATUS => Ok(()),
        _ => Err(status.error_message.unwrap_or_default().into()),
    }
}

//! The Thrift port of a server in this process, on loopback: SASL, its frames, message framing, decoding and the RPCs.
//!
//! An input is all that one connection sends. No fuzzer would guess a handle, so placeholders stand for live ones.

use std::collections::BTreeMap;
use std::io::{self, BufReader, BufWriter, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::LazyLock;

use parking_lot::Mutex;
use tailgate::hs2::wire::*;
use tailgate::server::{Configuration, Server, socket_runtime};
use tailgate::settings::Settings;
use thrift::protocol::{TBinaryInputProtocol, TBinaryOutputProtocol, TInputProtocol, TOutputProtocol};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

const SESSION: [[u8; 16]; 2] = [[b'S'; 16], [b's'; 16]];
const OPERATION: [[u8; 16]; 2] = [[b'O'; 16], [b'o'; 16]];
const SASL_START: u8 = 1;

type Client =
    TCLIServiceSyncClient<TBinaryInputProtocol<BufReader<TcpStream>>, TBinaryOutputProtocol<BufWriter<TcpStream>>>;

struct Running {
    address: String,
    /// Makes the live handles, which also shows that the server still answers.
    client: Mutex<Client>,
    _runtime: Runtime,
}

static SERVER: LazyLock<Running> = LazyLock::new(|| {
    let mut settings = Settings::default();
    settings.set("hive.server2.thrift.port", "0").unwrap();
    settings.set("tailgate.log.level", "off").unwrap();
    let home = tempfile::tempdir().unwrap().keep();
    let configuration = Configuration { settings, home, data_folders: Vec::new(), secret_files: Vec::new() };
    let runtime = socket_runtime().unwrap();
    let server = runtime.block_on(Server::start(configuration)).unwrap();
    let address = server.address().to_owned();
    runtime.spawn(server.run(CancellationToken::new(), CancellationToken::new()));

    let stream = TcpStream::connect(&address).unwrap();
    let input = TBinaryInputProtocol::new(BufReader::new(stream.try_clone().unwrap()), true);
    let client = Client::new(input, TBinaryOutputProtocol::new(BufWriter::new(stream), true));
    Running { address, client: Mutex::new(client), _runtime: runtime }
});

fn open_session() -> TOpenSessionReq {
    let settings = BTreeMap::from([("use:database".to_owned(), "default".to_owned())]);
    TOpenSessionReq::new(TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V10, "fuzz".to_owned(), "x".to_owned(), settings)
}

fn select(session: TSessionHandle) -> TExecuteStatementReq {
    TExecuteStatementReq::new(session, "SELECT 1, 'a'".into(), BTreeMap::new(), false, 0)
}

/// Makes each kind of request, for its bytes alone: there is no reply to read.
fn call_each(client: &mut TCLIServiceSyncClient<impl TInputProtocol, impl TOutputProtocol>) {
    let identifier = |[guid, secret]: [[u8; 16]; 2]| THandleIdentifier::new(guid.into(), secret.into());
    let session = || TSessionHandle::new(identifier(SESSION));
    let operation = || TOperationHandle::new(identifier(OPERATION), TOperationType::EXECUTE_STATEMENT, true, None);
    let (any, pairs) = (|| "%".to_owned(), BTreeMap::from([("a".to_owned(), "b".to_owned())]));
    client.open_session(open_session()).ok();
    client.execute_statement(select(session())).ok();
    client.get_operation_status(TGetOperationStatusReq::new(operation(), true)).ok();
    client.get_result_set_metadata(TGetResultSetMetadataReq::new(operation())).ok();
    client.fetch_results(TFetchResultsReq::new(operation(), TFetchOrientation::FETCH_NEXT, 10, 0)).ok();
    client.fetch_results(TFetchResultsReq::new(operation(), TFetchOrientation::FETCH_FIRST, 10, 1)).ok();
    client.get_query_id(TGetQueryIdReq::new(operation())).ok();
    client.get_info(TGetInfoReq::new(session(), TGetInfoType::CLI_DBMS_NAME)).ok();
    client.set_client_info(TSetClientInfoReq::new(session(), pairs)).ok();
    client.get_catalogs(TGetCatalogsReq::new(session())).ok();
    client.get_schemas(TGetSchemasReq::new(session(), any(), any())).ok();
    client.get_table_types(TGetTableTypesReq::new(session())).ok();
    client.get_tables(TGetTablesReq::new(session(), any(), any(), any(), vec!["VIEW".to_owned()])).ok();
    client.get_columns(TGetColumnsReq::new(session(), any(), any(), any(), any())).ok();
    client.get_functions(TGetFunctionsReq::new(session(), any(), any(), "a_s".to_owned())).ok();
    client.get_type_info(TGetTypeInfoReq::new(session())).ok();
    client.get_primary_keys(TGetPrimaryKeysReq::new(session(), any(), any(), any())).ok();
    client.get_cross_reference(TGetCrossReferenceReq::new(session(), any(), any(), any(), any(), any(), any())).ok();
    client.renew_delegation_token(TRenewDelegationTokenReq::new(session(), any())).ok();
    client.cancel_operation(TCancelOperationReq::new(operation())).ok();
    client.close_operation(TCloseOperationReq::new(operation())).ok();
    client.close_session(TCloseSessionReq::new(session())).ok();
}

/// Keeps each message apart.
#[derive(Default)]
struct Messages {
    whole: Vec<Vec<u8>>,
    open: Vec<u8>,
}

impl Write for Messages {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.open.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.whole.push(std::mem::take(&mut self.open));
        Ok(())
    }
}

pub fn messages() -> Vec<Vec<u8>> {
    let mut messages = Messages::default();
    for is_strict in [true, false] {
        let output = TBinaryOutputProtocol::new(&mut messages, is_strict);
        call_each(&mut TCLIServiceSyncClient::new(TBinaryInputProtocol::new(io::empty(), true), output));
    }
    messages.whole
}

/// A login, and then a message in one frame or in two. The first byte is left to [`negotiate`].
pub fn negotiations() -> Vec<Vec<u8>> {
    let framed = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let login = |status: u8| [framed(b"PLAIN"), vec![status], framed(b"\0fuzz\0password")].concat();
    let seeds = messages().into_iter().take(3).flat_map(|message| {
        let (head, tail) = message.split_at(message.len() / 2);
        [[login(2), framed(&message)].concat(), [login(5), framed(head), framed(b""), framed(tail)].concat()]
    });
    seeds.chain([framed(b"GSSAPI")]).collect()
}

pub fn negotiate(input: &[u8]) {
    send(&[&[SASL_START], input].concat());
}

pub fn send(input: &[u8]) {
    if ![SESSION, OPERATION].iter().any(|[guid, _]| memchr::memmem::find(input, guid).is_some()) {
        return exchange(input);
    }
    let mut client = SERVER.client.lock();
    let session = client.open_session(open_session()).unwrap().session_handle.unwrap();
    let operation = client.execute_statement(select(session.clone())).unwrap().operation_handle.unwrap();
    let mut input = input.to_vec();
    for (placeholders, live) in [(SESSION, &session.session_id), (OPERATION, &operation.operation_id)] {
        for (placeholder, live) in placeholders.iter().zip([&live.guid, &live.secret]) {
            for at in Vec::from_iter(memchr::memmem::find_iter(&input, placeholder)) {
                input[at..at + live.len()].copy_from_slice(live);
            }
        }
    }
    exchange(&input);
    client.close_session(TCloseSessionReq::new(session)).unwrap();
}

/// Returns once the server has closed the connection, which it may do at any point.
fn exchange(input: &[u8]) {
    let mut stream = TcpStream::connect(&SERVER.address).unwrap();
    stream.write_all(input).and_then(|()| stream.shutdown(Shutdown::Write)).ok();
    io::copy(&mut stream, &mut io::sink()).ok();
}

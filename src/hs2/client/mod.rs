//! A blocking HiveServer2 client, for `tailgate sql`. It uses only what any client may.

mod channel;
mod page;

use std::collections::BTreeMap;
use std::io::{self, BufReader, BufWriter, Read, Take, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use rustls::ClientConfig;
use thrift::TConfiguration;
use thrift::protocol::{TBinaryInputProtocol, TBinaryOutputProtocol};
use thrift::transport::TFramedWriteTransport;

use self::channel::Channel;
pub use self::page::{Column, Kind, Page, Shape};
use super::sasl;
use super::wire::*;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::settings::RESULT_FORMAT;

const PATIENCE_TO_CONNECT: Duration = Duration::from_secs(20);
const READ_BYTES: usize = 256 << 10;
const ROWS_PER_FETCH: i64 = 10_000;

type Rpc = TCLIServiceSyncClient<
    TBinaryInputProtocol<BufReader<Unframed<Channel>>>,
    TBinaryOutputProtocol<TFramedWriteTransport<BufWriter<Channel>>>,
>;

/// A server, and how to log in to it.
#[derive(Clone)]
pub struct Target {
    /// A host and a port.
    pub address: String,
    pub user: String,
    /// Or a token.
    pub password: String,
    pub tls: Option<Arc<ClientConfig>>,
}

/// An error of the kind `Io` means that the connection is lost. Any other is the server's answer, word for word.
pub struct Connection {
    rpc: Rpc,
    session: TSessionHandle,
}

#[derive(Clone)]
pub struct Submitted(TOperationHandle);

pub enum Status {
    Running {
        fraction: f64,
        /// The time that is left, or the stages that are done, in a few words.
        note: String,
    },
    Finished {
        rows_written: Option<i64>,
    },
}

impl Target {
    fn connect(&self) -> Result<Rpc> {
        let failed = |cause| Error::io(format!("connect to {}", self.address), cause);
        let mut stream = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in self.address.to_socket_addrs().map_err(failed)? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE_TO_CONNECT));
        }
        let stream = stream.map_err(failed)?;
        stream.set_nodelay(true).and_then(|()| stream.set_read_timeout(Some(PATIENCE_TO_CONNECT))).map_err(failed)?;
        let channel = stream.try_clone().and_then(|socket| Channel::new(socket, &self.address, self.tls.clone()));
        let mut channel = channel.map_err(|cause| Error::io(format!("start TLS with {}", self.address), cause))?;
        self.log_in(&mut channel)?;
        stream.set_read_timeout(None).map_err(failed)?;
        let limits = TConfiguration::no_limits();
        let input = BufReader::with_capacity(READ_BYTES, Unframed(channel.clone().take(0)));
        let output = TFramedWriteTransport::new(BufWriter::new(channel));
        Ok(Rpc::new(
            TBinaryInputProtocol::with_config(input, true, limits.clone()),
            TBinaryOutputProtocol::with_config(output, true, limits),
        ))
    }

    fn log_in(&self, stream: &mut (impl Read + Write)) -> Result<()> {
        let failed =
            |cause| Error::io(format!("log in to {}, which may not be a HiveServer2 port", self.address), cause);
        stream.write_all(&sasl::login(&self.user, &self.password)).map_err(failed)?;
        sasl::read_verdict(stream).map_err(failed)?.map_err(|reason| {
            let is_about_login = reason.contains(ErrorKind::Unauthenticated.class());
            if is_about_login { ErrorKind::Unauthenticated } else { ErrorKind::BadRequest }.error(reason)
        })
    }

    /// On a connection of its own, because the statement's may be waiting for rows.
    pub fn cancel(&self, statement: &Submitted) -> Result<()> {
        cancel(&mut self.connect()?, statement)
    }
}

impl Connection {
    /// It asks for Arrow's format, which a server that does not know it ignores.
    pub fn open(target: &Target, mut settings: BTreeMap<String, String>) -> Result<Self> {
        settings.entry(RESULT_FORMAT.into()).or_insert("arrow".into());
        let (mut rpc, version) = (target.connect()?, TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V10);
        let opened =
            rpc.open_session(TOpenSessionReq::new(version, target.user.clone(), None, settings)).map_err(lost)?;
        check(opened.status)?;
        Ok(Self { rpc, session: present(opened.session_handle)? })
    }

    pub fn submit(&mut self, sql: &str) -> Result<Submitted> {
        let request = TExecuteStatementReq::new(self.session.clone(), sql.to_owned(), None, true, None);
        let response = self.rpc.execute_statement(request).map_err(lost)?;
        check(response.status).and(present(response.operation_handle)).map(Submitted)
    }

    /// The server holds the call until there is news.
    pub fn poll(&mut self, statement: &Submitted) -> Result<Status> {
        let polled =
            self.rpc.get_operation_status(TGetOperationStatusReq::new(statement.0.clone(), true)).map_err(lost)?;
        check(polled.status)?;
        match present(polled.operation_state)? {
            TOperationState::FINISHED_STATE => Ok(Status::Finished { rows_written: polled.num_modified_rows }),
            TOperationState::INITIALIZED_STATE | TOperationState::PENDING_STATE | TOperationState::RUNNING_STATE => {
                let table = polled.progress_update_response.map(|it| (it.progressed_percentage.0, it.footer_summary));
                let (fraction, note) = table.unwrap_or_default();
                Ok(Status::Running { fraction, note })
            }
            _ => Err(refusal(polled.error_message)),
        }
    }

    /// The lines that have not been read yet.
    pub fn log(&mut self, statement: &Submitted) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        loop {
            match self.fetch(statement, 1)?.pop() {
                Some(TColumn::StringVal(page)) if !page.values.is_empty() => lines.extend(page.values),
                _ => return Ok(lines),
            }
        }
    }

    /// `None` if the statement gives no rows.
    pub fn shape(&mut self, statement: &Submitted) -> Result<Option<Shape>> {
        if !statement.0.has_result_set {
            return Ok(None);
        }
        let response =
            self.rpc.get_result_set_metadata(TGetResultSetMetadataReq::new(statement.0.clone())).map_err(lost)?;
        let hints = response.status.info_messages.clone().unwrap_or_default();
        check(response.status)?;
        Ok(Some(Shape::new(present(response.schema)?.columns, &hints)))
    }

    /// Only the last page is empty.
    pub fn next_page(&mut self, statement: &Submitted, shape: &Shape) -> Result<Page> {
        shape.page(self.fetch(statement, 0)?)
    }

    fn fetch(&mut self, statement: &Submitted, fetch_type: i16) -> Result<Vec<TColumn>> {
        let request =
            TFetchResultsReq::new(statement.0.clone(), TFetchOrientation::FETCH_NEXT, ROWS_PER_FETCH, fetch_type);
        let response = self.rpc.fetch_results(request).map_err(lost)?;
        check(response.status)?;
        Ok(response.results.and_then(|rows| rows.columns).unwrap_or_default())
    }

    pub fn cancel(&mut self, statement: &Submitted) -> Result<()> {
        cancel(&mut self.rpc, statement)
    }

    pub fn close(&mut self, statement: Submitted) -> Result<()> {
        check(self.rpc.close_operation(TCloseOperationReq::new(statement.0)).map_err(lost)?.status)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // A lost connection has closed it.
        self.rpc.close_session(TCloseSessionReq::new(self.session.clone())).ok();
    }
}

/// The bytes of one frame after another. The `thrift` crate's reader refuses a frame as large as one row can be.
struct Unframed<R>(Take<R>);

impl<R: Read> Read for Unframed<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while self.0.limit() == 0 {
            let mut length = [0; 4];
            self.0.get_mut().read_exact(&mut length)?;
            self.0.set_limit(u32::from_be_bytes(length).into());
        }
        self.0.read(bytes)
    }
}

fn cancel(rpc: &mut Rpc, statement: &Submitted) -> Result<()> {
    check(rpc.cancel_operation(TCancelOperationReq::new(statement.0.clone())).map_err(lost)?.status)
}

fn lost(cause: thrift::Error) -> Error {
    let detail = match cause {
        thrift::Error::Application(cause) => cause.message,
        thrift::Error::Transport(cause) => cause.message,
        thrift::Error::Protocol(cause) => cause.message,
        thrift::Error::User(cause) => cause.to_string(),
    };
    ErrorKind::Io.error(format!("The connection to the server is lost: {detail}"))
}

fn check(status: TStatus) -> Result<()> {
    match status.status_code {
        TStatusCode::SUCCESS_STATUS | TStatusCode::SUCCESS_WITH_INFO_STATUS => Ok(()),
        _ => Err(refusal(status.error_message)),
    }
}

fn refusal(message: Option<String>) -> Error {
    ErrorKind::InvalidStatement.error(message.unwrap_or_else(|| "The statement was stopped.".into()))
}

fn present<T>(field: Option<T>) -> Result<T> {
    let Some(value) = field else { bail!(BadRequest, "The server's reply lacks a field that it must have.") };
    Ok(value)
}

//! The client's socket, with or without TLS, for a reader and a writer that take turns.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use parking_lot::Mutex;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};

trait Duplex: Read + Write + Send {}

impl<T: Read + Write + Send> Duplex for T {}

#[derive(Clone)]
pub(super) struct Channel(Arc<Mutex<dyn Duplex>>);

impl Channel {
    /// `address` is the host and port that `socket` is connected to.
    pub fn new(mut socket: TcpStream, address: &str, tls: Option<Arc<ClientConfig>>) -> io::Result<Self> {
        let Some(tls) = tls else { return Ok(Self(Arc::new(Mutex::new(socket)))) };
        let host = address.rsplit_once(':').map_or(address, |(host, _port)| host).trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        let mut connection = ClientConnection::new(tls, name).map_err(io::Error::other)?;
        connection.complete_io(&mut socket)?;
        Ok(Self(Arc::new(Mutex::new(StreamOwned::new(connection, socket)))))
    }
}

impl Read for Channel {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.lock().read(bytes)
    }
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().flush()
    }
}

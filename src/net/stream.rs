//! A connection's bytes, with or without TLS.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;
use tracing::warn;

use super::visit::{STALL_KEY, Visit};
use crate::error::{Error, ErrorKind, Result, bail};

const TLS_HANDSHAKE: u8 = 0x16;
/// How long a refused client may go on sending. Closing with its bytes unread would reset the
/// connection, and the reset would discard our reason.
const LINGER: Duration = Duration::from_secs(5);

/// Its buffer holds one byte, which lets a door look at the first. Reads go past it.
pub type Stream = BufReader<Either<Socket, Box<TlsStream<Socket>>>>;

pub(super) async fn establish(
    mut tcp: TcpStream,
    visit: &Arc<Visit>,
    tls: Option<TlsAcceptor>,
    refusal: fn(u8, &Error) -> Vec<u8>,
) -> Result<Stream> {
    let mut first = [0];
    if tcp.peek(&mut first).await.map_err(|cause| Error::io("read from the client", cause))? == 0 {
        bail!(Io, "The client left without a word.");
    }
    let socket = |tcp| Socket { tcp, visit: Arc::clone(visit), stall: None };
    let stream = match (tls, first[0]) {
        (None, TLS_HANDSHAKE) => bail!(Unsupported, "The client started TLS, but this server has no --tls-cert."),
        (None, _) => Either::Left(socket(tcp)),
        (Some(tls), TLS_HANDSHAKE) => {
            let failed = |cause| ErrorKind::BadRequest.error(format!("The TLS handshake failed: {cause}."));
            Either::Right(Box::new(tls.accept(socket(tcp)).await.map_err(failed)?))
        }
        (Some(_), first) => {
            let error = ErrorKind::BadRequest.error("This port takes only TLS. Connect with ssl=true, --tls or https.");
            refuse(&mut tcp, &refusal(first, &error)).await;
            return Err(error);
        }
    };
    Ok(BufReader::with_capacity(1, stream))
}

/// Sends a last message and ends the connection.
pub async fn refuse(stream: &mut (impl AsyncRead + AsyncWrite + Unpin), last: &[u8]) {
    let farewell = async {
        stream.write_all(last).await?;
        stream.shutdown().await?;
        tokio::io::copy(stream, &mut tokio::io::sink()).await
    };
    // The client may be gone already, and that changes nothing.
    timeout(LINGER, farewell).await.ok();
}

/// A socket that notes when bytes come, and fails a write of which the client takes nothing for too long.
pub struct Socket {
    tcp: TcpStream,
    visit: Arc<Visit>,
    stall: Option<Pin<Box<Sleep>>>,
}

impl Socket {
    fn unless_stalled(&mut self, context: &mut Context<'_>, write: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if write.is_ready() {
            self.stall = None;
            return write;
        }
        ready!(self.stall.get_or_insert_with(|| Box::pin(sleep(self.visit.patience))).as_mut().poll(context));
        warn!("closed the connection from {}, which does not read its reply ({STALL_KEY})", self.visit.peer);
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Socket {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.tcp).poll_read(context, bytes))?;
        self.visit.is_receiving.send_if_modified(|is_receiving| !std::mem::replace(is_receiving, true));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.tcp).poll_write(context, bytes);
        self.unless_stalled(context, write)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.tcp).poll_write_vectored(context, slices);
        self.unless_stalled(context, write)
    }

    fn is_write_vectored(&self) -> bool {
        self.tcp.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_shutdown(context)
    }
}

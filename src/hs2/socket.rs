//! The two binary transports: messages in SASL frames, or straight on the socket (NOSASL).

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, BytesMut};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::framing::{MessageScan, too_large};
use super::rpc::Caller;
use super::{dispatch, sasl};
use crate::error::{Error, ErrorKind, Result};
use crate::gateway::Gateway;
use crate::net::HANDSHAKE_TIMEOUT;
use crate::settings::Bytes;

const READ_BYTES: usize = 4096;
const FRAME_HEADER: usize = 4;
/// How long a refused client may go on sending. Closing with its bytes unread would reset the
/// connection, and the reset would discard our reason.
const LINGER: Duration = Duration::from_secs(5);

pub(super) async fn serve(stream: TcpStream, peer: IpAddr, gateway: Arc<Gateway>, sasl: bool) -> Result<()> {
    let limit = gateway.settings().server.max_message_size;
    let mut socket = Socket { stream, limit, frames: None, received: BytesMut::new() };
    let user = if sasl { Some(socket.negotiate().await?) } else { None };
    let mut caller = Caller::on_socket(gateway, peer, user);
    let mut patience = HANDSHAKE_TIMEOUT;
    loop {
        // Once it has made a call, a connection may be silent for as long as it likes.
        let read = timeout(std::mem::replace(&mut patience, Duration::MAX), socket.read_message()).await;
        let request = match read.map_err(|cause| Error::io("read the first request", cause))? {
            Ok(Some(request)) => request,
            Ok(None) => return Ok(()),
            Err(error) => {
                let mut reply = socket.new_reply();
                dispatch::refuse(&socket.received, &error, &mut reply);
                socket.frame(&mut reply);
                return socket.refuse(&reply, error).await;
            }
        };
        let mut reply = socket.new_reply();
        tokio::select! {
            biased;
            () = dispatch::answer(&mut caller, &request, &mut reply) => {}
            // Dropping the call stops a statement whose handle the client never got.
            gone = socket.until_closed() => return gone,
        }
        socket.frame(&mut reply);
        socket.write(&reply).await?;
    }
}

struct Socket {
    stream: TcpStream,
    limit: Bytes,
    frames: Option<Frames>,
    /// The bytes of messages, with no frame headers.
    received: BytesMut,
}

/// Frames are read as one stream of bytes, so a message may span them.
struct Frames {
    raw: BytesMut,
    left_in_frame: usize,
}

impl Socket {
    async fn negotiate(&mut self) -> Result<String> {
        let mut reader = BufReader::with_capacity(READ_BYTES, &mut self.stream);
        let login = timeout(HANDSHAKE_TIMEOUT, sasl::read_login(&mut reader)).await;
        let raw = reader.buffer().into();
        match login.map_err(|cause| Error::io("read the SASL negotiation", cause))? {
            Ok(user) => {
                self.frames = Some(Frames { raw, left_in_frame: 0 });
                self.write(&sasl::SUCCESS).await.map(|()| user)
            }
            Err(error) => self.refuse(&sasl::refusal(&error), error).await,
        }
    }

    /// `None` when the client has closed the connection.
    async fn read_message(&mut self) -> Result<Option<BytesMut>> {
        let mut scan = MessageScan::new(self.limit);
        loop {
            self.unframe()?;
            if let Some(length) = scan.advance(&self.received)? {
                let message = self.received.split_to(length);
                if length > READ_BYTES {
                    // Or one large statement would hold its memory for as long as the connection lasts.
                    self.received = self.received[..].into();
                }
                return Ok(Some(message));
            }
            if !self.read_more().await? {
                return Ok(None);
            }
        }
    }

    fn unframe(&mut self) -> Result<()> {
        let Some(Frames { raw, left_in_frame }) = &mut self.frames else { return Ok(()) };
        loop {
            let length = raw.len().min(*left_in_frame);
            self.received.extend_from_slice(&raw[..length]);
            raw.advance(length);
            *left_in_frame -= length;
            if raw.len() < FRAME_HEADER {
                return Ok(());
            }
            *left_in_frame = raw.get_u32() as usize;
            if *left_in_frame > self.limit.0 {
                self.received.extend_from_slice(raw);
                return Err(too_large(self.limit));
            }
        }
    }

    fn unread(&mut self) -> (&mut TcpStream, &mut BytesMut) {
        (&mut self.stream, self.frames.as_mut().map_or(&mut self.received, |frames| &mut frames.raw))
    }

    async fn read_more(&mut self) -> Result<bool> {
        let (stream, buffer) = self.unread();
        buffer.reserve(READ_BYTES / 4);
        Ok(stream.read_buf(buffer).await.map_err(|cause| Error::io("read from the client", cause))? > 0)
    }

    /// Returns when the client goes away. Requests that it sends meanwhile wait their turn.
    async fn until_closed(&mut self) -> Result<()> {
        while self.read_more().await? {
            if self.unread().1.len() > self.limit.0 {
                return Err(ErrorKind::BadRequest.error("The client sends requests without reading the replies."));
            }
        }
        Ok(())
    }

    /// An empty reply, with room for its frame's header.
    fn new_reply(&self) -> Vec<u8> {
        let mut reply = Vec::with_capacity(512);
        reply.resize(if self.frames.is_some() { FRAME_HEADER } else { 0 }, 0);
        reply
    }

    /// One reply is one frame: npm's client cannot resume a message in the next.
    fn frame(&self, reply: &mut [u8]) {
        if self.frames.is_some() {
            let (header, message) = reply.split_at_mut(FRAME_HEADER);
            header.copy_from_slice(&(message.len() as u32).to_be_bytes());
        }
    }

    async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.stream.write_all(bytes).await.map_err(|cause| Error::io("write to the client", cause))
    }

    /// Sends a last message and ends the connection. Always returns `error`.
    async fn refuse<T>(&mut self, last: &[u8], error: Error) -> Result<T> {
        let farewell = async {
            self.stream.write_all(last).await?;
            self.stream.shutdown().await?;
            tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
        };
        // The client may be gone already, and that changes nothing.
        timeout(LINGER, farewell).await.ok();
        Err(error)
    }
}

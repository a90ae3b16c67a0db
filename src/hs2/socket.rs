//! The two binary transports: messages in SASL frames, or straight on the socket (NOSASL).

use std::sync::Arc;

use bytes::{Buf, BytesMut};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::caller::Caller;
use super::framing::{MessageScan, too_large};
use super::{dispatch, sasl};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::gateway::Gateway;
use crate::net::{self, Allowance, Linger, SMALL_MESSAGE, Stream, Visit};
use crate::settings::Bytes;

const READ_BYTES: usize = 4096;
const FRAME_HEADER: usize = 4;

pub(super) async fn serve(stream: Stream, visit: Arc<Visit>, gateway: Arc<Gateway>, sasl: bool) -> Result<()> {
    let (limit, has_logins) = (gateway.settings().server.max_message_size, gateway.authenticator().is_on());
    let mut caller = Caller::on_socket(gateway, Arc::clone(&visit));
    let allowance = visit.allowance();
    let mut socket = Socket { stream, visit, has_logins, allowance, limit, frames: None, received: BytesMut::new() };
    if sasl {
        Box::pin(socket.negotiate(&mut caller)).await?;
    }
    let [mut for_request, mut for_answer] = <[Linger; 2]>::default();
    loop {
        let request = match for_request.wait_for(socket.read_message()).await {
            Ok(Some(request)) => request,
            Ok(None) => return Ok(()),
            Err(error) => {
                let mut reply = socket.new_reply();
                dispatch::refuse(&socket.received, &error, &mut reply);
                socket.frame(&mut reply);
                socket.received = BytesMut::new();
                socket.allowance = socket.visit.allowance();
                net::refuse(&mut socket.stream, &reply).await;
                return Err(error);
            }
        };
        if !has_logins {
            socket.visit.admit("")?;
        }
        let mut reply = socket.new_reply();
        tokio::select! {
            biased;
            // Boxed, or every idle connection would keep room for the largest call.
            () = for_answer.wait_for(Box::pin(dispatch::answer(&mut caller, &request, &mut reply))) => {}
            // Dropping the call stops a statement whose handle the client never got.
            gone = socket.until_closed() => return gone,
        }
        socket.frame(&mut reply);
        socket.write(&reply).await?;
    }
}

struct Socket {
    stream: Stream,
    visit: Arc<Visit>,
    has_logins: bool,
    allowance: Allowance,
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
    async fn negotiate(&mut self, caller: &mut Caller) -> Result<()> {
        let mut reader = BufReader::with_capacity(READ_BYTES, &mut self.stream);
        let credentials = sasl::read_login(&mut reader).await;
        self.frames = Some(Frames { raw: reader.buffer().into(), left_in_frame: 0 });
        let login = tokio::select! {
            biased;
            login = async { caller.log_in(credentials?).await } => login,
            // A client that has hung up gives up its place among those who wait for a check.
            gone = self.until_closed() => return gone.and(Err(Error::io("log in", "the client has gone"))),
        };
        if let Err(error) = login {
            net::refuse(&mut self.stream, &sasl::refusal(&error)).await;
            return Err(error);
        }
        self.write(&sasl::SUCCESS).await
    }

    /// `None` when the client has closed the connection. The clock starts with the message's first byte.
    async fn read_message(&mut self) -> Result<Option<BytesMut>> {
        if self.buffered() == 0 && !self.read_more().await? {
            return Ok(None);
        }
        timeout(self.visit.patience, self.finish_message()).await.unwrap_or_else(|_| Err(self.visit.stalled()))
    }

    async fn finish_message(&mut self) -> Result<Option<BytesMut>> {
        let mut scan = MessageScan::new(self.limit);
        loop {
            self.unframe()?;
            if let Some(length) = scan.advance(&self.received)? {
                let message = self.received.split_to(length);
                if length > READ_BYTES {
                    // Or one large statement would hold its memory for as long as the connection lasts.
                    self.received = self.received[..].into();
                    self.frames.iter_mut().for_each(|frames| frames.raw = frames.raw[..].into());
                    self.allowance = self.visit.allowance();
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

    fn buffered(&self) -> usize {
        self.received.len() + self.frames.as_ref().map_or(0, |frames| frames.raw.len())
    }

    async fn read_more(&mut self) -> Result<bool> {
        if self.buffered() > SMALL_MESSAGE && self.has_logins && !self.visit.is_admitted() {
            bail!(Unauthenticated, "Before its login, a connection may send at most {}.", Bytes(SMALL_MESSAGE));
        }
        self.allowance.cover(self.buffered())?;
        let buffer = self.frames.as_mut().map_or(&mut self.received, |frames| &mut frames.raw);
        buffer.reserve(READ_BYTES / 4);
        Ok(self.stream.read_buf(buffer).await.map_err(|cause| Error::io("read from the client", cause))? > 0)
    }

    /// Returns when the client goes away. Requests that it sends meanwhile wait their turn.
    async fn until_closed(&mut self) -> Result<()> {
        while self.read_more().await? {
            if self.buffered() > self.limit.0 {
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
        let write = async {
            self.stream.write_all(bytes).await?;
            self.stream.flush().await
        };
        write.await.map_err(|cause| Error::io("write to the client", cause))
    }
}

//! Finds where a Thrift message ends, since an unframed socket does not say.
//!
//! The scan resumes where it stopped, so a message costs one pass however it is split. No length is
//! believed before it is checked against the message's budget, and nothing is allocated for it.

use super::type_codes::*;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::settings::Bytes;

const MAX_DEPTH: usize = 64;
const MAX_METHOD_NAME: usize = 256;

/// What the scan expects next.
#[derive(Clone, Copy)]
enum Step {
    Header,
    Fields,
    /// A container's remaining values, whose types alternate between the two.
    Values([u8; 2], usize),
}

pub(super) struct MessageScan {
    limit: Bytes,
    position: usize,
    steps: Vec<Step>,
}

impl MessageScan {
    pub fn new(limit: Bytes) -> Self {
        Self { limit, position: 0, steps: vec![Step::Header] }
    }

    /// The length of the message that `bytes` starts with, or `None` if more of it is needed.
    /// Each call must be given all that the one before it was.
    pub fn advance(&mut self, bytes: &[u8]) -> Result<Option<usize>> {
        while let Some(&step) = self.steps.last() {
            let Some(length) = self.take(step, bytes.get(self.position..).unwrap_or_default())? else {
                return Ok(None);
            };
            self.position += length;
            if self.position > self.limit.0 {
                return Err(too_large(self.limit));
            }
            if self.steps.len() > MAX_DEPTH {
                bail!(BadRequest, "The message nests more than {MAX_DEPTH} levels deep.");
            }
        }
        Ok((bytes.len() >= self.position).then_some(self.position))
    }

    /// Moves past the next item and returns its length, or changes nothing if its start has not arrived.
    fn take(&mut self, step: Step, rest: &[u8]) -> Result<Option<usize>> {
        let top = self.steps.len() - 1;
        let (length, inner) = match (step, rest) {
            (Step::Header, _) => {
                let Some(length) = header_length(rest)? else { return Ok(None) };
                self.steps[top] = Step::Fields;
                (length, None)
            }
            (Step::Fields, [STOP, ..]) | (Step::Values(_, 0), _) => {
                self.steps.pop();
                (usize::from(matches!(step, Step::Fields)), None)
            }
            (Step::Fields, [kind, _, _, value @ ..]) => {
                let Some((length, inner)) = self.value(*kind, value)? else { return Ok(None) };
                (3 + length, inner)
            }
            (Step::Fields, _) => return Ok(None),
            (Step::Values([kind, next], count), _) => {
                let Some(value) = self.value(kind, rest)? else { return Ok(None) };
                self.steps[top] = Step::Values([next, kind], count - 1);
                value
            }
        };
        self.steps.extend(inner);
        Ok(Some(length))
    }

    /// The length of a plain value, or that of a container's start and the step that reads its contents.
    fn value(&self, kind: u8, bytes: &[u8]) -> Result<Option<(usize, Option<Step>)>> {
        let container = |start: usize, kinds: fn(&[u8]) -> [u8; 2]| match size(bytes, start)? {
            // Every value takes a byte at least.
            Some(count) if count > self.limit.0 => Err(too_large(self.limit)),
            count => Ok(count.map(|count| (start + 4, Some(Step::Values(kinds(bytes), count * start))))),
        };
        let plain = match kind {
            BOOL | BYTE => 1,
            I16 => 2,
            I32 => 4,
            DOUBLE | I64 => 8,
            UUID => 16,
            STRING => return Ok(size(bytes, 0)?.map(|length| (4 + length, None))),
            STRUCT => return Ok(Some((0, Some(Step::Fields)))),
            MAP => return container(2, |bytes| [bytes[0], bytes[1]]),
            SET | LIST => return container(1, |bytes| [bytes[0]; 2]),
            _ => bail!(BadRequest, "The message holds a value of type {kind}, which Thrift does not have."),
        };
        Ok(Some((plain, None)))
    }
}

/// A strict header is a version, a name and a sequence number. An old one is a name, a type and a sequence number.
fn header_length(bytes: &[u8]) -> Result<Option<usize>> {
    let (name_at, fixed) = match bytes {
        [] | [0x80] => return Ok(None),
        [0x80, 0x01, ..] => (4, 12),
        [0, ..] => (0, 9),
        _ => return Err(not_thrift()),
    };
    match size(bytes, name_at)? {
        Some(name) if name > MAX_METHOD_NAME => Err(not_thrift()),
        name => Ok(name.map(|name| fixed + name)),
    }
}

fn size(bytes: &[u8], at: usize) -> Result<Option<usize>> {
    let Some(&size) = bytes.get(at..).and_then(<[u8]>::first_chunk) else { return Ok(None) };
    match usize::try_from(i32::from_be_bytes(size)) {
        Ok(size) => Ok(Some(size)),
        Err(_) => bail!(BadRequest, "The message holds a negative length."),
    }
}

fn not_thrift() -> Error {
    ErrorKind::BadRequest.error("The message is not in Thrift's binary protocol, over SASL, HTTP or a plain socket.")
}

pub(super) fn too_large(limit: Bytes) -> Error {
    ErrorKind::LimitExceeded.error(format!("The message is larger than {limit} (hive.server2.max.message.size)."))
}

#[cfg(test)]
mod tests {
    use thrift::protocol::{TBinaryOutputProtocol, TMessageIdentifier, TMessageType, TOutputProtocol, TSerializable};

    use super::*;
    use crate::hs2::wire::{TGetTablesReq, THandleIdentifier, TOpenSessionReq, TProtocolVersion, TSessionHandle};

    fn message(strict: bool, body: &impl TSerializable) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut output = TBinaryOutputProtocol::new(&mut bytes, strict);
        output.write_message_begin(&TMessageIdentifier::new("Call", TMessageType::Call, 7)).unwrap();
        body.write_to_out_protocol(&mut output).unwrap();
        bytes
    }

    fn samples() -> [Vec<u8>; 2] {
        let settings = [("a".into(), "b".into()), ("c".into(), String::new())];
        let open = TOpenSessionReq::new(TProtocolVersion(5), "ana".to_owned(), None, Some(settings.into()));
        let session = TSessionHandle::new(THandleIdentifier::new(vec![1; 16], vec![0; 16]));
        let tables = TGetTablesReq::new(session, None, None, "t".to_owned(), vec!["TABLE".into(), "VIEW".into()]);
        [message(true, &open), message(false, &tables)]
    }

    #[test]
    fn the_end_is_found_however_the_bytes_arrive() {
        for sample in samples() {
            let mut scan = MessageScan::new(Bytes(1000));
            for arrived in 0..sample.len() {
                assert_eq!(scan.advance(&sample[..arrived]), Ok(None));
            }
            assert_eq!(scan.advance(&sample.repeat(2)), Ok(Some(sample.len())));
        }
    }

    #[test]
    fn no_changed_byte_makes_the_scan_overrun() {
        for sample in samples() {
            for (at, byte) in (0..sample.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let mut changed = sample.clone();
                changed[at] = byte;
                assert!(MessageScan::new(Bytes(1000)).advance(&changed).unwrap_or(None) <= Some(sample.len()));
            }
        }
    }

    #[test]
    fn claims_are_refused_before_their_bytes_arrive() {
        let header = b"\x80\x01\0\x01\0\0\0\x01f\0\0\0\0";
        let cases: [(&[u8], _); 5] = [
            (b"\x0b\0\x01\x7f\xff\xff\xff", "larger than 1000 B"),
            (b"\x0f\0\x01\x0c\x7f\xff\xff\xff", "larger than 1000 B"),
            (b"\x0b\0\x01\xff\xff\xff\xff", "negative length"),
            (b"\x63\0\x01", "type 99"),
            (&b"\x0c\0\x01".repeat(70), "levels deep"),
        ];
        for (body, expected) in cases {
            let error = MessageScan::new(Bytes(1000)).advance(&[header, body].concat()).unwrap_err();
            assert!(error.message().contains(expected), "{error}");
        }
    }
}

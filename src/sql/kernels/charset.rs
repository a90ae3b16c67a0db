//! Text as the bytes of a character set and back, and the checks of UTF-8.

use datafusion::arrow::array::ArrayRef;

use super::Batch;
use super::bytes::{Prepared, append, push_character, shown};
use crate::error::{ErrorKind, Result, bail};

#[derive(Clone, Copy)]
enum Charset {
    /// One byte for each character up to this one.
    Narrow(char),
    Utf8,
    /// Big-endian, unless a byte order mark says otherwise.
    Utf16,
    Utf16Be,
    Utf16Le,
    Utf32,
}

const CHARSETS: [(&str, Charset); 7] = [
    ("US-ASCII", Charset::Narrow('\x7f')),
    ("ISO-8859-1", Charset::Narrow('\u{ff}')),
    ("UTF-8", Charset::Utf8),
    ("UTF-16", Charset::Utf16),
    ("UTF-16BE", Charset::Utf16Be),
    ("UTF-16LE", Charset::Utf16Le),
    ("UTF-32", Charset::Utf32),
];

fn charsets<'a>(batch: &'a Batch) -> Prepared<'a, Charset, impl FnMut(usize) -> Result<Charset>> {
    let names = batch.strings(1);
    batch.prepared(&[1], move |row| match CHARSETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(names.at(row))) {
        Some(&(_, charset)) => Ok(charset),
        None => {
            let known = CHARSETS.map(|(name, _)| name).join(", ");
            bail!(InvalidValue, "The character set {} is not one of {known}.", shown(names.at(row)))
        }
    })
}

impl Charset {
    fn encode(self, text: &str, out: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Narrow(_) if text.is_ascii() => out.extend_from_slice(text.as_bytes()),
            Self::Narrow(last) if text.chars().any(|character| character > last) => return None,
            Self::Narrow(_) => out.extend(text.chars().map(|character| character as u8)),
            Self::Utf8 => out.extend_from_slice(text.as_bytes()),
            Self::Utf16 if text.is_empty() => {}
            Self::Utf16 => out.extend([0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_be_bytes)),
            Self::Utf16Be => out.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Self::Utf16Le => out.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Self::Utf32 => out.extend(text.chars().flat_map(|character| u32::from(character).to_be_bytes())),
        }
        Some(())
    }

    fn decode(self, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let mut push = |character: Option<char>| character.map(|character| push_character(out, character));
        match (self, bytes) {
            (Self::Narrow(last), _) => {
                bytes.iter().try_for_each(|&byte| push(Some(byte.into()).filter(|&c| c <= last)))
            }
            (Self::Utf8, _) => str::from_utf8(bytes).ok().map(|_| out.extend_from_slice(bytes)),
            (Self::Utf16, [0xff, 0xfe, bytes @ ..]) | (Self::Utf16Le, bytes) => {
                char::decode_utf16(units(bytes, u16::from_le_bytes)?).try_for_each(|character| push(character.ok()))
            }
            (Self::Utf16, [0xfe, 0xff, bytes @ ..]) | (Self::Utf16 | Self::Utf16Be, bytes) => {
                char::decode_utf16(units(bytes, u16::from_be_bytes)?).try_for_each(|character| push(character.ok()))
            }
            (Self::Utf32, [0xff, 0xfe, 0, 0, bytes @ ..]) => {
                units(bytes, u32::from_le_bytes)?.map(char::from_u32).try_for_each(push)
            }
            (Self::Utf32, [0, 0, 0xfe, 0xff, bytes @ ..] | bytes) => {
                units(bytes, u32::from_be_bytes)?.map(char::from_u32).try_for_each(push)
            }
        }
    }
}

fn units<const N: usize, T>(bytes: &[u8], unit: impl Fn([u8; N]) -> T) -> Option<impl Iterator<Item = T>> {
    let (units, rest) = bytes.as_chunks();
    rest.is_empty().then(|| units.iter().copied().map(unit))
}

fn shown_bytes(bytes: &[u8]) -> String {
    format!("X{}", shown(&hex::encode_upper(&bytes[..bytes.len().min(100)])))
}

pub fn encode(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut charsets) = (batch.strings(0), charsets(batch));
    batch.written(|row, out| match charsets.at(row)?.encode(texts.at(row), out) {
        Some(()) => Ok(()),
        None => bail!(InvalidValue, "encode cannot write {} in {}.", shown(texts.at(row)), batch.strings(1).at(row)),
    })
}

pub fn decode(batch: &Batch) -> Result<ArrayRef> {
    let (values, mut charsets) = (batch.bytes(0), charsets(batch));
    batch.written(|row, out| match charsets.at(row)?.decode(values.at(row), out) {
        Some(()) => Ok(()),
        None => {
            bail!(InvalidValue, "decode cannot read {} as {}.", shown_bytes(values.at(row)), batch.strings(1).at(row))
        }
    })
}

pub fn is_valid_utf8(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.bytes(0);
    batch.booleans(|row| Ok(Some(str::from_utf8(values.at(row)).is_ok())))
}

pub fn validate_utf8(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.bytes(0);
    batch.try_written(|row, out| match Charset::Utf8.decode(values.at(row), out) {
        None => batch.reject(|| {
            let value = shown_bytes(values.at(row));
            ErrorKind::InvalidValue.error(format!("{value} is not valid UTF-8. make_valid_utf8 would mend it."))
        }),
        done => Ok(done),
    })
}

pub fn make_valid_utf8(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.bytes(0);
    batch.written(|row, out| append(out, String::from_utf8_lossy(values.at(row)).as_bytes()))
}

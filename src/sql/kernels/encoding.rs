//! Bytes as text and back: hexadecimal, base 64 and base 32.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::Int64Type;

use super::Batch;
use super::bytes::shown;
use super::text::characters::is_whitespace;
use crate::error::{ErrorKind, Result};

pub const UPPER_HEX: &[u8; 16] = b"0123456789ABCDEF";
pub const LOWER_HEX: &[u8; 16] = b"0123456789abcdef";
const BASE32: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// What one line of MIME's 76 characters holds.
const LINE_BYTES: usize = 57;

/// The value of each byte in an alphabet.
const fn values_of(alphabet: &[u8]) -> [Option<u8>; 256] {
    let (mut values, mut at) = ([None; 256], 0);
    while at < alphabet.len() {
        values[alphabet[at] as usize] = Some(at as u8);
        at += 1;
    }
    values
}

#[inline]
pub fn write_hex(out: &mut Vec<u8>, bytes: &[u8], alphabet: &[u8; 16]) {
    out.extend(bytes.iter().flat_map(|byte| [alphabet[usize::from(byte >> 4)], alphabet[usize::from(byte & 15)]]));
}

#[inline]
pub fn hex_value(digit: u8) -> Option<u8> {
    static VALUES: [Option<u8>; 256] = values_of(UPPER_HEX);
    VALUES[usize::from(digit.to_ascii_uppercase())]
}

pub fn hex(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.bytes(0);
    batch.written(|row, out| {
        write_hex(out, values.at(row), UPPER_HEX);
        Ok(())
    })
}

pub fn hex_of_integer(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.values::<Int64Type>(0);
    batch.written(|row, out| {
        let value = values.at(row) as u64;
        let places = (0..=(value | 1).ilog2() / 4).rev();
        out.extend(places.map(|place| UPPER_HEX[(value >> (place * 4)) as usize & 15]));
        Ok(())
    })
}

fn decode(batch: &Batch, form: &str, read: impl Fn(&str, &mut Vec<u8>) -> Option<()>) -> Result<ArrayRef> {
    let texts = batch.strings(0);
    batch.try_written(|row, out| match read(texts.at(row), out) {
        None => batch.reject(|| {
            let text = shown(texts.at(row));
            ErrorKind::InvalidValue
                .error(format!("{text} is not valid {form}. try_to_binary gives NULL for such text."))
        }),
        done => Ok(done),
    })
}

/// An odd digit is the first one.
pub fn unhex(batch: &Batch) -> Result<ArrayRef> {
    decode(batch, "hexadecimal", |text, out| {
        let (odd, pairs) = text.as_bytes().as_rchunks();
        if let &[digit] = odd {
            out.push(hex_value(digit)?);
        }
        for &[high, low] in pairs {
            out.push(hex_value(high)? << 4 | hex_value(low)?);
        }
        Some(())
    })
}

pub fn base64(batch: &Batch) -> Result<ArrayRef> {
    let (values, mut line) = (batch.bytes(0), [0; LINE_BYTES / 3 * 4]);
    batch.written(|row, out| {
        for (index, bytes) in values.at(row).chunks(LINE_BYTES).enumerate() {
            if index > 0 {
                out.extend_from_slice(b"\r\n");
            }
            let length = BASE64_STANDARD.encode_slice(bytes, &mut line).expect("the line has room");
            out.extend_from_slice(&line[..length]);
        }
        Ok(())
    })
}

/// Joins digits of `bits` bits into bytes. Returns how many there were, and the last 64 bits.
fn write_bits(digits: impl Iterator<Item = u8>, bits: u32, out: &mut Vec<u8>) -> (usize, u64) {
    let (mut count, mut recent, mut pending) = (0, 0, 0);
    for digit in digits {
        (count, recent, pending) = (count + 1, recent << bits | u64::from(digit), pending + bits);
        if pending >= 8 {
            pending -= 8;
            out.push((recent >> pending) as u8);
        }
    }
    (count, recent)
}

/// As Java's MIME decoder, which skips what is not in the alphabet.
fn read_base64(text: &str, out: &mut Vec<u8>) -> Option<()> {
    static VALUES: [Option<u8>; 256] = values_of(BASE64);
    let start = out.len();
    if BASE64_STANDARD.decode_vec(text, out).is_ok() {
        return Some(());
    }
    out.truncate(start);
    let (digits, padding) = text.split_at(text.find('=').unwrap_or(text.len()));
    let (count, _) = write_bits(digits.bytes().filter_map(|byte| VALUES[usize::from(byte)]), 6, out);
    let ends_well = match count % 4 {
        0 => padding.is_empty(),
        1 => false,
        2 => padding.is_empty() || padding.starts_with("=="),
        _ => true,
    };
    (ends_well && padding.bytes().all(|byte| VALUES[usize::from(byte)].is_none())).then_some(())
}

pub fn unbase64(batch: &Batch) -> Result<ArrayRef> {
    decode(batch, "base 64", read_base64)
}

/// Skips only white space, and only before the padding.
pub fn strict_unbase64(batch: &Batch) -> Result<ArrayRef> {
    decode(batch, "base 64", |text, out| {
        let digits = text.trim_end_matches('=');
        let count = digits.chars().try_fold(0, |count, character| match character {
            _ if character.is_ascii_alphanumeric() || matches!(character, '+' | '/') => Some(count + 1),
            _ => is_whitespace(character).then_some(count),
        })?;
        let padding = text.len() - digits.len();
        (padding == 0 || padding + count % 4 == 4).then(|| read_base64(text, out))?
    })
}

pub fn to_base32(batch: &Batch) -> Result<ArrayRef> {
    let values = batch.bytes(0);
    batch.written(|row, out| {
        for bytes in values.at(row).chunks(5) {
            let bits = bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)) << (40 - 8 * bytes.len());
            let digit =
                |at: usize| if at * 5 < bytes.len() * 8 { BASE32[(bits >> (35 - at * 5)) as usize & 31] } else { b'=' };
            out.extend((0..8).map(digit));
        }
        Ok(())
    })
}

/// As lenient as Commons Codec, which even makes a byte of one digit left over.
pub fn from_base32(batch: &Batch) -> Result<ArrayRef> {
    static VALUES: [Option<u8>; 256] = values_of(BASE32);
    decode(batch, "base 32", |text, out| {
        let digits = text.bytes().take_while(|&byte| byte != b'=');
        let (count, recent) =
            write_bits(digits.filter_map(|byte| VALUES[usize::from(byte.to_ascii_uppercase())]), 5, out);
        out.extend((count % 8 == 1).then_some((recent >> 2) as u8));
        Some(())
    })
}

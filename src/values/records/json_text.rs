//! JSON's strings, as Jackson writes them.

use std::io::Write;

pub fn write_unit(out: &mut Vec<u8>, unit: u32) {
    write!(out, "\\u{unit:04X}").expect("a Vec takes every write");
}

pub fn write_escape(out: &mut Vec<u8>, byte: u8) {
    match b"\"\\\x08\x0c\n\r\t".iter().position(|&special| special == byte) {
        Some(index) => out.extend_from_slice(&[b'\\', b"\"\\bfnrt"[index]]),
        None => write_unit(out, byte.into()),
    }
}

/// `text` is UTF-8.
pub fn write_string(out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
    let mut rest = text.as_ref();
    out.push(b'"');
    while let Some(at) = rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
        out.extend_from_slice(&rest[..at]);
        write_escape(out, rest[at]);
        rest = &rest[at + 1..];
    }
    out.extend_from_slice(rest);
    out.push(b'"');
}

/// Turns what was written since `start` into a string.
pub fn quote_from(out: &mut Vec<u8>, start: usize) {
    if out[start..].iter().any(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
        let text = out.split_off(start);
        return write_string(out, text);
    }
    out.insert(start, b'"');
    out.push(b'"');
}

/// JSON has no number for NaN or infinity, so those are strings.
pub fn quote_non_number(out: &mut Vec<u8>, start: usize) {
    if !out.last().is_some_and(u8::is_ascii_digit) {
        quote_from(out, start);
    }
}

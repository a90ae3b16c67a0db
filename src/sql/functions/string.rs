//! Functions of strings. Positions and lengths count characters, from 1.

use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType::{Binary, Boolean, Int32, Int64, List};
use datafusion::arrow::datatypes::{Int32Type, Int64Type};
use datafusion::functions::{crypto, string, unicode};
use datafusion::logical_expr::ScalarUDF;
use datafusion_spark::function::{hash, string as spark};

use super::{Call, Function, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Batch, pattern};
use crate::sql::limits;
use crate::sql::typed::Typed;
use crate::values::types::{STRING, array_of};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("concat(text, ...) - The texts joined, or NULL if any is NULL. `a || b` is the same.", 1..=MANY, concat),
    scalar("concat_ws(separator, text | array, ...) - The texts that are not NULL, joined.", 2..=MANY, concat_ws),
    scalar("length(text) - The number of characters, or of a binary value's bytes.", 1..=1, length),
    scalar("char_length(text) - The same as `length`.", 1..=1, length),
    scalar("len(text) - The same as `length`.", 1..=1, length),
    scalar("octet_length(text) - The number of bytes.", 1..=1, octet_length),
    scalar("upper(text) - The text in upper case.", 1..=1, |call| call.library(&[STRING], STRING, string::upper())),
    scalar("lower(text) - The text in lower case.", 1..=1, |call| call.library(&[STRING], STRING, string::lower())),
    scalar("substring(text, position[, length]) - A part of the text. A negative position counts from the end.",
        2..=3, substring),
    scalar("substr(text, position[, length]) - The same as `substring`.", 2..=3, substring),
    scalar("left(text, length) - The first characters.", 2..=2, |mut call| {
        call.arguments.insert(1, Typed::constant(1));
        substring(Call { name: "substring", ..call })
    }),
    scalar("right(text, length) - The last characters.", 2..=2, right),
    scalar("substring_index(text, delimiter, count) - What precedes that many delimiters, or follows them if negative.",
        3..=3, |call| text_only(call)?.library(&[STRING, STRING, Int64], STRING, unicode::substr_index())),
    scalar("trim([characters FROM ]text) - The text without spaces, or those characters, at either end.", 1..=2,
        |call| trim(call, string::btrim())),
    scalar("ltrim([characters, ]text) - As `trim`, at the start only.", 1..=2, |call| trim(call, string::ltrim())),
    scalar("rtrim([characters, ]text) - As `trim`, at the end only.", 1..=2, |call| trim(call, string::rtrim())),
    scalar("lpad(text, length[, padding]) - The text padded on the left, or cut, to the length.", 2..=3,
        |call| padded(call)?.kernel(&[STRING, Int32, STRING], STRING, pad::<true>)),
    scalar("rpad(text, length[, padding]) - The text padded on the right, or cut, to the length.", 2..=3,
        |call| padded(call)?.kernel(&[STRING, Int32, STRING], STRING, pad::<false>)),
    scalar("repeat(text, count) - The text that many times.", 2..=2,
        |call| call.kernel(&[STRING, Int32], STRING, repeat)),
    scalar("reverse(text) - The characters in reverse order.", 1..=1,
        |call| text_only(call)?.library(&[STRING], STRING, unicode::reverse())),
    scalar("replace(text, search[, replacement]) - The text with every occurrence replaced.", 2..=3,
        |call| call.or_default(2, Typed::string("")).kernel(&[STRING], STRING, replace)),
    scalar("instr(text, search) - The position of the first occurrence, or 0.", 2..=2, instr),
    scalar("position(search IN text) - As `instr`.", 2..=2, |mut call| {
        call.arguments.reverse();
        instr(call)
    }),
    scalar("contains(text, search) - Whether the text holds the other.", 2..=2,
        |call| call.library(&[STRING], Boolean, string::contains())),
    scalar("startswith(text, prefix) - Whether the text starts with the prefix.", 2..=2,
        |call| call.library(&[STRING], Boolean, string::starts_with())),
    scalar("endswith(text, suffix) - Whether the text ends with the suffix.", 2..=2,
        |call| call.library(&[STRING], Boolean, string::ends_with())),
    scalar("ascii(text) - The code point of the first character, or 0.", 1..=1,
        |call| call.library(&[STRING], Int32, string::ascii())),
    scalar("chr(number) - The character whose code is the number modulo 256.", 1..=1, character),
    scalar("char(number) - The same as `chr`.", 1..=1, character),
    scalar("split(text, pattern[, limit]) - An array of what lies between the pattern's matches.", 2..=3, |call| {
        call.or_default(2, Typed::constant(-1)).kernel(&[STRING, STRING, Int32], array_of(STRING), pattern::split)
    }),
    scalar("regexp_like(text, pattern) - Whether the pattern matches anywhere. `text RLIKE pattern` is the same.",
        2..=2,
        |mut call| call.rules.rlike(call.next(), call.next())),
    scalar("regexp_extract(text, pattern[, group]) - A group of the first match, by default group 1.", 2..=3,
        |call| call.or_default(2, Typed::constant(1)).kernel(&[STRING, STRING, Int32], STRING, pattern::extract)),
    scalar("regexp_replace(text, pattern, replacement) - The text with every match replaced. `$1` is a group.", 3..=3,
        |call| call.kernel(&[STRING], STRING, pattern::replace)),
    scalar("md5(bytes) - The MD5 digest, in hexadecimal.", 1..=1,
        |call| call.library(&[Binary], STRING, crypto::md5())),
    scalar("sha1(bytes) - The SHA-1 digest, in hexadecimal.", 1..=1,
        |call| call.library(&[Binary], STRING, hash::sha1())),
    scalar("sha2(bytes, bits) - The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.", 2..=2,
        |call| call.library(&[Binary, Int32], STRING, hash::sha2())),
    scalar("crc32(bytes) - The CRC-32 checksum.", 1..=1, |call| call.library(&[Binary], Int64, hash::crc32())),
    scalar("uuid() - A random UUID.", 0..=0, |call| call.library(&[], STRING, string::uuid())),
];

/// For the functions that Spark would apply to a binary value's bytes.
fn text_only(call: Call) -> Result<Call> {
    if call.arguments.iter().all(|value| !value.data_type.is_binary()) {
        return Ok(call);
    }
    bail!(Unsupported, "{} is not supported on binary values.", call.name)
}

fn concat(call: Call) -> Result<Typed> {
    text_only(call)?.kernel(&[STRING], STRING, |batch| {
        let parts: Vec<_> = (0..batch.arguments.len()).map(|index| batch.strings(index)).collect();
        batch.texts(|row, out| {
            out.extend(parts.iter().map(|part| part.at(row)));
            Ok(())
        })
    })
}

fn concat_ws(mut call: Call) -> Result<Typed> {
    let mut arguments = vec![call.next_as(&STRING)?];
    for value in call.arguments {
        arguments.push(match value.data_type {
            List(_) => call.rules.cast(value, &array_of(STRING))?,
            _ => call.rules.coerce(value, &STRING, call.name)?,
        });
    }
    Ok(Typed::library(spark::concat_ws(), STRING, arguments))
}

fn length(call: Call) -> Result<Typed> {
    match call.arguments[0].data_type.is_binary() {
        true => octet_length(call),
        false => call.library(&[STRING], Int32, unicode::character_length()),
    }
}

fn octet_length(call: Call) -> Result<Typed> {
    let bytes = if call.arguments[0].data_type.is_binary() { Binary } else { STRING };
    Call { name: "octet_length", ..call }
        .kernel(&[bytes], Int32, |batch| Ok(datafusion::arrow::compute::kernels::length::length(&batch.arguments[0])?))
}

/// Where the character at `position`, from 0, starts.
fn offset(text: &str, position: i64) -> usize {
    let position = position.max(0) as usize;
    if text.as_bytes()[..position.min(text.len())].is_ascii() {
        return position.min(text.len());
    }
    text.char_indices().nth(position).map_or(text.len(), |(offset, _)| offset)
}

fn substring(call: Call) -> Result<Typed> {
    text_only(call)?.or_default(2, Typed::constant(i32::MAX)).kernel(&[STRING, Int32], STRING, |batch| {
        let (texts, positions, lengths) =
            (batch.strings(0), batch.values::<Int32Type>(1), batch.values::<Int32Type>(2));
        batch.texts(|row, out| {
            let (text, position) = (texts.at(row), i64::from(positions.at(row)));
            let start = if position < 0 { text.chars().count() as i64 + position } else { (position - 1).max(0) };
            let rest = &text[offset(text, start)..];
            out.push_str(&rest[..offset(rest, i64::from(lengths.at(row)) + start.min(0))]);
            Ok(())
        })
    })
}

fn right(call: Call) -> Result<Typed> {
    call.kernel(&[STRING, Int32], STRING, |batch| {
        let (texts, lengths) = (batch.strings(0), batch.values::<Int32Type>(1));
        batch.texts(|row, out| {
            let text = texts.at(row);
            out.push_str(&text[offset(text, text.chars().count() as i64 - i64::from(lengths.at(row)))..]);
            Ok(())
        })
    })
}

fn trim(mut call: Call, function: Arc<ScalarUDF>) -> Result<Typed> {
    call.arguments.reverse();
    call.library(&[STRING], STRING, function)
}

fn instr(call: Call) -> Result<Typed> {
    call.library(&[STRING], Int32, unicode::strpos())
}

fn padded(call: Call) -> Result<Call> {
    Ok(text_only(call)?.or_default(2, Typed::string(" ")))
}

fn pad<const LEFT: bool>(batch: &Batch) -> Result<ArrayRef> {
    let (texts, lengths, paddings) = (batch.strings(0), batch.values::<Int32Type>(1), batch.strings(2));
    batch.texts(|row, out| {
        let (text, length) = (texts.at(row), lengths.at(row).max(0) as usize);
        limits::VALUE_BYTES.check(length)?;
        let kept = &text[..offset(text, length as i64)];
        out.push_str(if LEFT { "" } else { kept });
        out.extend(paddings.at(row).chars().cycle().take(length - kept.chars().count()));
        out.push_str(if LEFT { kept } else { "" });
        Ok(())
    })
}

fn repeat(batch: &Batch) -> Result<ArrayRef> {
    let (texts, counts) = (batch.strings(0), batch.values::<Int32Type>(1));
    batch.texts(|row, out| {
        let count = counts.at(row).max(0) as usize;
        limits::VALUE_BYTES.check(texts.at(row).len() * count)?;
        *out = texts.at(row).repeat(count);
        Ok(())
    })
}

fn replace(batch: &Batch) -> Result<ArrayRef> {
    let (texts, searches, replacements) = (batch.strings(0), batch.strings(1), batch.strings(2));
    batch.texts(|row, out| {
        let (mut rest, search) = (texts.at(row), searches.at(row));
        while let Some((before, after)) = rest.split_once(search).filter(|_| !search.is_empty()) {
            out.extend([before, replacements.at(row)]);
            limits::VALUE_BYTES.check(out.len())?;
            rest = after;
        }
        out.push_str(rest);
        Ok(())
    })
}

fn character(call: Call) -> Result<Typed> {
    call.kernel(&[Int64], STRING, |batch| {
        let codes = batch.values::<Int64Type>(0);
        batch.texts(|row, out| {
            out.extend((codes.at(row) >= 0).then(|| char::from(codes.at(row) as u8)));
            Ok(())
        })
    })
}

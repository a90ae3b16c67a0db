//! Functions between bytes and text, and those of URLs.

use datafusion::arrow::datatypes::DataType::{self, Binary, Boolean, Int64};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::Operator;

use super::string::bytes_or_text;
use super::{Call, Function, MANY, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::{Kernel, Run, charset, encoding, url};
use crate::sql::typed::Typed;
use crate::values::types::STRING;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("hex(value) - An integer, or the bytes of a text or a binary value, in hexadecimal.", 1..=1, |call| {
        match call.arguments[0].data_type.is_numeric() {
            true => call.kernel(&[Int64], STRING, encoding::hex_of_integer),
            false => call.of_bytes_or_text(STRING, encoding::hex),
        }
    }),
    scalar("unhex(text) - The bytes that the hexadecimal digits spell, or NULL.", 1..=1, |mut call| {
        Ok(Typed::apply(Kernel::new(call.name, Binary, encoding::unhex).lenient_if(true), call.rest_as(&[STRING])?))
    }),
    scalar("base64(bytes) - The bytes in base 64, in lines of 76 characters.", 1..=1,
        |call| call.of_bytes(STRING, encoding::base64)),
    scalar("unbase64(text) - The bytes that the text spells in base 64.", 1..=1,
        |call| strict(call, &[STRING], Binary, encoding::unbase64)),
    scalar("to_base32(bytes) - The bytes in base 32.", 1..=1, |call| call.of_bytes(STRING, encoding::to_base32)),
    scalar("from_base32(text) - The bytes that the text spells in base 32.", 1..=1,
        |call| call.kernel(&[STRING], Binary, encoding::from_base32)),
    scalar("to_binary(text[, format]) - The bytes that the text spells as `hex`, the default, `base64` or `utf-8`.",
        1..=2, to_binary),
    scalar("try_to_binary(text[, format]) - As `to_binary`, but NULL if the text does not fit the format.", 1..=2,
        to_binary),
    scalar("encode(text, charset) - The text's bytes in UTF-8, UTF-16, UTF-32, US-ASCII or ISO-8859-1.", 2..=2,
        |call| strict(call, &[STRING], Binary, charset::encode)),
    scalar("decode(bytes, charset) - The reverse of `encode`. `decode(value, search, result, ...[, default])` is the \
        result of the first search that equals the value.", 2..=MANY, decode),
    scalar("is_valid_utf8(bytes) - Whether the bytes are UTF-8.", 1..=1,
        |call| call.of_bytes_or_text(Boolean, charset::is_valid_utf8)),
    scalar("make_valid_utf8(bytes) - The text, with U+FFFD for what is not UTF-8.", 1..=1,
        |call| call.of_bytes_or_text(STRING, charset::make_valid_utf8)),
    scalar("validate_utf8(bytes) - The text, or an error if the bytes are not UTF-8.", 1..=1, validate_utf8),
    scalar("try_validate_utf8(bytes) - The text, or NULL if the bytes are not UTF-8.", 1..=1, validate_utf8),
    scalar("parse_url(url, part[, key]) - The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, REF or QUERY, or one \
        key's value in the query.", 2..=3, |call| call.fallible(&[STRING], STRING, url::parse_url)),
    scalar("try_parse_url(url, part[, key]) - As `parse_url`, but NULL if the URL is not valid.", 2..=3,
        |call| call.fallible(&[STRING], STRING, url::parse_url)),
    scalar("url_encode(text) - The text as a form sends it, with + and % escapes.", 1..=1,
        |call| call.kernel(&[STRING], STRING, url::url_encode)),
    scalar("url_decode(text) - The reverse of `url_encode`.", 1..=1,
        |call| strict(call, &[STRING], STRING, url::url_decode)),
    scalar("try_url_decode(text) - As `url_decode`, but NULL if an escape is not valid.", 1..=1,
        |call| strict(call, &[STRING], STRING, url::url_decode)),
];

impl Call<'_> {
    /// A kernel of one argument, which is binary or a string.
    pub(super) fn of_bytes(self, output: DataType, run: Run) -> Result<Typed> {
        let input = self.bytes_type();
        self.kernel(&[input], output, run)
    }

    /// A kernel whose rejected rows are NULL only if the function's name starts with `try_`, whatever the mode.
    pub(super) fn strict_unless_try(&self, output: DataType, run: Run) -> Kernel {
        Kernel::new(self.name, output, run).lenient_if(self.name.starts_with("try_"))
    }
}

fn strict(mut call: Call, types: &[DataType], output: DataType, run: Run) -> Result<Typed> {
    Ok(Typed::apply(call.strict_unless_try(output, run), call.rest_as(types)?))
}

fn validate_utf8(call: Call) -> Result<Typed> {
    let input = bytes_or_text(&call.arguments);
    strict(call, &[input], STRING, charset::validate_utf8)
}

fn to_binary(call: Call) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::string("hex"));
    let (format, is_try) = (call.constant_format()?.map(|format| format.to_lowercase()), call.name.starts_with("try_"));
    let (name, run): (_, Run) = match format.as_deref() {
        Some("hex") => ("unhex", encoding::unhex),
        Some("base64") => ("strict_unbase64", encoding::strict_unbase64),
        Some("utf-8" | "utf8") => return call.rules.cast(call.next_as(&STRING)?, &Binary),
        Some(other) if !is_try => bail!(InvalidValue, "to_binary reads 'hex', 'base64' or 'utf-8', not '{other}'."),
        _ => return Ok(Typed::constant(ScalarValue::Binary(None))),
    };
    Ok(Typed::apply(Kernel::new(name, Binary, run).lenient_if(is_try), call.rest_as(&[STRING])?))
}

fn decode(mut call: Call) -> Result<Typed> {
    if call.arguments.len() == 2 {
        let input = call.bytes_type();
        return strict(call, &[input, STRING], STRING, charset::decode);
    }
    let (value, mut conditions, mut results) = (call.next(), Vec::new(), Vec::new());
    // Without a default, the results meet the type of Spark's own, a NULL string.
    let default = if call.arguments.len() % 2 == 1 { call.arguments.pop() } else { None };
    let mut rest = call.arguments.into_iter();
    while let Some((search, result)) = rest.next().zip(rest.next()) {
        conditions.push(call.rules.compare(value.repeat()?, Operator::IsNotDistinctFrom, search)?.expr);
        results.push(result);
    }
    results.push(default.unwrap_or_else(|| Typed::constant(ScalarValue::Utf8View(None))));
    call.rules.case(conditions, results, call.name)
}

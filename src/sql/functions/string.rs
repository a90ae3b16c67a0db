//! Functions that cut, join and change strings. Positions and lengths count characters, from 1.

use datafusion::arrow::compute::kernels::length;
use datafusion::arrow::datatypes::DataType::{self, Binary, Int32, Int64, List};
use datafusion::common::ScalarValue;
use datafusion::functions::{string, unicode};
use datafusion::logical_expr::{Case, Expr, lit};

use super::{Call, Function, MANY, array, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::text::{build, characters, parts, sentences};
use crate::sql::kernels::{Kernel, Run};
use crate::sql::typed::Typed;
use crate::values::types::{STRING, array_of};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("concat(value, ...) - The texts, bytes or arrays joined, or NULL if any is NULL. `a || b` is the same.",
        0..=MANY, concat),
    scalar("concat_ws(separator, text | array, ...) - The texts that are not NULL, joined.", 1..=MANY, concat_ws),
    scalar("elt(index, text, ...) - The text at that index, from 1.", 2..=MANY, elt),
    scalar("length(text) - The number of characters, or of a binary value's bytes.", 1..=1, length),
    scalar("char_length(text) - The same as `length`.", 1..=1, length),
    scalar("character_length(text) - The same as `length`.", 1..=1, length),
    scalar("len(text) - The same as `length`.", 1..=1, length),
    scalar("octet_length(text) - The number of bytes.", 1..=1, octet_length),
    scalar("bit_length(text) - The number of bits.", 1..=1,
        |call| call.of_bytes_or_text(Int32, |batch| Ok(length::bit_length(&batch.arguments[0])?))),
    scalar("upper(text) - The text in upper case.", 1..=1, |call| call.kernel(&[STRING], STRING, characters::upper)),
    scalar("ucase(text) - The same as `upper`.", 1..=1, |call| call.kernel(&[STRING], STRING, characters::upper)),
    scalar("lower(text) - The text in lower case.", 1..=1, |call| call.kernel(&[STRING], STRING, characters::lower)),
    scalar("lcase(text) - The same as `lower`.", 1..=1, |call| call.kernel(&[STRING], STRING, characters::lower)),
    scalar("initcap(text) - The text in lower case, with a capital at the start and after each space.", 1..=1,
        |call| call.kernel(&[STRING], STRING, characters::initcap)),
    scalar("substring(text, position[, length]) - A part of the text. A negative position counts from the end.",
        2..=3, substring),
    scalar("substr(text, position[, length]) - The same as `substring`.", 2..=3, substring),
    scalar("left(text, length) - The first characters.", 2..=2, |mut call| {
        call.arguments.insert(1, Typed::constant(1));
        substring(call)
    }),
    scalar("right(text, length) - The last characters.", 2..=2,
        |call| call.kernel(&[STRING, Int32], STRING, parts::right)),
    scalar("substring_index(text, delimiter, count) - What precedes that many delimiters, or follows them if negative.",
        3..=3, |call| call.kernel(&[STRING, STRING, Int32], STRING, parts::substring_index)),
    scalar("split_part(text, delimiter, number) - A part between delimiters, from 1 or from -1, or an empty text.",
        3..=3, |call| call.kernel(&[STRING, STRING, Int32], STRING, parts::split_part)),
    scalar("trim([characters FROM ]text) - The text without spaces, or those characters, at either end.", 1..=2,
        |call| trim(text_first(call), parts::trim::<true, true>)),
    scalar("ltrim([characters, ]text) - As `trim`, at the start only.", 1..=2,
        |call| trim(text_first(call), parts::trim::<true, false>)),
    scalar("rtrim([characters, ]text) - As `trim`, at the end only.", 1..=2,
        |call| trim(text_first(call), parts::trim::<false, true>)),
    scalar("btrim(text[, characters]) - As `trim`.", 1..=2, |call| trim(call, parts::trim::<true, true>)),
    scalar("lpad(text, length[, padding]) - The text padded on the left, or cut, to the length.", 2..=3,
        |call| pad(call, build::pad::<true>)),
    scalar("rpad(text, length[, padding]) - The text padded on the right, or cut, to the length.", 2..=3,
        |call| pad(call, build::pad::<false>)),
    scalar("repeat(text, count) - The text that many times.", 2..=2,
        |call| call.kernel(&[STRING, Int32], STRING, build::repeat)),
    scalar("space(count) - That many spaces.", 1..=1, |mut call| {
        call.arguments.insert(0, Typed::string(" "));
        call.kernel(&[STRING, Int32], STRING, build::repeat)
    }),
    scalar("reverse(value) - The characters, bytes or elements in reverse order.", 1..=1, reverse),
    scalar("replace(text, search[, replacement]) - The text with every occurrence replaced.", 2..=3,
        |call| call.or_default(2, Typed::string("")).kernel(&[STRING], STRING, build::replace)),
    scalar("overlay(text PLACING other FROM position[ FOR length]) - The text with a part replaced by the other.",
        3..=4, overlay),
    scalar("translate(text, from, to) - The text with each character of `from` as its peer in `to`, or dropped.",
        3..=3, |call| call.kernel(&[STRING], STRING, characters::translate)),
    scalar("mask(text[, upper[, lower[, digit[, other]]]]) - The text with X, x and n for letters and digits.",
        1..=5, mask),
    scalar("quote(text) - The text in single quotes, with a backslash before each one inside.", 1..=1,
        |call| call.kernel(&[STRING], STRING, build::quote)),
    scalar("sentences(text[, language[, country]]) - An array of the sentences, each an array of its words.", 1..=3,
        |call| call.kernel(&[STRING], array_of(array_of(STRING)), sentences::sentences)),
    scalar("ascii(text) - The code point of the first character, or 0.", 1..=1,
        |call| call.library(&[STRING], Int32, string::ascii())),
    scalar("chr(number) - The character whose code is the number modulo 256.", 1..=1,
        |call| call.kernel(&[Int64], STRING, build::character)),
    scalar("char(number) - The same as `chr`.", 1..=1, |call| call.kernel(&[Int64], STRING, build::character)),
    scalar("uuid() - A random UUID.", 0..=0, |call| call.library(&[], STRING, string::uuid())),
];

/// Spark works on bytes only if all of these are binary, and otherwise on text.
pub(super) fn bytes_or_text<'t>(values: impl IntoIterator<Item = &'t Typed>) -> DataType {
    if values.into_iter().all(|value| value.data_type.is_binary()) { Binary } else { STRING }
}

impl Call<'_> {
    /// A kernel of one argument, which is binary or else is cast to a string.
    pub(super) fn of_bytes_or_text(self, output: DataType, run: Run) -> Result<Typed> {
        let input = bytes_or_text(&self.arguments);
        self.kernel(&[input], output, run)
    }

    /// The type in which to read a first argument that must be binary. A string's bytes are read in place.
    pub(super) fn bytes_type(&self) -> DataType {
        if self.arguments[0].data_type.is_string() { STRING } else { Binary }
    }

    /// For the functions that cast nothing to a string.
    pub(super) fn require_strings(&self) -> Result<()> {
        let other = self.arguments.iter().find(|value| !value.data_type.is_string() && !value.data_type.is_null());
        other.map_or(Ok(()), |value| self.mismatch(value))
    }

    /// Fails if an argument from `first` on differs between rows. `what` names those arguments.
    pub(super) fn require_same_for_all_rows(&self, first: usize, what: &str) -> Result<()> {
        if self.arguments.iter().skip(first).any(|value| value.expr.any_column_refs() || value.expr.is_volatile()) {
            bail!(TypeMismatch, "{} needs a constant as its {what}.", self.name);
        }
        Ok(())
    }
}

fn concat(call: Call) -> Result<Typed> {
    if call.arguments.is_empty() {
        return Ok(Typed::string(""));
    }
    if call.arguments.iter().any(|value| matches!(value.data_type, List(_))) {
        return array::concat(call);
    }
    let output = bytes_or_text(&call.arguments);
    call.of_bytes_or_text(output, build::concat)
}

fn reverse(call: Call) -> Result<Typed> {
    if matches!(call.arguments[0].data_type, List(_)) {
        return array::reverse(call);
    }
    let output = bytes_or_text(&call.arguments);
    call.of_bytes_or_text(output, build::reverse)
}

fn concat_ws(mut call: Call) -> Result<Typed> {
    let mut arguments = vec![call.next_as(&STRING)?];
    for value in call.arguments {
        arguments.push(match &value.data_type {
            List(element) if !element.data_type().is_nested() => call.rules.cast(value, &array_of(STRING))?,
            _ => call.rules.coerce(value, &STRING, call.name)?,
        });
    }
    Ok(Typed::kernel(call.name, STRING, arguments, build::concat_ws))
}

/// A CASE, because only the value that is picked may be evaluated.
fn elt(mut call: Call) -> Result<Typed> {
    let (index, count) = (call.next_as(&Int32)?, Typed::constant(call.arguments.len() as i32));
    let index = Typed::apply(Kernel::new("elt", Int32, build::elt_index).lenient_if(!call.rules.ansi), [index, count]);
    let output = bytes_or_text(&call.arguments);
    let values = (1..).zip(call.rest_as(std::slice::from_ref(&output))?);
    let branches = values.map(|(position, value): (i32, _)| (lit(position).into(), value.expr.into())).collect();
    Ok(Typed::new(Expr::Case(Case::new(Some(index.expr.into()), branches, None)), output))
}

fn length(call: Call) -> Result<Typed> {
    match call.arguments[0].data_type.is_binary() {
        true => octet_length(call),
        false => call.library(&[STRING], Int32, unicode::character_length()),
    }
}

fn octet_length(call: Call) -> Result<Typed> {
    call.of_bytes_or_text(Int32, |batch| Ok(length::length(&batch.arguments[0])?))
}

fn substring(call: Call) -> Result<Typed> {
    let output = bytes_or_text(&call.arguments[..1]);
    let call = Call { name: "substring", ..call }.or_default(2, Typed::constant(i32::MAX));
    call.kernel(&[output.clone(), Int32], output, parts::substring)
}

fn text_first(mut call: Call) -> Call {
    call.arguments.reverse();
    call
}

fn trim(call: Call, run: Run) -> Result<Typed> {
    call.or_default(1, Typed::string(" ")).kernel(&[STRING], STRING, run)
}

fn pad(call: Call, run: Run) -> Result<Typed> {
    let output = bytes_or_text(call.arguments.iter().step_by(2));
    let padding =
        if output == Binary { Typed::constant(ScalarValue::Binary(Some(vec![0]))) } else { Typed::string(" ") };
    call.or_default(2, padding).kernel(&[output.clone(), Int32, output.clone()], output, run)
}

fn overlay(call: Call) -> Result<Typed> {
    let output = bytes_or_text(&call.arguments[..1]);
    if output != bytes_or_text(&call.arguments[1..2]) {
        bail!(TypeMismatch, "overlay cannot mix a string and a binary value.");
    }
    call.or_default(3, Typed::constant(-1)).kernel(&[output.clone(), output.clone(), Int32], output, build::overlay)
}

fn mask(mut call: Call) -> Result<Typed> {
    call.require_strings()?;
    call.require_same_for_all_rows(1, "replacement character")?;
    let defaults = [Typed::string("X"), Typed::string("x"), Typed::string("n"), Typed::null()];
    call.arguments.extend(defaults.into_iter().skip(call.arguments.len() - 1));
    call.kernel(&[STRING], STRING, characters::mask)
}

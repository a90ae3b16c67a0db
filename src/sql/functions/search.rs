//! Functions that search and compare strings, with patterns and without.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType::{self, Binary, Boolean, Float64, Int32};
use datafusion::functions::string;
use datafusion::logical_expr::ScalarUDF;
use memchr::memmem;

use super::string::bytes_or_text;
use super::{Call, Function, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::text::search::{self, test_bytes};
use crate::sql::kernels::text::{characters, similarity};
use crate::sql::kernels::{Run, pattern};
use crate::sql::typed::Typed;
use crate::values::types::{STRING, array_of, map_of};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("instr(text, search[, start[, occurrence]]) - A position, or 0. A negative start searches backwards.",
        2..=4, |call| {
            let call = call.or_default(2, Typed::constant(1)).or_default(3, Typed::constant(1));
            call.kernel(&[STRING, STRING, Int32], Int32, search::instr)
        }),
    scalar("locate(search, text[, start]) - The position of the first occurrence from the start on, or 0.", 2..=3,
        locate),
    scalar("position(search, text[, start]) - The same as `locate`, and as `position(search IN text)`.", 2..=3, locate),
    scalar("find_in_set(text, list) - The text's position in a list with commas, or 0.", 2..=2,
        |call| call.kernel(&[STRING], Int32, search::find_in_set)),
    scalar("contains(text, search) - Whether the text holds the other.", 2..=2, |call| {
        test(call, string::contains(), |batch| test_bytes(batch, |bytes, part| memmem::find(bytes, part).is_some()))
    }),
    scalar("startswith(text, prefix) - Whether the text starts with the prefix.", 2..=2,
        |call| test(call, string::starts_with(), |batch| test_bytes(batch, <[u8]>::starts_with))),
    scalar("endswith(text, suffix) - Whether the text ends with the suffix.", 2..=2,
        |call| test(call, string::ends_with(), |batch| test_bytes(batch, <[u8]>::ends_with))),
    scalar("like(text, pattern[, escape]) - The same as `text LIKE pattern`.", 2..=3, like),
    scalar("ilike(text, pattern[, escape]) - As `like`, ignoring case.", 2..=3, like),
    scalar("regexp_like(text, pattern) - Whether the pattern matches anywhere. `text RLIKE pattern` is the same.",
        2..=2, rlike),
    scalar("rlike(text, pattern) - The same as `regexp_like`.", 2..=2, rlike),
    scalar("regexp(text, pattern) - The same as `regexp_like`.", 2..=2, rlike),
    scalar("regexp_count(text, pattern) - The number of matches.", 2..=2,
        |call| call.kernel(&[STRING], Int32, pattern::count)),
    scalar("regexp_instr(text, pattern[, unused]) - The position of the first match, or 0.", 2..=3,
        |call| call.kernel(&[STRING, STRING, Int32], Int32, pattern::instr)),
    scalar("regexp_substr(text, pattern) - The first match, or NULL if there is none or it is empty.", 2..=2,
        |call| call.kernel(&[STRING], STRING, pattern::substr)),
    scalar("regexp_extract(text, pattern[, group]) - A group of the first match, by default group 1.", 2..=3,
        |call| call.or_default(2, Typed::constant(1)).kernel(&[STRING, STRING, Int32], STRING, pattern::extract)),
    scalar("regexp_extract_all(text, pattern[, group]) - An array of that group of each match.", 2..=3, |call| {
        call.or_default(2, Typed::constant(1)).kernel(&[STRING, STRING, Int32], array_of(STRING), pattern::extract_all)
    }),
    scalar("regexp_replace(text, pattern, replacement[, start]) - The text with every match replaced. `$1` is a group.",
        3..=4, |call| {
            call.require_same_for_all_rows(3, "start")?;
            if let Some(start @ ..=0) = call.arguments.get(3).and_then(Typed::as_integer) {
                bail!(InvalidValue, "regexp_replace needs a start of at least 1, not {start}.");
            }
            call.or_default(3, Typed::constant(1)).kernel(&[STRING, STRING, STRING, Int32], STRING, pattern::replace)
        }),
    scalar("split(text, pattern[, limit]) - An array of what lies between the pattern's matches.", 2..=3, |call| {
        call.or_default(2, Typed::constant(-1)).kernel(&[STRING, STRING, Int32], array_of(STRING), pattern::split)
    }),
    scalar("str_to_map(text[, between[, within]]) - A map of the entries between commas, each cut at its first colon.",
        1..=3, |call| {
            call.require_strings()?;
            let call = call.or_default(1, Typed::string(",")).or_default(2, Typed::string(":"));
            call.kernel(&[STRING], map_of(STRING, STRING), pattern::str_to_map)
        }),
    scalar("levenshtein(text, other[, most]) - The fewest edits between the texts, or -1 if that is more than `most`.",
        2..=3, |call| {
            let call = call.or_default(2, Typed::constant(i32::MAX));
            call.kernel(&[STRING, STRING, Int32], Int32, similarity::levenshtein)
        }),
    scalar("jaro_winkler_similarity(text, other) - How alike the texts are, from 0 to 1.", 2..=2,
        |call| call.kernel(&[STRING], Float64, similarity::jaro_winkler)),
    scalar("soundex(text) - The four characters that stand for an English name's sound.", 1..=1, |call| {
        call.require(0, DataType::is_string)?;
        call.kernel(&[STRING], STRING, similarity::soundex)
    }),
    scalar("luhn_check(digits) - Whether the digits pass Luhn's check, as a card's number does.", 1..=1,
        |call| call.kernel(&[STRING], Boolean, characters::luhn_check)),
];

fn locate(call: Call) -> Result<Typed> {
    call.or_default(2, Typed::constant(1)).kernel(&[STRING, STRING, Int32], Int32, search::locate)
}

fn test(call: Call, of_text: Arc<ScalarUDF>, of_bytes: Run) -> Result<Typed> {
    match bytes_or_text(&call.arguments) {
        Binary => call.kernel(&[Binary], Boolean, of_bytes),
        _ => call.library(&[STRING], Boolean, of_text),
    }
}

fn like(call: Call) -> Result<Typed> {
    let mut call = call.or_default(2, Typed::string("\\"));
    let Some(escape) = call.arguments[2].as_text().and_then(|escape| escape.parse().ok()) else {
        bail!(InvalidValue, "{} needs one constant character as its escape.", call.name);
    };
    call.rules.like(call.next(), call.next(), escape, call.name == "ilike")
}

fn rlike(mut call: Call) -> Result<Typed> {
    call.rules.rlike(call.next(), call.next())
}

//! Java's regular expressions, and the kernels that use them.
//!
//! `matcher` runs a pattern on the cheapest engine that can, once the other modules have translated it.

mod anchors;
mod classes;
mod matcher;
mod repetition;
mod syntax;

use std::rc::Rc;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, MapArray, StructArray};
use datafusion::arrow::datatypes::{DataType, Int32Type};

pub use self::matcher::Pattern;
use super::Batch;
use super::bytes::{Prepared, Slices, append, shown};
use crate::error::{ErrorKind, Result, bail};

fn patterns<'a>(batch: &'a Batch, index: usize) -> Prepared<'a, Rc<Pattern>, impl FnMut(usize) -> Result<Rc<Pattern>>> {
    let sources = batch.strings(index);
    batch.prepared(&[index], move |row| Pattern::get(sources.at(row)))
}

pub fn is_match(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut patterns) = (batch.strings(0), patterns(batch, 1));
    batch.booleans(|row| patterns.at(row)?.is_match(texts.at(row)).map(Some))
}

pub fn extract(batch: &Batch) -> Result<ArrayRef> {
    let (mut patterns, groups) = (patterns(batch, 1), batch.values::<Int32Type>(2));
    batch.slices(|row, text| {
        Ok(patterns.at(row)?.search(text, groups.at(row) != 0)?.next_group(groups.at(row))?.or(Some("")))
    })
}

pub fn extract_all(batch: &Batch) -> Result<ArrayRef> {
    let (mut patterns, groups) = (patterns(batch, 1), batch.values::<Int32Type>(2));
    batch.slice_arrays(|row, text, parts| {
        let mut search = patterns.at(row)?.search(text, groups.at(row) != 0)?;
        while let Some(part) = search.next_group(groups.at(row))? {
            parts.push(row, part)?;
        }
        Ok(())
    })
}

pub fn substr(batch: &Batch) -> Result<ArrayRef> {
    let mut patterns = patterns(batch, 1);
    batch
        .slices(|row, text| Ok(patterns.at(row)?.search(text, false)?.next_group(0)?.filter(|found| !found.is_empty())))
}

pub fn count(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut patterns) = (batch.strings(0), patterns(batch, 1));
    batch.primitives::<Int32Type>(|row| {
        let (mut search, mut count) = (patterns.at(row)?.search(texts.at(row), false)?, 0);
        while search.next()?.is_some() {
            count += 1;
        }
        Ok(count)
    })
}

pub fn instr(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut patterns) = (batch.strings(0), patterns(batch, 1));
    batch.primitives::<Int32Type>(|row| {
        let found = patterns.at(row)?.search(texts.at(row), false)?.next()?;
        Ok(found.map_or(0, |found| texts.at(row)[..found.start].chars().count() as i32 + 1))
    })
}

enum Replacement<'a> {
    Text(&'a str),
    Group(usize),
}

/// `$1` and `${name}` are groups, and a backslash quotes the next character.
fn read_replacement<'a>(mut rest: &'a str, pattern: &Pattern) -> Option<Vec<Replacement<'a>>> {
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let (part, after) = if let Some(quoted) = rest.strip_prefix('\\') {
            let (character, after) = quoted.split_at(quoted.chars().next()?.len_utf8());
            (Replacement::Text(character), after)
        } else if let Some(named) = rest.strip_prefix("${") {
            let (name, after) = named.split_once('}')?;
            (Replacement::Group(pattern.group_named(name)?), after)
        } else if let Some(numbered) = rest.strip_prefix('$') {
            let (group, after) = syntax::group_number(numbered, pattern.groups())?;
            (Replacement::Group(Some(group).filter(|&group| group <= pattern.groups())?), after)
        } else {
            let (text, after) = rest.split_at(rest.find(['\\', '$']).unwrap_or(rest.len()));
            (Replacement::Text(text), after)
        };
        parts.push(part);
        rest = after;
    }
    Some(parts)
}

pub fn replace(batch: &Batch) -> Result<ArrayRef> {
    let (texts, sources, replacements) = (batch.strings(0), batch.strings(1), batch.strings(2));
    let positions = batch.values::<Int32Type>(3);
    let mut prepared = batch.prepared(&[1, 2], |row| {
        let pattern = Pattern::get(sources.at(row))?;
        let parts = read_replacement(replacements.at(row), &pattern);
        let has_groups = parts.iter().flatten().any(|part| matches!(part, Replacement::Group(1..)));
        Ok((pattern, parts, has_groups))
    });
    batch.written(|row, out| {
        let ((pattern, parts, has_groups), mut text) = (prepared.at(row)?, texts.at(row));
        match positions.at(row) {
            1 => {}
            position @ 2.. => {
                let Some((start, _)) = text.char_indices().nth(position as usize - 1) else {
                    return append(out, text.as_bytes());
                };
                out.extend_from_slice(&text.as_bytes()[..start]);
                text = &text[start..];
            }
            other => bail!(InvalidValue, "regexp_replace needs a position of 1 or more, not {other}."),
        }
        let (mut search, mut copied) = (pattern.search(text, *has_groups)?, 0);
        while let Some(found) = search.next()? {
            let parts = parts.as_ref().ok_or_else(|| {
                ErrorKind::InvalidValue.error(format!(
                    "regexp_replace cannot use the replacement {}: $ must name a group, and \\ must quote a character.",
                    shown(replacements.at(row))
                ))
            })?;
            out.extend_from_slice(&text.as_bytes()[copied..found.start]);
            for part in parts {
                match *part {
                    Replacement::Text(text) => append(out, text.as_bytes())?,
                    Replacement::Group(group) => append(out, search.group(group).as_bytes())?,
                }
            }
            copied = found.end;
        }
        append(out, &text.as_bytes()[copied..])
    })
}

pub fn split(batch: &Batch) -> Result<ArrayRef> {
    let (mut patterns, limits) = (patterns(batch, 1), batch.values::<Int32Type>(2));
    batch.slice_arrays(|row, text, parts| patterns.at(row)?.split(text, limits.at(row), |part| parts.push(row, part)))
}

pub fn str_to_map(batch: &Batch) -> Result<ArrayRef> {
    let (texts, mut between_entries, mut within_entries) = (batch.strings(0), patterns(batch, 1), patterns(batch, 2));
    let (mut keys, mut values, mut row_keys) = (Slices::new(batch), Slices::new(batch), Vec::new());
    let (offsets, nulls) = batch.spans(|row| {
        let within_entry = within_entries.at(row)?;
        row_keys.clear();
        between_entries.at(row)?.split(texts.at(row), -1, |entry| {
            within_entry.split(entry, 2, |part| match keys.count() == values.count() {
                true => keys.push(row, part).map(|()| row_keys.push(part)),
                false => values.push(row, part),
            })?;
            if values.count() < keys.count() {
                values.push_null();
            }
            Ok(())
        })?;
        row_keys.sort_unstable();
        if let Some(pair) = row_keys.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!(DuplicateKey, "str_to_map found the key {} twice, which a map cannot have.", shown(pair[0]));
        }
        Ok(Some(keys.count()))
    })?;
    let DataType::Map(entry, _) = batch.output else { bail!(Internal, "str_to_map must give a map.") };
    let DataType::Struct(pair) = entry.data_type() else { bail!(Internal, "A map's entries must be structs.") };
    let entries = StructArray::try_new(pair.clone(), vec![keys.finish(), values.finish()], None)?;
    Ok(Arc::new(MapArray::try_new(entry.clone(), offsets, entries, nulls, false)?))
}

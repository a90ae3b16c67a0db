//! One page of a column, from which any of its rows can be picked.

use std::ops::Range;

use bytes::Bytes;
use datafusion::arrow::buffer::{BooleanBuffer, NullBuffer};
use datafusion::arrow::datatypes::DataType;
use datafusion::parquet::basic::Encoding;
use datafusion::parquet::column::page::Page as Stored;
use datafusion::parquet::errors::{ParquetError, Result};

use super::damaged;
use super::picks::Picks;
use super::plain::{Layout, Values};
use super::runs::Runs;

/// What all pages of a column have in common.
#[derive(Clone)]
pub(super) struct Shape {
    pub layout: Layout,
    pub data_type: DataType,
    pub is_optional: bool,
}

pub(super) struct Page {
    /// Within its row group.
    pub rows: Range<u32>,
    /// `None` if no row is NULL.
    presence: Option<Presence>,
    content: Content,
}

enum Content {
    Nulls,
    Plain(Values),
    Coded(Runs),
}

/// What some of a page's rows hold.
pub(super) enum Found<'a> {
    Nulls(usize),
    Plain(&'a Values, Picks<'static>, Option<NullBuffer>),
    /// Positions in the column's dictionary, not yet checked against its size.
    Coded(Vec<u32>, Option<NullBuffer>),
}

impl Page {
    pub fn new(stored: Stored, rows: Range<u32>, shape: &Shape) -> Result<Self> {
        let (levels, bytes) = match &stored {
            _ if stored.num_values() as usize != rows.len() => None,
            Stored::DataPage { buf, .. } if !shape.is_optional => Some((Bytes::new(), buf.clone())),
            Stored::DataPage { buf, def_level_encoding: Encoding::RLE, .. } => after_length(buf.clone()),
            Stored::DataPageV2 { buf, rep_levels_byte_len, def_levels_byte_len, .. } => {
                let levels = split(buf.clone(), *rep_levels_byte_len as usize);
                levels.and_then(|(_, rest)| split(rest, *def_levels_byte_len as usize))
            }
            _ => None,
        }
        .ok_or_else(damaged)?;
        let bits = |bytes, count| Runs::new(bytes, 1).and_then(|runs| runs.bits(count)).ok_or_else(damaged);
        let present = shape.is_optional.then(|| bits(levels, rows.len())).transpose()?;
        let count = present.as_ref().map_or(rows.len(), BooleanBuffer::count_set_bits);
        let content = match (stored.encoding(), shape.layout) {
            _ if count == 0 => Content::Nulls,
            (Encoding::PLAIN, layout) => Content::Plain(Values::new(bytes, count, layout, &shape.data_type)?),
            (Encoding::RLE, Layout::Bits) => {
                Content::Plain(Values::flags(bits(after_length(bytes).ok_or_else(damaged)?.0, count)?))
            }
            (Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY, _) => {
                Content::Coded(split(bytes, 1).and_then(|(width, runs)| Runs::new(runs, width[0])).ok_or_else(damaged)?)
            }
            (other, _) => return Err(ParquetError::General(format!("a page has the unlisted encoding {other}"))),
        };
        let presence = present.filter(|_| count < rows.len()).map(|present| Presence::new(&present, count));
        Ok(Self { rows, presence, content })
    }

    /// Of those `rows` that are in this page. No later call may start before this one.
    pub fn find(&mut self, rows: &Picks) -> Result<Found<'_>> {
        let rows = rows.within(self.rows.clone());
        let (values, nulls) = match &self.presence {
            Some(presence) => (presence.values_of(&rows), Some(presence.nulls_of(&rows))),
            None => (rows, None),
        };
        Ok(match &mut self.content {
            Content::Nulls => Found::Nulls(values.len()),
            Content::Plain(all) => Found::Plain(all, values, nulls),
            Content::Coded(runs) => {
                let Range { start, end } = values.span();
                let codes = runs.unpack(start as usize..end as usize).ok_or_else(damaged)?;
                match values {
                    Picks::Span(_) => Found::Coded(codes, nulls),
                    listed => Found::Coded(listed.map(|at| codes[(at - start) as usize]), nulls),
                }
            }
        })
    }
}

fn split(mut bytes: Bytes, at: usize) -> Option<(Bytes, Bytes)> {
    (at <= bytes.len()).then(|| (bytes.split_to(at), bytes))
}

/// What follows four bytes that give its length, and the rest.
fn after_length(bytes: Bytes) -> Option<(Bytes, Bytes)> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    split(bytes.slice(size_of::<u32>()..), length as usize)
}

/// NULLs are not stored, so a row's value is found by counting the values before it.
struct Presence {
    present: BooleanBuffer,
    /// For each 64 rows, their bits and the number of values before them.
    words: Vec<(u64, u32)>,
    last_value: u32,
}

impl Presence {
    fn new(present: &BooleanBuffer, count: usize) -> Self {
        let words = present.bit_chunks().iter_padded().scan(0, |before, word| {
            let entry = (word, *before);
            *before += word.count_ones();
            Some(entry)
        });
        Self { words: words.collect(), present: present.clone(), last_value: count.saturating_sub(1) as u32 }
    }

    /// A NULL gets a neighbour's.
    fn values_of(&self, rows: &Picks) -> Picks<'static> {
        let value_of = |row: u32| {
            let (word, before) = self.words[row as usize / 64];
            (before + (word & ((1 << (row % 64)) - 1)).count_ones()).min(self.last_value)
        };
        Picks::Listed(rows.map(value_of).into())
    }

    fn nulls_of(&self, rows: &Picks) -> NullBuffer {
        NullBuffer::new(match rows {
            Picks::Span(span) => self.present.slice(span.start as usize, span.len()),
            Picks::Listed(list) => BooleanBuffer::collect_bool(list.len(), |at| self.present.value(list[at] as usize)),
        })
    }
}

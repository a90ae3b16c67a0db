//! One column of a row group. A page is decompressed only if one of its rows is asked for.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use datafusion::arrow::array::{ArrayRef, NullBufferBuilder, new_null_array};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::compute::concat;
use datafusion::parquet::column::page::PageReader;
use datafusion::parquet::errors::Result;

use super::damaged;
use super::page::{Found, Page, Shape};
use super::picks::Picks;
use super::plain::Values;

/// Its rows are asked for window by window, and within a window each call asks for some of the rows of the one before.
pub(super) struct Column {
    shape: Shape,
    stored: Box<dyn PageReader>,
    dictionary: Option<Values>,
    open: VecDeque<Page>,
    /// The first row of the next stored page.
    next_row: u32,
    group_rows: u32,
}

/// Some rows as positions in the dictionary. That of a NULL is any entry's.
pub(super) struct Codes {
    pub codes: Vec<u32>,
    pub nulls: Option<NullBuffer>,
}

impl Column {
    pub fn new(shape: Shape, stored: Box<dyn PageReader>, group_rows: u32) -> Self {
        Self { shape, stored, dictionary: None, open: VecDeque::new(), next_row: 0, group_rows }
    }

    pub fn read(&mut self, rows: &Picks) -> Result<ArrayRef> {
        self.open_pages(rows)?;
        let (dictionary, data_type) = (self.dictionary.as_ref(), &self.shape.data_type);
        let look_up = |Codes { codes, nulls }| dictionary.ok_or_else(damaged)?.pick(Picks::Listed(codes.into()), nulls);
        let found = find(&mut self.open, dictionary, rows)?;
        if found.iter().all(|part| matches!(part, Found::Coded(..))) {
            return look_up(joined(found));
        }
        let decode = |part| match part {
            Found::Nulls(count) => Ok(new_null_array(data_type, count)),
            Found::Plain(values, picks, nulls) => values.pick(picks, nulls),
            Found::Coded(codes, nulls) => look_up(Codes { codes, nulls }),
        };
        let parts = found.into_iter().map(decode).collect::<Result<Vec<_>>>()?;
        Ok(concat(&Vec::from_iter(parts.iter().map(AsRef::as_ref)))?)
    }

    /// The dictionary, if the column has one that is much shorter than itself.
    pub fn short_dictionary(&mut self, rows: &Picks) -> Result<Option<&Values>> {
        self.open_pages(rows)?;
        Ok(self.dictionary.as_ref().filter(|entries| (1..=self.group_rows as usize / 4).contains(&entries.len())))
    }

    /// `None` unless all of the rows are in the dictionary. A writer gives it up once it has grown too large.
    pub fn codes(&mut self, rows: &Picks) -> Result<Option<Codes>> {
        self.open_pages(rows)?;
        let found = find(&mut self.open, self.dictionary.as_ref(), rows)?;
        Ok(found.iter().all(|part| matches!(part, Found::Coded(..))).then(|| joined(found)))
    }

    fn open_pages(&mut self, rows: &Picks) -> Result<()> {
        let first = rows.span().start;
        self.open.retain(|page| page.rows.end > first);
        while let Some(wanted) = rows.first_from(self.next_row) {
            // The library panics on a header that lacks the part for its kind of page.
            let next = catch_unwind(AssertUnwindSafe(|| self.stored.peek_next_page()));
            let next = next.unwrap_or(Ok(None))?.ok_or_else(damaged)?;
            if next.is_dict {
                let page = self.stored.get_next_page()?.ok_or_else(damaged)?;
                let (Shape { layout, data_type, .. }, count) = (&self.shape, page.num_values() as usize);
                self.dictionary = Some(Values::new(page.buffer().clone(), count, *layout, data_type)?);
                continue;
            }
            let count =
                next.num_rows.or(next.num_levels).filter(|&it| it <= (self.group_rows - self.next_row) as usize);
            let page_rows = self.next_row..self.next_row + count.ok_or_else(damaged)? as u32;
            self.next_row = page_rows.end;
            if page_rows.contains(&wanted) {
                let page = self.stored.get_next_page()?.ok_or_else(damaged)?;
                self.open.push_back(Page::new(page, page_rows, &self.shape)?);
            } else {
                self.stored.skip_next_page()?;
            }
        }
        Ok(())
    }
}

fn find<'a>(pages: &'a mut VecDeque<Page>, dictionary: Option<&Values>, rows: &Picks) -> Result<Vec<Found<'a>>> {
    let entries = dictionary.map_or(0, Values::len);
    let check = |found: Found<'a>| match &found {
        Found::Coded(codes, _) if codes.iter().fold(0, |most, &code| code.max(most)) as usize >= entries => {
            Err(damaged())
        }
        _ => Ok(found),
    };
    let has_any = |page: &&mut Page| rows.first_from(page.rows.start).is_some_and(|row| row < page.rows.end);
    pages.iter_mut().filter(has_any).map(|page| check(page.find(rows)?)).collect()
}

fn joined(parts: Vec<Found>) -> Codes {
    let (mut all, mut all_nulls) = (Vec::new(), NullBufferBuilder::new(0));
    for part in parts {
        let Found::Coded(codes, nulls) = part else { continue };
        match nulls {
            Some(nulls) => all_nulls.append_buffer(&nulls),
            None => all_nulls.append_n_non_nulls(codes.len()),
        }
        if all.is_empty() { all = codes } else { all.extend(codes) }
    }
    Codes { codes: all, nulls: all_nulls.finish() }
}

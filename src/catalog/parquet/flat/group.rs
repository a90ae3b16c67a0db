//! One row group. A column's bytes are fetched when it is first needed.

use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use datafusion::arrow::array::ArrayRef;
use datafusion::parquet::arrow::arrow_reader::RowSelection;
use datafusion::parquet::arrow::async_reader::AsyncFileReader;
use datafusion::parquet::errors::Result;
use datafusion::parquet::file::metadata::ParquetMetaData;
use datafusion::parquet::file::reader::{ChunkReader, Length};
use datafusion::parquet::file::serialized_reader::SerializedPageReader;

use super::column::Column;
use super::damaged;
use super::page::Shape;
use super::picks::Picks;

/// A column that the scan reads.
pub(super) struct Wanted {
    /// Its position among the file's leaves.
    pub leaf: usize,
    pub shape: Shape,
}

pub(super) struct Group<'a> {
    file: &'a mut (dyn AsyncFileReader + Send),
    footer: &'a ParquetMetaData,
    index: usize,
    /// The rows that the pages' statistics have left.
    selection: Option<RowSelection>,
    wanted: &'a [Wanted],
    columns: Vec<Option<Column>>,
    /// What has been read for the current rows.
    arrays: Vec<Option<ArrayRef>>,
}

impl<'a> Group<'a> {
    pub fn new(
        file: &'a mut (dyn AsyncFileReader + Send),
        (footer, index): (&'a ParquetMetaData, usize),
        selection: Option<RowSelection>,
        wanted: &'a [Wanted],
    ) -> Self {
        let (columns, arrays) = (wanted.iter().map(|_| None).collect(), vec![None; wanted.len()]);
        Self { file, footer, index, selection, wanted, columns, arrays }
    }

    fn rows(&self) -> u32 {
        self.footer.row_group(self.index).num_rows() as u32
    }

    /// The rows to read, in spans of at most `most`.
    pub fn windows(&self, most: u32) -> Vec<Range<u32>> {
        let all = RowSelection::from_consecutive_ranges(std::iter::once(0..self.rows() as usize), self.rows() as usize);
        let (mut windows, mut end) = (Vec::new(), 0);
        for run in self.selection.as_ref().unwrap_or(&all).iter() {
            let start = end;
            end += run.row_count as u32;
            if !run.skip {
                windows.extend((start..end).step_by(most as usize).map(|from| from..end.min(from + most)));
            }
        }
        windows
    }

    /// To be called whenever the rows that are asked for change.
    pub fn forget_arrays(&mut self) {
        self.arrays.fill(None);
    }

    pub async fn arrays(&mut self, positions: &[usize], rows: &Picks<'_>) -> Result<Vec<ArrayRef>> {
        let mut arrays = Vec::with_capacity(positions.len());
        for &position in positions {
            let array = match self.arrays[position].take() {
                Some(array) => array,
                None => self.column(position).await?.read(rows)?,
            };
            arrays.push(Arc::clone(self.arrays[position].insert(array)));
        }
        Ok(arrays)
    }

    pub async fn column(&mut self, position: usize) -> Result<&mut Column> {
        if self.columns[position].is_none() {
            self.columns[position] = Some(Box::pin(self.fetch(position)).await?);
        }
        Ok(self.columns[position].as_mut().expect("it has just been fetched"))
    }

    async fn fetch(&mut self, position: usize) -> Result<Column> {
        let Wanted { leaf, shape } = &self.wanted[position];
        let chunk = self.footer.row_group(self.index).column(*leaf);
        let (start, length) = chunk.byte_range();
        let index = self.footer.offset_index().and_then(|index| index.get(self.index)?.get(*leaf));
        let pages = index.map(|index| index.page_locations()).filter(|pages| !pages.is_empty());
        let (mut ranges, mut locations) = (Vec::from_iter(Some(start..start + length)), None);
        if let Some((selection, pages)) = self.selection.as_ref().zip(pages) {
            // The dictionary comes before the first page.
            ranges[0].end = pages[0].offset as u64;
            ranges.extend(selection.scan_ranges(pages));
            ranges.retain(|range| !range.is_empty());
            locations = Some(pages.clone());
        }
        let parts = self.file.get_byte_ranges(ranges.clone()).await?;
        let fetched = Arc::new(Fetched(ranges.iter().map(|range| range.start).zip(parts).collect()));
        let stored = SerializedPageReader::new(fetched, chunk, self.rows() as usize, locations)?;
        Ok(Column::new(shape.clone(), Box::new(stored), self.rows()))
    }
}

/// Parts of a file, each with its offset, in order.
struct Fetched(Vec<(u64, Bytes)>);

impl Fetched {
    fn rest_of_part(&self, offset: u64) -> Option<Bytes> {
        let (start, part) = &self.0[self.0.partition_point(|(start, _)| *start <= offset).checked_sub(1)?];
        (offset - start <= part.len() as u64).then(|| part.slice((offset - start) as usize..))
    }
}

impl Length for Fetched {
    fn len(&self) -> u64 {
        self.0.last().map_or(0, |(start, part)| start + part.len() as u64)
    }
}

impl ChunkReader for Fetched {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, offset: u64) -> Result<Self::T> {
        Ok(self.rest_of_part(offset).ok_or_else(damaged)?.reader())
    }

    fn get_bytes(&self, offset: u64, length: usize) -> Result<Bytes> {
        Ok(self.rest_of_part(offset).filter(|rest| rest.len() >= length).ok_or_else(damaged)?.slice(..length))
    }
}

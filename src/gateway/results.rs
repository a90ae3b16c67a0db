//! The buffer between a query and its reader. A query runs ahead of the reader by its size, and no more.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use datafusion::arrow::array::{Array, ArrayData, ArrayRef, RecordBatch};
use datafusion::arrow::buffer::Buffer;
use datafusion::arrow::datatypes::DataType;
use tokio::sync::{Mutex, watch};
use tokio::task::block_in_place;

use crate::error::{Result, bail};
use crate::settings::Bytes;
use crate::values::compact;
use crate::values::size::written_size;

/// What a batch and each of its values count for at least, so that rows of NULLs fill the buffer too.
const BATCH_BYTES: usize = 256;
const VALUE_BYTES: usize = 4;
/// What a query that waits for its reader counts for, besides its buffer: its batches in flight and its open files.
const WAITING_QUERY_BYTES: usize = 2 << 20;
/// The size of the buffers that are made while results hold over half of their limit.
const SCARCE_BUFFER: Bytes = Bytes(256 << 10);
/// While a larger page is encoded, another thread answers the other clients.
const QUICK_PAGE_BYTES: usize = 512 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    Next,
    First,
}

/// What all the buffers hold.
pub(super) struct ResultMemory {
    limit: Bytes,
    held: AtomicUsize,
}

impl ResultMemory {
    pub fn new(limit: Bytes) -> Arc<Self> {
        Arc::new(Self { limit, held: AtomicUsize::new(0) })
    }

    pub fn limit(&self) -> Bytes {
        self.limit
    }

    pub fn held(&self) -> usize {
        self.held.load(Ordering::Relaxed)
    }
}

pub(super) struct ResultBuffer {
    size: Bytes,
    memory: Arc<ResultMemory>,
    contents: watch::Sender<Contents>,
    /// Held for the whole of a fetch, since a session's connections may fetch at once.
    reading: Mutex<()>,
}

#[derive(Default)]
struct Contents {
    /// With the size of each. Until the result overflows, none is dropped.
    batches: VecDeque<(RecordBatch, usize)>,
    bytes: usize,
    overflowed: bool,
    /// The reader's place: an index into `batches`, and a row in that batch.
    next: (usize, usize),
    rows_written: u64,
    rows_read: u64,
    outcome: Option<Result<()>>,
}

impl ResultBuffer {
    pub fn new(size: Bytes, memory: &Arc<ResultMemory>) -> Self {
        let size = if memory.held() > memory.limit.0 / 2 { Bytes(size.0.min(SCARCE_BUFFER.0)) } else { size };
        Self { size, memory: Arc::clone(memory), contents: watch::Sender::default(), reading: Mutex::default() }
    }

    /// Its part of [`ResultMemory::held`].
    pub fn held(&self) -> usize {
        self.contents.borrow().held()
    }

    pub fn rows(&self) -> u64 {
        self.contents.borrow().rows_written
    }

    pub fn is_full(&self) -> bool {
        self.contents.borrow().bytes >= self.size.0
    }

    pub fn is_being_read(&self) -> bool {
        self.reading.try_lock().is_err()
    }

    /// From now on, rows are dropped as they are read.
    pub fn overflow(&self) {
        self.change(|contents| contents.overflowed = true);
    }

    pub async fn wait_for_room(&self) {
        self.wait_until(|contents| contents.bytes < self.size.0).await;
    }

    /// Takes the batch even if the buffer is full. The writer decides whether to wait first.
    pub fn push(&self, batch: RecordBatch) -> Result<()> {
        if batch.num_rows() == 0 {
            return Ok(());
        }
        let batch = compact(batch)?;
        let mut bytes = BATCH_BYTES;
        for column in batch.columns() {
            let data = column.to_data();
            bytes += (data.get_slice_memory_size()? + viewed_bytes(&data)).max(column.len() * VALUE_BYTES);
        }
        self.change(|contents| {
            contents.rows_written += batch.num_rows() as u64;
            contents.bytes += bytes;
            contents.batches.push_back((batch, bytes));
        });
        Ok(())
    }

    /// For a query that starts again before any row could be fetched.
    pub fn clear(&self) {
        self.change(|contents| *contents = Contents { outcome: contents.outcome.take(), ..Contents::default() });
    }

    /// After a failure every fetch gets the error, and none a part of the result.
    pub fn end(&self, outcome: Result<()>) {
        self.change(|contents| {
            if outcome.is_err() {
                *contents = Contents::default();
            }
            contents.outcome = Some(outcome);
        });
    }

    pub async fn fetch(
        &self,
        orientation: Orientation,
        max_rows: usize,
        deliver: impl FnOnce(&[RecordBatch]) -> Result<usize>,
    ) -> Result<()> {
        let _reading = self.reading.lock().await;
        if orientation == Orientation::First {
            self.rewind()?;
        }
        self.wait_until(|contents| contents.outcome.is_some() || contents.next.0 < contents.batches.len()).await;
        let page = self.contents.borrow().page(max_rows)?;
        let is_long = page.iter().flat_map(RecordBatch::columns).map(text_size).sum::<usize>() > QUICK_PAGE_BYTES;
        let rows = if is_long { block_in_place(|| deliver(&page)) } else { deliver(&page) }?;
        self.change(|contents| contents.consume(rows));
        Ok(())
    }

    fn rewind(&self) -> Result<()> {
        let mut is_too_late = false;
        self.change(|contents| {
            is_too_late = contents.overflowed && contents.rows_read > 0;
            if !is_too_late {
                contents.next = (0, 0);
            }
        });
        if is_too_late {
            bail!(
                Unsupported,
                "The result cannot be rewound, because it is larger than its buffer ({}, see \
                 tailgate.result.buffer.size). Run the query again.",
                self.size
            );
        }
        Ok(())
    }

    fn change(&self, change: impl FnOnce(&mut Contents)) {
        self.contents.send_modify(|contents| {
            let before = contents.held();
            change(contents);
            self.memory.held.fetch_add(contents.held().wrapping_sub(before), Ordering::Relaxed);
        });
    }

    async fn wait_until(&self, is_reached: impl FnMut(&Contents) -> bool) {
        self.contents.subscribe().wait_for(is_reached).await.expect("the buffer holds the sender");
    }
}

impl Drop for ResultBuffer {
    fn drop(&mut self) {
        self.memory.held.fetch_sub(self.held(), Ordering::Relaxed);
    }
}

impl Contents {
    fn held(&self) -> usize {
        self.bytes + if self.overflowed && self.outcome.is_none() { WAITING_QUERY_BYTES } else { 0 }
    }

    fn page(&self, max_rows: usize) -> Result<Vec<RecordBatch>> {
        self.outcome.clone().transpose()?;
        let mut unread: Vec<_> = self.batches.range(self.next.0..).map(|(batch, _)| batch).collect();
        let rest_of_first = unread.first().map(|first| first.slice(self.next.1, first.num_rows() - self.next.1));
        if let Some(rest) = &rest_of_first {
            unread[0] = rest;
        }
        Ok(first_rows(unread, max_rows))
    }

    fn consume(&mut self, rows: usize) {
        self.rows_read += rows as u64;
        let (mut index, mut row) = (self.next.0, self.next.1 + rows);
        while let Some((batch, _)) = self.batches.get(index).filter(|(batch, _)| batch.num_rows() <= row) {
            (index, row) = (index + 1, row - batch.num_rows());
        }
        if self.overflowed {
            self.bytes -= self.batches.drain(..std::mem::take(&mut index)).map(|(_, bytes)| bytes).sum::<usize>();
        }
        self.next = (index, row);
    }
}

/// Roughly. A struct's text has the names of its fields in every row.
fn text_size(column: &ArrayRef) -> usize {
    written_size(column) + if column.data_type().is_nested() { column.len() * column.data_type().size() } else { 0 }
}

/// The first `rows` rows of `batches`, with no copy.
pub fn first_rows<'a>(batches: impl IntoIterator<Item = &'a RecordBatch>, mut rows: usize) -> Vec<RecordBatch> {
    let cut = batches.into_iter().map_while(|batch| {
        let length = batch.num_rows().min(rows);
        rows -= length;
        (length > 0).then(|| batch.slice(0, length))
    });
    cut.collect()
}

/// The memory behind string and binary views, which Arrow's size of a slice leaves out.
fn viewed_bytes(data: &ArrayData) -> usize {
    match data.data_type() {
        DataType::Utf8View | DataType::BinaryView => data.buffers()[1..].iter().map(Buffer::len).sum(),
        _ => data.child_data().iter().map(viewed_bytes).sum(),
    }
}

//! One task's share of a write, in memory that grows neither with the rows nor much with the partitions.
//!
//! Rows are gathered by partition. When the buffer fills, a partition with many rows goes to its open file, and
//! the rest are set aside on disk. At the end each of those is written in turn, so a task makes one file for each.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write as _};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

use datafusion::arrow::array::{Array, AsArray, RecordBatch, StringViewArray};
use datafusion::arrow::compute::{cast, interleave_record_batch};
use datafusion::arrow::ipc::reader::StreamReader;
use datafusion::arrow::ipc::writer::StreamWriter;

use super::Write;
use super::files::OpenFile;
use crate::catalog::disk::unwritable;
use crate::catalog::listing::{Partition, partition_value};
use crate::error::Result;
use crate::memory;
use crate::values::compact;

const BUFFER_BYTES: usize = 64 << 20;
const MOST_OPEN_FILES: usize = 16;
const PIECE_ROWS: usize = 16_384;

pub struct TaskWriter {
    write: Arc<Write>,
    buffer: Vec<RecordBatch>,
    buffered_bytes: usize,
    /// Positions in `shares`, by the values of the partition.
    positions: HashMap<Vec<u8>, usize>,
    shares: Vec<Share>,
    open_files: usize,
    aside: Option<Aside>,
}

/// The rows of one partition.
struct Share {
    partition: Partition,
    /// A batch of the buffer and a row of it.
    rows: Vec<(usize, usize)>,
    file: Option<OpenFile>,
    /// The offset and the length of each piece that is set aside.
    pieces: Vec<(u64, usize)>,
}

struct Aside {
    file: BufWriter<File>,
    path: PathBuf,
    length: u64,
}

impl TaskWriter {
    pub fn new(write: Arc<Write>) -> Self {
        let (buffer, positions, shares) = Default::default();
        Self { write, buffer, buffered_bytes: 0, positions, shares, open_files: 0, aside: None }
    }

    /// `batch` has the table's columns, with the partition columns as text. Returns how many rows reached a file.
    pub fn push(&mut self, batch: &RecordBatch) -> Result<usize> {
        let schema = self.write.file_writer.schema.clone();
        let (columns, keys) = batch.columns().split_at(schema.fields().len());
        let columns = columns.iter().zip(schema.fields()).map(|(column, field)| cast(column, field.data_type()));
        let rows = RecordBatch::try_new(schema.clone(), columns.collect::<Result<_, _>>()?)?;
        let keys: Vec<&StringViewArray> = keys.iter().map(|key| key.as_string_view()).collect();
        if rows.num_rows() == 0 {
            return Ok(0);
        }
        if keys.is_empty() {
            let share = self.share(&keys, 0, &mut Vec::new());
            return self.shares[share].open(&self.write)?.write(&rows).map(|()| rows.num_rows());
        }
        let mut key = Vec::new();
        for row in 0..rows.num_rows() {
            let share = self.share(&keys, row, &mut key);
            self.shares[share].rows.push((self.buffer.len(), row));
        }
        let rows = compact(rows)?;
        self.buffered_bytes += rows.get_array_memory_size() + rows.num_rows() * size_of::<(usize, usize)>();
        self.buffer.push(rows);
        if self.buffered_bytes < memory::buffer_size(BUFFER_BYTES) { Ok(0) } else { self.empty_buffer() }
    }

    fn share(&mut self, keys: &[&StringViewArray], row: usize, key: &mut Vec<u8>) -> usize {
        let values = keys.iter().map(|keys| partition_value(keys.is_valid(row).then(|| keys.value(row))));
        key.clear();
        // No UTF-8 text has the byte 0xFF.
        values.clone().for_each(|value| key.extend(value.unwrap_or_default().bytes().chain([0xFF])));
        if let Some(&position) = self.positions.get(key) {
            return position;
        }
        let partition =
            self.write.table.partition_columns.iter().cloned().zip(values.map(|value| value.map(str::to_owned)));
        self.shares.push(Share { partition: partition.collect(), rows: Vec::new(), file: None, pieces: Vec::new() });
        *self.positions.entry(key.clone()).or_insert(self.shares.len() - 1)
    }

    fn empty_buffer(&mut self) -> Result<usize> {
        let (buffer, mut written) = (std::mem::take(&mut self.buffer), 0);
        let many = buffer.iter().map(RecordBatch::num_rows).sum::<usize>() / MOST_OPEN_FILES;
        for share in self.shares.iter_mut().filter(|share| !share.rows.is_empty()) {
            let rows = std::mem::take(&mut share.rows);
            let may_open = share.pieces.is_empty() && rows.len() >= many && self.open_files < MOST_OPEN_FILES;
            if share.file.is_some() || may_open {
                self.open_files += usize::from(share.file.is_none());
                let file = share.open(&self.write)?;
                pieces(&buffer, &rows).try_for_each(|piece| file.write(&piece?))?;
                file.flush()?;
                written += rows.len();
                continue;
            }
            let aside = match &mut self.aside {
                Some(aside) => aside,
                none => {
                    let (file, path, _) = self.write.scratch_file()?;
                    none.insert(Aside { file: BufWriter::with_capacity(1 << 20, file), path, length: 0 })
                }
            };
            for piece in pieces(&buffer, &rows) {
                share.pieces.push(aside.put(&compact(piece?)?)?);
            }
        }
        self.buffered_bytes = 0;
        Ok(written)
    }

    /// After the last batch, completes one file and returns how many rows that took, or `None` when all are whole.
    pub fn finish_one(&mut self) -> Result<Option<usize>> {
        let Some(mut share) = self.shares.pop() else { return Ok(None) };
        let (rows, set_aside, mut written) = (std::mem::take(&mut share.rows), std::mem::take(&mut share.pieces), 0);
        let file = share.open(&self.write)?;
        let earlier = self.aside.iter_mut().flat_map(|aside| set_aside.iter().map(|&piece| aside.take(piece)));
        for piece in earlier.chain(pieces(&self.buffer, &rows)) {
            let piece = piece?;
            file.write(&piece)?;
            written += piece.num_rows();
        }
        share.file.into_iter().try_for_each(|file| self.write.close(file))?;
        Ok(Some(written))
    }
}

impl Share {
    fn open(&mut self, write: &Write) -> Result<&mut OpenFile> {
        Ok(match &mut self.file {
            Some(file) => file,
            none => none.insert(write.open(self.partition.clone())?),
        })
    }
}

fn pieces(buffer: &[RecordBatch], rows: &[(usize, usize)]) -> impl Iterator<Item = Result<RecordBatch>> {
    let batches = Vec::from_iter(buffer);
    rows.chunks(PIECE_ROWS).map(move |rows| Ok(interleave_record_batch(&batches, rows)?))
}

impl Aside {
    fn put(&mut self, piece: &RecordBatch) -> Result<(u64, usize)> {
        let mut encoder = StreamWriter::try_new(Vec::new(), &piece.schema())?;
        encoder.write(piece)?;
        let bytes = encoder.into_inner()?;
        self.file.write_all(&bytes).map_err(|cause| unwritable(&self.path, cause))?;
        self.length += bytes.len() as u64;
        Ok((self.length - bytes.len() as u64, bytes.len()))
    }

    fn take(&mut self, (offset, length): (u64, usize)) -> Result<RecordBatch> {
        let mut bytes = vec![0; length];
        let read = self.file.flush().and_then(|()| self.file.get_ref().read_exact_at(&mut bytes, offset));
        read.map_err(|cause| unwritable(&self.path, cause))?;
        let piece = StreamReader::try_new(&bytes[..], None)?.next();
        Ok(piece.ok_or_else(|| unwritable(&self.path, "a piece is missing"))??)
    }
}

//! What a write needs of a file format.

use datafusion::arrow::array::RecordBatch;

use crate::error::Result;

/// Turns batches into the bytes of one file. Every method blocks.
pub trait Encoder: Send {
    fn write(&mut self, batch: &RecordBatch) -> Result<()>;
    /// Lets go of the rows that are buffered.
    fn flush(&mut self) -> Result<()>;
    /// Writes everything out. The caller syncs the file.
    fn finish(self: Box<Self>) -> Result<()>;
}

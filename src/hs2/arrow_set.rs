//! Kyuubi's Arrow result format: each page is one record batch, with no schema, in a row set's only value.
//!
//! The client works out the batch's types from the Thrift ones, so the two are decided together here.

use std::sync::Arc;

use datafusion::arrow::array::{BinaryArray, RecordBatch};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::concat_batches;
use datafusion::arrow::datatypes::{DataType, Field, IntervalUnit, Schema};
use datafusion::arrow::ipc::writer::{DictionaryTracker, IpcDataGenerator, IpcWriteOptions, write_message};

use super::wire::TProtocolVersion;
use crate::error::Result;
use crate::gateway::Operation;
use crate::settings::ResultFormat;
use crate::values::TimeZone;
use crate::values::portable::{as_text, portable, portable_type, rows_within};

pub(super) const FORMAT_HINT: &str = "__kyuubi_operation_result_format__";
pub(super) const TEXT_TIMESTAMPS_HINT: &str = "__kyuubi_operation_result_arrow_timestampAsString__";

/// A page is one batch of the query's, or as many small ones as make this many rows.
const GATHERED_ROWS: usize = 4096;
const PAGE_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub(super) struct ArrowSet {
    pub zone: TimeZone,
    pub has_text_timestamps: bool,
    has_intervals: bool,
}

impl ArrowSet {
    /// `None` if the operation's rows go as Thrift's.
    pub fn of(operation: &Operation) -> Option<Self> {
        let (options, version) = (operation.options(), TProtocolVersion(operation.client().protocol_version));
        let has_columns = version >= TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V6;
        (options.result_format == ResultFormat::Arrow && has_columns).then_some(Self {
            zone: options.time_zone,
            has_text_timestamps: options.arrow_timestamps_as_text,
            has_intervals: version >= TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V8,
        })
    }

    /// What `GetResultSetMetadata` says in its status. Kyuubi's driver keeps the last that it heard, so Thrift is named too.
    pub fn hints(format: Option<Self>) -> Vec<String> {
        let (name, as_text) = format.map_or(("thrift", false), |it| ("arrow", it.has_text_timestamps));
        vec![format!("{FORMAT_HINT}={name}"), format!("{TEXT_TIMESTAMPS_HINT}={as_text}")]
    }

    /// A row set's one column and value for the first of the rows, and the number of those.
    pub fn page(self, batches: &[RecordBatch]) -> Result<(RecordBatch, usize)> {
        let (mut parts, mut rows, mut room) = (Vec::new(), 0, PAGE_BYTES);
        for batch in batches {
            let part = self.converted(&rows_within(batch, room), room)?;
            let (is_cut, bytes) = (part.num_rows() < batch.num_rows(), part.get_array_memory_size());
            (rows, room) = (rows + part.num_rows(), room.saturating_sub(bytes));
            parts.push(part);
            if is_cut || rows >= GATHERED_ROWS || room < PAGE_BYTES / 2 {
                break;
            }
        }
        let (batch, options) = (concat_batches(parts[0].schema_ref(), &parts)?, IpcWriteOptions::default());
        let (_, encoded) = IpcDataGenerator::default().encode(
            &batch,
            &mut DictionaryTracker::new(false),
            &options,
            &mut Default::default(),
        )?;
        let mut message = Vec::with_capacity(encoded.ipc_message.len() + encoded.arrow_data.len() + 128);
        write_message(&mut message, encoded, &options)?;
        let value = BinaryArray::try_new(OffsetBuffer::from_lengths([message.len()]), message.into(), None)?;
        Ok((RecordBatch::try_from_iter([("batch", Arc::new(value) as _)])?, rows))
    }

    /// Fewer rows, if the text of a column needs more than its share of `room`.
    fn converted(self, batch: &RecordBatch, room: usize) -> Result<RecordBatch> {
        let columns = batch.columns().iter().map(|column| match self.is_text(column.data_type()) {
            true => as_text(column, self.zone, room / batch.num_columns()),
            false => portable(column, &portable_type(column.data_type(), self.zone)),
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let rows = columns.iter().map(|column| column.len()).min().unwrap_or(0);
        let columns = Vec::from_iter(columns.iter().map(|column| column.slice(0, rows)));
        let fields = Vec::from_iter(columns.iter().map(|column| Field::new("", column.data_type().clone(), true)));
        Ok(RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)?)
    }

    fn is_text(self, data_type: &DataType) -> bool {
        match data_type {
            DataType::Timestamp(..) => self.has_text_timestamps,
            DataType::Interval(IntervalUnit::YearMonth) | DataType::Duration(_) => !self.has_intervals,
            other => other.is_nested() || matches!(other, DataType::Interval(_)),
        }
    }
}

//! The reply to `FetchResults`: a page of rows or of log lines, cut to a size that every client takes.

use std::sync::Arc;

use datafusion::arrow::array::{RecordBatch, StringArray};
use datafusion::arrow::datatypes::Schema;
use thrift::protocol::{TFieldIdentifier, TSerializable, TType};

use super::arrow_set::ArrowSet;
use super::columns::{begin_list, write_cell, write_column};
use super::dispatch::encode;
use super::rpc::success;
use super::type_codes::{STOP, STRUCT};
use super::wire::TProtocolVersion;
use crate::error::{Result, bail};
use crate::gateway::first_rows;
use crate::values::TimeZone;

/// gohive refuses a frame above 16,384,000 bytes.
const MAX_PAGE_BYTES: usize = 16_000_000;
/// One row cannot be cut, so it may be as large as Java's limit for a message allows.
const MAX_ROW_BYTES: usize = 100_000_000;

pub(super) struct RowSetWriter {
    pub version: TProtocolVersion,
    pub zone: TimeZone,
}

impl RowSetWriter {
    /// Appends a `TFetchResultsResp` with as many of the rows as fit, and returns their number.
    pub fn write_page(&self, schema: &Schema, batches: &[RecordBatch], out: &mut Vec<u8>) -> Result<usize> {
        let start = out.len();
        let mut rows = batches.iter().map(RecordBatch::num_rows).sum();
        loop {
            let limit = start + if rows > 1 { MAX_PAGE_BYTES } else { MAX_ROW_BYTES };
            let written = self.write_response(schema, &first_rows(batches, rows), rows, limit, out)?;
            match rows {
                _ if out.len() <= limit => return Ok(rows),
                0 | 1 => bail!(LimitExceeded, "A row has more than the {MAX_ROW_BYTES} bytes that clients accept."),
                _ => rows = written.clamp(1, rows / 2),
            }
            out.truncate(start);
        }
    }

    /// The same in Kyuubi's Arrow format, whose last page has no columns.
    pub fn write_arrow_page(&self, arrow: ArrowSet, batches: &[RecordBatch], out: &mut Vec<u8>) -> Result<usize> {
        if batches.is_empty() {
            return self.write_page(&Schema::empty(), &[], out);
        }
        let (value, rows) = arrow.page(batches)?;
        self.write_page(&value.schema(), &[value], out).map(|_| rows)
    }

    /// Appends a `TFetchResultsResp` with one string column. A log is read in pieces that always fit.
    pub fn write_lines(&self, lines: Vec<String>, out: &mut Vec<u8>) -> Result<()> {
        let batch = RecordBatch::try_from_iter([("operation_log", Arc::new(StringArray::from(lines)) as _)])?;
        self.write_response(&batch.schema(), std::slice::from_ref(&batch), batch.num_rows(), usize::MAX, out).map(drop)
    }

    /// Gives up once `out` has passed `limit`, and returns how many rows it had come through.
    fn write_response(
        &self,
        schema: &Schema,
        batches: &[RecordBatch],
        rows: usize,
        limit: usize,
        out: &mut Vec<u8>,
    ) -> Result<usize> {
        let field = |field_type, id| TFieldIdentifier { name: None, field_type, id: Some(id) };
        encode(out, |output| {
            output.write_field_begin(&field(TType::Struct, 1))?;
            success().write_to_out_protocol(output)?;
            // Some clients stop at an empty page and some at `hasMoreRows` false, so the two must coincide.
            output.write_field_begin(&field(TType::Bool, 2))?;
            output.write_bool(rows > 0)?;
            output.write_field_begin(&field(TType::Struct, 3))?;
            // `startRowOffset` stays 0: any other value makes JDBC 4 reorder pages by it.
            output.write_field_begin(&field(TType::I64, 1))?;
            output.write_i64(0)
        });
        if self.version < TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V6 {
            begin_list(out, 2, STRUCT, rows);
            let each_row = batches.iter().flat_map(|batch| (0..batch.num_rows()).map(move |row| (batch, row)));
            for (written, (batch, row)) in each_row.enumerate() {
                if out.len() > limit {
                    return Ok(written);
                }
                begin_list(out, 1, STRUCT, batch.num_columns());
                batch.columns().iter().try_for_each(|column| write_cell(out, column, row, self.zone))?;
                out.push(STOP);
            }
        } else {
            begin_list(out, 2, STRUCT, 0);
            // An empty page still has every column, or PyHive and impyla crash.
            begin_list(out, 3, STRUCT, schema.fields().len());
            out.reserve((rows * schema.fields().len() * 16).min(MAX_PAGE_BYTES));
            for (index, field) in schema.fields().iter().enumerate() {
                let parts: Vec<_> = batches.iter().map(|batch| batch.column(index)).collect();
                let written = write_column(out, field.data_type(), &parts, self.zone, limit)?;
                if written < rows {
                    return Ok(written);
                }
            }
        }
        out.extend_from_slice(&[STOP, STOP]);
        Ok(rows)
    }
}

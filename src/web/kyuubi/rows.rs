//! A page of rows as Kyuubi's JSON, written straight from Arrow's arrays.

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::DataType;
use utoipa::ToSchema;

use crate::error::Result;
use crate::values::{TextColumn, TimeZone};

/// A page ends with the row that takes it past this.
const PAGE_BYTES: usize = 16_000_000;

/// The shape that `write_page` writes, for the OpenAPI document.
#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
#[expect(dead_code)]
pub(super) struct ResultRowSet {
    #[schema(inline)]
    rows: Vec<Row>,
    row_count: usize,
}

#[derive(ToSchema)]
#[expect(dead_code)]
struct Row {
    #[schema(inline)]
    fields: Vec<Field>,
}

#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
#[expect(dead_code)]
struct Field {
    /// `BOOL_VAL`, `BYTE_VAL`, `I16_VAL`, `I32_VAL`, `I64_VAL`, `DOUBLE_VAL` or `STRING_VAL`.
    data_type: String,
    /// `null` for NULL. Decimals, dates, times, nested values, NaN and infinities are strings.
    value: serde_json::Value,
}

/// Returns how many of the rows it took.
pub(super) fn write_page(batches: &[RecordBatch], zone: TimeZone, out: &mut Vec<u8>) -> Result<usize> {
    let mut rows = 0;
    out.extend_from_slice(br#"{"rows":["#);
    for batch in batches {
        let columns = batch.columns().iter().enumerate().map(|(index, column)| {
            let kind = kind(column.data_type());
            let opening = format!(r#"{}{{"dataType":"{kind}","value":"#, if index == 0 { "" } else { "," });
            Ok((opening, kind == "STRING_VAL", TextColumn::new(column, zone)?))
        });
        let columns = columns.collect::<Result<Vec<_>>>()?;
        for row in 0..batch.num_rows() {
            if out.len() > PAGE_BYTES {
                break;
            }
            out.extend_from_slice(if rows == 0 { br#"{"fields":["# } else { br#",{"fields":["# });
            for (opening, is_text, column) in &columns {
                out.extend_from_slice(opening.as_bytes());
                if *is_text && !column.is_null(row) {
                    column.write_json_text(out, row);
                } else {
                    column.write_json(out, row);
                }
                out.push(b'}');
            }
            out.extend_from_slice(b"]}");
            rows += 1;
        }
    }
    out.extend_from_slice(format!(r#"],"rowCount":{rows}}}"#).as_bytes());
    Ok(rows)
}

fn kind(data_type: &DataType) -> &'static str {
    match data_type {
        DataType::Boolean => "BOOL_VAL",
        DataType::Int8 => "BYTE_VAL",
        DataType::Int16 => "I16_VAL",
        DataType::Int32 => "I32_VAL",
        DataType::Int64 => "I64_VAL",
        DataType::Float32 | DataType::Float64 => "DOUBLE_VAL",
        _ => "STRING_VAL",
    }
}

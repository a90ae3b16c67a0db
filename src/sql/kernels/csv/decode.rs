//! `from_csv` and `schema_of_csv`.

use std::str::FromStr;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::DataType;

use crate::error::Result;
use crate::sql::kernels::Batch;
use crate::sql::kernels::records::{self, Column, Misfits, decimal, decimal_digits};
use crate::values::date_pattern::DatePattern;
use crate::values::parse;
use crate::values::records::csv::Dialect;
use crate::values::records::{Options, TimeReader};

pub fn from_csv(batch: &Batch) -> Result<ArrayRef> {
    let (lines, options) = (batch.strings(0), records::options(batch));
    let (cells, misfits) = (Cells::new(&options)?, Misfits::new("from_csv", batch, &options)?);
    let (mut records, mut buffer) = (Column::new(batch.output), String::new());
    let fields = Vec::from_iter((0..records.parts.len()).filter(|&field| Some(field) != misfits.field));
    for row in 0..batch.rows {
        let Some(line) = lines.get(row) else {
            records.push_null();
            continue;
        };
        let (mut unfilled, mut fits) = (fields.iter(), true);
        cells.dialect.each_cell(line, &mut buffer, |cell| {
            match (unfilled.next(), cells.text(cell)) {
                (Some(&field), Some(text)) => fits &= cells.push(&mut records.parts[field], text)?.is_some(),
                (field, _) => fits &= field.is_some(),
            }
            Ok(())
        })?;
        records.close();
        if !line.is_empty() && (!fits || unfilled.len() > 0) {
            misfits.note(&mut records, line)?;
        }
    }
    records.finish()
}

pub fn schema_of_csv(batch: &Batch) -> Result<ArrayRef> {
    let (lines, options) = (batch.strings(0), records::options(batch));
    let (cells, date) =
        (Cells::new(&options)?, DatePattern::for_reading(options.get("dateFormat").unwrap_or("yyyy-MM-dd"))?);
    batch.texts(|row, out| {
        let mut fields = Vec::new();
        cells.dialect.each_cell(lines.at(row), &mut String::new(), |cell| {
            fields.push(format!("_c{}: {}", fields.len(), cells.type_of(cells.text(cell).unwrap_or_default(), &date)?));
            Ok(())
        })?;
        *out = format!("STRUCT<{}>", fields.join(", "));
        Ok(())
    })
}

struct Cells<'o> {
    dialect: Dialect<'o>,
    times: TimeReader,
    empty: &'o str,
    /// The spellings of NaN and the infinities, each with Rust's.
    non_numbers: [(&'o str, &'static str); 3],
}

impl<'o> Cells<'o> {
    fn new(options: &Options<'o>) -> Result<Self> {
        let non_numbers = [("nanValue", "NaN"), ("positiveInf", "Inf"), ("negativeInf", "-Inf")];
        Ok(Self {
            dialect: Dialect::new(options, false)?,
            times: TimeReader::new(options)?,
            empty: options.get("emptyValue").unwrap_or_default(),
            non_numbers: non_numbers.map(|(name, usual)| (options.get(name).unwrap_or(usual), usual)),
        })
    }

    /// `None` for NULL.
    fn text<'t>(&'t self, cell: Option<&'t str>) -> Option<&'t str> {
        cell.map(|text| if text.is_empty() { self.empty } else { text }).filter(|&text| text != self.dialect.null)
    }

    /// `None` if the text is not of the column's type.
    fn push(&self, column: &mut Column, text: &str) -> Result<Option<()>> {
        Ok(match &column.data_type {
            DataType::Boolean => boolean(text).map(|value| column.push(u8::from(value))),
            DataType::Int8 => text.parse::<i8>().ok().map(|value| column.push(value)),
            DataType::Int16 => text.parse::<i16>().ok().map(|value| column.push(value)),
            DataType::Int32 => text.parse::<i32>().ok().map(|value| column.push(value)),
            DataType::Int64 => text.parse::<i64>().ok().map(|value| column.push(value)),
            DataType::Float32 => self.float::<f32>(text).map(|value| column.push(value)),
            DataType::Float64 => self.float::<f64>(text).map(|value| column.push(value)),
            to @ DataType::Decimal128(..) => decimal(text, to).map(|value| column.push(value)),
            DataType::Date32 => self.times.date(text)?.map(|value| column.push(value)),
            DataType::Timestamp(_, None) => self.times.local(text)?.map(|value| column.push(value)),
            DataType::Timestamp(..) => self.times.instant(text)?.map(|value| column.push(value)),
            _ => {
                column.push_text(text);
                Some(())
            }
        })
    }

    /// Unlike a cast, this knows no words in lower case.
    fn float<F: FromStr>(&self, text: &str) -> Option<F> {
        if let Some((_, usual)) = self.non_numbers.iter().find(|(spelling, _)| *spelling == text) {
            return usual.parse().ok();
        }
        let unsigned = parse::split_sign(parse::trim(text)).1;
        parse::float(text)
            .filter(|_| !unsigned.starts_with(char::is_alphabetic) || matches!(unsigned, "NaN" | "Infinity"))
    }

    fn type_of(&self, text: &str, date: &DatePattern) -> Result<String> {
        let name = match decimal_digits(text) {
            _ if text.is_empty() => "STRING",
            _ if text.parse::<i32>().is_ok() => "INT",
            _ if text.parse::<i64>().is_ok() => "BIGINT",
            Some((precision @ ..=38, 0)) => return Ok(format!("DECIMAL({precision},0)")),
            _ if self.float::<f64>(text).is_some() => "DOUBLE",
            _ if date.read(text)?.is_some() => "DATE",
            _ if self.times.instant(text)?.is_some() => "TIMESTAMP",
            _ if boolean(text).is_some() => "BOOLEAN",
            _ => "STRING",
        };
        Ok(name.into())
    }
}

fn boolean(text: &str) -> Option<bool> {
    [("true", true), ("false", false)].iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, value)| value)
}

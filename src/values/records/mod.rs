//! Values as JSON and CSV spell them, for both the functions and the files of those formats.

pub mod csv;
pub mod json;
pub mod json_text;
mod options;

use datafusion::arrow::array::{Array, AsArray};
use datafusion::arrow::datatypes::{DataType, Decimal128Type, IntervalUnit};
use options::time_writer;
pub use options::{Options, TimeReader};

use super::text::write_scientific_decimal;
use super::{TextColumn, TimeZone};
use crate::error::{Result, bail};

/// Appends a value of a column that is not NULL.
pub type Write<'a> = Box<dyn Fn(&mut Vec<u8>, usize) -> Result<()> + 'a>;

pub fn scalar_writer<'a>(function: &str, array: &'a dyn Array, options: &Options) -> Result<Write<'a>> {
    Ok(match *array.data_type() {
        DataType::Date32 | DataType::Timestamp(..) => time_writer(array, options)?,
        // Their text names their fields, which are not kept inside a struct, an array or a map.
        DataType::Duration(_) | DataType::Interval(IntervalUnit::YearMonth) => {
            bail!(Unsupported, "{function} is not supported on intervals. Cast them to STRING.")
        }
        DataType::Decimal128(_, scale) => {
            let values = array.as_primitive::<Decimal128Type>();
            Box::new(move |out, row| {
                write_scientific_decimal(out, values.value(row), scale as u8);
                Ok(())
            })
        }
        _ => {
            let column = TextColumn::new(array, TimeZone::UTC)?;
            Box::new(move |out, row| {
                column.write(out, row);
                Ok(())
            })
        }
    })
}

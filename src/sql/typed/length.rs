//! The columns of tables that are declared `CHAR(n)` or `VARCHAR(n)`.

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::Int64Type;

use super::{Detail, Typed};
use crate::error::{Result, bail};
use crate::sql::kernels::Batch;
use crate::sql::limits;
use crate::values::types::{Length, STRING};

/// The value as a column of that length holds it. Only spaces may be cut off.
pub fn stored(value: Typed, length: Length, column: &str) -> Typed {
    let arguments = [value, Typed::constant(i64::from(length.characters)), Typed::string(column)];
    let fitted = Typed::kernel("fit_length", STRING, arguments, |batch| {
        let (texts, most) = (batch.strings(0), batch.values::<Int64Type>(1).at(0) as usize);
        batch.texts(|row, out| {
            let text = texts.at(row);
            let (kept, rest) = text.split_at(text.char_indices().nth(most).map_or(text.len(), |(at, _)| at));
            if rest.bytes().any(|byte| byte != b' ') {
                let (count, column) = (text.chars().count(), batch.strings(2).at(0));
                bail!(TooLong, "A value of {count} characters does not fit the column {column}, which holds {most}.");
            }
            out.push_str(kept);
            Ok(())
        })
    });
    if length.is_fixed { padded(fitted, length.characters) } else { fitted }
}

/// With spaces after it, up to that many characters.
pub fn padded(value: Typed, characters: u32) -> Typed {
    Typed::kernel("pad_to_length", STRING, [value, Typed::constant(i64::from(characters))], pad)
}

fn pad(batch: &Batch) -> Result<ArrayRef> {
    let (texts, least) = (batch.strings(0), batch.values::<Int64Type>(1).at(0) as usize);
    limits::VALUE_BYTES.check(least)?;
    batch.texts(|row, out| {
        out.push_str(texts.at(row));
        out.extend(std::iter::repeat_n(' ', least.saturating_sub(texts.at(row).chars().count())));
        Ok(())
    })
}

/// Spark pads CHAR columns and constants to one length before it compares them.
pub fn aligned(values: &mut [Typed]) {
    let fixed = |value: &Typed| match value.detail {
        Detail::Length(Length { characters, is_fixed: true }) => Some(characters),
        _ => None,
    };
    let length = |value: &Typed| fixed(value).or_else(|| Some(value.as_text()?.chars().count() as u32));
    if values.iter().any(|value| fixed(value).is_some())
        && let Some(longest) = values.iter().try_fold(0, |longest, value| Some(length(value)?.max(longest)))
    {
        for value in values {
            if length(value) < Some(longest) {
                *value = padded(value.clone(), longest);
            }
        }
    }
}

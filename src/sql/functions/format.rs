//! Functions that write values under a format, and read numbers under one.

use datafusion::arrow::datatypes::DataType::{Decimal128, Float32, Float64, Int32, Int64, Null};
use datafusion::common::ScalarValue;

use super::{Call, Function, Kind, MANY, find, scalar};
use crate::error::{Result, bail};
use crate::sql::kernels::decimal::digits;
use crate::sql::kernels::format::template::{self, Template};
use crate::sql::kernels::format::{decimal_format, printf};
use crate::sql::kernels::{charset, encoding};
use crate::sql::typed::coercion::{is_decimal, is_time};
use crate::sql::typed::{Rules, Typed};
use crate::values::types::{CALENDAR_INTERVAL, STRING};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("format_string(format, value, ...) - The values written into a format of Java's, such as `%5.2f`.", 1..=MANY,
        format_string),
    scalar("printf(format, value, ...) - The same as `format_string`.", 1..=MANY, format_string),
    scalar("format_number(number, places | pattern) - The number with commas, or in a pattern such as `#,##0.00`.",
        2..=2, format_number),
    scalar("to_char(value, format) - A number as in `$999,990.99`, a time as in `date_format`, or bytes as `hex`, \
        `base64` or `utf-8`.", 2..=2, to_char),
    scalar("to_varchar(value, format) - The same as `to_char`.", 2..=2, to_char),
    scalar("to_number(text, format) - The decimal that the text spells in a format such as `$999,990.99`.", 2..=2,
        to_number),
    scalar("try_to_number(text, format) - As `to_number`, but NULL if the text does not fit the format.", 2..=2,
        to_number),
];

fn format_string(mut call: Call) -> Result<Typed> {
    let mut arguments = vec![call.next_as(&STRING)?];
    for value in call.arguments {
        let data_type = &value.data_type;
        if data_type.is_nested() || data_type.is_binary() || *data_type == CALENDAR_INTERVAL {
            bail!(Unsupported, "{} of {} is not supported. Cast it to string.", call.name, value.type_name());
        }
        // Java knows Spark's decimal only by its text, which is that of a cast without ANSI mode.
        let is_text = data_type.is_string() || is_decimal(data_type);
        arguments.push(if is_text { Rules { ansi: false, ..call.rules }.cast(value, &STRING)? } else { value });
    }
    Ok(Typed::kernel(call.name, STRING, arguments, printf::format_string))
}

fn format_number(call: Call) -> Result<Typed> {
    let number = match &call.arguments[0].data_type {
        decimal @ Decimal128(..) => decimal.clone(),
        Float32 | Float64 | Null => Float64,
        integer if integer.is_integer() => Int64,
        _ => return call.mismatch(&call.arguments[0]),
    };
    let format = match &call.arguments[1].data_type {
        Int32 | Null => Int32,
        text if text.is_string() => STRING,
        _ => return call.mismatch(&call.arguments[1]),
    };
    call.kernel(&[number, format], STRING, decimal_format::format_number)
}

fn to_char(mut call: Call) -> Result<Typed> {
    let data_type = call.arguments[0].data_type.clone();
    if is_time(&data_type) {
        let Some(Function { name, kind: Kind::Scalar(build), .. }) = find("date_format") else {
            bail!(Internal, "{} needs date_format, which is missing.", call.name);
        };
        return build(Call { name, ..call });
    }
    if data_type.is_binary() {
        return match call.constant_format()?.map(|format| format.trim().to_lowercase()).as_deref() {
            Some("hex") => Call { name: "hex", ..call }.of_bytes_or_text(STRING, encoding::hex),
            Some("base64") => Call { name: "base64", ..call }.of_bytes_or_text(STRING, encoding::base64),
            Some("utf-8") => Call { name: "validate_utf8", ..call }.of_bytes_or_text(STRING, charset::validate_utf8),
            _ => bail!(InvalidValue, "{} writes a binary value as 'hex', 'base64' or 'utf-8'.", call.name),
        };
    }
    call.require_same_for_all_rows(1, "format")?;
    call.arguments[1].as_text().map(Template::read).transpose()?;
    let (precision, scale) = match data_type {
        Float32 => (14, 7),
        Float64 => (30, 15),
        _ if data_type.is_numeric() => digits(&data_type),
        _ => (38, 18),
    };
    call.kernel(&[Decimal128(precision as u8, scale as i8), STRING], STRING, template::to_char)
}

fn to_number(mut call: Call) -> Result<Typed> {
    let Some(format) = call.constant_format()? else {
        return Ok(Typed::constant(ScalarValue::Decimal128(None, 10, 0)));
    };
    let output = Template::read(&format)?.data_type()?;
    let arguments = [call.next_as(&STRING)?, Typed::string(format)];
    Ok(Typed::apply(call.strict_unless_try(output, template::to_number), arguments))
}

impl Call<'_> {
    /// Takes the second argument, which is `None` if it is NULL.
    pub(super) fn constant_format(&mut self) -> Result<Option<String>> {
        let format = self.rules.coerce(self.arguments.remove(1), &STRING, self.name)?;
        if format.as_constant().is_none() {
            bail!(TypeMismatch, "{} needs a constant as its format.", self.name);
        }
        Ok(format.as_text().map(str::to_owned))
    }
}

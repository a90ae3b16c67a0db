//! Spark's type names, read into the Arrow types that stand for them.

use datafusion::arrow::datatypes::{DECIMAL128_MAX_PRECISION, DataType};

use super::Cursor;
use crate::error::{ErrorKind, Result, bail};
use crate::sql::limits;
use crate::sql::typed::interval::{Fields, Unit};
use crate::values::types::{self, Length, array_of, map_of, struct_of};

/// A type, with what Arrow's type does not say of it.
#[derive(Debug)]
pub struct Declared {
    pub data_type: DataType,
    pub interval_fields: Option<Fields>,
    pub length: Option<Length>,
    pub has_inner_length: bool,
}

/// One type, such as `array<int>`.
pub fn from_text(text: &str) -> Result<DataType> {
    let mut cursor = Cursor::new(text)?;
    let declared = cursor.data_type()?;
    cursor.expect_end().map(|()| declared.data_type)
}

/// One type, or a struct's fields as in `a INT, b STRING`.
pub fn schema_from_text(text: &str) -> Result<DataType> {
    let mut cursor = Cursor::new(text)?;
    let is_fields = cursor.sees_name(1);
    let fields = |cursor: &mut Cursor| cursor.fields(1).and_then(|fields| cursor.expect_end().map(|()| fields));
    from_text(text).or_else(|error| if is_fields { fields(&mut cursor) } else { Err(error) })
}

impl Cursor<'_> {
    /// `CHAR(n)` and `VARCHAR(n)` are strings.
    pub fn data_type(&mut self) -> Result<Declared> {
        let interval = self.after("INTERVAL", Self::interval_fields)?;
        let data_type = interval.map_or_else(|| self.inner_type(1), |fields| Ok(interval_type(fields)))?;
        let (length, is_nested) = (self.length.take(), data_type.is_nested());
        let has_inner_length = is_nested && length.is_some();
        Ok(Declared {
            data_type,
            interval_fields: interval.flatten(),
            length: length.filter(|_| !is_nested),
            has_inner_length,
        })
    }

    fn inner_type(&mut self, depth: usize) -> Result<DataType> {
        limits::TYPE_DEPTH.check(depth)?;
        if !self.sees_name(0) {
            return Err(self.expected("a type"));
        }
        let name = self.name()?;
        let data_type = match name.text.to_ascii_lowercase().as_str() {
            "void" => DataType::Null,
            "boolean" => DataType::Boolean,
            "tinyint" | "byte" => DataType::Int8,
            "smallint" | "short" => DataType::Int16,
            "int" | "integer" => DataType::Int32,
            "bigint" | "long" => DataType::Int64,
            "float" | "real" => DataType::Float32,
            "double" => DataType::Float64,
            "decimal" | "dec" | "numeric" => self.decimal().map_err(|error| error.at(name.place))?,
            "string" => types::STRING,
            "char" | "character" | "varchar" => {
                let is_fixed = !name.text.eq_ignore_ascii_case("varchar");
                self.length = Some(Length { characters: self.enclosed(Self::number)?, is_fixed });
                types::STRING
            }
            "binary" => DataType::Binary,
            "date" => DataType::Date32,
            "timestamp" if self.take("WITHOUT TIME ZONE") => types::TIMESTAMP_NTZ,
            "timestamp" | "timestamp_ltz" => types::timestamp(),
            "timestamp_ntz" => types::TIMESTAMP_NTZ,
            "interval" => interval_type(self.interval_fields()?),
            "array" => array_of(self.in_angles(|cursor| cursor.inner_type(depth + 1))?),
            "map" => self.in_angles(|cursor| {
                let key = cursor.inner_type(depth + 1)?;
                cursor.expect(",")?;
                Ok(map_of(key, cursor.inner_type(depth + 1)?))
            })?,
            "struct" if self.take_one_of(&["<>", "< >"]).is_some() => struct_of([]),
            "struct" => self.in_angles(|cursor| cursor.fields(depth + 1))?,
            _ => {
                let error = ErrorKind::Unsupported.error(format!("The type {} is not supported.", name.text));
                return Err(error.at(name.place));
            }
        };
        self.binary_collation().map(|()| data_type)
    }

    /// Accepts the one collation that Tailgate has.
    pub(super) fn binary_collation(&mut self) -> Result<()> {
        if self.sees("COLLATE") && self.sees_name(1) && !self.take("COLLATE UTF8_BINARY") {
            return Err(self.lacking("A collation other than UTF8_BINARY"));
        }
        Ok(())
    }

    fn in_angles(&mut self, inside: impl FnOnce(&mut Self) -> Result<DataType>) -> Result<DataType> {
        self.expect("<")?;
        let data_type = inside(self)?;
        self.expect(">").map(|()| data_type)
    }

    fn fields(&mut self, depth: usize) -> Result<DataType> {
        let fields = self.separated(|cursor| {
            let name = cursor.name()?.text;
            cursor.take(":");
            let data_type = cursor.inner_type(depth)?;
            cursor.take("NOT NULL");
            cursor.after("COMMENT", Self::string).map(|_| (name, data_type))
        });
        fields.map(struct_of)
    }

    fn decimal(&mut self) -> Result<DataType> {
        let (precision, scale) = match self.optional_list(Self::number::<u32>)?[..] {
            [] => (10, 0),
            [precision] => (precision, 0),
            [precision, scale] => (precision, scale),
            _ => bail!(Syntax, "DECIMAL takes a precision and a scale."),
        };
        if !(1..=u32::from(DECIMAL128_MAX_PRECISION)).contains(&precision) || scale > precision {
            bail!(
                InvalidStatement,
                "DECIMAL({precision},{scale}) needs a precision of 1 to 38 and a scale no greater."
            );
        }
        Ok(DataType::Decimal128(precision as u8, scale as i8))
    }

    fn interval_unit(&mut self) -> Option<Unit> {
        use Unit::{Day, Hour, Minute, Month, Second, Year};
        let units =
            [("YEAR", Year), ("MONTH", Month), ("DAY", Day), ("HOUR", Hour), ("MINUTE", Minute), ("SECOND", Second)];
        units.into_iter().find(|(word, _)| self.take(word)).map(|(_, unit)| unit)
    }

    /// `None` for the calendar interval, which has no fields.
    fn interval_fields(&mut self) -> Result<Option<Fields>> {
        let Some(first) = self.interval_unit() else { return Ok(None) };
        if !self.take("TO") {
            return Ok(Some(Fields { first, last: first }));
        }
        match self.interval_unit() {
            Some(last) if first < last && (first <= Unit::Month) == (last <= Unit::Month) => {
                Ok(Some(Fields { first, last }))
            }
            _ => Err(self.invalid("An interval's fields run from YEAR to MONTH, or within DAY to SECOND.")),
        }
    }
}

fn interval_type(fields: Option<Fields>) -> DataType {
    match fields {
        None => types::CALENDAR_INTERVAL,
        Some(fields) if fields.first <= Unit::Month => types::YEAR_MONTH_INTERVAL,
        Some(_) => types::DAY_TIME_INTERVAL,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        Ok(types::type_name(&schema_from_text(text)?))
    }

    #[test]
    fn aliases_and_nested_types_are_read() {
        let name = read("MAP<VARCHAR(3), ARRAY<STRUCT<a: LONG, `b c` DEC COMMENT 'x'>>>").unwrap();
        assert_eq!(name, "map<string,array<struct<a:bigint,b c:decimal(10,0)>>>");
        assert_eq!(read("date date, b int NOT NULL").unwrap(), "struct<date:date,b:int>");
    }

    #[test]
    fn bad_types_are_refused() {
        assert_eq!(read("DECIMAL(39)").unwrap_err().kind(), ErrorKind::InvalidStatement);
        assert_eq!(read("uuid").unwrap_err().message(), "The type uuid is not supported.");
        assert_eq!(read(&"ARRAY<".repeat(100_000)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

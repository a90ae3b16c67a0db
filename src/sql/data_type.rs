//! Spark's type names, read into the Arrow types that stand for them.

use datafusion::arrow::datatypes::{DECIMAL128_MAX_PRECISION, DataType, Field};
use sqlparser::keywords::Keyword;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::limits;
use crate::error::{Result, bail};
use crate::values::types::{self, array_of, map_of};

/// Reads one type. `CHAR(n)` and `VARCHAR(n)` are strings.
pub fn parse(parser: &mut Parser) -> Result<DataType> {
    parse_nested(parser, 1)
}

/// One type, such as `array<int>`.
pub fn from_text(text: &str) -> Result<DataType> {
    let mut parser = super::lexer::parser(super::lexer::tokenize(text)?);
    let data_type = parse(&mut parser)?;
    parser.expect_token(&Token::EOF)?;
    Ok(data_type)
}

/// One type, or a struct's fields as in `a INT, b STRING`.
pub fn schema_from_text(text: &str) -> Result<DataType> {
    from_text(text).or_else(|_| from_text(&format!("STRUCT<{text}>")))
}

pub fn struct_of(fields: impl IntoIterator<Item = (String, DataType)>) -> DataType {
    DataType::Struct(fields.into_iter().map(|(name, data_type)| Field::new(name, data_type, true)).collect())
}

/// The key and value types of a map.
pub fn map_parts(data_type: &DataType) -> Option<(&DataType, &DataType)> {
    let DataType::Map(entries, _) = data_type else { return None };
    let DataType::Struct(pair) = entries.data_type() else { return None };
    Some((pair[0].data_type(), pair[1].data_type()))
}

fn parse_nested(parser: &mut Parser, depth: usize) -> Result<DataType> {
    limits::TYPE_DEPTH.check(depth)?;
    let token = parser.next_token();
    let Token::Word(word) = &token.token else { return Ok(parser.expected("a type", token)?) };
    Ok(match word.value.to_ascii_lowercase().as_str() {
        "void" => DataType::Null,
        "boolean" => DataType::Boolean,
        "tinyint" | "byte" => DataType::Int8,
        "smallint" | "short" => DataType::Int16,
        "int" | "integer" => DataType::Int32,
        "bigint" | "long" => DataType::Int64,
        "float" | "real" => DataType::Float32,
        "double" => DataType::Float64,
        "decimal" | "dec" | "numeric" => decimal(parser)?,
        "string" => types::STRING,
        "char" | "character" | "varchar" => {
            parser.expect_token(&Token::LParen)?;
            parser.parse_literal_uint()?;
            parser.expect_token(&Token::RParen)?;
            types::STRING
        }
        "binary" => DataType::Binary,
        "date" => DataType::Date32,
        "timestamp" if parser.parse_keywords(&[Keyword::WITHOUT, Keyword::TIME, Keyword::ZONE]) => types::TIMESTAMP_NTZ,
        "timestamp" | "timestamp_ltz" => types::timestamp(),
        "timestamp_ntz" => types::TIMESTAMP_NTZ,
        "interval" => interval(parser)?,
        "array" => array_of(in_angles(parser, |parser| parse_nested(parser, depth + 1))?),
        "map" => in_angles(parser, |parser| {
            let key = parse_nested(parser, depth + 1)?;
            parser.expect_token(&Token::Comma)?;
            Ok(map_of(key, parse_nested(parser, depth + 1)?))
        })?,
        "struct" => in_angles(parser, |parser| struct_fields(parser, depth + 1))?,
        _ => bail!(Unsupported, "The type {} is not supported.", word.value),
    })
}

fn in_angles(parser: &mut Parser, inside: impl FnOnce(&mut Parser) -> Result<DataType>) -> Result<DataType> {
    parser.expect_token(&Token::Lt)?;
    let data_type = inside(parser)?;
    parser.expect_token(&Token::Gt)?;
    Ok(data_type)
}

fn struct_fields(parser: &mut Parser, depth: usize) -> Result<DataType> {
    let mut fields = Vec::new();
    while fields.is_empty() || parser.consume_token(&Token::Comma) {
        let name = parser.parse_identifier()?.value;
        let _optional = parser.consume_token(&Token::Colon);
        fields.push((name, parse_nested(parser, depth)?));
        if parser.parse_keyword(Keyword::COMMENT) {
            parser.parse_literal_string()?;
        }
    }
    Ok(struct_of(fields))
}

fn decimal(parser: &mut Parser) -> Result<DataType> {
    if !parser.consume_token(&Token::LParen) {
        return Ok(DataType::Decimal128(10, 0));
    }
    let precision = parser.parse_literal_uint()?;
    let scale = if parser.consume_token(&Token::Comma) { parser.parse_literal_uint()? } else { 0 };
    parser.expect_token(&Token::RParen)?;
    if !(1..=u64::from(DECIMAL128_MAX_PRECISION)).contains(&precision) || scale > precision {
        bail!(InvalidStatement, "DECIMAL({precision},{scale}) needs a precision of 1 to 38 and a scale no greater.");
    }
    Ok(DataType::Decimal128(precision as u8, scale as i8))
}

/// Arrow's interval types have no fields, so only the full ranges can be declared.
fn interval(parser: &mut Parser) -> Result<DataType> {
    if parser.parse_keywords(&[Keyword::YEAR, Keyword::TO, Keyword::MONTH]) {
        Ok(types::YEAR_MONTH_INTERVAL)
    } else if parser.parse_keywords(&[Keyword::DAY, Keyword::TO, Keyword::SECOND]) {
        Ok(types::DAY_TIME_INTERVAL)
    } else {
        bail!(Unsupported, "Only INTERVAL YEAR TO MONTH and INTERVAL DAY TO SECOND can be named as types.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use crate::sql::lexer::{parser, tokenize};

    fn read(text: &str) -> Result<String> {
        Ok(types::type_name(&parse(&mut parser(tokenize(text)?))?))
    }

    #[test]
    fn aliases_and_nested_types_are_read() {
        let name = read("MAP<VARCHAR(3), ARRAY<STRUCT<a: LONG, `b c` DEC COMMENT 'x'>>>").unwrap();
        assert_eq!(name, "map<string,array<struct<a:bigint,b c:decimal(10,0)>>>");
    }

    #[test]
    fn bad_types_are_refused() {
        assert_eq!(read("DECIMAL(39)").unwrap_err().kind(), ErrorKind::InvalidStatement);
        assert_eq!(read("uuid").unwrap_err().message(), "The type uuid is not supported.");
        assert_eq!(read(&"ARRAY<".repeat(100_000)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

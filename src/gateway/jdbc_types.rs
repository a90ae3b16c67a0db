//! Each type as JDBC's `DatabaseMetaData` describes it.

use datafusion::arrow::datatypes::{DataType, IntervalUnit};

pub(super) struct JdbcType {
    pub name: &'static str,
    /// From `java.sql.Types`.
    pub code: i32,
    /// The most digits or characters.
    pub size: Option<i32>,
    /// The digits after the point.
    pub digits: Option<i32>,
}

macro_rules! jdbc_types {
    ($($name:ident = $code:literal, $size:expr, $digits:expr;)*) => {
        $(const $name: JdbcType = JdbcType { name: stringify!($name), code: $code, size: $size, digits: $digits };)*
        pub(super) const ALL: &[JdbcType] = &[$($name),*];
    };
}

jdbc_types! {
    VOID = 0, None, None;
    BOOLEAN = 16, None, Some(0);
    TINYINT = -6, Some(3), Some(0);
    SMALLINT = 5, Some(5), Some(0);
    INT = 4, Some(10), Some(0);
    BIGINT = -5, Some(19), Some(0);
    FLOAT = 6, Some(7), Some(7);
    DOUBLE = 8, Some(15), Some(15);
    DECIMAL = 3, Some(38), Some(38);
    STRING = 12, Some(i32::MAX), None;
    BINARY = -2, Some(i32::MAX), None;
    DATE = 91, Some(10), None;
    TIMESTAMP = 93, Some(29), Some(9);
    INTERVAL_YEAR_MONTH = 1111, None, None;
    INTERVAL_DAY_TIME = 1111, None, None;
    ARRAY = 2003, None, None;
    MAP = 2000, None, None;
    STRUCT = 2002, None, None;
}

impl JdbcType {
    pub fn of(data_type: &DataType) -> Self {
        match data_type {
            DataType::Null => VOID,
            DataType::Boolean => BOOLEAN,
            DataType::Int8 => TINYINT,
            DataType::Int16 => SMALLINT,
            DataType::Int32 => INT,
            DataType::Int64 => BIGINT,
            DataType::Float32 => FLOAT,
            DataType::Float64 => DOUBLE,
            &DataType::Decimal128(precision, scale) => {
                Self { size: Some(precision.into()), digits: Some(scale.into()), ..DECIMAL }
            }
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView => BINARY,
            DataType::Date32 => DATE,
            DataType::Timestamp(..) => TIMESTAMP,
            DataType::Interval(IntervalUnit::YearMonth) => INTERVAL_YEAR_MONTH,
            DataType::Duration(_) => INTERVAL_DAY_TIME,
            DataType::List(_) => ARRAY,
            DataType::Map(..) => MAP,
            DataType::Struct(_) => STRUCT,
            _ => STRING,
        }
    }

    /// 10 for a number.
    pub fn radix(&self) -> Option<i32> {
        [TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL].iter().any(|it| it.code == self.code).then_some(10)
    }

    pub fn is_string(&self) -> bool {
        self.code == STRING.code
    }

    pub fn is_decimal(&self) -> bool {
        self.code == DECIMAL.code
    }
}

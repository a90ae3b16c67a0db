//! The answers to `GetInfo`, which asks by ODBC's numbers.

use super::Session;
use crate::error::{Result, bail};

const PRODUCT: &str = "Tailgate";
const MAX_NAME_LENGTH: i64 = 128;

pub enum Info<'a> {
    Text(&'a str),
    Length(i64),
}

impl Session {
    /// The question's name, and the answer.
    pub fn info(&self, number: i32) -> Result<(&'static str, Info<'_>)> {
        Ok(match number {
            13 => ("CLI_SERVER_NAME", Info::Text(PRODUCT)),
            14 => ("CLI_SEARCH_PATTERN_ESCAPE", Info::Text("\\")),
            17 => ("CLI_DBMS_NAME", Info::Text(PRODUCT)),
            18 => ("CLI_DBMS_VER", Info::Text(env!("CARGO_PKG_VERSION"))),
            29 => ("CLI_IDENTIFIER_QUOTE_CHAR", Info::Text("`")),
            30 => ("CLI_MAX_COLUMN_NAME_LEN", Info::Length(MAX_NAME_LENGTH)),
            32 => ("CLI_MAX_SCHEMA_NAME_LEN", Info::Length(MAX_NAME_LENGTH)),
            35 => ("CLI_MAX_TABLE_NAME_LEN", Info::Length(MAX_NAME_LENGTH)),
            47 => ("CLI_USER_NAME", Info::Text(self.user())),
            10006 => ("CLI_ODBC_KEYWORDS", Info::Text(crate::sql::KEYWORDS)),
            other => bail!(Unsupported, "GetInfo has no answer for the type {other}."),
        })
    }
}

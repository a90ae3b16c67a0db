//! The calls behind JDBC's `DatabaseMetaData`. Clients read their columns by name and by position.

use std::fmt;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::DataType;

use super::Pattern;
use super::answer::{self, Cell, cell, ints, texts};
use super::commands::Reader;
use super::jdbc_types::{self, JdbcType};
use crate::catalog::{Column, Summary, TableName};
use crate::error::Result;
use crate::sql::{self, CATALOG};
use crate::values::types::type_name;

const TABLES: &str = "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, TABLE_TYPE, REMARKS, TYPE_CAT, TYPE_SCHEM, TYPE_NAME, \
    SELF_REFERENCING_COL_NAME, REF_GENERATION";
const COLUMNS: &str = "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, COLUMN_NAME, DATA_TYPE:int, TYPE_NAME, COLUMN_SIZE:int, \
    BUFFER_LENGTH:tinyint, DECIMAL_DIGITS:int, NUM_PREC_RADIX:int, NULLABLE:int, REMARKS, COLUMN_DEF, \
    SQL_DATA_TYPE:int, SQL_DATETIME_SUB:int, CHAR_OCTET_LENGTH:int, ORDINAL_POSITION:int, IS_NULLABLE, SCOPE_CATALOG, \
    SCOPE_SCHEMA, SCOPE_TABLE, SOURCE_DATA_TYPE:smallint, IS_AUTO_INCREMENT";
const FUNCTIONS: &str = "FUNCTION_CAT, FUNCTION_SCHEM, FUNCTION_NAME, REMARKS, FUNCTION_TYPE:int, SPECIFIC_NAME";
const TYPE_INFO: &str = "TYPE_NAME, DATA_TYPE:int, PRECISION:int, LITERAL_PREFIX, LITERAL_SUFFIX, CREATE_PARAMS, \
    NULLABLE:smallint, CASE_SENSITIVE:boolean, SEARCHABLE:smallint, UNSIGNED_ATTRIBUTE:boolean, \
    FIXED_PREC_SCALE:boolean, AUTO_INCREMENT:boolean, LOCAL_TYPE_NAME, MINIMUM_SCALE:smallint, \
    MAXIMUM_SCALE:smallint, SQL_DATA_TYPE:int, SQL_DATETIME_SUB:int, NUM_PREC_RADIX:int";
const PRIMARY_KEYS: &str = "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, COLUMN_NAME, KEY_SEQ:int, PK_NAME";
const CROSS_REFERENCE: &str = "PKTABLE_CAT, PKTABLE_SCHEM, PKTABLE_NAME, PKCOLUMN_NAME, FKTABLE_CAT, FKTABLE_SCHEM, \
    FKTABLE_NAME, FKCOLUMN_NAME, KEY_SEQ:int, UPDATE_RULE:int, DELETE_RULE:int, FK_NAME, PK_NAME, DEFERRABILITY:int";

/// None takes a catalog's name: there is one catalog, and Hive's driver calls it by the empty string.
pub enum CatalogCall {
    Catalogs,
    Schemas {
        schemas: Pattern,
    },
    TableTypes,
    /// No types means all of them.
    Tables {
        schemas: Pattern,
        tables: Pattern,
        types: Vec<String>,
    },
    Columns {
        schemas: Pattern,
        tables: Pattern,
        columns: Pattern,
    },
    Functions {
        names: Pattern,
    },
    TypeInfo,
    PrimaryKeys,
    CrossReference,
}

impl fmt::Display for CatalogCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Catalogs => write!(f, "GetCatalogs"),
            Self::Schemas { schemas } => write!(f, "GetSchemas {schemas}"),
            Self::TableTypes => write!(f, "GetTableTypes"),
            Self::Tables { schemas, tables, .. } => write!(f, "GetTables {schemas}.{tables}"),
            Self::Columns { schemas, tables, columns } => write!(f, "GetColumns {schemas}.{tables}.{columns}"),
            Self::Functions { names } => write!(f, "GetFunctions {names}"),
            Self::TypeInfo => write!(f, "GetTypeInfo"),
            Self::PrimaryKeys => write!(f, "GetPrimaryKeys"),
            Self::CrossReference => write!(f, "GetCrossReference"),
        }
    }
}

impl Reader<'_> {
    pub async fn answer(&self, call: CatalogCall) -> Result<RecordBatch> {
        Ok(match call {
            CatalogCall::Catalogs => answer::column("TABLE_CAT", [CATALOG]),
            CatalogCall::Schemas { schemas } => {
                let rows = self.databases(&schemas).await?.into_iter().map(|name| vec![cell(name), cell(CATALOG)]);
                answer::table("TABLE_SCHEM, TABLE_CATALOG", rows)
            }
            CatalogCall::TableTypes => answer::column("TABLE_TYPE", ["TABLE", "VIEW"]),
            CatalogCall::Tables { schemas, tables, types } => {
                let mut listed = Vec::new();
                for database in self.databases(&schemas).await? {
                    listed.push((self.tables(&database, &tables).await?, database));
                }
                // As in Spark, temporary views belong to every schema.
                listed.push((self.temporary_views(&tables).map(Summary::of).collect(), String::new()));
                tables_answer(&listed, &types)
            }
            CatalogCall::Columns { schemas, tables, columns } => {
                let mut listed = Vec::new();
                for database in self.databases(&schemas).await? {
                    listed.extend(self.columns(&database, &tables).await?);
                }
                listed.extend(self.temporary_views(&tables).map(|view| (view.name.clone(), view.columns.clone())));
                columns_answer(&listed, &columns)
            }
            CatalogCall::Functions { names } => {
                let rows = sql::functions().iter().filter(|function| names.matches(function.name)).map(|function| {
                    let kind = if function.is_table_valued() { 2 } else { 1 };
                    vec![None, None, cell(function.name), cell(function.description), cell(kind), cell(function.name)]
                });
                answer::table(FUNCTIONS, rows)
            }
            CatalogCall::TypeInfo => answer::table(TYPE_INFO, jdbc_types::ALL.iter().map(type_row)),
            // Tables have no keys.
            CatalogCall::PrimaryKeys => answer::table(PRIMARY_KEYS, []),
            CatalogCall::CrossReference => answer::table(CROSS_REFERENCE, []),
        })
    }
}

fn tables_answer(listed: &[(Vec<Summary>, String)], types: &[String]) -> RecordBatch {
    let kind = |table: &Summary| if table.is_view { "VIEW" } else { "TABLE" };
    let is_wanted = |table| types.is_empty() || types.iter().any(|wanted| wanted.eq_ignore_ascii_case(kind(table)));
    let all = listed.iter().flat_map(|(tables, database)| tables.iter().map(move |table| (database, table)));
    let rows = Vec::from_iter(all.filter(|(_, table)| is_wanted(table)));
    let given = [
        ("TABLE_CAT", texts(&rows, |_| CATALOG)),
        ("TABLE_SCHEM", texts(&rows, |(database, _)| database)),
        ("TABLE_NAME", texts(&rows, |(_, table)| &table.name)),
        ("TABLE_TYPE", texts(&rows, |(_, table)| kind(table))),
        ("REMARKS", texts(&rows, |(_, table)| table.comment.as_deref().unwrap_or_default())),
    ];
    answer::of_columns(TABLES, &given)
}

fn columns_answer(listed: &[(TableName, Vec<Column>)], names: &Pattern) -> RecordBatch {
    let all = listed.iter().flat_map(|(table, columns)| columns.iter().zip(1..).map(move |(it, at)| (table, it, at)));
    let rows = Vec::from_iter(all.filter(|(_, column, _)| names.matches(&column.name)));
    let types = Vec::from_iter(rows.iter().map(|(_, column, _)| JdbcType::of(&column.data_type)));
    let given = [
        ("TABLE_CAT", texts(&rows, |_| CATALOG)),
        ("TABLE_SCHEM", texts(&rows, |(table, ..)| &table.database)),
        ("TABLE_NAME", texts(&rows, |(table, ..)| &table.table)),
        ("COLUMN_NAME", texts(&rows, |(_, column, _)| &column.name)),
        ("DATA_TYPE", ints(&types, |jdbc| Some(jdbc.code))),
        ("TYPE_NAME", texts(&rows, |(_, column, _)| upper_case_name(&column.data_type))),
        ("COLUMN_SIZE", ints(&types, |jdbc| jdbc.size)),
        ("DECIMAL_DIGITS", ints(&types, |jdbc| jdbc.digits)),
        ("NUM_PREC_RADIX", ints(&types, JdbcType::radix)),
        ("NULLABLE", ints(&rows, |_| Some(1))),
        ("REMARKS", texts(&rows, |(_, column, _)| column.comment.as_deref().unwrap_or_default())),
        ("ORDINAL_POSITION", ints(&rows, |(.., position)| Some(*position))),
        ("IS_NULLABLE", texts(&rows, |_| "YES")),
        ("IS_AUTO_INCREMENT", texts(&rows, |_| "NO")),
    ];
    answer::of_columns(COLUMNS, &given)
}

/// The names of a struct's fields keep their case.
fn upper_case_name(data_type: &DataType) -> String {
    let mut name = type_name(data_type);
    let end = data_type.is_nested().then(|| name.find("struct<")).flatten().map_or(name.len(), |at| at + 6);
    name[..end].make_ascii_uppercase();
    name
}

fn type_row(jdbc: &JdbcType) -> Vec<Cell> {
    let quote = jdbc.is_string().then(|| "'".to_owned());
    let parameters = jdbc.is_decimal().then(|| "precision,scale".to_owned());
    let kind = [cell(jdbc.name), cell(jdbc.code), jdbc.size.and_then(cell), quote.clone(), quote, parameters];
    // Nullable, and searchable: a string with LIKE too.
    let searchable = if jdbc.is_string() { 3 } else { 2 };
    let traits =
        [cell(1), cell(jdbc.is_string()), cell(searchable), cell(jdbc.radix().is_none()), cell(false), cell(false)];
    let scales = [None, cell(0), cell(jdbc.digits.unwrap_or(0)), None, None, jdbc.radix().and_then(cell)];
    kind.into_iter().chain(traits).chain(scales).collect()
}

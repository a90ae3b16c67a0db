//! The calls behind JDBC's `DatabaseMetaData`. Clients read their columns by name and by position.

use std::fmt;

use datafusion::arrow::array::RecordBatch;

use super::Pattern;
use super::answer::{self, Cell, cell};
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
                let summaries =
                    listed.iter().flat_map(|(summaries, database)| summaries.iter().map(move |it| (database, it)));
                let rows = summaries.filter_map(|(database, Summary { name, is_view, comment })| {
                    let kind = if *is_view { "VIEW" } else { "TABLE" };
                    let is_wanted = types.is_empty() || types.iter().any(|wanted| wanted.eq_ignore_ascii_case(kind));
                    let remarks = comment.as_deref().unwrap_or_default();
                    is_wanted.then(|| [CATALOG, database, name, kind, remarks].map(cell).into())
                });
                answer::table(TABLES, rows)
            }
            CatalogCall::Columns { schemas, tables, columns } => {
                let mut definitions = Vec::new();
                for database in self.databases(&schemas).await? {
                    definitions.extend(self.definitions(&database, &tables).await?);
                }
                let rows = definitions.iter().chain(self.temporary_views(&tables)).flat_map(|table| {
                    let wanted = table.columns.iter().zip(1..).filter(|(column, _)| columns.matches(&column.name));
                    wanted.map(|(column, position)| column_row(&table.name, column, position))
                });
                answer::table(COLUMNS, rows)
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

fn column_row(table: &TableName, column: &Column, position: usize) -> Vec<Cell> {
    let jdbc = JdbcType::of(&column.data_type);
    let type_name = type_name(&column.data_type);
    // The names of a struct's fields keep their case.
    let (outer, inner) = type_name.split_at(type_name.find("struct<").map_or(type_name.len(), |at| at + 6));
    let (size, digits, radix) = (jdbc.size.and_then(cell), jdbc.digits.and_then(cell), jdbc.radix().and_then(cell));
    let kind = [cell(&column.name), cell(jdbc.code), cell(outer.to_uppercase() + inner), size, None, digits, radix];
    let remarks = [cell(1), cell(column.comment.as_deref().unwrap_or_default()), None, None, None, None];
    let rest = [cell(position), cell("YES"), None, None, None, None, cell("NO")];
    [CATALOG, &table.database, &table.table].map(cell).into_iter().chain(kind).chain(remarks).chain(rest).collect()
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

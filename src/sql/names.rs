//! The names that mean something of themselves: the catalog's, and the keywords.

use crate::error::{Result, bail};

/// The one catalog.
pub const CATALOG: &str = "spark_catalog";

/// The words of our statements that SQL-92 does not have, for editors that highlight and complete them.
pub const KEYWORDS: &str = "ANALYZE,ANTI,ARRAY,BIGINT,BINARY,BOOLEAN,CATALOGS,COLUMNS,COMMENT,CUBE,DATABASE,DATABASES,\
    DBPROPERTIES,DIV,EXPLAIN,EXTENDED,FOLLOWING,FORMATTED,FUNCTION,FUNCTIONS,GROUPING,IF,ILIKE,KILL,LIMIT,LOCATION,MAP,\
    NAMESPACE,NAMESPACES,NULLS,OFFSET,OPTIONS,OVER,PARTITION,PARTITIONED,PRECEDING,PROCESSLIST,QUERY,RANGE,RECURSIVE,\
    REGEXP,REPLACE,RESET,RLIKE,ROLLUP,ROW,SCHEMAS,SEMI,SETS,SHOW,STRING,STRUCT,TABLES,TBLPROPERTIES,TINYINT,UNBOUNDED,\
    USE,VIEWS,WINDOW";

pub fn check_catalog(name: &str) -> Result<()> {
    if !name.eq_ignore_ascii_case(CATALOG) {
        bail!(DatabaseNotFound, "There is no catalog {name}. The only one is {CATALOG}.");
    }
    Ok(())
}

//! The names that mean something of themselves: the catalog's, and the keywords.

use crate::error::{Result, bail};

/// The one catalog.
pub const CATALOG: &str = "spark_catalog";

/// The words of our statements that SQL-92 does not have, for editors that highlight and complete them.
pub const KEYWORDS: &str = "ANALYZE,ANTI,ARRAY,BIGINT,BINARY,BOOLEAN,CACHE,CATALOGS,CLUSTER,COLUMNS,COMMENT,CUBE,\
    DATABASE,DATABASES,DBPROPERTIES,DISTRIBUTE,DIV,EXPLAIN,EXTENDED,FILTER,FOLLOWING,FORMATTED,FUNCTION,FUNCTIONS,\
    GROUPING,IF,ILIKE,KILL,LATERAL,LIMIT,LOCATION,MAP,MINUS,MSCK,NAMESPACE,NAMESPACES,NULLS,OFFSET,OPTIONS,OVER,\
    OVERWRITE,PARTITION,PARTITIONED,PARTITIONS,PIVOT,PRECEDING,PROCESSLIST,QUALIFY,QUERY,RANGE,RECURSIVE,REFRESH,\
    REGEXP,RENAME,REPAIR,REPLACE,RESET,RLIKE,ROLLUP,ROW,SCHEMAS,SEMI,SETS,SHOW,SORT,STORED,STRING,STRUCT,TABLES,\
    TABLESAMPLE,TBLPROPERTIES,TINYINT,TRUNCATE,UNBOUNDED,UNPIVOT,USE,VIEWS,WINDOW";

pub fn check_catalog(name: &str) -> Result<()> {
    if !name.eq_ignore_ascii_case(CATALOG) {
        bail!(DatabaseNotFound, "There is no catalog {name}. The only one is {CATALOG}.");
    }
    Ok(())
}

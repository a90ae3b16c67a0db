//! `SHOW`, `DESCRIBE` and `EXPLAIN`.

use super::definitions::DATABASE;
use super::{Command, Describe, Explain, Listing, Name, Show};
use crate::error::{Result, bail};
use crate::sql::Context;
use crate::sql::syntax::Cursor;

pub(super) fn show(cursor: &mut Cursor<'_>) -> Result<Show> {
    Ok(if cursor.take_one_of(&["DATABASES", "SCHEMAS", "NAMESPACES"]).is_some() {
        Show::Databases(pattern(cursor)?)
    } else if cursor.take("TABLES") {
        Show::Tables(listing(cursor)?)
    } else if cursor.take("TABLE EXTENDED") {
        Show::TablesExtended(listing(cursor)?)
    } else if cursor.take("VIEWS") {
        Show::Views(listing(cursor)?)
    } else if cursor.take_one_of(&["COLUMNS IN", "COLUMNS FROM"]).is_some() {
        let name = cursor.table_name()?;
        Show::Columns(Name { database: database(cursor)?.or(name.database), ..name })
    } else if cursor.take_one_of(&["FUNCTIONS", "ALL FUNCTIONS", "SYSTEM FUNCTIONS"]).is_some() {
        // Every function is built in, and so is in every database.
        database(cursor)?;
        cursor.take("LIKE");
        let unquoted = |cursor: &mut Cursor<'_>| (!cursor.is_at_end()).then(|| cursor.identifier()).transpose();
        Show::Functions(cursor.take_string().map_or_else(|| unquoted(cursor), |pattern| Ok(Some(pattern)))?)
    } else if cursor.take_one_of(&["CURRENT NAMESPACE", "CURRENT DATABASE", "CURRENT SCHEMA"]).is_some() {
        Show::CurrentDatabase
    } else if cursor.take("PARTITIONS") {
        Show::Partitions(cursor.table_name()?, cursor.partition_clause()?)
    } else if cursor.take("TBLPROPERTIES") {
        Show::Properties { name: cursor.table_name()?, key: cursor.optional_list(Cursor::property_key)?.pop() }
    } else if cursor.take("CREATE TABLE") {
        let name = cursor.table_name()?;
        cursor.take("AS SERDE");
        Show::CreateTable(name)
    } else if cursor.take("CATALOGS") {
        Show::Catalogs
    } else if cursor.take("PROCESSLIST") {
        Show::ProcessList
    } else {
        return Err(cursor.unsupported());
    })
}

fn database(cursor: &mut Cursor<'_>) -> Result<Option<String>> {
    cursor.take_one_of(&["IN", "FROM"]).map(|_| cursor.database_name()).transpose()
}

fn pattern(cursor: &mut Cursor<'_>) -> Result<Option<String>> {
    if cursor.take("LIKE") { cursor.string().map(Some) } else { Ok(cursor.take_string()) }
}

fn listing(cursor: &mut Cursor<'_>) -> Result<Listing> {
    Ok(Listing { database: database(cursor)?, pattern: pattern(cursor)? })
}

pub(super) async fn describe(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Describe> {
    const EXTENDED: &[&str] = &["EXTENDED", "FORMATTED"];
    // pandas asks whether its text names a table by describing it, and a query must not pass for one.
    if cursor.sees("(") || (cursor.peek(1).is_some() && cursor.sees_one_of(0, &["SELECT", "WITH", "VALUES"])) {
        bail!(Syntax, "DESCRIBE takes a table's name. For a query, write DESCRIBE QUERY and then the query.");
    }
    if cursor.peek(1).is_some() && cursor.take("QUERY") {
        return Ok(Describe::Query(cursor.planned_query(context).await?));
    }
    if cursor.take_before_name(DATABASE) {
        return Ok(Describe::Database { extended: cursor.take_before_name(EXTENDED), name: cursor.database_name()? });
    }
    if cursor.take_before_name(&["FUNCTION"]) {
        cursor.take_before_name(EXTENDED);
        return Ok(Describe::Function(cursor.identifier()?));
    }
    cursor.take_before_name(&["TABLE"]);
    let (extended, name) = (cursor.take_before_name(EXTENDED), cursor.table_name()?);
    let partition = cursor.partition_clause()?;
    if cursor.is_at_end() {
        return Ok(Describe::Table { name, extended, partition });
    }
    Ok(Describe::Column { table: name, column: cursor.column_name()? })
}

pub(super) async fn explain(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Command> {
    let mode = match cursor.take_one_of(&["ANALYZE", "EXTENDED", "COST", "FORMATTED"]) {
        Some("ANALYZE") => Explain::Analyze,
        Some("EXTENDED" | "COST") => Explain::Extended,
        _ if cursor.sees("CODEGEN") => return Err(cursor.unsupported()),
        _ => Explain::Physical,
    };
    Ok(Command::Explain(mode, cursor.planned_query(context).await?))
}

//! `ALTER`, and the other statements that look after a table.

use super::definitions::view_of_rest;
use super::{Change, Command, Name};
use crate::catalog::Alteration;
use crate::error::Result;
use crate::sql::Context;
use crate::sql::syntax::Cursor;

pub(super) async fn alter(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Change> {
    let is_view = cursor.take_one_of(&["TABLE", "VIEW"]).ok_or_else(|| cursor.unsupported())? == "VIEW";
    let name = cursor.table_name()?;
    let alteration = if cursor.take("RENAME TO") {
        let own_database = name.database.as_deref().unwrap_or(context.database);
        // Spark renames a view with ALTER TABLE too, and dbt relies on that.
        let alteration = Alteration::Rename(cursor.table_name()?.in_database(own_database));
        return Ok(Change::Alter { name, as_view: is_view.then_some(true), alteration });
    } else if cursor.take("SET TBLPROPERTIES") {
        Alteration::SetProperties(cursor.properties()?)
    } else if cursor.take("UNSET TBLPROPERTIES") {
        cursor.take("IF EXISTS");
        Alteration::UnsetProperties(cursor.list(Cursor::property_key)?)
    } else if is_view {
        cursor.take("AS");
        let is_temporary = name.database.is_none() && context.temporary_views.contains_key(&name.name.to_lowercase());
        let full_name = name.in_database(if is_temporary { "" } else { context.database });
        Alteration::Query(view_of_rest(cursor, full_name, context).await?.into())
    } else if cursor.take_one_of(&["ADD COLUMNS", "ADD COLUMN"]).is_some() {
        let columns = if cursor.sees("(") { cursor.list(Cursor::column) } else { cursor.separated(Cursor::column) };
        Alteration::AddColumns(columns?)
    } else if cursor.take_one_of(&["ALTER COLUMN", "CHANGE COLUMN", "ALTER", "CHANGE"]).is_some() {
        column_comment(cursor)?
    } else if cursor.take("RECOVER PARTITIONS") {
        Alteration::RecoverPartitions
    } else {
        return partitions(cursor, name);
    };
    Ok(Change::Alter { name, as_view: Some(is_view), alteration })
}

fn column_comment(cursor: &mut Cursor<'_>) -> Result<Alteration> {
    let name = cursor.column_name()?;
    // Hive's form repeats the column's name and type.
    let has_type = cursor.take("TYPE") || !cursor.sees("COMMENT") && cursor.take(&name);
    let data_type = has_type.then(|| cursor.data_type()).transpose()?.map(|it| (it.data_type, it.length));
    match cursor.comment()? {
        None if !has_type => Err(cursor.lacking("Changing more of a column than its comment")),
        comment => Ok(Alteration::ColumnComment { name, data_type, comment }),
    }
}

fn partitions(cursor: &mut Cursor<'_>, name: Name) -> Result<Change> {
    let starts = ["ADD PARTITION", "ADD IF NOT EXISTS", "DROP PARTITION", "DROP IF EXISTS"];
    if cursor.sees("PARTITION") {
        return Err(cursor.lacking("Renaming or changing a partition"));
    }
    if !cursor.sees_one_of(0, &starts) {
        let words = (0..2).filter_map(|ahead| Some(cursor.peek(ahead)?.to_string().to_uppercase()));
        return Err(cursor.lacking(&format!("ALTER TABLE with {}", Vec::from_iter(words).join(" "))));
    }
    let adds = cursor.take_one_of(&["ADD", "DROP"]) == Some("ADD");
    let (is_lenient, mut partitions) = (cursor.take_one_of(&["IF NOT EXISTS", "IF EXISTS"]).is_some(), Vec::new());
    while partitions.is_empty() || cursor.take(",") || cursor.sees("PARTITION") {
        if !cursor.sees("PARTITION") {
            return Err(cursor.expected("PARTITION"));
        }
        partitions.push(cursor.partition_clause()?);
        if cursor.sees("LOCATION") {
            return Err(cursor.lacking("A partition with a LOCATION of its own"));
        }
    }
    cursor.take("PURGE");
    Ok(match adds {
        true => Change::AddPartitions { name, partitions, if_not_exists: is_lenient },
        false => Change::DropPartitions { name, partitions, if_exists: is_lenient },
    })
}

pub(super) fn comment(cursor: &mut Cursor<'_>) -> Result<Change> {
    let name = cursor.table_name()?;
    cursor.expect("IS")?;
    let comment = if cursor.take("NULL") { None } else { Some(cursor.string()?) };
    Ok(Change::Alter { name, as_view: None, alteration: Alteration::Comment(comment) })
}

pub(super) fn repair(cursor: &mut Cursor<'_>) -> Result<Change> {
    let name = cursor.table_name()?;
    let only_drops =
        cursor.take_one_of(&["ADD PARTITIONS", "DROP PARTITIONS", "SYNC PARTITIONS"]) == Some("DROP PARTITIONS");
    let alteration = if only_drops { Alteration::UnsetProperties(Vec::new()) } else { Alteration::RecoverPartitions };
    Ok(Change::Alter { name, as_view: Some(false), alteration })
}

/// REFRESH, ANALYZE and the like have nothing to do: each statement lists its files, and reads their own statistics.
pub(super) fn upkeep(cursor: &mut Cursor<'_>, verb: &str) -> Result<Command> {
    if verb == "CLEAR CACHE" || verb == "REFRESH" && cursor.take_string().is_some() {
        return Ok(Command::Nothing(None));
    }
    if verb == "REFRESH" {
        cursor.take_before_name(&["TABLE"]);
    }
    let (if_exists, name) = (verb == "UNCACHE TABLE" && cursor.take("IF EXISTS"), cursor.table_name()?);
    if verb == "ANALYZE TABLE" {
        cursor.partition_clause()?;
        cursor.expect("COMPUTE STATISTICS")?;
        if cursor.take_one_of(&["NOSCAN", "FOR ALL COLUMNS", "FOR COLUMNS"]) == Some("FOR COLUMNS") {
            cursor.separated(Cursor::identifier)?;
        }
    }
    Ok(Command::Nothing((!if_exists).then_some(name)))
}

//! `USE`, and the making and dropping of databases and views.

use super::{Change, Command, Name, tables};
use crate::catalog::{Column, Database, Format, IfExists, Kind, TableDefinition, TableName, View, check_distinct};
use crate::error::{Result, bail};
use crate::sql::resolver::plan_view;
use crate::sql::syntax::Cursor;
use crate::sql::{CATALOG, Context};

pub(super) const DATABASE: &[&str] = &["DATABASE", "SCHEMA", "NAMESPACE"];

pub(super) fn use_database(cursor: &mut Cursor<'_>) -> Result<Command> {
    cursor.take_before_name(DATABASE);
    let name = cursor.database_name()?;
    Ok(if name.eq_ignore_ascii_case(CATALOG) { Command::Nothing(None) } else { Command::Use(name) })
}

pub(super) async fn create(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Command> {
    let if_exists = if cursor.take("OR REPLACE") { IfExists::Replace } else { IfExists::Fail };
    match cursor.take_one_of(&["TEMPORARY VIEW", "TEMP VIEW", "VIEW", "TABLE", "EXTERNAL TABLE"]) {
        Some("TABLE" | "EXTERNAL TABLE") => tables::create(cursor, context, if_exists),
        Some("VIEW") => {
            let (if_exists, name) =
                (cursor.if_not_exists(if_exists)?, cursor.table_name()?.in_database(context.database));
            Ok(Change::Create(view(cursor, name, context).await?, if_exists).into())
        }
        Some(_) => {
            let name = temporary_name(cursor.table_name()?)?;
            Ok(Command::CreateTemporaryView(view(cursor, name, context).await?.into(), if_exists))
        }
        None if if_exists == IfExists::Fail && cursor.take_one_of(DATABASE).is_some() => {
            Ok(create_database(cursor)?.into())
        }
        None => {
            cursor.take_one_of(&["GLOBAL TEMPORARY", "GLOBAL TEMP", "TEMPORARY", "TEMP", "MATERIALIZED"]);
            Err(cursor.unsupported())
        }
    }
}

fn temporary_name(name: Name) -> Result<TableName> {
    if name.database.is_some() {
        bail!(InvalidStatement, "A temporary view belongs to no database, so its name has one part.");
    }
    Ok(name.in_database(""))
}

/// No rows are kept: with a query, it makes a temporary view.
pub(super) async fn cache(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Command> {
    cursor.take("LAZY");
    cursor.expect("TABLE")?;
    let name = cursor.table_name()?;
    cursor.after("OPTIONS", Cursor::properties)?;
    if cursor.is_at_end() {
        return Ok(Command::Nothing(Some(name)));
    }
    cursor.take("AS");
    Ok(Command::CreateTemporaryView(view_of_rest(cursor, temporary_name(name)?, context).await?.into(), IfExists::Fail))
}

pub(super) fn drop(cursor: &mut Cursor<'_>) -> Result<Change> {
    if cursor.take_one_of(DATABASE).is_some() {
        let (if_exists, name) = (cursor.take("IF EXISTS"), cursor.database_name()?);
        let cascade = cursor.take_one_of(&["CASCADE", "RESTRICT"]) == Some("CASCADE");
        return Ok(Change::DropDatabase { name, if_exists, cascade });
    }
    let only_view = cursor.take_one_of(&["TABLE", "VIEW"]).ok_or_else(|| cursor.unsupported())? == "VIEW";
    let (if_exists, name) = (cursor.take("IF EXISTS"), cursor.table_name()?);
    // There is no trash to skip.
    cursor.take("PURGE");
    Ok(Change::Drop { name, only_view, if_exists })
}

/// What follows a view's name.
async fn view(cursor: &mut Cursor<'_>, name: TableName, context: &Context<'_>) -> Result<TableDefinition> {
    let named = cursor.optional_list(|cursor| Ok((cursor.identifier()?, cursor.comment()?)))?;
    let (mut comment, mut properties) = Default::default();
    while let Some(clause) = cursor.take_one_of(&["COMMENT", "TBLPROPERTIES", "WITH SCHEMA COMPENSATION"]) {
        match clause {
            "COMMENT" => comment = Some(cursor.string()?),
            "TBLPROPERTIES" => properties = cursor.properties()?,
            _ => {}
        }
    }
    if cursor.sees("USING") {
        bail!(
            Unsupported,
            "A temporary view over files is not supported. Select from parquet.`path`, or create a table."
        );
    }
    if cursor.sees("WITH SCHEMA") {
        return Err(cursor.lacking("A schema mode other than COMPENSATION"));
    }
    cursor.expect("AS")?;
    let mut view = TableDefinition { comment, properties, ..view_with_any_names(cursor, name, context).await? };
    if !named.is_empty() && named.len() != view.columns.len() {
        let (name, columns) = (&view.name.table, view.columns.len());
        bail!(InvalidStatement, "The view {name} has {columns} columns, but {} names are given for them.", named.len());
    }
    for (column, (name, comment)) in view.columns.iter_mut().zip(named) {
        *column = Column { name, comment, ..column.clone() };
    }
    check_distinct(&view).map(|()| view)
}

/// The view whose query is the rest of the statement.
pub(super) async fn view_of_rest(
    cursor: &mut Cursor<'_>,
    name: TableName,
    context: &Context<'_>,
) -> Result<TableDefinition> {
    let view = view_with_any_names(cursor, name, context).await?;
    check_distinct(&view).map(|()| view)
}

async fn view_with_any_names(
    cursor: &mut Cursor<'_>,
    name: TableName,
    context: &Context<'_>,
) -> Result<TableDefinition> {
    let mut query = View {
        text: cursor.rest()?.trim_end_matches(|last: char| last == ';' || last.is_whitespace()).to_owned(),
        database: context.database.to_owned(),
        time_zone: context.time_zone.to_string(),
        ansi: context.ansi,
        labels: Vec::new(),
    };
    let view = TableDefinition {
        kind: Kind::View(query.clone()),
        ..TableDefinition::new(name, Format::Parquet, String::new())
    };
    let planned = plan_view(&view, context).await?;
    query.labels.clone_from(&planned.labels);
    Ok(TableDefinition { kind: Kind::View(query), columns: planned.columns(), owner: context.user.to_owned(), ..view })
}

fn create_database(cursor: &mut Cursor<'_>) -> Result<Change> {
    let if_not_exists = cursor.take("IF NOT EXISTS");
    let mut database = Database { name: cursor.database_name()?, ..Database::default() };
    while let Some(clause) = cursor.take_one_of(&["COMMENT", "WITH DBPROPERTIES", "WITH PROPERTIES", "LOCATION"]) {
        match clause {
            "COMMENT" => database.comment = Some(cursor.string()?),
            "LOCATION" => {
                bail!(Unsupported, "A database with its own LOCATION is not supported. Give its tables theirs.")
            }
            _ => database.properties = cursor.properties()?,
        }
    }
    Ok(Change::CreateDatabase { database, if_not_exists })
}

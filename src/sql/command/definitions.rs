//! `USE`, `CREATE` and `DROP`.

use super::Command;
use crate::catalog::{Column, Database, Format, TableDefinition, TableName};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::syntax::Cursor;
use crate::sql::{CATALOG, Context, View, plan_view};

pub(super) const DATABASE: &[&str] = &["DATABASE", "SCHEMA", "NAMESPACE"];

pub(super) fn use_database(cursor: &mut Cursor<'_>) -> Result<Command> {
    cursor.take_before_name(DATABASE);
    let name = cursor.database_name()?;
    Ok(if name.eq_ignore_ascii_case(CATALOG) { Command::UseCatalog } else { Command::Use(name) })
}

pub(super) async fn create(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Command> {
    let replace = cursor.take("OR REPLACE");
    if cursor.take_one_of(&["TEMPORARY VIEW", "TEMP VIEW"]).is_some() {
        create_temporary_view(cursor, context, replace).await
    } else if cursor.sees("VIEW") {
        bail!(Unsupported, "Lasting views are not supported. Use CREATE TEMPORARY VIEW.")
    } else if !replace && cursor.take_one_of(DATABASE).is_some() {
        create_database(cursor)
    } else if !replace && cursor.take_one_of(&["TABLE", "EXTERNAL TABLE"]).is_some() {
        create_table(cursor, context)
    } else {
        Err(cursor.unsupported())
    }
}

pub(super) fn drop(cursor: &mut Cursor<'_>) -> Result<Command> {
    if cursor.take_one_of(DATABASE).is_some() {
        let (if_exists, name) = (cursor.take("IF EXISTS"), cursor.database_name()?);
        Ok(Command::DropDatabase {
            name,
            if_exists,
            cascade: cursor.take_one_of(&["CASCADE", "RESTRICT"]) == Some("CASCADE"),
        })
    } else if cursor.take("TABLE") {
        let (if_exists, name) = (cursor.take("IF EXISTS"), cursor.table_name()?);
        // There is no trash to skip, and an external table's files stay either way.
        cursor.take("PURGE");
        Ok(Command::DropTable { name, if_exists })
    } else if cursor.take("VIEW") {
        Ok(Command::DropView { if_exists: cursor.take("IF EXISTS"), name: cursor.table_name()? })
    } else {
        Err(cursor.unsupported())
    }
}

fn comment(cursor: &mut Cursor<'_>) -> Result<Option<String>> {
    cursor.after("COMMENT", Cursor::string)
}

async fn create_temporary_view(cursor: &mut Cursor<'_>, context: &Context<'_>, replace: bool) -> Result<Command> {
    let name = cursor.identifier()?;
    if cursor.sees(".") {
        bail!(InvalidStatement, "A temporary view belongs to no database, so its name has one part.");
    }
    let column_names =
        cursor.optional_list(|cursor| cursor.identifier().and_then(|name| comment(cursor).map(|_| name)))?;
    comment(cursor)?;
    if cursor.sees("USING") {
        bail!(Unsupported, "A temporary view over files is not supported. Use CREATE TABLE ... USING ... LOCATION.");
    }
    cursor.expect("AS")?;
    let &Context { database, time_zone, ansi, .. } = context;
    let view = View { text: cursor.rest()?.to_owned(), database: database.to_owned(), time_zone, ansi, column_names };
    plan_view(&name, &view, context).await?;
    Ok(Command::CreateTemporaryView { name, view, replace })
}

fn create_database(cursor: &mut Cursor<'_>) -> Result<Command> {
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
    Ok(Command::CreateDatabase { database, if_not_exists })
}

fn column(cursor: &mut Cursor<'_>, name: String) -> Result<Column> {
    let data_type = cursor.data_type()?.data_type;
    // As in Spark, the columns of files are nullable whatever is declared.
    cursor.take("NOT NULL");
    Ok(Column { name, data_type, comment: comment(cursor)? })
}

fn create_table(cursor: &mut Cursor<'_>, context: &Context<'_>) -> Result<Command> {
    const CLAUSES: &[&str] =
        &["USING", "STORED AS", "OPTIONS", "PARTITIONED BY", "LOCATION", "COMMENT", "TBLPROPERTIES"];
    let (if_not_exists, name) = (cursor.take("IF NOT EXISTS"), cursor.table_name()?);
    let name = TableName::new(name.database.as_deref().unwrap_or(context.database), &name.name);
    let mut table = TableDefinition::new(name, Format::Parquet, String::new());
    table.columns = cursor.optional_list(|cursor| cursor.identifier().and_then(|name| column(cursor, name)))?;
    while let Some(clause) = cursor.take_one_of(CLAUSES) {
        match clause {
            "USING" | "STORED AS" => {
                let name = cursor.identifier()?;
                let format = Format::from_name(&name).filter(|format| clause == "USING" || *format == Format::Parquet);
                let unknown =
                    || format!("{clause} {name} is not supported. The formats are USING parquet, csv and json.");
                table.format = format.ok_or_else(|| ErrorKind::Unsupported.error(unknown()))?;
            }
            "OPTIONS" => {
                table.options =
                    cursor.properties()?.into_iter().map(|(key, value)| (key.to_lowercase(), value)).collect()
            }
            "PARTITIONED BY" => {
                table.partition_columns = cursor.list(|cursor| partition_column(cursor, &mut table.columns))?
            }
            "LOCATION" => table.location = cursor.string()?,
            "COMMENT" => table.comment = Some(cursor.string()?),
            _ => table.properties = cursor.properties()?,
        }
    }
    if let Some(clause) = cursor.take_one_of(&["AS", "LIKE", "CLUSTERED BY", "CLUSTER BY", "ROW FORMAT"]) {
        bail!(Unsupported, "CREATE TABLE with {clause} is not supported.");
    }
    cursor.expect_end()?;
    match (table.options.remove("path"), table.location.is_empty()) {
        (Some(path), true) => table.location = path,
        (Some(_), false) => bail!(InvalidStatement, "The table has both a LOCATION and the option path. Give one."),
        (None, true) => {
            bail!(Unsupported, "A table without a LOCATION is not supported: Tailgate does not write files.")
        }
        (None, false) => {}
    }
    Ok(Command::CreateTable { definition: table, if_not_exists })
}

/// Either Hive's `name type`, which adds a column, or Spark's bare name, which moves one to the end.
fn partition_column(cursor: &mut Cursor<'_>, columns: &mut Vec<Column>) -> Result<String> {
    let name = cursor.identifier()?;
    let column = if cursor.sees_one_of(0, &[",", ")"]) {
        let Some(position) = columns.iter().position(|column| column.name.eq_ignore_ascii_case(&name)) else {
            bail!(ColumnNotFound, "The partition column {name} is not in the table's list of columns.");
        };
        columns.remove(position)
    } else {
        column(cursor, name)?
    };
    let name = column.name.clone();
    columns.push(column);
    Ok(name)
}

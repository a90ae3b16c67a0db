//! The statements that are not queries, as plain data, and their parsers.

mod clauses;
mod definitions;
mod inspection;
mod settings;

use std::fmt;

use super::syntax::Cursor;
use super::{Context, Query, View};
use crate::catalog::{Database, TableDefinition};
use crate::error::{Error, ErrorKind, Result, bail};

pub enum Statement {
    Query(Query),
    Command(Command),
}

pub enum Command {
    Use(String),
    /// There is one catalog, so choosing it changes nothing.
    UseCatalog,
    Set {
        key: String,
        value: String,
    },
    ShowSetting(String),
    /// `SET`: those that were given.
    ShowSettings,
    /// `SET -v`: those that Tailgate acts on.
    ShowAllSettings,
    /// `None` is every setting.
    Reset(Option<String>),
    Show(Show),
    Describe(Describe),
    Explain(Explain, Query),
    /// A statement's id.
    Kill(String),
    CreateTemporaryView {
        name: String,
        view: View,
        replace: bool,
    },
    DropView {
        name: Name,
        if_exists: bool,
    },
    CreateDatabase {
        database: Database,
        if_not_exists: bool,
    },
    DropDatabase {
        name: String,
        if_exists: bool,
        cascade: bool,
    },
    CreateTable {
        definition: TableDefinition,
        if_not_exists: bool,
    },
    DropTable {
        name: Name,
        if_exists: bool,
    },
}

/// A `String` in an `Option` is the pattern after `LIKE`.
pub enum Show {
    Catalogs,
    CurrentDatabase,
    Databases(Option<String>),
    Tables(Listing),
    TablesExtended(Listing),
    Views(Listing),
    Columns(Name),
    Functions(Option<String>),
    ProcessList,
}

pub struct Listing {
    pub database: Option<String>,
    pub pattern: Option<String>,
}

pub enum Describe {
    Table { name: Name, extended: bool },
    Column { table: Name, column: String },
    Query(Query),
    Database { name: String, extended: bool },
    Function(String),
}

#[derive(Clone, Copy)]
pub enum Explain {
    Physical,
    Extended,
    Analyze,
}

/// A table's or a view's name, as it was written.
pub struct Name {
    pub database: Option<String>,
    pub name: String,
}

impl Name {
    /// Rewords the catalog's "not found", because SQLAlchemy looks for the name as it sent it.
    pub fn as_sent(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::TableNotFound | ErrorKind::DatabaseNotFound => Error::table_not_found(&self.to_string()),
            _ => error,
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.database.iter().try_for_each(|database| write!(f, "{database}."))?;
        f.write_str(&self.name)
    }
}

/// The one function from text to a statement.
pub async fn plan(text: &str, context: &Context<'_>) -> Result<Statement> {
    if let Some(command) = settings::parse(text)? {
        return Ok(Statement::Command(command));
    }
    let mut cursor = Cursor::new(text)?;
    if cursor.is_at_end() {
        bail!(Syntax, "The statement is empty.");
    }
    let verbs = ["USE", "SHOW", "DESCRIBE", "DESC", "EXPLAIN", "KILL", "CREATE", "DROP"];
    let command = match cursor.take_one_of(&verbs) {
        Some("USE") => definitions::use_database(&mut cursor)?,
        Some("SHOW") => Command::Show(inspection::show(&mut cursor)?),
        Some("DESCRIBE" | "DESC") => Command::Describe(inspection::describe(&mut cursor, context).await?),
        Some("EXPLAIN") => inspection::explain(&mut cursor, context).await?,
        Some("KILL") => {
            cursor.expect("QUERY")?;
            Command::Kill(cursor.string()?)
        }
        Some("CREATE") => definitions::create(&mut cursor, context).await?,
        Some(_) => definitions::drop(&mut cursor)?,
        None => return Ok(Statement::Query(cursor.planned_query(context).await?)),
    };
    cursor.expect_end()?;
    Ok(Statement::Command(command))
}

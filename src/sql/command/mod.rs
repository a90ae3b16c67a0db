//! The statements that are not queries, as plain data, and their parsers.

mod alter;
mod clauses;
mod definitions;
mod insert;
mod inspection;
mod settings;
mod tables;

use std::fmt;

pub use self::insert::{Insert, Rows};
use super::assignment::PartitionClause;
use super::resolver::plan_query;
use super::syntax::Cursor;
use super::{Context, Query};
use crate::catalog::{Alteration, Database, IfExists, TableDefinition, TableName};
use crate::error::{Error, ErrorKind, Result, bail};

pub enum Statement {
    Query(Query),
    Command(Command),
}

pub enum Command {
    Use(String),
    /// There is one catalog, and nothing is cached that could be stale. The table, if one is named, must exist.
    Nothing(Option<Name>),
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
    CreateTemporaryView(Box<TableDefinition>, IfExists),
    Change(Box<Change>),
    CreateTableAs(Box<TableDefinition>, IfExists, Box<Rows>),
    Insert(Box<Insert>),
}

/// What changes the catalog and runs no query.
pub enum Change {
    CreateDatabase {
        database: Database,
        if_not_exists: bool,
    },
    DropDatabase {
        name: String,
        if_exists: bool,
        cascade: bool,
    },
    /// A table or a lasting view.
    Create(TableDefinition, IfExists),
    /// What the definition leaves open is the other table's.
    CreateLike {
        definition: TableDefinition,
        has_format: bool,
        like: Name,
        if_exists: IfExists,
    },
    Drop {
        name: Name,
        only_view: bool,
        if_exists: bool,
    },
    /// `as_view` is whether the statement is for a view or for a table, unless it is for both.
    Alter {
        name: Name,
        as_view: Option<bool>,
        alteration: Alteration,
    },
    AddPartitions {
        name: Name,
        partitions: Vec<PartitionClause>,
        if_not_exists: bool,
    },
    DropPartitions {
        name: Name,
        partitions: Vec<PartitionClause>,
        if_exists: bool,
    },
    Truncate {
        name: Name,
        partition: PartitionClause,
    },
}

impl From<Change> for Command {
    fn from(change: Change) -> Self {
        Self::Change(change.into())
    }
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
    Partitions(Name, PartitionClause),
    Properties { name: Name, key: Option<String> },
    CreateTable(Name),
    Functions(Option<String>),
    ProcessList,
}

pub struct Listing {
    pub database: Option<String>,
    pub pattern: Option<String>,
}

pub enum Describe {
    Table { name: Name, extended: bool, partition: PartitionClause },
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
    /// `database` is for a name that has none.
    pub fn in_database(&self, database: &str) -> TableName {
        TableName::new(self.database.as_deref().unwrap_or(database), &self.name)
    }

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
    let cursor = &mut Cursor::new(text)?;
    if cursor.is_at_end() {
        bail!(Syntax, "The statement is empty.");
    }
    #[rustfmt::skip]
    let verbs = [
        "USE", "SHOW", "DESCRIBE", "DESC", "EXPLAIN", "KILL QUERY", "CREATE", "REPLACE TABLE", "DROP", "ALTER",
        "COMMENT ON TABLE", "TRUNCATE TABLE", "MSCK REPAIR TABLE", "REPAIR TABLE", "REFRESH", "ANALYZE TABLE", "CACHE",
        "UNCACHE TABLE", "CLEAR CACHE",
    ];
    let command = match cursor.take_one_of(&verbs) {
        Some("USE") => definitions::use_database(cursor)?,
        Some("SHOW") => Command::Show(inspection::show(cursor)?),
        Some("DESCRIBE" | "DESC") => Command::Describe(inspection::describe(cursor, context).await?),
        Some("EXPLAIN") => inspection::explain(cursor, context).await?,
        Some("KILL QUERY") => Command::Kill(cursor.string()?),
        Some("CREATE") => definitions::create(cursor, context).await?,
        Some("REPLACE TABLE") => tables::create(cursor, context, IfExists::Replace)?,
        Some("DROP") => definitions::drop(cursor)?.into(),
        Some("ALTER") => alter::alter(cursor, context).await?.into(),
        Some("COMMENT ON TABLE") => alter::comment(cursor)?.into(),
        Some("TRUNCATE TABLE") => {
            Change::Truncate { name: cursor.table_name()?, partition: cursor.partition_clause()? }.into()
        }
        Some("MSCK REPAIR TABLE" | "REPAIR TABLE") => alter::repair(cursor)?.into(),
        Some("CACHE") => definitions::cache(cursor, context).await?,
        Some(verb) => alter::upkeep(cursor, verb)?,
        None => {
            let with = cursor.leading_with()?;
            if !cursor.take("INSERT") {
                return Ok(Statement::Query(plan_query(&cursor.query_under(with)?, context).await?));
            }
            Command::Insert(Insert::parse(cursor, with)?.into())
        }
    };
    cursor.expect_end()?;
    Ok(Statement::Command(command))
}

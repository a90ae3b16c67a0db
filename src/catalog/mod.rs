//! Databases, tables and views.
//!
//! A table is either *stored*, made by `CREATE TABLE` and kept in [`Store`], or *found* in a data folder. Either way it
//! is the files in its folder, listed anew for each statement, less those that the `ledger` hides.
//!
//! Invariant: no SQL syntax appears here, and only a managed table's folder or an overwritten file is ever deleted.

mod blocking;
mod changes;
mod columns;
mod data_folders;
mod definition;
mod disk;
mod encoder;
mod guard;
mod ledger;
mod listing;
mod options;
mod parquet;
mod partitions;
mod reader;
mod records;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod warehouse;
mod write;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::changes::{Alteration, IfExists};
use self::data_folders::DataFolders;
pub use self::definition::{Column, DEFAULT_DATABASE, Database, Format, Kind, TableDefinition, TableName, View};
use self::guard::Guard;
use self::ledger::{Ledger, Snapshot};
use self::listing::{Listing, Walk};
pub use self::listing::{Partition, folder_of, partition_value};
use self::parquet::Footers;
pub use self::parquet::{FlatSource, ROWS_EXAMINED};
use self::reader::Reader;
pub use self::reader::check_distinct;
pub use self::table::Table;
use self::table::{Described, Files};
pub use self::write::{Replace, Request, Target, TaskWriter, Write, Written};
use crate::auth::Identity;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::paths::{self, Paths};
use crate::settings::{Right, Rights};
use crate::store::Store;

/// The catalog as one user may use it. Each lookup by name, each change and each listing of files asks its guard.
#[derive(Clone)]
pub struct Catalog {
    guard: Guard,
    store: Store,
    ledger: Arc<Ledger>,
    paths: Arc<Paths>,
    footers: Arc<Footers>,
    data_folders: Arc<DataFolders>,
}

/// What a name stands for.
#[derive(Clone)]
pub enum Found {
    Table(Arc<Table>),
    View(Arc<TableDefinition>),
}

/// What a listing says of a table or a view.
pub struct Summary {
    pub name: String,
    pub is_view: bool,
    pub comment: Option<String>,
}

impl Summary {
    pub fn of(table: &TableDefinition) -> Self {
        Self { name: table.name.table.clone(), is_view: table.is_view(), comment: table.comment.clone() }
    }
}

impl Catalog {
    /// With every right. Clears the leftovers of writes that a crash cut short.
    pub async fn open(store: Store, paths: Arc<Paths>) -> Result<Self> {
        warehouse::check_version(paths.warehouse())?;
        let (footers, ledger) = (Arc::new(Footers::new()), Ledger::open(store.clone(), paths.warehouse()).await?);
        let data_folders = Arc::new(DataFolders::new(paths.clone(), footers.clone()));
        Ok(Self { guard: Guard::open(paths.clone(), store.clone()), store, ledger, data_folders, paths, footers })
    }

    pub fn for_user(&self, identity: &Identity, rights: &Arc<Rights>) -> Self {
        Self { guard: self.guard.for_user(identity, rights), ..self.clone() }
    }

    /// Those that the user may read, sorted by name.
    pub async fn databases(&self) -> Result<Vec<Database>> {
        let all = self.store.databases().await?.into_iter();
        all.filter(|database| self.guard.allows(Right::Read, &database.name)).map(Database::try_from).collect()
    }

    /// `default` needs no right, because every session starts there.
    pub async fn database(&self, name: &str) -> Result<Database> {
        let name = name.to_lowercase();
        if name == DEFAULT_DATABASE {
            return Ok(Database { name, ..Database::default() });
        }
        self.store.database(&self.readable(&name)?).await?.ok_or_else(|| database_not_found(&name))?.try_into()
    }

    /// The database's name as it is stored.
    fn readable(&self, database: &str) -> Result<String> {
        let database = database.to_lowercase();
        self.guard.check(Right::Read, &database).map(|()| database)
    }

    /// Sorted by name. Opens no data file, so a table that cannot be read is listed too.
    pub async fn summaries(&self, database: &str) -> Result<Vec<Summary>> {
        let database = self.database(&self.readable(database)?).await?.name;
        let stored = self.store.table_names(&database).await?.into_iter();
        let mut summaries =
            Vec::from_iter(stored.map(|(name, kind, comment)| Summary { name, is_view: kind == "view", comment }));
        if database == DEFAULT_DATABASE {
            let found = self.data_folders.table_names().await?;
            summaries.extend(found.map(|name| Summary { name, is_view: false, comment: None }));
            summaries.sort_by(|left, right| left.name.cmp(&right.name));
            summaries.dedup_by(|later, first| later.name == first.name);
        }
        Ok(summaries)
    }

    /// Sorted by name.
    pub async fn stored_definitions(&self, database: &str) -> Result<Vec<TableDefinition>> {
        self.store.tables(&self.readable(database)?).await?.iter().map(|record| self.definition_of(record)).collect()
    }

    /// By the name of their table.
    pub async fn stored_columns(&self, database: &str) -> Result<HashMap<String, Vec<Column>>> {
        let stored = self.store.table_columns(&self.readable(database)?).await?;
        stored.into_iter().map(|(name, columns)| Ok((name, records::parse_columns(&columns)?))).collect()
    }

    async fn stored_definition(&self, name: &TableName) -> Result<Option<TableDefinition>> {
        self.guard.check(Right::Read, &name.database)?;
        self.store.table(&name.database, &name.table).await?.map(|record| self.definition_of(&record)).transpose()
    }

    /// That of a stored table is had without a look at its files.
    pub async fn definition(&self, name: &TableName) -> Result<TableDefinition> {
        match self.stored_definition(name).await? {
            Some(definition) => Ok(definition),
            None => Ok(self.table(name).await?.definition().clone()),
        }
    }

    /// A table comes as its files are now, whatever is committed later.
    pub async fn find(&self, name: &TableName) -> Result<Found> {
        let still = self.ledger.hold_still().await;
        let stored = self.stored_definition(name).await?.map(|definition| {
            let folder =
                Some(&definition).filter(|it| !it.is_view()).map(|it| self.paths.real(Path::new(&it.location)));
            (definition, folder.map(|folder| Ok(self.ledger.pin(&folder?))))
        });
        drop(still);
        match (stored, &self.data_folders.find(name).await?[..]) {
            (None, []) => Err(Error::table_not_found(&name.to_string())),
            (None, [entry]) => self.data_folders.table(name, entry, &self.ledger, &self.guard).await.map(Found::Table),
            (Some((view, None)), []) => Ok(Found::View(Arc::new(view))),
            (Some((definition, Some(pin))), []) => {
                let reader = Reader::for_definition(&definition, &self.footers)?;
                let files = match &pin {
                    Ok(pin) if definition.partition_columns.is_empty() => {
                        Files::Listed(self.list(&definition, &pin.snapshot).await.map(Arc::new))
                    }
                    _ => Files::Unlisted(self.guard.clone()),
                };
                Ok(Found::Table(Table::new(Described::new(definition, reader, Vec::new()), files, pin)))
            }
            (Some(_), [entry, ..]) => {
                bail!(AmbiguousName, "{name} names both a created table and {entry}. Drop the one or rename the other.")
            }
            (None, [first, second, ..]) => {
                bail!(AmbiguousName, "{name} names both {first} and {second}. Rename one of them.")
            }
        }
    }

    pub async fn table(&self, name: &TableName) -> Result<Arc<Table>> {
        match self.find(name).await? {
            Found::Table(table) => Ok(table),
            Found::View(_) => bail!(InvalidStatement, "{name} is a view, and this statement needs a table."),
        }
    }

    /// The table that a file or a folder holds, read with no options. A relative path is under the warehouse.
    pub async fn files(&self, format: Format, location: &str) -> Result<Arc<Table>> {
        let path = paths::parse_location(location, self.paths.warehouse())?;
        if location.contains(['*', '?', '{']) {
            bail!(Unsupported, "A pattern in a path is not supported. Name a file or a folder.");
        }
        self.guard.check_paths(&[self.paths.real(&path)?]).await?;
        let (pin, location) = (self.ledger.pin(&self.paths.resolve(&path)?), path.to_string_lossy().into_owned());
        let name = TableName { database: format.name().to_owned(), table: location.clone() };
        let mut definition = TableDefinition::new(name, format, location);
        let mut reader = Reader::for_definition(&definition, &self.footers)?;
        let listing = self.list(&definition, &pin.snapshot).await?;
        listing.check_format(format)?;
        let notes = reader.complete(&mut definition, &listing.files).await?;
        Ok(Table::new(Described::new(definition, reader, notes), Files::Listed(Ok(Arc::new(listing))), Ok(pin)))
    }

    /// Makes an external table's location absolute, and returns it.
    fn locate(&self, table: &mut TableDefinition) -> Result<PathBuf> {
        let location = paths::parse_location(&table.location, &self.database_location(&table.name.database))?;
        table.location = location.to_string_lossy().into_owned();
        Ok(location)
    }

    async fn list(&self, table: &TableDefinition, snapshot: &Snapshot) -> Result<Listing> {
        table::list(table, &self.guard, Walk::new(&self.paths, snapshot)).await
    }
}

fn database_not_found(name: &str) -> Error {
    ErrorKind::DatabaseNotFound.error(format!("Database '{name}' not found. SHOW DATABASES lists the databases."))
}

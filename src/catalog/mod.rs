//! Databases and tables.
//!
//! A table is either *stored*, made by `CREATE TABLE` and kept in [`Store`], or *found* in a data folder. Either way
//! its files are listed anew at each lookup, and the [`Table`] that comes back plans scans over exactly that listing.
//!
//! Invariant: no SQL syntax appears here, and nothing here writes or deletes a data file.

mod blocking;
mod columns;
mod data_folders;
mod definition;
mod encoder;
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

use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_folders::DataFolders;
pub use definition::{Column, DEFAULT_DATABASE, Database, Format, TableDefinition, TableName};
pub use encoder::Encoder;
use listing::Listing;
use parquet::Footers;
use reader::Reader;
pub use table::Table;
pub use text::TextWriter;

use crate::error::{Error, ErrorKind, Result, bail};
use crate::paths::{self, Paths};
use crate::store::Store;

pub struct Catalog {
    store: Store,
    paths: Arc<Paths>,
    footers: Arc<Footers>,
    data_folders: DataFolders,
}

impl Catalog {
    pub fn new(store: Store, paths: Arc<Paths>) -> Self {
        let footers = Arc::new(Footers::new());
        Self { store, data_folders: DataFolders::new(paths.clone(), footers.clone()), paths, footers }
    }

    /// Sorted by name.
    pub async fn databases(&self) -> Result<Vec<Database>> {
        self.store.databases().await?.into_iter().map(Database::try_from).collect()
    }

    pub async fn database(&self, name: &str) -> Result<Database> {
        let name = name.to_lowercase();
        if name == DEFAULT_DATABASE {
            return Ok(Database { name, ..Database::default() });
        }
        self.store.database(&name).await?.ok_or_else(|| database_not_found(&name))?.try_into()
    }

    /// The database's folder in the warehouse, as Hive lays it out. It need not exist.
    pub fn database_location(&self, name: &str) -> PathBuf {
        match name.to_lowercase().as_str() {
            DEFAULT_DATABASE => self.paths.warehouse().to_owned(),
            name => self.paths.warehouse().join(format!("{name}.db")),
        }
    }

    pub async fn create_database(&self, mut database: Database, if_not_exists: bool) -> Result<()> {
        check_name(&database.name)?;
        database.name.make_ascii_lowercase();
        if database.name == "global_temp" {
            bail!(InvalidStatement, "The name global_temp is reserved. Choose another name for the database.");
        }
        if !self.store.insert_database(&(&database).into()).await? && !if_not_exists {
            bail!(DatabaseExists, "The database {} already exists. Add IF NOT EXISTS to allow that.", database.name);
        }
        Ok(())
    }

    /// With `cascade` its tables are dropped too. Their files stay.
    pub async fn drop_database(&self, name: &str, if_exists: bool, cascade: bool) -> Result<()> {
        let name = name.to_lowercase();
        if name == DEFAULT_DATABASE {
            bail!(Unsupported, "The database default cannot be dropped.");
        }
        if !self.store.delete_database(&name, cascade).await? && !if_exists {
            return Err(database_not_found(&name));
        }
        Ok(())
    }

    /// Sorted. Opens no data file, so a table that cannot be read is listed too.
    pub async fn table_names(&self, database: &str) -> Result<Vec<String>> {
        let database = self.database(database).await?.name;
        let mut names = self.store.table_names(&database).await?;
        if database == DEFAULT_DATABASE {
            names.extend(self.data_folders.table_names().await?);
            names.sort_unstable();
            names.dedup();
        }
        Ok(names)
    }

    /// The table as its files are now.
    pub async fn table(&self, name: &TableName) -> Result<Arc<Table>> {
        match (self.store.table(&name.database, &name.table).await?, &self.data_folders.find(name).await?[..]) {
            (None, []) => Err(Error::table_not_found(&name.to_string())),
            (None, [entry]) => self.data_folders.table(name, entry).await,
            (Some(record), []) => {
                let definition = TableDefinition::try_from(&*record)?;
                let reader = Reader::for_definition(&definition, &self.footers)?;
                let listing = self.list(&definition).await;
                Ok(Arc::new(Table::new(definition, reader, listing, Vec::new())))
            }
            (Some(_), [entry, ..]) => {
                bail!(AmbiguousName, "{name} names both a created table and {entry}. Drop the one or rename the other.")
            }
            (None, [first, second, ..]) => {
                bail!(AmbiguousName, "{name} names both {first} and {second}. Rename one of them.")
            }
        }
    }

    /// The table that a file or a folder holds, read with no options. A relative path is under the warehouse.
    pub async fn files(&self, format: Format, location: &str) -> Result<Arc<Table>> {
        let location = paths::parse_location(location, self.paths.warehouse())?.to_string_lossy().into_owned();
        let name = TableName { database: format.name().to_owned(), table: location.clone() };
        let mut definition = TableDefinition::new(name, format, location);
        let mut reader = Reader::for_definition(&definition, &self.footers)?;
        let listing = self.list(&definition).await?;
        let notes = reader.complete(&mut definition, &listing.files).await?;
        Ok(Arc::new(Table::new(definition, reader, Ok(listing), notes)))
    }

    /// Stores a table over existing files. What the definition leaves open is read from them, once.
    pub async fn create_table(&self, mut definition: TableDefinition, if_not_exists: bool) -> Result<()> {
        let name = definition.name.clone();
        check_name(&name.table)?;
        self.database(&name.database).await?;
        let taken = self.store.table(&name.database, &name.table).await?.is_some()
            || !self.data_folders.find(&name).await?.is_empty();
        if !taken {
            let location = paths::parse_location(&definition.location, &self.database_location(&name.database))?;
            definition.location = location.to_string_lossy().into_owned();
            let mut reader = Reader::for_definition(&definition, &self.footers)?;
            let listing = self.list(&definition).await?;
            reader.complete(&mut definition, &listing.files).await?;
            if self.store.insert_table(&(&definition).try_into()?).await? {
                return Ok(());
            }
        }
        if !if_not_exists {
            bail!(TableExists, "The table {name} already exists. Choose another name, or add IF NOT EXISTS.");
        }
        Ok(())
    }

    /// Forgets a stored table. Its files stay.
    pub async fn drop_table(&self, name: &TableName, if_exists: bool) -> Result<()> {
        if self.store.delete_table(&name.database, &name.table).await? {
            return Ok(());
        }
        match self.data_folders.find(name).await?.first() {
            Some(entry) => bail!(NotAllowed, "The table {name} is read-only: it is {entry}, in a data folder."),
            None if if_exists => Ok(()),
            None => Err(Error::table_not_found(&name.to_string())),
        }
    }

    /// The location is checked at each use, since links and the server's data folders can change.
    async fn list(&self, definition: &TableDefinition) -> Result<Listing> {
        let root = self.paths.resolve(Path::new(&definition.location))?;
        let recursive = options::flag(definition, "recursiveFileLookup")?.unwrap_or(false);
        let listing = Listing::of(&self.paths, &root, recursive).await?;
        listing.check_format(definition.format)?;
        Ok(listing)
    }
}

fn database_not_found(name: &str) -> Error {
    ErrorKind::DatabaseNotFound.error(format!("Database '{name}' not found. SHOW DATABASES lists the databases."))
}

fn check_name(name: &str) -> Result<()> {
    if !(1..=128).contains(&name.len()) || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        bail!(
            InvalidStatement,
            "`{name}` is not a valid name for a table or database. Use 1 to 128 letters, digits and _."
        );
    }
    Ok(())
}

//! The warehouse: its format version, and which table may have which folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::definition::{DEFAULT_DATABASE, TableName};
use super::ledger::Turn;
use super::{Catalog, disk};
use crate::error::{Error, Result, bail};

const FORMAT_VERSION: u32 = 1;

pub fn check_version(warehouse: &Path) -> Result<()> {
    let file = warehouse.join("_tailgate_version");
    match fs::read_to_string(&file) {
        Ok(text) if text.trim().parse().is_ok_and(|version: u32| version <= FORMAT_VERSION) => Ok(()),
        Ok(text) => bail!(
            Unsupported,
            "the warehouse {} has format version {}, written by a newer Tailgate; upgrade, or pass another --home",
            warehouse.display(),
            text.trim()
        ),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            let draft = file.with_extension("new");
            fs::write(&draft, format!("{FORMAT_VERSION}\n")).map_err(|cause| disk::unwritable(&draft, cause))?;
            disk::sync(std::slice::from_ref(&draft))?;
            disk::sync(&disk::place(&[(draft, file)])?)
        }
        Err(cause) => Err(Error::io(format!("read {}", file.display()), cause)),
    }
}

impl Catalog {
    /// The database's folder in the warehouse, as Hive lays it out. It need not exist.
    pub fn database_location(&self, name: &str) -> PathBuf {
        match name.to_lowercase().as_str() {
            DEFAULT_DATABASE => self.paths.warehouse().to_owned(),
            name => self.paths.warehouse().join(format!("{name}.db")),
        }
    }

    /// Hive's folder for a new managed table, unless something has it: a renamed table, say, or one that is still being read.
    pub(super) async fn managed_folder(&self, turn: &Turn<'_>, name: &TableName, write: &str) -> Result<PathBuf> {
        let folder = self.database_location(&name.database).join(&name.table);
        let is_taken = folder.symlink_metadata().is_ok()
            || turn.is_doomed(&folder)
            || self.ledger.is_claimed(&folder, write).await?;
        Ok(if is_taken { folder.with_file_name(format!("{}-{write}", name.table)) } else { folder })
    }

    /// DROP deletes a managed table's folder, so no other table may keep files in it.
    pub(super) async fn check_external_folder(&self, turn: &Turn<'_>, database: &str, real: &Path) -> Result<()> {
        self.guard.check_new_location(database, real).await?;
        let (warehouse, stored) = (self.paths.warehouse(), self.ledger.stored(real));
        let is_database = real.parent() == Some(warehouse) && real.extension().is_some_and(|it| it == "db");
        if warehouse.starts_with(real) || is_database {
            bail!(NotAllowed, "The location {} holds managed tables. Choose a folder of its own.", real.display());
        }
        if let Some(table) = self.store.tables_around(&stored).await?.iter().find(|table| table.kind == "managed") {
            let (location, database, name) = (real.display(), &table.database_name, &table.name);
            bail!(
                NotAllowed,
                "The location {location} overlaps the managed table {database}.{name}. Choose another folder."
            );
        }
        let writes = self.store.writes().await?;
        if turn.is_doomed(real)
            || writes.iter().any(|write| write.owns_folder && Path::new(&stored).starts_with(&write.folder))
        {
            bail!(NotAllowed, "The location {} is in a managed table that is being made or dropped.", real.display());
        }
        Ok(())
    }
}

//! Changes to definitions. Each is one transaction, and one that has begun must not be dropped halfway.

use std::collections::BTreeMap;
use std::path::Path;

use datafusion::arrow::datatypes::DataType;

use super::definition::{Column, DEFAULT_DATABASE, Database, Kind, TableDefinition, TableName};
use super::ledger::{Garbage, Turn};
use super::listing::Listing;
use super::reader::{Reader, check_distinct};
use super::{Catalog, database_not_found, disk};
use crate::error::{Error, Result, bail};
use crate::settings::Right;
use crate::store::Change;
use crate::values::types::{Length, same_name};

/// What CREATE does about a table or a view of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfExists {
    Fail,
    Skip,
    Replace,
}

pub enum Alteration {
    Rename(TableName),
    AddColumns(Vec<Column>),
    /// The type, if it is given, must be the column's own.
    ColumnComment {
        name: String,
        data_type: Option<(DataType, Option<Length>)>,
        comment: Option<String>,
    },
    Comment(Option<String>),
    SetProperties(BTreeMap<String, String>),
    UnsetProperties(Vec<String>),
    /// A view's new query and columns.
    Query(Box<TableDefinition>),
    /// Brings back the dropped partitions of an external table, whose files never went.
    RecoverPartitions,
}

pub fn check_name(name: &str) -> Result<()> {
    if !(1..=128).contains(&name.len()) || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        bail!(
            InvalidStatement,
            "`{name}` is not a valid name for a table or database. Use 1 to 128 letters, digits and _."
        );
    }
    Ok(())
}

/// What dropping the table deletes.
pub(super) fn own_folder(table: &TableDefinition) -> Option<Garbage> {
    (table.kind == Kind::Managed).then(|| Garbage::Folder(table.location.clone().into()))
}

impl Catalog {
    pub async fn create_database(&self, mut database: Database, if_not_exists: bool) -> Result<()> {
        check_name(&database.name)?;
        database.name.make_ascii_lowercase();
        self.guard.check(Right::Write, &database.name)?;
        if database.name == "global_temp" {
            bail!(InvalidStatement, "The name global_temp is reserved. Choose another name for the database.");
        }
        if !self.store.insert_database(&(&database).into()).await? && !if_not_exists {
            bail!(DatabaseExists, "The database {} already exists. Add IF NOT EXISTS to allow that.", database.name);
        }
        Ok(())
    }

    /// With `cascade` its tables are dropped too.
    pub async fn drop_database(&self, name: &str, if_exists: bool, cascade: bool) -> Result<()> {
        let (name, turn) = (name.to_lowercase(), self.ledger.turn().await);
        self.guard.check(Right::Write, &name)?;
        if name == DEFAULT_DATABASE {
            bail!(Unsupported, "The database default cannot be dropped.");
        }
        if self.store.database(&name).await?.is_none() {
            return if if_exists { Ok(()) } else { Err(database_not_found(&name)) };
        }
        let tables = self.stored_definitions(&name).await?;
        if !tables.is_empty() && !cascade {
            bail!(DatabaseNotEmpty, "The database {name} still has tables. Drop them first, or add CASCADE.");
        }
        let (removed_tables, folder) =
            (tables.iter().filter_map(|table| table.id).collect(), self.database_location(&name));
        let change = Change { removed_tables, removed_database: Some(name), ..Change::default() };
        turn.publish(change, tables.iter().filter_map(own_folder).collect()).await?;
        // It stays if it holds anything: an external table's files, or those of a table that was moved to another database.
        std::fs::remove_dir(folder).ok();
        Ok(())
    }

    /// `None` if `new` is not to be made. Otherwise the table or view that it replaces, if any.
    pub(super) async fn make_way(
        &self,
        new: &TableDefinition,
        if_exists: IfExists,
    ) -> Result<Option<Option<TableDefinition>>> {
        let name = &new.name;
        self.guard.check(Right::Write, &name.database)?;
        check_name(&name.table)?;
        self.database(&name.database).await?;
        let (old, found) = (self.stored_definition(name).await?, self.data_folders.find(name).await?);
        match (old, found.first(), if_exists) {
            (None, None, _) => Ok(Some(None)),
            (.., IfExists::Skip) => Ok(None),
            (_, Some(entry), IfExists::Replace) => Err(entry.read_only(name)),
            (Some(old), _, IfExists::Replace) if old.is_view() == new.is_view() => Ok(Some(Some(old))),
            (Some(old), _, IfExists::Replace) => bail!(TableExists, "{name} is a {0}. Drop the {0} first.", old.noun()),
            _ => bail!(
                TableExists,
                "The table or view {name} already exists. Choose another name, or add IF NOT EXISTS."
            ),
        }
    }

    /// Stores a view, or a table over existing files. What a table's definition leaves open is read from them, once.
    pub async fn define(&self, mut definition: TableDefinition, if_exists: IfExists) -> Result<()> {
        if self.make_way(&definition, if_exists).await?.is_none() {
            return Ok(());
        }
        if !definition.is_view() {
            let folder = self.locate(&mut definition)?;
            self.guard.check_new_location(&definition.name.database, &self.paths.real(&folder)?).await?;
            let mut reader = Reader::for_definition(&definition, &self.footers)?;
            let is_new = !folder.exists() && !definition.columns.is_empty() && self.paths.writable(&folder).is_ok();
            let listing =
                if is_new { Listing::default() } else { self.list(&definition, &self.ledger.snapshot()).await? };
            listing.check_format(definition.format)?;
            reader.complete(&mut definition, &listing.files).await?;
        }
        let turn = self.ledger.turn().await;
        let Some(old) = self.make_way(&definition, if_exists).await? else { return Ok(()) };
        if !definition.is_view() {
            let real = self.paths.real(Path::new(&definition.location))?;
            self.check_external_folder(&turn, &definition.name.database, &real).await?;
            if !real.exists() {
                disk::sync(&disk::create_folder(&self.paths.writable(&real)?)?)?;
            }
        }
        let removed_tables = old.iter().filter_map(|old| old.id).collect();
        let change = Change { removed_tables, table: Some(self.record(&definition)?), ..Change::default() };
        turn.publish(change, old.iter().filter_map(own_folder).collect()).await
    }

    /// The table or view that a statement changes.
    pub(super) async fn changeable(&self, name: &TableName) -> Result<TableDefinition> {
        self.guard.check(Right::Write, &name.database)?;
        match self.stored_definition(name).await? {
            Some(definition) => Ok(definition),
            None => Err(match self.data_folders.find(name).await?.first() {
                Some(entry) => entry.read_only(name),
                None => Error::table_not_found(&name.to_string()),
            }),
        }
    }

    /// Only a managed table's files go with it. As in Spark, DROP TABLE also drops a view.
    pub async fn drop_table(&self, name: &TableName, only_view: bool) -> Result<()> {
        let turn = self.ledger.turn().await;
        let table = self.changeable(name).await?;
        if only_view && !table.is_view() {
            bail!(InvalidStatement, "{name} is a table. Use DROP TABLE.");
        }
        let change = Change { removed_tables: Vec::from_iter(table.id), ..Change::default() };
        turn.publish(change, Vec::from_iter(own_folder(&table))).await
    }

    /// `as_view` is whether the statement says VIEW or TABLE, if it must say which.
    pub async fn alter(&self, name: &TableName, as_view: Option<bool>, alteration: Alteration) -> Result<()> {
        let turn = self.ledger.turn().await;
        let mut table = self.changeable(name).await?;
        if as_view.is_some_and(|as_view| as_view != table.is_view()) {
            bail!(InvalidStatement, "{name} is a {}, and this statement is not for one.", table.noun());
        }
        match alteration {
            Alteration::Rename(new_name) => {
                table.name = new_name;
                self.make_way(&table, IfExists::Fail).await?;
            }
            Alteration::AddColumns(columns) => {
                let at = table.file_columns().len();
                table.columns.splice(at..at, columns);
                check_distinct(&table)?;
                Reader::for_definition(&table, &self.footers)?.complete(&mut table, &[]).await?;
            }
            Alteration::ColumnComment { name: wanted, data_type, comment } => {
                let Some(column) = table.columns.iter_mut().find(|column| same_name(&column.name, &wanted)) else {
                    bail!(ColumnNotFound, "{name} has no column {wanted}.");
                };
                if data_type.is_some_and(|declared| declared != (column.data_type.clone(), column.length)) {
                    bail!(
                        Unsupported,
                        "Changing the type of the column {wanted} is not supported. Use CREATE OR REPLACE TABLE."
                    );
                }
                column.comment = comment.or(column.comment.take());
            }
            Alteration::Comment(comment) => table.comment = comment,
            Alteration::SetProperties(mut properties) => {
                table.comment = properties.remove("comment").or(table.comment);
                table.properties.extend(properties);
            }
            Alteration::UnsetProperties(keys) => {
                table.comment.take_if(|_| keys.iter().any(|key| key == "comment"));
                table.properties.retain(|key, _| !keys.contains(key));
            }
            Alteration::Query(view) => (table.kind, table.columns) = (view.kind, view.columns),
            Alteration::RecoverPartitions => table.dropped_partitions.clear(),
        }
        self.update(&turn, &table).await
    }

    pub(super) async fn update(&self, turn: &Turn<'_>, table: &TableDefinition) -> Result<()> {
        turn.publish(Change { table: Some(self.record(table)?), ..Change::default() }, Vec::new()).await
    }
}

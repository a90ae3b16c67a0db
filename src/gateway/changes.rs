//! Carries out the statements that change the catalog and run no query.

use super::commands::Reader;
use crate::catalog::{Alteration, Database, IfExists, Kind, Partition, Replace, Request, TableDefinition, Target};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::command::{Change, Name};
use crate::sql::{self, PartitionClause};

impl Reader<'_> {
    /// It must not be dropped halfway.
    pub async fn change(&self, change: Change) -> Result<()> {
        let (catalog, zone) = (self.catalog(), self.context.settings.options().time_zone);
        match change {
            Change::CreateDatabase { database, if_not_exists } => {
                catalog
                    .create_database(Database { owner: self.session.user().to_owned(), ..database }, if_not_exists)
                    .await
            }
            Change::DropDatabase { name, if_exists, cascade } => catalog.drop_database(&name, if_exists, cascade).await,
            Change::Create(definition, if_exists) => self.create(definition, if_exists).await,
            Change::CreateLike { mut definition, has_format, like, if_exists } => {
                let model = self.definition(&like).await?;
                if !has_format {
                    (definition.format, definition.is_hive, definition.options) =
                        (model.format, model.is_hive, model.options);
                }
                (definition.columns, definition.partition_columns) = (model.columns, model.partition_columns);
                self.create(definition, if_exists).await
            }
            Change::Drop { name, .. } if self.temporary_view(&name).is_some() => {
                self.session.change(|context| context.temporary_views.remove(&name.name.to_lowercase()));
                Ok(())
            }
            Change::Drop { name, only_view, if_exists } => {
                match catalog.drop_table(&self.table_name(&name), only_view).await {
                    Err(error) if if_exists && error.kind() == ErrorKind::TableNotFound => Ok(()),
                    dropped => dropped.map_err(|error| name.as_sent(error)),
                }
            }
            Change::Alter { name, as_view, alteration } => match self.temporary_view(&name) {
                Some(view) => self.alter_temporary_view(view.clone(), alteration),
                None => catalog.alter(&self.table_name(&name), as_view, alteration).await,
            },
            Change::AddPartitions { name, partitions, if_not_exists } => {
                let (target, partitions) = self.with_partitions(&name, &partitions).await?;
                let keys = &target.definition.partition_columns;
                if partitions.iter().any(|partition| partition.len() < keys.len()) {
                    bail!(InvalidStatement, "A new partition of {name} needs a value for each of {}.", keys.join(", "));
                }
                catalog.add_partitions(target, partitions, if_not_exists, zone).await
            }
            Change::DropPartitions { name, partitions, if_exists } => {
                let (target, partitions) = self.with_partitions(&name, &partitions).await?;
                catalog.drop_partitions(target, partitions, if_exists, zone).await
            }
            Change::Truncate { name, partition } => {
                let (target, mut partitions) = self.with_partitions(&name, &[partition]).await?;
                catalog.truncate(target, partitions.remove(0), zone).await
            }
        }
    }

    async fn create(&self, definition: TableDefinition, if_exists: IfExists) -> Result<()> {
        if definition.kind != Kind::Managed {
            return self.catalog().define(definition, if_exists).await;
        }
        let Some(request) = self.request_for_new(definition, if_exists).await? else { return Ok(()) };
        self.catalog().change_files(Request { has_query: false, ..request }).await
    }

    /// `None` if the table exists and is to be left alone.
    pub async fn request_for_new(&self, definition: TableDefinition, if_exists: IfExists) -> Result<Option<Request>> {
        let zone = self.context.settings.options().time_zone;
        let old = self.catalog().target_of_new(&definition, if_exists).await?;
        let new = Some((definition, if_exists));
        Ok(old.map(|old| Request { new, old, replace: Replace::all(), partitions: Vec::new(), has_query: true, zone }))
    }

    pub async fn target(&self, name: &Name) -> Result<Target> {
        if self.temporary_view(name).is_some() {
            bail!(InvalidStatement, "{name} is a temporary view, and this statement needs a table.");
        }
        self.catalog().target(&self.table_name(name)).await.map_err(|error| name.as_sent(error))
    }

    /// A column without a value would widen what is dropped, so each must have one.
    async fn with_partitions(&self, name: &Name, clauses: &[PartitionClause]) -> Result<(Target, Vec<Partition>)> {
        if let Some((column, _)) = clauses.iter().flatten().find(|(_, value)| value.is_none()) {
            bail!(InvalidStatement, "The partition column {column} needs a value here.");
        }
        let target = self.target(name).await?;
        let partitions = clauses.iter().map(|clause| sql::partition(&target.definition, clause, &self.sql_context()));
        let partitions = partitions.collect::<Result<_>>()?;
        Ok((target, partitions))
    }

    fn alter_temporary_view(&self, mut view: TableDefinition, alteration: Alteration) -> Result<()> {
        let old_name = view.name.table.clone();
        match alteration {
            Alteration::Query(new) => return self.create_temporary_view(*new, IfExists::Replace),
            Alteration::Rename(new) => view.name.table = new.table,
            _ => bail!(
                InvalidStatement,
                "{old_name} is a temporary view, which can only be renamed or given a new query."
            ),
        }
        self.create_temporary_view(view, IfExists::Fail)?;
        self.session.change(|context| context.temporary_views.remove(&old_name));
        Ok(())
    }
}

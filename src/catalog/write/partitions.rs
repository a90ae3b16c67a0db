//! Adding, dropping and emptying partitions. A partition without rows is a folder with a marker in it.

use std::path::Path;

use super::{Replace, Request, Target};
use crate::catalog::Catalog;
use crate::catalog::definition::{Kind, TableDefinition};
use crate::catalog::listing::{Partition, folder_of};
use crate::catalog::partitions::Matcher;
use crate::error::{Result, bail};
use crate::values::TimeZone;

fn request(target: Target, replace: Replace, partitions: Vec<Partition>, zone: TimeZone) -> Request {
    Request { new: None, old: Some(target), replace, partitions, has_query: false, zone }
}

impl Catalog {
    /// Those that have the values of any of `wanted`, sorted by their folders.
    pub async fn partitions(
        &self,
        table: &TableDefinition,
        wanted: &[Partition],
        zone: TimeZone,
    ) -> Result<Vec<Partition>> {
        let (pin, matcher) =
            (self.ledger.pin(&self.paths.real(Path::new(&table.location))?), Matcher::new(table, wanted, zone));
        let listing = self.list(table, &pin.snapshot).await?;
        let mut partitions = Vec::from_iter(
            listing.entries().map(|(_, it)| it.clone()).filter(|it| !it.is_empty() && matcher.matches(it)),
        );
        partitions.sort_by_cached_key(|partition| folder_of(partition));
        partitions.dedup();
        Ok(partitions)
    }

    /// An external table's partitions are found unasked, so to add one that is there is no error.
    pub async fn add_partitions(
        &self,
        target: Target,
        mut new: Vec<Partition>,
        if_not_exists: bool,
        zone: TimeZone,
    ) -> Result<()> {
        let table = &target.definition;
        let existing = self.partitions(table, &new, zone).await?;
        if let (Some(first), Kind::Managed, false) = (existing.first(), &table.kind, if_not_exists) {
            bail!(
                InvalidStatement,
                "{} already has the partition {}. Add IF NOT EXISTS to allow that.",
                table.name,
                folder_of(first)
            );
        }
        let known = Matcher::new(table, &existing, zone);
        new.retain(|partition| !known.matches(partition));
        if self.paths.writable(Path::new(&table.location)).is_ok() {
            return self.change_files(request(target, Replace::Nothing, new, zone)).await;
        }
        let turn = self.ledger.turn().await;
        let mut table = self.changeable(&table.name).await?;
        table.dropped_partitions.retain(|folder| !new.iter().any(|partition| folder_of(partition) == *folder));
        self.update(&turn, &table).await
    }

    /// An external table's files stay, and are no longer read.
    pub async fn drop_partitions(
        &self,
        target: Target,
        unwanted: Vec<Partition>,
        if_exists: bool,
        zone: TimeZone,
    ) -> Result<()> {
        let table = &target.definition;
        let existing = self.partitions(table, &unwanted, zone).await?;
        let is_missing = |wanted: &&Partition| {
            let matcher = Matcher::new(table, std::slice::from_ref(wanted), zone);
            !existing.iter().any(|partition| matcher.matches(partition))
        };
        if let (Some(missing), false) = (unwanted.iter().find(is_missing), if_exists) {
            bail!(
                InvalidStatement,
                "{} has no partition {}. Add IF EXISTS to allow that.",
                table.name,
                folder_of(missing)
            );
        }
        if table.kind == Kind::Managed {
            return self.change_files(request(target, Replace::Matching(unwanted), Vec::new(), zone)).await;
        }
        let turn = self.ledger.turn().await;
        let mut table = self.changeable(&table.name).await?;
        table.dropped_partitions.extend(existing.iter().map(|partition| folder_of(partition)));
        self.update(&turn, &table).await
    }

    /// The partitions that have the values of `scope` stay, without rows.
    pub async fn truncate(&self, target: Target, scope: Partition, zone: TimeZone) -> Result<()> {
        let (table, scope) = (&target.definition, vec![scope]);
        if table.kind != Kind::Managed {
            bail!(
                NotAllowed,
                "{} is an external table, and TRUNCATE deletes only a managed table's files.",
                table.name
            );
        }
        let kept = self.partitions(table, &scope, zone).await?;
        if kept.is_empty() && scope[0].len() == table.partition_columns.len() && !scope[0].is_empty() {
            bail!(InvalidStatement, "{} has no partition {}.", table.name, folder_of(&scope[0]));
        }
        self.change_files(request(target, Replace::Matching(scope), kept, zone)).await
    }
}

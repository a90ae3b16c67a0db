//! The end of a write: its files are placed, conflicts are found, and the store is told.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::atomic::Ordering;

use super::files::Staged;
use super::{Replace, Request, Target, Write, Written};
use crate::catalog::changes::own_folder;
use crate::catalog::definition::{Kind, TableDefinition};
use crate::catalog::ledger::{Garbage, Snapshot};
use crate::catalog::listing::{Listing, Partition, folder_of};
use crate::catalog::partitions::Matcher;
use crate::catalog::{Catalog, blocking, disk};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::store::Change;
use crate::values::TimeZone;

fn conflict(table: &TableDefinition, what: &str) -> Error {
    let name = &table.name;
    ErrorKind::Conflict
        .error(format!("Another statement {what} {name} while this one ran. This one changed nothing. Run it again."))
}

impl Catalog {
    /// When this returns, the write is on disk. It must not be dropped halfway.
    pub async fn commit(&self, write: &Write) -> Result<Written> {
        let Some(Request { new, old, replace, partitions, has_query, zone }) = write.request.lock().take() else {
            bail!(Internal, "A write commits once.");
        };
        let staged = write.complete(partitions, has_query && !matches!(replace, Replace::Nothing))?;
        let data = staged.iter().filter(|file| !file.is_marker);
        let written = data.fold(Written::default(), |sum, file| Written {
            rows: sum.rows + file.rows,
            files: sum.files + 1,
            bytes: sum.bytes + file.bytes,
        });
        let filled: Vec<Partition> = staged.iter().map(|file| file.partition.clone()).collect();
        self.place(write, staged).await?;

        let turn = self.ledger.turn().await;
        self.check_shared_folder(&write.table, &write.folder).await?;
        let mut change = Change { finished_write: Some(write.record.id.clone()), ..Change::default() };
        let mut current = None;
        if let Some(Target { definition, .. }) = &old {
            let record = self
                .store
                .table_by_id(definition.id)
                .await?
                .ok_or_else(|| conflict(definition, "dropped or replaced"))?;
            current = Some(self.definition_of(&record)?);
        }
        if let Some((_, if_exists)) = new {
            match self.make_way(&write.table, if_exists).await? {
                None => return Ok(Written::default()),
                Some(found) if found.as_ref().map(|it| it.id) != current.as_ref().map(|it| it.id) => {
                    return Err(conflict(&write.table, "created or renamed"));
                }
                Some(found) => change.removed_tables.extend(found.and_then(|it| it.id)),
            }
            change.table = Some(self.record(&write.table)?);
        }
        let mut replaced = Vec::new();
        if let (Some(Target { pin, .. }), Some(mut current)) = (old, current) {
            let scope = match &replace {
                Replace::Nothing => &[][..],
                Replace::Matching(partitions) => partitions,
                Replace::Written => &filled,
            };
            if current.location == write.table.location {
                replaced.extend(self.replaced_files(&current, scope, &pin.snapshot, zone).await?);
            } else if let Some(folder) = own_folder(&current) {
                self.replaced_files(&current, scope, &pin.snapshot, zone).await?;
                replaced.push(folder);
            }
            let (folders, dropped) =
                (HashSet::<_>::from_iter(filled.iter().map(|it| folder_of(it))), current.dropped_partitions.len());
            current.dropped_partitions.retain(|folder| !folders.contains(folder));
            if change.table.is_none() && current.dropped_partitions.len() < dropped {
                change.table = Some(self.record(&current)?);
            }
        }
        turn.publish(change, replaced).await?;
        write.settled.cancel();
        Ok(written)
    }

    async fn place(&self, write: &Write, staged: Vec<Staged>) -> Result<()> {
        let moves = Vec::from_iter(
            staged.into_iter().map(|file| (file.path, write.folder.join(folder_of(&file.partition)).join(file.name))),
        );
        let (files, staging) = (Vec::from_iter(moves.iter().map(|(from, _)| from.clone())), write.staging_folder());
        blocking::run(move || disk::sync(&files)).await?;
        write.may_have_placed.store(true, Ordering::Relaxed);
        // A sweep removes empty folders, and must not take one that a file is about to enter.
        let turn = self.ledger.turn().await;
        let root = write.folder.clone();
        let folders = blocking::run(move || {
            let changed = disk::place(&moves)?;
            std::fs::remove_dir_all(&staging).map_err(|cause| disk::unwritable(&staging, cause))?;
            // Those above too, which another write may have made and not synced yet.
            let above = changed.iter().chain([&root]).flat_map(|folder| folder.ancestors());
            Ok(Vec::from_iter(BTreeSet::from_iter(above.filter(|it| it.starts_with(&root)).map(Path::to_owned))))
        });
        let folders = folders.await?;
        drop(turn);
        blocking::run(move || disk::sync(&folders)).await
    }

    /// The files in `scope`, which must be those that `seen` had: rows that came or went since would be lost or come back.
    async fn replaced_files(
        &self,
        table: &TableDefinition,
        scope: &[Partition],
        seen: &Snapshot,
        zone: TimeZone,
    ) -> Result<Option<Garbage>> {
        if scope.is_empty() {
            return Ok(None);
        }
        let (now, matcher) = (self.ledger.snapshot(), Matcher::new(table, scope, zone));
        let (folder, mut files) = (self.paths.writable(Path::new(&table.location))?, Vec::new());
        let everything: Listing = self
            .list(&TableDefinition { dropped_partitions: Vec::new(), ..table.clone() }, &Snapshot::default())
            .await?;
        // A location that was mistyped must not cost the files in it.
        everything.check_format(table.format)?;
        if let Some(link) = everything.links.first() {
            bail!(
                NotAllowed,
                "{} is a link, and Tailgate deletes nothing in a table that is read through a link.",
                link.display()
            );
        }
        for (path, _) in everything.entries().filter(|(_, partition)| matcher.matches(partition)) {
            match (seen.hides(&path), now.hides(&path)) {
                (true, true) => {}
                (false, false) => files.push(path),
                _ => return Err(conflict(table, "wrote to")),
            }
        }
        Ok(Some(Garbage::Files { folder, files, is_shared: table.kind != Kind::Managed }))
    }
}

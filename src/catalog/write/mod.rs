//! All-or-nothing writes.
//!
//! 1. The write is recorded in the store, so that a restart knows what to clear.
//! 2. Its tasks write files in a staging folder.
//! 3. The files are synced and moved to their places, where snapshots still hide them.
//! 4. One transaction forgets the write and records what it replaced. That is the commit.
//!
//! A write that is dropped before step 4 removes its files.

mod commit;
mod files;
mod partitions;
mod task;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::files::{FileWriter, Staged};
pub use self::task::TaskWriter;
use super::changes::IfExists;
use super::definition::{Kind, TableDefinition, TableName};
use super::ledger::{Ledger, Pin};
use super::listing::Partition;
use super::reader::Reader;
use super::{Catalog, blocking, disk};
use crate::error::{Result, bail};
use crate::settings::Right;
use crate::store::WriteRecord;
use crate::values::TimeZone;

/// A table as it was before the statement that changes it read anything.
#[derive(Debug)]
pub struct Target {
    pub definition: TableDefinition,
    pin: Pin,
}

/// Which of a table's files a write replaces.
#[derive(Debug)]
pub enum Replace {
    Nothing,
    /// Those in the partitions that have the values of any of these. One without values stands for all.
    Matching(Vec<Partition>),
    /// Those in the partitions that get new rows.
    Written,
}

impl Replace {
    pub fn all() -> Self {
        Self::Matching(vec![Partition::default()])
    }
}

pub struct Request {
    /// A definition to store with the rows.
    pub new: Option<(TableDefinition, IfExists)>,
    pub old: Option<Target>,
    pub replace: Replace,
    /// The partitions that exist afterwards even if they get no rows.
    pub partitions: Vec<Partition>,
    /// Whether the rows come from a query.
    pub has_query: bool,
    pub zone: TimeZone,
}

pub struct Write {
    table: TableDefinition,
    /// Taken by the commit, whose own pin must not keep what it replaces.
    request: Mutex<Option<Request>>,
    record: WriteRecord,
    /// The real path of the table's folder.
    folder: PathBuf,
    file_writer: FileWriter,
    files_begun: AtomicU64,
    staged: Mutex<Vec<Staged>>,
    ledger: Arc<Ledger>,
    may_have_placed: AtomicBool,
    /// Cancelled once it has committed, or its files have been removed.
    settled: CancellationToken,
}

/// What a commit added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Written {
    pub rows: u64,
    pub files: u64,
    pub bytes: u64,
}

impl Catalog {
    /// Look this up before the tables that the write reads, so that a commit in between counts as a conflict.
    pub async fn target(&self, name: &TableName) -> Result<Target> {
        let _still = self.ledger.hold_still().await;
        let definition = self.changeable(name).await?;
        if definition.is_view() {
            bail!(InvalidStatement, "{name} is a view, and this statement needs a table.");
        }
        Ok(Target { pin: self.ledger.pin(&self.paths.real(Path::new(&definition.location))?), definition })
    }

    /// `None` if the table exists and is to be left alone. Otherwise the table that it replaces, if any.
    pub async fn target_of_new(&self, new: &TableDefinition, if_exists: IfExists) -> Result<Option<Option<Target>>> {
        Ok(match self.make_way(new, if_exists).await? {
            Some(Some(_)) => Some(Some(self.target(&new.name).await?)),
            other => other.map(|_| None),
        })
    }

    pub async fn begin(&self, mut request: Request) -> Result<Write> {
        let mut table = match (&mut request.new, &request.old) {
            (Some((new, _)), _) => {
                Reader::for_definition(new, &self.footers)?.complete(new, &[]).await?;
                new.clone()
            }
            (None, Some(old)) => old.definition.clone(),
            (None, None) => bail!(Internal, "A write needs a table."),
        };
        let file_writer = FileWriter::new(&table, request.zone)?;
        let old = request.old.as_ref().map(|old| &old.definition);
        let turn = self.ledger.turn().await;
        let is_in_place =
            request.new.is_none() || old.is_some_and(|old| old.kind == table.kind && table.kind == Kind::Managed);
        let folder = match old {
            Some(old) if is_in_place => Some(self.paths.writable(Path::new(&old.location))?),
            _ if table.kind == Kind::Managed => None,
            _ => {
                let folder = self.paths.writable(&self.locate(&mut table)?)?;
                self.check_external_folder(&turn, &table.name.database, &folder).await?;
                if !disk::is_empty(&folder) && old.is_none_or(|old| old.location != table.location) {
                    let location = folder.display();
                    bail!(NotAllowed, "{location} is not empty. Create the table without AS, and then use INSERT.");
                }
                Some(folder)
            }
        };
        let (id, owns_folder) = (self.ledger.new_write(), folder.is_none());
        let folder = match folder {
            Some(folder) => folder,
            None => self.managed_folder(&turn, &table.name, &id).await?,
        };
        self.check_shared_folder(&table, &folder).await?;
        if table.kind == Kind::Managed {
            let kept = old.filter(|_| is_in_place).map(|old| old.location.clone());
            table.location = kept.unwrap_or_else(|| folder.to_string_lossy().into_owned());
        }
        let write = Write {
            table,
            request: Mutex::new(Some(request)),
            record: WriteRecord { id, folder: self.ledger.stored(&folder), owns_folder },
            folder,
            file_writer,
            files_begun: AtomicU64::new(0),
            staged: Mutex::default(),
            ledger: self.ledger.clone(),
            may_have_placed: AtomicBool::new(false),
            settled: CancellationToken::new(),
        };
        self.store.put_write(&write.record).await?;
        let staging = write.staging_folder();
        blocking::run(move || disk::sync(&Vec::from_iter(disk::create_folder(&staging)?.into_iter().skip(1)))).await?;
        Ok(write)
    }

    /// An external table's folder may be another database's too, from before the write or since it began.
    async fn check_shared_folder(&self, table: &TableDefinition, folder: &Path) -> Result<()> {
        if table.kind == Kind::Managed { Ok(()) } else { self.guard.check_location(Right::Write, folder).await }
    }

    /// A write that has no query.
    pub async fn change_files(&self, request: Request) -> Result<()> {
        self.commit(&self.begin(request).await?).await.map(drop)
    }
}

impl Write {
    pub fn table(&self) -> &TableDefinition {
        &self.table
    }

    fn staging_folder(&self) -> PathBuf {
        disk::staging_folder(&self.folder, &self.record.id)
    }

    /// Resolves once the write has committed, or has been dropped and has removed its files.
    pub fn settled(&self) -> impl Future<Output = ()> + use<> {
        self.settled.clone().cancelled_owned()
    }
}

impl Drop for Write {
    fn drop(&mut self) {
        let (ledger, record, may_have_placed) =
            (self.ledger.clone(), self.record.clone(), self.may_have_placed.load(Ordering::Relaxed));
        let is_settled = self.settled.is_cancelled();
        let settling = self.settled.clone().drop_guard();
        if !is_settled {
            self.ledger.spawn(async move {
                ledger.abandon(record, may_have_placed).await;
                drop(settling);
            });
        }
    }
}

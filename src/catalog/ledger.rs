//! Which of the files in a folder are part of its table, while writes come and go.
//!
//! A table is its folder's listing, less the files of writes that have not committed and those that a commit
//! replaced. A file's name says which write made it, so a reader needs only a [`Snapshot`] of those two sets: it
//! may list the folder at any later time, and sees the table as it was. Replaced files are deleted once no
//! older snapshot is pinned to their folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::runtime;
use tokio::sync::{MutexGuard, RwLock, RwLockReadGuard};
use tracing::warn;
use uuid::Uuid;

use super::{blocking, disk};
use crate::error::Result;
use crate::store::{Change, GarbageRecord, Store, WriteRecord};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Counts the commits of this process.
    generation: u64,
    /// A write's id is this and a number.
    id_prefix: String,
    writes_begun: u64,
    pending: HashSet<String>,
    replaced: Arc<HashMap<PathBuf, Replaced>>,
}

/// What a commit takes out of a table.
pub enum Garbage {
    /// A managed table's whole folder.
    Folder(PathBuf),
    /// Other programs write to a folder that `is_shared`, and may use a file's name again.
    Files { folder: PathBuf, files: Vec<PathBuf>, is_shared: bool },
}

#[derive(Clone, Debug)]
struct Replaced {
    generation: u64,
    folder: PathBuf,
    stamp: Option<String>,
}

impl Replaced {
    fn is_still_at(&self, path: &Path) -> bool {
        self.stamp.as_ref().is_none_or(|then| disk::stamp(path).is_none_or(|now| now == *then))
    }
}

fn replaced(
    GarbageRecord { path, folder, stamp }: GarbageRecord,
    warehouse: &Path,
    generation: u64,
) -> (PathBuf, Replaced) {
    (warehouse.join(path), Replaced { generation, folder: warehouse.join(folder), stamp })
}

/// `part-00003-<id>.parquet` is of the write `<id>`.
fn write_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()?.split('.').next()?.splitn(3, '-').nth(2)
}

impl Snapshot {
    pub fn hides(&self, path: &Path) -> bool {
        let began_later = |id: &str| {
            let number = id.strip_prefix(&self.id_prefix).filter(|_| !self.id_prefix.is_empty());
            number.and_then(|number| number.parse::<u64>().ok()).is_some_and(|number| number > self.writes_begun)
        };
        write_of(path).is_some_and(|id| self.pending.contains(id) || began_later(id))
            || !self.replaced.is_empty() && self.replaced.get(path).is_some_and(|it| it.is_still_at(path))
    }
}

/// Keeps on disk the files under a folder that its snapshot sees.
#[derive(Debug)]
pub struct Pin {
    pub snapshot: Arc<Snapshot>,
    ledger: Arc<Ledger>,
    number: u64,
}

impl Drop for Pin {
    fn drop(&mut self) {
        let mut state = self.ledger.state.lock();
        state.pins.remove(&self.number);
        if state.snapshot.generation > self.snapshot.generation && !state.snapshot.replaced.is_empty() {
            let ledger = self.ledger.clone();
            drop(state);
            self.ledger.spawn(async move { ledger.turn().await.sweep().await });
        }
    }
}

#[derive(Debug, Default)]
struct State {
    snapshot: Arc<Snapshot>,
    /// The generation and the folder of each pin.
    pins: HashMap<u64, (u64, PathBuf)>,
    pins_made: u64,
}

#[derive(Debug)]
pub struct Ledger {
    store: Store,
    warehouse: PathBuf,
    state: Mutex<State>,
    turn: tokio::sync::Mutex<()>,
    /// Held alone while the store and the snapshot change, so that a reader sees both before or both after.
    publishing: RwLock<()>,
    runtime: runtime::Handle,
}

/// The right to change the catalog, which one caller has at a time.
pub struct Turn<'a> {
    ledger: &'a Ledger,
    _guard: MutexGuard<'a, ()>,
}

impl Ledger {
    /// Clears what a server that was killed left behind. What cannot be cleared stays hidden.
    pub async fn open(store: Store, warehouse: &Path) -> Result<Arc<Self>> {
        let (writes, garbage) = (store.writes().await?, store.garbage().await?);
        let snapshot = Snapshot {
            id_prefix: format!("{:016x}-", Uuid::new_v4().as_u64_pair().1),
            pending: writes.iter().map(|write| write.id.clone()).collect(),
            replaced: Arc::new(garbage.into_iter().map(|record| replaced(record, warehouse, 0)).collect()),
            ..Snapshot::default()
        };
        let state = Mutex::new(State { snapshot: Arc::new(snapshot), ..State::default() });
        let ((turn, publishing), runtime) = (Default::default(), runtime::Handle::current());
        let ledger = Arc::new(Self { store, warehouse: warehouse.to_owned(), state, turn, publishing, runtime });
        for write in writes {
            ledger.abandon(write, true).await;
        }
        ledger.turn().await.sweep().await;
        Ok(ledger)
    }

    /// Clears up on the runtime that opened the ledger: a task that waited for a query thread would hold the turn
    /// meanwhile. If the server is stopping, the next start does it.
    pub fn spawn(&self, clearing: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(clearing);
    }

    /// A path as the store keeps it.
    pub fn stored(&self, path: &Path) -> String {
        path.strip_prefix(&self.warehouse).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// While this is held, nothing commits.
    pub async fn hold_still(&self) -> RwLockReadGuard<'_, ()> {
        self.publishing.read().await
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.state.lock().snapshot.clone()
    }

    pub fn pin(self: &Arc<Self>, folder: &Path) -> Pin {
        let mut state = self.state.lock();
        state.pins_made += 1;
        let (number, snapshot) = (state.pins_made, state.snapshot.clone());
        state.pins.insert(number, (snapshot.generation, folder.to_owned()));
        Pin { snapshot, ledger: self.clone(), number }
    }

    pub async fn turn(&self) -> Turn<'_> {
        Turn { ledger: self, _guard: self.turn.lock().await }
    }

    fn change<T>(&self, change: impl FnOnce(&mut Snapshot) -> T) -> T {
        change(Arc::make_mut(&mut self.state.lock().snapshot))
    }

    /// The id of a write whose files are hidden until it commits.
    pub fn new_write(&self) -> String {
        self.change(|snapshot| {
            snapshot.writes_begun += 1;
            let id = format!("{}{}", snapshot.id_prefix, snapshot.writes_begun);
            snapshot.pending.insert(id.clone());
            id
        })
    }

    /// Whether a table has the folder, or a write other than `write` is making one there.
    pub async fn is_claimed(&self, folder: &Path, write: &str) -> Result<bool> {
        let stored = self.stored(folder);
        let owns = |other: &WriteRecord| other.owns_folder && other.folder == stored && other.id != write;
        Ok(!self.store.tables_around(&stored).await?.is_empty() || self.store.writes().await?.iter().any(owns))
    }

    /// Removes the files of a write unless it committed. Only one that `may_have_placed` has any outside its staging folder.
    pub async fn abandon(&self, write: WriteRecord, may_have_placed: bool) {
        let (folder, id) = (self.warehouse.join(&write.folder), write.id.clone());
        let clear = async {
            let (staging, root) = (disk::staging_folder(&folder, &id), folder.clone());
            // First, and without the store, which on a full disk needs this space.
            blocking::run(move || disk::delete(&[staging], &root)).await?;
            let _turn = self.turn().await;
            if !self.snapshot().pending.contains(&id) {
                return Ok(());
            }
            if may_have_placed || write.owns_folder {
                // A commit that reported failure may be on disk all the same, until the store is written again.
                self.store.put_write(&write).await?;
                let is_its_own = write.owns_folder && !self.is_claimed(&folder, &id).await?;
                blocking::run(move || {
                    let doomed = match is_its_own {
                        true => vec![folder.clone()],
                        false => disk::find(&folder, |path| write_of(path) == Some(&id))?,
                    };
                    disk::delete(&doomed, &folder)
                })
                .await?;
            }
            self.store.apply(&Change { finished_write: Some(write.id.clone()), ..Change::default() }).await
        };
        match clear.await {
            Ok(()) => drop(self.change(|snapshot| snapshot.pending.remove(&write.id))),
            Err(error) => warn!("The files of the unfinished write {} stay hidden until a restart: {error}", write.id),
        }
    }
}

impl Turn<'_> {
    /// Whether a folder is or lies in one that is waiting to be deleted.
    pub fn is_doomed(&self, folder: &Path) -> bool {
        let snapshot = self.ledger.snapshot();
        folder.ancestors().any(|ancestor| snapshot.replaced.contains_key(ancestor))
    }

    /// Commits `change`, and deletes the garbage that no reader holds.
    pub async fn publish(&self, mut change: Change, garbage: Vec<Garbage>) -> Result<()> {
        let ledger = self.ledger;
        let record = |path: &Path, folder: &Path, is_shared: bool| GarbageRecord {
            path: ledger.stored(path),
            folder: ledger.stored(folder),
            stamp: is_shared.then(|| disk::stamp(path)).flatten(),
        };
        for garbage in garbage {
            match garbage {
                Garbage::Folder(folder) => change.garbage.push(record(&folder, &ledger.warehouse, false)),
                Garbage::Files { folder, files, is_shared } => {
                    change.garbage.extend(files.iter().map(|file| record(file, &folder, is_shared)));
                }
            }
        }
        let alone = ledger.publishing.write().await;
        ledger.store.apply(&change).await?;
        ledger.change(|snapshot| {
            snapshot.generation += 1;
            snapshot.pending.retain(|id| Some(id) != change.finished_write.as_ref());
            for record in change.garbage {
                let (path, replaced) = replaced(record, &ledger.warehouse, snapshot.generation);
                Arc::make_mut(&mut snapshot.replaced).insert(path, replaced);
            }
        });
        drop(alone);
        self.sweep().await;
        Ok(())
    }

    async fn sweep(&self) {
        let (snapshot, pins) = {
            let state = self.ledger.state.lock();
            (state.snapshot.clone(), HashSet::<_>::from_iter(state.pins.values().cloned()))
        };
        let mut free: HashMap<&Path, Vec<PathBuf>> = HashMap::new();
        for (path, replaced) in snapshot.replaced.iter() {
            let overlaps = |folder: &PathBuf| path.starts_with(folder) || folder.starts_with(path);
            if !pins.iter().any(|(pinned, folder)| *pinned < replaced.generation && overlaps(folder)) {
                free.entry(&replaced.folder).or_default().push(path.clone());
            }
        }
        // A folder elsewhere that is missing may be on a disk that comes back, with its files.
        free.retain(|folder, _| folder.starts_with(&self.ledger.warehouse) || folder.exists());
        for (folder, paths) in free {
            if let Err(error) = self.delete(snapshot.clone(), folder.to_owned(), paths).await {
                warn!("Replaced files stay hidden, and will be deleted later: {error}");
            }
        }
    }

    async fn delete(&self, snapshot: Arc<Snapshot>, folder: PathBuf, paths: Vec<PathBuf>) -> Result<()> {
        let (ledger, mut doomed) = (self.ledger, paths.clone());
        blocking::run(move || {
            doomed.retain(|path| snapshot.hides(path));
            disk::delete(&doomed, &folder)
        })
        .await?;
        ledger.store.forget_garbage(&Vec::from_iter(paths.iter().map(|path| ledger.stored(path)))).await?;
        ledger.change(|snapshot| paths.iter().for_each(|path| _ = Arc::make_mut(&mut snapshot.replaced).remove(path)));
        Ok(())
    }
}

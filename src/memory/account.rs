//! One statement's memory, and who gives way when the server's runs out.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::allocator::{self, NOBODY, Tag, total};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::settings::Bytes;

/// A statement this small may overdraw the server's memory by a quarter, so that large ones cannot shut it out.
const SMALL_BYTES: usize = 16 << 20;
/// One this small always runs. It may be the `KILL QUERY` that ends the shortage.
const TINY_BYTES: usize = 512 << 10;

static OPEN: Mutex<Open> = Mutex::new(Open { accounts: BTreeMap::new(), latest: NOBODY });

struct Open {
    accounts: BTreeMap<Tag, Weak<Account>>,
    /// Tags go round, so that what one owner left is long freed when the next comes.
    latest: Tag,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Account>>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub server: Bytes,
    pub statement: Bytes,
    /// The most tasks in a stage.
    pub tasks: usize,
}

impl Budget {
    pub fn for_task(self) -> usize {
        self.statement.0 / self.tasks
    }

    pub fn statement_exceeded(self) -> Error {
        ErrorKind::OutOfMemory.error(format!(
            "The statement needs more memory than its budget of {} allows. Make its values, groups, windows or joins \
             smaller, or raise the limit (--memory, tailgate.statement.memory.limit).",
            self.statement
        ))
    }

    pub fn server_exceeded(self) -> Error {
        ErrorKind::OutOfMemory.error(format!(
            "The statements and their unfetched results have used up the server's {} of memory, and this one is among \
             the largest. Run it again later, or raise the limit (--memory, tailgate.memory.limit).",
            self.server
        ))
    }
}

pub struct Account {
    tag: Tag,
    budget: Budget,
    /// The part of its memory that the engine's pool has granted.
    granted: AtomicUsize,
    stop: CancellationToken,
    evict: Box<dyn Fn(Error) + Send + Sync>,
}

impl Account {
    /// `evict` ends the statement, which cancels `stop`. It is called from the thread of another that needs the room.
    pub fn open(
        budget: Budget,
        stop: CancellationToken,
        evict: impl Fn(Error) + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        let mut open = OPEN.lock();
        let mut tags = (1..=Tag::MAX).map(|step| open.latest.wrapping_add(step));
        let Some(tag) = tags.find(|tag| *tag != NOBODY && !open.accounts.contains_key(tag)) else {
            bail!(LimitExceeded, "The server has {} statements that have not ended.", open.accounts.len());
        };
        allocator::reset(tag);
        let account = Arc::new(Self { tag, budget, granted: AtomicUsize::new(0), stop, evict: Box::new(evict) });
        open.latest = tag;
        open.accounts.insert(tag, Arc::downgrade(&account));
        Ok(account)
    }

    /// That of the statement which this thread works for.
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Option::clone)
    }

    pub(super) fn with_current<T>(read: impl FnOnce(&Self) -> T) -> Option<T> {
        CURRENT.with_borrow(|account| account.as_deref().map(read))
    }

    /// Charges what this thread allocates to this account, until the guard drops.
    pub fn enter(self: &Arc<Self>) -> Entered {
        Entered { outer: switch(Some(Arc::clone(self))) }
    }

    /// Charges what `work` allocates to this account.
    pub async fn charge<T>(self: &Arc<Self>, mut work: Pin<&mut impl Future<Output = T>>) -> T {
        poll_fn(|context| {
            let _entered = self.enter();
            work.as_mut().poll(context)
        })
        .await
    }

    pub(super) fn budget(&self) -> Budget {
        self.budget
    }

    pub fn held(&self) -> usize {
        allocator::held(self.tag)
    }

    pub fn set_granted(&self, bytes: usize) {
        self.granted.store(bytes, Relaxed);
    }

    pub(super) fn check_stop(&self) -> Result<()> {
        if self.stop.is_cancelled() {
            bail!(Canceled, "The statement was stopped.");
        }
        Ok(())
    }

    pub(super) fn admit(&self, more: usize) -> Result<()> {
        let (wanted, all, server) =
            (self.held().saturating_add(more), total().saturating_add(more), self.budget.server.0);
        if wanted > self.budget.statement.0 {
            return Err(self.budget.statement_exceeded());
        }
        let is_spared = wanted <= TINY_BYTES || (wanted <= SMALL_BYTES && all <= server.saturating_add(server / 4));
        if all <= server || is_spared { Ok(()) } else { self.make_room(more, all - server) }
    }

    /// Those give way that took the most without the pool's leave, so a sort that keeps to its share outlives them.
    fn make_room(&self, more: usize, missing: usize) -> Result<()> {
        let accounts = Vec::from_iter(OPEN.lock().accounts.values().filter_map(Weak::upgrade));
        let (leaving, mut staying): (Vec<_>, Vec<_>) = accounts.into_iter().partition(|it| it.stop.is_cancelled());
        let mut freed: usize = leaving.iter().map(|account| account.held()).sum();
        let own = self.ungranted() + more;
        staying.retain(|other| other.tag != self.tag && other.ungranted() > own);
        staying.sort_by_cached_key(|other| other.ungranted());
        let mut evicted = Vec::new();
        while freed < missing {
            let largest = staying.pop().ok_or_else(|| self.budget.server_exceeded())?;
            freed += largest.held();
            evicted.push(largest);
        }
        evicted.iter().for_each(|account| (account.evict)(self.budget.server_exceeded()));
        Ok(())
    }

    fn ungranted(&self) -> usize {
        self.held().saturating_sub(self.granted.load(Relaxed))
    }
}

impl Drop for Account {
    fn drop(&mut self) {
        OPEN.lock().accounts.remove(&self.tag);
    }
}

fn switch(next: Option<Arc<Account>>) -> Option<Arc<Account>> {
    allocator::work_for(next.as_ref().map_or(NOBODY, |account| account.tag));
    CURRENT.replace(next)
}

pub struct Entered {
    outer: Option<Arc<Account>>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        switch(self.outer.take());
    }
}

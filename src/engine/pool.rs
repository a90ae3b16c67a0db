//! Tells a job's operators when to spill, and when a join does not fit.
//!
//! It refuses only where that leads somewhere: to a spill, a retry, or a failure that was bound to come. What an
//! operator needs to finish a spill is granted, and the statement's account stands behind all of it.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use datafusion::error::{DataFusionError, Result};
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryLimit, MemoryPool, MemoryReservation};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::meter::Meter;
use crate::memory::{self, Account, Budget};
use crate::settings::Bytes;

/// Runs that are shorter than this cost more in files and merges than they save.
const LEAST_SHARE: usize = 2 << 20;

/// What all jobs have been granted.
#[derive(Default)]
pub(super) struct SharedMemory {
    reserved: AtomicUsize,
    spillers: AtomicUsize,
}

impl SharedMemory {
    pub fn reserved(&self) -> Bytes {
        Bytes(self.reserved.load(Relaxed))
    }
}

/// What an operator does when it is refused.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A sort or a grouped aggregate, which spills.
    Spiller,
    /// An exchange or a merge join, which spills too, but mostly holds only a few batches.
    Buffer,
    /// A sort's merge. It reads fewer runs at once if they are on disk, and fails if they are in memory.
    Merge,
    /// A merge of tasks, which holds a batch or two of each and cannot do with less.
    Gather,
    HashJoin,
    /// Any other, which fails.
    Holder,
}

impl Role {
    /// DataFusion tells them apart only by name.
    fn of(consumer: &MemoryConsumer) -> Self {
        let (name, part) = consumer.name().split_once('[').unwrap_or((consumer.name(), ""));
        match name {
            "ExternalSorterMerge" => Self::Merge,
            "SortPreservingMergeExec" => Self::Gather,
            _ if part.starts_with("Merge") => Self::Gather,
            "RepartitionExec" | "SMJStream" => Self::Buffer,
            "HashJoinInput" => Self::HashJoin,
            _ if consumer.can_spill() => Self::Spiller,
            _ => Self::Holder,
        }
    }
}

struct Consumer {
    role: Role,
    bytes: usize,
    /// The one that was running when it registered.
    meter: Option<Arc<Meter>>,
}

pub(super) struct JobPool {
    budget: Budget,
    shared: Arc<SharedMemory>,
    account: Option<Arc<Account>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    consumers: HashMap<usize, Consumer>,
    reserved: usize,
    peak: usize,
    /// The part of `reserved` that cannot be spilled.
    pinned: usize,
    /// The most of that which was asked for on behalf of a hash join.
    join_peak: usize,
    /// Those that hold anything now.
    spillers: usize,
    has_refused: bool,
    on_drop: Option<oneshot::Sender<()>>,
}

impl JobPool {
    /// For a job of the statement that this thread works for.
    pub fn new(budget: Budget, shared: Arc<SharedMemory>) -> Self {
        Self { budget, shared, account: Account::current(), state: Mutex::default() }
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    pub fn peak(&self) -> usize {
        self.state.lock().peak
    }

    /// No operator spills before it has been refused memory.
    pub fn has_refused(&self) -> bool {
        self.state.lock().has_refused
    }

    /// Whether the job's hash joins took enough to be the reason that memory ran out.
    pub fn blames_joins(&self) -> bool {
        self.state.lock().join_peak > self.budget.statement.0 / 8
    }

    /// Resolves once the last of the job's tasks has let go of the pool.
    pub fn dropped(&self) -> oneshot::Receiver<()> {
        let (sender, receiver) = oneshot::channel();
        self.state.lock().on_drop = Some(sender);
        receiver
    }

    fn change(&self, state: &mut State, reservation: &MemoryReservation, bytes: isize) {
        self.shared.reserved.fetch_add(bytes as usize, Relaxed);
        state.reserved = state.reserved.saturating_add_signed(bytes);
        state.peak = state.peak.max(state.reserved);
        self.account.iter().for_each(|account| account.set_granted(state.reserved));
        let Some(consumer) = state.consumers.get_mut(&reservation.consumer().id()) else { return };
        let was_holding = consumer.bytes > 0;
        consumer.bytes = consumer.bytes.saturating_add_signed(bytes);
        consumer.meter.iter().for_each(|meter| meter.add_memory(bytes as i64));
        match consumer.role {
            Role::HashJoin | Role::Holder => state.pinned = state.pinned.saturating_add_signed(bytes),
            Role::Spiller if was_holding != (consumer.bytes > 0) => {
                state.spillers = state.spillers.saturating_add_signed(bytes.signum());
                self.shared.spillers.fetch_add(bytes.signum() as usize, Relaxed);
            }
            _ => {}
        }
    }

    /// While memory is plentiful it goes to whoever asks, and after that in even shares. Spillers get only a third
    /// of the budget, since a table doubles before it asks, and is copied as it is spilled.
    fn is_within_share(&self, state: &State, size: usize, more: usize) -> bool {
        let (own_room, all_room) = (self.budget.statement.0 / 3, self.budget.server.0 / 3);
        let own = state.reserved.max(self.account.as_ref().map_or(0, |account| account.held()));
        let all = self.shared.reserved.load(Relaxed).max(memory::total());
        let share = (own_room / state.spillers.max(1)).min(all_room / self.shared.spillers.load(Relaxed).max(1));
        // It never takes more than a third of what is left.
        let left = |limit: Bytes, used: usize| limit.0.saturating_sub(used.saturating_sub(size));
        let share = share.min(left(self.budget.statement, own).min(left(self.budget.server, all)) / 3);
        (own + more <= own_room && all + more <= all_room) || size + more <= share.max(LEAST_SHARE)
    }

    /// A join copies what it has gathered into one batch, so it may take only half of the budget.
    ///
    /// The error is our own. On DataFusion's, a nested loop join would run its input again, and a scan gives its
    /// files only once.
    fn admit_pinned(&self, state: &mut State, role: Role, more: usize) -> Result<()> {
        let wanted = state.pinned + more;
        let is_crowded = memory::total() + wanted > self.budget.server.0 && wanted > self.budget.server.0 / 16;
        if role == Role::HashJoin {
            state.join_peak = if is_crowded { usize::MAX } else { state.join_peak.max(wanted) };
        }
        if wanted > self.budget.statement.0 / 2 {
            Err(self.budget.statement_exceeded().into())
        } else if is_crowded {
            Err(self.budget.server_exceeded().into())
        } else {
            Ok(())
        }
    }
}

impl MemoryPool for JobPool {
    fn name(&self) -> &str {
        "job"
    }

    fn register(&self, consumer: &MemoryConsumer) {
        let entry = Consumer { role: Role::of(consumer), bytes: 0, meter: Meter::current() };
        self.state.lock().consumers.insert(consumer.id(), entry);
    }

    fn unregister(&self, consumer: &MemoryConsumer) {
        self.state.lock().consumers.remove(&consumer.id());
    }

    fn grow(&self, reservation: &MemoryReservation, more: usize) {
        self.change(&mut self.state.lock(), reservation, more as isize);
    }

    fn shrink(&self, reservation: &MemoryReservation, less: usize) {
        self.change(&mut self.state.lock(), reservation, -(less as isize));
    }

    fn try_grow(&self, reservation: &MemoryReservation, more: usize) -> Result<()> {
        let (mut state, size) = (self.state.lock(), reservation.size());
        let Consumer { role, meter, .. } = &state.consumers[&reservation.consumer().id()];
        let is_granted = match *role {
            // With nothing to spill, a refusal would fail it.
            Role::Spiller | Role::Buffer | Role::Merge if size == 0 => true,
            // Once it has its input, it is merging or giving its groups, and can no longer spill.
            Role::Spiller if meter.as_ref().is_some_and(|meter| meter.has_read_input()) => {
                size + more <= self.budget.for_task() / 2 || self.is_within_share(&state, size, more)
            }
            // What its sort has held, it may hold in the sort's place.
            Role::Merge if meter.as_ref().is_none_or(|meter| size + more <= meter.peak_memory()) => true,
            Role::Spiller | Role::Buffer | Role::Merge => self.is_within_share(&state, size, more),
            Role::Gather => true,
            role @ (Role::HashJoin | Role::Holder) => self.admit_pinned(&mut state, role, more).map(|()| true)?,
        };
        if !is_granted {
            state.has_refused = true;
            let refusal = self.budget.statement_exceeded().and("What is left cannot be spilled.");
            return Err(DataFusionError::ResourcesExhausted(refusal.message().into()));
        }
        self.change(&mut state, reservation, more as isize);
        Ok(())
    }

    fn reserved(&self) -> usize {
        self.state.lock().reserved
    }

    fn memory_limit(&self) -> MemoryLimit {
        MemoryLimit::Finite(self.budget.statement.0)
    }
}

impl fmt::Display for JobPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", Bytes(self.reserved()), self.budget.statement)
    }
}

impl fmt::Debug for JobPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

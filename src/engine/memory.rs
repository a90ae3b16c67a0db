//! A bounded memory pool for each statement, which also charges the server's total.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use datafusion::error::{DataFusionError, Result};
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryLimit, MemoryPool, MemoryReservation};
use parking_lot::Mutex;

use super::Limits;
use super::meter::Meter;
use crate::settings::Bytes;

#[derive(Debug)]
pub(super) struct SharedMemory {
    limits: Limits,
    reserved: AtomicUsize,
}

impl SharedMemory {
    pub fn new(limits: Limits) -> Self {
        Self { limits, reserved: AtomicUsize::new(0) }
    }

    pub fn in_use(&self) -> MemoryUse {
        MemoryUse { reserved: Bytes(self.reserved.load(Relaxed)), limit: self.limits.server_memory }
    }
}

pub struct MemoryUse {
    pub reserved: Bytes,
    pub limit: Bytes,
}

#[derive(Debug)]
pub(super) struct StatementPool {
    shared: Arc<SharedMemory>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    reserved: usize,
    peak: usize,
    spillers: usize,
    has_refused: bool,
    /// The meter that was running when each consumer registered.
    owners: HashMap<usize, Arc<Meter>>,
}

impl State {
    fn change(&mut self, reservation: &MemoryReservation, bytes: isize) {
        self.reserved = self.reserved.saturating_add_signed(bytes);
        self.peak = self.peak.max(self.reserved);
        if let Some(owner) = self.owners.get(&reservation.consumer().id()) {
            owner.add_memory(bytes as i64);
        }
    }
}

impl StatementPool {
    pub fn new(shared: Arc<SharedMemory>) -> Self {
        Self { shared, state: Mutex::default() }
    }

    pub fn peak(&self) -> usize {
        self.state.lock().peak
    }

    /// No operator spills before it has been refused memory.
    pub fn has_refused(&self) -> bool {
        self.state.lock().has_refused
    }
}

impl MemoryPool for StatementPool {
    fn name(&self) -> &str {
        "statement"
    }

    fn register(&self, consumer: &MemoryConsumer) {
        let mut state = self.state.lock();
        state.spillers += usize::from(consumer.can_spill());
        state.owners.extend(Meter::current().map(|meter| (consumer.id(), meter)));
    }

    fn unregister(&self, consumer: &MemoryConsumer) {
        let mut state = self.state.lock();
        state.spillers -= usize::from(consumer.can_spill());
        state.owners.remove(&consumer.id());
    }

    fn grow(&self, reservation: &MemoryReservation, additional: usize) {
        self.shared.reserved.fetch_add(additional, Relaxed);
        self.state.lock().change(reservation, additional as isize);
    }

    fn shrink(&self, reservation: &MemoryReservation, shrink: usize) {
        self.shared.reserved.fetch_sub(shrink, Relaxed);
        self.state.lock().change(reservation, -(shrink as isize));
    }

    fn try_grow(&self, reservation: &MemoryReservation, additional: usize) -> Result<()> {
        let Limits { server_memory: server, statement_memory: statement, .. } = self.shared.limits;
        let mut state = self.state.lock();
        let wanted = state.reserved.saturating_add(additional);
        // The first half goes to whoever asks. Past it, an operator that can spill is held to an even
        // share, which leaves room for those that cannot, and for reading spilled runs back.
        let half = statement.0 / 2;
        let should_spill = reservation.consumer().can_spill()
            && wanted > half
            && reservation.size() + additional > half / state.spillers.max(1);
        let charge = |reserved: usize| reserved.checked_add(additional).filter(|total| *total <= server.0);
        let refusal = if wanted > statement.0 || should_spill {
            format!("The statement needs more than its {statement} of memory (tailgate.statement.memory.limit).")
        } else if self.shared.reserved.fetch_update(Relaxed, Relaxed, charge).is_err() {
            format!("The running statements have used up the server's {server} of memory (tailgate.memory.limit).")
        } else {
            state.change(reservation, additional as isize);
            return Ok(());
        };
        state.has_refused = true;
        Err(DataFusionError::ResourcesExhausted(refusal))
    }

    fn reserved(&self) -> usize {
        self.state.lock().reserved
    }

    fn memory_limit(&self) -> MemoryLimit {
        MemoryLimit::Finite(self.shared.limits.statement_memory.0)
    }
}

impl fmt::Display for StatementPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", Bytes(self.reserved()), self.shared.limits.statement_memory)
    }
}

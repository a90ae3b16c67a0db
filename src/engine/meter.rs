//! Counts what one operator does in one task: its rows, its memory, and the time spent in it alone.
//!
//! Each thread knows the meter that it is working for. Polling an input switches to the input's
//! meter and back, and a task that DataFusion spawns works for the meter that spawned it.

use std::any::Any;
use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Once};
use std::time::Instant;

use datafusion::common::runtime::{JoinSetTracer, set_join_set_tracer};
use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tracing::{Instrument, Span};

use crate::memory::Account;
use crate::progress::events::Figures;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Meter>>> = const { RefCell::new(None) };
}

/// Nanoseconds since the first call.
pub(super) fn now() -> i64 {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed().as_nanos() as i64
}

#[derive(Debug, Default)]
pub(super) struct Meter(Mutex<Counts>);

#[derive(Debug, Default)]
struct Counts {
    /// Each stretch of work subtracts its start and adds its end, so one still open can be closed at any time.
    busy: i64,
    open_stretches: i64,
    rows: u64,
    pairs: u64,
    memory: i64,
    peak_memory: i64,
    has_read_input: bool,
    ended: bool,
}

impl Meter {
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Option::clone)
    }

    /// Charges this thread's time to this meter, until the guard drops.
    pub fn enter(self: &Arc<Self>) -> Entered {
        let (outer, at) = switch(Some(Arc::clone(self)));
        Entered { outer, at }
    }

    pub fn add_rows(&self, rows: usize) {
        self.0.lock().rows += rows as u64;
    }

    pub fn add_pairs(&self, pairs: usize) {
        self.0.lock().pairs += pairs as u64;
    }

    pub fn add_memory(&self, bytes: i64) {
        let mut counts = self.0.lock();
        counts.memory += bytes;
        counts.peak_memory = counts.peak_memory.max(counts.memory);
    }

    pub fn peak_memory(&self) -> usize {
        self.0.lock().peak_memory as usize
    }

    pub fn end_input(&self) {
        self.0.lock().has_read_input = true;
    }

    /// Whether it has read one of its inputs to the end.
    pub fn has_read_input(&self) -> bool {
        self.0.lock().has_read_input
    }

    pub fn end(&self) {
        self.0.lock().ended = true;
    }

    /// The totals of an operator's tasks.
    pub fn total(tasks: &[Arc<Self>]) -> Figures {
        tasks.iter().fold(Figures::default(), |sum, task| {
            let counts = task.0.lock();
            Figures {
                rows: sum.rows + counts.rows,
                busy_micros: sum.busy_micros + (counts.busy + counts.open_stretches * now()) as u64 / 1000,
                memory: sum.memory + counts.peak_memory as u64,
                tasks_left: sum.tasks_left + usize::from(!counts.ended),
                pairs: sum.pairs + counts.pairs,
                ..sum
            }
        })
    }
}

/// Makes `next` this thread's meter. Returns the one before it, and the time.
fn switch(next: Option<Arc<Meter>>) -> (Option<Arc<Meter>>, i64) {
    let at = now();
    let mark = |meter: &Option<Arc<Meter>>, opened: i64| {
        if let Some(meter) = meter {
            let mut counts = meter.0.lock();
            counts.busy -= opened * at;
            counts.open_stretches += opened;
        }
    };
    mark(&next, 1);
    let previous = CURRENT.replace(next);
    mark(&previous, -1);
    (previous, at)
}

pub(super) struct Entered {
    outer: Option<Arc<Meter>>,
    pub at: i64,
}

impl Drop for Entered {
    fn drop(&mut self) {
        switch(self.outer.take());
    }
}

/// From now on, each task that DataFusion spawns inherits its spawner's span, account and meter.
pub(super) fn follow_spawned_tasks() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| set_join_set_tracer(&Inherit).expect("nothing else traces DataFusion's tasks"));
}

struct Inherit;

type Output = Box<dyn Any + Send>;

impl JoinSetTracer for Inherit {
    fn trace_future(&self, mut future: BoxFuture<'static, Output>) -> BoxFuture<'static, Output> {
        let (account, meter) = (Account::current(), Meter::current());
        let metered = std::future::poll_fn(move |context| {
            let _entered = (account.as_ref().map(Account::enter), meter.as_ref().map(Meter::enter));
            future.poll_unpin(context)
        });
        Box::pin(metered.in_current_span())
    }

    fn trace_block(&self, block: Box<dyn FnOnce() -> Output + Send>) -> Box<dyn FnOnce() -> Output + Send> {
        let (span, account, meter) = (Span::current(), Account::current(), Meter::current());
        Box::new(move || {
            let _entered = (account.as_ref().map(Account::enter), meter.as_ref().map(Meter::enter));
            span.in_scope(block)
        })
    }
}

//! The thread that hands freed memory back to the system.
//!
//! mimalloc keeps it for a second, and does so for ever if nothing is allocated afterwards.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::total;
use crate::error::{Error, Result};
use crate::settings::Bytes;

const BUSY_TICK: Duration = Duration::from_millis(20);
const IDLE_TICK: Duration = Duration::from_millis(100);
/// Until then, the next statement is faster for finding its pages in place.
const KEPT_FOR: Duration = Duration::from_secs(1);

// The `mimalloc` crate links this, and has no wrapper for it.
unsafe extern "C" {
    safe fn mi_collect(force: bool);
}

/// Dropping it ends the thread.
pub struct Releaser {
    _alive: Sender<()>,
}

impl Releaser {
    pub fn start(limit: Bytes) -> Result<Self> {
        let (alive, dropped) = channel();
        let thread = std::thread::Builder::new().name("tailgate-memory".into());
        thread.spawn(move || run(limit, &dropped)).map_err(|cause| Error::io("start a thread", cause))?;
        Ok(Self { _alive: alive })
    }
}

fn run(limit: Bytes, dropped: &Receiver<()>) {
    let (mut system, mut seen, mut changed_at) = (System::new(), total(), None);
    while dropped.recv_timeout(changed_at.map_or(IDLE_TICK, |_| BUSY_TICK)) == Err(RecvTimeoutError::Timeout) {
        let now = total();
        let is_due = if std::mem::replace(&mut seen, now) == now {
            changed_at.take_if(|at: &mut Instant| at.elapsed() > KEPT_FOR).is_some()
        } else {
            changed_at = Some(Instant::now());
            resident(&mut system).is_some_and(|bytes| bytes > limit.0)
        };
        if is_due {
            mi_collect(true);
        }
    }
}

fn resident(system: &mut System) -> Option<usize> {
    let (own, memory) = (sysinfo::get_current_pid().ok()?, ProcessRefreshKind::nothing().without_tasks().with_memory());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    Some(system.process(own)?.memory() as usize)
}

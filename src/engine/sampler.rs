//! The thread that samples every running job.
//!
//! It is a thread of its own because a query can keep every thread of the query runtime busy for seconds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tracing::error;

use super::job::Watched;
use crate::error::{Error, Result};

const TICK: Duration = Duration::from_millis(20);
/// After this many ticks with no job, the thread sleeps until the next one. Waking it for each job would
/// cost a quick statement more than all its other bookkeeping.
const IDLE_TICKS: u32 = 50;
/// Sampling walks plans, so it needs the stack that made them.
const STACK_BYTES: usize = 256 << 20;

/// Dropping it ends the thread.
pub(super) struct Sampler(Sender<Weak<Watched>>);

impl Sampler {
    pub fn start() -> Result<Self> {
        let (sender, receiver) = channel();
        let thread = std::thread::Builder::new().name("tailgate-sampler".into()).stack_size(STACK_BYTES);
        thread.spawn(move || run(&receiver)).map_err(|cause| Error::io("start a thread", cause))?;
        Ok(Self(sender))
    }

    pub fn watch(&self, job: &Arc<Watched>) {
        self.0.send(Arc::downgrade(job)).expect("the thread outlives its sender");
    }
}

fn run(new_jobs: &Receiver<Weak<Watched>>) {
    while let Ok(first) = new_jobs.recv() {
        let (mut jobs, mut idle_ticks) = (vec![first], 0);
        while idle_ticks < IDLE_TICKS {
            std::thread::sleep(TICK);
            loop {
                match new_jobs.try_recv() {
                    Ok(job) => jobs.push(job),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return,
                }
            }
            idle_ticks = if jobs.is_empty() { idle_ticks + 1 } else { 0 };
            jobs.retain(|job| job.upgrade().is_some_and(|job| sample(&job)));
        }
    }
}

/// Returns whether to go on sampling the job.
fn sample(job: &Watched) -> bool {
    let sampled = catch_unwind(AssertUnwindSafe(|| job.sample_if_due()));
    sampled.inspect_err(|_| error!("sampling a job panicked, so its progress stands still until it ends")).is_ok()
}

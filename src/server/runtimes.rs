//! The three runtimes: one answers clients, one plans their statements, and one runs their queries.

use tokio::runtime::{Builder, Handle, Runtime};

use crate::error::{Error, Result};
use crate::gateway::Threads;

/// Threads that answer clients. They decode, encode and touch log files, so a few serve many connections. One
/// alone is the quickest to answer, since no other is woken in its place.
const CORES_PER_SOCKET_THREAD: usize = 4;
/// Statements are planned on the runtime's blocking threads, so its workers have little to do.
const PLANNING_WORKERS: usize = 2;
/// Planning recurses over a statement's tree. Only the pages that are touched cost memory.
pub const QUERY_STACK_BYTES: usize = 256 << 20;

pub fn socket_runtime() -> Result<Runtime> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).div_ceil(CORES_PER_SOCKET_THREAD);
    let runtime =
        Builder::new_multi_thread().thread_name("tailgate-socket").worker_threads(threads).enable_all().build();
    runtime.map_err(|cause| Error::io("start the socket threads", cause))
}

/// Dropping it does not wait, so a statement that is stuck in one long call cannot hold up the exit.
pub(super) struct StatementRuntimes(Vec<Runtime>);

impl StatementRuntimes {
    pub fn start(cores: usize) -> Result<(Self, Threads)> {
        let mut runtimes = Self(Vec::new());
        let planning = runtimes.add("tailgate-plan", PLANNING_WORKERS)?;
        let query = runtimes.add("tailgate-query", cores)?;
        Ok((runtimes, Threads { planning, query }))
    }

    fn add(&mut self, name: &str, workers: usize) -> Result<Handle> {
        let mut builder = Builder::new_multi_thread();
        builder.thread_name(name).worker_threads(workers).thread_stack_size(QUERY_STACK_BYTES).enable_time();
        let runtime = builder.build().map_err(|cause| Error::io("start the query threads", cause))?;
        let handle = runtime.handle().clone();
        self.0.push(runtime);
        Ok(handle)
    }
}

impl Drop for StatementRuntimes {
    fn drop(&mut self) {
        self.0.drain(..).for_each(Runtime::shutdown_background);
    }
}

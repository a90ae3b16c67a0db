//! The two runtimes: one that answers clients, and one that runs their queries.

use tokio::runtime::{Builder, Runtime};

use crate::error::{Error, Result};

/// Threads that answer clients. They only decode, look up and encode, so a few serve many connections.
const CORES_PER_SOCKET_THREAD: usize = 4;
/// Planning recurses over a statement's tree. Only the pages that are touched cost memory.
const QUERY_STACK_BYTES: usize = 256 << 20;

pub fn socket_runtime() -> Result<Runtime> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).div_ceil(CORES_PER_SOCKET_THREAD).max(2);
    let runtime =
        Builder::new_multi_thread().thread_name("tailgate-socket").worker_threads(threads).enable_all().build();
    runtime.map_err(|cause| Error::io("start the socket threads", cause))
}

/// Dropping it does not wait, so a query that is stuck in one long call cannot hold up the exit.
pub(super) struct QueryRuntime(Option<Runtime>);

impl QueryRuntime {
    pub fn new(threads: usize) -> Result<Self> {
        let mut builder = Builder::new_multi_thread();
        builder
            .thread_name("tailgate-query")
            .worker_threads(threads)
            .thread_stack_size(QUERY_STACK_BYTES)
            .enable_time();
        builder.build().map(|runtime| Self(Some(runtime))).map_err(|cause| Error::io("start the query threads", cause))
    }

    pub fn handle(&self) -> tokio::runtime::Handle {
        self.0.as_ref().expect("it is taken only on drop").handle().clone()
    }
}

impl Drop for QueryRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

//! Which threads do what, so that no statement waits for a thread that another keeps busy.
//!
//! Planning cannot yield, so each statement is planned on a thread of its own, and a command is carried out there.
//! Jobs share the query threads, one for each core. What a running statement does besides its job, which is to wait in
//! the queue and to hold the catalog, happens on the planning runtime's workers, which nothing keeps busy.

use futures::FutureExt;
use tokio::runtime::Handle;
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use crate::error::{Error, ErrorKind, Result};

/// How many statements are planned at once. It leaves most of the runtime's 512 blocking threads to read their files.
pub(super) const PLANNING_THREADS: usize = 128;

/// Both need the large stacks that recursion over a plan takes.
pub struct Threads {
    pub planning: Handle,
    pub query: Handle,
}

impl Threads {
    /// For work that holds the catalog, which others would wait for as long as it waits for a query thread.
    pub(super) async fn aside<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let outcome = AbortOnDropHandle::new(self.planning.spawn(work.in_current_span())).await;
        outcome.map_err(|cause| match cause.try_into_panic() {
            Ok(panic) => Error::from_panic(&*panic),
            Err(_) => ErrorKind::ShuttingDown.error("The server is shutting down."),
        })?
    }
}

/// Goes on in this thread until `work` first waits or yields. A query that ends by then is spared the change of threads.
pub(super) fn start_here(runtime: &Handle, work: impl Future<Output = ()> + Send + 'static) {
    let (mut work, _entered) = (Box::pin(work), runtime.enter());
    if work.as_mut().now_or_never().is_none() {
        runtime.spawn(work);
    }
}

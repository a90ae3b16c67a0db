//! Reading files off the async threads.

use datafusion::common::runtime::SpawnedTask;

use crate::error::{ErrorKind, Result};

/// Spawned through DataFusion, so that the task keeps its statement's span and a panic reaches the caller.
pub async fn run<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let finished = SpawnedTask::spawn_blocking(work).join_unwind().await;
    finished.map_err(|_| ErrorKind::ShuttingDown.error("The server is shutting down."))?
}

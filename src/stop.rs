//! Lets planning notice that its statement has ended.
//!
//! Planning computes without yielding, so dropping its future stops nothing. Its loops call [`check`] instead.

use tokio_util::sync::CancellationToken;

use crate::error::{Result, bail};

tokio::task_local! {
    static ENDED: CancellationToken;
}

/// Inside `work`, [`check`] fails once `ended` is cancelled.
pub fn when<T>(ended: &CancellationToken, work: impl Future<Output = T>) -> impl Future<Output = T> {
    ENDED.scope(ended.clone(), work)
}

pub fn check() -> Result<()> {
    if ENDED.try_with(CancellationToken::is_cancelled).unwrap_or(false) {
        bail!(Canceled, "The statement ended while it was being planned.");
    }
    Ok(())
}

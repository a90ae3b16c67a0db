//! How long a status poll is held for news. JDBC and npm poll without a pause, so the server sets the pace.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::gateway::{Operation, State};

/// JDBC's cancel and log fetches share the connection, and wait behind a held poll. It is also a progress bar's pace.
const LONGEST: Duration = Duration::from_millis(100);
const SHORTEST: Duration = Duration::from_millis(5);
/// Lengthens the hold when many poll at once, or a queue of JDBC clients would take the cores from the queries.
const FOR_EACH_POLL: Duration = Duration::from_micros(250);
/// dbt sleeps 5 s after any poll that finds work running.
const FOR_DBT: Duration = Duration::from_secs(5);

static POLLS: AtomicU32 = AtomicU32::new(0);

struct Counted;

impl Drop for Counted {
    fn drop(&mut self) {
        POLLS.fetch_sub(1, Ordering::Relaxed);
    }
}

pub(super) async fn next_state(operation: &Operation, asks_for_progress: bool, gets_progress: bool) -> State {
    if operation.is_from_dbt() {
        return operation.wait_for_news(FOR_DBT, false).await;
    }
    if asks_for_progress {
        return operation.wait_for_news(LONGEST, gets_progress).await;
    }
    let (polls, _counted) = (POLLS.fetch_add(1, Ordering::Relaxed), Counted);
    operation.wait_for_news((FOR_EACH_POLL * polls).clamp(SHORTEST, LONGEST), false).await
}

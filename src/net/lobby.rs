//! The connections that have not logged in yet. They are few, and do not stay long.
//!
//! When the lobby is full, the one that has waited longest goes. Refusing the newest would let whoever fills it keep
//! everybody out.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::info;

/// How long a newcomer waits for a seat to come free. It paces a flood, so that each seat lasts long enough to log in.
const GRACE: Duration = Duration::from_millis(1);

pub(super) struct Lobby {
    capacity: usize,
    patience: Duration,
    arrivals: AtomicU64,
    strangers: Mutex<BTreeMap<u64, Stranger>>,
}

struct Stranger {
    peer: SocketAddr,
    since: Instant,
    close: CancellationToken,
}

/// Dropping it leaves the lobby.
pub(super) struct Seat(Arc<Lobby>, u64);

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.strangers.lock().remove(&self.1);
    }
}

impl Lobby {
    pub fn new(capacity: usize, patience: Duration) -> Self {
        Self { capacity, patience, arrivals: AtomicU64::new(0), strangers: Mutex::default() }
    }

    pub async fn enter(self: &Arc<Self>, peer: SocketAddr, close: CancellationToken) -> Seat {
        if self.strangers.lock().len() >= self.capacity {
            sleep(GRACE).await;
            self.dismiss_oldest(|count, _| count >= self.capacity, "tailgate.connection.max.pending");
        }
        let number = self.arrivals.fetch_add(1, Ordering::Relaxed);
        self.strangers.lock().insert(number, Stranger { peer, since: Instant::now(), close });
        Seat(Arc::clone(self), number)
    }

    /// Never returns.
    pub async fn dismiss_the_late(&self) {
        loop {
            while self.dismiss_oldest(|_, waited| waited >= self.patience, super::visit::STALL_KEY) {}
            let waited = self.strangers.lock().first_key_value().map(|(_, oldest)| oldest.since.elapsed());
            sleep(self.patience.saturating_sub(waited.unwrap_or_default())).await;
        }
    }

    /// `is_due` is given the number of strangers, and how long the oldest has waited.
    fn dismiss_oldest(&self, is_due: impl Fn(usize, Duration) -> bool, setting: &str) -> bool {
        let mut strangers = self.strangers.lock();
        let count = strangers.len();
        let oldest = strangers.first_entry().filter(|oldest| is_due(count, oldest.get().since.elapsed()));
        let Some(Stranger { peer, close, .. }) = oldest.map(|oldest| oldest.remove()) else { return false };
        drop(strangers);
        info!("closed the connection from {peer}, which had not logged in ({setting})");
        close.cancel();
        true
    }
}

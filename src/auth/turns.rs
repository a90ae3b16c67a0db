//! One password check at a time for each name and address.
//!
//! A flood of guesses then holds one place among those who wait for a check, however many connections it has. Nobody
//! is ever locked out.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

type Lock = tokio::sync::Mutex<()>;

#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<(String, IpAddr), Weak<Lock>>>);

/// An attempt's place among those for the same name from the same address.
pub(super) struct Line(Arc<Lock>);

impl Turns {
    pub fn line(&self, user: &str, address: IpAddr) -> Line {
        let mut lines = self.0.lock();
        // Only before the map would grow, so that each attempt pays a constant share.
        if lines.len() == lines.capacity() {
            lines.retain(|_, line| line.strong_count() > 0);
            let live = lines.len();
            lines.reserve(live);
        }
        // A directory ignores letter case and spaces, so spelling a name anew must not earn another turn.
        let letters = user.chars().filter(|it| !it.is_whitespace()).flat_map(char::to_lowercase);
        let known = lines.entry((letters.take(super::identity::MAX_NAME_BYTES).collect(), address)).or_default();
        let lock = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&lock);
        Line(lock)
    }
}

impl Line {
    pub async fn turn(&self) -> OwnedMutexGuard<()> {
        Arc::clone(&self.0).lock_owned().await
    }

    /// About how many other attempts have not been answered yet.
    pub fn others(&self) -> usize {
        Arc::strong_count(&self.0) - 1
    }
}

//! Stays awake for what is likely to come at once, such as the next request of a client that never pauses.
//!
//! Waking a thread takes longer than such a client does, and JDBC 2.3 makes a call for every row.

use std::pin::pin;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

const LONGEST: Duration = Duration::from_micros(500);
/// How long nothing lingers once the cores were found busy: a thread offered its own, and lost it for [`LONGEST`].
const REST: Duration = Duration::from_millis(25);

/// One connection at a time lingers, so it takes at most one core. It holds when the cores were last found busy.
static TURN: Mutex<Option<Instant>> = Mutex::const_new(None);

/// For one kind of wait. It lingers only if the last was short.
#[derive(Default)]
pub struct Linger {
    was_short: bool,
}

impl Linger {
    pub async fn wait_for<T>(&mut self, awaited: impl Future<Output = T>) -> T {
        let (mut awaited, started) = (pin!(awaited), Instant::now());
        let outcome = tokio::select! {
            biased;
            outcome = &mut awaited => outcome,
            () = spin(started), if self.was_short => awaited.await,
        };
        self.was_short = started.elapsed() < LONGEST;
        outcome
    }
}

async fn spin(started: Instant) {
    let Ok(mut found_busy) = TURN.try_lock() else { return };
    let mut now = started;
    while now - started < LONGEST && found_busy.is_none_or(|at| now - at > REST) {
        std::thread::yield_now();
        let offered = std::mem::replace(&mut now, Instant::now());
        if now - offered > LONGEST {
            *found_busy = Some(now);
        }
        // The runtime looks at its sockets before it comes back to a task that has yielded.
        tokio::task::yield_now().await;
    }
}

//! What ends sessions and operations when their clients do not: idle timeouts, and shutdown.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tokio::time::sleep;
use tracing::info;

use super::{Gateway, Operation};
use crate::error::ErrorKind;

const DRAIN_POLL: Duration = Duration::from_millis(20);
/// How long the client of a statement that ended during a shutdown has to ask again. dbt and Superset poll every 5 s.
const TIME_TO_COLLECT: Duration = Duration::from_secs(6);
/// How long a client that was just active has for its next request.
const TIME_TO_GO_ON: Duration = Duration::from_millis(500);

impl Gateway {
    /// Closes what is idle, for as long as it is polled.
    pub async fn close_idle(&self) {
        let server = &self.settings().server;
        let Some(shortest) = server.idle_session_timeout.into_iter().chain(server.idle_operation_timeout).min() else {
            return;
        };
        loop {
            sleep((shortest / 4).clamp(Duration::from_millis(10), Duration::from_secs(60))).await;
            self.close_idle_at(Instant::now());
        }
    }

    pub(super) fn close_idle_at(&self, now: Instant) {
        let server = &self.settings().server;
        let has_expired =
            |since: Instant, timeout: Option<Duration>| timeout.is_some_and(|timeout| now - since >= timeout);
        let mut at_work = HashSet::new();
        for operation in self.all_operations() {
            match operation.idle_since() {
                None => drop(at_work.insert(operation.session().handle().id)),
                Some(since) if has_expired(since, server.idle_operation_timeout) => {
                    info!("closed statement {}, which was idle", operation.handle().id);
                    self.remove_operation(&operation, "hive.server2.idle.operation.timeout");
                }
                Some(_) => {}
            }
        }
        let sessions = self.sessions.iter().filter(|session| !at_work.contains(session.key()));
        let expired = sessions.filter(|session| has_expired(session.last_active(), server.idle_session_timeout));
        for session in expired.map(|session| Arc::clone(&session)).collect::<Vec<_>>() {
            info!("closed session {} of {}, which was idle", session.handle().id, session.user());
            self.remove_session(&session, "hive.server2.idle.session.timeout");
        }
    }

    /// Takes no new work. Returns once the running statements have ended, and their clients have had
    /// the time to collect the results.
    pub async fn drain(&self) {
        self.draining.store(true, Ordering::SeqCst);
        let running: HashSet<_> = self.unended().map(|operation| operation.handle().id).collect();
        if !running.is_empty() {
            info!("waiting for {}", crate::progress::phrases::count(running.len() as u64, "running statement"));
        }
        let is_wanted = |operation: &Arc<Operation>| {
            let grace = if running.contains(&operation.handle().id) { TIME_TO_COLLECT } else { TIME_TO_GO_ON };
            !operation.state().has_ended() || operation.idle_since().is_none_or(|since| since.elapsed() < grace)
        };
        while self.all_operations().iter().any(is_wanted) {
            sleep(DRAIN_POLL).await;
        }
        self.let_clients_leave().await;
    }

    /// Fails the statements that are still running, waits for those that are committing, and closes every session.
    pub async fn stop(&self) {
        self.draining.store(true, Ordering::SeqCst);
        let error = ErrorKind::ShuttingDown.error("The server shut down before the statement ended.");
        let interrupt_all = || self.unended().inspect(|operation| operation.interrupt(error.clone())).count();
        if interrupt_all() > 0 {
            while interrupt_all() > 0 {
                sleep(DRAIN_POLL).await;
            }
            self.let_clients_leave().await;
        }
        for session in self.all_sessions() {
            self.remove_session(&session, "the server's shutdown");
        }
    }

    /// A client that has its answer goes on to read the log and to close, and reports an error if it cannot.
    async fn let_clients_leave(&self) {
        let deadline = Instant::now() + TIME_TO_GO_ON;
        while Instant::now() < deadline && self.sessions.iter().any(|it| it.last_active().elapsed() < TIME_TO_GO_ON) {
            sleep(DRAIN_POLL).await;
        }
    }

    pub(super) fn unended(&self) -> impl Iterator<Item = Arc<Operation>> {
        self.all_operations().into_iter().filter(|operation| !operation.state().has_ended())
    }
}

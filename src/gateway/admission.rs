//! A statement's wait for its turn to run, and what its log says meanwhile.

use std::pin::pin;
use std::time::{Duration, Instant};

use tokio::time::timeout;
use tracing::info;

use super::queue::Ticket;
use super::{Gateway, Operation, State};
use crate::error::{Result, bail};
use crate::history::Phase;
use crate::progress::phrases;

/// A waiting statement looks at its place after a tenth of the time that it has waited, within these bounds.
const SHORTEST_LOOK: Duration = Duration::from_millis(50);
const LONGEST_LOOK: Duration = Duration::from_secs(1);
/// A place is logged once it has moved by one part in this many, or each start would add a line to every waiting log.
const PARTS_OF_A_PLACE: usize = 20;

impl Gateway {
    pub(super) fn join_queue(&self, operation: &Operation) -> Result<Ticket> {
        let room = self.settings().server.max_queued_statements;
        let Some(ticket) = self.running.join(operation.session().user(), room, operation.ended()) else {
            bail!(
                NoRoom,
                "The queue is full: tailgate.statement.max.queued is {room}. Try again when other statements have ended."
            );
        };
        Ok(ticket)
    }

    /// For a query that gave up its slot while nobody fetched its rows.
    pub(super) async fn resume(&self, operation: &Operation) -> Ticket {
        let mut slot = pin!(self.running.enter(operation.session().user(), operation.ended()));
        if let Ok(slot) = timeout(SHORTEST_LOOK, &mut slot).await {
            return slot;
        }
        info!("Its reader is back, and it waits in the queue for the slot that it gave up");
        operation.statement().enter(Phase::Queued);
        let slot = slot.await;
        operation.statement().enter(Phase::Streaming);
        slot
    }

    pub(super) async fn wait_for_turn(&self, operation: &Operation, ticket: &mut Ticket) {
        let Some(mut logged) = ticket.place() else { return skip_queue(operation) };
        let (planning, queued) = (phrases::duration(operation.elapsed()), Instant::now());
        let limit = self.settings().server.max_running_statements;
        info!(
            "Planned in {planning}, and now at place {logged} in the queue: tailgate.statement.max.running is {limit}"
        );
        operation.advance(State::Queued);
        while timeout((queued.elapsed() / 10).clamp(SHORTEST_LOOK, LONGEST_LOOK), ticket.admitted()).await.is_err() {
            if let Some(place) = ticket.place().filter(|place| place.abs_diff(logged) * PARTS_OF_A_PLACE >= logged) {
                info!("Now at place {place} in the queue");
                logged = place;
            }
        }
        info!("Left the queue after {}", phrases::duration(queued.elapsed()));
        operation.advance(State::Running);
    }
}

pub(super) fn skip_queue(operation: &Operation) {
    info!("Planned in {}, with no wait in the queue", phrases::duration(operation.elapsed()));
    operation.advance(State::Running);
}

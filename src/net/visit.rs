//! One connection, as its port's limits see it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use super::crowd::{Crowd, Member};
use super::lobby::Seat;
use crate::error::{Error, ErrorKind, Result};

pub(super) const STALL_KEY: &str = "tailgate.connection.stall.timeout";
/// What any connection may hold of a request, and all that one may hold before its login.
pub const SMALL_MESSAGE: usize = 64 << 10;

pub struct Visit {
    pub peer: IpAddr,
    /// How long a request may take to arrive.
    pub patience: Duration,
    /// Whether bytes have come since HTTP last had a whole request.
    pub(super) is_receiving: watch::Sender<bool>,
    standing: Mutex<Standing>,
    crowd: Arc<Crowd>,
    budget: Arc<Semaphore>,
}

enum Standing {
    Stranger { _seat: Seat },
    Admitted { _member: Member },
}

impl Visit {
    pub(super) fn new(peer: IpAddr, patience: Duration, seat: Seat, crowd: Arc<Crowd>, budget: Arc<Semaphore>) -> Self {
        Self {
            peer,
            patience,
            is_receiving: watch::Sender::new(false),
            standing: Mutex::new(Standing::Stranger { _seat: seat }),
            crowd,
            budget,
        }
    }

    /// Says that the client has logged in. From now on it may be silent between requests for as long as it likes.
    pub fn admit(&self, user: &str) -> Result<()> {
        if !self.is_admitted() {
            *self.standing.lock() = Standing::Admitted { _member: self.crowd.join(user)? };
        }
        Ok(())
    }

    pub fn is_admitted(&self) -> bool {
        matches!(*self.standing.lock(), Standing::Admitted { .. })
    }

    pub fn allowance(&self) -> Allowance {
        Allowance { budget: Arc::clone(&self.budget), held: Vec::new(), bytes: SMALL_MESSAGE }
    }

    pub fn stalled(&self) -> Error {
        let time = humantime::format_duration(self.patience);
        ErrorKind::LimitExceeded.error(format!("The request did not arrive within {time} of its start ({STALL_KEY})."))
    }
}

/// A request's share of the memory that a port has for large requests on their way. Dropping it gives the share back.
pub struct Allowance {
    budget: Arc<Semaphore>,
    held: Vec<OwnedSemaphorePermit>,
    bytes: usize,
}

impl Allowance {
    /// Does not wait, because two requests that each held half of the budget would wait for each other.
    pub fn cover(&mut self, bytes: usize) -> Result<()> {
        while self.bytes < bytes {
            let permit = Arc::clone(&self.budget).try_acquire_many_owned(SMALL_MESSAGE as u32);
            let busy = |_| ErrorKind::LimitExceeded.error("Too many large requests are arriving at once. Try again.");
            self.held.push(permit.map_err(busy)?);
            self.bytes += SMALL_MESSAGE;
        }
        Ok(())
    }
}

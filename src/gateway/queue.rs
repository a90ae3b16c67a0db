//! A number of slots, shared fairly between users, and the line of each user who waits for one.
//!
//! A free slot goes to the user who holds the fewest, and among equals to the one whose last turn is longest ago.
//!
//! Invariant: while the lock is free, nobody waits who could have a slot.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

/// One slot in this many is kept for users who hold none, since a slot is never taken back.
const SLOTS_PER_RESERVED: usize = 8;

pub(super) struct Queue {
    slots: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Of the users who hold a slot or wait for one.
    lines: HashMap<Arc<str>, Line>,
    taken: usize,
    /// Numbers the tickets and the turns.
    clock: u64,
}

#[derive(Default)]
struct Line {
    taken: usize,
    /// When the user last took or left a slot, or else came.
    last_turn: u64,
    /// Those of [`Queue::enter`]. They go before `waiting`, and have no place.
    ahead: VecDeque<Waiter>,
    waiting: VecDeque<Waiter>,
}

struct Waiter {
    number: u64,
    admit: oneshot::Sender<()>,
    /// Cancelled a moment before its ticket is dropped, from when on it takes no room.
    given_up: CancellationToken,
}

/// A place in a line, and then a slot. Dropping it gives up either.
pub(super) struct Ticket {
    queue: Arc<Queue>,
    user: Arc<str>,
    number: u64,
    /// `None` once it is known to have a slot.
    admission: Option<oneshot::Receiver<()>>,
}

impl Queue {
    pub fn new(slots: usize) -> Arc<Self> {
        Arc::new(Self { slots, state: Mutex::default() })
    }

    /// `None` if it would have to wait, and there is no `room` for that.
    pub fn join(self: &Arc<Self>, user: &str, room: usize, given_up: &CancellationToken) -> Option<Ticket> {
        let mut state = self.state.lock();
        let is_taken_in = self.has_slot_for(&state, user) || state.has_room_for(user, room);
        is_taken_in.then(|| self.issue(&mut state, user, |line| &mut line.waiting, given_up))
    }

    /// Waits for a slot ahead of the user's own line, and is never refused.
    pub async fn enter(self: &Arc<Self>, user: &str, given_up: &CancellationToken) -> Ticket {
        let mut ticket = self.issue(&mut self.state.lock(), user, |line| &mut line.ahead, given_up);
        ticket.admitted().await;
        ticket
    }

    fn issue(
        self: &Arc<Self>,
        state: &mut State,
        user: &str,
        part: fn(&mut Line) -> &mut VecDeque<Waiter>,
        given_up: &CancellationToken,
    ) -> Ticket {
        let (is_admitted, number, user) = (self.has_slot_for(state, user), state.tick(), Arc::from(user));
        let line = state.lines.entry(Arc::clone(&user)).or_insert(Line { last_turn: number, ..Line::default() });
        let admission = if is_admitted {
            (line.taken, line.last_turn, state.taken) = (line.taken + 1, number, state.taken + 1);
            None
        } else {
            let (admit, admission) = oneshot::channel();
            part(line).push_back(Waiter { number, admit, given_up: given_up.clone() });
            Some(admission)
        };
        Ticket { queue: Arc::clone(self), user, number, admission }
    }

    fn has_slot_for(&self, state: &State, user: &str) -> bool {
        self.admits(state.taken, state.lines.get(user).map_or(0, |line| line.taken))
    }

    fn admits(&self, taken: usize, taken_by_user: usize) -> bool {
        taken < self.slots - if taken_by_user == 0 { 0 } else { self.slots / SLOTS_PER_RESERVED }
    }

    fn hand_out(&self, state: &mut State) {
        loop {
            let now = state.tick();
            let next = state.lines.values_mut().filter(|line| line.is_waiting()).min_by_key(|line| line.rank());
            let Some(line) = next.filter(|line| self.admits(state.taken, line.taken)) else { return };
            (line.taken, line.last_turn, state.taken) = (line.taken + 1, now, state.taken + 1);
            let waiter = line.ahead.pop_front().or_else(|| line.waiting.pop_front()).expect("the line is waiting");
            waiter.admit.send(()).expect("a ticket leaves its line before it goes");
        }
    }
}

impl State {
    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// So that nobody can fill the queue against the others, a full one still takes a user who has less than an equal
    /// share of it, until it holds twice as many.
    fn has_room_for(&self, user: &str, room: usize) -> bool {
        if self.lines.values().map(|line| line.waiting.len()).sum::<usize>() < room {
            return true;
        }
        let length = |line: &Line| line.waiting.iter().filter(|waiter| !waiter.given_up.is_cancelled()).count();
        let others = self.lines.iter().filter(|(name, _)| &***name != user).map(|(_, line)| length(line));
        let (own, others) = (self.lines.get(user).map_or(0, length), Vec::from_iter(others.filter(|it| *it > 0)));
        let all = own + others.iter().sum::<usize>();
        all < room || (own < room.div_ceil(others.len() + 1) && all < room.saturating_mul(2))
    }
}

impl Line {
    fn is_waiting(&self) -> bool {
        !self.ahead.is_empty() || !self.waiting.is_empty()
    }

    fn rank(&self) -> (usize, u64) {
        (self.taken, self.last_turn)
    }
}

impl Ticket {
    pub fn has_slot(&self) -> bool {
        self.admission.is_none()
    }

    /// It may be dropped and called again.
    pub async fn admitted(&mut self) {
        if let Some(admission) = &mut self.admission {
            admission.await.expect("a waiter is admitted, or removed by its ticket");
            self.admission = None;
        }
    }

    /// Counting from 1, if the users take turns from now on. `None` once it has a slot.
    pub fn place(&self) -> Option<usize> {
        let state = self.queue.state.lock();
        let own = &state.lines[&self.user];
        let rounds = self.index_in(&own.waiting)?;
        let before = |line: &Line| line.waiting.len().min(rounds + usize::from(line.rank() < own.rank()));
        Some(state.lines.values().map(before).sum::<usize>() + 1)
    }

    fn index_in(&self, waiters: &VecDeque<Waiter>) -> Option<usize> {
        waiters.binary_search_by_key(&self.number, |waiter| waiter.number).ok()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let state = &mut *self.queue.state.lock();
        let now = state.tick();
        let line = state.lines.get_mut(&self.user).expect("a line lasts as long as its tickets");
        let leave = |waiters: &mut VecDeque<Waiter>| waiters.remove(self.index_in(waiters)?);
        if leave(&mut line.ahead).or_else(|| leave(&mut line.waiting)).is_none() {
            (line.taken, line.last_turn, state.taken) = (line.taken - 1, now, state.taken - 1);
        }
        if line.taken == 0 && !line.is_waiting() {
            state.lines.remove(&self.user);
        }
        self.queue.hand_out(state);
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    /// A ticket for each letter, which is its user.
    fn join(queue: &Arc<Queue>, users: &str, room: usize) -> Vec<Ticket> {
        users.chars().filter_map(|user| queue.join(&user.to_string(), room, &CancellationToken::new())).collect()
    }

    fn users<'a>(tickets: impl IntoIterator<Item = &'a Ticket>) -> String {
        tickets.into_iter().map(|ticket| &*ticket.user).collect()
    }

    fn running(tickets: &[Ticket]) -> String {
        users(tickets.iter().filter(|ticket| ticket.place().is_none()))
    }

    #[test]
    fn users_take_turns_in_the_order_that_their_places_foretell() {
        let queue = Queue::new(1);
        let mut tickets = join(&queue, "aaaabbc", 10);
        tickets.sort_by_key(Ticket::place);
        assert_eq!(users(&tickets), "abcabaa");
        assert!(tickets[1..].iter().map(|ticket| ticket.place().unwrap()).eq(1..7));
        while !tickets.is_empty() {
            assert_eq!((tickets[0].place(), running(&tickets).len()), (None, 1));
            tickets.remove(0);
        }
        assert!(queue.state.lock().lines.is_empty());
    }

    #[test]
    fn users_who_come_and_go_do_not_starve_one_who_stays() {
        let queue = Queue::new(1);
        let mut tickets = join(&queue, "bac", 10);
        tickets.remove(0);
        tickets.extend(join(&queue, "b", 10));
        assert_eq!(running(&tickets), "a");
    }

    #[test]
    fn one_user_cannot_take_every_slot_and_gives_way_until_the_shares_are_equal() {
        let queue = Queue::new(8);
        let mut tickets = join(&queue, "aaaaaaaaaaaabbbbbb", 100);
        assert_eq!(running(&tickets), "aaaaaaab");
        tickets.drain(..5);
        assert_eq!(running(&tickets), "aaabbbb");
    }

    #[test]
    fn a_full_queue_takes_only_users_below_their_share_and_stays_bounded() {
        let queue = Queue::new(1);
        assert_eq!(users(&join(&queue, "aaaaaaabbbcdefg", 4)), "aaaaabbcd");
    }

    #[test]
    fn a_statement_that_has_given_up_takes_no_room() {
        let (queue, given_up) = (Queue::new(1), CancellationToken::new());
        let _tickets = [queue.join("a", 1, &given_up), queue.join("a", 1, &given_up)];
        assert!(join(&queue, "a", 1).is_empty());
        given_up.cancel();
        assert_eq!(join(&queue, "a", 1).len(), 1);
    }

    #[test]
    fn entering_is_never_refused_and_goes_first() {
        let (queue, given_up) = (Queue::new(1), CancellationToken::new());
        let mut tickets = join(&queue, "aa", 1);
        let mut entering = Box::pin(queue.enter("a", &given_up));
        assert!(entering.as_mut().now_or_never().is_none());
        tickets.remove(0);
        let entered = entering.now_or_never().unwrap();
        assert_eq!(tickets[0].place(), Some(1));
        drop(entered);
        assert_eq!(tickets[0].place(), None);
    }
}

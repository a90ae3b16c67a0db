//! The connections that have logged in, on all ports. They leave descriptors for files, and for each other.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::error::{Result, bail};

/// A quarter of the descriptors, up to this many, is for files and for connections that have not logged in.
const MOST_RESERVED: usize = 8192;
/// The last such share of the places is for users who hold less than that share.
const SHARES: usize = 8;
/// A session may have a second connection, to cancel with, and HTTP clients keep a few with no session.
const SPARE_CONNECTIONS: usize = 256;

pub(super) struct Crowd {
    most: usize,
    most_of_a_user: usize,
    counts: Mutex<(usize, HashMap<String, usize>)>,
}

/// Dropping it leaves the crowd.
pub(super) struct Member(Arc<Crowd>, String);

impl Crowd {
    pub fn new(descriptors: usize, sessions_of_a_user: usize) -> Self {
        Self {
            most: descriptors - (descriptors / 4).min(MOST_RESERVED),
            most_of_a_user: sessions_of_a_user.saturating_mul(2).saturating_add(SPARE_CONNECTIONS),
            counts: Mutex::default(),
        }
    }

    pub fn join(self: &Arc<Self>, user: &str) -> Result<Member> {
        let (all, by_user) = &mut *self.counts.lock();
        let (own, share) = (by_user.get(user).copied().unwrap_or(0), self.most / SHARES);
        if own >= self.most_of_a_user {
            bail!(
                NoRoom,
                "This user has {own} connections, too many for tailgate.user.max.sessions. Close some first."
            );
        }
        if *all >= self.most - if own < share { 0 } else { share } {
            bail!(
                NoRoom,
                "The server has {all} connections, {own} of them this user's, and is near its limit on open files."
            );
        }
        *all += 1;
        by_user.insert(user.to_owned(), own + 1);
        Ok(Member(Arc::clone(self), user.to_owned()))
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        let (all, by_user) = &mut *self.0.counts.lock();
        *all -= 1;
        match by_user.get_mut(&self.1) {
            Some(own @ 2..) => *own -= 1,
            _ => drop(by_user.remove(&self.1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_user_leaves_room_for_others_and_all_leave_room_for_files() {
        let crowd = Arc::new(Crowd::new(256, 20_000));
        let take_all = |user| Vec::from_iter(std::iter::from_fn(|| crowd.join(user).ok()));
        let (first, second, third) = (take_all("ana"), take_all("ben"), take_all("cy"));
        assert_eq!([first.len(), second.len(), third.len()], [168, 24, 0]);
        drop((first, second));
        assert_eq!(*crowd.counts.lock(), (0, HashMap::new()));
    }
}

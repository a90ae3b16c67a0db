//! Logins that succeeded a moment ago, since HTTP clients send their password with every request.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Account;

type Key = [u8; 32];

pub(super) struct Recent {
    secret: Uuid,
    accounts: Mutex<HashMap<Key, (Instant, Account)>>,
}

impl Default for Recent {
    fn default() -> Self {
        Self { secret: Uuid::new_v4(), accounts: Mutex::default() }
    }
}

impl Recent {
    pub fn key(&self, parts: &[&str]) -> Key {
        let start = Sha256::new_with_prefix(self.secret);
        parts
            .iter()
            .fold(start, |hash, part| hash.chain_update(part.len().to_le_bytes()).chain_update(part))
            .finalize()
            .into()
    }

    pub fn get(&self, key: &Key) -> Option<Account> {
        self.accounts.lock().get(key).filter(|(until, _)| *until > Instant::now()).map(|(_, account)| account.clone())
    }

    pub fn keep(&self, key: Key, account: Account, time: Option<Duration>) -> Account {
        let (mut accounts, now) = (self.accounts.lock(), Instant::now());
        accounts.retain(|_, (until, _)| *until > now);
        accounts.extend(time.and_then(|time| now.checked_add(time)).map(|until| (key, (until, account.clone()))));
        account
    }
}

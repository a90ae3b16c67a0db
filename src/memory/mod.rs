//! What each statement really holds, and whether it may take more.
//!
//! DataFusion's pool knows only what operators report, which leaves out values, windows and planning. So the
//! allocator counts every block for the statement that made it. An allocator cannot fail, so a statement is stopped
//! at its next [`check`], and code that makes much out of little asks first, with [`expect`].

mod account;
mod allocator;
mod release;

use std::cell::Cell;

pub use self::account::{Account, Budget};
pub use self::allocator::{Allocator, total};
pub use self::release::Releaser;
use crate::error::{Result, bail};

/// Less than this is left for the next [`check`] to find, so that loops over rows can ask for next to nothing.
const WORTH_ASKING_BYTES: usize = 1 << 20;
/// A constant that needs more is left for the job to work out, because planning copies it many times, and prints it.
const MOST_FOLDED_BYTES: usize = 8 << 20;

thread_local! {
    static IS_FOLDING: Cell<bool> = const { Cell::new(false) };
}

/// Fails if the statement that this thread works for has been stopped, or holds more than it may.
pub fn check() -> Result<()> {
    Account::with_current(|account| account.check_stop().and_then(|()| account.admit(0))).unwrap_or(Ok(()))
}

/// Fails if that statement has been stopped.
pub fn check_stop() -> Result<()> {
    Account::with_current(Account::check_stop).unwrap_or(Ok(()))
}

/// Fails unless that statement has room for this many more bytes.
#[inline]
pub fn expect(bytes: usize) -> Result<()> {
    if bytes < WORTH_ASKING_BYTES { Ok(()) } else { ask(bytes) }
}

fn ask(bytes: usize) -> Result<()> {
    if bytes > MOST_FOLDED_BYTES && IS_FOLDING.get() {
        bail!(OutOfMemory, "A constant is too large to be worked out while planning.");
    }
    Account::with_current(|account| account.admit(bytes)).unwrap_or(Ok(()))
}

/// Runs `work`, which evaluates constants while planning and leaves alone those that fail. Large ones fail.
pub fn folding<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_FOLDING.set(self.0);
        }
    }
    let _restore = Restore(IS_FOLDING.replace(true));
    work()
}

/// The size of a buffer that each task of the statement keeps: `usual`, or less if memory is short.
pub fn buffer_size(usual: usize) -> usize {
    Account::with_current(|account| usual.min(account.budget().for_task() / 6)).unwrap_or(usual)
}

//! Ctrl-C cancels the running statement. A second one, or a signal to end, leaves at once.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::signal::unix::{SignalKind, signal};

use crate::error::{Error, Result};
use crate::hs2::client::{Submitted, Target};

/// A shell's status for a program that a signal ended is this plus the signal's number.
pub(super) const SIGNALLED: u8 = 128;

pub(super) struct Interrupts(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    running: Option<Submitted>,
    is_interrupted: bool,
}

impl Interrupts {
    /// `temporary` is a folder that must not outlast the process.
    pub fn listen(target: Target, temporary: Option<PathBuf>) -> Result<Self> {
        let failed = |cause| Error::io("listen for signals", cause);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().map_err(failed)?;
        let listen = |kind| runtime.block_on(async { signal(kind) }).map_err(failed);
        let (mut interrupt, mut terminate, mut hang_up) =
            (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?, listen(SignalKind::hangup())?);
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        let until_the_end = async move {
            loop {
                tokio::select! {
                    _ = interrupt.recv() => {}
                    _ = terminate.recv() => return SignalKind::terminate(),
                    _ = hang_up.recv() => return SignalKind::hangup(),
                }
                let mut state = shared.lock();
                if std::mem::replace(&mut state.is_interrupted, true) {
                    return SignalKind::interrupt();
                }
                if let Some((statement, target)) = state.running.clone().zip(Some(target.clone())) {
                    // If the server cannot be reached, the statement's own connection says so.
                    std::thread::spawn(move || target.cancel(&statement).ok());
                }
            }
        };
        std::thread::spawn(move || {
            let ending = runtime.block_on(until_the_end);
            temporary.map(std::fs::remove_dir_all);
            // The server cancels the statements of a connection that closes.
            std::process::exit(i32::from(SIGNALLED) + ending.as_raw_value());
        });
        Ok(Self(state))
    }

    /// Says which statement Ctrl-C is to cancel.
    pub fn aim_at(&self, statement: Option<Submitted>) {
        self.0.lock().running = statement;
    }

    pub fn has_come(&self) -> bool {
        self.0.lock().is_interrupted
    }

    pub fn forget(&self) {
        self.0.lock().is_interrupted = false;
    }
}

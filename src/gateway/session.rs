//! A session: who it is, and what its statements have set for those that follow.

use std::collections::{BTreeMap, HashSet};
use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Instant, SystemTime};

use parking_lot::Mutex;

use super::Handle;
use crate::auth::Identity;
use crate::catalog::Catalog;
use crate::error::{Result, bail};
use crate::ids::{OperationId, SessionId};
use crate::oplog::{LogFolder, SessionFolder};
use crate::settings::SessionSettings;
use crate::sql::TemporaryViews;

/// What a door needs to remember about a session's client.
#[derive(Clone, Copy, Debug, Default)]
pub struct Client {
    pub protocol_version: i32,
    pub is_jdbc: bool,
    pub opened_as_dbt: bool,
    pub is_rest: bool,
    pub address: Option<IpAddr>,
}

impl Client {
    pub fn name(self) -> &'static str {
        match self {
            Self { is_rest: true, .. } => "REST",
            Self { is_jdbc: true, .. } => "JDBC",
            Self { opened_as_dbt: true, .. } => "dbt",
            _ => "Thrift",
        }
    }
}

/// What a statement is read against. It keeps the one that it started with, whatever others change meanwhile.
#[derive(Clone)]
pub(super) struct Context {
    pub database: String,
    pub settings: SessionSettings,
    pub temporary_views: TemporaryViews,
}

pub struct Session {
    handle: Handle<SessionId>,
    identity: Identity,
    /// With the rights of that identity.
    catalog: Catalog,
    client: Client,
    /// What `RESET` goes back to.
    opened_with: Arc<Context>,
    context: Mutex<Arc<Context>>,
    log_folder: Arc<SessionFolder>,
    /// `None` once the session is closed.
    operations: Mutex<Option<HashSet<OperationId>>>,
    total_operations: AtomicU64,
    opened_at: SystemTime,
    last_active: Mutex<Instant>,
}

impl Session {
    pub(super) fn new(
        identity: Identity,
        catalog: Catalog,
        client: Client,
        context: Context,
        logs: &LogFolder,
    ) -> Self {
        let (handle, context) = (Handle::new(SessionId::generate()), Arc::new(context));
        Self {
            handle,
            identity,
            catalog,
            client,
            opened_with: Arc::clone(&context),
            context: Mutex::new(context),
            log_folder: logs.session(handle.id),
            operations: Mutex::new(Some(HashSet::new())),
            total_operations: AtomicU64::new(0),
            opened_at: SystemTime::now(),
            last_active: Mutex::new(Instant::now()),
        }
    }

    pub fn handle(&self) -> Handle<SessionId> {
        self.handle
    }

    pub fn user(&self) -> &str {
        &self.identity.name
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn client(&self) -> Client {
        self.client
    }

    pub fn opened_at(&self) -> SystemTime {
        self.opened_at
    }

    /// With the closed ones.
    pub fn total_operations(&self) -> u64 {
        self.total_operations.load(Ordering::Relaxed)
    }

    /// Without their secrets.
    pub fn shown_settings(&self) -> BTreeMap<String, String> {
        self.context().settings.shown()
    }

    pub(super) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    pub(super) fn context(&self) -> Arc<Context> {
        Arc::clone(&self.context.lock())
    }

    pub(super) fn first_settings(&self) -> &SessionSettings {
        &self.opened_with.settings
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Context) -> T) -> T {
        change(Arc::make_mut(&mut self.context.lock()))
    }

    pub(super) fn log_folder(&self) -> &Arc<SessionFolder> {
        &self.log_folder
    }

    /// Fails if the session has closed since it was looked up, so that no operation outlives it.
    pub(super) fn adopt(&self, operation: OperationId, limit: NonZeroUsize) -> Result<()> {
        let Some(operations) = &mut *self.operations.lock() else {
            bail!(InvalidSession, "Invalid SessionHandle {}: it was closed. Reconnect.", self.handle.id);
        };
        if operations.len() >= limit.get() {
            bail!(
                NoRoom,
                "The session has as many open statements as tailgate.session.max.operations allows ({limit}). \
                 Close the statements or cursors that are done."
            );
        }
        operations.insert(operation);
        self.total_operations.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    pub(super) fn release(&self, operation: OperationId) {
        self.operations.lock().as_mut().map(|operations| operations.remove(&operation));
    }

    /// Returns the operations that were still open.
    pub(super) fn close(&self) -> HashSet<OperationId> {
        self.operations.lock().take().unwrap_or_default()
    }

    pub(super) fn touch(&self) {
        *self.last_active.lock() = Instant::now();
    }

    pub fn last_active(&self) -> Instant {
        *self.last_active.lock()
    }
}

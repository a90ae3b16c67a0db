//! Sessions and their operations: everything that a client can ask, whichever door it came through.
//!
//! Invariant: no Thrift or HTTP type appears here.

mod admission;
mod answer;
mod catalog_calls;
mod changes;
mod commands;
mod create_statement;
mod describe;
mod execution;
mod handle;
mod hive_types;
mod info;
mod jdbc_types;
mod lifetimes;
mod operation;
mod owners;
mod pattern;
mod queue;
mod results;
mod retry;
mod session;
mod show;
#[cfg(test)]
mod tests;
mod threads;
mod unread;
mod writes;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dashmap::DashMap;

pub use self::catalog_calls::CatalogCall;
pub use self::execution::Wait;
pub use self::handle::Handle;
pub use self::hive_types::HiveType;
pub use self::info::Info;
pub use self::operation::{Operation, State};
pub use self::pattern::Pattern;
use self::queue::Queue;
use self::results::ResultMemory;
pub use self::results::{Orientation, first_rows};
use self::session::Context;
pub use self::session::{Client, Session};
use self::threads::PLANNING_THREADS;
pub use self::threads::Threads;
use crate::auth::{self, Authenticator, Identity};
use crate::catalog::{Catalog, DEFAULT_DATABASE};
use crate::engine::{Engine, MemoryUse};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::history::Recorder;
use crate::ids::{OperationId, SessionId};
use crate::oplog::LogFolder;
use crate::settings::{Bytes, Settings};

const PROXY_KEYS: [&str; 2] = ["hive.server2.proxy.user", "kyuubi.session.proxy.user"];

/// What a gateway is built from.
pub struct Parts {
    pub settings: Settings,
    pub authenticator: Arc<Authenticator>,
    pub catalog: Catalog,
    pub engine: Engine,
    /// It follows the listener that `engine` posts to.
    pub recorder: Arc<Recorder>,
    pub logs: LogFolder,
    /// Where statements are planned and run, away from the threads that answer clients.
    pub threads: Threads,
}

pub struct Gateway {
    parts: Parts,
    sessions: DashMap<SessionId, Arc<Session>>,
    /// A session can span connections, and requests about an operation do not name its session.
    operations: DashMap<OperationId, Arc<Operation>>,
    sessions_by_user: DashMap<String, usize>,
    /// A slot of the first is a thread to plan on, and one of the second the right to run a job.
    planning: Arc<Queue>,
    running: Arc<Queue>,
    result_memory: Arc<ResultMemory>,
    draining: AtomicBool,
}

pub struct Login {
    pub identity: Identity,
    pub client: Client,
    /// Settings, bare or after `set:`, and the keys `use:catalog`, `use:database` and `hive.server2.proxy.user`.
    pub configuration: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Submission {
    pub text: String,
    /// Settings for this statement alone.
    pub overlay: BTreeMap<String, String>,
    pub timeout: Option<Duration>,
}

impl Gateway {
    pub fn new(parts: Parts) -> Self {
        let server = &parts.settings.server;
        let result_memory = server.result_memory_limit.unwrap_or(Bytes(parts.engine.memory().limit.0 / 4));
        Self {
            planning: Queue::new(PLANNING_THREADS),
            running: Queue::new(server.max_running_statements.get()),
            result_memory: ResultMemory::new(result_memory),
            sessions_by_user: DashMap::new(),
            sessions: DashMap::new(),
            operations: DashMap::new(),
            draining: AtomicBool::new(false),
            parts,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.parts.settings
    }

    /// The host and port of its Thrift door.
    pub fn address(&self) -> &str {
        self.parts.recorder.gateway()
    }

    pub async fn open_session(&self, login: Login) -> Result<Handle<SessionId>> {
        self.refuse_if_draining()?;
        let Login { identity, client, mut configuration } = login;
        let [catalog, database] = ["use:catalog", "use:database"].map(|key| configuration.remove(key));
        // With any prefix, since one that was passed over would leave the session with the caller's own rights.
        let is_proxy_key = |key: &str| PROXY_KEYS.contains(&key.rsplit(':').next().unwrap_or(key));
        let proxied = configuration.extract_if(.., |key, _| is_proxy_key(key)).map(|(_, user)| user).max();
        let identity = self.authenticator().act_as(identity, proxied.as_deref().unwrap_or_default()).await?;
        auth::check_name(&identity.name)?;
        let mut settings = self.settings().session.clone();
        configuration
            .iter()
            .try_for_each(|(key, value)| settings.set(key.strip_prefix("set:").unwrap_or(key), value))?;
        catalog.as_deref().map_or(Ok(()), crate::sql::check_catalog)?;
        let database = database.as_deref().filter(|name| !name.is_empty()).unwrap_or(DEFAULT_DATABASE);
        let catalog = self.parts.catalog.for_user(&identity, &self.settings().rights);
        let database = catalog.database(database).await?.name;
        let context = Context { database, settings, temporary_views: BTreeMap::new() };
        let session = Session::new(identity, catalog, client, context, &self.parts.logs);
        let handle = session.handle();
        self.count_in(session.user())?;
        self.sessions.insert(handle.id, Arc::new(session));
        Ok(handle)
    }

    fn count_in(&self, user: &str) -> Result<()> {
        let mut open = self.sessions_by_user.entry(user.to_owned()).or_default();
        if *open >= self.settings().server.max_user_sessions.get() {
            bail!(
                NoRoom,
                "{user} has as many sessions as tailgate.user.max.sessions allows ({}). Close one first.",
                *open
            );
        }
        *open += 1;
        Ok(())
    }

    fn count_out(&self, user: &str) {
        self.sessions_by_user.remove_if_mut(user, |_, open| {
            *open -= 1;
            *open == 0
        });
    }

    pub fn session(&self, handle: Handle<SessionId>) -> Result<Arc<Session>> {
        let session = self.sessions.get(&handle.id).filter(|session| session.handle().admits(handle));
        session.map(|it| Arc::clone(&it)).inspect(|it| it.touch()).ok_or_else(|| no_session(handle.id))
    }

    pub fn session_count(&self) -> usize {
        self.sessions.len()
    }

    /// A copy, so that no lock of the map is held while they are looked at.
    pub fn all_sessions(&self) -> Vec<Arc<Session>> {
        self.sessions.iter().map(|entry| Arc::clone(&entry)).collect()
    }

    pub fn close_session(&self, handle: Handle<SessionId>) -> Result<()> {
        self.session(handle).map(|session| self.remove_session(&session, "the end of its session"))
    }

    pub fn operation(&self, handle: Handle<OperationId>) -> Result<Arc<Operation>> {
        let operation = self.operations.get(&handle.id).filter(|operation| operation.handle().admits(handle));
        operation.map(|it| Arc::clone(&it)).inspect(|it| it.touch()).ok_or_else(|| no_operation(handle.id))
    }

    /// Does nothing if the handle is not an open operation's.
    pub fn close_operation(&self, handle: Handle<OperationId>) {
        if let Ok(operation) = self.operation(handle) {
            self.remove_operation(&operation, "its client");
        }
    }

    /// `by` completes "canceled by ...", for the statements that are still running.
    pub fn remove_session(&self, session: &Session, by: &str) {
        if self.sessions.remove(&session.handle().id).is_some() {
            self.count_out(session.user());
        }
        for operation in session.close().iter().filter_map(|id| self.operations.remove(id)) {
            operation.1.cancel(by);
        }
    }

    pub fn remove_operation(&self, operation: &Operation, by: &str) {
        let id = operation.handle().id;
        self.operations.remove(&id);
        operation.session().release(id);
        operation.cancel(by);
    }

    pub fn all_operations(&self) -> Vec<Arc<Operation>> {
        self.operations.iter().map(|entry| Arc::clone(&entry)).collect()
    }

    pub fn operation_count(&self) -> usize {
        self.operations.len()
    }

    pub fn task_count(&self) -> usize {
        let Threads { planning, query } = &self.parts.threads;
        planning.metrics().num_alive_tasks() + query.metrics().num_alive_tasks()
    }

    pub fn result_bytes(&self) -> usize {
        self.result_memory.held()
    }

    /// The working memory that running statements hold.
    pub fn memory(&self) -> MemoryUse {
        self.parts.engine.memory()
    }

    pub fn is_draining(&self) -> bool {
        self.draining.load(Ordering::SeqCst)
    }

    fn refuse_if_draining(&self) -> Result<()> {
        if self.is_draining() {
            bail!(ShuttingDown, "The server is shutting down, and takes no new sessions or statements.");
        }
        Ok(())
    }
}

fn no_session(id: SessionId) -> Error {
    // Hue opens a new session when it reads "Invalid SessionHandle".
    ErrorKind::InvalidSession
        .error(format!("Invalid SessionHandle {id}: it was closed, or was idle for too long. Reconnect."))
}

fn no_operation(id: OperationId) -> Error {
    ErrorKind::InvalidOperation.error(format!("Invalid OperationHandle {id}: it was closed, or was idle for too long."))
}

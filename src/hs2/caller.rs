//! Who makes the calls on one connection, or in one HTTP request, and which handles are theirs.

use std::sync::Arc;

use super::wire::{TOperationHandle, TSessionHandle};
use crate::auth::{Credentials, Identity};
use crate::error::{ErrorKind, Result};
use crate::gateway::{Gateway, Handle, Operation};
use crate::ids::SessionId;
use crate::net::Visit;

pub(super) struct Caller {
    pub gateway: Arc<Gateway>,
    pub visit: Arc<Visit>,
    identity: Option<Identity>,
    /// If not, as with NOSASL, each `OpenSession` says who it is.
    is_named_by_transport: bool,
    /// HTTP's `doAs`.
    proxy_user: Option<String>,
    /// The sessions to close when the connection drops. `None` if they outlive it.
    pub sessions: Option<Vec<Handle<SessionId>>>,
}

impl Drop for Caller {
    fn drop(&mut self) {
        for session in self.sessions.iter().flatten() {
            // Another connection or the idle timeout may have closed it.
            self.gateway.close_session(*session).ok();
        }
    }
}

impl Caller {
    pub fn on_socket(gateway: Arc<Gateway>, visit: Arc<Visit>) -> Self {
        let sessions = gateway.settings().server.close_session_on_disconnect.then(Vec::new);
        Self { gateway, visit, identity: None, is_named_by_transport: false, proxy_user: None, sessions }
    }

    pub fn over_http(gateway: Arc<Gateway>, visit: Arc<Visit>, proxy_user: Option<String>) -> Self {
        Self { gateway, visit, identity: None, is_named_by_transport: false, proxy_user, sessions: None }
    }

    /// With what the transport carries.
    pub async fn log_in(&mut self, credentials: Credentials) -> Result<()> {
        // Where there are no logins, impyla sends no name over HTTP, and gives one in `OpenSession`.
        self.is_named_by_transport = self.gateway.authenticator().is_on() || credentials.user().is_some();
        self.become_user(credentials).await
    }

    async fn become_user(&mut self, credentials: Credentials) -> Result<()> {
        self.identity = Some(self.gateway.authenticator().log_in(credentials, self.visit.peer).await?);
        self.visit.admit();
        Ok(())
    }

    /// Who a session is opened for, given what `OpenSession` carries.
    pub async fn opener(&mut self, user: Option<String>, password: Option<String>) -> Result<Identity> {
        if !self.is_named_by_transport {
            let (user, password) = (user.unwrap_or_default(), password.unwrap_or_default());
            self.become_user(Credentials::Password { user, password }).await?;
        }
        let proxy_user = self.proxy_user.as_deref().unwrap_or_default();
        self.gateway.authenticator().act_as(self.identity()?.clone(), proxy_user).await
    }

    fn identity(&self) -> Result<&Identity> {
        let message = "This connection has not logged in. Over NOSASL, OpenSession carries the user and the password.";
        self.identity.as_ref().ok_or_else(|| ErrorKind::Unauthenticated.error(message))
    }

    pub fn session(&self, handle: &TSessionHandle) -> Result<Handle<SessionId>> {
        if self.gateway.authenticator().is_on() {
            self.gateway.session_of(self.identity()?, handle.into())?;
        }
        Ok(handle.into())
    }

    pub fn operation(&self, handle: &TOperationHandle) -> Result<Arc<Operation>> {
        if self.gateway.authenticator().is_on() {
            return self.gateway.operation_of(self.identity()?, handle.into());
        }
        self.gateway.operation(handle.into())
    }
}

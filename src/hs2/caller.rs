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
    /// What the transport carried. Without any, as with NOSASL, each `OpenSession` says who it is.
    credentials: Option<Credentials>,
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
        Self { gateway, visit, identity: None, credentials: None, proxy_user: None, sessions }
    }

    pub fn over_http(gateway: Arc<Gateway>, visit: Arc<Visit>, proxy_user: Option<String>) -> Self {
        Self { gateway, visit, identity: None, credentials: None, proxy_user, sessions: None }
    }

    /// With what the transport carries.
    pub async fn log_in(&mut self, credentials: Credentials) -> Result<()> {
        // Where there are no logins, impyla sends no name over HTTP, and gives one in `OpenSession`.
        let is_named = self.gateway.authenticator().is_on() || credentials.user().is_some();
        self.credentials = is_named.then(|| credentials.clone());
        self.become_user(credentials).await
    }

    async fn become_user(&mut self, credentials: Credentials) -> Result<()> {
        let identity = self.gateway.authenticator().log_in(credentials, self.visit.peer).await?;
        self.visit.admit(&identity.name)?;
        self.identity = Some(identity);
        Ok(())
    }

    /// Who a session is opened for, given what `OpenSession` carries.
    pub async fn opener(&mut self, user: Option<String>, password: Option<String>) -> Result<Identity> {
        // Checked again, or a user who was removed could open sessions for as long as the socket lasts.
        let own = || Credentials::Password { user: user.unwrap_or_default(), password: password.unwrap_or_default() };
        self.become_user(self.credentials.clone().unwrap_or_else(own)).await?;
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

//! Whose sessions and operations a user may use, and whose they may look at. Any other is as if it did not exist.

use std::sync::Arc;

use super::{Gateway, Handle, Operation, Session, no_operation, no_session};
use crate::auth::{Authenticator, Identity};
use crate::error::Result;
use crate::ids::{OperationId, SessionId};

impl Gateway {
    pub fn authenticator(&self) -> &Arc<Authenticator> {
        &self.parts.authenticator
    }

    /// Whether `user` may run statements in the session, and take their rows.
    pub fn is_usable_by(&self, user: &Identity, session: &Session) -> bool {
        self.authenticator().may_act_as(user, session.user())
    }

    /// Whether `user` may look at the session, and stop its work.
    pub fn is_visible_to(&self, user: &Identity, session: &Session) -> bool {
        user.oversees(session.user()) || self.is_usable_by(user, session)
    }

    pub fn session_of(&self, user: &Identity, handle: Handle<SessionId>) -> Result<Arc<Session>> {
        Some(self.session(handle)?).filter(|it| self.is_usable_by(user, it)).ok_or_else(|| no_session(handle.id))
    }

    pub fn operation_of(&self, user: &Identity, handle: Handle<OperationId>) -> Result<Arc<Operation>> {
        let operation = Some(self.operation(handle)?).filter(|it| self.is_usable_by(user, it.session()));
        operation.ok_or_else(|| no_operation(handle.id))
    }

    /// For an onlooker, who has no handle, and whose look does not keep the session from going idle.
    pub fn find_session(&self, onlooker: &Identity, id: SessionId) -> Result<Arc<Session>> {
        let session = self.sessions.get(&id).filter(|it| self.is_visible_to(onlooker, it));
        session.map(|it| Arc::clone(&it)).ok_or_else(|| no_session(id))
    }

    /// As [`Self::find_session`].
    pub fn find_operation(&self, onlooker: &Identity, id: OperationId) -> Result<Arc<Operation>> {
        let operation = self.operations.get(&id).filter(|it| self.is_visible_to(onlooker, it.session()));
        operation.map(|it| Arc::clone(&it)).ok_or_else(|| no_operation(id))
    }
}

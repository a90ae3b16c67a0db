//! Handles between the wire and the gateway.

use uuid::Uuid;

use super::wire::{THandleIdentifier, TOperationHandle, TOperationType, TSessionHandle};
use crate::gateway::{Handle, Operation};
use crate::ids::{OperationId, SessionId};

/// Bytes that are no UUID become the nil one, which no session or operation has.
fn read<Id: From<Uuid>>(identifier: &THandleIdentifier) -> Handle<Id> {
    let uuid = |bytes| Uuid::from_slice(bytes).unwrap_or_default();
    Handle { id: uuid(&identifier.guid).into(), secret: uuid(&identifier.secret) }
}

fn write<Id: Into<Uuid>>(handle: Handle<Id>) -> THandleIdentifier {
    THandleIdentifier::new(handle.id.into().into(), handle.secret.into())
}

impl From<&TSessionHandle> for Handle<SessionId> {
    fn from(handle: &TSessionHandle) -> Self {
        read(&handle.session_id)
    }
}

impl From<&TOperationHandle> for Handle<OperationId> {
    fn from(handle: &TOperationHandle) -> Self {
        read(&handle.operation_id)
    }
}

impl From<Handle<SessionId>> for TSessionHandle {
    fn from(handle: Handle<SessionId>) -> Self {
        Self::new(write(handle))
    }
}

pub(super) fn operation_handle(operation: &Operation, kind: TOperationType) -> TOperationHandle {
    TOperationHandle::new(write(operation.handle()), kind, operation.has_result_set(), None)
}

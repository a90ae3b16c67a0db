//! A handle: an id that logs may show, and a secret that only its client knows.

use subtle::ConstantTimeEq;
use uuid::Uuid;

#[derive(Clone, Copy)]
pub struct Handle<Id> {
    pub id: Id,
    pub secret: Uuid,
}

impl<Id> Handle<Id> {
    pub(super) fn new(id: Id) -> Self {
        Self { id, secret: Uuid::new_v4() }
    }

    pub(super) fn admits(self, presented: Self) -> bool {
        self.secret.as_bytes().ct_eq(presented.secret.as_bytes()).into()
    }
}

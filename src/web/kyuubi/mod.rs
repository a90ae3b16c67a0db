//! Apache Kyuubi's REST API, version 1: its routes, its field names and its statuses.
//!
//! A handle here is a bare id. A Thrift client's handle has a secret too, so the routes that would run a statement
//! in its session, or take its rows or log lines from it, serve only sessions that were opened over REST.

mod admin;
mod catalog;
mod operations;
mod rows;
mod sessions;
mod views;

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use super::failure::Failure;
use crate::gateway::{Gateway, Handle, Operation, Session};
use crate::ids::SessionId;

type Routes = OpenApiRouter<Arc<Gateway>>;

pub(super) fn routes() -> Routes {
    let all = [sessions::routes(), catalog::routes(), operations::routes(), admin::routes()];
    all.into_iter().fold(Routes::new(), Routes::merge)
}

/// The `{id}` in a route.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Id {
    id: String,
}

async fn id<T: std::str::FromStr>(request: &mut Parts) -> Result<T, Failure> {
    let path = Path::<Id>::from_request_parts(request, &()).await.ok();
    let id = path.and_then(|path| path.id.parse().ok());
    id.ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, "Invalid handle: it is not a UUID."))
}

/// The session that a route names.
struct NamedSession(Arc<Session>);

/// The operation that a route names.
struct NamedOperation(Arc<Operation>);

impl FromRequestParts<Arc<Gateway>> for NamedSession {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        Ok(Self(gateway.find_session(id(request).await?)?))
    }
}

impl FromRequestParts<Arc<Gateway>> for NamedOperation {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let operation = gateway.find_operation(id(request).await?)?;
        if operation.client().is_rest {
            operation.touch();
        }
        Ok(Self(operation))
    }
}

/// The handle of a session that was opened over REST.
fn own_handle(session: &Session) -> Result<Handle<SessionId>, Failure> {
    if session.client().is_rest {
        return Ok(session.handle());
    }
    let message = "This session was opened over Thrift, and only its client may run statements in it or fetch from it. \
                   /api/v1/statements/{id}/log has the log of any statement.";
    Err(Failure::new(StatusCode::FORBIDDEN, message))
}

//! Apache Kyuubi's REST API, version 1: its routes, its field names and its statuses.
//!
//! A handle here is a bare id. A Thrift client's handle has a secret too, so the routes that would run a statement
//! in its session, or take its rows or log lines from it, serve only sessions that were opened over REST.

mod admin;
mod arrow;
mod catalog;
mod lenient;
mod operations;
mod rows;
mod sessions;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use super::failure::Failure;
use crate::auth::Identity;
use crate::gateway::{Client, Gateway, Handle, Login, Operation, Session};
use crate::ids::SessionId;
use crate::net::Visit;

type Routes = OpenApiRouter<Arc<Gateway>>;

pub(super) fn routes() -> Routes {
    let all = [sessions::routes(), catalog::routes(), operations::routes(), arrow::routes(), admin::routes()];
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

fn caller(request: &Parts) -> &Identity {
    request.extensions.get().expect("the guard names the caller")
}

/// The session that a route names, if the caller may see it.
struct NamedSession(Arc<Session>);

/// The operation that a route names, if the caller may see it.
struct NamedOperation(Arc<Operation>);

impl FromRequestParts<Arc<Gateway>> for NamedSession {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let id = id(request).await?;
        Ok(Self(gateway.find_session(caller(request), id)?))
    }
}

impl FromRequestParts<Arc<Gateway>> for NamedOperation {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, gateway: &Arc<Gateway>) -> Result<Self, Failure> {
        let id = id(request).await?;
        let operation = gateway.find_operation(caller(request), id)?;
        if own_handle(gateway, caller(request), operation.session()).is_ok() {
            operation.touch();
        }
        Ok(Self(operation))
    }
}

fn rest_login(
    identity: Identity,
    visit: &Visit,
    version: Option<i32>,
    configs: Option<BTreeMap<String, String>>,
) -> Login {
    let (protocol_version, address) = (version.unwrap_or(0), Some(visit.peer));
    let client = Client { protocol_version, is_rest: true, address, ..Client::default() };
    Login { identity, client, configuration: configs.unwrap_or_default() }
}

/// The handle of a session that the caller opened over REST.
fn own_handle(gateway: &Gateway, caller: &Identity, session: &Session) -> Result<Handle<SessionId>, Failure> {
    if !gateway.is_usable_by(caller, session) {
        let message = "This is another user's session, and only they may run statements in it or fetch from it.";
        return Err(Failure::new(StatusCode::FORBIDDEN, message));
    }
    if session.client().is_rest {
        return Ok(session.handle());
    }
    let message = "This session was opened over Thrift, and only its client may run statements in it or fetch from it. \
                   /api/v1/statements/{id}/log has the log of any statement.";
    Err(Failure::new(StatusCode::FORBIDDEN, message))
}

//! `/api/v1/admin`: everybody's sessions and operations.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::operations::{self, OpActionRequest};
use super::views::{OperationData, SESSION_TYPE, SessionData};
use super::{Id, NamedOperation, NamedSession, Routes, sessions};
use crate::gateway::{Gateway, Session};
use crate::web::failure::{Failure, Message};
use crate::web::guard::Caller;

pub(super) fn routes() -> Routes {
    let routes = [
        routes!(all_sessions),
        routes!(all_operations),
        routes!(close_any_session),
        routes!(close_any_operation),
        routes!(servers),
    ];
    routes.into_iter().fold(Routes::new(), Routes::routes).route_layer(middleware::from_fn(administrators_only))
}

async fn administrators_only(caller: Caller, request: Request, next: Next) -> Result<Response, Failure> {
    if !caller.is_admin {
        let message = format!("{} is not an administrator. See tailgate.admin.users.", caller.name);
        return Err(Failure::new(StatusCode::FORBIDDEN, message));
    }
    Ok(next.run(request).await)
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct Selection {
    /// Names with commas between them.
    users: String,
    session_handle: String,
    /// Every session is `INTERACTIVE`.
    session_type: String,
}

impl Selection {
    fn has(&self, session: &Session) -> bool {
        (self.users.is_empty() || self.users.split(',').any(|user| user.trim() == session.user()))
            && (self.session_handle.is_empty() || self.session_handle.parse() == Ok(session.handle().id))
            && (self.session_type.is_empty() || self.session_type.eq_ignore_ascii_case(SESSION_TYPE))
    }
}

/// Every open session.
#[utoipa::path(get, path = "/api/v1/admin/sessions", tag = "admin", params(Selection),
    responses((status = OK, body = Vec<SessionData>), (status = "default", body = Message)))]
async fn all_sessions(State(gateway): State<Arc<Gateway>>, Query(wanted): Query<Selection>) -> Json<Vec<SessionData>> {
    Json(SessionData::list(&gateway, |session| wanted.has(session)))
}

/// Every open operation.
#[utoipa::path(get, path = "/api/v1/admin/operations", tag = "admin", params(Selection),
    responses((status = OK, body = Vec<OperationData>), (status = "default", body = Message)))]
async fn all_operations(
    State(gateway): State<Arc<Gateway>>,
    Query(wanted): Query<Selection>,
) -> Json<Vec<OperationData>> {
    Json(OperationData::list(&gateway, |session| wanted.has(session)))
}

/// Closes anybody's session.
#[utoipa::path(delete, path = "/api/v1/admin/sessions/{id}", tag = "admin", params(Id),
    responses((status = OK), (status = "default", body = Message)))]
async fn close_any_session(gateway: State<Arc<Gateway>>, caller: Caller, session: NamedSession) {
    sessions::close_session(gateway, caller, session).await;
}

/// Closes anybody's operation.
#[utoipa::path(delete, path = "/api/v1/admin/operations/{id}", tag = "admin", params(Id),
    responses((status = OK), (status = "default", body = Message)))]
async fn close_any_operation(
    gateway: State<Arc<Gateway>>,
    caller: Caller,
    operation: NamedOperation,
) -> Result<(), Failure> {
    operations::apply_action(gateway, caller, operation, Json(OpActionRequest { action: "close".into() })).await
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ServerData {
    node_name: String,
    namespace: &'static str,
    instance: String,
    host: String,
    port: u16,
    attributes: BTreeMap<&'static str, &'static str>,
    /// `Running` or `Draining`.
    status: &'static str,
}

/// This gateway, as a list of one.
#[utoipa::path(get, path = "/api/v1/admin/server", tag = "admin",
    responses((status = OK, body = Vec<ServerData>), (status = "default", body = Message)))]
async fn servers(State(gateway): State<Arc<Gateway>>) -> Json<[ServerData; 1]> {
    let (instance, version) = (gateway.address(), env!("CARGO_PKG_VERSION"));
    let (host, port) = instance.rsplit_once(':').unwrap_or_default();
    Json([ServerData {
        node_name: format!("serverUri={instance};version={version}"),
        namespace: "",
        instance: instance.to_owned(),
        host: host.to_owned(),
        port: port.parse().unwrap_or_default(),
        attributes: [("version", version)].into(),
        status: if gateway.is_draining() { "Draining" } else { "Running" },
    }])
}

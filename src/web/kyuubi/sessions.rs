//! `/api/v1/sessions`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::views::{OperationData, OperationHandle, SessionData, SessionEvent};
use super::{Id, NamedSession, Routes, own_handle, rest_login};
use crate::gateway::{self, Gateway, Info, Submission, Wait};
use crate::net::Visit;
use crate::web::failure::{Failure, Message};
use crate::web::guard::Caller;

pub(super) fn routes() -> Routes {
    let routes = [
        routes!(open_session, list_sessions),
        routes!(session_event, close_session),
        routes!(session_count),
        routes!(pool_statistic),
        routes!(session_info),
        routes!(session_operations),
        routes!(execute_statement),
    ];
    routes.into_iter().fold(Routes::new(), Routes::routes)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SessionOpenRequest {
    /// Settings. `use:database` is the database to start in.
    #[serde(default, deserialize_with = "super::lenient::settings")]
    configs: Option<BTreeMap<String, String>>,
    #[serde(default, deserialize_with = "super::lenient::scalar")]
    protocol_version: Option<i32>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SessionHandle {
    identifier: String,
    kyuubi_instance: String,
}

/// Opens a session. It lasts until it is closed or has been idle for too long.
#[utoipa::path(post, path = "/api/v1/sessions", tag = "sessions", request_body = SessionOpenRequest,
    responses((status = OK, body = SessionHandle), (status = "default", body = Message)))]
async fn open_session(
    State(gateway): State<Arc<Gateway>>,
    Extension(identity): Caller,
    Extension(visit): Extension<Arc<Visit>>,
    Json(request): Json<SessionOpenRequest>,
) -> Result<Json<SessionHandle>, Failure> {
    let session = gateway.open_session(rest_login(identity, &visit, request.protocol_version, request.configs)).await?;
    Ok(Json(SessionHandle { identifier: session.id.to_string(), kyuubi_instance: gateway.address().to_owned() }))
}

/// The caller's own sessions.
#[utoipa::path(get, path = "/api/v1/sessions", tag = "sessions", responses((status = OK, body = Vec<SessionData>)))]
async fn list_sessions(State(gateway): State<Arc<Gateway>>, caller: Caller) -> Json<Vec<SessionData>> {
    Json(SessionData::list(&gateway, |session| session.user() == caller.name))
}

/// One session.
#[utoipa::path(get, path = "/api/v1/sessions/{id}", tag = "sessions", params(Id),
    responses((status = OK, body = SessionEvent), (status = "default", body = Message)))]
async fn session_event(State(gateway): State<Arc<Gateway>>, NamedSession(session): NamedSession) -> Json<SessionEvent> {
    Json(SessionEvent::of(&session, &gateway))
}

/// Closes a session, and cancels its statements.
#[utoipa::path(delete, path = "/api/v1/sessions/{id}", tag = "sessions", params(Id),
    responses((status = OK), (status = "default", body = Message)))]
pub(super) async fn close_session(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedSession(session): NamedSession,
) {
    gateway.remove_session(&session, &format!("{}, who closed its session over REST", caller.name));
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SessionOpenCount {
    open_session_count: usize,
}

/// How many sessions are open: the caller's own, or everybody's for an administrator.
#[utoipa::path(get, path = "/api/v1/sessions/count", tag = "sessions", responses((status = OK, body = SessionOpenCount)))]
async fn session_count(State(gateway): State<Arc<Gateway>>, caller: Caller) -> Json<SessionOpenCount> {
    let open_session_count = gateway.all_sessions().iter().filter(|session| caller.oversees(session.user())).count();
    Json(SessionOpenCount { open_session_count })
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ExecPoolStatistic {
    exec_pool_size: usize,
    exec_pool_active_count: usize,
    exec_pool_work_queue_size: usize,
}

/// How many queries may run, do run, and wait.
#[utoipa::path(get, path = "/api/v1/sessions/execPool/statistic", tag = "sessions",
    responses((status = OK, body = ExecPoolStatistic)))]
async fn pool_statistic(State(gateway): State<Arc<Gateway>>) -> Json<ExecPoolStatistic> {
    let states = Vec::from_iter(gateway.all_operations().iter().map(|operation| operation.state()));
    Json(ExecPoolStatistic {
        exec_pool_size: gateway.settings().server.max_running_statements.get(),
        exec_pool_active_count: states.iter().filter(|state| matches!(state, gateway::State::Running)).count(),
        exec_pool_work_queue_size: states.iter().filter(|state| matches!(state, gateway::State::Queued)).count(),
    })
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct InfoDetail {
    info_type: &'static str,
    info_value: String,
}

/// Thrift's `GetInfo`.
#[utoipa::path(get, path = "/api/v1/sessions/{id}/info/{number}", tag = "sessions", params(Id, ("number" = i32, Path)),
    responses((status = OK, body = InfoDetail), (status = "default", body = Message)))]
async fn session_info(
    NamedSession(session): NamedSession,
    Path((_, number)): Path<(String, i32)>,
) -> Result<Json<InfoDetail>, Failure> {
    let (info_type, info_value) = match session.info(number)? {
        (name, Info::Text(text)) => (name, text.to_owned()),
        (name, Info::Length(length)) => (name, length.to_string()),
    };
    Ok(Json(InfoDetail { info_type, info_value }))
}

/// A session's open operations.
#[utoipa::path(get, path = "/api/v1/sessions/{id}/operations", tag = "sessions", params(Id),
    responses((status = OK, body = Vec<OperationData>), (status = "default", body = Message)))]
async fn session_operations(
    State(gateway): State<Arc<Gateway>>,
    NamedSession(session): NamedSession,
) -> Json<Vec<OperationData>> {
    Json(OperationData::list(&gateway, |owner| owner.handle().id == session.handle().id))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct StatementRequest {
    statement: String,
    /// If true, the call returns once the statement is planned, and a failure is in its event.
    #[serde(default, deserialize_with = "super::lenient::scalar")]
    run_async: Option<bool>,
    /// In seconds.
    #[serde(default, deserialize_with = "super::lenient::scalar")]
    query_timeout: Option<i64>,
    /// Settings for this statement alone.
    #[serde(default, deserialize_with = "super::lenient::settings")]
    conf_overlay: Option<BTreeMap<String, String>>,
}

/// Runs a statement.
#[utoipa::path(post, path = "/api/v1/sessions/{id}/operations/statement", tag = "sessions", params(Id),
    request_body = StatementRequest,
    responses((status = OK, body = OperationHandle), (status = "default", body = Message)))]
async fn execute_statement(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedSession(session): NamedSession,
    Json(request): Json<StatementRequest>,
) -> Result<Json<OperationHandle>, Failure> {
    let timeout = request.query_timeout.filter(|seconds| *seconds > 0).map(|it| Duration::from_secs(it as u64));
    let submission = Submission { text: request.statement, overlay: request.conf_overlay.unwrap_or_default(), timeout };
    let wait = if request.run_async == Some(true) { Wait::ForHandle } else { Wait::UntilFinished };
    Ok(Json(OperationHandle::of(&*gateway.execute(own_handle(&gateway, &caller, &session)?, submission, wait).await?)))
}

//! How the server is doing: for load balancers, for scripts, and for the overview page.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Site;
use super::failure::{Failure, Message};
use super::guard::Caller;
use crate::auth::Identity;
use crate::history::{Activity, FolderStatus, Recorder, StatementState};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(super) fn routes() -> OpenApiRouter<Arc<Site>> {
    let routes = [routes!(ping), routes!(version), routes!(health), routes!(status), routes!(activity)];
    routes.into_iter().fold(OpenApiRouter::new(), OpenApiRouter::routes)
}

/// Answers `pong`.
#[utoipa::path(get, path = "/api/v1/ping", tag = "server",
    responses((status = OK, body = String, content_type = "text/plain")))]
async fn ping() -> &'static str {
    "pong"
}

#[derive(Serialize, ToSchema)]
struct Version {
    version: &'static str,
}

/// Tailgate's version.
#[utoipa::path(get, path = "/api/v1/version", tag = "server", responses((status = OK, body = Version)))]
async fn version() -> Json<Version> {
    Json(Version { version: VERSION })
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// `ok`; `degraded` if a gateway cannot write its archive or a history server read one; or `draining`.
    status: &'static str,
}

/// Whether the server takes work.
#[utoipa::path(get, path = "/health", tag = "server",
    responses((status = OK, body = Health), (status = SERVICE_UNAVAILABLE, body = Health, description = "Draining")))]
async fn health(State(site): State<Arc<Site>>) -> (StatusCode, Json<Health>) {
    let (code, status) = match &site.gateway {
        Some(gateway) if gateway.is_draining() => (StatusCode::SERVICE_UNAVAILABLE, "draining"),
        _ if site.current_problems() == 0 => (StatusCode::OK, "ok"),
        _ => (StatusCode::OK, "degraded"),
    };
    (code, Json(Health { status }))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Status {
    version: &'static str,
    /// The caller.
    user: String,
    is_admin: bool,
    /// `null` in a history server.
    gateway: Option<Load>,
    /// A gateway reads its archive when its history is first asked for. Only administrators are shown these.
    archives: Vec<FolderStatus>,
    /// All that is wrong with the archives.
    problems: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Load {
    /// The host and port for JDBC.
    address: String,
    pub sessions: usize,
    pub running: usize,
    pub queued: usize,
    /// The bytes of working memory that statements hold, and may hold.
    pub memory: usize,
    pub memory_limit: usize,
}

/// The server as it is now.
#[utoipa::path(get, path = "/api/v1/status", tag = "server", responses((status = OK, body = Status)))]
async fn status(State(site): State<Arc<Site>>, Extension(caller): Caller) -> Json<Status> {
    let (mut archives, mut problems) = (site.history.folders(), site.problems());
    if !caller.is_admin {
        // Both name the server's folders.
        archives.clear();
        let vague = "An archive is in trouble, so statements may be missing. An administrator can see why.";
        problems = Vec::from_iter(problems.first().map(|_| vague.to_owned()));
    }
    let Identity { name: user, is_admin, .. } = caller;
    Json(Status { version: VERSION, user, is_admin, gateway: site.load(), archives, problems })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Span {
    /// How far back; 60 if there is none.
    #[param(value_type = Option<u32>, minimum = 1)]
    minutes: Option<std::num::NonZeroU32>,
}

/// Load, outcomes and latency, in 60 steps: the caller's own, or everybody's for an administrator.
#[utoipa::path(get, path = "/api/v1/activity", tag = "statements", params(Span),
    responses((status = OK, body = Activity), (status = "default", body = Message)))]
async fn activity(
    State(site): State<Arc<Site>>,
    caller: Caller,
    Query(span): Query<Span>,
) -> Result<Json<Activity>, Failure> {
    let span = Duration::from_secs(60) * span.minutes.map_or(60, u32::from);
    site.read(move |history| history.activity(span, (!caller.is_admin).then_some(&caller.name))).await.map(Json)
}

impl Site {
    pub(super) fn load(&self) -> Option<Load> {
        let (gateway, recorder) = self.gateway.as_ref().zip(self.history.recorder())?;
        let states = Vec::from_iter(recorder.recent().iter().map(|statement| statement.state()));
        let count = |wanted| states.iter().filter(|state| **state == wanted).count();
        let memory = gateway.memory();
        Some(Load {
            address: recorder.gateway().to_owned(),
            sessions: gateway.session_count(),
            running: count(StatementState::Running),
            queued: count(StatementState::Queued),
            memory: memory.reserved.0,
            memory_limit: memory.limit.0,
        })
    }

    /// A gateway reads its archive only when asked, so what it last found there may be long out of date.
    pub(super) fn current_problems(&self) -> usize {
        self.history.recorder().map_or_else(|| self.problems().len(), |recorder| recorder.problem().iter().count())
    }

    fn problems(&self) -> Vec<String> {
        let of_folders = self.history.folders().into_iter().flat_map(|folder| folder.problems);
        self.history.recorder().and_then(Recorder::problem).into_iter().chain(of_folders).collect()
    }
}

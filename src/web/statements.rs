//! `/api/v1/statements`: the records, running or archived.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Site;
use super::failure::{Failure, Message};
use super::guard::Caller;
use crate::auth::Identity;
use crate::error::{ErrorKind, Result, bail};
use crate::history::{Filter, Found, Page, Record};

const DEFAULT_LIMIT: usize = 50;
const MOST_LIMIT: usize = 1000;

pub(super) fn routes() -> OpenApiRouter<Arc<Site>> {
    OpenApiRouter::new().routes(routes!(list_statements)).routes(routes!(statement)).routes(routes!(statement_log))
}

/// An empty value is the same as none, as a form sends it.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// A part of the SQL or of the error, in any letter case; or the id of a statement or of a session.
    search: String,
    user: String,
    /// States with commas between them, in any letter case.
    state: String,
    /// From 1 to 1000; 50 if there is none. A larger one is taken as 1000.
    limit: String,
    /// The `next` of the page before.
    before: String,
}

impl Listing {
    fn parse(self) -> Result<(Filter, usize)> {
        let limit = match self.limit.parse::<usize>() {
            _ if self.limit.is_empty() => DEFAULT_LIMIT,
            Ok(limit @ 1..) => limit.min(MOST_LIMIT),
            _ => bail!(BadRequest, "limit takes a number from 1 to {MOST_LIMIT}, not {:?}.", self.limit),
        };
        let before = (!self.before.is_empty()).then(|| self.before.parse()).transpose();
        let before = before.map_err(|_| ErrorKind::BadRequest.error("before takes the `next` of the page before."))?;
        let states = self.state.split(',').filter(|it| !it.is_empty()).map(str::parse).collect::<Result<_>>()?;
        let user = Some(self.user).filter(|user| !user.is_empty());
        Ok((Filter { search: self.search, user, states, before }, limit))
    }
}

/// Statements, newest first: the caller's own, or everybody's for an administrator.
#[utoipa::path(get, path = "/api/v1/statements", tag = "statements", params(Listing),
    responses((status = OK, body = Page), (status = "default", body = Message)))]
async fn list_statements(
    State(site): State<Arc<Site>>,
    caller: Caller,
    Query(listing): Query<Listing>,
) -> Result<Json<Page>, Failure> {
    let (mut filter, limit) = listing.parse()?;
    if !caller.is_admin && *filter.user.get_or_insert_with(|| caller.name.clone()) != caller.name {
        return Ok(Json(Page { statements: Vec::new(), next: None }));
    }
    site.read(move |history| history.search(&filter, limit)).await.map(Json)
}

/// A statement's whole record.
#[utoipa::path(get, path = "/api/v1/statements/{id}", tag = "statements", params(("id" = String, Path)),
    responses((status = OK, body = Record), (status = "default", body = Message)))]
async fn statement(
    State(site): State<Arc<Site>>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<Json<Record>, Failure> {
    record(&site, &caller, &id).await.map(Json)
}

/// A statement's log so far.
#[utoipa::path(get, path = "/api/v1/statements/{id}/log", tag = "statements", params(("id" = String, Path)),
    responses((status = OK, body = String, content_type = "text/plain"), (status = "default", body = Message)))]
async fn statement_log(
    State(site): State<Arc<Site>>,
    caller: Caller,
    Path(id): Path<String>,
) -> Result<String, Failure> {
    Ok(record(&site, &caller, &id).await?.detail.log.iter().flat_map(|line| [line, "\n"]).collect())
}

async fn record(site: &Arc<Site>, caller: &Identity, id: &str) -> Result<Record, Failure> {
    match find(site, caller, id).await? {
        Found::Live(statement) => site.read(move |_| Ok(statement.record())).await,
        Found::Archived(record) => Ok(*record),
    }
}

/// Another user's statement is as missing as one that never was.
pub(super) async fn find(site: &Arc<Site>, caller: &Identity, id: &str) -> Result<Found, Failure> {
    let found = match id.parse() {
        Ok(id) => site.read(move |history| history.find(id)).await?,
        Err(_) => None,
    };
    let missing = || format!("No statement has the id {id}. It may be older than the archive keeps.");
    found.filter(|found| caller.oversees(found.user())).ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, missing()))
}

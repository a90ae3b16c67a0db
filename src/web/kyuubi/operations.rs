//! `/api/v1/operations`.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::rows::{self, ResultRowSet};
use super::views::OperationEvent;
use super::{Id, NamedOperation, Routes, own_handle};
use crate::error::{Result, bail};
use crate::gateway::{Gateway, HiveType, Orientation};
use crate::web::failure::{Failure, Message};
use crate::web::guard::Caller;

const DEFAULT_ROWS: i64 = 100;

pub(super) fn routes() -> Routes {
    let routes = [
        routes!(operation_event),
        routes!(apply_action),
        routes!(result_metadata),
        routes!(fetch_log),
        routes!(fetch_rows),
    ];
    routes.into_iter().fold(Routes::new(), Routes::routes)
}

/// An operation's state and progress.
#[utoipa::path(get, path = "/api/v1/operations/{id}/event", tag = "operations", params(Id),
    responses((status = OK, body = OperationEvent), (status = "default", body = Message)))]
async fn operation_event(NamedOperation(operation): NamedOperation) -> Json<OperationEvent> {
    Json(OperationEvent::of(&operation))
}

#[derive(Deserialize, ToSchema)]
pub(super) struct OpActionRequest {
    /// `cancel`, or `close`, which also gives up the handle.
    pub action: String,
}

/// Cancels or closes an operation.
#[utoipa::path(put, path = "/api/v1/operations/{id}", tag = "operations", params(Id), request_body = OpActionRequest,
    responses((status = OK), (status = "default", body = Message)))]
pub(super) async fn apply_action(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedOperation(operation): NamedOperation,
    Json(request): Json<OpActionRequest>,
) -> Result<(), Failure> {
    let by = format!("{}, from the monitor or over REST", caller.name);
    match request.action.to_lowercase().as_str() {
        "cancel" => operation.cancel(&by),
        "close" => gateway.remove_operation(&operation, &by),
        other => {
            return Err(Failure::new(StatusCode::NOT_FOUND, format!("Invalid action {other:?}: use cancel or close.")));
        }
    }
    Ok(())
}

#[derive(Serialize, ToSchema)]
struct ResultSetMetaData {
    columns: Vec<ColumnDesc>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ColumnDesc {
    column_name: String,
    /// Such as `INT_TYPE`.
    data_type: &'static str,
    /// From 0.
    column_index: usize,
    precision: i32,
    scale: i32,
    comment: &'static str,
}

/// The columns of an operation's result.
#[utoipa::path(get, path = "/api/v1/operations/{id}/resultsetmetadata", tag = "operations", params(Id),
    responses((status = OK, body = ResultSetMetaData), (status = "default", body = Message)))]
async fn result_metadata(NamedOperation(operation): NamedOperation) -> Json<ResultSetMetaData> {
    let schema = operation.columns();
    let columns = schema.fields().iter().enumerate().map(|(column_index, field)| {
        let HiveType { name, digits, characters, .. } = HiveType::of(field);
        let (precision, scale) = digits.unwrap_or((characters.unwrap_or(0), 0));
        ColumnDesc { column_name: field.name().clone(), data_type: name, column_index, precision, scale, comment: "" }
    });
    Json(ResultSetMetaData { columns: columns.collect() })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Fetch {
    /// 100 if there is none; 0 is as many as fit a page.
    maxrows: Option<i64>,
    /// `FETCH_NEXT`, if there is none, or `FETCH_FIRST`.
    fetchorientation: Option<String>,
}

impl Fetch {
    fn parse(self) -> Result<(Orientation, usize)> {
        let orientation = match self.fetchorientation.as_deref() {
            None | Some("FETCH_NEXT") => Orientation::Next,
            Some("FETCH_FIRST") => Orientation::First,
            Some(other) => bail!(BadRequest, "{other:?} is not supported. Use FETCH_NEXT or FETCH_FIRST."),
        };
        let rows = usize::try_from(self.maxrows.unwrap_or(DEFAULT_ROWS)).ok().filter(|rows| *rows > 0);
        Ok((orientation, rows.unwrap_or(usize::MAX)))
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OperationLog {
    log_row_set: Vec<String>,
    row_count: usize,
}

/// The next lines of an operation's log.
#[utoipa::path(get, path = "/api/v1/operations/{id}/log", tag = "operations", params(Id, Fetch),
    responses((status = OK, body = OperationLog), (status = "default", body = Message)))]
async fn fetch_log(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedOperation(operation): NamedOperation,
    Query(fetch): Query<Fetch>,
) -> Result<Json<OperationLog>, Failure> {
    own_handle(&gateway, &caller, operation.session())?;
    let (orientation, most) = fetch.parse()?;
    let lines = operation.fetch_log(orientation, most);
    Ok(Json(OperationLog { row_count: lines.len(), log_row_set: lines }))
}

/// The next rows, once there are any. Only the last page is empty.
#[utoipa::path(get, path = "/api/v1/operations/{id}/rowset", tag = "operations", params(Id, Fetch),
    responses((status = OK, body = ResultRowSet), (status = "default", body = Message)))]
async fn fetch_rows(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedOperation(operation): NamedOperation,
    Query(fetch): Query<Fetch>,
) -> Result<impl IntoResponse, Failure> {
    own_handle(&gateway, &caller, operation.session())?;
    let ((orientation, most), mut json) = (fetch.parse()?, Vec::new());
    let zone = operation.options().time_zone;
    operation.fetch_rows(orientation, most, |batches| rows::write_page(batches, zone, &mut json)).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json))
}

//! The catalog calls under `/api/v1/sessions/{id}/operations`.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::views::OperationHandle;
use super::{Id, NamedSession, Routes, own_handle};
use crate::error::{ErrorKind, Result, bail};
use crate::gateway::{CatalogCall, Gateway, Pattern};
use crate::web::failure::{Failure, Message};
use crate::web::guard::Caller;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(call_catalog))
}

/// Each name is a JDBC pattern, and each call reads those that it has a use for.
#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct CatalogRequest {
    schema_name: Option<String>,
    table_name: Option<String>,
    table_types: Option<Vec<String>>,
    column_name: Option<String>,
    function_name: Option<String>,
}

/// A catalog call. Its operation has finished when this returns.
#[utoipa::path(post, path = "/api/v1/sessions/{id}/operations/{call}", tag = "sessions",
    params(Id, ("call" = String, Path, description = "`typeInfo`, `catalogs`, `schemas`, `tables`, `tableTypes`, \
        `columns`, `functions`, `primaryKeys` or `crossReference`")),
    request_body = Option<CatalogRequest>,
    responses((status = OK, body = OperationHandle), (status = "default", body = Message)))]
async fn call_catalog(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedSession(session): NamedSession,
    Path((_, name)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<OperationHandle>, Failure> {
    // Kyuubi's own client sends JSON's content type and no body for the calls that take nothing.
    let request = (!body.is_empty()).then(|| serde_json::from_slice(&body)).transpose();
    let request = request.map_err(|cause| ErrorKind::BadRequest.error(format!("The body is not valid: {cause}.")))?;
    let call = call(&name, request.unwrap_or_default())?;
    Ok(Json(OperationHandle::of(&*gateway.call_catalog(own_handle(&gateway, &caller, &session)?, call).await?)))
}

fn call(name: &str, request: CatalogRequest) -> Result<CatalogCall> {
    let (schemas, tables) = (Pattern::jdbc(request.schema_name)?, Pattern::jdbc(request.table_name)?);
    Ok(match name {
        "typeInfo" => CatalogCall::TypeInfo,
        "catalogs" => CatalogCall::Catalogs,
        "schemas" => CatalogCall::Schemas { schemas },
        "tables" => CatalogCall::Tables { schemas, tables, types: request.table_types.unwrap_or_default() },
        "tableTypes" => CatalogCall::TableTypes,
        "columns" => CatalogCall::Columns { schemas, tables, columns: Pattern::jdbc(request.column_name)? },
        "functions" => CatalogCall::Functions { names: Pattern::jdbc(request.function_name)? },
        "primaryKeys" => CatalogCall::PrimaryKeys,
        "crossReference" => CatalogCall::CrossReference,
        other => bail!(Unsupported, "There is no operation called {other:?}."),
    })
}

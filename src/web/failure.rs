//! A request's failure as Kyuubi gives it: a status, and `{"message": ...}`.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, ErrorKind};

const MOST_MESSAGE_BYTES: usize = 64 << 10;

pub(super) struct Failure(pub StatusCode, pub Message);

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Message {
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql_state: Option<&'static str>,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, Message { message: message.into(), sql_state: None })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::BadRequest => StatusCode::BAD_REQUEST,
            ErrorKind::Unauthenticated => StatusCode::UNAUTHORIZED,
            ErrorKind::NotAllowed => StatusCode::FORBIDDEN,
            ErrorKind::ShuttingDown | ErrorKind::Io => StatusCode::SERVICE_UNAVAILABLE,
            ErrorKind::NoRoom => StatusCode::TOO_MANY_REQUESTS,
            ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            // Kyuubi's status for a bad handle and for a statement that fails, which its users' scripts expect.
            _ => StatusCode::NOT_FOUND,
        };
        Self(status, Message { message: error.to_string(), sql_state: Some(error.kind().sql_state()) })
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}

/// Gives the same shape to what axum refuses by itself: an unknown route, or a query or a body that does not parse.
pub(super) async fn as_json(response: Response) -> Response {
    let is_json = response.headers().get(CONTENT_TYPE).is_some_and(|it| it == "application/json");
    if is_json || !response.status().is_client_error() {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let text = axum::body::to_bytes(body, MOST_MESSAGE_BYTES).await.unwrap_or_default();
    let message = match String::from_utf8_lossy(&text) {
        text if text.is_empty() => format!("{}. /api/v1/openapi.json lists the routes.", head.status),
        text => text.into_owned(),
    };
    let status = if head.status == StatusCode::UNPROCESSABLE_ENTITY { StatusCode::BAD_REQUEST } else { head.status };
    let mut response = Failure::new(status, message).into_response();
    response.headers_mut().extend(head.headers.remove("allow").map(|methods| (axum::http::header::ALLOW, methods)));
    response
}

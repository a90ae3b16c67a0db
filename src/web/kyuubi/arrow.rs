//! A result as one Arrow IPC stream, for pyarrow, pandas and Polars. These two routes are Tailgate's own.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::{DataType, Field, FieldRef, IntervalUnit, Schema, SchemaRef};
use datafusion::arrow::ipc::writer::StreamWriter;
use datafusion::execution::async_stream;
use futures::StreamExt;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Id, NamedOperation, Routes, own_handle, rest_login};
use crate::error::{Error, Result};
use crate::gateway::{Gateway, Handle, Operation, Orientation, Submission, Wait};
use crate::ids::SessionId;
use crate::net::Visit;
use crate::values::portable::{portable, portable_type, rows_within};
use crate::values::types::CALENDAR_INTERVAL;
use crate::web::failure::{Failure, Message};
use crate::web::guard::Caller;

const ARROW_STREAM: &str = "application/vnd.apache.arrow.stream";
/// A piece of the response ends with the batch that takes it past this, and no batch is much larger.
const PIECE_BYTES: usize = 4 << 20;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(query)).routes(routes!(fetch_arrow))
}

#[derive(Deserialize, ToSchema)]
struct QueryRequest {
    statement: String,
    /// Settings. `use:database` is the database to start in.
    #[serde(default, deserialize_with = "super::lenient::settings")]
    configs: Option<BTreeMap<String, String>>,
}

/// Runs a statement in a session of its own, and gives its rows as an Arrow IPC stream.
#[utoipa::path(post, path = "/api/v1/arrow", tag = "operations", request_body = QueryRequest,
    responses((status = OK, content_type = "application/vnd.apache.arrow.stream"), (status = "default", body = Message)))]
async fn query(
    State(gateway): State<Arc<Gateway>>,
    Extension(identity): Caller,
    Extension(visit): Extension<Arc<Visit>>,
    Json(request): Json<QueryRequest>,
) -> Result<Response, Failure> {
    let session = gateway.open_session(rest_login(identity, &visit, None, request.configs)).await?;
    let passing = PassingSession { gateway, session };
    let submission = Submission { text: request.statement, overlay: BTreeMap::new(), timeout: None };
    respond(passing.gateway.execute(session, submission, Wait::UntilFinished).await?, Some(passing)).await
}

/// The rows that have not been fetched yet, as an Arrow IPC stream.
#[utoipa::path(get, path = "/api/v1/operations/{id}/arrow", tag = "operations", params(Id),
    responses((status = OK, content_type = "application/vnd.apache.arrow.stream"), (status = "default", body = Message)))]
async fn fetch_arrow(
    State(gateway): State<Arc<Gateway>>,
    caller: Caller,
    NamedOperation(operation): NamedOperation,
) -> Result<Response, Failure> {
    own_handle(&gateway, &caller, operation.session())?;
    respond(operation, None).await
}

/// It is closed when its stream ends, or its client goes away.
struct PassingSession {
    gateway: Arc<Gateway>,
    session: Handle<SessionId>,
}

impl Drop for PassingSession {
    fn drop(&mut self) {
        // An administrator may have closed it.
        self.gateway.close_session(self.session).ok();
    }
}

/// A failure before the first rows is the response's status.
async fn respond(operation: Arc<Operation>, session: Option<PassingSession>) -> Result<Response, Failure> {
    let mut encoder = Encoder::new(operation)?;
    let mut piece = Ok(encoder.next().await?);
    let pieces = async_stream(move |mut body| async move {
        let _session = session;
        loop {
            match piece {
                Ok(Some(bytes)) => body.emit(bytes).await,
                Ok(None) => return,
                Err(error) => return body.emit(broken_message(&error)).await,
            }
            piece = encoder.next().await;
        }
    });
    Ok(([(CONTENT_TYPE, ARROW_STREAM)], Body::from_stream(pieces.map(Ok::<_, Infallible>))).into_response())
}

/// No reader takes this for the end. Cutting the connection would not do: it drops what is buffered, a proxy may hide
/// it, and a stream may end without a mark.
fn broken_message(error: &Error) -> Vec<u8> {
    let text = error.to_string();
    [&[0xff; 4], &(text.len() as u32 + 8).to_le_bytes(), text.as_bytes()].concat()
}

struct Encoder {
    operation: Arc<Operation>,
    schema: SchemaRef,
    writer: StreamWriter<Vec<u8>>,
    has_ended: bool,
}

impl Encoder {
    fn new(operation: Arc<Operation>) -> Result<Self> {
        let zone = operation.options().time_zone;
        let field = |field: &FieldRef| match field.data_type() {
            // pyarrow has no Python value for it.
            DataType::Interval(IntervalUnit::YearMonth) => Field::new(field.name(), CALENDAR_INTERVAL, true),
            other => Field::new(field.name(), portable_type(other, zone), true),
        };
        let schema = Arc::new(Schema::new(Vec::from_iter(operation.columns().fields().iter().map(field))));
        Ok(Self { writer: StreamWriter::try_new(Vec::new(), &schema)?, operation, schema, has_ended: false })
    }

    async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let Self { operation, schema, writer, has_ended: has_ended @ false } = self else { return Ok(None) };
        let write = |batches: &[RecordBatch]| {
            let mut rows = 0;
            for whole in batches {
                let part = rows_within(whole, PIECE_BYTES);
                let columns = part.columns().iter().zip(schema.fields());
                let columns =
                    columns.map(|(column, field)| portable(column, field.data_type())).collect::<Result<_>>()?;
                writer.write(&RecordBatch::try_new(Arc::clone(schema), columns)?)?;
                rows += part.num_rows();
                if part.num_rows() < whole.num_rows() || writer.get_ref().len() > PIECE_BYTES {
                    break;
                }
            }
            *has_ended = batches.is_empty();
            if *has_ended {
                writer.finish()?;
            }
            Ok(rows)
        };
        operation.fetch_rows(Orientation::Next, usize::MAX, write).await?;
        let room = Vec::with_capacity(writer.get_ref().len());
        Ok(Some(std::mem::replace(writer.get_mut(), room)))
    }
}

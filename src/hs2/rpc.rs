//! What each RPC asks of the gateway, and what each client needs in the answer.

use std::collections::BTreeMap;
use std::time::Duration;

use super::arrow_set::ArrowSet;
use super::caller::Caller;
use super::handles::operation_handle;
use super::row_set::RowSetWriter;
use super::wire::*;
use super::{hold, progress_table, schema};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::gateway::{CatalogCall, Client, Info, Login, Orientation, Pattern, State, Submission, Wait};
use crate::ids::epoch_millis;
use crate::settings::RESULT_FORMAT;

const NEWEST_VERSION: TProtocolVersion = TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V11;

pub(super) fn success() -> TStatus {
    TStatus::new(TStatusCode::SUCCESS_STATUS, None, None, None, None)
}

pub(super) fn hive_code(error: &Error) -> i32 {
    match error.kind() {
        ErrorKind::TableNotFound => 10001,
        ErrorKind::DatabaseNotFound => 10072,
        _ => 40000,
    }
}

/// PyHive and impyla break on any version but the one they asked for.
pub(super) fn agreed_version(request: &TOpenSessionReq) -> TProtocolVersion {
    request.client_protocol.clamp(TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V1, NEWEST_VERSION)
}

/// Clients that ignore the status would poll for ever, or crash, on a reply with no state.
pub(super) fn status_of_unknown_operation(status: TStatus) -> TGetOperationStatusResp {
    let TStatus { sql_state, error_code, error_message, .. } = status.clone();
    let state = TOperationState::ERROR_STATE;
    TGetOperationStatusResp::new(
        status,
        state,
        sql_state,
        error_code,
        error_message,
        None,
        None,
        None,
        false,
        None,
        None,
    )
}

impl Caller {
    pub async fn open_session(&mut self, request: TOpenSessionReq) -> Result<TOpenSessionResp> {
        let version = agreed_version(&request);
        let identity = self.opener(request.username, request.password).await?;
        let configuration = request.configuration.unwrap_or_default();
        // dbt-spark connects through PyHive, and adds this to whatever its user has set.
        let opened_as_dbt = version == TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V6
            && configuration.get("spark.sql.ansi.enabled").is_some_and(|value| value == "false");
        let (is_jdbc, address) = (configuration.contains_key("use:database"), Some(self.visit.peer));
        let client = Client { protocol_version: version.0, is_jdbc, opened_as_dbt, is_rest: false, address };
        let session = self.gateway.open_session(Login { identity, client, configuration }).await?;
        self.sessions.iter_mut().for_each(|sessions| sessions.push(session));
        // JDBC reads the map unchecked. It stays empty, since a fetch size here would override the user's.
        Ok(TOpenSessionResp::new(success(), version, Some(session.into()), BTreeMap::new()))
    }

    pub fn close_session(&mut self, request: &TCloseSessionReq) -> Result<()> {
        let session = self.session(&request.session_handle)?;
        self.gateway.close_session(session)?;
        self.sessions.iter_mut().for_each(|sessions| sessions.retain(|open| open.id != session.id));
        Ok(())
    }

    pub fn set_client_info(&self, request: &TSetClientInfoReq) -> Result<()> {
        self.gateway.session(self.session(&request.session_handle)?).map(drop)
    }

    pub async fn info(&self, request: TGetInfoReq) -> Result<TGetInfoResp> {
        let session = self.gateway.session(self.session(&request.session_handle)?)?;
        let value = match session.info(request.info_type.0)?.1 {
            Info::Text(text) => TGetInfoValue::StringValue(text.to_owned()),
            Info::Length(length) => TGetInfoValue::LenValue(length),
        };
        Ok(TGetInfoResp::new(success(), value))
    }

    pub async fn execute(&self, request: TExecuteStatementReq) -> Result<TOperationHandle> {
        let mut overlay = request.conf_overlay.unwrap_or_default();
        let timeout =
            request.query_timeout.filter(|seconds| *seconds > 0).map(|seconds| Duration::from_secs(seconds as u64));
        let mut text = request.statement;
        if let Some(meant) = kyuubi_statement(&overlay) {
            text = meant;
            // The driver reads the answer to such a call as Thrift's, whatever the session has set.
            overlay.insert(RESULT_FORMAT.into(), "thrift".into());
        }
        let wait = if request.run_async == Some(true) { Wait::UntilPlanned } else { Wait::UntilFinished };
        let submission = Submission { text, overlay, timeout };
        let operation = self.gateway.execute(self.session(&request.session_handle)?, submission, wait).await?;
        Ok(operation_handle(&operation, TOperationType::EXECUTE_STATEMENT))
    }

    pub async fn operation_status(&self, request: TGetOperationStatusReq) -> Result<TGetOperationStatusResp> {
        let operation = self.operation(&request.operation_handle)?;
        let asks_for_progress = request.get_progress_update == Some(true);
        let wants_table = asks_for_progress && progress_table::is_shown(&operation);
        let state = hold::next_state(&operation, asks_for_progress, wants_table).await;
        let (wire_state, completed, error) = match &state {
            // Superset stops waiting at PENDING, so a queued statement is RUNNING too.
            State::Planning | State::Queued | State::Running => (TOperationState::RUNNING_STATE, None, None),
            State::Streaming { since: at } | State::Ended { at, outcome: Ok(()) } => {
                (TOperationState::FINISHED_STATE, Some(*at), None)
            }
            State::Ended { at, outcome: Err(error) } => {
                let state = match error.kind() {
                    ErrorKind::Canceled => TOperationState::CANCELED_STATE,
                    // impyla's IDL has neither this state, on which it crashes, nor the request's timeout.
                    ErrorKind::TimedOut if operation.own_timeout().is_some() || operation.client().is_jdbc => {
                        TOperationState::TIMEDOUT_STATE
                    }
                    _ => TOperationState::ERROR_STATE,
                };
                (state, Some(*at), Some(error))
            }
        };
        Ok(TGetOperationStatusResp {
            status: success(),
            operation_state: Some(wire_state),
            sql_state: error.map(|error| error.kind().sql_state().to_owned()),
            error_code: error.map(hive_code),
            error_message: error.map(Error::to_string),
            task_status: None,
            operation_started: Some(operation.statement().create_time() as i64),
            operation_completed: completed.map(|at| epoch_millis(at) as i64),
            has_result_set: Some(operation.has_result_set()),
            progress_update_response: wants_table.then(|| progress_table::frame(&operation, wire_state)).flatten(),
            num_modified_rows: operation.rows_written().map(|rows| rows as i64),
        })
    }

    pub fn query_id(&self, request: &TGetQueryIdReq) -> TGetQueryIdResp {
        let operation = self.operation(&request.operation_handle);
        // The reply has no status. An empty id means that the operation is closed.
        TGetQueryIdResp::new(operation.map(|operation| operation.handle().id.to_string()).unwrap_or_default())
    }

    pub async fn result_metadata(&self, request: TGetResultSetMetadataReq) -> Result<TGetResultSetMetadataResp> {
        let operation = self.operation(&request.operation_handle)?;
        let version = TProtocolVersion(operation.client().protocol_version);
        let arrow = ArrowSet::of(&operation);
        let status = TStatus { info_messages: Some(ArrowSet::hints(arrow)), ..success() };
        Ok(TGetResultSetMetadataResp::new(status, schema::table_schema(&operation.columns(), version, arrow)))
    }

    /// Appends a `TFetchResultsResp`.
    pub async fn fetch(&self, request: TFetchResultsReq, reply: &mut Vec<u8>) -> Result<()> {
        let operation = self.operation(&request.operation_handle)?;
        let orientation = match request.orientation {
            TFetchOrientation::FETCH_NEXT => Orientation::Next,
            TFetchOrientation::FETCH_FIRST => Orientation::First,
            _ => bail!(Unsupported, "Only FETCH_NEXT and FETCH_FIRST are supported."),
        };
        let max_rows = usize::try_from(request.max_rows).ok().filter(|rows| *rows > 0).unwrap_or(usize::MAX);
        let version = TProtocolVersion(operation.client().protocol_version);
        let writer = RowSetWriter { version, zone: operation.options().time_zone };
        match request.fetch_type.unwrap_or(0) {
            0 => {
                let write = |batches: &[_]| match ArrowSet::of(&operation) {
                    Some(arrow) => writer.write_arrow_page(arrow, batches, reply),
                    None => writer.write_page(&operation.columns(), batches, reply),
                };
                operation.fetch_rows(orientation, max_rows, write).await
            }
            1 => writer.write_lines(operation.fetch_log(orientation, max_rows), reply),
            other => bail!(BadRequest, "The fetch type is {other}, but only 0 (rows) and 1 (the log) exist."),
        }
    }

    pub fn cancel(&self, request: &TCancelOperationReq) -> Result<()> {
        self.operation(&request.operation_handle)?.cancel("its client");
        Ok(())
    }

    /// Succeeds for an unknown handle too: PyHive and JDBC close a cursor's last operation before its
    /// next statement, which an error here would fail.
    pub fn close_operation(&self, request: &TCloseOperationReq) -> Result<()> {
        if let Ok(operation) = self.operation(&request.operation_handle) {
            self.gateway.close_operation(operation.handle());
        }
        Ok(())
    }

    async fn catalog_call(
        &self,
        session: &TSessionHandle,
        kind: TOperationType,
        call: CatalogCall,
    ) -> Result<TOperationHandle> {
        Ok(operation_handle(&*self.gateway.call_catalog(self.session(session)?, call).await?, kind))
    }

    pub async fn catalogs(&self, request: TGetCatalogsReq) -> Result<TOperationHandle> {
        self.catalog_call(&request.session_handle, TOperationType::GET_CATALOGS, CatalogCall::Catalogs).await
    }

    pub async fn schemas(&self, request: TGetSchemasReq) -> Result<TOperationHandle> {
        let call = CatalogCall::Schemas { schemas: Pattern::jdbc(request.schema_name)? };
        self.catalog_call(&request.session_handle, TOperationType::GET_SCHEMAS, call).await
    }

    pub async fn table_types(&self, request: TGetTableTypesReq) -> Result<TOperationHandle> {
        self.catalog_call(&request.session_handle, TOperationType::GET_TABLE_TYPES, CatalogCall::TableTypes).await
    }

    pub async fn tables(&self, request: TGetTablesReq) -> Result<TOperationHandle> {
        let (schemas, tables) = (Pattern::jdbc(request.schema_name)?, Pattern::jdbc(request.table_name)?);
        let call = CatalogCall::Tables { schemas, tables, types: request.table_types.unwrap_or_default() };
        self.catalog_call(&request.session_handle, TOperationType::GET_TABLES, call).await
    }

    pub async fn columns(&self, request: TGetColumnsReq) -> Result<TOperationHandle> {
        let (schemas, tables) = (Pattern::jdbc(request.schema_name)?, Pattern::jdbc(request.table_name)?);
        let call = CatalogCall::Columns { schemas, tables, columns: Pattern::jdbc(request.column_name)? };
        self.catalog_call(&request.session_handle, TOperationType::GET_COLUMNS, call).await
    }

    pub async fn functions(&self, request: TGetFunctionsReq) -> Result<TOperationHandle> {
        let call = CatalogCall::Functions { names: Pattern::jdbc(Some(request.function_name))? };
        self.catalog_call(&request.session_handle, TOperationType::GET_FUNCTIONS, call).await
    }

    pub async fn type_info(&self, request: TGetTypeInfoReq) -> Result<TOperationHandle> {
        self.catalog_call(&request.session_handle, TOperationType::GET_TYPE_INFO, CatalogCall::TypeInfo).await
    }

    /// The two calls about keys have no operation type of their own. Hive and Kyuubi send this one too.
    pub async fn primary_keys(&self, request: TGetPrimaryKeysReq) -> Result<TOperationHandle> {
        self.catalog_call(&request.session_handle, TOperationType::GET_FUNCTIONS, CatalogCall::PrimaryKeys).await
    }

    pub async fn cross_reference(&self, request: TGetCrossReferenceReq) -> Result<TOperationHandle> {
        self.catalog_call(&request.session_handle, TOperationType::GET_FUNCTIONS, CatalogCall::CrossReference).await
    }
}

/// Kyuubi's JDBC driver gets and sets the catalog and the schema through overlay keys, beside a text that is not SQL.
fn kyuubi_statement(overlay: &BTreeMap<String, String>) -> Option<String> {
    overlay.iter().find_map(|(key, name)| {
        let quoted = || format!("`{}`", name.replace('`', "``"));
        match key.strip_prefix("kyuubi.operation.")? {
            "get.current.catalog" => Some("SELECT current_catalog()".into()),
            "get.current.database" => Some("SELECT current_database()".into()),
            "set.current.catalog" => Some(format!("SET CATALOG {}", quoted())),
            "set.current.database" => Some(format!("USE {}", quoted())),
            _ => None,
        }
    })
}

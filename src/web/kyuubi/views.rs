//! Sessions and operations in Kyuubi's words. What Tailgate has no counterpart for is empty, and a time that has not
//! come is 0, or -1 for a session, as there.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;
use utoipa::ToSchema;

use crate::error::ErrorKind;
use crate::gateway::{Gateway, Operation, Session, State};
use crate::history::Failure;
use crate::ids::epoch_millis;
use crate::progress::table;

pub(super) const SESSION_TYPE: &str = "INTERACTIVE";

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SessionData {
    identifier: String,
    remote_id: &'static str,
    ip_addr: String,
    create_time: u64,
    /// From its creation to its last request.
    duration: u64,
    idle_time: u64,
    exception: &'static str,
    kyuubi_instance: String,
    /// Tailgate's own: `JDBC`, `dbt`, `Thrift` or `REST`.
    client: &'static str,
    #[serde(flatten)]
    common: SessionFacts,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SessionEvent {
    session_id: String,
    client_version: i32,
    remote_session_id: &'static str,
    client_ip: String,
    server_ip: String,
    event_time: u64,
    opened_time: u64,
    start_time: u64,
    end_time: i64,
    exception: Option<String>,
    #[serde(flatten)]
    common: SessionFacts,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SessionFacts {
    user: String,
    conf: BTreeMap<String, String>,
    session_type: &'static str,
    /// The setting `kyuubi.session.name`.
    session_name: String,
    engine_id: &'static str,
    engine_name: &'static str,
    engine_url: &'static str,
    total_operations: u64,
}

impl SessionFacts {
    fn of(session: &Session) -> Self {
        let conf = session.shown_settings();
        Self {
            user: session.user().to_owned(),
            session_type: SESSION_TYPE,
            session_name: conf.get("kyuubi.session.name").cloned().unwrap_or_default(),
            engine_id: "",
            engine_name: "",
            engine_url: "",
            total_operations: session.total_operations(),
            conf,
        }
    }
}

fn address(session: &Session) -> String {
    session.client().address.map(|address| address.to_string()).unwrap_or_default()
}

impl SessionData {
    /// Oldest first.
    pub fn list(gateway: &Gateway, is_wanted: impl Fn(&Session) -> bool) -> Vec<Self> {
        let mut sessions = gateway.all_sessions();
        sessions.sort_by_key(|session| session.opened_at());
        sessions.iter().filter(|session| is_wanted(session)).map(|session| Self::of(session, gateway)).collect()
    }

    fn of(session: &Session, gateway: &Gateway) -> Self {
        let idle = session.last_active().elapsed();
        Self {
            identifier: session.handle().id.to_string(),
            remote_id: "",
            ip_addr: address(session),
            create_time: epoch_millis(session.opened_at()),
            duration: session.opened_at().elapsed().unwrap_or_default().saturating_sub(idle).as_millis() as u64,
            idle_time: idle.as_millis() as u64,
            exception: "",
            kyuubi_instance: gateway.address().to_owned(),
            client: session.client().name(),
            common: SessionFacts::of(session),
        }
    }
}

impl SessionEvent {
    pub fn of(session: &Session, gateway: &Gateway) -> Self {
        let opened = epoch_millis(session.opened_at());
        Self {
            session_id: session.handle().id.to_string(),
            client_version: session.client().protocol_version,
            remote_session_id: "",
            client_ip: address(session),
            server_ip: gateway.address().to_owned(),
            event_time: epoch_millis(SystemTime::now()),
            opened_time: opened,
            start_time: opened,
            end_time: -1,
            exception: None,
            common: SessionFacts::of(session),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct OperationData {
    identifier: String,
    /// Empty if there is none.
    exception: String,
    #[serde(flatten)]
    common: OperationFacts,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct OperationEvent {
    statement_id: String,
    should_run_async: bool,
    event_time: u64,
    exception: Option<Failure>,
    #[serde(flatten)]
    common: OperationFacts,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct OperationFacts {
    remote_id: &'static str,
    statement: String,
    /// `PENDING_STATE`, `RUNNING_STATE`, `FINISHED_STATE`, `CANCELED_STATE`, `TIMEDOUT_STATE` or `ERROR_STATE`.
    state: &'static str,
    create_time: u64,
    start_time: u64,
    complete_time: u64,
    session_id: String,
    session_user: String,
    session_type: &'static str,
    kyuubi_instance: String,
    /// `fetchLogCount` and `fetchResultsCount`.
    metrics: BTreeMap<&'static str, String>,
    progress: Progress,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Progress {
    header_names: Vec<&'static str>,
    rows: Vec<Vec<String>>,
    /// From 0 to 1.
    progressed_percentage: f64,
    /// `IN_PROGRESS` or `COMPLETE`.
    status: &'static str,
    footer_summary: String,
    start_time: u64,
}

impl OperationFacts {
    /// And its failure.
    fn of(operation: &Operation) -> (Self, Option<Failure>) {
        let (state, summary, snapshot) = (operation.state(), operation.statement().standing(), operation.progress());
        let (name, completed) = match &state {
            State::Queued => ("PENDING_STATE", None),
            State::Planning | State::Running => ("RUNNING_STATE", None),
            State::Streaming { since: at } | State::Ended { at, outcome: Ok(()) } => ("FINISHED_STATE", Some(*at)),
            State::Ended { at, outcome: Err(error) } => match error.kind() {
                ErrorKind::Canceled => ("CANCELED_STATE", Some(*at)),
                ErrorKind::TimedOut => ("TIMEDOUT_STATE", Some(*at)),
                _ => ("ERROR_STATE", Some(*at)),
            },
        };
        let (log_fetches, row_fetches) = operation.fetches();
        let metrics = [("fetchLogCount", log_fetches), ("fetchResultsCount", row_fetches)];
        let progress = Progress {
            header_names: table::HEADER.into(),
            rows: table::rows(&snapshot.stages),
            progressed_percentage: if name == "FINISHED_STATE" { 1.0 } else { summary.progress },
            status: if state.is_working() { "IN_PROGRESS" } else { "COMPLETE" },
            footer_summary: table::footer(&snapshot),
            start_time: summary.create_time,
        };
        let facts = Self {
            remote_id: "",
            statement: operation.statement().sql().to_owned(),
            state: name,
            create_time: summary.create_time,
            start_time: summary.start_time.or(completed.map(|_| summary.create_time)).unwrap_or(0),
            complete_time: completed.map_or(0, epoch_millis),
            session_id: summary.session_id.to_string(),
            session_user: summary.user,
            session_type: SESSION_TYPE,
            kyuubi_instance: summary.gateway,
            metrics: metrics.map(|(name, count)| (name, count.to_string())).into(),
            progress,
        };
        (facts, summary.error)
    }
}

impl OperationData {
    /// Oldest first.
    pub fn list(gateway: &Gateway, is_wanted: impl Fn(&Session) -> bool) -> Vec<Self> {
        let mut operations = gateway.all_operations();
        operations.retain(|operation| is_wanted(operation.session()));
        operations.sort_by_key(|operation| operation.handle().id);
        let each = operations.iter().map(|operation| {
            let (common, failure) = OperationFacts::of(operation);
            let exception = failure.map(|failure| failure.message).unwrap_or_default();
            Self { identifier: operation.handle().id.to_string(), exception, common }
        });
        each.collect()
    }
}

impl OperationEvent {
    pub fn of(operation: &Operation) -> Self {
        let ((common, exception), event_time) = (OperationFacts::of(operation), epoch_millis(SystemTime::now()));
        let statement_id = operation.handle().id.to_string();
        Self { statement_id, should_run_async: !operation.is_awaited(), event_time, exception, common }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct OperationHandle {
    identifier: String,
}

impl OperationHandle {
    pub fn of(operation: &Operation) -> Self {
        Self { identifier: operation.handle().id.to_string() }
    }
}

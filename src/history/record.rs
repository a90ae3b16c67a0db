//! A statement's record, as the archive stores it and as REST gives it.
//!
//! Invariant: these names are version 1 of the archive's format. A new field needs a default, and none is renamed.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, ErrorKind, Result, bail};
use crate::ids::{OperationId, SessionId};

/// How much of a statement's text a list shows.
pub(super) const LISTED_SQL_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Record {
    #[serde(flatten)]
    pub summary: Summary,
    #[serde(flatten)]
    pub detail: Detail,
}

/// What a list shows of a statement. Times are milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    #[schema(value_type = String, format = "uuid")]
    pub id: OperationId,
    /// With its secrets masked. A catalog call has its name and patterns here.
    pub sql: String,
    /// A list gives only the first 4,096 bytes.
    pub sql_is_cut: bool,
    pub state: StatementState,
    pub user: String,
    #[schema(value_type = String, format = "uuid")]
    pub session_id: SessionId,
    /// `JDBC`, `dbt`, `Thrift` or `REST`.
    pub client: String,
    pub database: String,
    /// The host and port of the gateway that ran it.
    pub gateway: String,
    pub create_time: u64,
    /// When it left the queue. A command never enters it.
    pub start_time: Option<u64>,
    pub complete_time: Option<u64>,
    pub elapsed_millis: f64,
    /// From 0 to 1.
    pub progress: f64,
    pub remaining_millis: Option<f64>,
    /// What it is doing, in words, until it ends.
    pub activity: Option<String>,
    /// The rows that it gave or wrote, if it finished.
    pub rows: Option<u64>,
    pub rows_read: u64,
    pub bytes_read: u64,
    pub spilled_bytes: u64,
    pub peak_memory: u64,
    pub error: Option<Failure>,
}

impl Summary {
    pub(super) fn with_sql(self, sql: &str, most_bytes: usize) -> Self {
        Self { sql: sql[..sql.floor_char_boundary(most_bytes)].to_owned(), sql_is_cut: sql.len() > most_bytes, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum StatementState {
    Queued,
    Running,
    Finished,
    Failed,
    Canceled,
    TimedOut,
    /// Its gateway was killed or shut down before it ended.
    Interrupted,
}

impl StatementState {
    /// In the order of their numbers.
    pub const ALL: [Self; 7] =
        [Self::Queued, Self::Running, Self::Finished, Self::Failed, Self::Canceled, Self::TimedOut, Self::Interrupted];

    pub(super) fn after(error: Option<&Error>) -> Self {
        match error.map(Error::kind) {
            None => Self::Finished,
            Some(ErrorKind::Canceled) => Self::Canceled,
            Some(ErrorKind::TimedOut) => Self::TimedOut,
            Some(ErrorKind::ShuttingDown) => Self::Interrupted,
            Some(_) => Self::Failed,
        }
    }

    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }

    pub fn name(self) -> &'static str {
        ["queued", "running", "finished", "failed", "canceled", "timedout", "interrupted"][self as usize]
    }
}

/// In any letter case, and by Thrift's names too.
impl FromStr for StatementState {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase();
        let name = match name.trim_end_matches("_state") {
            "pending" => "queued",
            "error" => "failed",
            "cancelled" => "canceled",
            other => other,
        };
        match Self::ALL.into_iter().find(|state| state.name() == name) {
            Some(state) => Ok(state),
            None => bail!(BadRequest, "{text:?} is not a state. They are {}.", Self::ALL.map(Self::name).join(", ")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub class: String,
    pub sql_state: String,
    /// As the client was told it.
    pub message: String,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let kind = error.kind();
        Self { class: kind.class().into(), sql_state: kind.sql_state().into(), message: error.to_string() }
    }
}

/// The rest of the record. Times are milliseconds since the statement's `createTime`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    /// What its session had set.
    pub settings: BTreeMap<String, String>,
    pub jobs: Vec<Job>,
    /// The physical plan of its last job.
    pub plan: Option<String>,
    pub timeline: Vec<Point>,
    pub log: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub number: u32,
    /// `null` while it runs.
    pub succeeded: Option<bool>,
    pub start_millis: f64,
    pub elapsed_millis: f64,
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stage {
    /// From 1.
    pub number: usize,
    pub name: String,
    /// The numbers of the stages that feed it.
    pub inputs: Vec<usize>,
    pub tasks: Tasks,
    pub progress: f64,
    /// When it was first and last seen at work.
    pub start_millis: Option<f64>,
    pub end_millis: Option<f64>,
    /// Working time, summed over its tasks.
    pub busy_millis: f64,
    pub rows: u64,
    pub bytes_read: u64,
    pub spilled_bytes: u64,
    pub peak_memory: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tasks {
    pub total: usize,
    pub running: usize,
    pub done: usize,
    pub failed: usize,
    pub killed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub millis: f64,
    pub progress: f64,
    pub rows_read: u64,
    pub peak_memory: u64,
}

/// To the microsecond.
pub(super) fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

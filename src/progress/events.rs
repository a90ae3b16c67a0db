//! What an engine reports about a job: plain data.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::ids::OperationId;

/// A job carries its statement's id from birth, because statements run at once and on any thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobId {
    pub statement: OperationId,
    /// Counts the statement's jobs from 1.
    pub number: u32,
}

/// Takes the events of all jobs, from any thread. It must not block.
pub trait JobEvents: Send + Sync {
    fn post(&self, job: JobId, event: JobEvent);
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobEvent {
    Started(JobPlan),
    TaskStarted {
        stage: usize,
    },
    TaskEnded {
        stage: usize,
        end: TaskEnd,
    },
    /// The planner's guesses, one for each operator. A job that ends before its first sample has none.
    Guessed(Vec<Guess>),
    Sampled(Sample),
    Ended {
        succeeded: bool,
        last: Sample,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskEnd {
    Done,
    /// Its reader let go: a LIMIT has its rows, or the job is stopping.
    CutShort,
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobPlan {
    /// Each stage comes after those that feed it.
    pub stages: Vec<Stage>,
    /// Each operator comes after its inputs, so the last one gives the result.
    pub operators: Vec<Operator>,
    /// How many tasks can run at once.
    pub cores: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    /// Such as `scan lineitem`, `join` or `sort`.
    pub name: String,
    /// The operator whose partitions are the stage's tasks.
    pub last_operator: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operator {
    pub kind: OperatorKind,
    pub stage: usize,
    /// A join's first input is the one that it reads whole before the second.
    pub inputs: Vec<usize>,
    pub tasks: usize,
    /// It stops after this many rows.
    pub limit: Option<usize>,
    /// Of a filter: it drops the rows whose keys these operators, on the first side of a join, have not given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sieves: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OperatorKind {
    Scan(Source),
    Filter,
    /// Computes columns, row by row.
    Project,
    /// Encodes rows into files, and counts those that have reached one.
    Write,
    /// Hands on the rows of its inputs as they are.
    Pass,
    /// Hands on the rows of its first input, once the others have ended.
    AfterSubqueries,
    /// Moves rows between tasks; `by_key` if it hashes and copies them to do so.
    Exchange {
        by_key: bool,
    },
    /// An exchange that keeps sorted rows in order.
    Merge,
    /// `partial` if a later aggregate combines its groups.
    Aggregate {
        partial: bool,
    },
    Sort,
    /// `streams` unless it needs all its input before its first row.
    Window {
        streams: bool,
    },
    /// `by_key` unless it tries every pair of rows.
    Join {
        by_key: bool,
        keeps: JoinKeeps,
    },
    /// Work whose length nobody can know: a recursive query.
    Unbounded,
}

impl OperatorKind {
    /// Whether it gives no row until its only input has ended.
    pub fn absorbs(self) -> bool {
        matches!(self, Self::Aggregate { .. } | Self::Sort | Self::Window { streams: false })
    }

    /// Whether it gives no row until the input at `position` has ended.
    pub fn needs_whole(self, position: usize) -> bool {
        match self {
            Self::Join { .. } => position == 0,
            Self::AfterSubqueries => position > 0,
            _ => self.absorbs(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Parquet,
    Text,
    /// `range()` or `VALUES`.
    Generated,
}

/// Which rows a join gives. A number is an index into its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoinKeeps {
    Pairs,
    /// The pairs, and that input's other rows too.
    PairsAndAllOf(usize),
    MatchedOf(usize),
    UnmatchedOf(usize),
}

/// What the planner expects of an operator before it has run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Guess {
    /// The rows of a scan, or the groups that an aggregate would have if its input had no end.
    pub rows: Option<f64>,
    /// The share of its input that a filter keeps.
    pub selectivity: Option<f64>,
    /// The size of an output row in memory.
    pub row_bytes: f64,
    /// The size of its expressions, in steps that each cost about as much as adding two numbers.
    pub steps: f64,
    /// The size of a scan's files.
    pub file_bytes: u64,
    /// What the strings and nested values of one of its rows take in a Parquet file, before compression.
    #[serde(default)]
    pub stored_bytes: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub elapsed: Duration,
    /// One for each operator.
    pub operators: Vec<Figures>,
    pub peak_memory: u64,
}

/// An operator's totals so far, over all its tasks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    #[serde(skip_serializing_if = "is_default")]
    pub rows: u64,
    /// Time spent working in the operator itself, not in its inputs.
    #[serde(skip_serializing_if = "is_default")]
    pub busy_micros: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub tasks_left: usize,
    /// The pairs of rows that a join's filter has been tried on.
    #[serde(skip_serializing_if = "is_default")]
    pub pairs: u64,
    /// The most memory that it has held.
    #[serde(skip_serializing_if = "is_default")]
    pub memory: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub spilled_bytes: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub read_bytes: u64,
    /// The rows that a scan expects to give in all, now that it knows what it can skip.
    #[serde(skip_serializing_if = "is_default")]
    pub expected_rows: Option<f64>,
}

impl Figures {
    pub fn has_ended(&self) -> bool {
        self.tasks_left == 0
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

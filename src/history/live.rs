//! A statement whose record is still in memory, and is made afresh for whoever asks.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use tracing::Span;

use super::record::{Detail, Failure, Job, Point, Record, Stage, StatementState, Summary, Tasks, millis};
use crate::error::Error;
use crate::ids::{OperationId, SessionId, epoch_millis};
use crate::oplog::{LogPosition, OperationLog, SessionFolder, operation_span};
use crate::progress::{JobListener, JobReport, Snapshot, StatementProgress, phrases};
use crate::settings::{Secrets, SessionSettings, mask_statement};

const MOST_PLAN_BYTES: usize = 1 << 20;
const MOST_ERROR_BYTES: usize = 16 << 10;
const MOST_LOG_BYTES: usize = 64 << 20;

/// What is known of a statement when it arrives.
pub struct Beginning<'a> {
    /// As it was sent, secrets and all.
    pub sql: &'a str,
    pub user: &'a str,
    pub session: SessionId,
    pub client: &'a str,
    pub database: &'a str,
    pub settings: &'a SessionSettings,
    pub log_folder: &'a Arc<SessionFolder>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Planning,
    Queued,
    Running,
    /// It goes on as its client fetches.
    Streaming,
}

pub struct LiveStatement {
    /// As it stood at the start, without its text.
    first: Summary,
    sql: String,
    settings: BTreeMap<String, String>,
    created: Instant,
    log: Arc<OperationLog>,
    span: Span,
    progress: StatementProgress,
    story: Mutex<Story>,
}

/// Times count from the statement's creation.
#[derive(Default)]
struct Story {
    phase: Phase,
    started: Option<Duration>,
    job_starts: Vec<Duration>,
    plan: Option<String>,
    last: Option<Summary>,
}

impl Story {
    fn state(&self) -> StatementState {
        match (&self.last, self.phase) {
            (Some(last), _) => last.state,
            (None, Phase::Queued) => StatementState::Queued,
            (None, _) => StatementState::Running,
        }
    }
}

impl LiveStatement {
    pub(super) fn new(beginning: &Beginning<'_>, gateway: &str, listener: &Arc<JobListener>) -> Self {
        // Read together, because its later times are the first plus what has elapsed on the second.
        let (create_time, created) = (epoch_millis(SystemTime::now()), Instant::now());
        let (id, settings) = (OperationId::generate(), beginning.settings);
        let mut first = Summary {
            id,
            sql: mask_statement(beginning.sql).into_owned(),
            sql_is_cut: false,
            state: StatementState::Running,
            user: beginning.user.to_owned(),
            session_id: beginning.session,
            client: beginning.client.to_owned(),
            database: beginning.database.to_owned(),
            gateway: gateway.to_owned(),
            create_time,
            start_time: None,
            complete_time: None,
            elapsed_millis: 0.0,
            progress: 0.0,
            remaining_millis: None,
            activity: None,
            rows: None,
            rows_read: 0,
            bytes_read: 0,
            spilled_bytes: 0,
            peak_memory: 0,
            error: None,
        };
        let (level, secrets) = (settings.options().log_level, Secrets::of(beginning.sql, settings));
        let log = Arc::new(OperationLog::create(beginning.log_folder, id, level, secrets, &first));
        let (sql, span) = (std::mem::take(&mut first.sql), operation_span(&log));
        let (progress, story) = (listener.follow(id, span.clone()), Mutex::default());
        Self { first, sql, settings: settings.shown(), created, log, span, progress, story }
    }

    pub fn id(&self) -> OperationId {
        self.first.id
    }

    pub fn user(&self) -> &str {
        &self.first.user
    }

    pub fn session(&self) -> SessionId {
        self.first.session_id
    }

    /// With its secrets masked.
    pub fn sql(&self) -> &str {
        &self.sql
    }

    pub fn create_time(&self) -> u64 {
        self.first.create_time
    }

    pub fn elapsed(&self) -> Duration {
        self.created.elapsed()
    }

    pub fn log(&self) -> &OperationLog {
        &self.log
    }

    /// Events under this span go to its log.
    pub fn span(&self) -> &Span {
        &self.span
    }

    pub fn progress(&self) -> &StatementProgress {
        &self.progress
    }

    pub fn enter(&self, phase: Phase) {
        let mut story = self.story.lock();
        story.phase = phase;
        if phase == Phase::Running {
            story.started.get_or_insert(self.elapsed());
        }
    }

    /// Its next job starts now, with this plan.
    pub fn start_job(&self, plan: String) {
        let plan = cut(self.log.secrets().hide(plan), MOST_PLAN_BYTES);
        let mut story = self.story.lock();
        story.job_starts.push(self.elapsed());
        story.plan = Some(plan);
    }

    /// Seals its log, and returns its state and its whole time.
    pub(super) fn end(&self, rows: Option<u64>, error: Option<&Error>) -> (StatementState, f64) {
        let (so_far, state) = (self.standing(), StatementState::after(error));
        let failure = error.map(Failure::from).map(|failure| Failure {
            message: cut(self.log.secrets().hide(failure.message), MOST_ERROR_BYTES),
            ..failure
        });
        let elapsed_millis = so_far.elapsed_millis;
        let last = Summary {
            state,
            complete_time: Some(so_far.create_time + elapsed_millis as u64),
            progress: if error.is_none() { 1.0 } else { so_far.progress },
            remaining_millis: None,
            activity: None,
            rows,
            error: failure,
            ..so_far
        };
        self.log.seal(&last);
        self.story.lock().last = Some(last);
        (state, elapsed_millis)
    }

    pub fn state(&self) -> StatementState {
        self.story.lock().state()
    }

    /// Its summary, without its text.
    pub fn standing(&self) -> Summary {
        let (snapshot, story) = (self.progress.snapshot(), self.story.lock());
        story.last.clone().unwrap_or_else(|| Summary {
            state: story.state(),
            start_time: story.started.map(|after| self.first.create_time + after.as_millis() as u64),
            elapsed_millis: millis(self.elapsed()),
            progress: rounded(snapshot.fraction),
            remaining_millis: snapshot.remaining.filter(|_| story.phase == Phase::Running).map(millis),
            activity: Some(activity(story.phase, &snapshot)),
            rows_read: snapshot.rows_read,
            bytes_read: snapshot.bytes_read,
            spilled_bytes: snapshot.spilled_bytes,
            peak_memory: snapshot.peak_memory,
            ..self.first.clone()
        })
    }

    pub fn record(&self) -> Record {
        let mut record = self.record_without_log();
        let (mut position, mut bytes) = (LogPosition::default(), 0);
        while let lines @ [_, ..] = &mut self.log.read(&mut position, usize::MAX)[..] {
            if bytes > MOST_LOG_BYTES {
                record.detail.log.push(format!("The log goes on, but a record keeps {} MiB.", MOST_LOG_BYTES >> 20));
                break;
            }
            bytes += lines.iter().map(String::len).sum::<usize>();
            record.detail.log.extend(lines.iter_mut().map(std::mem::take));
        }
        record
    }

    pub fn record_without_log(&self) -> Record {
        // The summary comes first, so that one which says that it has ended goes with all the rest.
        let summary = self.standing().with_sql(&self.sql, usize::MAX);
        let (reports, story) = (self.progress.jobs(), self.story.lock());
        let mut detail = Detail { settings: self.settings.clone(), plan: story.plan.clone(), ..Detail::default() };
        for (report, &start) in reports.into_iter().zip(&story.job_starts) {
            let reached = detail.timeline.last().map_or(0.0, |point| point.progress);
            detail.timeline.extend(report.course.points.iter().map(|point| Point {
                millis: millis(start + point.elapsed),
                progress: rounded(point.fraction).max(reached),
                rows_read: point.rows_read,
                peak_memory: point.peak_memory,
            }));
            detail.jobs.push(job(report, start));
        }
        Record { summary, detail }
    }

    /// About how much memory it holds.
    pub(super) fn size(&self) -> usize {
        const FIXED_PARTS: usize = 4096;
        FIXED_PARTS + self.sql.len() + self.story.lock().plan.as_ref().map_or(0, String::len)
    }
}

/// A task that is slow to stop may hold the span, and through it the log, for longer.
impl Drop for LiveStatement {
    fn drop(&mut self) {
        self.log.close();
    }
}

fn activity(phase: Phase, snapshot: &Snapshot) -> String {
    match phase {
        Phase::Planning => "planning".into(),
        Phase::Queued => "waiting in the queue".into(),
        Phase::Running => phrases::time_left(snapshot).unwrap_or_else(|| "running".into()),
        Phase::Streaming => "running as its rows are fetched".into(),
    }
}

fn job(report: JobReport, start: Duration) -> Job {
    let stages = report.stages.into_iter().zip(report.inputs).enumerate().map(|(index, (stage, inputs))| {
        let span = report.course.spans.get(index).cloned().flatten();
        let crate::progress::Tasks { total, running, done, failed, killed } = stage.tasks;
        Stage {
            number: index + 1,
            name: stage.name,
            inputs: inputs.into_iter().map(|input| input + 1).collect(),
            tasks: Tasks { total, running, done, failed, killed },
            progress: rounded(stage.fraction),
            start_millis: span.as_ref().map(|span| millis(start + span.start)),
            end_millis: span.map(|span| millis(start + span.end)),
            busy_millis: millis(stage.busy),
            rows: stage.rows,
            bytes_read: stage.bytes_read,
            spilled_bytes: stage.spilled_bytes,
            peak_memory: stage.peak_memory,
        }
    });
    let (number, succeeded, elapsed_millis) = (report.number, report.succeeded, millis(report.elapsed));
    Job { number, succeeded, start_millis: millis(start), elapsed_millis, stages: stages.collect() }
}

/// Down, so that only the end is 1.
fn rounded(fraction: f64) -> f64 {
    (fraction * 1e4).floor() / 1e4
}

fn cut(mut text: String, most_bytes: usize) -> String {
    if text.len() > most_bytes {
        text = format!("{}…", &text[..text.floor_char_boundary(most_bytes)]);
    }
    text
}

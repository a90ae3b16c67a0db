//! One job's events folded into a snapshot, and told as log lines.

use std::time::Duration;

use tracing::{debug, info};

use super::course::{Course, JobReport};
use super::events::{JobEvent, JobPlan, OperatorKind, Sample, TaskEnd};
use super::phrases::{self, count, duration, size};
use super::{Estimator, Snapshot, StageSnapshot, Tasks};

/// Lines come once a second at first, then this many in the time that has already passed: about 300 in an hour.
const LINES_PER_ELAPSED: u32 = 60;

pub(super) struct Job {
    number: u32,
    /// How far the statement had come. A retry has the rest of the bar, which so neither falls nor stalls.
    fraction_before: f64,
    estimator: Estimator,
    snapshot: Snapshot,
    elapsed: Duration,
    /// Where the first task failed. The stages after it only pass the failure on.
    failed_stage: Option<usize>,
    /// `None` while it runs.
    succeeded: Option<bool>,
    course: Course,
    last_line: LastLine,
}

/// How things stood at the last progress line.
#[derive(Default)]
struct LastLine {
    elapsed: Duration,
    tasks_done: usize,
    rows_read: u64,
    stage_busy: Vec<Duration>,
}

impl Job {
    pub fn start(number: u32, plan: JobPlan, fraction_before: f64) -> Self {
        let stages = plan.stages.iter().map(|stage| StageSnapshot {
            name: stage.name.clone(),
            tasks: Tasks { total: plan.operators[stage.last_operator].tasks, ..Tasks::default() },
            ..StageSnapshot::default()
        });
        let snapshot = Snapshot { stages: stages.collect(), fraction: fraction_before, ..Snapshot::default() };
        // Hue moves its bar by counting "Starting Job" and "Ended Job".
        info!(
            "Starting Job {number} with {} and {}: {}",
            count(snapshot.stages.len() as u64, "stage"),
            count(snapshot.tasks().total as u64, "task"),
            snapshot.stages.iter().map(|stage| stage.name.as_str()).collect::<Vec<_>>().join(", ")
        );
        let last_line = LastLine { stage_busy: vec![Duration::ZERO; plan.stages.len()], ..LastLine::default() };
        let estimator = Estimator::new(plan);
        let (elapsed, course) = (Duration::ZERO, Course::default());
        Self {
            number,
            fraction_before,
            estimator,
            snapshot,
            elapsed,
            failed_stage: None,
            succeeded: None,
            course,
            last_line,
        }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn report(&self) -> JobReport {
        let (operators, stages) = (&self.estimator.plan().operators, self.snapshot.stages.clone());
        let mut inputs = vec![Vec::new(); stages.len()];
        for operator in operators {
            let feeding = operator.inputs.iter().map(|&input| operators[input].stage);
            inputs[operator.stage].extend(feeding.filter(|&stage| stage != operator.stage));
        }
        let &Self { number, succeeded, elapsed, .. } = self;
        JobReport { number, succeeded, elapsed, stages, inputs, course: self.course.clone() }
    }

    fn has_ended(&self) -> bool {
        self.succeeded.is_some()
    }

    pub fn apply(&mut self, event: &JobEvent) {
        if self.has_ended() {
            return;
        }
        self.estimator.observe(event);
        match event {
            JobEvent::Started(_) | JobEvent::Guessed(_) => {}
            JobEvent::TaskStarted { stage } => self.snapshot.stages[*stage].tasks.running += 1,
            JobEvent::TaskEnded { stage, end } => self.end_task(*stage, *end),
            JobEvent::Sampled(sample) => {
                self.take(sample);
                self.course.observe(self.elapsed, &self.snapshot, false);
                if self.is_line_due() {
                    self.log_progress();
                }
            }
            JobEvent::Ended { succeeded, last } => {
                self.take(last);
                self.end(*succeeded);
            }
        }
    }

    /// Ends a job that its statement stopped from outside.
    pub fn stop(&mut self) {
        if !self.has_ended() {
            self.end(false);
        }
    }

    fn end_task(&mut self, stage: usize, end: TaskEnd) {
        let tasks = &mut self.snapshot.stages[stage].tasks;
        tasks.running -= 1;
        match (end, self.failed_stage) {
            (TaskEnd::Done, _) | (TaskEnd::CutShort, None) => tasks.done += 1,
            (TaskEnd::Failed, None) => {
                tasks.failed += 1;
                self.failed_stage = Some(stage);
            }
            (TaskEnd::Failed | TaskEnd::CutShort, Some(_)) => tasks.killed += 1,
        }
    }

    fn take(&mut self, sample: &Sample) {
        let (snapshot, plan) = (&mut self.snapshot, self.estimator.plan());
        let spilled_before: Vec<_> = snapshot.stages.iter().map(|stage| stage.spilled_bytes).collect();
        for (index, (stage, planned)) in snapshot.stages.iter_mut().zip(&plan.stages).enumerate() {
            let last = sample.operators[planned.last_operator];
            let fraction =
                if stage.tasks.done == stage.tasks.total { 1.0 } else { self.estimator.stage_fraction(index) };
            let name = std::mem::take(&mut stage.name);
            *stage = StageSnapshot { name, tasks: stage.tasks, fraction, rows: last.rows, ..StageSnapshot::default() };
        }
        snapshot.rows_read = 0;
        for (operator, figures) in plan.operators.iter().zip(&sample.operators) {
            let stage = &mut snapshot.stages[operator.stage];
            stage.busy += Duration::from_micros(figures.busy_micros);
            stage.bytes_read += figures.read_bytes;
            stage.spilled_bytes += figures.spilled_bytes;
            stage.peak_memory += figures.memory;
            if matches!(operator.kind, OperatorKind::Scan(_) | OperatorKind::Unbounded) {
                snapshot.rows_read += figures.rows;
            }
        }
        for (index, stage) in snapshot.stages.iter().enumerate() {
            if stage.spilled_bytes > 0 && spilled_before[index] == 0 {
                info!("Stage {} ({}) has reached the memory limit, and is spilling to disk", index + 1, stage.name);
            }
        }
        snapshot.bytes_read = snapshot.stages.iter().map(|stage| stage.bytes_read).sum();
        snapshot.spilled_bytes = snapshot.stages.iter().map(|stage| stage.spilled_bytes).sum();
        snapshot.peak_memory = sample.peak_memory;
        snapshot.fraction = self.fraction_before + (1.0 - self.fraction_before) * self.estimator.fraction();
        snapshot.remaining = self.estimator.remaining();
        snapshot.length_unknown = self.estimator.is_unbounded(sample);
        self.elapsed = sample.elapsed;
    }

    fn is_line_due(&self) -> bool {
        let interval = (self.elapsed / LINES_PER_ELAPSED).max(Duration::from_secs(1));
        let task_ended = self.snapshot.tasks().done > self.last_line.tasks_done;
        let waited = self.elapsed.saturating_sub(self.last_line.elapsed);
        // A job that waits for its reader does no work, and has nothing new to say.
        waited >= if task_ended { interval / 2 } else { interval } && self.busiest_stage().is_some()
    }

    /// The stage that has worked most since the last line, if any has worked.
    fn busiest_stage(&self) -> Option<&StageSnapshot> {
        let stages = self.snapshot.stages.iter().zip(&self.last_line.stage_busy);
        let worked = stages.filter(|(stage, before)| stage.busy > **before);
        worked.max_by_key(|(stage, before)| (stage.tasks.running > 0, stage.busy - **before)).map(|(stage, _)| stage)
    }

    fn log_progress(&mut self) {
        let snapshot = &self.snapshot;
        let mut parts = vec![format!("{}%", snapshot.percent())];
        if !self.has_ended() {
            parts.extend(phrases::time_left(snapshot));
            parts.extend(self.busiest_stage().map(|stage| stage.name.clone()));
        }
        parts.push(phrases::reading(snapshot));
        let new_rows = snapshot.rows_read.saturating_sub(self.last_line.rows_read);
        if !self.has_ended() && new_rows > 0 {
            let seconds = (self.elapsed - self.last_line.elapsed).as_secs_f64();
            parts.push(format!("{}/s", count((new_rows as f64 / seconds) as u64, "row")));
        }
        if snapshot.spilled_bytes > 0 {
            parts.push(format!("spilled {}", size(snapshot.spilled_bytes)));
        }
        // Superset reads its percentage from Hive's wording, in the brackets.
        let (tasks, percent) = (snapshot.tasks(), snapshot.percent());
        info!("Job TaskMetrics: {tasks} {} [Stage-0 map = {percent}%, reduce = {percent}%]", parts.join(", "));
        self.last_line = LastLine {
            elapsed: self.elapsed,
            tasks_done: tasks.done,
            rows_read: snapshot.rows_read,
            stage_busy: snapshot.stages.iter().map(|stage| stage.busy).collect(),
        };
    }

    fn end(&mut self, succeeded: bool) {
        self.succeeded = Some(succeeded);
        self.snapshot.remaining = None;
        self.snapshot.length_unknown = false;
        for StageSnapshot { tasks, fraction, .. } in &mut self.snapshot.stages {
            if succeeded {
                // A LIMIT cut the other tasks short, or they never had to start.
                (*tasks, *fraction) = (Tasks { total: tasks.total, done: tasks.total, ..Tasks::default() }, 1.0);
            } else {
                tasks.killed += std::mem::take(&mut tasks.running);
            }
        }
        self.course.observe(self.elapsed, &self.snapshot, true);
        self.log_progress();
        for (index, stage) in self.snapshot.stages.iter().enumerate() {
            debug!("{}", phrases::stage_figures(index, stage));
        }
        match self.failed_stage {
            _ if succeeded => info!("Ended Job {}: succeeded in {}", self.number, duration(self.elapsed)),
            Some(index) => {
                info!(
                    "Ended Job {}: failed in stage {} ({})",
                    self.number,
                    index + 1,
                    self.snapshot.stages[index].name
                );
            }
            None => info!("Ended Job {}: stopped", self.number),
        }
    }
}

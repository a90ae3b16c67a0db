//! How a job went over time: what the monitor draws as its timeline.

use std::ops::Range;
use std::time::Duration;

use super::{Snapshot, StageSnapshot};

/// When there are this many points, every other one goes, and from then on they are taken half as often.
const MOST_POINTS: usize = 240;
/// All the stages of a pipeline are polled from the start. One counts as at work once it has done this much.
const BEGUN: f64 = 0.01;

/// A job as it stands, with its past.
#[derive(Clone, Debug)]
pub struct JobReport {
    pub number: u32,
    /// `None` while it runs.
    pub succeeded: Option<bool>,
    pub elapsed: Duration,
    pub stages: Vec<StageSnapshot>,
    /// For each stage, the stages that feed it.
    pub inputs: Vec<Vec<usize>>,
    pub course: Course,
}

/// Times count from the job's start.
#[derive(Clone, Debug, Default)]
pub struct Course {
    pub points: Vec<Point>,
    /// For each stage, when it was at work.
    pub spans: Vec<Option<Range<Duration>>>,
    done: Vec<bool>,
    spacing: Duration,
    last_seen: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub elapsed: Duration,
    pub fraction: f64,
    pub rows_read: u64,
    pub peak_memory: u64,
}

impl Course {
    pub(super) fn observe(&mut self, elapsed: Duration, snapshot: &Snapshot, is_last: bool) {
        self.spans.resize(snapshot.stages.len(), None);
        self.done.resize(snapshot.stages.len(), false);
        for ((span, done), stage) in self.spans.iter_mut().zip(&mut self.done).zip(&snapshot.stages) {
            if !*done && (stage.fraction >= BEGUN || stage.rows > 0) {
                span.get_or_insert(self.last_seen..elapsed).end = elapsed;
                *done = stage.tasks.done == stage.tasks.total;
            }
        }
        self.last_seen = elapsed;
        if !is_last && self.points.last().is_some_and(|last| elapsed < last.elapsed + self.spacing) {
            return;
        }
        if self.points.len() == MOST_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.spacing = elapsed / self.points.len() as u32;
        }
        let &Snapshot { fraction, rows_read, peak_memory, .. } = snapshot;
        self.points.push(Point { elapsed, fraction, rows_read, peak_memory });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_job_keeps_few_points_that_cover_all_of_it() {
        let (mut course, samples) = (Course::default(), 100_000);
        for sample in 1..=samples {
            course.observe(Duration::from_millis(50) * sample, &Snapshot::default(), sample == samples);
        }
        let times = Vec::from_iter(course.points.iter().map(|point| point.elapsed));
        assert!((MOST_POINTS / 2..=MOST_POINTS).contains(&times.len()));
        assert_eq!(times.last(), Some(&Duration::from_secs(5000)));
        assert!(times.windows(2).all(|pair| pair[1] - pair[0] < Duration::from_secs(5000) / 100));
    }
}

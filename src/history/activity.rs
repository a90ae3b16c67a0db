//! Load and latency over time, worked out from the records themselves, so that they outlast a restart.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use utoipa::ToSchema;

use super::index::fingerprint;
use super::{History, StatementState, unreadable_index};
use crate::error::Result;
use crate::ids::epoch_millis;

const STEPS: u64 = 60;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub start_time: u64,
    pub step_millis: u64,
    /// Oldest first. The last is not over yet.
    pub steps: Vec<Step>,
    /// All the steps as one.
    pub total: Step,
}

/// Counts and times are of the statements that ended in it.
#[derive(Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub finished: u64,
    pub failed: u64,
    /// Canceled, timed out or interrupted.
    pub stopped: u64,
    /// How many statements were running or queued, on average.
    pub load: f64,
    pub median_millis: Option<f32>,
    pub p95_millis: Option<f32>,
    pub longest_millis: Option<f32>,
}

#[derive(Clone, Default)]
struct Tally {
    counts: [u64; 3],
    busy_millis: f64,
    times: Vec<f32>,
}

impl Tally {
    fn into_step(mut self, millis: f64) -> Step {
        let mut quantile = |share: f64| {
            let rank = ((self.times.len() as f64 * share).ceil() as usize).checked_sub(1)?;
            Some(*self.times.select_nth_unstable_by(rank, f32::total_cmp).1)
        };
        let (median_millis, p95_millis, longest_millis) = (quantile(0.5), quantile(0.95), quantile(1.0));
        let ([finished, failed, stopped], load) = (self.counts, self.busy_millis / millis.max(1.0));
        Step { finished, failed, stopped, load, median_millis, p95_millis, longest_millis }
    }
}

impl History {
    /// Over about the last `span`, of one user or of all.
    pub fn activity(&self, span: Duration, user: Option<&str>) -> Result<Activity> {
        let (now, step_millis) = (epoch_millis(SystemTime::now()), (span.as_millis() as u64 / STEPS).max(1));
        let start_time = (now / step_millis).saturating_sub(STEPS - 1) * step_millis;
        let (mut tallies, step) = (vec![Tally::default(); STEPS as usize], step_millis as f64);
        let mut count = |state: StatementState, create_time: u64, elapsed: f64| {
            let from = create_time as f64 - start_time as f64;
            let to = from + elapsed;
            if to < 0.0 {
                return;
            }
            for (index, tally) in tallies.iter_mut().enumerate().take((to / step) as usize + 1).skip((from / step) as _)
            {
                tally.busy_millis += to.min((index + 1) as f64 * step) - from.max(index as f64 * step);
            }
            let kind = match state {
                StatementState::Queued | StatementState::Running => return,
                StatementState::Finished => 0,
                StatementState::Failed => 1,
                StatementState::Canceled | StatementState::TimedOut | StatementState::Interrupted => 2,
            };
            if let Some(tally) = tallies.get_mut((to / step) as usize) {
                tally.counts[kind] += 1;
                tally.times.push(elapsed as f32);
            }
        };

        let mut counted = HashSet::new();
        for statement in self.recent().iter().filter(|statement| user.is_none_or(|user| user == statement.user())) {
            let summary = statement.standing();
            count(summary.state, summary.create_time, summary.elapsed_millis);
            counted.insert(summary.id);
        }
        let user = user.map(fingerprint);
        for (segment, block) in self.blocks().iter().filter(|(_, block)| block.last_complete_time >= start_time) {
            let rows = segment.rows(block).map_err(unreadable_index)?.into_iter();
            rows.filter(|row| user.is_none_or(|user| user == row.user) && !counted.contains(&row.id))
                .for_each(|row| count(row.state, row.create_time, row.elapsed_millis));
        }

        let total = Tally {
            counts: [0, 1, 2].map(|kind| tallies.iter().map(|tally| tally.counts[kind]).sum()),
            busy_millis: tallies.iter().map(|tally| tally.busy_millis).sum(),
            times: tallies.iter().flat_map(|tally| tally.times.iter().copied()).collect(),
        };
        let so_far = (now - start_time) as f64;
        let steps = tallies.into_iter().zip(0..).map(|(it, at)| it.into_step(step.min(so_far - f64::from(at) * step)));
        Ok(Activity { start_time, step_millis, steps: steps.collect(), total: total.into_step(so_far) })
    }
}

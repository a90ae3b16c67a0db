//! The percentage and the time remaining of one job, as a pure function of its events.
//!
//! Work done is the time that operators have spent working. Work left is, for each operator, the rows
//! still to come times what a row costs there: measured once the operator runs, and until then
//! guessed and scaled by how fast the others have turned out to be.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::time::Duration;

use super::cardinality::{self, Rows};
use super::cost::{self, Phases};
use super::events::{Figures, Guess, JobEvent, JobPlan, Operator, OperatorKind, Sample};
use super::pace::Pace;

/// Only a job's end makes it 100%.
const MOST_BEFORE_THE_END: f64 = 0.9999;
/// The guessed cost that must be done before the speed observed counts as much as the speed assumed.
const CONVINCING_NANOS: f64 = 80e6;

/// Working time in nanoseconds, divided by the number of tasks that share it.
#[derive(Clone, Copy, Debug, Default)]
struct Work {
    done: f64,
    left: f64,
}

impl Work {
    fn total(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), |sum, part| Self { done: sum.done + part.done, left: sum.left + part.left })
    }

    fn share_done(self) -> f64 {
        if self.done > 0.0 { self.done / (self.done + self.left) } else { 0.0 }
    }
}

/// One operator, as of the last sample.
#[derive(Clone, Copy, Debug)]
struct Followed {
    busy_micros: u64,
    /// How many of its tasks could run at once.
    sharing: f64,
    pace: Pace,
    done: f64,
}

pub struct Estimator {
    plan: JobPlan,
    guesses: Vec<Guess>,
    /// The operators whose keys some filter sieves by.
    gatherers: HashSet<usize>,
    operators: Vec<Followed>,
    /// The job's age at the last sample, and how much of that it has spent working and not waiting for its reader.
    elapsed: Duration,
    active: Duration,
    fraction: f64,
    stage_fractions: Vec<f64>,
    remaining: Option<Duration>,
}

impl Estimator {
    pub fn new(plan: JobPlan) -> Self {
        let followed = |operator: &Operator| {
            let sharing = operator.tasks.clamp(1, plan.cores) as f64;
            Followed { busy_micros: 0, sharing, pace: Pace::default(), done: 0.0 }
        };
        Self {
            guesses: vec![Guess::default(); plan.operators.len()],
            gatherers: plan.operators.iter().flat_map(|operator| operator.sieves.clone()).collect(),
            operators: plan.operators.iter().map(followed).collect(),
            elapsed: Duration::ZERO,
            active: Duration::ZERO,
            fraction: 0.0,
            stage_fractions: vec![0.0; plan.stages.len()],
            remaining: None,
            plan,
        }
    }

    pub fn plan(&self) -> &JobPlan {
        &self.plan
    }

    /// From 0 to 1. It never falls, rises whenever work was done, and is 1 only once the job has succeeded.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    pub fn stage_fraction(&self, stage: usize) -> f64 {
        self.stage_fractions[stage]
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.remaining
    }

    /// Whether work of unknowable length is still to end.
    pub fn is_unbounded(&self, sample: &Sample) -> bool {
        let mut operators = self.plan.operators.iter().zip(&sample.operators);
        operators.any(|(operator, figures)| operator.kind == OperatorKind::Unbounded && !figures.has_ended())
    }

    pub fn observe(&mut self, event: &JobEvent) {
        match event {
            JobEvent::Guessed(guesses) => self.guesses.clone_from(guesses),
            JobEvent::Sampled(sample) => self.advance(sample),
            JobEvent::Ended { succeeded, .. } => {
                self.remaining = None;
                if *succeeded {
                    self.fraction = 1.0;
                    self.stage_fractions.fill(1.0);
                }
            }
            JobEvent::Started(_) | JobEvent::TaskStarted { .. } | JobEvent::TaskEnded { .. } => {}
        }
    }

    fn advance(&mut self, sample: &Sample) {
        let done_before: f64 = self.operators.iter().map(|operator| operator.done).sum();
        let work = self.work(&sample.operators);
        let mut stages = vec![Work::default(); self.plan.stages.len()];
        for (operator, work) in self.plan.operators.iter().zip(&work) {
            stages[operator.stage] = Work::total([stages[operator.stage], *work].into_iter());
        }
        let mut shares: Vec<_> = stages.iter().map(|stage| stage.share_done().min(MOST_BEFORE_THE_END)).collect();
        for operator in &self.plan.operators {
            // A stage with almost nothing to do is still no further than those that it waits for.
            for &input in operator.inputs.iter().filter(|&&input| !sample.operators[input].has_ended()) {
                shares[operator.stage] = shares[operator.stage].min(shares[self.plan.operators[input].stage]);
            }
        }
        for (fraction, share) in self.stage_fractions.iter_mut().zip(shares) {
            *fraction = fraction.max(share);
        }
        let job = Work::total(work.into_iter());
        let step = Work { done: job.done - done_before, left: job.left };
        let passed = sample.elapsed.saturating_sub(std::mem::replace(&mut self.elapsed, sample.elapsed));
        self.active += if step.done > 0.0 { passed } else { Duration::ZERO };
        if self.is_unbounded(sample) {
            self.remaining = None;
            return;
        }
        // When the estimate falls behind what was shown, the rest of the bar is spread over the work left.
        let pace = (job.share_done() / self.fraction.max(f64::MIN_POSITIVE)).min(1.0).powi(2);
        let crept = self.fraction + (1.0 - self.fraction) * step.share_done() * pace;
        self.fraction = crept.max(job.share_done()).min(MOST_BEFORE_THE_END);
        self.remaining = Duration::try_from_secs_f64(self.active.as_secs_f64() * job.left / job.done).ok();
    }

    fn work(&mut self, figures: &[Figures]) -> Vec<Work> {
        let (costs, wanted) = self.costs(figures);
        for ((operator, phases), figures) in self.operators.iter_mut().zip(&costs).zip(figures) {
            let spent = figures.busy_micros.saturating_sub(operator.busy_micros) as f64 * 1e3;
            operator.pace.add(phases, spent);
            operator.done += spent / operator.sharing;
            operator.busy_micros = figures.busy_micros;
            operator.sharing = figures.tasks_left.clamp(1, self.plan.cores) as f64;
        }
        let slowness = self.slowness(&costs);
        let work = self.operators.iter().enumerate().map(|(index, operator)| {
            let left = operator.pace.left(&costs[index], slowness[index]);
            Work { done: operator.done, left: left * wanted[index] / operator.sharing }
        });
        work.collect()
    }

    /// For each operator, how much slower than guessed its kind and all kinds together have been.
    fn slowness(&self, costs: &[Phases]) -> Vec<f64> {
        let kinds = self.plan.operators.iter().map(|operator| discriminant(&operator.kind));
        let (mut all, mut by_kind) = ([0.0; 2], HashMap::<_, [f64; 2]>::new());
        for ((kind, operator), phases) in kinds.clone().zip(&self.operators).zip(costs) {
            let [spent, guessed] = operator.pace.against_guess(phases);
            for sum in [&mut all, by_kind.entry(kind).or_default()] {
                *sum = [sum[0] + spent, sum[1] + guessed];
            }
        }
        let blend = |[spent, guessed]: [f64; 2], assumed: f64| {
            (spent + assumed * CONVINCING_NANOS) / (guessed + CONVINCING_NANOS)
        };
        let overall = blend(all, 1.0);
        kinds.map(|kind| (blend(by_kind[&kind], overall) * overall).sqrt()).collect()
    }

    /// For each operator, its cost and the share of its remaining work that anybody will ask for.
    fn costs(&self, figures: &[Figures]) -> (Vec<Phases>, Vec<f64>) {
        let operators = &self.plan.operators;
        let (mut rows, mut costs, mut wanted) = (Vec::<Rows>::new(), Vec::new(), Vec::new());
        for ((operator, guess), figures) in operators.iter().zip(&self.guesses).zip(figures) {
            let inputs = cardinality::consumed(operator, &rows, figures);
            let sieved: f64 = operator.sieves.iter().map(|&keys| rows[keys].share()).product();
            let guess = &Guess { selectivity: guess.selectivity.map(|share| share * sieved), ..*guess };
            let mut output = cardinality::expect(operator, &inputs, guess, figures);
            output.has_sieved |= self.gatherers.contains(&rows.len());
            costs.push(cost::expect(operator, &self.guesses, guess, &inputs, output));
            let unlimited = output.expected - output.given;
            output.expected =
                operator.limit.map_or(output.expected, |limit| (limit as f64).clamp(output.given, output.expected));
            rows.push(output);
            let is_cut = output.expected - output.given < unlimited && !operator.kind.absorbs();
            wanted.push(match () {
                () if figures.has_ended() => 0.0,
                () if is_cut => (output.expected - output.given) / unlimited,
                () => 1.0,
            });
        }
        // A limit spares the work of all that streams into it, but not of an input that is needed whole.
        for (index, operator) in operators.iter().enumerate().rev() {
            for (position, &input) in operator.inputs.iter().enumerate() {
                if figures[index].has_ended() || !operator.kind.needs_whole(position) {
                    wanted[input] *= wanted[index];
                }
            }
            if operator.kind.absorbs() && !figures[index].has_ended() {
                wanted[index] = 1.0;
            }
        }
        (costs, wanted)
    }
}

//! The percentage and the time remaining of one job, as a pure function of its events.
//!
//! Work done is the time that operators have spent working. Work left is, for each operator, the rows
//! still to come times what a row costs there: measured once the operator runs, and until then
//! guessed and scaled by how fast the others have turned out to be.

use std::time::Duration;

use super::cardinality::{self, Rows};
use super::cost::{self, Cost, Phase};
use super::events::{Figures, Guess, JobEvent, JobPlan, OperatorKind, Sample};

/// Only a job's end makes it 100%.
const MOST_BEFORE_THE_END: f64 = 0.9999;
/// The guessed cost that must be done before the speed observed counts as much as the speed assumed.
const CONVINCING_NANOS: f64 = 20e6;
/// The share of a phase after which its own rate counts as much as the guess.
const CONVINCING_SHARE: f64 = 0.01;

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

pub struct Estimator {
    plan: JobPlan,
    guesses: Vec<Guess>,
    /// For each operator, the time that it spent on the input which it needs whole.
    absorbing: Vec<f64>,
    done: f64,
    fraction: f64,
    stage_fractions: Vec<f64>,
    remaining: Option<Duration>,
}

impl Estimator {
    pub fn new(plan: JobPlan) -> Self {
        Self {
            guesses: vec![Guess::default(); plan.operators.len()],
            absorbing: vec![0.0; plan.operators.len()],
            done: 0.0,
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
        operators.any(|(operator, figures)| operator.kind == OperatorKind::Unbounded && !figures.ended)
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
        let work = self.work(&sample.operators);
        let mut stages = vec![Work::default(); self.plan.stages.len()];
        for (operator, work) in self.plan.operators.iter().zip(&work) {
            stages[operator.stage] = Work::total([stages[operator.stage], *work].into_iter());
        }
        for (fraction, stage) in self.stage_fractions.iter_mut().zip(&stages) {
            *fraction = fraction.max(stage.share_done().min(MOST_BEFORE_THE_END));
        }
        let job = Work::total(work.into_iter());
        let step = Work { done: (job.done - self.done).max(0.0), left: job.left };
        self.done = job.done;
        if self.is_unbounded(sample) {
            self.remaining = None;
            return;
        }
        // When the estimate falls behind what was shown, the rest of the bar is spread over the work left.
        let pace = (job.share_done() / self.fraction.max(f64::MIN_POSITIVE)).min(1.0).powi(2);
        let crept = self.fraction + (1.0 - self.fraction) * step.share_done() * pace;
        self.fraction = crept.max(job.share_done()).min(MOST_BEFORE_THE_END);
        self.remaining = Duration::try_from_secs_f64(sample.elapsed.as_secs_f64() * job.left / job.done).ok();
    }

    fn work(&mut self, figures: &[Figures]) -> Vec<Work> {
        let (costs, wanted) = self.costs(figures);
        let busy = |index: usize| figures[index].busy_micros as f64 * 1e3;
        let guessed_done: f64 =
            costs.iter().flat_map(|it| [it.absorb, it.give]).map(|it| it.cost * it.share_done).sum();
        let slowness =
            ((0..figures.len()).map(busy).sum::<f64>() + CONVINCING_NANOS) / (guessed_done + CONVINCING_NANOS);

        let mut work = Vec::with_capacity(figures.len());
        for (index, (operator, Cost { absorb, give })) in self.plan.operators.iter().zip(costs).enumerate() {
            let is_absorbing = absorb.cost > 0.0 && absorb.share_done < 1.0 && give.share_done == 0.0;
            let absorbing = &mut self.absorbing[index];
            if is_absorbing || (absorb.cost > 0.0 && absorb.share_done < 1.0 && operator.inputs.len() == 1) {
                *absorbing = busy(index);
            }
            let left = left(absorb, *absorbing, slowness) + left(give, busy(index) - *absorbing, slowness);
            let sharing = operator.tasks.clamp(1, self.plan.cores) as f64;
            work.push(Work { done: busy(index) / sharing, left: left * wanted[index] / sharing });
        }
        work
    }

    /// For each operator, its cost and the share of its remaining work that anybody will ask for.
    fn costs(&self, figures: &[Figures]) -> (Vec<Cost>, Vec<f64>) {
        let operators = &self.plan.operators;
        let (mut rows, mut costs, mut wanted) = (Vec::<Rows>::new(), Vec::new(), Vec::new());
        for ((operator, guess), figures) in operators.iter().zip(&self.guesses).zip(figures) {
            let inputs: Vec<_> = operator.inputs.iter().map(|&input| rows[input]).collect();
            let mut output = cardinality::expect(operator, &inputs, guess, figures);
            costs.push(cost::expect(operator, &self.guesses, guess, &inputs, output));
            let unlimited = output.expected - output.given;
            output.expected =
                operator.limit.map_or(output.expected, |limit| (limit as f64).clamp(output.given, output.expected));
            rows.push(output);
            let is_cut = output.expected - output.given < unlimited && !operator.kind.absorbs();
            wanted.push(match () {
                () if figures.ended => 0.0,
                () if is_cut => (output.expected - output.given) / unlimited,
                () => 1.0,
            });
        }
        // A limit spares the work of all that streams into it, but not of an input that is needed whole.
        for (index, operator) in operators.iter().enumerate().rev() {
            for (position, &input) in operator.inputs.iter().enumerate() {
                if figures[index].ended || !operator.kind.needs_whole(position) {
                    wanted[input] *= wanted[index];
                }
            }
            if operator.kind.absorbs() && !figures[index].ended {
                wanted[index] = 1.0;
            }
        }
        (costs, wanted)
    }
}

/// What is left of a phase on which `spent` nanoseconds have been spent.
fn left(phase: Phase, spent: f64, slowness: f64) -> f64 {
    let guessed = phase.cost * slowness;
    if phase.share_done == 0.0 {
        // It works with nothing to show yet, as a sort does. The longer that lasts, the longer the rest will.
        return (guessed - spent).max(guessed.min(spent) * 0.5);
    }
    let whole = (spent + guessed * CONVINCING_SHARE) / (phase.share_done + CONVINCING_SHARE);
    whole * (1.0 - phase.share_done)
}

//! What one operator's phases have really cost so far, and so what is left of them.

use super::cost::{Phase, Phases};

/// The share of a phase after which its own rate counts as much as the guess.
const CONVINCING_SHARE: f64 = 0.01;
const PREPARE: usize = 1;
const GIVE: usize = 2;

/// All times are in nanoseconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    phases: [Measured; 3],
    /// It has stopped working after its input ended, so it now only waits for rows to give.
    is_prepared: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Measured {
    spent: f64,
    rows: f64,
    /// The same two, with the past fading: hash tables slow down as they grow, and machines get busy.
    recent_spent: f64,
    recent_rows: f64,
}

impl Measured {
    fn add(&mut self, spent: f64, rows: f64) {
        let kept = if rows > self.rows && self.rows > 0.0 { (self.rows / rows).powi(2) } else { 1.0 };
        self.recent_spent = self.recent_spent * kept + spent;
        self.recent_rows = self.recent_rows * kept + (rows - self.rows).max(0.0);
        self.spent += spent;
        self.rows = self.rows.max(rows);
    }
}

impl Pace {
    /// Shares out the time spent since the last sample among the phases that have advanced.
    pub fn add(&mut self, phases: &Phases, spent: f64) {
        let advance = |at: usize| (phases[at].rows.given - self.phases[at].rows).max(0.0) * phases[at].cost_per_row;
        let mut shares = [0, 1, 2].map(advance);
        if shares == [0.0; 3] {
            let is_open = |at: &usize| phases[*at].rows_left() > 0.0 && !(*at == PREPARE && self.is_prepared);
            shares[(0..3).find(is_open).unwrap_or(GIVE)] = 1.0;
        }
        let total: f64 = shares.iter().sum();
        for ((measured, phase), share) in self.phases.iter_mut().zip(phases).zip(shares) {
            measured.add(spent * share / total, phase.rows.given);
        }
        self.is_prepared |= spent == 0.0 && self.phases[PREPARE].spent > 0.0;
    }

    /// The time spent on the rows given so far, and the time that was guessed for them. The other phases
    /// mostly wait for fresh memory, which says little about the speed of the rest.
    pub fn against_guess(&self, phases: &Phases) -> [f64; 2] {
        let give = phases[GIVE];
        if give.rows.given > 0.0 { [self.phases[GIVE].spent, give.rows.given * give.cost_per_row] } else { [0.0; 2] }
    }

    /// `slowness` scales the guessed costs to this machine.
    pub fn left(&self, phases: &Phases, slowness: f64) -> f64 {
        let open = (0..3).filter(|&at| !(at == PREPARE && self.is_prepared));
        open.map(|at| left(phases[at], self.phases[at], slowness)).sum()
    }
}

fn left(phase: Phase, measured: Measured, slowness: f64) -> f64 {
    let guessed_rate = phase.cost_per_row * slowness;
    if phase.rows.given == 0.0 {
        // It may be working with nothing to show yet. The longer that lasts, the longer the rest will.
        let guessed = phase.rows_left() * guessed_rate;
        return (guessed - measured.spent).max(guessed.min(measured.spent) * 0.5);
    }
    let convincing = phase.rows.expected * CONVINCING_SHARE;
    phase.rows_left() * (measured.recent_spent + guessed_rate * convincing) / (measured.recent_rows + convincing)
}

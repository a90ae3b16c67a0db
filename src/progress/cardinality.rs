//! How many rows each operator will give in the end.
//!
//! An operator that has not started is guessed from its inputs. Once it runs, the ratio of its
//! output to the input that it has consumed takes over.

use super::events::{Figures, Guess, JoinKeeps, Operator, OperatorKind};

/// After this many input rows, what was observed counts as much as the guess.
const CONVINCING_ROWS: f64 = 2000.0;
const DEFAULT_SELECTIVITY: f64 = 0.3;
/// What a hash table spends on a group beyond its values.
const GROUP_OVERHEAD_BYTES: f64 = 40.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rows {
    pub given: f64,
    /// Never below `given`.
    pub expected: f64,
    /// What it would give if no filter below it dropped a row.
    unfiltered: f64,
}

impl Rows {
    pub fn share_given(&self) -> f64 {
        if self.expected > 0.0 { self.given / self.expected } else { 0.0 }
    }

    pub fn total(rows: impl IntoIterator<Item = Self>) -> Self {
        rows.into_iter().fold(Self::default(), |sum, it| Self {
            given: sum.given + it.given,
            expected: sum.expected + it.expected,
            unfiltered: sum.unfiltered + it.unfiltered,
        })
    }
}

/// The rows of `operator` if no limit stopped it, given those of its inputs.
pub(super) fn expect(operator: &Operator, inputs: &[Rows], guess: &Guess, figures: &Figures) -> Rows {
    let given = figures.rows as f64;
    let input = Rows::total(inputs.iter().copied());
    let (expected, unfiltered) = match operator.kind {
        OperatorKind::Scan(_) => {
            let whole = guess.rows.or(figures.expected_rows).unwrap_or(given);
            (figures.expected_rows.unwrap_or(whole), whole)
        }
        OperatorKind::Filter => {
            let guessed = input.expected * guess.selectivity.unwrap_or(DEFAULT_SELECTIVITY);
            (extrapolate(given, input, guessed), input.unfiltered)
        }
        OperatorKind::AfterSubqueries => (inputs[0].expected, inputs[0].unfiltered),
        OperatorKind::Aggregate { partial } => {
            let groups = groups(operator, partial, input, guess, figures);
            (groups, guess.rows.unwrap_or(0.0).min(input.unfiltered).max(groups))
        }
        OperatorKind::Join { by_key, keeps } => {
            let (guessed, unfiltered) = join(by_key, keeps, inputs);
            // Rows of the first input come only at the end, so until then their absence says nothing.
            let waits = matches!(keeps, JoinKeeps::MatchedOf(0) | JoinKeeps::UnmatchedOf(0));
            (if waits { guessed } else { extrapolate(given, inputs[1], guessed) }, unfiltered)
        }
        // More rows than it was given: it takes arrays apart.
        OperatorKind::Project if given > input.given => (extrapolate(given, input, input.expected), input.unfiltered),
        _ => (input.expected, input.unfiltered),
    };
    let expected = if figures.ended { given } else { expected.max(given) };
    Rows { given, expected, unfiltered: unfiltered.max(expected) }
}

/// `given` rows came from the part of `input` consumed so far; the rest of it is likely to give as many.
fn extrapolate(given: f64, input: Rows, guessed: f64) -> f64 {
    let guessed_ratio = guessed / input.expected.max(1.0);
    let convincing = CONVINCING_ROWS.min(input.expected * 0.01).max(1.0);
    let ratio = (given + guessed_ratio * convincing) / (input.given + convincing);
    given + ratio * (input.expected - input.given)
}

/// Takes a key join for one to many: the smaller table holds each key once.
fn join(by_key: bool, keeps: JoinKeeps, inputs: &[Rows]) -> (f64, f64) {
    let [first, second] = [inputs[0], inputs[1]];
    let keys = if by_key { first.unfiltered.min(second.unfiltered).max(1.0) } else { 1.0 };
    let (pairs, unfiltered) = (first.expected * second.expected / keys, first.unfiltered * second.unfiltered / keys);
    match keeps {
        JoinKeeps::Pairs => (pairs, unfiltered),
        JoinKeeps::PairsAndAllOf(side) => (pairs.max(inputs[side].expected), unfiltered),
        JoinKeeps::MatchedOf(side) => (pairs.min(inputs[side].expected), inputs[side].unfiltered),
        JoinKeeps::UnmatchedOf(side) => (inputs[side].expected * DEFAULT_SELECTIVITY, inputs[side].unfiltered),
    }
}

/// An aggregate shows no rows until its input ends, but its memory shows how many groups it has.
fn groups(operator: &Operator, partial: bool, input: Rows, guess: &Guess, figures: &Figures) -> f64 {
    let copies = if partial { operator.tasks as f64 } else { 1.0 };
    let most = guess.rows.map_or(input.expected, |groups| (groups * copies).min(input.expected));
    if input.given < CONVINCING_ROWS {
        return if guess.rows.is_some() || !partial { most } else { most.powf(0.7) };
    }
    let held = figures.memory as f64 / (guess.row_bytes + GROUP_OVERHEAD_BYTES);
    let seen = held.max(figures.rows as f64).clamp(1.0, input.given);
    // Groups that are few beside the rows have stopped growing. Many grow with the rows.
    let growth = (seen / input.given * 8.0).min(1.0);
    (seen * (input.expected / input.given).powf(growth)).min(most)
}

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

#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub given: f64,
    /// Equal to `given` only once it has ended.
    pub expected: f64,
    /// What it would give if no filter below it dropped a row.
    unfiltered: f64,
    /// Whether they are the first side of a join, and its second side has been sieved by their keys.
    pub has_sieved: bool,
}

impl Rows {
    pub const NONE: Self = Self { given: 0.0, expected: 0.0, unfiltered: 0.0, has_sieved: false };

    /// The share of their table that is left.
    pub fn share(self) -> f64 {
        self.expected / self.unfiltered.max(1.0)
    }

    pub fn total(rows: impl IntoIterator<Item = Self>) -> Self {
        rows.into_iter().fold(Self::NONE, |sum, it| Self {
            given: sum.given + it.given,
            expected: sum.expected + it.expected,
            unfiltered: sum.unfiltered + it.unfiltered,
            has_sieved: it.has_sieved,
        })
    }
}

/// An operator's inputs, with `given` cut to what it has worked through.
pub(super) fn consumed(operator: &Operator, rows: &[Rows], figures: &Figures) -> Vec<Rows> {
    let mut inputs: Vec<_> = operator.inputs.iter().map(|&input| rows[input]).collect();
    // Trying one batch against all of the other side can take longer than everything else.
    if let (OperatorKind::Join { by_key: false, .. }, [first, second]) = (operator.kind, &mut inputs[..]) {
        second.given = second.given.min(figures.pairs.max(figures.rows) as f64 / first.given.max(1.0));
    }
    inputs
}

/// The rows of `operator` if no limit stopped it, given those of its inputs.
pub(super) fn expect(operator: &Operator, inputs: &[Rows], guess: &Guess, figures: &Figures) -> Rows {
    let given = figures.rows as f64;
    let input = Rows::total(inputs.iter().copied());
    let (expected, unfiltered) = match operator.kind {
        OperatorKind::Scan(_) => {
            let whole = guess.rows.or(figures.expected_rows).unwrap_or(given);
            let expected = figures.expected_rows.unwrap_or(whole);
            // Once it has clearly passed what was expected, that figure says nothing of the end.
            (if given > expected * 1.05 { whole.min(given * 1.5) } else { expected }, whole)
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
    // Until it has ended, there is always more to come.
    let expected = if figures.has_ended() { given } else { expected.max(given * 1.001 + 1.0) };
    let has_sieved = input.has_sieved && matches!(operator.kind, OperatorKind::Exchange { .. });
    Rows { given, expected, unfiltered: unfiltered.max(expected), has_sieved }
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
    // What a sieve has let through finds its partner.
    let partners = if first.has_sieved { first.unfiltered } else { first.expected };
    let (pairs, unfiltered) = (partners * second.expected / keys, first.unfiltered * second.unfiltered / keys);
    match keeps {
        JoinKeeps::Pairs => (pairs, unfiltered),
        JoinKeeps::PairsAndAllOf(side) => (pairs.max(inputs[side].expected), unfiltered),
        JoinKeeps::MatchedOf(side) => (pairs.min(inputs[side].expected), inputs[side].unfiltered),
        JoinKeeps::UnmatchedOf(side) => {
            let all = inputs[side];
            ((all.expected - pairs).max(all.expected * DEFAULT_SELECTIVITY), all.unfiltered)
        }
    }
}

/// An aggregate shows no rows until its input ends, but its memory shows how many groups it has.
fn groups(operator: &Operator, partial: bool, input: Rows, guess: &Guess, figures: &Figures) -> f64 {
    // A partial aggregate that does not shrink its input gives up, and hands the rows on as they come.
    if figures.rows as f64 > input.given / 2.0 && input.given < input.expected {
        return extrapolate(figures.rows as f64, input, input.expected).min(input.expected);
    }
    let copies = if partial { operator.tasks as f64 } else { 1.0 };
    let most = guess.rows.map_or(input.expected, |groups| (groups * copies).min(input.expected));
    if input.given < CONVINCING_ROWS {
        return if guess.rows.is_some() || !partial { most } else { most.powf(0.6) };
    }
    let held = figures.memory as f64 / (guess.row_bytes + GROUP_OVERHEAD_BYTES);
    let seen = held.max(figures.rows as f64).clamp(1.0, input.given);
    // Groups that are few beside the rows have stopped growing. Many grow with the rows.
    let growth = (seen / input.given * 8.0).min(1.0);
    let groups = seen * (input.expected / input.given).powf(growth);
    if seen > most * 2.0 { groups } else { groups.min(most) }
}

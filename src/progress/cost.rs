//! What an operator's work is expected to cost before it has been measured, in nanoseconds.
//!
//! Only the ratios matter: the estimator scales them to the speed that it observes.

use super::cardinality::Rows;
use super::events::{Guess, Operator, OperatorKind, Source};

/// Work that advances with one count of rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Phase {
    pub cost: f64,
    pub share_done: f64,
}

impl Phase {
    fn of(rows: Rows, cost_per_row: f64) -> Self {
        Self { cost: rows.expected * cost_per_row, share_done: rows.share_given() }
    }
}

/// An operator first absorbs the input that it needs whole, if any, and then gives rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub absorb: Phase,
    pub give: Phase,
}

pub(super) fn expect(operator: &Operator, guesses: &[Guess], own: &Guess, inputs: &[Rows], output: Rows) -> Cost {
    let input = Rows::total(inputs.iter().copied());
    let input_bytes = operator.inputs.first().map_or(0.0, |&first| guesses[first].row_bytes);
    let streaming = |give| Cost { absorb: Phase::default(), give };
    match operator.kind {
        OperatorKind::Scan(Source::Parquet) => streaming(Phase::of(output, 0.25 * own.row_bytes + own.steps)),
        OperatorKind::Scan(Source::Text) => {
            let file_bytes_per_row = own.file_bytes as f64 / output.expected.max(1.0);
            streaming(Phase::of(output, 1.5 * file_bytes_per_row + 1.5 * own.row_bytes))
        }
        OperatorKind::Scan(Source::Generated) => streaming(Phase::of(output, 0.3)),
        OperatorKind::Filter => {
            let kept = output.expected / input.expected.max(1.0);
            streaming(Phase::of(input, own.steps + 0.1 * own.row_bytes * kept))
        }
        OperatorKind::Project => streaming(Phase::of(output, own.steps)),
        OperatorKind::Exchange { by_key: true } => streaming(Phase::of(input, 5.0 + 0.15 * own.row_bytes)),
        OperatorKind::Merge => streaming(Phase::of(output, 15.0 + 0.3 * own.row_bytes)),
        OperatorKind::Aggregate { .. } => {
            let lookup = if own.rows == Some(1.0) { 0.0 } else { 4.0 * cache_misses(output) };
            let new_groups = output.expected / input.expected.max(1.0);
            Cost {
                absorb: Phase::of(input, 2.0 * own.steps + lookup + new_groups * (10.0 + 0.4 * own.row_bytes)),
                give: Phase::of(output, 0.05 * own.row_bytes),
            }
        }
        OperatorKind::Sort if operator.limit.is_some() => {
            Cost { absorb: Phase::of(input, 3.0), give: Phase::default() }
        }
        OperatorKind::Sort => Cost {
            absorb: Phase::of(input, 0.02 * own.row_bytes),
            give: Phase::of(output, 5.0 * input.expected.max(2.0).log2() + own.row_bytes),
        },
        OperatorKind::Window { .. } => streaming(Phase::of(output, 30.0 * own.steps)),
        OperatorKind::Join { by_key: true, .. } => {
            let pairs = output.expected / inputs[1].expected.max(1.0);
            Cost {
                absorb: Phase::of(inputs[0], 4.0 * cache_misses(inputs[0]) + 0.2 * input_bytes),
                give: Phase::of(inputs[1], 2.0 * cache_misses(inputs[0]) + pairs * (3.0 + 0.15 * own.row_bytes)),
            }
        }
        OperatorKind::Join { by_key: false, .. } => {
            streaming(Phase::of(inputs[1], inputs[0].expected * (0.3 + own.steps)))
        }
        OperatorKind::Exchange { by_key: false }
        | OperatorKind::Pass
        | OperatorKind::AfterSubqueries
        | OperatorKind::Unbounded => streaming(Phase::of(output, 0.02)),
    }
}

/// How much slower a hash table of this many entries is than one that fits the processor's cache.
fn cache_misses(entries: Rows) -> f64 {
    (entries.expected / 20_000.0).log2().max(1.0)
}

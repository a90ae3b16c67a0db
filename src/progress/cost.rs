//! What an operator's work is expected to cost before it has been measured, in nanoseconds.
//!
//! Only the ratios matter: the estimator scales them to the speed that it observes.

use super::cardinality::Rows;
use super::events::{Guess, Operator, OperatorKind, Source};

/// Work that advances with one count of rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Phase {
    pub rows: Rows,
    pub cost_per_row: f64,
}

impl Phase {
    const NONE: Self = Self::of(Rows::NONE, 0.0);

    const fn of(rows: Rows, cost_per_row: f64) -> Self {
        Self { rows, cost_per_row }
    }

    pub fn rows_left(&self) -> f64 {
        self.rows.expected - self.rows.given
    }
}

/// An operator absorbs the input that it needs whole, prepares with nothing to show for it (it sorts,
/// or builds a hash table), and then gives rows. Most only give.
pub(super) type Phases = [Phase; 3];

pub(super) fn expect(operator: &Operator, guesses: &[Guess], own: &Guess, inputs: &[Rows], output: Rows) -> Phases {
    let input = Rows::total(inputs.iter().copied());
    let input_bytes = operator.inputs.first().map_or(0.0, |&first| guesses[first].row_bytes);
    let streaming = |give| [Phase::NONE, Phase::NONE, give];
    let blocking = |whole: Rows, absorb: f64, prepare: f64, give: Phase| {
        let mut prepared = whole;
        prepared.given = if give.rows.given > 0.0 { whole.expected } else { 0.0 };
        [Phase::of(whole, absorb), Phase::of(prepared, prepare), give]
    };
    match operator.kind {
        OperatorKind::Scan(Source::Parquet) => {
            streaming(Phase::of(output, 0.2 * own.row_bytes + 1.5 * own.stored_bytes + own.steps))
        }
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
        OperatorKind::Write => streaming(Phase::of(output, 2.5 * input_bytes)),
        OperatorKind::Exchange { by_key: true } => streaming(Phase::of(input, 2.0 + 0.07 * own.row_bytes)),
        OperatorKind::Merge => streaming(Phase::of(output, 15.0 + 0.3 * own.row_bytes)),
        OperatorKind::Aggregate { .. } => {
            let lookup = if own.rows == Some(1.0) { 0.0 } else { 4.0 * cache_misses(output) };
            let new_groups = output.expected / input.expected.max(1.0);
            let absorb = 2.0 * own.steps + lookup + new_groups * (20.0 + 1.2 * own.row_bytes);
            [Phase::of(input, absorb), Phase::NONE, Phase::of(output, 0.05 * own.row_bytes)]
        }
        OperatorKind::Sort if operator.limit.is_some() => [Phase::of(input, 3.0), Phase::NONE, Phase::NONE],
        OperatorKind::Sort => {
            let merge = 5.0 * (input.expected / 1000.0).max(2.0).log2() + own.row_bytes;
            blocking(input, 0.02 * own.row_bytes, 50.0 + own.row_bytes, Phase::of(output, merge))
        }
        OperatorKind::Window { streams: true } => streaming(Phase::of(output, 100.0 * own.steps)),
        OperatorKind::Window { streams: false } => blocking(input, 1.0, 30.0 * own.steps, Phase::of(output, 0.1)),
        OperatorKind::Join { by_key: true, .. } => {
            let (misses, pairs) = (cache_misses(inputs[0]), output.expected / inputs[1].expected.max(1.0));
            let probe = Phase::of(inputs[1], 4.0 * misses + pairs * (1.0 + 0.03 * misses * own.row_bytes));
            blocking(inputs[0], 0.02 * input_bytes, 15.0 * misses + 0.8 * input_bytes, probe)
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

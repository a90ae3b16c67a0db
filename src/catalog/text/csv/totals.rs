//! The row of totals that a spreadsheet ends with, which would double every sum if it were read as data.

use super::rows::Rows;
use super::splitter::Record;
use crate::catalog::text::numbers;
use crate::error::Result;

const LABELS: [&str; 12] =
    ["total", "totals", "grand", "sum", "summe", "gesamt", "totale", "totaal", "Итого", "合计", "总计", "合計"];

pub fn is_labelled(row: &Record) -> bool {
    let label = row.cells().find(|cell| !cell.is_empty()).unwrap_or_default();
    LABELS.iter().any(|word| {
        let (start, rest) = label.split_at_checked(word.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(word) && matches!(rest.as_bytes(), [] | [b' ' | b':', ..])
    })
}

/// Whether a number in `last` is the sum of its column, under either decimal mark. `rows` ends with `last`.
pub fn adds_up(last: &Record, mut rows: Rows) -> Result<bool> {
    let number = |cell: &str, mark| numbers::normalize(numbers::without_unit(cell), mark)?.parse::<f64>().ok();
    let readings = (0..last.len()).flat_map(|position| ['.', ','].map(|mark| (position, mark)));
    let totals =
        readings.filter_map(|(position, mark)| Some((position, mark, number(last.cell(position), mark)?, 0.0)));
    let mut totals: Vec<_> = totals.filter(|(_, _, total, _)| *total != 0.0).collect();
    while !totals.is_empty() && rows.advance()? {
        for (position, mark, _, sum) in &mut totals {
            *sum += number(rows.cell(*position), *mark).unwrap_or(0.0);
        }
    }
    // The cells show rounded values, and the total is of the exact ones.
    Ok(totals.iter().any(|(_, _, total, sum)| (sum - 2.0 * total).abs() <= total.abs() * 1e-4))
}

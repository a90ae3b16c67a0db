//! Works out from the start of a file which separator it uses and where its header is.

use std::collections::HashMap;

use super::splitter::{Dialect, Record};
use crate::catalog::text::spelling::{Kind, Spelling};

/// Between two that fit equally well the later wins, being the rarer inside a value.
pub const SEPARATORS: [&str; 4] = [",", "|", ";", "\t"];
const ROWS_LOOKED_AT: usize = 200;

/// The start of a file, as one dialect splits it.
pub struct Head {
    pub dialect: Dialect,
    /// The rows that are not empty, each with its offset.
    rows: Vec<(usize, Record)>,
    /// The commonest number of cells, and the share of rows that have it, in percent.
    width: usize,
    agreement: usize,
    /// For each empty line, how many rows are above it.
    gaps: Vec<usize>,
}

impl Head {
    pub fn split(dialect: Dialect, text: &str, at_end: bool) -> Self {
        let (mut rows, mut offset, mut record) = (Vec::new(), 0, Record::default());
        let mut gaps = Vec::new();
        while offset < text.len() && rows.len() < ROWS_LOOKED_AT {
            let Ok(length) = dialect.split(&text[offset..], at_end, &mut record) else { break };
            if record.extent() > 0 {
                rows.push((offset, record.clone()));
            } else {
                gaps.push(rows.len());
            }
            offset += length;
        }
        let mut counts = HashMap::new();
        for (_, row) in &rows {
            *counts.entry(row.len()).or_insert(0) += 1;
        }
        let (count, width) = counts.into_iter().map(|(width, count)| (count, width)).max().unwrap_or((0, 0));
        Self { dialect, width, agreement: 100 * count / rows.len().max(1), rows, gaps }
    }

    /// Split by the separator that explains the most rows.
    pub fn with_likeliest_separator(dialect: &Dialect, text: &str, at_end: bool) -> Self {
        let heads = SEPARATORS
            .map(|separator| Self::split(Dialect { separator: separator.into(), ..dialect.clone() }, text, at_end));
        // Decimal commas split the rows of a semicolon file evenly too, but not its header. A separator that splits
        // only the header is kept as well, so that the rows are reported as ragged and not read as one column.
        let splits = |head: &Self| head.header().is_some_and(|(_, header)| header.len() > 1);
        let best = heads.into_iter().filter(splits).max_by_key(|head| (head.width > 1, head.agreement, head.width));
        best.unwrap_or_else(|| Self::split(dialect.clone(), text, at_end))
    }

    /// The offset of the header, if a title or the like stands above it.
    pub fn header_below_title(&self) -> Option<usize> {
        self.header().map(|(offset, _)| *offset).filter(|offset| *offset > self.rows[0].0)
    }

    /// Whether the first row stands apart from a row that could be the header, though both are of one width.
    pub fn may_start_with_title(&self) -> bool {
        self.gaps.contains(&1) && !self.gaps.contains(&2) && self.rows.get(1).is_some_and(|(_, row)| !holds_values(row))
    }

    fn header(&self) -> Option<&(usize, Record)> {
        let columns = self.rows.iter().map(|(_, row)| row.extent()).max()?.min(self.width);
        let is_title = |row: &Record| {
            let filled = row.cells().filter(|cell| !cell.is_empty()).count();
            let is_label_and_value = filled == 2 && row.cell(0).ends_with(':');
            row.extent() < columns && (2 * filled <= columns || is_label_and_value)
                || row.extent() != columns && row.cell(0).starts_with("# ")
        };
        // Under a narrow header, ragged rows look like a table under a title. Values where names belong give them away.
        let below_title = self.rows.iter().find(|(_, row)| !is_title(row));
        below_title.filter(|(_, row)| !holds_values(row)).or(self.rows.first())
    }
}

/// Whether a row has a number, date or boolean in it. Years are allowed, since they often head columns.
pub fn holds_values(row: &Record) -> bool {
    let is_value = |cell| {
        [Spelling::PointMonthFirst, Spelling::CommaDayFirst]
            .iter()
            .any(|spelling| !matches!(spelling.kind_of(cell), Kind::Text | Kind::Null))
    };
    row.cells().any(|cell| is_value(cell) && !cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year)))
}

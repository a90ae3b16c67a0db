//! The columns of CSV files: their names, their types, and how each spells its numbers and dates.

use std::sync::Arc;

use super::Options;
use super::rows::Rows;
use crate::catalog::columns::column;
use crate::catalog::definition::Column;
use crate::catalog::listing::local_path;
use crate::catalog::text::ValueOptions;
use crate::catalog::text::cells::excerpt;
use crate::catalog::text::input::{Input, Sample};
use crate::catalog::text::spelling::{Kind, Spelling};
use crate::catalog::text::{dates, numbers};
use crate::error::Result;
use crate::values::types::same_name;

/// How many values of a text column are tried as other types, to tell a column with a stray value from plain text.
const VALUES_COUNTED: usize = 100;

pub fn infer(
    sample: &mut Sample,
    options: &Arc<Options>,
    values: &mut ValueOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<Column>> {
    let spellings = match options.everyday {
        true => vec![Spelling::PointMonthFirst, Spelling::CommaDayFirst],
        false => vec![values.spelling.clone()],
    };
    let mut table = Vec::new();
    let mut uses_semicolons = false;
    for file in sample.files.clone() {
        let mut rows = Rows::open(Input::open(file)?, options, values.permissive)?;
        let indices = match_columns(&rows, options, &spellings, &mut table)?;
        uses_semicolons |= rows.separator() == ";";
        let mut ends_with_total = false;
        while options.infer_schema && sample.wants_more_of(rows.input()) && rows.advance()? {
            for (position, &index) in indices.iter().enumerate() {
                if let Some(cell) = rows.value(position).filter(|cell| !cell.is_empty()) {
                    table[index].observe(cell, rows.input());
                }
            }
            ends_with_total = is_total(rows.cell(0));
        }
        if ends_with_total {
            rows.notes.push("its last row looks like a total, and is read as data. Filter it out or remove it.".into());
        }
        let absent = table.iter().enumerate().find(|(index, column)| !column.is_padding() && !indices.contains(index));
        if let Some((_, column)) = absent.filter(|_| !indices.is_empty()) {
            rows.notes.push(format!("it has no column {}, which is NULL in its rows.", column.name));
        }
        // Files that were saved alike would each bring the same notes.
        if notes.is_empty() {
            notes.extend(rows.notes.iter().map(|note| format!("In {}, {note}", local_path(file).display())));
        }
    }
    table.retain(|column| !column.is_padding());

    let tie_break = decimal_mark_of(&table).or((!uses_semicolons).then_some(TieBreak::PlainOnly));
    let conclude = |evidence: &Evidence| {
        let (kind, spelling) = evidence.conclude(tie_break).unwrap_or_else(|reason| {
            notes.push(format!("The column {} is STRING, because {reason}", evidence.name));
            (Kind::Text, Spelling::Undecided)
        });
        values.inferred_spellings.insert(evidence.name.clone(), spelling);
        // INT only where Spark would say so and nothing larger can turn up: a data folder's files change.
        let kind = if kind == Kind::Int && (options.everyday || !sample.is_whole) { Kind::BigInt } else { kind };
        column(&evidence.name, kind.data_type())
    };
    Ok(table.iter().map(conclude).collect())
}

/// The index in `table` of each of a file's columns, which are added as needed.
fn match_columns(
    rows: &Rows,
    options: &Options,
    spellings: &[Spelling],
    table: &mut Vec<Evidence>,
) -> Result<Vec<usize>> {
    let by_position = options.enforce_schema == Some(true);
    let known = rows.names().iter().enumerate().map(|(position, name)| match by_position {
        true => (position < table.len()).then_some(position),
        false => table.iter().position(|column| same_name(&column.name, name)),
    });
    let known: Vec<_> = known.collect();
    if !table.is_empty() && !known.is_empty() && known.iter().all(Option::is_none) {
        return Err(rows.foreign_header(table.iter().map(|column| column.name.as_str())));
    }
    let index = |(position, known): (usize, Option<usize>)| {
        known.unwrap_or_else(|| {
            table.push(Evidence::new(&rows.names()[position], rows.is_trailing(position), spellings));
            table.len() - 1
        })
    };
    Ok(known.into_iter().enumerate().map(index).collect())
}

fn is_total(cell: &str) -> bool {
    ["total", "totals", "grand total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(cell.trim_end_matches(':')))
}

/// How to read a column whose numbers, such as `1.234`, fit both decimal marks.
#[derive(Clone, Copy)]
enum TieBreak<'a> {
    /// As the table's other columns are spelled.
    Like(&'a Spelling),
    /// `1.234` has a decimal point, as everywhere outside semicolon files, and `1,234` stays open.
    PlainOnly,
}

/// The one spelling that the table's unambiguous numbers have, if they agree on one.
fn decimal_mark_of(table: &[Evidence]) -> Option<TieBreak<'_>> {
    let mut spellings = table.iter().filter_map(|column| match &column.readings[..] {
        [(spelling, kind)] if kind.is_number() => Some(spelling),
        _ => None,
    });
    let first = spellings.next()?;
    spellings.all(|spelling| spelling == first).then_some(TieBreak::Like(first))
}

/// What one column's values have shown so far.
struct Evidence {
    name: String,
    is_trailing: bool,
    spellings: Vec<Spelling>,
    /// The spellings under which every value fits a type other than text.
    readings: Vec<(Spelling, Kind)>,
    /// The first value on whose meaning the readings differ.
    ambiguous: Option<String>,
    /// The value that ruled out the last reading, and its place.
    misfit: Option<String>,
    /// That value, if it is a date but for its century.
    short_year: Option<String>,
    values: usize,
    typed_values: usize,
}

impl Evidence {
    fn new(name: &str, is_trailing: bool, spellings: &[Spelling]) -> Self {
        Self {
            name: name.to_owned(),
            is_trailing,
            spellings: spellings.to_vec(),
            readings: spellings.iter().map(|spelling| (spelling.clone(), Kind::Null)).collect(),
            ambiguous: None,
            misfit: None,
            short_year: None,
            values: 0,
            typed_values: 0,
        }
    }

    fn is_padding(&self) -> bool {
        self.is_trailing && self.values == 0
    }

    fn observe(&mut self, cell: &str, input: &Input) {
        let cell = cell.trim_ascii();
        if self.readings.is_empty() {
            if self.values < VALUES_COUNTED {
                self.values += 1;
                self.typed_values +=
                    usize::from(self.spellings.iter().any(|spelling| spelling.kind_of(cell) != Kind::Text));
            }
            return;
        }
        self.values += 1;
        // Whole numbers and ISO dates are most of what is read, and are the same under every spelling.
        let is_neutral = cell.bytes().all(|byte| byte.is_ascii_digit()) || cell.as_bytes().get(4) == Some(&b'-');
        let neutral_kind = is_neutral.then(|| self.spellings[0].kind_of(cell));
        self.readings.retain_mut(|(spelling, kind)| {
            *kind = kind.merge(neutral_kind.unwrap_or_else(|| spelling.kind_of(cell)));
            *kind != Kind::Text
        });
        if self.readings.is_empty() {
            if dates::has_short_year(cell) {
                self.short_year = Some(cell.to_owned());
            } else if !numbers::is_code(cell) {
                let file = local_path(input.file());
                self.misfit = Some(format!("line {} of {} has {}", input.line_at(0), file.display(), excerpt(cell)));
            }
            return;
        }
        self.typed_values += usize::from(self.readings[0].1 != Kind::Null);
        let is_open = self.readings.len() > 1 && self.ambiguous.is_none();
        if is_open && !is_neutral && Spelling::Undecided.kind_of(cell) == Kind::Text {
            self.ambiguous = Some(cell.to_owned());
        }
    }

    /// The column's kind and spelling or, if it is text against appearances, the reason.
    fn conclude(&self, tie_break: Option<TieBreak>) -> Result<(Kind, Spelling), String> {
        const DATE_FIX: &str = "Convert it with to_date, or create the table with the option dateFormat.";
        if let Some(value) = &self.short_year {
            return Err(format!("{value:?} has a year of two digits. {DATE_FIX}"));
        }
        match (&self.readings[..], &self.ambiguous) {
            ([], _) => match &self.misfit {
                Some(misfit) if 2 * self.typed_values >= self.values => {
                    Err(format!("{misfit}. Mend that value, or use try_cast."))
                }
                _ => Ok((Kind::Text, Spelling::Undecided)),
            },
            ([(spelling, kind)], _) => Ok((*kind, spelling.clone())),
            ([(_, kind), ..], None) => Ok((*kind, Spelling::Undecided)),
            ([(_, kind), ..], Some(value)) if !kind.is_number() => {
                Err(format!("{value:?} may have the day or the month first. {DATE_FIX}"))
            }
            (readings, Some(value)) => {
                let chosen = readings.iter().find(|(spelling, _)| match tie_break {
                    Some(TieBreak::Like(like)) => spelling == like,
                    Some(TieBreak::PlainOnly) => *spelling == Spelling::PointMonthFirst && !value.contains(','),
                    None => false,
                });
                chosen.map(|(spelling, kind)| (*kind, spelling.clone())).ok_or_else(|| {
                    format!(
                        "{value:?} may have a decimal mark or a thousands separator. Convert it with replace and CAST."
                    )
                })
            }
        }
    }
}

//! The columns of CSV files: their names, their types, and how each spells its numbers and dates.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;

use super::Options;
use super::rows::Rows;
use crate::catalog::columns::{column, same_name};
use crate::catalog::definition::Column;
use crate::catalog::listing::local_path;
use crate::catalog::text::ValueOptions;
use crate::catalog::text::cells::excerpt;
use crate::catalog::text::input::{Input, Sample};
use crate::catalog::text::spelling::{Kind, Spelling};
use crate::error::Result;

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
                if !options.is_null(rows.cell(position)) {
                    table[index].observe(rows.cell(position), rows.input());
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
        let (kind, spelling) = evidence.conclude(tie_break, notes).unwrap_or((Kind::Text, &values.spelling));
        values.inferred_spellings.insert(evidence.name.clone(), spelling.clone());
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
        self.readings.retain_mut(|(spelling, kind)| {
            *kind = kind.merge(spelling.kind_of(cell));
            *kind != Kind::Text
        });
        match &self.readings[..] {
            [] => {
                let file = local_path(input.file());
                self.misfit = Some(format!("line {} of {} has {}", input.line_at(0), file.display(), excerpt(cell)));
                return;
            }
            [(one, kind), (other, _)] if self.ambiguous.is_none() => {
                let differs = match kind.is_number() {
                    true => one.number(cell) != other.number(cell),
                    false => one.moment(cell, &DataType::Date32) != other.moment(cell, &DataType::Date32),
                };
                self.ambiguous = differs.then(|| cell.to_owned());
            }
            _ => {}
        }
        self.typed_values += 1;
    }

    /// `None` for text.
    fn conclude(&self, tie_break: Option<TieBreak>, notes: &mut Vec<String>) -> Option<(Kind, &Spelling)> {
        let name = &self.name;
        let (spelling, kind) = match (&self.readings[..], &self.ambiguous) {
            ([], _) => {
                if let Some(misfit) = self.misfit.as_ref().filter(|_| 2 * self.typed_values >= self.values) {
                    notes.push(format!(
                        "The column {name} is STRING, because {misfit}. Mend that value, or use try_cast."
                    ));
                }
                return None;
            }
            ([first, _], Some(value)) => match (first.1.is_number(), tie_break) {
                (true, Some(TieBreak::Like(like))) => self.readings.iter().find(|(spelling, _)| spelling == like)?,
                (true, Some(TieBreak::PlainOnly)) if !value.contains(',') => first,
                (is_number, _) => {
                    let (question, fix) = match is_number {
                        true => ("may have a decimal mark or a thousands separator", "replace and CAST"),
                        false => (
                            "may have the day or the month first",
                            "to_date, or create the table with the option dateFormat",
                        ),
                    };
                    notes.push(format!(
                        "The column {name} is STRING, because {value:?} {question}. Convert it with {fix}."
                    ));
                    return None;
                }
            },
            ([first, ..], _) => first,
        };
        Some((*kind, spelling))
    }
}

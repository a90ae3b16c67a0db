//! The columns of CSV files: their names, their types, and how each spells its numbers and dates.

use std::collections::HashSet;
use std::sync::Arc;

use super::Options;
use super::evidence::{Evidence, TieBreak, decimal_mark_of};
use super::rows::Rows;
use crate::catalog::columns::column;
use crate::catalog::definition::Column;
use crate::catalog::listing::local_path;
use crate::catalog::text::ValueOptions;
use crate::catalog::text::input::{Input, Sample};
use crate::catalog::text::spelling::{Kind, Spelling};
use crate::error::Result;
use crate::values::types::same_name;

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
    let (mut table, mut noted) = (Vec::new(), HashSet::new());
    let mut uses_semicolons = false;
    for file in sample.files.clone() {
        let mut rows = Rows::open(Input::open(file)?, options, values.permissive)?;
        let indices = match_columns(&rows, options, &spellings, &mut table)?;
        uses_semicolons |= rows.separator() == ";";
        while options.infer_schema && sample.wants_more_of(rows.input()) && rows.advance()? {
            for (position, &index) in indices.iter().enumerate() {
                if let Some(cell) = rows.value(position).filter(|cell| !cell.is_empty()) {
                    table[index].observe(cell, rows.input());
                }
            }
        }
        let absent = table.iter().enumerate().find(|(index, column)| !column.is_padding() && !indices.contains(index));
        if let Some((_, column)) = absent.filter(|_| !indices.is_empty()) {
            rows.notes.push(format!("it has no column {}, which is NULL in its rows.", column.name));
        }
        // Files that were saved alike would each bring the same notes, but for the numbers of the lines.
        let new = rows
            .notes
            .iter()
            .filter(|note| noted.insert(note.split('"').step_by(2).collect::<String>().replace(char::is_numeric, "")));
        notes.extend(new.map(|note| format!("In {}, {note}", local_path(file).display())));
    }
    table.retain(|column| !column.is_padding());

    let tie_break = decimal_mark_of(&table).or((!uses_semicolons).then_some(TieBreak::PlainOnly));
    let conclude = |evidence: &Evidence| {
        let (kind, spelling) = evidence.conclude(tie_break).unwrap_or_else(|reason| {
            notes.push(format!("The column {} is STRING, because {reason}", evidence.name));
            (Kind::Text, Spelling::Undecided)
        });
        if options.everyday && kind.is_number() {
            notes.extend(evidence.doubts_under(&spelling).note(&evidence.name, kind == Kind::Double));
        }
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

//! What the values of one CSV column show about its type and its spelling.

use crate::catalog::listing::local_path;
use crate::catalog::text::cells::excerpt;
use crate::catalog::text::doubts::Doubts;
use crate::catalog::text::input::Input;
use crate::catalog::text::spelling::{Kind, Spelling};
use crate::catalog::text::{dates, numbers};

/// How many values of a text column are tried as other types, to tell a column with a stray value from plain text.
const VALUES_COUNTED: usize = 100;

/// How to read a column whose numbers, such as `1.234`, fit both decimal marks.
#[derive(Clone, Copy)]
pub enum TieBreak<'a> {
    /// As the table's other columns are spelled.
    Like(&'a Spelling),
    /// `1.234` has a decimal point, as everywhere outside semicolon files, and `1,234` stays open.
    PlainOnly,
}

/// The one spelling that the table's unambiguous numbers have, if they agree on one.
pub fn decimal_mark_of(table: &[Evidence]) -> Option<TieBreak<'_>> {
    let mut spellings = table.iter().filter_map(|column| match &column.readings[..] {
        [(spelling, kind)] if kind.is_number() => Some(spelling),
        _ => None,
    });
    let first = spellings.next()?;
    spellings.all(|spelling| spelling == first).then_some(TieBreak::Like(first))
}

/// What one column's values have shown so far.
pub struct Evidence {
    pub name: String,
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
    /// That value, if it is a number but for a unit.
    with_unit: Option<String>,
    /// For each of `spellings`.
    doubts: Vec<Doubts>,
    values: usize,
    typed_values: usize,
}

impl Evidence {
    pub fn new(name: &str, is_trailing: bool, spellings: &[Spelling]) -> Self {
        Self {
            name: name.to_owned(),
            is_trailing,
            spellings: spellings.to_vec(),
            readings: spellings.iter().map(|spelling| (spelling.clone(), Kind::Null)).collect(),
            ambiguous: None,
            misfit: None,
            short_year: None,
            with_unit: None,
            doubts: spellings.iter().map(|_| Doubts::default()).collect(),
            values: 0,
            typed_values: 0,
        }
    }

    pub fn is_padding(&self) -> bool {
        self.is_trailing && self.values == 0
    }

    fn has_unit(&self, cell: &str) -> bool {
        let bare = numbers::without_unit(cell.trim_start_matches('-'));
        bare.len() < cell.len() && self.spellings.iter().any(|spelling| spelling.kind_of(bare).is_number())
    }

    pub fn doubts_under(&self, spelling: &Spelling) -> &Doubts {
        &self.doubts[self.spellings.iter().position(|known| known == spelling).unwrap_or(0)]
    }

    pub fn observe(&mut self, cell: &str, input: &Input) {
        let cell = cell.trim_ascii();
        if self.readings.is_empty() {
            if self.values < VALUES_COUNTED {
                self.values += 1;
                let is_typed = self.spellings.iter().any(|spelling| spelling.kind_of(cell) != Kind::Text);
                self.typed_values += usize::from(is_typed || self.has_unit(cell));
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
            } else if self.has_unit(cell) {
                self.typed_values += 1;
                self.with_unit = Some(excerpt(cell));
            } else if !numbers::is_code(cell) {
                let file = local_path(input.file());
                self.misfit = Some(format!("line {} of {} has {}", input.line_at(0), file.display(), excerpt(cell)));
            }
            return;
        }
        self.typed_values += usize::from(self.readings[0].1 != Kind::Null);
        if self.readings[0].1.is_number() {
            for (spelling, doubts) in self.spellings.iter().zip(&mut self.doubts) {
                spelling
                    .number(cell)
                    .into_iter()
                    .filter(|_| !spelling.is_null(cell))
                    .for_each(|plain| doubts.observe(&plain));
            }
        }
        let is_open = self.readings.len() > 1 && self.ambiguous.is_none();
        if is_open && !is_neutral && Spelling::Undecided.kind_of(cell) == Kind::Text {
            self.ambiguous = Some(cell.to_owned());
        }
    }

    /// The column's kind and spelling or, if it is text against appearances, the reason.
    pub fn conclude(&self, tie_break: Option<TieBreak>) -> Result<(Kind, Spelling), String> {
        const DATE_FIX: &str = "Convert it with to_date, or create the table with the option dateFormat.";
        if let Some(value) = &self.short_year {
            return Err(format!("{value:?} has a year of two digits. {DATE_FIX}"));
        }
        match (&self.readings[..], &self.ambiguous) {
            ([], _) => match (&self.with_unit, &self.misfit) {
                _ if 2 * self.typed_values < self.values => Ok((Kind::Text, Spelling::Undecided)),
                (Some(value), _) => Err(format!("{value} has a unit. Take that off with replace, and use CAST.")),
                (_, Some(misfit)) => Err(format!("{misfit}. Mend that value, or use try_cast.")),
                _ => Ok((Kind::Text, Spelling::Undecided)),
            },
            ([(spelling, Kind::Double), ..], _)
                if self.spellings.len() > 1 && self.doubts_under(spelling).too_long().is_some() =>
            {
                let value = self.doubts_under(spelling).too_long().unwrap_or_default();
                Err(format!("a DOUBLE would round {value}. CAST it to DECIMAL."))
            }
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

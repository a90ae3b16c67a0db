//! What a column's numbers suggest beyond their type, for the notes of a table whose types were inferred.

use super::cells::excerpt;

/// A DOUBLE holds every whole number of this many digits.
const EXACT_DIGITS: usize = 15;
/// A spreadsheet's counts of days for the years 1954 to 2064.
const SERIAL_DATES: std::ops::Range<f64> = 20_000.0..60_000.0;
const DATE_WORDS: [&str; 12] =
    ["date", "day", "time", "at", "on", "timestamp", "created", "updated", "born", "dob", "due", "datum"];

#[derive(Default)]
pub struct Doubts {
    has_fraction: bool,
    has_other_than_dates: bool,
    /// The first whole number that is written with a point.
    pointed: Option<String>,
    /// The first whole number that a DOUBLE would round.
    too_long: Option<String>,
}

impl Doubts {
    /// `plain` is a number as Rust's parsers take it.
    pub fn observe(&mut self, plain: &str) {
        let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
        let digits = whole.trim_start_matches(['-', '+']);
        let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit()) && fraction.bytes().all(|byte| byte == b'0');
        self.has_fraction |= !is_whole;
        if is_whole && self.pointed.is_none() && !fraction.is_empty() {
            self.pointed = Some(excerpt(plain));
        }
        let is_rounded = || digits.parse::<f64>().is_ok_and(|double| format!("{double:.0}") != digits);
        if is_whole && self.too_long.is_none() && digits.len() > EXACT_DIGITS && is_rounded() {
            self.too_long = Some(excerpt(plain));
        }
        self.has_other_than_dates =
            self.has_other_than_dates || !plain.parse().is_ok_and(|days| SERIAL_DATES.contains(&days));
    }

    pub fn too_long(&self) -> Option<&str> {
        self.too_long.as_deref()
    }

    /// For a column that has been given a type of number.
    pub fn note(&self, name: &str, is_double: bool) -> Option<String> {
        let remark = match (&self.too_long, &self.pointed) {
            (Some(value), _) if is_double => {
                format!("is DOUBLE, which rounds {value}. Create the table with that column declared as DECIMAL.")
            }
            _ if !self.has_other_than_dates && names_a_date(name) => {
                "may hold a spreadsheet's dates as counts of days. date_add('1899-12-30', int(..)) converts them."
                    .into()
            }
            (_, Some(value)) if !self.has_fraction => {
                format!("is DOUBLE though its values are whole, because it has {value}. CAST makes it BIGINT.")
            }
            _ => return None,
        };
        Some(format!("The column {name} {remark}"))
    }
}

fn names_a_date(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with("date") || name.split(|it: char| !it.is_alphabetic()).any(|word| DATE_WORDS.contains(&word))
}

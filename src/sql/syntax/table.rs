//! The grammar of a FROM clause.

use super::Cursor;
use super::tree::{Alias, Join, JoinKind, On, Sample, Step, Table, Unpivot};
use crate::error::{Place, Result};
use crate::sql::limits;

/// The words that cannot be a table's alias.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "ANTI", "CROSS", "EXCEPT", "FULL", "INNER", "INTERSECT", "JOIN", "LATERAL", "LEFT", "MINUS", "NATURAL", "ON",
    "RIGHT", "SEMI", "UNION", "USING", "PIVOT (", "UNPIVOT (", "UNPIVOT INCLUDE", "UNPIVOT EXCLUDE", "TABLESAMPLE (",
];

#[rustfmt::skip]
const JOINS: &[(&str, JoinKind)] = &[
    ("JOIN", JoinKind::Inner), ("INNER JOIN", JoinKind::Inner), ("CROSS JOIN", JoinKind::Inner),
    ("LEFT JOIN", JoinKind::Left), ("LEFT OUTER JOIN", JoinKind::Left),
    ("RIGHT JOIN", JoinKind::Right), ("RIGHT OUTER JOIN", JoinKind::Right),
    ("FULL JOIN", JoinKind::Full), ("FULL OUTER JOIN", JoinKind::Full),
    ("SEMI JOIN", JoinKind::Semi), ("LEFT SEMI JOIN", JoinKind::Semi),
    ("ANTI JOIN", JoinKind::Anti), ("LEFT ANTI JOIN", JoinKind::Anti),
];

pub(super) type Steps = Vec<(Step, Place)>;

pub(super) fn with_steps(table: Table, steps: Steps) -> Table {
    if steps.is_empty() { table } else { Table::Steps(table.into(), steps) }
}

impl Cursor<'_> {
    /// As in Spark, a comma binds no more loosely than JOIN: an ON sees every table to its left.
    pub(super) fn from(&mut self) -> Result<Table> {
        self.take("LATERAL");
        let (first, mut steps) = (self.table()?, Steps::new());
        loop {
            let place = self.place();
            if self.take(",") {
                let (is_lateral, right) = (self.take("LATERAL"), self.table()?);
                steps.push((Step::Join(Join { kind: JoinKind::Inner, is_lateral, right, on: On::Nothing }), place));
            } else if !self.step(&mut steps)? {
                break;
            }
            limits::JOINS.check(steps.len())?;
        }
        let mut table = self.lateral_views(with_steps(first, steps))?;
        if self.sees_one_of(0, &["PIVOT", "UNPIVOT"]) {
            let mut steps = Steps::new();
            self.step(&mut steps)?;
            table = with_steps(table, steps);
        }
        Ok(table)
    }

    /// Reads a join, a PIVOT or an UNPIVOT, if one comes next.
    pub(super) fn step(&mut self, steps: &mut Steps) -> Result<bool> {
        let place = self.place();
        let step = match self.take_one_of(&["PIVOT", "UNPIVOT"]) {
            Some("PIVOT") => self.enclosed(Self::pivot)?,
            Some(_) => Step::Unpivot(self.unpivot()?),
            None => {
                let join = self.join()?.map(|join| (Step::Join(join), place));
                return Ok(join.map(|join| steps.push(join)).is_some());
            }
        };
        steps.push((step, place));
        if self.take("AS") || self.sees_table_alias() {
            steps.push((Step::Alias(self.name()?), place));
        }
        Ok(true)
    }

    fn join(&mut self) -> Result<Option<Join>> {
        let is_natural = self.take("NATURAL");
        let is_cross = self.sees("CROSS");
        let Some(&(_, kind)) = JOINS.iter().find(|(words, _)| self.take(words)) else {
            return if is_natural { Err(self.expected("JOIN")) } else { Ok(None) };
        };
        let (is_lateral, right) = (self.take("LATERAL"), self.table()?);
        let on = match self.sees("USING") {
            _ if is_natural && (is_cross || matches!(kind, JoinKind::Semi | JoinKind::Anti)) => {
                return Err(self.invalid("A cross, semi or anti join cannot be NATURAL."));
            }
            _ if is_natural => On::Natural,
            true => self.expect("USING").and_then(|()| self.list(Self::name)).map(On::Using)?,
            false => self.after("ON", Self::expression)?.map_or(On::Nothing, On::Condition),
        };
        Ok(Some(Join { kind, is_lateral, right, on }))
    }

    pub(super) fn lateral_views(&mut self, table: Table) -> Result<Table> {
        let mut steps = Steps::new();
        while let (place, true) = (self.place(), self.take("LATERAL VIEW")) {
            let is_outer = self.take("OUTER");
            let call = self.dotted().and_then(|name| self.plain_call(name))?;
            // In `explode(a) AS x`, Spark takes AS for the table's name.
            let name = self.name()?;
            let has_columns = self.take("AS") || self.sees_table_alias();
            let columns = if has_columns { self.separated(Self::name)? } else { Vec::new() };
            steps.push((Step::LateralView { is_outer, call, alias: Alias { name, columns } }, place));
            limits::JOINS.check(steps.len())?;
        }
        Ok(with_steps(table, steps))
    }

    fn sees_table_alias(&self) -> bool {
        self.sees_alias() && !self.sees_one_of(0, RESERVED)
    }

    pub(super) fn named_table(&mut self) -> Result<Table> {
        let name = self.dotted()?;
        if self.sees("(") {
            return Ok(Table::Function(self.plain_call(name)?.into()));
        }
        self.sources.push(name.clone());
        Ok(Table::Named(name))
    }

    /// One table, with its sample and its alias.
    pub(super) fn table(&mut self) -> Result<Table> {
        let mut table = if self.sees("(") && self.sees_query(1) {
            Table::Subquery(self.enclosed(Self::query)?.into())
        } else if self.sees("(") {
            self.enclosed(Self::from)?
        } else if self.sees_query(0) && self.take("VALUES") {
            Table::Values(self.separated(Self::expression)?)
        } else if self.sees_name(0) && !self.sees_one_of(0, &["SELECT", "WHERE"]) {
            self.named_table()?
        } else {
            return Err(self.expected("a table"));
        };
        if self.sees_one_of(0, &["VERSION AS OF", "TIMESTAMP AS OF", "FOR SYSTEM_VERSION", "FOR SYSTEM_TIME"]) {
            return Err(self.lacking("Time travel"));
        }
        if self.sees("WITH (") {
            return Err(self.lacking("WITH after a table's name"));
        }
        if self.sees("TABLESAMPLE (") && !matches!(table, Table::Function(_) | Table::Values(_)) {
            table = Table::Sampled(table.into(), self.sample()?);
        }
        if self.take("AS") || self.sees_table_alias() {
            let alias = Alias { name: self.name()?, columns: self.optional_list(Self::name)? };
            table = Table::Aliased(table.into(), alias);
        }
        Ok(table)
    }

    pub(super) fn sample(&mut self) -> Result<Sample> {
        self.expect("TABLESAMPLE")?;
        let sample = self.enclosed(|cursor| {
            let fraction = if cursor.take("BUCKET") {
                let bucket: f64 = cursor.number()?;
                cursor.expect("OUT OF")?;
                bucket / cursor.number::<f64>()?
            } else if cursor.sees_at(1, "PERCENT") {
                cursor.number::<f64>().and_then(|percent| cursor.expect("PERCENT").map(|()| percent / 100.0))?
            } else {
                let rows = cursor.expression()?;
                return cursor.expect("ROWS").map(|()| Sample::Rows(rows));
            };
            if !(0.0..=1.0).contains(&fraction) {
                return Err(cursor.invalid("A sample must be from 0 to 100 percent of its table."));
            }
            Ok(Sample::Fraction { fraction, seed: None })
        })?;
        Ok(match (sample, self.after("REPEATABLE", |cursor| cursor.enclosed(Self::number))?) {
            (Sample::Fraction { fraction, .. }, seed) => Sample::Fraction { fraction, seed },
            (rows, _) => rows,
        })
    }

    fn one_or_list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.sees("(") { self.list(item) } else { Ok(vec![item(self)?]) }
    }

    fn pivot(&mut self) -> Result<Step> {
        let aggregates = self.separated(Self::item)?;
        self.expect("FOR")?;
        let columns = self.one_or_list(Self::name)?;
        self.expect("IN")?;
        Ok(Step::Pivot { aggregates, columns, values: self.list(Self::item)? })
    }

    fn unpivot(&mut self) -> Result<Unpivot> {
        let includes_nulls = self.take_one_of(&["INCLUDE NULLS", "EXCLUDE NULLS"]) == Some("INCLUDE NULLS");
        self.enclosed(|cursor| {
            let value_names = cursor.one_or_list(Self::name)?;
            cursor.expect("FOR")?;
            let label_name = cursor.name()?;
            cursor.expect("IN")?;
            let rows = cursor.list(|cursor| {
                let columns = cursor.one_or_list(Self::dotted)?;
                Ok((columns, (cursor.take("AS") || cursor.sees_name(0)).then(|| cursor.name()).transpose()?))
            })?;
            Ok(Unpivot { includes_nulls, value_names, label_name, rows })
        })
    }
}

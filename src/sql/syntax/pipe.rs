//! The `|>` steps of a query. Each comes out as the plain query that does the same.

use super::Cursor;
use super::table::{Steps, with_steps};
use super::tree::{Alias, Body, Form, GroupBy, Item, Literal, Query, Select, Star, Table};
use crate::error::Result;

impl Cursor<'_> {
    pub(super) fn pipe_step(&mut self, input: Query) -> Result<Query> {
        let (input, place) = (Table::Piped(input.into()), self.place());
        let star = |star: Star| Item::from(Form::Star(star.into()).at(place));
        let listing = |items| Select { items, ..Select::default() };
        let mut select = match self.take_one_of(&["EXTEND", "SET", "DROP", "WHERE", "AGGREGATE"]) {
            Some("EXTEND") => listing([star(Star::default())].into_iter().chain(self.separated(Self::item)?).collect()),
            Some("SET") => {
                let replaced = self.separated(|cursor| {
                    let name = cursor.name()?;
                    cursor.expect("=")?;
                    Ok((name, cursor.expression()?))
                })?;
                listing(vec![star(Star { replaced, ..Star::default() })])
            }
            Some("DROP") => listing(vec![star(Star { except: self.separated(Self::dotted)?, ..Star::default() })]),
            Some("WHERE") => Select { selection: Some(self.expression()?), ..listing(vec![star(Star::default())]) },
            Some(_) => {
                let aggregates = if self.sees("GROUP BY") { Vec::new() } else { self.separated(Self::item)? };
                let mut items = self.after("GROUP BY", |cursor| cursor.separated(Self::item))?.unwrap_or_default();
                if items.iter().any(|key| matches!(key.value.form, Form::Literal(Literal::Number(_)))) {
                    return Err(self.lacking("A position in the GROUP BY of |> AGGREGATE"));
                }
                let positions = (1..=items.len()).map(|at| Form::Literal(Literal::Number(at.to_string())).at(place));
                let group_by = Some(GroupBy::Keys(positions.collect()));
                items.extend(aggregates);
                Select { group_by, ..listing(items) }
            }
            None if self.sees("SELECT") => self.select_list()?,
            None => return self.table_step(input),
        };
        self.window_clause(&mut select)?;
        Ok(Body::Select(Select { from: Some(input), ..select }.into()).into())
    }

    fn table_step(&mut self, input: Table) -> Result<Query> {
        let mut steps = Steps::new();
        let table = if self.take("AS") {
            Table::Aliased(input.into(), Alias { name: self.name()?, columns: Vec::new() })
        } else if self.sees("TABLESAMPLE") {
            Table::Sampled(input.into(), self.sample()?)
        } else if self.step(&mut steps)? {
            with_steps(input, steps)
        } else {
            let (body, place) = (Body::Table(input.into()), self.place());
            let mut query = self.set_steps(body, &["UNION", "INTERSECT", "EXCEPT", "MINUS"], Self::operand)?.into();
            self.result_clauses(&mut query)?;
            return if self.place() == place { Err(self.expected("a step of a pipe")) } else { Ok(query) };
        };
        Ok(Body::Table(table.into()).into())
    }
}

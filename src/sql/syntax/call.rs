//! Function calls, their special forms, and OVER clauses.
//!
//! A form that is only another spelling of a call, such as `EXTRACT(f FROM x)`, comes out as that call.

use super::tree::{Bound, Call, Expr, Form, Frame, Literal, Name, Over, Window};
use super::{Cursor, Token};
use crate::error::Result;

#[rustfmt::skip]
const TIME_UNITS: &[&str] = &[
    "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND",
];

impl Cursor<'_> {
    /// What follows a function's name.
    pub(super) fn call(&mut self, mut name: Vec<Name>) -> Result<Form> {
        let word = if name.len() == 1 { name[0].text.to_ascii_lowercase() } else { String::new() };
        let arguments = match word.as_str() {
            "cast" | "try_cast" => {
                return self.enclosed(|cursor| {
                    let value = cursor.expression()?.into();
                    cursor.expect("AS")?;
                    Ok(Form::Cast { value, to: cursor.data_type()?, is_try: word == "try_cast" })
                });
            }
            "struct" => return Ok(Form::Row(if self.take("( )") { Vec::new() } else { self.list(Self::item)? })),
            "extract" if self.sees_at(2, "FROM") => self.enclosed(|cursor| cursor.after_word("FROM"))?,
            "timestampadd" | "dateadd" | "date_add" | "timestampdiff" | "datediff" | "date_diff" | "timediff"
                if self.sees_unit_and_two_more() =>
            {
                self.enclosed(|cursor| cursor.after_word(","))?
            }
            "position" => self.enclosed(|cursor| cursor.operands(&["IN"]))?,
            "substr" | "substring" => self.enclosed(|cursor| cursor.operands(&["FROM", "FOR"]))?,
            "overlay" => self.enclosed(|cursor| cursor.operands(&["PLACING", "FROM", "FOR"]))?,
            "trim" => self.enclosed(|cursor| {
                let is_side = !cursor.sees_one_of(1, &[")", ","]);
                match is_side.then(|| cursor.take_one_of(&["BOTH", "LEADING", "TRAILING"])).flatten() {
                    Some("LEADING") => name[0].text = "ltrim".into(),
                    Some("TRAILING") => name[0].text = "rtrim".into(),
                    _ => {}
                }
                cursor.take("FROM");
                cursor.operands(&["FROM"])
            })?,
            _ => return Ok(Form::Call(self.plain_call(name)?.into())),
        };
        Ok(Form::Call(Call::new(name, arguments).into()))
    }

    pub(super) fn plain_call(&mut self, name: Vec<Name>) -> Result<Call> {
        let mut call = Call::new(name, Vec::new());
        self.enclosed(|cursor| {
            if !cursor.sees(")") {
                let is_quantifier = !cursor.sees_one_of(1, &[")", ",", "."]);
                call.is_distinct = is_quantifier && cursor.take_one_of(&["DISTINCT", "ALL"]) == Some("DISTINCT");
                call.arguments = cursor.separated(Self::argument)?;
                call.ignores_nulls = cursor.take("IGNORE NULLS").then_some(true);
            }
            Ok(())
        })?;
        if self.take("WITHIN GROUP") {
            call.within_group = self.enclosed(|cursor| cursor.expect("ORDER BY").and_then(|()| cursor.order()))?;
        }
        if self.take("FILTER ( WHERE") {
            call.filter = Some(self.expression()?);
            self.expect(")")?;
        }
        if let Some(words) = self.take_one_of(&["IGNORE NULLS", "RESPECT NULLS"]) {
            call.ignores_nulls = Some(words == "IGNORE NULLS");
        }
        if self.sees_at(1, "(") || self.sees_name(1) && !self.sees_at(1, "FROM") {
            call.over = self.after("OVER", Self::over)?;
        }
        Ok(call)
    }

    fn argument(&mut self) -> Result<Expr> {
        if self.sees_at(1, "=>") { Err(self.lacking("An argument passed by name")) } else { self.expression() }
    }

    /// `datediff(day, a, b)` names a unit, and `datediff(day, b)` a column.
    fn sees_unit_and_two_more(&self) -> bool {
        let (mut ahead, end, mut commas) = (1, self.after_parentheses(0), 0);
        while ahead < end {
            commas += usize::from(self.peek(ahead) == Some(&Token::Symbol(",")));
            ahead = self.after_parentheses(ahead);
        }
        commas == 2 && self.sees_one_of(1, TIME_UNITS) && self.sees_at(2, ",")
    }

    /// A bare word as a string, and then the arguments after `separator`.
    fn after_word(&mut self, separator: &str) -> Result<Vec<Expr>> {
        let Name { text, place } = self.name()?;
        self.expect(separator)?;
        Ok([Form::Literal(Literal::Text(text)).at(place)]
            .into_iter()
            .chain(self.separated(Self::expression)?)
            .collect())
    }

    /// Arguments with either commas or the given words between them.
    fn operands(&mut self, words: &[&str]) -> Result<Vec<Expr>> {
        let mut arguments = vec![self.value()?];
        let mut words = words.iter();
        while words.next().is_some_and(|word| self.take(word)) || self.take(",") {
            arguments.push(self.value()?);
        }
        Ok(arguments)
    }

    pub(super) fn over(&mut self) -> Result<Over> {
        if !self.sees("(") {
            return self.name().map(Over::Named);
        }
        self.enclosed(|cursor| {
            if cursor.sees_name(0) && cursor.sees_at(1, ")") {
                return cursor.name().map(Over::Named);
            }
            let partition_by = match cursor.take_one_of(&["PARTITION BY", "DISTRIBUTE BY", "CLUSTER BY"]) {
                Some(_) => cursor.separated(Self::expression)?,
                None => Vec::new(),
            };
            let is_ordered = cursor.take_one_of(&["ORDER BY", "SORT BY"]).is_some();
            let order = if is_ordered { cursor.order()? } else { Vec::new() };
            let units = cursor.take_one_of(&["ROWS", "RANGE"]);
            let frame = units.map(|units| cursor.frame(units == "RANGE").map(Box::new)).transpose()?;
            Ok(Over::Window(Window { partition_by, order, frame }))
        })
    }

    fn frame(&mut self, is_range: bool) -> Result<Frame> {
        if !self.take("BETWEEN") {
            return Ok(Frame { is_range, start: self.bound()?, end: Bound::CurrentRow });
        }
        let start = self.bound()?;
        self.expect("AND")?;
        Ok(Frame { is_range, start, end: self.bound()? })
    }

    fn bound(&mut self) -> Result<Bound> {
        if self.take("CURRENT ROW") {
            return Ok(Bound::CurrentRow);
        }
        let distance = if self.take("UNBOUNDED") { None } else { Some(self.value()?) };
        match self.take_one_of(&["PRECEDING", "FOLLOWING"]) {
            Some("PRECEDING") => Ok(Bound::Preceding(distance)),
            Some(_) => Ok(Bound::Following(distance)),
            None => Err(self.expected("PRECEDING or FOLLOWING")),
        }
    }
}

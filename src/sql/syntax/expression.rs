//! The grammar of expressions, from the loosest operator to the tightest.

use super::tree::{Call, Expr, Form, Item, Like, Literal, Name, Star};
use super::{Cursor, Token};
use crate::error::{Place, Result};
use crate::sql::limits;

/// Each infix operator of values: how it is written, its one spelling, and how tightly it binds.
#[rustfmt::skip]
const OPERATORS: &[(&str, &str, u8)] = &[
    ("*", "*", 7), ("/", "/", 7), ("%", "%", 7), ("DIV", "div", 7),
    ("+", "+", 6), ("-", "-", 6), ("||", "||", 6),
    ("<<", "<<", 5), ("> > >", ">>>", 5), ("> >", ">>", 5),
    ("&", "&", 4), ("^", "^", 3), ("|", "|", 2),
    ("=", "=", 1), ("==", "=", 1), ("<=>", "<=>", 1), ("<>", "<>", 1), ("!=", "<>", 1),
    ("<", "<", 1), ("<=", "<=", 1), ("!>", "<=", 1), (">", ">", 1), (">=", ">=", 1), ("!<", ">=", 1),
];
const INTERVAL_UNITS: &[&str] =
    &["year", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond"];
/// Where an expression should start, these are taken for a mistake and not for a column's name.
const NOT_NAMES: &[&str] = &["SELECT", "FROM", "WHERE", "THEN", "AS", "AND", "OR", "GROUP BY", "ORDER BY"];

impl Form {
    pub(super) fn at(self, place: Place) -> Expr {
        Expr { form: self, place }
    }
}

/// Adds to a chain of `operator` without nesting.
fn chained(left: Expr, operator: &'static str, right: Expr, place: Place) -> Result<Expr> {
    let terms_of = |side: Expr| match side.form {
        Form::Chain(own, terms) if own == operator => terms,
        _ => vec![side],
    };
    let mut terms = terms_of(left);
    terms.extend(terms_of(right));
    limits::CHAIN.check(terms.len())?;
    Ok(Form::Chain(operator, terms).at(place))
}

fn negated_if(is_negated: bool, test: Expr) -> Expr {
    let place = test.place;
    if is_negated { Form::Not(test.into()).at(place) } else { test }
}

impl Cursor<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        self.chain("OR", |cursor| cursor.chain("AND", Self::negation))
    }

    fn chain(&mut self, operator: &'static str, term: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut left = term(self)?;
        while let (place, true) = (self.place(), self.take(operator)) {
            left = chained(left, operator, term(self)?, place)?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Result<Expr> {
        let place = self.place();
        if !self.sees_at(1, ".") && self.take_one_of(&["NOT", "!"]).is_some() {
            return Ok(Form::Not(self.nested(Self::negation)?.into()).at(place));
        }
        if self.sees("EXISTS (") && self.sees_query(2) {
            self.skip(1);
            return Ok(Form::Exists(self.enclosed(Self::query)?.into()).at(place));
        }
        let value = self.value()?;
        if matches!(self.peek(0), Some(Token::Word(_))) { self.predicate(value) } else { Ok(value) }
    }

    fn predicate(&mut self, value: Expr) -> Result<Expr> {
        let place = self.place();
        if self.take("IS") {
            return self.is_test(value.into(), place);
        }
        let is_negated = self.sees("NOT");
        let words = ["BETWEEN", "IN", "LIKE", "ILIKE", "RLIKE", "REGEXP"];
        let Some(word) = words.into_iter().find(|word| self.sees_at(is_negated.into(), word)) else { return Ok(value) };
        self.skip(1 + usize::from(is_negated));
        let form = match word {
            "BETWEEN" => {
                let low = self.value()?;
                self.expect("AND")?;
                Form::Between([value, low, self.value()?].into())
            }
            "IN" if self.sees("(") && self.sees_query(1) => {
                Form::InQuery(value.into(), self.enclosed(Self::query)?.into())
            }
            "IN" => Form::InList(value.into(), self.list(Self::expression)?),
            "LIKE" | "ILIKE" => return Ok(Form::Like(self.like(value, word == "ILIKE", is_negated)?.into()).at(place)),
            _ => {
                let name = Name { text: "regexp_like".into(), place };
                Form::Call(Call::new(vec![name], vec![value, self.value()?]).into())
            }
        };
        Ok(negated_if(is_negated, form.at(place)))
    }

    fn is_test(&mut self, value: Box<Expr>, place: Place) -> Result<Expr> {
        let is_negated = self.take("NOT");
        let (form, is_negated) = match self.take_one_of(&["NULL", "TRUE", "FALSE", "UNKNOWN", "DISTINCT FROM"]) {
            Some("NULL") => (Form::IsNull { value, is_negated }, false),
            Some("DISTINCT FROM") => (Form::Binary(value, "<=>", self.value()?.into()), !is_negated),
            Some(word) => (Form::Is(value, (word != "UNKNOWN").then_some(word == "TRUE")), is_negated),
            None => return Err(self.expected("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM")),
        };
        Ok(negated_if(is_negated, form.at(place)))
    }

    fn like(&mut self, value: Expr, ignores_case: bool, is_negated: bool) -> Result<Like> {
        let quantifier = if self.sees_at(1, "(") { self.take_one_of(&["ALL", "ANY", "SOME"]) } else { None };
        let patterns = if quantifier.is_some() { self.list(Self::expression)? } else { vec![self.value()?] };
        let has_escape = quantifier.is_none() && matches!(self.peek(1), Some(Token::Text(_))) && self.take("ESCAPE");
        let escape = if has_escape { self.string()?.parse().ok() } else { Some('\\') };
        let escape = escape.ok_or_else(|| self.invalid("ESCAPE needs a string of one character."))?;
        let connective = if quantifier == Some("ALL") { "AND" } else { "OR" };
        Ok(Like { value, patterns, connective, escape, ignores_case, is_negated })
    }

    /// An expression without a predicate or a connective outside parentheses.
    pub(super) fn value(&mut self) -> Result<Expr> {
        self.nested(|cursor| cursor.binding_above(0))
    }

    fn binding_above(&mut self, looser: u8) -> Result<Expr> {
        let mut left = self.signed()?;
        while !self.sees_one_of(0, &[",", ")"])
            && let Some(&(written, operator, level)) = OPERATORS.iter().find(|(written, ..)| self.sees(written))
            && level > looser
        {
            let place = self.place();
            self.take(written);
            let right = self.nested(|cursor| cursor.binding_above(level))?;
            left = match operator {
                "||" => chained(left, operator, right, place)?,
                "<>" => negated_if(true, Form::Binary(left.into(), "=", right.into()).at(place)),
                _ => Form::Binary(left.into(), operator, right.into()).at(place),
            };
            if operator != "||" {
                self.deepen()?;
            }
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Expr> {
        let place = self.place();
        // The sign belongs to the number, so that -2147483648 is an INT.
        let mut value = if let (true, Some(Token::Number(digits))) = (self.sees("-"), self.peek(1)) {
            let number = Literal::Number(format!("-{digits}"));
            self.skip(2);
            Form::Literal(number).at(place)
        } else if let Some(sign) = self.take_one_of(&["-", "+", "~"]) {
            return Ok(Form::Unary(sign, self.nested(Self::signed)?.into()).at(place));
        } else {
            self.primary()?
        };
        loop {
            self.binary_collation()?;
            let place = self.place();
            let form = match self.take_one_of(&[".", "[", "::"]) {
                Some(".") => Form::Field(value.into(), self.name()?),
                Some("[") => {
                    let index = self.value()?;
                    self.expect("]")?;
                    Form::Subscript(value.into(), index.into())
                }
                Some(_) => Form::Cast { value: value.into(), to: self.data_type()?, is_try: false },
                None if self.sees(":") => return Err(self.lacking("The : operator of the type VARIANT")),
                None => return Ok(value),
            };
            value = form.at(place);
            self.deepen()?;
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let place = self.place();
        let literal = self.take_as(|token| match token {
            Token::Number(digits) => Some(Literal::Number((*digits).to_owned())),
            Token::Text(text) => Some(Literal::Text(text.clone())),
            Token::Hex(digits) => Some(Literal::Hex((*digits).to_owned())),
            _ => None,
        });
        let form = match literal {
            Some(literal) => Form::Literal(literal),
            None if self.sees_name(0) => self.starting_with_name()?,
            None if self.take("*") => self.star(Vec::new())?,
            None if self.sees_one_of(0, &["?", ":"]) => return Err(self.lacking("A parameter marker")),
            None if !self.sees("(") => return Err(self.expected("an expression")),
            None if self.sees_at(self.after_parentheses(0), "->") => self.lambda()?,
            None if self.sees_query(1) => Form::Subquery(self.enclosed(Self::query)?.into()),
            None => match self.list(Self::item)? {
                mut items if items.len() == 1 && items[0].aliases.is_empty() => return Ok(items.remove(0).value),
                items if items.len() == 1 => return Err(self.invalid("A value in parentheses cannot have an alias.")),
                items => Form::Row(items),
            },
        };
        Ok(form.at(place))
    }

    fn starting_with_name(&mut self) -> Result<Form> {
        if self.sees_at(1, "->") {
            return self.lambda();
        }
        if !self.sees_at(1, ".") {
            if let Some(word) = self.take_one_of(&["NULL", "TRUE", "FALSE"]) {
                return Ok(Form::Literal(if word == "NULL" {
                    Literal::Null
                } else {
                    Literal::Boolean(word == "TRUE")
                }));
            }
            if !self.sees_one_of(1, &[",", ")", "FROM"]) {
                if self.take("CASE") {
                    return self.nested(Self::case);
                }
                if self.sees_one_of(0, NOT_NAMES) && !self.sees_one_of(0, &["AND (", "OR ("]) {
                    return Err(self.expected("an expression"));
                }
            }
        }
        let is_interval = self.sees("INTERVAL");
        let mut name = self.dotted()?;
        if self.sees("(") {
            return self.call(name);
        }
        if self.take(". *") {
            return self.star(name);
        }
        let text = match name[..] {
            [_] if is_interval => self.interval_text()?,
            [_] => self.take_string(),
            _ => None,
        };
        Ok(match text {
            Some(text) => Form::Literal(Literal::Typed(name.remove(0).text, text)),
            None => Form::Name(name),
        })
    }

    fn star(&mut self, prefix: Vec<Name>) -> Result<Form> {
        let has_except = self.sees("EXCEPT (") && !self.sees_query(2) && self.take("EXCEPT");
        let except = if has_except { self.list(Self::dotted)? } else { Vec::new() };
        Ok(Form::Star(Star { prefix, except, ..Star::default() }.into()))
    }

    fn lambda(&mut self) -> Result<Form> {
        let parameters = if self.sees("(") { self.list(Self::name)? } else { vec![self.name()?] };
        self.expect("->")?;
        Ok(Form::Lambda(parameters, self.expression()?.into()))
    }

    fn case(&mut self) -> Result<Form> {
        let operand = if self.sees("WHEN") { None } else { Some(self.expression()?.into()) };
        let mut branches = Vec::new();
        while branches.is_empty() || self.sees("WHEN") {
            self.expect("WHEN")?;
            let condition = self.expression()?;
            self.expect("THEN")?;
            branches.push((condition, self.expression()?));
        }
        let otherwise = self.after("ELSE", Self::expression)?.map(Box::new);
        self.expect("END").map(|()| Form::Case { operand, branches, otherwise })
    }

    /// What follows `INTERVAL`, without its quotes: `1 day -2 hours`, or `1-2 year to month`.
    fn interval_text(&mut self) -> Result<Option<String>> {
        let mut parts = Vec::new();
        loop {
            let signs = usize::from(self.sees_one_of(0, &["-", "+"]));
            let amount = match self.peek(signs) {
                Some(Token::Number(amount)) => amount,
                Some(Token::Text(amount)) => amount.as_str(),
                _ => break,
            };
            let Some(Token::Word(unit)) = self.peek(signs + 1) else { break };
            let unit = unit.to_ascii_lowercase();
            if !INTERVAL_UNITS.contains(&unit.strip_suffix('s').unwrap_or(&unit)) {
                break;
            }
            parts.push(format!("{}{amount} {unit}", if self.sees("-") { "-" } else { "" }));
            self.skip(signs + 2);
            parts.extend(self.after("TO", Self::name)?.map(|last| format!("to {}", last.text)));
        }
        Ok(if parts.is_empty() { self.take_string() } else { Some(parts.join(" ")) })
    }

    /// An expression and its aliases.
    pub(super) fn item(&mut self) -> Result<Item> {
        let value = self.expression()?;
        let has_as = self.take("AS");
        let aliases = match self.sees("(") {
            true => self.list(Self::name)?,
            false if has_as || self.sees_alias() => vec![self.name()?],
            false => Vec::new(),
        };
        Ok(Item { value, aliases })
    }
}

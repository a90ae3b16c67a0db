//! The name of a result column that has no alias, written as Spark writes it for the common forms.

use std::fmt::{self, Display, Formatter};

use super::tree::{Bound, Call, Expr, Form, Item, Literal, Over, SortKey, Window};
use crate::values::types::type_name;

impl Expr {
    pub fn label(&self) -> String {
        self.name_under_casts().map_or_else(|| self.to_string(), str::to_owned)
    }

    /// The name of a column or a field, as the query spells it.
    pub fn own_name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(parts) => Some(&parts.last()?.text),
            Form::Field(_, name) => Some(&name.text),
            _ => None,
        }
    }

    fn name_under_casts(&self) -> Option<&str> {
        match &self.form {
            Form::Cast { value, .. } => value.name_under_casts(),
            Form::Name(_) => self.own_name(),
            _ => None,
        }
    }
}

struct Commas<'a, T>(&'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, item)| write!(f, "{}{item}", if at == 0 { "" } else { ", " }))
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let not = |is_negated: bool| if is_negated { "NOT " } else { "" };
        match &self.form {
            Form::Name(_) => f.write_str(self.own_name().unwrap_or_default()),
            Form::Star(_) => f.write_str("1"),
            Form::Literal(literal) => literal.fmt(f),
            Form::Field(value, name) => write!(f, "{value}.{}", name.text),
            Form::Subscript(value, index) => write!(f, "{value}[{index}]"),
            Form::Cast { value, to, is_try } => {
                let prefix = if *is_try { "TRY_" } else { "" };
                write!(f, "{prefix}CAST({value} AS {})", type_name(&to.data_type).to_uppercase())
            }
            Form::Unary("~", value) => write!(f, "~{value}"),
            Form::Unary(sign, value) => write!(f, "({sign} {value})"),
            Form::Binary(left, operator, right) => write!(f, "({left} {operator} {right})"),
            Form::Chain("||", terms) => write!(f, "concat({})", Commas(terms)),
            Form::Chain(operator, terms) => {
                write!(f, "{}{}", "(".repeat(terms.len() - 1), terms[0])?;
                terms[1..].iter().try_for_each(|term| write!(f, " {operator} {term})"))
            }
            Form::Not(value) => write!(f, "(NOT {value})"),
            Form::IsNull { value, is_negated } => write!(f, "({value} IS {}NULL)", not(*is_negated)),
            Form::Is(value, Some(truth)) => write!(f, "({value} <=> {truth})"),
            Form::Is(value, None) => write!(f, "({value} IS NULL)"),
            Form::Between(operands) => write!(f, "between({})", Commas(&operands[..])),
            Form::InList(value, list) => write!(f, "({value} IN ({}))", Commas(list)),
            Form::InQuery(value, _) => write!(f, "({value} IN (listquery()))"),
            Form::Exists(_) => f.write_str("exists()"),
            Form::Subquery(_) => f.write_str("scalarsubquery()"),
            Form::Like(like) if like.is_negated => write!(f, "(NOT {} LIKE {})", like.value, Commas(&like.patterns)),
            Form::Like(like) => write!(f, "{} LIKE {}", like.value, Commas(&like.patterns)),
            Form::Case { operand, branches, otherwise } => {
                f.write_str("CASE")?;
                branches.iter().try_for_each(|(condition, result)| match operand {
                    // Spark repeats the operand in each branch, which nested cases would square.
                    Some(operand) if operand.own_name().is_some() => {
                        write!(f, " WHEN ({operand} = {condition}) THEN {result}")
                    }
                    _ => write!(f, " WHEN {condition} THEN {result}"),
                })?;
                otherwise.iter().try_for_each(|result| write!(f, " ELSE {result}"))?;
                f.write_str(" END")
            }
            Form::Row(items) => write!(f, "struct({})", Commas(items)),
            Form::Call(call) => call.fmt(f),
            Form::Lambda(_, body) => write!(f, "lambdafunction({body})"),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Boolean(value) => value.fmt(f),
            Self::Number(text) => f.write_str(text.trim_end_matches(|last: char| last.is_ascii_alphabetic())),
            Self::Text(text) => f.write_str(text),
            Self::Hex(digits) => write!(f, "X'{}'", digits.to_uppercase()),
            Self::Typed(name, text) => write!(f, "{} '{text}'", name.to_uppercase()),
        }
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)?;
        self.aliases.iter().try_for_each(|alias| write!(f, " AS {}", alias.text))
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.name.last().map(|name| name.text.to_lowercase()).unwrap_or_default();
        write!(f, "{name}({}{})", if self.is_distinct { "DISTINCT " } else { "" }, Commas(&self.arguments))?;
        self.filter.iter().try_for_each(|filter| write!(f, " FILTER (WHERE {filter})"))?;
        match &self.over {
            Some(Over::Named(name)) => write!(f, " OVER {}", name.text),
            Some(Over::Window(window)) => write!(f, " OVER ({window})"),
            None => Ok(()),
        }
    }
}

impl Display for Window {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.partition_by.is_empty() {
            write!(f, "PARTITION BY {} ", Commas(&self.partition_by))?;
        }
        if !self.order.is_empty() {
            write!(f, "ORDER BY {} ", Commas(&self.order))?;
        }
        match &self.frame {
            Some(frame) => {
                write!(f, "{} BETWEEN {} AND {}", if frame.is_range { "RANGE" } else { "ROWS" }, frame.start, frame.end)
            }
            None if self.order.is_empty() => f.write_str("ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"),
            None => f.write_str("RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"),
        }
    }
}

impl Display for SortKey {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let direction = if self.is_descending { "DESC" } else { "ASC" };
        write!(f, "{} {direction} NULLS {}", self.value, if self.has_nulls_first { "FIRST" } else { "LAST" })
    }
}

impl Display for Bound {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (distance, side) = match self {
            Self::Preceding(distance) => (distance, "PRECEDING"),
            Self::Following(distance) => (distance, "FOLLOWING"),
            Self::CurrentRow => return f.write_str("CURRENT ROW"),
        };
        write!(f, "{} {side}", distance.as_ref().map_or("UNBOUNDED".into(), Expr::to_string))
    }
}

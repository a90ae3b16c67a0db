//! Which names are visible where, and what they stand for.

use std::cell::RefCell;
use std::rc::Rc;

use datafusion::arrow::datatypes::{DataType, Field};
use datafusion::common::Column as PlanColumn;
use datafusion::logical_expr::{Expr, LogicalPlan};

use super::sources::Namespace;
use super::with::WithQuery;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::sql::syntax::tree::{Dotted, Name, Over};
use crate::sql::typed::Typed;
use crate::values::types::same_name;

/// A plan, and the columns of it that Spark's names reach. The plan may have more.
pub struct Relation {
    pub plan: LogicalPlan,
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub struct Column {
    /// An alias, or a table's catalog, database and name.
    pub qualifier: Option<Rc<[String]>>,
    pub name: String,
    pub value: Typed,
    /// A key that `USING` merged away. Only a qualified name reaches it.
    pub is_hidden: bool,
}

impl Column {
    pub fn new(name: impl Into<String>, value: Typed) -> Self {
        Self { qualifier: None, name: name.into(), value, is_hidden: false }
    }

    pub fn is_under(&self, prefix: &[Name]) -> bool {
        let qualifier = self.qualifier.as_deref().unwrap_or_default();
        match prefix {
            [] => !self.is_hidden,
            _ => {
                prefix.len() <= qualifier.len()
                    && prefix.iter().rev().zip(qualifier.iter().rev()).all(|(part, own)| same_name(&part.text, own))
            }
        }
    }
}

/// What a query sees from outside itself.
#[derive(Clone, Copy)]
pub struct Environment<'s> {
    pub names: Namespace<'s>,
    pub with_queries: &'s [WithQuery<'s>],
    /// Where the WITH clause that holds `with_queries` stands.
    pub parent: Option<&'s Environment<'s>>,
    /// The scope of the expression that this query is part of.
    pub outer: Option<&'s Scope<'s>>,
}

impl<'s> Environment<'s> {
    pub fn new(names: Namespace<'s>) -> Self {
        Self { names, with_queries: &[], parent: None, outer: None }
    }
}

/// The aggregate or window calls of one query block. Expressions refer to each by its name.
pub type Calls = RefCell<Vec<(Expr, String)>>;

pub struct Pivot {
    pub condition: Expr,
    pub ignores_nulls: bool,
}

/// What an expression sees.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub environment: Environment<'s>,
    /// Names the place in messages.
    pub clause: &'static str,
    /// Of the lambdas around the expression. They win over all else.
    pub parameters: &'s [Column],
    /// Items of the select list that win over `columns`.
    pub preferred: &'s [Column],
    pub columns: &'s [Column],
    /// Items of the select list that `columns` win over.
    pub aliases: &'s [Column],
    /// `None` where such calls are not allowed.
    pub aggregates: Option<&'s Calls>,
    pub windows: Option<&'s Calls>,
    pub named_windows: &'s [(Name, Over)],
    /// Under an odd number of NOTs, with nothing but AND and OR between.
    pub is_negated: bool,
    /// Inside PIVOT, which rows the aggregates see.
    pub pivot: Option<&'s Pivot>,
}

impl<'s> Scope<'s> {
    pub fn new(environment: Environment<'s>, clause: &'static str, columns: &'s [Column]) -> Self {
        let (aggregates, windows) = (None, None);
        Self {
            environment,
            clause,
            parameters: &[],
            preferred: &[],
            columns,
            aliases: &[],
            aggregates,
            windows,
            named_windows: &[],
            is_negated: false,
            pivot: None,
        }
    }

    /// The value that `parts` start with, and how many of them name it. The rest are its fields.
    pub fn find(&self, parts: &[Name]) -> Result<Option<(Typed, usize)>> {
        for columns in [self.parameters, self.preferred, self.columns, self.aliases] {
            if let Some((column, used)) = find(columns, parts)? {
                let is_computed = !matches!(column.value.expr, Expr::Column(_));
                return Ok(Some((if is_computed { column.value.repeat()? } else { column.value.clone() }, used)));
            }
        }
        let outer_scopes = std::iter::successors(self.environment.outer, |scope| scope.environment.outer);
        for (level, scope) in outer_scopes.enumerate() {
            let Some((Column { value, .. }, used)) = find(scope.columns, parts)? else { continue };
            let (Expr::Column(column), 0) = (&value.expr, level) else {
                bail!(Unsupported, "{} is more than one subquery away.", Dotted(parts));
            };
            return Ok(Some((Typed { expr: seen_from_inside(column, &value.data_type), ..value.clone() }, used)));
        }
        Ok(None)
    }

    pub fn not_found(&self, parts: &[Name]) -> Error {
        let outer = self.environment.outer.map_or(&[][..], |outer| outer.columns);
        let names =
            [self.parameters, self.preferred, self.columns, self.aliases, outer].into_iter().flatten().map(|column| {
                match column.qualifier.as_deref() {
                    Some([.., table]) if parts.len() > 1 => format!("{table}.{}", column.name),
                    _ => column.name.clone(),
                }
            });
        let name = Dotted(parts).to_string();
        with_suggestion(ErrorKind::ColumnNotFound.error(format!("There is no column {name}.")), &name, names)
            .at(parts[0].place)
    }
}

/// The column that the longest start of `parts` names.
pub fn find<'c>(columns: &'c [Column], parts: &[Name]) -> Result<Option<(&'c Column, usize)>> {
    for used in (1..=parts.len().min(4)).rev() {
        let (prefix, name) = (&parts[..used - 1], &parts[used - 1]);
        let mut found = columns.iter().filter(|column| same_name(&name.text, &column.name) && column.is_under(prefix));
        let Some(first) = found.next() else { continue };
        if found.any(|other| other.value.expr != first.value.expr) {
            let message = format!("More than one column is named {}. Qualify or rename it.", Dotted(&parts[..used]));
            return Err(ErrorKind::AmbiguousName.error(message).at(parts[0].place));
        }
        return Ok(Some((first, used)));
    }
    Ok(None)
}

/// A column of the outer query, as a subquery refers to it.
pub fn seen_from_inside(column: &PlanColumn, data_type: &DataType) -> Expr {
    Expr::OuterReferenceColumn(Field::new(&column.name, data_type.clone(), true).into(), column.clone())
}

/// Offers the nearest of `known`, if one is near.
pub fn with_suggestion(error: Error, name: &str, known: impl Iterator<Item = String>) -> Error {
    let name: String = name.to_lowercase().chars().take(200).collect();
    // Jaro-Winkler alone takes `int` for `input_file_name`.
    let known = known.filter(|candidate| strsim::normalized_levenshtein(&name, &candidate.to_lowercase()) > 0.25);
    let scored = known.map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate));
    let nearest = scored.filter(|(score, _)| *score > 0.75).max_by(|left, right| left.0.total_cmp(&right.0));
    nearest.into_iter().fold(error, |error, (_, candidate)| error.and(format!("Did you mean {candidate}?")))
}

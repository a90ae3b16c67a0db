//! Binds a query's names and builds its logical plan.
//!
//! Spark's names ignore case and may repeat, and DataFusion's do neither. So each scan gets a
//! qualifier of its own and each computed column a name of its own, such as `revenue#7`, and a
//! [`Relation`] maps Spark's names to them. Syntax that is not handled is refused, never skipped.

mod call;
mod expression;
mod grouping;
mod join;
mod label;
mod query;
mod scope;
mod select;
mod set_operation;
mod sources;
mod subquery;
mod table;
#[cfg(test)]
mod tests;
mod window;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chrono::Utc;
use datafusion::common::Column as PlanColumn;
use datafusion::logical_expr::{Expr, Filter, LogicalPlan, Projection};
use sqlparser::tokenizer::TokenWithSpan;

use self::scope::{Column, Environment, Relation};
use self::sources::Sources;
use super::context::{Context, Query, View};
use super::functions::Session;
use super::limits::{self, Limit};
use super::syntax;
use super::typed::{Rules, Typed, weigh};
use crate::error::{Result, bail};

/// Plans the one query that `tokens` hold.
pub async fn plan_query(tokens: Vec<TokenWithSpan>, context: &Context<'_>) -> Result<Query> {
    let query = syntax::parse_query(tokens)?;
    let mut sources = Sources::default();
    sources.load(sources::names_in(&query, context.database), context).await;
    let resolver = Resolver::new(context, &sources);
    resolver.finish(resolver.query(&query, Environment::new(context.database))?)
}

/// Plans `view` as if it were stored under `name`, so that a cycle or a wrong column list fails now.
pub async fn plan_view(name: &str, view: &View, context: &Context<'_>) -> Result<Query> {
    let (name, mut sources) = (name.to_lowercase(), Sources::default());
    let names = sources.add_view(&name, view);
    sources.load(names, context).await;
    let resolver = Resolver::new(context, &sources);
    let relation = resolver.view(&name)?;
    let mut seen = HashSet::new();
    if let Some(column) = relation.columns.iter().find(|column| !seen.insert(column.name.to_lowercase())) {
        bail!(ColumnExists, "The view {name} would have two columns named {}.", column.name);
    }
    resolver.finish(relation)
}

struct Resolver<'a> {
    sources: &'a Sources,
    /// The session's, or inside a view those that the view was made with.
    rules: Cell<Rules>,
    session: Session<'a>,
    names_made: Cell<usize>,
    qualifiers: RefCell<HashSet<String>>,
    open_views: RefCell<Vec<String>>,
    random_calls: Cell<usize>,
    /// How many terms each computed column has once the columns it reads are written out in it.
    inlined_sizes: RefCell<HashMap<String, usize>>,
    depth: Meter,
    call_depth: Meter,
    subquery_depth: Meter,
    relations: Meter,
    joins: Meter,
    expressions: Meter,
}

/// How much of a limit the statement has used.
struct Meter {
    used: Cell<usize>,
    limit: Limit,
}

impl Meter {
    fn new(limit: Limit) -> Self {
        Self { used: Cell::new(0), limit }
    }

    fn add(&self, count: usize) -> Result<()> {
        self.used.set(self.used.get() + count);
        self.limit.check(self.used.get())
    }

    /// Counts one for as long as `work` runs.
    fn during<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.add(1)?;
        let result = work();
        self.used.set(self.used.get() - 1);
        result
    }
}

impl<'a> Resolver<'a> {
    fn new(context: &Context<'a>, sources: &'a Sources) -> Self {
        Self {
            sources,
            rules: Cell::new(Rules { zone: context.time_zone, ansi: context.ansi }),
            session: Session { database: context.database, user: context.user, now: Utc::now().timestamp_micros() },
            names_made: Cell::default(),
            qualifiers: RefCell::default(),
            open_views: RefCell::default(),
            random_calls: Cell::default(),
            inlined_sizes: RefCell::default(),
            depth: Meter::new(limits::DEPTH),
            call_depth: Meter::new(limits::CALL_DEPTH),
            subquery_depth: Meter::new(limits::SUBQUERY_DEPTH),
            relations: Meter::new(limits::RELATIONS),
            joins: Meter::new(limits::JOINS),
            expressions: Meter::new(limits::EXPRESSIONS),
        }
    }

    /// Gives the plan exactly one column for each label.
    fn finish(&self, Relation { mut plan, columns }: Relation) -> Result<Query> {
        let labels = columns.iter().map(|column| column.name.clone()).collect();
        let is_exact = plan.schema().columns().iter().map(Some).eq(columns.iter().map(|c| c.value.expr.try_as_col()));
        if !is_exact {
            let exprs = columns.into_iter().map(|column| column.value.expr.alias(self.unique_name(&column.name)));
            plan = projection(plan, exprs.collect())?;
        }
        Ok(Query { plan, labels })
    }

    fn unique_name(&self, hint: &str) -> String {
        self.names_made.set(self.names_made.get() + 1);
        format!("{}#{}", hint.chars().take(40).collect::<String>(), self.names_made.get())
    }

    /// Computes `columns` over `input`. Those that are already columns of it keep their names.
    fn project(&self, input: LogicalPlan, mut columns: Vec<Column>) -> Result<Relation> {
        self.expressions.add(columns.len())?;
        let (mut exprs, mut kept) = (Vec::new(), HashSet::new());
        for Column { name, value, .. } in &mut columns {
            if let Expr::Column(column) = &value.expr {
                exprs.extend(kept.insert(column.clone()).then(|| value.expr.clone()));
                continue;
            }
            let (name, size) = (self.unique_name(name), self.inlined_size(&value.expr));
            self.inlined_sizes.borrow_mut().insert(name.clone(), size);
            let column = Typed::new(reference(&name), value.data_type.clone()).with_detail(value.detail).computed();
            exprs.push(std::mem::replace(value, column).expr.alias(name));
        }
        Ok(Relation { plan: projection(input, exprs)?, columns })
    }

    /// Computes `values` beside the columns of `input`, and returns references to them.
    fn extend(&self, input: LogicalPlan, values: Vec<Column>) -> Result<Relation> {
        let schema = input.schema().clone();
        let existing = schema.iter().map(|(qualifier, field)| {
            Column::new("", Typed::new(Expr::Column((qualifier, field).into()), field.data_type().clone()))
        });
        let mut relation = self.project(input, existing.chain(values).collect())?;
        relation.columns.drain(..schema.fields().len());
        Ok(relation)
    }

    fn inlined_size(&self, expr: &Expr) -> usize {
        let sizes = self.inlined_sizes.borrow();
        weigh(expr, |node| node.try_as_col().and_then(|column| sizes.get(&column.name)).copied().unwrap_or(1))
    }

    /// The optimiser moves a condition down by writing out the columns that it reads.
    fn check_inlined_size(&self, condition: &Expr) -> Result<()> {
        limits::REPEATED_TERMS.check(self.inlined_size(condition) - weigh(condition, |_| 1))
    }

    fn filter(&self, input: LogicalPlan, condition: Expr) -> Result<LogicalPlan> {
        self.check_inlined_size(&condition)?;
        Ok(LogicalPlan::Filter(Filter::try_new(condition, Arc::new(input))?))
    }
}

fn reference(name: &str) -> Expr {
    Expr::Column(PlanColumn::new_unqualified(name))
}

fn projection(input: LogicalPlan, exprs: Vec<Expr>) -> Result<LogicalPlan> {
    Ok(LogicalPlan::Projection(Projection::try_new(exprs, Arc::new(input))?))
}

/// Fails on the first of the named constructs that is present.
fn refuse<const N: usize>(constructs: [(bool, &str); N]) -> Result<()> {
    match constructs.into_iter().find(|(is_present, _)| *is_present) {
        Some((_, name)) => bail!(Unsupported, "{name} is not supported."),
        None => Ok(()),
    }
}

/// The start of a piece of syntax, for a message.
fn excerpt(syntax: &impl ToString) -> String {
    syntax.to_string().chars().take(80).collect()
}

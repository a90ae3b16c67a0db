//! Binds a query's names and builds its logical plan.
//!
//! Spark's names ignore case and may repeat, and DataFusion's do neither. So each scan gets a
//! qualifier of its own and each computed column a name of its own, such as `revenue#7`, and a
//! [`Relation`] maps Spark's names to them. Syntax that is not handled is refused, never skipped.

mod call;
mod correlation;
mod expression;
mod fence;
mod generator;
mod grouping;
mod join;
mod padding;
mod pivot;
mod query;
mod rollup;
mod scope;
mod select;
mod set_operation;
mod sources;
mod star;
mod subquery;
mod table;
#[cfg(test)]
mod tests;
mod view;
mod window;
mod with;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::Arc;

use chrono::Utc;
use datafusion::common::Column as PlanColumn;
use datafusion::logical_expr::{Expr, Filter, LogicalPlan, LogicalPlanBuilder, Projection};

use self::scope::{Column, Environment, Relation, with_suggestion};
use self::sources::{Key, Namespace, Sources};
use self::subquery::Site;
use super::context::{Context, Query, Source};
use super::functions::Session;
use super::large;
use super::limits::{self, Limit};
use super::syntax::tree::Parsed;
use super::typed::key::with_null_safe_keys;
use super::typed::{Rules, Typed};
use crate::catalog::{TableDefinition, TableName};
use crate::error::{Result, bail};
use crate::memory;

/// A statement with no more expressions than this has nothing large in it.
const FEW_EXPRESSIONS: usize = 32;

pub async fn plan_query(parsed: &Parsed, context: &Context<'_>) -> Result<Query> {
    let (mut sources, names) = (Sources::default(), Namespace::of(context));
    sources.load(names.keys(parsed), context).await;
    resolve(&sources, context, |resolver| resolver.query(&parsed.query, Environment::new(names))).await
}

/// Plans `view` as if it were stored, so that a cycle fails now.
pub async fn plan_view(view: &TableDefinition, context: &Context<'_>) -> Result<Query> {
    let (mut sources, names) = (Sources::default(), Namespace::of(context));
    let read = sources.add(Key::Named(view.name.clone()), Ok(Source::View(Arc::new(view.clone()))), context);
    let mut session_reads = sources.queries.values().flatten().flat_map(|parsed| names.keys(parsed));
    let is_temporary = |key: &Key| matches!(key, Key::Named(name) if name.database.is_empty() && !read.contains(key));
    if let Some(Key::Named(temporary)) = session_reads.find(is_temporary) {
        bail!(InvalidStatement, "The lasting view {} cannot read the temporary view {}.", view.name, temporary.table);
    }
    sources.load(read, context).await;
    resolve(&sources, context, |resolver| resolver.view(view, names)).await
}

/// The tables of a database are listed only once one of them has been missed.
async fn resolve(
    sources: &Sources,
    context: &Context<'_>,
    work: impl FnOnce(&Resolver) -> Result<Relation>,
) -> Result<Query> {
    let (query, missed) = {
        let resolver = Resolver::new(context, sources);
        let query = limits::counting_copies(|| resolver.finish(work(&resolver)?));
        (query, resolver.missed.take())
    };
    let (Err(error), Some(missed)) = (&query, missed) else { return query };
    let tables = context.tables.names(&missed.database).await.unwrap_or_default();
    Err(with_suggestion(
        error.clone(),
        &missed.table,
        tables.into_iter().chain(context.temporary_views.keys().cloned()),
    ))
}

struct Resolver<'a> {
    sources: &'a Sources,
    /// The session's, or inside a view those that the view was made with.
    rules: Cell<Rules>,
    session: Session<'a>,
    names_made: Cell<usize>,
    qualifiers: RefCell<HashSet<String>>,
    open_views: RefCell<Vec<TableName>>,
    missed: Cell<Option<TableName>>,
    random_calls: Cell<usize>,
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
        const BETWEEN_CHECKS: usize = 16;
        let before = self.used.replace(self.used.get() + count);
        if before / BETWEEN_CHECKS != self.used.get() / BETWEEN_CHECKS {
            memory::check()?;
        }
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
            rules: Cell::new(context.rules()),
            session: Session { database: context.database, user: context.user, now: Utc::now().timestamp_micros() },
            names_made: Cell::default(),
            qualifiers: RefCell::default(),
            open_views: RefCell::default(),
            missed: Cell::default(),
            random_calls: Cell::default(),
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
        let values = Vec::from_iter(columns.iter().map(|column| column.value.clone()));
        let is_exact = plan.schema().columns().iter().map(Some).eq(columns.iter().map(|c| c.value.expr.try_as_col()));
        if !is_exact {
            let exprs = columns.into_iter().map(|column| column.value.expr.alias(self.unique_name(&column.name)));
            plan = projection(plan, exprs.collect())?;
        }
        if self.expressions.used.get() > FEW_EXPRESSIONS {
            plan = large::tame(plan, correlation::is_correlated)?;
        }
        let values = values
            .into_iter()
            .zip(plan.schema().columns())
            .map(|(value, column)| Typed { expr: Expr::Column(column), ..value });
        Ok(Query { values: values.collect(), plan: padding::keep_sort_keys(fence::fence_aggregates(plan)?)?, labels })
    }

    fn unique_name(&self, hint: &str) -> String {
        self.names_made.set(self.names_made.get() + 1);
        format!("{}#{}", hint.chars().take(40).collect::<String>(), self.names_made.get())
    }

    /// Computes `columns` over `input`. Those that are already columns of it keep their names.
    fn project(&self, input: LogicalPlan, mut columns: Vec<Column>) -> Result<Relation> {
        limits::COLUMNS.check(columns.len())?;
        self.expressions.add(columns.len())?;
        let input = self.attach(input, columns.iter_mut().map(|column| &mut column.value.expr), Site::Other)?;
        let (mut exprs, mut kept) = (Vec::new(), HashSet::new());
        for Column { name, value, .. } in &mut columns {
            if let Expr::Column(column) = &value.expr {
                exprs.extend(kept.insert(column.clone()).then(|| value.expr.clone()));
                continue;
            }
            let name = self.unique_name(name);
            let column = Typed::new(reference(&name), value.data_type.clone()).with_detail(value.detail).computed();
            exprs.push(std::mem::replace(value, column).expr.unalias().alias(name));
        }
        Ok(Relation { plan: projection(input, exprs)?, columns })
    }

    /// Computes `values` beside the columns of `input`, and returns references to them.
    fn extend(&self, input: LogicalPlan, values: Vec<Column>) -> Result<Relation> {
        let existing = columns_of(&input);
        let width = existing.len();
        let mut relation = self.project(input, existing.into_iter().chain(values).collect())?;
        relation.columns.drain(..width);
        Ok(relation)
    }

    /// Makes each of `values` that is not a constant a column of the plan, so that it is computed once.
    fn computed_once(&self, input: LogicalPlan, values: &mut [Typed]) -> Result<LogicalPlan> {
        let is_computed = |value: &&mut Typed| !matches!(value.expr, Expr::Literal(..) | Expr::Column(_));
        let computed: Vec<_> = values.iter_mut().filter(is_computed).collect();
        if computed.is_empty() {
            return Ok(input);
        }
        let extended =
            self.extend(input, computed.iter().map(|value| Column::new("value", (*value).clone())).collect())?;
        computed.into_iter().zip(extended.columns).for_each(|(value, column)| *value = column.value);
        Ok(extended.plan)
    }

    fn filter(&self, input: LogicalPlan, mut condition: Expr) -> Result<LogicalPlan> {
        let input = self.attach(input, [&mut condition], Site::Filter)?;
        Ok(LogicalPlan::Filter(Filter::try_new(with_null_safe_keys(condition), Arc::new(input))?))
    }
}

fn reference(name: &str) -> Expr {
    Expr::Column(PlanColumn::new_unqualified(name))
}

/// Every column of a plan, under the plan's own name for it.
fn columns_of(plan: &LogicalPlan) -> Vec<Column> {
    let columns = plan.schema().iter().map(|(qualifier, field)| {
        Column::new(field.name(), Typed::new(Expr::Column((qualifier, field).into()), field.data_type().clone()))
    });
    columns.collect()
}

fn one_row() -> Result<Relation> {
    Ok(Relation { plan: LogicalPlanBuilder::empty(true).build()?, columns: Vec::new() })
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

//! A whole query: its WITH clause, its body and its limit.

use std::cell::Cell;
use std::sync::Arc;

use datafusion::arrow::datatypes::Schema;
use datafusion::datasource::cte_worktable::CteWorkTable;
use datafusion::logical_expr::{LogicalPlan, LogicalPlanBuilder, RecursiveQuery};
use sqlparser::ast::{self, LimitClause, SetExpr, SetOperator, SetQuantifier};

use super::scope::{Environment, Relation, Scope};
use super::sources::{SourceName, names_in};
use super::{Resolver, excerpt, refuse};
use crate::error::{Result, bail};
use crate::values::types::same_name;

/// One query of a WITH clause. Each use needs columns of its own, so each but the first resolves it again.
pub struct WithQuery<'s> {
    syntax: &'s ast::Cte,
    is_recursive: bool,
    is_random: bool,
    /// Stands for the previous round of a recursive query, inside that query.
    is_previous_round: bool,
    unused: Cell<Option<Relation>>,
}

impl Resolver<'_> {
    pub(super) fn query(&self, query: &ast::Query, environment: Environment) -> Result<Relation> {
        let ast::Query {
            with,
            body,
            order_by,
            limit_clause,
            fetch,
            locks,
            for_clause,
            settings,
            format_clause,
            pipe_operators,
        } = query;
        refuse([
            (fetch.is_some(), "FETCH"),
            (!locks.is_empty() || for_clause.is_some(), "A FOR clause"),
            (settings.is_some() || format_clause.is_some(), "SETTINGS or FORMAT"),
            (!pipe_operators.is_empty(), "The pipe syntax"),
        ])?;
        self.depth.during(|| {
            let with_queries = with.as_ref().map(|with| self.with_clause(with, environment)).transpose()?;
            let inner = match &with_queries {
                Some(with_queries) => Environment { with_queries, parent: Some(&environment), ..environment },
                None => environment,
            };
            let relation = match (&**body, order_by) {
                (SetExpr::Select(select), _) => self.select(select, order_by.as_ref(), inner)?,
                (_, Some(order_by)) => self.sorted(self.body(body, inner)?, order_by, inner)?,
                (_, None) => self.body(body, inner)?,
            };
            match limit_clause {
                Some(clause) => self.limit(relation, clause, inner),
                None => Ok(relation),
            }
        })
    }

    pub(super) fn body(&self, body: &SetExpr, environment: Environment) -> Result<Relation> {
        match body {
            SetExpr::Select(select) => self.select(select, None, environment),
            SetExpr::Query(query) => self.query(query, environment),
            SetExpr::SetOperation { .. } => self.set_operations(body, environment),
            SetExpr::Values(values) => self.values(values, environment),
            other => bail!(Unsupported, "{} is not supported in a query.", excerpt(other)),
        }
    }

    fn limit(&self, relation: Relation, clause: &LimitClause, environment: Environment) -> Result<Relation> {
        let LimitClause::LimitOffset { limit, offset, limit_by } = clause else {
            bail!(Unsupported, "LIMIT with a comma is not supported.");
        };
        refuse([(!limit_by.is_empty(), "LIMIT BY")])?;
        let count = |syntax: &ast::Expr, clause| -> Result<usize> {
            match self.expression(syntax, &Scope::new(environment, clause, &[]))?.as_integer().map(usize::try_from) {
                Some(Ok(count)) => Ok(count),
                _ => bail!(InvalidStatement, "{clause} needs a constant integer that is not negative."),
            }
        };
        let skip = offset.as_ref().map_or(Ok(0), |offset| count(&offset.value, "OFFSET"))?;
        let fetch = limit.as_ref().map(|limit| count(limit, "LIMIT")).transpose()?;
        Ok(Relation { plan: LogicalPlanBuilder::new(relation.plan).limit(skip, fetch)?.build()?, ..relation })
    }

    fn with_clause<'s>(&self, with: &'s ast::With, parent: Environment) -> Result<Vec<WithQuery<'s>>> {
        let mut queries: Vec<WithQuery> = Vec::new();
        for syntax in &with.cte_tables {
            let ast::Cte { alias, query: _, from, materialized, closing_paren_token: _ } = syntax;
            refuse([(from.is_some() || materialized.is_some(), "This form of WITH")])?;
            if queries.iter().any(|earlier| earlier.is_named(&alias.name.value)) {
                bail!(InvalidStatement, "The WITH clause defines {} twice.", alias.name.value);
            }
            let random_calls = self.random_calls.get();
            let environment = Environment { with_queries: &queries, parent: Some(&parent), ..parent };
            let unused = Cell::new(Some(self.with_query(syntax, with.recursive, environment)?));
            let is_random = self.random_calls.get() > random_calls;
            queries.push(WithQuery {
                syntax,
                is_recursive: with.recursive,
                is_random,
                is_previous_round: false,
                unused,
            });
        }
        Ok(queries)
    }

    /// The WITH query that `name` means here, if there is one.
    pub(super) fn find_with_query(&self, name: &str, environment: Environment) -> Result<Option<Relation>> {
        for environment in std::iter::successors(Some(&environment), |environment| environment.parent) {
            let Some(at) = environment.with_queries.iter().position(|query| query.is_named(name)) else { continue };
            let query = &environment.with_queries[at];
            self.random_calls.set(self.random_calls.get() + usize::from(query.is_random));
            if let Some(relation) = query.unused.take() {
                return Ok(Some(relation));
            }
            if query.is_random || query.is_previous_round {
                bail!(Unsupported, "The WITH query {name} can be read only once, as it is random or reads itself.");
            }
            let before = Environment { with_queries: &environment.with_queries[..at], ..*environment };
            return self.with_query(query.syntax, query.is_recursive, before).map(Some);
        }
        Ok(None)
    }

    fn with_query(&self, syntax: &ast::Cte, may_recurse: bool, environment: Environment) -> Result<Relation> {
        let environment = Environment { outer: None, ..environment };
        let is_own_name = |name: &SourceName| name.is_bare && same_name(&name.table.table, &syntax.alias.name.value);
        if may_recurse && names_in(&syntax.query, "").iter().any(is_own_name) {
            return self.recursive_query(syntax, environment);
        }
        self.aliased(self.query(&syntax.query, environment)?, Some(&syntax.alias))
    }

    fn recursive_query(&self, syntax: &ast::Cte, environment: Environment) -> Result<Relation> {
        let (query, name) = (&syntax.query, &syntax.alias.name.value);
        let is_plain = query.with.is_none() && query.order_by.is_none() && query.limit_clause.is_none();
        let (SetExpr::SetOperation { left, op: SetOperator::Union, set_quantifier: SetQuantifier::All, right }, true) =
            (&*query.body, is_plain && query.fetch.is_none() && query.locks.is_empty())
        else {
            bail!(Unsupported, "The recursive query {name} must be two queries joined by UNION ALL.");
        };
        let anchor = self.aliased(self.body(left, environment)?, Some(&syntax.alias))?;
        let columns = self.fresh_columns(&anchor.columns);
        let anchor = self.conform(anchor, &columns)?;

        let table_name = self.unique_name(name);
        let nullable = anchor.schema().fields().iter().map(|field| field.as_ref().clone().with_nullable(true));
        let schema = Arc::new(Schema::new(nullable.collect::<Vec<_>>()));
        let mut previous = self.scan(&table_name, Arc::new(CteWorkTable::new(&table_name, schema)), &[])?;
        for (column, own) in previous.columns.iter_mut().zip(&columns) {
            (column.name, column.qualifier) = (own.name.clone(), own.qualifier.clone());
        }
        let unused = Cell::new(Some(previous));
        let itself = [WithQuery { syntax, is_recursive: false, is_random: false, is_previous_round: true, unused }];
        let step =
            self.body(right, Environment { with_queries: &itself, parent: Some(&environment), ..environment })?;
        let is_read = itself[0].unused.take().is_none();
        let widened = self.set_types(&columns, &step.columns, "UNION")?;
        if !is_read || widened.iter().zip(&columns).any(|(wider, own)| *wider != own.value.data_type) {
            bail!(Unsupported, "The second part of {name} must read {name}, and give the types of the first part.");
        }
        let step = Arc::new(self.conform(step, &columns)?);
        let plan = LogicalPlan::RecursiveQuery(RecursiveQuery::try_new(table_name, Arc::new(anchor), step, false)?);
        Ok(Relation { plan, columns })
    }
}

impl WithQuery<'_> {
    fn is_named(&self, name: &str) -> bool {
        same_name(&self.syntax.alias.name.value, name)
    }
}

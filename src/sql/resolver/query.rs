//! A whole query: its WITH clause, its body, its order and its limit.

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::LogicalPlanBuilder;

use super::Resolver;
use super::scope::{Environment, Relation, Scope};
use crate::error::{ErrorKind, Result};
use crate::sql::syntax::tree::{self, Body, Query};

impl Resolver<'_> {
    pub(super) fn query(&self, query: &Query, environment: Environment) -> Result<Relation> {
        self.depth.during(|| {
            let with_queries = &self.with_clause(&query.with, environment)?;
            let environment = Environment { with_queries, parent: Some(&environment), ..environment };
            let relation = match &query.body {
                Body::Select(select) => {
                    self.select(select, query.order.as_deref(), &query.distribute_by, environment)?
                }
                body => self.sorted(
                    self.body(body, environment)?,
                    query.order.as_deref(),
                    &query.distribute_by,
                    environment,
                )?,
            };
            let count = |syntax: &Option<tree::Expr>, clause| {
                syntax.as_ref().map(|syntax| self.row_count(syntax, clause, environment)).transpose()
            };
            match (count(&query.offset, "OFFSET")?, count(&query.limit, "LIMIT")?) {
                (None, None) => Ok(relation),
                (skip, fetch) => limited(relation, skip.unwrap_or(0), fetch),
            }
        })
    }

    pub(super) fn body(&self, body: &Body, environment: Environment) -> Result<Relation> {
        match body {
            Body::Select(select) => self.select(select, None, &[], environment),
            Body::Nested(query) => self.query(query, environment),
            Body::Table(table) => self.table(table, environment),
            Body::SetOperations(first, steps) => self.set_operations(first, steps, environment),
        }
    }

    pub(super) fn row_count(
        &self,
        syntax: &tree::Expr,
        clause: &'static str,
        environment: Environment,
    ) -> Result<usize> {
        let count = self.expression(syntax, &Scope::new(environment, clause, &[]))?;
        let rows = count.as_integer().filter(|_| count.data_type == DataType::Int32);
        rows.and_then(|rows| rows.try_into().ok()).ok_or_else(|| {
            ErrorKind::InvalidStatement
                .error(format!("{clause} needs a constant INT that is not negative."))
                .at(syntax.place)
        })
    }
}

pub fn limited(relation: Relation, skip: usize, fetch: Option<usize>) -> Result<Relation> {
    Ok(Relation { plan: LogicalPlanBuilder::new(relation.plan).limit(skip, fetch)?.build()?, ..relation })
}

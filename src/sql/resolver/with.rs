//! WITH queries, recursive ones too.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use datafusion::arrow::datatypes::{DataType, Schema};
use datafusion::common::ScalarValue;
use datafusion::datasource::cte_worktable::CteWorkTable;
use datafusion::logical_expr::{ColumnarValue, LogicalPlan, RecursiveQuery, Union, Volatility, create_udf};

use super::scope::{Column, Environment, Relation};
use super::table::renamed;
use super::{Resolver, one_row};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::syntax::tree::{self, Body, Query, SetOperator, SetStep};
use crate::sql::typed::Typed;
use crate::values::types::same_name;

/// One query of a WITH clause. Each use needs columns of its own, so each but the first resolves it again.
pub struct WithQuery<'s> {
    syntax: &'s tree::WithQuery,
    is_random: bool,
    /// Stands for the previous round of a recursive query, inside that query.
    is_previous_round: bool,
    unused: Cell<Option<Relation>>,
}

impl WithQuery<'_> {
    fn is_named(&self, name: &str) -> bool {
        same_name(&self.syntax.alias.name.text, name)
    }
}

impl Resolver<'_> {
    pub(super) fn with_clause<'s>(
        &self,
        with: &'s [tree::WithQuery],
        parent: Environment,
    ) -> Result<Vec<WithQuery<'s>>> {
        let mut queries: Vec<WithQuery> = Vec::new();
        for syntax in with {
            let name = &syntax.alias.name;
            if queries.iter().any(|earlier| earlier.is_named(&name.text)) {
                let message = format!("The WITH clause defines {} twice.", name.text);
                return Err(ErrorKind::InvalidStatement.error(message).at(name.place));
            }
            let random_calls = self.random_calls.get();
            let environment = Environment { with_queries: &queries, parent: Some(&parent), ..parent };
            let unused = Cell::new(Some(self.with_query(syntax, environment)?));
            let is_random = self.random_calls.get() > random_calls;
            queries.push(WithQuery { syntax, is_random, is_previous_round: false, unused });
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
            return self.with_query(query.syntax, before).map(Some);
        }
        Ok(None)
    }

    fn with_query(&self, syntax: &tree::WithQuery, environment: Environment) -> Result<Relation> {
        let relation = match syntax.rounds {
            Some(rounds) => self.recursive_query(syntax, rounds, Environment { outer: None, ..environment }),
            None => self.query(&syntax.query, environment).and_then(|relation| renamed(relation, &syntax.alias)),
        };
        relation.map_err(|error| error.at(syntax.alias.name.place))
    }

    fn recursive_query(&self, syntax: &tree::WithQuery, rounds: usize, environment: Environment) -> Result<Relation> {
        let name = &syntax.alias.name.text;
        let shape = || {
            ErrorKind::Unsupported.error(format!("The recursive query {name} must be two queries joined by UNION ALL."))
        };
        let Query { with, body: Body::SetOperations(first, steps), order: None, limit: None, offset: None, .. } =
            &syntax.query
        else {
            return Err(shape());
        };
        let [earlier @ .., SetStep { operator: SetOperator::Union, is_distinct: false, operand, .. }] = &steps[..]
        else {
            return Err(shape());
        };
        let with_queries = &self.with_clause(with, environment)?;
        let environment = Environment { with_queries, parent: Some(&environment), ..environment };
        let anchor = renamed(self.set_operations(first, earlier, environment)?, &syntax.alias)?;
        let columns = self.fresh_columns(&anchor.columns);
        let anchor = self.conform(anchor, &columns)?;

        let table_name = self.unique_name(name);
        let nullable = anchor.schema().fields().iter().map(|field| field.as_ref().clone().with_nullable(true));
        let schema = Arc::new(Schema::new(nullable.collect::<Vec<_>>()));
        let mut previous = self.scan(&table_name, Arc::new(CteWorkTable::new(&table_name, schema)), &[])?;
        for (column, own) in previous.columns.iter_mut().zip(&columns) {
            (column.name, column.qualifier) = (own.name.clone(), own.qualifier.clone());
        }
        let itself =
            [WithQuery { syntax, is_random: false, is_previous_round: true, unused: Cell::new(Some(previous)) }];
        let step =
            self.body(operand, Environment { with_queries: &itself, parent: Some(&environment), ..environment })?;
        let is_read = itself[0].unused.take().is_none();
        let widened = self.set_types(&columns, &step.columns, "UNION")?;
        if !is_read || widened.iter().zip(&columns).any(|(wider, own)| *wider != own.value.data_type) {
            bail!(Unsupported, "The second part of {name} must read {name}, and give the types of the first part.");
        }
        let branches =
            [step, self.round_counter(name, rounds, columns.len())?].map(|it| self.conform(it, &columns).map(Arc::new));
        let step = Arc::new(LogicalPlan::Union(Union::try_new(branches.into_iter().collect::<Result<_>>()?)?));
        let plan = LogicalPlan::RecursiveQuery(RecursiveQuery::try_new(table_name, Arc::new(anchor), step, false)?);
        Ok(Relation { plan, columns })
    }

    /// Gives no rows, and fails when it is run more than `most` times.
    fn round_counter(&self, name: &str, most: usize, width: usize) -> Result<Relation> {
        let rounds = AtomicUsize::new(0);
        let error = ErrorKind::LimitExceeded.error(format!(
            "The recursive query {name} has not ended after {most} rounds. Write MAX RECURSION LEVEL n before its AS to allow more."
        ));
        let count = move |_: &[ColumnarValue]| match rounds.fetch_add(1, Ordering::Relaxed) < most {
            true => Ok(ScalarValue::from(false).into()),
            false => Err(error.clone().into()),
        };
        let counter = create_udf("count_round", Vec::new(), DataType::Boolean, Volatility::Volatile, Arc::new(count));
        let plan = self.filter(one_row()?.plan, counter.call(Vec::new()))?;
        Ok(Relation { plan, columns: vec![Column::new("", Typed::null()); width] })
    }
}

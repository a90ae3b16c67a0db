//! The things that a FROM clause names: tables, views, subqueries, `VALUES` and `range()`.

use std::rc::Rc;
use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Field, Schema};
use datafusion::catalog::TableProvider;
use datafusion::common::{DFSchema, TableReference};
use datafusion::datasource::provider_as_source;
use datafusion::logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder, Values};
use sqlparser::ast::{self, ObjectName, TableAlias, TableFactor, TableFunctionArgs};

use super::call::{find_function, positional};
use super::scope::{Column, Environment, Relation, Scope};
use super::sources::{SourceName, parts, spelling};
use super::{Resolver, excerpt, reference, refuse};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::sql::CATALOG;
use crate::sql::functions::Kind;
use crate::sql::typed::{Detail, Rules, Typed};

impl Resolver<'_> {
    pub(super) fn table_factor(&self, factor: &TableFactor, environment: Environment) -> Result<Relation> {
        let (relation, alias) = match factor {
            TableFactor::Table {
                name,
                alias,
                args,
                with_hints,
                version,
                with_ordinality,
                partitions,
                json_path,
                sample,
                index_hints,
            } => {
                refuse([
                    (sample.is_some(), "TABLESAMPLE"),
                    (version.is_some(), "Time travel"),
                    (*with_ordinality || !with_hints.is_empty(), "WITH after a table"),
                    (!partitions.is_empty() || json_path.is_some() || !index_hints.is_empty(), "This form of table"),
                ])?;
                match args {
                    Some(arguments) => (self.table_function(name, arguments, environment)?, alias),
                    None => (self.named_table(name, environment)?, alias),
                }
            }
            TableFactor::Derived { lateral, subquery, alias, sample } => {
                refuse([(*lateral, "LATERAL"), (sample.is_some(), "TABLESAMPLE")])?;
                (qualified(self.query(subquery, environment)?, &[]), alias)
            }
            TableFactor::NestedJoin { table_with_joins, alias } => {
                (self.depth.during(|| self.from(std::slice::from_ref(table_with_joins), environment))?, alias)
            }
            TableFactor::Pivot { .. } => bail!(Unsupported, "PIVOT is not supported."),
            TableFactor::Unpivot { .. } => bail!(Unsupported, "UNPIVOT is not supported."),
            other => bail!(Unsupported, "{} is not supported in FROM.", excerpt(other)),
        };
        self.aliased(relation, alias.as_ref())
    }

    pub(super) fn aliased(&self, relation: Relation, alias: Option<&TableAlias>) -> Result<Relation> {
        let Some(TableAlias { explicit: _, name, columns, at }) = alias else { return Ok(relation) };
        refuse([(at.is_some() || columns.iter().any(|column| column.data_type.is_some()), "This form of alias")])?;
        renamed(relation, &name.value, columns.iter().map(|column| column.name.value.clone()).collect())
    }

    fn named_table(&self, name: &ObjectName, environment: Environment) -> Result<Relation> {
        let not_found = || Error::table_not_found(&spelling(parts(name)));
        let SourceName { table: name, is_bare } = SourceName::new(name, environment.database).ok_or_else(not_found)?;
        if is_bare {
            if let Some(relation) = self.find_with_query(&name.table, environment)? {
                return Ok(relation);
            }
            if self.sources.views.contains_key(&name.table) {
                return self.view(&name.table);
            }
        }
        match self.sources.tables.get(&name).ok_or_else(not_found)? {
            Ok(provider) => self.scan(&name.table, provider.clone(), &[CATALOG, &name.database, &name.table]),
            Err(error) if !matches!(error.kind(), ErrorKind::TableNotFound | ErrorKind::DatabaseNotFound) => {
                Err(error.clone())
            }
            Err(_) if name.table.contains('/') => {
                bail!(Unsupported, "Reading a path as a table is not supported. Use CREATE TABLE with a LOCATION.")
            }
            Err(_) => Err(not_found()),
        }
    }

    pub(super) fn view(&self, name: &str) -> Result<Relation> {
        if self.open_views.borrow().iter().any(|open| open == name) {
            bail!(
                InvalidStatement,
                "The view {name} reads itself: {} -> {name}.",
                self.open_views.borrow().join(" -> ")
            );
        }
        let (view, query) = &self.sources.views[name];
        self.open_views.borrow_mut().push(name.to_owned());
        let outer_rules = self.rules.replace(Rules { zone: view.time_zone, ansi: view.ansi });
        let relation = self.query(query.as_ref().map_err(Clone::clone)?, Environment::new(&view.database))?;
        self.rules.set(outer_rules);
        self.open_views.borrow_mut().pop();
        renamed(relation, name, view.column_names.clone())
    }

    pub(super) fn scan(&self, name: &str, provider: Arc<dyn TableProvider>, qualifier: &[&str]) -> Result<Relation> {
        let mut unique = name.to_owned();
        while !self.qualifiers.borrow_mut().insert(unique.clone()) {
            unique = self.unique_name(name).replace('#', "_");
        }
        let plan =
            LogicalPlanBuilder::scan(TableReference::bare(unique), provider_as_source(provider), None)?.build()?;
        self.expressions.add(plan.schema().fields().len())?;
        let columns = plan.schema().iter().map(|(table, field)| {
            Column::new(field.name(), Typed::new(Expr::Column((table, field).into()), field.data_type().clone()))
        });
        Ok(qualified(Relation { columns: columns.collect(), plan }, qualifier))
    }

    fn table_function(
        &self,
        name: &ObjectName,
        call: &TableFunctionArgs,
        environment: Environment,
    ) -> Result<Relation> {
        let (TableFunctionArgs { args, settings }, function) = (call, find_function(name)?);
        refuse([(settings.is_some(), "SETTINGS")])?;
        let Kind::Table(build) = function.kind else {
            bail!(InvalidStatement, "{} is not a table function.", function.name);
        };
        function.check_arity(args.len())?;
        let scope = Scope::new(environment, "a table function", &[]);
        let integers = args.iter().map(|argument| {
            let value = self.rules.get().coerce(
                self.expression(positional(argument)?, &scope)?,
                &DataType::Int64,
                function.name,
            )?;
            let not_constant = || ErrorKind::InvalidValue.error(format!("{} needs constant integers.", function.name));
            value.as_integer().ok_or_else(not_constant)
        });
        self.scan(function.name, build(&integers.collect::<Result<Vec<_>>>()?)?, &[])
    }

    pub(super) fn values(&self, values: &ast::Values, environment: Environment) -> Result<Relation> {
        let ast::Values { explicit_row, value_keyword, rows } = values;
        refuse([(*explicit_row || *value_keyword, "This form of VALUES")])?;
        self.relations.add(1)?;
        let scope = Scope::new(Environment { outer: None, ..environment }, "VALUES", &[]);
        let width = rows[0].content.len();
        if let Some(at) = rows.iter().position(|row| row.content.len() != width) {
            bail!(InvalidStatement, "Row {} of VALUES does not have {width} columns, as the first does.", at + 1);
        }
        let mut cells = vec![Vec::with_capacity(width); rows.len()];
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for at in 0..width {
            let values = rows.iter().map(|row| self.expression(&row.content[at], &scope)).collect::<Result<_>>()?;
            let (values, data_type) = self.rules.get().unify_alike(values, "A column of VALUES")?;
            let detail = Detail::common(&values);
            cells.iter_mut().zip(values).for_each(|(row, value)| row.push(value.expr));
            let name = format!("col{}", at + 1);
            let field = Field::new(self.unique_name(&name), data_type.clone(), true);
            columns.push(Column::new(name, Typed::new(reference(field.name()), data_type).with_detail(detail)));
            fields.push(field);
        }
        let schema = Arc::new(DFSchema::try_from(Schema::new(fields))?);
        Ok(Relation { plan: LogicalPlan::Values(Values { schema, values: cells }), columns })
    }
}

/// Puts every visible column under one qualifier.
pub fn qualified(mut relation: Relation, qualifier: &[&str]) -> Relation {
    let qualifier: Rc<[String]> = qualifier.iter().map(|part| (*part).to_owned()).collect();
    relation.columns.retain(|column| !column.is_hidden);
    relation.columns.iter_mut().for_each(|column| column.qualifier = Some(qualifier.clone()));
    relation
}

fn renamed(relation: Relation, name: &str, column_names: Vec<String>) -> Result<Relation> {
    let mut relation = qualified(relation, &[name]);
    let (given, present) = (column_names.len(), relation.columns.len());
    if given != 0 && given != present {
        bail!(InvalidStatement, "{name} has {present} columns, but {given} names are given for them.");
    }
    relation.columns.iter_mut().zip(column_names).for_each(|(column, name)| column.name = name);
    Ok(relation)
}

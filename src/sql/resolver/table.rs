//! The things that a FROM clause names: tables, files, views, subqueries, `VALUES` and functions.

use std::rc::Rc;
use std::sync::Arc;

use datafusion::arrow::datatypes::{DataType, Field, Schema};
use datafusion::catalog::TableProvider;
use datafusion::common::{DFSchema, TableReference};
use datafusion::datasource::provider_as_source;
use datafusion::logical_expr::{LogicalPlan, LogicalPlanBuilder, Operator, Values};

use super::call::find_function;
use super::query::limited;
use super::scope::{Column, Environment, Relation, Scope};
use super::sources::{Key, is_path};
use super::subquery::has_subquery;
use super::{Resolver, columns_of, one_row, reference, refuse};
use crate::catalog::{self, TableDefinition};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::sql::functions::Kind;
use crate::sql::syntax::tree::{self, Alias, Call, Dotted, Form, Name, Sample, Step, Table};
use crate::sql::typed::length::padded;
use crate::sql::typed::{Detail, Typed};
use crate::sql::{CATALOG, Source};

impl Resolver<'_> {
    pub(super) fn table(&self, table: &Table, environment: Environment) -> Result<Relation> {
        match table {
            Table::Named(name) => self.named_table(name, environment).map_err(|error| error.at(name[0].place)),
            Table::Subquery(query) => Ok(qualified(self.query(query, environment)?, &[])),
            Table::Piped(query) => self.query(query, environment),
            Table::Function(call) => {
                self.table_function(call, environment).map_err(|error| error.at(call.name[0].place))
            }
            Table::Values(rows) => self.values(rows, environment).map_err(|error| error.at(rows[0].place)),
            Table::Aliased(table, alias) => renamed(self.table(table, environment)?, alias),
            Table::Sampled(table, sample) => self.sampled(self.table(table, environment)?, sample, environment),
            Table::Steps(first, steps) => self.depth.during(|| {
                steps.iter().try_fold(self.table(first, environment)?, |input, (step, place)| {
                    self.step(input, step, environment).map_err(|error| error.at(*place))
                })
            }),
        }
    }

    fn step(&self, mut input: Relation, step: &Step, environment: Environment) -> Result<Relation> {
        match step {
            Step::Join(join) => self.join(input, join, environment),
            Step::LateralView { is_outer, call, alias } => {
                let scope = Scope::new(environment, "LATERAL VIEW", &input.columns);
                let Relation { plan, columns } = renamed(self.generated(input.plan, call, *is_outer, &scope)?, alias)?;
                input.columns.extend(columns);
                Ok(Relation { plan, columns: input.columns })
            }
            Step::Pivot { aggregates, columns, values } => {
                self.pivot(input, (aggregates, columns, values), environment)
            }
            Step::Unpivot(unpivot) => self.unpivot(input, unpivot, environment),
            Step::Alias(name) => Ok(qualified(input, &[&name.text])),
        }
    }

    fn sampled(&self, relation: Relation, sample: &Sample, environment: Environment) -> Result<Relation> {
        match *sample {
            Sample::Rows(ref rows) => limited(relation, 0, Some(self.row_count(rows, "TABLESAMPLE", environment)?)),
            Sample::Fraction { fraction, seed } => {
                let draw = self.call_by_name("rand", seed.into_iter().map(Typed::constant).collect())?;
                let is_kept = self.rules.get().compare(draw, Operator::Lt, Typed::constant(fraction))?;
                self.random_calls.set(self.random_calls.get() + 1);
                Ok(Relation { plan: self.filter(relation.plan, is_kept.expr)?, ..relation })
            }
        }
    }

    fn named_table(&self, parts: &[Name], environment: Environment) -> Result<Relation> {
        let not_found = || Error::table_not_found(&Dotted(parts).to_string());
        if let [name] = parts
            && let Some(relation) = self.find_with_query(&name.text, environment)?
        {
            return Ok(relation);
        }
        let key = match (environment.names.key(parts), parts) {
            (Some(key), _) => key,
            (None, [format, path]) if is_path(path) => {
                bail!(
                    Unsupported,
                    "Files of the format {} are not supported. The formats are parquet, csv and json.",
                    format.text
                )
            }
            (None, _) => return Err(not_found()),
        };
        match (self.sources.found.get(&key).ok_or_else(not_found)?, key) {
            (Ok(Source::View(view)), _) => {
                self.view(view, environment.names).map_err(|error| error.in_view(&view.name.table))
            }
            (Ok(Source::Table(provider)), Key::Files(format, _)) => self.scan(format.name(), provider.clone(), &[]),
            (Ok(Source::Table(provider)), Key::Named(name)) => {
                let relation = self.scan(&name.table, provider.clone(), &[CATALOG, &name.database, &name.table])?;
                provider
                    .downcast_ref::<catalog::Table>()
                    .into_iter()
                    .try_fold(relation, |relation, table| self.with_lengths(relation, table.definition()))
            }
            (Err(error), Key::Named(name))
                if matches!(error.kind(), ErrorKind::TableNotFound | ErrorKind::DatabaseNotFound) =>
            {
                self.missed.set(Some(name));
                Err(not_found())
            }
            (Err(error), _) => Err(error.clone()),
        }
    }

    /// Another program may have written a CHAR column without its spaces.
    fn with_lengths(&self, mut relation: Relation, table: &TableDefinition) -> Result<Relation> {
        let lengths = table.columns.iter().map(|column| column.length);
        if table.kind == catalog::Kind::External && lengths.clone().flatten().any(|length| length.is_fixed) {
            for (column, length) in relation.columns.iter_mut().zip(lengths.clone()) {
                let fixed = length.into_iter().filter(|length| length.is_fixed);
                column.value = fixed.fold(column.value.clone(), |value, length| padded(value, length.characters));
            }
            relation = self.project(relation.plan, relation.columns)?;
        }
        relation
            .columns
            .iter_mut()
            .zip(lengths)
            .for_each(|(column, length)| column.value.detail = length.map_or(Detail::None, Detail::Length));
        Ok(relation)
    }

    pub(super) fn scan(&self, name: &str, provider: Arc<dyn TableProvider>, qualifier: &[&str]) -> Result<Relation> {
        let mut unique = name.to_owned();
        while !self.qualifiers.borrow_mut().insert(unique.clone()) {
            unique = self.unique_name(name).replace('#', "_");
        }
        let plan =
            LogicalPlanBuilder::scan(TableReference::bare(unique), provider_as_source(provider), None)?.build()?;
        self.expressions.add(plan.schema().fields().len())?;
        Ok(qualified(Relation { columns: columns_of(&plan), plan }, qualifier))
    }

    fn table_function(&self, call: &Call, environment: Environment) -> Result<Relation> {
        let (function, scope) = (find_function(&call.name)?, Scope::new(environment, "a table function", &[]));
        let Kind::Table(build) = function.kind else { return self.generated(one_row()?.plan, call, false, &scope) };
        function.check_arity(call.arguments.len())?;
        let integers = call.arguments.iter().map(|argument| {
            let value = self.rules.get().coerce(self.expression(argument, &scope)?, &DataType::Int64, function.name)?;
            let not_constant = || ErrorKind::InvalidValue.error(format!("{} needs constant integers.", function.name));
            value.as_integer().ok_or_else(not_constant)
        });
        self.scan(function.name, build(&integers.collect::<Result<Vec<_>>>()?)?, &[])
    }

    fn values(&self, rows: &[tree::Expr], environment: Environment) -> Result<Relation> {
        self.relations.add(1)?;
        let scope = Scope::new(Environment { outer: None, ..environment }, "VALUES", &[]);
        let cells_of = |row| match row {
            &tree::Expr { form: Form::Row(ref items), .. } => items.iter().map(|item| &item.value).collect(),
            single => vec![single],
        };
        let syntax: Vec<Vec<&tree::Expr>> = rows.iter().map(cells_of).collect();
        let width = syntax[0].len();
        if let Some(at) = syntax.iter().position(|row| row.len() != width) {
            let message = format!("Row {} of VALUES does not have {width} columns, as the first does.", at + 1);
            return Err(ErrorKind::InvalidStatement.error(message).at(rows[at].place));
        }
        let mut cells = vec![Vec::with_capacity(width); rows.len()];
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for at in 0..width {
            let values: Vec<_> = syntax.iter().map(|row| self.expression(row[at], &scope)).collect::<Result<_>>()?;
            refuse([(values.iter().any(|value| has_subquery(&value.expr)), "A subquery in VALUES")])?;
            let detail = Detail::common(&values);
            let (values, data_type) = self.rules.get().unify_alike(values, "A column of VALUES")?;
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

pub fn renamed(
    relation: Relation,
    Alias { name: Name { text: name, place }, columns: column_names }: &Alias,
) -> Result<Relation> {
    let mut relation = qualified(relation, &[name]);
    let (given, present) = (column_names.len(), relation.columns.len());
    if given != 0 && given != present {
        let message = format!("{name} has {present} columns, but {given} names are given for them.");
        return Err(ErrorKind::InvalidStatement.error(message).at(*place));
    }
    relation.columns.iter_mut().zip(column_names).for_each(|(column, name)| column.name.clone_from(&name.text));
    Ok(relation)
}

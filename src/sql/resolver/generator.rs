//! Generators: functions that give several rows for each row, in a select list, a LATERAL VIEW or FROM.

use std::sync::Arc;

use datafusion::common::{Column as PlanColumn, NullHandling, UnnestOptions};
use datafusion::logical_expr::{Expr, LogicalPlan, Unnest};

use super::call::find_function;
use super::scope::{Column, Relation, Scope};
use super::subquery::Site;
use super::{Resolver, columns_of, projection, reference, refuse};
use crate::error::{Error, Result, bail};
use crate::sql::functions::{Arrays, Kind};
use crate::sql::syntax::tree::{Call, Name};
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::parts;

/// A call whose columns have names, and that no plan computes yet.
pub struct Generation {
    /// Each is computed once, however many of the arrays are made from it.
    pub arguments: Vec<Typed>,
    argument_names: Vec<String>,
    /// For each column, the array that holds its values.
    arrays: Vec<(Expr, String)>,
    pub columns: Vec<Column>,
    /// Whether a row that generates nothing is kept, with NULLs.
    is_outer: bool,
}

pub fn is_generator(call: &Call) -> bool {
    find_function(&call.name).is_ok_and(|function| matches!(function.kind, Kind::Generator(_)))
}

impl Resolver<'_> {
    pub(super) fn generation(&self, call: &Call, names: &[Name], is_outer: bool, scope: &Scope) -> Result<Generation> {
        let work = || {
            let function = find_function(&call.name)?;
            let Kind::Generator(build) = function.kind else {
                bail!(InvalidStatement, "{} does not generate rows, as explode does.", function.name);
            };
            refuse([(call.over.is_some() || call.filter.is_some() || call.is_distinct, "This form of a generator")])?;
            let (mut arguments, mut argument_names) = (Vec::new(), Vec::new());
            let once = |value: Typed| {
                if value.as_constant().is_some() {
                    return value;
                }
                argument_names.push(self.unique_name("argument"));
                let column = Typed { expr: reference(&argument_names[arguments.len()]), ..value.clone() };
                arguments.push(value);
                column
            };
            let values: Vec<_> = self.arguments(&call.arguments, scope)?.into_iter().map(once).collect();
            function.check_arity(values.len())?;
            let mut arrays = build(self.plain_call(function, values))?;
            if !names.is_empty() && names.len() != arrays.len() {
                let (name, count) = (function.name, arrays.len());
                bail!(
                    InvalidStatement,
                    "{name} gives {count} columns here, but {} names are given for them.",
                    names.len()
                );
            }
            arrays.iter_mut().zip(names).for_each(|((own, _), name)| own.clone_from(&name.text));
            Ok(Generation {
                arguments,
                argument_names,
                ..self.generation_from(arrays, is_outer || function.name.ends_with("_outer"))
            })
        };
        work().map_err(|error: Error| error.at(call.name[0].place))
    }

    pub(super) fn generation_from(&self, arrays: Arrays, is_outer: bool) -> Generation {
        let (columns, arrays) = arrays
            .into_iter()
            .map(|(name, array)| {
                let unique = self.unique_name(&name);
                let element = Typed::new(reference(&unique), parts(&array.data_type)[0].clone());
                (Column::new(name, element), (array.expr, unique))
            })
            .unzip();
        Generation { arguments: Vec::new(), argument_names: Vec::new(), arrays, columns, is_outer }
    }

    pub(super) fn generate(&self, input: LogicalPlan, generation: Generation) -> Result<LogicalPlan> {
        let Generation { arguments, argument_names, arrays, is_outer, .. } = generation;
        self.joins.add(1)?;
        let input = self.with_columns(input, arguments.into_iter().map(|it| it.expr).zip(argument_names).collect())?;
        let unnested = arrays.iter().map(|(_, name)| PlanColumn::new_unqualified(name)).collect();
        let nulls = if is_outer { NullHandling::PreserveAndExpandEmpty } else { NullHandling::Drop };
        let options = UnnestOptions::new().with_null_handling(nulls);
        Ok(LogicalPlan::Unnest(Unnest::try_new(Arc::new(self.with_columns(input, arrays)?), unnested, options)?))
    }

    /// The rows of `input`, each with what `call` generates from it.
    pub(super) fn generated(&self, input: LogicalPlan, call: &Call, is_outer: bool, scope: &Scope) -> Result<Relation> {
        let generation = self.generation(call, &[], is_outer, scope)?;
        Ok(Relation { columns: generation.columns.clone(), plan: self.generate(input, generation)? })
    }

    /// Computes `values` beside the columns of `input`, under names that are already in use.
    pub(super) fn with_columns(&self, input: LogicalPlan, mut values: Vec<(Expr, String)>) -> Result<LogicalPlan> {
        let input = self.attach(input, values.iter_mut().map(|(value, _)| value), Site::Other)?;
        let existing = columns_of(&input).into_iter().map(|column| column.value.expr);
        let exprs: Vec<_> = existing.chain(values.into_iter().map(|(value, name)| value.alias(name))).collect();
        self.expressions.add(exprs.len())?;
        projection(input, exprs)
    }
}

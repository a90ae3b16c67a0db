//! Function calls. An aggregate or a window call is set aside for its query block to compute.

use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::expr::{AggregateFunction, NullTreatment};
use datafusion::logical_expr::{Expr, WindowFunctionDefinition};

use super::scope::{Calls, Column, Scope, with_suggestion};
use super::subquery::has_subquery;
use super::window::Window;
use super::{Resolver, reference, refuse};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::functions::{self, Call, Function, Kind, OverRows, functions};
use crate::sql::syntax::tree::{self, Dotted, Form, Item, Name};
use crate::sql::typed::lambda::Lambda;
use crate::sql::typed::nested::{check_size, structure};
use crate::sql::typed::{Typed, contains};
use crate::values::types::same_name;

pub fn find_function(name: &[Name]) -> Result<&'static Function> {
    let spelled = Dotted(name).to_string();
    let lower = spelled.to_ascii_lowercase();
    functions::find(lower.trim_start_matches("system.").trim_start_matches("builtin.")).ok_or_else(|| {
        let error = ErrorKind::FunctionNotFound.error(format!("Tailgate has no function {spelled}."));
        let error = with_suggestion(error, &spelled, functions().iter().map(|function| function.name.to_owned()));
        error.and("SHOW FUNCTIONS lists those it has.").at(name[0].place)
    })
}

impl Resolver<'_> {
    pub(super) fn call(&self, syntax: &tree::Call, scope: &Scope) -> Result<Typed> {
        let (function, is_distinct, over) = (find_function(&syntax.name)?, syntax.is_distinct, &syntax.over);
        let is_aggregate = matches!(function.kind, Kind::Aggregate(_));
        refuse([
            (!syntax.within_group.is_empty() && !function.can_be_ordered, "WITHIN GROUP on this function"),
            (is_distinct && (!is_aggregate || over.is_some()), "DISTINCT in this function"),
            (syntax.filter.is_some() && !is_aggregate, "FILTER on this function"),
            (
                syntax.ignores_nulls.is_some() && !function.can_ignore_nulls,
                "IGNORE NULLS or RESPECT NULLS on this function",
            ),
        ])?;
        let (build, calls, inner) = match (function.kind, over) {
            (Kind::Scalar(build), None) => (build, None, *scope),
            (Kind::Aggregate(build), None) => {
                let (clause, aliases) = ("an aggregate function", scope.preferred);
                let inner = Scope {
                    clause,
                    parameters: &[],
                    preferred: &[],
                    aliases,
                    aggregates: None,
                    windows: None,
                    ..*scope
                };
                (build, Some(scope.aggregates), inner)
            }
            (Kind::Aggregate(build) | Kind::Window(build), Some(_)) => (
                build,
                Some(scope.windows),
                Scope { clause: "a window function", parameters: &[], windows: None, ..*scope },
            ),
            (Kind::Window(_), None) => bail!(InvalidStatement, "{} needs an OVER clause.", function.name),
            (Kind::Table(_), _) => bail!(InvalidStatement, "{} is a table, and belongs in FROM.", function.name),
            (Kind::Generator(_), _) => {
                bail!(
                    InvalidStatement,
                    "{} gives rows, so it must be a whole item of a select list, or in FROM.",
                    function.name
                )
            }
            (Kind::Scalar(_) | Kind::Struct, _) => {
                bail!(InvalidStatement, "{} is not a window function.", function.name)
            }
        };
        if let Some(None) = calls {
            bail!(InvalidStatement, "{} cannot be used in {}.", function.name, scope.clause);
        }
        let (values, lambdas) = syntax.arguments.split_at(function.values.min(syntax.arguments.len()));
        let arguments = match values {
            [tree::Expr { form: Form::Star(star), .. }] if function.name == "count" && !is_distinct => {
                refuse([(!star.prefix.is_empty(), "count(table.*)")])?;
                vec![Typed::constant(1_i64)]
            }
            _ => self.arguments(values, &inner)?,
        };
        function.check_arity(arguments.len() + lambdas.len())?;
        let filter = syntax.filter.as_ref().map(|filter| self.typed_condition(filter, "FILTER", &inner)).transpose()?;
        let filter =
            filter.into_iter().chain(scope.pivot.map(|it| it.condition.clone())).reduce(Expr::and).map(Box::new);
        let window = over.as_ref().map(|over| self.window(over, function, &inner)).transpose()?;
        let set_aside = |OverRows { function: computed, arguments, is_distinct, ignores_nulls }| {
            let (nulls, filter) = (ignores_nulls.then_some(NullTreatment::IgnoreNulls), filter.clone());
            let call = match (&window, computed) {
                (Some(window), computed) => window.call(computed, arguments, filter, nulls),
                (None, WindowFunctionDefinition::AggregateUDF(computed)) => Expr::AggregateFunction(
                    AggregateFunction::new_udf(computed, arguments, is_distinct, filter, Vec::new(), nulls),
                ),
                (None, _) => bail!(Internal, "{} has no window.", function.name),
            };
            refuse([
                (call.contains_outer(), "An aggregate or a window over a column of the outer query"),
                (window.is_none() && call.is_volatile(), "A random value inside an aggregate"),
            ])?;
            let Some(Some(calls)) = calls else { bail!(Internal, "{} is not computed over rows.", function.name) };
            Ok(self.set_aside(call, function.name, calls))
        };
        let within_group = syntax.within_group.iter().map(|key| {
            let options = SortOptions { descending: key.is_descending, nulls_first: key.has_nulls_first };
            Ok((self.expression(&key.value, &inner)?, options))
        });
        let ignores_nulls = syntax.ignores_nulls == Some(true) || scope.pivot.is_some_and(|it| it.ignores_nulls);
        let result = build(Call {
            argument_names: &Vec::from_iter(values.iter().map(tree::Expr::own_name)),
            within_group: within_group.collect::<Result<_>>()?,
            is_distinct,
            ignores_nulls: ignores_nulls && function.can_ignore_nulls,
            respects_nulls: syntax.ignores_nulls == Some(false),
            is_windowed: over.is_some(),
            is_sliding: window.as_ref().is_some_and(Window::is_sliding),
            is_framed: window.as_ref().is_some_and(Window::is_framed),
            set_aside: &set_aside,
            lambda_count: lambdas.len(),
            lambda: &|index, types, least| self.lambda(&lambdas[index], types, least, scope),
            ..self.plain_call(function, arguments)
        })?;
        check_size(&result.data_type)?;
        if values.iter().all(|it| !matches!(it.form, Form::Call(_))) && contains(&result.expr, Expr::is_volatile_node) {
            self.random_calls.set(self.random_calls.get() + 1);
        }
        Ok(result.computed())
    }

    pub(super) fn plain_call(&self, function: &Function, arguments: Vec<Typed>) -> Call<'_> {
        Call {
            name: function.name,
            arguments,
            argument_names: &[],
            rules: self.rules.get(),
            session: self.session,
            is_distinct: false,
            ignores_nulls: false,
            respects_nulls: false,
            within_group: Vec::new(),
            is_windowed: false,
            is_sliding: false,
            is_framed: false,
            set_aside: &|_| bail!(Internal, "A scalar function is not computed over rows."),
            lambda_count: 0,
            lambda: &|_, _, _| bail!(Internal, "The call has no lambda."),
        }
    }

    /// Calls the scalar function that an operator or a keyword stands for.
    pub(super) fn call_by_name(&self, name: &str, arguments: Vec<Typed>) -> Result<Typed> {
        match functions::find(name) {
            Some(function @ Function { kind: Kind::Scalar(build), .. }) => build(self.plain_call(function, arguments)),
            _ => bail!(Internal, "There is no scalar function {name}."),
        }
    }

    /// The same call twice is computed once.
    pub(super) fn set_aside(&self, call: Expr, hint: &str, calls: &Calls) -> Expr {
        let mut calls = calls.borrow_mut();
        if let Some((_, name)) = calls.iter().find(|(known, _)| *known == call && !call.is_volatile()) {
            return reference(name);
        }
        let name = self.unique_name(hint);
        calls.push((call, name.clone()));
        reference(&name)
    }

    /// The lambda must name at least `least` of the parameters. Any other expression is one that names none.
    fn lambda(&self, syntax: &tree::Expr, types: &[DataType], least: usize, scope: &Scope) -> Result<Lambda> {
        let (names, body) = match &syntax.form {
            Form::Lambda(names, _) if !(least..=types.len()).contains(&names.len()) => {
                let message = format!("This lambda has {} parameters, and is given {}.", names.len(), types.len());
                return Err(ErrorKind::WrongArguments.error(message).at(syntax.place));
            }
            Form::Lambda(names, body) => (&names[..], &**body),
            _ => (&[][..], syntax),
        };
        let parameters =
            Vec::from_iter(types.iter().map(|it| Typed::new(reference(&self.unique_name("x")), it.clone())));
        let is_shadowed = |outer: &&Column| names.iter().any(|name| same_name(&name.text, &outer.name));
        let own = names.iter().zip(&parameters).map(|(name, value)| Column::new(&name.text, value.clone()));
        let visible: Vec<_> = own.chain(scope.parameters.iter().filter(|outer| !is_shadowed(outer)).cloned()).collect();
        let body = self.expression(body, &Scope { parameters: &visible, ..*scope })?;
        refuse([(has_subquery(&body.expr), "A subquery in a lambda")])?;
        Ok(Lambda { parameters, body })
    }

    /// The values, with stars expanded.
    pub(super) fn arguments(&self, arguments: &[tree::Expr], scope: &Scope) -> Result<Vec<Typed>> {
        let mut values = Vec::new();
        for argument in arguments {
            match &argument.form {
                Form::Star(star) => values.extend(self.star(star, scope)?.into_iter().map(|column| column.value)),
                _ => values.push(self.expression(argument, scope)?),
            }
        }
        Ok(values)
    }

    /// A field is named after its alias, its column, or its position.
    pub(super) fn structure(&self, items: &[Item], scope: &Scope) -> Result<Typed> {
        let mut fields = Vec::new();
        for Item { value, aliases } in items {
            if let Form::Star(star) = &value.form {
                fields.extend(self.star(star, scope)?.into_iter().map(|column| (column.name, column.value)));
                continue;
            }
            let name = aliases.first().map(|alias| alias.text.as_str()).or(value.own_name());
            fields.push((
                name.map_or_else(|| format!("col{}", fields.len() + 1), str::to_owned),
                self.expression(value, scope)?,
            ));
        }
        let (names, values) = fields.into_iter().unzip();
        structure(names, values)
    }
}

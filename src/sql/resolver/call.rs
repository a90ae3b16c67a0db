//! Function calls. An aggregate or a window call is set aside for its query block to compute.

use datafusion::arrow::compute::SortOptions;
use datafusion::logical_expr::expr::{AggregateFunction, NullTreatment};
use datafusion::logical_expr::{Expr, WindowFunctionDefinition};
use sqlparser::ast::{
    self, DuplicateTreatment, FunctionArg, FunctionArgExpr, FunctionArgumentList, FunctionArguments, ObjectName,
};

use super::label::own_name;
use super::scope::{Calls, Scope, suggestion};
use super::sources::{parts, spelling};
use super::window::Window;
use super::{Resolver, excerpt, reference, refuse};
use crate::error::{Result, bail};
use crate::sql::functions::{self, Call, Function, Kind, OverRows, functions};
use crate::sql::lexer::place;
use crate::sql::typed::nested::{check_size, structure};
use crate::sql::typed::{Typed, contains};

pub fn find_function(name: &ObjectName) -> Result<&'static Function> {
    let spelled = spelling(parts(name));
    if let Some(function) = functions::find(&spelled.to_ascii_lowercase()) {
        return Ok(function);
    }
    let at = parts(name).first().map(|first| place(first.span.start)).unwrap_or_default();
    let hint = suggestion(&spelled, functions().iter().map(|function| function.name.to_owned()));
    bail!(FunctionNotFound, "Tailgate has no function {spelled} ({at}).{hint} SHOW FUNCTIONS lists those it has.")
}

pub fn positional(argument: &FunctionArg) -> Result<&ast::Expr> {
    match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Ok(expr),
        other => bail!(Unsupported, "The argument {} is not supported here.", excerpt(other)),
    }
}

impl Resolver<'_> {
    pub(super) fn call(&self, syntax: &ast::Function, scope: &Scope) -> Result<Typed> {
        let ast::Function { name, uses_odbc_syntax, parameters, args, filter, null_treatment, over, within_group } =
            syntax;
        let function = find_function(name)?;
        let (FunctionArguments::List(list), FunctionArguments::None, false) = (args, parameters, uses_odbc_syntax)
        else {
            bail!(Unsupported, "This form of a call of {} is not supported.", function.name);
        };
        let FunctionArgumentList { duplicate_treatment, args, clauses } = list;
        let is_distinct = *duplicate_treatment == Some(DuplicateTreatment::Distinct);
        let is_aggregate = matches!(function.kind, Kind::Aggregate(_));
        refuse([
            (!within_group.is_empty() && !function.can_be_ordered, "WITHIN GROUP"),
            (!clauses.is_empty(), "A clause among a function's arguments"),
            (is_distinct && (!is_aggregate || over.is_some()), "DISTINCT in this function"),
            (filter.is_some() && (!is_aggregate || over.is_some()), "FILTER on this function"),
            (null_treatment.is_some() && !function.can_ignore_nulls, "IGNORE NULLS or RESPECT NULLS on this function"),
        ])?;
        let (build, calls, inner) = match (function.kind, over) {
            (Kind::Struct, None) => return self.struct_call(args, scope),
            (Kind::Scalar(build), None) => (build, None, *scope),
            (Kind::Aggregate(build), None) => {
                let aliases = if scope.preferred.is_empty() { &[] } else { scope.preferred };
                let clause = "an aggregate function";
                (
                    build,
                    Some(scope.aggregates),
                    Scope { clause, preferred: &[], aliases, aggregates: None, windows: None, ..*scope },
                )
            }
            (Kind::Aggregate(build) | Kind::Window(build), Some(_)) => {
                (build, Some(scope.windows), Scope { clause: "a window function", windows: None, ..*scope })
            }
            (Kind::Window(_), None) => bail!(InvalidStatement, "{} needs an OVER clause.", function.name),
            (Kind::Table(_), _) => bail!(InvalidStatement, "{} is a table, and belongs in FROM.", function.name),
            (_, Some(_)) => bail!(InvalidStatement, "{} is not a window function.", function.name),
        };
        if let Some(None) = calls {
            bail!(InvalidStatement, "{} cannot be used in {}.", function.name, scope.clause);
        }
        let arguments = match &args[..] {
            [FunctionArg::Unnamed(FunctionArgExpr::Wildcard)] if function.name == "count" && !is_distinct => {
                vec![Typed::constant(1_i64)]
            }
            _ => self.arguments(args, &inner)?.into_iter().map(|(_, value)| value).collect(),
        };
        let filter = filter.as_ref().map(|filter| self.condition(filter, &inner)).transpose()?;
        let window = over.as_ref().map(|over| self.window(over, function, &inner)).transpose()?;
        let set_aside = |OverRows { function: computed, arguments, is_distinct, ignores_nulls }| {
            let nulls = ignores_nulls.then_some(NullTreatment::IgnoreNulls);
            let call = match (&window, computed) {
                (Some(window), computed) => window.call(computed, arguments, nulls),
                (None, WindowFunctionDefinition::AggregateUDF(computed)) => {
                    let filter = filter.clone().map(Box::new);
                    Expr::AggregateFunction(AggregateFunction::new_udf(
                        computed,
                        arguments,
                        is_distinct,
                        filter,
                        Vec::new(),
                        nulls,
                    ))
                }
                (None, _) => bail!(Internal, "{} has no window.", function.name),
            };
            refuse([
                (call.contains_outer(), "An aggregate or a window over a column of the outer query"),
                (window.is_none() && call.is_volatile(), "A random value inside an aggregate"),
            ])?;
            let Some(Some(calls)) = calls else { bail!(Internal, "{} is not computed over rows.", function.name) };
            Ok(self.set_aside(call, function.name, calls))
        };
        function.check_arity(arguments.len())?;
        let ignores_nulls = *null_treatment == Some(ast::NullTreatment::IgnoreNulls);
        let within_group = within_group.iter().map(|key| {
            let descending = key.options.asc == Some(false);
            let options = SortOptions { descending, nulls_first: key.options.nulls_first.unwrap_or(!descending) };
            Ok((self.expression(&key.expr, &inner)?, options))
        });
        let call = Call {
            within_group: within_group.collect::<Result<_>>()?,
            is_distinct,
            ignores_nulls,
            is_windowed: over.is_some(),
            is_sliding: window.as_ref().is_some_and(Window::is_sliding),
            set_aside: &set_aside,
            ..self.plain_call(function, arguments)
        };
        let result = build(call)?;
        check_size(&result.data_type)?;
        if args.len() <= 1 && contains(&result.expr, Expr::is_volatile_node) {
            self.random_calls.set(self.random_calls.get() + 1);
        }
        Ok(result.computed())
    }

    fn plain_call(&self, function: &Function, arguments: Vec<Typed>) -> Call<'_> {
        Call {
            name: function.name,
            arguments,
            rules: self.rules.get(),
            session: self.session,
            is_distinct: false,
            ignores_nulls: false,
            within_group: Vec::new(),
            is_windowed: false,
            is_sliding: false,
            set_aside: &|_| bail!(Internal, "A scalar function is not computed over rows."),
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
    fn set_aside(&self, call: Expr, hint: &str, calls: &Calls) -> Expr {
        let mut calls = calls.borrow_mut();
        if let Some((_, name)) = calls.iter().find(|(known, _)| *known == call && !call.is_volatile()) {
            return reference(name);
        }
        let name = self.unique_name(hint);
        calls.push((call, name.clone()));
        reference(&name)
    }

    /// The values, with stars expanded, and the names of those that have one.
    fn arguments(&self, arguments: &[FunctionArg], scope: &Scope) -> Result<Vec<(Option<String>, Typed)>> {
        let mut values = Vec::new();
        for argument in arguments {
            let prefix = match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Vec::new(),
                FunctionArg::Unnamed(FunctionArgExpr::QualifiedWildcard(name)) => parts(name),
                _ => {
                    values.push(self.named_value(positional(argument)?, scope)?);
                    continue;
                }
            };
            values.extend(self.star(&prefix, scope)?.into_iter().map(|column| (Some(column.name), column.value)));
        }
        Ok(values)
    }

    fn named_value(&self, syntax: &ast::Expr, scope: &Scope) -> Result<(Option<String>, Typed)> {
        Ok(match syntax {
            ast::Expr::Named { expr, name } => (Some(name.value.clone()), self.expression(expr, scope)?),
            _ => (own_name(syntax).map(str::to_owned), self.expression(syntax, scope)?),
        })
    }

    fn struct_call(&self, arguments: &[FunctionArg], scope: &Scope) -> Result<Typed> {
        with_default_names(self.arguments(arguments, scope)?)
    }

    /// `(a, b)`, which is `struct(a, b)`.
    pub(super) fn structure(&self, items: &[&ast::Expr], scope: &Scope) -> Result<Typed> {
        with_default_names(items.iter().map(|item| self.named_value(item, scope)).collect::<Result<_>>()?)
    }
}

fn with_default_names(fields: Vec<(Option<String>, Typed)>) -> Result<Typed> {
    let named =
        fields.into_iter().zip(1..).map(|((name, value), at)| (name.unwrap_or_else(|| format!("col{at}")), value));
    let (names, values) = named.unzip();
    structure(names, values)
}

//! One query block, from its FROM clause to its ORDER BY.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::logical_expr::{Expr, LogicalPlan, Sort, SortExpr};

use super::generator::{Generation, is_generator};
use super::grouping::Grouping;
use super::scope::{Calls, Column, Environment, Relation, Scope, find};
use super::set_operation::distinct;
use super::subquery::is_correlated_scalar;
use super::{Resolver, one_row, reference, refuse};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::limits;
use crate::sql::syntax::tree::{self, Form, Item, Literal, Select, SortKey};
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::key::for_sorting;
use crate::sql::typed::{Typed, contains};
use crate::values::types::same_name;

/// A value, and the way it is sorted.
type Key<'s> = (Typed, &'s SortKey);

/// An item of the select list that is computed ahead of the list, so that later items can read it.
enum Ahead {
    Generation(Generation),
    /// A random value, with the name of its column.
    Draw(Expr, String),
}

impl Resolver<'_> {
    pub(super) fn select(
        &self,
        select: &Select,
        order: Option<&[SortKey]>,
        distribute_by: &[tree::Expr],
        environment: Environment,
    ) -> Result<Relation> {
        self.relations.add(1)?;
        let Relation { mut plan, columns } =
            select.from.as_ref().map_or_else(one_row, |from| self.table(from, environment))?;
        if let Some(condition) = &select.selection {
            plan = self.filter(plan, self.filter_condition(condition, &Scope::new(environment, "WHERE", &columns))?)?;
        }

        let (aggregates, windows, mut ahead) = (Calls::default(), Calls::default(), Vec::new());
        let scope = Scope {
            aggregates: Some(&aggregates),
            windows: Some(&windows),
            named_windows: &select.windows,
            ..Scope::new(environment, "the select list", &columns)
        };
        let mut outputs = self.select_list(select, &scope, &mut ahead)?;
        let grouping =
            select.group_by.as_ref().map(|group_by| self.grouping(group_by, &outputs, &scope)).transpose()?;
        let having = select.having.as_ref().map(|having| self.having(having, &outputs, grouping.as_ref(), &scope));
        let mut having = having.transpose()?;
        let is_grouped = grouping.is_some() || having.is_some() || !aggregates.borrow().is_empty();

        let scope = Scope { aggregates: scope.aggregates.filter(|_| is_grouped), aliases: &outputs, ..scope };
        let qualify = select.qualify.as_ref().map(|it| self.condition(it, &Scope { clause: "QUALIFY", ..scope }));
        let mut qualify = qualify.transpose()?;
        // After DISTINCT, nothing but the outputs is left to sort by.
        let mut keys = match select.is_distinct {
            true => Vec::new(),
            false => self.sort_keys(order, distribute_by, &outputs, &scope)?,
        };
        let mut windows = windows.take();
        refuse([(qualify.is_some() && windows.is_empty(), "QUALIFY without a window function")])?;

        if is_grouped {
            let has_correlated = outputs.iter().any(|output| contains(&output.value.expr, is_correlated_scalar));
            refuse([(has_correlated, "A correlated subquery in the select list of a grouped query")])?;
            let reads_outer_row = outputs.iter().any(|output| output.value.expr.contains_outer());
            refuse([(reads_outer_row, "A column of the outer query in the select list of a grouped query")])?;
            let above = (outputs.iter_mut().map(|output| &mut output.value.expr))
                .chain(keys.iter_mut().map(|(key, _)| &mut key.expr))
                .chain(windows.iter_mut().map(|(call, _)| call))
                .chain(having.iter_mut().chain(&mut qualify))
                .chain(ahead.iter_mut().flat_map(|ahead| match ahead {
                    Ahead::Generation(generation) => generation.arguments.iter_mut().map(|it| &mut it.expr).collect(),
                    Ahead::Draw(value, _) => vec![value],
                }));
            let grouped = self.aggregate(plan, grouping.unwrap_or_default(), aggregates.take(), above, &columns);
            plan = grouped.map_err(|error| error.at(select.items[0].value.place))?;
        }
        plan = having.into_iter().try_fold(plan, |plan, condition| self.filter(plan, condition))?;
        plan = ahead.into_iter().try_fold(plan, |plan, ahead| match ahead {
            Ahead::Generation(generation) => self.generate(plan, generation),
            Ahead::Draw(value, name) => self.with_columns(plan, vec![(value, name)]),
        })?;
        plan = self.compute_windows(plan, windows)?;
        plan = qualify.into_iter().try_fold(plan, |plan, condition| self.filter(plan, condition))?;
        let relation = self.outputs(plan, outputs, keys)?;
        if select.is_distinct {
            self.sorted(distinct(relation)?, order, distribute_by, environment)
        } else {
            Ok(relation)
        }
    }

    /// ORDER BY over finished rows, such as those of a set operation.
    pub(super) fn sorted(
        &self,
        relation: Relation,
        order: Option<&[SortKey]>,
        distribute_by: &[tree::Expr],
        environment: Environment,
    ) -> Result<Relation> {
        let keys =
            self.sort_keys(order, distribute_by, &relation.columns, &Scope::new(environment, "ORDER BY", &[]))?;
        if keys.is_empty() { Ok(relation) } else { self.outputs(relation.plan, relation.columns, keys) }
    }

    fn select_list(&self, select: &Select, scope: &Scope, ahead: &mut Vec<Ahead>) -> Result<Vec<Column>> {
        let (mut outputs, mut aliases) = (Vec::new(), Vec::new());
        for Item { value: syntax, aliases: names } in &select.items {
            let scope = Scope { aliases: &aliases, ..*scope };
            let columns = match (&syntax.form, &names[..]) {
                (Form::Star(star), []) => self.star(star, &scope).map_err(|error| error.at(syntax.place))?,
                (Form::Call(call), _) if is_generator(call) => {
                    let generation = self.generation(call, names, false, &Scope { windows: None, ..scope })?;
                    let columns = generation.columns.clone();
                    ahead.push(Ahead::Generation(generation));
                    columns
                }
                (_, []) => {
                    let value = self.expression(syntax, &scope)?;
                    let source = scope.columns.iter().find(|column| column.value.expr == value.expr);
                    let qualifier = source.and_then(|column| column.qualifier.clone());
                    vec![Column { qualifier, ..Column::new(syntax.label(), value) }]
                }
                (_, [alias]) => {
                    let window_count = || scope.windows.map(|calls| calls.borrow().len());
                    let mut value = self.expression(syntax, &scope)?;
                    if select.group_by.is_none() && window_count() == Some(0) && value.expr.is_volatile() {
                        let name = self.unique_name(&alias.text);
                        ahead.push(Ahead::Draw(std::mem::replace(&mut value.expr, reference(&name)), name));
                    }
                    vec![Column::new(&alias.text, value)]
                }
                (_, [first, ..]) => {
                    return Err(ErrorKind::InvalidStatement
                        .error("Only a generator can have several aliases.")
                        .at(first.place));
                }
            };
            let named = columns.iter().filter(|_| !names.is_empty());
            aliases.extend(named.map(|column| Column::new(&column.name, column.value.clone().computed())));
            outputs.extend(columns);
            limits::COLUMNS.check(outputs.len())?;
        }
        refuse([(outputs.is_empty() && !select.items.is_empty(), "A query without columns")])?;
        Ok(outputs)
    }

    /// A name means a grouping column first, and then an item of the select list.
    fn having(
        &self,
        having: &tree::Expr,
        outputs: &[Column],
        grouping: Option<&Grouping>,
        scope: &Scope,
    ) -> Result<Expr> {
        let is_key = |column: &&Column| grouping.is_some_and(|grouping| grouping.has_key(&column.value.expr));
        let keys: Vec<&Column> = scope.columns.iter().filter(is_key).collect();
        let is_shadowed = |output: &&Column| keys.iter().any(|key| same_name(&key.name, &output.name));
        let preferred: Vec<Column> = outputs.iter().filter(|output| !is_shadowed(output)).cloned().collect();
        self.filter_condition(having, &Scope { clause: "HAVING", preferred: &preferred, windows: None, ..*scope })
    }

    /// The keys of DISTRIBUTE BY are only checked: in one result, no row can be told to be in another partition.
    fn sort_keys<'s>(
        &self,
        order: Option<&'s [SortKey]>,
        distribute_by: &[tree::Expr],
        outputs: &[Column],
        scope: &Scope,
    ) -> Result<Vec<Key<'s>>> {
        let scope = Scope { clause: "ORDER BY", preferred: outputs, windows: None, ..*scope };
        distribute_by.iter().try_for_each(|key| self.expression(key, &scope).map(drop))?;
        if let Some([only]) = order
            && is_all(&only.value, outputs)?
        {
            return Ok(outputs.iter().map(|output| (output.value.clone(), only)).collect());
        }
        let key = |key: &'s SortKey| {
            let output = match &key.value.form {
                Form::Name(name) if name.len() == 1 => find(outputs, name)?.map(|(output, _)| output),
                _ => by_position(&key.value, outputs, scope.clause)?,
            };
            let value =
                output.map_or_else(|| self.expression(&key.value, &scope), |output| Ok(output.value.clone()))?;
            refuse([(
                output.is_none() && contains(&value.expr, is_correlated_scalar),
                "A correlated subquery in ORDER BY",
            )])?;
            Ok((value, key))
        };
        order.unwrap_or_default().iter().map(key).collect()
    }

    /// Sort keys that are not outputs are computed beside them, and no name reaches them afterwards.
    fn outputs(&self, input: LogicalPlan, mut outputs: Vec<Column>, keys: Vec<Key>) -> Result<Relation> {
        let width = outputs.len();
        let mut positions = Vec::new();
        for (key, syntax) in keys {
            let position = outputs.iter().position(|output| output.value.expr == key.expr);
            positions.push((position.unwrap_or(outputs.len()), syntax));
            outputs.extend(position.is_none().then(|| Column::new("key", key)));
        }
        // A column that is selected twice becomes two, since a query above may group by one and not the other.
        let mut seen = HashSet::new();
        for Column { name, value, .. } in &mut outputs {
            if value.expr.try_as_col().is_some_and(|column| !seen.insert(column.clone())) {
                value.expr = std::mem::take(&mut value.expr).alias(&*name);
            }
        }
        let Relation { mut plan, mut columns } = self.project(input, outputs)?;
        if !positions.is_empty() {
            let last = positions.len() - 1;
            let expr = positions.into_iter().enumerate().map(|(nth, (at, syntax))| {
                let key = columns[at].value.clone();
                // The last key's zeros may come in either order, and only a bare column lets a top-N skip files.
                match nth == last && key.data_type.is_floating() {
                    true => Ok(key.expr.sort(!syntax.is_descending, syntax.has_nulls_first)),
                    false => sort_expr(key, syntax),
                }
            });
            plan = LogicalPlan::Sort(Sort { expr: expr.collect::<Result<_>>()?, input: Arc::new(plan), fetch: None });
        }
        columns.truncate(width);
        Ok(Relation { plan, columns })
    }
}

/// Whether this is the `ALL` of GROUP BY or ORDER BY, and not a column of that name.
pub fn is_all(syntax: &tree::Expr, columns: &[Column]) -> Result<bool> {
    let Form::Name(name) = &syntax.form else { return Ok(false) };
    Ok(name.len() == 1 && name[0].text.eq_ignore_ascii_case("ALL") && find(columns, name)?.is_none())
}

/// The output that a plain integer stands for in GROUP BY or ORDER BY.
pub fn by_position<'c>(syntax: &tree::Expr, outputs: &'c [Column], clause: &str) -> Result<Option<&'c Column>> {
    let Form::Literal(Literal::Number(digits)) = &syntax.form else { return Ok(None) };
    let Ok(position) = digits.parse::<i32>() else { return Ok(None) };
    match usize::try_from(position).ok().and_then(|position| outputs.get(position.checked_sub(1)?)) {
        None => bail!(InvalidStatement, "{clause} {position} is outside the select list, which has {}.", outputs.len()),
        found => Ok(found),
    }
}

pub fn sort_expr(key: Typed, syntax: &SortKey) -> Result<SortExpr> {
    require_ordered(&key.data_type, "sorted").map_err(|error| error.at(syntax.value.place))?;
    Ok(for_sorting(key).expr.sort(!syntax.is_descending, syntax.has_nulls_first))
}

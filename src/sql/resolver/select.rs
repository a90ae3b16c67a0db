//! One query block, from its FROM clause to its ORDER BY.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::{Expr, LogicalPlan, Sort, SortExpr};
use sqlparser::ast::{
    self, Distinct, Ident, OrderBy, OrderByExpr, OrderByKind, OrderByOptions, SelectFlavor, SelectItem,
    SelectItemQualifiedWildcardKind, WildcardAdditionalOptions,
};

use super::grouping::Grouping;
use super::label::label;
use super::scope::{Calls, Column, Environment, Relation, Scope, find};
use super::set_operation::distinct;
use super::sources::{parts, spelling};
use super::{Resolver, excerpt, refuse};
use crate::error::{Result, bail};
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::{Typed, contains};
use crate::values::types::same_name;

type SortKey = (Typed, OrderByOptions);

impl Resolver<'_> {
    pub(super) fn select(
        &self,
        select: &ast::Select,
        order_by: Option<&OrderBy>,
        environment: Environment,
    ) -> Result<Relation> {
        refuse_other_clauses(select)?;
        self.relations.add(1)?;
        let Relation { mut plan, columns } = self.from(&select.from, environment)?;
        if let Some(condition) = &select.selection {
            plan = self.filter(plan, self.filter_condition(condition, &Scope::new(environment, "WHERE", &columns))?)?;
        }

        let (aggregates, windows) = (Calls::default(), Calls::default());
        let scope = Scope {
            aggregates: Some(&aggregates),
            windows: Some(&windows),
            named_windows: &select.named_window,
            ..Scope::new(environment, "the select list", &columns)
        };
        let mut outputs = self.select_list(&select.projection, &scope)?;
        let grouping = self.grouping(&select.group_by, &outputs, &scope)?;
        let having = select.having.as_ref().map(|having| self.having(having, &outputs, grouping.as_ref(), &scope));
        let mut having = having.transpose()?;
        let is_grouped = grouping.is_some() || having.is_some() || !aggregates.borrow().is_empty();

        let scope = Scope { aggregates: scope.aggregates.filter(|_| is_grouped), aliases: &outputs, ..scope };
        let qualify =
            select.qualify.as_ref().map(|qualify| self.condition(qualify, &Scope { clause: "QUALIFY", ..scope }));
        let mut qualify = qualify.transpose()?;
        // After DISTINCT, nothing but the outputs is left to sort by.
        let is_distinct = select.distinct == Some(Distinct::Distinct);
        let mut keys = match order_by {
            Some(order_by) if !is_distinct => self.sort_keys(order_by, &outputs, &scope)?,
            _ => Vec::new(),
        };
        let mut windows = windows.take();
        refuse([(qualify.is_some() && windows.is_empty(), "QUALIFY without a window function")])?;

        if is_grouped {
            let above = (outputs.iter_mut().map(|output| &mut output.value.expr))
                .chain(keys.iter_mut().map(|(key, _)| &mut key.expr))
                .chain(windows.iter_mut().map(|(call, _)| call))
                .chain(having.iter_mut().chain(&mut qualify));
            plan = self.aggregate(plan, grouping.unwrap_or_default(), aggregates.take(), above, &columns)?;
            let is_correlated =
                |node: &Expr| matches!(node, Expr::ScalarSubquery(query) if !query.outer_ref_columns.is_empty());
            let has_correlated = outputs.iter().any(|output| contains(&output.value.expr, is_correlated));
            refuse([(has_correlated, "A correlated subquery in the select list of a grouped query")])?;
        }
        plan = having.into_iter().try_fold(plan, |plan, condition| self.filter(plan, condition))?;
        plan = super::window::compute(plan, windows)?;
        plan = qualify.into_iter().try_fold(plan, |plan, condition| self.filter(plan, condition))?;
        let relation = self.outputs(plan, outputs, keys)?;
        match (is_distinct, order_by) {
            (true, Some(order_by)) => self.sorted(distinct(relation)?, order_by, environment),
            (true, None) => distinct(relation),
            (false, _) => Ok(relation),
        }
    }

    /// ORDER BY over finished rows, such as those of a set operation.
    pub(super) fn sorted(&self, relation: Relation, order_by: &OrderBy, environment: Environment) -> Result<Relation> {
        let keys = self.sort_keys(order_by, &relation.columns, &Scope::new(environment, "ORDER BY", &[]))?;
        self.outputs(relation.plan, relation.columns, keys)
    }

    fn select_list(&self, items: &[SelectItem], scope: &Scope) -> Result<Vec<Column>> {
        let (mut outputs, mut aliases) = (Vec::new(), Vec::new());
        for item in items {
            let scope = Scope { aliases: &aliases, ..*scope };
            match item {
                SelectItem::UnnamedExpr(expr) => {
                    let value = self.expression(expr, &scope)?;
                    let source = scope.columns.iter().find(|column| column.value.expr == value.expr);
                    let qualifier = source.and_then(|column| column.qualifier.clone());
                    outputs.push(Column { qualifier, ..Column::new(label(expr), value) });
                }
                SelectItem::ExprWithAlias { expr, alias } => {
                    refuse([(alias.quote_style == Some('\''), "A string as an alias")])?;
                    let output = Column::new(&alias.value, self.expression(expr, &scope)?);
                    aliases.push(Column::new(&alias.value, output.value.clone().computed()));
                    outputs.push(output);
                }
                SelectItem::Wildcard(options) => outputs.extend(except(self.star(&[], &scope)?, options, &scope)?),
                SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), options) => {
                    outputs.extend(except(self.star(&parts(name), &scope)?, options, &scope)?);
                }
                other => bail!(Unsupported, "{} is not supported in a select list.", excerpt(other)),
            }
        }
        refuse([(outputs.is_empty(), "A query without columns")])?;
        Ok(outputs)
    }

    /// The columns of a table, or the fields of a struct.
    pub(super) fn star(&self, prefix: &[&Ident], scope: &Scope) -> Result<Vec<Column>> {
        let under = scope.columns.iter().filter(|column| column.is_under(prefix));
        let columns: Vec<_> = under.map(|column| Column { is_hidden: false, ..column.clone() }).collect();
        if !columns.is_empty() || prefix.is_empty() {
            return Ok(columns);
        }
        let value = self.name(prefix, scope)?;
        let DataType::Struct(fields) = &value.data_type else {
            bail!(TypeMismatch, "{}.* needs a table or a struct.", spelling(prefix.iter().copied()));
        };
        fields
            .iter()
            .map(|field| Ok(Column::new(field.name(), self.rules.get().field(value.repeat()?, field.name())?)))
            .collect()
    }

    /// A name means a grouping column first, and then an item of the select list.
    fn having(
        &self,
        having: &ast::Expr,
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

    fn sort_keys(&self, order_by: &OrderBy, outputs: &[Column], scope: &Scope) -> Result<Vec<SortKey>> {
        let OrderBy { kind, interpolate } = order_by;
        refuse([(interpolate.is_some(), "INTERPOLATE")])?;
        let items = match kind {
            OrderByKind::All(options) => {
                return Ok(outputs.iter().map(|output| (output.value.clone(), *options)).collect());
            }
            OrderByKind::Expressions(items) => items,
        };
        let scope = Scope { clause: "ORDER BY", preferred: outputs, windows: None, ..*scope };
        let key = |OrderByExpr { expr, options, with_fill }: &OrderByExpr| {
            refuse([(with_fill.is_some(), "WITH FILL")])?;
            let output = match expr {
                ast::Expr::Identifier(name) => find(outputs, &[name])?.map(|(output, _)| output),
                _ => by_position(expr, outputs, scope.clause)?,
            };
            Ok((output.map_or_else(|| self.expression(expr, &scope), |output| Ok(output.value.clone()))?, *options))
        };
        items.iter().map(key).collect()
    }

    /// Sort keys that are not outputs are computed beside them, and no name reaches them afterwards.
    fn outputs(&self, input: LogicalPlan, mut outputs: Vec<Column>, keys: Vec<SortKey>) -> Result<Relation> {
        let width = outputs.len();
        let mut positions = Vec::new();
        for (key, options) in keys {
            let position = outputs.iter().position(|output| output.value.expr == key.expr);
            positions.push((position.unwrap_or(outputs.len()), options));
            outputs.extend(position.is_none().then(|| Column::new("key", key)));
        }
        let Relation { plan, mut columns } = self.project(input, outputs)?;
        let plan = sort(plan, positions.into_iter().map(|(at, options)| (columns[at].value.clone(), options)))?;
        columns.truncate(width);
        Ok(Relation { plan, columns })
    }
}

/// The output that a plain integer stands for in GROUP BY or ORDER BY.
pub fn by_position<'c>(expr: &ast::Expr, outputs: &'c [Column], clause: &str) -> Result<Option<&'c Column>> {
    let position = match expr {
        ast::Expr::Nested(inner) => return by_position(inner, outputs, clause),
        ast::Expr::Value(ast::ValueWithSpan { value: ast::Value::Number(digits, _), .. }) => digits.parse::<i32>().ok(),
        _ => None,
    };
    let Some(position) = position else { return Ok(None) };
    match usize::try_from(position).ok().and_then(|position| outputs.get(position.checked_sub(1)?)) {
        None => bail!(InvalidStatement, "{clause} {position} is outside the select list, which has {}.", outputs.len()),
        found => Ok(found),
    }
}

/// NULL is the smallest value unless the query says otherwise.
pub fn sort_expr((key, OrderByOptions { asc, nulls_first }): SortKey) -> Result<SortExpr> {
    require_ordered(&key.data_type, "sorted")?;
    let is_ascending = asc.unwrap_or(true);
    Ok(key.expr.sort(is_ascending, nulls_first.unwrap_or(is_ascending)))
}

fn sort(input: LogicalPlan, keys: impl Iterator<Item = SortKey>) -> Result<LogicalPlan> {
    let expr = keys.map(sort_expr).collect::<Result<Vec<_>>>()?;
    Ok(if expr.is_empty() { input } else { LogicalPlan::Sort(Sort { expr, input: Arc::new(input), fetch: None }) })
}

fn except(mut columns: Vec<Column>, options: &WildcardAdditionalOptions, scope: &Scope) -> Result<Vec<Column>> {
    let WildcardAdditionalOptions {
        wildcard_token: _,
        opt_ilike,
        opt_exclude,
        opt_except,
        opt_replace,
        opt_rename,
        opt_alias,
    } = options;
    let has_other = opt_ilike.is_some() || opt_exclude.is_some() || opt_replace.is_some() || opt_rename.is_some();
    refuse([(has_other || opt_alias.is_some(), "This option of *")])?;
    for name in opt_except.iter().flat_map(|names| [&names.first_element].into_iter().chain(&names.additional_elements))
    {
        find(&columns, &[name])?.ok_or_else(|| scope.not_found(&[name]))?;
        columns.retain(|column| !same_name(&column.name, &name.value));
    }
    Ok(columns)
}

fn refuse_other_clauses(select: &ast::Select) -> Result<()> {
    let ast::Select {
        select_token: _,
        optimizer_hints: _,
        top_before_distinct: _,
        window_before_qualify: _,
        projection: _,
        from: _,
        selection: _,
        group_by: _,
        having: _,
        named_window: _,
        qualify: _,
        distinct,
        select_modifiers,
        top,
        exclude,
        into,
        lateral_views,
        prewhere,
        connect_by,
        cluster_by,
        distribute_by,
        sort_by,
        value_table_mode,
        flavor,
    } = select;
    refuse([
        (!lateral_views.is_empty(), "LATERAL VIEW"),
        (!cluster_by.is_empty(), "CLUSTER BY"),
        (!distribute_by.is_empty(), "DISTRIBUTE BY"),
        (!sort_by.is_empty(), "SORT BY"),
        (matches!(distinct, Some(Distinct::On(_))), "DISTINCT ON"),
        (top.is_some(), "TOP"),
        (into.is_some(), "SELECT INTO"),
        (prewhere.is_some(), "PREWHERE"),
        (!connect_by.is_empty(), "CONNECT BY"),
        (*flavor == SelectFlavor::FromFirstNoSelect, "FROM without SELECT"),
        (select_modifiers.is_some() || exclude.is_some() || value_table_mode.is_some(), "This form of SELECT"),
    ])
}

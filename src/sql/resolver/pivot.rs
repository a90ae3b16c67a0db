//! PIVOT, which is an aggregation with a filter for each value, and UNPIVOT, which is a generator.

use datafusion::arrow::datatypes::DataType;
use datafusion::functions_aggregate::count::count;
use datafusion::logical_expr::{Expr, ExprFunctionExt, Operator, lit};

use super::grouping::Grouping;
use super::scope::{Calls, Column, Environment, Pivot, Relation, Scope};
use super::{Resolver, reference};
use crate::error::{Result, bail};
use crate::sql::functions::array_of_values;
use crate::sql::syntax::tree::{Item, Name, Unpivot};
use crate::sql::typed::logic::balance;
use crate::sql::typed::nested::structure;
use crate::sql::typed::{Typed, contains};
use crate::values::types::STRING;

/// The visible columns that none of `exprs` reads.
fn unread<'e>(columns: &[Column], exprs: impl Iterator<Item = &'e Expr>) -> Vec<Column> {
    let read: Vec<_> = exprs.flat_map(Expr::column_refs).collect();
    let is_read = |column: &Column| column.value.expr.try_as_col().is_some_and(|own| read.contains(&own));
    columns.iter().filter(|column| !column.is_hidden && !is_read(column)).cloned().collect()
}

impl Resolver<'_> {
    pub(super) fn pivot(
        &self,
        Relation { plan, columns }: Relation,
        (aggregates, names, values): (&[Item], &[Name], &[Item]),
        environment: Environment,
    ) -> Result<Relation> {
        let (rules, calls) = (self.rules.get(), Calls::default());
        let scope = Scope { aggregates: Some(&calls), ..Scope::new(environment, "PIVOT", &columns) };
        let keys = names.iter().map(|name| self.name(std::slice::from_ref(name), &scope));
        let key = match keys.collect::<Result<Vec<_>>>()? {
            mut keys if keys.len() == 1 => keys.remove(0),
            keys => structure(names.iter().map(|name| name.text.clone()).collect(), keys)?,
        };
        let trials = aggregates.iter().map(|item| self.expression(&item.value, &scope)).collect::<Result<Vec<_>>>()?;
        let trial_calls = calls.take();
        let is_call = |node: &Expr| trial_calls.iter().any(|(_, name)| *node == reference(name));
        if !trials.iter().all(|trial| contains(&trial.expr, is_call)) {
            bail!(InvalidStatement, "Each expression before the FOR of PIVOT needs an aggregate function.");
        }
        let mut outputs = unread(&columns, trial_calls.iter().map(|(call, _)| call).chain([&key.expr]));
        let grouping = Grouping::by(outputs.iter().map(|column| column.value.clone()))?;
        // Spark has two ways to pivot. With numbers, a value that no row has gives NULL, even for count.
        let has_numbers = trials.iter().all(|it| it.data_type.is_numeric() || it.data_type == DataType::Boolean);
        for value in values {
            let written = self.expression(&value.value, &Scope::new(environment, "PIVOT", &[]))?;
            let label = match value.aliases.first() {
                Some(alias) => alias.text.clone(),
                None => rules.cast(written.clone(), &STRING)?.as_text().unwrap_or("null").to_owned(),
            };
            let wanted = rules.cast(written, &key.data_type)?;
            if wanted.as_constant().is_none() {
                bail!(InvalidStatement, "The value {label} of PIVOT is not a constant {}.", key.type_name());
            }
            let condition = rules.compare(key.repeat()?, Operator::IsNotDistinctFrom, wanted)?.expr;
            let pivot = Pivot { condition, ignores_nulls: !has_numbers };
            for item in aggregates {
                let mut cell = self.expression(&item.value, &Scope { pivot: Some(&pivot), ..scope })?;
                if has_numbers {
                    let rows =
                        self.set_aside(count(lit(true)).filter(pivot.condition.clone()).build()?, "rows", &calls);
                    cell = rules.case(vec![rows.gt(lit(0_i64))], vec![cell, Typed::null()], "PIVOT")?;
                }
                let name = item.aliases.first().map_or_else(|| item.value.label(), |alias| alias.text.clone());
                outputs.push(Column::new(
                    if aggregates.len() == 1 { label.clone() } else { format!("{label}_{name}") },
                    cell,
                ));
            }
        }
        let above = outputs.iter_mut().map(|output| &mut output.value.expr);
        let plan = self.aggregate(plan, grouping, calls.take(), above, &columns)?;
        self.project(plan, outputs)
    }

    pub(super) fn unpivot(&self, input: Relation, unpivot: &Unpivot, environment: Environment) -> Result<Relation> {
        let Unpivot { includes_nulls, value_names, label_name, rows } = unpivot;
        let (rules, scope) = (self.rules.get(), Scope::new(environment, "UNPIVOT", &input.columns));
        let (mut labels, mut cells) = (Vec::new(), vec![Vec::new(); value_names.len()]);
        for (names, alias) in rows {
            if names.len() != cells.len() {
                bail!(InvalidStatement, "Each item after the IN of UNPIVOT needs {} columns.", cells.len());
            }
            let own_label = || Vec::from_iter(names.iter().map(|name| name[name.len() - 1].text.as_str())).join("_");
            labels.push(Typed::string(alias.as_ref().map_or_else(own_label, |alias| alias.text.clone())));
            for (column, name) in cells.iter_mut().zip(names) {
                column.push(self.name(name, &scope)?);
            }
        }
        let mut columns = unread(&input.columns, cells.iter().flatten().map(|cell| &cell.expr));
        let mut arrays = vec![(label_name.text.clone(), array_of_values(labels, STRING))];
        for (name, cells) in value_names.iter().zip(cells) {
            let (cells, data_type) = rules.unify_alike(cells, "UNPIVOT")?;
            arrays.push((name.text.clone(), array_of_values(cells, data_type)));
        }
        let generation = self.generation_from(arrays, false);
        let is_present = generation.columns[1..].iter().map(|column| column.value.expr.clone().is_not_null()).collect();
        columns.extend(generation.columns.clone());
        let plan = self.generate(input.plan, generation)?;
        let plan = if *includes_nulls { plan } else { self.filter(plan, balance(Operator::Or, is_present))? };
        Ok(Relation { plan, columns })
    }
}

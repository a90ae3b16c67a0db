//! How a query's values become a table's: which may be stored in which columns, and what partitions are called.

use std::sync::Arc;

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::{LogicalPlan, Projection};

use super::context::{Context, Query};
use super::typed::coercion::{have_one_shape, is_time, parts};
use super::typed::{Rules, Typed, length};
use crate::catalog::{Column, Partition, TableDefinition, partition_value};
use crate::error::{Result, bail};
use crate::values::types::{STRING, same_name};

/// A `PARTITION` clause: columns, each with a text, with NULL, or with no value at all.
pub type PartitionClause = Vec<(String, Option<Option<String>>)>;

/// Spark's ANSI policy: no text is read as another type, and a value that does not fit is an error.
fn can_store(from: &DataType, to: &DataType) -> bool {
    from == to
        || from.is_null()
        || to.is_string() && !from.is_nested()
        || from.is_numeric() && to.is_numeric()
        || from.is_binary() && to.is_binary()
        || is_time(from) && is_time(to)
        || from.is_nested()
            && have_one_shape(from, to)
            && parts(from).into_iter().zip(parts(to)).all(|(from, to)| can_store(from, to))
}

/// Whatever the session's mode, a write neither wraps nor turns a value into NULL.
fn strict(context: &Context) -> Rules {
    Rules { ansi: true, ..context.rules() }
}

fn fitted(value: Typed, column: &Column, rules: Rules) -> Result<Typed> {
    let value = rules.cast(value, &column.data_type)?;
    Ok(column.length.into_iter().fold(value, |value, length| length::stored(value, length, &column.name)))
}

/// The values that a clause gives, in the table's order and spelled as its folders spell them.
pub fn partition(table: &TableDefinition, clause: &PartitionClause, context: &Context) -> Result<Partition> {
    for (at, (name, _)) in clause.iter().enumerate() {
        if !table.partition_columns.iter().any(|key| same_name(key, name)) {
            bail!(
                ColumnNotFound,
                "{name} is not a partition column of {}, which has ({}).",
                table.name,
                table.partition_columns.join(", ")
            );
        }
        if clause[..at].iter().any(|(earlier, _)| same_name(earlier, name)) {
            bail!(ColumnExists, "The PARTITION clause names {name} twice.");
        }
    }
    let (rules, mut values) = (strict(context), Vec::new());
    for column in table.key_columns() {
        let Some((_, Some(given))) = clause.iter().find(|(name, _)| same_name(name, &column.name)) else { continue };
        let value = partition_value(given.as_deref()).map_or_else(Typed::null, Typed::string);
        let text = rules.cast(fitted(value, column, rules)?, &STRING)?;
        if text.as_constant().is_none() {
            let given = given.as_deref().unwrap_or_default();
            bail!(
                InvalidValue,
                "'{given}' is not a value of the partition column {}, which is {}.",
                column.name,
                column.type_name()
            );
        }
        values.push((column.name.clone(), text.as_text().map(str::to_owned)));
    }
    Ok(values.into())
}

/// A plan with the table's columns, its partition columns as text.
///
/// The query's columns fill those named in `filled`, and `fixed` fills its own. Any other is NULL.
pub fn rows(
    query: Query,
    table: &TableDefinition,
    filled: &[String],
    fixed: &Partition,
    context: &Context,
) -> Result<LogicalPlan> {
    let (name, rules) = (&table.name, strict(context));
    if filled.len() != query.values.len() {
        let (wanted, given) = (filled.join(", "), query.values.len());
        bail!(
            InvalidStatement,
            "The write to {name} needs {} values in a row ({wanted}), and has {given}.",
            filled.len()
        );
    }
    let mut sources = vec![None; table.columns.len()];
    let fixed = fixed.iter().map(|(name, text)| (name, text.as_ref().map_or_else(Typed::null, Typed::string), true));
    for (wanted, value, is_text) in
        filled.iter().zip(query.values).map(|(name, value)| (name, value, false)).chain(fixed)
    {
        let Some(at) = table.columns.iter().position(|column| same_name(&column.name, wanted)) else {
            bail!(ColumnNotFound, "{name} has no column {wanted}.");
        };
        let column = &table.columns[at];
        if !is_text && !can_store(&value.data_type, &column.data_type) {
            let (from, to) = (value.type_name(), column.type_name());
            bail!(IncompatibleData, "The column {wanted} of {name} is {to}, and its value is {from}. Write a CAST.");
        }
        if sources[at].replace(value).is_some() {
            bail!(ColumnExists, "The write gives the column {wanted} two values.");
        }
    }
    let exprs = sources.into_iter().zip(&table.columns).enumerate().map(|(at, (value, column))| {
        let value = fitted(value.unwrap_or_else(Typed::null), column, rules)?;
        let value = if at < table.file_columns().len() { value } else { rules.cast(value, &STRING)? };
        Ok(value.expr.alias(format!("{}#stored", column.name)))
    });
    Ok(LogicalPlan::Projection(Projection::try_new(exprs.collect::<Result<_>>()?, Arc::new(query.plan))?))
}

//! `INSERT`, and the query of a write. It is planned only once its table has been looked up.

use datafusion::arrow::datatypes::DataType;
use datafusion::logical_expr::LogicalPlan;

use super::Name;
use super::tables::put_keys_last;
use crate::catalog::{Column, Partition, TableDefinition, check_distinct};
use crate::error::{Result, bail};
use crate::sql::Context;
use crate::sql::assignment::{self, PartitionClause};
use crate::sql::resolver::plan_query;
use crate::sql::syntax::Cursor;
use crate::sql::syntax::tree::{Body, Form, Literal, Parsed, Query, Table, WithQuery};
use crate::sql::typed::coercion::parts;
use crate::values::types::same_name;

pub struct Rows(pub(super) Parsed);

impl Rows {
    /// Gives `table` the query's columns, and returns the plan of its rows.
    pub async fn plan_new(&self, table: &mut TableDefinition, context: &Context<'_>) -> Result<LogicalPlan> {
        let query = plan_query(&self.0, context).await?;
        table.columns = query.columns();
        check_distinct(table)?;
        put_keys_last(table, true)?;
        let filled = query.labels.clone();
        assignment::rows(query, table, &filled, &Partition::default(), context)
    }
}

pub struct Insert {
    pub table: Name,
    pub overwrites: bool,
    pub partition: PartitionClause,
    /// Leaves a partition that exists as it is.
    pub if_not_exists: bool,
    columns: Vec<String>,
    is_by_name: bool,
    query: Parsed,
}

impl Insert {
    /// What follows `INSERT`.
    pub(super) fn parse(cursor: &mut Cursor<'_>, with: Vec<WithQuery>) -> Result<Self> {
        let overwrites =
            cursor.take_one_of(&["INTO", "OVERWRITE"]).ok_or_else(|| cursor.expected("INTO or OVERWRITE"))?
                == "OVERWRITE";
        if cursor.sees_one_of(0, &["DIRECTORY", "LOCAL DIRECTORY"]) && overwrites {
            bail!(Unsupported, "INSERT OVERWRITE DIRECTORY is not supported. Create a table with that LOCATION.");
        }
        if !cursor.sees_query(1) {
            cursor.take_before_name(&["TABLE"]);
        }
        let (table, partition) = (cursor.table_name()?, cursor.partition_clause()?);
        let if_not_exists = overwrites && !partition.is_empty() && cursor.take("IF NOT EXISTS");
        let is_by_name = cursor.take("BY NAME");
        let starts_query = cursor.sees_query(0) || cursor.sees("(") && cursor.sees_query(1);
        let columns = if is_by_name || starts_query { Vec::new() } else { cursor.optional_list(Cursor::identifier)? };
        if cursor.sees("REPLACE") {
            return Err(cursor.lacking("INSERT with REPLACE"));
        }
        Ok(Self { table, overwrites, partition, if_not_exists, columns, is_by_name, query: cursor.query_under(with)? })
    }

    /// `fixed` is the values that the PARTITION clause gives.
    pub async fn plan(
        mut self,
        table: &TableDefinition,
        fixed: &Partition,
        context: &Context<'_>,
    ) -> Result<LogicalPlan> {
        let has_column_list = !self.columns.is_empty();
        if !has_column_list {
            let names = table.columns.iter().map(|column| column.name.clone());
            self.columns = names.filter(|name| !fixed.iter().any(|(key, _)| key == name)).collect();
        }
        let type_of =
            |name: &String| table.columns.iter().find(|column| same_name(&column.name, name)).map(|it| &it.data_type);
        read_values(&mut self.query.query, &Vec::from_iter(self.columns.iter().map(type_of)), has_column_list);
        let query = plan_query(&self.query, context).await?;
        if self.is_by_name {
            let is_reordered =
                |column: &&Column| type_of(&column.name).is_some_and(|to| !has_names_of(&column.data_type, to));
            if let Some(column) = query.columns().iter().find(is_reordered) {
                bail!(
                    Unsupported,
                    "BY NAME needs the fields of {} in the order and with the names of the table's.",
                    column.name
                );
            }
            self.columns.clone_from(&query.labels);
        }
        assignment::rows(query, table, &self.columns, fixed, context)
    }
}

fn has_names_of(from: &DataType, to: &DataType) -> bool {
    let is_named_alike = match (from, to) {
        (DataType::Struct(from), DataType::Struct(to)) => {
            from.iter().zip(to).all(|(a, b)| same_name(a.name(), b.name()))
        }
        _ => true,
    };
    is_named_alike && parts(from).into_iter().zip(parts(to)).all(|(from, to)| has_names_of(from, to))
}

/// In a plain VALUES, `DEFAULT` is NULL. And PyHive sends a Python `datetime` as a string with six decimals,
/// which Spark refuses for a timestamp column, and pandas' `to_sql` with it. impyla's dialect, which
/// always lists the columns, leaves out decimals that are zero.
fn read_values(query: &mut Query, types: &[Option<&DataType>], has_column_list: bool) {
    let Body::Table(table) = &mut query.body else { return };
    let Table::Values(rows) = &mut **table else { return };
    let is_datetime = |text: &str| {
        let shape = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        shape.clone().eq(*b"0000-00-00 00:00:00.000000") || has_column_list && shape.eq(*b"0000-00-00 00:00:00")
    };
    for row in rows {
        let cells = match &mut row.form {
            Form::Row(items) => items.iter_mut().map(|item| &mut item.value.form).collect(),
            single => vec![single],
        };
        for (cell, data_type) in cells.into_iter().zip(types) {
            match (&*cell, data_type) {
                (Form::Name(name), _) if name.len() == 1 && name[0].text.eq_ignore_ascii_case("DEFAULT") => {
                    *cell = Form::Literal(Literal::Null)
                }
                (Form::Literal(Literal::Text(text)), Some(DataType::Timestamp(_, zone))) if is_datetime(text) => {
                    let name = if zone.is_some() { "TIMESTAMP" } else { "TIMESTAMP_NTZ" };
                    *cell = Form::Literal(Literal::Typed(name.into(), text.clone()));
                }
                _ => {}
            }
        }
    }
}

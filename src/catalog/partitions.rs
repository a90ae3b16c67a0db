//! Partition columns: their types, their values for each file, and the filters that rule files out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, RecordBatch};
use datafusion::arrow::datatypes::{DataType, Fields, Schema};
use datafusion::catalog::Session;
use datafusion::common::tree_node::TreeNode;
use datafusion::common::{DFSchema, ScalarValue};
use datafusion::datasource::listing::PartitionedFile;
use datafusion::logical_expr::Expr;
use datafusion::logical_expr::utils::conjunction;

use super::columns;
use super::definition::{Column, TableDefinition};
use super::listing::{DataFile, Folder, Partition, bad_file};
use super::text::{Spelling, cells};
use crate::error::{Error, ErrorKind, Result};
use crate::values::types::same_name;
use crate::values::{TimeZone, types};

/// A column for each key above the first file, of the narrowest type that holds every value, in Spark's order of trial.
pub fn infer(files: &[DataFile]) -> Vec<Column> {
    let keys = files.first().into_iter().flat_map(|file| file.partition.iter());
    keys.map(|(key, _)| {
        let values: Vec<&str> = files.iter().filter_map(|file| value_of(&file.partition, key)?).collect();
        let digits = values.iter().map(|value| value.trim_start_matches(['-', '+']).len()).max().unwrap_or(0);
        let whole = digits <= 38 && values.iter().all(|value| value.parse::<i128>().is_ok());
        let holds_all = |data_type: &DataType| {
            let builder = cells::builder(data_type, &Spelling::default(), TimeZone::UTC);
            !values.is_empty() && builder.is_some_and(|mut builder| values.iter().all(|value| builder.append(value)))
        };
        let candidates = match whole {
            true => [DataType::Int32, DataType::Int64, DataType::Decimal128(digits as u8, 0)],
            false => [DataType::Float64, DataType::Date32, types::timestamp()],
        };
        columns::column(key, candidates.into_iter().find(holds_all).unwrap_or(types::STRING))
    })
    .collect()
}

/// Whether a filter has one answer for a whole file, which the file's path gives.
pub fn can_decide(filter: &Expr, partition_fields: &Fields) -> bool {
    let needs_more = |expr: &Expr| {
        Ok(match expr {
            Expr::Column(column) => partition_fields.find(&column.name).is_none(),
            Expr::Exists(_) | Expr::InSubquery(_) | Expr::ScalarSubquery(_) | Expr::SetComparison(_) => true,
            Expr::OuterReferenceColumn(..) | Expr::Placeholder(_) => true,
            other => other.is_volatile_node(),
        })
    };
    !partition_fields.is_empty() && filter.exists(needs_more).is_ok_and(|needs_more| !needs_more)
}

/// Leaves out the folders in which no row can pass `filters`. Whatever is unclear stays, for [`select`] to judge.
pub fn prune(session: &dyn Session, folders: &mut Vec<Folder>, fields: &Fields, filters: &[Expr], zone: TimeZone) {
    let Some(depth) = folders.first().map(|(_, partition)| partition.len()).filter(|depth| *depth <= fields.len())
    else {
        return;
    };
    let known = Fields::from(&fields[..depth]);
    let filters = Vec::from_iter(filters.iter().filter(|filter| can_decide(filter, &known)).cloned());
    let partitions = Vec::from_iter(folders.iter().map(|(_, partition)| partition));
    if !filters.is_empty()
        && let Ok(values) = values_of(&partitions, &known, zone, |_, problem| ErrorKind::BadFile.error(problem))
        && let Ok(passes) = passing(session, &values, &known, &filters, folders.len())
    {
        let mut passes = passes.into_iter();
        folders.retain(|_| passes.next() == Some(true));
    }
}

fn passing(
    session: &dyn Session,
    values: &[ArrayRef],
    fields: &Fields,
    filters: &[Expr],
    rows: usize,
) -> Result<Vec<bool>> {
    let Some(filter) = conjunction(filters.iter().cloned()) else { return Ok(vec![true; rows]) };
    let schema = Arc::new(Schema::new(fields.clone()));
    let filter = session.create_physical_expr(filter, &DFSchema::try_from(schema.clone())?)?;
    let passes = filter.evaluate(&RecordBatch::try_new(schema, values.to_vec())?)?.into_array(rows)?;
    Ok(passes.as_boolean().iter().map(|passes| passes == Some(true)).collect())
}

/// Tells which partitions have the values of any of some others, which may leave columns out. `01` is the number `1`.
pub struct Matcher<'a> {
    columns: &'a [Column],
    zone: TimeZone,
    /// For each choice of columns, the values that are wanted.
    wanted: HashMap<Vec<usize>, HashSet<Vec<ScalarValue>>>,
}

impl<'a> Matcher<'a> {
    pub fn new(table: &'a TableDefinition, wanted: &[Partition], zone: TimeZone) -> Self {
        let mut matcher = Self { columns: table.key_columns(), zone, wanted: HashMap::new() };
        for partition in wanted {
            let given = Vec::from_iter(
                (0..matcher.columns.len()).filter(|&at| value_of(partition, &matcher.columns[at].name).is_some()),
            );
            let key = matcher.key(partition, &given);
            matcher.wanted.entry(given).or_default().extend(key);
        }
        matcher
    }

    fn key(&self, partition: &Partition, positions: &[usize]) -> Option<Vec<ScalarValue>> {
        let value = |Column { name, data_type, .. }: &Column| {
            let Some(text) = value_of(partition, name)? else { return Some(ScalarValue::Null) };
            let mut builder = cells::builder(data_type, &Spelling::default(), self.zone)?;
            builder.append(text).then(|| ScalarValue::try_from_array(&builder.finish(), 0).ok())?
        };
        positions.iter().map(|&at| value(&self.columns[at])).collect()
    }

    pub fn matches(&self, partition: &Partition) -> bool {
        self.wanted.iter().any(|(given, keys)| self.key(partition, given).is_some_and(|key| keys.contains(&key)))
    }
}

/// The files that pass `filters`, each with its partition values. [`can_decide`] holds for every filter.
pub fn select(
    session: &dyn Session,
    files: &[DataFile],
    fields: &Fields,
    filters: &[Expr],
    zone: TimeZone,
) -> Result<Vec<PartitionedFile>> {
    let values = values(files, fields, zone)?;
    let passes = passing(session, &values, fields, filters, files.len())?;
    let with_values = |row: usize| {
        let values = values.iter().map(|column| ScalarValue::try_from_array(column, row));
        Ok(PartitionedFile::new_from_meta(files[row].object.clone())
            .with_partition_values(values.collect::<Result<_, _>>()?))
    };
    (0..files.len()).filter(|&row| passes[row]).map(with_values).collect()
}

/// An array for each partition column, with a row for each file.
pub fn values(files: &[DataFile], fields: &Fields, zone: TimeZone) -> Result<Vec<ArrayRef>> {
    let partitions = Vec::from_iter(files.iter().map(|file| &file.partition));
    values_of(&partitions, fields, zone, |at, problem| bad_file(&files[at].object, problem))
}

/// `failure` is given the position of the partition that does not fit.
fn values_of(
    partitions: &[&Partition],
    fields: &Fields,
    zone: TimeZone,
    failure: impl Fn(usize, String) -> Error,
) -> Result<Vec<ArrayRef>> {
    let is_in_place = |partition: &Partition| {
        partition.len() == fields.len() && fields.iter().all(|field| value_of(partition, field.name()).is_some())
    };
    if let Some(at) = partitions.iter().position(|partition| !is_in_place(partition)) {
        let found = partitions[at].iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(", ");
        let expected = fields.iter().map(|field| field.name().as_str()).collect::<Vec<_>>().join(", ");
        let problem = format!(
            "its folders partition it by ({found}), but the table is partitioned by ({expected}). Move the file."
        );
        return Err(failure(at, problem));
    }
    let column = |name: &str, data_type| {
        let mut builder = cells::column_builder(name, data_type, &Spelling::default(), zone)?;
        for (at, partition) in partitions.iter().enumerate() {
            match value_of(partition, name).flatten() {
                None => builder.append_null(),
                Some(value) if builder.append(value) => {}
                Some(value) => return Err(failure(at, cells::misfit(name, data_type, value) + " Rename the folder.")),
            }
        }
        Ok(builder.finish())
    };
    fields.iter().map(|field| column(field.name(), field.data_type())).collect()
}

/// `None` if no folder has the key; `Some(None)` if its value is NULL.
fn value_of<'a>(partition: &'a Partition, key: &str) -> Option<Option<&'a str>> {
    partition.iter().find(|(name, _)| same_name(name, key)).map(|(_, value)| value.as_deref())
}

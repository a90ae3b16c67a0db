//! Partition columns: their types, their values for each file, and the filters that rule files out.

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
use super::definition::Column;
use super::listing::{DataFile, bad_file};
use super::text::{Spelling, cells};
use crate::error::Result;
use crate::values::types::same_name;
use crate::values::{TimeZone, types};

/// A column for each key above the first file, of the narrowest type that holds every value, in Spark's order of trial.
pub fn infer(files: &[DataFile]) -> Vec<Column> {
    let keys = files.first().into_iter().flat_map(|file| file.partition.iter());
    keys.map(|(key, _)| {
        let values: Vec<&str> = files.iter().filter_map(|file| value_of(file, key)?).collect();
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

/// The files that pass `filters`, each with its partition values. [`can_decide`] holds for every filter.
pub fn select(
    session: &dyn Session,
    files: &[DataFile],
    fields: &Fields,
    filters: &[Expr],
    zone: TimeZone,
) -> Result<Vec<PartitionedFile>> {
    let values = values(files, fields, zone)?;
    let passes = match conjunction(filters.iter().cloned()) {
        Some(filter) => {
            let schema = Arc::new(Schema::new(fields.clone()));
            let filter = session.create_physical_expr(filter, &DFSchema::try_from(schema.clone())?)?;
            Some(filter.evaluate(&RecordBatch::try_new(schema, values.clone())?)?.into_array(files.len())?)
        }
        None => None,
    };
    let with_values = |row: usize| {
        let values = values.iter().map(|column| ScalarValue::try_from_array(column, row));
        Ok(PartitionedFile::new_from_meta(files[row].object.clone())
            .with_partition_values(values.collect::<Result<_, _>>()?))
    };
    let is_selected =
        |&row: &usize| passes.as_ref().is_none_or(|passes| passes.is_valid(row) && passes.as_boolean().value(row));
    (0..files.len()).filter(is_selected).map(with_values).collect()
}

/// An array for each partition column, with a row for each file.
pub fn values(files: &[DataFile], fields: &Fields, zone: TimeZone) -> Result<Vec<ArrayRef>> {
    let is_in_place = |file: &DataFile| {
        file.partition.len() == fields.len() && fields.iter().all(|field| value_of(file, field.name()).is_some())
    };
    if let Some(file) = files.iter().find(|file| !is_in_place(file)) {
        let found = file.partition.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(", ");
        let expected = fields.iter().map(|field| field.name().as_str()).collect::<Vec<_>>().join(", ");
        let problem = format!(
            "its folders partition it by ({found}), but the table is partitioned by ({expected}). Move the file."
        );
        return Err(bad_file(&file.object, problem));
    }
    let column = |name: &str, data_type| {
        let mut builder = cells::column_builder(name, data_type, &Spelling::default(), zone)?;
        for file in files {
            match value_of(file, name).flatten() {
                None => builder.append_null(),
                Some(value) if builder.append(value) => {}
                Some(value) => {
                    return Err(bad_file(&file.object, cells::misfit(name, data_type, value) + " Rename the folder."));
                }
            }
        }
        Ok(builder.finish())
    };
    fields.iter().map(|field| column(field.name(), field.data_type())).collect()
}

/// `None` if no folder above the file has the key; `Some(None)` if its value is NULL.
fn value_of<'a>(file: &'a DataFile, key: &str) -> Option<Option<&'a str>> {
    file.partition.iter().find(|(name, _)| same_name(name, key)).map(|(_, value)| value.as_deref())
}

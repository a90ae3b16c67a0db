//! Points a scan's filter and projection at one file's columns, whatever their letter case.
//!
//! DataFusion's own adapter matches names exactly and reads any other column as NULL. It still does the casts
//! here, once each name is spelled as the file spells it.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, ListArray, MapArray, StructArray, new_null_array};
use datafusion::arrow::compute::cast_with_options;
use datafusion::arrow::datatypes::{DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use datafusion::common::ScalarValue;
use datafusion::common::format::DEFAULT_CAST_OPTIONS;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::error::Result;
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::expressions::{Column, lit};
use datafusion::physical_expr_adapter::{DefaultPhysicalExprAdapter, PhysicalExprAdapter, PhysicalExprAdapterFactory};

use super::conversion::converted;
use super::nans::with_one_nan;
use super::types::find_column;
use crate::catalog::columns;

#[derive(Debug)]
pub struct CaseBlindAdapterFactory;

impl PhysicalExprAdapterFactory for CaseBlindAdapterFactory {
    fn create(&self, table: SchemaRef, file: SchemaRef) -> Result<Arc<dyn PhysicalExprAdapter>> {
        let respelled = table.fields().iter().filter_map(|wanted| {
            let (_, found) = find_column(&file, wanted.name())?;
            Some(match found.data_type() == wanted.data_type() || needs_conforming(found, wanted) {
                true => found.clone(),
                false => Arc::new(columns::field(found.name(), wanted.data_type().clone())),
            })
        });
        let exact = DefaultPhysicalExprAdapter::new(Arc::new(Schema::new(respelled.collect::<Fields>())), file.clone());
        Ok(Arc::new(CaseBlindAdapter { table, file, exact }))
    }
}

#[derive(Debug)]
struct CaseBlindAdapter {
    table: SchemaRef,
    file: SchemaRef,
    /// Knows the table's columns by the file's names, and those that [`conform`] converts by the file's types too.
    exact: DefaultPhysicalExprAdapter,
}

impl PhysicalExprAdapter for CaseBlindAdapter {
    fn rewrite(&self, expr: Arc<dyn PhysicalExpr>) -> Result<Arc<dyn PhysicalExpr>> {
        let respell = |expr: Arc<dyn PhysicalExpr>| {
            let column = expr.downcast_ref::<Column>();
            let Some((_, wanted)) = column.and_then(|column| self.table.fields().find(column.name())) else {
                return Ok(Transformed::no(expr));
            };
            let Some((index, found)) = find_column(&self.file, wanted.name()) else {
                return Ok(Transformed::yes(lit(ScalarValue::try_new_null(wanted.data_type())?)));
            };
            let column = Arc::new(Column::new(found.name(), index));
            Ok(Transformed::yes(if needs_conforming(found, wanted) {
                conforming(column, found, wanted)
            } else {
                column
            }))
        };
        self.exact.rewrite(with_one_nan(expr, &self.table)?.transform_up(respell).data()?)
    }
}

/// Whether DataFusion's cast would lose nested fields. It matches them by exact name, and within maps by position.
fn needs_conforming(found: &Field, wanted: &Field) -> bool {
    match (found.data_type(), wanted.data_type()) {
        (DataType::Struct(found), DataType::Struct(wanted)) => {
            let pairs = wanted.iter().filter_map(|wanted| Some((columns::find(found, wanted.name())?.1, wanted)));
            let mut pairs = pairs.peekable();
            pairs.peek().is_none()
                || pairs.any(|(found, wanted)| found.name() != wanted.name() || needs_conforming(found, wanted))
        }
        (DataType::List(found), DataType::List(wanted)) => needs_conforming(found, wanted),
        (DataType::Map(..), DataType::Map(..)) => true,
        _ => false,
    }
}

fn conforming(column: Arc<Column>, found: &Field, wanted: &FieldRef) -> Arc<dyn PhysicalExpr> {
    let data_type = wanted.data_type().clone();
    converted("conform", column, found.data_type(), wanted, move |array| conform(&array, &data_type))
}

/// A cast that matches struct fields without regard to case, at any depth.
fn conform(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    let nulls = array.nulls().cloned();
    Ok(match (array.data_type(), data_type) {
        (DataType::Struct(found), DataType::Struct(wanted)) => {
            let children = wanted.iter().map(|wanted| match columns::find(found, wanted.name()) {
                Some((index, _)) => conform(array.as_struct().column(index), wanted.data_type()),
                None => Ok(new_null_array(wanted.data_type(), array.len())),
            });
            Arc::new(StructArray::try_new(wanted.clone(), children.collect::<Result<_>>()?, nulls)?)
        }
        (DataType::List(_), DataType::List(element)) => {
            let list = array.as_list::<i32>();
            let values = conform(list.values(), element.data_type())?;
            Arc::new(ListArray::try_new(element.clone(), list.offsets().clone(), values, nulls)?)
        }
        (DataType::Map(..), DataType::Map(entries, sorted)) => {
            let (map, pair) = (array.as_map(), columns::pair_fields(entries));
            let children = vec![conform(map.keys(), pair[0].data_type())?, conform(map.values(), pair[1].data_type())?];
            let pairs = StructArray::try_new(pair.clone(), children, None)?;
            Arc::new(MapArray::try_new(entries.clone(), map.offsets().clone(), pairs, nulls, *sorted)?)
        }
        _ => cast_with_options(array, data_type, &DEFAULT_CAST_OPTIONS)?,
    })
}

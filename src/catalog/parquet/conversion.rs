//! A function of whole arrays, as an expression that a scan can apply to a column.

use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{DataType, FieldRef};
use datafusion::error::Result;
use datafusion::logical_expr::{ColumnarValue, Volatility, create_udf};
use datafusion::physical_expr::{PhysicalExpr, ScalarFunctionExpr};

pub fn converted(
    name: &str,
    column: Arc<dyn PhysicalExpr>,
    from: &DataType,
    to: &FieldRef,
    convert: impl Fn(ArrayRef) -> Result<ArrayRef> + Send + Sync + 'static,
) -> Arc<dyn PhysicalExpr> {
    let run = move |arguments: &[ColumnarValue]| Ok(convert(arguments[0].to_array(1)?)?.into());
    let function = create_udf(name, vec![from.clone()], to.data_type().clone(), Volatility::Immutable, Arc::new(run));
    Arc::new(ScalarFunctionExpr::new(name, function.into(), vec![column], to.clone(), Arc::default()))
}

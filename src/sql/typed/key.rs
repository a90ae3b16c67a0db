//! Values as bytes, for the aggregates that compare or keep values of any type.

use std::collections::BTreeMap;

use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::DataType::{self, Binary, Boolean};
use datafusion::common::ScalarValue;
use datafusion::common::metadata::FieldMetadata;
use datafusion::logical_expr::{Expr, Operator, binary_expr};

use super::Typed;
use crate::sql::kernels::{Kernel, choice, sort_key};

/// The value with one zero and one NaN at any depth, so that equal values have equal bytes.
pub fn normalized(value: Typed) -> Typed {
    if !sort_key::holds_floats(&value.data_type) {
        return value;
    }
    Typed::kernel("normalize", value.data_type.clone(), [value], |batch| sort_key::normalize(&batch.arguments[0]))
}

/// DataFusion's groups take a float's two zeros to be equal only outside nested values.
pub fn holds_nested_floats(data_type: &DataType) -> bool {
    data_type.is_nested() && sort_key::holds_floats(data_type)
}

/// Bytes that are equal and ordered as the values are, and NULL for NULL.
pub fn key_of(value: Typed) -> Typed {
    Typed::kernel("sort_key", Binary, [normalized(value)], sort_key::encode)
}

/// Bytes that sort in the given order, and are never NULL.
pub fn ordering(keys: impl IntoIterator<Item = (Typed, SortOptions)>) -> Typed {
    let arguments = keys
        .into_iter()
        .flat_map(|(key, order)| [key, Typed::constant(order.descending), Typed::constant(order.nulls_first)]);
    Typed::kernel("ordering", Binary, Vec::from_iter(arguments), sort_key::encode_all)
}

/// An [`ordering`] under which all rows tie. The resolver replaces it if the aggregate's input is sorted.
pub fn input_order() -> Typed {
    let mark = FieldMetadata::from(BTreeMap::from([("input_order".to_owned(), String::new())]));
    Typed::new(Expr::Literal(ScalarValue::Binary(Some(Vec::new())), Some(mark)), Binary)
}

/// `left <=> right`, for two values of one type.
///
/// DataFusion's own operator makes NULLs match in a join, and then in every key that the optimiser adds to that join
/// or to its neighbours. So it is kept for a comparison with a constant, which can be no join's key.
pub fn is_same(left: Typed, right: Typed) -> Typed {
    if left.as_constant().is_some() || right.as_constant().is_some() {
        return Typed::boolean(binary_expr(left.expr, Operator::IsNotDistinctFrom, right.expr));
    }
    Typed::kernel(IS_SAME, Boolean, [left, right], choice::is_same)
}

const IS_SAME: &str = "is_same";

/// Makes each [`is_same`] that the condition requires an equality of keys that are never NULL, so that a join can hash.
pub fn with_null_safe_keys(condition: Expr) -> Expr {
    match condition {
        Expr::BinaryExpr(both) if both.op == Operator::And => {
            with_null_safe_keys(*both.left).and(with_null_safe_keys(*both.right))
        }
        Expr::ScalarFunction(call) if call.name().split('<').next() == Some(IS_SAME) => {
            let inputs = call.func.inner().downcast_ref::<Kernel>().map_or(&[][..], Kernel::inputs);
            let [left, right] = [0, 1].map(|side| {
                let value = Typed::new(call.args[side].clone(), inputs[side].clone());
                ordering([(normalized(value), SortOptions::default())]).expr
            });
            left.eq(right)
        }
        other => other,
    }
}

/// What to sort, partition or find peers by. DataFusion tells a float's two zeros apart there, and puts the NULLs
/// inside a nested value where the outermost ones go.
pub fn for_sorting(value: Typed) -> Typed {
    if value.data_type.is_nested() { key_of(value) } else { normalized(value) }
}

pub fn from_key(key: Typed, data_type: DataType) -> Typed {
    Typed::kernel("from_sort_key", data_type, [key], sort_key::decode)
}

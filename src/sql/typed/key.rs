//! Values as bytes, for the aggregates that compare or keep values of any type.

use std::collections::BTreeMap;

use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::DataType::{self, Binary};
use datafusion::common::ScalarValue;
use datafusion::common::metadata::FieldMetadata;
use datafusion::logical_expr::Expr;

use super::Typed;
use crate::sql::kernels::sort_key;

/// The value with one zero and one NaN at any depth, so that equal values have equal bytes.
pub fn normalized(value: Typed) -> Typed {
    if !sort_key::holds_floats(&value.data_type) {
        return value;
    }
    Typed::kernel("normalize", value.data_type.clone(), [value], |batch| sort_key::normalize(&batch.arguments[0]))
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

pub fn from_key(key: Typed, data_type: DataType) -> Typed {
    Typed::kernel("from_sort_key", data_type, [key], sort_key::decode)
}

//! Aggregates that choose among their values, or collect them.

use std::sync::Arc;

use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::DataType::{Binary, Int32, Int64};
use datafusion::common::ScalarValue;
use datafusion::functions_aggregate::{array_agg, min_max};
use datafusion::logical_expr::{AggregateUDF, cast};

use super::aggregate::{aggregate, where_present};
use super::window::frame_value;
use super::{Call, Function};
use crate::error::{Result, bail};
use crate::sql::kernels::fold::tally::Keys;
use crate::sql::kernels::fold::values::{self, Best, End, Ordered};
use crate::sql::kernels::frame_value::Position;
use crate::sql::kernels::sort_key;
use crate::sql::typed::Typed;
use crate::sql::typed::coercion::require_ordered;
use crate::sql::typed::key::{from_key, input_order, key_of, normalized, ordering};
use crate::values::types::{STRING, array_of, timestamp};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    aggregate("min(value) - The smallest value.", 1..=1, |call| extreme(call, min_max::min_udaf())),
    aggregate("max(value) - The largest value.", 1..=1, |call| extreme(call, min_max::max_udaf())),
    aggregate("min_by(value, key[, k]) - The value with the smallest key, or an array of the `k` such values.", 2..=3,
        |call| by_key(call, SortOptions::default())),
    aggregate("max_by(value, key[, k]) - The value with the largest key, or an array of the `k` such values.", 2..=3,
        |call| by_key(call, !SortOptions::default())),
    aggregate("first(value[, ignore_nulls]) - The first value.", 1..=2, first).ignoring_nulls(),
    aggregate("first_value(value[, ignore_nulls]) - The same as `first`.", 1..=2, first).ignoring_nulls(),
    aggregate("any_value(value[, ignore_nulls]) - One of the values.", 1..=2, first).ignoring_nulls(),
    aggregate("last(value[, ignore_nulls]) - The last value.", 1..=2, last).ignoring_nulls(),
    aggregate("last_value(value[, ignore_nulls]) - The same as `last`.", 1..=2, last).ignoring_nulls(),
    aggregate("mode([value[, deterministic]]) - The most frequent value. Of several, the least, or the first `WITHIN GROUP`.",
        0..=2, mode).ordered(),
    aggregate("collect_list(value) - An array of the values that are not NULL.", 1..=1, collect_list).ignoring_nulls(),
    aggregate("array_agg(value) - The same as `collect_list`.", 1..=1, collect_list).ignoring_nulls(),
    aggregate("collect_set(value) - An array of the distinct values that are not NULL, in any order.", 1..=1, collect_set)
        .ignoring_nulls(),
    aggregate("listagg(value[, separator]) - The values that are not NULL, joined in the order of `WITHIN GROUP`.", 1..=2,
        listagg).ordered(),
    aggregate("string_agg(value[, separator]) - The same as `listagg`.", 1..=2, listagg).ordered(),
];

/// The optional second argument, which is a constant.
fn flag(call: &Call) -> Result<bool> {
    match call.arguments.get(1).map(Typed::as_constant) {
        Some(Some(ScalarValue::Boolean(Some(flag)))) => Ok(*flag),
        Some(_) => bail!(TypeMismatch, "The second argument of {} must be TRUE or FALSE.", call.name),
        None => Ok(false),
    }
}

fn extreme(mut call: Call, function: Arc<AggregateUDF>) -> Result<Typed> {
    let value = call.next();
    require_ordered(&value.data_type, "compared")?;
    let (data_type, detail) = (value.data_type.clone(), value.detail);
    let call = Call { is_distinct: false, ..call };
    let key_type = match data_type {
        _ if data_type.is_floating() => Int64,
        _ if data_type.is_nested() || data_type.is_null() => Binary,
        _ => return Ok(call.over_rows(function, vec![value], data_type)?.with_detail(detail)),
    };
    let value = if data_type.is_nested() { normalized(value) } else { value };
    let key = Typed::kernel("sort_key", key_type.clone(), [value], sort_key::encode);
    Ok(from_key(call.over_rows(function, vec![key], key_type)?, data_type).with_detail(detail))
}

fn by_key(mut call: Call, order: SortOptions) -> Result<Typed> {
    let (value, key) = (call.next(), call.next());
    require_ordered(&key.data_type, "compared")?;
    let (data_type, detail) = (value.data_type.clone(), value.detail);
    let rank = where_present(&call, std::slice::from_ref(&key), ordering([(normalized(key.clone()), order)]))?;
    let arguments = vec![ordering([(value, SortOptions::default())]), rank];
    if call.arguments.is_empty() {
        return Ok(from_key(call.fold(Best, arguments)?, data_type).with_detail(detail));
    }
    let Some(most @ 1..=100_000) = call.next_as(&Int32)?.as_integer() else {
        bail!(InvalidValue, "The third argument of {} must be a constant from 1 to 100000.", call.name);
    };
    Ok(from_key(call.fold(Ordered { most: most as usize }, arguments)?, array_of(data_type)))
}

fn first(call: Call) -> Result<Typed> {
    one_value(call, End::Earliest, Position::At(0))
}

fn last(call: Call) -> Result<Typed> {
    one_value(call, End::Latest, Position::Last)
}

fn one_value(call: Call, end: End, position: Position) -> Result<Typed> {
    let mut call = Call { ignores_nulls: flag(&call)? || call.ignores_nulls, is_distinct: false, ..call };
    let value = call.next();
    if call.is_windowed {
        return frame_value(&call, value, position);
    }
    let (output, detail) = (value.data_type.clone(), value.detail);
    let bytes = match call.ignores_nulls {
        true => Typed::kernel("sort_key", Binary, [value], sort_key::encode),
        false => ordering([(value, SortOptions::default())]),
    };
    Ok(from_key(call.fold(end, vec![bytes])?, output).with_detail(detail))
}

fn mode(mut call: Call) -> Result<Typed> {
    flag(&call)?;
    if call.is_distinct {
        bail!(InvalidStatement, "mode cannot have DISTINCT.");
    }
    let (value, keys) = match (call.arguments.is_empty(), call.within_group.is_empty()) {
        (false, true) => (call.next(), Keys::LowestMode),
        (true, false) => {
            let (value, descends) = call.only_order()?;
            (value, if descends { Keys::HighestMode } else { Keys::LowestMode })
        }
        _ => bail!(WrongArguments, "mode needs either a value or WITHIN GROUP (ORDER BY value)."),
    };
    let (output, detail) = (value.data_type.clone(), value.detail);
    Ok(from_key(call.fold(keys, vec![key_of(value)])?, output).with_detail(detail))
}

impl Call<'_> {
    /// For a function whose value is the key of `WITHIN GROUP`: that key, and whether it descends.
    pub(super) fn only_order(&mut self) -> Result<(Typed, bool)> {
        match self.within_group.pop() {
            Some((key, order)) if self.within_group.is_empty() && !self.is_distinct => Ok((key, order.descending)),
            _ => {
                bail!(InvalidStatement, "{} needs WITHIN GROUP (ORDER BY ..) with one key, and no DISTINCT.", self.name)
            }
        }
    }
}

fn collect_list(mut call: Call) -> Result<Typed> {
    if call.is_distinct {
        return collect_set(call);
    }
    let (value, call) = (call.next(), Call { ignores_nulls: !call.respects_nulls, ..call });
    let empty = Typed::constant(ScalarValue::List(ScalarValue::new_list_nullable(&[], &value.data_type)));
    let output = array_of(value.data_type.clone());
    call.rules.coalesce(vec![call.over_rows(array_agg::array_agg_udaf(), vec![value], output)?, empty], call.name)
}

fn collect_set(mut call: Call) -> Result<Typed> {
    let (value, call) = (call.next(), Call { is_distinct: false, ..call });
    require_ordered(&value.data_type, "made distinct")?;
    let output = array_of(value.data_type.clone());
    let key = if call.respects_nulls { ordering([(normalized(value), SortOptions::default())]) } else { key_of(value) };
    Ok(from_key(call.fold(Keys::Set, vec![key])?, output))
}

fn listagg(call: Call) -> Result<Typed> {
    let mut call = call.or_default(1, Typed::null());
    let (value, keys) = (call.next(), std::mem::take(&mut call.within_group));
    let is_value = |key: &Typed| {
        let has_own_text = !key.data_type.is_floating() && key.data_type != timestamp();
        has_own_text
            && call.rules.cast(key.clone(), &value.data_type).is_ok_and(|key| key.expr == value.expr)
            && (key.data_type == value.data_type || value.data_type.is_string())
    };
    if call.is_distinct && !keys.iter().all(|(key, _)| is_value(key)) {
        bail!(
            InvalidStatement,
            "With DISTINCT, {} can be ordered only by its value, and not if that is a float or a timestamp.",
            call.name
        );
    }
    keys.iter().try_for_each(|(key, _)| require_ordered(&key.data_type, "sorted"))?;
    let output = if value.data_type.is_binary() { Binary } else { STRING };
    let separator = match call.next_as(&output)?.as_constant() {
        Some(separator) if separator.is_null() => Typed::constant(ScalarValue::Binary(Some(Vec::new()))),
        Some(separator) => Typed::constant(separator.cast_to(&Binary)?),
        None => bail!(TypeMismatch, "The separator of {} must be a constant.", call.name),
    };
    let bytes = Typed::new(cast(call.rules.coerce(value, &output, call.name)?.expr, Binary), Binary);
    let order = match keys.is_empty() {
        true if call.is_distinct => Typed::constant(ScalarValue::Binary(Some(Vec::new()))),
        true => input_order(),
        false => {
            call.require_whole_partition()?;
            ordering(keys.into_iter().map(|(key, order)| (normalized(key), order)))
        }
    };
    let pieces = call.fold(Ordered { most: usize::MAX }, vec![bytes, order])?;
    Ok(Typed::kernel("listagg", output, [pieces, separator], values::join))
}

//! Totals of integers and decimals that notice an overflow, where DataFusion's wrap around.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanArray, Int64Array, PrimitiveArray};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{
    ArrowNativeTypeOp, ArrowPrimitiveType, DataType, Decimal128Type, Decimal256Type, Field, FieldRef, Int64Type,
};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::utils::{AggregateOrderSensitivity, format_state_name};
use datafusion::logical_expr::{Accumulator, AggregateUDFImpl, EmitTo, GroupsAccumulator, Signature, Volatility};

use super::arithmetic::overflow;
use super::decimal::fitting;
use super::{Batch, relabel};
use crate::error;

/// A decimal total is checked only against 128 bits; the caller casts it to its precision.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct CheckedSum(Signature);

impl Default for CheckedSum {
    fn default() -> Self {
        Self(Signature::any(1, Volatility::Immutable))
    }
}

impl AggregateUDFImpl for CheckedSum {
    fn name(&self) -> &str {
        "checked_sum"
    }

    fn signature(&self) -> &Signature {
        &self.0
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        Ok(match types[0] {
            DataType::Decimal128(_, scale) => DataType::Decimal128(38, scale),
            _ => DataType::Int64,
        })
    }

    fn state_fields(&self, call: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        Ok(vec![Field::new(format_state_name(call.name, "sum"), call.return_type().clone(), true).into()])
    }

    fn order_sensitivity(&self) -> AggregateOrderSensitivity {
        AggregateOrderSensitivity::Insensitive
    }

    fn accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Total { sum: 0, count: 0, data_type: call.return_type().clone() }))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn GroupsAccumulator>> {
        let (data_type, seen) = (call.return_type().clone(), Vec::new());
        Ok(match data_type {
            DataType::Int64 => Box::new(Totals::<Int64Type> { sums: Vec::new(), seen, data_type }),
            _ => Box::new(Totals::<Decimal128Type> { sums: Vec::new(), seen, data_type }),
        })
    }
}

/// The total of a whole input or of a window's frame.
#[derive(Debug)]
struct Total {
    sum: i128,
    count: usize,
    data_type: DataType,
}

impl Total {
    fn apply(&mut self, values: &ArrayRef, operation: impl Fn(i128, i128) -> Option<i128>) -> Result<usize> {
        let sum = match values.as_primitive_opt::<Int64Type>() {
            Some(integers) if integers.null_count() == 0 => {
                operation(self.sum, integers.values().iter().map(|&value| i128::from(value)).sum())
            }
            Some(integers) => operation(self.sum, integers.iter().flatten().map(i128::from).sum()),
            None => values.as_primitive::<Decimal128Type>().iter().flatten().try_fold(self.sum, operation),
        };
        self.sum = sum.ok_or_else(|| overflow(&self.data_type))?;
        Ok(values.len() - values.null_count())
    }
}

impl Accumulator for Total {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.count += self.apply(&values[0], i128::checked_add)?;
        Ok(())
    }

    fn retract_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.count -= self.apply(&values[0], i128::checked_sub)?;
        Ok(())
    }

    fn supports_retract_batch(&self) -> bool {
        true
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.update_batch(states)
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![self.evaluate()?])
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        let sum = (self.count > 0).then_some(self.sum);
        Ok(match self.data_type {
            DataType::Decimal128(precision, scale) => ScalarValue::Decimal128(sum, precision, scale),
            _ => ScalarValue::Int64(sum.map(i64::try_from).transpose().map_err(|_| overflow(&self.data_type))?),
        })
    }

    fn size(&self) -> usize {
        size_of::<Self>()
    }
}

/// One total for each group.
struct Totals<T: ArrowPrimitiveType> {
    sums: Vec<T::Native>,
    seen: Vec<bool>,
    data_type: DataType,
}

/// The rows in which no argument is NULL and that pass the aggregate's `FILTER`.
pub fn counted_rows(arguments: &[ArrayRef], filter: Option<&BooleanArray>) -> Option<NullBuffer> {
    let passed = filter.and_then(|filter| NullBuffer::union(Some(&filter.values().clone().into()), filter.nulls()));
    arguments
        .iter()
        .fold(passed, |rows, argument| NullBuffer::union(argument.nulls(), rows.as_ref()))
        .filter(|rows| rows.null_count() > 0)
}

impl<T: ArrowPrimitiveType + Send> GroupsAccumulator for Totals<T> {
    fn update_batch(
        &mut self,
        values: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        group_count: usize,
    ) -> Result<()> {
        self.sums.resize(group_count, T::Native::ZERO);
        self.seen.resize(group_count, false);
        let (sums, seen) = (&mut self.sums[..group_count], &mut self.seen[..group_count]);
        let mut overflowed = false;
        let mut add = |group: usize, value: T::Native| {
            let sum = sums[group].add_wrapping(value);
            overflowed |= sum.is_lt(sums[group]) != value.is_lt(T::Native::ZERO);
            (sums[group], seen[group]) = (sum, true);
        };
        let numbers = values[0].as_primitive::<T>().values();
        match counted_rows(values, filter) {
            None => groups.iter().zip(numbers).for_each(|(&group, &value)| add(group, value)),
            Some(rows) => rows.valid_indices().for_each(|row| add(groups[row], numbers[row])),
        }
        if overflowed { Err(overflow(&self.data_type).into()) } else { Ok(()) }
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], group_count: usize) -> Result<()> {
        self.update_batch(states, groups, None, group_count)
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let (sums, seen) = (emit_to.take_needed(&mut self.sums), emit_to.take_needed(&mut self.seen));
        let nulls = seen.contains(&false).then(|| seen.into());
        Ok(Arc::new(PrimitiveArray::<T>::new(sums.into(), nulls).with_data_type(self.data_type.clone())))
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(vec![self.evaluate(emit_to)?])
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let numbers = values[0].as_primitive::<T>().values().clone();
        let sums = PrimitiveArray::<T>::new(numbers, counted_rows(values, filter));
        Ok(vec![Arc::new(sums.with_data_type(self.data_type.clone()))])
    }

    fn size(&self) -> usize {
        self.sums.capacity() * size_of::<T::Native>() + self.seen.capacity()
    }
}

/// Integers, dates, timestamps or intervals, from bigints that fit them.
pub fn from_integers(integers: Int64Array, data_type: &DataType) -> error::Result<ArrayRef> {
    let storage = match data_type {
        DataType::Date32 | DataType::Interval(_) => &DataType::Int32,
        _ if data_type.is_integer() => data_type,
        _ => &DataType::Int64,
    };
    relabel(&cast(&integers, storage)?, data_type)
}

/// A total, of the output's scale, in the output's type. One that does not fit is rejected.
pub fn narrow(batch: &Batch) -> error::Result<ArrayRef> {
    let totals = &batch.arguments[0];
    let (wide, decimals) = (totals.as_primitive_opt::<Decimal256Type>(), totals.as_primitive_opt::<Decimal128Type>());
    let total = |row| wide.and_then(|wide| wide.value(row).to_i128()).or(decimals.map(|decimals| decimals.value(row)));
    let reject = || batch.reject::<i128>(|| overflow(batch.output));
    if let DataType::Decimal128(..) = batch.output {
        let fit = fitting(batch.output);
        return batch
            .try_primitives::<Decimal128Type>(|row| fit(total(row)).map_or_else(reject, |total| Ok(Some(total))));
    }
    let bound = 1_i128 << (batch.output.primitive_width().unwrap_or(8) * 8 - 1);
    let integers = batch.each(|row| match total(row).filter(|total| (-bound..bound).contains(total)) {
        Some(total) => Ok(Some(total as i64)),
        None => batch.reject(|| overflow(batch.output)),
    });
    from_integers(integers.collect::<error::Result<_>>()?, batch.output)
}

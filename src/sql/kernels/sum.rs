//! `sum` where DataFusion's is not Spark's: it wraps on overflow, and subtracts floats from a frame.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanArray, PrimitiveArray};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::datatypes::{
    ArrowNativeTypeOp, ArrowPrimitiveType, DataType, Decimal128Type, Field, FieldRef, Float64Type, Int64Type,
};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::utils::{AggregateOrderSensitivity, format_state_name};
use datafusion::logical_expr::{
    Accumulator, AggregateUDF, AggregateUDFImpl, EmitTo, GroupsAccumulator, Signature, Volatility, create_udaf,
};

use super::arithmetic::overflow;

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

/// The rows that are not NULL and that pass the aggregate's `FILTER`.
fn counted_rows(values: &ArrayRef, filter: Option<&BooleanArray>) -> Option<NullBuffer> {
    let passed = filter.and_then(|filter| NullBuffer::union(Some(&filter.values().clone().into()), filter.nulls()));
    NullBuffer::union(values.nulls(), passed.as_ref()).filter(|rows| rows.null_count() > 0)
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
        match counted_rows(&values[0], filter) {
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
        let sums = PrimitiveArray::<T>::new(numbers, counted_rows(&values[0], filter));
        Ok(vec![Arc::new(sums.with_data_type(self.data_type.clone()))])
    }

    fn size(&self) -> usize {
        self.sums.capacity() * size_of::<T::Native>() + self.seen.capacity()
    }
}

/// The sum of doubles over a frame that rows leave.
pub fn sliding_sum() -> Arc<AggregateUDF> {
    static FUNCTION: LazyLock<Arc<AggregateUDF>> = LazyLock::new(|| {
        let (double, new_frame) = (DataType::Float64, |_: AccumulatorArgs| Ok(Box::<Frame>::default() as _));
        let (input, state) = (vec![double.clone()], Arc::new(vec![double.clone()]));
        Arc::new(create_udaf("sliding_sum", input, Arc::new(double), Volatility::Immutable, Arc::new(new_frame), state))
    });
    FUNCTION.clone()
}

/// Adds its values afresh for each row, since subtracting one would not undo adding it.
#[derive(Debug, Default)]
struct Frame(VecDeque<f64>);

impl Accumulator for Frame {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.0.extend(values[0].as_primitive::<Float64Type>().iter().flatten());
        Ok(())
    }

    fn retract_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.0.drain(..values[0].len() - values[0].null_count());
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
        Ok(self.0.iter().copied().reduce(|sum, value| sum + value).into())
    }

    fn size(&self) -> usize {
        size_of::<Self>() + self.0.capacity() * size_of::<f64>()
    }
}

//! `count(DISTINCT ..)` for many groups. For most types DataFusion gives each group a set of several kilobytes.

use std::iter::repeat_n;
use std::sync::{Arc, LazyLock};

use datafusion::arrow::array::{Array, ArrayRef, AsArray, BooleanArray, Int64Array};
use datafusion::arrow::buffer::OffsetBuffer;
use datafusion::arrow::compute::filter as keep;
use datafusion::arrow::datatypes::{DataType, FieldRef};
use datafusion::arrow::row::{RowConverter, SortField};
use datafusion::common::{Result, ScalarValue};
use datafusion::functions_aggregate::count::Count;
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::{Accumulator, AggregateUDF, AggregateUDFImpl, EmitTo, GroupsAccumulator, Signature};

use super::accumulators::each_row;
use super::tally::Tally;
use crate::sql::kernels::nested::list;
use crate::sql::kernels::sum::counted_rows;

pub fn distinct_count() -> Arc<AggregateUDF> {
    static FUNCTION: LazyLock<Arc<AggregateUDF>> = LazyLock::new(|| Arc::new(DistinctCount(Count::new()).into()));
    FUNCTION.clone()
}

/// Not a fold, so that the optimiser can still make a second grouping of it, and then call it without DISTINCT.
#[derive(Debug, PartialEq, Eq, Hash)]
struct DistinctCount(Count);

impl AggregateUDFImpl for DistinctCount {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn signature(&self) -> &Signature {
        self.0.signature()
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        self.0.return_type(types)
    }

    fn is_nullable(&self) -> bool {
        self.0.is_nullable()
    }

    fn default_value(&self, data_type: &DataType) -> Result<ScalarValue> {
        self.0.default_value(data_type)
    }

    fn state_fields(&self, call: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        self.0.state_fields(call)
    }

    fn accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        self.0.accumulator(call)
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn GroupsAccumulator>> {
        if self.0.groups_accumulator_supported(call.clone()) {
            return self.0.create_groups_accumulator(call);
        }
        let converter = RowConverter::new(vec![SortField::new(call.expr_fields[0].data_type().clone())])?;
        Ok(Box::new(Sets { converter, sets: Vec::new(), heap_bytes: 0 }))
    }
}

/// A group's partial state is an array of its values, as in DataFusion's own.
struct Sets {
    converter: RowConverter,
    sets: Vec<Tally>,
    heap_bytes: usize,
}

impl Sets {
    fn take(&mut self, emit_to: EmitTo) -> Vec<Tally> {
        let sets = emit_to.take_needed(&mut self.sets);
        self.heap_bytes -= sets.iter().map(Tally::heap_bytes).sum::<usize>();
        sets
    }
}

impl GroupsAccumulator for Sets {
    fn update_batch(
        &mut self,
        values: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        group_count: usize,
    ) -> Result<()> {
        self.sets.resize_with(group_count, Tally::default);
        let keys = self.converter.convert_columns(values)?;
        each_row(values, filter, |row| {
            let set = &mut self.sets[groups[row]];
            self.heap_bytes -= set.heap_bytes();
            set.add(keys.row(row).data(), 1);
            self.heap_bytes += set.heap_bytes();
        });
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], group_count: usize) -> Result<()> {
        let arrays = states[0].as_list::<i32>();
        let lengths = groups.iter().zip(arrays.offsets().lengths());
        let groups = Vec::from_iter(lengths.flat_map(|(&group, length)| repeat_n(group, length)));
        let values = arrays.values().slice(arrays.offsets()[0] as usize, groups.len());
        self.update_batch(&[values], &groups, None, group_count)
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        Ok(Arc::new(Int64Array::from_iter_values(self.take(emit_to).iter().map(|set| set.counts.len() as i64))))
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        let (sets, parser) = (self.take(emit_to), self.converter.parser());
        let keys = sets.iter().flat_map(|set| set.counts.keys()).map(|key| parser.parse(key));
        let offsets = OffsetBuffer::from_lengths(sets.iter().map(|set| set.counts.len()));
        Ok(vec![list(self.converter.convert_rows(keys)?.remove(0), offsets, None)?])
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let (values, offsets) = match counted_rows(values, filter) {
            None => (values[0].clone(), OffsetBuffer::from_repeated_length(1, values[0].len())),
            Some(rows) => {
                let offsets = OffsetBuffer::from_lengths(rows.iter().map(usize::from));
                (keep(&values[0], &BooleanArray::new(rows.into_inner(), None))?, offsets)
            }
        };
        Ok(vec![list(values, offsets, None)?])
    }

    fn size(&self) -> usize {
        self.sets.capacity() * size_of::<Tally>() + self.heap_bytes
    }
}

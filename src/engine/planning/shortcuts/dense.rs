//! Groups by an integer that the footers put in a modest range, with an array in place of a hash table.
//!
//! It gives up when memory is refused, or a key is out of range.

use std::sync::Arc;

use datafusion::arrow::array::{Array, AsArray, Int64Builder, RecordBatch};
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, Int64Type, SchemaRef};
use datafusion::error::Result;
use datafusion::execution::memory_pool::MemoryConsumer;
use datafusion::logical_expr::{EmitTo, GroupsAccumulator};
use datafusion::physical_plan::aggregates::{AggregateExec, AggregateMode, aggregate_expressions, evaluate_many};
use datafusion::physical_plan::{ExecutionPlan, InputOrderMode, PhysicalExpr};
use futures::TryStreamExt;

use super::{Estimate, Leftovers, Plan, Task};
use crate::memory;
use crate::values::copied;

const PAGE_SLOTS: usize = 1024;
const MOST_SLOT_BYTES: usize = 512 << 20;
/// With fewer rows for its range, clearing the array would take longer than hashing them.
const MOST_SLOTS_PER_ROW: f64 = 16.0;

#[derive(Clone, Debug)]
pub(super) struct Dense {
    /// Only its expressions are used.
    aggregate: Arc<AggregateExec>,
    /// The least key, and how many follow from it on.
    origin: i64,
    pub range: usize,
}

impl Dense {
    pub fn for_plan(node: &Plan, input_rows: f64, output: &Estimate) -> Option<Self> {
        let aggregate = node.downcast_ref::<AggregateExec>().filter(|aggregate| suits(aggregate))?;
        let [least, most] = output.columns[0].bounds()?;
        let affordable = memory::buffer_size(MOST_SLOT_BYTES) / size_of::<u32>();
        let (origin, range) = (least as i64, (most - least + 1.0) as usize);
        (range <= affordable.min((input_rows * MOST_SLOTS_PER_ROW) as usize)).then(|| Self {
            aggregate: Arc::new(aggregate.clone()),
            origin,
            range,
        })
    }

    pub async fn run(&self, task: &mut Task) -> Result<Leftovers> {
        let room = MemoryConsumer::new("DenseAggregate").with_can_spill(true).register(task.context.memory_pool());
        let (mut groups, mut declined) = (Groups::new(self)?, None);
        while declined.is_none()
            && let Some(batch) = task.input.try_next().await?
        {
            if room.try_resize(groups.size()).is_err() || !groups.add(self, &batch)? {
                declined = Some(batch);
            }
        }
        if groups.is_partial || declined.is_none() {
            task.give(groups.finish(Arc::clone(&task.schema), false)?).await;
            return Ok(declined.map(|batch| vec![batch]));
        }
        // Copies, or each piece would keep all of the groups in memory.
        let states = task.pieces(groups.finish(task.input.schema(), true)?).map(|piece| Ok(copied(&piece)?));
        states.chain(declined.map(Ok)).collect::<Result<_>>().map(Some)
    }
}

pub(super) fn suits(aggregate: &AggregateExec) -> bool {
    matches!(aggregate.mode(), AggregateMode::Partial | AggregateMode::FinalPartitioned)
        && aggregate.group_expr().is_single()
        && aggregate.group_expr().expr().len() == 1
        && matches!(aggregate.schema().field(0).data_type(), DataType::Int32 | DataType::Int64 | DataType::Date32)
        && aggregate.limit_options().is_none()
        && *aggregate.input_order_mode() == InputOrderMode::Linear
        && aggregate.aggr_expr().iter().all(|it| it.groups_accumulator_supported() && it.order_bys().is_empty())
}

struct Groups {
    is_partial: bool,
    /// For each key, and last for NULL: its group counted from 1, or 0. A page is made for its first key.
    pages: Vec<Option<Box<[u32; PAGE_SLOTS]>>>,
    pages_made: usize,
    keys: Int64Builder,
    arguments: Vec<Vec<Arc<dyn PhysicalExpr>>>,
    accumulators: Vec<Box<dyn GroupsAccumulator>>,
}

impl Groups {
    fn new(dense: &Dense) -> Result<Self> {
        let aggregate = &dense.aggregate;
        Ok(Self {
            is_partial: *aggregate.mode() == AggregateMode::Partial,
            pages: vec![None; dense.range / PAGE_SLOTS + 1],
            pages_made: 0,
            keys: Int64Builder::new(),
            arguments: aggregate_expressions(aggregate.aggr_expr(), aggregate.mode(), 1)?,
            accumulators: aggregate
                .aggr_expr()
                .iter()
                .map(|it| it.create_groups_accumulator())
                .collect::<Result<_>>()?,
        })
    }

    fn size(&self) -> usize {
        let states: usize = self.accumulators.iter().map(|accumulator| accumulator.size()).sum();
        self.pages_made * size_of::<[u32; PAGE_SLOTS]>() + self.keys.capacity() * size_of::<i64>() + states
    }

    /// `false`, with nothing added, if a key is out of range.
    fn add(&mut self, dense: &Dense, batch: &RecordBatch) -> Result<bool> {
        let (aggregate, range) = (&dense.aggregate, dense.range);
        let evaluate = |expression: &Arc<dyn PhysicalExpr>| expression.evaluate(batch)?.into_array(batch.num_rows());
        let keys = cast(&evaluate(&aggregate.group_expr().expr()[0].0)?, &DataType::Int64)?;
        let place =
            |key: &i64| Some(key.wrapping_sub(dense.origin) as usize).filter(|&at| at < range).unwrap_or(usize::MAX);
        let mut groups = Vec::from_iter(keys.as_primitive::<Int64Type>().values().iter().map(place));
        keys.nulls().iter().for_each(|nulls| (!nulls.inner()).set_indices().for_each(|row| groups[row] = range));
        if groups.contains(&usize::MAX) {
            return Ok(false);
        }
        for group in &mut groups {
            let page = self.pages[*group / PAGE_SLOTS].get_or_insert_with(|| {
                self.pages_made += 1;
                Box::new([0; PAGE_SLOTS])
            });
            let slot = &mut page[*group % PAGE_SLOTS];
            if *slot == 0 {
                self.keys.append_option((*group < range).then(|| dense.origin.wrapping_add(*group as i64)));
                *slot = self.keys.values_slice().len() as u32;
            }
            *group = *slot as usize - 1;
        }
        let (count, arguments) = (self.keys.values_slice().len(), evaluate_many(&self.arguments, batch)?);
        for ((accumulator, arguments), filter) in
            self.accumulators.iter_mut().zip(arguments).zip(aggregate.filter_expr())
        {
            if self.is_partial {
                let filter = filter.as_ref().map(evaluate).transpose()?;
                accumulator.update_batch(&arguments, &groups, filter.as_ref().map(AsArray::as_boolean), count)?;
            } else {
                accumulator.merge_batch(&arguments, &groups, count)?;
            }
        }
        Ok(true)
    }

    fn finish(mut self, schema: SchemaRef, is_given_up: bool) -> Result<RecordBatch> {
        let keys = self.keys.finish();
        if keys.is_empty() {
            return Ok(RecordBatch::new_empty(schema));
        }
        let mut columns = vec![cast(&keys, schema.field(0).data_type())?];
        for mut accumulator in self.accumulators {
            columns.extend(if self.is_partial || is_given_up {
                accumulator.state(EmitTo::All)?
            } else {
                vec![accumulator.evaluate(EmitTo::All)?]
            });
        }
        Ok(RecordBatch::try_new(schema, columns)?)
    }
}

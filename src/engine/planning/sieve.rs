//! The two ends of a join's [`Keys`]: the operator that gathers them, and the condition that tests them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::{Poll, ready};

use datafusion::arrow::array::{Array, BooleanArray, RecordBatch};
use datafusion::arrow::datatypes::{DataType, Field, FieldRef, Schema};
use datafusion::common::ScalarValue;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::logical_expr::Operator;
use datafusion::physical_expr::conjunction;
use datafusion::physical_expr::expressions::{BinaryExpr, lit};
use datafusion::physical_plan::execution_plan::CardinalityEffect;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{
    ColumnarValue, DisplayAs, DisplayFormatType, ExecutionPlan, ExecutionPlanProperties, PhysicalExpr, PlanProperties,
    apply_expression_roots,
};
use futures::{StreamExt, stream};

use super::Expression;
use super::keys::Keys;

/// A sieve that passes more of a batch than this costs more than it saves, and rests for some batches.
const USEFUL_SHARE: f64 = 0.75;
const TELLING_ROWS: usize = 1024;
const RESTING_BATCHES: u32 = 16;

/// Hands its input on.
#[derive(Clone, Debug)]
pub(super) struct GatherKeys {
    pub input: Arc<dyn ExecutionPlan>,
    pub keys: Vec<(Expression, Arc<Keys>)>,
}

impl DisplayAs for GatherKeys {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), Vec::from_iter(self.keys.iter().map(|(key, _)| key.to_string())).join(", "))
    }
}

impl ExecutionPlan for GatherKeys {
    fn name(&self) -> &str {
        "GatherKeys"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.input.properties()
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.input]
    }

    fn cardinality_effect(&self) -> CardinalityEffect {
        CardinalityEffect::Equal
    }

    fn apply_expressions(
        &self,
        visit: &mut dyn FnMut(&Expression) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        apply_expression_roots(self.keys.iter().map(|(key, _)| key), visit)
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        Ok(Arc::new(Self { input: children.swap_remove(0), keys: self.keys.clone() }))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let (mut input, keys) = (self.input.execute(partition, context)?, self.keys.clone());
        let tasks = self.input.output_partitioning().partition_count();
        let batches = stream::poll_fn(move |context| {
            let next = ready!(input.poll_next_unpin(context)).transpose()?;
            for (key, keys) in &keys {
                match &next {
                    Some(batch) => keys.add(key.evaluate(batch)?.into_array(batch.num_rows())?),
                    None => keys.end_task(tasks)?,
                }
            }
            Poll::Ready(next.map(Ok))
        });
        Ok(Box::pin(RecordBatchStreamAdapter::new(self.schema(), batches.fuse())))
    }
}

/// Whether a join may hold the key. If its keys are not known, it may hold any.
#[derive(Debug)]
pub(super) struct Sieve {
    key: Expression,
    pub keys: Arc<Keys>,
    /// Whether every row with one key gets one verdict, from the statistics too.
    is_steady: bool,
    batches_to_rest: AtomicU32,
}

impl Sieve {
    pub fn over(key: Expression, keys: Arc<Keys>, is_steady: bool) -> Expression {
        Arc::new(Self { key, keys, is_steady, batches_to_rest: AtomicU32::new(0) })
    }

    fn compared(&self, operator: Operator, value: ScalarValue) -> Expression {
        Arc::new(BinaryExpr::new(Arc::clone(&self.key), operator, lit(value)))
    }
}

impl PhysicalExpr for Sieve {
    fn evaluate(&self, batch: &RecordBatch) -> Result<ColumnarValue> {
        let is_resting = self.batches_to_rest.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
        let Some(set) = self.keys.set_for_rows().filter(|_| !is_resting) else {
            return Ok(ScalarValue::from(true).into());
        };
        let keys = self.key.evaluate(batch)?.into_array(batch.num_rows())?;
        let verdicts = BooleanArray::new(set.may_hold(&keys)?, keys.logical_nulls());
        if !self.is_steady
            && keys.len() >= TELLING_ROWS
            && verdicts.true_count() as f64 > keys.len() as f64 * USEFUL_SHARE
        {
            self.batches_to_rest.store(RESTING_BATCHES, Relaxed);
        }
        Ok(ColumnarValue::Array(Arc::new(verdicts)))
    }

    /// What files, row groups and pages are pruned by.
    fn snapshot(&self) -> Result<Option<Expression>> {
        let Some(set) = self.keys.set().filter(|set| set.is_exact() || !self.is_steady) else {
            return Ok(Some(lit(true)));
        };
        let [least, most] = set.bounds.clone();
        let Some(listed) = set.listed.as_ref().filter(|_| !least.is_null()) else {
            let between =
                || conjunction([self.compared(Operator::GtEq, least.clone()), self.compared(Operator::LtEq, most)]);
            return Ok(Some(if least.is_null() { lit(false) } else { between() }));
        };
        let present = (0..listed.len()).filter(|&row| listed.is_valid(row));
        let equalities = present.map(|row| Ok(self.compared(Operator::Eq, ScalarValue::try_from_array(listed, row)?)));
        let either = |one, other| Arc::new(BinaryExpr::new(one, Operator::Or, other)) as _;
        Ok(equalities.collect::<Result<Vec<_>>>()?.into_iter().reduce(either))
    }

    fn return_field(&self, _: &Schema) -> Result<FieldRef> {
        Ok(Field::new("sieve", DataType::Boolean, true).into())
    }

    fn children(&self) -> Vec<&Expression> {
        vec![&self.key]
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Expression>) -> Result<Expression> {
        Ok(Self::over(children.swap_remove(0), Arc::clone(&self.keys), self.is_steady))
    }

    fn fmt_sql(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Sieve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sieve({})", self.key)
    }
}

impl PartialEq for Sieve {
    fn eq(&self, other: &Self) -> bool {
        self.key.eq(&other.key) && Arc::ptr_eq(&self.keys, &other.keys)
    }
}

impl Eq for Sieve {}

impl Hash for Sieve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

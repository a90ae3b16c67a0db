//! A scan's conditions. Each is tried only on the rows that the others have left, the most rewarding first.

use std::sync::Arc;
use std::time::Instant;

use datafusion::arrow::array::{ArrayRef, AsArray, new_null_array};
use datafusion::arrow::buffer::BooleanBuffer;
use datafusion::arrow::datatypes::{Schema, SchemaRef};
use datafusion::common::ScalarValue;
use datafusion::error::Result;
use datafusion::physical_expr::conjunction;
use datafusion::physical_expr::utils::{collect_columns, reassign_expr_columns};
use datafusion::physical_plan::{ColumnarValue, PhysicalExpr};

use super::batch_of;
use super::column::Codes;
use super::group::Group;
use super::picks::Picks;
use super::plain::Values;

/// How much of what was measured of a condition is kept from one window to the next.
const MEMORY: f64 = 0.9;

pub(super) struct Conditions {
    all: Vec<Condition>,
    /// How many come first and in any order. The others may fail, and keep the order that they were written in.
    movable: usize,
}

struct Condition {
    /// Over `schema`, whose columns are at `positions` among those that the scan reads.
    test: Arc<dyn PhysicalExpr>,
    schema: SchemaRef,
    positions: Vec<usize>,
    /// The verdicts on the current group's dictionary, once those have been sought.
    table: Option<Option<Table>>,
    /// The rows of the current group that have come to it.
    rows_seen: usize,
    seconds: f64,
    rows_removed: f64,
}

struct Table {
    entries: Vec<bool>,
    null: bool,
}

impl Conditions {
    /// The tests are over `columns`, by name.
    pub fn new(safe: Vec<Arc<dyn PhysicalExpr>>, risky: Vec<Arc<dyn PhysicalExpr>>, columns: &Schema) -> Result<Self> {
        let positions_of = |test: &Arc<dyn PhysicalExpr>| {
            let positions = collect_columns(test).into_iter().map(|column| columns.index_of(column.name()));
            let mut positions = positions.collect::<Result<Vec<_>, _>>()?;
            positions.sort_unstable();
            Result::<_>::Ok(positions)
        };
        let mut merged: Vec<(Vec<usize>, Vec<_>)> = Vec::new();
        for test in safe {
            let positions = positions_of(&test)?;
            match merged.iter_mut().find(|(known, _)| *known == positions) {
                Some((_, tests)) => tests.push(test),
                None => merged.push((positions, vec![test])),
            }
        }
        let movable = merged.len();
        for test in risky {
            merged.push((positions_of(&test)?, vec![test]));
        }
        let condition = |(positions, tests): (Vec<usize>, Vec<_>)| {
            // It is also tried on a NULL.
            let fields = positions.iter().map(|&at| columns.field(at).clone().with_nullable(true));
            let schema = Arc::new(Schema::new(Vec::from_iter(fields)));
            let test = reassign_expr_columns(conjunction(tests), &schema)?;
            Ok(Condition { test, schema, positions, table: None, rows_seen: 0, seconds: 0.0, rows_removed: 0.0 })
        };
        Ok(Self { all: merged.into_iter().map(condition).collect::<Result<_>>()?, movable })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn start_group(&mut self) {
        self.all.iter_mut().for_each(|condition| (condition.table, condition.rows_seen) = (None, 0));
    }

    /// The rows that pass, if any.
    pub async fn apply(&mut self, group: &mut Group<'_>, mut rows: Picks<'static>) -> Result<Option<Picks<'static>>> {
        // One that has not been tried costs nothing, so each gets its turn.
        let cost = |condition: &Condition| condition.seconds / (condition.rows_removed + 1.0);
        self.all[..self.movable].sort_by(|one, other| cost(one).total_cmp(&cost(other)));
        group.forget_arrays();
        for condition in &mut self.all {
            let started = Instant::now();
            let kept = condition.apply(group, &rows).await?;
            let removed = rows.len() - kept.as_ref().map_or(0, Picks::len);
            condition.seconds = condition.seconds * MEMORY + started.elapsed().as_secs_f64();
            condition.rows_removed = condition.rows_removed * MEMORY + removed as f64;
            let Some(kept) = kept else { return Ok(None) };
            if removed > 0 {
                rows = kept;
                group.forget_arrays();
            }
        }
        Ok(Some(rows))
    }
}

impl Condition {
    async fn apply(&mut self, group: &mut Group<'_>, rows: &Picks<'static>) -> Result<Option<Picks<'static>>> {
        if let [position] = self.positions[..] {
            let column = group.column(position).await?;
            self.rows_seen += rows.len();
            // While few rows get this far, trying those is less work.
            if self.table.is_none()
                && let Some(entries) = column.short_dictionary(rows)?.filter(|entries| entries.len() <= self.rows_seen)
            {
                self.table = Some(self.table_for(entries).ok());
            }
            if let Some(Some(table)) = &self.table
                && let Some(Codes { codes, nulls }) = column.codes(rows)?
            {
                let verdicts = codes.iter().map(|&code| table.entries[code as usize]);
                return Ok(match nulls {
                    Some(nulls) => {
                        rows.kept(verdicts.zip(&nulls).map(|(it, is_set)| if is_set { it } else { table.null }))
                    }
                    None => rows.kept(verdicts),
                });
            }
        }
        let verdicts = self.verdicts(group.arrays(&self.positions, rows).await?, rows.len())?;
        let count = verdicts.count_set_bits();
        let mut kept = Vec::with_capacity(count);
        match rows {
            _ if count == rows.len() => return Ok(Some(rows.clone())),
            Picks::Span(span) => kept.extend(verdicts.set_indices_u32().map(|at| span.start + at)),
            Picks::Listed(list) => kept.extend(verdicts.set_indices().map(|at| list[at])),
        }
        Ok(Picks::of(kept))
    }

    /// A failure is no verdict: the rows with that entry may be gone before their turn.
    fn table_for(&self, entries: &Values) -> Result<Table> {
        let null = self.verdicts(vec![new_null_array(self.schema.field(0).data_type(), 1)], 1)?.value(0);
        let verdicts = self.verdicts(vec![entries.pick(Picks::Span(0..entries.len() as u32), None)?], entries.len())?;
        Ok(Table { entries: verdicts.iter().collect(), null })
    }

    fn verdicts(&self, arrays: Vec<ArrayRef>, rows: usize) -> Result<BooleanBuffer> {
        Ok(match self.test.evaluate(&batch_of(&self.schema, arrays, rows)?)? {
            ColumnarValue::Scalar(ScalarValue::Boolean(Some(true))) => BooleanBuffer::new_set(rows),
            ColumnarValue::Scalar(_) => BooleanBuffer::new_unset(rows),
            ColumnarValue::Array(each) => match each.nulls() {
                Some(nulls) => each.as_boolean().values() & nulls.inner(),
                None => each.as_boolean().values().clone(),
            },
        })
    }
}

//! One file of a scan: the scan's expressions are bound to its columns, and its rows are read.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::compute::BatchCoalescer;
use datafusion::arrow::datatypes::{Schema, SchemaRef};
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::parquet::RowGroupAccess;
use datafusion::error::{DataFusionError, Result};
use datafusion::execution::TryEmitter;
use datafusion::parquet::arrow::parquet_column;
use datafusion::parquet::file::metadata::ParquetMetaData;
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::utils::{collect_columns, reassign_expr_columns};
use datafusion::physical_expr_adapter::{PhysicalExprAdapterFactory, replace_columns_with_literals};
use datafusion::physical_plan::metrics::MetricBuilder;

use super::conditions::Conditions;
use super::group::{Group, Wanted};
use super::page::Shape;
use super::picks::Picks;
use super::plain::Layout;
use super::pruning::prune;
use super::{FlatSource, ROWS_EXAMINED, batch_of, damaged};
use crate::catalog::parquet::adapter::CaseBlindAdapterFactory;
use crate::memory;

/// After this many windows without a batch, other tasks get their turn.
const SILENT_WINDOWS: usize = 16;

pub(super) async fn read(
    source: &FlatSource,
    task: usize,
    file: PartitionedFile,
    batches: &mut TryEmitter<RecordBatch, DataFusionError>,
) -> Result<()> {
    let mut bytes = source.readers.create_reader(task, file.clone(), None, &source.metrics)?;
    let footer = bytes.get_metadata(None).await?;
    let Bound { wanted, mut conditions, pruning, inputs, output } = Bound::new(source, &file, &footer)?;
    let plan = prune(&file, &footer, pruning, (&source.metrics, task));
    let examined = MetricBuilder::new(&source.metrics).counter(ROWS_EXAMINED, task);
    let mut passed = BatchCoalescer::new(Arc::clone(&inputs.schema), source.batch_rows)
        .with_biggest_coalesce_batch_size(Some(source.batch_rows / 4));
    let mut silent_windows = 0;
    for (index, access) in plan.into_inner().into_iter().enumerate() {
        let selection = match access {
            RowGroupAccess::Skip => continue,
            RowGroupAccess::Scan => None,
            RowGroupAccess::Selection(selection) => Some(selection),
        };
        let mut group = Group::new(&mut *bytes, (&footer, index), selection, &wanted);
        conditions.start_group();
        let mut windows = group.windows(source.batch_rows as u32).into_iter().peekable();
        while let Some(window) = windows.next() {
            examined.add(window.len());
            if let Some(rows) = conditions.apply(&mut group, Picks::Span(window)).await? {
                let batch = batch_of(&inputs.schema, group.arrays(&inputs.positions, &rows).await?, rows.len())?;
                if conditions.is_empty() {
                    batches.emit(output.of(&batch)?).await;
                    continue;
                }
                if batch.num_rows() > source.batch_rows / 4 {
                    // It would otherwise be copied behind what is waiting.
                    passed.finish_buffered_batch()?;
                }
                passed.push_batch(batch)?;
            }
            if windows.peek().is_none() {
                passed.finish_buffered_batch()?;
            }
            silent_windows += 1;
            while let Some(batch) = passed.next_completed_batch() {
                batches.emit(output.of(&batch)?).await;
                silent_windows = 0;
            }
            if silent_windows == SILENT_WINDOWS {
                silent_windows = 0;
                memory::check()?;
                tokio::task::yield_now().await;
            }
        }
    }
    Ok(())
}

struct Bound {
    wanted: Vec<Wanted>,
    conditions: Conditions,
    /// Over all of the file's columns.
    pruning: Option<Arc<dyn PhysicalExpr>>,
    inputs: Inputs,
    output: Output,
}

struct Output {
    projection: ProjectionExprs,
    /// The scan's, which may allow NULLs where the file does not.
    schema: SchemaRef,
}

impl Output {
    fn of(&self, inputs: &RecordBatch) -> Result<RecordBatch> {
        let columns = self.projection.iter().map(|column| column.expr.evaluate(inputs)?.into_array(inputs.num_rows()));
        batch_of(&self.schema, columns.collect::<Result<_>>()?, inputs.num_rows())
    }
}

/// The columns that the output is computed from, and their positions among those that are wanted.
struct Inputs {
    schema: SchemaRef,
    positions: Vec<usize>,
}

impl Bound {
    fn new(source: &FlatSource, file: &PartitionedFile, footer: &ParquetMetaData) -> Result<Self> {
        let (table, stored) = (&source.schema, file.arrow_schema.as_ref().expect("planning gave each file its types"));
        let keys = table.table_partition_cols().iter().map(|field| field.name().as_str());
        let constants = HashMap::<_, _>::from_iter(keys.zip(&file.partition_values));
        let adapter = CaseBlindAdapterFactory.create(Arc::clone(table.file_schema()), Arc::clone(stored))?;
        let bind =
            |expr| reassign_expr_columns(adapter.rewrite(replace_columns_with_literals(expr, &constants)?)?, stored);
        let (safe, risky) = source.conditions.split_at(source.safe_conditions);
        let [safe, risky] = [safe, risky].map(|tests| tests.iter().cloned().map(bind).collect::<Result<Vec<_>>>());
        let (safe, risky, projection) = (safe?, risky?, source.projection.clone().try_map_exprs(bind)?);

        let outputs = projection.column_indices();
        let tested = safe.iter().chain(&risky).flat_map(collect_columns).map(|column| column.index());
        let read = Vec::from_iter(BTreeSet::from_iter(tested.chain(outputs.iter().copied())));
        let positions = outputs.iter().map(|column| read.partition_point(|other| other < column)).collect();
        let inputs = Inputs { schema: Arc::new(stored.project(&outputs)?), positions };
        let projection = projection.try_map_exprs(|expr| reassign_expr_columns(expr, &inputs.schema))?;
        Ok(Self {
            wanted: read.iter().map(|&column| wanted(footer, stored, column)).collect::<Result<_>>()?,
            conditions: Conditions::new(safe, risky, &stored.project(&read)?)?,
            pruning: source.pruning.clone().map(bind).transpose()?,
            output: Output { projection, schema: Arc::clone(&source.output) },
            inputs,
        })
    }
}

fn wanted(footer: &ParquetMetaData, stored: &Schema, column: usize) -> Result<Wanted> {
    let (leaves, field) = (footer.file_metadata().schema_descr(), stored.field(column));
    let (leaf, _) = parquet_column(leaves, stored, field.name()).ok_or_else(damaged)?;
    let (column, data_type) = (leaves.column(leaf), field.data_type().clone());
    let layout = Layout::of(&column, &data_type).ok_or_else(damaged)?;
    Ok(Wanted { leaf, shape: Shape { layout, data_type, is_optional: column.max_def_level() > 0 } })
}

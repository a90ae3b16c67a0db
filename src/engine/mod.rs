//! Runs a logical plan on DataFusion, and reports it as job events.
//!
//! Invariant: nothing here knows about sessions. A job is told its statement's id, and its events
//! carry that id whichever thread they come from.

mod guess;
mod inlet;
mod interrupt;
mod job;
mod meter;
mod planning;
mod pool;
mod probe;
mod retry;
mod sampler;
mod scan;
mod shape;
mod sink;
mod spill;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use datafusion::arrow::datatypes::SchemaRef;
use datafusion::execution::disk_manager::DiskManager;
use datafusion::execution::runtime_env::{RuntimeEnv, RuntimeEnvBuilder};
use datafusion::execution::{SendableRecordBatchStream, SessionState, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::{ExecutionPlan, displayable, execute_stream};
use datafusion::prelude::SessionConfig;
use tokio_util::sync::CancellationToken;
use tracing::trace;

pub use self::job::Job;
use self::pool::{JobPool, SharedMemory};
pub use self::retry::Retry;
use self::sampler::Sampler;
use self::scan::TableNames;
use self::sink::Sink;
use self::spill::{SpillFolder, SpillSpace};
use crate::catalog::Write;
use crate::error::Result;
use crate::memory::{Budget, Releaser};
use crate::progress::events::{JobEvents, JobId};
use crate::settings::Bytes;
use crate::values::TimeZone;

/// A task with little memory has smaller batches: one row for this many of its bytes.
const TASK_BYTES_PER_ROW: usize = 16 << 10;
/// With less than this for each, a stage has fewer tasks than there are cores.
const LEAST_TASK_BYTES: usize = 16 << 20;
/// What a merge is allowed for each run that it reads at once.
const RUN_BYTES: usize = 6 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most tasks in a stage.
    pub cores: usize,
    pub server_memory: Bytes,
    pub statement_memory: Bytes,
    pub spill_space: Bytes,
}

pub struct MemoryUse {
    pub reserved: Bytes,
    pub limit: Bytes,
}

pub struct Engine {
    /// Holds no functions and no catalog, so that a statement's copy of it is cheap.
    template: SessionState,
    cores: usize,
    budget: Budget,
    memory: Arc<SharedMemory>,
    spill_folder: Arc<SpillFolder>,
    events: Arc<dyn JobEvents>,
    sampler: Sampler,
    _releaser: Releaser,
}

/// A query that is ready to run, once.
pub struct Plan {
    origin: Box<Origin>,
    physical: Arc<dyn ExecutionPlan>,
}

/// What a job was planned from. Its tables keep their files on disk for as long as the job may read them.
struct Origin {
    logical: LogicalPlan,
    state: SessionState,
    job_number: u32,
}

impl Engine {
    pub fn new(spill_folder: &Path, limits: Limits, events: Arc<dyn JobEvents>) -> Result<Self> {
        meter::follow_spawned_tasks();
        let runtime = RuntimeEnvBuilder::new().with_object_list_cache_limit(0);
        let statement = Bytes(limits.statement_memory.0.min(limits.server_memory.0));
        let tasks = (statement.0 / LEAST_TASK_BYTES).clamp(1, limits.cores);
        let batch_rows = (statement.0 / tasks / TASK_BYTES_PER_ROW).next_power_of_two().clamp(1024, 8192);
        let config = SessionConfig::new()
            .with_create_default_catalog_and_schema(false)
            .with_target_partitions(tasks)
            .with_batch_size(batch_rows);
        // The pool lets a sort's merge have what the sort had, so nothing needs setting aside for it.
        let config = config.with_sort_spill_reservation_bytes(0);
        // Two tasks that spill into one exchange would each keep a file open, and its reader wait for ever on the wrong
        // one (DataFusion's issue 24883). At this size, each file is closed after one batch.
        let config = config.set_usize("datafusion.execution.max_spill_file_size_bytes", 1);
        // Sieves do that, and also drop single rows.
        let config = config.set_bool("datafusion.optimizer.enable_join_dynamic_filter_pushdown", false);
        // The check fails a plan that is right, when only the planners' views of what may be NULL differ.
        let config = config.set_bool("datafusion.execution.skip_physical_aggregate_schema_check", true);
        let template = planning::state_builder().with_config(config).with_runtime_env(runtime.build_arc()?).build();
        Ok(Self {
            template,
            cores: limits.cores,
            budget: Budget { server: limits.server_memory, statement, tasks },
            memory: Arc::default(),
            spill_folder: Arc::new(SpillFolder::open(spill_folder, limits.spill_space)?),
            events,
            sampler: Sampler::start()?,
            _releaser: Releaser::start(limits.server_memory)?,
        })
    }

    pub fn memory(&self) -> MemoryUse {
        MemoryUse { reserved: self.memory.reserved(), limit: self.budget.server }
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    pub async fn plan(&self, logical: LogicalPlan, time_zone: TimeZone) -> Result<Plan> {
        let mut state = self.template.clone();
        state.config_mut().options_mut().execution.time_zone = Some(time_zone.to_string());
        state.mark_start_execution();
        let logical = planning::optimize(logical, &mut state)?;
        Plan::new(Box::new(Origin { logical, state, job_number: 1 })).await
    }

    /// Waits until the failed job has let go of its memory and files, and plans the same query with the remedy.
    pub async fn plan_again(&self, Retry { failed, remedy, tasks_gone }: Retry) -> Result<Plan> {
        tasks_gone.await.ok();
        let Origin { logical, state, job_number } = *failed;
        Plan::new(Box::new(Origin { logical, state: remedy.applied_to(state), job_number: job_number + 1 })).await
    }

    /// Dropping the job stops it. `stop` also reaches a task that is too busy to notice the drop.
    pub fn start(&self, plan: Plan, id: JobId, stop: &CancellationToken) -> Result<Job> {
        let (context, pool) = self.context(&plan)?;
        let launch = job::Launch {
            id,
            events: Arc::clone(&self.events),
            tables: TableNames::of(&plan.origin.logical)?,
            cores: self.cores,
            batch_rows: plan.origin.state.config().batch_size(),
            largest_batch: Arc::default(),
            pool,
            stop: stop.child_token(),
        };
        Job::start(launch, plan, context, &self.sampler)
    }

    /// Runs a plan with no probes and no events: the baseline for what watching a job costs and changes.
    pub fn start_unwatched(&self, plan: Plan) -> Result<SendableRecordBatchStream> {
        let (context, _) = self.context(&plan)?;
        Ok(execute_stream(plan.physical, context)?)
    }

    fn context(&self, plan: &Plan) -> Result<(Arc<TaskContext>, Arc<JobPool>)> {
        let pool = Arc::new(JobPool::new(self.budget, Arc::clone(&self.memory)));
        let disk = DiskManager::builder()
            .with_temp_file_factory(Arc::new(SpillSpace::new(Arc::clone(&self.spill_folder))))
            .with_max_spill_merge_fan_in((self.budget.for_task() / RUN_BYTES).clamp(4, 64));
        let (memory_pool, disk_manager) = (pool.clone(), Arc::new(disk.build()?));
        let runtime = RuntimeEnv { memory_pool, disk_manager, ..RuntimeEnv::clone(self.template.runtime_env()) };
        Ok((Arc::new(TaskContext::from(&plan.origin.state).with_runtime(Arc::new(runtime))), pool))
    }
}

impl Plan {
    async fn new(origin: Box<Origin>) -> Result<Self> {
        let physical = planning::physical(&origin.logical, &origin.state).await?;
        let plan = Self { origin, physical };
        trace!("Logical plan:\n{}", plan.logical_text());
        trace!("Physical plan:\n{}", plan.physical_text());
        Ok(plan)
    }

    /// Which of its statement's jobs it will be, from 1.
    pub fn job_number(&self) -> u32 {
        self.origin.job_number
    }

    /// The plan that writes this one's rows. It gives rows without columns, one for each that it wrote.
    pub fn writing(self, write: Arc<Write>) -> Self {
        Self { physical: Arc::new(Sink::new(self.physical, write)), ..self }
    }

    pub fn schema(&self) -> SchemaRef {
        self.physical.schema()
    }

    pub fn logical_text(&self) -> String {
        self.origin.logical.display_indent().to_string()
    }

    pub fn physical_text(&self) -> String {
        displayable(self.physical.as_ref()).indent(false).to_string()
    }
}

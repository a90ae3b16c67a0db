//! Runs a logical plan on DataFusion, and reports it as job events.
//!
//! Invariant: nothing here knows about sessions. A job is told its statement's id, and its events
//! carry that id whichever thread they come from.

mod guess;
mod interrupt;
mod job;
mod memory;
mod meter;
mod planning;
mod probe;
mod sampler;
mod scan;
mod shape;
mod sink;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use datafusion::arrow::datatypes::SchemaRef;
use datafusion::execution::runtime_env::{RuntimeEnv, RuntimeEnvBuilder};
use datafusion::execution::{SendableRecordBatchStream, SessionState, SessionStateBuilder, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::{ExecutionPlan, displayable, execute_stream};
use datafusion::physical_planner::{DefaultPhysicalPlanner, PhysicalPlanner};
use datafusion::prelude::SessionConfig;
use tokio_util::sync::CancellationToken;
use tracing::trace;

pub use self::job::Job;
pub use self::memory::MemoryUse;
use self::memory::{SharedMemory, StatementPool};
use self::sampler::Sampler;
use self::scan::TableNames;
use self::sink::Sink;
use crate::catalog::Write;
use crate::error::Result;
use crate::progress::events::{JobEvents, JobId};
use crate::settings::Bytes;
use crate::values::TimeZone;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most tasks in a stage.
    pub cores: usize,
    pub server_memory: Bytes,
    pub statement_memory: Bytes,
}

pub struct Engine {
    /// Holds no functions and no catalog, so that a statement's copy of it is cheap.
    template: SessionState,
    cores: usize,
    memory: Arc<SharedMemory>,
    events: Arc<dyn JobEvents>,
    sampler: Sampler,
}

/// A query that is ready to run, once.
pub struct Plan {
    logical: LogicalPlan,
    physical: Arc<dyn ExecutionPlan>,
    state: SessionState,
}

impl Engine {
    pub fn new(spill_folder: &Path, limits: Limits, events: Arc<dyn JobEvents>) -> Result<Self> {
        meter::follow_spawned_tasks();
        let runtime = RuntimeEnvBuilder::new().with_temp_file_path(spill_folder).with_object_list_cache_limit(0);
        let config =
            SessionConfig::new().with_create_default_catalog_and_schema(false).with_target_partitions(limits.cores);
        // The check fails a plan that is right, when only the planners' views of what may be NULL differ.
        let config = config.set_bool("datafusion.execution.skip_physical_aggregate_schema_check", true);
        let template = SessionStateBuilder::new().with_config(config).with_runtime_env(runtime.build_arc()?).build();
        Ok(Self {
            template,
            cores: limits.cores,
            memory: Arc::new(SharedMemory::new(limits)),
            events,
            sampler: Sampler::start()?,
        })
    }

    pub fn memory(&self) -> MemoryUse {
        self.memory.in_use()
    }

    pub async fn plan(&self, logical: LogicalPlan, time_zone: TimeZone) -> Result<Plan> {
        let mut state = self.template.clone();
        state.config_mut().options_mut().execution.time_zone = Some(time_zone.to_string());
        state.mark_start_execution();
        let analyzed = state.analyzer().execute_and_check(logical, state.config_options(), |_, _| ())?;
        let logical = state.optimizer().optimize(analyzed, &state, |_, _| ())?;
        if planning::is_small(&logical)? {
            state.config_mut().options_mut().execution.target_partitions = 1;
        }
        let physical = DefaultPhysicalPlanner::default().create_physical_plan(&logical, &state).await?;
        let physical = planning::thin_tested_sides(planning::sort_under_large_limits(physical)?)?;
        let plan = Plan { logical, physical, state };
        trace!("Logical plan:\n{}", plan.logical_text());
        trace!("Physical plan:\n{}", plan.physical_text());
        Ok(plan)
    }

    /// Dropping the job stops it. `stop` also reaches a task that is too busy to notice the drop.
    pub fn start(&self, plan: Plan, id: JobId, stop: &CancellationToken) -> Result<Job> {
        let (context, pool) = self.context(&plan);
        let launch = job::Launch {
            id,
            events: Arc::clone(&self.events),
            tables: TableNames::of(&plan.logical)?,
            cores: self.cores,
            pool,
            stop: stop.child_token(),
        };
        Job::start(launch, plan, context, &self.sampler)
    }

    /// Runs a plan with no probes and no events: the baseline for what watching a job costs and changes.
    pub fn start_unwatched(&self, plan: Plan) -> Result<SendableRecordBatchStream> {
        let (context, _) = self.context(&plan);
        Ok(execute_stream(plan.physical, context)?)
    }

    fn context(&self, plan: &Plan) -> (Arc<TaskContext>, Arc<StatementPool>) {
        let pool = Arc::new(StatementPool::new(Arc::clone(&self.memory)));
        let runtime = RuntimeEnv { memory_pool: pool.clone(), ..RuntimeEnv::clone(self.template.runtime_env()) };
        (Arc::new(TaskContext::from(&plan.state).with_runtime(Arc::new(runtime))), pool)
    }
}

impl Plan {
    /// The plan that writes this one's rows. It gives rows without columns, one for each that it wrote.
    pub fn writing(self, write: Arc<Write>) -> Self {
        Self { physical: Arc::new(Sink::new(self.physical, write)), ..self }
    }

    pub fn schema(&self) -> SchemaRef {
        self.physical.schema()
    }

    pub fn logical_text(&self) -> String {
        self.logical.display_indent().to_string()
    }

    pub fn physical_text(&self) -> String {
        displayable(self.physical.as_ref()).indent(false).to_string()
    }
}

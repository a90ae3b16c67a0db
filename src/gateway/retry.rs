//! A statement's jobs: the first, and another if that ran out of memory and a different plan may not.

use tracing::info;

use super::{Gateway, Operation};
use crate::engine::{Job, Plan};
use crate::error::{Error, Result};
use crate::progress::events::JobId;

impl Gateway {
    pub(super) fn launch(&self, operation: &Operation, plan: Plan) -> Result<Job> {
        operation.statement().start_job(plan.physical_text());
        let id = JobId { statement: operation.handle().id, number: plan.job_number() };
        self.parts.engine.start(plan, id, operation.ended())
    }

    /// The plan to run after `job` failed with `error`, or else that error. By then the job's tasks are gone.
    pub(super) async fn plan_retry(&self, operation: &Operation, job: Job, error: Error) -> Result<Plan> {
        let Some(retry) = job.into_retry(&error) else { return Err(error) };
        if !operation.state().is_working() {
            return Err(error.and("It cannot be retried with another plan, because rows have been delivered."));
        }
        let remedy = retry.remedy();
        let plan = self.parts.engine.plan_again(retry).await?;
        info!("{remedy}, as job {}", plan.job_number());
        operation.results().clear();
        Ok(plan)
    }

    /// Runs a job to its end, and returns it with the number of its rows. `amend` is given the plan of each retry.
    pub(super) async fn drain_job(
        &self,
        operation: &Operation,
        mut job: Job,
        amend: impl Fn(Plan) -> Result<Plan>,
    ) -> Result<(Job, u64)> {
        let mut rows = 0;
        loop {
            match job.next().await {
                Ok(Some(batch)) => rows += batch.num_rows() as u64,
                Ok(None) => return Ok((job, rows)),
                Err(error) => {
                    let plan = amend(self.plan_retry(operation, job, error).await?)?;
                    (job, rows) = (self.launch(operation, plan)?, 0);
                }
            }
        }
    }
}

//! A snapshot as `TProgressUpdateResp`: the table and bar that beeline redraws in place.

use super::wire::{TJobExecutionStatus, TOperationState, TProgressUpdateResp};
use crate::gateway::Operation;
use crate::progress::table::{HEADER, footer, rows};

/// Beeline shows either live log lines or the bar, and the first table that it gets decides for the bar.
pub(super) fn is_shown(operation: &Operation) -> bool {
    !operation.client().is_jdbc || operation.options().in_place_progress
}

pub(super) fn frame(operation: &Operation, state: TOperationState) -> Option<TProgressUpdateResp> {
    let status = match state {
        TOperationState::RUNNING_STATE => TJobExecutionStatus::IN_PROGRESS,
        _ if operation.claim_final_frame() => TJobExecutionStatus::COMPLETE,
        // Beeline 2.3 polls before every row, and would draw each repeat over the result.
        _ if operation.client().is_jdbc => return None,
        _ => TJobExecutionStatus::NOT_AVAILABLE,
    };
    let snapshot = operation.progress();
    let is_finished = state == TOperationState::FINISHED_STATE;
    Some(TProgressUpdateResp {
        header_names: HEADER.map(String::from).into(),
        rows: rows(&snapshot.stages),
        progressed_percentage: if is_finished { 1.0 } else { snapshot.fraction.min(0.9999) }.into(),
        status,
        footer_summary: footer(&snapshot),
        start_time: operation.statement().create_time() as i64,
    })
}

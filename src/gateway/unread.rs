//! Bounds the memory of all the results that wait for their clients.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use tracing::info;

use super::{Gateway, Operation};
use crate::error::ErrorKind;

/// A client that has fetched within this time is taken to be at it still.
const BETWEEN_FETCHES: Duration = Duration::from_secs(10);

impl Gateway {
    /// `spared` has just come to hold its own result.
    pub(super) fn limit_results(&self, spared: &Operation) {
        let is_other = |operation: &Operation| operation.handle().id != spared.handle().id;
        let is_being_fetched = |it: &Operation| {
            it.fetches().1 > 0 && it.idle_since().is_none_or(|since| since.elapsed() < BETWEEN_FETCHES)
        };
        self.drop_results(|operation| is_other(operation) && !is_being_fetched(operation));
        self.drop_results(is_other);
    }

    /// Past the limit, drops such results of whoever has the most, those first that have been left alone the longest.
    fn drop_results(&self, may_go: impl Fn(&Operation) -> bool) {
        let limit = self.result_memory.limit();
        if self.result_memory.held() <= limit.0 {
            return;
        }
        let operations = self.all_operations();
        let mut by_user = HashMap::<&str, (usize, Vec<_>)>::new();
        for operation in operations.iter().filter(|operation| operation.results().held() > 0 && may_go(operation)) {
            if let Some(since) = operation.idle_since() {
                let (held, idle) = by_user.entry(operation.session().user()).or_default();
                *held += operation.results().held();
                idle.push((since, operation));
            }
        }
        by_user.values_mut().for_each(|(_, idle)| idle.sort_unstable_by_key(|(since, _)| Reverse(*since)));
        let error = ErrorKind::NoRoom.error(format!(
            "The result was dropped, because the results that wait for their clients passed \
             tailgate.result.memory.limit ({limit}). Run the query again, and fetch or close each result."
        ));
        // Some way below the limit, so that the next statements need not search again.
        while self.result_memory.held() > limit.0 / 8 * 7 {
            let largest = by_user.values_mut().filter(|(_, idle)| !idle.is_empty()).max_by_key(|(held, _)| *held);
            let Some((held, Some((_, operation)))) = largest.map(|(held, idle)| (held, idle.pop())) else { return };
            *held = held.saturating_sub(operation.results().held());
            let (id, user) = (operation.handle().id, operation.session().user());
            info!(parent: None, "dropped the result of statement {id} of {user}: see tailgate.result.memory.limit");
            operation.interrupt(error.clone());
            operation.results().end(Err(error.clone()));
        }
    }
}

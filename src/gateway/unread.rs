//! Bounds the memory of all the results that wait for their clients.

use std::cmp::Reverse;
use std::collections::HashMap;

use tracing::info;

use super::{Gateway, Operation};
use crate::error::ErrorKind;

impl Gateway {
    /// Past the limit, drops results of whoever holds the most, those first that have been left alone the longest.
    /// `spared` has just come to hold its own.
    pub(super) fn limit_results(&self, spared: &Operation) {
        let limit = self.result_memory.limit();
        if self.result_memory.held() <= limit.0 {
            return;
        }
        let operations = self.all_operations();
        let mut by_user = HashMap::<&str, (usize, Vec<_>)>::new();
        for operation in operations.iter().filter(|operation| operation.results().held() > 0) {
            let (held, idle) = by_user.entry(operation.session().user()).or_default();
            *held += operation.results().held();
            let since = operation.idle_since().filter(|_| operation.handle().id != spared.handle().id);
            idle.extend(since.map(|since| (since, operation)));
        }
        by_user.values_mut().for_each(|(_, idle)| idle.sort_unstable_by_key(|(since, _)| Reverse(*since)));
        let error = ErrorKind::NoRoom.error(format!(
            "The result was dropped, because the results that wait for their clients passed \
             tailgate.result.memory.limit ({limit}). Run the query again, and fetch or close each result."
        ));
        // Some way below the limit, so that the next statements need not search again.
        while self.result_memory.held() > limit.0 / 8 * 7 {
            let largest = by_user.values_mut().max_by_key(|(held, _)| *held);
            let Some((held, Some((_, operation)))) = largest.map(|(held, idle)| (held, idle.pop())) else { return };
            *held = held.saturating_sub(operation.results().held());
            let (id, user) = (operation.handle().id, operation.session().user());
            info!(parent: None, "dropped the result of statement {id} of {user}: see tailgate.result.memory.limit");
            operation.interrupt(error.clone());
            operation.results().end(Err(error.clone()));
        }
    }
}

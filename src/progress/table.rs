//! A snapshot as the table that beeline redraws in place, and that Kyuubi's REST API gives too.

use super::{Snapshot, StageSnapshot, Tasks, phrases};

/// Beeline formats exactly nine cells, and fails the user's statement if there are fewer.
pub const HEADER: [&str; 9] =
    ["STAGES", "PROGRESS", "STATUS", "TOTAL", "COMPLETED", "RUNNING", "PENDING", "FAILED", "KILLED"];
/// Beeline does not cut cells, and a line that wraps breaks its redraw.
const NAME_WIDTH: usize = 16;
const FOOTER_WIDTH: usize = 15;
/// With its seven other lines, the frame then fits a terminal of 24.
const MAX_ROWS: usize = 16;

/// Always as many rows for one job, since a shorter frame would leave lines of the last one behind.
pub fn rows(stages: &[StageSnapshot]) -> Vec<Vec<String>> {
    let own = |stage: &StageSnapshot| row(&stage.name, stage.fraction, stage.tasks);
    if stages.len() <= MAX_ROWS {
        return stages.iter().map(own).collect();
    }
    // A window that follows the work, with the stages outside it summed in one row.
    let first_unfinished = stages.iter().position(|stage| stage.tasks.done < stage.tasks.total).unwrap_or(stages.len());
    let start = first_unfinished.min(stages.len() - (MAX_ROWS - 1));
    let (before, (shown, after)) = (&stages[..start], stages[start..].split_at(MAX_ROWS - 1));
    let (others, count) = (before.iter().chain(after), before.len() + after.len());
    let fraction = others.clone().map(|stage| stage.fraction).sum::<f64>() / count as f64;
    let rest = row(&format!("{count} other stages"), fraction, others.map(|stage| stage.tasks).sum());
    shown.iter().map(own).chain([rest]).collect()
}

fn row(name: &str, fraction: f64, tasks: Tasks) -> Vec<String> {
    let status = match tasks {
        Tasks { failed: 1.., .. } => "FAILED",
        Tasks { killed: 1.., .. } => "KILLED",
        _ if tasks.done == tasks.total => "SUCCEEDED",
        _ if tasks.running + tasks.done > 0 && fraction >= 0.01 => "RUNNING",
        _ => "WAITING",
    };
    // A table's name is the user's text, and this goes straight to a terminal.
    let name: String = name.chars().map(|c| if c.is_control() { '?' } else { c }).take(NAME_WIDTH).collect();
    let counts = [tasks.total, tasks.done, tasks.running, tasks.pending(), tasks.failed, tasks.killed];
    let words = [format!("{name:<NAME_WIDTH$}"), format!("{}%", (fraction * 100.0) as u8), status.to_owned()];
    words.into_iter().chain(counts.map(|count| count.to_string())).collect()
}

pub fn footer(snapshot: &Snapshot) -> String {
    let done = snapshot.stages.iter().filter(|stage| stage.tasks.done == stage.tasks.total).count();
    let Some(time_left) = phrases::time_left(snapshot) else {
        return format!("STAGES: {done:02}/{:02}", snapshot.stages.len());
    };
    match time_left.trim_start_matches("about ") {
        words if words.len() <= FOOTER_WIDTH => words.to_owned(),
        // Of two units, the larger.
        words => words.split_inclusive(' ').take(2).chain(["left"]).collect(),
    }
}

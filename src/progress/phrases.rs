//! Figures in words, for a person at a prompt.

use std::time::Duration;

use super::{Snapshot, StageSnapshot};
use crate::settings::Bytes;

/// `0.4 ms`, `37 ms`, `4.2 s`, `3 min 5 s` or `2 h 10 min`.
pub fn duration(duration: Duration) -> String {
    match (duration.as_millis(), duration.as_secs()) {
        (..10, _) => format!("{:.1} ms", duration.as_secs_f64() * 1e3),
        (millis @ ..1000, _) => format!("{millis} ms"),
        (_, ..60) => format!("{:.1} s", duration.as_secs_f64()),
        (_, seconds @ ..3600) => format!("{} min {} s", seconds / 60, seconds % 60),
        (_, seconds) => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// `1 row`, `9500 rows`, `12.5K rows` or `6.0M rows`.
pub fn count(number: u64, noun: &str) -> String {
    match number {
        1 => format!("1 {noun}"),
        ..10_000 => format!("{number} {noun}s"),
        _ => {
            let power = (number.ilog10() / 3).min(4);
            let unit = ["K", "M", "B", "T"][power as usize - 1];
            format!("{:.1}{unit} {noun}s", number as f64 / 1000_f64.powi(power as i32))
        }
    }
}

pub fn size(bytes: u64) -> Bytes {
    Bytes(bytes as usize)
}

/// `about 4 s left`, or `None` if there is nothing to say yet.
pub fn time_left(snapshot: &Snapshot) -> Option<String> {
    if snapshot.length_unknown {
        return Some("length unknown".into());
    }
    Some(match snapshot.remaining?.as_secs_f64().round() as u64 {
        0 => "under 1 s left".into(),
        seconds @ ..60 => format!("about {seconds} s left"),
        seconds => format!("about {} left", duration(Duration::from_secs(seconds))),
    })
}

/// `read 6.0M rows (210.3 MiB)`
pub fn reading(snapshot: &Snapshot) -> String {
    let rows = count(snapshot.rows_read, "row");
    if snapshot.bytes_read == 0 {
        format!("read {rows}")
    } else {
        format!("read {rows} ({})", size(snapshot.bytes_read))
    }
}

/// What a job has used, for its closing summary.
pub fn totals(snapshot: &Snapshot) -> Vec<String> {
    let spilled = (snapshot.spilled_bytes > 0).then(|| format!("spilled {}", size(snapshot.spilled_bytes)));
    [reading(snapshot), format!("peak memory {}", size(snapshot.peak_memory))].into_iter().chain(spilled).collect()
}

/// `Stage 1 (scan lineitem): 2 tasks, 6.0M rows out, 1.2 s busy, ...`, for a stage's index.
pub fn stage_figures(index: usize, stage: &StageSnapshot) -> String {
    let sizes = [(stage.bytes_read, "read"), (stage.peak_memory, "peak memory"), (stage.spilled_bytes, "spilled")];
    let sizes = sizes.iter().filter(|(bytes, _)| *bytes > 0).map(|(bytes, what)| format!(", {} {what}", size(*bytes)));
    format!(
        "Stage {} ({}): {}, {} out, {} busy{}",
        index + 1,
        stage.name,
        count(stage.tasks.total as u64, "task"),
        count(stage.rows, "row"),
        duration(stage.busy),
        sizes.collect::<String>()
    )
}

/// The answer to `EXPLAIN ANALYZE`.
pub fn report(snapshot: &Snapshot, rows: u64, elapsed: Duration) -> String {
    let stages = snapshot.stages.iter().enumerate().map(|(index, stage)| stage_figures(index, stage) + "\n");
    let (stages, totals) = (stages.collect::<String>(), totals(snapshot).join(", "));
    format!("== Stages ==\n{stages}\n== Result ==\n{} in {}, {totals}\n", count(rows, "row"), duration(elapsed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short() {
        let durations =
            [400, 37_000, 4_200_000, 185_000_000, 7_800_000_000].map(|it| duration(Duration::from_micros(it)));
        assert_eq!(durations, ["0.4 ms", "37 ms", "4.2 s", "3 min 5 s", "2 h 10 min"]);
        let counts = [0, 1, 9999, 12_500, 6_001_215, 10_000_000_000].map(|number| count(number, "row"));
        assert_eq!(counts, ["0 rows", "1 row", "9999 rows", "12.5K rows", "6.0M rows", "10.0B rows"]);
    }
}

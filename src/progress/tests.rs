//! Replays the event streams in `tests/recordings`, which `cargo bench --bench engine -- record` writes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::events::{JobEvent, JobEvents, JobId, Sample};
use super::{Estimator, JobListener};
use crate::ids::{OperationId, SessionId};
use crate::oplog::{self, LogFolder, LogPosition, OperationLog};
use crate::settings::LogLevel;

fn recordings() -> Vec<(String, Vec<JobEvent>)> {
    let usual = || concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings").into();
    let folder = std::env::var_os("RECORDINGS").map_or_else(usual, PathBuf::from);
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &PathBuf| {
        std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    paths.iter().map(|path| (path.file_stem().unwrap().to_string_lossy().into(), read(path))).collect()
}

/// At each sample: the share of the job's time that had passed, the fraction, and the time remaining over the true one.
fn replay(events: &[JobEvent]) -> Vec<(f64, f64, f64)> {
    let [JobEvent::Started(plan), .., JobEvent::Ended { last, .. }] = events else { panic!("not a whole job") };
    let (mut estimator, mut points) = (Estimator::new(plan.clone()), Vec::new());
    for event in events {
        estimator.observe(event);
        if let JobEvent::Sampled(Sample { elapsed, .. }) = event {
            let remaining =
                estimator.remaining().unwrap_or_default().div_duration_f64(last.elapsed.saturating_sub(*elapsed));
            points.push((elapsed.div_duration_f64(last.elapsed), estimator.fraction(), remaining));
        }
    }
    assert_eq!((estimator.fraction(), estimator.remaining()), (1.0, None));
    points
}

#[test]
fn the_fraction_rises_at_every_sample_and_stays_below_one() {
    for (name, events) in recordings() {
        let fractions: Vec<_> = replay(&events).into_iter().map(|(_, fraction, _)| fraction).collect();
        let rises = |before: &f64, after: &f64| before < after || (before == after && *after > 0.99);
        assert!(fractions.is_sorted_by(rises) && fractions.last() < Some(&1.0), "{name}: {fractions:?}");
    }
}

#[test]
fn the_fraction_follows_the_time() {
    let (mut errors, mut remaining_errors) = (Vec::new(), Vec::new());
    for (name, events) in recordings() {
        let points = replay(&events);
        let error =
            100.0 * points.iter().map(|(time, fraction, _)| (time - fraction).abs()).sum::<f64>() / points.len() as f64;
        let at = |share: f64| points.iter().min_by(|a, b| (a.0 - share).abs().total_cmp(&(b.0 - share).abs())).unwrap();
        let gaps = [0.1, 0.3, 0.5, 0.7, 0.9].map(|share| (100.0 * (at(share).1 - at(share).0)) as i32);
        println!("{name:28} error {error:4.1}, ahead by {gaps:3?}, time remaining {:.2} of the true one", at(0.5).2);
        errors.push(error);
        remaining_errors.push((at(0.5).2 - 1.0).abs());
    }
    remaining_errors.sort_by(f64::total_cmp);
    let (mean, remaining) = (errors.iter().sum::<f64>() / errors.len() as f64, remaining_errors[errors.len() / 2]);
    println!("mean error {mean:.2}, median error of the time remaining {remaining:.2}");
    assert!(mean <= 7.0 && errors.iter().all(|error| *error <= 20.0) && remaining <= 0.25);
}

#[test]
fn nothing_moves_while_a_job_waits_for_its_reader() {
    let (_, events) = recordings().remove(0);
    let JobEvent::Started(plan) = &events[0] else { panic!("not a whole job") };
    let halfway =
        events.iter().take(events.len() / 2).rposition(|event| matches!(event, JobEvent::Sampled(_))).unwrap();
    let mut estimator = Estimator::new(plan.clone());
    events[..=halfway].iter().for_each(|event| estimator.observe(event));
    let before = (estimator.fraction(), estimator.remaining().unwrap());

    let JobEvent::Sampled(sample) = events[halfway].clone() else { panic!("not a sample") };
    estimator.observe(&JobEvent::Sampled(Sample { elapsed: Duration::from_secs(3600), ..sample }));
    assert_eq!((estimator.fraction(), estimator.remaining().unwrap()), before);
}

/// The log of a recorded job that is slowed down to last `duration`, and sampled every 50 ms.
fn log_of_job_lasting(duration: Duration) -> Vec<String> {
    oplog::install(tracing::level_filters::LevelFilter::OFF);
    let (root, id) = (tempfile::tempdir().unwrap(), JobId { statement: OperationId::generate(), number: 1 });
    let folder = LogFolder::open(root.path().into()).0.session(SessionId::generate());
    let log = Arc::new(OperationLog::create(&folder, id.statement, LogLevel::Execution, Default::default(), &()));
    let listener = Arc::new(JobListener::default());
    let progress = listener.follow(id.statement, oplog::operation_span(&log));

    let (_, events) = recordings().into_iter().min_by_key(|(_, events)| events.len()).unwrap();
    let Some(JobEvent::Ended { last, .. }) = events.last().cloned() else { panic!("not a whole job") };
    let (slowdown, mut now) = (duration.div_duration_f64(last.elapsed), Duration::ZERO);
    for event in events {
        let JobEvent::Sampled(mut sample) = event else {
            listener.post(id, event);
            continue;
        };
        let until = sample.elapsed.mul_f64(slowdown);
        while now < until {
            now += Duration::from_millis(50);
            sample.elapsed = now;
            sample.operators[0].busy_micros = now.as_micros() as u64;
            listener.post(id, JobEvent::Sampled(sample.clone()));
        }
    }
    progress.stop();
    log.read(&mut LogPosition::default(), usize::MAX)
}

#[test]
fn lines_come_once_a_second_and_then_more_slowly() {
    let lines = [0, 30, 3600].map(|seconds| log_of_job_lasting(Duration::from_secs(seconds)).len());
    assert!(matches!(lines, [3, 25..=40, 250..=330]), "{lines:?}");
}

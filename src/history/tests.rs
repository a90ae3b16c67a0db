//! Archives on a real file system, written, damaged and followed.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::*;
use crate::ids::epoch_millis;
use crate::settings::Bytes;

/// Written by the first release. Every later one must read it.
const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/archives/v1");
const ROOMY: Retention = Retention { max_age: None, max_size: Bytes(1 << 30) };

fn record(number: usize) -> Record {
    let summary = serde_json::json!({
        "id": OperationId::generate(), "sql": format!("SELECT\n  {number} AS Größe_{number}_"), "sqlIsCut": false,
        "state": if number % 10 == 3 { "FAILED" } else { "FINISHED" }, "user": format!("user{}", number % 3),
        "sessionId": uuid::Uuid::from_u128(number as u128 / 100), "client": "JDBC", "database": "default",
        "gateway": "a:1", "createTime": epoch_millis(SystemTime::now()) - 5000, "elapsedMillis": number,
        "completeTime": epoch_millis(SystemTime::now()), "progress": 1,
        "rowsRead": 0, "bytesRead": 0, "spilledBytes": 0, "peakMemory": 0,
    });
    let detail = Detail { log: vec![format!("line of {number}")], ..Detail::default() };
    Record { summary: serde_json::from_value(summary).unwrap(), detail }
}

struct Folder {
    root: TempDir,
    archive: Archive,
    history: History,
}

impl Folder {
    fn with(records: &[Record], retention: Retention) -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut archive = Archive::open(root.path().join("archive"), retention).unwrap();
        archive.append(records.to_vec()).unwrap();
        let follower = Follower::new(archive.folder().to_owned(), root.path().to_owned());
        Self { root, archive, history: History::of_archives(vec![Arc::new(follower)]) }
    }

    fn segments(&self) -> Vec<PathBuf> {
        archive::list(self.archive.folder()).unwrap().into_iter().map(|segment| segment.path).collect()
    }

    /// Oldest first, after a look at the folder.
    fn ids(&self, filter: Filter) -> Vec<OperationId> {
        self.history.followers[0].catch_up();
        self.history.search(&filter, 100_000).unwrap().statements.iter().rev().map(|summary| summary.id).collect()
    }

    fn all(&self) -> Vec<OperationId> {
        self.ids(Filter::default())
    }

    fn problems(&self) -> String {
        self.history.folders().remove(0).problems.join("\n")
    }

    /// With a time of its own, however coarse the file system's clock is.
    fn overwrite(&self, path: &PathBuf, bytes: &[u8]) {
        let later = path.metadata().unwrap().modified().unwrap() + Duration::from_secs(1);
        fs::write(path, bytes).unwrap();
        fs::File::open(path).unwrap().set_modified(later).unwrap();
    }
}

fn ids<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<OperationId> {
    records.into_iter().map(|record| record.summary.id).collect()
}

fn archived(history: &History, id: OperationId) -> Record {
    let Some(Found::Archived(record)) = history.find(id).unwrap() else { panic!("{id} is not in the archive") };
    *record
}

#[test]
fn pages_follow_the_order_of_arrival_whatever_the_order_of_ending() {
    let records = Vec::from_iter((0..3000).map(record));
    let shuffled = Vec::from_iter((0..3000).map(|at| records[at * 1237 % 3000].clone()));
    let folder = Folder::with(&shuffled, Retention { max_size: Bytes(6 << 20), ..ROOMY });
    assert!(folder.segments().len() > 1);
    assert_eq!(folder.all(), ids(&records));

    let (mut paged, mut before) = (Vec::new(), None);
    for _ in 0..3 {
        let page = folder.history.search(&Filter { before, ..Filter::default() }, 1000).unwrap();
        paged.extend(page.statements.iter().map(|summary| summary.id));
        before = page.next;
    }
    assert_eq!((paged, before), (ids(records.iter().rev()), None));
    assert_eq!(archived(&folder.history, records[1777].summary.id), records[1777]);
    assert!(folder.history.find(OperationId::generate()).unwrap().is_none());
}

#[test]
fn filters_agree_with_a_plain_scan() {
    let mut records = Vec::from_iter((0..2500).map(record));
    records[7].summary.sql += &format!("{} far_in", " x".repeat(5000));
    let folder = Folder::with(&records, ROOMY);
    let search = |text: &str| folder.ids(Filter { search: text.into(), ..Filter::default() });
    assert_eq!(search("select 2001  as GRÖßE_"), ids(&records[2001..2002]));
    assert_eq!(search("FAR_IN"), ids(&records[7..8]));
    assert_eq!(search("_select"), []);
    assert_eq!(search(&records[5].summary.id.to_string()), ids(&records[5..6]));
    assert_eq!(search(&records[250].summary.session_id.to_string()), ids(&records[200..300]));

    let filter =
        Filter { search: "_1".into(), user: Some("user1".into()), states: vec![StatementState::Failed], before: None };
    let is_wanted = |it: &&Record| {
        it.summary.sql.contains("_1") && it.summary.user == "user1" && it.summary.state == StatementState::Failed
    };
    assert_eq!(folder.ids(filter), ids(records.iter().filter(is_wanted)));
}

#[test]
fn a_changed_byte_or_a_torn_tail_costs_one_record_and_a_repair_brings_it_back() {
    let records = Vec::from_iter((0..3).map(record));
    let folder = Folder::with(&records, ROOMY);
    let (path, whole) = (&folder.segments()[0], fs::read(&folder.segments()[0]).unwrap());
    let mut frames = segment::Frames::open(path, 0).unwrap();
    let ends = [(); 3].map(|()| frames.next_summary().map(|_| frames.read_to as usize).unwrap());

    for at in 0..whole.len() {
        let hit = ends.iter().position(|end| at < *end).unwrap();
        let mut changed = whole.clone();
        changed[at] ^= 0x41;
        for (bytes, expected) in [(&changed[..], [&records[..hit], &records[hit + 1..]].concat())]
            .into_iter()
            .chain([(&whole[..at], records[..hit].to_vec())])
        {
            folder.overwrite(path, b"");
            assert_eq!(folder.all(), []);
            folder.overwrite(path, bytes);
            assert_eq!(folder.all(), ids(&expected), "at {at}");
            assert_eq!(folder.problems().contains("damaged"), bytes.len() == whole.len(), "at {at}");
            folder.overwrite(path, &whole);
            assert_eq!((folder.all(), folder.problems()), (ids(&records), String::new()), "at {at}");
        }
    }
}

#[test]
fn a_part_that_was_read_is_not_read_again() {
    let records = Vec::from_iter((0..20).map(record));
    let mut folder = Folder::with(&records[..10], ROOMY);
    let path = &folder.segments()[0];
    fs::write(path, [b"damaged", &fs::read(path).unwrap()[7..]].concat()).unwrap();
    assert_eq!(folder.all().len(), 9);
    fs::write(path, vec![0; path.metadata().unwrap().len() as usize]).unwrap();
    folder.archive.append(records[10..].to_vec()).unwrap();
    assert_eq!(folder.all(), ids(&records[1..]));
    assert!(folder.history.find(records[1].summary.id).err().unwrap().message().contains("is damaged"));
}

#[test]
fn a_lost_folder_keeps_its_statements_and_foreign_files_are_left_alone() {
    let records = Vec::from_iter((0..5).map(record));
    let mut folder = Folder::with(&records, ROOMY);
    let (archive, away) = (folder.archive.folder().to_owned(), folder.root.path().join("away"));
    fs::write(archive.join("notes.txt"), "foreign").unwrap();
    fs::create_dir(archive.join("folder.v1.statements")).unwrap();
    assert_eq!((folder.all(), folder.problems()), (ids(&records), String::new()));

    fs::rename(&archive, &away).unwrap();
    assert_eq!(folder.all(), ids(&records));
    assert!(folder.problems().contains("cannot be listed"));
    fs::rename(&away, &archive).unwrap();
    fs::write(archive.join("later.v2.statements"), "unknown").unwrap();
    assert_eq!(folder.all(), ids(&records));
    assert!(folder.problems().contains("needs a newer Tailgate"));

    fs::remove_dir_all(&archive).unwrap();
    let next = record(5);
    folder.archive.append([next.clone()]).unwrap();
    assert_eq!(folder.all(), [next.summary.id]);
}

#[test]
fn retention_keeps_the_newest_within_its_size_and_its_age() {
    let records = Vec::from_iter((0..2000).map(record));
    let hour = Duration::from_secs(3600);
    let mut folder = Folder::with(&records, Retention { max_age: Some(hour), max_size: Bytes(200_000) });
    let kept = folder.all();
    let bytes = folder.history.folders()[0].bytes;
    assert!((140_000..201_000).contains(&bytes), "{bytes}");
    assert!(ids(&records).ends_with(&kept));

    let segments = folder.segments();
    fs::write(folder.archive.folder().join("notes.txt"), "foreign").unwrap();
    for path in segments[..2].iter().chain([&folder.archive.folder().join("notes.txt")]) {
        fs::File::open(path).unwrap().set_modified(SystemTime::now() - 2 * hour).unwrap();
    }
    folder.archive = Archive::open(folder.archive.folder().into(), Retention { max_age: Some(hour), ..ROOMY }).unwrap();
    folder.archive.tidy_if_due();
    assert_eq!(folder.segments(), segments[2..]);
    assert!(folder.all().len() < kept.len() && folder.archive.folder().join("notes.txt").exists());
}

#[test]
fn activity_counts_each_statement_once_and_spreads_its_time() {
    let folder = Folder::with(&Vec::from_iter((1..=1000).map(record)), ROOMY);
    fs::copy(&folder.segments()[0], folder.archive.folder().join("backup.v1.statements")).unwrap();
    folder.all();
    let activity = folder.history.activity(Duration::from_secs(600), None).unwrap();
    let total = &activity.total;
    assert_eq!((total.finished, total.failed, total.stopped), (900, 100, 0));
    assert_eq!([total.median_millis, total.p95_millis, total.longest_millis], [500.0, 950.0, 1000.0].map(Some));
    assert_eq!(activity.steps.iter().map(|step| step.finished).sum::<u64>(), 900);
    // 500.5 s of statements in between 590 s and 600 s.
    assert!((0.83..0.85).contains(&total.load), "{}", total.load);
    assert_eq!(folder.history.activity(Duration::from_secs(600), Some("user0")).unwrap().total.failed, 34);
}

#[test]
fn an_archive_of_version_1_opens_whole() {
    let follower = Arc::new(Follower::new(VERSION_1.into(), std::env::temp_dir()));
    follower.catch_up();
    let history = History::of_archives(vec![follower]);
    let summaries = history.search(&Filter::default(), 100).unwrap().statements;
    let records = Vec::from_iter(summaries.iter().map(|summary| archived(&history, summary.id)));
    let lines = records.iter().map(|record| serde_json::to_string(record).unwrap() + "\n");
    expect_test::expect_file![format!("{VERSION_1}.jsonl")].assert_eq(&lines.collect::<String>());
    assert!(records.iter().any(|record| !record.detail.jobs.is_empty()));
}

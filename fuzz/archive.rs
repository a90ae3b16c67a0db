//! A segment of the archive, read frame by frame and then as a history server reads it.
//!
//! Checksums would keep a fuzzer out of every frame, so an input is a recipe for a segment. `FE` separates its pieces,
//! and the first byte of each says what to make of the rest.

use std::fs;
use std::io::Cursor;
use std::sync::Arc;

use serde_json::json;
use tailgate::history::segment::{Frames, VERSION};
use tailgate::history::{Filter, Follower, History};

const SEPARATOR: u8 = 0xFE;
/// A summary, a line break, and a detail to compress.
const FRAME: u8 = b'f';
/// The same, with the detail as it is stored.
const STORED_FRAME: u8 = b's';
/// The twelve bytes of a header's lengths and body checksum.
const HEADER: u8 = b'h';

pub fn seeds() -> Vec<Vec<u8>> {
    let summary = |number: u8| {
        let id = format!("019b7e00-0000-7000-8000-00000000000{number}");
        let summary = json!({
            "id": id, "sql": "SELECT 'é'", "sqlIsCut": false, "state": "FAILED", "user": "a", "sessionId": id,
            "client": "JDBC", "database": "d", "gateway": "g:1", "createTime": 1, "startTime": 2, "completeTime": 3,
            "elapsedMillis": 1.5, "progress": 1, "rows": 1, "rowsRead": 0, "bytesRead": 0, "spilledBytes": 0,
            "peakMemory": 0, "error": {"class": "C", "sqlState": "42000", "message": "m"},
        });
        format!("{summary}\n").into_bytes()
    };
    let stage = json!({
        "number": 1, "name": "scan", "inputs": [1], "progress": 1, "busyMillis": 1, "rows": 1, "bytesRead": 1,
        "spilledBytes": 0, "peakMemory": 0, "tasks": {"total": 1, "running": 0, "done": 1, "failed": 0, "killed": 0},
    });
    let detail = json!({
        "settings": {"a": "b"}, "plan": "p", "log": ["l"],
        "jobs": [{"number": 1, "succeeded": true, "startMillis": 0, "elapsedMillis": 1, "stages": [stage]}],
        "timeline": [{"millis": 1, "progress": 1, "rowsRead": 1, "peakMemory": 1}],
    });
    let detail = detail.to_string().into_bytes();
    let pieces = [
        [vec![FRAME], summary(1), detail.clone()].concat(),
        [vec![HEADER], vec![1; 12]].concat(),
        b" \xFFTG damage".to_vec(),
        [vec![STORED_FRAME], summary(2), compressed(&detail)].concat(),
    ];
    [pieces.join(&SEPARATOR)].into_iter().chain(pieces).collect()
}

pub fn run(input: &[u8]) {
    let segment = Vec::from_iter(input.split(|byte| *byte == SEPARATOR).flat_map(piece));
    let mut frames = Frames::new(Cursor::new(&segment), 0).unwrap();
    let mut ids = Vec::new();
    while let Some((start, summary)) = frames.next_summary().unwrap() {
        assert!(start < frames.read_to && frames.read_to <= segment.len() as u64);
        frames.detail().ok();
        ids.push(summary.id);
    }

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(format!("fuzz.v{VERSION}.statements")), &segment).unwrap();
    let follower = Arc::new(Follower::new(folder.path().to_owned(), folder.path().to_owned()));
    follower.catch_up();
    let history = History::of_archives(vec![follower]);
    for search in ["", "select é"] {
        history.search(&Filter { search: search.into(), ..Filter::default() }, 2).unwrap();
    }
    for id in ids {
        assert!(!matches!(history.find(id), Ok(None)), "the index lacks {id}");
    }
}

fn piece(recipe: &[u8]) -> Vec<u8> {
    let Some((&kind, rest)) = recipe.split_first() else { return Vec::new() };
    let (summary, detail) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |at| at + 1));
    match kind {
        FRAME => frame(summary, &compressed(detail)),
        STORED_FRAME => frame(summary, detail),
        HEADER => header(rest),
        _ => rest.to_vec(),
    }
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, 1).unwrap()
}

fn frame(summary: &[u8], detail: &[u8]) -> Vec<u8> {
    let body = [summary, detail].concat();
    let numbers = [summary.len() as u32, detail.len() as u32, crc32fast::hash(&body)];
    [header(numbers.map(u32::to_le_bytes).as_flattened()), body].concat()
}

fn header(numbers: &[u8]) -> Vec<u8> {
    let start = [&[0xFF, b'T', b'G', VERSION], numbers].concat();
    [&start[..], &crc32fast::hash(&start).to_le_bytes()].concat()
}

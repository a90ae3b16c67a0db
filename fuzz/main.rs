//! Fuzz targets for the parsers that Tailgate has of its own. `fuzz/run` builds and runs them.
//!
//! A panic on any thread ends the run, as does a failed assertion here.
#![no_main]

mod allocator;
mod archive;
mod sql;
mod wire;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

struct Target {
    seeds: fn() -> Vec<Vec<u8>>,
    run: fn(&[u8]),
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match env::var("FUZZ_TARGET").as_deref() {
    Ok("sql") => Target { seeds: sql::seeds, run: sql::run },
    Ok("thrift") => Target { seeds: wire::messages, run: wire::send },
    Ok("sasl") => Target { seeds: wire::negotiations, run: wire::negotiate },
    Ok("archive") => Target { seeds: archive::seeds, run: archive::run },
    other => panic!("FUZZ_TARGET is {other:?}, which is not a target"),
});

fn write_seeds() {
    let Some(folder) = env::var_os("FUZZ_SEEDS").map(PathBuf::from) else { return };
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input| (TARGET.run)(input));

//! What the server's process holds.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::server::Server;

/// Longer than an idle thread lives, which is 10 s.
const TIME_TO_SETTLE: Duration = Duration::from_secs(15);

pub struct Usage {
    pub counts: [(&'static str, u64); 7],
    pub megabytes: u64,
}

impl Usage {
    /// Once the server has been left alone for a while. `monitor` is the host and port of its metrics.
    pub fn at_rest(server: &Server, monitor: &str) -> Self {
        std::thread::sleep(TIME_TO_SETTLE);
        let folders = ["operation_logs", "spill", "warehouse"];
        let files = folders.iter().map(|folder| server.files(&format!("home/{folder}")).len() as u64).sum();
        // The archive keeps a few open for each of its segments, and grows by design.
        let archive = server.path("home/archive").canonicalize().unwrap();
        let descriptors = server.open_files().iter().filter(|file| !file.starts_with(&archive)).count();
        let (threads, megabytes) = (server.process_status("Threads"), resident_megabytes(server));
        let metrics = metrics(monitor);
        let gauge = |name: &str| {
            let value = metrics.lines().find_map(|line| line.strip_prefix(&format!("tailgate_{name} ")));
            value.unwrap().parse().unwrap()
        };
        let counts = [
            ("Descriptors, besides the archive's", descriptors as u64),
            ("Threads", threads),
            ("Tokio tasks", gauge("tasks")),
            ("Log, spill and warehouse files", files),
            ("Sessions", gauge("sessions")),
            ("Open statements", gauge("open_statements")),
            ("Bytes held by statements and results", gauge("memory_bytes") + gauge("result_bytes")),
        ];
        Self { counts, megabytes }
    }
}

pub fn resident_megabytes(server: &Server) -> u64 {
    server.process_status("VmRSS") * 1024 / 1_000_000
}

fn metrics(monitor: &str) -> String {
    let (mut stream, mut reply) = (TcpStream::connect(monitor).unwrap(), String::new());
    write!(stream, "GET /metrics HTTP/1.1\r\nHost: {monitor}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

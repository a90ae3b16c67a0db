//! The stress trials of docs/admission.md: `cargo bench --bench stress [-- idle latency mixed]`.
//!
//! Each starts a server of its own on loopback. The figures are printed as Markdown, and a missed target fails the run.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/integration/client.rs"]
mod client;
mod idle;
mod latency;
mod mixed;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/integration/server.rs"]
mod server;
mod usage;

use std::fmt::Display;
use std::net::TcpStream;
use std::process::ExitCode;

use tailgate::hs2::wire::TOpenSessionReq;

use crate::client::{Client, V10, rpc_on};
use crate::server::Server;

type Trial = fn(&mut Report);

const TRIALS: [(&str, Trial); 3] = [("idle", idle::run), ("latency", latency::run), ("mixed", mixed::run)];

#[derive(Default)]
struct Report {
    has_missed: bool,
}

impl Report {
    fn figure(&self, what: &str, measured: impl Display) {
        println!("| {what} | {measured} | | |");
    }

    fn target(&mut self, what: &str, measured: impl Display, target: &str, is_met: bool) {
        println!("| {what} | {measured} | {target} | {} |", if is_met { "yes" } else { "**no**" });
        self.has_missed |= !is_met;
    }
}

/// A session with its socket, which stays open after the client is dropped.
fn connect(server: &Server, user: &str) -> (TcpStream, Client) {
    let stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    let (rpc, request) = (rpc_on(stream.try_clone().unwrap()), TOpenSessionReq::new(V10, user.to_owned(), None, None));
    (stream, Client::request_session(rpc, request).unwrap())
}

fn main() -> ExitCode {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    if let Some(unknown) = wanted.iter().find(|name| TRIALS.iter().all(|(known, _)| known != name)) {
        eprintln!("There is no trial {unknown}. The trials are idle, latency and mixed.");
        return ExitCode::FAILURE;
    }
    let mut report = Report::default();
    println!("| Trial | Measured | Target | Met |\n| --- | --- | --- | --- |");
    for (_, trial) in TRIALS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        trial(&mut report);
    }
    ExitCode::from(u8::from(report.has_missed))
}

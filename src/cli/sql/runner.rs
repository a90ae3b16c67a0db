//! Runs statements one after another: follows each, prints its rows, and stops at the first that fails.

use std::io::{self, BufWriter};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::interrupts::{Interrupts, SIGNALLED};
use super::output::{Format, Printer, harmless};
use super::progress::{Display, Talk};
use crate::error::{Error, ErrorKind};
use crate::hs2::client::{Connection, Status, Submitted};
use crate::progress::phrases;
use crate::sql::split_statement;

/// Tailgate holds a poll until there is news. This is for a server that does not.
const SHORTEST_POLL: Duration = Duration::from_millis(20);
const SIGINT: u8 = 2;
const SIGPIPE: u8 = 13;

pub(super) struct Runner {
    pub connection: Connection,
    pub interrupts: Interrupts,
    pub format: Format,
    pub talk: Talk,
}

/// Why a script did not run to its end.
pub(super) enum Stop {
    Failed(Error),
    Interrupted,
    /// Whoever reads the results has had enough.
    PipeClosed,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Failed(Error::io("write the result", cause)),
        }
    }
}

impl Stop {
    pub fn exit_code(self) -> ExitCode {
        match self {
            Self::Failed(_) => ExitCode::FAILURE,
            Self::Interrupted => (SIGNALLED + SIGINT).into(),
            Self::PipeClosed => (SIGNALLED + SIGPIPE).into(),
        }
    }

    /// Whether no later statement could fare better.
    pub fn is_final(&self) -> bool {
        match self {
            Self::Failed(error) => error.kind() == ErrorKind::Io,
            Self::Interrupted => false,
            Self::PipeClosed => true,
        }
    }
}

impl Runner {
    /// What stops it has been reported by the time that this returns.
    pub fn run_script(&mut self, script: &str) -> Result<(), Stop> {
        self.interrupts.forget();
        let mut rest = Some(script);
        while let Some(text) = rest.map(str::trim_start) {
            let split = split_statement(text);
            rest = split.rest;
            if split.is_blank {
                continue;
            }
            self.run(split.statement).inspect_err(|stop| match stop {
                Stop::Failed(error) => {
                    tell!("Error: {}", harmless(error.message(), true));
                    if let line @ 2.. = script[..script.len() - text.len()].matches('\n').count() + 1 {
                        tell!("That statement, with any comments above it, starts on line {line}.");
                    }
                }
                Stop::Interrupted => tell!("Interrupted."),
                Stop::PipeClosed => {}
            })?;
        }
        Ok(())
    }

    fn run(&mut self, sql: &str) -> Result<(), Stop> {
        self.go_on()?;
        let mut display = Display::new(self.talk);
        let statement = self.connection.submit(sql)?;
        self.interrupts.aim_at(Some(statement.clone()));
        let outcome = self.follow(&statement, &mut display).and_then(|written| match written {
            Some(rows) => Ok(format!("Wrote {}", phrases::count(rows as u64, "row"))),
            None => self.print(&statement, &mut display),
        });
        self.interrupts.aim_at(None);
        let closed = self.pass_on_log(&statement, &mut display).and_then(|()| self.connection.close(statement));
        display.end(outcome.as_deref().ok());
        outcome.map_err(|stop| self.go_on().err().unwrap_or(stop))?;
        Ok(closed?)
    }

    fn go_on(&self) -> Result<(), Stop> {
        if self.interrupts.has_come() { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// Returns how many rows it wrote, if it is a write.
    fn follow(&mut self, statement: &Submitted, display: &mut Display) -> Result<Option<i64>, Stop> {
        // Ctrl-C may have come while it was planned. Once it is aimed at, its state tells whether it was too late.
        if self.interrupts.has_come() {
            self.connection.cancel(statement)?;
        }
        loop {
            let asked = Instant::now();
            match self.connection.poll(statement)? {
                Status::Finished { rows_written } => return Ok(rows_written),
                Status::Running { fraction, note } => display.running(fraction, &note),
            }
            self.pass_on_log(statement, display)?;
            std::thread::sleep(SHORTEST_POLL.saturating_sub(asked.elapsed()));
        }
    }

    fn pass_on_log(&mut self, statement: &Submitted, display: &mut Display) -> Result<(), Error> {
        if self.talk != Talk::Nothing {
            self.connection.log(statement)?.iter().for_each(|line| display.log_line(line));
        }
        Ok(())
    }

    /// Returns what there is to say of it.
    fn print(&mut self, statement: &Submitted, display: &mut Display) -> Result<String, Stop> {
        let Some(shape) = self.connection.shape(statement)? else { return Ok("Done".into()) };
        let mut printer =
            Printer::new(self.format, &shape.columns, BufWriter::with_capacity(64 << 10, io::stdout().lock()));
        let mut rows = 0;
        loop {
            let page = self.connection.next_page(statement, &shape)?;
            display.fetching(rows);
            if page.rows() == 0 {
                printer.end()?;
                return Ok(phrases::count(rows, "row"));
            }
            self.go_on()?;
            printer.page(&page.columns()?, page.rows())?;
            rows += page.rows() as u64;
        }
    }
}

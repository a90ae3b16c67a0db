//! A statement's log and progress as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::sse::{Event, Sse};
use futures::{Stream, StreamExt, stream};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::failure::{Failure, Message};
use super::guard::Caller;
use super::{Site, statements};
use crate::history::{Found, Record};
use crate::oplog::LogPosition;

const PERIOD: Duration = Duration::from_millis(250);

pub(super) fn routes() -> OpenApiRouter<Arc<Site>> {
    OpenApiRouter::new().routes(routes!(statement_events))
}

/// Follows a statement until it ends.
///
/// Each `log` event is one line, with its number as its id, so `Last-Event-ID` resumes. A `progress` event comes four
/// times a second, and `end` comes last. Both hold the statement's record without its log, and `progress` has the
/// SQL and the plan only when they are new.
#[utoipa::path(get, path = "/api/v1/statements/{id}/events", tag = "statements", params(("id" = String, Path)),
    responses((status = OK, body = String, content_type = "text/event-stream"), (status = "default", body = Message)))]
async fn statement_events(
    State(site): State<Arc<Site>>,
    caller: Caller,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Sse<impl Stream<Item = Result<Event, Infallible>>>, Failure> {
    let seen = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok()).unwrap_or(0);
    let feed = Feed { position: LogPosition::default(), lines: 0, seen, jobs: None, is_behind: true };
    let found = statements::find(&site, &caller, &id).await?;
    let events = stream::unfold((feed, Some(found)), async |(mut feed, found)| {
        let (events, rest) = feed.next(found?).await;
        Some((stream::iter(events), (feed, rest)))
    });
    Ok(Sse::new(events.flatten().map(Ok)))
}

struct Feed {
    position: LogPosition,
    lines: usize,
    /// The lines that the client had before it reconnected.
    seen: usize,
    /// How many jobs the last event had.
    jobs: Option<usize>,
    is_behind: bool,
}

impl Feed {
    /// The next events, and the statement again unless they are the last.
    async fn next(&mut self, found: Found) -> (Vec<Event>, Option<Found>) {
        let statement = match found {
            Found::Live(statement) => statement,
            Found::Archived(mut record) => {
                let mut events = self.log_events(std::mem::take(&mut record.detail.log));
                events.push(record_event("end", &record));
                return (events, None);
            }
        };
        if !self.is_behind {
            tokio::time::sleep(PERIOD).await;
        }
        // Asked before the log is read, which is whole by the time that a statement has ended.
        let has_ended = statement.state().has_ended();
        let lines = statement.log().read(&mut self.position, usize::MAX);
        self.is_behind = !lines.is_empty();
        let mut events = self.log_events(lines);
        if !self.is_behind {
            let mut record = statement.record_without_log();
            if has_ended {
                return (vec![record_event("end", &record)], None);
            }
            if self.jobs.replace(record.detail.jobs.len()) == Some(record.detail.jobs.len()) {
                (record.summary.sql, record.summary.sql_is_cut, record.detail.plan) = (String::new(), true, None);
            }
            events.push(record_event("progress", &record));
        }
        (events, Some(Found::Live(statement)))
    }

    fn log_events(&mut self, lines: Vec<String>) -> Vec<Event> {
        let numbered = lines.into_iter().zip(self.lines + 1..).inspect(|(_, number)| self.lines = *number);
        let new = numbered.filter(|(_, number)| *number > self.seen);
        new.map(|(line, number)| Event::default().event("log").id(number.to_string()).data(line)).collect()
    }
}

fn record_event(name: &str, record: &Record) -> Event {
    Event::default().event(name).json_data(record).expect("a record is JSON")
}

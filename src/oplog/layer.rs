//! The `tracing` layer that sends each event to its operation's log, to the server's log, or to both.

use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::sync::{Arc, Once};

use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::subscriber::Interest;
use tracing::{Event, Level, Metadata, Span, error_span};
use tracing_log::{LogTracer, NormalizeEvent};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry, SpanRef};

use super::{OperationLog, line};
use crate::settings::LogLevel;

/// Sets up logging for the process. Only the first call has an effect.
pub fn install(server_level: LevelFilter) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let subscriber = Registry::default().with(Divert { server_level });
        tracing::subscriber::set_global_default(subscriber).expect("nothing else sets a subscriber");
        let records = if server_level == LevelFilter::TRACE { log::LevelFilter::Debug } else { log::LevelFilter::Info };
        LogTracer::builder().with_max_level(records).init().expect("nothing else sets a logger");
    });
}

/// A span whose events, and those of all spans under it, go to `log`.
pub fn operation_span(log: &Arc<OperationLog>) -> Span {
    if log.level() == LogLevel::Verbose {
        // DataFusion makes hundreds of debug records for a plan. They are not even offered until somebody asks.
        log::set_max_level(log::LevelFilter::Debug);
    }
    let span = error_span!(parent: None, "operation");
    span.with_subscriber(|(id, dispatch)| {
        if let Some(span) = dispatch.downcast_ref::<Registry>().and_then(|registry| registry.span(id)) {
            span.extensions_mut().insert(Arc::clone(log));
        }
    });
    span
}

struct Divert {
    server_level: LevelFilter,
}

impl Divert {
    fn is_for_server(&self, metadata: &Metadata<'_>, in_operation: bool) -> bool {
        let is_wanted = if in_operation {
            // A user's failed statement is a warning in its own log, and nothing for the operator to act on.
            *metadata.level() == Level::ERROR || self.server_level >= LevelFilter::DEBUG
        } else {
            is_ours(metadata) || *metadata.level() <= Level::WARN || self.server_level == LevelFilter::TRACE
        };
        is_wanted && *metadata.level() <= self.server_level
    }
}

fn is_ours(metadata: &Metadata<'_>) -> bool {
    metadata.target().starts_with("tailgate")
}

fn is_for_operation(metadata: &Metadata<'_>, log: &OperationLog) -> bool {
    let needed = match *metadata.level() {
        Level::ERROR | Level::WARN => LogLevel::Execution,
        Level::INFO if is_ours(metadata) => LogLevel::Execution,
        Level::DEBUG if is_ours(metadata) => LogLevel::Performance,
        _ if is_ours(metadata) || metadata.target().starts_with("datafusion") => LogLevel::Verbose,
        _ => return false,
    };
    log.level() >= needed
}

fn log_above(span: Option<SpanRef<'_, Registry>>) -> Option<Arc<OperationLog>> {
    span?.scope().find_map(|span| span.extensions().get().cloned())
}

impl Layer<Registry> for Divert {
    /// The answer depends on the operation, so it cannot be remembered for a call site.
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata<'_>, context: Context<'_, Registry>) -> bool {
        if metadata.is_span() {
            return is_ours(metadata);
        }
        let log = log_above(context.lookup_current());
        self.is_for_server(metadata, log.is_some()) || log.is_some_and(|log| is_for_operation(metadata, &log))
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, Registry>) {
        let record = event.normalized_metadata();
        let metadata = record.as_ref().unwrap_or(event.metadata());
        let log = log_above(context.event_span(event));
        let mut message = Message::default();
        event.record(&mut message);
        // Errors and plans may repeat a value. Our ordinary lines do not, and a secret such as `http` would spoil them.
        let may_tell = !is_ours(metadata) || *metadata.level() != Level::INFO;
        let message = log.iter().filter(|_| may_tell).fold(message.0, |message, log| log.secrets().hide(message));
        let lines = line::render(*metadata.level(), &message);
        if self.is_for_server(metadata, log.is_some()) {
            // With standard error gone, there is nowhere left to say so.
            std::io::stderr().write_all(lines.as_bytes()).ok();
        }
        if let Some(log) = log.filter(|log| is_for_operation(metadata, log)) {
            log.append(&lines);
        }
    }
}

/// An event's message, followed by its fields as `name=value`.
#[derive(Default)]
struct Message(String);

impl Visit for Message {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        let written = match field.name() {
            "message" => write!(self.0, "{value:?}"),
            name if name.starts_with("log.") => Ok(()),
            name => write!(self.0, " {name}={value:?}"),
        };
        // Some of DataFusion's plans fail to print. The line keeps what came before.
        written.ok();
    }
}

#[cfg(test)]
mod tests {
    use tracing::{Instrument, debug, info, info_span, trace};

    use super::*;
    use crate::ids::{OperationId, SessionId};
    use crate::oplog::{LogFolder, LogPosition};

    async fn messages_at(level: LogLevel) -> Vec<String> {
        install(LevelFilter::OFF);
        let root = tempfile::tempdir().unwrap();
        let folder = LogFolder::open(root.path().into()).0.session(SessionId::generate());
        let log = Arc::new(OperationLog::create(&folder, OperationId::generate(), level, Default::default(), &()));
        let work = async {
            tokio::spawn(async { info!(rows = 3, "task") }.instrument(info_span!("inner"))).await.unwrap();
            let span = Span::current();
            std::thread::spawn(move || span.in_scope(|| debug!("thread"))).join().unwrap();
            trace!("plan");
            log::debug!(target: "datafusion_optimizer", "record");
            log::debug!(target: "sqlparser", "token");
            tokio::spawn(async { info!("somebody else's") }).await.unwrap();
        };
        work.instrument(operation_span(&log)).await;
        let lines = log.read(&mut LogPosition::default(), 100);
        lines.iter().map(|line| line.split_whitespace().skip(2).collect::<Vec<_>>().join(" ")).collect()
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn each_level_adds_to_the_one_before_whatever_the_servers_level() {
        let all = ["task rows=3", "thread", "plan", "record"];
        assert_eq!(messages_at(LogLevel::None).await, all[..0]);
        assert_eq!(messages_at(LogLevel::Execution).await, all[..1]);
        assert_eq!(messages_at(LogLevel::Verbose).await, all);
        assert_eq!(messages_at(LogLevel::Performance).await, all[..2]);
    }
}

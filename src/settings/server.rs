//! The settings that only the operator can change.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use tracing::level_filters::LevelFilter;
use url::Url;

use super::Bytes;
use super::value::Period;

super::settings! {
    ServerSettings {
        /// The address to listen on (`--bind`). Beyond loopback it needs logins, or `hive.server2.authentication=NONE`.
        bind: String = ("hive.server2.thrift.bind.host", "127.0.0.1"),
        /// The one port for SASL, NOSASL and HTTP mode (`--port`). 0 picks a free one.
        port: u16 = ("hive.server2.thrift.port", "10000"),
        /// The largest request, and the longest statement once its variables are substituted.
        max_message_size: Bytes = ("hive.server2.max.message.size", "16m"),
        /// Closes a session when the connection that opened it drops. It does not apply in HTTP mode.
        close_session_on_disconnect: bool = ("hive.server2.close.session.on.disconnect", "true"),
        /// Closes a session that has had no request, and no statement at work, for this long.
        idle_session_timeout: Option<Duration> = ("hive.server2.idle.session.timeout", "6h"),
        /// Closes a statement that has ended, or waits for its reader, after this long without a request.
        idle_operation_timeout: Option<Duration> = ("hive.server2.idle.operation.timeout", "3h"),
        /// The folder of the statements' logs. Empty means `operation_logs` in the home folder.
        operation_log_folder: Option<PathBuf> = ("hive.server2.logging.operation.log.location", ""),
        /// The folder to which ended statements are appended. Empty means `archive` in the home folder.
        archive_folder: Option<PathBuf> = ("tailgate.archive.folder", ""),
        /// Removes a segment of the archive once its last statement is this old.
        archive_max_age: Option<Duration> = ("tailgate.archive.max.age", "30d"),
        /// Removes the oldest segments of the archive when all of them are larger than this.
        archive_max_size: Bytes = ("tailgate.archive.max.size", "2g"),
        /// How many connections to one port may be waiting to log in, and at most a quarter of the limit on open files.
        /// One more closes the oldest.
        max_pending_connections: NonZeroUsize = ("tailgate.connection.max.pending", "2048"),
        /// Closes a connection that takes this long to log in, to send one request, or to take any more of a reply.
        stall_timeout: Period = ("tailgate.connection.stall.timeout", "60s"),
        /// The threads that run queries, and the most tasks in a stage. `auto` is one for each core.
        cores: Option<NonZeroUsize> = ("tailgate.cores", "auto"),
        /// How long the history server waits between two looks at a folder.
        history_interval: Period = ("tailgate.history.interval", "1s"),
        /// Names that HTTP mode and the monitor accept in `Host`, besides `localhost`, addresses and this machine's name.
        allowed_hosts: Vec<String> = ("tailgate.http.allowed.hosts", ""),
        /// The level of the server's own log, on standard error. From `debug` on, it repeats the statements' logs.
        log_level: LevelFilter = ("tailgate.log.level", "info"),
        /// The memory of all statements and their results (`--memory`). `auto` is 60% of the machine's or the container's.
        memory_limit: Option<Bytes> = ("tailgate.memory.limit", "auto"),
        /// How far a query runs ahead of its reader. A result that fits can be rewound.
        result_buffer_size: Bytes = ("tailgate.result.buffer.size", "4m"),
        /// The memory of all results that wait for their clients. Past it, the user who holds the most loses the
        /// results that were left alone the longest. `auto` is a quarter of `tailgate.memory.limit`.
        result_memory_limit: Option<Bytes> = ("tailgate.result.memory.limit", "auto"),
        /// How many statements and catalog calls one session may have open, running or not.
        max_session_operations: NonZeroUsize = ("tailgate.session.max.operations", "10000"),
        /// How long running statements may go on after SIGTERM or Ctrl-C. 0 does not wait for them.
        shutdown_timeout: Option<Duration> = ("tailgate.shutdown.timeout", "30s"),
        /// The disk space for what does not fit in memory. One statement may take three quarters of it.
        spill_limit: Bytes = ("tailgate.spill.limit", "32g"),
        /// How many queries may wait for their turn. Past it, only users with less than an equal share may add one.
        max_queued_statements: usize = ("tailgate.statement.max.queued", "1024"),
        /// How many queries run at once. An eighth of these slots is kept for users who have none running.
        max_running_statements: NonZeroUsize = ("tailgate.statement.max.running", "64"),
        /// The memory of one statement. Sorts, aggregates and joins spill to stay within it, and what cannot fails.
        /// `auto` is three quarters of `tailgate.memory.limit`.
        statement_memory_limit: Option<Bytes> = ("tailgate.statement.memory.limit", "auto"),
        /// How many sessions one user may have open.
        max_user_sessions: NonZeroUsize = ("tailgate.user.max.sessions", "20000"),
        /// The port of the monitor and REST (`--web-port`). `auto` is 10099, or 8082 for the history server, and a free
        /// port if that is taken or `--port` is 0.
        web_port: Option<u16> = ("tailgate.web.port", "auto"),
        /// The address at which users reach the monitor, if that is a proxy's. Each statement's log links to it.
        web_url: Option<Url> = ("tailgate.web.url", ""),
        /// The folders besides the warehouse in which tables may be written (`--writable`).
        writable_folders: Vec<String> = ("tailgate.writable.folders", ""),
    }
}

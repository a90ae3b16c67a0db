//! `/metrics`, in the text format that Prometheus reads.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;
use tokio::runtime::Handle;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Site;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn routes() -> OpenApiRouter<Arc<Site>> {
    OpenApiRouter::new().routes(routes!(metrics))
}

/// Metrics for Prometheus.
#[utoipa::path(get, path = "/metrics", tag = "server",
    responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
async fn metrics(State(site): State<Arc<Site>>) -> impl IntoResponse {
    let mut gauges = vec![("archive_problems", "Archive folders and segments in trouble", site.current_problems())];
    if let Some(load) = site.load() {
        gauges.extend([
            ("sessions", "Open sessions", load.sessions),
            ("running_statements", "Statements that are being planned or run", load.running),
            ("queued_statements", "Statements that wait for their turn", load.queued),
            ("memory_bytes", "The working memory that statements hold", load.memory),
            ("memory_limit_bytes", "The working memory that statements may hold", load.memory_limit),
        ]);
    } else {
        let statements = site.history.folders().iter().map(|folder| folder.statements as usize).sum();
        gauges.push(("archived_statements", "Statements in the archives", statements));
    }
    if let Some(gateway) = &site.gateway {
        let tasks = gateway.task_count() + Handle::current().metrics().num_alive_tasks();
        gauges.extend([
            ("open_statements", "Statements that their clients have not closed", gateway.operation_count()),
            ("result_bytes", "The memory of results that wait for their clients", gateway.result_bytes()),
            ("tasks", "The asynchronous tasks of connections and statements", tasks),
        ]);
    }
    let mut registry = Registry::with_prefix("tailgate");
    for (name, help, value) in gauges {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    site.history.recorder().inspect(|recorder| recorder.register(&mut registry));
    let mut text = String::new();
    encode(&mut text, &registry).expect("a String takes every write");
    ([(CONTENT_TYPE, OPEN_METRICS)], text)
}

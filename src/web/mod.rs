//! The HTTP door: REST, the monitor's pages, metrics and health.
//!
//! Statements come from `history` alone, so a history server has the same routes and pages with no gateway.
//!
//! Invariant: no plan and no Thrift type appears here.

mod document;
mod events;
mod failure;
mod guard;
mod kyuubi;
mod metrics;
mod pages;
mod statements;
mod status;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Json, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use utoipa_axum::router::OpenApiRouter;

use self::failure::Failure;
use self::guard::Peer;
use crate::error::{Error, Result};
use crate::gateway::Gateway;
use crate::history::History;
use crate::net::{self, HANDSHAKE_TIMEOUT};
use crate::settings::ServerSettings;

/// What the door serves.
pub struct Site {
    pub history: History,
    /// `None` in a history server.
    pub gateway: Option<Arc<Gateway>>,
    pub settings: ServerSettings,
}

impl Site {
    /// Runs `read` away from the threads that answer clients, since it may read many files.
    async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        read: impl FnOnce(&History) -> Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let site = Arc::clone(self);
        let read = tokio::task::spawn_blocking(move || read(&site.history)).await;
        Ok(read.map_err(|cause| Error::io("read the history", cause))??)
    }
}

/// Serves until `stop`, then closes every connection.
pub async fn serve(listener: TcpListener, site: Site, stop: CancellationToken) {
    let router = router(Arc::new(site));
    net::accept(listener, stop, |stream, peer| {
        let router = TowerToHyperService::new(router.clone());
        let service = hyper::service::service_fn(move |mut request| {
            request.extensions_mut().insert(Peer(peer));
            hyper::service::Service::call(&router, request)
        });
        let mut http = http1::Builder::new();
        let connection = http
            .timer(TokioTimer::new())
            .header_read_timeout(HANDSHAKE_TIMEOUT)
            .serve_connection(TokioIo::new(stream), service);
        async { connection.await.map_err(|cause| Error::io("serve an HTTP connection", cause)) }
    })
    .await;
}

fn router(site: Arc<Site>) -> Router {
    let ours = statements::routes().merge(events::routes()).merge(status::routes()).merge(metrics::routes());
    let api = OpenApiRouter::with_openapi(document::start()).merge(ours.with_state(site.clone()));
    let api = site.gateway.iter().fold(api, |api, gateway| api.merge(kyuubi::routes().with_state(gateway.clone())));
    let (api, document) = api.split_for_parts();
    let document = get(Json(Arc::new(document::finish(document))));
    api.route("/api/v1/openapi.json", document.clone())
        .route("/openapi.json", document)
        .merge(pages::routes())
        .layer(DefaultBodyLimit::max(site.settings.max_message_size.0))
        .layer(middleware::map_response(failure::as_json))
        .layer(middleware::from_fn_with_state(site, guard::guard))
}

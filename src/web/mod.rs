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
use axum::http::Uri;
use axum::routing::get;
use axum::{Json, Router, middleware};
use futures::TryFutureExt;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use tokio_util::sync::CancellationToken;
use utoipa_axum::router::OpenApiRouter;

use self::failure::Failure;
use crate::auth::Authenticator;
use crate::error::{Error, Result};
use crate::gateway::Gateway;
use crate::history::History;
use crate::net::{self, Port};
use crate::settings::ServerSettings;

/// What the door serves.
pub struct Site {
    pub history: History,
    pub authenticator: Arc<Authenticator>,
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
pub async fn serve(port: Port, site: Site, stop: CancellationToken) {
    let router = TowerToHyperService::new(router(Arc::new(site)));
    let serve = move |stream, visit: Arc<net::Visit>| {
        let router = router.clone();
        async move {
            net::http::serve(stream, &visit, Some(visit.patience), |mut request| {
                request.extensions_mut().insert(Arc::clone(&visit));
                drop_last_slash(request.uri_mut());
                router.call(request).unwrap_or_else(|never| match never {})
            })
            .await
        }
    };
    port.serve(stop, |_, error| net::http::refusal(error), serve).await;
}

/// Kyuubi takes `sessions/` for `sessions`.
fn drop_last_slash(uri: &mut Uri) {
    if let Some(path) = uri.path().strip_suffix('/').filter(|path| path.starts_with("/api/"))
        && let Ok(shorter) = format!("{path}?{}", uri.query().unwrap_or_default()).parse()
    {
        *uri = shorter;
    }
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
        // The guard has read the body, within its own limit.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::map_response(failure::as_json))
        .layer(middleware::from_fn_with_state(site, guard::guard))
}

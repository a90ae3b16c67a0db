//! The monitor's files, which are built into the binary. Every page is one shell, which a script fills from REST.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;

const PAGES: [&str; 4] = ["/", "/running", "/sessions", "/history"];

macro_rules! assets {
    ($($content_type:literal: $($name:literal)+;)+) => {
        [$($((concat!("/assets/", $name), $content_type, include_str!(concat!("pages/", $name))),)+)+]
    };
}

pub(super) fn routes() -> Router {
    let assets = assets! {
        "text/css; charset=utf-8": "style.css";
        "image/svg+xml": "icon.svg";
        "text/javascript; charset=utf-8":
            "api.js" "charts.js" "dom.js" "format.js" "graph.js" "history.js" "log.js" "main.js" "overview.js"
            "parts.js" "running.js" "sessions.js" "statement.js" "timeline.js";
    };
    let pages = PAGES.into_iter().chain(["/statements/{id}"]);
    let router =
        pages.fold(Router::new(), |router, path| router.route(path, get(Html(include_str!("pages/index.html")))));
    assets
        .into_iter()
        .fold(router, |router, (path, kind, text)| router.route(path, get(([(CONTENT_TYPE, kind)], text))))
}

pub(super) fn is_page(path: &str) -> bool {
    PAGES.contains(&path) || path.starts_with("/statements/")
}

//! The page's files, which are built into the program.

use axum::http::header::{self, HeaderName};

macro_rules! files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../../bindings/page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = files!(
    "app.js",
    "board.css",
    "client.js",
    "dialogs/game-list.js",
    "dialogs/new-game.js",
    "dialogs/open.js",
    "dialogs/save.js",
    "dialogs/share.js",
    "dialogs/sources.js",
    "dialogs/view.js",
    "icon.svg",
    "index.html",
    "layout.js",
    "main.js",
    "model/cells.js",
    "model/game.js",
    "model/kept.js",
    "model/line.js",
    "model/link.js",
    "model/outline.js",
    "model/perfect.js",
    "model/position.js",
    "model/searcher.js",
    "model/settings.js",
    "model/shelf.js",
    "model/upgrade.js",
    "page.css",
    "panels/keys.js",
    "panels/labels.js",
    "panels/record.js",
    "panels/setup.js",
    "panels/status.js",
    "panels/steps.js",
    "panels/table.js",
    "panels/tree.js",
    "panels/turn.js",
    "start.js",
    "tabs/analysis.js",
    "tabs/book.js",
    "tabs/defence.js",
    "tabs/play.js",
    "tabs/review.js",
    "tabs/solve.js",
    "theme.css",
    "vendor/idb-keyval.LICENSE",
    "vendor/idb-keyval.js",
    "vendor/lit-html.LICENSE",
    "vendor/lit-html.js",
    "view/board.js",
    "view/controls.js",
    "view/graph.js",
    "view/wording.js"
);

/// The headers and the text of the file called `name`.
pub fn find(name: &str) -> Option<([(HeaderName, &'static str); 5], &'static str)> {
    let &(_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The URL contains the token.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Some((headers, text))
}

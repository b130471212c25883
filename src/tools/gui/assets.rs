//! The page's files, which are built into the program.

use axum::http::header::{self, HeaderName};

macro_rules! files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../../bindings/page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = files!(
    "analysis.js",
    "app.js",
    "board.css",
    "board.js",
    "cells.js",
    "client.js",
    "dialog.js",
    "dom.js",
    "files.js",
    "game.js",
    "graph.js",
    "icon.svg",
    "index.html",
    "keeper.js",
    "link.js",
    "main.js",
    "moves.js",
    "new-game.js",
    "page.css",
    "play.js",
    "pointer.js",
    "review.js",
    "scene.js",
    "solve.js",
    "stepper.js",
    "tabs.js",
    "theme.css",
    "turn.js"
);

/// The headers and the text of the file called `name`.
pub fn find(name: &str) -> Option<([(HeaderName, &'static str); 5], &'static str)> {
    let &(_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The address holds the token.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Some((headers, text))
}

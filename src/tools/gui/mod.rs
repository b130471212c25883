//! `inarow gui`: a server on loopback for the page in `bindings/page`, with an engine for each tab.

mod assets;
mod tab;

use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Path, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use rand::Rng;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::output::{stdout, warn};
use crate::engine::Engine;
use crate::platform::entropy;

/// Browser storage is tied to the port, so a fixed port lets the page find its earlier games.
const USUAL_PORT: u16 = 7415;
/// Enough for 16 tabs, each with one engine for its game and two for searches.
const MAX_ENGINES: usize = 48;

struct Server {
    guard: Guard,
    new_engine: Box<dyn Fn() -> Result<Engine> + Send + Sync>,
    engines: Arc<Semaphore>,
}

/// Runs until the process is ended.
pub fn serve(
    port: Option<u16>,
    opens_browser: bool,
    new_engine: impl Fn() -> Result<Engine> + Send + Sync + 'static,
) -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = listen(port).await?;
        let guard = Guard::new(listener.local_addr()?.port());
        let address = guard.address();
        writeln!(stdout(), "{address}")?;
        if opens_browser {
            // A text-mode browser would block the thread until it is closed.
            tokio::task::spawn_blocking(move || {
                webbrowser::open(&address).map_err(|cause| {
                    warn(format_args!("cannot open a browser ({cause}); open that address in one"))
                })
            });
        }
        let server = Arc::new(Server {
            guard,
            new_engine: Box::new(new_engine),
            engines: Arc::new(Semaphore::new(MAX_ENGINES)),
        });
        let routes = Router::new()
            .route("/{token}/", get(async || file("index.html")))
            .route("/{token}/engine", get(connect))
            .route(
                "/{token}/{*name}",
                get(async |Path((_, name)): Path<(String, String)>| file(&name)),
            )
            .layer(middleware::from_fn_with_state(server.clone(), admit))
            .with_state(server);
        // Without this, Nagle's algorithm delays the second of two replies by about 40 ms.
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        Ok(axum::serve(listener, routes).await?)
    })
}

async fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match (bind(port.unwrap_or(USUAL_PORT)).await, port) {
        (Err(_), None) => Ok(bind(0).await?),
        (bound, _) => bound.context("--port"),
    }
}

async fn admit(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    match server.guard.admits(request.uri().path(), request.headers()) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "Open the address that inarow gui printed.").into_response()
        }
    }
}

fn file(name: &str) -> Response {
    assets::find(name).ok_or(StatusCode::NOT_FOUND).into_response()
}

async fn connect(State(server): State<Arc<Server>>, upgrade: WebSocketUpgrade) -> Response {
    let (Ok(permit), Ok(engine)) =
        (server.engines.clone().try_acquire_owned(), (server.new_engine)())
    else {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    };
    upgrade.max_message_size(tab::MAX_MESSAGE).max_frame_size(tab::MAX_MESSAGE).on_upgrade(
        async |socket| {
            tab::run(socket, engine).await;
            drop(permit);
        },
    )
}

/// Decides which requests are served. Any website that the user has open can send requests to
/// loopback.
struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    fn new(port: u16) -> Self {
        let mut rng = entropy::rng();
        Self { port, token: format!("{:016x}{:016x}", rng.next_u64(), rng.next_u64()) }
    }

    /// The token is a path segment, so the page's relative URLs include it.
    fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Checking `Host` stops DNS rebinding, and checking `Origin` stops other sites' scripts.
    fn admits(&self, path: &str, headers: &HeaderMap) -> bool {
        let token = path.split('/').nth(1).unwrap_or_default();
        let host =
            headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        bool::from(token.as_bytes().ct_eq(self.token.as_bytes()))
            && ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
            && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
    }
}

//! Who may talk to the server. Any site that the user has open can send requests to loopback.

use axum::http::{HeaderMap, header};
use rand::Rng;
use subtle::ConstantTimeEq;

use crate::platform::entropy;

/// Decides which requests are served. Any website that the user has open can send requests to
/// loopback.
pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Self {
        let mut rng = entropy::rng();
        Self { port, token: format!("{:016x}{:016x}", rng.next_u64(), rng.next_u64()) }
    }

    /// The token is a path segment, so the page's relative URLs include it.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Checking `Host` stops DNS rebinding, and checking `Origin` stops other sites' scripts.
    pub fn admits(&self, path: &str, headers: &HeaderMap) -> bool {
        let token = path.split('/').nth(1).unwrap_or_default();
        let host =
            headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        bool::from(token.as_bytes().ct_eq(self.token.as_bytes()))
            && ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", self.port))
            && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
    }
}

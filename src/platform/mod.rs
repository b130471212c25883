//! Everything that differs between an operating system and a browser.

pub mod files;
pub mod lock;
pub mod memory;
mod shard;
mod stop;
pub mod threads;

/// Randomness from the system, for anything that must differ between runs.
pub mod entropy {
    pub use rand::rng;
}

/// `std`'s clock, or `performance.now()` in a browser, where `std`'s panics.
pub use web_time::Instant;

pub use files::AtomicFile;
pub use shard::Shard;
pub use stop::StopToken;
pub use threads::WorkQueue;

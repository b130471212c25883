//! Cancelling long-running work from another thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Cancels a search, a solve, a review, a perft or a certificate check that was given this token or
/// a clone of it. The work returns what it has so far. A stopped token cannot be reset.
///
/// ```
/// use inarow::{Engine, Limits, StopToken};
///
/// let (mut engine, stop) = (Engine::new(), StopToken::new());
/// engine.new_game("gomoku".parse()?);
/// let limits = Limits::default().infinite().stop_by(&stop);
/// let search = std::thread::spawn(move || engine.analyze(&limits, &mut ()));
/// stop.stop();
/// assert!(!search.join().unwrap()?.pv.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopToken(Arc<AtomicBool>);

impl StopToken {
    /// A token that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to end, and returns at once.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called on this token or a clone.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A token equals its clones.
impl PartialEq for StopToken {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for StopToken {}

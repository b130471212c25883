//! Fitting the threads and the hash table into a tournament's memory limit.

use std::time::Duration;

pub const MEGABYTE: usize = 1 << 20;
/// In megabytes.
pub const DEFAULT_HASH: usize = 32;

/// The megabytes that the process needs on top of the hash table and 1 MB per thread.
const OVERHEAD: usize = 16;

/// The largest size, in megabytes, that is chosen automatically.
const MAX_AUTOMATIC_HASH: usize = 4096;
/// An automatic table gets at most 1 MB for each such span of move time. The system zeroes each
/// page on first use, and in a large table that can stall a search for longer than a short clock
/// allows.
const TIME_PER_MEGABYTE: Duration = Duration::from_millis(16);

/// What the engine has been asked to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    pub threads: usize,
    /// The size of the hash table in megabytes. By default it follows from `memory` and
    /// `move_time`.
    pub hash: Option<usize>,
    /// The memory limit of the whole process, in bytes.
    pub memory: Option<usize>,
    /// The longest time allowed for a move so far.
    pub move_time: Duration,
}

impl Resources {
    /// The number of threads and the megabytes of hash table that fit within `memory`.
    pub(super) fn fit(self) -> (usize, usize) {
        let room =
            self.memory.map_or(usize::MAX, |bytes| (bytes / MEGABYTE).saturating_sub(OVERHEAD));
        let threads = self.threads.min(room / 2).max(1);
        let useful = (self.move_time.div_duration_f64(TIME_PER_MEGABYTE) as usize)
            .clamp(DEFAULT_HASH, MAX_AUTOMATIC_HASH);
        // A quarter stays free, because some managers limit address space rather than memory in use.
        let automatic =
            self.memory.map_or(DEFAULT_HASH, |bytes| (bytes / MEGABYTE * 3 / 4).min(useful));
        let hash = self.hash.unwrap_or(automatic).min(room.saturating_sub(threads));
        (threads, hash.max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Engine;

    #[test]
    fn the_table_and_the_threads_fit_the_memory() {
        let granted = |threads, hash, megabytes: Option<usize>| {
            let mut engine = Engine::new();
            engine.set_resources(Resources {
                threads,
                hash,
                memory: megabytes.map(|it| it * MEGABYTE),
                move_time: Duration::MAX,
            });
            (engine.threads(), engine.hash())
        };
        assert_eq!(granted(2, Some(64), None), (2, 64));
        assert_eq!(granted(2, Some(64), Some(350)), (2, 64));
        assert_eq!(granted(2, None, Some(350)), (2, 262));
        assert_eq!(granted(1, None, Some(OVERHEAD + 20)), (1, 19));
        assert_eq!(granted(1, None, None), (1, 32));
        assert_eq!(granted(2, Some(64), Some(OVERHEAD + 20)), (2, 18));
        assert_eq!(granted(999, Some(64), Some(OVERHEAD + 20)), (10, 10));
        assert_eq!(granted(0, Some(0), Some(1)), (1, 1));
    }
}

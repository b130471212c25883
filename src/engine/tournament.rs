//! Tournament conditions: a limit on memory, and pondering.

use std::time::Duration;

use super::level::Level;
use super::state::{Engine, MEGABYTE};
use crate::search::{Limits, Observer};

/// The megabytes that the process needs besides its hash table and one for each thread.
const OVERHEAD: usize = 16;

/// A table that nobody has sized grows no larger than this, in megabytes.
const MAX_AUTOMATIC_HASH: usize = 4096;
/// Nor beyond a megabyte for each such span of a move's time. The system zeroes a page on its first
/// use, and with a large table that can stall a search for longer than a short clock allows.
const TIME_PER_MEGABYTE: Duration = Duration::from_millis(16);

/// What the engine has been asked to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    pub threads: usize,
    /// In megabytes; if not given, the table takes most of `memory`, as far as `move_time` warrants.
    pub hash: Option<usize>,
    /// The most bytes for the whole process.
    pub memory: Option<usize>,
    /// The most time that a move has had.
    pub move_time: Duration,
}

impl Engine {
    pub(crate) fn resources(&self) -> Resources {
        Resources {
            threads: self.threads,
            hash: self.is_hash_chosen.then_some(self.hash),
            memory: None,
            move_time: Duration::ZERO,
        }
    }

    /// Comes as near to `wanted` as the limit on memory, the options' ranges and the system allow.
    pub(crate) fn set_resources(&mut self, wanted: Resources) {
        let room =
            wanted.memory.map_or(usize::MAX, |bytes| (bytes / MEGABYTE).saturating_sub(OVERHEAD));
        let threads = wanted.threads.min(room / 2).clamp(1, *Self::THREADS.end());
        let useful = (wanted.move_time.div_duration_f64(TIME_PER_MEGABYTE) as usize)
            .clamp(Self::DEFAULT_HASH, MAX_AUTOMATIC_HASH);
        // A quarter stays free, since some managers count address space and not only what is used.
        let automatic = wanted
            .memory
            .map_or(Self::DEFAULT_HASH, |bytes| (bytes / MEGABYTE * 3 / 4).min(useful));
        let hash = wanted
            .hash
            .unwrap_or(automatic)
            .min(room.saturating_sub(threads))
            .clamp(1, *Self::HASH.end());
        self.set_threads(threads).expect("the count is in range");
        // A table of the right size is kept, with all that it holds.
        let mut sizes = std::iter::successors(Some(hash), |&size| (size > 1).then_some(size / 2));
        sizes.any(|size| size == self.hash || self.set_hash(size).is_ok());
    }

    /// Searches on the opponent's time until `observer` stops it, which fills the hash table for
    /// the next move.
    pub(crate) fn ponder(&mut self, observer: &mut dyn Observer) {
        if self.level == Level::Max {
            // With no game, or a finished one, there is nothing to think about.
            let _ = self.search(&Limits { infinite: true, ..Limits::default() }, observer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

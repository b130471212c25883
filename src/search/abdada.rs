//! Parallel search after Weill's ABDADA. Threads search the same depth; each defers a move that
//! another is busy with, and reuses another's fail-low.
//!
//! The transposition table is not enough for sharing fail-lows: reductions depend on the history,
//! which keeps changing, so one thread's entry is often a fraction of a ply too shallow for the
//! next.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::limits::Stopped;
use super::params::{ABDADA_DEPTH_SLACK, Depth};
use super::score::{INFINITY, Value, Window};
use super::transposition::LocklessSlot;

/// Each ply has slots of its own, so that the many entries near the leaves evict none near the
/// root.
const PLIES: usize = 32;
const SLOTS_PER_PLY: usize = 128;

/// The moves that the threads of one search are searching, or have just searched.
pub struct BusyTable {
    slots: Vec<LocklessSlot>,
    /// The greatest depth to which some thread has searched the root.
    pub depth_done: AtomicU32,
}

impl BusyTable {
    pub fn new() -> Self {
        let slots = (0..PLIES * SLOTS_PER_PLY).map(|_| LocklessSlot::default()).collect();
        Self { slots, depth_done: AtomicU32::new(0) }
    }
}

/// One thread's access to the busy table.
#[derive(Clone, Copy)]
pub struct BusyHandle<'a> {
    pub busy: &'a BusyTable,
    pub number: u16,
}

impl<'a> BusyHandle<'a> {
    pub fn shared_move(self, position: u64, ply: usize, root_depth: usize) -> SharedMove<'a> {
        let key = position ^ root_depth as u64;
        let index = ply % PLIES * SLOTS_PER_PLY + key as usize % SLOTS_PER_PLY;
        SharedMove { handle: self, slot: &self.busy.slots[index], key, root_depth }
    }
}

#[derive(Clone, Copy)]
struct BusyEntry {
    owner: u16,
    is_busy: bool,
    /// The move's value is at most this, when searched to `depth`.
    upper_bound: Value,
    depth: Depth,
}

impl BusyEntry {
    fn pack(self) -> u64 {
        [self.owner, self.is_busy.into(), self.upper_bound as u16, self.depth as u16]
            .into_iter()
            .fold(0, |word, field| word << 16 | u64::from(field))
    }

    fn unpack(word: u64) -> Self {
        Self {
            owner: (word >> 48) as u16,
            is_busy: word >> 32 & 1 != 0,
            upper_bound: ((word >> 16) as i16).into(),
            depth: (word as i16).into(),
        }
    }
}

/// One move's slot in the busy table, for one iteration.
pub struct SharedMove<'a> {
    handle: BusyHandle<'a>,
    slot: &'a LocklessSlot,
    key: u64,
    root_depth: usize,
}

impl SharedMove<'_> {
    /// Returns another thread's fail-low for the move if there is one, and otherwise runs `search`.
    /// Stops the thread if another has finished the whole iteration.
    #[inline]
    pub fn share(
        shared_move: Option<Self>,
        window: Window,
        search: impl FnOnce() -> Result<Value, Stopped>,
    ) -> Result<Value, Stopped> {
        if let Some(shared_move) = &shared_move
            && let Some(value) = shared_move.begin(window)?
        {
            return Ok(value);
        }
        let value = search()?;
        if let Some(shared_move) = &shared_move {
            shared_move.post(
                false,
                if value <= window.alpha { value } else { INFINITY },
                window.depth,
            );
        }
        Ok(value)
    }

    #[inline]
    pub fn is_busy_elsewhere(&self) -> bool {
        self.other_entry().is_some_and(|entry| entry.is_busy)
    }

    fn begin(&self, window: Window) -> Result<Option<Value>, Stopped> {
        if self.handle.busy.depth_done.load(Relaxed) as usize >= self.root_depth {
            return Err(Stopped);
        }
        if let Some(BusyEntry { upper_bound, depth, .. }) = self.other_entry()
            && upper_bound <= window.alpha
            && depth + ABDADA_DEPTH_SLACK >= window.depth
        {
            return Ok(Some(upper_bound));
        }
        self.post(true, INFINITY, window.depth);
        Ok(None)
    }

    fn other_entry(&self) -> Option<BusyEntry> {
        self.slot
            .read(self.key)
            .map(|(word, _)| BusyEntry::unpack(word))
            .filter(|entry| entry.owner != self.handle.number)
    }

    fn post(&self, is_busy: bool, upper_bound: Value, depth: Depth) {
        self.slot.write(
            self.key,
            BusyEntry { owner: self.handle.number, is_busy, upper_bound, depth }.pack(),
            0,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::params::PLY;

    const WINDOW: Window = Window { alpha: 0, beta: 1, depth: 8 * PLY, cut_node: false };
    /// The value that this thread's own search returns.
    const OWN: Value = -77;

    fn shared_move(busy: &BusyTable, number: u16, root_depth: usize) -> Option<SharedMove<'_>> {
        Some(BusyHandle { busy, number }.shared_move(12345, 3, root_depth))
    }

    #[test]
    fn a_move_is_busy_for_the_others_while_it_is_searched() {
        let busy = BusyTable::new();
        let is_busy = |number| {
            shared_move(&busy, number, 9).unwrap().other_entry().is_some_and(|it| it.is_busy)
        };
        let search = || {
            assert!(is_busy(1) && !is_busy(0));
            Ok(OWN)
        };
        assert_eq!(SharedMove::share(shared_move(&busy, 0, 9), WINDOW, search).unwrap(), OWN);
        assert!(!is_busy(1));
    }

    #[test]
    fn only_a_fail_low_of_about_the_same_search_is_taken_over() {
        let after = |value, number, root_depth, window| {
            let busy = BusyTable::new();
            SharedMove::share(shared_move(&busy, 0, 9), WINDOW, || Ok(value)).unwrap();
            SharedMove::share(shared_move(&busy, number, root_depth), window, || Ok(OWN)).unwrap()
        };
        assert_eq!(after(-5, 1, 9, WINDOW), -5);
        assert_eq!(after(-5, 1, 9, Window { depth: WINDOW.depth + 1, ..WINDOW }), -5);
        assert_eq!(after(-5, 1, 9, Window { depth: WINDOW.depth + 2 * PLY, ..WINDOW }), OWN);
        assert_eq!(after(-5, 1, 9, Window { alpha: -6, ..WINDOW }), OWN);
        assert_eq!(after(5, 1, 9, Window { alpha: 6, beta: 7, ..WINDOW }), OWN);
        assert_eq!(after(-5, 1, 10, WINDOW), OWN);
        assert_eq!(after(-5, 0, 9, WINDOW), OWN);
    }

    #[test]
    fn a_thread_stops_when_another_has_finished_its_depth() {
        let busy = BusyTable::new();
        busy.depth_done.store(9, Relaxed);
        assert!(SharedMove::share(shared_move(&busy, 1, 9), WINDOW, || Ok(OWN)).is_err());
        assert!(SharedMove::share(shared_move(&busy, 1, 10), WINDOW, || Ok(OWN)).is_ok());
    }
}

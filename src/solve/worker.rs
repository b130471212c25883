//! What a search needs from its thread: node counting and interruption, the shared transposition
//! table, and sharing out moves with other threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::transposition::{Entry, Key, Stored, TranspositionTable, fold_key};

/// The nodes between two checks of the limits and the stop flag.
const CHECK_INTERVAL: u64 = 128;
const BUSY_SLOTS: usize = 1 << 12;

/// The search must unwind. Its results are in the transposition table, so it can resume later.
#[derive(Clone, Copy, Debug)]
pub struct Interrupted;

/// What the threads share.
pub struct Shared {
    pub tt: TranspositionTable,
    pub nodes: AtomicU64,
    /// How many entries went into empty slots. It decides how far the table grows.
    pub added: AtomicU64,
    pub evicted: AtomicU64,
    pub interrupted: AtomicBool,
    /// ABDADA's busy table: the moves that some thread is searching now. Empty with one thread.
    busy: Vec<AtomicU64>,
}

impl Shared {
    pub fn new(tt: TranspositionTable, threads: usize) -> Self {
        let [nodes, added, evicted] = Default::default();
        let busy = (0..if threads > 1 { BUSY_SLOTS } else { 0 }).map(|_| AtomicU64::new(0));
        Self {
            tt,
            nodes,
            added,
            evicted,
            interrupted: AtomicBool::new(false),
            busy: busy.collect(),
        }
    }
}

/// One thread's handle for one time slice.
pub struct Worker<'a> {
    shared: &'a Shared,
    /// Returns `false` to interrupt the search.
    poll: &'a mut dyn FnMut() -> bool,
    nodes: u64,
    max_nodes: u64,
    next_check: u64,
    /// How many of `nodes` have been added to the shared count.
    reported: u64,
    added: u64,
    evicted: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared, max_nodes: u64, poll: &'a mut dyn FnMut() -> bool) -> Self {
        let next_check = max_nodes.min(CHECK_INTERVAL);
        Self { shared, poll, nodes: 0, max_nodes, next_check, reported: 0, added: 0, evicted: 0 }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn nodes_left(&self) -> u64 {
        self.max_nodes - self.nodes
    }

    #[inline]
    pub fn count_node(&mut self) -> Result<(), Interrupted> {
        if self.nodes >= self.next_check {
            self.check()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Counts work that takes about as long as `nodes` nodes.
    pub fn count_nodes(&mut self, nodes: u64) -> Result<(), Interrupted> {
        (0..nodes).try_for_each(|_| self.count_node())
    }

    /// Checks the limits while waiting for another thread.
    pub fn idle(&mut self) -> Result<(), Interrupted> {
        if (self.poll)() && !self.shared.interrupted.load(Relaxed) {
            Ok(())
        } else {
            Err(Interrupted)
        }
    }

    /// Allows at most `nodes` more nodes. Returns the old limit, to pass to [`Self::release`].
    pub fn restrict(&mut self, nodes: u64) -> u64 {
        let before = self.max_nodes;
        self.max_nodes = before.min(self.nodes.saturating_add(nodes));
        self.next_check = self.next_check.min(self.max_nodes);
        before
    }

    pub fn release(&mut self, max_nodes: u64) {
        self.max_nodes = max_nodes;
    }

    pub fn get(&self, key: Key) -> Option<Entry> {
        self.shared.tt.get(key)
    }

    pub fn put(&mut self, key: Key, data: u64, nodes: u64) {
        let stored = self.shared.tt.put(key, Entry::new(data, nodes));
        self.added += u64::from(stored == Stored::Added);
        self.evicted += u64::from(stored == Stored::Evicted);
    }

    pub fn is_busy(&self, key: Key) -> bool {
        self.busy_slot(key).is_some_and(|slot| slot.load(Relaxed) == fold_key(key))
    }

    pub fn set_busy(&self, key: Key, busy: bool) {
        if let Some(slot) = self.busy_slot(key) {
            slot.store(if busy { fold_key(key) } else { 0 }, Relaxed);
        }
    }

    fn busy_slot(&self, key: Key) -> Option<&AtomicU64> {
        self.shared.busy.get(fold_key(key) as usize % BUSY_SLOTS)
    }

    #[cold]
    fn check(&mut self) -> Result<(), Interrupted> {
        if self.nodes - self.reported >= CHECK_INTERVAL {
            self.report();
            if !(self.poll)() {
                self.shared.interrupted.store(true, Relaxed);
            }
        }
        if self.nodes >= self.max_nodes || self.shared.interrupted.load(Relaxed) {
            return Err(Interrupted);
        }
        self.next_check = self.max_nodes.min(self.reported + CHECK_INTERVAL);
        Ok(())
    }

    fn report(&mut self) {
        self.shared.nodes.fetch_add(self.nodes - self.reported, Relaxed);
        self.reported = self.nodes;
        self.shared.added.fetch_add(std::mem::take(&mut self.added), Relaxed);
        self.shared.evicted.fetch_add(std::mem::take(&mut self.evicted), Relaxed);
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

/// ABDADA move ordering: yields each move index once, but defers the moves that another thread is
/// searching. With one thread the indices come in order.
pub struct MoveQueue {
    fresh: std::ops::Range<usize>,
    deferred: Vec<usize>,
    position: Option<Key>,
    taken: Option<Key>,
}

impl MoveQueue {
    /// Without a `position` key, no move is deferred.
    pub fn new(count: usize, position: Option<Key>) -> Self {
        Self { fresh: 0..count, deferred: Vec::new(), position, taken: None }
    }

    /// The next move to search, which is marked as busy until [`done`](Self::done).
    pub fn next(&mut self, worker: &Worker) -> Option<usize> {
        for index in self.fresh.by_ref() {
            // Young brothers wait: the first move is the likeliest to decide the node, so it is
            // never deferred.
            let Some(position) = self.position.filter(|_| index > 0) else { return Some(index) };
            let key = position.wrapping_mul(2 * index as Key + 1);
            if !worker.is_busy(key) {
                worker.set_busy(*self.taken.insert(key), true);
                return Some(index);
            }
            self.deferred.push(index);
        }
        self.deferred.pop()
    }

    pub fn done(&mut self, worker: &Worker) {
        if let Some(key) = self.taken.take() {
            worker.set_busy(key, false);
        }
    }
}

//! ABDADA for nodes whose moves must all be searched: each thread defers those that another is busy
//! with.

use super::key::Key;
use super::worker::Worker;

/// Yields the numbers below a count, each once. With one thread they come in order.
pub struct MoveQueue {
    fresh: std::ops::Range<usize>,
    deferred: Vec<usize>,
    position: Option<Key>,
    taken: Option<Key>,
}

impl MoveQueue {
    /// The moves are shared out only if their `position` is given.
    pub fn new(count: usize, position: Option<Key>) -> Self {
        Self { fresh: 0..count, deferred: Vec::new(), position, taken: None }
    }

    /// The next move to search, which is marked as busy until [`done`](Self::done).
    pub fn next(&mut self, worker: &Worker) -> Option<usize> {
        for index in self.fresh.by_ref() {
            // Young brothers wait: the first move is never deferred, as it is the likeliest to
            // decide the node.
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

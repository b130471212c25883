//! Jobs that several threads serve, and that may add further jobs.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const IDLE_INTERVAL: Duration = Duration::from_millis(20);

pub struct WorkQueue<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    waiting: VecDeque<T>,
    running: usize,
    has_failed: bool,
}

impl<T> WorkQueue<T> {
    pub fn new(first: T) -> Self {
        let state = State { waiting: [first].into(), running: 0, has_failed: false };
        Self { state: state.into(), changed: Condvar::new() }
    }

    pub fn push(&self, job: T) {
        self.lock().waiting.push_back(job);
        self.changed.notify_one();
    }

    /// Works until no job waits or runs, and returns whether all have succeeded. While it waits for
    /// one, `work` is called with `None` many times a second.
    pub fn serve<E>(&self, mut work: impl FnMut(Option<T>) -> Result<(), E>) -> Result<bool, E> {
        loop {
            let mut state = self.lock();
            if state.waiting.is_empty() && state.running > 0 {
                let waited = self.changed.wait_timeout(state, IDLE_INTERVAL);
                state = waited.unwrap_or_else(PoisonError::into_inner).0;
            }
            if state.has_failed || state.waiting.is_empty() && state.running == 0 {
                return Ok(!state.has_failed);
            }
            let job = state.waiting.pop_front();
            state.running += usize::from(job.is_some());
            drop(state);
            let mut turn = Turn { queue: self, has_job: job.is_some(), has_failed: true };
            work(job)?;
            turn.has_failed = false;
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends one call of `work` when dropped, so that the other threads learn of a panic too.
struct Turn<'a, T> {
    queue: &'a WorkQueue<T>,
    has_job: bool,
    has_failed: bool,
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        let mut state = self.queue.lock();
        state.running -= usize::from(self.has_job);
        state.has_failed |= self.has_failed;
        if self.has_job || self.has_failed {
            self.queue.changed.notify_all();
        }
    }
}

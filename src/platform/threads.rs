//! Starting threads, and sharing jobs among them. A browser has no threads and an operating system
//! may refuse one, so every start can fail.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder, Scope, ScopedJoinHandle};
use std::time::Duration;
use std::{io, iter, panic};

pub use rayon::ThreadPool;
use rayon::ThreadPoolBuilder;

use super::memory::ensure_room;

const STACK_BYTES: usize = 2 << 20;
/// For recursion that takes several frames for each of up to 1,024 moves. Unused pages cost nothing.
const DEEP_STACK_BYTES: usize = 64 << 20;
/// Roughly what a search thread allocates besides its stack.
const HEAP_BYTES: usize = 1 << 20;

/// Starts a detached thread.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<()> {
    builder(STACK_BYTES)?.spawn(work).map(drop)
}

#[cfg(feature = "cli")]
pub fn spawn_scoped<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    builder(STACK_BYTES)?.spawn_scoped(scope, work)
}

pub fn spawn_with_deep_stack<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    builder(DEEP_STACK_BYTES)?.spawn_scoped(scope, work)
}

/// Runs `work` on a deep stack, because the caller's may be as small as 1 MB. In a browser there is
/// only one stack, whose size the linker sets.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    thread::scope(|scope| {
        let thread = spawn_with_deep_stack(scope, work)?;
        Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// Builds a pool of `wanted` threads, halving the number until the system allows it. Leaves
/// `reserved_bytes` of memory free. `None` if not even one thread can start.
pub fn pool(wanted: usize, reserved_bytes: usize) -> Option<ThreadPool> {
    iter::successors(Some(wanted), |count| Some(count / 2))
        .take_while(|&count| count > 0)
        .filter(|&count| ensure_room(reserved_bytes + count * (STACK_BYTES + HEAP_BYTES)).is_ok())
        .find_map(|count| {
            ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok()
        })
}

/// A thread that gets a stack but no heap aborts the process, so check for both first.
fn builder(stack_bytes: usize) -> io::Result<Builder> {
    ensure_room(stack_bytes + HEAP_BYTES).map_err(|cause| {
        io::Error::new(io::ErrorKind::OutOfMemory, format!("cannot start a thread: {cause}"))
    })?;
    Ok(Builder::new().stack_size(stack_bytes))
}

const IDLE_INTERVAL: Duration = Duration::from_millis(20);

/// A queue of jobs that several threads serve. A job may push further jobs.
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
        lock(&self.state).waiting.push_back(job);
        self.changed.notify_one();
    }

    /// Runs jobs until none is waiting or running, and returns whether all succeeded. While this
    /// thread is idle, `work` is called with `None` at short intervals, so that it can poll.
    pub fn serve<E>(&self, mut work: impl FnMut(Option<T>) -> Result<(), E>) -> Result<bool, E> {
        loop {
            let mut state = lock(&self.state);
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
}

/// Locks `mutex`, even if a thread panicked while it held the lock.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A guard that records the end of one call of `work`, so that the other threads also learn of a
/// panic.
struct Turn<'a, T> {
    queue: &'a WorkQueue<T>,
    has_job: bool,
    has_failed: bool,
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        let mut state = lock(&self.queue.state);
        state.running -= usize::from(self.has_job);
        state.has_failed |= self.has_failed;
        if self.has_job || self.has_failed {
            self.queue.changed.notify_all();
        }
    }
}

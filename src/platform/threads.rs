//! Starting threads. A browser has none, and a system may refuse one, so each start can fail.

use std::thread::{self, Builder, Scope, ScopedJoinHandle};
use std::{io, iter, panic};

pub use rayon::ThreadPool;
use rayon::ThreadPoolBuilder;

use super::memory::ensure_room;

const STACK_BYTES: usize = 2 << 20;
/// For recursion that takes several frames for each of up to 1,024 moves. Unused pages cost nothing.
const DEEP_STACK_BYTES: usize = 64 << 20;
/// About what a search thread allocates besides its stack.
const HEAP_BYTES: usize = 1 << 20;

/// Starts a detached thread.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<()> {
    builder(STACK_BYTES)?.spawn(work).map(drop)
}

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

/// Runs `work` on a deep stack, as the caller's may have as little as a megabyte. In a browser the
/// linker sets the size of the only stack.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    thread::scope(|scope| {
        let thread = spawn_with_deep_stack(scope, work)?;
        Ok(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// A pool of `wanted` threads or, if the system refuses, of half as many, and so on down to none.
/// It leaves room for `reserved_bytes` more.
pub fn pool(wanted: usize, reserved_bytes: usize) -> Option<ThreadPool> {
    iter::successors(Some(wanted), |count| Some(count / 2))
        .take_while(|&count| count > 0)
        .filter(|&count| ensure_room(reserved_bytes + count * (STACK_BYTES + HEAP_BYTES)).is_ok())
        .find_map(|count| {
            ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok()
        })
}

/// A thread that gets its stack but no heap aborts the process, so both are checked beforehand.
fn builder(stack_bytes: usize) -> io::Result<Builder> {
    ensure_room(stack_bytes + HEAP_BYTES).map_err(|cause| {
        io::Error::new(io::ErrorKind::OutOfMemory, format!("cannot start a thread: {cause}"))
    })?;
    Ok(Builder::new().stack_size(stack_bytes))
}

//! Room for recursion that goes several frames deeper with each of up to 1,024 moves.

use std::thread::{self, Builder};
use std::{io, panic};

/// The pages cost nothing until they are used.
const BYTES: usize = 64 << 20;

pub fn roomy_thread() -> Builder {
    Builder::new().stack_size(BYTES)
}

/// Runs `work` on a roomy thread, since the main one may have as little as a megabyte.
pub fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let working = roomy_thread().spawn_scoped(scope, work)?;
        Ok(working.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
